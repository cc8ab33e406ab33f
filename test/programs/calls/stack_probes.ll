; Frames and allocas that are taken a page at a time still hold their values.
define internal i32 @probed(i32 %size) noinline "probe-stack"="inline-asm" {
  %fixed = alloca [70000 x i8]
  %variable = alloca i8, i32 %size
  call void @llvm.memset.p0.i32(ptr %fixed, i8 1, i32 70000, i1 true)
  call void @llvm.memset.p0.i32(ptr %variable, i8 2, i32 %size, i1 true)
  %a = load volatile i8, ptr %fixed
  %b = load volatile i8, ptr %variable
  %sum = add i8 %a, %b
  %wide = zext i8 %sum to i32
  ret i32 %wide
}

define i32 @main() {
  %small = call i32 @probed(i32 10)
  %large = call i32 @probed(i32 50001)
  %sum = add i32 %small, %large
  %status = sub i32 %sum, 6
  ret i32 %status
}
