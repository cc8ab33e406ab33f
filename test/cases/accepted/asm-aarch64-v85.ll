; targets: aarch64
; flags: -mattr=+v8.5a
; With +v8.5a, assembly may use the instructions of that version and of those before it.
define void @f() {
  call void asm sideeffect "sb; fjcvtzs w0,d0", "~{x0}"()
  ret void
}
