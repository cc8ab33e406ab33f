; targets: x86_64
; "probe-stack" may name a function, as Zig's debug builds do.
target triple = "x86_64-unknown-linux-gnu"

define i32 @main() "probe-stack"="my_probe" {
  ret i32 0
}
