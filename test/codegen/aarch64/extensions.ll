; REQUIRES: aarch64
; RUN: iselc -target=aarch64 -verify-machineinstrs < %s > %t.s
; RUN: FileCheck %s < %t.s
; RUN: aarch64-linux-gnu-as %t.s -o %t.o

; CHECK-LABEL: lse:
; CHECK: ldaddal w1, w0, [x0]
define i32 @lse(ptr %p, i32 %a) "target-features"="+lse" {
  %r = atomicrmw add ptr %p, i32 %a seq_cst
  ret i32 %r
}

; CHECK-LABEL: outlined:
; CHECK: bl __aarch64_swp8_acq
define i64 @outlined(ptr %p, i64 %a) "target-features"="+outline-atomics" {
  %r = atomicrmw xchg ptr %p, i64 %a acquire
  ret i64 %r
}

; CHECK-LABEL: halves:
; CHECK: fmul v0.8h, v0.8h, v1.8h
; CHECK-NEXT: fsqrt v0.8h, v0.8h
; CHECK-NEXT: ret
define <8 x half> @halves(<8 x half> %a, <8 x half> %b) "target-cpu"="neoverse-n1" {
  %product = fmul <8 x half> %a, %b
  %r = call <8 x half> @llvm.sqrt.v8f16(<8 x half> %product)
  ret <8 x half> %r
}

; CHECK-LABEL: dot:
; CHECK: sdot v0.4s, v1.16b, v2.16b
; CHECK-NEXT: ret
define <4 x i32> @dot(<4 x i32> %sum, <16 x i8> %a, <16 x i8> %b) "target-features"="+dotprod" {
  %x = sext <16 x i8> %a to <16 x i32>
  %y = sext <16 x i8> %b to <16 x i32>
  %products = mul <16 x i32> %x, %y
  %r = call <4 x i32> @llvm.vector.partial.reduce.add.v4i32.v16i32(<4 x i32> %sum, <16 x i32> %products)
  ret <4 x i32> %r
}

; CHECK-LABEL: fields:
; CHECK: ld2 {{.*}}.4s{{.*}}, [x0]
; CHECK: add v0.4s
define <4 x i32> @fields(ptr %p) {
  %both = load <8 x i32>, ptr %p, align 4
  %even = shufflevector <8 x i32> %both, <8 x i32> poison, <4 x i32> <i32 0, i32 2, i32 4, i32 6>
  %odd = shufflevector <8 x i32> %both, <8 x i32> poison, <4 x i32> <i32 1, i32 3, i32 5, i32 7>
  %r = add <4 x i32> %even, %odd
  ret <4 x i32> %r
}

; CHECK-LABEL: by_lane:
; CHECK: fmla v0.4s, v1.4s, v2.s[3]
; CHECK-NEXT: ret
define <4 x float> @by_lane(<4 x float> %sum, <4 x float> %a, <4 x float> %b) {
  %lane = shufflevector <4 x float> %b, <4 x float> poison, <4 x i32> splat (i32 3)
  %r = call <4 x float> @llvm.fma.v4f32(<4 x float> %a, <4 x float> %lane, <4 x float> %sum)
  ret <4 x float> %r
}

; CHECK-LABEL: saturates:
; CHECK: sqxtn v0.4h, v0.4s
; CHECK-NEXT: ret
define <4 x i16> @saturates(<4 x i32> %a) {
  %low = call <4 x i32> @llvm.smax.v4i32(<4 x i32> %a, <4 x i32> splat (i32 -32768))
  %both = call <4 x i32> @llvm.smin.v4i32(<4 x i32> %low, <4 x i32> splat (i32 32767))
  %r = trunc <4 x i32> %both to <4 x i16>
  ret <4 x i16> %r
}
