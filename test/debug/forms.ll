; GNU's tools read the forms that optimised code gets, and each linker keeps them right where it drops a copy of a
; function.
; RUN: for-each-target 'iselc -target=$TARGET -filetype=obj %s -o %t.o; \
; RUN:   llvm-dwarfdump -v --debug-info %t.o | FileCheck %s; \
; RUN:   $CC -nostdlib -shared %t.o %t.o -o %t.so; llvm-dwarfdump --verify --quiet %t.so'
; RUN: %if x86_64 %{ for assembler in x86_64-linux-gnu-as builtin; do \
; RUN:   iselc -target=x86_64 -assembler=$assembler -filetype=obj %s -o %t.o && \
; RUN:   x86_64-linux-gnu-readelf -w %t.o 2>&1 > /dev/null | count 0 && \
; RUN:   for linker in x86_64-linux-gnu-ld.bfd x86_64-linux-gnu-ld.gold ld.lld; do \
; RUN:     $linker -shared %t.o %t.o -o %t.so && llvm-dwarfdump --verify --quiet %t.so && \
; RUN:     start=$(llvm-nm %t.so | sed -n 's/^0*\(.*\) W shared$/\1/p') && \
; RUN:     { llvm-dwarfdump %t.so; x86_64-linux-gnu-addr2line -fie %t.so $start; } \
; RUN:       | FileCheck %s --check-prefix=LINKED -DSTART=$start || exit 1; done || exit 1; done %}

; A short string stands in its entry. It ends at its first zero, or the rest would be taken for other attributes.
; CHECK: DW_AT_name [DW_FORM_strp] {{.*}}"unoptimised"
; CHECK: DW_AT_name [DW_FORM_string] ("shared")
; CHECK: DW_AT_name [DW_FORM_string] ("cut")
; CHECK: DW_AT_location

; LINKED:      DW_AT_name ("shared")
; LINKED:      DW_AT_low_pc (0x{{0*}}[[START]])
; LINKED:      DW_AT_location
; LINKED-NEXT: [0x{{0*}}[[START]], {{.*}}: DW_OP_reg5 RDI
; LINKED:      {{^}}inner
; LINKED-NEXT: forms.c:4
; LINKED-NEXT: outer
; LINKED-NEXT: forms.c:6
; LINKED-NEXT: shared
; LINKED-NEXT: forms.c:8

$shared = comdat any

define weak void @unoptimised() noinline optnone !dbg !20 {
  ret void, !dbg !DILocation(line: 2, scope: !20)
}

define weak_odr void @shared(ptr %p) comdat !dbg !6 {
    #dbg_value(ptr %p, !7, !DIExpression(), !9)
  store volatile ptr %p, ptr %p, !dbg !13
    #dbg_value(ptr null, !7, !DIExpression(), !9)
    #dbg_value(ptr %p, !8, !DIExpression(), !9)
  store volatile ptr %p, ptr %p, !dbg !9
  ret void, !dbg !9
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "forms.c", directory: "/source")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !{i32 7, !"Dwarf Version", i32 5}
!4 = !DISubroutineType(types: !{})
!5 = !DIDerivedType(tag: DW_TAG_pointer_type, baseType: null, size: 64)
!6 = distinct !DISubprogram(name: "shared", file: !1, line: 7, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!7 = !DILocalVariable(name: "moving", arg: 1, scope: !6, type: !5)
!8 = !DILocalVariable(name: "cut\00off", scope: !6, type: !5)
!9 = !DILocation(line: 8, scope: !6)
!10 = distinct !DISubprogram(name: "outer", file: !1, line: 5, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!11 = distinct !DISubprogram(name: "inner", file: !1, line: 3, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!12 = distinct !DILocation(line: 6, scope: !10, inlinedAt: !9)
!13 = !DILocation(line: 4, scope: !11, inlinedAt: !12)
!20 = distinct !DISubprogram(name: "unoptimised", file: !1, line: 1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
