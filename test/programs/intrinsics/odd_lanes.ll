; Masked accesses to lanes that share bytes, and powers of two in a byte. A bit of the exit status
; is set for each wrong result.

@bits = global [2 x i8] c"\A5\0F"

define i32 @differs(i8 %got, i8 %wanted, i32 %bit) {
  %is_wrong = icmp ne i8 %got, %wanted
  %status = select i1 %is_wrong, i32 %bit, i32 0
  ret i32 %status
}

define i32 @main() {
  call void (...) @llvm.fake.use(ptr @bits, { i8, double } zeroinitializer)
  call void @llvm.masked.store.v4i4.p0(<4 x i4> <i4 1, i4 2, i4 3, i4 4>, ptr @bits, <4 x i1> <i1 0, i1 1, i1 0, i1 0>)
  %stored = load i8, ptr @bits
  %a = call i32 @differs(i8 %stored, i8 37, i32 1)
  %lanes = call <4 x i2> @llvm.masked.load.v4i2.p0(ptr @bits, <4 x i1> <i1 1, i1 0, i1 1, i1 0>, <4 x i2> splat (i2 3))
  %loaded = bitcast <4 x i2> %lanes to i8
  %b = call i32 @differs(i8 %loaded, i8 237, i32 2)
  %up = call i8 @llvm.convert.to.arbitrary.fp.i8.f32(float 5.0, metadata !"Float8E8M0FNU", metadata !"round.upward", i1 true)
  %c = call i32 @differs(i8 %up, i8 130, i32 4)
  %near = call i8 @llvm.convert.to.arbitrary.fp.i8.f32(float 5.0, metadata !"Float8E8M0FNU", metadata !"round.tonearest", i1 true)
  %d = call i32 @differs(i8 %near, i8 129, i32 8)
  %least = call i8 @llvm.convert.to.arbitrary.fp.i8.f32(float 0x3800000000000000, metadata !"Float8E8M0FNU", metadata !"round.upward", i1 true)
  %e = call i32 @differs(i8 %least, i8 0, i32 16)
  %ab = or i32 %a, %b
  %cd = or i32 %c, %d
  %abcd = or i32 %ab, %cd
  %status = or i32 %abcd, %e
  ret i32 %status
}

declare void @llvm.fake.use(...)
declare void @llvm.masked.store.v4i4.p0(<4 x i4>, ptr, <4 x i1>)
declare <4 x i2> @llvm.masked.load.v4i2.p0(ptr, <4 x i1>, <4 x i2>)
declare i8 @llvm.convert.to.arbitrary.fp.i8.f32(float, metadata, metadata, i1)
