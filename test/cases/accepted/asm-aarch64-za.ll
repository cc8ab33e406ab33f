; targets: aarch64
; SME's storage may be clobbered in a function without SME.
define void @f() {
  call void asm sideeffect "", "~{za},~{zt0}"()
  ret void
}
