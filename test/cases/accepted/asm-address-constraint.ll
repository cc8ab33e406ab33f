; targets: x86_64
; A "p" operand is printed as an address, such as (%rdi).
define ptr @same_place(ptr %place) {
  %copy = call ptr asm "lea $1, $0", "=r,p"(ptr %place)
  ret ptr %copy
}
