; An i32 is sign-extended unless every way to it has done that already.
; REQUIRES: ppc64le
; RUN: iselc -target=ppc64le -verify-machineinstrs < %s | FileCheck %s

; A mask with anything above it spoils the extension of a word that may be negative.
; CHECK-LABEL: {{^}}masked_in_loop:
; CHECK:       extsw 3,
define signext i32 @masked_in_loop(i32 signext %first, ptr %p) {
entry:
  br label %loop
loop:
  %bits = phi i32 [ %first, %entry ], [ %fewer, %loop ]
  %wide = load volatile i64, ptr %p
  %mask = trunc i64 %wide to i32
  %fewer = and i32 %bits, %mask
  %more = icmp sgt i64 %wide, 0
  br i1 %more, label %loop, label %done
done:
  ret i32 %bits
}
