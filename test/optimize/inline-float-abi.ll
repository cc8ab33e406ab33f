; Inlining never changes the registers in which the callee's own calls pass a float.
; REQUIRES: arm
; RUN: iselc -mtriple=armv7-linux-gnueabihf -optimize-ir -stop-after=inline < %s | FileCheck %s

declare void @takes_double(double)

define void @in_core_registers() alwaysinline "target-features"="-fpregs" {
  call void @takes_double(double 1.0)
  ret void
}

define void @in_float_registers() alwaysinline "target-features"="-neon" {
  call void @takes_double(double 2.0)
  ret void
}

; CHECK-LABEL: define void @caller(
; CHECK:         call void @in_core_registers()
; CHECK-NOT:     @in_float_registers
; CHECK:         call void @takes_double(double
define void @caller() "target-features"="+neon" {
  call void @in_core_registers()
  call void @in_float_registers()
  ret void
}
