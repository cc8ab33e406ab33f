; DEFINE: %{traps} = --implicit-check-not="{{ud2|brk|unimp|0xe7ffdefe|trap$}}"
; RUN: for-each-target 'iselc -target=$TARGET < %s | FileCheck %s --check-prefixes=CHECK %{traps}'
; RUN: for-each-target 'for level in 0 2; do iselc -target=$TARGET -O$level -trap-unreachable < %s \
; RUN:   | FileCheck %s --check-prefixes=CHECK,SOME,ALL %{traps}; done'
; RUN: for-each-target 'iselc -target=$TARGET -trap-unreachable -no-trap-after-noreturn < %s \
; RUN:   | FileCheck %s --check-prefixes=CHECK,SOME %{traps}'

declare void @stop() noreturn
declare void @other()

; CHECK-LABEL: {{^}}alone:
; SOME:        {{ud2|brk|unimp|0xe7ffdefe|trap$}}
define void @alone() {
  unreachable
}

; CHECK-LABEL: {{^}}after_call:
; SOME:        {{ud2|brk|unimp|0xe7ffdefe|trap$}}
define void @after_call() {
  call void @other()
  unreachable
}

; CHECK-LABEL: {{^}}after_noreturn:
; ALL:         {{ud2|brk|unimp|0xe7ffdefe|trap$}}
define void @after_noreturn() {
  call void @stop()
  unreachable
}

; One is enough.
; CHECK-LABEL: {{^}}already_stopped:
; CHECK:       {{ud2|brk|unimp|0xe7ffdefe|trap$}}
define void @already_stopped() {
  call void @llvm.trap()
  unreachable
}
