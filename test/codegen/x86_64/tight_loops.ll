; REQUIRES: x86_64
; RUN: iselc -target=x86_64 < %s | FileCheck %s

; A loop of a few instructions lies in one line of 32 bytes. The constant stays in its register, and
; the value that dies is overwritten.
; CHECK:      .p2align 5
; CHECK-LABEL: {{^}}clamp:
; CHECK:      movl $255, [[LIMIT:%[a-z0-9]+]]
; CHECK:      .p2align 5
; CHECK-NEXT: [[LOOP:\.LB[0-9_]+]]:
; CHECK-NEXT: movl ({{.*}}), [[ITEM:%[a-z0-9]+]]
; CHECK-NEXT: cmpl
; CHECK-NEXT: cmovgel [[LIMIT]], [[ITEM]]
; CHECK:      jne [[LOOP]]
define void @clamp(ptr %items, i64 %count) nounwind {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr %items, i64 %i
  %item = load i32, ptr %at
  %clamped = call i32 @llvm.smin.i32(i32 %item, i32 255)
  store i32 %clamped, ptr %at
  %next = add i64 %i, 1
  %ends = icmp eq i64 %next, %count
  br i1 %ends, label %done, label %loop
done:
  ret void
}

; The column's offset is added before the loop, and what was just stored is not loaded again.
; CHECK-LABEL: {{^}}column_sums:
; CHECK:      [[LOOP:\.LB[0-9_]+]]:
; CHECK-NEXT: movsd {{[0-9]*}}([[AT:%[a-z0-9]+]]),
; CHECK-NEXT: addsd 8000([[AT]]),
; CHECK-NEXT: movsd {{.*}}, 8000([[AT]])
; CHECK-NEXT: addsd 16000([[AT]]),
define void @column_sums(ptr %rows, i64 %column, i64 %count) nounwind {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %first = getelementptr [1000 x double], ptr %rows, i64 %i, i64 %column
  %second = getelementptr i8, ptr %first, i64 8000
  %next = add i64 %i, 2
  %third = getelementptr [1000 x double], ptr %rows, i64 %next, i64 %column
  %second.again = getelementptr i8, ptr %third, i64 -8000
  %a = load double, ptr %first
  %b = load double, ptr %second
  %sum = fadd double %a, %b
  store double %sum, ptr %second
  %sum.again = load double, ptr %second.again
  %c = load double, ptr %third
  %total = fadd double %sum.again, %c
  store double %total, ptr %third
  %ends = icmp eq i64 %next, %count
  br i1 %ends, label %done, label %loop
done:
  ret void
}

; One product is subtracted with no negation, and the whole part never leaves the vector registers.
; CHECK-LABEL: {{^}}remainder:
; CHECK-NEXT: cvttpd2dq
; CHECK-NEXT: cvtdq2pd
; CHECK-NEXT: mulsd
; CHECK-NEXT: subsd
define double @remainder(double %x, double %unit, double %ratio) nounwind {
  %integer = fptosi double %ratio to i32
  %whole = sitofp i32 %integer to double
  %negated = fneg double %whole
  %rest = call double @llvm.fmuladd.f64(double %negated, double %unit, double %x)
  ret double %rest
}

; The mask is read where it lies.
; CHECK-LABEL: {{^}}magnitude:
; CHECK-NEXT: andps {{.*}}(%rip), %xmm0
; CHECK-NEXT: retq
define double @magnitude(double %x) nounwind {
  %magnitude = call double @llvm.fabs.f64(double %x)
  ret double %magnitude
}
