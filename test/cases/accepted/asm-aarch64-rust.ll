; targets: aarch64
; SVE's predicates and ffr may be clobbered in a function without SVE, as Rust's clobber_abi does.
define void @f() {
  call void asm sideeffect "", "~{p0},~{p15},~{ffr}"()
  ret void
}
