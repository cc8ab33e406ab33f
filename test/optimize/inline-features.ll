; A callee is inlined only where all of its target features are allowed, even if it asks to be.
; REQUIRES: x86_64
; RUN: iselc -target=x86_64 -optimize-ir -stop-after=inline < %s | FileCheck %s

define i32 @plain(i32 %a) {
  ret i32 %a
}

define i32 @counts(i32 %a) alwaysinline "target-features"="+popcnt" {
  %r = call i32 @llvm.ctpop.i32(i32 %a)
  ret i32 %r
}

; CHECK-LABEL: define i32 @lacks_it(
; CHECK:         call i32 @counts
define i32 @lacks_it(i32 %a) {
  %r = call i32 @counts(i32 %a)
  ret i32 %r
}

; CHECK-LABEL: define i32 @has_more(
; CHECK-NOT:     {{@plain|@counts}}
; CHECK:         @llvm.ctpop
define i32 @has_more(i32 %a) "target-features"="+popcnt,+avx2" {
  %b = call i32 @plain(i32 %a)
  %r = call i32 @counts(i32 %b)
  ret i32 %r
}
