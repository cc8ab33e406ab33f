; Intrinsics that neither C nor the operation matrix reaches. The exit status is the number of the
; first call with a wrong result.

@bytes = global [8 x i8] c"\01\02\03\04\05\06\07\08", align 4

define void @expect.i32(i32 %number, i32 %got, i32 %wanted) {
  %is_right = icmp eq i32 %got, %wanted
  br i1 %is_right, label %right, label %wrong
wrong:
  call void @exit(i32 %number)
  unreachable
right:
  ret void
}

define void @expect.i8(i32 %number, i8 %got, i8 %wanted) {
  %a = zext i8 %got to i32
  %b = zext i8 %wanted to i32
  call void @expect.i32(i32 %number, i32 %a, i32 %b)
  ret void
}

define void @expect.float(i32 %number, float %got, float %wanted) {
  %a = bitcast float %got to i32
  %b = bitcast float %wanted to i32
  call void @expect.i32(i32 %number, i32 %a, i32 %b)
  ret void
}

define i32 @main() {
  ; Directed rounding, of 1 + 2^-24 (a tie) and of what is too large or too small.
  %r1 = call float @llvm.fptrunc.round.f32.f64(double 0x3FF0000010000000, metadata !"round.tonearest")
  call void @expect.float(i32 1, float %r1, float 1.0)
  %r2 = call float @llvm.fptrunc.round.f32.f64(double 0x3FF0000010000000, metadata !"round.tonearestaway")
  call void @expect.float(i32 2, float %r2, float 0x3FF0000020000000)
  %r3 = call float @llvm.fptrunc.round.f32.f64(double 0x3FF0000010000000, metadata !"round.upward")
  call void @expect.float(i32 3, float %r3, float 0x3FF0000020000000)
  %r4 = call float @llvm.fptrunc.round.f32.f64(double 0x3FF0000010000000, metadata !"round.downward")
  call void @expect.float(i32 4, float %r4, float 1.0)
  %r5 = call float @llvm.fptrunc.round.f32.f64(double 0xBFF0000010000000, metadata !"round.downward")
  call void @expect.float(i32 5, float %r5, float 0xBFF0000020000000)
  %r6 = call float @llvm.fptrunc.round.f32.f64(double 0x3FF000001FFFFFFF, metadata !"round.towardzero")
  call void @expect.float(i32 6, float %r6, float 1.0)
  %r7 = call float @llvm.fptrunc.round.f32.f64(double 1.0e100, metadata !"round.towardzero")
  call void @expect.float(i32 7, float %r7, float 0x47EFFFFFE0000000)
  %r8 = call float @llvm.fptrunc.round.f32.f64(double -1.0e-100, metadata !"round.downward")
  call void @expect.float(i32 8, float %r8, float 0xB6A0000000000000)
  %r9 = call float @llvm.fptrunc.round.f32.f64(double -1.0e-100, metadata !"round.upward")
  call void @expect.float(i32 9, float %r9, float -0.0)
  %r10 = call float @llvm.fptrunc.round.f32.f64(double 2.0, metadata !"round.upward")
  call void @expect.float(i32 10, float %r10, float 2.0)

  ; Formats of eight bits.
  %r11 = call float @llvm.convert.from.arbitrary.fp.f32.i8(i8 126, metadata !"Float8E4M3FN")
  call void @expect.float(i32 11, float %r11, float 448.0)
  %r12 = call float @llvm.convert.from.arbitrary.fp.f32.i8(i8 -127, metadata !"Float8E4M3FN")
  call void @expect.float(i32 12, float %r12, float -1.953125e-03)
  %r13 = call float @llvm.convert.from.arbitrary.fp.f32.i8(i8 124, metadata !"Float8E5M2")
  call void @expect.float(i32 13, float %r13, float 0x7FF0000000000000)
  %r14 = call float @llvm.convert.from.arbitrary.fp.f32.i8(i8 64, metadata !"Float8E5M2FNUZ")
  call void @expect.float(i32 14, float %r14, float 1.0)
  %r15 = call float @llvm.convert.from.arbitrary.fp.f32.i8(i8 -128, metadata !"Float8E8M0FNU")
  call void @expect.float(i32 15, float %r15, float 2.0)
  %r16 = call float @llvm.convert.from.arbitrary.fp.f32.i8(i8 0, metadata !"Float8E8M0FNU")
  call void @expect.float(i32 16, float %r16, float 0x3800000000000000)
  %r17 = call i8 @llvm.convert.to.arbitrary.fp.i8.f64(double 1.0e10, metadata !"Float8E4M3FN", metadata !"round.tonearest", i1 true)
  call void @expect.i8(i32 17, i8 %r17, i8 126)
  %r18 = call i8 @llvm.convert.to.arbitrary.fp.i8.f64(double 1.0e10, metadata !"Float8E5M2", metadata !"round.tonearest", i1 false)
  call void @expect.i8(i32 18, i8 %r18, i8 124)
  %r19 = call i8 @llvm.convert.to.arbitrary.fp.i8.f64(double 1.0625, metadata !"Float8E4M3", metadata !"round.tonearest", i1 false)
  call void @expect.i8(i32 19, i8 %r19, i8 56)
  %r20 = call i8 @llvm.convert.to.arbitrary.fp.i8.f64(double 1.0625, metadata !"Float8E4M3", metadata !"round.tonearestaway", i1 false)
  call void @expect.i8(i32 20, i8 %r20, i8 57)
  %r21 = call i8 @llvm.convert.to.arbitrary.fp.i8.f64(double -1.0e-30, metadata !"Float8E4M3", metadata !"round.downward", i1 false)
  call void @expect.i8(i32 21, i8 %r21, i8 -127)
  %r22 = call i8 @llvm.convert.to.arbitrary.fp.i8.f64(double -1.0e-30, metadata !"Float8E4M3FNUZ", metadata !"round.upward", i1 false)
  call void @expect.i8(i32 22, i8 %r22, i8 0)
  %r23 = call i8 @llvm.convert.to.arbitrary.fp.i8.f64(double 0x7FF8000000000000, metadata !"Float8E5M2FNUZ", metadata !"round.upward", i1 false)
  call void @expect.i8(i32 23, i8 %r23, i8 -128)

  ; Sines and cosines of half turns.
  %r24 = call {float, float} @llvm.sincospi.f32(float 0.5)
  %r24.0 = extractvalue {float, float} %r24, 0
  call void @expect.float(i32 24, float %r24.0, float 1.0)
  %r24.1 = extractvalue {float, float} %r24, 1
  call void @expect.float(i32 24, float %r24.1, float 0.0)
  %r25 = call {float, float} @llvm.sincospi.f32(float -3.0)
  %r25.0 = extractvalue {float, float} %r25, 0
  call void @expect.float(i32 25, float %r25.0, float -0.0)
  %r25.1 = extractvalue {float, float} %r25, 1
  call void @expect.float(i32 25, float %r25.1, float -1.0)
  %r26 = call {float, float} @llvm.sincospi.f32(float 1.5)
  %r26.0 = extractvalue {float, float} %r26, 0
  call void @expect.float(i32 26, float %r26.0, float -1.0)
  %r26.1 = extractvalue {float, float} %r26, 1
  call void @expect.float(i32 26, float %r26.1, float 0.0)
  %r27 = call {float, float} @llvm.sincospi.f32(float 0x4630000000000000)
  %r27.0 = extractvalue {float, float} %r27, 0
  call void @expect.float(i32 27, float %r27.0, float 0.0)
  %r27.1 = extractvalue {float, float} %r27, 1
  call void @expect.float(i32 27, float %r27.1, float 1.0)
  %r28 = call {float, float} @llvm.sincospi.f32(float 0.75)
  %r28.0 = extractvalue {float, float} %r28, 0
  call void @expect.float(i32 28, float %r28.0, float 0x3FE6A09E60000000)
  %r28.1 = extractvalue {float, float} %r28, 1
  call void @expect.float(i32 28, float %r28.1, float 0xBFE6A09E60000000)

  ; Masks, with the first lane in the lowest bit.
  %r29 = call <8 x i1> @llvm.loop.dependence.war.mask.v8i1(ptr getelementptr (i8, ptr @bytes, i32 0), ptr getelementptr (i8, ptr @bytes, i32 6), i64 2)
  %r29.bits = bitcast <8 x i1> %r29 to i8
  call void @expect.i8(i32 29, i8 %r29.bits, i8 7)
  %r30 = call <8 x i1> @llvm.loop.dependence.war.mask.v8i1(ptr getelementptr (i8, ptr @bytes, i32 6), ptr getelementptr (i8, ptr @bytes, i32 0), i64 2)
  %r30.bits = bitcast <8 x i1> %r30 to i8
  call void @expect.i8(i32 30, i8 %r30.bits, i8 -1)
  %r31 = call <8 x i1> @llvm.loop.dependence.raw.mask.v8i1(ptr getelementptr (i8, ptr @bytes, i32 5), ptr getelementptr (i8, ptr @bytes, i32 0), i64 4)
  %r31.bits = bitcast <8 x i1> %r31 to i8
  call void @expect.i8(i32 31, i8 %r31.bits, i8 3)
  %r32 = call <8 x i1> @llvm.mask.beforefirst.v8i1(<8 x i1> <i1 0, i1 0, i1 0, i1 1, i1 0, i1 1, i1 0, i1 0>)
  %r32.bits = bitcast <8 x i1> %r32 to i8
  call void @expect.i8(i32 32, i8 %r32.bits, i8 7)

  ; Vectors of bytes, with the first lane in the lowest.
  %r33 = call <4 x i8> @llvm.vector.repeat.v4i8.v2i8(<2 x i8> <i8 1, i8 2>)
  %r33.bits = bitcast <4 x i8> %r33 to i32
  call void @expect.i32(i32 33, i32 %r33.bits, i32 u0x02010201)
  %r34 = call <4 x i8> @llvm.vector.splice.v4i8(<4 x i8> <i8 1, i8 2, i8 3, i8 4>, <4 x i8> <i8 5, i8 6, i8 7, i8 8>, i32 -1)
  %r34.bits = bitcast <4 x i8> %r34 to i32
  call void @expect.i32(i32 34, i32 %r34.bits, i32 u0x07060504)
  %r35 = call <4 x i8> @llvm.experimental.vp.splice.v4i8(<4 x i8> <i8 1, i8 2, i8 3, i8 4>, <4 x i8> <i8 5, i8 6, i8 7, i8 8>, i32 -1, <4 x i1> splat (i1 1), i32 2, i32 4)
  %r35.bits = bitcast <4 x i8> %r35 to i32
  call void @expect.i32(i32 35, i32 %r35.bits, i32 u0x07060502)
  %r36 = call <4 x i8> @llvm.masked.udiv.v4i8(<4 x i8> <i8 5, i8 6, i8 7, i8 8>, <4 x i8> <i8 1, i8 2, i8 3, i8 4>, <4 x i1> splat (i1 1))
  %r36.bits = bitcast <4 x i8> %r36 to i32
  call void @expect.i32(i32 36, i32 %r36.bits, i32 u0x02020305)
  %r37 = call float @llvm.vector.reduce.fminimumnum.v3f32(<3 x float> <float 0x7FF8000000000000, float 0.0, float -0.0>)
  call void @expect.float(i32 37, float %r37, float -0.0)

  ; Scalars.
  %r38 = call i32 @llvm.pext.i32(i32 u0x12345678, i32 u0x0F00FF00)
  call void @expect.i32(i32 38, i32 %r38, i32 u0x256)
  %r39 = call i32 @llvm.pdep.i32(i32 u0x256, i32 u0x0F00FF00)
  call void @expect.i32(i32 39, i32 %r39, i32 u0x02005600)
  %r40 = call i32 @llvm.smulh.i32(i32 -65536, i32 196608)
  call void @expect.i32(i32 40, i32 %r40, i32 -3)
  %r41 = call i32 @llvm.experimental.get.vector.length.i64(i64 4294967297, i32 4, i1 true)
  call void @expect.i32(i32 41, i32 %r41, i32 4)

  ; Memory.
  call void @llvm.memmove.element.unordered.atomic.p0.p0.i32(ptr align 2 getelementptr (i8, ptr @bytes, i32 2), ptr align 2 getelementptr (i8, ptr @bytes, i32 0), i32 6, i32 2)
  %r42 = load i32, ptr getelementptr (i8, ptr @bytes, i32 4)
  call void @expect.i32(i32 42, i32 %r42, i32 u0x06050403)
  call void @llvm.memset.element.unordered.atomic.p0.i32(ptr align 2 getelementptr (i8, ptr @bytes, i32 0), i8 9, i32 2, i32 2)
  %r43 = load i32, ptr getelementptr (i8, ptr @bytes, i32 0)
  call void @expect.i32(i32 43, i32 %r43, i32 u0x02010909)
  call void @llvm.experimental.vector.histogram.add.v4p0.i8(<4 x ptr> <ptr @bytes, ptr null, ptr @bytes, ptr getelementptr (i8, ptr @bytes, i32 3)>, i8 16, <4 x i1> <i1 1, i1 0, i1 1, i1 1>)
  %r44 = load i32, ptr getelementptr (i8, ptr @bytes, i32 0)
  call void @expect.i32(i32 44, i32 %r44, i32 u0x12010929)
  ret i32 0
}

declare void @exit(i32)
declare float @llvm.fptrunc.round.f32.f64(double, metadata)
declare float @llvm.convert.from.arbitrary.fp.f32.i8(i8, metadata)
declare i8 @llvm.convert.to.arbitrary.fp.i8.f64(double, metadata, metadata, i1)
declare {float, float} @llvm.sincospi.f32(float)
declare <8 x i1> @llvm.loop.dependence.war.mask.v8i1(ptr, ptr, i64)
declare <8 x i1> @llvm.loop.dependence.raw.mask.v8i1(ptr, ptr, i64)
declare <8 x i1> @llvm.mask.beforefirst.v8i1(<8 x i1>)
declare <4 x i8> @llvm.vector.repeat.v4i8.v2i8(<2 x i8>)
declare <4 x i8> @llvm.vector.splice.v4i8(<4 x i8>, <4 x i8>, i32)
declare <4 x i8> @llvm.experimental.vp.splice.v4i8(<4 x i8>, <4 x i8>, i32, <4 x i1>, i32, i32)
declare <4 x i8> @llvm.masked.udiv.v4i8(<4 x i8>, <4 x i8>, <4 x i1>)
declare float @llvm.vector.reduce.fminimumnum.v3f32(<3 x float>)
declare i32 @llvm.pext.i32(i32, i32)
declare i32 @llvm.pdep.i32(i32, i32)
declare i32 @llvm.smulh.i32(i32, i32)
declare i32 @llvm.experimental.get.vector.length.i64(i64, i32, i1)
declare void @llvm.memmove.element.unordered.atomic.p0.p0.i32(ptr, ptr, i32, i32)
declare void @llvm.memset.element.unordered.atomic.p0.i32(ptr, i8, i32, i32)
declare void @llvm.experimental.vector.histogram.add.v4p0.i8(<4 x ptr>, i8, <4 x i1>)
