; targets: arm
; flags: -mcpu=cortex-a15
; Assembly may use the CPU's multiprocessing, security and virtualisation extensions.
define void @f() {
  call void asm sideeffect "pldw [r0]; smc #0; hvc #0", ""()
  ret void
}
