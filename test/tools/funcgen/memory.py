"""The interpreter's memory: separate allocations, whose bytes remember the store that wrote them."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from .lanes import POISON, Lane, Lanes, UndefinedBehavior, regroup, undef
from .model import I8, Type


@dataclass(eq=False)
class Store:
    type: Type
    lanes: Lanes

    @cached_property
    def bytes(self) -> Lanes:
        return regroup(self.lanes, self.type.width, 8)


Byte = tuple[Store, int]  # which byte of which store
UNWRITTEN: Byte = Store(I8, (undef(8),)), 0


@dataclass(eq=False)
class Allocation:
    size: int
    is_alive: bool = True
    contents: dict[int, Byte] = field(default_factory=dict)


class Pointer(NamedTuple):
    allocation: Allocation
    offset: int = 0


def _reach(pointer: Lane, size: int) -> tuple[dict[int, Byte], range]:
    if not isinstance(pointer, Pointer) or not pointer.allocation.is_alive:
        raise UndefinedBehavior("an access to no live object")
    if not 0 <= pointer.offset <= pointer.allocation.size - size:
        raise UndefinedBehavior("an access out of bounds")
    return pointer.allocation.contents, range(pointer.offset, pointer.offset + size)


def read(pointer: Lane, size: int) -> list[Byte]:
    contents, offsets = _reach(pointer, size)
    return [contents.get(offset, UNWRITTEN) for offset in offsets]


def write(pointer: Lane, data: list[Byte]) -> None:
    contents, offsets = _reach(pointer, len(data))
    contents.update(zip(offsets, data))


def _bytes_of(store: Store) -> list[Byte]:
    return [(store, index) for index in range(store.type.size)]


def _members(pointer: Pointer, type: Type) -> list[tuple[Type, Pointer]]:
    return [(member, pointer._replace(offset=pointer.offset + offset))
            for member, offset in zip(type.members, type.offsets)] if type.members else []


def store(pointer: Lane, type: Type, lanes: Lanes) -> None:
    """An aggregate leaves its padding undefined."""
    write(pointer, [UNWRITTEN] * type.size if type.members else _bytes_of(Store(type, lanes)))
    for (member, place), value in zip(_members(pointer, type), lanes):
        store(place, member, value)


def load(pointer: Lane, type: Type) -> Lanes:
    """A value that is loaded just as it was stored is that very value, be it frozen, a pointer or of an odd width."""
    data = read(pointer, type.size)
    if type.members:
        return tuple(load(place, member) for member, place in _members(pointer, type))
    first, _ = data[0]
    if first.type == type and data == _bytes_of(first):
        return first.lanes
    if not type.fills_bytes:
        return (POISON,) * type.count
    return regroup([store.bytes[index] for store, index in data], 8, type.width)
