; A private global may have any name: none is the same as one of the compiler's own labels.
; RUN: for-each-target 'iselc -target=$TARGET -stack-map-frames -filetype=obj %s -o %t.o'

@stack_maps = private global i32 1
@stack_maps_end = private global i32 2
@locals6 = private global i32 3
@T0 = private global i32 4
@K6 = private global i32 5
@F6_0 = private global i32 6

define void @f() {
  %local = alloca i32
  call void (...) @llvm.localescape(ptr %local)
  call void (i64, i32, ...) @llvm.experimental.stackmap(i64 1, i32 0)
  ret void
}

declare void @llvm.localescape(...)
declare void @llvm.experimental.stackmap(i64, i32, ...)
