; The EABI's profiler takes the return address on the stack, and pops it.
; REQUIRES: arm
; RUN: iselc -target=arm %s -o - | FileCheck %s

; CHECK-LABEL: profiled:
; CHECK:      push {{[{](r[0-9]+|lr)[}]}}
; CHECK-NEXT: bl __gnu_mcount_nc
define void @profiled() "instrument-function-entry-inlined"="llvm.arm.gnu.eabi.mcount" {
  ret void
}
