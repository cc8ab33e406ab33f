; A vector that is split may have the same value in both halves.

@wide = global i64 u0x1111111100000007
@words = global i32 u0x11110007
@halves = global i16 u0x1107

define i32 @main() {
  %x = load volatile i64, ptr @wide
  %x.first = insertelement <4 x i64> poison, i64 %x, i64 0
  %x.all = shufflevector <4 x i64> %x.first, <4 x i64> poison, <4 x i32> zeroinitializer
  %x.low = trunc <4 x i64> %x.all to <4 x i32>
  %x.bits = bitcast <4 x i32> %x.low to i128
  %x.wrong = icmp ne i128 %x.bits, u0x00000007000000070000000700000007

  %y = load volatile i32, ptr @words
  %y.first = insertelement <8 x i32> poison, i32 %y, i64 0
  %y.all = shufflevector <8 x i32> %y.first, <8 x i32> poison, <8 x i32> zeroinitializer
  %y.low = trunc <8 x i32> %y.all to <8 x i16>
  %y.bits = bitcast <8 x i16> %y.low to i128
  %y.wrong = icmp ne i128 %y.bits, u0x00070007000700070007000700070007

  %z = load volatile i16, ptr @halves
  %z.first = insertelement <16 x i16> poison, i16 %z, i64 0
  %z.all = shufflevector <16 x i16> %z.first, <16 x i16> poison, <16 x i32> zeroinitializer
  %z.low = trunc <16 x i16> %z.all to <16 x i8>
  %z.bits = bitcast <16 x i8> %z.low to i128
  %z.wrong = icmp ne i128 %z.bits, u0x07070707070707070707070707070707

  %either = or i1 %x.wrong, %y.wrong
  %any = or i1 %either, %z.wrong
  %status = zext i1 %any to i32
  ret i32 %status
}
