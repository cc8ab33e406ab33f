; targets: arm
; The status registers may be clobbered under each of their names.
define void @f() {
  call void asm sideeffect "", "~{apsr},~{apsr_nzcv},~{fpscr_nzcv}"()
  ret void
}
