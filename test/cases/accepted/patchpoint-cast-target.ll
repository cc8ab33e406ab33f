; targets: x86_64 aarch64
; A patchpoint's target may be an inttoptr instruction of a constant, as in LLVM's own example.
declare void @llvm.experimental.patchpoint.void(i64, i32, ptr, i32, ...)

define void @site(i64 %argument) {
  %routine = inttoptr i64 305419896 to ptr
  call void (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.void(i64 9, i32 40, ptr %routine, i32 1, i64 %argument)
  ret void
}
