"""All that differs between targets. A program is the same for each, but for some blanks in its text."""

import re
from typing import NamedTuple


class Machine(NamedTuple):
    # What assembly may name, with those that a back end likes for scratch registers next to ordinary ones.
    # Frame and base pointers are left out.
    general: list[str]
    floating: list[str]
    float_constraint: str
    spoil: str  # inverts a general register, given its name and its number
    store: str  # stores the 32 bits of operand 1 in operand 0
    jump: str
    newer_cpu: str  # function attributes
    stack_pointer: str  # as a member of mcontext_t
    red_zone: int
    # What a function must preserve, by GCC's names and by C type.
    callee_saved: dict[str, list[str]]
    gcc_flags: tuple[str, ...] = ()  # without which GCC cannot spare all of those


def _numbered(prefix: str, first: int, last: int) -> list[str]:
    return [f"{prefix}{number}" for number in range(first, last + 1)]


MACHINES = {
    "x86_64": Machine(
        general="rax r11 rdi r12 rcx r10 rsi r13 rdx r8 r14 r9 r15".split(),
        floating="xmm0 xmm15 xmm1 xmm7 xmm8 xmm14".split(), float_constraint="x",
        spoil="notq %{name}", store="movl $1, $0", jump="jmp",
        newer_cpu='"target-cpu"="x86-64-v3"', stack_pointer="gregs[REG_RSP]", red_zone=128,
        callee_saved={"long": ["rbx", "rbp", *_numbered("r", 12, 15)]}, gcc_flags=("-maccumulate-outgoing-args",)),
    "aarch64": Machine(
        general="x0 x16 x1 x17 x20 x8 x9 x28 x15 x2 x21".split(),
        floating="d0 d31 d8 d1 d15 d16".split(), float_constraint="w",
        spoil="mvn {name}, {name}", store="str ${1:w}, $0", jump="b",
        newer_cpu='"target-cpu"="neoverse-n1"', stack_pointer="sp", red_zone=0,
        callee_saved={"long": _numbered("x", 19, 28), "double": _numbered("d", 8, 15)}),
    "arm": Machine(
        general="r0 r12 r1 r4 lr r2 r5 r3 r8 r10".split(),
        floating="d0 d15 d8 d1 d7 d14".split(), float_constraint="w",
        spoil="mvn {name}, {name}", store="str $1, $0", jump="b",
        newer_cpu='"target-features"="+neon,+vfp4,+hwdiv-arm"', stack_pointer="arm_sp", red_zone=0,
        callee_saved={"long": _numbered("r", 4, 11), "double": _numbered("d", 8, 15)}, gcc_flags=("-marm",)),
    "ppc64le": Machine(
        general="r3 r0 r4 r12 r14 r11 r5 r28 r10 r15".split(),
        floating="f1 f0 f14 f2 f31 f13".split(), float_constraint="d",
        spoil="not {number}, {number}", store="stw${0:U}${0:X} $1, $0", jump="b",
        newer_cpu='"target-cpu"="pwr9"', stack_pointer="gp_regs[1]", red_zone=288,
        callee_saved={"long": _numbered("r", 14, 31), "double": _numbered("fr", 14, 31),
                      "Vector": _numbered("v", 20, 31)}),
    "riscv64": Machine(
        general="x10 x6 x11 x1 x19 x5 x7 x27 x28 x15 x20".split(),
        floating="f10 f0 f8 f11 f27 f31".split(), float_constraint="f",
        spoil="not {name}, {name}", store="sw $1, $0", jump="j",
        newer_cpu='"target-features"="+zba,+zbb,+zbs,+unaligned-scalar-mem"', stack_pointer="__gregs[2]", red_zone=0,
        callee_saved={"long": _numbered("s", 0, 11), "double": _numbered("fs", 0, 11)}),
}

# Registers with consecutive indices differ, on every target, as long as there are no more than this many.
DISTINCT_REGISTERS = 6


def blank(field: str, index: int = 0) -> str:
    """Stands for a field of Machine. The index picks a register, counting round and round."""
    return f"[[{field} {index}]]"


def fill_blanks(text: str, target: str) -> str:
    machine = MACHINES[target]

    def filling(match: re.Match[str]) -> str:
        value, index = getattr(machine, match[1]), int(match[2])
        if match[1] == "spoil":
            name = machine.general[index % len(machine.general)]
            return value.format(name=name, number=name[1:])
        return value[index % len(value)] if isinstance(value, list) else value

    return re.sub(r"\[\[(\w+) (\d+)\]\]", filling, text)


def runtime_flags(target: str) -> list[str]:
    """What GCC needs to compile runtime.cpp."""
    machine = MACHINES[target]
    registers = [f"X({type}, {name})" for type, names in machine.callee_saved.items() for name in names]
    return ["-O1", "-fomit-frame-pointer", "-Wno-psabi", *machine.gcc_flags, f"-DCALLEE_SAVED(X)={' '.join(registers)}",
            f"-DSTACK_POINTER={machine.stack_pointer}", f"-DRED_ZONE={machine.red_zone}"]
