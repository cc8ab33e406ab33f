; Each model of thread-local storage uses the relocations that the linker expects.
; RUN: check-each-target %s

@general = external thread_local global i32
@initial = external thread_local(initialexec) global i32
@local = thread_local(localexec) global i32 1
@zeroed = thread_local global i32 0

; CHECK-LABEL:  {{^}}general_dynamic:
; X86_64:       .byte 0x66
; X86_64-NEXT:  leaq general@TLSGD(%rip), %rdi
; X86_64-NEXT:  .value 0x6666
; X86_64-NEXT:  rex64
; X86_64-NEXT:  callq __tls_get_addr@PLT
; AARCH64:      adrp x0, :tlsdesc:general
; AARCH64-NEXT: ldr x1, [x0, :tlsdesc_lo12:general]
; AARCH64-NEXT: add x0, x0, :tlsdesc_lo12:general
; AARCH64-NEXT: .tlsdesccall general
; AARCH64-NEXT: blr x1
; ARM-DAG:      bl __tls_get_addr
; ARM-DAG:      general(TLSGD)
; PPC64LE:      general@got@tlsgd@ha
; PPC64LE:      general@got@tlsgd@l
; PPC64LE:      bl __tls_get_addr(general@tlsgd)
; PPC64LE-NEXT: nop
; RISCV64:      la.tls.gd a0, general
; RISCV64-NEXT: call __tls_get_addr@plt
define ptr @general_dynamic() {
  %address = call ptr @llvm.threadlocal.address(ptr @general)
  ret ptr %address
}

; CHECK-LABEL:  {{^}}initial_exec:
; X86_64-DAG:   %fs:0
; X86_64-DAG:   initial@GOTTPOFF(%rip)
; AARCH64-DAG:  tpidr_el0
; AARCH64-DAG:  :gottprel:initial
; AARCH64-DAG:  :gottprel_lo12:initial
; ARM:          mrc p15, 0, {{r[0-9]+}}, c13, c0, 3
; ARM:          initial(GOTTPOFF)
; PPC64LE:      initial@got@tprel@ha
; PPC64LE:      initial@got@tprel@l
; PPC64LE:      initial@tls
; RISCV64:      la.tls.ie [[OFFSET:[a-z0-9]+]], initial
; RISCV64:      add a0, [[OFFSET]], tp
define ptr @initial_exec() {
  %address = call ptr @llvm.threadlocal.address(ptr @initial)
  ret ptr %address
}

; CHECK-LABEL:  {{^}}local_exec:
; X86_64:       %fs:0
; X86_64:       local@TPOFF
; AARCH64:      tpidr_el0
; AARCH64:      :tprel_hi12:local
; AARCH64:      :tprel_lo12_nc:local
; ARM:          mrc p15
; ARM:          local(TPOFF)
; PPC64LE:      13, local@tprel@ha
; PPC64LE:      local@tprel@l
; RISCV64:      %tprel_hi(local)
; RISCV64-NEXT: tp, %tprel_add(local)
; RISCV64-NEXT: %tprel_lo(local)
; CHECK:        .section .tdata,"awT"
; CHECK:        {{^}}local:
; CHECK:        .section .tbss,"awT"
; CHECK:        {{^}}zeroed:
define ptr @local_exec() {
  %address = call ptr @llvm.threadlocal.address(ptr @local)
  ret ptr %address
}
