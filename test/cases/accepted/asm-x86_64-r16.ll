; targets: x86_64
; APX's registers may be clobbered in a function without APX.
define void @f() {
  call void asm sideeffect "", "~{r16},~{r31}"()
  ret void
}
