; REQUIRES: aarch64
; RUN: iselc -target=aarch64 -verify-machineinstrs < %s | FileCheck %s
; RUN: iselc -target=aarch64 -filetype=obj %s -o %t.o
; RUN: llvm-readelf -n %t.o | FileCheck %s --check-prefix=NOTE
; NOTE: feature: BTI, PAC, GCS
; RUN: sed 's/+reserve-x18//' %s | not iselc -target=aarch64 2>&1 | FileCheck %s --check-prefix=REFUSED
; REFUSED: error: shadowcallstack needs the feature +reserve-x18
declare void @callee()

; CHECK-LABEL: {{^}}protected:
; CHECK:       .cfi_b_key_frame
; CHECK:       hint #27
; CHECK-NEXT:  .cfi_negate_ra_state
; CHECK-NEXT:  str x30, [x18], #8
; CHECK-NEXT:  .cfi_escape 0x16, 18, 2, 0x82, 0x78
; CHECK:       ldr x30, [x18, #-8]!
; CHECK-NEXT:  .cfi_restore 18
; CHECK-NEXT:  hint #31
define void @protected() shadowcallstack "target-features"="+reserve-x18"
    "sign-return-address"="non-leaf" "sign-return-address-key"="b_key" {
  call void @callee()
  ret void
}

; With the value 2, a flag only goes into the note: each function has its own attributes.
; CHECK-LABEL: {{^}}exempt:
; CHECK-NOT:   hint
; CHECK:       ret
define void @exempt() {
  call void @callee()
  ret void
}

!llvm.module.flags = !{!0, !1, !2}
!0 = !{i32 8, !"branch-target-enforcement", i32 2}
!1 = !{i32 8, !"guarded-control-stack", i32 2}
!2 = !{i32 8, !"sign-return-address", i32 2}
