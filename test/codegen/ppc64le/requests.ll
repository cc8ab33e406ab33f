; REQUIRES: ppc64le
; RUN: iselc -target=ppc64le -verify-machineinstrs < %s | FileCheck %s
; Features that forbid or demand something.

define internal void @near() noinline nounwind {
  ret void
}

; CHECK-LABEL: {{^}}long_call:
; CHECK:       bctrl
define void @long_call() nounwind "target-features"="+longcall" {
  tail call void @near()
  ret void
}

; CHECK-LABEL: {{^}}without_vsx:
; CHECK-NOT:   {{xx|xs|fpr|vsr}}
; CHECK:       blr
define i64 @without_vsx(i32 %n, ptr %p) nounwind "target-features"="-vsx" {
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 32, i1 false)
  %x = sitofp i32 %n to double
  %y = fadd double %x, 0.0
  %bits = bitcast double %y to i64
  ret i64 %bits
}

; Without Altivec, a vector travels as its lanes.
; CHECK-LABEL: {{^}}without_altivec:
; CHECK:       mr 3, 5
define i32 @without_altivec(<4 x i32> %lanes) nounwind "target-features"="-altivec" {
  %lane = extractelement <4 x i32> %lanes, i32 2
  ret i32 %lane
}

; CHECK-LABEL: {{^}}without_power9_vector:
; CHECK:       lxvd2x
define <4 x i32> @without_power9_vector(ptr %p) nounwind "target-cpu"="pwr9" "target-features"="-power9-vector" {
  %lanes = load <4 x i32>, ptr %p, align 4
  ret <4 x i32> %lanes
}
