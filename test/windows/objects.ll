; What a COFF object holds, for the runtime of MinGW and for that of Microsoft.
; REQUIRES: mingw
; RUN: iselc -verify-machineinstrs -target=win64 %s -o - | FileCheck %s --check-prefixes=CHECK,GNU
; RUN: llvm-as < %s | iselc -mtriple=x86_64-pc-windows-msvc | FileCheck %s --check-prefixes=CHECK,MSVC
; RUN: iselc -target=win64 -filetype=obj -Xassembler=--fatal-warnings %s -o %t.o
; RUN: llvm-nm %t.o | FileCheck %s --check-prefix=NAMES
; RUN: iselc -mtriple=x86_64-pc-windows-msvc -x86-asm-syntax=intel -filetype=obj -Xassembler=--fatal-warnings %s -o %t.o

; NAMES-DAG: D ?odd@@3HA
; NAMES-DAG: T a b
; NAMES-DAG: T vectors@@32
; NAMES-DAG: U __imp_in_library

; CHECK-LABEL: addresses:
; CHECK-DAG:   movq __imp_imported(%rip)
; CHECK-DAG:   movl _tls_index(%rip)
; CHECK-DAG:   per_thread@SECREL32
; GNU-DAG:     movq [[POINTER:.LR[0-9]+]](%rip)
; MSVC-DAG:    elsewhere(%rip)
define i32 @addresses() {
  %a = load i32, ptr @imported
  %b = load i32, ptr @elsewhere
  %address = call ptr @llvm.threadlocal.address(ptr @per_thread)
  %c = load i32, ptr %address
  %ab = add i32 %a, %b
  %abc = add i32 %ab, %c
  ret i32 %abc
}

; A return address must not look like the start of an epilogue.
; CHECK-LABEL: "a b":
; CHECK:       callq *__imp_in_library(%rip)
; CHECK-NEXT:  nop
; CHECK-NEXT:  addq $40, %rsp
define dllexport void @"a b"() {
  call x86_stdcallcc void @in_library()
  ret void
}

; Nor may it lie beyond its function.
; CHECK-LABEL: never_returns:
; CHECK:       callq use
; CHECK-NEXT:  nop
; CHECK-NEXT:  .seh_endproc
define void @never_returns() {
  call void @use(ptr null)
  unreachable
}

; Only with this prefix does the unwinder take a jump through a register for the end of an epilogue.
; CHECK-LABEL: jumps:
; CHECK:       popq
; CHECK-NEXT:  rex64 jmpq *%r
define void @jumps(ptr %next) {
  call void @use(ptr null)
  tail call void %next()
  ret void
}

define x86_vectorcallcc double @vectors(i32 %a, double %b, <4 x float> %c) {
  ret double %b
}

; CHECK-LABEL: guarded:
; GNU:         callq ___chkstk_ms
; GNU:         __stack_chk_guard
; GNU:         callq __stack_chk_fail
; MSVC:        callq __chkstk
; MSVC:        __security_cookie(%rip)
; MSVC:        callq __security_check_cookie
define void @guarded() sspreq {
  %buffer = alloca [8000 x i8]
  call void @use(ptr %buffer)
  ret void
}

declare dllimport x86_stdcallcc void @in_library()
declare void @use(ptr)

; CHECK:      .section .data$any,"dw"
; CHECK-NEXT: .linkonce discard
; CHECK:      .section .rdata$exact,"dr"
; CHECK-NEXT: .linkonce same_contents
; CHECK:      .section .data$largest,"dw"
; CHECK-NEXT: .linkonce same_size
; CHECK:      .section .data$same,"dw"
; CHECK-NEXT: .linkonce same_size
; CHECK:      .section .bss$single,"bw"
; CHECK-NEXT: .linkonce one_only
$any = comdat any
$exact = comdat exactmatch
$largest = comdat largest
$same = comdat samesize
$single = comdat nodeduplicate
@any = linkonce_odr global i32 1, comdat
@exact = linkonce_odr constant i32 2, comdat
@largest = linkonce_odr global i32 3, comdat
@same = linkonce_odr global i32 4, comdat
@single = global i32 0, comdat

; CHECK: .section .tls$,"dw"
; CHECK: .comm tentative,8,3
; CHECK: .rva exported
@exported = dllexport global i32 5
@imported = external dllimport global i32
@elsewhere = external global i32
@per_thread = thread_local global i32 6
@tentative = common global i64 0, align 8
@"?odd@@3HA" = global ptr @"a b"
@__ImageBase = external dso_local constant i8
@offset = constant i32 trunc (i64 sub (i64 ptrtoint (ptr @exported to i64),
                                       i64 ptrtoint (ptr @__ImageBase to i64)) to i32)

; Every object that has the comdat calls its constructor, which must run once.
; CHECK-DAG: cmpb $0, __iselc_ctor.0.any(%rip)
; GNU-DAG:   .section .ctors.65235,
; MSVC-DAG:  .section .CRT$XCC00300,
; MSVC-DAG:  .section .CRT$XCU,
@llvm.global_ctors = appending global [2 x {i32, ptr, ptr}] [
  {i32, ptr, ptr} {i32 300, ptr @"a b", ptr null},
  {i32, ptr, ptr} {i32 65535, ptr @"a b", ptr @any}]

; GNU:        [[POINTER]]:
; GNU-NEXT:   .quad elsewhere
; CHECK:      .section .drectve
; CHECK-NEXT: .ascii " /DEFAULTLIB:more"
; CHECK-DAG:  .ascii " -export:\042exported\042,data"
; CHECK-DAG:  .ascii " -export:\042a b\042"
!llvm.linker.options = !{!0}
!0 = !{!"/DEFAULTLIB:more"}
