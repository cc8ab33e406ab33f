; targets: aarch64
; reference-fails: aarch64
; Assembly may use what its function's features allow, so the assembler must be told of them.
@cell = global i64 5
define i32 @main() "target-features"="+neon,+rcpc" {
  %r = call i64 asm sideeffect "ldapr $0, [$1]", "=r,r,~{memory}"(ptr @cell)
  %out.0 = call i32 (ptr, ...) @printf(ptr @fmt.0, i64 %r)
  ret i32 0
}

@fmt.0 = private constant [5 x i8] c"%ld\0A\00"
declare i32 @printf(ptr, ...)
