; REQUIRES: x86_64
; RUN: iselc -target=x86_64 < %s | FileCheck %s
; RUN: iselc -target=x86_64 -filetype=obj %s -o %t.o
declare void @callee()

; CHECK-LABEL: {{^}}calls:
; CHECK-NEXT:  callq __fentry__
; CHECK-NEXT:  pushq
define void @calls() nounwind "fentry-call"="true" {
  call void @callee()
  ret void
}

; CHECK-LABEL: {{^}}recorded:
; CHECK-NEXT:  [[CALL:.L.*]]:
; CHECK-NEXT:  .pushsection __mcount_loc,
; CHECK-NEXT:  .quad [[CALL]]
; CHECK-NEXT:  .popsection
; CHECK-NEXT:  .byte 0x0f,0x1f,0x44,0,0
define void @recorded() nounwind "fentry-call"="true" "mnop-mcount" "mrecord-mcount" {
  ret void
}
