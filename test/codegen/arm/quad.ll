; REQUIRES: arm
; RUN: iselc -target=arm -verify-machineinstrs < %s | FileCheck %s
; Arithmetic on fp128 calls the routines that the runtimes of Rust and Zig have.

; CHECK-LABEL: sum:
; CHECK: {{bl?}} __addtf3
define fp128 @sum(fp128 %a, fp128 %b) {
  %sum = fadd fp128 %a, %b
  ret fp128 %sum
}

; CHECK-LABEL: is_less:
; CHECK: bl __extenddftf2
; CHECK: bl __lttf2
define i1 @is_less(fp128 %a, double %b) {
  %wide = fpext double %b to fp128
  %less = fcmp olt fp128 %a, %wide
  ret i1 %less
}

; CHECK-LABEL: root:
; CHECK: {{bl?}} sqrtf128
define fp128 @root(fp128 %a) {
  %root = call fp128 @llvm.sqrt.f128(fp128 %a)
  ret fp128 %root
}

; No routine takes 128 bits here. Each half converts exactly.
; CHECK-LABEL: from_wide:
; CHECK: bl __floatditf
; CHECK: bl __multf3
; CHECK: bl __floatunditf
; CHECK: {{bl?}} __addtf3
define fp128 @from_wide(i100 %a) {
  %real = sitofp i100 %a to fp128
  ret fp128 %real
}
