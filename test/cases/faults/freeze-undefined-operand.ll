; All uses of one freeze see one value. Each function uses a frozen value before and after a call,
; and returns 1 if the two uses disagree.
@kept = global i32 0

define i32 @disturb(i32 %a, i32 %b, i32 %c, i32 %d) noinline {
  ret i32 99
}

define i32 @condition_differs(i32 %limit) noinline {
  %same = icmp eq i32 undef, %limit
  %settled = freeze i1 %same
  %first = select i1 %settled, i32 1, i32 2
  store volatile i32 %first, ptr @kept
  %ignored = call i32 @disturb(i32 1, i32 2, i32 3, i32 4)
  br i1 %settled, label %was_true, label %was_false
was_true:
  %one = load volatile i32, ptr @kept
  %not_one = icmp ne i32 %one, 1
  %a = zext i1 %not_one to i32
  ret i32 %a
was_false:
  %two = load volatile i32, ptr @kept
  %not_two = icmp ne i32 %two, 2
  %b = zext i1 %not_two to i32
  ret i32 %b
}

define i32 @sum_differs() noinline {
  %next = add i32 undef, 1
  %settled = freeze i32 %next
  store volatile i32 %settled, ptr @kept
  %ignored = call i32 @disturb(i32 1, i32 2, i32 3, i32 4)
  %stored = load volatile i32, ptr @kept
  %direct = add i32 %settled, 5
  %by_memory = add i32 %stored, 5
  %differs = icmp ne i32 %direct, %by_memory
  %result = zext i1 %differs to i32
  ret i32 %result
}

define i32 @main() {
  %a = call i32 @condition_differs(i32 99)
  call void @show(i32 %a)
  %b = call i32 @sum_differs()
  call void @show(i32 %b)
  ret i32 0
}

@format = private constant [4 x i8] c"%d\0A\00"
declare i32 @printf(ptr, ...)

define void @show(i32 %n) noinline {
  %written = call i32 (ptr, ...) @printf(ptr @format, i32 %n)
  ret void
}
