; Whatever number the freeze picks, four times that number has two low bits of zero. The `exact` of
; the shift says nothing about the frozen value.
define i32 @low_bits(i32 %bytes) noinline {
  %words = lshr exact i32 %bytes, 2
  %settled = freeze i32 %words
  %rounded = shl i32 %settled, 2
  %low = and i32 %rounded, 3
  ret i32 %low
}

define i32 @main() {
  %low = call i32 @low_bits(i32 7)
  call void @show(i32 %low)
  ret i32 0
}

@format = private constant [4 x i8] c"%d\0A\00"
declare i32 @printf(ptr, ...)

define void @show(i32 %n) noinline {
  %written = call i32 (ptr, ...) @printf(ptr @format, i32 %n)
  ret void
}
