; REQUIRES: x86_64, aarch64
; RUN: iselc -target=x86_64 -verify-machineinstrs < %s | FileCheck %s --check-prefix=X86_64
; RUN: iselc -target=aarch64 -verify-machineinstrs < %s | FileCheck %s --check-prefix=AARCH64

; When an earlier argument has the register that an attribute asks for, the attribute is ignored.

declare preserve_nonecc void @bare(i32, i32, ptr)

; X86_64-DAG:  $2, %r13d
; X86_64-DAG:  $3, %r14d
; AARCH64-DAG: mov {{[wx]}}20, #1
; AARCH64-DAG: mov {{[wx]}}22, #3
define void @preserve_none() {
  call preserve_nonecc void @bare(i32 1, i32 2, ptr swiftself inttoptr (i32 3 to ptr))
  ret void
}
