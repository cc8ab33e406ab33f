; targets: x86_64 aarch64 ppc64le riscv64
; An extension of an i32 is right whatever lay in the upper half of the register that it came from.
; Each function is given an i64 whose upper half is junk, and returns an i32 made of it, extended.

@junk = global i64 u0xdeadbeef80000001
@zero = global i64 u0xdeadbeef00000000
@failures = global i32 0

define void @expect(i64 %found, i64 %wanted) noinline {
  %differs = icmp ne i64 %found, %wanted
  %step = zext i1 %differs to i32
  %old = atomicrmw add ptr @failures, i32 %step monotonic
  ret void
}

define i32 @truncation(i64 %x) noinline {
  %low = trunc i64 %x to i32
  ret i32 %low
}

define i64 @argument(i32 %x) noinline {
  %wide = zext i32 %x to i64
  ret i64 %wide
}

define i64 @result(i64 %x) noinline {
  %low = call i32 @truncation(i64 %x)
  %wide = zext i32 %low to i64
  ret i64 %wide
}

define i64 @assembly(i64 %x) noinline {
  %low = trunc i64 %x to i32
  %same = call i32 asm "", "=r,0"(i32 %low)
  %wide = zext i32 %same to i64
  ret i64 %wide
}

define i64 @frozen(i64 %x) noinline {
  %low = trunc i64 %x to i32
  %same = freeze i32 %low
  %wide = zext i32 %same to i64
  ret i64 %wide
}

; The count is poison, but once frozen it is some i32. bsf leaves its result's register alone.
define i64 @above_frozen_count(i64 %x) noinline {
  %low = trunc i64 %x to i32
  %count = call i32 @llvm.cttz.i32(i32 %low, i1 true)
  %some = freeze i32 %count
  %wide = zext i32 %some to i64
  %hidden = call i64 asm "", "=r,0"(i64 %wide)
  %above = lshr i64 %hidden, 32
  ret i64 %above
}

; The junk takes two rounds to reach %a, by way of %b.
define i64 @through_loop(i64 %x, i32 %rounds) noinline {
entry:
  %low = trunc i64 %x to i32
  br label %loop
loop:
  %a = phi i32 [ 1, %entry ], [ %b, %loop ]
  %b = phi i32 [ 2, %entry ], [ %low, %loop ]
  %left = phi i32 [ %rounds, %entry ], [ %fewer, %loop ]
  %fewer = add i32 %left, -1
  %again = icmp ne i32 %left, 0
  br i1 %again, label %loop, label %done
done:
  %wide = zext i32 %a to i64
  ret i64 %wide
}

define i64 @chosen(i64 %x, i1 %c) noinline {
  %low = trunc i64 %x to i32
  %either = select i1 %c, i32 %low, i32 7
  %mixed = xor i32 %either, 2
  %wide = zext i32 %mixed to i64
  ret i64 %wide
}

; On PowerPC this mask wraps round the word, and that of the shift takes in the sign bit.
define i64 @masked(i64 %x) noinline {
  %low = trunc i64 %x to i32
  %holed = and i32 %low, u0xff0000ff
  %wide = zext i32 %holed to i64
  ret i64 %wide
}

define i64 @shifted_signed(i64 %x) noinline {
  %low = trunc i64 %x to i32
  %top = shl i32 %low, 31
  %wide = sext i32 %top to i64
  ret i64 %wide
}

define i64 @across_call(ptr %p) noinline {
  %low = load volatile i32, ptr %p
  call void @llvm.eh.unwind.init()
  %wide = zext i32 %low to i64
  ret i64 %wide
}

define i32 @main() {
  %x = load volatile i64, ptr @junk
  %zero = load volatile i64, ptr @zero
  %low = trunc i64 %x to i32
  %1 = call i64 @argument(i32 %low)
  call void @expect(i64 %1, i64 u0x80000001)
  %2 = call i64 @result(i64 %x)
  call void @expect(i64 %2, i64 u0x80000001)
  %3 = call i64 @assembly(i64 %x)
  call void @expect(i64 %3, i64 u0x80000001)
  %4 = call i64 @frozen(i64 %x)
  call void @expect(i64 %4, i64 u0x80000001)
  %5 = call i64 @above_frozen_count(i64 %zero)
  call void @expect(i64 %5, i64 0)
  %6 = call i64 @through_loop(i64 %x, i32 2)
  call void @expect(i64 %6, i64 u0x80000001)
  %7 = call i64 @chosen(i64 %x, i1 true)
  call void @expect(i64 %7, i64 u0x80000003)
  %8 = call i64 @masked(i64 %x)
  call void @expect(i64 %8, i64 u0x80000001)
  %9 = call i64 @shifted_signed(i64 %x)
  call void @expect(i64 %9, i64 -2147483648)
  %10 = call i64 @across_call(ptr @junk)
  call void @expect(i64 %10, i64 u0x80000001)
  %failures = load i32, ptr @failures
  ret i32 %failures
}
