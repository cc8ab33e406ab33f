"""What all shapes share: the module being written, and the hash that checks its values."""

import random
from collections.abc import Callable, Iterable

MASK = 0xFFFFFFFF
INPUT = 0x2545F491
BINARY: dict[str, Callable[[int, int], int]] = {
    "add": lambda a, b: a + b & MASK, "sub": lambda a, b: a - b & MASK,
    "xor": lambda a, b: a ^ b, "mul": lambda a, b: a * b & MASK}
RUN = "define i32 @run(i32 %x) noinline nounwind {"

PRELUDE = f"""\
@input = global i32 {INPUT}

define i32 @mix(i32 %a, i32 %b) noinline {{
  %m = mul i32 %a, 33
  %s = lshr i32 %a, 15
  %t = add i32 %m, %b
  %r = xor i32 %t, %s
  ret i32 %r
}}

; Folds %count words with @mix.
define i32 @digest(i32 %start, ptr %words, i32 %count) noinline nounwind {{
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %h = phi i32 [ %start, %entry ], [ %mixed, %loop ]
  %at = getelementptr i32, ptr %words, i32 %i
  %word = load i32, ptr %at, align 1
  %mixed = call i32 @mix(i32 %h, i32 %word)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %count
  br i1 %more, label %loop, label %done
done:
  ret i32 %mixed
}}
"""


def mix(a: int, b: int) -> int:
    return (a * 33 + b & MASK) ^ a >> 15


def digest(start: int, words: Iterable[int]) -> int:
    for word in words:
        start = mix(start, word)
    return start


def array(words: Iterable[int]) -> str:
    return "[" + ", ".join(f"i32 {word}" for word in words) + "]"


class Module:
    """The text so far, and the randomness that shapes it."""

    def __init__(self, seed: str) -> None:
        self.lines = [PRELUDE]
        self.rng = random.Random(seed)

    def top(self, *lines: str) -> None:
        """Unindented lines: globals, headers, labels."""
        self.lines += lines

    def code(self, *lines: str) -> None:
        self.lines += (f"  {line}" for line in lines)

    def ret(self, value: str) -> None:
        self.lines += (f"  ret i32 {value}", "}\n")

    def odd(self) -> int:
        return self.rng.getrandbits(self.rng.choice((7, 12, 31))) | 1

    def step(self) -> tuple[str, int]:
        """An invertible operation and its constant, so no error is ever masked."""
        return self.rng.choice(list(BINARY)), self.odd()


Shape = Callable[[Module, int], int]  # writes @run and returns its value
SHAPES: dict[str, tuple[Shape, int]] = {}


def shape(usual: int) -> Callable[[Shape], Shape]:
    def register(function: Shape) -> Shape:
        SHAPES[function.__name__.replace("_", "-")] = function, usual
        return function
    return register


def return_digest(m: Module, names: Iterable[str]) -> None:
    total = "%x"
    for i, name in enumerate(names):
        m.code(f"%digest{i} = call i32 @mix(i32 {total}, i32 {name})")
        total = f"%digest{i}"
    m.ret(total)


def phi(name: str, incoming: Iterable[tuple[str, str]]) -> str:
    return f"{name} = phi i32 " + ", ".join(f"[ {value}, {block} ]" for value, block in incoming)
