; REQUIRES: aarch64
; RUN: iselc -target=aarch64 -verify-machineinstrs < %s | FileCheck %s
declare void @plain()
declare aarch64_vector_pcs void @vector()

; The vector convention preserves the whole of q8 to q23.
; CHECK-LABEL: {{^}}saves:
; CHECK:       stp q8, q9,
; CHECK:       stp q22, q23,
; CHECK-NOT:   q24
; CHECK:       bl plain
define aarch64_vector_pcs void @saves() nounwind {
  tail call void @plain()
  ret void
}

; CHECK-LABEL: {{^}}relies:
; CHECK-NOT:   {{st[rp]}} q
; CHECK:       bl vector
define <4 x i32> @relies(<4 x i32> %kept) nounwind {
  call aarch64_vector_pcs void @vector()
  ret <4 x i32> %kept
}

; The dynamic linker must not bind such a function lazily.
; CHECK-DAG: .variant_pcs vector
; CHECK-DAG: .variant_pcs saves
