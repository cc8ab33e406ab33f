; REQUIRES: x86_64
; RUN: iselc -target=x86_64 -verify-machineinstrs < %s | FileCheck %s
; RUN: sed 's/wanted) {/wanted) optsize {/' %s | iselc -target=x86_64 | FileCheck %s --check-prefix=SMALL
; RUN: %if native %{ iselc -verify-machineinstrs %s -o %t.s && gcc %t.s -o %t && %t %}

; A search among floats chooses its next bounds by branches, unless it is to be small.
; SMALL-LABEL: {{^}}search:
; SMALL:       cmov
; SMALL-LABEL: {{^}}last_over:
; CHECK-LABEL: {{^}}search:
; CHECK:       ucomisd
; CHECK-NOT:   cmov
; CHECK:       ret
define i64 @search(ptr %array, i64 %last, double %wanted) {
entry:
  br label %loop
loop:
  %low = phi i64 [ 0, %entry ], [ %low.next, %loop ]
  %high = phi i64 [ %last, %entry ], [ %high.next, %loop ]
  %sum = add i64 %low, %high
  %middle = lshr i64 %sum, 1
  %place = getelementptr double, ptr %array, i64 %middle
  %found = load double, ptr %place
  %is.over = fcmp ogt double %found, %wanted
  %high.next = select i1 %is.over, i64 %middle, i64 %high
  %low.next = select i1 %is.over, i64 %low, i64 %middle
  %width = sub i64 %high.next, %low.next
  %goes.on = icmp sgt i64 %width, 1
  br i1 %goes.on, label %loop, label %done
done:
  ret i64 %low.next
}

; Here no load waits for the choice, so it stays a conditional move.
; CHECK-LABEL: {{^}}last_over:
; CHECK:       cmov
define i64 @last_over(ptr %array, i64 %count, double %bound) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %best = phi i64 [ -1, %entry ], [ %better, %loop ]
  %place = getelementptr double, ptr %array, i64 %i
  %found = load double, ptr %place
  %is.over = fcmp ogt double %found, %bound
  %better = select i1 %is.over, i64 %i, i64 %best
  %next = add i64 %i, 1
  %goes.on = icmp ult i64 %next, %count
  br i1 %goes.on, label %loop, label %done
done:
  ret i64 %better
}

@numbers = constant [8 x double] [double 0.0, double 1.0, double 2.0, double 3.0, double 4.0, double 5.0, double 6.0,
                                  double 7.0]

; Nothing is over a NaN.
define i32 @main() {
  %two = call i64 @search(ptr @numbers, i64 7, double 2.5)
  %five = call i64 @search(ptr @numbers, i64 7, double 5.0)
  %six = call i64 @search(ptr @numbers, i64 7, double 0x7FF8000000000000)
  %a = xor i64 %two, 2
  %b = xor i64 %five, 5
  %c = xor i64 %six, 6
  %ab = or i64 %a, %b
  %all = or i64 %ab, %c
  %status = trunc i64 %all to i32
  ret i32 %status
}
