; RUN: %if x86_64 %{ iselc -target=x86_64 < %s | FileCheck %s --implicit-check-not=%r14 --implicit-check-not=%r15 %}
; RUN: %if aarch64 %{ iselc -target=aarch64 < %s | FileCheck %s --implicit-check-not=x27 --implicit-check-not=x28 %}
; Graal keeps two registers for itself, however many values are live.
declare graalcc void @callee()

; CHECK: {{^}}crowded:
define graalcc void @crowded(ptr %place) nounwind {
  %words = load volatile [16 x i64], ptr %place
  call graalcc void @callee()
  store volatile [16 x i64] %words, ptr %place
  ret void
}
