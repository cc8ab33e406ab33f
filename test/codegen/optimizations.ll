; What the shared passes do for code quality, as one target shows it.
; REQUIRES: aarch64
; RUN: iselc -target=aarch64 -verify-machineinstrs %s -o - | FileCheck %s

declare void @use(ptr, i32)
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
  call void @use(ptr null, i32 10)
  unreachable
nine:
  call void @use(ptr null, i32 20)
  unreachable
out:
  ret void
}

; The constant is made once, before the loop.
; CHECK-LABEL: hoisted_constant:
; CHECK: movk
; CHECK: [[LOOP:\.LB[0-9_]+]]:
; CHECK-NOT: mov
; CHECK: cbnz {{.*}} [[LOOP]]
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

; CHECK-LABEL: big_endian_load:
; CHECK-NEXT: ldr [[WORD:w[0-9]+]], [x0]
; CHECK-NEXT: rev w0, [[WORD]]
define i32 @big_endian_load(ptr %p) nounwind {
  %p1 = getelementptr i8, ptr %p, i64 1
  %p2 = getelementptr i8, ptr %p, i64 2
  %p3 = getelementptr i8, ptr %p, i64 3
  %b0 = load i8, ptr %p
  %b1 = load i8, ptr %p1
  %b2 = load i8, ptr %p2
  %b3 = load i8, ptr %p3
  %w0 = zext i8 %b0 to i32
  %w1 = zext i8 %b1 to i32
  %w2 = zext i8 %b2 to i32
  %w3 = zext i8 %b3 to i32
  %s0 = shl i32 %w0, 24
  %s1 = shl i32 %w1, 16
  %s2 = shl i32 %w2, 8
  %high = or i32 %s0, %s1
  %most = or i32 %high, %s2
  %word = or i32 %most, %w3
  ret i32 %word
}

; CHECK-LABEL: stored_bytes:
; CHECK-NEXT: strh w1, [x0]
; CHECK-NEXT: ret
define void @stored_bytes(ptr %p, i32 %x) nounwind {
  %p1 = getelementptr i8, ptr %p, i64 1
  %shifted = lshr i32 %x, 8
  %low = trunc i32 %x to i8
  %high = trunc i32 %shifted to i8
  store i8 %low, ptr %p
  store i8 %high, ptr %p1
  ret void
}

; The product is wanted on only one way.
; CHECK-LABEL: sunk_product:
; CHECK: cb{{n?}}z w2
; CHECK: mul
define i32 @sunk_product(i32 %a, i32 %b, i32 %c) nounwind {
  %product = mul i32 %a, %b
  %is_zero = icmp eq i32 %c, 0
  br i1 %is_zero, label %wanted, label %out
wanted:
  ret i32 %product
out:
  ret i32 %c
}

; CHECK-LABEL: shared_slots:
; CHECK: sub sp, sp, #4{{[0-9][0-9]$}}
define void @shared_slots() nounwind {
  %first = alloca [400 x i8]
  %second = alloca [300 x i8]
  call void @llvm.lifetime.start.p0(ptr %first)
  call void @use(ptr %first, i32 0)
  call void @llvm.lifetime.end.p0(ptr %first)
  call void @llvm.lifetime.start.p0(ptr %second)
  call void @use(ptr %second, i32 0)
  call void @llvm.lifetime.end.p0(ptr %second)
  ret void
}

; The first is still alive when the loop comes round.
; CHECK-LABEL: overlapping_slots:
; CHECK: sub sp, sp, #7{{[0-9][0-9]$}}
define void @overlapping_slots() nounwind {
  %first = alloca [400 x i8]
  %second = alloca [300 x i8]
  br label %loop
loop:
  call void @llvm.lifetime.start.p0(ptr %second)
  call void @use(ptr %second, i32 0)
  call void @llvm.lifetime.end.p0(ptr %second)
  call void @llvm.lifetime.start.p0(ptr %first)
  call void @use(ptr %first, i32 0)
  br label %loop
}

declare void @llvm.lifetime.start.p0(ptr)
declare void @llvm.lifetime.end.p0(ptr)
