; targets: arm
; "Kr" takes a register for a constant whose complement cannot be encoded.
define void @f() {
  call void asm sideeffect "bic r0,r0,$0", "Kr,~{r0}"(i32 305419896)
  ret void
}
