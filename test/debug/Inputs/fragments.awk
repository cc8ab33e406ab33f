# Prints two functions, each with a variable whose `count` bytes are described one by one.
BEGIN {
    for (f = 10; f <= 20; f += 10) {
        print "define void @f" f "(i8 %x) !dbg !" f " {"
        for (i = 0; i < count; i++)
            print "#dbg_value(i8 %x, !" f + 1 ", !DIExpression(DW_OP_LLVM_fragment, " 8 * i ", 8), !" f + 2 ")"
        print "ret void, !dbg !" f + 2 " }"
        print "!" f " = distinct !DISubprogram(name: \"f\", file: !2, spFlags: DISPFlagDefinition, unit: !0)"
        print "!" f + 1 " = !DILocalVariable(name: \"v\", scope: !" f ", type: !3)"
        print "!" f + 2 " = !DILocation(line: 1, scope: !" f ")"
    }
    print "!llvm.dbg.cu = !{!0}"
    print "!llvm.module.flags = !{!1}"
    print "!0 = distinct !DICompileUnit(language: DW_LANG_C, file: !2, emissionKind: FullDebug)"
    print "!1 = !{i32 2, !\"Debug Info Version\", i32 3}"
    print "!2 = !DIFile(filename: \"a.c\", directory: \"/\")"
    print "!3 = !DIBasicType(name: \"wide\", size: " 8 * count ")"
}
