; In the old order, more values are live at the first store than there are registers. The scheduler may relieve that
; place, and must not let another become as crowded.
; REQUIRES: arm
; RUN: iselc -target=arm -verify-machineinstrs < %s | FileCheck %s --implicit-check-not='[sp'
; RUN: iselc -target=arm -disable-optimization=scheduling < %s | FileCheck %s --check-prefix=OFF

; CHECK-LABEL: {{^}}f:
; OFF: str {{.*}}[sp
define void @f(ptr %from, ptr %to) {
  %a0.at = getelementptr i32, ptr %from, i32 0
  %a0 = load i32, ptr %a0.at
  %a1.at = getelementptr i32, ptr %from, i32 2
  %a1 = load i32, ptr %a1.at
  %a2.at = getelementptr i32, ptr %from, i32 4
  %a2 = load i32, ptr %a2.at
  %a3.at = getelementptr i32, ptr %from, i32 6
  %a3 = load i32, ptr %a3.at
  %a4.at = getelementptr i32, ptr %from, i32 8
  %a4 = load i32, ptr %a4.at
  %a5.at = getelementptr i32, ptr %from, i32 10
  %a5 = load i32, ptr %a5.at
  %a6.at = getelementptr i32, ptr %from, i32 12
  %a6 = load i32, ptr %a6.at
  %a7.at = getelementptr i32, ptr %from, i32 14
  %a7 = load i32, ptr %a7.at
  %a8.at = getelementptr i32, ptr %from, i32 16
  %a8 = load i32, ptr %a8.at
  %a9.at = getelementptr i32, ptr %from, i32 18
  %a9 = load i32, ptr %a9.at
  %a10.at = getelementptr i32, ptr %from, i32 20
  %a10 = load i32, ptr %a10.at
  %a11.at = getelementptr i32, ptr %from, i32 22
  %a11 = load i32, ptr %a11.at
  %a12.at = getelementptr i32, ptr %from, i32 24
  %a12 = load i32, ptr %a12.at
  %a13.at = getelementptr i32, ptr %from, i32 26
  %a13 = load i32, ptr %a13.at
  store i32 0, ptr %to
  %s1 = mul i32 %a0, %a1
  %s2 = mul i32 %s1, %a2
  %s3 = mul i32 %s2, %a3
  store i32 %s3, ptr %from
  %b0.at = getelementptr i32, ptr %from, i32 28
  %b0 = load i32, ptr %b0.at
  %t0 = mul i32 %s3, %b0
  %b1.at = getelementptr i32, ptr %from, i32 30
  %b1 = load i32, ptr %b1.at
  %t1 = mul i32 %t0, %b1
  %b2.at = getelementptr i32, ptr %from, i32 32
  %b2 = load i32, ptr %b2.at
  %t2 = mul i32 %t1, %b2
  %b3.at = getelementptr i32, ptr %from, i32 34
  %b3 = load i32, ptr %b3.at
  %t3 = mul i32 %t2, %b3
  %s4 = mul i32 %t3, %a4
  %s5 = mul i32 %s4, %a5
  %s6 = mul i32 %s5, %a6
  %s7 = mul i32 %s6, %a7
  %s8 = mul i32 %s7, %a8
  %s9 = mul i32 %s8, %a9
  %s10 = mul i32 %s9, %a10
  %s11 = mul i32 %s10, %a11
  %s12 = mul i32 %s11, %a12
  %s13 = mul i32 %s12, %a13
  store i32 %s13, ptr %to
  ret void
}
