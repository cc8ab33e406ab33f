; REQUIRES: x86_64
; RUN: iselc -target=x86_64 -mcpu=x86-64-v4 -verify-machineinstrs < %s | FileCheck %s
; RUN: iselc -target=x86_64 -mcpu=x86-64-v4 -x86-asm-syntax=intel < %s | FileCheck %s --check-prefix=INTEL

; A function keeps to 256 bits only if it prefers that and says that it needs no more.
; CHECK-LABEL: {{^}}by_default:
; CHECK: vpaddd %zmm1, %zmm0, %zmm0
; CHECK-NOT: vzeroupper
define <16 x i32> @by_default(<16 x i32> %a, <16 x i32> %b) {
  %r = add <16 x i32> %a, %b
  ret <16 x i32> %r
}

; CHECK-LABEL: {{^}}narrow:
; CHECK-DAG: vpaddd %ymm2, %ymm0, %ymm0
; CHECK-DAG: vpaddd %ymm3, %ymm1, %ymm1
define <16 x i32> @narrow(<16 x i32> %a, <16 x i32> %b) "min-legal-vector-width"="256" {
  %r = add <16 x i32> %a, %b
  ret <16 x i32> %r
}

; CHECK-LABEL: {{^}}preferring:
; CHECK: vmovaps %zmm1, %zmm0
define <16 x i32> @preferring(<16 x i32> %a, <16 x i32> %b) "min-legal-vector-width"="0" "prefer-vector-width"="512" {
  ret <16 x i32> %b
}

; CHECK-LABEL: {{^}}tuned:
; CHECK: vmovaps %zmm1, %zmm0
define <16 x i32> @tuned(<16 x i32> %a, <16 x i32> %b) "min-legal-vector-width"="0" "tune-cpu"="znver4" {
  ret <16 x i32> %b
}

; A mask and a broadcast are folded into the operation.
; CHECK-LABEL: {{^}}folded:
; CHECK: vpcmpud $1, %zmm1, %zmm0, [[K:%k.]]
; CHECK-NEXT: vpaddd (%rdi){1to16}, %zmm0, [[R:%zmm[0-9]+]]{[[K]]}{z}
; CHECK-NEXT: vmovups [[R]], (%rdi)
; CHECK-NEXT: vzeroupper
; INTEL-LABEL: {{^}}folded:
; INTEL: vpaddd zmm{{[0-9]+}}{k{{.}}}{z}, zmm0, [rdi]{1to16}
define void @folded(<16 x i32> %a, <16 x i32> %b, ptr %p) {
  %less = icmp ult <16 x i32> %a, %b
  %x = load i32, ptr %p
  %one = insertelement <16 x i32> poison, i32 %x, i32 0
  %all = shufflevector <16 x i32> %one, <16 x i32> poison, <16 x i32> zeroinitializer
  %sum = add <16 x i32> %a, %all
  %r = select <16 x i1> %less, <16 x i32> %sum, <16 x i32> zeroinitializer
  store <16 x i32> %r, ptr %p
  ret void
}

; A load is not folded past a store.
; CHECK-LABEL: {{^}}stored_between:
; CHECK: vmovups (%rdi), [[X:%zmm[0-9]+]]
; CHECK: movl $0, (%rsi)
; CHECK: vpsubd [[X]], %zmm0, %zmm0
define <16 x i32> @stored_between(<16 x i32> %a, ptr %p, ptr %q) {
  %x = load <16 x i32>, ptr %p
  store i32 0, ptr %q
  %r = sub <16 x i32> %a, %x
  ret <16 x i32> %r
}

; A mask for lanes of another size is not folded.
; CHECK-LABEL: {{^}}other_lanes:
; CHECK: vpaddq %ymm1, %ymm0, [[X:%ymm[0-9]+]]{{$}}
; CHECK: vmovdqu32 [[X]], %ymm{{[0-9]+}}{%k{{.}}}{z}
define <8 x i32> @other_lanes(<4 x i64> %a, <4 x i64> %b, i8 %bits) {
  %sum = add <4 x i64> %a, %b
  %words = bitcast <4 x i64> %sum to <8 x i32>
  %mask = bitcast i8 %bits to <8 x i1>
  %r = select <8 x i1> %mask, <8 x i32> %words, <8 x i32> zeroinitializer
  ret <8 x i32> %r
}

; CHECK-LABEL: {{^}}any_in_range:
; CHECK: vpcmpb ${{.}}, %zmm{{.}}, %zmm0, [[K:%k.]]{{$}}
; CHECK-NEXT: vpcmpb ${{.}}, %zmm{{.}}, %zmm0, [[L:%k.]]{[[K]]}
; CHECK: kortestq [[L]], [[L]]
define i1 @any_in_range(<64 x i8> %a, <64 x i8> %low, <64 x i8> %high) {
  %above = icmp sgt <64 x i8> %a, %low
  %below = icmp slt <64 x i8> %a, %high
  %both = and <64 x i1> %above, %below
  %r = call i1 @llvm.vector.reduce.or.v64i1(<64 x i1> %both)
  ret i1 %r
}

; CHECK-LABEL: {{^}}three_values:
; CHECK: vpternlogd $150,
; CHECK-NEXT: retq
define <8 x i32> @three_values(<8 x i32> %a, <8 x i32> %b, <8 x i32> %c) {
  %x = xor <8 x i32> %a, %b
  %r = xor <8 x i32> %x, %c
  ret <8 x i32> %r
}

; A mask of all ones is left out.
; CHECK-LABEL: {{^}}rounded:
; CHECK-NOT: %k
; CHECK: vcvtps2dq {ru-sae}, %zmm0, %zmm0{{$}}
; INTEL-LABEL: {{^}}rounded:
; INTEL: vcvtps2dq zmm0, zmm0, {ru-sae}
define <16 x i32> @rounded(<16 x float> %a) {
  %r = call <16 x i32> @llvm.x86.avx512.mask.cvtps2dq.512(<16 x float> %a, <16 x i32> poison, i16 -1, i32 10)
  ret <16 x i32> %r
}

; The new registers have DWARF's numbers, and a mask takes 8 bytes.
; CHECK-LABEL: {{^}}recorded:
; CHECK: .llvm_stackmaps
; CHECK: .{{short|2byte}} 71{{$}}
; CHECK-NEXT: .byte 0,64
; CHECK-NEXT: .{{short|2byte}} 121{{$}}
; CHECK-NEXT: .byte 0,8
define void @recorded() {
  %both = call { <16 x i32>, <16 x i1> } asm "", "={zmm20},={k3}"()
  call anyregcc void (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.void(i64 1, i32 16, ptr null, i32 0)
  %vector = extractvalue { <16 x i32>, <16 x i1> } %both, 0
  %mask = extractvalue { <16 x i32>, <16 x i1> } %both, 1
  call void asm "", "{zmm20},{k3}"(<16 x i32> %vector, <16 x i1> %mask)
  ret void
}

; Sixteen lanes of i1 are two bytes, so no masked instruction can store them.
; CHECK-LABEL: {{^}}masked_store_of_bits:
; CHECK-NOT: {{\)\{%k}}
; CHECK: retq
define void @masked_store_of_bits(ptr %p, <16 x i1> %bits, <16 x i1> %on) {
  call void @llvm.masked.store.v16i1.p0(<16 x i1> %bits, ptr %p, i32 1, <16 x i1> %on)
  ret void
}

; CHECK-LABEL: {{^}}bits_in_bytes_of_their_own:
; CHECK-NOT: {{vpscatter|vpcompress}}
; CHECK: retq
define void @bits_in_bytes_of_their_own(ptr %p, <8 x ptr> %places, <8 x i1> %bits, <8 x i1> %on) {
  call void @llvm.masked.compressstore.v8i1(<8 x i1> %bits, ptr %p, <8 x i1> %on)
  call void @llvm.masked.scatter.v8i1.v8p0(<8 x i1> %bits, <8 x ptr> %places, i32 1, <8 x i1> %on)
  ret void
}
