; RUN: check-each-target %s

; Each value of %sum comes from an instruction that clears the upper half, so it needs no extension.
; CHECK-LABEL:  {{^}}loop:
; X86_64-NOT:   movl %e{{..}}, %e
; AARCH64-NOT:  mov w{{[0-9]+}}, w
; PPC64LE-NOT:  rlwinm
; CHECK:        .size loop
define void @loop(ptr %p) {
entry:
  br label %next
next:
  %sum = phi i32 [ 0, %entry ], [ %mixed, %next ]
  %wide = zext i32 %sum to i64
  store volatile i64 %wide, ptr %p
  %item = load volatile i32, ptr %p
  %mixed = xor i32 %sum, %item
  br label %next
}

; Nothing is known of an argument.
; CHECK-LABEL: {{^}}argument:
; X86_64:      movl %edi, %e
; AARCH64:     mov w0, w0
; PPC64LE:     rlwinm 3, 3, 0, 0, 31
; RISCV64:     slli a0, a0, 32
; RISCV64-NEXT: srli a0, a0, 32
define i64 @argument(i32 %x) {
  %wide = zext i32 %x to i64
  ret i64 %wide
}
