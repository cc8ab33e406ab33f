; Code for Microsoft's runtime does without the routines that only MinGW's has.
; REQUIRES: win64
; RUN: iselc -verify-machineinstrs -mtriple=x86_64-pc-windows-msvc %s -o - | FileCheck %s --check-prefixes=CHECK,MSVC
; RUN: iselc -verify-machineinstrs -target=win64 %s -o - | FileCheck %s --check-prefixes=CHECK,GNU

; CHECK-LABEL: scale:
; MSVC: cvtss2sd
; MSVC: callq ldexp{{$}}
; MSVC: cvtsd2ss
; GNU:  {{callq|jmp}} ldexpf{{$}}
define float @scale(float %x, i32 %n) {
  %r = call float @llvm.ldexp(float %x, i32 %n)
  ret float %r
}

; CHECK-LABEL: split:
; MSVC: cvtss2sd
; MSVC: callq frexp{{$}}
; MSVC: cvtsd2ss
; GNU:  {{callq|jmp}} frexpf{{$}}
define { float, i32 } @split(float %x) {
  %r = call { float, i32 } @llvm.frexp(float %x)
  ret { float, i32 } %r
}

; CHECK-LABEL: single_power:
; MSVC: cvtsi2sd
; MSVC: callq pow{{$}}
; MSVC: cvtsd2ss
; GNU:  {{callq|jmp}} __powisf2{{$}}
define float @single_power(float %x, i32 %n) {
  %r = call float @llvm.powi(float %x, i32 %n)
  ret float %r
}

; CHECK-LABEL: double_power:
; MSVC: cvtsi2sd
; MSVC: {{callq|jmp}} pow{{$}}
; GNU:  {{callq|jmp}} __powidf2{{$}}
define double @double_power(double %x, i32 %n) {
  %r = call double @llvm.powi(double %x, i32 %n)
  ret double %r
}

; CHECK-LABEL: single_point:
; MSVC: callq sinf{{$}}
; MSVC: callq cosf{{$}}
; GNU:  {{callq|jmp}} sincosf{{$}}
define { float, float } @single_point(float %x) {
  %r = call { float, float } @llvm.sincos(float %x)
  ret { float, float } %r
}

; CHECK-LABEL: double_point:
; MSVC: callq sin{{$}}
; MSVC: callq cos{{$}}
; GNU:  {{callq|jmp}} sincos{{$}}
define { double, double } @double_point(double %x) {
  %r = call { double, double } @llvm.sincos(double %x)
  ret { double, double } %r
}

; CHECK-LABEL: reset:
; MSVC:  _Fenv1
; GNU:   $-1, %rcx
; CHECK: fesetenv
define void @reset() {
  call void @llvm.reset.fpenv()
  ret void
}
