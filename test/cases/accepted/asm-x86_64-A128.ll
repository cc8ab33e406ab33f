; targets: x86_64
; "A" on a 128-bit value is the pair of rdx and rax.
define void @f(i64 %x) {
  %r = call i128 asm sideeffect "mulq $1", "=A,r,{ax}"(i64 %x, i64 %x)
  ret void
}
