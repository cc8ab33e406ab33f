; RUN: iselc -target=arm -verify-machineinstrs %s -o - | FileCheck %s
; REQUIRES: arm
; Operands of three registers each are placed even when no run of three is left for the last.

; CHECK-LABEL: three_parts:
; CHECK: @ r{{[0-9]+}} r{{[0-9]+}} r{{[0-9]+}} {{r[0-9]+|lr}}
define void @three_parts() {
  call void asm sideeffect "@ $0 $1 $2 $3", "r,r,r,r"(i65 1, i65 2, i65 3, i65 4)
  ret void
}
