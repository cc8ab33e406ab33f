; targets: x86_64
; flags: -mattr=+avx
; AVX adds in halves, so half of a wide constant is wanted while every register is in use.
@input = global <32 x i8> splat (i8 -3)
@word = global i32 -2147483640
@output = global <32 x i32> zeroinitializer

define void @subtract(ptr %p, ptr %w, ptr %q) noinline {
  %bytes = load <32 x i8>, ptr %p, align 1
  %words = sext <32 x i8> %bytes to <32 x i32>
  %word = load i32, ptr %w, align 1
  %changed = insertelement <32 x i32> %words, i32 %word, i32 19
  %less = call <32 x i32> @llvm.ssub.sat.v32i32(<32 x i32> %changed, <32 x i32> splat (i32 32767))
  store <32 x i32> %less, ptr %q, align 1
  ret void
}

define i32 @main() {
  call void @subtract(ptr @input, ptr @word, ptr @output)
  %got = load <32 x i32>, ptr @output
  %wanted = insertelement <32 x i32> splat (i32 -32770), i32 -2147483648, i32 19
  %differs = icmp ne <32 x i32> %got, %wanted
  %any = call i1 @llvm.vector.reduce.or.v32i1(<32 x i1> %differs)
  %status = zext i1 %any to i32
  ret i32 %status
}
