; Where indirect jumps are guarded, a table has a range check even if the default is unreachable.
; REQUIRES: x86_64
; RUN: iselc -target=x86_64 < %s | FileCheck %s

; CHECK-LABEL: covered:
; CHECK:       cmpl $3, %edi
; CHECK-NEXT:  ja
; CHECK:       jmpq *
define void @covered(i32 %value) {
  switch i32 %value, label %never [
    i32 0, label %zero
    i32 1, label %one
    i32 2, label %two
    i32 3, label %three
  ]
zero:
  call void @report(i32 10)
  ret void
one:
  call void @report(i32 11)
  ret void
two:
  call void @report(i32 12)
  ret void
three:
  call void @report(i32 13)
  ret void
never:
  unreachable
}

declare void @report(i32)

!llvm.module.flags = !{!0}
!0 = !{i32 8, !"cf-protection-branch", i32 1}
