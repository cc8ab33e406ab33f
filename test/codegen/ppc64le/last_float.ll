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
