; flags: -stress-junk
; An undefined lane may be any value, but an operation on it gives only what some value would.
; The exit status has a bit for each type whose result is out of its range.
@small = global <4 x i32> <i32 100, i32 200, i32 300, i32 400>
@wide = global <2 x i64> <i64 1000, i64 2000>
@words = global <8 x i32> zeroinitializer
@halves = global <8 x i16> zeroinitializer
@pair = global <2 x i64> zeroinitializer
@other_pair = global <2 x i64> zeroinitializer

; The expansion reads the dividend whole, and with AVX by halves. Other targets pass over the feature.
define void @remainder_of_half() noinline "target-features"="+avx" {
  %x = load volatile <4 x i32>, ptr @small
  %both = shufflevector <4 x i32> %x, <4 x i32> undef, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7>
  %left = urem <8 x i32> %both, splat (i32 7)
  store volatile <8 x i32> %left, ptr @words
  ret void
}

; And here whole, and lane by lane.
define void @remainder_of_lane() noinline {
  %x = load volatile <2 x i64>, ptr @wide
  %one = shufflevector <2 x i64> %x, <2 x i64> undef, <2 x i32> <i32 1, i32 2>
  %left = urem <2 x i64> %one, splat (i64 7)
  store volatile <2 x i64> %left, ptr @pair
  ret void
}

define void @remainder_of_inserted() noinline {
  %x = load volatile <2 x i64>, ptr @wide
  %one = insertelement <2 x i64> %x, i64 undef, i32 1
  %left = urem <2 x i64> %one, splat (i64 7)
  store volatile <2 x i64> %left, ptr @other_pair
  ret void
}

; The defined lanes need no mask, but the others do.
define void @mask_of_half() noinline {
  %x = load volatile <4 x i32>, ptr @small
  %low = and <4 x i32> %x, splat (i32 3)
  %both = shufflevector <4 x i32> %low, <4 x i32> undef, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7>
  %narrow = trunc <8 x i32> %both to <8 x i16>
  %kept = and <8 x i16> %narrow, splat (i16 3)
  store volatile <8 x i16> %kept, ptr @halves
  ret void
}

define i32 @main() {
  call void @remainder_of_half()
  call void @remainder_of_lane()
  call void @remainder_of_inserted()
  call void @mask_of_half()
  %words = load volatile <8 x i32>, ptr @words
  %first = load volatile <2 x i64>, ptr @pair
  %second = load volatile <2 x i64>, ptr @other_pair
  %pair = or <2 x i64> %first, %second
  %halves = load volatile <8 x i16>, ptr @halves
  %word = call i32 @llvm.vector.reduce.umax.v8i32(<8 x i32> %words)
  %long = call i64 @llvm.vector.reduce.umax.v2i64(<2 x i64> %pair)
  %half = call i16 @llvm.vector.reduce.umax.v8i16(<8 x i16> %halves)
  %wrong0 = icmp ugt i32 %word, 6
  %wrong1 = icmp ugt i64 %long, 7
  %wrong2 = icmp ugt i16 %half, 3
  %bit0 = select i1 %wrong0, i32 1, i32 0
  %bit1 = select i1 %wrong1, i32 2, i32 0
  %bit2 = select i1 %wrong2, i32 4, i32 0
  %some = or i32 %bit0, %bit1
  %status = or i32 %some, %bit2
  ret i32 %status
}
