; What depends on where an object lies, or on when a reference is stored, does not cross a collection.
; RUN: iselc -optimize-ir -insert-statepoints -gc-poll=poll -stop-after=statepoints < %s | FileCheck %s

declare void @collect()
declare void @poll()
declare ptr @bytes_of_held(ptr) nounwind willreturn memory(read)
@cards = external global [4096 x i8]

define ptr @bytes_of(ptr addrspace(1) %object) noinline {
  %bytes = addrspacecast ptr addrspace(1) %object to ptr
  ret ptr %bytes
}

; The callee has no effects, but its result changes when the object moves.
; CHECK-LABEL: define void @asks_twice(
; CHECK:         call ptr @bytes_of(
; CHECK:         @collect
; CHECK:         [[MOVED:%v[0-9]+]] = call ptr @bytes_of(
; CHECK-NEXT:    store i8 2, ptr [[MOVED]]
define void @asks_twice(ptr addrspace(1) %object) gc "statepoint-example" {
  %before = call ptr @bytes_of(ptr addrspace(1) %object)
  store i8 1, ptr %before
  call void @collect()
  %after = call ptr @bytes_of(ptr addrspace(1) %object)
  store i8 2, ptr %after
  ret void
}

; The loop writes nothing, but its poll may move the object.
; CHECK-LABEL: define void @asks_in_loop(
; CHECK:       %loop:
; CHECK:         call ptr @bytes_of_held(
; CHECK:         @poll
define void @asks_in_loop(ptr %handle) gc "statepoint-example" {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %bytes = call ptr @bytes_of_held(ptr %handle)
  %at = getelementptr i8, ptr %bytes, i64 %i
  %byte = load i8, ptr %at
  %next = add i64 %i, 1
  %is_last = icmp eq i8 %byte, 0
  br i1 %is_last, label %done, label %loop
done:
  ret void
}

; A collection at the poll cleans the card, so the store that the card tells of must have been made.
; CHECK-LABEL: define void @marks_card(
; CHECK:       %loop:
; CHECK:         store ptr addrspace(1)
; CHECK:         store i8 1
; CHECK:         @poll
define void @marks_card(ptr addrspace(1) %object, ptr addrspace(1) %first) gc "statepoint-example" {
entry:
  br label %loop
loop:
  %node = phi ptr addrspace(1) [ %first, %entry ], [ %next, %loop ]
  store ptr addrspace(1) %node, ptr addrspace(1) %object, !tbaa !4
  %address = ptrtoint ptr addrspace(1) %object to i64
  %index = lshr i64 %address, 9
  %card = getelementptr i8, ptr @cards, i64 %index
  store i8 1, ptr %card, !tbaa !5
  %next = load ptr addrspace(1), ptr addrspace(1) %node, !tbaa !6
  %is_last = icmp eq ptr addrspace(1) %next, null
  br i1 %is_last, label %done, label %loop
done:
  ret void
}

!0 = !{!"root"}
!1 = !{!"field", !0, i64 0}
!2 = !{!"card", !0, i64 0}
!3 = !{!"link", !0, i64 0}
!4 = !{!1, !1, i64 0}
!5 = !{!2, !2, i64 0}
!6 = !{!3, !3, i64 0}
