; targets: x86_64
; The x87 status and control words may be clobbered.
define void @f() {
  call void asm sideeffect "", "~{fpsw},~{fpcw}"()
  ret void
}
