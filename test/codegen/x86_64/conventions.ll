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

; C returns the address of an sret argument in rax. These two conventions do not, so a jump to them
; would not either.
; CHECK-LABEL: {{^}}sret_by_preserve_most:
; CHECK:      movq %rdi, %rax
; CHECK:      callq
; CHECK:      retq
define void @sret_by_preserve_most(ptr sret([40 x i8]) %result) {
  tail call preserve_mostcc void @fill_preserving(ptr sret([40 x i8]) %result)
  ret void
}

; CHECK-LABEL: {{^}}sret_by_swift:
; CHECK:      callq
; CHECK:      , %rax
; CHECK:      retq
define void @sret_by_swift(ptr sret([40 x i8]) %result) {
  tail call swiftcc void @fill_in_swift(ptr sret([40 x i8]) %result)
  ret void
}

declare preserve_mostcc void @fill_preserving(ptr sret([40 x i8]))
declare swiftcc void @fill_in_swift(ptr sret([40 x i8]))

; Under preserve_nonecc too, an i128 on the stack is aligned to 16 bytes.
; CHECK-LABEL: {{^}}pass_late_pair:
; CHECK-DAG: movq $1, (%rsp)
; CHECK-DAG: movq $2, 16(%rsp)
; CHECK-DAG: movq $3, 32(%rsp)
define void @pass_late_pair() {
  call preserve_nonecc void @late_pair([12 x i64] poison, i64 1, i128 2, i64 3)
  ret void
}
declare preserve_nonecc void @late_pair([12 x i64], i64, i128, i64)

; tailcc returns a third float in xmm2, as fastcc does.
; CHECK-LABEL: {{^}}third_tail_result:
; CHECK-NOT: fstp
; CHECK:     %xmm2
; CHECK-NOT: fstp
; CHECK:     ret
define double @third_tail_result() {
  %all = call tailcc [3 x double] @three_by_tail()
  %last = extractvalue [3 x double] %all, 2
  ret double %last
}
declare tailcc [3 x double] @three_by_tail()
