; Small functions go through each pass together, which must not show.

; The first function's error is the one reported, though an earlier pass finds the second's.
; RUN: sed 's/^;FAULT//' %s > %t.ll
; RUN: not iselc -O0 %t.ll -o %t.s 2>&1 | FileCheck %s --check-prefix=ERROR
; RUN: not iselc -O2 %t.ll -o %t.s 2>&1 | FileCheck %s --check-prefix=ERROR
; ERROR: error: va_arg of an aggregate is not supported

; Listings come function by function.
; RUN: iselc -print-after=read,regalloc %s -o %t.s 2>&1 | FileCheck %s
; CHECK: After read
; CHECK: @first
; CHECK: After regalloc
; CHECK: After read
; CHECK: @second
; CHECK: After regalloc

define void @first(ptr %list) {
;FAULT  %pair = va_arg ptr %list, { i32, i32 }
  ret void
}

define void @second() {
;FAULT  br label %nowhere
  ret void
}
