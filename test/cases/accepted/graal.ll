; targets: x86_64 aarch64
; The convention of GraalVM.
define graalcc i32 @f(i32 %a) { ret i32 %a }
