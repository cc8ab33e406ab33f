; iselc/stackmap.h on the tables of two objects that share a comdat function, in a shared library.
; RUN: rm -rf %t && mkdir %t && cd %t && sed 's/@outer/@other/' %s > other.ll
; RUN: for-each-target 'for flags in -O0 -use-registers-for-deopt-values; do \
; RUN:   iselc -target=$TARGET $flags -stack-map-frames -filetype=obj %s -o outer.o; \
; RUN:   iselc -target=$TARGET -stack-map-frames -filetype=obj other.ll -o other.o; \
; RUN:   $CC -O1 -Wall -Wextra -Werror -I%{source}/include -fPIC -shared -Wl,--gc-sections,-z,text \
; RUN:       %S/Inputs/walker.c outer.o other.o -o libwalker.so; \
; RUN:   $CC -L. -lwalker -Wl,-rpath,%t -o walker; \
; RUN:   $LAUNCH ./walker | FileCheck %s; done'

; CHECK:      5 records
; CHECK-NEXT: patchpoint of 16 bytes
; CHECK-NEXT: record 1: 42 -3
; CHECK-NEXT: record 2: 41 5000000000
; CHECK-NEXT: 1.5 2.25 returned 49
; CHECK-NEXT: no shortened table was accepted

$inner = comdat any
declare i32 @inspect(i32, i32, i32, i32)
declare void @llvm.experimental.patchpoint.void(i64, i32, ptr, i32, ...)

; Its frame is found from the frame pointer.
define linkonce_odr hidden i32 @inner(i32 %x) comdat {
  %area = alloca i8, i32 %x
  store volatile i8 0, ptr %area
  %result = call i32 @inspect(i32 1, i32 2, i32 3, i32 1) "statepoint-id"="1" [ "deopt"(i32 %x, i64 -3) ]
  %sum = add i32 %result, %x
  ret i32 %sum
}

define i32 @outer(i32 %x, float %single, double %double) {
  call void (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.void(i64 3, i32 16, ptr null, i32 0)
  %next = add i32 %x, 1
  %result = call i32 @inner(i32 %next) "statepoint-id"="2"
      [ "deopt"(i32 %x, i64 5000000000, float %single, double %double) ]
  ret i32 %result
}
