; Where arguments and results go, under each target's C ABI.
; RUN: check-each-target %s

declare void @integers(i32, i64, i32)
declare void @floats(float, double, float)
declare void @nine(i32, i32, i32, i32, i32, i32, i32, i32, i32)
declare void @variadic(i32, ...)
declare void @narrow(i8 signext, i8 zeroext)
declare void @external()

; CHECK-LABEL:  {{^}}pass_integers:
; X86_64-DAG:   $11, %edi
; X86_64-DAG:   $22, %esi
; X86_64-DAG:   $33, %edx
; X86_64:       callq integers@PLT
; AARCH64-DAG:  w0, #11
; AARCH64-DAG:  {{[wx]}}1, #22
; AARCH64-DAG:  w2, #33
; AARCH64:      bl integers
; ARM-DAG:      r0, #11
; ARM-DAG:      r2, #22
; ARM-DAG:      str {{r[0-9]+}}, [sp
; ARM:          bl integers
; PPC64LE:      .localentry pass_integers
; PPC64LE-DAG:  li 3, 11
; PPC64LE-DAG:  li 4, 22
; PPC64LE-DAG:  li 5, 33
; PPC64LE:      bl integers
; PPC64LE-NEXT: nop
; RISCV64-DAG:  li a0, 11
; RISCV64-DAG:  li a1, 22
; RISCV64-DAG:  li a2, 33
; RISCV64:      call integers@plt
define void @pass_integers() {
  call void @integers(i32 11, i64 22, i32 33)
  ret void
}

; CHECK-LABEL:  {{^}}third_float:
; X86_64:       %xmm2, %xmm0
; AARCH64:      {{[sdv]0.*, [sdv]2}}
; ARM:          vmov.f32 s0, s1
; PPC64LE:      {{fmr|xxlor|xscpsgndp}} 1, 3
; RISCV64:      fmv.d fa0, fa2
define float @third_float(float %a, double %b, float %c) {
  ret float %c
}

; CHECK-LABEL:  {{^}}pass_on_stack:
; X86_64:       {{\$99, 16\(%rsp\)|pushq \$99}}
; AARCH64:      str {{[wx][0-9]+}}, [sp
; ARM:          mov [[LAST:r[0-9]+]], #99
; ARM:          strd {{r[0-9]+}}, [[LAST]], [sp, #12]
; PPC64LE:      {{stw|std}} {{[0-9]+}}, 96(1)
; RISCV64:      sd {{[a-z0-9]+}}, 0(sp)
define void @pass_on_stack() {
  call void @nine(i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 99)
  ret void
}

; CHECK-LABEL:  {{^}}pass_variadic:
; X86_64:       $1, %{{al|eax}}
; AARCH64-NOT:  d0
; AARCH64:      bl variadic
; ARM:          vmov r2, r3, d0
; PPC64LE:      {{mffprd|mfvsrd}} 4, 1
; RISCV64:      fmv.x.d a1, fa0
define void @pass_variadic(double %x) {
  call void (i32, ...) @variadic(i32 1, double %x)
  ret void
}

; CHECK-LABEL:  {{^}}pass_narrow:
; X86_64-DAG:   $-1, %edi
; X86_64-DAG:   $255, %esi
; AARCH64-DAG:  w0, #-1
; AARCH64-DAG:  w1, #255
; ARM-DAG:      mvn r0, #0
; ARM-DAG:      r1, #255
; PPC64LE-DAG:  li 3, -1
; PPC64LE-DAG:  li 4, 255
; RISCV64-DAG:  li a0, -1
; RISCV64-DAG:  li a1, 255
define void @pass_narrow() {
  call void @narrow(i8 signext -1, i8 zeroext -1)
  ret void
}

; CHECK-LABEL:  {{^}}return_pair:
; X86_64-DAG:   $5, %eax
; X86_64-DAG:   $6, %edx
; AARCH64-DAG:  w0, #5
; AARCH64-DAG:  w1, #6
; ARM-DAG:      r0, #5
; ARM-DAG:      r1, #6
; PPC64LE-DAG:  li 3, 5
; PPC64LE-DAG:  li 4, 6
; RISCV64-DAG:  li a0, 5
; RISCV64-DAG:  li a1, 6
define { i32, i32 } @return_pair() {
  ret { i32, i32 } { i32 5, i32 6 }
}

; CHECK-LABEL:  {{^}}return_in_memory:
; X86_64:       %rdi, %rax
; AARCH64:      str {{w[0-9]+}}, [x8]
; ARM:          str {{r[0-9]+}}, [r0]
; PPC64LE:      stw {{[0-9]+}}, 0(3)
; RISCV64:      sw {{[a-z0-9]+}}, 0(a0)
define void @return_in_memory(ptr sret(i32) %result) {
  store i32 7, ptr %result
  ret void
}

; CHECK-LABEL:  {{^}}call_indirectly:
; X86_64:       callq *%rdi
; AARCH64:      blr x0
; ARM:          blx r0
; PPC64LE-DAG:  mr 12, 3
; PPC64LE-DAG:  std 2, 24(1)
; PPC64LE-DAG:  mtctr
; PPC64LE:      bctrl
; PPC64LE-NEXT: ld 2, 24(1)
; RISCV64:      jalr a0
define void @call_indirectly(ptr %function) {
  call void %function()
  ret void
}

; CHECK-LABEL:  {{^}}local:
define internal void @local() noinline {
  call void @external()
  ret void
}

; CHECK-LABEL:  {{^}}call_sibling:
; X86_64:       jmp local
; AARCH64:      b local
; ARM:          b local
; PPC64LE:      b local
; RISCV64:      tail local
define dso_local void @call_sibling() {
  tail call void @local()
  ret void
}
