; REQUIRES: x86_64
; RUN: iselc -target=x86_64 -mcpu=x86-64-v3 -verify-machineinstrs < %s | FileCheck %s --implicit-check-not=mm0
; Features and attributes that forbid or reserve something.

declare void @use(ptr)

; CHECK-LABEL: {{^}}atomic_pair:
; CHECK:       cmpxchg16b
define i128 @atomic_pair(ptr %p) nounwind noimplicitfloat {
  %pair = load atomic i128, ptr %p monotonic, align 16
  ret i128 %pair
}

; The va_list says that the vector registers are used up.
; CHECK-LABEL: {{^}}variadic:
; CHECK:       {{\$176|\$755914244104}}
define void @variadic(i32 %n, ...) nounwind noimplicitfloat {
  %list = alloca [3 x i64]
  call void @llvm.va_start.p0(ptr %list)
  call void @use(ptr %list)
  ret void
}

; CHECK-LABEL: {{^}}reserved:
; CHECK-NOT:   r14
; CHECK:       ret
define i64 @reserved(i64 %a, i64 %b) nounwind "target-features"="+reserve-r14" {
  call void @use(ptr null)
  %sum = add i64 %a, %b
  ret i64 %sum
}
