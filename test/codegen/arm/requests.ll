; REQUIRES: arm
; RUN: iselc -target=arm -verify-machineinstrs < %s | FileCheck %s --check-prefixes=CHECK,HARD
; RUN: iselc -mtriple=armv7-none-eabi -verify-machineinstrs < %s | FileCheck %s --check-prefixes=CHECK,SOFT
; RUN: iselc -mtriple=armv7-linux-gnu -float-abi=hard < %s | FileCheck %s --check-prefixes=CHECK,HARD
; Features and triples that forbid, reserve or demand something.

; HARD: Tag_ABI_VFP_args, 1
; SOFT: Tag_ABI_VFP_args, 0

declare void @g()

; CHECK-LABEL: {{^}}second:
; HARD:        vmov.f64 d0, d1
; SOFT-DAG:    mov r0, r2
; SOFT-DAG:    mov r1, r3
define double @second(double %a, double %b) nounwind {
  ret double %b
}

; CHECK-LABEL: {{^}}soft_sum:
; CHECK-NOT:   vmov
; CHECK:       __aeabi_dadd
define double @soft_sum(double %a, double %b) nounwind "use-soft-float"="true" {
  %sum = fadd double %a, %b
  ret double %sum
}

; CHECK-LABEL: {{^}}reserved:
; CHECK-NOT:   r9
; CHECK:       .fnend
define void @reserved(ptr %p) nounwind "target-features"="+reserve-r9" {
  %all = load volatile i224, ptr %p
  call void @g()
  store volatile i224 %all, ptr %p
  ret void
}

; Outside Linux, only the run-time library knows where the thread pointer is.
; CHECK-LABEL: {{^}}usual_thread_pointer:
; HARD:        mrc p15, 0, r0, c13, c0, 3
; SOFT:        push {{.*}}lr
; SOFT:        bl __aeabi_read_tp
define ptr @usual_thread_pointer() nounwind {
  %pointer = call ptr @llvm.thread.pointer.p0()
  ret ptr %pointer
}

; CHECK-LABEL: {{^}}chosen_thread_pointer:
; CHECK:       mrc p15, 0, r0, c13, c0, 2
define ptr @chosen_thread_pointer() nounwind "target-features"="+read-tp-tpidrurw" {
  %pointer = call ptr @llvm.thread.pointer.p0()
  ret ptr %pointer
}

; CHECK-LABEL: {{^}}long_calls:
; CHECK:       blx r
; CHECK:       bx r
define void @long_calls() nounwind "target-features"="+long-calls" {
  call void @g()
  tail call void @g()
  ret void
}

; CHECK-LABEL: {{^}}aes_erratum:
; CHECK:       vorr
; CHECK-NEXT:  vorr
; CHECK-NEXT:  aese.8
define <16 x i8> @aes_erratum(<16 x i8> %a, <16 x i8> %b) nounwind "target-cpu"="cortex-a57" {
  %round = call <16 x i8> @llvm.arm.neon.aese(<16 x i8> %a, <16 x i8> %b)
  ret <16 x i8> %round
}
