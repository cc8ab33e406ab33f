; targets: aarch64
; flags: -mattr=+mte
; With +mte, assembly may use the memory tagging instructions.
define void @f() {
  call void asm sideeffect "irg x0,x0", "~{x0}"()
  ret void
}
