; Calls in the forms of LLVM 14 and before mean what their present forms do.
; targets: aarch64 arm ppc64le
@format = private constant [13 x i8] c"%d %d %d %d\0A\00"

; The labels are arguments, and the assembly counts them after its other operands.
define i32 @choose(i32 %value) noinline {
  %kept = callbr i32 asm sideeffect "b ${3:l}", "=r,0,i,X"(i32 %value, i8* blockaddress(@choose, %first),
                                                          i8* blockaddress(@choose, %second))
      to label %on [label %first, label %second]
on:
  ret i32 %kept
first:
  ret i32 1
second:
  ret i32 2
}

define i32 @main() {
  %place = alloca i32
  store volatile i32 0, i32* %place
  %zero = load volatile i32, i32* %place
  %chosen = call i32 @choose(i32 7)
  %leading = call i32 @llvm.ctlz.i32(i32 %zero)
  %trailing = call i32 @llvm.cttz.i32(i32 %zero)
  %size = call i32 @llvm.objectsize.i32.p0i8(i8* null, i1 true)
  call i32 (i8*, ...) @printf(i8* getelementptr ([13 x i8], [13 x i8]* @format, i32 0, i32 0),
                              i32 %chosen, i32 %leading, i32 %trailing, i32 %size)
  ret i32 0
}

declare i32 @llvm.ctlz.i32(i32)
declare i32 @llvm.cttz.i32(i32)
declare i32 @llvm.objectsize.i32.p0i8(i8*, i1)
declare i32 @printf(i8*, ...)
