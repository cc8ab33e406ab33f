; A function starts with `bti c`, and signs its return address while that is in memory.
; REQUIRES: aarch64
; RUN: iselc -target=aarch64 < %s | FileCheck %s

declare void @other()

; CHECK-LABEL: protected:
; CHECK:       hint #34
; CHECK-NEXT:  hint #25
; CHECK-NEXT:  .cfi_negate_ra_state
; CHECK:       bl other
; CHECK:       hint #29
; CHECK-NEXT:  .cfi_negate_ra_state
; CHECK-NEXT:  ret
define void @protected() "branch-target-enforcement" "sign-return-address"="non-leaf" {
  call void @other()
  ret void
}
