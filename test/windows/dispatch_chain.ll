; An invoke stores for the phis of every pad that it may reach, past dispatches that have none.
; REQUIRES: win64
; RUN: iselc -verify-machineinstrs -mtriple=x86_64-pc-windows-msvc %s -o - | FileCheck %s

; CHECK-LABEL: chain:
; CHECK:       movl $11, [[SLOT:.*]]
; CHECK:       callq first
; CHECK:       movl $22, [[SLOT]]
; CHECK:       callq second
; CHECK:       movl $22, [[SLOT]]
; CHECK:       callq third
define void @chain() personality ptr @__CxxFrameHandler3 {
entry:
  invoke void @first() to label %deep unwind label %outer
deep:
  invoke void @second() to label %shallow unwind label %inner
shallow:
  invoke void @third() to label %done unwind label %middle
inner:
  %inner.switch = catchswitch within none [label %inner.catch] unwind label %middle
inner.catch:
  %inner.pad = catchpad within %inner.switch [ptr null, i32 64, ptr null]
  catchret from %inner.pad to label %done
middle:
  %middle.switch = catchswitch within none [label %middle.catch] unwind label %last
middle.catch:
  %middle.pad = catchpad within %middle.switch [ptr null, i32 64, ptr null]
  catchret from %middle.pad to label %done
last:
  %last.switch = catchswitch within none [label %last.catch] unwind label %outer
last.catch:
  %last.pad = catchpad within %last.switch [ptr null, i32 64, ptr null]
  catchret from %last.pad to label %done
outer:
  %from = phi i32 [11, %entry], [22, %last]
  %outer.switch = catchswitch within none [label %outer.catch] unwind to caller
outer.catch:
  %outer.pad = catchpad within %outer.switch [ptr null, i32 64, ptr null]
  call void @use(i32 %from) ["funclet"(token %outer.pad)]
  catchret from %outer.pad to label %done
done:
  ret void
}

declare void @first()
declare void @second()
declare void @third()
declare void @use(i32)
declare i32 @__CxxFrameHandler3(...)
