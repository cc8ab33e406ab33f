; There is one count register, so a block that branches to two loops sets it for only one of them.
; REQUIRES: ppc64le
; RUN: iselc -target=ppc64le -verify-machineinstrs < %s \
; RUN:   | FileCheck %s --implicit-check-not=mtctr --implicit-check-not=bdnz --implicit-check-not=bdz

; CHECK-LABEL: {{^}}either_loop:
; CHECK:       mtctr
; CHECK:       bdnz
define void @either_loop(i1 %which, i64 %first_count, i64 %second_count, ptr %place) {
entry:
  br i1 %which, label %first, label %second
first:
  %i = phi i64 [ %first_count, %entry ], [ %next_i, %first ]
  store volatile i32 1, ptr %place
  %next_i = add i64 %i, -1
  %first_repeats = icmp ne i64 %next_i, 0
  br i1 %first_repeats, label %first, label %done
second:
  %j = phi i64 [ %second_count, %entry ], [ %next_j, %second ]
  store volatile i32 2, ptr %place
  %next_j = add i64 %j, -1
  %second_repeats = icmp ne i64 %next_j, 0
  br i1 %second_repeats, label %second, label %done
done:
  ret void
}

; A loop that writes the count register, which is special register 9, cannot count in it.
; CHECK-LABEL: {{^}}writes_count:
; CHECK:       mtspr 9
define void @writes_count(i64 %count, i64 %value) {
entry:
  br label %loop
loop:
  %i = phi i64 [ %count, %entry ], [ %next, %loop ]
  call void @llvm.ppc.mtspr.i64(i32 9, i64 %value)
  %next = add i64 %i, -1
  %repeats = icmp ne i64 %next, 0
  br i1 %repeats, label %loop, label %done
done:
  ret void
}
