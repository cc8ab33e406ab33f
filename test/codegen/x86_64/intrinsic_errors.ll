; REQUIRES: x86_64
; RUN: split-file %s %t
; RUN: not iselc -target=x86_64 %t/feature.ll -o - 2>&1 | FileCheck %s --check-prefix=FEATURE
; RUN: not iselc -target=x86_64 %t/type.ll -o - 2>&1 | FileCheck %s --check-prefix=TYPE
; RUN: not iselc -target=x86_64 -mattr=+aes %t/constant.ll -o - 2>&1 | FileCheck %s --check-prefix=CONSTANT
; RUN: not iselc -target=x86_64 -mcpu=x86-64-v4 %t/unknown.ll -o - 2>&1 | FileCheck %s --check-prefix=UNKNOWN
; RUN: not iselc -target=x86_64 -mcpu=x86-64-v4 %t/rounding.ll -o - 2>&1 | FileCheck %s --check-prefix=ROUNDING
; RUN: not iselc -target=x86_64 -mcpu=x86-64-v4 %t/scale.ll -o - 2>&1 | FileCheck %s --check-prefix=SCALE

; FEATURE: feature.ll:2:{{.*}} the intrinsic llvm.x86.bmi.pdep.32 is not supported without the feature +bmi2
; TYPE: type.ll:2:{{.*}} the intrinsic llvm.x86.sse2.pmadd.wd is not supported with the type
; CONSTANT: constant.ll:2:{{.*}} argument 2 of llvm.x86.aesni.aeskeygenassist is not supported unless it is a constant from
; UNKNOWN: unknown.ll:2:{{.*}} the intrinsic llvm.x86.tilerelease is not supported
; ROUNDING: rounding.ll:{{.*}} a rounding that does not suppress exceptions is not supported
; SCALE: scale.ll:2:{{.*}} argument 5 of llvm.x86.avx512.mask.gather.dpi.512 is not supported unless it is a power of two

;--- scale.ll
define <16 x i32> @f(ptr %p, <16 x i32> %i, <16 x i1> %k) {
  %r = call <16 x i32> @llvm.x86.avx512.mask.gather.dpi.512(<16 x i32> %i, ptr %p, <16 x i32> %i, <16 x i1> %k, i32 3)
  ret <16 x i32> %r
}
declare <16 x i32> @llvm.x86.avx512.mask.gather.dpi.512(<16 x i32>, ptr, <16 x i32>, <16 x i1>, i32)

;--- feature.ll
define i32 @f(i32 %a) {
  %r = call i32 @llvm.x86.bmi.pdep.32(i32 %a, i32 %a)
  ret i32 %r
}
declare i32 @llvm.x86.bmi.pdep.32(i32, i32)

;--- type.ll
define i32 @f(i32 %a) {
  %r = call i32 @llvm.x86.sse2.pmadd.wd(i32 %a)
  ret i32 %r
}
declare i32 @llvm.x86.sse2.pmadd.wd(i32)

;--- constant.ll
define <2 x i64> @f(<2 x i64> %a, i8 %round) {
  %r = call <2 x i64> @llvm.x86.aesni.aeskeygenassist(<2 x i64> %a, i8 %round)
  ret <2 x i64> %r
}
declare <2 x i64> @llvm.x86.aesni.aeskeygenassist(<2 x i64>, i8)

;--- unknown.ll
define void @f() {
  call void @llvm.x86.tilerelease()
  ret void
}
declare void @llvm.x86.tilerelease()

;--- rounding.ll
define <16 x float> @f(<16 x float> %a) {
  %r = call <16 x float> @llvm.x86.avx512.sqrt.ps.512(<16 x float> %a, i32 5)
  ret <16 x float> %r
}
declare <16 x float> @llvm.x86.avx512.sqrt.ps.512(<16 x float>, i32)
