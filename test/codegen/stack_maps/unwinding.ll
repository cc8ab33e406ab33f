; Code that is patched in under anyregcc preserves every register if it returns, but an exception
; restores only those that the C convention preserves. The landing pad finds its values even so.
; RUN: rm -rf %t && mkdir %t && cd %t
; RUN: for-each-target 'for flags in -O2 "-O0 -regalloc=fast"; do \
; RUN:   iselc -target=$TARGET -verify-machineinstrs $flags %s -o program.s; \
; RUN:   $CC program.s -lstdc++ -o program; $LAUNCH ./program | FileCheck %s; done'

; CHECK: caught 30 3 2.5

; Under SjLj an exception restores no register at all, yet the result must still be in one.
; RUN: for-each-target 'read-stack-maps %s -exception-model=sjlj | FileCheck %s --check-prefix=SJLJ'
; SJLJ:      3 locations:
; SJLJ-NEXT: #1: Register
; SJLJ-NEXT: #2: Register
; SJLJ-NEXT: #3: Indirect

@format = private constant [17 x i8] c"caught %d %d %g\0A\00"
@_ZTIi = external constant ptr

declare i32 @__gxx_personality_v0(...)
declare ptr @__cxa_allocate_exception(i64)
declare void @__cxa_throw(ptr, ptr, ptr)
declare i32 @printf(ptr, ...)
declare i32 @llvm.experimental.patchpoint.i32(i64, i32, ptr, i32, ...)

define internal void @throw() {
  %exception = call ptr @__cxa_allocate_exception(i64 4)
  call void @__cxa_throw(ptr %exception, ptr @_ZTIi, ptr null)
  unreachable
}

define i32 @catch(i32 %a, i32 %b, i32 %c, double %x) noinline personality ptr @__gxx_personality_v0 {
  %sum = add i32 %a, %b
  %result = invoke anyregcc i32 (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.i32(
      i64 1, i32 32, ptr @throw, i32 1, i32 %sum, i32 %c) to label %normal unwind label %pad
normal:
  ret i32 %result
pad:
  landingpad { ptr, i32 } catch ptr null
  call i32 (ptr, ...) @printf(ptr @format, i32 %sum, i32 %c, double %x)
  ret i32 0
}

define i32 @main() {
  %status = call i32 @catch(i32 10, i32 20, i32 3, double 2.5)
  ret i32 %status
}
