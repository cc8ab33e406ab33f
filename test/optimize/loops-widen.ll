; Widening induction variables.
; RUN: iselc -mtriple=x86_64-linux-gnu -optimize-ir -verify-machineinstrs -print-before=build %s -o /dev/null 2>&1 | FileCheck %s

; CHECK-LABEL: @widens(
; CHECK: phi i64
; CHECK-NOT: sext
; CHECK: icmp slt i64
; CHECK: ret i32
define i32 @widens(ptr %p, i32 %start, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %start, %entry ], [ %next, %loop ]
  %sum = sub nsw i32 %i, %n
  %index = sext i32 %sum to i64
  %at = getelementptr i32, ptr %p, i64 %index
  store i32 %i, ptr %at
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %next
}

; CHECK-LABEL: @index_wraps(
; CHECK: phi i32
; CHECK: {{[sz]}}ext
define i32 @index_wraps(ptr %p, i32 %start, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %start, %entry ], [ %next, %loop ]
  %sum = sub i32 %i, %n
  %index = sext i32 %sum to i64
  %at = getelementptr i32, ptr %p, i64 %index
  store i32 %i, ptr %at
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %next
}

; CHECK-LABEL: @counter_wraps(
; CHECK: phi i32
; CHECK: {{[sz]}}ext
define i32 @counter_wraps(ptr %p, i32 %start, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %start, %entry ], [ %next, %loop ]
  %index = sext i32 %i to i64
  %at = getelementptr i32, ptr %p, i64 %index
  store i32 %i, ptr %at
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %next
}

; CHECK-LABEL: @may_be_negative(
; CHECK: phi i32
; CHECK: {{[sz]}}ext
define i32 @may_be_negative(ptr %p, i32 %start, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %start, %entry ], [ %next, %loop ]
  %index = zext i32 %i to i64
  %at = getelementptr i32, ptr %p, i64 %index
  store i32 %i, ptr %at
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %next
}

; After an overflow the frozen index is still a 32-bit number.
; CHECK-LABEL: @frozen(
; CHECK: phi i32
; CHECK: {{[sz]}}ext
define i32 @frozen(ptr %p, i32 %start, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [ %start, %entry ], [ %next, %loop ]
  %raw = add nsw i32 %i, %n
  %sum = freeze i32 %raw
  %index = sext i32 %sum to i64
  %at = getelementptr i32, ptr %p, i64 %index
  store i32 %i, ptr %at
  %next = add nsw i32 %i, 1
  %more = icmp slt i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %next
}
