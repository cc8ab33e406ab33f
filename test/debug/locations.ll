; The older calls say what records do, in text and in bitcode, and are no more in the way of a jump.
; REQUIRES: x86_64
; RUN: iselc -target=x86_64 -filetype=obj %s -o %t.o && llvm-dwarfdump %t.o | FileCheck %s --check-prefixes=CHECK,PROMOTED
; RUN: iselc -target=x86_64 -fast-isel -filetype=obj %s -o %t.o && llvm-dwarfdump %t.o | FileCheck %s --check-prefixes=CHECK,PROMOTED
; RUN: llvm-as < %s | iselc -target=x86_64 -filetype=obj -o %t.o && llvm-dwarfdump %t.o | FileCheck %s --check-prefixes=CHECK,PROMOTED
; With the IR left as it is, the back end salvages the dead value itself.
; RUN: iselc -target=x86_64 -disable-optimization=sroa,dce,gvn -filetype=obj %s -o %t.o && llvm-dwarfdump %t.o | FileCheck %s --check-prefixes=CHECK,KEPT

; CHECK:      DW_AT_name ("split")
; CHECK:      DW_OP_reg5 RDI, DW_OP_piece 0x8, DW_OP_reg4 RSI, DW_OP_piece 0x8
; CHECK:      DW_AT_name ("halves")
; CHECK:      DW_OP_piece 0x4, DW_OP_reg1 RDX, DW_OP_piece 0x4, DW_OP_lit6, DW_OP_stack_value, DW_OP_piece 0x4, DW_OP_piece 0x4
; CHECK:      DW_AT_name ("sum")
; CHECK:      DW_OP_breg1 RDX+0, DW_OP_breg2 RCX+0, DW_OP_plus, DW_OP_stack_value

; The top half of the register may hold anything.
; CHECK:      DW_AT_name ("shifted")
; CHECK:      DW_OP_breg1 RDX+0, DW_OP_lit2, DW_OP_swap, DW_OP_consts +32, DW_OP_shl, DW_OP_consts +32, DW_OP_shra, DW_OP_swap, DW_OP_shra
; CHECK:      DW_AT_name ("float")
; CHECK:      DW_OP_implicit_value 0x4 0x00 0x00 0xc0 0x3f

; CHECK:      DW_AT_name ("long")
; CHECK:      DW_OP_fbreg +0){{$}}

; No instruction computes this one.
; CHECK:      DW_AT_name ("unused")
; CHECK:      DW_OP_breg2 RCX+0, DW_OP_lit5, DW_OP_xor, DW_OP_stack_value

; Whether this comparison is signed cannot be told.
; CHECK:      DW_AT_name ("ordered")
; CHECK-NOT:  DW_AT_location

; The store of its value has been removed, so its memory does not have that. Once there is no
; memory, the record's own value holds.
; CHECK:      DW_AT_name ("stale")
; KEPT-NOT:   DW_AT_location
; PROMOTED:   DW_AT_location (DW_OP_lit1, DW_OP_stack_value)
; CHECK:      DW_TAG_call_site
; CHECK:      DW_AT_call_tail_call
define void @locations(i128 %wide, i32 %a, i32 %b, x86_fp80 %long) !dbg !4 {
  %memory = alloca i32, !DIAssignID !20
  call void @llvm.dbg.value(metadata i128 %wide, metadata !10, metadata !DIExpression()), !dbg !6
  call void @llvm.dbg.value(metadata i32 %a, metadata !11, metadata !DIExpression(DW_OP_LLVM_fragment, 32, 32)), !dbg !6
  call void @llvm.dbg.value(metadata i32 6, metadata !11, metadata !DIExpression(DW_OP_LLVM_fragment, 64, 32)), !dbg !6
  call void @llvm.dbg.value(metadata !DIArgList(i32 %a, i32 %b), metadata !12, metadata !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value)), !dbg !6
  call void @llvm.dbg.value(metadata i32 %a, metadata !13, metadata !DIExpression(DW_OP_constu, 2, DW_OP_shra, DW_OP_stack_value)), !dbg !6
  call void @llvm.dbg.value(metadata float 1.5, metadata !14, metadata !DIExpression()), !dbg !6
  call void @llvm.dbg.value(metadata x86_fp80 %long, metadata !18, metadata !DIExpression(DW_OP_LLVM_fragment, 0, 80)), !dbg !6
  %unused = xor i32 %b, 5
  call void @llvm.dbg.value(metadata i32 %unused, metadata !15, metadata !DIExpression()), !dbg !6
  call void @llvm.dbg.value(metadata !DIArgList(i32 %a, i32 %b), metadata !16, metadata !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_lt, DW_OP_stack_value)), !dbg !6
  call void @llvm.dbg.assign(metadata i32 1, metadata !17, metadata !DIExpression(), metadata !21, metadata ptr %memory, metadata !DIExpression()), !dbg !6
  %reloaded = load i32, ptr %memory ; which makes the function look unoptimised
  store volatile i32 0, ptr @sink, !dbg !6
  tail call void @next(), !dbg !6
  call void @llvm.dbg.value(metadata i32 0, metadata !12, metadata !DIExpression()), !dbg !6
  ret void, !dbg !6
}

@sink = dso_local global i32 0
declare void @next()
declare void @llvm.dbg.value(metadata, metadata, metadata)
declare void @llvm.dbg.assign(metadata, metadata, metadata, metadata, metadata, metadata)

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "locations.c", directory: "/source")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !{i32 7, !"Dwarf Version", i32 5}
!4 = distinct !DISubprogram(name: "locations", file: !1, line: 1, type: !5, spFlags: DISPFlagDefinition, unit: !0)
!5 = !DISubroutineType(types: !{})
!6 = !DILocation(line: 2, scope: !4)
!7 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!8 = !DIBasicType(name: "wide", size: 128, encoding: DW_ATE_signed)
!10 = !DILocalVariable(name: "split", scope: !4, type: !8)
!11 = !DILocalVariable(name: "halves", scope: !4, type: !8)
!12 = !DILocalVariable(name: "sum", scope: !4, type: !7)
!13 = !DILocalVariable(name: "shifted", scope: !4, type: !7)
!14 = !DILocalVariable(name: "float", scope: !4, type: !DIBasicType(name: "real", size: 32, encoding: DW_ATE_float))
!15 = !DILocalVariable(name: "unused", scope: !4, type: !7)
!16 = !DILocalVariable(name: "ordered", scope: !4, type: !7)
!17 = !DILocalVariable(name: "stale", scope: !4, type: !7)
!18 = !DILocalVariable(name: "long", scope: !4, type: !DIBasicType(name: "long double", size: 128, encoding: DW_ATE_float))
!20 = distinct !DIAssignID()
!21 = distinct !DIAssignID()
