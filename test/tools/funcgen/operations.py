"""The operations that work lane by lane, as the LangRef defines them."""

import math
import operator
import struct
from collections.abc import Callable

from .lanes import POISON, Lane, Lanes, UndefinedBehavior, as_partial, defined, is_fixed, ones, partly, undef


def signed(width: int, bits: int) -> int:
    return bits - (bits >> width - 1 << width)


def _fits_signed(width: int, number: int) -> bool:
    return -1 << width - 1 <= number < 1 << width - 1


def _clamp_signed(width: int, number: float) -> int:
    return int(min(max(number, -1 << width - 1), ones(width - 1)))


def _quotient(a: int, b: int) -> int:
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


def _as_unsigned(function: Callable[[int, int], int]) -> Callable[[int, int, int], int]:
    return lambda width, a, b: function(a, b)


def _as_signed(function: Callable[[int, int], int]) -> Callable[[int, int, int], int]:
    return lambda width, a, b: function(signed(width, a), signed(width, b))


# ---- Floats ----

_FORMATS = {32: struct.Struct("<f"), 64: struct.Struct("<d")}
_LEAST_NORMAL = {32: 2.0**-126, 64: 2.0**-1022}


def float_value(width: int, bits: int) -> float:
    return _FORMATS[width].unpack(bits.to_bytes(width // 8, "little"))[0]


def float_bits(width: int, number: float) -> int:
    try:
        return int.from_bytes(_FORMATS[width].pack(number), "little")
    except OverflowError:
        return float_bits(width, math.copysign(math.inf, number))


def _is_tiny(width: int, number: float) -> bool:
    return 0 < abs(number) < _LEAST_NORMAL[width]


def _rounded(width: int, number: float) -> Lane:
    """The bits of a NaN differ between targets, and ARM's NEON flushes a subnormal to zero."""
    return undef(width) if math.isnan(number) or _is_tiny(width, number) else float_bits(width, number)


def _on_floats(function: Callable[[float, float], float], is_test: bool = False) -> Callable[[int, int, int], Lane]:
    """A double has over twice the digits of a float, so rounding to one and then to the other does no harm."""
    def apply(width: int, a: int, b: int) -> Lane:
        x, y = float_value(width, a), float_value(width, b)
        if _is_tiny(width, x) or _is_tiny(width, y):
            return undef(1 if is_test else width)
        return int(function(x, y)) if is_test else _rounded(width, function(x, y))

    return apply


def _float_test(order: Callable[[float, float], bool], if_unordered: bool) -> Callable[[int, int, int], Lane]:
    return _on_floats(lambda x, y: if_unordered if math.isnan(x) or math.isnan(y) else order(x, y), is_test=True)


def _resize_float(width: int, a: int, new_width: int) -> Lane:
    number = float_value(width, a)
    return undef(new_width) if _is_tiny(width, number) else _rounded(new_width, number)


def _float_to_signed(width: int, a: int, new_width: int) -> Lane:
    number = float_value(width, a)
    return int(number) if math.isfinite(number) and _fits_signed(new_width, int(number)) else POISON


def _float_to_saturated(width: int, a: int, new_width: int) -> int:
    number = float_value(width, a)
    return 0 if math.isnan(number) else _clamp_signed(new_width, number)


# ---- Defined operands ----

ORDERS = {"gt": operator.gt, "ge": operator.ge, "lt": operator.lt, "le": operator.le}
EQUALITIES = {"eq": operator.eq, "ne": operator.ne}
WRAPPING = {"add": operator.add, "sub": operator.sub, "mul": operator.mul}
SHIFTS = ("shl", "lshr", "ashr")
DIVISIONS = ("udiv", "urem", "sdiv", "srem")

# Each takes the operand's width, the operand, and the result's width.
CASTS: dict[str, Callable[[int, int, int], Lane]] = {
    "trunc": lambda width, a, new_width: a,
    "zext": lambda width, a, new_width: a,
    "sext": lambda width, a, new_width: signed(width, a),
    "uitofp": lambda width, a, new_width: float_bits(new_width, a),
    "sitofp": lambda width, a, new_width: float_bits(new_width, signed(width, a)),
    "fpext": _resize_float,
    "fptrunc": _resize_float,
    "fptosi": _float_to_signed,
    "llvm.fptosi.sat": _float_to_saturated,
}

# Each takes the operands' width, then the operands. The result is wrapped afterwards.
OPERATIONS: dict[str, Callable[..., Lane]] = {
    **CASTS,
    **{name: _as_unsigned(function) for name, function in WRAPPING.items()},
    "and": _as_unsigned(operator.and_),
    "or": _as_unsigned(operator.or_),
    "xor": _as_unsigned(operator.xor),
    "shl": lambda width, a, b: a << b if b < width else POISON,
    "lshr": lambda width, a, b: a >> b if b < width else POISON,
    "ashr": lambda width, a, b: signed(width, a) >> b if b < width else POISON,
    "udiv": _as_unsigned(operator.floordiv),
    "urem": _as_unsigned(operator.mod),
    "sdiv": _as_signed(_quotient),
    "srem": _as_signed(lambda a, b: a - _quotient(a, b) * b),
    **{f"icmp {name}": _as_unsigned(test) for name, test in EQUALITIES.items()},
    **{f"icmp u{name}": _as_unsigned(test) for name, test in ORDERS.items()},
    **{f"icmp s{name}": _as_signed(test) for name, test in ORDERS.items()},
    "llvm.umin": _as_unsigned(min),
    "llvm.umax": _as_unsigned(max),
    "llvm.smin": _as_signed(min),
    "llvm.smax": _as_signed(max),
    "llvm.uadd.sat": lambda width, a, b: min(a + b, ones(width)),
    "llvm.usub.sat": lambda width, a, b: max(a - b, 0),
    "llvm.sadd.sat": lambda width, a, b: _clamp_signed(width, signed(width, a) + signed(width, b)),
    "llvm.ctpop": lambda width, a: a.bit_count(),
    "llvm.bswap": lambda width, a: int.from_bytes(a.to_bytes(width // 8, "big"), "little"),
    "llvm.fshl": lambda width, a, b, count: (a << width | b) << count % width >> width,
    **{f"f{name}": _on_floats(function) for name, function in WRAPPING.items()},
    "fdiv": _on_floats(lambda x, y: x / y if y else x * math.copysign(math.inf, y)),
    "fneg": lambda width, a: a ^ 1 << width - 1,
    "llvm.fabs": lambda width, a: a & ones(width - 1),
    **{f"fcmp {kind}{name}": _float_test(test, kind == "u")
       for name, test in (ORDERS | EQUALITIES).items() for kind in "ou"},
}


def _wraps_neither_way(function: Callable[[int, int], int]) -> dict[str, Callable[[int, int, int], bool]]:
    return {"nuw": lambda width, a, b: function(a, b) >> width == 0,
            "nsw": lambda width, a, b: _fits_signed(width, function(signed(width, a), signed(width, b)))}


# The poison-generating flags of each operation. Each takes what the operation takes, and says whether it holds.
FLAGS: dict[str, dict[str, Callable[[int, int, int], bool]]] = {
    **{name: _wraps_neither_way(function) for name, function in WRAPPING.items()},
    "shl": {"nuw": lambda width, a, b: b < width and a << b >> width == 0,
            "nsw": lambda width, a, b: b < width and _fits_signed(width, signed(width, a) << b)},
    **{name: {"exact": lambda width, a, b: b < width and a & ones(b) == 0} for name in ("lshr", "ashr")},
    "udiv": {"exact": lambda width, a, b: a % b == 0},
    "sdiv": {"exact": lambda width, a, b: signed(width, a) % signed(width, b) == 0},
    "or": {"disjoint": lambda width, a, b: a & b == 0},
    "trunc": {"nuw": lambda width, a, new_width: a >> new_width == 0,
              "nsw": lambda width, a, new_width: _fits_signed(new_width, signed(width, a))},
    **{name: {"nneg": lambda width, a, new_width: a >> width - 1 == 0} for name in ("zext", "uitofp")},
    **{name: {"samesign": lambda width, a, b: (a ^ b) >> width - 1 == 0}
       for name in OPERATIONS if name.startswith("icmp")},
}


# ---- Partly defined operands ----

def _unknown_bits(opcode: str, width: int, operands: Lanes) -> int:
    """The bits of the result that may depend on the operands' unknown bits: a known-bits analysis."""
    operation = OPERATIONS[opcode]
    if opcode.startswith("icmp") or opcode in ("sub", "xor"):
        if operands[0] == operands[1] and is_fixed(operands[0]):
            return 0
    lanes = list(map(as_partial, operands))
    least, greatest = [lane.bits for lane in lanes], [lane.bits | lane.unknown for lane in lanes]
    if opcode in ("and", "or", "trunc", "zext", "sext", "llvm.bswap", *SHIFTS):
        # Setting a bit of an operand clears no bit of the result, so the two extremes show all that can change.
        return operation(width, *least) ^ operation(width, *greatest)
    if opcode.startswith("icmp u"):
        return operation(width, least[0], greatest[1]) ^ operation(width, greatest[0], least[1])
    if opcode == "xor":
        return lanes[0].unknown | lanes[1].unknown
    if opcode in WRAPPING:
        unknown = lanes[0].unknown | lanes[1].unknown
        return unknown | -unknown  # a carry goes only upwards
    return -1


def _apply_to_partial(opcode: str, width: int, new_width: int, operands: Lanes) -> Lane:
    if POISON in operands or opcode == "fptosi" or opcode in SHIFTS and not isinstance(operands[1], int):
        return POISON
    example = OPERATIONS[opcode](width, *(as_partial(lane).bits for lane in operands))
    if example is POISON:
        return POISON
    if opcode.startswith("f"):  # Even a frozen operand may be a NaN, which gives other bits each time.
        return undef(new_width)
    origin = (opcode, operands) if all(map(is_fixed, operands)) else None
    return partly(example & ones(new_width), _unknown_bits(opcode, width, operands) & ones(new_width), origin)


def _check_division(opcode: str, width: int, dividend: Lane, divisor: Lane) -> None:
    if defined(divisor) == 0 or opcode[0] == "s" and divisor == ones(width) and defined(dividend) == 1 << width - 1:
        raise UndefinedBehavior("a division traps")


def _are_defined(operands: Lanes) -> bool:
    for lane in operands:
        if not isinstance(lane, int):
            return False
    return True


def apply(opcode: str, width: int, new_width: int, operands: Lanes) -> Lane:
    """One lane of the result, if the operation has no flags."""
    if opcode in CASTS:
        operands = (*operands, new_width)
    elif opcode in DIVISIONS:
        _check_division(opcode, width, *operands)
    if not _are_defined(operands):
        return _apply_to_partial(opcode, width, new_width, operands)
    result = OPERATIONS[opcode](width, *operands)
    return result & ones(new_width) if isinstance(result, int) else result


def holds(flag: str, opcode: str, width: int, new_width: int, operands: Lanes) -> bool:
    """Whether the flag is sure to hold."""
    return _are_defined(operands) and FLAGS[opcode][flag](width, *operands, *[new_width] * (opcode in CASTS))
