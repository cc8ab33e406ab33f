; Below the stack protector's guard lie large arrays, then small ones, then locals whose address is
; taken. A smashed guard is noticed before a call that leaves by unwinding.
declare void @exit(i32)

define void @__stack_chk_fail() {
  call void @exit(i32 0)
  unreachable
}

define internal void @throw(i32 %status) noinline noreturn {
  call void @exit(i32 %status)
  unreachable
}

define internal i1 @rise(ptr %a, ptr %b, ptr %c) noinline {
  %first = icmp ult ptr %a, %b
  %second = icmp ult ptr %b, %c
  %both = and i1 %first, %second
  ret i1 %both
}

define i32 @main() sspstrong {
  %large = alloca [64 x i8], align 4
  %small = alloca [4 x i8]
  %scalar = alloca i32
  %is_ordered = call i1 @rise(ptr %scalar, ptr %small, ptr %large)
  br i1 %is_ordered, label %smash, label %fail
smash:
  call void @llvm.memset.p0.i32(ptr %large, i8 1, i32 76, i1 true)
  call void @throw(i32 1)
  unreachable
fail:
  ret i32 2
}
