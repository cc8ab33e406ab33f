; What inline assembly finds in a temporary, or in a register that an input shares with an output.
; REQUIRES: x86_64
; RUN: iselc -target=x86_64 -verify-machineinstrs < %s | FileCheck %s
; RUN: iselc -target=x86_64 -verify-machineinstrs -O0 < %s | FileCheck %s
; RUN: sed 's/^;NARROWER //' %s | not iselc -target=x86_64 2>&1 | FileCheck %s --check-prefix=REFUSED

; A vector is aligned to its size, even if the stack is not.
; CHECK-LABEL: {{^}}wide_vector:
; CHECK:       andq $-32, [[PLACE:%r[a-z0-9]+]]
; CHECK:       vmovaps ([[PLACE]]), %ymm1
define void @wide_vector(<8 x float> %a) "target-features"="+avx" {
  call void asm sideeffect "vmovaps $0, %ymm1", "m,~{ymm1}"(<8 x float> %a)
  ret void
}

; CHECK-LABEL: {{^}}tied_to_wider_float:
; CHECK:       cvtss2sd %xmm0, [[VALUE:%xmm[0-9]+]]
; CHECK:       sqrtsd [[VALUE]], [[VALUE]]
define double @tied_to_wider_float(float %a) {
  %root = call double asm "sqrtsd $1, $0", "=x,0"(float %a)
  ret double %root
}

; REFUSED: the inline assembly constraint '0' ties a float to a narrower one
;NARROWER define float @tied_to_narrower_float(double %a) {
;NARROWER   %root = call float asm "sqrtss $1, $0", "=x,0"(double %a)
;NARROWER   ret float %root
;NARROWER }
