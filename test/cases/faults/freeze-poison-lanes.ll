; reference-fails: arm
; A frozen vector is stored, and one of the lanes that were poison is also extracted. The two agree.
@kept = global [4 x i64] zeroinitializer

define i32 @lane_differs(i64 %first) noinline {
  %partial = insertelement <4 x i64> poison, i64 %first, i32 0
  %settled = freeze <4 x i64> %partial
  store volatile <4 x i64> %settled, ptr @kept, align 8
  %direct = extractelement <4 x i64> %settled, i32 2
  %by_memory = load volatile i64, ptr getelementptr (i64, ptr @kept, i32 2)
  %differs = icmp ne i64 %direct, %by_memory
  %result = zext i1 %differs to i32
  ret i32 %result
}

; Leaves something other than zero in the vector registers.
define void @fill(<2 x i64> %a, <2 x i64> %b, <2 x i64> %c, <2 x i64> %d) noinline {
  ret void
}

define i32 @main() {
  call void @fill(<2 x i64> splat (i64 7), <2 x i64> splat (i64 7), <2 x i64> splat (i64 7), <2 x i64> splat (i64 7))
  %differs = call i32 @lane_differs(i64 77)
  call void @show(i32 %differs)
  ret i32 0
}

@format = private constant [4 x i8] c"%d\0A\00"
declare i32 @printf(ptr, ...)

define void @show(i32 %n) noinline {
  %written = call i32 (ptr, ...) @printf(ptr @format, i32 %n)
  ret void
}
