; A byval parameter is as aligned as it says, even where it arrives wholly on the stack.
@source = global [64 x i8] zeroinitializer, align 64

define internal i32 @misalignment([10 x i64] %before, ptr byval([64 x i8]) align 64 %copy) noinline {
  %place = alloca ptr
  store volatile ptr %copy, ptr %place
  %address = load volatile i32, ptr %place
  %low = and i32 %address, 63
  ret i32 %low
}

define internal i32 @at_depth(i32 %size) noinline {
  %shift = alloca i8, i32 %size
  store volatile i8 0, ptr %shift
  %low = call i32 @misalignment([10 x i64] zeroinitializer, ptr byval([64 x i8]) align 64 @source)
  ret i32 %low
}

define i32 @main() {
  %first = call i32 @at_depth(i32 16)
  %second = call i32 @at_depth(i32 32)
  %low = or i32 %first, %second
  ret i32 %low
}
