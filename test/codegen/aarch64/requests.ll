; REQUIRES: aarch64
; RUN: iselc -target=aarch64 -verify-machineinstrs < %s | FileCheck %s
; RUN: iselc -target=aarch64 -verify-machineinstrs -O0 < %s | FileCheck %s --check-prefix=FAST
; Features and attributes that forbid, reserve or demand something.

declare void @g()
@local = thread_local(localexec) global i32 0

; CHECK-LABEL: {{^}}reserved:
; CHECK-NOT:   {{[wx]2[01]}}
; CHECK:       ret
define i64 @reserved(i64 %a, i64 %b) nounwind "target-features"="+reserve-x20,+reserve-x21" {
  call void @g()
  %sum = add i64 %a, %b
  ret i64 %sum
}

; What is written to a reserved register outlasts the function.
; CHECK-LABEL: {{^}}exchange:
; CHECK-NOT:   sp
; CHECK:       mov {{x[0-9]+}}, x20
; CHECK:       mov x20, x
; CHECK-NOT:   sp
; CHECK:       ret
define i64 @exchange(i64 %new) nounwind "target-features"="+reserve-x20" {
  %old = call i64 @llvm.read_register.i64(metadata !0)
  call void @llvm.write_register.i64(metadata !0, i64 %new)
  ret i64 %old
}

; The link register is not allocated, but is still saved around a call.
; CHECK-LABEL: {{^}}link:
; CHECK:       str x30
; CHECK:       bl g
; CHECK:       ldr x30
define void @link() nounwind "target-features"="+reserve-lr-for-ra" {
  call void @g()
  ret void
}

; CHECK-LABEL: {{^}}call_saved:
; CHECK:       str x9, [sp
; CHECK:       mov x9, 1
; CHECK:       ldr x9, [sp
define void @call_saved() nounwind "target-features"="+call-saved-x9" {
  call void asm sideeffect "mov x9, 1", "~{x9}"()
  ret void
}

; CHECK-LABEL: {{^}}no_implicit_float:
; CHECK-NOT:   {{[^a-z0-9][dqv][0-9]}}
; CHECK:       ret
define i64 @no_implicit_float(i64 %n, ptr %p) nounwind noimplicitfloat {
  call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 32, i1 false)
  %count = call i64 @llvm.ctpop.i64(i64 %n)
  ret i64 %count
}

; CHECK-LABEL: {{^}}thread_pointer:
; CHECK:       mrs x0, tpidrro_el0
; FAST-LABEL:  {{^}}thread_pointer:
; FAST:        tpidrro_el0
define ptr @thread_pointer() nounwind "target-features"="+tpidrro-el0" {
  %pointer = call ptr @llvm.thread.pointer.p0()
  ret ptr %pointer
}

; CHECK-LABEL: {{^}}thread_local:
; CHECK:       tpidr_el2
define ptr @thread_local() nounwind "target-features"="+tpidr-el1,+tpidr-el2" {
  ret ptr @local
}

; CHECK-LABEL: {{^}}erratum:
; CHECK:       ldr
; CHECK-NEXT:  nop
; CHECK-NEXT:  madd
define i64 @erratum(ptr %p, i64 %a, i64 %b) nounwind "target-features"="+fix-cortex-a53-835769" {
  %c = load i64, ptr %p
  %product = mul i64 %a, %b
  %sum = add i64 %product, %c
  ret i64 %sum
}

!0 = !{!"x20"}
