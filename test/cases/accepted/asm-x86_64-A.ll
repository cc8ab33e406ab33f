; targets: x86_64
; "A" on a 64-bit value is rax or rdx.
define void @f() {
  %r = call i64 asm sideeffect "rdtsc", "=A"()
  ret void
}
