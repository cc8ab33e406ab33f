; targets: x86_64
; A register's name may end in a zero byte, as in the LangRef's example.
declare i64 @llvm.read_register.i64(metadata)

define i64 @top_of_stack() {
  %top = call i64 @llvm.read_register.i64(metadata !0)
  ret i64 %top
}

!0 = !{!"rsp\00"}
