; A record form writes cr0, so none may come between inline assembly and the reading of its output there.
; REQUIRES: ppc64le
; RUN: iselc -target=ppc64le -verify-machineinstrs < %s | FileCheck %s

; CHECK-LABEL: {{^}}output_in_cr0:
; CHECK:       cmpdi 0, 3, 5
; CHECK-NOT:   mr.
; CHECK:       mfocrf {{[0-9]+}}, 128
; CHECK:       cmpdi {{[0-7]}}, {{[0-9]+}}, 0
define i64 @output_in_cr0(i64 %value) {
  %outputs = call { i64, i32 } asm "cmpdi 0, $2, 5; mr $0, $2", "={r0},={cr0},r"(i64 %value)
  %copy = extractvalue { i64, i32 } %outputs, 0
  %field = extractvalue { i64, i32 } %outputs, 1
  %is_negative = icmp slt i64 %copy, 0
  %wide_field = zext i32 %field to i64
  %result = select i1 %is_negative, i64 %wide_field, i64 %copy
  ret i64 %result
}
