; REQUIRES: x86_64
; RUN: iselc -target=x86_64 -verify-machineinstrs < %s | FileCheck %s

declare void @release(ptr)

; CHECK-LABEL: drop:
; CHECK-NEXT: decl (%rdi)
; CHECK-NEXT: j{{n?}}e
define void @drop(ptr %p) nounwind {
  %count = load i32, ptr %p
  %less = add i32 %count, -1
  store i32 %less, ptr %p
  %is_last = icmp eq i32 %less, 0
  br i1 %is_last, label %free, label %out
free:
  tail call void @release(ptr %p)
  ret void
out:
  ret void
}

; The load must see the new count.
; CHECK-LABEL: drop_and_look:
; CHECK: {{mov|dec}}l {{.*}}(%rdi){{$}}
; CHECK: (%rsi)
define i32 @drop_and_look(ptr %p, ptr %q) nounwind {
  %count = load i32, ptr %p
  %less = add i32 %count, -1
  store i32 %less, ptr %p
  %seen = load i32, ptr %q
  %is_last = icmp eq i32 %less, 0
  br i1 %is_last, label %last, label %out
last:
  store i32 %seen, ptr null
  br label %out
out:
  ret i32 %seen
}
