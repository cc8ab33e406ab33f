; The code of patchable regions, with -fast-isel too. On PowerPC a patchpoint needs no TOC and leaves
; nothing outside its region, unlike the ordinary indirect call beside it.
; RUN: check-each-target %s -O2
; RUN: check-each-target %s -O0 -fast-isel -fast-isel-abort=1

declare void @llvm.experimental.patchpoint.void(i64, i32, ptr, i32, ...)
declare i32 @llvm.experimental.patchpoint.i32(i64, i32, ptr, i32, ...)
declare i32 @personality(...)

; CHECK-LABEL:  {{^}}literal:
; PPC64LE-NOT:  {{TOC|24\(1\)}}
; CHECK:        {{^}}.LS{{[0-9]+}}_0:
; X86_64-NEXT:  movabsq $305419896, %r11
; X86_64-NEXT:  callq *%r11
; AARCH64-NEXT: movz x16, #0x0, lsl #32
; AARCH64-NEXT: movk x16, #0x1234, lsl #16
; AARCH64-NEXT: movk x16, #0x5678, lsl #0
; AARCH64-NEXT: blr x16
; ARM-NEXT:     movw r12, #22136
; ARM-NEXT:     movt r12, #4660
; ARM-NEXT:     blx r12
; PPC64LE-NEXT: li 12, 0
; PPC64LE-NEXT: rldic 12, 12, 32, 16
; PPC64LE-NEXT: oris 12, 12, 4660
; PPC64LE-NEXT: ori 12, 12, 22136
; PPC64LE-NEXT: std 2, 24(1)
; PPC64LE-NEXT: mtctr 12
; PPC64LE-NEXT: bctrl
; PPC64LE-NEXT: ld 2, 24(1)
; PPC64LE-NEXT: nop
; PPC64LE-NOT:  {{nop|24\(1\)}}
; RISCV64-NEXT: .option push
; RISCV64-NEXT: .option norvc
; RISCV64-NEXT: .option norelax
; RISCV64-NEXT: lui ra, 0
; RISCV64-NEXT: addi ra, ra, 18
; RISCV64-NEXT: slli ra, ra, 12
; RISCV64-NEXT: addi ra, ra, 837
; RISCV64-NEXT: slli ra, ra, 12
; RISCV64-NEXT: jalr 1656(ra)
; RISCV64-NEXT: .option pop
; RISCV64-COUNT-3: nop
; RISCV64-NOT:  nop
; CHECK:        .size literal
define void @literal() {
  call void (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.void(
      i64 1, i32 36, ptr inttoptr (i32 305419896 to ptr), i32 0)
  ret void
}

; CHECK-LABEL:  {{^}}beside_indirect_call:
; PPC64LE:      .TOC.
; PPC64LE:      std 2, 24(1)
; PPC64LE-NEXT: mtctr 12
; PPC64LE-NEXT: bctrl
; PPC64LE-NEXT: ld 2, 24(1)
; PPC64LE-NOT:  {{mtctr|24\(1\)}}
; CHECK:        {{^}}.LS{{[0-9]+}}_0:
; CHECK-NEXT:   {{nop|.byte 0x0f,0x1f,0x40,0$}}
; CHECK-NOT:    {{nop|.byte|mtctr|24\(1\)}}
; CHECK:        .size beside_indirect_call
define void @beside_indirect_call(ptr %callee) {
  call void %callee()
  call void (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.void(i64 2, i32 4, ptr null, i32 0)
  ret void
}

; The whole region is a call site of the exception table.
; CHECK-LABEL:  {{^}}invoked:
; CHECK:        {{^}}.LE{{[0-9]+}}_0:
; CHECK-NEXT:   {{^}}.LS{{[0-9]+}}_0:
; CHECK-NEXT:   {{nop|.byte}}
; CHECK-NEXT:   {{^}}.LE{{[0-9]+}}_1:
define i32 @invoked(i32 %x) personality ptr @personality {
  %result = invoke anyregcc i32 (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.i32(
      i64 3, i32 4, ptr null, i32 1, i32 %x) to label %normal unwind label %pad
normal:
  ret i32 %result
pad:
  landingpad { ptr, i32 } cleanup
  ret i32 %x
}

; A conditional branch over a long region still reaches its target.
; CHECK-LABEL:  {{^}}long_region:
; CHECK:        .rept
; RUN: for-each-target 'read-stack-maps %s | grep -q "Record ID: 4,"'
define double @long_region(i1 %condition, double %x) {
  %scaled = fmul double %x, 0x400921FB54442D18
  br i1 %condition, label %patch, label %done
patch:
  call void (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.void(i64 4, i32 70000, ptr null, i32 0)
  call void (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.void(i64 5, i32 4, ptr null, i32 0)
  br label %done
done:
  ret double %scaled
}
