; Vectors with more bits than any integer, and with nearly the most lanes, arrive whole.

define i128 @last_wide_lane(<520 x i128> %vector) noinline {
  %lane = extractelement <520 x i128> %vector, i32 519
  ret i128 %lane
}

define i64 @last_of_many(<4097 x i64> %vector) noinline {
  %lane = extractelement <4097 x i64> %vector, i32 4096
  ret i64 %lane
}

define i32 @main() {
  %wide = insertelement <520 x i128> zeroinitializer, i128 u0x0123456789abcdef0011223344556677, i32 519
  %first = call i128 @last_wide_lane(<520 x i128> %wide)
  %many = insertelement <4097 x i64> zeroinitializer, i64 u0x1020304050607080, i32 4096
  %second = call i64 @last_of_many(<4097 x i64> %many)
  %first_is_wrong = icmp ne i128 %first, u0x0123456789abcdef0011223344556677
  %second_is_wrong = icmp ne i64 %second, u0x1020304050607080
  %is_wrong = or i1 %first_is_wrong, %second_is_wrong
  %status = zext i1 %is_wrong to i32
  ret i32 %status
}
