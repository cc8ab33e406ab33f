; Atomic operations have the barriers that their orderings need, and no others.
; RUN: check-each-target %s

; CHECK-LABEL:  {{^}}load_relaxed:
; CHECK-NOT:    {{lock|fence|ldar|dmb|sync}}
define i32 @load_relaxed(ptr %address) {
  %value = load atomic i32, ptr %address monotonic, align 4
  ret i32 %value
}

; CHECK-LABEL:  {{^}}load_acquire:
; X86_64:       movl (%rdi), %eax
; X86_64-NEXT:  retq
; AARCH64:      ldar w0, [x0]
; ARM:          ldr r0, [r0]
; ARM-NEXT:     dmb ish
; PPC64LE:      lwz 3, 0(3)
; PPC64LE:      {{lwsync|isync}}
; RISCV64:      lw a0, 0(a0)
; RISCV64-NEXT: fence r, rw
define i32 @load_acquire(ptr %address) {
  %value = load atomic i32, ptr %address acquire, align 4
  ret i32 %value
}

; CHECK-LABEL:  {{^}}store_release:
; X86_64:       movl %esi, (%rdi)
; X86_64-NEXT:  retq
; AARCH64:      stlr w1, [x0]
; ARM:          dmb ish
; ARM-NEXT:     str r1, [r0]
; ARM-NEXT:     bx lr
; PPC64LE:      lwsync
; PPC64LE-NEXT: stw 4, 0(3)
; RISCV64:      fence rw, w
; RISCV64-NEXT: sw a1, 0(a0)
; RISCV64-NEXT: ret
define void @store_release(ptr %address, i32 %value) {
  store atomic i32 %value, ptr %address release, align 4
  ret void
}

; CHECK-LABEL:  {{^}}store_sequential:
; X86_64:       xchgl %{{[a-z0-9]+}}, (%rdi)
; AARCH64:      stlr w1, [x0]
; ARM:          dmb ish
; ARM-NEXT:     str r1, [r0]
; ARM-NEXT:     dmb ish
; PPC64LE:      {{[^w]sync}}
; PPC64LE-NEXT: stw 4, 0(3)
; RISCV64:      fence rw, w
; RISCV64-NEXT: sw a1, 0(a0)
; RISCV64-NEXT: fence rw, rw
define void @store_sequential(ptr %address, i32 %value) {
  store atomic i32 %value, ptr %address seq_cst, align 4
  ret void
}

; CHECK-LABEL:  {{^}}fetch_add:
; X86_64:       lock xaddl
; AARCH64:      ldaxr
; AARCH64-NEXT: add
; AARCH64-NEXT: stlxr
; AARCH64-NEXT: cbnz
; ARM:          dmb ish
; ARM:          ldrex
; ARM:          strex
; ARM:          dmb ish
; PPC64LE:      {{[^w]sync}}
; PPC64LE:      lwarx
; PPC64LE:      stwcx.
; PPC64LE:      {{lwsync|isync}}
; RISCV64:      amoadd.w.aqrl a0, a1, (a0)
define i32 @fetch_add(ptr %address, i32 %step) {
  %old = atomicrmw add ptr %address, i32 %step seq_cst
  ret i32 %old
}

; CHECK-LABEL:  {{^}}compare_exchange:
; X86_64:       lock cmpxchgl %edx, (%rdi)
; AARCH64:      ldaxr
; AARCH64:      stxr
; ARM-NOT:      dmb
; ARM:          ldrex
; ARM:          strex
; ARM:          dmb ish
; PPC64LE-NOT:  sync
; PPC64LE:      lwarx
; PPC64LE:      stwcx.
; PPC64LE:      {{lwsync|isync}}
; RISCV64:      sext.w [[EXPECTED:[a-z0-9]+]], a1
; RISCV64:      lr.w.aq [[FOUND:[a-z0-9]+]], (a0)
; RISCV64-NEXT: bne [[FOUND]], [[EXPECTED]],
; RISCV64-NEXT: sc.w t1, a2, (a0)
define i32 @compare_exchange(ptr %address, i32 %expected, i32 %new) {
  %pair = cmpxchg ptr %address, i32 %expected, i32 %new acquire acquire
  %old = extractvalue { i32, i1 } %pair, 0
  ret i32 %old
}

; CHECK-LABEL:  {{^}}full_fence:
; X86_64:       {{mfence|lock}}
; AARCH64:      dmb ish
; ARM:          dmb ish
; PPC64LE:      {{[^w]sync}}
; RISCV64:      fence rw, rw
define void @full_fence() {
  fence seq_cst
  ret void
}

; No target needs libatomic for 64 bits.
; CHECK-LABEL:  {{^}}count_64:
; CHECK-NOT:    __atomic
; ARM:          dmb ish
; ARM:          ldrexd
; ARM:          strexd
; ARM:          dmb ish
; ARM:          ldrexd
; ARM:          dmb ish
; CHECK:        .size
define i64 @count_64(ptr %address, ptr %other) {
  atomicrmw add ptr %address, i64 1 seq_cst
  %value = load atomic i64, ptr %other acquire, align 8
  ret i64 %value
}
