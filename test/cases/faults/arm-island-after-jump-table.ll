; targets: arm
; A literal is waiting when a jump table comes, and the case after the table is too long to wait for.
; The island goes straight after the table, and that case keeps its label.
@x = global double 2.0
@cell = global i32 0
@fmt = private constant [9 x i8] c"%d %.4f\0A\00"

define i32 @step(i32 %op, ptr %out, ptr %p) noinline {
entry:
  %x = load double, ptr %p
  %y = fmul double %x, 1.2345
  store double %y, ptr %p
  switch i32 %op, label %other [ i32 0, label %long
                                 i32 1, label %one
                                 i32 2, label %two
                                 i32 3, label %three ]
long:
  store volatile i32 0, ptr %out
  store volatile i32 1, ptr %out
  store volatile i32 2, ptr %out
  store volatile i32 3, ptr %out
  store volatile i32 4, ptr %out
  store volatile i32 5, ptr %out
  store volatile i32 6, ptr %out
  store volatile i32 7, ptr %out
  store volatile i32 8, ptr %out
  store volatile i32 9, ptr %out
  store volatile i32 10, ptr %out
  store volatile i32 11, ptr %out
  store volatile i32 12, ptr %out
  store volatile i32 13, ptr %out
  store volatile i32 14, ptr %out
  store volatile i32 15, ptr %out
  store volatile i32 16, ptr %out
  store volatile i32 17, ptr %out
  store volatile i32 18, ptr %out
  store volatile i32 19, ptr %out
  store volatile i32 20, ptr %out
  store volatile i32 21, ptr %out
  store volatile i32 22, ptr %out
  store volatile i32 23, ptr %out
  store volatile i32 24, ptr %out
  store volatile i32 25, ptr %out
  store volatile i32 26, ptr %out
  store volatile i32 27, ptr %out
  store volatile i32 28, ptr %out
  store volatile i32 29, ptr %out
  store volatile i32 30, ptr %out
  store volatile i32 31, ptr %out
  store volatile i32 32, ptr %out
  store volatile i32 33, ptr %out
  store volatile i32 34, ptr %out
  store volatile i32 35, ptr %out
  store volatile i32 36, ptr %out
  store volatile i32 37, ptr %out
  store volatile i32 38, ptr %out
  store volatile i32 39, ptr %out
  store volatile i32 40, ptr %out
  store volatile i32 41, ptr %out
  store volatile i32 42, ptr %out
  store volatile i32 43, ptr %out
  store volatile i32 44, ptr %out
  store volatile i32 45, ptr %out
  store volatile i32 46, ptr %out
  store volatile i32 47, ptr %out
  store volatile i32 48, ptr %out
  store volatile i32 49, ptr %out
  store volatile i32 50, ptr %out
  store volatile i32 51, ptr %out
  store volatile i32 52, ptr %out
  store volatile i32 53, ptr %out
  store volatile i32 54, ptr %out
  store volatile i32 55, ptr %out
  store volatile i32 56, ptr %out
  store volatile i32 57, ptr %out
  store volatile i32 58, ptr %out
  store volatile i32 59, ptr %out
  store volatile i32 60, ptr %out
  store volatile i32 61, ptr %out
  store volatile i32 62, ptr %out
  store volatile i32 63, ptr %out
  store volatile i32 64, ptr %out
  store volatile i32 65, ptr %out
  store volatile i32 66, ptr %out
  store volatile i32 67, ptr %out
  store volatile i32 68, ptr %out
  store volatile i32 69, ptr %out
  store volatile i32 70, ptr %out
  store volatile i32 71, ptr %out
  store volatile i32 72, ptr %out
  store volatile i32 73, ptr %out
  store volatile i32 74, ptr %out
  store volatile i32 75, ptr %out
  store volatile i32 76, ptr %out
  store volatile i32 77, ptr %out
  store volatile i32 78, ptr %out
  store volatile i32 79, ptr %out
  store volatile i32 80, ptr %out
  store volatile i32 81, ptr %out
  store volatile i32 82, ptr %out
  store volatile i32 83, ptr %out
  store volatile i32 84, ptr %out
  store volatile i32 85, ptr %out
  store volatile i32 86, ptr %out
  store volatile i32 87, ptr %out
  store volatile i32 88, ptr %out
  store volatile i32 89, ptr %out
  store volatile i32 90, ptr %out
  store volatile i32 91, ptr %out
  store volatile i32 92, ptr %out
  store volatile i32 93, ptr %out
  store volatile i32 94, ptr %out
  store volatile i32 95, ptr %out
  store volatile i32 96, ptr %out
  store volatile i32 97, ptr %out
  store volatile i32 98, ptr %out
  store volatile i32 99, ptr %out
  store volatile i32 100, ptr %out
  store volatile i32 101, ptr %out
  store volatile i32 102, ptr %out
  store volatile i32 103, ptr %out
  store volatile i32 104, ptr %out
  store volatile i32 105, ptr %out
  store volatile i32 106, ptr %out
  store volatile i32 107, ptr %out
  store volatile i32 108, ptr %out
  store volatile i32 109, ptr %out
  store volatile i32 110, ptr %out
  store volatile i32 111, ptr %out
  store volatile i32 112, ptr %out
  store volatile i32 113, ptr %out
  store volatile i32 114, ptr %out
  store volatile i32 115, ptr %out
  store volatile i32 116, ptr %out
  store volatile i32 117, ptr %out
  store volatile i32 118, ptr %out
  store volatile i32 119, ptr %out
  store volatile i32 120, ptr %out
  store volatile i32 121, ptr %out
  store volatile i32 122, ptr %out
  store volatile i32 123, ptr %out
  store volatile i32 124, ptr %out
  store volatile i32 125, ptr %out
  store volatile i32 126, ptr %out
  store volatile i32 127, ptr %out
  store volatile i32 128, ptr %out
  store volatile i32 129, ptr %out
  ret i32 10
one:
  store volatile i32 1, ptr %out
  ret i32 11
two:
  store volatile i16 2, ptr %out
  ret i32 12
three:
  store volatile i8 3, ptr %out
  ret i32 13
other:
  ret i32 -1
}

declare i32 @printf(ptr, ...)
define i32 @main() {
  %r = call i32 @step(i32 0, ptr @cell, ptr @x)
  %x = load double, ptr @x
  call i32 (ptr, ...) @printf(ptr @fmt, i32 %r, double %x)
  ret i32 0
}
