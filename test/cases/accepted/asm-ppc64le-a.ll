; targets: ppc64le
; The modifier a prints a register as an address.
define void @f(ptr %p) {
  call void asm sideeffect "lwz 3,${0:a}", "r,~{r3}"(ptr %p)
  ret void
}
