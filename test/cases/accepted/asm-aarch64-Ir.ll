; targets: aarch64
; "Ir" takes a register for a constant that add cannot encode.
define void @f() {
  call void asm sideeffect "add x0,x0,$0", "Ir,~{x0}"(i64 4097)
  ret void
}
