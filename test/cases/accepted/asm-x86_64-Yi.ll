; targets: x86_64
; "Yi" and "Y2" are SSE registers.
define void @f(double %d) {
  call void asm sideeffect "", "^Yi,^Y2"(double %d, double %d)
  ret void
}
