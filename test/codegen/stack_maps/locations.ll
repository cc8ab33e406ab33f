; Each value has one location, whatever its type.
; RUN: for-each-target 'for flags in -O0 "-O0 -fast-isel=false" -O2; do \
; RUN:   read-stack-maps %s $flags | FileCheck %s; done'

declare void @poll()
declare token @llvm.experimental.gc.statepoint.p0(i64, i32, ptr, i32, i32, ...)
declare ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token, i32, i32)
declare void @llvm.experimental.stackmap(i64, i32, ...)

; CHECK:      Num Functions: 3
; CHECK-NEXT: stack size: {{[0-9]+}}, callsite record count: 1
; CHECK-NEXT: stack size: 18446744073709551615, callsite record count: 1
; CHECK:      Num Records: 3

; CHECK-LABEL: Record ID: 1,
; CHECK-NEXT:  8 locations:
; CHECK-NEXT:  #1: Constant 1,
; CHECK-NEXT:  #2: ConstantIndex #0 (5000000000),
; CHECK-NEXT:  #3: ConstantIndex #1 (4278124286),
; CHECK-NEXT:  #4: Direct
; CHECK-NEXT:  #5: {{Register|Indirect}} {{.*}}, size: 2
; CHECK-NEXT:  #6: Indirect {{.*}}, size: 25
; CHECK-NEXT:  #7: Indirect {{.*}}, size: 32
; CHECK-NEXT:  #8: Indirect {{.*}}, size: 8
define void @types(half %half, i200 %wide, <8 x i32> %vector, { i32, float } %pair) {
  %local = alloca i32
  call void (i64, i32, ...) @llvm.experimental.stackmap(i64 1, i32 0, i1 true, i64 5000000000,
      i128 undef, ptr %local, half %half, i200 %wide, <8 x i32> %vector, { i32, float } %pair)
  ret void
}

; CHECK-LABEL: Record ID: 2,
; CHECK:       #1: ConstantIndex #2 (6000000000),
; CHECK-NEXT:  #2: Register
define void @dynamic_frame(i32 %size) {
  %area = alloca i8, i32 %size
  call void (i64, i32, ...) @llvm.experimental.stackmap(i64 2, i32 0, i64 6000000000, ptr %area)
  ret void
}

; A derived pointer's pair comes before that of its base.
; CHECK-LABEL: Record ID: 3,
; CHECK-NEXT:  11 locations:
; CHECK:       #4: Indirect [[BASE:.*]], size
; CHECK-NEXT:  #5: Indirect
; CHECK-NOT:   [[BASE]]
; CHECK-NEXT:  #6: Indirect [[BASE]], size
; CHECK-NEXT:  #7: Indirect [[BASE]], size
; CHECK-NEXT:  #8: Constant 0,
; CHECK-NEXT:  #9: Constant 0,
; CHECK-NEXT:  #10: ConstantIndex {{.*}} (4278124286),
; CHECK-NEXT:  #11: ConstantIndex {{.*}} (4278124286),
define void @pairs(ptr addrspace(1) %base) gc "statepoint-example" {
  %derived = getelementptr i8, ptr addrspace(1) %base, i32 100
  %token = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(
      i64 3, i32 0, ptr elementtype(void ()) @poll, i32 0, i32 0, i32 0, i32 0)
      [ "gc-live"(ptr addrspace(1) %base, ptr addrspace(1) %derived, ptr addrspace(1) null,
                  ptr addrspace(1) poison) ]
  %base.moved = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %token, i32 0, i32 0)
  %derived.moved = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %token, i32 0, i32 1)
  %null = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %token, i32 2, i32 2)
  %poison = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %token, i32 3, i32 3)
  ret void
}
