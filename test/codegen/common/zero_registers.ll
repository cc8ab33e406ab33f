; RUN: %if x86_64 %{ iselc -target=x86_64 -verify-machineinstrs < %s | FileCheck %s --check-prefixes=CHECK,X86_64 %}
; RUN: %if aarch64 %{ iselc -target=aarch64 -verify-machineinstrs < %s | FileCheck %s --check-prefixes=CHECK,AARCH64 %}
; RUN: %if arm %{ not iselc -target=arm < %s 2>&1 | FileCheck %s --check-prefix=REFUSED %}
; REFUSED: error: {{.*}}zero-call-used-regs{{.*}} not supported
declare void @next(i64)

; CHECK-LABEL:  {{^}}used_general:
; X86_64:       xorl %edi, %edi
; X86_64-NEXT:  retq
; AARCH64:      fcvtzs x8, d0
; AARCH64-NEXT: add x0,
; AARCH64-NEXT: mov w8, #0
; AARCH64-NEXT: ret
define i64 @used_general(i64 %a, double %b) nounwind "zero-call-used-regs"="used-gpr" {
  %c = fptosi double %b to i64
  %sum = add i64 %a, %c
  ret i64 %sum
}

; CHECK-LABEL:  {{^}}used_arguments:
; X86_64:       xorl %edi, %edi
; X86_64-NEXT:  xorps %xmm0, %xmm0
; X86_64-NEXT:  retq
; AARCH64:      movi v0.2d, #0
; AARCH64-NEXT: ret
define i64 @used_arguments(i64 %a, double %b) nounwind "zero-call-used-regs"="used-arg" {
  %c = fptosi double %b to i64
  %sum = add i64 %a, %c
  ret i64 %sum
}

; What a tail call passes on is left alone.
; CHECK-LABEL:     {{^}}all_general_arguments:
; X86_64-NOT:      %edi
; X86_64-COUNT-5:  xorl
; X86_64-NEXT:     jmp next
; AARCH64-NOT:     w0
; AARCH64-COUNT-9: mov w{{[0-9]+}}, #0
; AARCH64-NEXT:    b next
define void @all_general_arguments(i64 %a) nounwind "zero-call-used-regs"="all-gpr-arg" {
  tail call void @next(i64 %a)
  ret void
}

; So are the result, and the registers that calls preserve.
; CHECK-LABEL:      {{^}}all:
; X86_64-COUNT-9:   xorl
; X86_64-NEXT:      xorps %xmm1, %xmm1
; X86_64-COUNT-14:  xorps
; X86_64-COUNT-8:   fldz
; X86_64-COUNT-8:   fstp %st(0)
; AARCH64-COUNT-19: mov w{{[0-9]+}}, #0
; AARCH64-NEXT:     movi v1.2d, #0
; AARCH64:          movi v7.2d, #0
; AARCH64-NEXT:     movi v16.2d, #0
; AARCH64:          movi v31.2d, #0
; AARCH64-NEXT:     ret
define double @all(double %a) nounwind "zero-call-used-regs"="all" {
  ret double %a
}

; CHECK-LABEL: {{^}}skip:
; CHECK-NEXT:  ret
define void @skip() nounwind "zero-call-used-regs"="skip" {
  ret void
}
