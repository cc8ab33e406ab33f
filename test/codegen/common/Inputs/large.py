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


print("\n".join(globals()[sys.argv[1]](int(sys.argv[2]))))
