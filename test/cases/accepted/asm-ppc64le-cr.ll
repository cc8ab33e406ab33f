; targets: ppc64le
; The whole condition register and the special registers may be clobbered.
define void @f() {
  call void asm sideeffect "", "~{cr},~{xer},~{ctr},~{lr}"()
  ret void
}
