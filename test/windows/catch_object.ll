; The runtime fills a catch's object before it runs any cleanup, and so before the object's
; lifetime.start. The object shares no memory with what a cleanup uses.
; REQUIRES: wine
; RUN: rm -rf %t && mkdir %t && cd %t && x86_64-w64-mingw32-gcc -c %S/Inputs/msvc_runtime.c -o runtime.o
; RUN: echo 'EXPORTS __CxxFrameHandler3' > msvcrt.def
; RUN: x86_64-w64-mingw32-dlltool -d msvcrt.def -D msvcrt.dll -l msvcrt.a
; RUN: for flags in -O2 -stress-junk; do iselc -verify-machineinstrs -filetype=obj $flags %s -o program.o && \
; RUN:   x86_64-w64-mingw32-gcc program.o runtime.o msvcrt.a -o program.exe && \
; RUN:   run-in-wine program.exe | FileCheck %s || exit 1; done

; CHECK:      found 7
; CHECK-NEXT: found 5
target triple = "x86_64-pc-windows-msvc"

@__ImageBase = external constant i8
@type = global { ptr, ptr, [3 x i8] } { ptr null, ptr null, [3 x i8] c".H\00" }
@catchable = constant [7 x i32] [i32 1,
  i32 trunc (i64 sub (i64 ptrtoint (ptr @type to i64), i64 ptrtoint (ptr @__ImageBase to i64)) to i32),
  i32 0, i32 -1, i32 0, i32 4, i32 0]
@catchables = constant [2 x i32] [i32 1,
  i32 trunc (i64 sub (i64 ptrtoint (ptr @catchable to i64), i64 ptrtoint (ptr @__ImageBase to i64)) to i32)]
@thrown = constant [4 x i32] [i32 0, i32 0, i32 0,
  i32 trunc (i64 sub (i64 ptrtoint (ptr @catchables to i64), i64 ptrtoint (ptr @__ImageBase to i64)) to i32)]
@five = global i32 5
@format = private constant [10 x i8] c"found %d\0A\00"

define void @show_and_spoil(ptr %place) noinline {
  %value = load i32, ptr %place
  call i32 (ptr, ...) @printf(ptr @format, i32 %value)
  store i32 99, ptr %place
  ret void
}

define i32 @main() personality ptr @__CxxFrameHandler3 {
  %local = alloca i32
  %caught = alloca i32
  call void @llvm.lifetime.start.p0(ptr %local)
  store i32 7, ptr %local
  invoke void @_CxxThrowException(ptr @five, ptr @thrown) to label %done unwind label %clean
clean:
  %cleanup = cleanuppad within none []
  call void @show_and_spoil(ptr %local) [ "funclet"(token %cleanup) ]
  call void @llvm.lifetime.end.p0(ptr %local)
  cleanupret from %cleanup unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %handle] unwind to caller
handle:
  %catch = catchpad within %switch [ptr @type, i32 0, ptr %caught]
  call void @llvm.lifetime.start.p0(ptr %caught)
  call void @show_and_spoil(ptr %caught) [ "funclet"(token %catch) ]
  call void @llvm.lifetime.end.p0(ptr %caught)
  catchret from %catch to label %done
done:
  ret i32 0
}

declare i32 @printf(ptr, ...)
declare void @_CxxThrowException(ptr, ptr)
declare i32 @__CxxFrameHandler3(...)
