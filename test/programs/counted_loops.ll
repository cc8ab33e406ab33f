; A loop runs as often as its variable says, however the target counts its iterations.

declare void @abort()

@runs = global i64 0
@minus_three = global i64 -3
@junk_and_five = global i64 u0xdeadbeef00000005

define void @expect(i64 %wanted) noinline {
  %found = atomicrmw xchg ptr @runs, i64 0 monotonic
  %is_right = icmp eq i64 %found, %wanted
  br i1 %is_right, label %right, label %wrong
right:
  ret void
wrong:
  call void @abort()
  unreachable
}

; It steps by 4, and leaves early in its 100th iteration.
define void @by_four(i64 %start, i64 %bound) noinline {
entry:
  br label %loop
loop:
  %i = phi i64 [ %start, %entry ], [ %next, %latch ]
  %old = load volatile i64, ptr @runs
  %new = add i64 %old, 1
  store volatile i64 %new, ptr @runs
  %is_enough = icmp eq i64 %new, 100
  br i1 %is_enough, label %done, label %latch
latch:
  %next = add i64 %i, 4
  %ends = icmp eq i64 %next, %bound
  br i1 %ends, label %done, label %loop
done:
  ret void
}

; Only the low words of its arguments count.
define void @words(i64 %wide_start, i64 %wide_bound) noinline {
entry:
  %start = trunc i64 %wide_start to i32
  %bound = trunc i64 %wide_bound to i32
  br label %loop
loop:
  %i = phi i32 [ %start, %entry ], [ %next, %latch ]
  %old = load volatile i64, ptr @runs
  %new = add i64 %old, 1
  store volatile i64 %new, ptr @runs
  %is_enough = icmp eq i64 %new, 100
  br i1 %is_enough, label %done, label %latch
latch:
  %next = add i32 %i, 1
  %goes_on = icmp ne i32 %next, %bound
  br i1 %goes_on, label %loop, label %done
done:
  ret void
}

; The first loop leads straight into the second, whose variable is wanted afterwards.
define void @one_after_another(i64 %first, i64 %second) noinline {
entry:
  br label %a
a:
  %i = phi i64 [ %first, %entry ], [ %i.next, %a ]
  %old = load volatile i64, ptr @runs
  %new = add i64 %old, 1
  store volatile i64 %new, ptr @runs
  %i.next = add i64 %i, -1
  %a.ends = icmp eq i64 %i.next, 0
  br i1 %a.ends, label %b, label %a
b:
  %j = phi i64 [ 0, %a ], [ %j.next, %b ]
  %sum = phi i64 [ %new, %a ], [ %sum.next, %b ]
  %sum.next = add i64 %sum, %j
  %j.next = add i64 %j, 1
  %b.ends = icmp eq i64 %j.next, %second
  br i1 %b.ends, label %done, label %b
done:
  %total = add i64 %sum.next, %j.next
  store i64 %total, ptr @runs
  ret void
}

; The bound comes to meet the variable.
define void @moving_bound(i64 %start) noinline {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %bound = phi i64 [ %start, %entry ], [ %lower, %loop ]
  %lower = add i64 %bound, -1
  %next = add i64 %i, 1
  store volatile i64 %next, ptr @runs
  %ends = icmp eq i64 %next, %bound
  br i1 %ends, label %done, label %loop
done:
  ret void
}

; The callee has a counted loop of its own.
define void @calling(i64 %count) noinline {
entry:
  br label %loop
loop:
  %i = phi i64 [ %count, %entry ], [ %next, %loop ]
  call void @by_four(i64 0, i64 8)
  %next = add i64 %i, -1
  %ends = icmp eq i64 %next, 0
  br i1 %ends, label %done, label %loop
done:
  ret void
}

; The switch is dense enough for a table.
define void @switching(i64 %count) noinline {
entry:
  br label %loop
loop:
  %i = phi i64 [ %count, %entry ], [ %next, %latch ]
  switch i64 %i, label %latch [ i64 1, label %one  i64 2, label %two  i64 3, label %three
                                i64 4, label %four  i64 5, label %five  i64 6, label %six ]
one:
  %a = atomicrmw add ptr @runs, i64 1 monotonic
  br label %latch
two:
  %b = atomicrmw add ptr @runs, i64 20 monotonic
  br label %latch
three:
  %c = atomicrmw add ptr @runs, i64 300 monotonic
  br label %latch
four:
  %d = atomicrmw add ptr @runs, i64 4000 monotonic
  br label %latch
five:
  %e = atomicrmw add ptr @runs, i64 50000 monotonic
  br label %latch
six:
  %f = atomicrmw add ptr @runs, i64 600000 monotonic
  br label %latch
latch:
  %next = add i64 %i, -1
  %ends = icmp eq i64 %next, 0
  br i1 %ends, label %done, label %loop
done:
  ret void
}

define i32 @main() {
  %minus_three = load volatile i64, ptr @minus_three
  %junk_and_five = load volatile i64, ptr @junk_and_five
  call void @by_four(i64 %minus_three, i64 17)
  call void @expect(i64 5)
  call void @by_four(i64 0, i64 10) ; steps over its bound
  call void @expect(i64 100)
  call void @by_four(i64 8, i64 8) ; starts at its bound
  call void @expect(i64 100)
  call void @words(i64 %minus_three, i64 %junk_and_five)
  call void @expect(i64 8)
  call void @words(i64 5, i64 %junk_and_five)
  call void @expect(i64 100)
  call void @one_after_another(i64 7, i64 4)
  call void @expect(i64 17)
  call void @moving_bound(i64 9)
  call void @expect(i64 5)
  call void @calling(i64 3)
  call void @expect(i64 6)
  call void @switching(i64 8)
  call void @expect(i64 654321)
  ret i32 0
}
