; A variant part that holds itself, and a range that is its own base, are still described in finite space.
; RUN: for-each-target 'iselc -target=$TARGET -filetype=obj %s -o %t.o; llvm-dwarfdump %t.o | FileCheck %s'

; CHECK-COUNT-2: DW_TAG_variant_part
; CHECK-NOT:     DW_TAG_variant_part

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_Ada95, file: !1, emissionKind: FullDebug, retainedTypes: !{!3})
!1 = !DIFile(filename: "a.adb", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DICompositeType(tag: DW_TAG_structure_type, size: 8, elements: !{!4, !6})
!4 = !DIDerivedType(tag: DW_TAG_member, scope: !3, baseType: !5)
!5 = !DISubrangeType(baseType: !5)
!6 = !DICompositeType(tag: DW_TAG_variant_part, discriminator: !4, elements: !{!7, !7})
!7 = !DIDerivedType(tag: DW_TAG_member, baseType: !8, extraData: [4000000000 x i8] zeroinitializer)
!8 = !DICompositeType(tag: DW_TAG_variant, elements: !{!6, !6})
