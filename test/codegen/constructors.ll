; REQUIRES: x86_64
; RUN: iselc -target=x86_64 < %s | FileCheck %s

$keyed = comdat any
@keyed = linkonce_odr global i8 0, comdat
@elsewhere = external global i8
declare void @first()
declare void @second()
declare void @never()

; CHECK:      .section {{"?}}.init_array.00200{{"?}},"aw",@init_array
; CHECK-NEXT: .p2align 3
; CHECK-NEXT: .quad first
; CHECK-NEXT: .section .init_array,"awG",@init_array,keyed,comdat
; CHECK-NEXT: .p2align 3
; CHECK-NEXT: .quad second
; CHECK-NOT:  never
@llvm.global_ctors = appending global [3 x { i32, ptr, ptr }] [
  { i32, ptr, ptr } { i32 200, ptr @first, ptr null },
  { i32, ptr, ptr } { i32 65535, ptr @second, ptr @keyed },
  { i32, ptr, ptr } { i32 65535, ptr @never, ptr @elsewhere }]

; CHECK:      .section .fini_array,"aw",@fini_array
; CHECK-NEXT: .p2align 3
; CHECK-NEXT: .quad first
@llvm.global_dtors = appending global [1 x { i32, ptr, ptr }] [
  { i32, ptr, ptr } { i32 65535, ptr @first, ptr null }]
