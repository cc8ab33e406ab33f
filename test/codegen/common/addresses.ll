; Address arithmetic is folded into loads and stores, and globals are reached as their linkage allows.
; RUN: check-each-target %s

@own = internal global i32 1
@foreign = external global i32

; CHECK-LABEL:  {{^}}offset:
; X86_64:       movl 20(%rdi), %eax
; AARCH64:      ldr w0, [x0, #20]
; ARM:          ldr r0, [r0, #20]
; PPC64LE:      lwz 3, 20(3)
; RISCV64:      lw a0, 20(a0)
define i32 @offset(ptr %base) {
  %address = getelementptr i32, ptr %base, i32 5
  %value = load i32, ptr %address
  ret i32 %value
}

; CHECK-LABEL:  {{^}}scaled_index:
; X86_64:       movl (%rdi,%{{[a-z0-9]+}},4), %eax
; AARCH64:      ldr w0, [x0, w1, sxtw #2]
; ARM:          ldr r0, [r0, r1, lsl #2]
; PPC64LE:      lwzx 3,
; RISCV64:      slli {{.*}}, 2
; RISCV64:      lw a0, 0(
define i32 @scaled_index(ptr %base, i32 %index) {
  %address = getelementptr i32, ptr %base, i32 %index
  %value = load i32, ptr %address
  ret i32 %value
}

; CHECK-LABEL:  {{^}}extending_load:
; X86_64:       movswl (%rdi), %eax
; AARCH64:      ldrsh w0, [x0]
; ARM:          ldrsh r0, [r0]
; PPC64LE:      lha 3, 0(3)
; RISCV64:      lh a0, 0(a0)
define i32 @extending_load(ptr %address) {
  %half = load i16, ptr %address
  %value = sext i16 %half to i32
  ret i32 %value
}

; CHECK-LABEL:  {{^}}truncating_store:
; X86_64:       movb %sil, -3(%rdi)
; AARCH64:      {{strb|sturb}} w1, [x0, #-3]
; ARM:          strb r1, [r0, #-3]
; PPC64LE:      stb 4, -3(3)
; RISCV64:      sb a1, -3(a0)
define void @truncating_store(ptr %base, i32 %value) {
  %address = getelementptr i8, ptr %base, i32 -3
  %byte = trunc i32 %value to i8
  store i8 %byte, ptr %address
  ret void
}

; CHECK-LABEL:  {{^}}own_global:
; X86_64:       movl own(%rip), %eax
; AARCH64:      adrp [[PAGE:x[0-9]+]], own
; AARCH64:      ldr w0, [[[PAGE]], :lo12:own]
; ARM-NOT:      GOT
; ARM:          ldr r0
; PPC64LE:      addis [[HIGH:[0-9]+]], 2, own@toc@ha
; PPC64LE:      lwz 3, own@toc@l([[HIGH]])
; RISCV64:      lw a0, own
define i32 @own_global() {
  %value = load i32, ptr @own
  ret i32 %value
}

; CHECK-LABEL:  {{^}}foreign_global:
; X86_64:       movq foreign@GOTPCREL(%rip), %rax
; AARCH64:      :got:foreign
; AARCH64:      :got_lo12:foreign]
; ARM:          foreign(GOT_PREL)
; PPC64LE:      foreign@got@ha
; PPC64LE:      ld 3, foreign@got@l
; RISCV64:      [[HIGH:\.L[A-Z0-9_]+]]:
; RISCV64-NEXT: auipc a0, %got_pcrel_hi(foreign)
; RISCV64-NEXT: ld a0, %pcrel_lo([[HIGH]])(a0)
define ptr @foreign_global() {
  ret ptr @foreign
}
