; REQUIRES: aarch64
; RUN: split-file %s %t
; RUN: iselc -target=aarch64 -mattr=+sve2 -verify-machineinstrs < %t/code.ll | FileCheck %s
; RUN: not iselc -target=aarch64 -mattr=+sve < %t/wide.ll 2>&1 | grep 'error: .*scalable vector'
; RUN: not iselc -target=aarch64 -mattr=+sve < %t/bits.ll 2>&1 | grep 'error: .*scalable vector of i1'
; RUN: not iselc -target=aarch64 -mattr=+sve,+strict-align < %t/scattered.ll 2>&1 | grep 'error: .*misaligned lanes'
; RUN: sed 's/i32 4/i32 8/' %t/scattered.ll | iselc -target=aarch64 -mattr=+sve,+strict-align | grep st1d
; RUN: not iselc -target=aarch64 -mattr=+sve < %t/variadic.ll 2>&1 | grep 'error: .*va_arg of a scalable'
; RUN: not iselc -target=aarch64 -mattr=+sve < %t/copied.ll 2>&1 | grep 'error: .*byval. scalable'
; RUN: not iselc -target=aarch64 -mattr=+sve -optimize-ir < %t/inlined.ll 2>&1 | grep 'error: .*byval. scalable'
; RUN: iselc -target=aarch64 -mattr=+sve < %t/patched.ll | FileCheck %s --check-prefix=LIVE

;--- code.ll
declare void @plain()
declare <vscale x 4 x i32> @scalable(<vscale x 4 x i32>)

; CHECK-LABEL: {{^}}arguments:
; CHECK:       sel z0.s, p1, z2.s, z1.s
; CHECK-NEXT:  ret
define <vscale x 4 x i32> @arguments(float %skipped, <vscale x 4 x i32> %a, <vscale x 4 x i32> %b,
                                     <vscale x 4 x i1> %unused, <vscale x 4 x i1> %which) nounwind {
  %r = select <vscale x 4 x i1> %which, <vscale x 4 x i32> %b, <vscale x 4 x i32> %a
  ret <vscale x 4 x i32> %r
}

; CHECK-LABEL: {{^}}saves:
; CHECK:       str z8,
; CHECK:       str z23,
; CHECK:       str p4,
; CHECK:       str p15,
; CHECK:       bl plain
define void @saves(<vscale x 4 x i32> %unused) nounwind {
  tail call void @plain()
  ret void
}

; CHECK-LABEL: {{^}}probed:
; CHECK-NOT:   str xzr
; CHECK:       addvl sp, sp, #-1
; CHECK-NEXT:  str xzr, [sp]
define void @probed(<vscale x 4 x i32> %a) nounwind "probe-stack"="inline-asm" {
  %slot = alloca <vscale x 4 x i32>
  store volatile <vscale x 4 x i32> %a, ptr %slot
  ret void
}

; CHECK-LABEL: {{^}}masked:
; CHECK:       whilelo [[ACTIVE:p[0-7]]].s, x1, x2
; CHECK:       ld1w {z{{[0-9]+}}.s}, [[ACTIVE]]/z, [x0, x1, lsl #2]
; CHECK:       st1w {z{{[0-9]+}}.s}, [[ACTIVE]],
define void @masked(ptr %array, i64 %i, i64 %count, ptr %to) nounwind {
  %active = call <vscale x 4 x i1> @llvm.get.active.lane.mask.nxv4i1.i64(i64 %i, i64 %count)
  %p = getelementptr i32, ptr %array, i64 %i
  %v = call <vscale x 4 x i32> @llvm.masked.load.nxv4i32.p0(ptr %p, i32 4, <vscale x 4 x i1> %active,
                                                          <vscale x 4 x i32> poison)
  call void @llvm.masked.store.nxv4i32.p0(<vscale x 4 x i32> %v, ptr %to, i32 4, <vscale x 4 x i1> %active)
  ret void
}

; Accesses that would be apart if vscale were 1 may overlap.
; CHECK-LABEL: {{^}}overlaps:
; CHECK:       str w1, [x0, #16]
; CHECK:       st1w
; CHECK:       ldr w0, [x0, #16]
define i32 @overlaps(ptr %p, i32 %n) nounwind {
  %q = getelementptr i8, ptr %p, i64 16
  store i32 %n, ptr %q
  store <vscale x 4 x i32> zeroinitializer, ptr %p
  %r = load i32, ptr %q
  ret i32 %r
}

; CHECK-LABEL: {{^}}assembly:
; CHECK:       neg z{{[0-9]+}}.s, p{{[0-7]}}/m, z{{[0-7]}}.s
define <vscale x 4 x i32> @assembly(<vscale x 4 x i1> %g, <vscale x 4 x i32> %a) nounwind {
  %r = call <vscale x 4 x i32> asm "neg $0.s, $1/m, $2.s", "=w,@3Upl,y"(<vscale x 4 x i1> %g, <vscale x 4 x i32> %a)
  ret <vscale x 4 x i32> %r
}

; With a scalable slot, the others are found by the frame pointer. So assembly that overwrites that
; register has it saved where the stack pointer finds it.
; CHECK-LABEL: {{^}}overwrites_frame_pointer:
; CHECK:       str x29, [sp, #[[#PLACE:]]]
; CHECK-NEXT:  mov x29, xzr
; CHECK-NEXT:  ldr x29, [sp, #[[#PLACE]]]
define void @overwrites_frame_pointer(<vscale x 4 x i32> %a) nounwind {
  %slot = alloca <vscale x 4 x i32>
  store volatile <vscale x 4 x i32> %a, ptr %slot
  call void asm sideeffect "mov x29, xzr", "~{fp}"()
  ret void
}

; A lone integer lane is at the start of a whole register of such lanes.
; CHECK-LABEL: {{^}}one_lane:
; CHECK:       uunpklo z{{[0-9]+}}.d, z0.s
; CHECK:       umov w0, v{{[0-9]+}}.s[2]
define i32 @one_lane(<vscale x 1 x i32> %a) nounwind {
  %r = extractelement <vscale x 1 x i32> %a, i32 1
  ret i32 %r
}

; A predicate with one lane has a bit for each 16 bytes of a vector, as an argument and as a result.
; CHECK-LABEL: {{^}}takes_one_bit:
; CHECK:       uzp1 p{{[0-9]+}}.d, p0.d, p0.d
define <vscale x 1 x i64> @takes_one_bit(<vscale x 1 x i1> %g) nounwind {
  %r = zext <vscale x 1 x i1> %g to <vscale x 1 x i64>
  ret <vscale x 1 x i64> %r
}

; CHECK-LABEL: {{^}}gives_one_bit:
; CHECK:       cmpeq [[G:p[0-9]+]].d,
; CHECK-NEXT:  zip1 p0.d, [[G]].d, [[G]].d
define <vscale x 1 x i1> @gives_one_bit(<vscale x 1 x i64> %a) nounwind {
  %r = icmp eq <vscale x 1 x i64> %a, zeroinitializer
  ret <vscale x 1 x i1> %r
}

; The copy of an argument has its lanes as far apart as a register has.
; CHECK-LABEL: {{^}}by_address:
; CHECK:       ld1d {z0.d}, p{{[0-7]}}/z, [x0,
define <vscale x 2 x i32> @by_address(<vscale x 32 x i32> %all, <vscale x 2 x i32> %a) nounwind {
  ret <vscale x 2 x i32> %a
}

; A long predicate is an argument for each register that it fills, and so is a long member of a struct.
; CHECK-LABEL: {{^}}long_predicate:
; CHECK-DAG:   mov p0.b, p3.b
; CHECK-DAG:   ldr p1, [x0,
define <vscale x 32 x i1> @long_predicate(<vscale x 32 x i1>, <vscale x 16 x i1>, <vscale x 32 x i1> %a) nounwind {
  ret <vscale x 32 x i1> %a
}

; With no part in a register, the addresses start at an even register.
; CHECK-LABEL: {{^}}two_addresses:
; CHECK-DAG:   ldr p0, [x2,
; CHECK-DAG:   ldr p1, [x3,
define <vscale x 32 x i1> @two_addresses(i64, <vscale x 64 x i1>, <vscale x 32 x i1> %a) nounwind {
  ret <vscale x 32 x i1> %a
}

; CHECK-LABEL: {{^}}passes_long_predicate:
; CHECK-DAG:   mov p3.b, p0.b
; CHECK-DAG:   str p1, [sp,
; CHECK-DAG:   mov x0, sp
; CHECK:       bl long_predicate
define void @passes_long_predicate(<vscale x 32 x i1> %a) nounwind {
  call <vscale x 32 x i1> @long_predicate(<vscale x 32 x i1> %a, <vscale x 16 x i1> undef, <vscale x 32 x i1> %a)
  ret void
}

; CHECK-LABEL: {{^}}long_member:
; CHECK-DAG:   mov z0.d, z7.d
; CHECK-DAG:   ld1w {z1.s}, p{{[0-7]}}/z, [x0, #0,
define <vscale x 8 x i32> @long_member(<vscale x 28 x i32>, { <vscale x 8 x i32> } %a) nounwind {
  %r = extractvalue { <vscale x 8 x i32> } %a, 0
  ret <vscale x 8 x i32> %r
}

; What lay between the lanes of a predicate is still there when it has been unpacked.
; CHECK-LABEL: {{^}}unpacked_predicate:
; CHECK:       punpklo
; CHECK:       and p0.b,
define <vscale x 16 x i1> @unpacked_predicate(<vscale x 8 x i1> %a) nounwind {
  %half = call <vscale x 4 x i1> @llvm.aarch64.sve.punpklo.nxv8i1(<vscale x 8 x i1> %a)
  %r = call <vscale x 16 x i1> @llvm.aarch64.sve.convert.to.svbool.nxv4i1(<vscale x 4 x i1> %half)
  ret <vscale x 16 x i1> %r
}

; A jump passes the whole of its argument in the copy that this function was given.
; CHECK-LABEL: {{^}}jumps:
; CHECK:       st1d {z{{[0-9]+}}.d}, p{{[0-7]}}, [x0,
; CHECK:       b by_address
define <vscale x 2 x i32> @jumps(<vscale x 32 x i32> %all, <vscale x 2 x i32> %a) nounwind {
  %b = add <vscale x 2 x i32> %a, %a
  %r = musttail call <vscale x 2 x i32> @by_address(<vscale x 32 x i32> %all, <vscale x 2 x i32> %b)
  ret <vscale x 2 x i32> %r
}

; Predicates are cleared with the other registers, unless they are results or must be preserved.
; CHECK-LABEL: {{^}}clears_predicates:
; CHECK-NOT:   pfalse p0
; CHECK:       pfalse p1.b
; CHECK:       pfalse p3.b
; CHECK-NEXT:  ret
define <vscale x 4 x i1> @clears_predicates(<vscale x 4 x i1> %a) nounwind "zero-call-used-regs"="all" {
  ret <vscale x 4 x i1> %a
}

; CHECK-LABEL: {{^}}clears_all_predicates:
; CHECK:       pfalse p0.b
; CHECK:       pfalse p15.b
define void @clears_all_predicates() nounwind "zero-call-used-regs"="all" {
  ret void
}

; Under strict alignment, lanes that may be misaligned are accessed as bytes.
; CHECK-LABEL: {{^}}misaligned:
; CHECK-DAG:   ld1b {{.*}}, [x0,
; CHECK-DAG:   st1b {{.*}}, [x1,
; CHECK-DAG:   ld1b {{.*}}, [x2,
define <vscale x 16 x i1> @misaligned(ptr %from, ptr %to, ptr %bits, <vscale x 4 x i1> %active) nounwind
    "target-features"="+sve,+strict-align" {
  %v = call <vscale x 4 x float> @llvm.masked.load.nxv4f32.p0(ptr %from, i32 2, <vscale x 4 x i1> %active,
                                                            <vscale x 4 x float> poison)
  call void @llvm.masked.store.nxv4f32.p0(<vscale x 4 x float> %v, ptr %to, i32 1, <vscale x 4 x i1> %active)
  %r = load <vscale x 16 x i1>, ptr %bits, align 1
  ret <vscale x 16 x i1> %r
}

; The handler of an event is an ordinary function, which may overwrite any predicate.
; CHECK-LABEL: {{^}}traced:
; CHECK:       bl __xray_CustomEvent
; CHECK:       ldr p{{[0-9]+}}, [sp,
define void @traced(ptr %p) nounwind "function-instrument"="xray-always" {
  %a = load volatile <vscale x 16 x i1>, ptr %p
  call void @llvm.xray.customevent(ptr %p, i64 1)
  store volatile <vscale x 16 x i1> %a, ptr %p
  ret void
}

@other_name = alias void (<vscale x 4 x i32>), ptr @saves
@chosen = ifunc void (<vscale x 4 x i32>), ptr @choose
define ptr @choose() nounwind {
  ret ptr @saves
}

; CHECK-DAG: .variant_pcs other_name
; CHECK-DAG: .variant_pcs chosen
; CHECK-DAG: .variant_pcs scalable
; CHECK-DAG: .variant_pcs arguments

;--- wide.ll
define void @f(ptr %p) {
  %a = load <vscale x 2 x i128>, ptr %p
  %b = mul <vscale x 2 x i128> %a, %a
  store <vscale x 2 x i128> %b, ptr %p
  ret void
}

;--- bits.ll
define void @f(ptr %p, <vscale x 4 x i1> %a) {
  store <vscale x 4 x i1> %a, ptr %p
  ret void
}

;--- scattered.ll
define void @f(<vscale x 2 x i64> %a, <vscale x 2 x ptr> %to, <vscale x 2 x i1> %active) {
  call void @llvm.masked.scatter.nxv2i64.nxv2p0(<vscale x 2 x i64> %a, <vscale x 2 x ptr> %to, i32 4,
                                                <vscale x 2 x i1> %active)
  ret void
}

;--- variadic.ll
define <vscale x 4 x i32> @f(ptr %list) {
  %r = va_arg ptr %list, <vscale x 4 x i32>
  ret <vscale x 4 x i32> %r
}

;--- copied.ll
declare void @g(ptr byval(<vscale x 4 x i32>))
define void @f(ptr %p) {
  call void @g(ptr byval(<vscale x 4 x i32>) %p)
  ret void
}

;--- inlined.ll
declare void @use(ptr)
define internal void @g(ptr byval(<vscale x 4 x i32>) %p) {
  call void @use(ptr %p)
  ret void
}
define void @f(ptr %p) {
  call void @g(ptr byval(<vscale x 4 x i32>) %p)
  ret void
}

;--- patched.ll
; Patched code is told to preserve all of z0, which is number 96, and not just v0.
; LIVE:      .short 96{{$}}
; LIVE-NEXT: .byte 0,16
define void @f(ptr %p) nounwind {
  %a = load volatile <vscale x 4 x i32>, ptr %p
  call anyregcc void (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.void(i64 1, i32 16, ptr null, i32 0)
  store volatile <vscale x 4 x i32> %a, ptr %p
  ret void
}
