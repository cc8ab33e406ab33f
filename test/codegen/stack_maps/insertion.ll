; What -insert-statepoints makes of plain calls. The suite `collections` runs such code.
; REQUIRES: x86_64
; RUN: iselc -target=x86_64 -O0 -insert-statepoints -verify-gc-relocations -stop-after=statepoints %s -o - \
; RUN:   | sed 's/ptr addrspace(1)/REF/g; s/@llvm.experimental.gc.//' | FileCheck %s
; RUN: for-each-target 'for flags in -O0 -O2 "-optimize-ir -gc-poll=collect"; do \
; RUN:   iselc -target=$TARGET $flags -insert-statepoints -verify-gc-relocations \
; RUN:       -verify-machineinstrs -filetype=obj %s -o %t.o; done'

declare void @collect()
declare void @leaf() "gc-leaf-function"
declare void @borrow(ptr captures(none))
declare signext i8 @narrow(i8 signext, ptr addrspace(1))
declare { ptr addrspace(1), i32 } @pair()
declare i32 @setjmp(ptr) returns_twice
declare i32 @__gxx_personality_v0(...)
declare token @llvm.experimental.gc.statepoint.p0(i64, i32, ptr, i32, i32, ...)
declare ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token, i32, i32)

; CHECK-LABEL: @attributes(
; CHECK: call void @leaf()
; CHECK-NEXT: call void @collect()
; CHECK-NEXT: statepoint(i64 7, i32 16, ptr {{.*}} @narrow, i32 2, i32 1, i8 signext 1, REF %v0, i32 0, i32 0)
; CHECK-SAME: [ "deopt"(i32 5), "gc-transition"(i32 6), "gc-live"(REF %v0) ]
; CHECK-NEXT: [[MOVED:%v[0-9]+]] = call REF relocate(
; CHECK: store i8 {{.*}}, REF [[MOVED]]
define void @attributes(ptr addrspace(1) %object) noinline optnone gc "statepoint-example" {
  %slot = alloca ptr addrspace(1)
  store ptr addrspace(1) %object, ptr %slot
  call void @leaf()
  call void @collect() "gc-leaf-function"
  %byte = call signext i8 @narrow(i8 signext 1, ptr addrspace(1) %object) "statepoint-id"="7"
      "statepoint-num-patch-bytes"="16" [ "deopt"(i32 5), "gc-transition"(i32 6) ]
  %again = load ptr addrspace(1), ptr %slot
  store i8 %byte, ptr addrspace(1) %again
  ret void
}

; A field's address is computed again, and a pointer that steps through an object needs no phi for
; its base. That base is relocated too.
; CHECK-LABEL: @steps(
; CHECK-COUNT-2: phi REF
; CHECK-NOT: phi
; CHECK: "gc-live"(REF %v{{[0-9]+}}, REF %v{{[0-9]+}}) ]
; CHECK-NEXT: [[BASE:%v[0-9]+]] = call REF relocate(token {{.*}}, i32 1, i32 1)
; CHECK-NEXT: relocate(token {{.*}}, i32 1, i32 0)
; CHECK-NEXT: getelementptr i8, REF [[BASE]], i64 8
define void @steps(ptr addrspace(1) %object) gc "statepoint-example" {
entry:
  %field = getelementptr i8, ptr addrspace(1) %object, i32 8
  br label %loop
loop:
  %at = phi ptr addrspace(1) [ %field, %entry ], [ %next, %loop ]
  call void @collect()
  %step = load i32, ptr addrspace(1) %field
  %next = getelementptr i8, ptr addrspace(1) %at, i32 %step
  br label %loop
}

; A derived pointer that is only in the deopt state keeps its base.
; CHECK-LABEL: @state(
; CHECK: [ "deopt"(REF [[FIELD:%v[0-9]+]]), "gc-live"(REF [[FIELD]], REF %v0) ]
define void @state(ptr addrspace(1) %object) gc "statepoint-example" {
  %field = getelementptr i8, ptr addrspace(1) %object, i32 8
  call void @collect() [ "deopt"(ptr addrspace(1) %field) ]
  ret void
}

; Each invoke gets a landing pad of its own, which still gives the exception.
; CHECK-LABEL: @shared_pad(
; CHECK: [[PAD:%v[0-9]+]] = landingpad cleanup { ptr, i32 }
; CHECK-NEXT: relocate({ ptr, i32 } [[PAD]], i32 {{[01]}}, i32 {{[01]}})
; CHECK: [[PAD:%v[0-9]+]] = landingpad cleanup { ptr, i32 }
; CHECK-NEXT: relocate({ ptr, i32 } [[PAD]], i32 0, i32 0)
; CHECK: phi { ptr, i32 }
define { ptr addrspace(1), i32 } @shared_pad(ptr addrspace(1) %object) gc "statepoint-example"
    personality ptr @__gxx_personality_v0 {
entry:
  %first = invoke { ptr addrspace(1), i32 } @pair() to label %again unwind label %pad
again:
  %kept = phi { ptr addrspace(1), i32 } [ %first, %entry ], [ %second, %again ]
  %second = invoke { ptr addrspace(1), i32 } @pair() to label %again unwind label %pad
pad:
  %last = phi { ptr addrspace(1), i32 } [ undef, %entry ], [ %kept, %again ]
  %exception = landingpad { ptr, i32 } cleanup
  store { ptr addrspace(1), i32 } %last, ptr addrspace(1) %object
  resume { ptr, i32 } %exception
}

; A statepoint of the input gets what it lacks. Its relocate is written after another collection.
; CHECK-LABEL: @mixed(
; CHECK: statepoint.p0(i64 1, {{.*}} [ "gc-live"(REF %v0, REF %v1, REF %v2) ]
; CHECK-DAG: [[BASE:%v[0-9]+]] = call REF relocate(token {{.*}}, i32 0, i32 0)
; CHECK-DAG: [[DERIVED:%v[0-9]+]] = call REF relocate.p1(token {{.*}}, i32 0, i32 1)
; CHECK-DAG: [[OTHER:%v[0-9]+]] = call REF relocate(token {{.*}}, i32 2, i32 2)
; CHECK: [ "gc-live"(REF [[DERIVED]], REF [[BASE]], REF [[OTHER]]) ]
define void @mixed(ptr addrspace(1) %base, ptr addrspace(1) %derived, ptr addrspace(1) %other)
    gc "statepoint-example" {
  %token = call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0(i64 1, i32 0,
      ptr elementtype(void ()) @collect, i32 0, i32 0, i32 0, i32 0)
      [ "gc-live"(ptr addrspace(1) %base, ptr addrspace(1) %derived) ]
  call void @collect()
  %moved = call ptr addrspace(1) @llvm.experimental.gc.relocate.p1(token %token, i32 0, i32 1)
  store ptr addrspace(1) %other, ptr addrspace(1) %moved
  ret void
}

; CHECK-LABEL: @required_jump(
; CHECK: statepoint(
; CHECK: [[RESULT:%v[0-9]+]] = musttail call {{.*}} @required_jump(
; CHECK-NEXT: ret {{.*}} [[RESULT]]
define internal { ptr addrspace(1) } @required_jump({ ptr addrspace(1) } %boxed) gc "statepoint-example" {
  call void @collect()
  %result = musttail call { ptr addrspace(1) } @required_jump({ ptr addrspace(1) } %boxed)
  ret { ptr addrspace(1) } %result
}

; CHECK-LABEL: @guaranteed_jump(
; CHECK: [[RESULT:%v[0-9]+]] = tail call {{.*}} @guaranteed_jump(
; CHECK-NEXT: ret REF [[RESULT]]
define internal tailcc ptr addrspace(1) @guaranteed_jump(ptr addrspace(1) %object, i1 %goes_on)
    gc "statepoint-example" {
entry:
  br i1 %goes_on, label %more, label %done
more:
  %called = tail call tailcc ptr addrspace(1) @guaranteed_jump(ptr addrspace(1) %object, i1 false)
  br label %done
done:
  %result = phi ptr addrspace(1) [ %object, %entry ], [ %called, %more ]
  ret ptr addrspace(1) %result
}

; CHECK-LABEL: @mere_hint(
; CHECK: = call token {{.*}}statepoint(
define void @mere_hint() gc "statepoint-example" {
  tail call void @collect()
  ret void
}

; The slots are cleared on entry and listed at every statepoint.
; CHECK-LABEL: @roots(
; CHECK: [[FIRST:%v[0-9]+]] = getelementptr REF, ptr %v0, i32 1
; CHECK-NEXT: store REF null, ptr [[FIRST]]
; CHECK: [[SECOND:%v[0-9]+]] = getelementptr REF, ptr %v0, i32 2
; CHECK-NEXT: store REF null, ptr [[SECOND]]
; CHECK-NOT: lifetime
; CHECK-COUNT-2: [ "gc-live"(ptr [[FIRST]], ptr [[SECOND]]) ]
define void @roots() gc "statepoint-example" {
  %record = alloca { ptr, [2 x ptr addrspace(1)] }
  call void @collect()
  call void @llvm.lifetime.start.p0(ptr %record)
  call void @borrow(ptr %record)
  call void @llvm.lifetime.end.p0(ptr %record)
  ret void
}

; What is only copied in and out stays a reference in every element.
; CHECK-LABEL: @copied(
; CHECK: [ "gc-live"(REF %v{{[0-9]+}}, REF %v{{[0-9]+}}) ]
define void @copied(ptr %place) gc "statepoint-example" {
  %both = alloca ptr addrspace(1), i32 2
  call void @llvm.memcpy.p0.p0.i32(ptr %both, ptr %place, i32 16, i1 false)
  call void @collect()
  call void @llvm.memcpy.p0.p0.i32(ptr %place, ptr %both, i32 16, i1 false)
  ret void
}

; CHECK-LABEL: @returns_again(
; CHECK: call i32 @setjmp(
; CHECK-NEXT: [ "gc-live"(ptr %v2) ]
; CHECK-NEXT: load REF, ptr %v2
define ptr addrspace(1) @returns_again(ptr %buffer, ptr addrspace(1) %object) gc "statepoint-example" {
  %slot = alloca ptr addrspace(1)
  store ptr addrspace(1) %object, ptr %slot
  call i32 @setjmp(ptr %buffer)
  call void @collect()
  %kept = load ptr addrspace(1), ptr %slot
  ret ptr addrspace(1) %kept
}

; A callbr collects nothing, and its edges need no splitting.
; CHECK-LABEL: @assembly(
; CHECK: phi REF
define ptr addrspace(1) @assembly(ptr addrspace(1) %object) gc "statepoint-example" {
  callbr void asm "", "!i"() to label %calls [label %done]
calls:
  call void @collect()
  br label %done
done:
  ret ptr addrspace(1) %object
}

; A function that never collects may make a reference of an integer, so it is not inlined.
; RUN: iselc -optimize-ir -insert-statepoints -stop-after=statepoints %s -o - | FileCheck %s --check-prefix=UNSAFE
; UNSAFE-LABEL: @untags(
; UNSAFE-NEXT: :
; UNSAFE-NEXT: call {{.*}} @untag(
define ptr addrspace(1) @untag(i32 %bits) alwaysinline {
  %object = inttoptr i32 %bits to ptr addrspace(1)
  ret ptr addrspace(1) %object
}

define ptr addrspace(1) @untags(i32 %bits) gc "statepoint-example" {
  %object = call ptr addrspace(1) @untag(i32 %bits)
  call void @collect()
  ret ptr addrspace(1) %object
}
