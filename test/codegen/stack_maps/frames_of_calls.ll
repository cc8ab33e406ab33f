; A call with a stack map asks of its function's frame what any other call does.
; REQUIRES: aarch64
; RUN: iselc -target=aarch64 -mattr=+sve < %s | FileCheck %s

declare [9 x <vscale x 4 x i32>] @nine()
declare void @throw(ptr) noreturn

; The room for a result in memory grows with vscale.
; CHECK-LABEL: {{^}}scalable_result:
; CHECK:       addvl sp, sp, #-9
; CHECK:       bl nine
define i32 @scalable_result() {
  %all = call [9 x <vscale x 4 x i32>] @nine() [ "deopt"() ]
  %last = extractvalue [9 x <vscale x 4 x i32>] %all, 8
  %lane = extractelement <vscale x 4 x i32> %last, i32 0
  ret i32 %lane
}

; The guard is checked before a call that leaves only by unwinding.
; CHECK-LABEL: {{^}}throws_with_state:
; CHECK:       bl __stack_chk_fail
define void @throws_with_state() sspreq {
  %buffer = alloca [16 x i8]
  call void @throw(ptr %buffer) [ "deopt"() ]
  unreachable
}

; CHECK-LABEL: {{^}}throws_at_statepoint:
; CHECK:       bl __stack_chk_fail
define void @throws_at_statepoint() sspreq gc "statepoint-example" {
  %buffer = alloca [16 x i8]
  call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(
      i64 0, i32 0, ptr elementtype(void (ptr)) @throw, i32 1, i32 0, ptr %buffer, i32 0, i32 0)
  unreachable
}
