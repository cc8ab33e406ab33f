; REQUIRES: x86_64, native
; RUN: iselc -target=x86_64 -relocation-model=pic -verify-machineinstrs %s -o %t.s
; RUN: FileCheck %s < %t.s

; Only the instruction endbr64 has its bytes.
; RUN: as %t.s -o %t.o
; RUN: llvm-objdump -d --disassemble-symbols=constants %t.o | FileCheck %s --check-prefix=BYTES
; BYTES:     endbr64
; BYTES-NOT: f3 0f 1e fa

; The program runs with a variable in place of the shadow stack's pointer.
; RUN: sed -e 's/rdsspq /movq shadow(%%rip), /' \
; RUN:     -e 's/incsspq \(.*\)/cmpq $255, \1; ja abort@PLT; .rept 8; addq \1, shadow(%%rip); .endr/' \
; RUN:     %t.s > %t.model.s
; RUN: cc %t.model.s -o %t && %t
@shadow = dso_local global i64 80000
@buffer = internal global [5 x ptr] zeroinitializer
@word = internal global i32 0

; CHECK-LABEL: {{^}}untracked:
; CHECK-NOT:   endbr64
; CHECK:       notrack callq *%r11
; CHECK:       notrack jmpq *%r11
define void @untracked(ptr %callee) nocf_check {
  call void %callee() nocf_check
  tail call void %callee() nocf_check
  ret void
}

define i64 @constants(i32 %a, i64 %b) noinline {
  store volatile i32 -98693133, ptr @word
  %sum = add i32 %a, -98693133
  %is_equal = icmp eq i32 %sum, -98693133
  %low = and i64 %b, 4196274163
  %mixed = xor i64 %low, 1074246185728
  %extended = add i64 %mixed, -98693133
  %result = select i1 %is_equal, i64 %extended, i64 0
  ret i64 %result
}

; It is 600 calls deeper than the setjmp.
define internal void @jump() noinline {
  store volatile i64 75200, ptr @shadow
  call void @llvm.eh.sjlj.longjmp(ptr @buffer)
  unreachable
}

define i32 @main() {
  %frame = call ptr @llvm.frameaddress.p0(i32 0)
  store ptr %frame, ptr @buffer
  %stack = call ptr @llvm.stacksave.p0()
  store ptr %stack, ptr getelementptr (ptr, ptr @buffer, i32 2)
  %jumped = call i32 @llvm.eh.sjlj.setjmp(ptr @buffer)
  %is_direct = icmp eq i32 %jumped, 0
  br i1 %is_direct, label %direct, label %back
direct:
  call void @jump()
  unreachable
back:
  %depth = load volatile i64, ptr @shadow
  %value = call i64 @constants(i32 0, i64 -1)
  %sum = add i64 %depth, %value
  %wrong = icmp ne i64 %sum, 1077469594982
  %status = zext i1 %wrong to i32
  ret i32 %status
}

!llvm.module.flags = !{!0, !1}
!0 = !{i32 8, !"cf-protection-return", i32 1}
!1 = !{i32 8, !"cf-protection-branch", i32 1}
