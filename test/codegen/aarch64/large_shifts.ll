; REQUIRES: aarch64
; RUN: iselc -target=aarch64 < %s | FileCheck %s

; An address mode shifts its index only by the log of the access's size.
; CHECK: add [[SUM:x[0-9]+]], x0, x1, lsl #35
; CHECK: ldr x0, {{\[}}[[SUM]]]
define i64 @far_index(ptr %base, i64 %index) {
  %offset = shl i64 %index, 35
  %place = getelementptr i8, ptr %base, i64 %offset
  %value = load i64, ptr %place
  ret i64 %value
}
