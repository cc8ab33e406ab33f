; Full unrolling.
; RUN: iselc -mtriple=x86_64-linux-gnu -optimize-ir -verify-machineinstrs -print-before=build %s -o /dev/null 2>&1 | FileCheck %s

declare void @use(i32)
declare i1 @stops(i32)

; CHECK-LABEL: @three_times(
; CHECK: @use(i32 0)
; CHECK-NEXT: @use(i32 1)
; CHECK-NEXT: @use(i32 2)
; CHECK-NEXT: ret
define void @three_times() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, 3
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @array_goes(
; CHECK-NOT: alloca
; CHECK: @use(i32 2)
define void @array_goes(i32 %x) {
entry:
  %array = alloca [4 x i32]
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i32, ptr %array, i32 %i
  store i32 %i, ptr %at
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, 4
  br i1 %more, label %loop, label %done
done:
  %third = getelementptr i32, ptr %array, i32 2
  %v = load i32, ptr %third
  call void @use(i32 %v)
  ret void
}

; The other way out stays in each copy.
; CHECK-LABEL: @leaves_early(
; CHECK: @stops(i32 0)
; CHECK: @stops(i32 1)
; CHECK: @stops(i32 2)
; CHECK-NOT: @stops
; CHECK: phi i32
define void @leaves_early() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %stop = call i1 @stops(i32 %i)
  br i1 %stop, label %done, label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, 3
  br i1 %more, label %loop, label %done
done:
  call void @use(i32 %i)
  ret void
}

; A test that some iterations pass by does not bound the loop.
; CHECK-LABEL: @test_is_skipped(
; CHECK: phi i32
; CHECK: call void
; CHECK-NOT: call void
define void @test_is_skipped() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  call void @use(i32 %i)
  %stop = call i1 @stops(i32 %i)
  br i1 %stop, label %test, label %latch
test:
  %is_last = icmp eq i32 %i, 2
  br i1 %is_last, label %done, label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, 0
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @too_long(
; CHECK: phi i32
; CHECK: call void
; CHECK-NOT: call void
define void @too_long() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, 1000
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @undefined_bound(
; CHECK-NOT: @use(i32 1)
define void @undefined_bound() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, undef
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @has_label(
; CHECK: phi i32
; CHECK: call void
; CHECK-NOT: call void
define void @has_label() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void asm sideeffect "here:", ""()
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, 2
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @small(
; CHECK: phi i32
; CHECK: call void
; CHECK-NOT: call void
define void @small() optsize {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @use(i32 %i)
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, 3
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @nest(
; CHECK: @use(i32 0)
; CHECK-NEXT: @use(i32 1)
; CHECK-NEXT: @use(i32 10)
; CHECK-NEXT: @use(i32 11)
; CHECK-NEXT: ret
define void @nest() {
entry:
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %next_i, %latch ]
  br label %inner
inner:
  %j = phi i32 [ 0, %outer ], [ %next_j, %inner ]
  %sum = add i32 %i, %j
  call void @use(i32 %sum)
  %next_j = add i32 %j, 1
  %more_j = icmp ult i32 %next_j, 2
  br i1 %more_j, label %inner, label %latch
latch:
  %next_i = add i32 %i, 10
  %more_i = icmp ult i32 %next_i, 20
  br i1 %more_i, label %outer, label %done
done:
  ret void
}

; The counter wraps, and the other two phis trade values.
; CHECK-LABEL: @wraps_and_swaps(
; CHECK: @use(i32 5)
; CHECK-NEXT: @use(i32 7)
; CHECK-NEXT: @use(i32 5)
; CHECK-NEXT: ret i32 7
define i32 @wraps_and_swaps() {
entry:
  br label %loop
loop:
  %i = phi i8 [ 254, %entry ], [ %next, %loop ]
  %a = phi i32 [ 5, %entry ], [ %b, %loop ]
  %b = phi i32 [ 7, %entry ], [ %a, %loop ]
  call void @use(i32 %a)
  %next = add i8 %i, 1
  %is_last = icmp eq i8 %next, 1
  br i1 %is_last, label %done, label %loop
done:
  ret i32 %b
}
