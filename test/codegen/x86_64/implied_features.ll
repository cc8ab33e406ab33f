; REQUIRES: x86_64
; RUN: iselc -target=x86_64 < %s | FileCheck %s
; Whether a function has AVX decides where its wide vectors travel, so it must agree with LLVM.

; A feature that iselc does not use still implies what it implies.
; CHECK-LABEL: {{^}}implied:
; CHECK: vmovaps %ymm1, %ymm0
define <8 x float> @implied(<8 x float> %a, <8 x float> %b) "target-features"="+avx512er" {
  ret <8 x float> %b
}

; SSE4.2 does not imply CRC32, so AVX does not go with it.
; CHECK-LABEL: {{^}}without_crc32:
; CHECK: vmovaps %ymm1, %ymm0
define <8 x float> @without_crc32(<8 x float> %a, <8 x float> %b) "target-features"="+avx2,-crc32" {
  ret <8 x float> %b
}

; Removing an unused feature leaves what it implied.
; CHECK-LABEL: {{^}}without_er:
; CHECK: vmovaps %ymm1, %ymm0
define <8 x float> @without_er(<8 x float> %a, <8 x float> %b) "target-features"="+avx512er,-avx512er" {
  ret <8 x float> %b
}

; Removing a feature removes all that imply it.
; CHECK-LABEL: {{^}}without_sse3:
; CHECK-NOT: ymm
; CHECK: movaps %xmm2, %xmm0
define <8 x float> @without_sse3(<8 x float> %a, <8 x float> %b) "target-features"="+avx512vl,-sse3" {
  ret <8 x float> %b
}
