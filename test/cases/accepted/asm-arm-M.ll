; targets: arm
; The modifier M prints a pair of registers as a list for ldm.
define void @f(ptr %p, i64 %x) {
  call void asm sideeffect "ldm $1,${0:M}", "r,r"(i64 %x, ptr %p)
  ret void
}
