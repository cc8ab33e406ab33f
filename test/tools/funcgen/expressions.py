"""Random values of a given type, made from the variables in scope."""

import math

from .generator import Generator
from .lanes import POISON, Lane, undef
from .model import I1, I16, I32, I64, POINTER, Constant, Type, Value, integer, splat, structure
from .operations import DIVISIONS, FLAGS, OPERATIONS, SHIFTS, float_bits
from .routines import WINDOW_ALIGNMENT

INTEGER_TESTS = [name for name in OPERATIONS if name.startswith("icmp")]
FLOAT_TESTS = [name for name in OPERATIONS if name.startswith("fcmp")]
FLOATS = [0.0, -0.0, 1.0, -1.0, 0.5, 2.0, 3.0, 0.1, 1e9, math.inf]

# The second undoes the first, if the first has the right flag and that holds.
INVERSES = [("lshr", "shl"), ("ashr", "shl"), ("shl", "lshr"), ("shl", "ashr"), ("add", "sub"), ("or", "xor")]


def operation(g: Generator, opcode: str, type: Type, *operands: Value) -> Value:
    """Gives the instruction some of the poison-generating flags that it can have."""
    flags = [flag for flag in FLAGS.get(opcode, ()) if g.chance(0.2 if g.is_doubtful else 0.6)]
    return g.builder.emit(opcode, type, *operands, flags=flags, flags_are_guesses=not g.is_doubtful)


def with_number(g: Generator, opcode: str, value: Value, number: int) -> Value:
    type = value.type.with_width(1) if opcode.startswith("icmp") else value.type
    return operation(g, opcode, type, value, splat(value.type, number))


# ---- Constants ----

def number(g: Generator, type: Type) -> int:
    width = type.width
    if type.is_float:
        return float_bits(width, g.pick(FLOATS) if g.chance(0.5) else g.random.uniform(-1000, 1000))
    bit = 1 << g.random.randrange(width)
    return g.pick([0, 1, 1, 2, 3, 7, -1, -2, 255, bit, bit - 1, -bit, 1 << width - 1,
                   g.random.getrandbits(width), g.random.getrandbits(width)]) % (1 << width)


def undefined_lane(g: Generator, type: Type) -> Lane:
    return undef(type.width) if g.chance(0.7) else POISON


def undefined(g: Generator, type: Type) -> Constant:
    """All of it, or some lanes."""
    if not type.lanes or g.chance(0.6):
        return Constant(type, (undefined_lane(g, type),) * type.count)
    return Constant(type, tuple(undefined_lane(g, type) if g.chance(0.5) else number(g, type)
                                for _ in range(type.count)))


def constant(g: Generator, type: Type) -> Constant:
    if g.is_doubtful and g.chance(0.2):
        return undefined(g, type)
    if g.chance(0.6):
        return splat(type, number(g, type))
    return Constant(type, tuple(number(g, type) for _ in range(type.count)))


# ---- Conversions ----

def _lane_index(g: Generator, type: Type) -> Value:
    if g.chance(0.85):
        return splat(I32, g.random.randrange(type.lanes))
    return with_number(g, "urem", firm(g, I32, 0), type.lanes + g.is_doubtful)


def _shuffle(g: Generator, first: Value, second: Value, lanes: int) -> Value:
    start, count = g.random.randrange(first.type.lanes), 2 * first.type.lanes
    step = g.pick([0, 1, 1, 2, -1, None])
    mask = [g.random.randrange(count) if step is None else (start + lane * step) % count for lane in range(lanes)]
    mask = [POISON if g.is_doubtful and g.chance(0.15) else index for index in mask]
    return g.builder.emit("shufflevector", first.type.with_lanes(lanes), first, second,
                          Constant(I32.with_lanes(lanes), tuple(mask)))


def _change_lanes(g: Generator, value: Value, lanes: int) -> Value:
    emit, type = g.builder.emit, value.type.with_lanes(lanes)
    if lanes == value.type.lanes:
        return value
    if not lanes:
        if not type.is_float and g.chance(0.25):
            return emit(f"llvm.vector.reduce.{g.pick(['add', 'and', 'or', 'xor'])}", type, value)
        return emit("extractelement", type, value, _lane_index(g, value.type))
    if value.type.lanes:
        return _shuffle(g, value, constant(g, value.type), lanes)
    if g.chance(0.5):
        return emit("insertelement", type, constant(g, type), value, _lane_index(g, type))
    poison = Constant(type, (POISON,) * lanes)
    first = emit("insertelement", type, poison, value, splat(I32, 0))
    return emit("shufflevector", type, first, poison, splat(I32.with_lanes(lanes), 0))


def _change_element(g: Generator, value: Value, type: Type) -> Value:
    """Floats meet only integers of at most 32 bits, since QEMU rounds PowerPC's wider conversions twice."""
    old = value.type
    if old == type:
        return value
    if old.is_float and type.is_float:
        return operation(g, "fpext" if type.width > old.width else "fptrunc", type, value)
    if old.is_float:
        opcode = "fptosi" if g.is_doubtful else "llvm.fptosi.sat"
        return _change_element(g, operation(g, opcode, type.with_width(32), value), type)
    if type.is_float:
        narrow = value if old.width <= 32 else _change_element(g, value, old.with_width(g.pick([16, 32])))
        return operation(g, g.pick(["sitofp", "uitofp"]), type, narrow)
    return operation(g, "trunc" if type.width < old.width else g.pick(["zext", "zext", "sext"]), type, value)


def convert(g: Generator, value: Value, type: Type) -> Value:
    old = value.type
    if old != type and old.count * old.width == type.count * type.width and not type.is_float and g.chance(0.6):
        return g.builder.emit("bitcast", type, value)
    if old.lanes and old.width == 1 and not type.lanes and g.chance(0.5):
        return convert(g, g.builder.emit("bitcast", integer(old.lanes), value), type)
    if type.count < old.count:
        return _change_element(g, _change_lanes(g, value, type.lanes), type)
    return _change_lanes(g, _change_element(g, value, type.with_lanes(old.lanes)), type.lanes)


# ---- Memory ----

def _element(g: Generator, base: Value, type: Type, index: Value) -> Value:
    return g.builder.emit("getelementptr", POINTER, base, index, detail=type, flags=g.pick([[], ["inbounds"]]))


def address(g: Generator, size: int, least_alignment: int = 1) -> tuple[Value, int]:
    """The address of `size` defined bytes in some window, and its alignment."""
    window = g.pick([window for window in g.windows if window.size >= size and window.alignment >= least_alignment])
    pointer, room, alignment = g.builder.read(window.pointer), window.size - size, window.alignment
    if g.kept_pointer and g.chance(0.3):
        pointer = g.builder.emit("load", POINTER, g.kept_pointer, flags=g.volatility())
    strides = [stride for stride in (1, 2, 4, 8) if least_alignment <= stride <= room // 7]
    if strides and g.chance(0.7 if g.indices else 0.15):
        index = g.builder.read(g.pick(g.indices)) if g.indices else below(g, g.pick([I32, I64]), 8)
        stride = g.pick(strides)
        pointer = _element(g, pointer, integer(8 * stride), index)
        room, alignment = room - 7 * stride, min(alignment, stride)
    step = max(least_alignment, g.pick([1, 4, 8, WINDOW_ALIGNMENT, WINDOW_ALIGNMENT]))
    offset = g.random.randrange(0, room + 1, step)
    if offset:
        pointer, alignment = _element(g, pointer, integer(8), splat(I32, offset)), min(alignment, offset & -offset)
    return pointer, alignment


def load(g: Generator, type: Type) -> Value:
    """Random bytes are too often a NaN, so a float is loaded as an integer and converted."""
    loaded = type if type.fills_bytes and not type.is_float else type.with_width(min(8 * -(-type.width // 8), 32))
    loaded = loaded if loaded.size <= 32 else I16
    pointer, alignment = address(g, loaded.size)
    value = g.builder.emit("load", loaded, pointer, flags=g.volatility(), suffix=f", align {alignment}")
    return convert(g, value, type)


# ---- Forms: each makes a value of the type from expressions of the depth ----

def leaf(g: Generator, type: Type) -> Value:
    if g.is_doubtful and g.doubtful_variables and g.chance(0.6):
        variables = g.doubtful_variables
    elif g.chance(0.15) or not g.variables:
        return load(g, type)
    else:
        variables = g.loop_values if g.loop_values and g.chance(0.4) else g.variables
    alike = [variable for variable in variables if variable.type == type]
    return convert(g, g.builder.read(g.pick(alike if alike and g.chance(0.8) else variables)), type)


def _second(g: Generator, type: Type, depth: int) -> Value:
    return constant(g, type) if g.chance(0.45) else expression(g, type, depth)


def _arithmetic(g: Generator, type: Type, depth: int) -> Value:
    opcodes = ["fadd", "fsub", "fmul", "fdiv"] if type.is_float else ["add", "add", "sub", "mul", "and", "or", "xor"]
    operands = [expression(g, type, depth), _second(g, type, depth)]
    return operation(g, g.pick(opcodes), type, *operands[::g.pick([1, 1, 1, -1])])


def _shift(g: Generator, type: Type, depth: int) -> Value:
    amount = splat(type, g.random.randrange(type.width)) if g.chance(0.7) else below(g, type, type.width)
    return operation(g, g.pick(SHIFTS), type, expression(g, type, depth), amount)


def _division(g: Generator, type: Type, depth: int) -> Value:
    if not 8 <= type.width <= 64 or type.count > 4:
        return _shift(g, type, depth)
    divisor = splat(type, g.pick([2, 3, 4, 7, 10, 64, -3, -8]))
    if g.chance(0.3):
        divisor = g.builder.emit("add", type, below(g, type, 64), splat(type, 1))
    return operation(g, g.pick(DIVISIONS), type, expression(g, type, depth), divisor)


def _intrinsic(g: Generator, type: Type, depth: int) -> Value:
    value = expression(g, type, depth)
    if type.is_float:
        return operation(g, g.pick(["fneg", "llvm.fabs"]), type, value)
    name = g.pick(["umin", "umax", "smin", "smax", "uadd.sat", "usub.sat", "sadd.sat", "ctpop", "fshl",
                   "bswap" if type.width % 16 == 0 else "umin"])
    others = [_second(g, type, 0) for _ in range({"ctpop": 0, "bswap": 0, "fshl": 2}.get(name, 1))]
    return operation(g, f"llvm.{name}", type, value, *others)


def _checked_arithmetic(g: Generator, type: Type, depth: int) -> Value:
    name = g.pick("su") + g.pick(["add", "sub", "mul"] if 1 < type.width <= 64 else ["add", "sub"])
    mask = type.with_width(1)
    pair = g.builder.emit(f"llvm.{name}.with.overflow", structure(type, mask), expression(g, type, depth),
                          _second(g, type, 0))
    return g.builder.emit("select", type, g.builder.emit("extractvalue", mask, pair, detail=1), _second(g, type, 0),
                          g.builder.emit("extractvalue", type, pair, detail=0))


def _there_and_back(g: Generator, type: Type, depth: int) -> Value:
    first, second = g.pick(INVERSES)
    amount = g.random.randrange(min(type.width, 9))
    value = g.builder.emit(first, type, expression(g, type, depth), splat(type, amount),
                           flags=list(FLAGS[first]), flags_are_guesses=not g.is_doubtful)
    if g.is_doubtful or g.chance(0.3):
        value = g.builder.emit("freeze", type, value)
    return with_number(g, second, value, amount)


def _packing(g: Generator, type: Type, depth: int) -> Value:
    """Two fields side by side, as a small structure is returned."""
    widths = [other.width for other in g.plan.types if other.width < type.width and not other.is_float]
    if not widths:
        return _arithmetic(g, type, depth)
    width = g.pick(widths)
    low = g.builder.emit("zext", type, expression(g, type.with_width(width), depth))
    return operation(g, g.pick(["or", "add"]), type, with_number(g, "shl", firm(g, type, 0), width), low)


def _selection(g: Generator, type: Type, depth: int) -> Value:
    test = expression(g, type.with_width(1) if g.chance(0.7) else I1, max(depth, 1))
    return g.builder.emit("select", type, test, expression(g, type, depth), _second(g, type, depth))


def _conversion(g: Generator, type: Type, depth: int) -> Value:
    return convert(g, expression(g, g.pick(g.plan.types), depth), type)


def _freezing(g: Generator, type: Type, depth: int) -> Value:
    return g.builder.emit("freeze", type, expression(g, type, depth))


def _lane_moves(g: Generator, type: Type, depth: int) -> Value:
    vector = expression(g, type, depth)
    if g.chance(0.5):
        return _shuffle(g, vector, _second(g, type, 0), type.lanes)
    return g.builder.emit("insertelement", type, vector, _second(g, type.with_lanes(0), 0), _lane_index(g, type))


def _comparison(g: Generator, type: Type, depth: int) -> Value:
    compared = g.pick(g.plan.types).with_lanes(type.lanes)
    compared = compared if compared.size <= 32 else type.with_width(8)
    return operation(g, g.pick(FLOAT_TESTS if compared.is_float else INTEGER_TESTS), type,
                     expression(g, compared, depth), _second(g, compared, depth))


FLOAT_FORMS = [_arithmetic] * 5 + [_selection, _conversion, _intrinsic, _freezing]
INTEGER_FORMS = FLOAT_FORMS + [_arithmetic, _shift, _shift, _division, _checked_arithmetic, _there_and_back, _packing]
MASK_FORMS = [_comparison] * 6 + [_arithmetic, _arithmetic, _selection, _conversion, _freezing]


def expression(g: Generator, type: Type, depth: int) -> Value:
    if depth == 0 or g.chance(0.2):
        return leaf(g, type)
    forms = FLOAT_FORMS if type.is_float else MASK_FORMS if type.width == 1 else INTEGER_FORMS
    return (_lane_moves if type.lanes and g.chance(0.2) else g.pick(forms))(g, type, depth - 1)


def firm(g: Generator, type: Type, depth: int = 2) -> Value:
    with g.setting(is_doubtful=False):
        return expression(g, type, depth)


def doubtful(g: Generator, type: Type, depth: int = 2) -> Value:
    with g.setting(is_doubtful=True):
        return expression(g, type, depth)


def below(g: Generator, type: Type, limit: int) -> Value:
    """A firm value that is less than the limit."""
    return g.builder.emit("and", type, firm(g, type, 0), splat(type, (1 << limit.bit_length() - 1) - 1))


def condition(g: Generator) -> Value:
    return firm(g, I1, g.pick([1, 1, 2]))


def rare_condition(g: Generator) -> Value:
    """One that holds about one time in four."""
    return with_number(g, "icmp eq", below(g, I32, 4), g.random.randrange(4))
