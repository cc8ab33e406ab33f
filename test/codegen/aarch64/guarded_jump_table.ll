; Where indirect jumps are guarded, a table has a range check even if the default is unreachable.
; REQUIRES: aarch64
; RUN: iselc -target=aarch64 < %s | FileCheck %s

; CHECK-LABEL: covered:
; CHECK:       cmp w0, #3
; CHECK-NEXT:  b.hi
; CHECK:       br x
define void @covered(i32 %value) "branch-target-enforcement" {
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
