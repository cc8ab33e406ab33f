; REQUIRES: x86_64
; RUN: iselc -target=x86_64 -mattr=+avx2,+cx16 -verify-machineinstrs < %s | FileCheck %s
; RUN: iselc -target=x86_64 -mattr=+avx2,+cx16 -verify-machineinstrs -O0 < %s | FileCheck %s
; RUN: iselc -target=x86_64 -mattr=+avx2,+cx16 -x86-asm-syntax=intel -filetype=obj %s -o %t.o
; RUN: not iselc -target=x86_64 < %s 2>&1 | FileCheck %s --check-prefix=REFUSED

@counter = internal addrspace(256) global i32 0

; CHECK-LABEL: each:
; CHECK:       %gs:counter(%rip)
; CHECK:       %fs:40
; CHECK:       %ss:8(%r
define void @each(ptr addrspace(258) %p) {
  store volatile i32 1, ptr addrspace(256) @counter
  %guard = load volatile i64, ptr addrspace(257) inttoptr (i64 40 to ptr addrspace(257))
  %next = getelementptr i8, ptr addrspace(258) %p, i64 8
  store volatile i64 %guard, ptr addrspace(258) %next
  ret void
}

; Accesses with the same offset in different spaces are neither shared nor merged.
; CHECK-LABEL: apart:
; CHECK-DAG:   %gs:(%r
; CHECK-DAG:   %fs:(%r
; CHECK-DAG:   {{ }}(%r
; CHECK-DAG:   movl $1, %gs:(%r
; CHECK-DAG:   movl $2, 4(%r
define i32 @apart(ptr %p) {
  %gs = addrspacecast ptr %p to ptr addrspace(256)
  %fs = addrspacecast ptr %p to ptr addrspace(257)
  %a = load i32, ptr addrspace(256) %gs
  %b = load i32, ptr addrspace(257) %fs
  %c = load i32, ptr %p
  %ab = add i32 %a, %b
  %sum = add i32 %ab, %c
  %next = getelementptr i8, ptr %p, i64 4
  store i32 1, ptr addrspace(256) %gs
  store i32 2, ptr %next
  ret i32 %sum
}

; CHECK-LABEL: move:
; CHECK-NOT:   memmove
; CHECK:       movzbl %fs:(
; CHECK:       movb {{.*}}, %fs:(
define void @move(ptr addrspace(257) %to, ptr addrspace(257) %from, i64 %size) {
  call void @llvm.memmove.p257.p257.i64(ptr addrspace(257) %to, ptr addrspace(257) %from, i64 %size, i1 false)
  ret void
}

; CHECK-LABEL:   masked:
; CHECK-COUNT-4: %gs:
; CHECK-COUNT-2: %fs:
; CHECK:         prefetcht0 %gs:
define void @masked(ptr addrspace(256) %p, <2 x ptr addrspace(257)> %places, <4 x i1> %m, <2 x i1> %n) {
  %four = call <4 x i32> @llvm.masked.load.v4i32.p256(ptr addrspace(256) align 4 %p, <4 x i1> %m, <4 x i32> zeroinitializer)
  %two = bitcast <4 x i32> %four to <2 x i64>
  call void @llvm.masked.scatter.v2i64.v2p257(<2 x i64> %two, <2 x ptr addrspace(257)> align 8 %places, <2 x i1> %n)
  call void @llvm.prefetch.p256(ptr addrspace(256) %p, i32 0, i32 3, i32 1)
  ret void
}

; A pointer that is only computed with is in no segment.
; CHECK-LABEL: mask:
; CHECK-NOT:   %gs
; CHECK:       .size mask
define ptr addrspace(256) @mask(ptr addrspace(256) %p) {
  %rounded = call ptr addrspace(256) @llvm.ptrmask.p256.i64(ptr addrspace(256) %p, i64 -16)
  ret ptr addrspace(256) %rounded
}

; CHECK-LABEL: pair:
; CHECK:       vmovdqa %gs:(
; REFUSED:     :[[#@LINE+2]]:{{[0-9]+}}: error: an atomic access in a segment that needs libatomic
define i128 @pair(ptr addrspace(256) %p) {
  %both = load atomic i128, ptr addrspace(256) %p acquire, align 16
  ret i128 %both
}
