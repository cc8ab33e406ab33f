; targets: x86_64
; Assembly may say that it overwrites the red zone.
define void @f() {
  call void asm sideeffect "", "~{redzone}"()
  ret void
}
