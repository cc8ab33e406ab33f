; Each of the three flags moves its own values from slots to callee-saved registers.
; -fixup-allow-gcptr-in-csr=false keeps the references in their slots all the same.
; RUN: for-each-target 'for level in -O0 -O2; do \
; RUN:   read-stack-maps %s $level | FileCheck %s -DCALL=Indirect -DINVOKE=Indirect -DDEOPT=Indirect; \
; RUN:   read-stack-maps %s $level -max-registers-for-gc-values=1 | \
; RUN:     FileCheck %s -DCALL=Register -DINVOKE=Indirect -DDEOPT=Indirect; \
; RUN:   read-stack-maps %s $level -max-registers-for-gc-values=1 \
; RUN:       -use-registers-for-gc-values-in-landing-pad | \
; RUN:     FileCheck %s -DCALL=Register -DINVOKE=Register -DDEOPT=Indirect; \
; RUN:   read-stack-maps %s $level -max-registers-for-gc-values=1 -fixup-allow-gcptr-in-csr=false | \
; RUN:     FileCheck %s -DCALL=Indirect -DINVOKE=Indirect -DDEOPT=Indirect; \
; RUN:   read-stack-maps %s $level -use-registers-for-deopt-values | \
; RUN:     FileCheck %s -DCALL=Indirect -DINVOKE=Indirect -DDEOPT=Register; done'

declare void @poll()
declare token @llvm.experimental.gc.statepoint.p0(i64, i32, ptr, i32, i32, ...)
declare ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token, i32, i32)
declare i32 @personality(...)

; CHECK-LABEL: Record ID: 1,
; CHECK:       #3: Constant 1,
; CHECK-NEXT:  #4: [[DEOPT]]
; CHECK-NEXT:  #5: [[CALL]]
; CHECK-NEXT:  #6: [[CALL]]
; CHECK-NEXT:  #7: Indirect
; CHECK-NEXT:  #8: Indirect
define ptr addrspace(1) @calls(ptr addrspace(1) %a, ptr addrspace(1) %b, i32 %state) gc "statepoint-example" {
  %token = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(
      i64 1, i32 0, ptr elementtype(void ()) @poll, i32 0, i32 0, i32 0, i32 0)
      [ "deopt"(i32 %state), "gc-live"(ptr addrspace(1) %a, ptr addrspace(1) %b) ]
  %a.moved = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %token, i32 0, i32 0)
  %b.moved = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %token, i32 1, i32 1)
  store i32 %state, ptr addrspace(1) %b.moved
  ret ptr addrspace(1) %a.moved
}

; CHECK-LABEL: Record ID: 2,
; CHECK:       #4: [[INVOKE]]
; CHECK-NEXT:  #5: [[INVOKE]]
define ptr addrspace(1) @invokes(ptr addrspace(1) %a) gc "statepoint-example" personality ptr @personality {
  %token = invoke token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(
      i64 2, i32 0, ptr elementtype(void ()) @poll, i32 0, i32 0, i32 0, i32 0)
      [ "gc-live"(ptr addrspace(1) %a) ] to label %normal unwind label %pad
normal:
  %a.moved = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %token, i32 0, i32 0)
  ret ptr addrspace(1) %a.moved
pad:
  %caught = landingpad token cleanup
  %a.caught = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %caught, i32 0, i32 0)
  ret ptr addrspace(1) %a.caught
}
