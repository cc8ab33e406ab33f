; A string's length and an array's presence may be known only at run time.
; RUN: llvm-as %s -o %t.bc
; RUN: for-each-target 'for input in %s %t.bc; do \
; RUN:   iselc -target=$TARGET -filetype=obj $input -o %t.o; llvm-dwarfdump %t.o | FileCheck %s; done'

; CHECK:      DW_TAG_common_block
; CHECK-NEXT:   DW_AT_name ("shared")
; CHECK:        DW_TAG_variable
; CHECK-NEXT:     DW_AT_name ("list")
; CHECK:      DW_TAG_string_type
; CHECK-NEXT:   DW_AT_string_length (DW_OP_push_object_address, DW_OP_plus_uconst 0x8)
; CHECK-NEXT:   DW_AT_data_location (DW_OP_push_object_address, DW_OP_deref)
; CHECK:      DW_TAG_array_type
; CHECK:        DW_AT_allocated (DW_OP_push_object_address, DW_OP_deref)
; CHECK-NEXT:   DW_AT_rank (DW_OP_constu 0x1)
; CHECK:        DW_TAG_generic_subrange
; CHECK:          DW_AT_count (DW_OP_lit0)
@text = global { ptr, i64 } zeroinitializer, !dbg !3
@list = global ptr null, !dbg !6

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_Fortran95, file: !1, emissionKind: FullDebug, globals: !{!3, !6})
!1 = !DIFile(filename: "a.f90", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DIGlobalVariableExpression(var: !4, expr: !DIExpression())
!4 = distinct !DIGlobalVariable(name: "text", scope: !0, file: !1, type: !5, isDefinition: true)
!5 = !DIStringType(stringLengthExpression: !DIExpression(DW_OP_push_object_address, DW_OP_plus_uconst, 8),
                   stringLocationExpression: !DIExpression(DW_OP_push_object_address, DW_OP_deref))
!6 = !DIGlobalVariableExpression(var: !7, expr: !DIExpression())
!7 = distinct !DIGlobalVariable(name: "list", scope: !8, file: !1, type: !9, isDefinition: true)
!8 = !DICommonBlock(scope: !0, declaration: !4, name: "shared")
!9 = !DICompositeType(tag: DW_TAG_array_type, baseType: !5, elements: !{!10}, rank: !DIExpression(DW_OP_constu, 1),
                      allocated: !DIExpression(DW_OP_push_object_address, DW_OP_deref))
!10 = !DIGenericSubrange(count: !DIExpression(DW_OP_lit0), lowerBound: 1, stride: 4)
