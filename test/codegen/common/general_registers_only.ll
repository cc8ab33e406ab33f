; A function whose features rule out the floating-point and vector registers never touches one.
; RUN: for-each-target 'case $TARGET in \
; RUN:     x86_64)  ways="-sse,-x87 +soft-float" marks="[xy]mm|%%st" ;; \
; RUN:     aarch64) ways="-fp-armv8 -neon" marks="[^a-z0-9#][bhsdqv][0-9]" ;; \
; RUN:     arm)     ways="-fpregs +neon,+soft-float" marks="^[[:space:]]v" ;; \
; RUN:     ppc64le) ways="-hard-float +soft-float" marks="^[[:space:]]([fvx][^o]|(l|st)[fvx]|m[ft](fpr|vsr))" ;; \
; RUN:     riscv64) ways="-f +soft-float" marks="[[:space:]]f[ast][0-9]" ;; \
; RUN:   esac; \
; RUN:   iselc -target=$TARGET -mattr=+neon %s -o - 2> /dev/null | grep -qE "$marks"; \
; RUN:   for way in $ways; do for level in 0 2; do \
; RUN:     iselc -target=$TARGET -O$level -mattr=$way -verify-machineinstrs %s -o %t.s; \
; RUN:     not grep -E "$marks" %t.s; \
; RUN:   done; done'

declare void @use(ptr)

define void @copy(ptr %to, ptr %from) {
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 32, i1 false)
  call void @llvm.memset.p0.i64(ptr %from, i8 0, i64 32, i1 false)
  ret void
}

define i64 @count(i64 %n) {
  %count = call i64 @llvm.ctpop.i64(i64 %n)
  ret i64 %count
}

define void @variadic(i32 %n, ...) {
  %list = alloca [4 x i64]
  call void @llvm.va_start.p0(ptr %list)
  call void @use(ptr %list)
  ret void
}

define internal void @next(i32 %n, ...) {
  ret void
}

define void @forward(i32 %n, ...) {
  musttail call void (i32, ...) @next(i32 %n, ...)
  ret void
}

define void @lanes(ptr %p) {
  %a = load <4 x i32>, ptr %p
  %b = mul <4 x i32> %a, %a
  store <4 x i32> %b, ptr %p
  ret void
}

; A float that is only moved is just bits.
define void @move_float(ptr %to, ptr %from) {
  %x = load double, ptr %from
  %y = fneg double %x
  store double %y, ptr %to
  ret void
}

define void @save_all() {
  call void @llvm.eh.unwind.init()
  ret void
}

define preserve_allcc void @preserving() {
  call void @use(ptr null)
  ret void
}
