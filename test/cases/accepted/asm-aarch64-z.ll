; targets: aarch64
; A clobber may name a vector register by its SVE name.
define void @f() {
  call void asm sideeffect "", "~{z0}"()
  ret void
}
