; An i32 is sign-extended wherever all 64 bits are read, and only if nothing has done that already.
; REQUIRES: riscv64
; RUN: iselc -target=riscv64 -verify-machineinstrs < %s | FileCheck %s --implicit-check-not=sext.w

declare signext i32 @extended()
declare i32 @plain()
declare void @take(i32 signext)
declare void @take_plain(i32)

; Arguments, results of calls, loads, sums and their logical combinations all arrive extended.
; CHECK-LABEL: {{^}}free:
define signext i32 @free(i32 signext %limit, ptr %p) {
entry:
  %first = call signext i32 @extended()
  br label %loop
loop:
  %i = phi i32 [ %first, %entry ], [ %next, %loop ]
  %item = load volatile i32, ptr %p
  %mixed = xor i32 %item, %i
  call void @take(i32 signext %mixed)
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %limit
  br i1 %more, label %loop, label %done
done:
  ret i32 %i
}

; CHECK-LABEL: {{^}}index:
; CHECK-NOT:   srli
; CHECK:       slli {{.*}}, 2
define ptr @index(ptr %base, i32 signext %i) {
  %wide = zext nneg i32 %i to i64
  %address = getelementptr i32, ptr %base, i64 %wide
  ret ptr %address
}

; The difference of two words is zero just when they are equal, whatever lies above them.
; CHECK-LABEL: {{^}}equal:
; CHECK:       subw
; CHECK-NEXT:  seqz
define zeroext i1 @equal(i32 %a, i32 %b) {
  %same = icmp eq i32 %a, %b
  ret i1 %same
}

; CHECK-LABEL: {{^}}truncated:
; CHECK:       sext.w a0, a0
define signext i32 @truncated(i64 %x) {
  %low = trunc i64 %x to i32
  ret i32 %low
}

; CHECK-LABEL:   {{^}}unpromised:
; CHECK-COUNT-2: sext.w
; CHECK-NEXT:    slt
define zeroext i1 @unpromised(i32 %a) {
  %b = call i32 @plain()
  %less = icmp slt i32 %a, %b
  ret i1 %less
}

; Zeros above a word are not its sign.
; CHECK-LABEL: {{^}}zero_extended:
; CHECK:       sext.w a0, a0
define signext i32 @zero_extended(i32 zeroext %x) {
  ret i32 %x
}

; CHECK-LABEL: {{^}}from_assembly:
; CHECK:       sext.w a0,
define signext i32 @from_assembly() {
  %x = call i32 asm "li $0, 0x80000000", "=r"()
  ret i32 %x
}

; One way into the block is enough to need it.
; CHECK-LABEL: {{^}}one_way:
; CHECK:       sext.w
define signext i32 @one_way(i1 %which, i32 signext %a, i64 %b) {
  %low = trunc i64 %b to i32
  %either = select i1 %which, i32 %a, i32 %low
  ret i32 %either
}

; A mask with anything above it spoils the extension of a word that may be negative.
; CHECK-LABEL: {{^}}masked_in_loop:
; CHECK:       sext.w a0,
define signext i32 @masked_in_loop(i32 signext %first, ptr %p) {
entry:
  br label %loop
loop:
  %bits = phi i32 [ %first, %entry ], [ %fewer, %loop ]
  %wide = load volatile i64, ptr %p
  %mask = trunc i64 %wide to i32
  %fewer = and i32 %bits, %mask
  %more = icmp sgt i64 %wide, 0
  br i1 %more, label %loop, label %done
done:
  ret i32 %bits
}

; C code counts on it even where the IR does not ask, and libgcc does so for an unsigned word.
; CHECK-LABEL: {{^}}for_c:
; CHECK:       sext.w a0, a0
; CHECK:       call take_plain
define void @for_c(i64 %x) {
  %low = trunc i64 %x to i32
  call void @take_plain(i32 %low)
  ret void
}

; CHECK-LABEL: {{^}}for_library:
; CHECK:       sext.w a0, a0
; CHECK:       call __floatunsitf
define fp128 @for_library(i32 %x) {
  %real = uitofp i32 %x to fp128
  ret fp128 %real
}
