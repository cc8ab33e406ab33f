; REQUIRES: aarch64, arm
; With +strict-align, no access is wider than the alignment that the IR promised. Here that is one
; byte, so every access but those of the stack is of a byte.
; RUN: for-each-target 'case $TARGET in aarch64 | arm) for level in 0 2; do \
; RUN:   iselc -target=$TARGET -O$level -mattr=+neon,+strict-align -verify-machineinstrs %s -o %t.s; \
; RUN:   grep -E "^[[:space:]]v?(ld|st)" %t.s | grep -vE "\[(sp|pc|x16)|[[:space:]]sp|, \.L" > %t.accesses; \
; RUN:   test $(wc -l < %t.accesses) -gt 150; \
; RUN:   not grep -vE "^[[:space:]](ldu?rs?b|stu?rb)" %t.accesses; \
; RUN: done; esac'
; RISC-V is so unless a feature says otherwise.
; RUN: %if riscv64 %{ for level in 0 2; do iselc -target=riscv64 -O$level -verify-machineinstrs %s -o %t.s && \
; RUN:   grep -E "^[[:space:]]f?[ls][bhwd]u? .*\(" %t.s | grep -v "(sp)" > %t.accesses && \
; RUN:   test $(wc -l < %t.accesses) -gt 150 && not grep -vE "^[[:space:]][ls]b" %t.accesses || exit 1; done %}
; What is aligned stays whole.
; RUN: echo 'define i64 @f(ptr %%p) { %%x = load i64, ptr %%p, align 8 ret i64 %%x }' \
; RUN:   | iselc -target=aarch64 -mattr=+strict-align | grep -F 'ldr x0, [x0]'

define void @scalars(ptr %p, ptr %q) {
  %a = load i16, ptr %p, align 1
  store volatile i16 %a, ptr %q, align 1
  %b = load volatile i64, ptr %p, align 1
  store i64 %b, ptr %q, align 1
  %c = load double, ptr %p, align 1
  %d = fadd double %c, %c
  store double %d, ptr %q, align 1
  %e = load i56, ptr %p, align 1
  store i56 %e, ptr %q, align 1
  ret void
}

define void @vectors(ptr %p, ptr %q) {
  %a = load <7 x i32>, ptr %p, align 1
  %b = add <7 x i32> %a, %a
  store <7 x i32> %b, ptr %q, align 1
  ret void
}

define void @interleaved(ptr %p, ptr %q) {
  %all = load <8 x i32>, ptr %p, align 1
  %even = shufflevector <8 x i32> %all, <8 x i32> poison, <4 x i32> <i32 0, i32 2, i32 4, i32 6>
  %odd = shufflevector <8 x i32> %all, <8 x i32> poison, <4 x i32> <i32 1, i32 3, i32 5, i32 7>
  %sum = add <4 x i32> %even, %odd
  store <4 x i32> %sum, ptr %q, align 1
  ret void
}

define void @blocks(ptr %p, ptr %q) {
  call void @llvm.memcpy.p0.p0.i32(ptr %p, ptr %q, i32 7, i1 false)
  call void @llvm.memset.p0.i32(ptr %q, i8 0, i32 6, i1 false)
  ret void
}

declare i32 @memcmp(ptr, ptr, i64)

define i1 @compare(ptr %p, ptr %q) {
  %order = call i32 @memcmp(ptr %p, ptr %q, i64 8)
  %same = icmp eq i32 %order, 0
  ret i1 %same
}

define i16 @neighbours(ptr %p) {
  %next = getelementptr i8, ptr %p, i32 1
  %low = load i8, ptr %p
  %high = load i8, ptr %next
  %wide_low = zext i8 %low to i16
  %wide_high = zext i8 %high to i16
  %shifted = shl i16 %wide_high, 8
  %both = or i16 %wide_low, %shifted
  store i8 1, ptr %p
  store i8 2, ptr %next
  ret i16 %both
}
