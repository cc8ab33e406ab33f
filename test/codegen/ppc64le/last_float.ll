; An array of floats may run out of registers in the middle of a doubleword. The float in f13 is
; received from there, since a caller need not store it. It is sent both ways, since a callee may
; load it.
; REQUIRES: ppc64le
; RUN: iselc -target=ppc64le -verify-machineinstrs < %s | FileCheck %s

; CHECK-LABEL: {{^}}receive:
; CHECK-NOT:   lfs
; CHECK:       fmr 1, 13
define float @receive([12 x double] %first, [2 x float] %pair) {
  %last = extractvalue [2 x float] %pair, 0
  ret float %last
}

; CHECK-LABEL: {{^}}send:
; CHECK-DAG:   fmr 13, 1
; CHECK-DAG:   stfs {{[0-9]+}}, 128(1)
; CHECK-DAG:   stfs 2, 132(1)
define void @send([2 x float] %pair) {
  call float @receive([12 x double] poison, [2 x float] %pair)
  ret void
}

; Once the float registers have run out, two floats share each general register.
declare void @packed([8 x float], [4 x float], [4 x float])

; CHECK-LABEL: {{^}}send_constants:
; CHECK:       ld 10, [[PAIR:.*]]@toc@l(10)
; CHECK:       bl packed
; CHECK:       [[PAIR]]:
; CHECK-NEXT:  .quad 0x400000003f800000
define void @send_constants() {
  call void @packed([8 x float] poison, [4 x float] poison, [4 x float] [float 3.0, float 4.0, float 1.0, float 2.0])
  ret void
}
