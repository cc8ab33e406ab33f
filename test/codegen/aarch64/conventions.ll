; Under preserve_nonecc, as in llc's code, the address for a result is an argument like any other.
; REQUIRES: aarch64
; RUN: iselc -target=aarch64 < %s | FileCheck %s

; CHECK: str x21, [x20]
define preserve_nonecc void @in_memory(ptr sret(i64) %result, i64 %value) {
  store i64 %value, ptr %result
  ret void
}
