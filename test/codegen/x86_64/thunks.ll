; REQUIRES: x86_64
; RUN: iselc -target=x86_64 -relocation-model=pic -verify-machineinstrs < %s \
; RUN:   | FileCheck %s --implicit-check-not='{{(call|jmp)q? \*}}'
; RUN: iselc -target=x86_64 -relocation-model=pic -filetype=obj %s -o %t.o
; RUN: llvm-objdump -dr %t.o > %t.code
; RUN: iselc -target=x86_64 -relocation-model=pic -filetype=obj -x86-asm-syntax=intel %s -o %t.o
; RUN: llvm-objdump -dr %t.o | diff %t.code -
declare void @eager() nonlazybind

; The checks come right before the call, as a kernel expects when it decodes or patches them.
; CHECK:      {{^}}__cfi_kernel:
; CHECK-NEXT: .rept 11
; CHECK-NEXT: nop
; CHECK-NEXT: .endr
; CHECK-NEXT: movl $7, %eax
; CHECK-NEXT: {{^}}kernel:
; CHECK:      movl $4294967295, %r10d
; CHECK-NEXT: addl -4(%r11), %r10d
; CHECK-NEXT: je [[PASSED:.L.*]]
; CHECK-NEXT: [[TRAP:.L.*]]:
; CHECK-NEXT: ud2
; CHECK-NEXT: .kcfi_traps
; CHECK-NEXT: .long [[TRAP]]
; CHECK:      [[PASSED]]:
; CHECK-NEXT: cs
; CHECK-NEXT: callq __x86_indirect_thunk_r11
; CHECK:      movq eager@GOTPCREL(%rip), %r11
; CHECK-NEXT: cs
; CHECK-NEXT: callq __x86_indirect_thunk_r11
; CHECK:      cs
; CHECK-NEXT: jmp __x86_return_thunk
define void @kernel(ptr %callee) fn_ret_thunk_extern
    "target-features"="+retpoline,+retpoline-external-thunk" !kcfi_type !1 {
  call void %callee() ["kcfi"(i32 1)]
  call void @eager()
  ret void
}

; CHECK-LABEL: {{^}}straight_line:
; CHECK:       retq
; CHECK-NEXT:  int3
define void @straight_line() "target-features"="+harden-sls-ret" {
  ret void
}

; CHECK-LABEL: {{^}}own:
; CHECK:       jmp __llvm_retpoline_r11
; CHECK-LABEL: {{^}}__llvm_retpoline_r11:
; CHECK-NEXT:  callq [[LEAVE:.L.*]]
; CHECK-NEXT:  [[CAPTURE:.L.*]]:
; CHECK-NEXT:  pause
; CHECK-NEXT:  lfence
; CHECK-NEXT:  jmp [[CAPTURE]]
; CHECK-NEXT:  [[LEAVE]]:
; CHECK-NEXT:  movq %r11, (%rsp)
; CHECK-NEXT:  retq
define void @own(ptr %callee) "target-features"="+retpoline" {
  tail call void %callee()
  ret void
}

!llvm.module.flags = !{!0}
!0 = !{i32 4, !"indirect_branch_cs_prefix", i32 1}
!1 = !{i32 7}
