#!/usr/bin/env python3
"""Usage: chains.py FIRST_SEED COUNT

Prints a program with a function for each seed: a random chain of operations, on integers of odd widths and vectors
as well as the usual ones. The generator knows every value, so it avoids what is undefined, adds the flags that hold,
and works out the memory that the function must leave. The program names those that leave another, and exits 1.

In some chains most inputs turn out to be constants only once wide integers are split, so that constants meet the
operations that the legaliser makes.
"""

import operator
import struct
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import reduce
from random import Random

WIDTHS = [1, 2, 7, 8, 8, 8, 16, 16, 16, 24, 31, 32, 32, 32, 32, 33, 48, 64, 64, 64, 65, 96, 128, 129]
LANES = [0, 0, 0, 0, 0, 1, 2, 2, 3, 4, 4, 4, 5, 8, 8, 16, 32]  # 0 is a scalar
SCRATCH = 48  # the first bytes of the memory, where loads and stores overlap
LATE_TRUTH = ["%word = ptrtoint ptr %memory to i64", "%wide = zext i64 %word to i128", "%high = lshr i128 %wide, 64",
              "%zero = trunc i128 %high to i64", "%true = icmp eq i64 %zero, 0"]


@dataclass(frozen=True)
class Type:
    lanes: int
    width: int

    def __str__(self) -> str:
        return f"<{self.lanes} x i{self.width}>" if self.lanes else f"i{self.width}"

    @property
    def count(self) -> int:
        return max(self.lanes, 1)

    @property
    def bits(self) -> int:
        return self.count * self.width

    def unpack(self, bits: int) -> list[int]:
        return [(bits >> lane * self.width) % (1 << self.width) for lane in range(self.count)]


@dataclass
class Value:
    type: Type
    text: str
    lanes: list[int]  # unsigned
    is_used: bool = False

    def __str__(self) -> str:
        return f"{self.type} {self.text}"

    @property
    def packed(self) -> int:
        return sum(lane << index * self.type.width for index, lane in enumerate(self.lanes))

    def read(self, is_signed: bool) -> list[int]:
        top = is_signed << self.type.width - 1
        return [(lane ^ top) - top for lane in self.lanes]


def clamp(number: int, width: int, is_signed: bool) -> int:
    least = -is_signed << width - 1
    return min(max(number, least), least + (1 << width) - 1)


def fits(numbers: list[int], width: int, is_signed: bool) -> bool:
    return all(clamp(number, width, is_signed) == number for number in numbers)


def quotient(a: int, b: int) -> int:
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


WRAPPING = {"add": operator.add, "sub": operator.sub, "mul": operator.mul}
LOGICAL = {"and": operator.and_, "or": operator.or_, "xor": operator.xor}
ORDERS = {"gt": operator.gt, "ge": operator.ge, "lt": operator.lt, "le": operator.le}
FLOATS = {"half": ("e", 2**7), "float": ("f", 2**53), "double": ("d", 2**53)}  # a format, and a safe magnitude
FLOAT_OPERATIONS: dict[str, Callable[[float, float], float]] = {
    "fadd": operator.add, "fsub": operator.sub, "fmul": operator.mul, "fdiv": operator.truediv}

# Each takes the width, then lanes of its operands.
UNARY: dict[str, Callable[[int, int], int]] = {
    "ctpop": lambda width, a: a.bit_count(),
    "ctlz": lambda width, a: width - a.bit_length(),
    "cttz": lambda width, a: (a & -a).bit_length() - 1 if a else width,
    "abs": lambda width, a: -a if a >> width - 1 else a,
    "bitreverse": lambda width, a: int(f"{a:0{width}b}"[::-1], 2),
    "bswap": lambda width, a: int.from_bytes(a.to_bytes(width // 8, "big"), "little"),
}
FUNNELS: dict[str, Callable[[int, int, int, int], int]] = {
    "fshl": lambda width, a, b, count: (a << width | b) << count % width >> width,
    "fshr": lambda width, a, b, count: (a << width | b) >> count % width,
}


class Chain:
    def __init__(self, seed: int) -> None:
        self.seed, self.random = seed, Random(seed)
        self.widths = self.random.choices(WIDTHS, k=3)
        self.lane_counts = self.random.choices(LANES, k=2)
        self.has_late_constants = self.chance(0.25)
        self.lines: list[str] = LATE_TRUTH[:] if self.has_late_constants else []
        self.inputs: list[str] = []
        self.values: list[Value] = []
        self.memory = bytearray(SCRATCH)
        self.block = "entry"

    def chance(self, odds: float) -> bool:
        return self.random.random() < odds

    def define(self, type: Type, instruction: str, lanes: list[int]) -> Value:
        value = Value(type, f"%v{len(self.lines)}", [lane % (1 << type.width) for lane in lanes])
        self.lines.append(f"{value.text} = {instruction}")
        self.values.append(value)
        return value

    def call(self, type: Type, name: str, arguments: list[object], lanes: list[int]) -> Value:
        return self.define(type, f"call {type} @llvm.{name}({', '.join(map(str, arguments))})", lanes)

    def number(self, width: int) -> int:
        low, high = sorted(self.random.randrange(width + 1) for _ in range(2))
        return self.random.choice([0, 1, 2, 3, 8, 255, 65535, -1, -2, -256, 1 << width - 1, (1 << width - 1) - 1,
                                   width - 1, 1 << low, (1 << high) - 1, (1 << high) - (1 << low), -1 << low,
                                   self.random.getrandbits(high), self.random.getrandbits(width)]) % (1 << width)

    def constant(self, type: Type, make: Callable[[int], int], splat_odds: float = 0.75) -> Value:
        lanes = [make(type.width) for _ in range(type.count)]
        lanes = [lanes[0]] * type.count if self.chance(splat_odds) else lanes
        return Value(type, f"<{', '.join(f'i{type.width} {lane}' for lane in lanes)}>" if type.lanes
                     else str(lanes[0]), lanes)

    def input(self, type: Type, make: Callable[[int], int]) -> Value:
        value, name = self.constant(type, make, 0.1), f"@input{self.seed}.{len(self.inputs)}"
        self.inputs.append(f"{name} = global {value}")
        loaded = self.define(type, f"load {type}, ptr {name}", value.lanes)
        if not self.has_late_constants or self.chance(0.2):
            return loaded
        self.values.pop()
        return self.define(type, f"select i1 %true, {value}, {loaded}", value.lanes)

    def operand(self, type: Type, constant_odds: float = 0.3) -> Value:
        if self.chance(constant_odds):
            return self.constant(type, self.number)
        known = [value for value in self.values if value.type == type]
        make = self.random.choice([self.number, self.random.getrandbits])
        value = self.random.choice(known[-3:]) if known and self.chance(0.75) else self.input(type, make)
        value.is_used = True
        return value

    def below(self, type: Type, limit: int) -> Value:
        """A count or an index."""
        def make(width: int) -> int:
            return self.random.randrange(min(limit, 1 << width))
        if self.chance(0.7):
            return self.constant(type, make)
        if self.chance(0.5):
            return self.input(type, make)
        value, mask = self.operand(type, 0), self.constant(type, lambda width: (1 << limit.bit_length() - 1) - 1)
        return self.binary("and", value, mask, list(map(operator.and_, value.lanes, mask.lanes)))

    def binary(self, name: str, a: Value, b: Value, lanes: list[int], **flags: bool) -> Value:
        words = "".join(f" {flag}" for flag, holds in flags.items() if holds and self.chance(0.5))
        return self.define(a.type, f"{name}{words} {a}, {b.text}", lanes)

    # Each step adds an operation on the value, if it can.

    def step_arithmetic(self, a: Value) -> None:
        b, (name, function) = self.operand(a.type), self.random.choice(list(WRAPPING.items()))
        a, b = (b, a) if self.chance(0.2) else (a, b)
        unsigned, signed = (list(map(function, a.read(is_signed), b.read(is_signed))) for is_signed in (False, True))
        self.binary(name, a, b, unsigned, nuw=fits(unsigned, a.type.width, False), nsw=fits(signed, a.type.width, True))

    def step_logic(self, a: Value) -> None:
        b, (name, function) = self.operand(a.type, 0.5), self.random.choice(list(LOGICAL.items()))
        self.binary(name, a, b, list(map(function, a.lanes, b.lanes)),
                    disjoint=name == "or" and not a.packed & b.packed)

    def step_shift(self, a: Value) -> None:
        b, name = self.below(a.type, a.type.width), self.random.choice(["shl", "lshr", "ashr"])
        if name == "shl":
            unsigned, signed = (list(map(operator.lshift, a.read(is_signed), b.lanes)) for is_signed in (False, True))
            self.binary(name, a, b, unsigned, nuw=fits(unsigned, a.type.width, False),
                        nsw=fits(signed, a.type.width, True))
        else:
            self.binary(name, a, b, list(map(operator.rshift, a.read(name == "ashr"), b.lanes)),
                        exact=not any(lane % (1 << count) for lane, count in zip(a.lanes, b.lanes)))

    def step_divide(self, a: Value) -> None:
        b, sign = self.operand(a.type, 0.7), self.random.choice("us")
        dividends, divisors = a.read(sign == "s"), b.read(sign == "s")
        if 0 in divisors or not fits(quotients := list(map(quotient, dividends, divisors)), a.type.width, sign == "s"):
            return
        remainders = [x - q * y for x, y, q in zip(dividends, divisors, quotients)]
        if self.chance(0.5):
            self.binary(f"{sign}div", a, b, quotients, exact=not any(remainders))
        else:
            self.binary(f"{sign}rem", a, b, remainders)

    def step_compare(self, a: Value) -> None:
        b = self.operand(a.type, 0.5)
        name, function = self.random.choice([("eq", operator.eq), ("ne", operator.ne)] * 3 + [
            (sign + name, function) for sign in "us" for name, function in ORDERS.items()])
        self.define(Type(a.type.lanes, 1), f"icmp {name} {a}, {b.text}",
                    list(map(function, a.read(name[0] == "s"), b.read(name[0] == "s"))))

    def step_select(self, a: Value) -> None:
        self.step_compare(self.operand(Type(self.random.choice([0, a.type.lanes]), self.random.choice(self.widths)), 0))
        condition, b = self.values[-1], self.operand(a.type)
        condition.is_used = True
        a = self.operand(a.type, 1) if self.chance(0.2) else a
        choices = condition.lanes * (a.type.count // condition.type.count)
        self.define(a.type, f"select {condition}, {a}, {b}",
                    [x if c else y for c, x, y in zip(choices, a.lanes, b.lanes)])

    def step_resize(self, a: Value) -> None:
        type = Type(a.type.lanes, self.random.choice(self.widths + [1]))
        if type.width > a.type.width:
            name = self.random.choice(["zext", "sext"] + ["zext nneg"] * (a.read(True) == a.lanes))
            self.define(type, f"{name} {a} to {type}", a.read(name == "sext"))
        elif type.width < a.type.width:
            flags = [" nuw"] * fits(a.lanes, type.width, False) + [" nsw"] * fits(a.read(True), type.width, True)
            self.define(type, f"trunc{self.random.choice(flags + [''])} {a} to {type}", a.lanes)

    def step_bitcast(self, a: Value) -> None:
        types = [Type(lanes, a.type.bits // max(lanes, 1)) for lanes in LANES if a.type.bits % max(lanes, 1) == 0]
        type = self.random.choice([type for type in types if type.width in WIDTHS] + [a.type])
        self.define(type, f"bitcast {a} to {type}", type.unpack(a.packed))

    def step_unary(self, a: Value) -> None:
        name = self.random.choice([name for name in UNARY if name != "bswap" or a.type.width % 16 == 0])
        is_poison = ["i1 0"] * (name in ("ctlz", "cttz", "abs"))
        self.call(a.type, name, [a, *is_poison], [UNARY[name](a.type.width, lane) for lane in a.lanes])

    def step_funnel(self, a: Value) -> None:
        b, count = a if self.chance(0.5) else self.operand(a.type), self.operand(a.type, 0.6)
        name = self.random.choice(list(FUNNELS))
        self.call(a.type, name, [a, b, count],
                  [FUNNELS[name](a.type.width, *lanes) for lanes in zip(a.lanes, b.lanes, count.lanes)])

    def step_bounded(self, a: Value) -> None:
        b, sign = self.operand(a.type), self.random.choice("us")
        name, function = self.random.choice([("min", min), ("max", max), ("add.sat", operator.add),
                                             ("sub.sat", operator.sub)])
        exact = map(function, a.read(sign == "s"), b.read(sign == "s"))
        self.call(a.type, sign + name, [a, b], [clamp(lane, a.type.width, sign == "s") for lane in exact])

    def step_overflow(self, a: Value) -> None:
        b, sign, name = self.operand(a.type), self.random.choice("us"), self.random.choice(list(WRAPPING))
        exact, flag = list(map(WRAPPING[name], a.read(sign == "s"), b.read(sign == "s"))), Type(a.type.lanes, 1)
        type, pair = f"{{{a.type}, {flag}}}", f"%pair{len(self.lines)}"
        self.lines.append(f"{pair} = call {type} @llvm.{sign}{name}.with.overflow({a}, {b})")
        self.define(a.type, f"extractvalue {type} {pair}, 0", exact)
        self.define(flag, f"extractvalue {type} {pair}, 1", [not fits([x], a.type.width, sign == "s") for x in exact])

    def step_lane(self, a: Value) -> None:
        element = Type(0, a.type.width)
        vector = a if a.type.lanes else self.operand(Type(max(self.lane_counts) or 4, a.type.width))
        index = self.below(Type(0, 32), vector.type.lanes)
        if a is vector and self.chance(0.6):
            self.define(element, f"extractelement {a}, {index}", [a.lanes[index.packed]])
            return
        new = self.operand(element) if a is vector else a
        self.define(vector.type, f"insertelement {vector}, {new}, {index}",
                    [new.packed if at == index.packed else lane for at, lane in enumerate(vector.lanes)])

    def step_shuffle(self, a: Value) -> None:
        if not (count := a.type.lanes):
            return
        b, size = self.operand(a.type), self.random.choice([count, count, max(count // 2, 1), min(2 * count, 32)])
        first, stride = self.random.randrange(2 * count), self.random.choice([0, 1, 1, 2, -1])
        mask = self.random.choice([[(first + stride * lane) % (2 * count) for lane in range(size)],
                                   [(lane // 2 + lane % 2 * count) % (2 * count) for lane in range(size)],
                                   [lane % count + count * self.chance(0.5) for lane in range(size)],
                                   self.random.choices(range(2 * count), k=size)])
        self.define(Type(size, a.type.width),
                    f"shufflevector {a}, {b}, <{size} x i32> <{', '.join(f'i32 {lane}' for lane in mask)}>",
                    [(a.lanes + b.lanes)[lane] for lane in mask])

    def step_reduce(self, a: Value) -> None:
        functions = {"add": operator.add, "mul": operator.mul, "smax": max, "smin": min, "umax": max, "umin": min}
        name, function = self.random.choice(list((functions | LOGICAL).items()))
        if a.type.lanes:
            self.call(Type(0, a.type.width), f"vector.reduce.{name}", [a], [reduce(function, a.read(name[0] == "s"))])

    def step_float(self, a: Value) -> None:
        """Converts it and another to floats, works on them, and comes back to integers."""
        b, sign, element = self.operand(a.type), self.random.choice("us"), self.random.choice(list(FLOATS))
        (format, limit), name = FLOATS[element], f"%float{len(self.lines)}"
        left, right = a.read(sign == "s"), b.read(sign == "s")
        if max(map(abs, left + right)) > limit:
            return

        def rounded(numbers: Iterable[float]) -> list[float]:
            return [struct.unpack(format, struct.pack(format, number))[0] for number in numbers]
        left, right = rounded(left), rounded(right)
        type = f"<{a.type.lanes} x {element}>" if a.type.lanes else element
        self.lines += [f"{name}.a = {sign}itofp {a} to {type}", f"{name}.b = {sign}itofp {b} to {type}"]
        if self.chance(0.4) or 0 in right:
            order, function = self.random.choice([*ORDERS.items(), ("eq", operator.eq), ("ne", operator.ne)])
            self.define(Type(a.type.lanes, 1), f"fcmp {self.random.choice('ou')}{order} {type} {name}.a, {name}.b",
                        list(map(function, left, right)))
            return
        # A register's spare lanes may become 0/0, and QEMU 7.2 lets a NaN spoil PowerPC's conversion of the others.
        has_spare_lanes = a.type.lanes % 4 != 0
        operation = self.random.choice([each for each in FLOAT_OPERATIONS if each != "fdiv" or not has_spare_lanes])
        self.lines.append(f"{name} = {operation} {type} {name}.a, {name}.b")
        lanes = list(map(int, rounded(map(FLOAT_OPERATIONS[operation], left, right))))
        result, sign = Type(a.type.lanes, self.random.choice(self.widths)), self.random.choice("us")
        if fits(lanes, result.width, sign == "s") and self.chance(0.7):
            self.define(result, f"fpto{sign}i {type} {name} to {result}", lanes)
        else:
            self.call(result, f"fpto{sign}i.sat", [f"{type} {name}"],
                      [clamp(lane, result.width, sign == "s") for lane in lanes])

    def step_memory(self, a: Value) -> None:
        """Stores it, then loads from anywhere near."""
        if a.type.bits % 8 == 0 and a.type.bits <= 256:
            self.store(a, self.random.randrange(4) * self.random.choice([1, 2, 4]))
        type = Type(self.random.choice(self.lane_counts), self.random.choice(self.widths))
        if type.bits % 8 == 0 and type.bits <= 256:
            offset = self.random.randrange(4) * self.random.choice([1, 2, 4])
            self.define(type, f"load {type}, {self.address(offset)}",
                        type.unpack(int.from_bytes(self.memory[offset:], "little")))

    def step_branch(self, a: Value) -> None:
        condition, b, name = self.operand(Type(0, 1), 0), self.operand(a.type), f"block{len(self.lines)}"
        self.lines.append(f"br {condition}, label %{name}.then, label %{name}\n{name}.then:")
        self.lines += ["call void @nothing()"] * self.chance(0.2)
        outside = len(self.values)
        self.random.choice(self.PURE_STEPS)(self, a)
        a = next((value for value in reversed(self.values[outside:]) if value.type == b.type), a)
        del self.values[outside:]
        self.lines.append(f"br label %{name}\n{name}:")
        self.define(a.type, f"phi {a.type} [{a.text}, %{name}.then], [{b.text}, %{self.block}]",
                    (a if condition.packed else b).lanes)
        self.block = name

    PURE_STEPS = (4 * [step_arithmetic, step_logic, step_shift, step_resize]
                  + 2 * [step_select, step_shuffle, step_lane, step_float]
                  + [step_divide, step_compare, step_bitcast, step_unary, step_funnel, step_bounded, step_overflow,
                     step_reduce])
    STEPS = PURE_STEPS + 2 * [step_memory, step_branch]

    def address(self, offset: int) -> str:
        name = f"%at{len(self.lines)}"
        self.lines.append(f"{name} = getelementptr i8, ptr %memory, i32 {offset}")
        return f"ptr {name}, align {(offset | 16) & -(offset | 16)}"

    def store(self, value: Value, offset: int) -> None:
        if value.type.bits % 8:
            wider = Type(value.type.lanes, max(8, 1 << (value.type.width - 1).bit_length()))
            name = self.random.choice(["zext", "sext"])
            value = self.define(wider, f"{name} {value} to {wider}", value.read(name == "sext"))
        self.lines.append(f"store {value}, {self.address(offset)}")
        size = value.type.bits // 8
        self.memory[offset:offset + size] = value.packed.to_bytes(size, "little")

    def text(self) -> str:
        for _ in range(self.random.randint(3, 16)):
            if self.values and self.chance(0.85):
                value = self.values[-1] if self.chance(0.75) else self.random.choice(self.values)
            else:
                value = self.operand(Type(self.random.choice(self.lane_counts), self.random.choice(self.widths)), 0)
            value.is_used = True
            self.random.choice(self.STEPS)(self, value)
        for value in [value for value in self.values if not value.is_used]:
            self.store(value, len(self.memory))
        expected = "".join(f"\\{byte:02x}" for byte in self.memory)
        return "\n".join([*self.inputs, f'@expected{self.seed} = constant [{len(self.memory)} x i8] c"{expected}"',
                          f"define void @chain{self.seed}(ptr %memory) {{\nentry:",
                          *(f"  {line}" for line in self.lines), "  ret void\n}\n"])


DRIVER = r"""
@complaint = constant [14 x i8] c"FAIL seed %d\0a\00"
@status = global i32 0
declare i32 @printf(ptr, ...)
declare i32 @memcmp(ptr, ptr, ptr)

define void @nothing() {
  ret void
}

define void @check(i32 %seed, ptr %chain, ptr %expected, i32 %size) {
  %memory = alloca i8, i32 %size, align 16
  call void @llvm.memset(ptr %memory, i8 0, i32 %size, i1 false)
  call void %chain(ptr %memory)
  %word = inttoptr i32 %size to ptr
  %order = call i32 @memcmp(ptr %memory, ptr %expected, ptr %word)
  %is_right = icmp eq i32 %order, 0
  br i1 %is_right, label %right, label %wrong
right:
  ret void
wrong:
  call i32 (ptr, ...) @printf(ptr @complaint, i32 %seed)
  store i32 1, ptr @status
  ret void
}
"""


def main() -> None:
    first, count = map(int, sys.argv[1:])
    chains = [Chain(seed) for seed in range(first, first + count)]
    print(*(chain.text() for chain in chains), DRIVER, "define i32 @main() {", sep="\n")
    for chain in chains:
        print(f"  call void @check(i32 {chain.seed}, ptr @chain{chain.seed}, ptr @expected{chain.seed}, "
              f"i32 {len(chain.memory)})")
    print("  %status = load i32, ptr @status\n  ret i32 %status\n}")


if __name__ == "__main__":
    main()
