; -optimize-ir drops what this module may leave out and does not need. Without it, all is kept.
; RUN: iselc -optimize-ir < %s | FileCheck %s --implicit-check-not=dead_
; RUN: iselc < %s | FileCheck %s --check-prefixes=CHECK,DEFAULT

; CHECK-DAG:   {{^}}exported:
; CHECK-DAG:   {{^}}in_table:
; CHECK-DAG:   {{^}}table:
; CHECK-DAG:   {{^}}listed_as_used:
; CHECK-DAG:   {{^}}weak_one:
; CHECK-DAG:   {{^}}group:
; CHECK-DAG:   {{^}}same_group:
; DEFAULT-DAG: {{^}}dead_inlined:
; DEFAULT-DAG: {{(call|bl).*}}dead_inlined
; DEFAULT-DAG: {{^}}dead_ping:
; DEFAULT-DAG: {{^}}dead_pong:
; DEFAULT-DAG: {{^}}dead_variable:

$group = comdat any

@table = internal global [2 x ptr] [ptr @in_table, ptr @group]
@dead_variable = internal global ptr @dead_ping
@listed_as_used = internal global i32 1
@llvm.used = appending global [1 x ptr] [ptr @listed_as_used], section "llvm.metadata"
@same_group = linkonce_odr global i32 2, comdat($group)

define ptr @exported() {
  %r = call ptr @dead_inlined()
  ret ptr %r
}

define internal ptr @dead_inlined() {
  ret ptr @table
}

define internal void @in_table() {
  ret void
}

define linkonce_odr void @group() comdat {
  ret void
}

define weak void @weak_one() {
  ret void
}

define internal void @dead_ping() noinline {
  call void @dead_pong()
  ret void
}

define linkonce_odr void @dead_pong() noinline {
  call void @dead_ping()
  ret void
}
