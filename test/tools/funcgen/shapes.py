"""The types of a front end's objects, which every target lays out alike, and the !tbaa that describes them."""

from collections.abc import Iterator
from functools import cache

from .model import DOUBLE, FLOAT, I8, I16, I32, I64, Type, array, structure

SCALARS = [I8, I16, I32, I64, FLOAT, DOUBLE]
_PAIR, _PADDED = structure(I32, I32), structure(I8, I32, I16)
SHAPES = [I32, I64, DOUBLE, _PAIR, _PAIR, _PADDED, structure(FLOAT, I16, I8, I8, DOUBLE), array(I32, 4), array(I8, 8),
          array(_PAIR, 2), structure(I32, _PAIR, FLOAT), structure(I64, array(I16, 4), _PAIR),
          structure(_PADDED, I64, array(I32, 2))]


def parts(shape: Type, start: int = 0) -> Iterator[tuple[Type, int]]:
    """The shape itself and everything within it, each with its offset."""
    yield shape, start
    for member, offset in zip(shape.members, shape.offsets):
        yield from parts(member, start + offset)


@cache
def contains(shape: Type, wanted: Type) -> bool:
    return any(part == wanted for part, _ in parts(shape))


@cache
def unpadded_offsets(shape: Type, size: int) -> list[int]:
    """Where `size` bytes in a row hold no padding, which is undefined."""
    held = {offset + index for part, offset in parts(shape) if not part.members for index in range(part.size)}
    return [offset for offset in sorted(held) if held.issuperset(range(offset, offset + size))]


# ---- Type-based alias analysis ----

FIRST_NODE = 10
_NODES: dict[str, str] = {}  # from its elements to its name


def _node(*elements: str) -> str:
    return _NODES.setdefault(", ".join(elements), f"!{FIRST_NODE + len(_NODES)}")


def _type_node(type: Type) -> str:
    """As in C, a byte may alias anything. An array counts as bytes."""
    if type == I8 or type.is_array:
        return _node('!"char"', _node('!"root"'), "i64 0")
    members = zip(type.members, type.offsets) if type.members else [(I8, 0)]
    return _node(f'!"{type}"', *(f"{_type_node(member)}, i64 {offset}" for member, offset in members))


def _tagged_offsets(base: Type, start: int = 0) -> Iterator[tuple[Type, int]]:
    """The scalars that a path through structs alone leads to."""
    if not base.members:
        yield base, start
    elif not base.is_array:
        for member, offset in zip(base.members, base.offsets):
            yield from _tagged_offsets(member, start + offset)


# The tag for the scalar at an offset within a struct, or for a scalar by itself at the offset 0.
TAGS = {(base, offset): _node(_type_node(base), _type_node(scalar), f"i64 {offset}")
        for shape in SCALARS + SHAPES for base, _ in parts(shape) for scalar, offset in _tagged_offsets(base)}
DEFINITIONS = [f"{name} = !{{{elements}}}" for elements, name in _NODES.items()]
