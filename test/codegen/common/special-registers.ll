; REQUIRES: x86_64, aarch64, arm
; RUN: iselc -target=x86_64 -verify-machineinstrs < %s | FileCheck %s --check-prefix=X86_64
; RUN: iselc -target=aarch64 -verify-machineinstrs < %s | FileCheck %s --check-prefix=AARCH64
; RUN: iselc -target=arm -verify-machineinstrs -O0 < %s -o /dev/null

; An attribute does not move an argument into a register that the convention gave to another.

declare ghccc void @haskell(i32, i32, i32, i32, i32, i32, i32, ptr)

; X86_64-LABEL:  {{^}}ghc:
; X86_64-DAG:    $1, %r13d
; X86_64-DAG:    $8, %r8d
; AARCH64-LABEL: {{^}}ghc:
; AARCH64-DAG:   mov {{[wx]}}20, #2
; AARCH64-DAG:   mov {{[wx]}}26, #8
define void @ghc() {
  call ghccc void @haskell(i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7,
                           ptr swiftself inttoptr (i32 8 to ptr))
  ret void
}
