; targets: x86_64
; A soft-float function that has no floats, as in a kernel.
define void @f(ptr %a, ptr %b) "target-features"="-sse,-sse2,-mmx,+soft-float" { ret void }
