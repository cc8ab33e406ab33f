; Under swiftcc, as in llc's code, a fifth float is returned on the x87 stack.
; REQUIRES: x86_64
; RUN: iselc -target=x86_64 < %s | FileCheck %s

; CHECK:      callq five
; CHECK-NEXT: fstp
define float @last() {
  %all = call swiftcc [5 x float] @five()
  %last = extractvalue [5 x float] %all, 4
  ret float %last
}

declare swiftcc [5 x float] @five()
