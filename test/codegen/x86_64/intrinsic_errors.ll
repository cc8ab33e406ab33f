; REQUIRES: x86_64
; RUN: split-file %s %t
; RUN: not iselc -target=x86_64 %t/feature.ll -o - 2>&1 | FileCheck %s --check-prefix=FEATURE
; RUN: not iselc -target=x86_64 %t/type.ll -o - 2>&1 | FileCheck %s --check-prefix=TYPE
; RUN: not iselc -target=x86_64 -mattr=+aes %t/constant.ll -o - 2>&1 | FileCheck %s --check-prefix=CONSTANT
; RUN: not iselc -target=x86_64 -mcpu=x86-64-v4 %t/unknown.ll -o - 2>&1 | FileCheck %s --check-prefix=UNKNOWN
; RUN: not iselc -target=x86_64 -mcpu=x86-64-v4 %t/abi.ll -o - 2>&1 | FileCheck %s --check-prefix=ABI
; RUN: iselc -target=x86_64 -mcpu=x86-64-v4 %t/fallback.ll -o - | FileCheck %s --check-prefix=FALLBACK

; FEATURE: feature.ll:2:{{.*}} the intrinsic llvm.x86.bmi.pdep.32 is not supported without the feature +bmi2
; TYPE: type.ll:2:{{.*}} the intrinsic llvm.x86.sse2.pmadd.wd is not supported with the type
; CONSTANT: constant.ll:2:{{.*}} argument 2 of llvm.x86.aesni.aeskeygenassist is not supported unless it is a constant from
; UNKNOWN: unknown.ll:2:{{.*}} the intrinsic llvm.x86.avx512.conflict.d.128 is not supported
; ABI: abi.ll:{{.*}} passing a vector in an AVX-512 register
; FALLBACK-COUNT-2: vpaddd {{.*}}%ymm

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
define <4 x i32> @f(<4 x i32> %a) {
  %r = call <4 x i32> @llvm.x86.avx512.conflict.d.128(<4 x i32> %a)
  ret <4 x i32> %r
}
declare <4 x i32> @llvm.x86.avx512.conflict.d.128(<4 x i32>)

;--- abi.ll
define <16 x i32> @f(<16 x i32> %a) {
  ret <16 x i32> %a
}

;--- fallback.ll
define void @f(ptr %p) {
  %a = load <16 x i32>, ptr %p
  %r = add <16 x i32> %a, %a
  store <16 x i32> %r, ptr %p
  ret void
}
