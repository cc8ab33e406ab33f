; A variable is never shown from memory that has missed a store, nor from a record that a store has outdated.
; REQUIRES: x86_64
; RUN: iselc -target=x86_64 -optimize-ir -verify-machineinstrs -filetype=obj %s -o %t.o && llvm-dwarfdump %t.o | FileCheck %s

; The store of 1 is dead. The second field is unknown until the store of 2.
; CHECK-LABEL: DW_AT_name ("declared")
; CHECK:       DW_AT_location
; CHECK-NEXT:    DW_OP_fbreg [[HOME:-[0-9]+]]{{$}}
; CHECK-NEXT:    DW_OP_fbreg [[HOME]], DW_OP_piece 0x4, DW_OP_piece 0x4{{$}}
; CHECK-NEXT:    DW_OP_fbreg [[HOME]])
define void @dead_store() !dbg !4 {
  %pair = alloca [2 x i32]
    #dbg_declare(ptr %pair, !5, !DIExpression(), !6)
  call void @use(ptr %pair), !dbg !6
  %second = getelementptr i8, ptr %pair, i32 4
  store i32 1, ptr %second, !dbg !6
  store i32 5, ptr @other, !dbg !6
  store i32 2, ptr %second, !dbg !6
  call void @use(ptr %pair), !dbg !6
  ret void, !dbg !6
}

; No #dbg_assign tells of the store in @sets. Once that is inlined, the variable is promoted.
; CHECK-LABEL: DW_AT_name ("assigned")
; CHECK:       DW_AT_location
; CHECK-NEXT:    DW_OP_lit3, DW_OP_stack_value
; CHECK-NEXT:    DW_OP_lit9, DW_OP_stack_value)
define void @untracked_store() !dbg !7 {
  %x = alloca i32, !DIAssignID !10
    #dbg_assign(i1 poison, !8, !DIExpression(), !10, ptr %x, !DIExpression(), !9)
  store i32 3, ptr %x, !DIAssignID !11
    #dbg_assign(i32 3, !8, !DIExpression(), !11, ptr %x, !DIExpression(), !9)
  call void @use(ptr null), !dbg !9
  call void @sets(ptr %x), !dbg !9
  call void @use(ptr null), !dbg !9
  ret void, !dbg !9
}

; The loop keeps the variable in a register, and stores it on the way out.
; CHECK-LABEL: DW_AT_name ("hoisted")
; CHECK:       DW_AT_location
; CHECK-NEXT:    DW_OP_fbreg [[HOME:-[0-9]+]]{{$}}
; CHECK-NEXT:    DW_OP_fbreg [[HOME]])
define void @promoted_in_loop(i32 %count) !dbg !12 {
  %sum = alloca i32
    #dbg_declare(ptr %sum, !13, !DIExpression(), !14)
  call void @use(ptr %sum), !dbg !14
  br label %loop, !dbg !14
loop:
  %i = phi i32 [0, %0], [%next, %loop]
  %old = load i32, ptr %sum, !dbg !14
  %new = xor i32 %old, %i, !dbg !14
  store i32 %new, ptr %sum, !dbg !14
  %next = add i32 %i, 1, !dbg !14
  %again = icmp ne i32 %next, %count, !dbg !14
  br i1 %again, label %loop, label %done, !dbg !14
done:
  call void @use(ptr %sum), !dbg !14
  ret void, !dbg !14
}

define internal void @sets(ptr %p) {
  store i32 9, ptr %p
  ret void
}

@other = dso_local global i32 0
declare void @use(ptr)

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "stale.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DISubroutineType(types: !{})
!4 = distinct !DISubprogram(name: "dead_store", file: !1, line: 1, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!5 = !DILocalVariable(name: "declared", scope: !4, type: !DIBasicType(name: "long", size: 64, encoding: DW_ATE_signed))
!6 = !DILocation(line: 2, scope: !4)
!7 = distinct !DISubprogram(name: "untracked_store", file: !1, line: 5, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!8 = !DILocalVariable(name: "assigned", scope: !7, type: !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed))
!9 = !DILocation(line: 6, scope: !7)
!10 = distinct !DIAssignID()
!11 = distinct !DIAssignID()
!12 = distinct !DISubprogram(name: "promoted_in_loop", file: !1, line: 8, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!13 = !DILocalVariable(name: "hoisted", scope: !12, type: !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed))
!14 = !DILocation(line: 9, scope: !12)
