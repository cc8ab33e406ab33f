; A symbol that only its own object knows is reached rightly, though it is not first in its section:
; as the target of a patchpoint, and as a variable that is marked large.

@first = internal global i32 1, code_model "large"
@second = internal global i32 20, code_model "large"
@"an odd name" = global i32 300
@"another odd name" = global i32 4000

define internal i64 @one() noinline {
  ret i64 1
}

define internal i64 @other() noinline {
  ret i64 50000
}

define i32 @main() {
  %result = call i64 (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.i64(i64 1, i32 40, ptr @other, i32 0)
  %a = trunc i64 %result to i32
  %b = load volatile i32, ptr @second
  %c = load volatile i32, ptr @"another odd name"
  %ab = add i32 %a, %b
  %sum = add i32 %ab, %c
  %wrong = icmp ne i32 %sum, 54020
  %status = zext i1 %wrong to i32
  ret i32 %status
}
