; A function uses Zba, Zbb, Zbs and Zicond if it has them, and both assemblers take the result.
; REQUIRES: riscv64
; DEFINE: %{list} = llvm-objdump -d --no-show-raw-insn --mattr=+b,+zicond,+zicbop %t.o
; RUN: iselc -target=riscv64 -mattr=+rva23u64 -verify-machineinstrs -filetype=obj %s -o %t.o
; RUN: %{list} | FileCheck %s
; RUN: iselc -target=riscv64 -mattr=+rva23u64 < %s | clang --target=riscv64-linux-gnu -Werror -c -x assembler - -o %t.o
; RUN: %{list} | FileCheck %s
; RUN: iselc -target=riscv64 -filetype=obj %s -o %t.o
; RUN: %{list} | not grep -E 'sh.add|\.uw|andn|max|cpop|rev8|ror|bset|bext|czero|prefetch'

; CHECK-LABEL: <element>:
; CHECK-NEXT:  sh3add.uw a0, a1, a0
define ptr @element(ptr %base, i32 %index) {
  %wide = zext i32 %index to i64
  %address = getelementptr i64, ptr %base, i64 %wide
  ret ptr %address
}

; CHECK-LABEL: <without>:
; CHECK-NEXT:  andn a0, a0, a1
define i64 @without(i64 %a, i64 %b) {
  %not = xor i64 %b, -1
  %rest = and i64 %a, %not
  ret i64 %rest
}

; CHECK-LABEL: <bits>:
; CHECK:       maxu
; CHECK:       rev8
; CHECK:       roriw {{.*}}, 0x19
; CHECK:       cpopw
; CHECK-NEXT:  ret
define signext i32 @bits(i32 signext %a, i32 signext %b) {
  %greater = call i32 @llvm.umax.i32(i32 %a, i32 %b)
  %swapped = call i32 @llvm.bswap.i32(i32 %greater)
  %rotated = call i32 @llvm.fshl.i32(i32 %swapped, i32 %swapped, i32 7)
  %count = call i32 @llvm.ctpop.i32(i32 %rotated)
  ret i32 %count
}

; Setting bit 31 of a word spoils its extension.
; CHECK-LABEL: <set_bit>:
; CHECK-NEXT:  bset
; CHECK-NEXT:  sext.w
define signext i32 @set_bit(i32 signext %x, i32 signext %n) {
  %bit = shl i32 1, %n
  %set = or i32 %x, %bit
  ret i32 %set
}

; CHECK-LABEL: <test_bit>:
; CHECK-NEXT:  bexti a0, a0, 0x28
define i64 @test_bit(i64 %x) {
  %shifted = lshr i64 %x, 40
  %bit = and i64 %shifted, 1
  ret i64 %bit
}

; CHECK-LABEL: <choose>:
; CHECK-DAG:   czero.nez [[FIRST:[a-z0-9]+]], a1, a0
; CHECK-DAG:   czero.eqz [[SECOND:[a-z0-9]+]], a2, a0
; CHECK-NEXT:  or a0, [[SECOND]], [[FIRST]]
; CHECK-NEXT:  ret
define signext i32 @choose(i64 %x, i32 signext %a, i32 signext %b) {
  %is_zero = icmp eq i64 %x, 0
  %choice = select i1 %is_zero, i32 %a, i32 %b
  ret i32 %choice
}

; CHECK-LABEL: <fetch>:
; CHECK-NEXT:  prefetch.r
; CHECK-NEXT:  prefetch.w
define void @fetch(ptr %p) {
  call void @llvm.prefetch(ptr %p, i32 0, i32 3, i32 1)
  call void @llvm.prefetch(ptr %p, i32 1, i32 3, i32 1)
  ret void
}
