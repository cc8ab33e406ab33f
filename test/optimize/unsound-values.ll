; Inputs that a plausible but unsound fold, split or deletion gets wrong, with no inlining.
; RUN: iselc -mtriple=x86_64-linux-gnu -optimize-ir -verify-machineinstrs -print-before=build %s -o /dev/null 2>&1 | FileCheck %s

@global = global i32 0
declare void @collect()
declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
declare token @llvm.experimental.gc.statepoint.p0(i64, i32, ptr, i32, i32, ...)

; CHECK-LABEL: @address_without_indices(
; CHECK: [[SUM:%.*]] = getelementptr i8, {{.*}} 4
; CHECK-NEXT: load i32, {{.*}}[[SUM]]
define i32 @address_without_indices(ptr %p) {
  %sum = getelementptr i8, ptr %p, i64 4
  %same = getelementptr i8, ptr %sum
  %value = load i32, ptr %same
  ret i32 %value
}

; CHECK-LABEL: @compares_references_before_they_move(
; CHECK: icmp
; CHECK: statepoint
; CHECK-NOT: icmp
; CHECK: ret
define i1 @compares_references_before_they_move(ptr addrspace(1) %p, ptr addrspace(1) %q) gc "statepoint-example" {
  %equal = icmp eq ptr addrspace(1) %p, %q
  %token = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0, ptr elementtype(void ()) @collect, i32 0, i32 0, i32 0, i32 0)
  %differ = xor i1 %equal, true
  ret i1 %differ
}

; CHECK-LABEL: @copies_without_float_registers(
; CHECK-NOT: {{alloca|double|x i32}}
; CHECK: ret
define void @copies_without_float_registers(ptr %from, ptr %to) noimplicitfloat {
  %copy = alloca { double, <4 x i32> }
  call void @llvm.memcpy.p0.p0.i64(ptr %copy, ptr %from, i64 32, i1 false)
  store i64 0, ptr %copy
  store volatile i32 0, ptr %to
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %copy, i64 32, i1 false)
  ret void
}

define void @sets(ptr %p) noinline {
  store i32 1, ptr %p
  ret void
}

; CHECK-LABEL: @calls_with_another_type(
; CHECK: call void @sets
; CHECK-NEXT: load i32
define i32 @calls_with_another_type(i64 %address) {
  store i32 0, ptr @global
  call void @sets(i64 %address)
  %value = load i32, ptr @global
  ret i32 %value
}

define void @traced() "instrument-function-entry"="__cyg_profile_func_enter" {
  ret void
}

define void @with_prologue() prologue i8 144 {
  ret void
}

; CHECK-LABEL: @calls_more_than_a_body(
; CHECK: call void @traced
; CHECK: call void @with_prologue
define void @calls_more_than_a_body() {
  call void @traced()
  call void @with_prologue()
  ret void
}

; The last store gives the memory a new type. That says nothing of what the load read.
; CHECK-LABEL: @changes_the_type_of_memory(
; CHECK: store float
; CHECK: load float
; CHECK: store i32
define float @changes_the_type_of_memory(ptr %p, ptr %q) {
  store float 1.0, ptr %p, !tbaa !2
  %value = load float, ptr %q, !tbaa !2
  store i32 2, ptr %p, !tbaa !4
  ret float %value
}

declare i32 @llvm.experimental.deoptimize.i32(...)

; No accumulator may come between llvm.experimental.deoptimize and its return.
; CHECK-LABEL: @deoptimizes(
; CHECK: call i32 @deoptimizes
define i32 @deoptimizes(i32 %n) {
  %is_done = icmp eq i32 %n, 0
  br i1 %is_done, label %done, label %recurs
done:
  %result = call i32 (...) @llvm.experimental.deoptimize.i32() [ "deopt"() ]
  ret i32 %result
recurs:
  %less = sub i32 %n, 1
  %inner = call i32 @deoptimizes(i32 %less)
  %sum = add i32 %inner, %n
  ret i32 %sum
}

!0 = !{!"root"}
!1 = !{!"float", !0, i64 0}
!2 = !{!1, !1, i64 0}
!3 = !{!"int", !0, i64 0}
!4 = !{!3, !3, i64 0}
