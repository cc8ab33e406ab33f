#!/usr/bin/env python3
"""Prints a program that checks expressions of several operations, which a rule may select as one.

Each is computed twice from the same inputs: whole, and step by step with every value passed through volatile
memory, where only the rules for single operations apply. The program names those that differ, and exits 1.

In an expression, `a`, `b` and `c` are any values, `n` is a shift count, and `m` is a load that may be folded.
They have the type that the expression is listed under, unless they name another, as in `a.i32`.
`$W` is the width of that type, or of its lanes, and `$H` half of it.
"""

import re
from dataclasses import dataclass

COMPOUNDS = {
    "i32 i64": """
        (xor (xor a b) -1)  (xor (and a b) -1)  (xor (or a b) -1)  (or a (xor b -1))  (and a (xor b -1))
        (sub 0 (mul a b))  (sub c (mul a b))  (add c (mul a b))
        (or (and a -256) (and (lshr b 5) 255))  (or (and a -4081) (and (shl b 4) 4080))
        (and a (xor (shl -1 n) -1))  (and a (add (shl 1 n) -1))  (and a (xor (shl 1 n) -1))
        (llvm.fshl a a 5)  (llvm.fshr a a 5)  (llvm.cttz a)  (llvm.ctlz a)
        (udiv a (or b 1))  (urem a (or b 1))  (srem a (add n 1))  (udiv a 7)  (sdiv a 7)  (lshr (udiv a 10) 3)
        (add a (sext b.i8))  (add a (sext (trunc.i8 b)))  (add a (sext (trunc.i16 b)))
        (sext m.i8)  (sext m.i16)  (ashr (shl (zext m.i8) 24) 24)
        (update (add m 1))  (update (add m -1))  (update (xor m a))
        (select (icmp.sgt a -1) b c)  (select (icmp.sle a -1) b c)
        (select (icmp.eq (and a 255) 0) b c)  (select (icmp.eq (and a 65535) 0) b c)
        (select (icmp.eq (and (shl a 3) b) 0) b c)  (select (icmp.ne (and (lshr a 3) b) 0) b c)
        (select (xor (and (icmp.slt a b) (icmp.ult b c)) -1) a c)
        (select (icmp.eq (zext (or (icmp.slt a b) (icmp.ult b c))) 0) a c)
    """,
    "i64": """
        (sext (trunc.i32 (lshr a 7)))  (sext (trunc.i32 (lshr a 32)))  (ashr (shl (zext m.i8) 56) 56)
        (sub c (mul (sext a.i32) (sext b.i32)))  (sub c (mul (zext a.i32) (zext b.i32)))
        (trunc (lshr (mul (zext.i128 a) (zext.i128 b)) 64))  (add (zext.i128 a) b.i128)
        (bitcast m.f64)  (bitcast.f64 m)  (update (bitcast a.f64))
        (bitcast.f128 (or (shl (zext.i128 a) 64) (zext.i128 b)))  (trunc (bitcast.i128 a.f128))
    """,
    "f32 f64": """
        (fneg (fmul a b))  (fneg (llvm.fabs a))  (llvm.fma (fneg a) b c)  (llvm.fma a b (fneg c))
        (llvm.fma (fneg a) b (fneg c))  (fneg (llvm.fma a b c))  (fneg (llvm.fma a b (fneg c)))
    """,
    "f32": "(fptrunc.f16 a)  (fpext a.f16)",
    "v16i8 v8i16 v4i32 v2i64": """
        (xor (xor a b) -1)  (sub (llvm.smax a b) (llvm.smin a b))  (sub (llvm.umax a b) (llvm.umin a b))
        (shl a (splat n.i$W))  (lshr a (splat n.i$W))  (ashr a (splat n.i$W))
        (select (xor (icmp.slt a b) -1) b c)  (select (icmp.sgt a -1) b c)  (llvm.cttz a)  (udiv a 7)
        (splat m.i$W)  (splat a.i$W)  (splat (extract a 1))  (insert a m.i$W 1)
        (extract a 0)  (extract a 1)  (update (extract a 1))
    """,
    "v8i16 v4i32 v2i64": "(llvm.bswap a)  (mul (lshr a $H) (lshr b $H))  (add c (mul (lshr a $H) (lshr b $H)))",
    "v4f32 v2f64": """
        (llvm.fma a (fneg b) c)  (fmul a (splat (extract b 1)))  (fmul a (splat (fadd b.f$W c.f$W)))
        (splat (extract a 1))  (insert a m.f$W 1)  (splat m.f$W)
    """,
    "v8i32": "(update (upper (add a b)))",
}

FLOAT_NAMES = {16: "half", 32: "float", 64: "double", 128: "fp128"}
CASTS = ("zext", "sext", "trunc", "bitcast", "fpext", "fptrunc")
SIZE = 32  # of an input and of a result, in bytes
ROUNDS = 200


@dataclass(frozen=True)
class Type:
    kind: str  # i or f
    width: int
    lanes: int = 0

    @staticmethod
    def named(name: str) -> "Type":
        lanes, kind, width = re.fullmatch(r"(?:v(\d+))?([if])(\d+)", name).groups()
        return Type(kind, int(width), int(lanes or 0))

    def __str__(self) -> str:
        element = f"i{self.width}" if self.kind == "i" else FLOAT_NAMES[self.width]
        return f"<{self.lanes} x {element}>" if self.lanes else element


@dataclass(frozen=True)
class Value:
    type: Type
    name: str

    def __str__(self) -> str:
        return f"{self.type} {self.name}"


Tree = str | list["Tree"]


def parse(words: list[str]) -> list[Tree]:
    """Takes trees off the front of `words`, up to a closing bracket."""
    trees: list[Tree] = []
    while words and (word := words.pop(0)) != ")":
        trees.append(parse(words) if word == "(" else word)
    return trees


def is_number(tree: Tree) -> bool:
    return isinstance(tree, str) and tree[-1].isdigit() and not tree[0].isalpha()


def constant(of_type: Type, number: object) -> Value:
    return Value(of_type, f"splat (i{of_type.width} {number})" if of_type.lanes else str(number))


class Function:
    """Computes one expression from @inputs. `m` is at %result, which the value replaces."""

    def __init__(self, default: Type, is_stepwise: bool):
        self.default, self.is_stepwise = default, is_stepwise
        self.lines = [f"%slot = alloca [{SIZE} x i8], align {SIZE}"]
        self.inputs: dict[str, Value] = {}

    def add(self, of_type: Type, text: str) -> Value:
        self.lines.append(f"%v{len(self.lines)} = {text}")
        return Value(of_type, f"%v{len(self.lines) - 1}")

    def hidden(self, value: Value) -> Value:
        self.lines.append(f"store volatile {value}, ptr %slot")
        return self.add(value.type, f"load volatile {value.type}, ptr %slot")

    def input(self, letter: str, of_type: Type) -> Value:
        if letter == "m":
            return self.add(of_type, f"load {of_type}, ptr %result")
        place = f"getelementptr (i8, ptr @inputs, i32 {SIZE * 'abcn'.index(letter)})"
        if of_type.kind == "f" and of_type.width < 128:  # whole numbers, since a NaN's sign may differ
            whole = Type("i", 16, of_type.lanes)
            number = self.add(whole, f"load {whole}, ptr {place}")
            return self.hidden(self.add(of_type, f"sitofp {number} to {of_type}"))
        value = self.add(of_type, f"load {of_type}, ptr {place}")
        return self.hidden(self.add(of_type, f"and {value}, {of_type.width - 1}") if letter == "n" else value)

    def operation(self, name: str, detail: str, operands: list[Value]) -> Value:
        first, last = operands[0], operands[-1]
        listed = ", ".join(map(str, operands))
        if name in CASTS:
            to = Type.named(detail) if detail else self.default
            return self.add(to, f"{name} {first} to {to}")
        if name == "llvm":
            return self.add(first.type, f"call {first.type} @llvm.{detail}({listed}{', i1 0' * (detail[:2] == 'ct')})")
        if name == "icmp":
            return self.add(Type("i", 1, first.type.lanes), f"icmp {detail} {first}, {last.name}")
        if name == "splat":
            lane = self.add(self.default, f"insertelement {self.default} poison, {first}, i32 0")
            mask = Type("i", 32, lane.type.lanes)
            return self.add(lane.type, f"shufflevector {lane}, {lane}, {mask} zeroinitializer")
        if name == "upper":
            half = Type(first.type.kind, first.type.width, first.type.lanes // 2)
            return self.add(half, f"call {half} @llvm.vector.extract({first}, i64 {half.lanes})")
        if name == "extract":
            return self.add(Type(first.type.kind, first.type.width), f"extractelement {listed}")
        if name == "insert":
            return self.add(first.type, f"insertelement {listed}")
        if name in ("select", "fneg"):
            return self.add(last.type, f"{name} {listed}")
        return self.add(first.type, f"{name} {first}, {last.name}")

    def evaluate(self, tree: Tree) -> Value:
        if isinstance(tree, str):
            letter, _, of_type = tree.partition(".")
            if tree not in self.inputs:
                self.inputs[tree] = self.input(letter, Type.named(of_type) if of_type else self.default)
            value = self.inputs[tree]
        else:
            name, _, detail = str(tree[0]).partition(".")
            values = [None if is_number(each) else self.evaluate(each) for each in tree[1:]]
            of_numbers = Type("i", 32) if name in ("extract", "insert") else next(filter(None, values)).type
            operands = [value or self.step(constant(of_numbers, each)) for value, each in zip(values, tree[1:])]
            value = self.operation(name, detail, operands)
        return self.step(value)

    def step(self, value: Value) -> Value:
        return self.hidden(value) if self.is_stepwise else value

    def define(self, name: str, tree: Tree) -> str:
        """`update` stores its operand in such a way that the store may be folded too."""
        value = self.evaluate(tree[1]) if tree[0] == "update" else self.hidden(self.evaluate(tree))
        body = "\n  ".join([*self.lines, f"store {value}, ptr %result", "ret void"])
        return f"define internal void @{name}(ptr %result) noinline {{\n  {body}\n}}\n"


# An input's bytes are random, or in some rounds zeros and ones, which make edge cases likely.
DRIVER = f"""
@inputs = internal global [{5 * SIZE} x i8] zeroinitializer, align {SIZE}
declare i32 @rand()
declare i32 @puts(ptr)

define internal void @fill(i32 %round) {{
entry:
  %kind = and i32 %round, 3
  br label %loop
loop:
  %index = phi i32 [0, %entry], [%next, %loop]
  %random = call i32 @rand()
  %bit = and i32 %random, 1
  %ones = sub i32 0, %bit
  %is_edge = icmp eq i32 %kind, 0
  %chosen = select i1 %is_edge, i32 %ones, i32 %random
  %byte = trunc i32 %chosen to i8
  %place = getelementptr i8, ptr @inputs, i32 %index
  store i8 %byte, ptr %place
  %next = add i32 %index, 1
  %is_full = icmp eq i32 %next, {5 * SIZE}
  br i1 %is_full, label %done, label %loop
done:
  ret void
}}

define internal i32 @differs(ptr %whole, ptr %stepwise, ptr %label) {{
entry:
  %first = alloca i{8 * SIZE}, align {SIZE}
  %second = alloca i{8 * SIZE}, align {SIZE}
  br label %loop
loop:
  %round = phi i32 [0, %entry], [%next, %again]
  call void @fill(i32 %round)
  %memory = load i{8 * SIZE}, ptr getelementptr (i8, ptr @inputs, i32 {4 * SIZE})
  store i{8 * SIZE} %memory, ptr %first
  store i{8 * SIZE} %memory, ptr %second
  call void %whole(ptr %first)
  call void %stepwise(ptr %second)
  %got = load i{8 * SIZE}, ptr %first
  %wanted = load i{8 * SIZE}, ptr %second
  %is_right = icmp eq i{8 * SIZE} %got, %wanted
  br i1 %is_right, label %again, label %wrong
again:
  %next = add i32 %round, 1
  %is_last = icmp eq i32 %next, {ROUNDS}
  br i1 %is_last, label %right, label %loop
right:
  ret i32 0
wrong:
  call i32 @puts(ptr %label)
  ret i32 1
}}
"""


def shown(tree: Tree) -> str:
    return tree if isinstance(tree, str) else f"({' '.join(map(shown, tree))})"


def main() -> None:
    count = 0
    for names, text in COMPOUNDS.items():
        for name in names.split():
            default = Type.named(name)
            source = text.replace("$W", str(default.width)).replace("$H", str(default.width // 2))
            for tree in parse(re.findall(r"[()]|[^\s()]+", source)):
                label = f"FAIL {name} {shown(tree)}"
                print(f'@label{count} = private constant [{len(label) + 1} x i8] c"{label}\\00"')
                print(Function(default, is_stepwise=False).define(f"whole{count}", tree))
                print(Function(default, is_stepwise=True).define(f"stepwise{count}", tree))
                count += 1
    print(DRIVER)
    print("define i32 @main() {\n  %status0 = add i32 0, 0")
    for index in range(count):
        print(f"  %differs{index} = call i32 @differs(ptr @whole{index}, ptr @stepwise{index}, ptr @label{index})")
        print(f"  %status{index + 1} = or i32 %status{index}, %differs{index}")
    print(f"  ret i32 %status{count}\n}}")


if __name__ == "__main__":
    main()
