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

; Without AVX this vector is passed in two registers, and with it in one. So a function that passes
; it stays apart, whether it makes a plain call or a statepoint.
declare void @takes_vector(<8 x float>)

define void @passes_vector() alwaysinline {
  call void @takes_vector(<8 x float> zeroinitializer)
  ret void
}

define void @passes_at_statepoint() alwaysinline gc "statepoint-example" {
  %token = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 0, i32 0,
      ptr elementtype(void (<8 x float>)) @takes_vector, i32 1, i32 0, <8 x float> zeroinitializer, i32 0, i32 0)
  ret void
}

; CHECK-LABEL: define void @has_wider_vectors(
; CHECK:         call void @passes_vector()
; CHECK-NEXT:    call void @passes_at_statepoint()
define void @has_wider_vectors() "target-features"="+avx" gc "statepoint-example" {
  call void @passes_vector()
  call void @passes_at_statepoint()
  ret void
}
