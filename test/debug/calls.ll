; RUN: for-each-target 'iselc -target=$TARGET -emit-call-site-info -debug-entry-values -filetype=obj %s -o %t.o; \
; RUN:   signs=; [ $TARGET != riscv64 ] || signs=", DW_OP_consts +32, DW_OP_shl, DW_OP_consts +32, DW_OP_shra"; \
; RUN:   llvm-dwarfdump %t.o | FileCheck %s -DSIGNS="$signs"'
; RUN: for-each-target 'iselc -target=$TARGET -dwarf-version=4 -filetype=obj %s -o %t.o; \
; RUN:   llvm-dwarfdump %t.o | FileCheck %s --check-prefix=GNU'
; RUN: for-each-target 'iselc -target=$TARGET -O0 -filetype=obj %s -o %t.o; \
; RUN:   llvm-dwarfdump %t.o | FileCheck %s --check-prefix=UNOPTIMISED --implicit-check-not=call_site'

@counter = external thread_local global i32
declare void @take(i32, i32, i32, ptr)

; UNOPTIMISED: DW_AT_name ("calls")

; CHECK:      DW_AT_name ("calls")
; CHECK:      DW_AT_call_all_calls

; The argument is in its register, and in the end is known only from this function's own caller.
; CHECK:      DW_AT_name ("dead")
; CHECK:      DW_AT_location
; CHECK-NEXT: DW_OP_reg[[ARRIVAL:[0-9]+]]
; CHECK-NEXT: DW_OP_entry_value(DW_OP_reg[[ARRIVAL]] {{.*}}), DW_OP_stack_value)

; A constant, a preserved register, an offset from that, and an address in the frame.
; CHECK:      DW_TAG_call_site
; CHECK-NEXT: DW_AT_call_origin ({{.*}} "take")
; CHECK-NEXT: DW_AT_call_return_pc
; CHECK:      DW_AT_call_value (DW_OP_lit7)
; CHECK:      DW_AT_call_value ([[KEPT:DW_OP_breg[0-9]+ [A-Z0-9]+]]+0)
; CHECK:      DW_AT_call_value ([[KEPT]]+9[[SIGNS]])
; CHECK:      DW_AT_call_value (DW_OP_fbreg -{{[0-9]+}})

; CHECK:      DW_TAG_call_site
; CHECK-NEXT: DW_AT_call_return_pc
; CHECK-NEXT: DW_AT_call_target (DW_OP_breg

; GNU:        DW_AT_GNU_all_call_sites
; GNU:        DW_OP_GNU_entry_value
; GNU:        DW_TAG_GNU_call_site
; GNU-NEXT:   DW_AT_abstract_origin ({{.*}} "take")
; GNU-NEXT:   DW_AT_low_pc
; GNU:        DW_AT_GNU_call_site_value (DW_OP_lit7)
; GNU:        DW_AT_GNU_call_site_target
; GNU:        DW_AT_GNU_tail_call
define ptr @calls(i32 %dead, ptr %from) !dbg !4 {
  #dbg_value(i32 %dead, !6, !DIExpression(), !7)
  %local = alloca i32
  %kept = load volatile i32, ptr %from, !dbg !7
  %callee = load volatile ptr, ptr %from, !dbg !7
  %more = add i32 %kept, 9, !dbg !7
  call void @take(i32 7, i32 %kept, i32 %more, ptr %local), !dbg !7
  call void %callee(i32 %kept), !dbg !7
  ret ptr %callee, !dbg !7
}

; Nothing of the frame outlasts a tail call, so what was loaded cannot be given.
; CHECK:      DW_AT_name ("jumps")
; CHECK:      DW_AT_call_origin ({{.*}} "land")
; CHECK:      DW_AT_call_tail_call
; CHECK:      DW_TAG_call_site_parameter
; CHECK:      DW_AT_call_value (DW_OP_lit3)
; CHECK-NOT:  DW_TAG_call_site_parameter
define void @jumps(ptr %from) !dbg !8 {
  %loaded = load i32, ptr %from, !dbg !9
  tail call void @land(i32 3, i32 %loaded), !dbg !9
  ret void, !dbg !9
}

define hidden void @land(i32, i32) {
  ret void
}

; The call that finds a thread-local variable has no parameters, and patchpoints have no entries.
; CHECK:      DW_AT_name ("pseudo")
; CHECK:      DW_AT_call_all_tail_calls
; CHECK:      DW_TAG_call_site{{$}}
; CHECK-NOT:  DW_TAG_call_site
define i32 @pseudo() !dbg !10 {
  call void (i64, i32, ...) @llvm.experimental.stackmap(i64 1, i32 0, i32 5), !dbg !11
  call void (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.void(i64 2, i32 16, ptr null, i32 1, i32 5), !dbg !11
  %count = load i32, ptr @counter, !dbg !11
  ret i32 %count, !dbg !11
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "calls.c", directory: "/source")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !{i32 7, !"Dwarf Version", i32 5}
!4 = distinct !DISubprogram(name: "calls", file: !1, line: 1, type: !5, spFlags: DISPFlagDefinition, unit: !0)
!5 = !DISubroutineType(types: !{})
!6 = !DILocalVariable(name: "dead", arg: 1, scope: !4, type: !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed))
!7 = !DILocation(line: 2, scope: !4)
!8 = distinct !DISubprogram(name: "jumps", file: !1, line: 3, type: !5, spFlags: DISPFlagDefinition, unit: !0)
!9 = !DILocation(line: 4, scope: !8)
!10 = distinct !DISubprogram(name: "pseudo", file: !1, line: 5, type: !5, spFlags: DISPFlagDefinition, unit: !0)
!11 = !DILocation(line: 6, scope: !10)
