; What inlining must neither drop nor add.
; RUN: iselc -mtriple=x86_64-linux-gnu -optimize-ir -verify-machineinstrs %s -o - | FileCheck %s
; RUN: iselc -mtriple=x86_64-linux-gnu -optimize-ir -verify-machineinstrs -O0 %s -o - | FileCheck %s --check-prefix=ALWAYS

declare void @use(ptr)
declare void @llvm.gcroot(ptr, ptr)
declare void @llvm.localescape(...)

define internal void @branches(ptr %p) alwaysinline {
  %is_null = icmp eq ptr %p, null
  br i1 %is_null, label %done, label %calls
calls:
  tail call void @use(ptr %p)
  br label %done
done:
  ret void
}

; The alloca and its escape must stay in the entry block, which inlining cuts.
; CHECK-LABEL: escapes_after_call:
; CHECK-NOT: branches
; CHECK: .size
define void @escapes_after_call(ptr %p) {
  call void @branches(ptr %p)
  %local = alloca ptr
  call void (...) @llvm.localescape(ptr %local)
  call void @use(ptr %local)
  ret void
}

define internal void @branches_in_gc(ptr %p) alwaysinline gc "shadow-stack" {
  call void @branches(ptr %p)
  ret void
}

; CHECK-LABEL: roots_after_call:
; CHECK: llvm_gc_root_chain
define void @roots_after_call(ptr %p) gc "shadow-stack" {
  call void @branches_in_gc(ptr %p)
  %root = alloca ptr
  call void @llvm.gcroot(ptr %root, ptr null)
  call void @use(ptr %root)
  ret void
}

; CHECK-LABEL: stays_a_tail_call:
; CHECK: j{{mp|ne}} use
define void @stays_a_tail_call(ptr %p) {
  tail call void @branches(ptr %p)
  ret void
}

; CHECK-LABEL: lends_its_local:
; CHECK: callq use
define void @lends_its_local() {
  %local = alloca i32
  call void @branches(ptr %local)
  ret void
}

define internal void @takes_a_copy(ptr byval(i32) %p) alwaysinline {
  call void @branches(ptr %p)
  ret void
}

; CHECK-LABEL: lends_a_copy:
; CHECK: callq use
define void @lends_a_copy(ptr %p) {
  tail call void @takes_a_copy(ptr byval(i32) %p)
  ret void
}

; A function without a stack protector may be the one that changes the guard.
; CHECK-LABEL: changes_the_guard:
; CHECK-NOT: %fs:40
; CHECK: callq protected
; CHECK-NOT: %fs:40
; CHECK: callq aligned
; CHECK: .size
define void @changes_the_guard() {
  call void @always_inlined_and_protected()
  call void @protected()
  call void @aligned()
  call void @use(ptr null)
  ret void
}

define internal void @always_inlined_and_protected() alwaysinline sspreq {
  %buffer = alloca [64 x i8]
  call void @use(ptr %buffer)
  ret void
}

define void @protected() sspstrong {
  %buffer = alloca [64 x i8]
  call void @use(ptr %buffer)
  ret void
}

define void @aligned() alignstack(64) {
  call void @use(ptr null)
  ret void
}

define internal void @probes() alwaysinline "probe-stack"="probe" {
  %buffer = alloca [100000 x i8]
  call void @use(ptr %buffer)
  ret void
}

; ALWAYS-LABEL: takes_on_probes:
; ALWAYS: callq probe{{(@PLT)?$}}
define void @takes_on_probes() {
  call void @probes()
  ret void
}

; No object defines @only_here, and the search for callees meets it before its caller.
define available_externally void @only_here() alwaysinline {
  call void @in_a_cycle()
  ret void
}

; ALWAYS-LABEL: in_a_cycle:
; ALWAYS-NOT: only_here
; ALWAYS: callq in_a_cycle
define void @in_a_cycle() noinline {
  call void @only_here()
  call void @use(ptr null)
  ret void
}
