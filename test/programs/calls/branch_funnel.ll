; A branch funnel reaches the function for its selector, with the arguments in registers and on the
; stack as they were, and that function's result goes to the funnel's caller.
@tables = internal constant [40 x i8] zeroinitializer
@other = internal constant i8 1

define internal double @add(i32 %a, i32 %b, i32 %c, i32 %d, i32 %e, i32 %f, i32 %g, i32 %h, i32 %i, double %x) noinline {
  %ad = add i32 %a, %d
  %adi = add i32 %ad, %i
  %y = sitofp i32 %adi to double
  %sum = fadd double %x, %y
  ret double %sum
}

define internal double @one() noinline {
  ret double 1.0
}

define internal double @two() noinline {
  ret double 2.0
}

define internal double @three() noinline {
  ret double 3.0
}

; The cases are not in order.
define internal void @sorted(ptr nest %selector, ...) {
  musttail call void (...) @llvm.icall.branch.funnel(ptr %selector,
      ptr getelementptr (i8, ptr @tables, i32 16), ptr @two,
      ptr @tables, ptr @add,
      ptr getelementptr (i8, ptr @tables, i32 32), ptr @add,
      ptr getelementptr (i8, ptr @tables, i32 24), ptr @three,
      ptr getelementptr (i8, ptr @tables, i32 8), ptr @one, ...)
  ret void
}

; They have no order, and the funnel names one of the arguments.
define internal void @scattered(ptr nest %selector, i32 %a, ...) {
  musttail call void (...) @llvm.icall.branch.funnel(ptr %selector,
      ptr @other, ptr @add, ptr @tables, ptr @three, ...)
  ret void
}

define internal i32 @differs(ptr %funnel, ptr %base, i32 %offset, double %expected) noinline {
  %selector = getelementptr i8, ptr %base, i32 %offset
  %result = call double %funnel(ptr nest %selector, i32 1, i32 0, i32 0, i32 20, i32 0, i32 0, i32 0, i32 0, i32 300, double 0.5)
  %differs = fcmp une double %result, %expected
  %count = zext i1 %differs to i32
  ret i32 %count
}

; A caller with few arguments leaves no room for a variadic function to save them, so the funnel must
; not write to the caller's frame.
define internal i32 @disturbs_frame(ptr %funnel) noinline {
  %local = alloca <8 x i64>, align 8
  store volatile <8 x i64> splat (i64 -1), ptr %local, align 8
  call double %funnel(ptr nest getelementptr (i8, ptr @tables, i32 8), i32 1)
  %words = load volatile <8 x i64>, ptr %local, align 8
  %all = call i64 @llvm.vector.reduce.and.v8i64(<8 x i64> %words)
  %differs = icmp ne i64 %all, -1
  %count = zext i1 %differs to i32
  ret i32 %count
}

define i32 @main() {
  %a = call i32 @differs(ptr @sorted, ptr @tables, i32 0, double 321.5)
  %b = call i32 @differs(ptr @sorted, ptr @tables, i32 8, double 1.0)
  %c = call i32 @differs(ptr @sorted, ptr @tables, i32 16, double 2.0)
  %d = call i32 @differs(ptr @sorted, ptr @tables, i32 24, double 3.0)
  %e = call i32 @differs(ptr @sorted, ptr @tables, i32 32, double 321.5)
  %f = call i32 @differs(ptr @scattered, ptr @other, i32 0, double 321.5)
  %g = call i32 @differs(ptr @scattered, ptr @tables, i32 0, double 3.0)
  %h = call i32 @disturbs_frame(ptr @sorted)
  %ab = or i32 %a, %b
  %cd = or i32 %c, %d
  %ef = or i32 %e, %f
  %abcd = or i32 %ab, %cd
  %gh = or i32 %g, %h
  %efgh = or i32 %ef, %gh
  %any = or i32 %abcd, %efgh
  ret i32 %any
}
