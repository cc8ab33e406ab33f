; The arguments of a call go where the stack pointer is at that call, wherever it was before.
%large = type [200 x i32]
@source = global %large zeroinitializer

define internal i32 @last_of(ptr byval(%large) %copy) noinline {
  %place = getelementptr i32, ptr %copy, i32 199
  %last = load volatile i32, ptr %place
  ret i32 %last
}

define internal i32 @pass(i32 %size) noinline {
entry:
  store i32 1, ptr getelementptr (i32, ptr @source, i32 199)
  %first = call i32 @last_of(ptr byval(%large) @source)
  br label %loop
loop:
  %count = phi i32 [ 2, %entry ], [ %next, %loop ]
  %sum = phi i32 [ %first, %entry ], [ %more, %loop ]
  %bytes = alloca i8, i32 %size
  store volatile i8 0, ptr %bytes
  store i32 %count, ptr getelementptr (i32, ptr @source, i32 199)
  %got = call i32 @last_of(ptr byval(%large) @source)
  %more = add i32 %sum, %got
  %next = add i32 %count, 1
  %ends = icmp eq i32 %next, 11
  br i1 %ends, label %done, label %loop
done:
  ret i32 %more
}

define i32 @main() {
  %sum = call i32 @pass(i32 2000)
  %wrong = icmp ne i32 %sum, 55
  %status = zext i1 %wrong to i32
  ret i32 %status
}
