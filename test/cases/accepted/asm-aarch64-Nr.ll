; targets: aarch64
; "Nr" takes a register for a 64-bit constant that one mov cannot make.
define void @f() {
  call void asm sideeffect "mov x0,$0", "Nr,~{x0}"(i64 305419896)
  ret void
}
