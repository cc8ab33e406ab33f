; REQUIRES: ppc64le
; RUN: iselc -target=ppc64le -verify-machineinstrs < %s | FileCheck %s --check-prefixes=CHECK,POWER8
; RUN: iselc -target=ppc64le -mcpu=pwr9 -verify-machineinstrs < %s > %t.s
; RUN: FileCheck %s --check-prefixes=CHECK,POWER9 < %t.s
; RUN: powerpc64le-linux-gnu-as %t.s -o %t.o

; CHECK-LABEL: lane_by_lane:
; POWER8-COUNT-2: lxvd2x
; POWER9-COUNT-2: lxv{{x? }}
; CHECK-NOT: xxswapd
; CHECK: vadduwm
; POWER8-NEXT: stxvd2x
; POWER9-NEXT: stxv{{x? }}
define void @lane_by_lane(ptr %p, ptr %q) {
  %a = load <4 x i32>, ptr %p, align 4
  %b = load <4 x i32>, ptr %q, align 4
  %r = add <4 x i32> %a, %b
  store <4 x i32> %r, ptr %p, align 4
  ret void
}

; CHECK-LABEL: returned:
; POWER8: lxvd2x
; POWER8-NEXT: xxswapd
; POWER9: lxv{{x? }}
; CHECK-NEXT: blr
define <4 x i32> @returned(ptr %p) {
  %a = load <4 x i32>, ptr %p, align 4
  ret <4 x i32> %a
}

; CHECK-LABEL: remainder:
; POWER8: divd
; POWER9: modsd
define i64 @remainder(i64 %a, i64 %b) {
  %r = srem i64 %a, %b
  ret i64 %r
}
