; A long mask has the bits of a NEON vector, but is not passed as one.
; REQUIRES: aarch64
; RUN: not iselc -target=aarch64 < %s 2>&1 | FileCheck %s
; CHECK: error: va_arg of this type is not supported

define void @take(ptr %list, ptr %to) {
  %mask = va_arg ptr %list, <64 x i1>
  store <64 x i1> %mask, ptr %to
  ret void
}
