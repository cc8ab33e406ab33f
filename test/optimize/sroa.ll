; Allocas become values, by default, unless something other than a plain access could see them.
; RUN: iselc -verify-machineinstrs -stop-after=sroa < %s | FileCheck %s
; RUN: iselc -O0 -stop-after=sroa < %s | FileCheck %s --check-prefix=OFF
; RUN: iselc -disable-optimization=sroa -stop-after=sroa < %s | FileCheck %s --check-prefix=OFF

; CHECK-LABEL: @joined(
; CHECK-NOT:     {{alloca|store|load}}
; CHECK:         [[X:%v[0-9]+]] = phi i32
; CHECK-NEXT:    ret i32 [[X]]
; OFF-LABEL:   @joined(
; OFF:           alloca
; OFF-LABEL:   @fields(
define i32 @joined(i1 %c, i32 %a) {
  %x = alloca i32
  store i32 1, ptr %x
  br i1 %c, label %then, label %join
then:
  store i32 %a, ptr %x
  br label %join
join:
  %r = load i32, ptr %x
  ret i32 %r
}

; CHECK-LABEL: @fields(
; CHECK-NOT:     {{alloca|store|load|memcpy}}
; CHECK:         ret i32 %v1
define i32 @fields(i32 %a, i32 %b) {
  %s = alloca {i32, i32}
  %t = alloca {i32, i32}
  %s.1 = getelementptr i8, ptr %s, i32 4
  store i32 %a, ptr %s
  store i32 %b, ptr %s.1
  call void @llvm.memcpy.p0.p0.i32(ptr %t, ptr %s, i32 8, i1 false)
  %t.1 = getelementptr {i32, i32}, ptr %t, i32 0, i32 1
  %r = load i32, ptr %t.1
  ret i32 %r
}

; CHECK-LABEL: @halves_as_whole(
; CHECK-NOT:     alloca
; CHECK:         shl i32 {{.*}}16
; CHECK-NEXT:    or i32
define i32 @halves_as_whole(i16 %low, i16 %high) {
  %s = alloca i32
  %s.1 = getelementptr i8, ptr %s, i32 2
  store i16 %low, ptr %s
  store i16 %high, ptr %s.1
  %r = load i32, ptr %s
  ret i32 %r
}

; One local holds the address of another.
; CHECK-LABEL: @pointed_to(
; CHECK-NOT:     alloca
; CHECK:         ret i32 %v0
define i32 @pointed_to(i32 %a) {
  %x = alloca i32
  %p = alloca ptr
  store ptr %x, ptr %p
  %q = load ptr, ptr %p
  store i32 %a, ptr %q
  %r = load i32, ptr %x
  ret i32 %r
}

; Only %plain goes.
; CHECK-LABEL: @kept(
; CHECK-NOT:     alloca i8
; CHECK:         alloca i16
; CHECK-NEXT:    alloca i32
; CHECK-NEXT:    alloca [4 x i32]
; CHECK:         store volatile
define i32 @kept(i32 %i) {
  %plain = alloca i8
  %volatile = alloca i16
  %escaped = alloca i32
  %indexed = alloca [4 x i32]
  store i8 0, ptr %plain
  %byte = load i8, ptr %plain
  store volatile i16 1, ptr %volatile
  call void @use(ptr %escaped)
  %at = getelementptr i32, ptr %indexed, i32 %i
  store i32 2, ptr %at
  %r = load i32, ptr %indexed
  ret i32 %r
}

; CHECK-LABEL: @not_optimized(
; CHECK:         alloca
; CHECK:         load
define i32 @not_optimized(i32 %a) noinline optnone {
  %x = alloca i32
  store i32 %a, ptr %x
  %r = load i32, ptr %x
  ret i32 %r
}

; CHECK-LABEL: @returns_twice(
; CHECK:         alloca
; CHECK:         load
define i32 @returns_twice(ptr %buffer) {
  %x = alloca i32
  store i32 1, ptr %x
  call i32 @setjmp(ptr %buffer)
  %r = load i32, ptr %x
  store i32 2, ptr %x
  call void @use(ptr %buffer)
  ret i32 %r
}

declare void @use(ptr)
declare i32 @setjmp(ptr)
declare void @llvm.memcpy.p0.p0.i32(ptr, ptr, i32, i1)
