; Dead instructions and dead stores.
; RUN: iselc -optimize-ir -verify-machineinstrs -disable-optimization=sroa,gvn -stop-after=dce < %s | FileCheck %s

; CHECK-LABEL: @dead_cycle(
; CHECK-NOT:     {{phi|add|load}}
; CHECK:         ret{{$}}
define void @dead_cycle(ptr %p) {
  br label %loop
loop:
  %sum = phi i32 [0, %0], [%next, %loop]
  %item = load i32, ptr %p
  %next = add i32 %sum, %item
  %again = call i1 @unknown()
  br i1 %again, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @overwritten(
; CHECK-NOT:     store i32 1
; CHECK:         store i32 2
define void @overwritten(ptr %p) {
  store i32 1, ptr %p
  store i32 2, ptr %p
  ret void
}

; CHECK-LABEL: @never_read(
; CHECK-NOT:     {{alloca|store}}
; CHECK:         ret{{$}}
define void @never_read(i32 %i) {
  %array = alloca [8 x i32]
  %at = getelementptr i32, ptr %array, i32 %i
  store i32 1, ptr %at
  ret void
}

; The first may be read by the call, the second through %q, and the third is only half covered.
; CHECK-LABEL: @still_seen(
; CHECK:         store i32 1
; CHECK:         store i32 2
; CHECK:         store i32 3
; CHECK:         store i16 4
define i32 @still_seen(ptr %p, ptr %q) {
  store i32 1, ptr %p
  call i1 @unknown()
  store i32 2, ptr %p
  %r = load i32, ptr %q
  store i32 3, ptr %p
  store i16 4, ptr %p
  ret i32 %r
}

; CHECK-LABEL:   @effects(
; CHECK-COUNT-2:   store volatile
; CHECK-NEXT:      load volatile
; CHECK-NEXT:      call {{.*}}@may_not_return
; CHECK-NEXT:      ret{{$}}
define void @effects(ptr %p) {
  store volatile i32 1, ptr %p
  store volatile i32 2, ptr %p
  %a = load volatile i32, ptr %p
  %b = call i32 @may_not_return()
  %c = call i32 @pure()
  ret void
}

; CHECK-LABEL:   @not_optimized(
; CHECK-COUNT-2:   store
define void @not_optimized(ptr %p) noinline optnone {
  store i32 1, ptr %p
  store i32 2, ptr %p
  ret void
}

declare i1 @unknown()
declare i32 @may_not_return() nounwind memory(none)
declare i32 @pure() nounwind willreturn memory(none)
