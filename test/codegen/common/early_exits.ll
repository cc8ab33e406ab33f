; RUN: check-each-target %s
; RUN: for-each-target 'iselc -target=$TARGET -verify-machineinstrs -stress-junk %s -o %t.s && $CC %t.s -o %t && $LAUNCH %t'

; An argument that is live across a call takes its callee-saved register after the early exit.
; CHECK-LABEL: {{^}}fib:
; X86_64-NOT:  push
; X86_64:      j{{[a-z]+}} .L
; AARCH64-NOT: sp
; AARCH64:     b.{{[a-z]+}} .L
; RISCV64-NOT: sp
; RISCV64:     b{{[a-z]+}} a{{.*}}.L
; PPC64LE-NOT: stdu
; PPC64LE:     cmp
; ARM-NOT:     push
; ARM:         cmp
define i32 @fib(i32 signext %n) {
  %is_small = icmp slt i32 %n, 2
  br i1 %is_small, label %done, label %recur
recur:
  %less1 = sub i32 %n, 1
  %a = call i32 @fib(i32 signext %less1)
  %less2 = sub i32 %n, 2
  %b = call i32 @fib(i32 signext %less2)
  %sum = add i32 %a, %b
  ret i32 %sum
done:
  ret i32 %n
}

; The same value is used before the first call, on a path with no call, in a loop, and by an edge.
define i32 @mixed(i32 signext %n, double %scale) {
entry:
  %twice = shl i32 %n, 1
  %is_zero = icmp eq i32 %n, 0
  br i1 %is_zero, label %done, label %choose
choose:
  %is_odd = trunc i32 %n to i1
  br i1 %is_odd, label %loop, label %once
once:
  %first = call i32 @fib(i32 signext %twice)
  %even = add i32 %first, %twice
  br label %done
loop:
  %left = phi i32 [ %n, %choose ], [ %fewer, %loop ]
  %total = phi double [ %scale, %choose ], [ %more, %loop ]
  %term = call i32 @fib(i32 signext %n)
  %real = sitofp i32 %term to double
  %scaled = fmul double %real, %scale
  %more = fadd double %total, %scaled
  %fewer = sub i32 %left, 1
  %goes_on = icmp ne i32 %fewer, 0
  br i1 %goes_on, label %loop, label %after
after:
  %odd = fptosi double %more to i32
  br label %done
done:
  %result = phi i32 [ %twice, %entry ], [ %even, %once ], [ %odd, %after ]
  ret i32 %result
}

define i32 @main() {
  %none = call i32 @mixed(i32 signext 0, double 1.0)
  %even = call i32 @mixed(i32 signext 4, double 1.0)
  %odd = call i32 @mixed(i32 signext 5, double 2.0)
  %a = xor i32 %even, 29
  %b = xor i32 %odd, 52
  %ab = or i32 %a, %b
  %all = or i32 %ab, %none
  ret i32 %all
}
