; REQUIRES: x86_64
; A variadic musttail call passes on the whole of each vector register that may hold an argument.
; RUN: iselc -target=x86_64 -mattr=+avx -verify-machineinstrs < %s | FileCheck %s -DWIDE=ymm
; RUN: iselc -target=x86_64 -mattr=+avx512f -verify-machineinstrs < %s | FileCheck %s -DWIDE=zmm
; RUN: iselc -target=x86_64 -mattr=+avx512f -O0 -verify-machineinstrs < %s | FileCheck %s -DWIDE=zmm

declare ptr @find_target()

; CHECK:     vmovups %[[WIDE]]7, [[SLOT:.*]]
; CHECK:     callq find_target
; CHECK:     vmovups [[SLOT]], %[[WIDE]]7
; CHECK-NOT: vzeroupper
; CHECK:     jmp
define void @thunk(...) nounwind "thunk" {
  %target = call ptr @find_target()
  musttail call void (...) %target(...)
  ret void
}
