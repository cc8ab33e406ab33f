; targets: x86_64 aarch64 arm
; An indirect call may carry the type hash of the kernel's control-flow integrity.
define void @f(ptr %p) {
  call void %p() ["kcfi"(i32 1)]
  ret void
}
