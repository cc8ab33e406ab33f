; A comparison is fused with the branch or the choice that uses it, and switches suit their cases.
; RUN: check-each-target %s

declare void @act(i32)

; CHECK-LABEL:  {{^}}compare_with_constant:
; X86_64:       cmpl $42, %edi
; X86_64-NEXT:  j{{e|ne}} .L
; AARCH64:      cmp w0, #42
; AARCH64-NEXT: b.{{eq|ne}} .L
; ARM:          cmp r0, #42
; ARM-NEXT:     {{eq|ne}}
; PPC64LE:      {{cmpwi|cmplwi}} {{[0-7]}}, 3, 42
; PPC64LE-NEXT: b{{eq|ne}}
; RISCV64:      li [[ANSWER:[a-z0-9]+]], 42
; RISCV64:      b{{eq|ne}} {{[a-z0-9]+}}, [[ANSWER]], .L
define void @compare_with_constant(i32 %x) {
  %is_answer = icmp eq i32 %x, 42
  br i1 %is_answer, label %yes, label %no
yes:
  call void @act(i32 1)
  br label %no
no:
  ret void
}

; CHECK-LABEL:  {{^}}compare_floats:
; X86_64:       ucomisd %xmm1, %xmm0
; X86_64-NEXT:  j{{a|be}} .L
; AARCH64:      fcmp d0, d1
; AARCH64-NEXT: b.{{gt|le}} .L
; ARM:          vcmp.f64 d0, d1
; ARM-NEXT:     vmrs
; ARM-NEXT:     {{gt|le}}
; PPC64LE:      fcmpu {{[0-7]}}, 1, 2
; PPC64LE-NEXT: b{{gt|le}}
; RISCV64:      flt.d [[LESS:[a-z0-9]+]], fa1, fa0
; RISCV64-NEXT: b{{eq|ne}} [[LESS]], zero, .L
define void @compare_floats(double %a, double %b) {
  %is_greater = fcmp ogt double %a, %b
  br i1 %is_greater, label %yes, label %no
yes:
  call void @act(i32 1)
  br label %no
no:
  ret void
}

; CHECK-LABEL:  {{^}}choose:
; X86_64:       cmpl
; X86_64:       cmov{{l|ge}}
; AARCH64:      cmp w0, w1
; AARCH64:      csel w0,
; ARM:          cmp r0, r1
; ARM:          mov{{lt|ge}}
; PPC64LE:      cmpw
; PPC64LE:      isel 3,
; RISCV64:      b{{lt|ge}}
; RISCV64-NEXT: mv
define i32 @choose(i32 %a, i32 %b, i32 %c, i32 %d) {
  %is_less = icmp slt i32 %a, %b
  %choice = select i1 %is_less, i32 %c, i32 %d
  ret i32 %choice
}

; CHECK-LABEL:  {{^}}dense_switch:
; X86_64:       cmpl $5,
; X86_64:       jmpq *
; AARCH64:      cmp w0, #5
; AARCH64:      br x
; ARM:          cmp r0, #5
; ARM:          pc, r0, lsl #2
; PPC64LE:      cmplwi {{[0-7]}}, 3, 5
; PPC64LE:      bctr{{$}}
; RISCV64:      b{{gtu|leu}}
; RISCV64:      jr
define void @dense_switch(i32 %x) {
  switch i32 %x, label %done [ i32 0, label %a  i32 1, label %b  i32 2, label %c
                               i32 3, label %d  i32 4, label %e  i32 5, label %f ]
a:
  call void @act(i32 17)
  br label %done
b:
  call void @act(i32 3)
  br label %done
c:
  call void @act(i32 29)
  br label %done
d:
  call void @act(i32 5)
  br label %done
e:
  call void @act(i32 41)
  br label %done
f:
  call void @act(i32 2)
  br label %done
done:
  ret void
}

; CHECK-LABEL:  {{^}}sparse_switch:
; X86_64-DAG:   cmpl $1,
; X86_64-DAG:   cmpl $200,
; X86_64-DAG:   cmpl $4000,
; AARCH64-DAG:  cmp w0, #1{{$}}
; AARCH64-DAG:  cmp w0, #200
; AARCH64-DAG:  cmp w0, #4000
; ARM-DAG:      cmp r0, #1{{$}}
; ARM-DAG:      cmp r0, #200
; ARM-DAG:      cmp r0, #4000
; PPC64LE-DAG:  3, 1{{$}}
; PPC64LE-DAG:  3, 200
; PPC64LE-DAG:  3, 4000
; RISCV64-DAG:  li {{[a-z0-9]+}}, 1{{$}}
; RISCV64-DAG:  li {{[a-z0-9]+}}, 200
; RISCV64-DAG:  li {{[a-z0-9]+}}, 4000
define void @sparse_switch(i32 %x) {
  switch i32 %x, label %done [ i32 1, label %a  i32 200, label %b  i32 4000, label %c ]
a:
  call void @act(i32 17)
  br label %done
b:
  call void @act(i32 3)
  br label %done
c:
  call void @act(i32 29)
  br label %done
done:
  ret void
}

; Nothing is greater than infinity, so the call goes.
; CHECK-LABEL: {{^}}beyond_infinity:
; CHECK-NOT:   act
; CHECK:       .size
define void @beyond_infinity(double %x) {
  %beyond = fcmp ogt double %x, 0x7FF0000000000000
  br i1 %beyond, label %never, label %done
never:
  call void @act(i32 1)
  br label %done
done:
  ret void
}
