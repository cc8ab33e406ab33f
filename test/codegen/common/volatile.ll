; Each volatile access happens once, by itself, and in its place.
; RUN: check-each-target %s

; CHECK-LABEL:     {{^}}neighbours:
; X86_64-COUNT-4:  movl
; AARCH64-NOT:     {{ldp|stp}}
; AARCH64:         ldr {{w.*}}, [x0]
; AARCH64-NEXT:    ldr {{w.*}}, [x0, #4]
; AARCH64-NEXT:    str {{w.*}}, [x0, #4]
; AARCH64-NEXT:    str {{w.*}}, [x0]
; ARM-COUNT-2:     ldr r
; ARM-COUNT-2:     str r
; PPC64LE-COUNT-2: lwz
; PPC64LE-COUNT-2: stw
; RISCV64-COUNT-2: lw
; RISCV64-COUNT-2: sw
define void @neighbours(ptr %low) {
  %high = getelementptr i32, ptr %low, i32 1
  %a = load volatile i32, ptr %low
  %b = load volatile i32, ptr %high
  store volatile i32 %a, ptr %high
  store volatile i32 %b, ptr %low
  ret void
}

; CHECK-LABEL: {{^}}unused:
; X86_64:      (%rdi)
; AARCH64:     ldr {{.*}}[x0]
; ARM:         ldr {{.*}}[r0]
; PPC64LE:     lwz {{.*}}0(3)
; RISCV64:     lw {{.*}}0(a0)
; CHECK:       .size
define void @unused(ptr %device) {
  load volatile i32, ptr %device
  ret void
}

; CHECK-LABEL: {{^}}rarely_used:
; X86_64:      (%rdi)
; X86_64:      {{j(n)?e}}
; AARCH64:     ldr {{.*}}[x0]
; AARCH64:     {{[ct]bn?z}}
; ARM:         ldr {{.*}}[r0]
; PPC64LE:     lwz {{.*}}0(3)
; PPC64LE:     {{b(eq|ne)}}
; RISCV64:     lw {{.*}}0(a0)
; RISCV64:     {{b(eq|ne)}}
; CHECK:       .size
define void @rarely_used(ptr %device, i32 %wanted, ptr %out) {
  %value = load volatile i32, ptr %device
  %is_wanted = icmp eq i32 %wanted, 0
  br i1 %is_wanted, label %use, label %done
use:
  store i32 %value, ptr %out
  br label %done
done:
  ret void
}

; A vector is not narrowed to the lane that is used, nor dropped.
; CHECK-LABEL: {{^}}one_lane:
; X86_64:      (%rdi), %xmm
; AARCH64:     ldr q
; PPC64LE:     {{lxvd2x|lvx}}
; RISCV64-COUNT-4: lw
; CHECK:       .size
define i32 @one_lane(ptr %device) {
  %all = load volatile <4 x i32>, ptr %device
  %lane = extractelement <4 x i32> %all, i32 1
  ret i32 %lane
}
