; targets: x86_64
; A locked subtraction whose result is a condition, as in Numba's reference counting.
target triple = "x86_64-unknown-linux-gnu"

define i8 @release(ptr %count) {
  %was_last = call i8 @llvm.x86.atomic.sub.cc.i64(ptr %count, i64 1, i32 4)
  ret i8 %was_last
}
declare i8 @llvm.x86.atomic.sub.cc.i64(ptr, i64, i32)
