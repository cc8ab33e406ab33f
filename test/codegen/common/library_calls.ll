; RUN: check-each-target %s

; CHECK-LABEL: {{^}}root:
; CHECK:       {{sqrtsd|fsqrt|vsqrt|xssqrtdp}}
; CHECK-NOT:   {{[[:space:]]sqrt([^s]|$)}}
; CHECK:       .size root
define double @root(double %x) {
  %root = call double @sqrt(double %x) memory(none)
  ret double %root
}

; CHECK-LABEL: {{^}}own_root:
; CHECK-NOT:   {{sqrtsd|fsqrt|vsqrt|xssqrtdp}}
; CHECK:       .size own_root
define double @own_root(double %x) {
  %root = call double @sqrt(double %x) nobuiltin memory(none)
  ret double %root
}

declare double @sqrt(double)
