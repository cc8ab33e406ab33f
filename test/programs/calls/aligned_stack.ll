; alignstack aligns the stack pointer for callees, and a dynamic alloca keeps it so.
define internal i32 @misalignment() noinline {
  %caller = call ptr @llvm.eh.dwarf.cfa(i32 0)
  %bits = ptrtoint ptr %caller to i32
  %low = and i32 %bits, 127
  ret i32 %low
}

define internal i32 @aligned(i32 %size) noinline alignstack(128) {
  %before = call i32 @misalignment()
  %bytes = alloca i8, i32 %size
  store volatile i8 0, ptr %bytes
  %after = call i32 @misalignment()
  %either = or i32 %before, %after
  ret i32 %either
}

define internal i32 @ends_in_call() noinline alignstack(128) {
  %low = tail call i32 @misalignment()
  ret i32 %low
}

define i32 @main() {
entry:
  br label %loop
loop:
  %size = phi i32 [ 1, %entry ], [ %next, %loop ]
  %shift = alloca i8, i32 %size
  store volatile i8 0, ptr %shift
  %first = call i32 @aligned(i32 %size)
  %second = call i32 @ends_in_call()
  %low = or i32 %first, %second
  %next = add i32 %size, 1
  %fails = icmp ne i32 %low, 0
  %ends = icmp eq i32 %next, 40
  %stops = or i1 %fails, %ends
  br i1 %stops, label %done, label %loop
done:
  ret i32 %low
}
