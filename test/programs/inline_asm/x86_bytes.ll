; An operand may be the second byte of a register, and two outputs may share one.
; targets: x86_64
define i32 @main() {
  %both = call {i8, i8} asm "divb $3", "={al},={ah},{ax},q,~{flags}"(i16 47, i8 10)
  %quotient = extractvalue {i8, i8} %both, 0
  %remainder = extractvalue {i8, i8} %both, 1
  %moved = call i8 asm "movb $1, $0", "={dl},{ch}"(i8 %remainder)
  %product = mul i8 %quotient, %moved
  %is_wrong = icmp ne i8 %product, 28
  %status = zext i1 %is_wrong to i32
  ret i32 %status
}
