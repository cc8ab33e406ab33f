; targets: x86_64
; A system call as Zig writes it, with rflags among the clobbers.
define void @f(ptr %p, i64 %x) {
  call void asm sideeffect "syscall", "{rax},{rdi},~{rcx},~{r11},~{memory},~{cc},~{rflags}"(i64 %x, ptr %p)
  ret void
}
