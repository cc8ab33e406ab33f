; targets: x86_64
; The intrinsics that give a flag. The exit status has a bit for each that is wrong.
@count = global i64 2
@bits = global i64 u0x100000004
@one = global i8 1

define i32 @main() {
  ; Condition 4 is "equal", and 8 "sign".
  %first = call i8 @llvm.x86.atomic.sub.cc.i64(ptr @count, i64 1, i32 4)
  %last = call i8 @llvm.x86.atomic.sub.cc.i64(ptr @count, i64 1, i32 4)
  %step = sub i8 %last, %first
  %wrong0 = icmp ne i8 %step, 1
  %negative = call i8 @llvm.x86.atomic.xor.cc.i8(ptr @count, i8 -128, i32 8)
  %wrong1 = icmp ne i8 %negative, 1

  %was_set = call i64 @llvm.x86.atomic.btr.i64(ptr @bits, i8 32)
  %wrong2 = icmp ne i64 %was_set, u0x100000000
  %was_clear = call i16 @llvm.x86.atomic.bts.i16(ptr @bits, i8 15)
  %wrong3 = icmp ne i16 %was_clear, 0
  %flipped = call i8 @llvm.x86.atomic.btc.rm.i32(ptr @bits, i32 2)
  %wrong4 = icmp ne i8 %flipped, 1
  %left = load i64, ptr @bits
  %wrong5 = icmp ne i64 %left, u0x8000

  ; One value is both the carry and an addend.
  %carry = load volatile i8, ptr @one
  %addend = zext i8 %carry to i32
  %both = call {i8, i32} @llvm.x86.addcarry.32(i8 %carry, i32 5, i32 %addend)
  %sum = extractvalue {i8, i32} %both, 1
  %wrong6 = icmp ne i32 %sum, 7

  %m0 = insertelement <8 x i1> zeroinitializer, i1 %wrong0, i32 0
  %m1 = insertelement <8 x i1> %m0, i1 %wrong1, i32 1
  %m2 = insertelement <8 x i1> %m1, i1 %wrong2, i32 2
  %m3 = insertelement <8 x i1> %m2, i1 %wrong3, i32 3
  %m4 = insertelement <8 x i1> %m3, i1 %wrong4, i32 4
  %m5 = insertelement <8 x i1> %m4, i1 %wrong5, i32 5
  %m6 = insertelement <8 x i1> %m5, i1 %wrong6, i32 6
  %byte = bitcast <8 x i1> %m6 to i8
  %status = zext i8 %byte to i32
  ret i32 %status
}
