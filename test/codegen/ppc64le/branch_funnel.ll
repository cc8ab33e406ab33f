; A jump to another module may change r2, which a funnel's caller need not restore.
; REQUIRES: ppc64le
; RUN: not iselc -target=ppc64le < %s 2>&1 | FileCheck %s
; CHECK: error: a branch funnel to a function that may be in another module is not supported

@table = global ptr null
declare void @elsewhere()

define void @funnel(ptr nest %selector, ...) {
  musttail call void (...) @llvm.icall.branch.funnel(ptr %selector, ptr @table, ptr @elsewhere, ...)
  ret void
}
