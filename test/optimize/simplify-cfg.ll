; Needless blocks and branches.
; RUN: iselc -optimize-ir -verify-machineinstrs -stop-after=simplify-cfg < %s | FileCheck %s

; CHECK-LABEL: @chain(
; CHECK-NOT:     br
; CHECK:         call void @work
; CHECK-NEXT:    ret{{$}}
define void @chain(i1 %c) {
  br i1 %c, label %left, label %right
left:
  br label %join
right:
  br label %join
join:
  call void @work()
  br label %done
done:
  ret void
}

; The phi must tell the two ways apart, so one of the empty blocks stays.
; CHECK-LABEL: @different_values(
; CHECK:         br i1
; CHECK:         br ->
; CHECK-NOT:     br
; CHECK:         phi i32
define i32 @different_values(i1 %c) {
  br i1 %c, label %left, label %right
left:
  br label %join
right:
  br label %join
join:
  %r = phi i32 [1, %left], [2, %right]
  ret i32 %r
}

; CHECK-LABEL: @cannot_unwind(
; CHECK-NOT:     {{invoke|landingpad}}
; CHECK:         call void @quiet
; CHECK-NEXT:    ret{{$}}
define void @cannot_unwind() personality ptr @personality {
  invoke void @quiet() to label %done unwind label %pad
pad:
  %thrown = landingpad {ptr, i32} cleanup
  call void @work()
  resume {ptr, i32} %thrown
done:
  ret void
}

; CHECK-LABEL: @after_noreturn(
; CHECK:         call void @stop
; CHECK-NEXT:    unreachable
define void @after_noreturn() {
  call void @stop()
  call void @work()
  ret void
}

; CHECK-LABEL: @address_taken(
; CHECK:         ; address taken
define ptr @address_taken() {
  br label %next
next:
  ret ptr blockaddress(@address_taken, %next)
}

; CHECK-LABEL: @endless(
; CHECK:       %spin:
; CHECK-NEXT:    br -> %spin
define void @endless() {
  br label %spin
spin:
  br label %spin
}

; CHECK-LABEL: @not_optimized(
; CHECK:         br
define void @not_optimized() noinline optnone {
  br label %next
next:
  ret void
}

declare void @work()
declare void @quiet() nounwind
declare void @stop() noreturn
declare i32 @personality(...)
