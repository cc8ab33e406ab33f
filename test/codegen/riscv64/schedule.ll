; RUN: iselc -target=riscv64 -verify-machineinstrs < %s | FileCheck %s

; The second load starts while the first is under way, since the store between them is elsewhere.
; CHECK-LABEL: apart:
; CHECK:       ld
; CHECK-NEXT:  ld
define void @apart(ptr %pair) {
  %first = load i64, ptr %pair
  %more = add i64 %first, 1
  store i64 %more, ptr %pair
  %next = getelementptr i8, ptr %pair, i64 8
  %second = load i64, ptr %next
  %less = add i64 %second, -1
  store i64 %less, ptr %next
  ret void
}

; CHECK-LABEL: overlapping:
; CHECK:       sd
; CHECK:       lbu
define i8 @overlapping(ptr %word) {
  %first = load i64, ptr %word
  %more = mul i64 %first, %first
  store i64 %more, ptr %word
  %last = getelementptr i8, ptr %word, i64 7
  %byte = load i8, ptr %last
  ret i8 %byte
}
