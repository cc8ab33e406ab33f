; targets: aarch64
; read_volatile_register may name a system register, as clang's __arm_rsr64 does.
declare i64 @llvm.read_volatile_register.i64(metadata)

define i64 @ticks() {
  %now = call i64 @llvm.read_volatile_register.i64(metadata !0)
  ret i64 %now
}

!0 = !{!"cntvct_el0"}
