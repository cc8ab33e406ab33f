; Short branches become selects, unless that would run something that must not run.
; RUN: iselc -optimize-ir -verify-machineinstrs -stop-after=selects < %s | FileCheck %s
; RUN: iselc -print-before=build < %s 2>&1 > /dev/null | FileCheck %s --check-prefix=DEFAULT

; CHECK-LABEL:   @diamond(
; CHECK-NOT:       br
; CHECK:           select i1 %v0
; CHECK-NEXT:      ret
; DEFAULT-LABEL: @diamond(
; DEFAULT:         phi
; DEFAULT-LABEL: @division(
define i32 @diamond(i1 %c, i32 %a, i32 %b) {
  br i1 %c, label %left, label %right
left:
  %sum = add i32 %a, %b
  br label %join
right:
  %mixed = xor i32 %a, %b
  br label %join
join:
  %r = phi i32 [%sum, %left], [%mixed, %right]
  ret i32 %r
}

; CHECK-LABEL: @division(
; CHECK:         br i1
; CHECK:         udiv
define i32 @division(i1 %c, i32 %a, i32 %b) {
  br i1 %c, label %side, label %join
side:
  %quotient = udiv i32 %a, %b
  br label %join
join:
  %r = phi i32 [%quotient, %side], [0, %0]
  ret i32 %r
}

; CHECK-LABEL: @may_fault(
; CHECK:         br i1
; CHECK:         load
define i32 @may_fault(i1 %c, ptr %p) {
  br i1 %c, label %side, label %join
side:
  %loaded = load i32, ptr %p
  br label %join
join:
  %r = phi i32 [%loaded, %side], [0, %0]
  ret i32 %r
}

; CHECK-LABEL: @volatile(
; CHECK:         br i1
; CHECK:         load volatile
define i32 @volatile(i1 %c) {
  br i1 %c, label %side, label %join
side:
  %loaded = load volatile i32, ptr @variable
  br label %join
join:
  %r = phi i32 [%loaded, %side], [0, %0]
  ret i32 %r
}

; CHECK-LABEL: @predictable(
; CHECK:         br i1
define i32 @predictable(i1 %c, i32 %a) {
  br i1 %c, label %side, label %join, !prof !{!"branch_weights", i32 1, i32 1000}
side:
  %next = add i32 %a, 1
  br label %join
join:
  %r = phi i32 [%next, %side], [0, %0]
  ret i32 %r
}

@variable = global i32 0
