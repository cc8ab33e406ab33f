#!/usr/bin/env python3
"""Usage: large.py SHAPE N. Prints a program that exits with 0, whose function @f grows with N."""

import sys


def long_lives(n):
    """N values are live across N blocks, and across a loop that uses a few of them."""
    yield f"@in = global [{n} x i32] [" + ", ".join(f"i32 {i}" for i in range(n)) + "]"
    yield "define i32 @f(ptr %in, i32 %count) noinline {\nentry:"
    for i in range(n):
        yield f"%p{i} = getelementptr i32, ptr %in, i32 {i}\n%v{i} = load volatile i32, ptr %p{i}"
    yield f"""br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %sum = phi i32 [0, %entry], [%s0, %loop]
  call void asm sideeffect "/* loop */", ""()
  %product = mul i32 %sum, %v{n // 2}
  %s0 = xor i32 %product, %v{n // 2 + 1}
  %next = add i32 %i, 1
  %more = icmp ne i32 %next, %count
  br i1 %more, label %loop, label %after
after:
  call void asm sideeffect "/* after */", ""()
  br label %b0"""
    for i in range(n):
        yield f"b{i}:\n%s{i + 1} = add i32 %s{i}, %v{i}\n%c{i} = icmp eq i32 %s{i + 1}, %count"
        yield f"br i1 %c{i}, label %wrong, label %b{i + 1}"
    expected = ((n // 2 + 1) * (n // 2) ^ (n // 2 + 1)) + sum(range(n))
    yield f"""b{n}:
  %is_wrong = icmp ne i32 %s{n}, {expected}
  %status = zext i1 %is_wrong to i32
  ret i32 %status
wrong:
  ret i32 1
}}
define i32 @main() {{
  %status = call i32 @f(ptr @in, i32 2)
  ret i32 %status
}}"""


def handlers(n):
    """An interpreter as the optimiser leaves it: N handlers share one call and one dispatch."""
    labels = [f"%h{i}" for i in range(n)] + ["%halt"]
    yield f"@table = constant [{n + 1} x ptr] [" + ", ".join(f"ptr blockaddress(@f, {x})" for x in labels) + "]"
    yield f"@program = global [{n + 1} x i32] [" + ", ".join(f"i32 {i}" for i in range(n + 1)) + "]"
    yield f"""@sum = global i32 {-sum(range(n))}
define void @add(i32 %x) noinline nounwind {{
  %old = load i32, ptr @sum
  %new = add i32 %old, %x
  store i32 %new, ptr @sum
  ret void
}}
define void @f(ptr %start, i32 %first) noinline nounwind {{
entry:
  switch i32 %first, label %halt [i32 0, label %h0 i32 1, label %h1 i32 2, label %h2]"""
    for i in range(n):
        yield f"h{i}:\n%pc{i} = phi ptr [%next, %dispatch]{', [%start, %entry]' * (i < 3)}\nbr label %call"
    yield "call:\n%x = phi i32 " + ", ".join(f"[{i}, %h{i}]" for i in range(n))
    yield "%pc = phi ptr " + ", ".join(f"[%pc{i}, %h{i}]" for i in range(n))
    yield f"""call void @add(i32 %x)
  br label %dispatch
dispatch:
  %next = getelementptr i32, ptr %pc, i32 1
  %opcode = load i32, ptr %next
  %slot = getelementptr ptr, ptr @table, i32 %opcode
  %handler = load ptr, ptr %slot
  indirectbr ptr %handler, [{", ".join(f"label {x}" for x in labels)}]
halt:
  ret void
}}
define i32 @main() {{
  call void @f(ptr @program, i32 0)
  %sum = load i32, ptr @sum
  %is_wrong = icmp ne i32 %sum, 0
  %status = zext i1 %is_wrong to i32
  ret i32 %status
}}"""


def invariants(n):
    """A loop stores N values that do not change in it."""
    yield """define i32 @f(ptr %p, i32 %x, i32 %count) noinline {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]"""
    for i in range(n):
        yield f"%v{i} = add i32 %x, {i + 1}\nstore volatile i32 %v{i}, ptr %p"
    yield f"""%next = add i32 %i, 1
  %more = icmp ne i32 %next, %count
  br i1 %more, label %loop, label %done
done:
  %last = load i32, ptr %p
  ret i32 %last
}}
define i32 @main() {{
  %p = alloca i32
  %status = call i32 @f(ptr %p, i32 {-n}, i32 2)
  ret i32 %status
}}"""


def lifetimes(n):
    """N buffers, each alive with the next 99 and checked as it dies. A block lies between any two."""
    yield "define i32 @f() noinline {"
    yield from (f"%a{i} = alloca [16 x i32]" for i in range(n))
    for i in range(n + 99):
        if i < n:
            yield f"call void @llvm.lifetime.start.p0(ptr %a{i})\nstore volatile i32 {i}, ptr %a{i}"
        if i >= 99:
            yield f"%v{i} = load volatile i32, ptr %a{i - 99}\ncall void @llvm.lifetime.end.p0(ptr %a{i - 99})"
            yield f"%c{i} = icmp eq i32 %v{i}, {i - 99}\nbr i1 %c{i}, label %b{i}, label %wrong\nb{i}:"
    yield "ret i32 0\nwrong:\nret i32 1\n}"
    yield "define i32 @main() {\n%status = call i32 @f()\nret i32 %status\n}"


def endless_lifetimes(n):
    """N bytes that live to the end, across N blocks, each of which has a buffer of its own."""
    yield "define i32 @main() {"
    yield from (f"%long{i} = alloca i8\n%short{i} = alloca [256 x i8]" for i in range(n))
    for i in range(n):
        yield f"call void @llvm.lifetime.start.p0(ptr %long{i})\nstore volatile i8 0, ptr %long{i}"
        yield f"call void @llvm.lifetime.start.p0(ptr %short{i})\nstore volatile i8 1, ptr %short{i}"
        yield f"call void @llvm.lifetime.end.p0(ptr %short{i})"
        yield f"%v{i} = load volatile i8, ptr %long{i // 2}\n%c{i} = icmp eq i8 %v{i}, 0"
        yield f"br i1 %c{i}, label %b{i}, label %wrong\nb{i}:"
    yield "ret i32 0\nwrong:\nret i32 1\n}"


def phases(n):
    """N times over, 150 values are live at once."""
    yield "@zero = global i32 0\ndefine i32 @main() {"
    for phase in range(n):
        yield from (f"%v{phase}.{i} = load volatile i32, ptr @zero" for i in range(150))
        yield from (f"store volatile i32 %v{phase}.{i}, ptr @zero" for i in range(150))
    yield "ret i32 %v0.0\n}"


def nest(n):
    """Loops nested N deep."""
    yield "define void @f(ptr %p) {\nbr label %head0"
    yield from (f"head{i}:\nstore volatile i8 0, ptr %p\nbr label %head{i + 1}" for i in range(n))
    yield f"head{n}:\nbr label %latch{n - 1}"
    for i in reversed(range(n)):
        yield f"latch{i}:\n%more{i} = load volatile i1, ptr %p\nbr i1 %more{i}, label %head{i}, label %latch{i - 1}"
    yield "latch-1:\nret void\n}"


def buffer(n):
    """A buffer of N bytes, which only a rare path needs. Every argument is live on that path."""
    yield f"""define i32 @f(i32 %a, i32 %b, i32 %c, i32 %d) noinline {{
  %buffer = alloca [{n} x i8]
  %is_common = icmp eq i32 %a, 0
  br i1 %is_common, label %common, label %rare
common:
  ret i32 %b
rare:
  %end = getelementptr i8, ptr %buffer, i32 {n - 4}
  store volatile i32 %a, ptr %buffer
  store volatile i32 %b, ptr %end
  %x = load volatile i32, ptr %buffer
  %y = load volatile i32, ptr %end
  %left = add i32 %x, %y
  %right = add i32 %c, %d
  %difference = sub i32 %left, %right
  ret i32 %difference
}}
define i32 @main() {{
  %zero = call i32 @f(i32 0, i32 0, i32 1, i32 1)
  %status = call i32 @f(i32 3, i32 4, i32 7, i32 %zero)
  ret i32 %status
}}"""


print("\n".join(globals()[sys.argv[1]](int(sys.argv[2]))))
