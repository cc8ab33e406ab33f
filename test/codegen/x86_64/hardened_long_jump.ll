; REQUIRES: x86_64
; RUN: iselc -target=x86_64 -mattr=+retpoline < %s | FileCheck %s --check-prefix=RETPOLINE --implicit-check-not='jmpq *'
; RUN: iselc -target=x86_64 -mattr=+harden-sls-ijmp < %s | FileCheck %s --check-prefix=SLS

; RETPOLINE:      lfence
; RETPOLINE:      movq %rcx, (%rsp)
; RETPOLINE-NEXT: retq
; SLS:            jmpq *%rcx
; SLS-NEXT:       int3
define void @leave(ptr %buffer) {
  call void @llvm.eh.sjlj.longjmp(ptr %buffer)
  unreachable
}
