; The list scheduler fills the wait for a load with other work, and moves nothing that it must not.
; REQUIRES: aarch64
; RUN: iselc -target=aarch64 -verify-machineinstrs < %s | FileCheck %s
; RUN: iselc -target=aarch64 -disable-optimization=scheduling < %s | FileCheck %s --check-prefix=OFF

; CHECK-LABEL: {{^}}two_loads:
; CHECK:       ldr
; CHECK-NEXT:  ldr
; CHECK-NEXT:  mul
; OFF-LABEL:   {{^}}two_loads:
; OFF:         ldr
; OFF-NEXT:    mul
define i64 @two_loads(ptr %p, ptr %q) {
  %a = load i64, ptr %p
  %b = mul i64 %a, %a
  %c = load i64, ptr %q
  %d = mul i64 %c, %c
  %e = xor i64 %b, %d
  ret i64 %e
}

; A load passes a store to other bytes of the same object.
; CHECK-LABEL: {{^}}other_bytes:
; CHECK:       ldr w{{.*}}, [x0, #8]
; CHECK:       str x{{.*}}, [x0]
define i32 @other_bytes(ptr %p, i64 %x) {
  %square = mul i64 %x, %x
  store i64 %square, ptr %p
  %next = getelementptr i8, ptr %p, i64 8
  %a = load i32, ptr %next
  %b = mul i32 %a, %a
  ret i32 %b
}

; It does not pass one that shares a byte with it, or one through another pointer.
; CHECK-LABEL: {{^}}last_byte:
; CHECK:       str x{{.*}}, [x0]
; CHECK:       ldr w{{.*}}, [x0, #7]
define i32 @last_byte(ptr %p, i64 %x) {
  %square = mul i64 %x, %x
  store i64 %square, ptr %p
  %next = getelementptr i8, ptr %p, i64 7
  %a = load i32, ptr %next, align 1
  %b = mul i32 %a, %a
  ret i32 %b
}

; CHECK-LABEL: {{^}}other_pointer:
; CHECK:       str
; CHECK:       ldr
define i32 @other_pointer(ptr %p, ptr %q, i64 %x) {
  %square = mul i64 %x, %x
  store i64 %square, ptr %p
  %next = getelementptr i8, ptr %q, i64 64
  %a = load i32, ptr %next
  %b = mul i32 %a, %a
  ret i32 %b
}

; A pair of stores covers both of its words.
; CHECK-LABEL: {{^}}pair:
; CHECK:       stp
; CHECK:       ldr w{{.*}}, [x0, #12]
define i32 @pair(ptr %p, i64 %x) {
  %square = mul i64 %x, %x
  %cube = mul i64 %square, %x
  store i64 %square, ptr %p
  %second = getelementptr i8, ptr %p, i64 8
  store i64 %cube, ptr %second
  %inside = getelementptr i8, ptr %p, i64 12
  %a = load i32, ptr %inside
  %b = mul i32 %a, %a
  ret i32 %b
}

; Volatile accesses keep their order. So do any on the two sides of empty assembly, though
; arithmetic passes it.
; CHECK-LABEL: {{^}}in_order:
; CHECK:       ldr {{.*}}[x0]
; CHECK:       ldr {{.*}}[x1]
; CHECK:       /* between */
; CHECK:       ldr {{.*}}[x2]
define i64 @in_order(ptr %p, ptr %q, ptr %r) {
  %a = load volatile i64, ptr %p
  %b = load volatile i64, ptr %q
  %c = mul i64 %b, %b
  call void asm sideeffect "/* between */", "~{memory}"()
  %d = load i64, ptr %r
  %e = sdiv i64 %d, %c
  %f = sdiv i64 %e, %a
  ret i64 %f
}

; The second comparison is ready sooner, but may not come between the first and its user.
; CHECK-LABEL: {{^}}flags:
; CHECK:       cmp
; CHECK-NOT:   cmp
; CHECK:       csel
; CHECK:       cmp
; CHECK:       csel
define i64 @flags(ptr %p, i64 %x, i64 %y, i64 %z) {
  %a = load i64, ptr %p
  %is_less = icmp slt i64 %a, %x
  %b = select i1 %is_less, i64 %y, i64 %z
  %is_above = icmp ugt i64 %y, %z
  %c = select i1 %is_above, i64 %x, i64 %y
  %d = mul i64 %c, %c
  %e = xor i64 %b, %d
  ret i64 %e
}
