; REQUIRES: aarch64
; RUN: iselc -target=aarch64 < %s | FileCheck %s
; RUN: iselc -target=aarch64 -O0 -filetype=obj %s -o %t.o
; RUN: sed 's/3:3:14:0:2/3:3:16:0:2/' %s | not iselc -target=aarch64 2>&1 | FileCheck %s --check-prefix=WRONG
; WRONG: must name a register

; CHECK: mrs [[A:x[0-9]+]], cntvct_el0
; CHECK: mrs {{x[0-9]+}}, s3_3_c14_c0_2
; CHECK: mov {{x[0-9]+}}, sp
; CHECK: msr tpidr_el0, [[A]]
; CHECK: msr daifset, #2
define i64 @access() {
  %a = call i64 @llvm.read_volatile_register.i64(metadata !"CNTVCT_EL0")
  %b = call i64 @llvm.read_volatile_register.i64(metadata !0)
  %c = call i64 @llvm.read_register.i64(metadata !1)
  call void @llvm.write_register.i64(metadata !2, i64 %a)
  call void @llvm.write_register.i64(metadata !3, i64 2)
  %sum = add i64 %b, %c
  ret i64 %sum
}

; CHECK: adr {{x[0-9]+}}, .
define i64 @here() {
  %place = call i64 @llvm.read_register.i64(metadata !"pc")
  ret i64 %place
}

!0 = !{!"3:3:14:0:2"}
!1 = !{!"sp\00"}
!2 = !{!"tpidr_el0"}
!3 = !{!"DAIFSet"}
