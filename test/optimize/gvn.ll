; Value numbering: constants, equal values, and loads of what is known.
; RUN: iselc -optimize-ir -verify-machineinstrs -stop-after=gvn < %s | FileCheck %s
; RUN: iselc -verify-machineinstrs -stop-after=gvn < %s | FileCheck %s --check-prefix=DEFAULT
; RUN: iselc -optimize-ir -enable-tbaa=false -stop-after=gvn < %s | FileCheck %s --check-prefix=UNTYPED

; CHECK-LABEL:   @forwarded(
; CHECK-NOT:       load
; CHECK:           ret i32 %v1
; DEFAULT-LABEL: @forwarded(
; DEFAULT-NOT:     load
; DEFAULT:         ret i32 %v1
define i32 @forwarded(ptr %p, i32 %a) {
  store i32 %a, ptr %p
  %r = load i32, ptr %p
  ret i32 %r
}

; CHECK-LABEL: @constants(
; CHECK-NOT:     call
; CHECK:         ret i32 42
define i32 @constants() {
  %six = load i32, ptr @six
  %product = mul i32 %six, 7
  %wrong = icmp ne i32 %product, 42
  br i1 %wrong, label %never, label %done
never:
  call void @unknown()
  br label %done
done:
  %r = phi i32 [0, %never], [%product, %0]
  ret i32 %r
}

; The sum that stays serves both, so it loses the promise that only it made.
; CHECK-LABEL: @commuted(
; CHECK:         [[SUM:%v[0-9]+]] = add i32
; CHECK-NEXT:    mul i32 [[SUM]], {{.*}}[[SUM]]
define i32 @commuted(i32 %a, i32 %b) {
  %x = add nsw i32 %a, %b
  %y = add i32 %b, %a
  %r = mul i32 %x, %y
  ret i32 %r
}

; CHECK-LABEL: @apart(
; CHECK-NOT:     load
; CHECK:         ret i32 1
; UNTYPED-LABEL: @apart(
; UNTYPED:         store float
; UNTYPED-NEXT:    load i32
define i32 @apart(ptr %p, ptr noalias %q, ptr %f) {
  store i32 1, ptr %p, !tbaa !3
  %next = getelementptr i32, ptr %p, i32 1
  store i32 2, ptr %next
  store i32 3, ptr %q
  store float 4.0, ptr %f, !tbaa !4
  %r = load i32, ptr %p, !tbaa !3
  ret i32 %r
}

; CHECK-LABEL: @may_alias(
; CHECK:         load
define i32 @may_alias(ptr %p, ptr %q) {
  store i32 1, ptr %p
  store i32 2, ptr %q
  %r = load i32, ptr %p
  ret i32 %r
}

; CHECK-LABEL: @across_call(
; CHECK:         load
define i32 @across_call(ptr %p) {
  store i32 1, ptr %p
  call void @unknown()
  %r = load i32, ptr %p
  ret i32 %r
}

; CHECK-LABEL:   @volatile_and_atomic(
; CHECK-COUNT-2:   load volatile
; CHECK:           load {{.*}} acquire
define void @volatile_and_atomic(ptr %p) {
  store i32 1, ptr %p
  %a = load volatile i32, ptr %p
  %b = load volatile i32, ptr %p
  %c = load atomic i32, ptr %p acquire, align 4
  ret void
}

; CHECK-LABEL:   @not_optimized(
; CHECK:           load
; DEFAULT-LABEL: @not_optimized(
; DEFAULT:         load
define i32 @not_optimized(ptr %p) noinline optnone {
  store i32 1, ptr %p
  %r = load i32, ptr %p
  ret i32 %r
}

@six = constant i32 6
declare void @unknown()

!0 = !{!"root"}
!1 = !{!"int", !0, i64 0}
!2 = !{!"float", !0, i64 0}
!3 = !{!1, !1, i64 0}
!4 = !{!2, !2, i64 0}
