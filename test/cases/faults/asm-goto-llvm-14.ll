; targets: x86_64
; Up to LLVM 14, each label of an asm goto is a blockaddress argument, and there is no "!i".
@text = private constant [6 x i8] c"taken\00"
declare i32 @puts(i8*)
define i32 @main() {
  callbr void asm sideeffect "jmp ${0:l}", "i,~{dirflag},~{fpsr},~{flags}"(i8* blockaddress(@main, %yes))
      to label %no [label %yes]
no:
  ret i32 1
yes:
  %r = call i32 @puts(i8* getelementptr ([6 x i8], [6 x i8]* @text, i32 0, i32 0))
  ret i32 0
}
