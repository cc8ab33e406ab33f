; RUN: iselc -O0 -insert-statepoints -gc-poll=poll -gc-poll-flag=stop -stop-after=statepoints %s -o - \
; RUN:   | FileCheck %s
; RUN: for-each-target 'for flags in -O0 -O2 -optimize-ir; do \
; RUN:   iselc -target=$TARGET $flags -insert-statepoints -gc-poll=poll -gc-poll-flag=stop \
; RUN:       -verify-gc-relocations -verify-machineinstrs %s -o - | FileCheck %s --check-prefix=KEPT; done'
; KEPT: {{^}}poll:

; RUN: not iselc -gc-poll=poll %s -o - 2>&1 | FileCheck %s --check-prefix=ALONE
; ALONE: error: -gc-poll needs -insert-statepoints
; RUN: not iselc -insert-statepoints -gc-poll=lost %s -o - 2>&1 | FileCheck %s --check-prefix=LOST
; LOST: error: -gc-poll=lost names nothing that this module declares
; RUN: not iselc -insert-statepoints -gc-poll=leaf %s -o - 2>&1 | FileCheck %s --check-prefix=LEAF
; LEAF: error: -gc-poll needs a function of type void () that may collect

@stop = external global i32
declare void @wait()

; CHECK-LABEL: define void @poll(
; CHECK-NOT: @stop
define internal void @poll() gc "statepoint-example" {
  br label %loop
loop:
  call void @wait()
  br label %loop
}

; CHECK-LABEL: define void @leaf(
; CHECK-NOT: @stop
define void @leaf() "gc-leaf-function" gc "statepoint-example" {
  br label %loop
loop:
  br label %loop
}

; Neither block of this cycle dominates the other.
; CHECK-LABEL: @irreducible(
; CHECK: load volatile i32, ptr @stop
; CHECK: statepoint({{.*}} @poll, {{.*}} [ "gc-live"(ptr addrspace(1) %v{{[0-9]+}}) ]
define void @irreducible(ptr addrspace(1) %object, i1 %which) gc "statepoint-example" {
  br i1 %which, label %left, label %right
left:
  store volatile i8 0, ptr addrspace(1) %object
  br label %right
right:
  store volatile i8 1, ptr addrspace(1) %object
  br label %left
}

; CHECK-LABEL: @computed(
; CHECK: load volatile i32, ptr @stop
; CHECK-DAG: @poll
; CHECK-DAG: indirectbr
define void @computed(ptr %address) gc "statepoint-example" {
  br label %loop
loop:
  indirectbr ptr %address, [label %loop]
}

; CHECK-LABEL: @jumps(
; CHECK: load volatile i32, ptr @stop
; CHECK-DAG: @poll
; CHECK-DAG: musttail call
define internal void @jumps(ptr addrspace(1) %object) gc "statepoint-example" {
  musttail call void @jumps(ptr addrspace(1) %object)
  ret void
}
