; targets: x86_64
; Mask and segment registers may be clobbered.
define void @f() {
  %r = call i8 asm sideeffect "", "=r,~{k1},~{es},~{fs},~{gs}"()
  ret void
}
