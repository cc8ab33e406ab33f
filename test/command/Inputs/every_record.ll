; Every kind of type, constant, global and instruction that bitcode has a record for.
source_filename = "every_record.c"
module asm "/* a line of the module's own */"

%pair = type { i32, double }
%packed = type <{ i8, i32 }>
%unknown = type opaque

$group = comdat any

@0 = private unnamed_addr constant [3 x i8] c"hi\00"
@bytes = constant [2 x i8] c"\FF\01", section "named", align 8
@numbers = weak global [3 x i16] [i16 1, i16 -2, i16 3], comdat($group)
@wide = global [2 x i100] [i100 -5, i100 18446744073709551617]
@least = global i64 -9223372036854775808
@floats = global { half, bfloat, float, fp128 } { half 1.5, bfloat 2.5, float -0.0, fp128 0xL00000000000000014000000000000000 }
@pair = hidden global %pair { i32 1, double 2.5 }
@packed = internal global %packed <{ i8 undef, i32 poison }>
@zero = common global [4 x i32] zeroinitializer
@foreign = extern_weak global %unknown
@per_thread = thread_local(initialexec) global i32 3
@ahead = global [2 x { ptr, ptr }] [{ ptr, ptr } { ptr getelementptr (%pair, ptr @pair, i32 0, i32 1), ptr @0 },
                                    { ptr, ptr } { ptr getelementptr inrange(0, 2) (i8, ptr @numbers, i32 2), ptr @packed }]
@distance = global i32 sub (i32 ptrtoint (ptr @packed to i32), i32 ptrtoint (ptr @distance to i32))
@alias = alias i16, getelementptr (i16, ptr @numbers, i32 1)
@chosen = ifunc void (), ptr @resolve

declare i32 @personality(...)
declare signext i8 @variadic(i16 zeroext, ptr byval(%pair) align 8, ...)
declare void @sink(ptr initializes((0, 4)), i128 range(i128 1, -1)) cold

define ptr @resolve() "frame-pointer"="all" {
  ret ptr @sink
}

define i32 @arithmetic(i32 %a, i32 %b, double %x) {
  %sum = add nsw i32 %a, -7
  %product = mul nuw i32 %sum, %b
  %quotient = sdiv exact i32 %product, 4
  %rest = urem i32 %quotient, %b
  %shifted = ashr i32 %rest, %a
  %bits = or disjoint i32 %shifted, 64
  %real = uitofp nneg i32 %bits to double
  %negated = fneg double %real
  %ratio = fdiv fast double %negated, %x
  %is_less = fcmp ult double %ratio, 0.5
  %is_above = icmp ugt i32 %a, %b
  %both = and i1 %is_less, %is_above
  %frozen = freeze i1 %both
  %choice = select i1 %frozen, i32 %sum, i32 %bits
  ret i32 %choice
}

define <2 x i32> @lanes(<4 x i32> %vector, i32 %lane) {
  %one = extractelement <4 x i32> %vector, i32 %lane
  %changed = insertelement <4 x i32> <i32 1, i32 2, i32 3, i32 4>, i32 %one, i32 2
  %picked = shufflevector <4 x i32> %vector, <4 x i32> %changed, <2 x i32> <i32 6, i32 poison>
  %sum = add <2 x i32> %picked, splat (i32 9)
  ret <2 x i32> %sum
}

define i32 @memory(ptr %address, i32 %count) {
  %slot = alloca %pair, align 32
  %array = alloca i16, i32 %count
  %field = getelementptr inbounds %pair, ptr %slot, i32 0, i32 1
  store volatile double 1.0, ptr %field, align 8
  %whole = load %pair, ptr %address, align 8, !invariant.load !{}
  %updated = insertvalue %pair %whole, i32 5, 0
  store %pair %updated, ptr %array, align 8
  %seen = load atomic i32, ptr %address acquire, align 4
  store atomic i32 %seen, ptr @per_thread release, align 4
  %old = atomicrmw umax ptr %address, i32 %seen seq_cst
  %outcome = cmpxchg weak ptr %address, i32 %old, i32 0 release acquire
  fence syncscope("singlethread") seq_cst
  fence acq_rel
  %value = extractvalue { i32, i1 } %outcome, 0
  ret i32 %value
}

define i32 @control(i32 %start) personality ptr @personality {
entry:
  br label %loop
used_before_defined:
  ret i32 %next
loop:
  %index = phi i32 [ %start, %entry ], [ %next, %loop ], [ 0, %call ]
  %next = add i32 %index, 1
  switch i32 %next, label %loop [ i32 -1, label %call  i32 9, label %rare ], !prof !0
call:
  %narrow = invoke signext i8 (i16, ptr, ...) @variadic(i16 zeroext 1, ptr byval(%pair) align 8 @pair, double 2.0)
      to label %loop unwind label %pad
rare:
  %is_odd = trunc i32 %start to i1
  br i1 %is_odd, label %used_before_defined, label %never, !prof !1
never:
  call void @llvm.assume(i1 true) [ "align"(ptr @pair, i32 8) ]
  call void asm sideeffect "/* $0 */", "r"(i32 %next)
  tail call void @sink(ptr null, i128 1)
  unreachable
pad:
  %caught = landingpad { ptr, i32 } cleanup catch ptr @bytes filter [1 x ptr] [ptr @numbers]
  resume { ptr, i32 } %caught
}

define i32 @next_argument(ptr %list) {
  %argument = va_arg ptr %list, i32
  ret i32 %argument
}

define double @strict(double %x) strictfp {
  %sum = call double @llvm.experimental.constrained.fadd.f64(double %x, double %x,
      metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret double %sum
}

!llvm.module.flags = !{!2}
!0 = !{!"branch_weights", i32 1, i32 1000, i32 50}
!1 = !{!"branch_weights", !"expected", i32 1, i32 2000}
!2 = !{i32 7, !"PIE Level", i32 2}
