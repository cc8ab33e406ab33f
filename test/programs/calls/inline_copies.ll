; Copies of aggregates and of byval arguments call no library routine, so this program's own memcpy,
; memmove and memset, which end it, are never reached. A copy is right however its blocks overlap.
; not-on-windows: MinGW's start-up code calls this program's memcpy
%block = type [301 x i8]
@bytes = global [400 x i8] zeroinitializer

declare void @_exit(i32)
define hidden void @memcpy() {
  call void @_exit(i32 100)
  unreachable
}
@memmove = hidden alias void (), ptr @memcpy
@memset = hidden alias void (), ptr @memcpy

define void @number_bytes() noinline {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %at = getelementptr i8, ptr @bytes, i32 %i
  %byte = trunc i32 %i to i8
  store volatile i8 %byte, ptr %at
  %next = add i32 %i, 1
  %done = icmp eq i32 %next, 400
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

; Ends the program with %status unless the block's bytes go up from %first by %step.
define void @expect(ptr %block, i8 %first, i8 %step, i32 %status) noinline {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %fine ]
  %wanted = phi i8 [ %first, %entry ], [ %after, %fine ]
  %at = getelementptr i8, ptr %block, i32 %i
  %byte = load i8, ptr %at
  %is_right = icmp eq i8 %byte, %wanted
  br i1 %is_right, label %fine, label %wrong
wrong:
  call void @_exit(i32 %status)
  unreachable
fine:
  %next = add i32 %i, 1
  %after = add i8 %wanted, %step
  %done = icmp eq i32 %next, 301
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define void @move(ptr %to, ptr %from) noinline {
  %value = load %block, ptr %from, align 1
  store %block %value, ptr %to, align 1
  ret void
}

define void @receive(i32 %before, ptr byval(%block) %block, i8 %first) noinline {
  call void @expect(ptr %block, i8 %first, i8 1, i32 %before)
  ret void
}

; The stack pointer moves in each round, and with it the place of the argument.
define void @pass_while_growing(i32 %size) noinline {
entry:
  br label %loop
loop:
  %i = phi i8 [ 0, %entry ], [ %next, %loop ]
  %room = alloca i8, i32 %size
  store volatile i8 0, ptr %room
  %from = getelementptr i8, ptr @bytes, i8 %i
  call void @receive(i32 4, ptr byval(%block) %from, i8 %i)
  %next = add i8 %i, 1
  %done = icmp eq i8 %next, 5
  br i1 %done, label %exit, label %loop
exit:
  ret void
}

define i32 @main() {
  %higher = getelementptr i8, ptr @bytes, i32 3
  call void @number_bytes()
  call void @move(ptr %higher, ptr @bytes)
  call void @expect(ptr %higher, i8 0, i8 1, i32 1)
  call void @number_bytes()
  call void @move(ptr @bytes, ptr %higher)
  call void @expect(ptr @bytes, i8 3, i8 1, i32 2)
  store %block zeroinitializer, ptr %higher, align 1
  call void @expect(ptr %higher, i8 0, i8 0, i32 3)
  call void @number_bytes()
  call void @pass_while_growing(i32 48)
  ret i32 0
}
