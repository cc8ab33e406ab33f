; Room for a patch lies on both sides of a function's symbol, and a section says where it starts.
; RUN: check-each-target %s

; CHECK:         [[START:\.LN.*]]:
; CHECK-NEXT:    nop
; CHECK-NOT:     nop
; CHECK:         {{^}}patchable:
; CHECK-COUNT-2: nop
; CHECK-NEXT:    .pushsection __patchable_function_entries,"awo",{{.}}progbits,patchable
; CHECK:         [[START]]
; CHECK-NOT:     nop
define void @patchable() "patchable-function-prefix"="1" "patchable-function-entry"="2" {
  ret void
}
