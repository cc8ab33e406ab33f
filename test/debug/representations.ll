; A debugger is told where a function or a number is not in the usual form, since it would show wrong values otherwise.
; RUN: iselc -filetype=obj %s -o %t.o && llvm-dwarfdump %t.o | FileCheck %s
; RUN: llvm-as < %s | iselc -filetype=obj -o %t.o && llvm-dwarfdump %t.o | FileCheck %s

; CHECK-DAG: DW_AT_calling_convention (DW_CC_nocall)
; CHECK-DAG: DW_AT_endianity (DW_END_big)

define void @lost_its_result() !dbg !3 {
  ret void, !dbg !DILocation(line: 2, scope: !3)
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "representations.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "lost_its_result", file: !1, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(cc: DW_CC_nocall, types: !{!5})
!5 = !DIBasicType(name: "swapped", size: 32, encoding: DW_ATE_signed, flags: DIFlagBigEndian)
