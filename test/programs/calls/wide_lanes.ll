; Integers and lanes that are wide enough to be cut and joined by halves keep every bit in its place.

@bytes = global [400 x i8] zeroinitializer
@copy = global [400 x i8] zeroinitializer

define <3 x i1031> @rotate_lanes(<3 x i1031> %vector) noinline {
  %rotated = shufflevector <3 x i1031> %vector, <3 x i1031> poison, <3 x i32> <i32 2, i32 0, i32 1>
  ret <3 x i1031> %rotated
}

define i3093 @rotate_bits(i3093 %bits) noinline {
  %rotated = call i3093 @llvm.fshl.i3093(i3093 %bits, i3093 %bits, i3093 1031)
  ret i3093 %rotated
}

define i32 @main() {
entry:
  br label %fill

fill:
  %index = phi i32 [0, %entry], [%next, %fill]
  %seed = phi i32 [1, %entry], [%random, %fill]
  %product = mul i32 %seed, 1103515245
  %random = add i32 %product, 12345
  %place = getelementptr i32, ptr @bytes, i32 %index
  store i32 %random, ptr %place, align 1
  %next = add i32 %index, 1
  %is_full = icmp eq i32 %next, 100
  br i1 %is_full, label %compare, label %fill

compare:
  %all = load i3200, ptr @bytes, align 1
  %bits = trunc i3200 %all to i3093
  store volatile i3093 %bits, ptr @bytes, align 1
  %vector = load volatile <3 x i1031>, ptr @bytes, align 1
  %by_lanes = call <3 x i1031> @rotate_lanes(<3 x i1031> %vector)
  store volatile <3 x i1031> %by_lanes, ptr @copy, align 1
  %from_memory = load volatile i3093, ptr @copy, align 1
  %from_cast = bitcast <3 x i1031> %by_lanes to i3093
  %from_call = call i3093 @rotate_bits(i3093 %bits)

  %up = shl i3093 %bits, 1031
  %down = lshr i3093 %bits, 2062
  %expected = or i3093 %up, %down
  %memory_is_wrong = icmp ne i3093 %from_memory, %expected
  %cast_is_wrong = icmp ne i3093 %from_cast, %expected
  %call_is_wrong = icmp ne i3093 %from_call, %expected
  %lanes_are_wrong = or i1 %memory_is_wrong, %cast_is_wrong
  %is_wrong = or i1 %lanes_are_wrong, %call_is_wrong
  %status = zext i1 %is_wrong to i32
  ret i32 %status
}
