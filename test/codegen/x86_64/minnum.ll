; REQUIRES: x86_64
; RUN: iselc -target=x86_64 < %s | FileCheck %s

; minsd gives its second operand for two zeros, so the sign of the first is merged in.
; CHECK-LABEL: ordered:
; CHECK-DAG:   minsd
; CHECK-DAG:   cmpsd $0,
define double @ordered(double %a, double %b) {
  %least = call double @llvm.minnum.f64(double %a, double %b)
  ret double %least
}

; That is left out where either zero will do.
; CHECK-LABEL: no_signed_zeros:
; CHECK-NOT:   cmpsd $0,
; CHECK:       minsd
; CHECK-NOT:   cmpsd $0,
define double @no_signed_zeros(double %a, double %b) {
  %least = call nsz double @llvm.minnum.f64(double %a, double %b)
  ret double %least
}
