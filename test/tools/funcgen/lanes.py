"""What the interpreter knows of a value. A value is a tuple of lanes, and a scalar has one.

A lane that is fully defined is an unsigned int; a float is its bits. The other kinds of lane err only towards
knowing less than the LangRef promises, so whatever is checked must hold in every correct compilation.
"""

from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple


class UndefinedBehavior(Exception):
    """The program may do anything on this input."""


class Poison(Enum):
    """A lane that is, or may be, poison."""

    POISON = "poison"


POISON = Poison.POISON


class Partial(NamedTuple):
    """A lane with some bits that may be anything, but that is not poison."""

    bits: int  # zero where unknown
    unknown: int
    # Without an origin the unknown bits are undef, chosen anew at each use. With one they are fixed: the origin is a
    # freeze, or a computation on frozen lanes, and two lanes of the same origin are equal.
    origin: object = None


Lane = object  # an int, a Partial, POISON, or an address: a memory.Pointer, a block or a function
Lanes = tuple[Lane, ...]


def ones(width: int) -> int:
    return (1 << width) - 1


def undef(width: int) -> Partial:
    return Partial(0, ones(width))


def partly(bits: int, unknown: int, origin: object = None) -> Lane:
    return Partial(bits & ~unknown, unknown, origin) if unknown else bits


def as_partial(lane: Lane) -> Partial:
    return lane if isinstance(lane, Partial) else Partial(lane, 0)


def is_fixed(lane: Lane) -> bool:
    """Whether all uses of the lane see the same bits."""
    return isinstance(lane, int) or isinstance(lane, Partial) and lane.origin is not None


def defined(lane: Lane) -> int:
    """The number in a lane that steers the program, as a condition or a divisor does."""
    if not isinstance(lane, int):
        raise UndefinedBehavior("an undefined value steers the program")
    return lane


def freeze(lane: Lane, width: int) -> Lane:
    if is_fixed(lane):
        return lane
    return (undef(width) if lane is POISON else lane)._replace(origin=object())


def select(condition: Lane, if_true: Lane, if_false: Lane) -> Lane:
    if isinstance(condition, int):
        return if_true if condition else if_false
    lanes = condition, if_true, if_false
    if not all(isinstance(lane, int | Partial) for lane in lanes):
        return POISON
    a, b = as_partial(if_true), as_partial(if_false)
    return partly(a.bits, a.unknown | b.unknown | a.bits ^ b.bits, lanes if all(map(is_fixed, lanes)) else None)


def regroup(lanes: Sequence[Lane], width: int, new_width: int) -> Lanes:
    """The same bits in lanes of another width, the lowest first. Bits that pad the last lane are undefined."""
    total = len(lanes) * width
    bits, unknown, poison = 0, -1 << total, 0
    for shift, lane in zip(range(0, total, width), lanes):
        if isinstance(lane, int):
            bits |= lane << shift
        elif isinstance(lane, Partial):
            bits |= lane.bits << shift
            unknown |= lane.unknown << shift
        else:
            poison |= ones(width) << shift
    mask = ones(new_width)
    return tuple(POISON if poison >> shift & mask else partly(bits >> shift & mask, unknown >> shift & mask)
                 for shift in range(0, total, new_width))
