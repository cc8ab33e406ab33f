; targets: arm
; flags: -mattr=+neon
; NEON's bitwise select takes floating-point lanes too.
declare <4 x float> @llvm.arm.neon.vbsl.v4f32(<4 x float>, <4 x float>, <4 x float>)

define <4 x float> @mix(<4 x float> %mask, <4 x float> %a, <4 x float> %b) "target-features"="+neon" {
  %mixed = call <4 x float> @llvm.arm.neon.vbsl.v4f32(<4 x float> %mask, <4 x float> %a, <4 x float> %b)
  ret <4 x float> %mixed
}
