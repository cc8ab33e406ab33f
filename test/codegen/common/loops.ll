; RUN: check-each-target %s

; A product becomes a sum, and the counter goes down to zero.
; CHECK-LABEL: {{^}}strided:
; CHECK:        [[LOOP:\.LB[0-9_]+]]:
; CHECK-NOT:    {{mul|madd|mla}}
; X86_64:       addq $28,
; X86_64-NEXT:  decl
; X86_64-NEXT:  jne [[LOOP]]
; AARCH64:      str {{.*}}], #28
; AARCH64:      cbnz {{.*}} [[LOOP]]
; ARM-NEXT:     subs
; ARM-NEXT:     str {{.*}}], #28
; ARM-NEXT:     bne [[LOOP]]
; PPC64LE:      stwu {{[0-9]+}}, 28(
; PPC64LE:      bdnz [[LOOP]]
; RISCV64:      addi {{.*}}, 28
; RISCV64:      bne {{[a-z0-9]+}}, zero, [[LOOP]]
define void @strided(ptr %rows, i32 %count, i32 %value) nounwind {
entry:
  br label %loop
loop:
  %left = phi i32 [ 0, %entry ], [ %left.next, %loop ]
  %i = phi ptr [ null, %entry ], [ %i.next, %loop ]
  %index = ptrtoint ptr %i to i64
  %row = getelementptr [7 x i32], ptr %rows, i64 %index
  store i32 %value, ptr %row
  %i.next = getelementptr i8, ptr %i, i32 1
  %left.next = add i32 %left, 1
  %more = icmp ne i32 %left.next, %count
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The pointer is wanted after the loop as it was before its last step, but is not copied within.
; CHECK-LABEL: {{^}}last_space:
; CHECK:        [[LOOP:\.LB[0-9_]+]]:
; CHECK-NOT:    {{[[:space:]](movq?|mr|mv) }}
; CHECK:        [[LOOP]]
define ptr @last_space(ptr %start) nounwind {
entry:
  br label %loop
loop:
  %at = phi ptr [ %start, %entry ], [ %next, %loop ]
  %next = getelementptr i8, ptr %at, i32 1
  %byte = load i8, ptr %next
  %is_space = icmp eq i8 %byte, 32
  br i1 %is_space, label %loop, label %done
done:
  ret ptr %at
}
