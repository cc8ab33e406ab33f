; targets: x86_64
; Control and debug registers may be clobbered.
define void @f() {
  call void asm sideeffect "", "~{cr0},~{dr7}"()
  ret void
}
