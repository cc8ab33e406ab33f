; flags: -stress-junk
; This program reads what it has no right to, and passes only if each of those places holds junk.
@kept = global ptr null
@word = global i32 0

define i1 @ended_slot_is_junk() noinline {
  %slot = alloca i32
  call void @llvm.lifetime.start.p0(ptr %slot)
  store volatile i32 7, ptr %slot
  call void @llvm.lifetime.end.p0(ptr %slot)
  %after = load volatile i32, ptr %slot
  %is_junk = icmp eq i32 %after, u0xa5a5a5a5
  ret i1 %is_junk
}

define i1 @undefined_is_junk() noinline {
  store volatile i32 undef, ptr @word
  %seen = load volatile i16, ptr @word
  %high = lshr i16 %seen, 4
  %is_junk = icmp eq i16 %high, u0xa5a
  ret i1 %is_junk
}

; Leaves a mark at the bottom of its frame, beyond any red zone.
define void @mark_stack() noinline {
  %frame = alloca [1024 x i8], align 8
  store volatile i32 123456789, ptr %frame
  store volatile ptr %frame, ptr @kept
  ret void
}

define i1 @free_stack_is_junk() noinline {
  %frame = alloca [2048 x i8]
  store volatile i8 0, ptr %frame
  %mark = load volatile ptr, ptr @kept
  %seen = load volatile i32, ptr %mark
  %is_junk = icmp ne i32 %seen, 123456789
  ret i1 %is_junk
}

define i32 @main() {
  %a = call i1 @ended_slot_is_junk()
  %b = call i1 @undefined_is_junk()
  call void @mark_stack()
  %c = call i1 @free_stack_is_junk()
  %both = and i1 %a, %b
  %all = and i1 %both, %c
  %status = select i1 %all, i32 0, i32 1
  ret i32 %status
}
