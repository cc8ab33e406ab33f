; What the rarer conventions do with odd types, as in llc's code.
; REQUIRES: x86_64
; RUN: iselc -target=x86_64 < %s | FileCheck %s
; RUN: iselc -target=x86_64 -O0 < %s | FileCheck %s

; Under swiftcc, a fifth float is returned on the x87 stack.
; CHECK-LABEL: {{^}}fifth_swift_result:
; CHECK:      callq five
; CHECK-NEXT: fstp
define float @fifth_swift_result() {
  %all = call swiftcc [5 x float] @five()
  %last = extractvalue [5 x float] %all, 4
  ret float %last
}

; CHECK-LABEL: {{^}}third_fast_result:
; CHECK-NOT: fld
; CHECK:     %xmm2
; CHECK-NOT: fld
; CHECK:     ret
define fastcc [3 x float] @third_fast_result(float %x) {
  %all = insertvalue [3 x float] poison, float %x, 2
  ret [3 x float] %all
}

; Under win64cc, each 128 bits of a vector have an address of their own.
; CHECK-LABEL: {{^}}upper_half:
; CHECK:       (%rdx)
define win64cc i32 @upper_half(<8 x i32> %both) {
  %lane = extractelement <8 x i32> %both, i32 4
  ret i32 %lane
}

declare swiftcc [5 x float] @five()
