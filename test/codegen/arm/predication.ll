; REQUIRES: arm
; RUN: iselc -target=arm -verify-machineinstrs < %s | FileCheck %s
; RUN: iselc -target=arm -disable-optimization=predication < %s | FileCheck %s --check-prefix=OFF

; CHECK-LABEL: skipped_store:
; CHECK:      cmp r1, #7
; CHECK-NEXT: streq r1, [r0]
; CHECK-NEXT: bx lr
; OFF-LABEL: skipped_store:
; OFF: {{beq|bne}}
define void @skipped_store(ptr %p, i32 %x) nounwind {
  %is_seven = icmp eq i32 %x, 7
  br i1 %is_seven, label %store, label %out
store:
  store i32 %x, ptr %p
  br label %out
out:
  ret void
}

; CHECK-LABEL: diamond:
; CHECK:     cmp r2, #7
; CHECK-DAG: ldreq r0, [r0]
; CHECK-DAG: ldrbne r0, [r1]
; CHECK:     bx lr
define i32 @diamond(ptr %p, ptr %q, i32 %x) nounwind {
  %is_seven = icmp eq i32 %x, 7
  br i1 %is_seven, label %word, label %byte
word:
  %w = load i32, ptr %p
  br label %out
byte:
  %b = load i8, ptr %q
  %wide = zext i8 %b to i32
  br label %out
out:
  %result = phi i32 [ %w, %word ], [ %wide, %byte ]
  ret i32 %result
}

; CHECK-LABEL: two_words:
; CHECK-NEXT: .fnstart
; CHECK-NEXT: strd r2, r3, [r0, #16]
define void @two_words(ptr %p, i64 %x) nounwind {
  %field = getelementptr i8, ptr %p, i32 16
  store i64 %x, ptr %field, align 8
  ret void
}

; CHECK-LABEL: {{^}}accumulate:
; CHECK:       vmla{{ne|eq}}.f64
define double @accumulate(i1 %wanted, double %sum, double %a, double %b) {
entry:
  br i1 %wanted, label %then, label %join
then:
  %product = fmul double %a, %b
  %more = fadd double %sum, %product
  br label %join
join:
  %result = phi double [%more, %then], [%sum, %entry]
  ret double %result
}

; NEON has no conditions.
; CHECK-LABEL: {{^}}vector:
; CHECK:       vadd.i32
define <4 x i32> @vector(i1 %wanted, <4 x i32> %a, <4 x i32> %b) "target-features"="+neon" {
entry:
  br i1 %wanted, label %then, label %join
then:
  %sum = add <4 x i32> %a, %b
  br label %join
join:
  %result = phi <4 x i32> [%sum, %then], [%a, %entry]
  ret <4 x i32> %result
}
