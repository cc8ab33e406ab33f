; targets: ppc64le
; A probed frame (clang -fstack-clash-protection) is a few bytes over 4096. No probe may land on a
; register that the prologue has saved below the stack pointer, so the caller's sums are intact.
@one = global i64 1
@fmt = private constant [11 x i8] c"%lld %lld\0A\00"
declare i32 @printf(ptr, ...)

define void @use(ptr %buffer) noinline {
  store volatile i8 0, ptr %buffer
  ret void
}

define i64 @with_buffer() noinline "probe-stack"="inline-asm" {
  %buffer = alloca [4032 x i8], align 16
  %v0 = load volatile i64, ptr @one
  %v1 = load volatile i64, ptr @one
  %v2 = load volatile i64, ptr @one
  %v3 = load volatile i64, ptr @one
  %v4 = load volatile i64, ptr @one
  %v5 = load volatile i64, ptr @one
  %v6 = load volatile i64, ptr @one
  %v7 = load volatile i64, ptr @one
  call void @use(ptr %buffer)
  call void @use(ptr %buffer)
  call void @use(ptr %buffer)
  %s0 = add i64 0, %v0
  %s1 = add i64 %s0, %v1
  %s2 = add i64 %s1, %v2
  %s3 = add i64 %s2, %v3
  %s4 = add i64 %s3, %v4
  %s5 = add i64 %s4, %v5
  %s6 = add i64 %s5, %v6
  %s7 = add i64 %s6, %v7
  ret i64 %s7
}

define i32 @main() {
  %v0 = load volatile i64, ptr @one
  %v1 = load volatile i64, ptr @one
  %v2 = load volatile i64, ptr @one
  %v3 = load volatile i64, ptr @one
  %v4 = load volatile i64, ptr @one
  %v5 = load volatile i64, ptr @one
  %v6 = load volatile i64, ptr @one
  %v7 = load volatile i64, ptr @one
  %v8 = load volatile i64, ptr @one
  %v9 = load volatile i64, ptr @one
  %v10 = load volatile i64, ptr @one
  %v11 = load volatile i64, ptr @one
  %v12 = load volatile i64, ptr @one
  %v13 = load volatile i64, ptr @one
  %v14 = load volatile i64, ptr @one
  %v15 = load volatile i64, ptr @one
  %v16 = load volatile i64, ptr @one
  %v17 = load volatile i64, ptr @one
  %a = call i64 @with_buffer()
  %b = call i64 @with_buffer()
  %c = call i64 @with_buffer()
  %s0 = add i64 0, %v0
  %s1 = add i64 %s0, %v1
  %s2 = add i64 %s1, %v2
  %s3 = add i64 %s2, %v3
  %s4 = add i64 %s3, %v4
  %s5 = add i64 %s4, %v5
  %s6 = add i64 %s5, %v6
  %s7 = add i64 %s6, %v7
  %s8 = add i64 %s7, %v8
  %s9 = add i64 %s8, %v9
  %s10 = add i64 %s9, %v10
  %s11 = add i64 %s10, %v11
  %s12 = add i64 %s11, %v12
  %s13 = add i64 %s12, %v13
  %s14 = add i64 %s13, %v14
  %s15 = add i64 %s14, %v15
  %s16 = add i64 %s15, %v16
  %s17 = add i64 %s16, %v17
  call i32 (ptr, ...) @printf(ptr @fmt, i64 %c, i64 %s17)
  ret i32 0
}
