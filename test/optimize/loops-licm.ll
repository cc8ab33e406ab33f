; Loop-invariant code motion, and scalar promotion.
; RUN: iselc -mtriple=x86_64-linux-gnu -optimize-ir -verify-machineinstrs -print-before=build %s -o /dev/null 2>&1 | FileCheck %s

@global = global i32 0
declare void @use(i32) nounwind willreturn memory(argmem: readwrite)
declare void @may_exit() nounwind memory(none)
declare void @may_throw() willreturn memory(none)
declare i32 @pure(i32) nounwind willreturn memory(none)
declare i32 @length(ptr) nounwind willreturn memory(read)

; The multiplication is left to the machine-level pass.
; CHECK-LABEL: @hoists(
; CHECK: load ptr
; CHECK: load i32
; CHECK: call i32 @pure
; CHECK: sdiv
; CHECK: phi i32
; CHECK: mul
define void @hoists(ptr noalias %p, ptr %q, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %field = getelementptr ptr, ptr %p, i32 %n
  %inner = load ptr, ptr %field
  %a = load i32, ptr %p
  %b = call i32 @pure(i32 %a)
  %c = sdiv i32 %b, %n
  %v = mul i32 %c, %n
  %at = getelementptr i32, ptr %inner, i32 %i
  store i32 %v, ptr %at
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @may_alias(
; CHECK: phi i32
; CHECK: load
define void @may_alias(ptr %p, ptr %q, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr %p
  %at = getelementptr i32, ptr %q, i32 %i
  store i32 %v, ptr %at
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @is_volatile(
; CHECK: phi i32
; CHECK: load volatile
define void @is_volatile(ptr noalias %p, ptr %q, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v = load volatile i32, ptr %p
  %at = getelementptr i32, ptr %q, i32 %i
  store i32 %v, ptr %at
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The pointer may be bad if the call does not return.
; CHECK-LABEL: @after_exit(
; CHECK: phi i32
; CHECK: load
define void @after_exit(ptr noalias %p, ptr %q, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @may_exit()
  %v = load i32, ptr %p
  %at = getelementptr i32, ptr %q, i32 %i
  store i32 %v, ptr %at
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; Only the global is known to be there, and the divisor may be zero.
; CHECK-LABEL: @conditional(
; CHECK: load i32, ptr @global
; CHECK: phi i32
; CHECK: load i32, ptr %
; CHECK: udiv
define void @conditional(ptr noalias %p, ptr %q, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %odd = trunc i32 %i to i1
  br i1 %odd, label %then, label %latch
then:
  %a = load i32, ptr @global
  %v = load i32, ptr %p
  %d = udiv i32 %a, %n
  %sum = add i32 %d, %v
  call void @use(i32 %sum)
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; The inner loop may never end.
; CHECK-LABEL: @after_inner_loop(
; CHECK: phi i32
; CHECK: load
define void @after_inner_loop(ptr noalias %p, ptr %q, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br label %spin
spin:
  %stays = icmp eq i32 %n, 77
  br i1 %stays, label %spin, label %latch
latch:
  %v = load i32, ptr %p
  %at = getelementptr i32, ptr %q, i32 %i
  store i32 %v, ptr %at
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @reads_only(
; CHECK: call i32 @length
; CHECK: phi i32
define void @reads_only(ptr %p, ptr %q, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %length = call i32 @length(ptr %p)
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %length
  br i1 %more, label %loop, label %done
done:
  store i32 %i, ptr %q
  ret void
}

; CHECK-LABEL: @reads_what_is_written(
; CHECK: phi i32
; CHECK: call i32 @length
define void @reads_what_is_written(ptr %p, ptr %q, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v = call i32 @length(ptr %p)
  %at = getelementptr i32, ptr %q, i32 %i
  store i32 %v, ptr %at
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @promotes(
; CHECK: load
; CHECK: phi i32
; CHECK-NOT: {{load|store}}
; CHECK: br i1
; CHECK: store
define void @promotes(ptr noalias %p, ptr %q, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr %p
  %sum = xor i32 %v, %i
  store i32 %sum, ptr %p
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; A path that did not store must not begin to.
; CHECK-LABEL: @store_is_conditional(
; CHECK: phi i32
; CHECK: br i1
; CHECK: store
; CHECK: br i1
define void @store_is_conditional(ptr noalias %p, ptr %q, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %odd = trunc i32 %i to i1
  br i1 %odd, label %then, label %latch
then:
  %v = load i32, ptr %p
  %sum = xor i32 %v, %i
  store i32 %sum, ptr %p
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @exception_sees_store(
; CHECK: phi i32
; CHECK: store
; CHECK: br i1
define void @exception_sees_store(ptr noalias %p, ptr %q, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr %p
  %sum = xor i32 %v, %i
  store i32 %sum, ptr %p
  call void @may_throw()
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @fence_publishes_store(
; CHECK: phi i32
; CHECK: store
; CHECK: br i1
define void @fence_publishes_store(ptr %p, ptr %q, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr %p
  %sum = xor i32 %v, %i
  store i32 %sum, ptr %p
  fence release
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @read_by_other_name(
; CHECK: phi i32
; CHECK: store
; CHECK: br i1
define void @read_by_other_name(ptr %p, ptr %q, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %v = load i32, ptr %p
  %sum = xor i32 %v, %i
  store i32 %sum, ptr %p
  %other = load i32, ptr %q
  call void @use(i32 %other)
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @read_in_part(
; CHECK: phi i32
; CHECK: store
; CHECK: br i1
define void @read_in_part(ptr noalias %p, ptr %q, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %third = getelementptr i8, ptr %p, i32 2
  %half = load i16, ptr %third
  %wide = zext i16 %half to i32
  %sum = add i32 %wide, %i
  store i32 %sum, ptr %p
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}

; A collector may change the number.
; CHECK-LABEL: @reference_as_number(
; CHECK: phi i32
; CHECK: ptrtoint
; CHECK: call i32 @pure
define void @reference_as_number(ptr addrspace(1) %p, i32 %n) gc "statepoint-example" {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %number = ptrtoint ptr addrspace(1) %p to i32
  %v = call i32 @pure(i32 %number)
  call void @use(i32 %v)
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
