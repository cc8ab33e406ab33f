; REQUIRES: aarch64
; RUN: iselc -target=aarch64 < %s | FileCheck %s
; RUN: iselc -target=aarch64 -O0 -filetype=obj %s -o %t.o
; RUN: sed 's/3:3:14:0:2/3:3:16:0:2/' %s | not iselc -target=aarch64 2>&1 | FileCheck %s --check-prefix=WRONG
; WRONG: must name a register

; The built-in assembler needs no help with a name that is known, or with numbers.
; RUN: grep -v 'i64 [12])' %s > %t.ll
; RUN: env PATH=%t.nowhere $(which iselc) -target=aarch64 -filetype=obj -assembler=builtin %t.ll -o %t.builtin.o
; RUN: iselc -target=aarch64 -filetype=obj %t.ll -o %t.gnu.o
; RUN: aarch64-linux-gnu-objdump -d %t.builtin.o | grep '^ ' > %t.builtin
; RUN: aarch64-linux-gnu-objdump -d %t.gnu.o | grep '^ ' | diff %t.builtin -

; CHECK: mrs [[A:x[0-9]+]], cntvct_el0
; CHECK: mrs {{x[0-9]+}}, cntvct_el0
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

; CHECK: mrs [[B:x[0-9]+]], s3_0_c15_c2_1
; CHECK: mrs {{x[0-9]+}}, s3_3_c2_c4_0
; CHECK: msr s3_3_c4_c2_7, [[B]]
; CHECK: msr tco, #1
define void @later() "target-features"="+mte" {
  %a = call i64 @llvm.read_volatile_register.i64(metadata !"S3_0_C15_C2_1")
  %b = call i64 @llvm.read_volatile_register.i64(metadata !"rndr")
  call void @llvm.write_register.i64(metadata !"tco", i64 %a)
  call void @llvm.write_register.i64(metadata !"tco", i64 1)
  ret void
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
