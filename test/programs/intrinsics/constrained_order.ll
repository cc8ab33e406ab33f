; A constrained operation happens where it stands: it is not folded, shared, hoisted or dropped.
; link: -lm
declare i32 @feclearexcept(i32)
declare i32 @fetestexcept(i32)
declare void @abort()

@results = global [2 x float] zeroinitializer
@counts = global <4 x i32> <i32 1, i32 2, i32 100, i32 100>
@shifted = global <2 x i32> zeroinitializer

define internal void @require(i1 %holds) strictfp {
  br i1 %holds, label %done, label %fail
fail:
  call void @abort() strictfp
  unreachable
done:
  ret void
}

; The mask has the five exceptions of every target.
define internal i1 @was_raised() strictfp {
  %flags = call i32 @fetestexcept(i32 u0x3e00003f) strictfp
  call i32 @feclearexcept(i32 u0x3e00003f) strictfp
  %any = icmp ne i32 %flags, 0
  ret i1 %any
}

; The same division of constants, first upward and then downward, gives neighbouring floats.
define internal void @in_each_mode() strictfp {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %mode = add i32 %i, 2
  call void @llvm.set.rounding(i32 %mode) strictfp
  %third = call float @llvm.experimental.constrained.fdiv.f32(float 1.0, float 3.0, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  call void @llvm.set.rounding(i32 1) strictfp
  %place = getelementptr float, ptr @results, i32 %i
  store float %third, ptr %place
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 2
  br i1 %more, label %loop, label %done
done:
  %both = load i64, ptr @results, align 4
  %right = icmp eq i64 %both, u0x3eaaaaaa3eaaaaab
  call void @require(i1 %right) strictfp
  ret void
}

define internal void @unused_result() strictfp {
  call i1 @was_raised() strictfp
  call double @llvm.experimental.constrained.fdiv.f64(double 1.0, double 0.0, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  %raised = call i1 @was_raised() strictfp
  call void @require(i1 %raised) strictfp
  ret void
}

; A register has room for a fourth lane, which is not divided.
define internal void @three_lanes() strictfp {
  call i1 @was_raised() strictfp
  call <3 x float> @llvm.experimental.constrained.fdiv.v3f32(<3 x float> <float 1.0, float 2.0, float 3.0>, <3 x float> <float 2.0, float 2.0, float 2.0>, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  %raised = call i1 @was_raised() strictfp
  %quiet = xor i1 %raised, true
  call void @require(i1 %quiet) strictfp
  ret void
}

; A shift of integers raises nothing, whatever lies in the rest of the register.
define internal void @shift_of_two_lanes() strictfp {
  call i1 @was_raised() strictfp
  %all = load volatile <4 x i32>, ptr @counts
  %two = shufflevector <4 x i32> %all, <4 x i32> poison, <2 x i32> <i32 0, i32 1>
  %shifted = shl <2 x i32> %two, %two
  store volatile <2 x i32> %shifted, ptr @shifted
  %raised = call i1 @was_raised() strictfp
  %quiet = xor i1 %raised, true
  call void @require(i1 %quiet) strictfp
  ret void
}

; The result of a routine of libm is rounded to half in the dynamic mode too.
define internal void @routine_on_halves() strictfp {
  call void @llvm.set.rounding(i32 2) strictfp
  %up = call half @llvm.experimental.constrained.exp.f16(half 1.0, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  call void @llvm.set.rounding(i32 3) strictfp
  %down = call half @llvm.experimental.constrained.exp.f16(half 1.0, metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  call void @llvm.set.rounding(i32 1) strictfp
  %above = bitcast half %up to i16
  %below = bitcast half %down to i16
  %step = sub i16 %above, %below
  %right = icmp eq i16 %step, 1
  call void @require(i1 %right) strictfp
  ret void
}

define i32 @main() strictfp {
  call void @in_each_mode() strictfp
  call void @unused_result() strictfp
  call void @three_lanes() strictfp
  call void @shift_of_two_lanes() strictfp
  call void @routine_on_halves() strictfp
  ret i32 0
}
