; Builds binary trees in a heap that collector.c manages. A reference is a pointer in address
; space 1. Each call that may collect is a statepoint: it lists the references that are needed
; afterwards, and gc.relocate gives their new values.

%node = type { ptr addrspace(1), ptr addrspace(1), ptr addrspace(1), i32 }

; A complete tree, whose nodes hold their height.
define ptr addrspace(1) @tree(i32 %height) gc "statepoint-example" {
entry:
  %is.empty = icmp eq i32 %height, 0
  br i1 %is.empty, label %empty, label %fork

empty:
  ret ptr addrspace(1) null

fork:
  %lower = sub i32 %height, 1
  %first = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(
      i64 1, i32 0, ptr elementtype(ptr addrspace(1) (i32)) @tree, i32 1, i32 0,
      i32 %lower, i32 0, i32 0)
  %left = call ptr addrspace(1) @llvm.experimental.gc.result.p1(token %first)

  %second = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(
      i64 2, i32 0, ptr elementtype(ptr addrspace(1) (i32)) @tree, i32 1, i32 0,
      i32 %lower, i32 0, i32 0) [ "gc-live"(ptr addrspace(1) %left) ]
  %right = call ptr addrspace(1) @llvm.experimental.gc.result.p1(token %second)
  %left.2 = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %second, i32 0, i32 0)

  %third = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(
      i64 3, i32 0, ptr elementtype(ptr addrspace(1) (i32)) @new_node, i32 1, i32 0,
      i32 %height, i32 0, i32 0) [ "gc-live"(ptr addrspace(1) %left.2, ptr addrspace(1) %right) ]
  %node = call ptr addrspace(1) @llvm.experimental.gc.result.p1(token %third)
  %left.3 = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %third, i32 0, i32 0)
  %right.3 = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %third, i32 1, i32 1)

  %right.field = getelementptr %node, ptr addrspace(1) %node, i32 0, i32 1
  store ptr addrspace(1) %left.3, ptr addrspace(1) %node
  store ptr addrspace(1) %right.3, ptr addrspace(1) %right.field
  ret ptr addrspace(1) %node
}

; This allocates nothing, so it needs no statepoints.
define i32 @sum(ptr addrspace(1) %node) {
entry:
  %is.empty = icmp eq ptr addrspace(1) %node, null
  br i1 %is.empty, label %empty, label %fork

empty:
  ret i32 0

fork:
  %right.field = getelementptr %node, ptr addrspace(1) %node, i32 0, i32 1
  %value.field = getelementptr %node, ptr addrspace(1) %node, i32 0, i32 3
  %left = load ptr addrspace(1), ptr addrspace(1) %node
  %right = load ptr addrspace(1), ptr addrspace(1) %right.field
  %value = load i32, ptr addrspace(1) %value.field
  %left.sum = call i32 @sum(ptr addrspace(1) %left)
  %right.sum = call i32 @sum(ptr addrspace(1) %right)
  %below = add i32 %left.sum, %right.sum
  %total = add i32 %below, %value
  ret i32 %total
}

; Grows %count short-lived trees, and adds their sums to the root of one that is kept. That is done
; through a pointer into the middle of the root, which moves along with its base.
define i32 @grow_forest(i32 %height, i32 %count) gc "statepoint-example" {
entry:
  %first = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(
      i64 4, i32 0, ptr elementtype(ptr addrspace(1) (i32)) @tree, i32 1, i32 0,
      i32 %height, i32 0, i32 0)
  %root = call ptr addrspace(1) @llvm.experimental.gc.result.p1(token %first)
  %root.value = getelementptr %node, ptr addrspace(1) %root, i32 0, i32 3
  br label %loop

loop:
  %left = phi i32 [ %count, %entry ], [ %fewer, %loop ]
  %kept = phi ptr addrspace(1) [ %root, %entry ], [ %kept.2, %loop ]
  %tally = phi ptr addrspace(1) [ %root.value, %entry ], [ %tally.2, %loop ]
  %grown = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(
      i64 5, i32 0, ptr elementtype(ptr addrspace(1) (i32)) @tree, i32 1, i32 0,
      i32 %height, i32 0, i32 0) [ "gc-live"(ptr addrspace(1) %kept, ptr addrspace(1) %tally) ]
  %young = call ptr addrspace(1) @llvm.experimental.gc.result.p1(token %grown)
  %kept.2 = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %grown, i32 0, i32 0)
  %tally.2 = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %grown, i32 0, i32 1)

  %young.sum = call i32 @sum(ptr addrspace(1) %young)
  %before = load i32, ptr addrspace(1) %tally.2
  %after = add i32 %before, %young.sum
  store i32 %after, ptr addrspace(1) %tally.2
  %fewer = sub i32 %left, 1
  %more = icmp ne i32 %fewer, 0
  br i1 %more, label %loop, label %done

done:
  %total = call i32 @sum(ptr addrspace(1) %kept.2)
  ret i32 %total
}

declare ptr addrspace(1) @new_node(i32)
declare token @llvm.experimental.gc.statepoint.p0(i64, i32, ptr, i32, i32, ...)
declare ptr addrspace(1) @llvm.experimental.gc.result.p1(token)
declare ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token, i32, i32)
