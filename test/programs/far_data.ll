; flags: -code-model=large
; targets: x86_64 ppc64le riscv64
; Variables on either side of one that is larger than any instruction's reach.

@before = internal global i32 0
@huge = internal global [5000000000 x i8] zeroinitializer
@after = internal global i32 0
@text = private constant [3 x i8] c"ab\00"

define i32 @main() {
  %last = getelementptr i8, ptr @huge, i64 4999999999
  store volatile i32 1, ptr @before
  store volatile i32 97, ptr @after
  %letter = load volatile i8, ptr getelementptr (i8, ptr @text, i64 1)
  store volatile i8 %letter, ptr %last
  %a = load volatile i32, ptr @before
  %b = load volatile i32, ptr @after
  %c = load volatile i8, ptr %last
  %sum = add i32 %a, %b
  %wide = zext i8 %c to i32
  %status = sub i32 %sum, %wide
  ret i32 %status
}
