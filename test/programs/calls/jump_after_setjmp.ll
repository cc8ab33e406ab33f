; A function that calls setjmp keeps its frame for the callee that may jump back, even in a tail
; call that comes earlier in the function than the setjmp does.
@buffer = global [128 x i64] zeroinitializer, align 16
@round = global i32 0
; Only Windows reads the second argument. Null there asks for no unwinding.
declare i32 @_setjmp(ptr, ptr) returns_twice
declare void @longjmp(ptr, i32)

define internal i32 @leave() noinline {
  %litter = alloca [256 x i8]
  call void @llvm.memset.p0.i32(ptr %litter, i8 -1, i32 256, i1 true)
  call void @longjmp(ptr @buffer, i32 1)
  unreachable
}

define internal i32 @catcher() noinline {
entry:
  %kept = alloca i32
  store volatile i32 42, ptr %kept
  br label %head
head:
  %round = load volatile i32, ptr @round
  %is_later = icmp ne i32 %round, 0
  br i1 %is_later, label %throw, label %mark
mark:
  store volatile i32 1, ptr @round
  %jumped = call i32 @_setjmp(ptr @buffer, ptr null)
  %is_direct = icmp eq i32 %jumped, 0
  br i1 %is_direct, label %head, label %caught
throw:
  %never = tail call i32 @leave()
  ret i32 %never
caught:
  %value = load volatile i32, ptr %kept
  ret i32 %value
}

define i32 @main() {
  %value = call i32 @catcher()
  %wrong = icmp ne i32 %value, 42
  %status = zext i1 %wrong to i32
  ret i32 %status
}
