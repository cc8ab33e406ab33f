; Calls with deopt state whose arguments and results take the less common ways.
; RUN: for-each-target 'for flags in -O0 -O2 -use-registers-for-deopt-values; do \
; RUN:   read-stack-maps %s $flags | FileCheck %s; done'

%large = type { i64, i64, i64, i64, i64, i64, i64, i64, i64, double }
declare %large @returns_in_memory(ptr byval([40 x i32]))
declare i32 @variadic(ptr, ...)
declare i32 @personality(...)
declare { i32, double } @llvm.experimental.deoptimize.sl_i32f64s(...)

; The reference has a pair as well. An integer with the same bits has a place of its own.
; CHECK-LABEL: Record ID: 2882400015,
; CHECK-NEXT:  7 locations:
; CHECK:       #4: Indirect [[REFERENCE:.*]], size
; CHECK-NOT:   [[REFERENCE]]
; CHECK:       #6: Indirect [[REFERENCE]], size
; CHECK-NEXT:  #7: Indirect [[REFERENCE]], size
define i64 @invokes(ptr addrspace(1) %object, ptr %memory) gc "statepoint-example" personality ptr @personality {
  %bits = ptrtoint ptr addrspace(1) %object to i64
  %result = invoke %large @returns_in_memory(ptr byval([40 x i32]) %memory)
      [ "deopt"(ptr addrspace(1) %object, i64 %bits) ] to label %normal unwind label %pad
normal:
  %member = extractvalue %large %result, 8
  ret i64 %member
pad:
  landingpad token cleanup
  ret i64 %bits
}

; CHECK-LABEL: Record ID: 5,
; CHECK-NEXT:  3 locations:
; CHECK-LABEL: Record ID: 6,
; CHECK-NEXT:  4 locations:
; CHECK:       #4: Constant 9,
define { i32, double } @gives_up(double %x) {
  call i32 (ptr, ...) @variadic(ptr null, double %x) "statepoint-id"="5" "statepoint-num-patch-bytes"="16" [ "deopt"() ]
  %result = call { i32, double } (...) @llvm.experimental.deoptimize.sl_i32f64s(double %x, i8 3) "statepoint-id"="6"
      [ "deopt"(i32 9) ]
  ret { i32, double } %result
}
