; REQUIRES: aarch64
; Inline assembly may use all of its function's extensions, and none of another function's.
; RUN: iselc -target=aarch64 -filetype=obj %s -o %t.o
; RUN: sed 's/"nop"/"ldapr w0, [x0]"/' %s | not iselc -target=aarch64 -filetype=obj -o %t.o 2>&1 | FileCheck %s
; CHECK: does not support `ldapr

module asm "crc32w w0, w0, w0"

define void @first() "target-features"="+crc" {
  ret void
}

define void @newer() "target-features"="+v8.2a,+rcpc,+sve,+rand" {
  call void asm sideeffect "ldapr w0, [x0]; cntb x0; mrs x0, rndr", "~{x0}"()
  ret void
}

define void @like_the_first() "target-features"="+crc" {
  call void asm sideeffect "nop", ""()
  call void asm sideeffect "crc32w w0, w0, w0", "~{x0}"()
  ret void
}
