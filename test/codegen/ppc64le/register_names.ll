; REQUIRES: ppc64le
; RUN: iselc -target=ppc64le -ppc-asm-full-reg-names < %s | FileCheck %s

; The object is the same, and the assembler, which knows each operand's kind, has nothing to say.
; DEFINE: %{assemble} = iselc -filetype=obj -Xassembler=--fatal-warnings
; RUN: for program in control_flow.c unwinding.cpp; do for cpu in pwr8 pwr9; do \
; RUN:   clang-22 --target=powerpc64le-linux-gnu -mcpu=$cpu -O2 -c -emit-llvm %{source}/test/programs/$program -o %t.bc && \
; RUN:   %{assemble} %t.bc -o %t.o && %{assemble} -ppc-asm-full-reg-names < %t.bc | cmp - %t.o || exit 1; \
; RUN: done; done

; CHECK-LABEL: {{^}}integers:
; CHECK:       ld [[VALUE:%r[0-9]+]], 8(%r3)
; CHECK:       addi %r3, [[VALUE]], 5
define i64 @integers(ptr %p) {
  %at = getelementptr i64, ptr %p, i64 1
  %value = load i64, ptr %at
  %sum = add i64 %value, 5
  ret i64 %sum
}

; A base of 0 is the number.
; CHECK-LABEL: {{^}}vectors:
; CHECK:       addis %r2, %r12, .TOC.
; CHECK-DAG:   vadduwm %v{{[0-9]+}}, %v2, %v3
; CHECK-DAG:   stvx %v{{[0-9]+}}, 0, %r7
; CHECK-DAG:   fadd %f1, %f1, %f1
define void @vectors(<4 x i32> %a, <4 x i32> %b, ptr %p, double %x) {
  %sum = add <4 x i32> %a, %b
  store <4 x i32> %sum, ptr %p
  %twice = fadd double %x, %x
  call void @use(double %twice)
  ret void
}

declare void @use(double)
