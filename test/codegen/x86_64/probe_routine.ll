; REQUIRES: x86_64
; RUN: iselc -target=x86_64 -verify-machineinstrs < %s | FileCheck %s
; A named routine gets the number of bytes in rax, before the stack pointer moves.
declare void @use(ptr)

; CHECK-LABEL: {{^}}small:
; CHECK-NOT:   probe
; CHECK:       retq
define void @small() nounwind "probe-stack"="probe" {
  %bytes = alloca [100 x i8]
  call void @use(ptr %bytes)
  ret void
}

; CHECK-LABEL: {{^}}large:
; CHECK:       movl $[[SIZE:100[0-9][0-9]]], %eax
; CHECK-NEXT:  callq probe@PLT
; CHECK-NEXT:  subq $[[SIZE]], %rsp
define void @large() nounwind "probe-stack"="probe" {
  %bytes = alloca [10000 x i8]
  call void @use(ptr %bytes)
  ret void
}

; CHECK-LABEL: {{^}}dynamic:
; CHECK:       andq $-16,
; CHECK:       callq probe@PLT
; CHECK:       movq {{.*}}, %rsp
; CHECK:       callq use
define void @dynamic(i64 %size) nounwind "probe-stack"="probe" {
  %bytes = alloca i8, i64 %size
  call void @use(ptr %bytes)
  ret void
}

; The routine would lose an argument in rax, r10 or r11, so such a function probes inline.
; CHECK-LABEL: {{^}}nested:
; CHECK-NOT:   probe@
; CHECK:       subq $4096, %rsp
; CHECK-NEXT:  movq $0, (%rsp)
define void @nested(ptr nest %chain) nounwind "probe-stack"="probe" {
  %bytes = alloca [10000 x i8]
  store ptr %chain, ptr %bytes
  call void @use(ptr %bytes)
  ret void
}

; A convention that preserves the loop's register has it saved first.
; CHECK-LABEL: {{^}}cold:
; CHECK:       pushq %r11
; CHECK:       cmpq %r11, %rsp
define coldcc void @cold() nounwind "probe-stack"="inline-asm" {
  %bytes = alloca [100000 x i8]
  store volatile i8 0, ptr %bytes
  ret void
}
