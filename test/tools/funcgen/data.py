"""Statements that compute: they assign variables and show values."""

from .expressions import constant, convert, doubtful, firm, leaf, number
from .generator import Generator, Kind
from .model import I32, VOID, Type, Value, splat


def assign(g: Generator) -> None:
    variable = g.pick(g.variables)
    g.builder.write(variable, constant(g, variable.type) if g.chance(0.1) else firm(g, variable.type))


def copy(g: Generator) -> None:
    """Costs no instruction, but makes phis swap values and share them."""
    source = g.pick(g.loop_values or g.variables)
    variable = g.pick([variable for variable in g.variables if variable.type == source.type] or g.variables)
    g.builder.write(variable, convert(g, g.builder.read(source), variable.type))


def accumulate(g: Generator, value: Value) -> None:
    """Mixes a firm value into some variable."""
    variable = g.pick([variable for variable in g.variables if variable.type == value.type] or g.variables)
    opcode = "fadd" if variable.type.is_float else g.pick(["add", "xor", "sub"])
    g.builder.write(variable, g.builder.emit(opcode, variable.type, g.builder.read(variable),
                                             convert(g, value, variable.type)))


def update(g: Generator) -> None:
    accumulate(g, firm(g, g.pick(g.variables).type, 1))


def assign_doubtful(g: Generator) -> None:
    variable = g.pick(g.doubtful_variables)
    g.builder.write(variable, g.pick([firm, firm, doubtful])(g, variable.type, 1))


def show_firm(g: Generator) -> None:
    g.show(firm(g, g.pick(g.plan.types), 1))


def show_loop_value(g: Generator) -> None:
    g.show(g.builder.read(g.pick(g.loop_values)))


def show_doubtful(g: Generator) -> None:
    g.show(doubtful(g, g.pick(g.plan.types)))


def show_extended(g: Generator, value: Value) -> None:
    """Whatever a narrow value is, unless it is poison, the bits that extend it are zero."""
    wider = [width for width in (8, 16, 32, 64) if value.type.width < width <= 256 // value.type.count]
    if wider and not value.type.is_float:
        value = g.builder.emit("zext", value.type.with_width(g.pick(wider)), value)
    g.show(value)


def _integer_type(g: Generator) -> Type:
    return g.pick([type for type in g.plan.types if not type.is_float])


def check_freeze(g: Generator) -> None:
    """All uses of a freeze see one value: what is computed from it now equals what was computed and stored before."""
    emit, type = g.builder.emit, _integer_type(g)
    frozen = emit("freeze", type, doubtful(g, type, g.pick([0, 1, 1])))
    opcode, other = g.pick([None, None, "add", "xor", "mul", "icmp ult", "icmp eq"]), splat(type, number(g, type))

    def use() -> Value:
        return emit(opcode, type.with_width(1) if "icmp" in opcode else type, frozen, other) if opcode else frozen

    before = use()
    slot = g.new_slot(before.type)
    emit("store", VOID, before, slot, flags=["volatile"], suffix=", align 8")
    g.body(least=0)
    pair = [use(), emit("load", before.type, slot, flags=["volatile"], suffix=", align 8")]
    if type.lanes and g.chance(0.5):
        index = splat(I32, g.random.randrange(type.lanes))
        pair = [emit("extractelement", before.type.with_lanes(0), vector, index) for vector in pair]
    g.show(emit(g.pick(["sub", "xor"]), pair[0].type, *pair))


def hold_many_values(g: Generator) -> None:
    """Keeps more values alive than there are registers, or at least than a call leaves alone."""
    type = g.pick([type for type in g.plan.types if type.size <= 16])
    opcode = "fadd" if type.is_float else "xor"
    values = [g.builder.emit(opcode, type, leaf(g, type), constant(g, type)) for _ in range(g.random.randint(4, 14))]
    g.body()
    total = values.pop()
    for value in values:
        total = g.builder.emit("fsub" if type.is_float else "sub", type, value, total)
    g.show(total)


KINDS = [
    Kind(assign, weight=3, share=1),
    Kind(update, weight=2, share=0.8),
    Kind(copy, weight=3, share=0.6),
    Kind(show_firm, weight=1.5, share=0.8),
    Kind(assign_doubtful, weight=3, share=0.6),
    Kind(show_doubtful, weight=2, share=0.5),
    Kind(check_freeze, weight=2, share=0.3, nests=True),
    Kind(hold_many_values, weight=1, share=0.2, nests=True),
]
