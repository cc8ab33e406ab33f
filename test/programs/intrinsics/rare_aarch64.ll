; targets: aarch64
; Intrinsics of AArch64 that no header of clang reaches, and random numbers.
@zero = global i32 0
@halves = global <2 x float> <float 2.5, float 3.5>
@words = global <4 x i32> <i32 196608, i32 65535, i32 0, i32 0>

define i32 @main() {
  %zero = load volatile i32, ptr @zero
  %quotient = call i32 @llvm.aarch64.sdiv.i32(i32 7, i32 %zero)
  %one = add i32 %zero, 1
  %reversed = call i32 @llvm.aarch64.rbit.i32(i32 %one)
  %top = call i32 @llvm.aarch64.udiv.i32(i32 %reversed, i32 1073741824)
  %bad_top = xor i32 %top, 2

  %halves = load volatile <2 x float>, ptr @halves
  %rounded = call <2 x float> @llvm.aarch64.neon.frintn.v2f32(<2 x float> %halves)
  %evens = fptosi <2 x float> %rounded to <2 x i16>
  %even_bits = bitcast <2 x i16> %evens to i32
  %bad_evens = xor i32 %even_bits, u0x40002

  %words = load volatile <4 x i32>, ptr @words
  %highs = call <4 x i16> @llvm.aarch64.neon.addhn.v4i16(<4 x i32> %words, <4 x i32> %words)
  %high_bits = bitcast <4 x i16> %highs to i64
  %low_highs = trunc i64 %high_bits to i32
  %bad_highs = xor i32 %low_highs, u0x10006

  %first = call {i64, i1} @llvm.aarch64.rndr()
  %second = call {i64, i1} @llvm.aarch64.rndr()
  %a = extractvalue {i64, i1} %first, 0
  %b = extractvalue {i64, i1} %second, 0
  %failed = extractvalue {i64, i1} %first, 1
  %same = icmp eq i64 %a, %b
  %bad_random = or i1 %same, %failed

  %bad1 = or i32 %quotient, %bad_top
  %bad2 = or i32 %bad_evens, %bad_highs
  %bad3 = or i32 %bad1, %bad2
  %bad4 = icmp ne i32 %bad3, 0
  %bad = or i1 %bad4, %bad_random
  %status = zext i1 %bad to i32
  ret i32 %status
}
