; targets: ppc64le
; The floating-point and vector status registers may be clobbered.
define void @f() {
  call void asm sideeffect "", "~{fpscr},~{vrsave},~{vscr},~{spe_acc}"()
  ret void
}
