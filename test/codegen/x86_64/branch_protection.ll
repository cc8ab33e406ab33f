; Each place that an indirect branch may reach starts with endbr64.
; REQUIRES: x86_64
; RUN: iselc -target=x86_64 < %s | FileCheck %s

; CHECK-LABEL: jumps:
; CHECK-NEXT:  endbr64
; CHECK:       .LA{{.*}}there:
; CHECK-NEXT:  endbr64
; CHECK:       .note.gnu.property
; CHECK:       .long 0xc0000002,4,1,0
define ptr @jumps(ptr %to) nounwind {
  indirectbr ptr %to, [label %there]
there:
  ret ptr blockaddress(@jumps, %there)
}

!llvm.module.flags = !{!0}
!0 = !{i32 8, !"cf-protection-branch", i32 1}
