; REQUIRES: arm
; RUN: iselc -target=arm -verify-machineinstrs < %s > %t.s
; RUN: FileCheck %s < %t.s
; RUN: arm-linux-gnueabihf-as %t.s -o %t.o

; CHECK-LABEL: without:
; CHECK-NOT: vadd.i32
define <4 x i32> @without(<4 x i32> %a, <4 x i32> %b) {
  %r = add <4 x i32> %a, %b
  ret <4 x i32> %r
}

; CHECK: .fpu neon
; CHECK-LABEL: quads:
; CHECK: vadd.i32 q0, q0, q1
; CHECK-NEXT: bx lr
define <4 x i32> @quads(<4 x i32> %a, <4 x i32> %b) "target-features"="+neon" {
  %r = add <4 x i32> %a, %b
  ret <4 x i32> %r
}

; CHECK-LABEL: widens:
; CHECK: vmull.u8 q0,
; CHECK-NEXT: bx lr
define <8 x i16> @widens(<8 x i8> %a, <8 x i8> %b) "target-features"="+neon" {
  %x = zext <8 x i8> %a to <8 x i16>
  %y = zext <8 x i8> %b to <8 x i16>
  %r = mul <8 x i16> %x, %y
  ret <8 x i16> %r
}

; CHECK-LABEL: fused:
; CHECK: vfma.f32
define float @fused(float %a, float %b, float %c) "target-cpu"="cortex-a15" {
  %r = call float @llvm.fma.f32(float %a, float %b, float %c)
  ret float %r
}

; CHECK-LABEL: divides:
; CHECK: sdiv r0, r0, r1
define i32 @divides(i32 %a, i32 %b) "target-cpu"="cortex-a15" {
  %r = sdiv i32 %a, %b
  ret i32 %r
}

; NEON would take a subnormal lane for zero, so it adds floats only where the function asks for that.
; CHECK-LABEL: written_for_neon:
; CHECK: vadd.f32 q0, q0, q1
define <4 x float> @written_for_neon(<4 x float> %a, <4 x float> %b) "target-features"="+neon" {
  %r = fadd <4 x float> %a, %b
  ret <4 x float> %r
}

; CHECK-LABEL: portable:
; CHECK-COUNT-4: vadd.f32 s
define <4 x float> @portable(<4 x float> %a, <4 x float> %b) "target-cpu"="cortex-a15" {
  %r = fadd <4 x float> %a, %b
  ret <4 x float> %r
}
