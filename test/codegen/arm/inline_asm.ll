; Constraints and modifiers of inline assembly.
; REQUIRES: arm
; RUN: iselc -target=arm -verify-machineinstrs < %s | FileCheck %s

; CHECK-LABEL: {{^}}constants:
; CHECK:       fits #65280 #-4095 255 1020 #4096 #65535 22136
; CHECK:       too large {{((r[0-9]+|lr) ?){6}$}}
define void @constants() {
  call void asm sideeffect "fits $0 $1 ${2:B} ${3:n} $4 $5 ${6:L}", "rI,rJ,rK,rL,rM,rj,i"(
      i32 65280, i32 -4095, i32 -256, i32 -1020, i32 4096, i32 65535, i32 305419896)
  call void asm sideeffect "too large $0 $1 $2 $3 $4 $5", "Ir,Jr,Kr,Lr,Mr,jr"(
      i32 257, i32 4096, i32 1, i32 1, i32 33, i32 65536)
  ret void
}

; CHECK-LABEL: {{^}}registers:
; CHECK:       even r2 odd r3
; CHECK:       list {r0, r1, r5} pair r0 r1
define void @registers(i64 %wide, i32 %x) {
  call void asm sideeffect "even $0 odd $1", "^Te,^To,~{r0},~{r1}"(i32 %x, i32 %x)
  call void asm sideeffect "list ${0:M} pair ${0:Q} ${0:R}", "r,{r5}"(i64 %wide, i32 %x)
  ret void
}
