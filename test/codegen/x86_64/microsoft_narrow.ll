; Under Microsoft's convention a callee extends a narrow argument itself, whatever its attributes.
; REQUIRES: x86_64
; RUN: iselc -mtriple=x86_64-pc-windows-msvc < %s | FileCheck %s
; RUN: iselc -mtriple=x86_64-w64-windows-gnu -O0 < %s | FileCheck %s
; RUN: iselc -mtriple=x86_64-linux-gnu < %s | FileCheck %s

; CHECK-LABEL: {{^}}bool:
; CHECK:       andl $1,
define win64cc i32 @bool(i1 zeroext %x) {
  %wide = zext i1 %x to i32
  ret i32 %wide
}

; CHECK-LABEL: {{^}}byte:
; CHECK:       movzbl %cl,
define win64cc i32 @byte(i8 zeroext %x) {
  %wide = zext i8 %x to i32
  ret i32 %wide
}

; CHECK-LABEL: {{^}}short:
; CHECK:       movswl %cx,
define win64cc i32 @short(i16 signext %x) {
  %wide = sext i16 %x to i32
  ret i32 %wide
}

; A caller still passes a bool as 0 or 1.
; CHECK-LABEL: {{^}}passes_bool:
; CHECK:       andl $1,
; CHECK:       {{call|jmp}}
define win64cc i32 @passes_bool(i32 %x) {
  %bit = trunc i32 %x to i1
  %result = call win64cc i32 @elsewhere(i1 zeroext %bit)
  ret i32 %result
}

; It extends any other odd width too, as the attribute asks.
; CHECK-LABEL: {{^}}passes_odd_width:
; CHECK:       sar{{[lq]}} ${{15|47}},
; CHECK:       {{call|jmp}}
define win64cc i32 @passes_odd_width(i32 %x) {
  %narrow = trunc i32 %x to i17
  %result = call win64cc i32 @takes_odd_width(i17 signext %narrow)
  ret i32 %result
}

declare win64cc i32 @takes_odd_width(i17 signext)
declare win64cc i32 @elsewhere(i1 zeroext)
