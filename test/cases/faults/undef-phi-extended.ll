; What clang -O2 makes of an empty std::optional<uint8_t>: a narrow phi that starts as undef is
; zero-extended and packed under the "has a value" byte. `zext i8 undef` is below 256, so the flag is 0.
@source = global i32 7
@ones = global i32 -1
@fmt = private constant [14 x i8] c"has value %d\0A\00"
declare i32 @printf(ptr, ...)

; The unused arguments only make sure that the free registers hold ones.
define i16 @last_high_byte(i32 %n, i32 %u1, i32 %u2, i32 %u3, i32 %u4, i32 %u5, i32 %u6, i32 %u7) noinline {
entry:
  br label %loop
loop:
  %left = phi i32 [ %n, %entry ], [ %next, %latch ]
  %byte = phi i8 [ undef, %entry ], [ %byte.next, %latch ]
  %has = phi i8 [ 0, %entry ], [ %has.next, %latch ]
  %c = load volatile i32, ptr @source
  %high = icmp sgt i32 %c, 200
  br i1 %high, label %take, label %latch
take:
  %t = trunc i32 %c to i8
  store volatile i32 0, ptr @source
  br label %latch
latch:
  %byte.next = phi i8 [ %t, %take ], [ %byte, %loop ]
  %has.next = phi i8 [ 1, %take ], [ %has, %loop ]
  %next = add i32 %left, -1
  %done = icmp eq i32 %next, 0
  br i1 %done, label %exit, label %loop
exit:
  %h = zext i8 %has.next to i16
  %hs = shl i16 %h, 8
  %b = zext i8 %byte.next to i16
  %r = or disjoint i16 %hs, %b
  ret i16 %r
}

define i32 @main() {
  %x = load volatile i32, ptr @ones
  %r = call i16 @last_high_byte(i32 3, i32 %x, i32 %x, i32 %x, i32 %x, i32 %x, i32 %x, i32 %x)
  %flag = lshr i16 %r, 8
  %wide = zext i16 %flag to i32
  call i32 (ptr, ...) @printf(ptr @fmt, i32 %wide)
  ret i32 0
}
