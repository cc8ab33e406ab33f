; targets: x86_64
; An undefined x86_fp80. Directed rounding to x86_fp80 across a power of two, a signalling NaN that is returned on the x87
; stack, and atomic elements of 16 bytes.

@source = global [2 x i128] [i128 5, i128 -7], align 16
@copy = global [2 x i128] zeroinitializer, align 16

define <3 x double> @same(<3 x double> %x) noinline {
  ret <3 x double> %x
}

define i32 @main() {
  store volatile x86_fp80 poison, ptr @copy
  %just_below_two = bitcast i128 u0x3FFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF to fp128
  %down = call x86_fp80 @llvm.fptrunc.round.f80.f128(fp128 %just_below_two, metadata !"round.downward")
  %down.bits = bitcast x86_fp80 %down to i80
  %a = icmp ne i80 %down.bits, u0x3FFFFFFFFFFFFFFFFFFF
  %up = call x86_fp80 @llvm.fptrunc.round.f80.f128(fp128 %just_below_two, metadata !"round.upward")
  %b = fcmp une x86_fp80 %up, 0xK40008000000000000000

  %returned = call <3 x double> @same(<3 x double> splat (double 0x7FF0000000000001))
  %third = extractelement <3 x double> %returned, i32 2
  %third.bits = bitcast double %third to i64
  %c = icmp ne i64 %third.bits, u0x7FF0000000000001

  call void @llvm.memcpy.element.unordered.atomic.p0.p0.i32(ptr align 16 @copy, ptr align 16 @source, i32 32, i32 16)
  %second = load i128, ptr getelementptr (i128, ptr @copy, i32 1)
  %d = icmp ne i128 %second, -7

  %ab = or i1 %a, %b
  %cd = or i1 %c, %d
  %any = or i1 %ab, %cd
  %status = zext i1 %any to i32
  ret i32 %status
}

declare x86_fp80 @llvm.fptrunc.round.f80.f128(fp128, metadata)
declare void @llvm.memcpy.element.unordered.atomic.p0.p0.i32(ptr, ptr, i32, i32)
