"""As much of LLVM IR as the programs use."""

from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from .lanes import Lanes


class Type(NamedTuple):
    element: str
    width: int  # of one lane, in bits
    lanes: int = 0  # 0 is a scalar
    members: tuple["Type", ...] = ()  # of a struct or an array

    def __str__(self) -> str:
        return f"<{self.lanes} x {self.element}>" if self.lanes else self.element

    @property
    def count(self) -> int:
        return self.lanes or 1

    @property
    def size(self) -> int:
        """The bytes that a store writes."""
        return _layout(self)[-1] if self.members else (self.count * self.width + 7) // 8

    @property
    def alignment(self) -> int:
        """Only for the types of shapes.py, on which all targets agree."""
        return max(member.alignment for member in self.members) if self.members else self.size

    @property
    def offsets(self) -> list[int]:
        return _layout(self)[:-1]

    @property
    def is_array(self) -> bool:
        return self.element.startswith("[")

    @property
    def is_float(self) -> bool:
        return self.element in ("float", "double")

    @property
    def fills_bytes(self) -> bool:
        """Whether it may be loaded from bytes that were stored as another type."""
        return self.count * self.width % 8 == 0

    def with_lanes(self, lanes: int) -> "Type":
        return Type(self.element, self.width, lanes)

    def with_width(self, width: int) -> "Type":
        """The integer type of that width and as many lanes."""
        return integer(width, self.lanes)


@cache
def _layout(type: Type) -> list[int]:
    """The offset of each member, and then the size."""
    offsets, end = [], 0
    for member in type.members:
        offsets.append(end + -end % member.alignment)
        end = offsets[-1] + member.size
    return [*offsets, end + -end % type.alignment]


def integer(width: int, lanes: int = 0) -> Type:
    return Type(f"i{width}", width, lanes)


def structure(*members: Type) -> Type:
    """Its value is a tuple of its members' values, as an array's is."""
    return Type(f"{{ {', '.join(map(str, members))} }}", 0, members=members)


def array(element: Type, count: int) -> Type:
    return Type(f"[{count} x {element}]", 0, members=(element,) * count)


I1, I8, I16, I32, I64 = map(integer, (1, 8, 16, 32, 64))
FLOAT, DOUBLE, VOID = Type("float", 32), Type("double", 64), Type("void", 0)
POINTER = Type("ptr", 64)  # It has room for any target's pointers, and no program looks at their bits.


@dataclass(eq=False)
class Value:
    type: Type


@dataclass(eq=False)
class Constant(Value):
    lanes: Lanes


def splat(type: Type, number: int) -> Constant:
    return Constant(type, (number % (1 << type.width),) * type.count)


NULL = splat(POINTER, 0)


@dataclass(eq=False)
class GlobalAddress(Value):
    name: str
    offset: int = 0


@dataclass(eq=False)
class GlobalVariable(GlobalAddress):
    """One that belongs to a single program."""

    shape: Type = VOID
    contents: bytes = b""  # of a constant
    linkage: str = ""


@dataclass(eq=False)
class BlockAddress(Value):
    block: "Block"


@dataclass(eq=False)
class Parameter(Value):
    attribute: str = ""
    shape: Type | None = None  # of the object that it points to; any other pointer is to a window
    copied_size: int = 0  # for byval

    @property
    def is_exclusive(self) -> bool:
        return "noalias" in self.attribute


@dataclass(eq=False)
class Instruction(Value):
    opcode: str  # with its predicate, as in "icmp eq"; a pure intrinsic goes by its name
    operands: list[Value]
    targets: list["Block"] = field(default_factory=list)  # of a phi, where each operand comes from
    flags: list[str] = field(default_factory=list)  # the words after the opcode: nuw, volatile, tail
    flags_are_guesses: bool = False
    detail: object = None  # a call's Signature, an element type, a member's index, a shuffle's mask, an operation
    suffix: str = ""  # what only the compiler cares about: alignment, ordering, branch weights


@dataclass(eq=False)
class Block:
    role: str
    phis: list[Instruction] = field(default_factory=list)
    instructions: list[Instruction] = field(default_factory=list)

    @property
    def successors(self) -> list["Block"]:
        return self.instructions[-1].targets


@dataclass
class Signature:
    result: Parameter
    parameters: list[Parameter]
    convention: str = ""
    is_variadic: bool = False


@dataclass(eq=False)
class Callee(Value):
    signature: Signature
    may_throw: bool = field(default=False, kw_only=True)


@dataclass(eq=False)
class Routine(Callee):
    """A function of the runtime or of libc, or an intrinsic with an effect."""

    name: str
    attributes: str = ""


@dataclass(eq=False)
class Assembly(Callee):
    """Its results are its first arguments, unchanged."""

    template: str
    constraints: list[str]
    has_side_effects: bool = True
    stores: bool = False  # its second argument, at its first
    jumps_to: int = 0  # which of a callbr's targets


@dataclass(eq=False)
class Function(Callee):
    name: str
    linkage: str = ""
    attributes: list[str] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)


def signature_of(result: Type, *parameters: Type) -> Signature:
    return Signature(Parameter(result), [Parameter(type) for type in parameters])
