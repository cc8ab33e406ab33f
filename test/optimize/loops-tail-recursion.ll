; Tail recursion elimination, and marking tail calls.
; RUN: iselc -mtriple=x86_64-linux-gnu -optimize-ir -verify-machineinstrs -print-before=build %s -o /dev/null 2>&1 | FileCheck %s

declare void @other(ptr)
declare void @borrows(ptr captures(none))
declare i32 @pair(i32, i32)
declare i32 @setjmp(ptr) returns_twice

; CHECK-LABEL: @swaps(
; CHECK-NOT: call
; CHECK: phi i32
; CHECK-NOT: call
; CHECK: ret i32
define i32 @swaps(i32 %n, i32 %m) {
  %is_last = icmp eq i32 %n, 0
  br i1 %is_last, label %done, label %again
again:
  %less = sub i32 %n, 1
  %result = call i32 @swaps(i32 %m, i32 %less)
  ret i32 %result
done:
  ret i32 %m
}

; CHECK-LABEL: @factorial(
; CHECK-NOT: call
; CHECK: phi i32 {{.*}}[ 1,
; CHECK-NOT: call
; CHECK: mul i32
; CHECK-NOT: call
; CHECK: ret i32
define i32 @factorial(i32 %n, i32 %m) {
  %is_last = icmp eq i32 %n, 0
  br i1 %is_last, label %done, label %again
again:
  %less = sub i32 %n, 1
  %inner = call i32 @factorial(i32 %less, i32 %m)
  %result = mul nsw i32 %n, %inner
  ret i32 %result
done:
  ret i32 1
}

; CHECK-LABEL: @subtracts(
; CHECK: = call i32 @subtracts
define i32 @subtracts(i32 %n, i32 %m) {
  %is_last = icmp eq i32 %n, 0
  br i1 %is_last, label %done, label %again
again:
  %less = sub i32 %n, 1
  %inner = call i32 @subtracts(i32 %less, i32 %m)
  %result = sub i32 %n, %inner
  ret i32 %result
done:
  ret i32 1
}

; CHECK-LABEL: @doubles(
; CHECK: = call i32 @doubles
define i32 @doubles(i32 %n, i32 %m) {
  %is_last = icmp eq i32 %n, 0
  br i1 %is_last, label %done, label %again
again:
  %less = sub i32 %n, 1
  %inner = call i32 @doubles(i32 %less, i32 %m)
  %result = add i32 %inner, %inner
  ret i32 %result
done:
  ret i32 1
}

; CHECK-LABEL: @must_jump(
; CHECK: musttail call i32 @pair
; CHECK-NEXT: ret
; CHECK: = call i32 @must_jump
define i32 @must_jump(i32 %n, i32 %m) {
  %is_last = icmp eq i32 %n, 0
  br i1 %is_last, label %done, label %again
again:
  %less = sub i32 %n, 1
  %inner = call i32 @must_jump(i32 %less, i32 %m)
  %result = add i32 %n, %inner
  ret i32 %result
done:
  %last = musttail call i32 @pair(i32 %m, i32 %m)
  ret i32 %last
}

; CHECK-LABEL: @local_escapes(
; CHECK: = call i32 @local_escapes
define i32 @local_escapes(i32 %n, i32 %m) {
  %local = alloca i32
  call void @other(ptr %local)
  %is_last = icmp eq i32 %n, 0
  br i1 %is_last, label %done, label %again
again:
  %less = sub i32 %n, 1
  %result = call i32 @local_escapes(i32 %less, i32 %m)
  ret i32 %result
done:
  ret i32 1
}

; CHECK-LABEL: @replaceable(
; CHECK: tail call i32 @replaceable
define weak i32 @replaceable(i32 %n, i32 %m) {
  %is_last = icmp eq i32 %n, 0
  br i1 %is_last, label %done, label %again
again:
  %less = sub i32 %n, 1
  %result = call i32 @replaceable(i32 %less, i32 %m)
  ret i32 %result
done:
  ret i32 1
}

; CHECK-LABEL: @marks(
; CHECK: {{^ *}}tail call void
define void @marks(ptr %p) {
  call void @other(ptr %p)
  ret void
}

; CHECK-LABEL: @lent_before(
; CHECK: {{^ *}}tail call void
define void @lent_before(ptr %p) {
  %local = alloca i32
  call void @borrows(ptr %local)
  call void @other(ptr %p)
  ret void
}

; CHECK-LABEL: @lent_now(
; CHECK-NOT: {{ tail call}}
; CHECK: ret{{$}}
define void @lent_now() {
  %local = alloca [2 x i32]
  %second = getelementptr i32, ptr %local, i32 1
  call void @borrows(ptr %second)
  ret void
}

; CHECK-LABEL: @by_value(
; CHECK-NOT: {{ tail call}}
; CHECK: ret{{$}}
define void @by_value(ptr byval(i32) %p) {
  call void @borrows(ptr %p)
  ret void
}

; CHECK-LABEL: @forbidden(
; CHECK-NOT: {{ tail call}}
; CHECK: ret{{$}}
define void @forbidden(ptr %p) {
  notail call void @other(ptr %p)
  ret void
}

; CHECK-LABEL: @disabled(
; CHECK-NOT: {{ tail call}}
; CHECK: ret{{$}}
define void @disabled(ptr %p) "disable-tail-calls"="true" {
  call void @other(ptr %p)
  ret void
}

; CHECK-LABEL: @collected(
; CHECK-NOT: {{ tail call}}
; CHECK: ret{{$}}
define void @collected(ptr %p) gc "statepoint-example" {
  call void @other(ptr %p)
  ret void
}

; CHECK-LABEL: @returns_twice(
; CHECK-NOT: {{ tail call}}
; CHECK: ret{{$}}
define void @returns_twice(ptr %p) {
  call i32 @setjmp(ptr %p)
  call void @other(ptr %p)
  ret void
}
