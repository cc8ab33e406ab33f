; Room for a patch lies on both sides of a function's symbol, and a section says where it starts.
; RUN: check-each-target %s

; CHECK:         1:
; CHECK-NEXT:    .pushsection __patchable_function_entries,"awo",{{.}}progbits,patchable
; CHECK:         1b
; CHECK:         nop
; CHECK-NOT:     nop
; CHECK:         {{^}}patchable:
; CHECK-COUNT-2: nop
; CHECK-NOT:     nop
define void @patchable() "patchable-function-prefix"="1" "patchable-function-entry"="2" {
  ret void
}
