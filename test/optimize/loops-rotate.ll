; Loop rotation.
; RUN: iselc -mtriple=x86_64-linux-gnu -optimize-ir -verify-machineinstrs -print-before=build %s -o /dev/null 2>&1 | FileCheck %s

declare void @use(i32)
declare void @once() noduplicate
declare i32 @get()
declare i32 @personality(...)

; CHECK-LABEL: @counts(
; CHECK: icmp
; CHECK: br i1
; CHECK: call void @use
; CHECK-NEXT: add
; CHECK-NEXT: icmp
; CHECK-NEXT: br i1
define void @counts(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  call void @use(i32 %i)
  %next = add i32 %i, 1
  br label %head
done:
  ret void
}

; Phis that feed each other must still be read before either is written.
; CHECK-LABEL: @swaps(
; CHECK: call i32 @get
; CHECK-DAG: [[A:%[0-9a-z]+]] = phi i32 {{.*}}[ 11,
; CHECK-DAG: [[B:%[0-9a-z]+]] = phi i32 {{.*}}[ 22,
; CHECK: call void @use(i32 [[A]])
; CHECK: call i32 @get
; CHECK: phi i32 [ 11, %entry ], [ [[B]], %body ]
define i32 @swaps() {
entry:
  br label %head
head:
  %a = phi i32 [ 11, %entry ], [ %b, %body ]
  %b = phi i32 [ 22, %entry ], [ %a, %body ]
  %got = call i32 @get()
  %more = icmp ne i32 %got, 0
  br i1 %more, label %body, label %done
body:
  call void @use(i32 %a)
  br label %head
done:
  ret i32 %a
}

; The loop is entered by an invoke's result and by two cases of a switch.
; CHECK-LABEL: @several_entries(
; CHECK: invoke i32 @get
; CHECK-COUNT-2: icmp slt
define void @several_entries(i32 %n) personality ptr @personality {
entry:
  switch i32 %n, label %ask [ i32 10, label %head
                              i32 20, label %head ]
ask:
  %got = invoke i32 @get() to label %head unwind label %pad
head:
  %i = phi i32 [ 0, %entry ], [ 0, %entry ], [ %got, %ask ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  call void @use(i32 %i)
  %next = add i32 %i, 1
  br label %head
pad:
  %caught = landingpad { ptr, i32 } catch ptr null
  br label %done
done:
  ret void
}

; CHECK-LABEL: @not_to_be_copied(
; CHECK: call void @once
; CHECK-NOT: call void @once
define void @not_to_be_copied(i32 %n) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  call void @once()
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  %next = add i32 %i, 1
  br label %head
done:
  ret void
}

; CHECK-LABEL: @entered_by_address(
; CHECK: icmp slt
; CHECK-NOT: icmp slt
define void @entered_by_address(i32 %n, ptr %to) {
entry:
  indirectbr ptr %to, [label %head, label %done]
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  call void @use(i32 %i)
  %next = add i32 %i, 1
  br label %head
done:
  ret void
}

; CHECK-LABEL: @small(
; CHECK: icmp slt
; CHECK-NOT: icmp
define void @small(i32 %n) optsize {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %body ]
  %more = icmp slt i32 %i, %n
  br i1 %more, label %body, label %done
body:
  call void @use(i32 %i)
  %next = add i32 %i, 1
  br label %head
done:
  ret void
}
