; REQUIRES: x86_64, native
; RUN: iselc -target=x86_64 -relocation-model=static < %s | FileCheck %s
; RUN: iselc -target=x86_64 -relocation-model=static -O0 -filetype=obj %s -o %t.o
; RUN: ld -e address -Ttext=0xffffffff80000000 %t.o -o %t

; The top 2 GiB are reached by extending 32 bits by their sign.
@table = dso_local global [64 x i64] zeroinitializer

; CHECK-LABEL: address:
; CHECK:       movq $table, %rax
define ptr @address() {
  ret ptr @table
}

; CHECK-LABEL: entry:
; CHECK:       movq table(,%rdi,8), %rax
define i64 @entry(i64 %i) {
  %place = getelementptr i64, ptr @table, i64 %i
  %value = load i64, ptr %place
  ret i64 %value
}

; The symbol less 8 MB is not within those 2 GiB.
; CHECK-LABEL: before:
; CHECK-NOT:   table-
; CHECK:       retq
define i64 @before(i64 %i) {
  %start = getelementptr i64, ptr @table, i64 %i
  %place = getelementptr i8, ptr %start, i64 -8000000
  %value = load i64, ptr %place
  ret i64 %value
}

; CHECK-LABEL: guarded:
; CHECK:       %gs:40
define void @guarded() sspreq {
  ret void
}

define void @__stack_chk_fail() {
  unreachable
}

!llvm.module.flags = !{!0}
!0 = !{i32 1, !"Code Model", i32 2}

; A jump table holds whole addresses, as Linux's objtool expects.
; CHECK-LABEL: choose:
; CHECK:       movq [[TABLE:.L[^(]+]](,%{{r..}},8), [[TO:%r..]]
; CHECK-NEXT:  jmpq *[[TO]]
; CHECK:       .p2align 3
; CHECK-NEXT:  [[TABLE]]:
; CHECK-COUNT-5: .quad .LB{{[0-9_]+$}}
define void @choose(i64 %n, ptr %p) {
  switch i64 %n, label %none [ i64 0, label %a  i64 1, label %b  i64 2, label %c
                               i64 3, label %d  i64 4, label %e ]
a:
  store volatile i8 0, ptr %p
  ret void
b:
  store volatile i8 1, ptr %p
  ret void
c:
  store volatile i8 2, ptr %p
  ret void
d:
  store volatile i8 3, ptr %p
  ret void
e:
  store volatile i8 4, ptr %p
  ret void
none:
  ret void
}
