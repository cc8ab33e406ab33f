; `lshr exact` of an odd number is poison, and `freeze` makes that some one number. Any number
; shifted left by 3 has three low zeros.
@offset = global i32 45
@cell = global i32 0
@fmt = private constant [4 x i8] c"%d\0A\00"
declare i32 @printf(ptr, ...)

define i32 @main() {
  %bytes = load volatile i32, ptr @offset
  %count = lshr exact i32 %bytes, 3
  %fixed = freeze i32 %count
  %again = shl i32 %fixed, 3
  store volatile i32 %again, ptr @cell
  %seen = load volatile i32, ptr @cell
  %low = and i32 %seen, 7
  call i32 (ptr, ...) @printf(ptr @fmt, i32 %low)
  ret i32 0
}
