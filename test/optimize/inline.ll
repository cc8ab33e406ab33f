; Which calls are inlined, and what becomes of the callee's frame and exceptions.
; DEFINE: %{show} = iselc -verify-machineinstrs %s
; RUN: %{show} -optimize-ir -stop-after=inline -o - | FileCheck %s
; RUN: %{show} -optimize-ir -O0 -stop-after=inline -o - | FileCheck %s --check-prefix=ASKED
; RUN: %{show} -optimize-ir -disable-optimization=inline -stop-after=inline -o - | FileCheck %s --check-prefix=ASKED
; RUN: %{show} -stop-after=inline -o - | FileCheck %s --check-prefix=DEFAULT

define i32 @small(i32 %a) {
  %r = add i32 %a, 11
  ret i32 %r
}

define i32 @always(i32 %a) alwaysinline {
  %r = xor i32 %a, 22
  ret i32 %r
}

define i32 @never(i32 %a) noinline {
  ret i32 %a
}

define weak i32 @replaceable(i32 %a) {
  ret i32 %a
}

; CHECK-LABEL:   define i32 @choices(
; CHECK-NOT:       call
; CHECK:           add i32 {{.*}}11
; CHECK-NOT:       call
; CHECK:           xor i32 {{.*}}22
; CHECK:           call i32 @never
; CHECK-NEXT:      call i32 @replaceable
; CHECK-NEXT:      call i32 @small
; ASKED-LABEL:   define i32 @choices(
; ASKED:           call i32 @small
; ASKED-NOT:       @always
; ASKED:           call i32 @never
; DEFAULT-LABEL: define i32 @choices(
; DEFAULT:         call i32 @small
; DEFAULT-NEXT:    call i32 @always
define i32 @choices(i32 %a) {
  %b = call i32 @small(i32 %a)
  %c = call i32 @always(i32 %b)
  %d = call i32 @never(i32 %c)
  %e = call i32 @replaceable(i32 %d)
  %f = call i32 @small(i32 %e) noinline
  ret i32 %f
}

; CHECK-LABEL: define i32 @not_optimized(
; CHECK:         call i32 @small
; CHECK-NOT:     call
; CHECK:         xor i32 {{.*}}22
define i32 @not_optimized(i32 %a) noinline optnone {
  %b = call i32 @small(i32 %a)
  %c = call i32 @always(i32 %b)
  ret i32 %c
}

define void @may_throw() {
  call void @use(ptr null)
  ret void
}

; CHECK-LABEL: define i32 @catches(
; CHECK-NOT:     @may_throw
; CHECK:         invoke void @use
define i32 @catches() personality ptr @personality {
  invoke void @may_throw() to label %done unwind label %pad
pad:
  %thrown = landingpad {ptr, i32} catch ptr null
  ret i32 1
done:
  ret i32 0
}

define void @has_local() {
  %local = alloca i32
  call void @use(ptr %local)
  ret void
}

; CHECK-LABEL: define void @in_loop(
; CHECK-NEXT:  {{.*}}:
; CHECK-NEXT:    [[LOCAL:%v[0-9]+]] = alloca i32
; CHECK:         @llvm.lifetime.start(ptr [[LOCAL]])
; CHECK:         @use(ptr [[LOCAL]])
; CHECK:         @llvm.lifetime.end(ptr [[LOCAL]])
define void @in_loop() {
  br label %loop
loop:
  call void @has_local()
  br label %loop
}

define void @has_dynamic(i32 %size) alwaysinline {
  %local = alloca i8, i32 %size
  call void @use(ptr %local)
  ret void
}

; CHECK-LABEL: define void @restores_stack(
; CHECK:         [[SAVED:%v[0-9]+]] = call ptr @llvm.stacksave
; CHECK:         alloca i8
; CHECK:         @llvm.stackrestore(ptr [[SAVED]])
define void @restores_stack(i32 %size) {
  call void @has_dynamic(i32 %size)
  ret void
}

define void @changes_copy(ptr byval([4 x i32]) %copy) {
  call void @use(ptr %copy)
  ret void
}

; CHECK-LABEL: define void @by_value(
; CHECK:         [[COPY:%v[0-9]+]] = alloca [4 x i32]
; CHECK:         @llvm.memcpy(ptr [[COPY]], ptr %v0, i{{32|64}} 16
; CHECK:         @use(ptr [[COPY]])
define void @by_value(ptr %original) {
  call void @changes_copy(ptr byval([4 x i32]) %original)
  ret void
}

define void @jumps_on(ptr %p) {
  musttail call void @use(ptr %p)
  ret void
}

; A chain of guaranteed tail calls must still take no stack. Anywhere else the copy is a plain call.
; CHECK-LABEL: define void @must_jump(
; CHECK:         musttail call
; CHECK-NEXT:    ret{{$}}
define void @must_jump(ptr %p) {
  musttail call void @jumps_on(ptr %p)
  ret void
}

; CHECK-LABEL: define void @need_not_jump(
; CHECK:         {{^ +}}call void @use(ptr %v0)
define void @need_not_jump(ptr %p) {
  call void @jumps_on(ptr %p)
  store i8 0, ptr %p
  ret void
}

declare void @use(ptr)
declare i32 @personality(...)
