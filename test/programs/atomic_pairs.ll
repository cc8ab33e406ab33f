; targets: aarch64 ppc64le
; An atomic load of two words does not write where the processor has a way not to, so it can read
; a constant. A store puts each word in its own place.

@constant = constant i128 u0x00000000000000030000000000000007, align 16
@place = global ptr @constant
@variable = global [2 x i64] zeroinitializer, align 16

; PowerPC ignores the feature.
define i32 @main() "target-features"="+lse2" {
  %p = load volatile ptr, ptr @place
  %a = load atomic i128, ptr %p monotonic, align 16
  %b = load atomic i128, ptr %p acquire, align 16
  %c = load atomic i128, ptr %p seq_cst, align 16
  store atomic i128 %a, ptr @variable monotonic, align 16
  store atomic i128 %b, ptr @variable release, align 16
  %ab = add i128 %a, %b
  %sum = add i128 %ab, %c
  store atomic i128 %sum, ptr @variable seq_cst, align 16
  %low = load volatile i64, ptr @variable
  %high = load volatile i64, ptr getelementptr (i64, ptr @variable, i64 1)
  %low.wrong = icmp ne i64 %low, 21
  %high.wrong = icmp ne i64 %high, 9
  %wrong = or i1 %low.wrong, %high.wrong
  %status = zext i1 %wrong to i32
  ret i32 %status
}
