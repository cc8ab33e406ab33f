; targets: aarch64
; The convention of AArch64's vector functions.
define aarch64_vector_pcs <4 x i32> @f(<4 x i32> %a) { ret <4 x i32> %a }
