; RUN: check-each-target %s

; A value that the register of its attribute cannot hold is passed as any other is.

; CHECK-LABEL: {{^}}nested_float:
; X86_64:      addsd %xmm0, %xmm0
; AARCH64:     fadd d0, d0, d0
; ARM:         vadd.f64 d0, d0, d0
; PPC64LE:     fadd 1, 1, 1
; RISCV64:     fadd.d fa0, fa0, fa0
define double @nested_float(double nest %value) {
  %sum = fadd double %value, %value
  ret double %sum
}

; CHECK-LABEL: {{^}}nested_pair:
; X86_64:      mov{{[lq]}} %{{[er]}}si, %{{[er]}}ax
; AARCH64:     mov {{[wx]}}0, {{[wx]}}1
; ARM:         mov r0, r1
; PPC64LE:     mr 3, 4
; RISCV64:     sext.w a0, a1
define i32 @nested_pair([2 x i32] nest %pair) {
  %second = extractvalue [2 x i32] %pair, 1
  ret i32 %second
}

declare swiftcc void @variadic(ptr sret(i64), ...)

; On x86-64, Swift's register for a result's address is the one that counts the vector arguments.
; CHECK-LABEL: {{^}}variadic_result:
; X86_64-DAG:  $64, %edi
; X86_64-DAG:  $1, %eax
define void @variadic_result(double %value) {
  call swiftcc void (ptr, ...) @variadic(ptr sret(i64) inttoptr (i32 64 to ptr), double %value)
  ret void
}
