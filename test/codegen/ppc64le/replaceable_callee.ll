; REQUIRES: ppc64le
; RUN: iselc -target=ppc64le < %s | FileCheck %s

; The linker may choose another object's copy of a weak function. If that does not keep r2, the call
; goes through a stub, and the linker needs a nop after it to restore r2 in.

define weak_odr hidden void @shared() {
  ret void
}

define hidden void @strong() {
  ret void
}

; CHECK-LABEL: {{^}}caller:
; CHECK:      bl strong
; CHECK-NEXT: bl shared
; CHECK-NEXT: nop
define void @caller() {
  call void @strong()
  tail call void @shared()
  ret void
}

; CHECK-LABEL: {{^}}thunk:
; CHECK: b variadic
define void @thunk(ptr %this, ...) {
  musttail call void (ptr, ...) @variadic(ptr %this, ...)
  ret void
}

define weak_odr hidden void @variadic(ptr %this, ...) {
  ret void
}
