; targets: aarch64
; "x" is one of v0 to v15.
define void @f(<4 x i32> %v) {
  %r = call <4 x i32> asm "mul $0.8h,$1.8h,$2.h[0]", "=w,w,x"(<4 x i32> %v, <4 x i32> %v)
  ret void
}
