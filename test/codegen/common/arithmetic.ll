; Operations that have a much cheaper form than the obvious one.
; RUN: check-each-target %s

; CHECK-LABEL:  {{^}}divide_by_constant:
; X86_64:       {{imulq|mul}}
; AARCH64:      {{umull|mul}}
; ARM:          umull
; PPC64LE:      {{mulld|mulhwu}}
; RISCV64:      {{mul }}
define i32 @divide_by_constant(i32 %x) {
  %quotient = udiv i32 %x, 10
  ret i32 %quotient
}

; CHECK-LABEL:  {{^}}rotate:
; X86_64:       {{roll \$7|rorl \$25}}
; AARCH64:      ror w0, w0, #25
; ARM:          ror #25
; PPC64LE:      rlwinm 3, 3, 7, 0, 31
; RISCV64-DAG:  slliw {{.*}}, 7
; RISCV64-DAG:  srliw {{.*}}, 25
define i32 @rotate(i32 %x) {
  %rotated = call i32 @llvm.fshl.i32(i32 %x, i32 %x, i32 7)
  ret i32 %rotated
}

; CHECK-LABEL:  {{^}}carry_chain:
; X86_64:       addq
; X86_64:       adcq
; AARCH64:      adds x0, x0, x2
; AARCH64-NEXT: adc x1, x1, x3
; PPC64LE:      addc 3, 3, 5
; PPC64LE-NEXT: adde 4, 4, 6
; RISCV64:      add a0, a0, a2
; RISCV64:      sltu {{.*}}, a0, a2
define i128 @carry_chain(i128 %a, i128 %b) {
  %sum = add i128 %a, %b
  ret i128 %sum
}

; CHECK-LABEL:  {{^}}small_copy:
; CHECK-NOT:    memcpy
define void @small_copy(ptr %to, ptr %from) {
  call void @llvm.memcpy.p0.p0.i32(ptr align 8 %to, ptr align 8 %from, i32 16, i1 false)
  ret void
}
