; What the shared passes do for code quality, as one target shows it.
; RUN: iselc -target=aarch64 -verify-machineinstrs %s -o - | FileCheck %s

declare void @use(i32, ptr)
declare void @other()

; CHECK-LABEL: merged_stores:
; CHECK-NOT: strb
; CHECK: str wzr, [x0]
; CHECK-NEXT: ret
define void @merged_stores(ptr %p) nounwind {
  %b = getelementptr i8, ptr %p, i64 1
  %c = getelementptr i8, ptr %p, i64 2
  store i8 0, ptr %p
  store i8 0, ptr %b
  store i16 0, ptr %c
  ret void
}

; A load between them may read the first.
; CHECK-LABEL: separated_stores:
; CHECK: strb wzr, [x0]
; CHECK: ldrb
; CHECK: strb wzr, [x0, #1]
define i8 @separated_stores(ptr %p, ptr %q) nounwind {
  %b = getelementptr i8, ptr %p, i64 1
  store i8 0, ptr %p
  %v = load i8, ptr %q
  store i8 0, ptr %b
  ret i8 %v
}

; CHECK-LABEL: signed_load:
; CHECK: ldrsh
; CHECK-NOT: sxth
; CHECK: .size
define float @signed_load(ptr %p) nounwind {
  %v = load i16, ptr %p
  %negative = icmp slt i16 %v, -7
  br i1 %negative, label %convert, label %zero
convert:
  %f = sitofp i16 %v to float
  ret float %f
zero:
  ret float 0.0
}

; The early way out needs no frame.
; CHECK-LABEL: shrink_wrapped:
; CHECK-NOT: sp
; CHECK: cb{{n?}}z x0
; CHECK: x30, [sp
; CHECK: bl other
define i32 @shrink_wrapped(ptr %p) nounwind {
  %null = icmp eq ptr %p, null
  br i1 %null, label %out, label %work
work:
  call void @other()
  ret i32 1
out:
  ret i32 0
}

; CHECK-LABEL: merged_tails:
; CHECK: bl use
; CHECK-NOT: bl use
; CHECK: .size
define void @merged_tails(i32 %k, ptr %p) nounwind {
  %is_one = icmp eq i32 %k, 1
  br i1 %is_one, label %one, label %next
next:
  %is_nine = icmp eq i32 %k, 9
  br i1 %is_nine, label %nine, label %out
one:
  call void @use(i32 10, ptr null)
  unreachable
nine:
  call void @use(i32 20, ptr null)
  unreachable
out:
  ret void
}

; The constant is made once, before the loop.
; CHECK-LABEL: hoisted_constant:
; CHECK: movk
; CHECK: [[LOOP:\.LB[0-9_]+]]:
; CHECK-NOT: mov
; CHECK: b.ne [[LOOP]]
define i32 @hoisted_constant(i32 %x, i32 %n) nounwind {
entry:
  br label %loop
loop:
  %h = phi i32 [ %x, %entry ], [ %product, %loop ]
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %product = mul i32 %h, 16777619
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret i32 %product
}
