; Intrinsics that have since gained arguments are upgraded from their old forms.
declare i32 @llvm.ctlz.i32(i32)
declare i16 @llvm.cttz.i16(i16)
declare i64 @llvm.objectsize.i64.p0(ptr, i1)

define i64 @mixed(i32 %a, i16 %b, ptr %place) {
  %high = call i32 @llvm.ctlz.i32(i32 %a)
  %low = call i16 @llvm.cttz.i16(i16 %b)
  %room = call i64 @llvm.objectsize.i64.p0(ptr %place, i1 false)
  ret i64 %room
}
