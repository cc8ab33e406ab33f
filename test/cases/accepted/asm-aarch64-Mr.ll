; targets: aarch64
; "Mr" takes a register for a 32-bit constant that one mov cannot make.
define void @f() {
  call void asm sideeffect "mov w0,${0:w}", "Mr,~{x0}"(i32 305419896)
  ret void
}
