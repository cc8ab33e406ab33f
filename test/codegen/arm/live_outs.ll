; A predicated instruction may leave its result as it was. So a value that only such an instruction
; overwrites is live after a patchpoint: here r0, besides the two registers that are read.
; REQUIRES: arm
; RUN: iselc -target=arm -verify-machineinstrs < %s | FileCheck %s

declare void @llvm.experimental.patchpoint.void(i64, i32, ptr, i32, ...)

; CHECK:      ldreq r0, [r2]
; CHECK:      .llvm_stackmaps
; CHECK:      .short 0{{$}}
; CHECK-NEXT: .byte 0,4
; CHECK-NEXT: .short 1{{$}}
; CHECK-NEXT: .byte 0,4
; CHECK-NEXT: .short 2{{$}}
define i32 @f(i32 %old, i32 %test, ptr %p) nounwind {
entry:
  call anyregcc void (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.void(i64 1, i32 16, ptr null, i32 0)
  %is_zero = icmp eq i32 %test, 0
  br i1 %is_zero, label %loads, label %done
loads:
  %new = load volatile i32, ptr %p
  br label %done
done:
  %r = phi i32 [%old, %entry], [%new, %loads]
  ret i32 %r
}
