; targets: x86_64
; The modifier V prints a register without its %, for use in a symbol's name.
define void @f(ptr %p) {
  call void asm sideeffect "call __x86_indirect_thunk_${0:V}", "r"(ptr %p)
  ret void
}
