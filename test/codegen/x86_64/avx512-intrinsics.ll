; REQUIRES: x86_64
; What check-headers cannot run: AVX512-FP16, pairs of masks, and intrinsics that LLVM has retired.
; RUN: iselc -target=x86_64 -mcpu=sapphirerapids -mattr=+avx512vp2intersect -verify-machineinstrs < %s | FileCheck %s
; RUN: not iselc -target=x86_64 -mcpu=x86-64-v4 < %s 2>&1 | FileCheck %s --check-prefix=LACKING
; LACKING: is not supported without the feature +avx512fp16

; CHECK-LABEL: {{^}}halves:
; CHECK: vsubph %zmm1, %zmm0, [[DIFFERENCE:%zmm[0-9]+]]
; CHECK-NEXT: vsqrtph {rz-sae}, [[DIFFERENCE]], %zmm0
define <32 x half> @halves(<32 x half> %a, <32 x half> %b) {
  %difference = fsub <32 x half> %a, %b
  %r = call <32 x half> @llvm.x86.avx512fp16.sqrt.ph.512(<32 x half> %difference, i32 11)
  ret <32 x half> %r
}

; The processor traps if a complex product is in the register of a factor.
; CHECK-LABEL: {{^}}complex_square:
; CHECK: vfmulcph %xmm0, %xmm0, %xmm{{[1-9]}}
define <4 x float> @complex_square(<4 x float> %a, i8 %k) {
  %r = call <4 x float> @llvm.x86.avx512fp16.mask.vfmul.cph.128(<4 x float> %a, <4 x float> %a, <4 x float> %a, i8 %k)
  ret <4 x float> %r
}

; CHECK-LABEL: {{^}}second_of_pair:
; CHECK: vp2intersectd %zmm1, %zmm0, %k2
; CHECK-NEXT: kmov{{.}} %k3, %eax
define i16 @second_of_pair(<16 x i32> %a, <16 x i32> %b) {
  %pair = call { <16 x i1>, <16 x i1> } @llvm.x86.avx512.vp2intersect.d.512(<16 x i32> %a, <16 x i32> %b)
  %mask = extractvalue { <16 x i1>, <16 x i1> } %pair, 1
  %r = bitcast <16 x i1> %mask to i16
  ret i16 %r
}

; CHECK-LABEL: {{^}}indices_first:
; CHECK: vpermt2d %zmm2, %zmm0, %zmm1{%k1}{z}
define <16 x i32> @indices_first(<16 x i32> %i, <16 x i32> %a, <16 x i32> %b, i16 %k) {
  %r = call <16 x i32> @llvm.x86.avx512.maskz.vpermt2var.d.512(<16 x i32> %i, <16 x i32> %a, <16 x i32> %b, i16 %k)
  ret <16 x i32> %r
}

; CHECK-LABEL: {{^}}keeps_addend:
; CHECK: vfmadd213pd {rd-sae},
; CHECK: %zmm2{%k1}
define <8 x double> @keeps_addend(<8 x double> %a, <8 x double> %b, <8 x double> %c, i8 %k) {
  %r = call <8 x double> @llvm.x86.avx512.mask3.vfmadd.pd.512(<8 x double> %a, <8 x double> %b, <8 x double> %c, i8 %k, i32 9)
  ret <8 x double> %r
}

; CHECK-LABEL: {{^}}quiet_halves:
; CHECK: vcvtps2ph $9, {sae}, %zmm0, %ymm0
define <16 x i16> @quiet_halves(<16 x float> %a) {
  %r = call <16 x i16> @llvm.x86.avx512.mask.vcvtps2ph.512(<16 x float> %a, i32 9, <16 x i16> zeroinitializer, i16 -1)
  ret <16 x i16> %r
}

; CHECK-LABEL: {{^}}halves_with_exceptions:
; CHECK: vcvtps2ph $1, %zmm0, %ymm0
define <16 x i16> @halves_with_exceptions(<16 x float> %a) {
  %r = call <16 x i16> @llvm.x86.avx512.mask.vcvtps2ph.512(<16 x float> %a, i32 1, <16 x i16> zeroinitializer, i16 -1)
  ret <16 x i16> %r
}
