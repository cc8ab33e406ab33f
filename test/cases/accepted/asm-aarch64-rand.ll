; targets: aarch64
; flags: -mattr=+rand
; With +rand, assembly may read the random number register.
define void @f() {
  call void asm sideeffect "mrs x0,rndr", "~{x0}"()
  ret void
}
