; REQUIRES: x86_64
; RUN: iselc -target=x86_64 -verify-machineinstrs %s -o - | FileCheck %s

declare tailcc i64 @step(i64)
declare void @fill(ptr)

; The early exit has no frame, and one instruction takes back what the callee popped.
; CHECK-LABEL: {{^}}walk:
; CHECK-NOT:   %rsp
; CHECK-NOT:   push
; CHECK:       retq $8
; CHECK:       pushq %rbp
; CHECK:       callq step
; CHECK-NEXT:  subq $8, %rsp
; CHECK:       popq %rbp
; CHECK-NEXT:  retq $8
define tailcc i64 @walk(i64 %n) nounwind {
  %is_small = icmp slt i64 %n, 2
  br i1 %is_small, label %done, label %more, !prof !0
done:
  ret i64 %n
more:
  %rest = call tailcc i64 @step(i64 %n)
  %sum = add i64 %rest, 1
  ret i64 %sum
}

; A hardened return cannot pop.
; CHECK-LABEL: {{^}}hardened:
; CHECK:       popq (%rsp)
; CHECK-NEXT:  jmp __x86_return_thunk
define tailcc void @hardened() nounwind fn_ret_thunk_extern {
  ret void
}

; The frame lasts for as long as the memory of a dynamic alloca may be read.
; CHECK-LABEL: {{^}}scratch:
; CHECK:       callq fill
; CHECK-NOT:   popq %rbp
; CHECK:       movl (%r{{[a-z0-9]+}}), %eax
; CHECK:       popq %rbp
define i32 @scratch(ptr %given, i64 %size) nounwind {
entry:
  %is_given = icmp eq i64 %size, 0
  br i1 %is_given, label %read, label %make, !prof !1
make:
  %made = alloca i32, i64 %size
  call void @fill(ptr %made)
  br label %read
read:
  %buffer = phi ptr [ %given, %entry ], [ %made, %make ]
  %value = load i32, ptr %buffer
  ret i32 %value
}

!0 = !{!"branch_weights", i32 2, i32 1}
!1 = !{!"branch_weights", i32 1, i32 2}
