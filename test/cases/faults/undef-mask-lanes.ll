; A lane of an undef <4 x i1> is 0 or 1, so its zext is below 2.
@noise = global <4 x i32> splat (i32 77)
@out = global <4 x i32> zeroinitializer
@which = global i32 0
@fmt = private constant [4 x i8] c"%d\0A\00"
declare i32 @printf(ptr, ...)

define void @f(i32 %which, <4 x i32> %n0, <4 x i32> %n1, <4 x i32> %n2, <4 x i32> %n3, <4 x i32> %n4, <4 x i32> %n5, <4 x i32> %n6, <4 x i32> %n7) noinline {
entry:
  %compares = icmp eq i32 %which, 5
  br i1 %compares, label %compare, label %join
compare:
  %v = load volatile <4 x i32>, ptr @out
  %m = icmp sgt <4 x i32> %v, zeroinitializer
  br label %join
join:
  %mask = phi <4 x i1> [ undef, %entry ], [ %m, %compare ]
  %r = zext <4 x i1> %mask to <4 x i32>
  store volatile <4 x i32> %r, ptr @out
  ret void
}

define i32 @main() {
  %n = load volatile <4 x i32>, ptr @noise
  %w = load volatile i32, ptr @which
  call void @f(i32 %w, <4 x i32> %n, <4 x i32> %n, <4 x i32> %n, <4 x i32> %n, <4 x i32> %n, <4 x i32> %n, <4 x i32> %n, <4 x i32> %n)
  %lane = load volatile i32, ptr @out
  %ok = icmp ult i32 %lane, 2
  %ok32 = zext i1 %ok to i32
  call i32 (ptr, ...) @printf(ptr @fmt, i32 %ok32)
  ret i32 0
}
