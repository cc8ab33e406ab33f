"""From a seed to a program with its expected results, and from programs to a module for runtime.cpp."""

import struct
from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from . import assembly, calls, data, flow, helpers, objects, printer, shapes, storage
from .generator import Kind, Plan
from .interpreter import TooLong, outcome
from .lanes import POISON, UndefinedBehavior, as_partial, undef
from .model import DOUBLE, FLOAT, I32, I64, POINTER, Type, integer, signature_of
from .routines import GLOBAL_SIZES, MEMORY_SIZE, ROUTINES, WINDOW

KINDS = data.KINDS + flow.KINDS + storage.KINDS + calls.KINDS + assembly.KINDS
RAW_KINDS = objects.KINDS + helpers.KINDS + flow.RAW_KINDS
RAW_SHARE = 0.4  # of the programs, which are as a front end writes them
WIDTHS = [1, 8, 8, 8, 16, 16, 32, 32, 64, 64, 3, 7, 17, 24, 33, 48, 65, 128]
RUNS = 4  # of each program, on different inputs
SLACK = 16  # bytes past the last slot that must stay untouched


class Program(NamedTuple):
    seed: int
    text: str
    statements: list[int]


def _kinds(random: Random, is_raw: bool) -> list[Kind]:
    """A raw program has fewer of the kinds that are meant for the back end, many of which stop an optimiser."""
    offered = [kind._replace(share=kind.share**1.5) for kind in KINDS] + RAW_KINDS if is_raw else KINDS
    return [kind for kind in offered if random.random() < kind.share]


def _types(random: Random) -> list[Type]:
    """The first is what loops mostly count in."""
    types = [random.choice([I32, I64]), *(integer(width) for width in random.choices(WIDTHS, k=random.randint(1, 2)))]
    if random.random() < 0.25:
        types.append(random.choice([FLOAT, DOUBLE]))
    if random.random() < 0.3:
        lanes = random.choice([2, 2, 3, 4, 4, 4, 4, 8, 8, 16])
        elements = [*map(integer, (8, 16, 32, 32, 64)), FLOAT, DOUBLE]
        element = random.choice([element for element in elements if element.width * lanes <= 256])
        types[2:] = [element.with_lanes(lanes), *[integer(1, lanes)] * (random.random() < 0.6)]
    return types


def _runs(plan: Plan, random: Random) -> Iterator[bytes]:
    """Each is a Run of runtime.cpp, followed by the bytes that it must leave and a mask of their defined bits."""
    for _ in range(RUNS):
        window = bytes(byte if byte % 8 else -(byte >> 7) % 256 for byte in random.randbytes(WINDOW))  # more 0s, -1s
        arguments = [random.getrandbits(random.choice([3, 8, 32, 32])) for _ in range(2)]
        try:
            lanes = outcome(plan.functions[0], window, arguments, plan.memory_used + SLACK)
        except (UndefinedBehavior, TooLong):
            continue
        left = [undef(8) if lane is POISON else as_partial(lane) for lane in lanes]
        yield (struct.pack("<2I", *arguments) + window + bytes(lane.bits for lane in left)
               + bytes(lane.unknown ^ 0xFF for lane in left))


def generate(seed: int, omitted: frozenset[int] = frozenset()) -> Program:
    """A draft that is undefined on all its inputs, which is rare, gives way to another."""
    drafts = Random(seed)
    while True:
        random, inputs = Random(drafts.getrandbits(64)), Random(drafts.getrandbits(64))
        is_raw = random.random() < RAW_SHARE
        plan = Plan(f"f{seed}", _kinds(random, is_raw), _types(random),
                    probes_stack=random.random() < 0.12, has_newer_cpu=random.random() < 0.35,
                    omitted=omitted, is_raw=is_raw, has_tbaa=random.random() < 0.7)
        calls.write_function(plan, random, signature_of(I64, I32, I32, POINTER))
        runs = list(_runs(plan, inputs)) if plan.memory_used + SLACK <= MEMORY_SIZE else []
        if runs:
            break
    numbers = seed, plan.probes_stack, plan.memory_used + SLACK, len(runs)
    lines = [*map(printer.definition, plan.functions), *map(printer.global_definition, plan.globals),
             f"@runs{seed} = private constant {printer.string(b''.join(runs))}",
             f"@program{seed} = private constant %Program {{ ptr @{plan.name}, ptr @runs{seed}, "
             f"{', '.join(f'i32 {number:d}' for number in numbers)} }}\n"]
    return Program(seed, "\n".join(lines), plan.statements)


def module(programs: list[Program]) -> str:
    """@memory is defined here and the other globals in the runtime, so both ways of reaching a global are used."""
    table = ", ".join([*(f"ptr @program{program.seed}" for program in programs), "ptr null"])
    return "\n".join([
        "%Program = type { ptr, ptr, i32, i32, i32, i32 }\n",
        *(program.text for program in programs),
        f"@programs = constant [{len(programs) + 1} x ptr] [{table}]",
        f"@memory = dso_local global [{MEMORY_SIZE} x i8] zeroinitializer, align 64",
        *(f"@{name} = external global [{size} x i8]" for name, size in GLOBAL_SIZES.items() if name != "memory"),
        *map(printer.declaration, ROUTINES.values()),
        "declare i32 @__gxx_personality_v0(...)",
        '!0 = !{!"branch_weights", i32 1, i32 2000}',
        '!1 = !{!"branch_weights", i32 2000, i32 1}',
        *shapes.DEFINITIONS,
        '!2 = !{i32 8, !"PIC Level", i32 2}',
        "!llvm.module.flags = !{!2}\n"])
