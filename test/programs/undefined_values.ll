; An undefined value may be any value of its type, but whatever holds for all of those holds for it.
; Each function gives 0 when that is so. Its spare arguments leave junk in the free registers.
@vector = global <8 x i32> splat (i32 77)
@sink = global <8 x i16> zeroinitializer
@word = global i32 0
@wide = global i200 0

; A remainder is below its divisor, though its expansion reads the dividend twice.
define i1 @remainder(i32 %a, i32 %b, i32 %c, i32 %d) noinline {
  %r = urem i32 undef, 10
  %m = call i32 @llvm.umin.i32(i32 undef, i32 %a)
  %r.bad = icmp uge i32 %r, 10
  %m.bad = icmp ugt i32 %m, %a
  %bad = or i1 %r.bad, %m.bad
  ret i1 %bad
}

; The undefined side of a select is not poison, though the other side is.
define i1 @select_keeps_poison_out(i1 %which, i32 %odd) noinline {
  %poisoned = lshr exact i32 %odd, 3
  %chosen = select i1 %which, i32 %poisoned, i32 undef
  %shifted = shl i32 %chosen, 3
  store volatile i32 %shifted, ptr @word
  %seen = load volatile i32, ptr @word
  %low = and i32 %seen, 7
  %bad = icmp ne i32 %low, 0
  ret i1 %bad
}

; A frozen lane of a mask is true or false, even one that a shuffle left open.
define i1 @open_mask_lane(<4 x i32> %a, <4 x i32> %b) noinline {
  %mask = icmp sgt <4 x i32> %a, %b
  %longer = shufflevector <4 x i1> %mask, <4 x i1> poison, <8 x i32> <i32 1, i32 poison, i32 0, i32 3, i32 poison, i32 poison, i32 poison, i32 poison>
  %frozen = freeze <8 x i1> %longer
  %bits = zext <8 x i1> %frozen to <8 x i16>
  store volatile <8 x i16> %bits, ptr @sink
  %seen = load volatile <8 x i16>, ptr @sink
  %most = call i16 @llvm.vector.reduce.umax.v8i16(<8 x i16> %seen)
  %bad = icmp ugt i16 %most, 1
  ret i1 %bad
}

; What is known of the defined lanes says nothing of the undefined ones.
define i1 @half_undefined(<4 x i32> %a, <4 x i32> %b) noinline {
  %small = and <4 x i32> %a, splat (i32 15)
  %longer = shufflevector <4 x i32> %small, <4 x i32> undef, <8 x i32> <i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7>
  %narrow = trunc <8 x i32> %longer to <8 x i16>
  %masked = and <8 x i16> %narrow, splat (i16 15)
  store volatile <8 x i16> %masked, ptr @sink
  %seen = load volatile <8 x i16>, ptr @sink
  %most = call i16 @llvm.vector.reduce.umax.v8i16(<8 x i16> %seen)
  %bad = icmp ugt i16 %most, 15
  ret i1 %bad
}

; Both uses of a frozen value agree, for a type that is split and for one that is only moved.
define i1 @frozen_twice(i200 %odd, half %h) noinline {
  %poisoned = lshr exact i200 %odd, 70
  %frozen = freeze i200 %poisoned
  %shifted = shl i200 %frozen, 70
  store volatile i200 %shifted, ptr @wide
  %seen = load volatile i200, ptr @wide
  %low = trunc i200 %seen to i70
  %wide.bad = icmp ne i70 %low, 0
  %lanes = insertelement <2 x half> undef, half %h, i32 0
  %settled = freeze <2 x half> %lanes
  store volatile <2 x half> %settled, ptr @word
  %stored = load volatile i32, ptr @word
  %direct = bitcast <2 x half> %settled to i32
  %half.bad = icmp ne i32 %stored, %direct
  %bad = or i1 %wide.bad, %half.bad
  ret i1 %bad
}

define i32 @main() {
  %noise = load volatile <4 x i32>, ptr @vector
  %a = call i1 @remainder(i32 3, i32 -1, i32 12345678, i32 -77)
  %b = call i1 @select_keeps_poison_out(i1 false, i32 45)
  %c = call i1 @open_mask_lane(<4 x i32> %noise, <4 x i32> %noise)
  %d = call i1 @half_undefined(<4 x i32> %noise, <4 x i32> %noise)
  %e = call i1 @frozen_twice(i200 12345, half 1.0)
  %v0 = insertelement <5 x i1> poison, i1 %a, i32 0
  %v1 = insertelement <5 x i1> %v0, i1 %b, i32 1
  %v2 = insertelement <5 x i1> %v1, i1 %c, i32 2
  %v3 = insertelement <5 x i1> %v2, i1 %d, i32 3
  %v4 = insertelement <5 x i1> %v3, i1 %e, i32 4
  %failures = bitcast <5 x i1> %v4 to i5
  %status = zext i5 %failures to i32
  ret i32 %status
}
