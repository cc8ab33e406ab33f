; REQUIRES: ppc64le
; RUN: iselc -target=ppc64le -relocation-model=pic -verify-machineinstrs %s -o %t.s
; RUN: FileCheck %s < %t.s
; RUN: powerpc64le-linux-gnu-gcc %t.s -o %t && qemu-ppc64le -cpu power10 -L /usr/powerpc64le-linux-gnu %t

; A return address that reaches memory is hashed, below the saved registers.
; CHECK-LABEL: {{^}}main:
; CHECK:       std {{[0-9]+}}, -8(1)
; CHECK:       hashst 0, -16(1)
; CHECK-NEXT:  stdu 1,
; CHECK:       ld 0, 16(1)
; CHECK:       hashchk 0, -16(1)
; CHECK-NEXT:  mtlr 0
define i32 @main(i32 %count) nounwind "target-features"="+rop-protect" {
  %one = call i32 @leaf()
  %status = sub i32 %count, %one
  ret i32 %status
}

; CHECK-LABEL: {{^}}leaf:
; CHECK-NOT:   hash
define internal i32 @leaf() nounwind noinline "target-features"="+rop-protect" {
  ret i32 1
}
