; Constraints and modifiers of inline assembly.
; REQUIRES: aarch64
; RUN: iselc -target=aarch64 -verify-machineinstrs < %s | FileCheck %s

@g = global [4 x i64] zeroinitializer

; CHECK-LABEL: {{^}}constants:
; CHECK:       fits 4096 -4095 4294967280 -16 65536 -2 g+8
; CHECK:       too large x{{[0-9]+}} x{{[0-9]+}} x{{[0-9]+}} x{{[0-9]+}} x{{[0-9]+}} x{{[0-9]+}} x{{[0-9]+}}
; CHECK:       zero xzr wzr xzr
define void @constants() {
  call void asm sideeffect "fits $0 $1 $2 $3 $4 $5 $6", "rI,rJ,rK,rL,rM,rN,S"(
      i64 4096, i64 -4095, i32 -16, i64 -16, i32 65536, i64 -2, ptr getelementptr (i8, ptr @g, i64 8))
  call void asm sideeffect "too large $0 $1 $2 $3 $4 $5 $6", "Ir,Jr,Kr,Lr,Mr,Nr,ir"(
      i64 4097, i64 1, i32 5, i64 0, i32 65538, i64 65538, i64 4099)
  call void asm sideeffect "zero $0 ${1:w} ${1:x}", "z,rZ"(i64 0, i32 0)
  ret void
}

; While registers last, an address is a bare register, which any instruction can take.
; CHECK-LABEL: {{^}}addresses:
; CHECK:       memory [x{{[0-9]+}}] [x{{[0-9]+}}] [x{{[0-9]+}}] [x0]
define void @addresses(ptr %p) {
  %field = getelementptr i8, ptr %p, i64 24
  call void asm sideeffect "memory $0 $1 $2 ${3:a}", "*m,*Q,*@3Ump,r"(
      ptr elementtype(i64) %field, ptr elementtype(i64) %field, ptr elementtype(i64) %field, ptr %p)
  ret void
}

; CHECK-LABEL: {{^}}subsets:
; CHECK:       general w9 w12
; CHECK:       vector v1 d1 z2
define void @subsets(i32 %x, double %y) {
  call void asm sideeffect "general ${0:w} ${1:w}", "@3Uci,@3Ucj,~{x8}"(i32 %x, i32 %x)
  call void asm sideeffect "vector $0 ${0:d} ${1:z}", "x,y,~{z0}"(double %y, double %y)
  ret void
}
