; targets: aarch64
; flags: -mattr=+sha3
; With +sha3, assembly may use its instructions.
define void @f() {
  call void asm sideeffect "eor3 v0.16b,v1.16b,v2.16b,v3.16b", "~{v0}"()
  ret void
}
