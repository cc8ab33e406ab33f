; A loop over scalable vectors, which is right for whatever vscale is.

@numbers = global [11 x i32] [i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10, i32 11]

define i32 @main() vscale_range(1, 16) {
entry:
  %scale = call i32 @llvm.vscale.i32()
  %lanes = shl i32 %scale, 2
  %steps = call <vscale x 4 x i32> @llvm.stepvector.nxv4i32()
  br label %loop
loop:
  %at = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sums = phi <vscale x 4 x i32> [ zeroinitializer, %entry ], [ %added, %loop ]
  %place = getelementptr i32, ptr @numbers, i32 %at
  %mask = call <vscale x 4 x i1> @llvm.get.active.lane.mask.nxv4i1.i32(i32 %at, i32 11)
  %loaded = call <vscale x 4 x i32> @llvm.masked.load.nxv4i32.p0(ptr align 4 %place, <vscale x 4 x i1> %mask, <vscale x 4 x i32> zeroinitializer)
  %first = insertelement <vscale x 4 x i32> poison, i32 %at, i32 0
  %base = shufflevector <vscale x 4 x i32> %first, <vscale x 4 x i32> poison, <vscale x 4 x i32> zeroinitializer
  %indices = add <vscale x 4 x i32> %base, %steps
  %products = mul <vscale x 4 x i32> %loaded, %indices
  %added = add <vscale x 4 x i32> %sums, %products
  %next = add i32 %at, %lanes
  %more = icmp ult i32 %next, 11
  br i1 %more, label %loop, label %done
done:
  %total = call i32 @llvm.vector.reduce.add.nxv4i32(<vscale x 4 x i32> %added)
  %is_wrong = icmp ne i32 %total, 440
  %status = zext i1 %is_wrong to i32
  ret i32 %status
}

declare i32 @llvm.vscale.i32()
declare <vscale x 4 x i32> @llvm.stepvector.nxv4i32()
declare <vscale x 4 x i1> @llvm.get.active.lane.mask.nxv4i1.i32(i32, i32)
declare <vscale x 4 x i32> @llvm.masked.load.nxv4i32.p0(ptr, <vscale x 4 x i1>, <vscale x 4 x i32>)
declare i32 @llvm.vector.reduce.add.nxv4i32(<vscale x 4 x i32>)
