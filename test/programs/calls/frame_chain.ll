; The chain of frames is whole in a function that has filled a dynamic alloca.
; not-on-windows: frames form no chain there
define internal ptr @callers_frame(i32 %size) noinline "frame-pointer"="all" {
  %bytes = alloca i8, i32 %size
  call void @llvm.memset.p0.i32(ptr %bytes, i8 -1, i32 %size, i1 true)
  %frame = call ptr @llvm.frameaddress.p0(i32 1)
  ret ptr %frame
}

define i32 @main() "frame-pointer"="all" {
  %own = call ptr @llvm.frameaddress.p0(i32 0)
  %found = call ptr @callers_frame(i32 256)
  %wrong = icmp ne ptr %own, %found
  %status = zext i1 %wrong to i32
  ret i32 %status
}
