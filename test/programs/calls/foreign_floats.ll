; A target without x86_fp80 still passes and returns all 80 bits of it.

define x86_fp80 @same(i32 %before, x86_fp80 %value) noinline {
  ret x86_fp80 %value
}

define <255 x x86_fp80> @same_lanes(<255 x x86_fp80> %vector) noinline {
  ret <255 x x86_fp80> %vector
}

define i32 @main() {
  %scalar = call x86_fp80 @same(i32 0, x86_fp80 0xK4123C56789ABCDEF0123)
  %vector = insertelement <255 x x86_fp80> zeroinitializer, x86_fp80 %scalar, i32 254
  %returned = call <255 x x86_fp80> @same_lanes(<255 x x86_fp80> %vector)
  %lane = extractelement <255 x x86_fp80> %returned, i32 254
  %bits = bitcast x86_fp80 %lane to i80
  %is_wrong = icmp ne i80 %bits, u0x4123C56789ABCDEF0123
  %status = zext i1 %is_wrong to i32
  ret i32 %status
}
