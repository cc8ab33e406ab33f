; musttail passes on variadic arguments, swaps byval ones, and leaves the module.
%pair = type { [40 x i32] }
@format = private constant [25 x i8] c"%d %g %d %d %d %d %d %s\0A\00"
@numbers = private constant [7 x i8] c"%d %d\0A\00"
@word = private constant [5 x i8] c"last\00"
@low = global %pair zeroinitializer
@high = global %pair zeroinitializer

declare i32 @printf(ptr, ...)
declare i32 @puts(ptr)

define internal i32 @print(ptr %format, ...) noinline {
  %list = alloca [32 x i8], align 8
  call void @llvm.va_start(ptr %list)
  %a = va_arg ptr %list, i32
  %b = va_arg ptr %list, double
  %c = va_arg ptr %list, i32
  %d = va_arg ptr %list, i32
  %e = va_arg ptr %list, i32
  %f = va_arg ptr %list, i32
  %g = va_arg ptr %list, i32
  %h = va_arg ptr %list, ptr
  %n = call i32 (ptr, ...) @printf(ptr %format, i32 %a, double %b, i32 %c, i32 %d, i32 %e, i32 %f, i32 %g, ptr %h)
  ret i32 %n
}

define internal i32 @thunk(ptr %unused, ...) noinline {
  call i32 @puts(ptr @word)
  %n = musttail call i32 (ptr, ...) @print(ptr @format, ...)
  ret i32 %n
}

define internal void @show(ptr byval(%pair) align 4 %a, ptr byval(%pair) align 4 %b) noinline {
  %a.end = getelementptr i32, ptr %a, i32 39
  %b.end = getelementptr i32, ptr %b, i32 39
  %x = load i32, ptr %a.end
  %y = load i32, ptr %b.end
  call i32 (ptr, ...) @printf(ptr @numbers, i32 %x, i32 %y)
  ret void
}

define internal void @swap(ptr byval(%pair) align 4 %a, ptr byval(%pair) align 4 %b) noinline {
  musttail call void @show(ptr byval(%pair) align 4 %b, ptr byval(%pair) align 4 %a)
  ret void
}

define internal i32 @outside(ptr %text) noinline {
  %n = musttail call i32 @puts(ptr %text)
  ret i32 %n
}

define i32 @main() {
  call i32 (ptr, ...) @thunk(ptr null, i32 1, double 2.5, i32 3, i32 4, i32 5, i32 6, i32 7, ptr @word)
  store i32 1, ptr getelementptr (i32, ptr @low, i32 39)
  store i32 2, ptr getelementptr (i32, ptr @high, i32 39)
  call i32 @outside(ptr @word)
  call void @swap(ptr byval(%pair) align 4 @low, ptr byval(%pair) align 4 @high)
  ret i32 0
}
