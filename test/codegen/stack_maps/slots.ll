; A reference is stored once, however often it is listed, and keeps that slot through later
; statepoints, phis and casts.
; RUN: for-each-target 'for level in -O0 -O2; do \
; RUN:   iselc -target=$TARGET $level < %s | FileCheck %s --check-prefix=CODE; \
; RUN:   read-stack-maps %s $level | FileCheck %s --check-prefix=TABLE; done'

declare void @poll()
declare token @llvm.experimental.gc.statepoint.p0(i64, i32, ptr, i32, i32, ...)
declare ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token, i32, i32)

; CODE-LABEL: {{^}}keeps_slot:
; CODE:       {{callq|bl|call}} poll
; CODE-NOT:   {{movq %r.*\(%rsp\)|st[rp] .*sp|std .*\(1\)|sd .*\(sp\)}}
; CODE:       .size keeps_slot

; TABLE:      Record ID: 1,
; TABLE-NEXT: 5 locations:
; TABLE:      #4: Indirect [[SLOT:.*]], size
; TABLE-NEXT: #5: Indirect [[SLOT]], size
; TABLE:      Record ID: 2,
; TABLE:      #5: Indirect [[SLOT]], size
; TABLE:      Record ID: 3,
; TABLE:      #5: Indirect [[SLOT]], size
define ptr addrspace(1) @keeps_slot(ptr addrspace(1) %object) gc "statepoint-example" {
entry:
  %first = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(
      i64 1, i32 0, ptr elementtype(void ()) @poll, i32 0, i32 0, i32 0, i32 0)
      [ "gc-live"(ptr addrspace(1) %object, ptr addrspace(1) %object) ]
  %moved = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %first, i32 0, i32 0)
  %same = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %first, i32 1, i32 1)
  store i32 1, ptr addrspace(1) %same
  br label %loop
loop:
  %current = phi ptr addrspace(1) [ %moved, %entry ], [ %next, %loop ]
  %cast = bitcast ptr addrspace(1) %current to ptr addrspace(1)
  store i32 2, ptr addrspace(1) %cast
  %second = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(
      i64 2, i32 0, ptr elementtype(void ()) @poll, i32 0, i32 0, i32 0, i32 0)
      [ "gc-live"(ptr addrspace(1) %cast) ]
  %next = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %second, i32 0, i32 0)
  %value = load i32, ptr addrspace(1) %next
  %more = icmp ne i32 %value, 0
  br i1 %more, label %loop, label %done
done:
  %third = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(
      i64 3, i32 0, ptr elementtype(void ()) @poll, i32 0, i32 0, i32 0, i32 0)
      [ "gc-live"(ptr addrspace(1) %next) ]
  %last = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %third, i32 0, i32 0)
  ret ptr addrspace(1) %last
}
