; Ada's types: ranges, fixed point, packed arrays, and records whose layout is known only at run time.
; RUN: llvm-as %s -o %t.bc
; RUN: for-each-target 'for input in %s %t.bc; do \
; RUN:   iselc -target=$TARGET -filetype=obj $input -o %t.o; llvm-dwarfdump %t.o | FileCheck %s; done'

@value = global i8 0, !dbg !3

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_Ada95, file: !1, emissionKind: FullDebug, globals: !{!3},
                             retainedTypes: !{!11, !12, !13, !14, !15, !16, !20, !30})
!1 = !DIFile(filename: "a.adb", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DIGlobalVariableExpression(var: !4, expr: !DIExpression())
!4 = distinct !DIGlobalVariable(name: "value", scope: !0, file: !1, type: !11, isDefinition: true)
!10 = !DIBasicType(name: "integer", size: 32, encoding: DW_ATE_signed)

; CHECK:      DW_TAG_subrange_type
; CHECK-NEXT:   DW_AT_name ("small")
; CHECK-NEXT:   DW_AT_type ({{.*}} "integer")
; CHECK-NEXT:   DW_AT_byte_size (1)
; CHECK-NEXT:   DW_AT_lower_bound (-3)
; CHECK-NEXT:   DW_AT_upper_bound (9)
; CHECK-NEXT:   DW_AT_GNU_bias (-4)
!11 = !DISubrangeType(name: "small", size: 8, baseType: !10, lowerBound: i64 -3, upperBound: i64 9, bias: i64 -4)

; CHECK:      DW_AT_name ("sixteenths")
; CHECK:      DW_AT_binary_scale (-4)
; CHECK:      DW_AT_name ("cents")
; CHECK:      DW_AT_decimal_scale (-2)
; CHECK:      DW_AT_name ("fraction")
; CHECK:      DW_AT_small ([[FRACTION:0x[0-9a-f]+]])
!12 = !DIFixedPointType(name: "sixteenths", size: 32, encoding: DW_ATE_signed_fixed, kind: Binary, factor: -4)
!13 = !DIFixedPointType(name: "cents", size: 32, encoding: DW_ATE_unsigned_fixed, kind: Decimal, factor: -2)
!14 = !DIFixedPointType(name: "fraction", size: 32, encoding: DW_ATE_signed_fixed, kind: Rational,
                        numerator: 1234, denominator: 5678)

; CHECK:      DW_AT_name ("packed")
; CHECK:      DW_AT_bit_stride (4)
; CHECK:      DW_AT_name ("narrow")
; CHECK:      DW_AT_byte_size (4)
; CHECK-NEXT: DW_AT_bit_size (19)
!15 = !DICompositeType(tag: DW_TAG_array_type, name: "packed", baseType: !11, bitStride: i32 4, elements: !{!11})
!16 = !DIBasicType(name: "narrow", size: 32, dataSize: 19, encoding: DW_ATE_signed)

; The record's length bounds the array in it, and moves the member after that.
; CHECK:      DW_AT_name ("text")
; CHECK-NEXT: DW_AT_bit_size (DW_OP_push_object_address, DW_OP_deref_size 0x4)
; CHECK:      [[LENGTH:0x[0-9a-f]+]]: DW_TAG_member
; CHECK-NEXT:   DW_AT_name ("length")
; CHECK:        DW_AT_name ("letters")
; CHECK:        DW_AT_bit_size (DW_OP_constu 0x20)
; CHECK-NEXT:   DW_AT_data_member_location (4)
; CHECK:        DW_AT_name ("after")
; CHECK:        DW_AT_data_bit_offset (DW_OP_constu 0x40)
; CHECK-EMPTY:
; CHECK-NEXT:   NULL
!20 = !DICompositeType(tag: DW_TAG_structure_type, name: "text", elements: !{!21, !22, !23},
                       size: !DIExpression(DW_OP_push_object_address, DW_OP_deref_size, 4))
!21 = !DIDerivedType(tag: DW_TAG_member, name: "length", scope: !20, baseType: !10, size: 32)
!22 = !DIDerivedType(tag: DW_TAG_member, name: "letters", scope: !20, baseType: !24, offset: 32,
                     size: !DIExpression(DW_OP_constu, 32))
!23 = !DIDerivedType(tag: DW_TAG_member, name: "after", scope: !20, baseType: !10, size: 32,
                     offset: !DIExpression(DW_OP_constu, 64))
!24 = !DICompositeType(tag: DW_TAG_array_type, baseType: !10, elements: !{!DISubrangeType(upperBound: !21)})

; The first variant is chosen by -2 and by 5 to 9. The second has two members, and a variant part of its own.
; CHECK:      DW_AT_name ("shape")
; CHECK:      [[KIND:0x[0-9a-f]+]]: DW_TAG_member
; CHECK-NEXT:   DW_AT_name ("kind")
; CHECK:      DW_TAG_variant_part
; CHECK-NEXT:   DW_AT_discr ([[KIND]])
; CHECK-EMPTY:
; CHECK-NEXT:   DW_TAG_variant
; CHECK-NEXT:     DW_AT_discr_list (<0x6> 01 7e 7e 01 05 09 )
; CHECK:          DW_AT_name ("radius")
; CHECK:        DW_TAG_variant
; CHECK-NEXT:     DW_AT_discr_value (23)
; CHECK:          DW_AT_name ("width")
; CHECK:          [[SIDES:0x[0-9a-f]+]]: DW_TAG_member
; CHECK-NEXT:       DW_AT_name ("sides")
; CHECK:          DW_TAG_variant_part
; CHECK-NEXT:       DW_AT_discr ([[SIDES]])
; CHECK:              DW_AT_discr_value (7)
; CHECK:                DW_AT_name ("angle")
!30 = !DICompositeType(tag: DW_TAG_structure_type, name: "shape", size: 128, elements: !{!31, !32})
!31 = !DIDerivedType(tag: DW_TAG_member, name: "kind", scope: !30, baseType: !11, size: 8)
!32 = !DICompositeType(tag: DW_TAG_variant_part, scope: !30, discriminator: !31, elements: !{!33, !34})
!33 = !DIDerivedType(tag: DW_TAG_member, name: "radius", scope: !32, baseType: !10, size: 32, offset: 32,
                     extraData: [4 x i8] c"\FE\FE\05\09")
!34 = !DIDerivedType(tag: DW_TAG_member, scope: !32, baseType: !35, extraData: i8 23)
!35 = !DICompositeType(tag: DW_TAG_variant, elements: !{!36, !37, !38})
!36 = !DIDerivedType(tag: DW_TAG_member, name: "width", scope: !35, baseType: !10, size: 32, offset: 32)
!37 = !DIDerivedType(tag: DW_TAG_member, name: "sides", scope: !35, baseType: !10, size: 32, offset: 64)
!38 = !DICompositeType(tag: DW_TAG_variant_part, scope: !35, discriminator: !37, elements: !{!39})
!39 = !DIDerivedType(tag: DW_TAG_member, name: "angle", scope: !38, baseType: !10, size: 32, offset: 96,
                     extraData: !{i32 7})

; CHECK:      [[FRACTION]]: DW_TAG_constant
; CHECK-NEXT:   DW_AT_GNU_numerator (1234)
; CHECK-NEXT:   DW_AT_GNU_denominator (5678)
; CHECK:      DW_AT_upper_bound ([[LENGTH]]
