; Code loads the address of an ifunc from a pointer in data, which both GNU ld and lld can reach.
; REQUIRES: ppc64le
; RUN: rm -rf %t && mkdir -p %t/lld && ln -s "$(command -v ld.lld)" %t/lld/ld
; RUN: for level in 0 2; do iselc -target=ppc64le -O$level -filetype=obj %s -o %t/main.o || exit; \
; RUN:   for linker in -fuse-ld=bfd -B%t/lld; do \
; RUN:     powerpc64le-linux-gnu-gcc $linker %t/main.o -o %t/main || exit; \
; RUN:     qemu-ppc64le -L /usr/powerpc64le-linux-gnu %t/main || exit; done; done

@chosen = ifunc i32 (i32), ptr @resolve
@also_chosen = internal alias i32 (i32), ptr @other
@other = internal ifunc i32 (i32), ptr @resolve
@jumped_to = ifunc i32 (i32), ptr @resolve
@patched = ifunc i32 (i32), ptr @resolve

define internal i32 @decrement(i32 %n) {
  %less = sub i32 %n, 1
  ret i32 %less
}

define internal ptr @resolve() {
  ret ptr @decrement
}

define i32 @apply(ptr %function, i32 %n) noinline {
  %result = call i32 %function(i32 %n)
  ret i32 %result
}

define i32 @jump(i32 %n) noinline {
  %result = musttail call i32 @jumped_to(i32 %n)
  ret i32 %result
}

define i32 @main() {
  %three = call i32 @apply(ptr @chosen, i32 4)
  %two = call i32 @apply(ptr @also_chosen, i32 %three)
  %one = call i32 @jump(i32 %two)
  %zero = call i32 (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.i32(
      i64 0, i32 40, ptr @patched, i32 1, i32 %one)
  ret i32 %zero
}
