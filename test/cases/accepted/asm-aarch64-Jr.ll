; targets: aarch64
; "Jr" takes a register for a constant whose negation add cannot encode.
define void @f() {
  call void asm sideeffect "sub x0,x0,$0", "Jr,~{x0}"(i64 -4097)
  ret void
}
