; flags: -stress-junk
; The loop that probes a frame of several pages keeps its limit in a register. That register is live
; until the loop ends, so nothing may overwrite it.
@format = private constant [4 x i8] c"%d\0A\00"
declare i32 @printf(ptr, ...)

define i32 @main() "probe-stack"="inline-asm" {
  %buffer = alloca [5000 x i32]
  store volatile i32 7, ptr %buffer
  %kept = load volatile i32, ptr %buffer
  call i32 (ptr, ...) @printf(ptr @format, i32 %kept)
  ret i32 0
}
