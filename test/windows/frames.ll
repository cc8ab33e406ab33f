; Each shape of frame can be unwound from every instruction.
; REQUIRES: wine
; RUN: rm -rf %t && mkdir %t && cd %t && x86_64-w64-mingw32-gcc -O1 -c %S/Inputs/stepper.c
; RUN: for flags in -O0 -O2 '-frame-pointer=all -x86-asm-syntax=intel' -stress-junk; do \
; RUN:   iselc -verify-machineinstrs -filetype=obj $flags %s -o frames.o && \
; RUN:   x86_64-w64-mingw32-gcc stepper.o frames.o -o frames.exe && \
; RUN:   run-in-wine frames.exe | FileCheck %s || exit 1; done

; CHECK:      1 9001, 1 9001, 0 9002, 1 9001, 1 9001, 1 9001, 1 9001, 1 9001, 1 9001, 1 9001, 1 9001, 1 9001,
; CHECK-SAME: 1 9001, 1 9001, 1 9001,
; CHECK-NEXT: 0 faults in {{[0-9][0-9][0-9]+}} steps
target triple = "x86_64-w64-windows-gnu"

@functions = constant [16 x ptr] [
  ptr @leaf, ptr @saves_everything, ptr @returns_early, ptr @jumps, ptr @jumps_indirectly, ptr @jumps_by_pointer,
  ptr @large, ptr @probes_inline, ptr @dynamic, ptr @realigned, ptr @clears_registers, ptr @calls_system_v,
  ptr @calls_preserving, ptr @keeps_chain, ptr @leaf_with_slots, ptr null]
@pointer = global ptr @leaf

define i64 @leaf(i64 %x) noinline {
  %next = add i64 %x, 1
  ret i64 %next
}

define weak i64 @replaceable(i64 %x) {
  %next = add i64 %x, 1
  ret i64 %next
}

define i64 @saves_everything(i64 %x) {
  call void asm sideeffect ".irp r, rbx, rsi, rdi, r12, r13, r14, r15\0Amov $$-1, %\\r\0A.endr\0A.irp n, 6, 7, 8, 15\0Apcmpeqb %xmm\\n, %xmm\\n\0A.endr",
      "~{rbx},~{rsi},~{rdi},~{r12},~{r13},~{r14},~{r15},~{xmm6},~{xmm7},~{xmm8},~{xmm15}"()
  %result = call i64 @leaf(i64 %x)
  ret i64 %result
}

; On another system, its prologue would move past the test.
define i64 @returns_early(i64 %x) {
  %is_zero = icmp eq i64 %x, 0
  br i1 %is_zero, label %early, label %late
early:
  ret i64 0
late:
  %once = call i64 @leaf(i64 %x)
  %twice = call i64 @leaf(i64 %once)
  ret i64 %twice
}

define i64 @jumps(i64 %x) {
  call i64 @saves_everything(i64 %x)
  %result = musttail call i64 @leaf(i64 %x)
  ret i64 %result
}

define i64 @jumps_indirectly(i64 %x) {
  call i64 @leaf(i64 %x)
  %callee = load volatile ptr, ptr @pointer
  %result = musttail call i64 %callee(i64 %x)
  ret i64 %result
}

define i64 @jumps_by_pointer(i64 %x) {
  call i64 @leaf(i64 %x)
  %result = musttail call i64 @replaceable(i64 %x)
  ret i64 %result
}

define i64 @large(i64 %x) {
  %area = alloca [70000 x i8]
  store volatile i64 %x, ptr %area
  call void asm sideeffect "pcmpeqb %xmm6, %xmm6", "~{xmm6}"()
  %result = call i64 @leaf(i64 %x)
  ret i64 %result
}

; Its argument is in a register that the routine for probes may overwrite.
define i64 @with_chain(ptr nest %chain) noinline {
  %area = alloca [200000 x i8]
  store volatile ptr %chain, ptr %area
  %x = load volatile i64, ptr %area
  %result = call i64 @leaf(i64 %x)
  ret i64 %result
}

define i64 @probes_inline(i64 %x) {
  %chain = inttoptr i64 %x to ptr
  %result = call i64 @with_chain(ptr nest %chain)
  ret i64 %result
}

define i64 @dynamic(i64 %x) {
  %count = add i64 %x, 1
  %area = alloca i64, i64 %count
  store volatile i64 %x, ptr %area
  call void asm sideeffect "pcmpeqb %xmm7, %xmm7\0Amov $$-1, %rbx", "~{xmm7},~{rbx}"()
  %result = call i64 @leaf(i64 %x)
  ret i64 %result
}

define i64 @realigned(i64 %x) alignstack(64) {
  %area = alloca i64, align 128
  store volatile i64 %x, ptr %area
  call void asm sideeffect "pcmpeqb %xmm7, %xmm7", "~{xmm7}"()
  %result = call i64 @leaf(i64 %x)
  ret i64 %result
}

define i64 @clears_registers(i64 %x) "zero-call-used-regs"="all" {
  call i64 @leaf(i64 %x)
  %result = add i64 %x, 1
  ret i64 %result
}

define x86_64_sysvcc i64 @system_v(i64 %x) noinline {
  call void asm sideeffect "pcmpeqb %xmm9, %xmm9\0Amov $$-1, %rsi", "~{xmm9},~{rsi}"()
  %result = call i64 @leaf(i64 %x)
  ret i64 %result
}

define i64 @calls_system_v(i64 %x) {
  %result = call x86_64_sysvcc i64 @system_v(i64 %x)
  ret i64 %result
}

define preserve_mostcc i64 @preserving(i64 %x) noinline {
  %result = call i64 @leaf(i64 %x)
  ret i64 %result
}

define i64 @calls_preserving(i64 %x) {
  %result = call preserve_mostcc i64 @preserving(i64 %x)
  ret i64 %result
}

define i64 @keeps_chain(i64 %x) {
  %frame = call ptr @llvm.frameaddress.p0(i32 0)
  call void asm sideeffect "", "r"(ptr %frame)
  %result = call i64 @leaf(i64 %x)
  ret i64 %result
}

; There is no red zone, so a handler that runs on this stack leaves its slot alone.
define i64 @leaf_with_slots(i64 %x) {
  %slot = alloca i64
  store volatile i64 %x, ptr %slot
  %again = load volatile i64, ptr %slot
  %result = add i64 %again, 1
  ret i64 %result
}
