; targets: x86_64
; In a strictfp function, a target's instruction on floats rounds in the mode of its own place.
@half = global <4 x float> <float 0.5, float 0.5, float 0.5, float 0.5>

define i32 @main() strictfp {
  %x = load volatile <4 x float>, ptr @half
  call void @llvm.set.rounding(i32 2) strictfp
  %up = call i32 @llvm.x86.sse.cvtss2si(<4 x float> %x) strictfp
  call void @llvm.set.rounding(i32 3) strictfp
  %down = call i32 @llvm.x86.sse.cvtss2si(<4 x float> %x) strictfp
  %step = sub i32 %up, %down
  %wrong = xor i32 %step, 1
  ret i32 %wrong
}
