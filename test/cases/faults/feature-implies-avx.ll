; targets: x86_64
; Caller and callee agree that <8 x i32> goes in ymm0, since both have AVX2: +avxvnni implies it, and
; -crc32 does not take it away. The program needs a machine with AVX2.
define i32 @last_with_implied(<8 x i32> %lanes) noinline "target-features"="+avxvnni" {
  %last = extractelement <8 x i32> %lanes, i32 7
  ret i32 %last
}

define i32 @last_without_crc(<8 x i32> %lanes) noinline "target-features"="+avx,+avx2,-crc32" {
  %last = extractelement <8 x i32> %lanes, i32 7
  ret i32 %last
}

define i32 @main() "target-features"="+avx,+avx2" {
  %a = call i32 @last_with_implied(<8 x i32> <i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8>)
  call void @show(i32 %a)
  %b = call i32 @last_without_crc(<8 x i32> <i32 1, i32 2, i32 3, i32 4, i32 5, i32 6, i32 7, i32 8>)
  call void @show(i32 %b)
  ret i32 0
}

@format = private constant [4 x i8] c"%d\0A\00"
declare i32 @printf(ptr, ...)

define void @show(i32 %n) noinline {
  %written = call i32 (ptr, ...) @printf(ptr @format, i32 %n)
  ret void
}
