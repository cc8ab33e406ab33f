; REQUIRES: ppc64le
; RUN: iselc -target=ppc64le < %s | FileCheck %s
; RUN: iselc -target=ppc64le -filetype=obj %s -o %t.o
; RUN: llvm-readelf -r %t.o | FileCheck %s --check-prefix=GOT --implicit-check-not='REL24{{.*}} abs'
; RUN: powerpc64le-linux-gnu-gcc %t.o -o %t && qemu-ppc64le -L /usr/powerpc64le-linux-gnu %t

; A region too small for a call through the GOT holds a direct one, and is still exactly its size.

; CHECK-LABEL: {{^}}site:
; CHECK:         bl routine
; CHECK-COUNT-2: nop
; CHECK-NOT:     nop
define void @site() {
  call void (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.void(i64 1, i32 12, ptr @routine, i32 0)
  ret void
}

; CHECK-LABEL: {{^}}routine:
define internal void @routine() {
  ret void
}

; Another module's function is reached by a stub that reads the GOT, so it is never bound lazily.

; CHECK-LABEL: {{^}}main:
; CHECK:      bl [[STUB:\.L.*]]
; CHECK-NEXT: ld 2, 24(1)
; CHECK-NEXT: .subsection 1
; CHECK:      [[STUB]]:
; CHECK:      bctr
; CHECK-NEXT: .subsection 0
; GOT: R_PPC64_GOT16_HA {{.*}} abs
@seven = internal global i32 7
define i32 @main() {
  %result = call i32 (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.i32(
      i64 2, i32 8, ptr @abs, i32 1, i32 signext -7)
  %expected = load volatile i32, ptr @seven
  %difference = sub i32 %result, %expected
  ret i32 %difference
}

declare i32 @abs(i32 signext)
