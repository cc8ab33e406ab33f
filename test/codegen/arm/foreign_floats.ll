; REQUIRES: arm
; RUN: not iselc -target=arm < %s 2>&1 | FileCheck %s
; RUN: sed s/x86_fp80/ppc_fp128/ %s | not iselc -target=arm 2>&1 | FileCheck %s

; A float that the target's libraries lack is refused at the instruction that computes with it.
define void @from_wide_integer(i256 %number, ptr %place) {
  ; CHECK: <stdin>:[[@LINE+1]]:3: error: arithmetic on this floating-point type on this target is not supported
  %real = sitofp i256 %number to x86_fp80
  store x86_fp80 %real, ptr %place
  ret void
}
