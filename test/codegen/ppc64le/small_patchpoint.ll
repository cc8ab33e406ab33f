; REQUIRES: ppc64le
; RUN: iselc -target=ppc64le < %s | FileCheck %s

; A region too small for a call through the GOT holds a direct one, and is still exactly its size.

; CHECK-LABEL: {{^}}site:
; CHECK:         bl routine
; CHECK-COUNT-2: nop
; CHECK-NOT:     nop
define void @site() {
  call void (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.void(i64 1, i32 12, ptr @routine, i32 0)
  ret void
}

declare void @routine()
