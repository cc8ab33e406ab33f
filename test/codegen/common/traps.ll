; RUN: check-each-target %s
declare void @report(i32)

; Each `nomerge` trap stays where it is, and shows the kind of its check where the target can.
; CHECK-LABEL:     {{^}}checks:
; X86_64-COUNT-2:  ud1l 200(%eax), %eax
; AARCH64-COUNT-2: brk #0x5500 + 200
; ARM-COUNT-2:     .inst 0xe7ffdefe
; PPC64LE-COUNT-2: {{^.}}trap
; RISCV64-COUNT-2: unimp
define void @checks(i1 %a, i1 %b) nounwind optsize {
  br i1 %a, label %first, label %next
first:
  call void @llvm.ubsantrap(i8 200) nomerge
  unreachable
next:
  br i1 %b, label %second, label %out
second:
  call void @llvm.ubsantrap(i8 200) nomerge
  unreachable
out:
  ret void
}

; CHECK-LABEL:   {{^}}calls:
; CHECK-COUNT-2: report
define void @calls(i1 %a, i1 %b) nounwind optsize {
  br i1 %a, label %first, label %next
first:
  call void @report(i32 1) nomerge
  unreachable
next:
  br i1 %b, label %second, label %out
second:
  call void @report(i32 1) nomerge
  unreachable
out:
  ret void
}

; A `noduplicate` call is made in one place, though a copy of it would save a jump.
; CHECK-LABEL: {{^}}single:
; CHECK:       report
; CHECK-NOT:   report
define void @single(i1 %a, ptr %first, ptr %second) nounwind {
  br i1 %a, label %left, label %right
left:
  store volatile i8 1, ptr %first
  br label %out
right:
  store volatile i16 2, ptr %second
  br label %out
out:
  tail call void @report(i32 1) noduplicate
  ret void
}

; CHECK-LABEL: {{^}}handled:
; CHECK:       on_debug
; CHECK:       200
; CHECK:       on_check
define void @handled() nounwind {
  call void @llvm.debugtrap() "trap-func-name"="on_debug"
  call void @llvm.ubsantrap(i8 200) "trap-func-name"="on_check"
  unreachable
}
