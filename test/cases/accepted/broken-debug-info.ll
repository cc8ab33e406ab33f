; Malformed debug information is dropped with a warning, and the code is compiled.
define i32 @five() {
  ret i32 5
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = !DIFile(filename: "five.c", directory: "/")
