; targets: x86_64 arm ppc64le
; va_arg finds a value that is not passed as it lies in memory: one whose lanes are widened or are
; passed apart, and an integer whose words are.

define i1 @agrees(i32 %first, ...) noinline {
  %list = alloca [32 x i8], align 8
  call void @llvm.va_start(ptr %list)

  %value0 = va_arg ptr %list, <3 x float>
  %bits0 = bitcast <3 x float> %value0 to i96
  %same0 = icmp eq i96 %bits0, bitcast (<3 x float> <float 1.0, float 2.0, float 3.0> to i96)
  %all0 = and i1 true, %same0

  %value1 = va_arg ptr %list, <4 x i1>
  %bits1 = bitcast <4 x i1> %value1 to i4
  %same1 = icmp eq i4 %bits1, bitcast (<4 x i1> <i1 0, i1 1, i1 0, i1 1> to i4)
  %all1 = and i1 %all0, %same1

  %value2 = va_arg ptr %list, <3 x i1>
  %bits2 = bitcast <3 x i1> %value2 to i3
  %same2 = icmp eq i3 %bits2, bitcast (<3 x i1> <i1 1, i1 0, i1 1> to i3)
  %all2 = and i1 %all1, %same2

  %value3 = va_arg ptr %list, <1 x i32>
  %bits3 = bitcast <1 x i32> %value3 to i32
  %same3 = icmp eq i32 %bits3, bitcast (<1 x i32> <i32 5> to i32)
  %all3 = and i1 %all2, %same3

  %value4 = va_arg ptr %list, <4 x i24>
  %bits4 = bitcast <4 x i24> %value4 to i96
  %same4 = icmp eq i96 %bits4, bitcast (<4 x i24> <i24 1, i24 2, i24 3, i24 4> to i96)
  %all4 = and i1 %all3, %same4

  %value5 = va_arg ptr %list, <2 x half>
  %bits5 = bitcast <2 x half> %value5 to i32
  %same5 = icmp eq i32 %bits5, bitcast (<2 x half> <half 1.0, half 2.0> to i32)
  %all5 = and i1 %all4, %same5

  %value6 = va_arg ptr %list, <8 x i8>
  %bits6 = bitcast <8 x i8> %value6 to i64
  %same6 = icmp eq i64 %bits6, bitcast (<8 x i8> <i8 1, i8 2, i8 3, i8 4, i8 5, i8 6, i8 7, i8 8> to i64)
  %all6 = and i1 %all5, %same6

  %value7 = va_arg ptr %list, i65
  %same7 = icmp eq i65 %value7, -3
  %all7 = and i1 %all6, %same7

  %value8 = va_arg ptr %list, i65
  %same8 = icmp eq i65 %value8, -4
  %all8 = and i1 %all7, %same8
  ret i1 %all8
}

define i32 @main() {
  %agrees = call i1 (i32, ...) @agrees(i32 0,
      <3 x float> <float 1.0, float 2.0, float 3.0>,
      <4 x i1> <i1 0, i1 1, i1 0, i1 1>,
      <3 x i1> <i1 1, i1 0, i1 1>,
      <1 x i32> <i32 5>,
      <4 x i24> <i24 1, i24 2, i24 3, i24 4>,
      <2 x half> <half 1.0, half 2.0>,
      <8 x i8> <i8 1, i8 2, i8 3, i8 4, i8 5, i8 6, i8 7, i8 8>,
      i65 -3,
      i65 -4)
  %status = select i1 %agrees, i32 0, i32 1
  ret i32 %status
}
