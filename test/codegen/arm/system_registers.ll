; REQUIRES: arm
; RUN: iselc -target=arm < %s | FileCheck %s
; RUN: iselc -target=arm -O0 -filetype=obj %s -o %t.o

; CHECK-LABEL: words:
; CHECK:       mrc p15, #0, [[A:r[0-9]+]], c13, c0, #3
; CHECK:       vmrs [[B:r[0-9]+]], fpscr
; CHECK:       mrs {{r[0-9]+}}, cpsr
; CHECK:       msr apsr_nzcvq, [[A]]
; CHECK:       mcr p15, #0, [[B]], c13, c0, #3
define i32 @words() {
  %a = call i32 @llvm.read_register.i32(metadata !0)
  %b = call i32 @llvm.read_register.i32(metadata !1)
  %c = call i32 @llvm.read_register.i32(metadata !2)
  call void @llvm.write_register.i32(metadata !3, i32 %a)
  call void @llvm.write_register.i32(metadata !0, i32 %b)
  ret i32 %c
}

; CHECK-LABEL: pair:
; CHECK:       mcrr p15, #1, r0, r1, c2
; CHECK:       mrrc p15, #1, r0, r1, c2
define i64 @pair(i64 %a) {
  call void @llvm.write_register.i64(metadata !4, i64 %a)
  %b = call i64 @llvm.read_register.i64(metadata !4)
  ret i64 %b
}

!0 = !{!"cp15:0:c13:c0:3"}
!1 = !{!"fpscr"}
!2 = !{!"cpsr"}
!3 = !{!"apsr"}
!4 = !{!"cp15:1:c2"}
