; What a prologue saves, where that is more than usual.
; REQUIRES: mingw
; RUN: iselc -verify-machineinstrs %s -o %t.s && FileCheck %s < %t.s
; RUN: x86_64-w64-mingw32-as %t.s -o %t.o
target triple = "x86_64-pc-windows-msvc"

declare void @work()
declare i32 @__CxxFrameHandler3(...)

; The runtime calls a funclet by Microsoft's convention, although its function has another.
; CHECK-LABEL: {{^}}system_v:
; CHECK-NOT:   {{rdi|rsi|xmm}}
; CHECK:       .seh_endproc
; CHECK:       .seh_pushreg rdi
; CHECK:       .seh_pushreg rsi
; CHECK:       .seh_savexmm xmm6, [[#FIRST:]]
; CHECK:       .seh_savexmm xmm15, [[#FIRST+144]]
; CHECK:       callq work
; CHECK:       movups [[#FIRST]](%rsp), %xmm6
; CHECK:       popq %rsi
; CHECK-NEXT:  popq %rdi
define x86_64_sysvcc void @system_v() personality ptr @__CxxFrameHandler3 {
  invoke void @work() to label %done unwind label %cleanup
cleanup:
  %pad = cleanuppad within none []
  call void asm sideeffect "", "~{rsi},~{xmm6}"() ["funclet"(token %pad)]
  call void @work() ["funclet"(token %pad)]
  cleanupret from %pad unwind to caller
done:
  ret void
}

; A prologue has at most 255 bytes, so what unwind data cannot describe is saved after it.
; CHECK-LABEL: {{^}}everything:
; CHECK:       .seh_savexmm xmm15, [[#LAST:]]
; CHECK-NEXT:  .seh_endprologue
; CHECK-NEXT:  %zmm16, [[#LAST+64]](%rsp)
; CHECK:       callq work
; CHECK:       [[#LAST+64]](%rsp), %zmm16
define void @everything() "no_caller_saved_registers" "target-cpu"="x86-64-v4" {
  call void @work()
  ret void
}
