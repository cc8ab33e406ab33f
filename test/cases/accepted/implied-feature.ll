; targets: x86_64
; +avx512bw implies +avx2, which this intrinsic needs.
declare <8 x i32> @llvm.x86.avx2.pmadd.wd(<16 x i16>, <16 x i16>)

define void @squares(ptr %place) "target-features"="+avx512bw" {
  %lanes = load <16 x i16>, ptr %place
  %sums = call <8 x i32> @llvm.x86.avx2.pmadd.wd(<16 x i16> %lanes, <16 x i16> %lanes)
  store <8 x i32> %sums, ptr %place
  ret void
}
