; REQUIRES: arm
; RUN: iselc -target=arm -mattr=+no-movt -verify-machineinstrs < %s | FileCheck %s --implicit-check-not=movt
; RUN: iselc -target=arm -mattr=+no-movt -relocation-model=static < %s | FileCheck %s --implicit-check-not=movt
@word = internal global i32 0

; CHECK-LABEL: set:
; CHECK-DAG: .long word
; CHECK-DAG: .long 305419896
define void @set() {
  store i32 305419896, ptr @word
  ret void
}
