; targets: x86_64
; A hexadecimal literal may have fewer digits than its type, or leading zeros, and may count an array.
@short_quad = global fp128 0xL05
@padded_double = global double 0x03FF0000000000000
@table = global [u0x10 x i8] zeroinitializer
