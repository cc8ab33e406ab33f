; targets: ppc64le
; "wc" is one bit of the condition register.
define void @f() {
  %r = call i1 asm "crset $0", "=^wc"()
  ret void
}
