; Constraints and modifiers of inline assembly.
; REQUIRES: ppc64le
; RUN: iselc -target=ppc64le -verify-machineinstrs < %s | FileCheck %s

; CHECK-LABEL: {{^}}constants:
; CHECK:       fits i i i i i i i i 27
; CHECK:       too large <>
define void @constants() {
  call void asm sideeffect "fits ${0:I} ${1:I} ${2:I} ${3:I} ${4:I} ${5:I} ${6:I} ${7:I} ${0:s}",
      "rI,rJ,rK,rL,rM,rN,rO,rP"(i32 5, i64 4294901760, i32 65535, i32 -65536, i32 32, i32 64, i32 0, i32 32768)
  call void asm sideeffect "too large <${0:I}${1:I}${2:I}${3:I}${4:I}${5:I}${6:I}${7:I}>",
      "Ir,Jr,Kr,Lr,Mr,Nr,Or,Pr"(i32 32768, i32 65537, i32 65536, i32 1, i32 31, i32 3, i32 1, i32 -32768)
  ret void
}

; CHECK-LABEL: {{^}}addresses:
; CHECK:       memory 0(3) 8(3) 0, 3 0(3) <>
define void @addresses(ptr %p) {
  call void asm sideeffect "memory $0 ${0:L} ${1:y} ${2:a} <${0:U}${0:X}>", "*m,*Z,r"(
      ptr elementtype(i128) %p, ptr elementtype(i64) %p, ptr %p)
  ret void
}

; A function saves the fields that calls preserve.
; CHECK-LABEL: {{^}}all_fields:
; CHECK:       mfcr
; CHECK:       mtcrf 56
define void @all_fields() {
  call void asm sideeffect "nop", "~{cr}"()
  ret void
}
