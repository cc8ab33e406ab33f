; The constraints that every target has.
; RUN: check-each-target %s

; CHECK-LABEL:  {{^}}immediate:
; CHECK:        template 42 -42 $
define void @immediate() {
  call void asm sideeffect "template ${0:c} ${0:n} $$", "i"(i32 42)
  ret void
}

; CHECK-LABEL:  {{^}}tied:
; CHECK:        template [[REGISTER:[^ ]+]] and [[REGISTER]] end
define i32 @tied(i32 %x) {
  %result = call i32 asm "template $0 and $1 end", "=r,0"(i32 %x)
  ret i32 %result
}

; CHECK-LABEL:  {{^}}early_clobber:
; CHECK:        template [[OUTPUT:[^ ]+]] and
; CHECK-NOT:    [[OUTPUT]]
; CHECK-SAME:   end
define i32 @early_clobber(i32 %x) {
  %result = call i32 asm "template $0 and $1 end", "=&r,r"(i32 %x)
  ret i32 %result
}

; CHECK-LABEL:  {{^}}memory:
; X86_64:       template (%rdi)
; AARCH64:      template [x0]
; ARM:          template [r0]
; PPC64LE:      template 0(3)
; RISCV64:      template 0(a0)
define void @memory(ptr %address) {
  call void asm sideeffect "template $0", "*m"(ptr elementtype(i32) %address)
  ret void
}
