; REQUIRES: x86_64
; RUN: iselc -target=x86_64 -mcpu=x86-64-v3 -verify-machineinstrs < %s | FileCheck %s

; CHECK-LABEL: three_operands:
; CHECK: vpsubd %xmm0, %xmm1, %xmm0
; CHECK-NEXT: ret
define <4 x i32> @three_operands(<4 x i32> %a, <4 x i32> %b) {
  %r = sub <4 x i32> %b, %a
  ret <4 x i32> %r
}

; A VEX instruction may read from any address, and a result in ymm0 keeps its upper half.
; CHECK-LABEL: wide:
; CHECK: vpaddd (%rdi), %ymm0, %ymm0
; CHECK-NEXT: ret
define <8 x i32> @wide(<8 x i32> %a, ptr %p) {
  %b = load <8 x i32>, ptr %p, align 1
  %r = add <8 x i32> %a, %b
  ret <8 x i32> %r
}

; CHECK-LABEL: only_avx:
; CHECK-NOT: vpaddd {{.*}}ymm
; CHECK-COUNT-2: vpaddd {{.*}}xmm
; CHECK: vinsertf128
define <8 x i32> @only_avx(<8 x i32> %a, <8 x i32> %b) "target-cpu"="sandybridge" "target-features"="-avx2" {
  %r = add <8 x i32> %a, %b
  ret <8 x i32> %r
}

; CHECK-LABEL: shifts_by_halves:
; CHECK-NOT: vpsrlvd
; CHECK: vpsrld {{.*}}xmm
define <8 x i32> @shifts_by_halves(<8 x i32> %a, <8 x i32> %b) "target-cpu"="sandybridge" {
  %r = lshr <8 x i32> %a, %b
  ret <8 x i32> %r
}

declare void @other()

; CHECK-LABEL: upper_halves:
; CHECK: vmovups %ymm0, (%rdi)
; CHECK: vzeroupper
; CHECK-NEXT: call{{q?}} other
; CHECK-NOT: vzeroupper
; CHECK: ret
define void @upper_halves(<8 x float> %a, ptr %p) {
  store <8 x float> %a, ptr %p, align 4
  call void @other()
  ret void
}

; CHECK-LABEL: fused:
; CHECK: vfmadd{{[0-9]+}}pd {{.*}}%ymm
define <4 x double> @fused(<4 x double> %a, <4 x double> %b, <4 x double> %c) {
  %r = call <4 x double> @llvm.fmuladd.v4f64(<4 x double> %a, <4 x double> %b, <4 x double> %c)
  ret <4 x double> %r
}

; CHECK-LABEL: bits:
; CHECK: andnq
; CHECK: shlxq
; CHECK: lzcntq
define i64 @bits(i64 %a, i64 %b, i64 %count) {
  %not = xor i64 %a, -1
  %both = and i64 %not, %b
  %shifted = shl i64 %both, %count
  %r = call i64 @llvm.ctlz.i64(i64 %shifted, i1 false)
  ret i64 %r
}

; CHECK-LABEL: big_endian:
; CHECK: movbel (%rdi), %eax
define i32 @big_endian(ptr %p) {
  %word = load i32, ptr %p
  %r = call i32 @llvm.bswap.i32(i32 %word)
  ret i32 %r
}

; CHECK-LABEL: masked:
; CHECK: vmaskmovps (%rdi), %ymm
define <8 x float> @masked(ptr %p, <8 x i32> %a) {
  %mask = icmp slt <8 x i32> %a, zeroinitializer
  %r = call <8 x float> @llvm.masked.load.v8f32.p0(ptr align 4 %p, <8 x i1> %mask, <8 x float> poison)
  ret <8 x float> %r
}

; CHECK-LABEL: pair:
; CHECK: vmovdqa (%rdi)
; CHECK: lock cmpxchg16b
define i128 @pair(ptr %p, i128 %new) {
  %old = load atomic i128, ptr %p acquire, align 16
  %both = cmpxchg ptr %p, i128 %old, i128 %new seq_cst seq_cst, align 16
  %r = extractvalue {i128, i1} %both, 0
  ret i128 %r
}

; The condition is known only once the i128 has been split, and by then the vector is in halves. Each
; half of the constant has its own lanes.
; CHECK-LABEL: half_of_late_constant:
; CHECK: vmovups [[HALF:.L[A-Z0-9_]+]](%rip), %xmm0
; CHECK: [[HALF]]:
; CHECK-NEXT: .quad 0x600000005
; CHECK-NEXT: .quad 0x800000007
define <4 x i32> @half_of_late_constant(i64 %x, <8 x i32> %other) {
  %wide = zext i64 %x to i128
  %shifted = lshr i128 %wide, 64
  %high = trunc i128 %shifted to i64
  %is_zero = icmp eq i64 %high, 0
  %whole = select i1 %is_zero, <8 x i32> <i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8>, <8 x i32> %other
  %r = shufflevector <8 x i32> %whole, <8 x i32> poison, <4 x i32> <i32 4, i32 5, i32 6, i32 7>
  ret <4 x i32> %r
}
