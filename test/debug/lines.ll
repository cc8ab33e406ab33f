; RUN: check-each-target %s
; RUN: check-each-target %s -O0

; A file's name stays data.
; CHECK:       .file 1 "a\042\012.c"
; CHECK:       .file 0 "/source" "a\042\012.c"
; CHECK:       .file 2 "/include/b.h"

; CHECK-LABEL: {{^}}lines:
; CHECK:       .loc 1 2 0 is_stmt 1
; CHECK:       .loc 1 3 5 prologue_end{{$}}
; CHECK:       .loc 1 3 9 is_stmt 0 discriminator 4{{$}}
; CHECK:       .loc 2 7 1 is_stmt 1{{$}}
; CHECK:       .loc 1 4 1{{$}}
define void @lines(ptr %place) !dbg !4 {
  store volatile i32 1, ptr %place, !dbg !DILocation(line: 3, column: 5, scope: !4)
  store volatile i32 2, ptr %place, !dbg !DILocation(line: 3, column: 9, scope: !6)
  store volatile i32 3, ptr %place, !dbg !DILocation(line: 7, column: 1, scope: !7)
  ret void, !dbg !DILocation(line: 4, column: 1, scope: !4)
}

; CHECK-LABEL: {{^}}without:
; CHECK-NOT:   .loc
; CHECK:       .size without
define void @without() {
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: LineTablesOnly)
!1 = !DIFile(filename: "a\22\0A.c", directory: "/source")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !{i32 7, !"Dwarf Version", i32 5}
!4 = distinct !DISubprogram(name: "lines", file: !1, line: 1, scopeLine: 2, type: !5, spFlags: DISPFlagDefinition, unit: !0)
!5 = !DISubroutineType(types: !{})
!6 = !DILexicalBlockFile(scope: !4, file: !1, discriminator: 4)
!7 = !DILexicalBlockFile(scope: !4, file: !DIFile(filename: "b.h", directory: "/include"), discriminator: 0)
