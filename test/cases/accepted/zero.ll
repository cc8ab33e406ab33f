; targets: x86_64 aarch64
; A function may ask that the registers it used be cleared when it returns.
define void @f() "zero-call-used-regs"="used-gpr" { ret void }
