; The scope table of __C_specific_handler lists, for each range of calls, the cleanups and the
; filters around it from the innermost out.
; REQUIRES: win64
; RUN: iselc -verify-machineinstrs %s -o - | FileCheck %s
; RUN: llvm-as < %s | iselc -verify-machineinstrs | FileCheck %s
target triple = "x86_64-pc-windows-msvc"

; CHECK-LABEL: guarded:
; CHECK:       .seh_setframe rbp, 0
; CHECK:       [[BEGIN:.LE[0-9_]+]]:
; CHECK-NEXT:  callq work
; CHECK-NEXT:  [[END:.LE[0-9_]+]]:
; CHECK:       .seh_handler __C_specific_handler, @unwind, @except
; CHECK-NEXT:  .seh_handlerdata
; CHECK-NEXT:  .long 2
; CHECK-NEXT:  .rva [[BEGIN]]+1
; CHECK-NEXT:  .rva [[END]]+1
; CHECK-NEXT:  .rva [[FINALLY:.LB[0-9_]+]]
; CHECK-NEXT:  .long 0
; CHECK-NEXT:  .rva [[BEGIN]]+1
; CHECK-NEXT:  .rva [[END]]+1
; CHECK-NEXT:  .rva filter
; CHECK-NEXT:  .rva .LB
; CHECK:       .seh_proc [[FINALLY]]
; CHECK:       .seh_endprologue
; CHECK-NEXT:  movq %rdx, %rbp
; CHECK:       callq finish
; CHECK-NOT:   .seh_handler
; CHECK:       .seh_endproc
define i32 @guarded(i32 %wanted) personality ptr @__C_specific_handler {
  %local = alloca i32
  call void (...) @llvm.localescape(ptr %local)
  store i32 %wanted, ptr %local
  invoke void @work() to label %done unwind label %finally
finally:
  %cleanup = cleanuppad within none []
  call void @finish() [ "funclet"(token %cleanup) ]
  cleanupret from %cleanup unwind label %dispatch
dispatch:
  %switch = catchswitch within none [label %except] unwind to caller
except:
  %catch = catchpad within %switch [ptr @filter]
  catchret from %catch to label %caught
caught:
  %code = call i32 @llvm.eh.exceptioncode(token %catch)
  ret i32 %code
done:
  ret i32 0
}

; The frame that a filter is given is its parent's frame pointer.
; CHECK-LABEL: filter:
; CHECK:       movl (%rdx,%r{{[a-z0-9]+}}), %eax
define internal i32 @filter(ptr %exception, ptr %establisher) {
  %frame = call ptr @llvm.eh.recoverfp(ptr @guarded, ptr %establisher)
  %local = call ptr @llvm.localrecover(ptr @guarded, ptr %frame, i32 0)
  %wanted = load i32, ptr %local
  ret i32 %wanted
}

declare void @work()
declare void @finish()
declare i32 @__C_specific_handler(...)
