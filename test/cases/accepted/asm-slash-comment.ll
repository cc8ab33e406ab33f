; targets: x86_64
; In inline assembly, // starts a comment on every target. Crystal and Zig rely on that.
target triple = "x86_64-unknown-linux-gnu"

define i32 @main() {
  %r = call i32 asm "movl $$42, %eax // the answer", "={eax}"()
  ret i32 %r
}
