; targets: x86_64
; "Lr" takes a register for a constant that is not one of the masks of "L".
define void @f() {
  call void asm sideeffect "andq $0,%rax", "Lr,~{rax}"(i64 2147483649)
  ret void
}
