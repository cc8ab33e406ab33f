"""Statements of inline assembly. Most templates are empty, so they test only where the operands are put."""

from .data import accumulate
from .expressions import address, constant, firm
from .generator import Generator, Kind
from .model import DOUBLE, I32, POINTER, VOID, Assembly, Block, Instruction, Type, Value, signature_of, structure
from .targets import DISTINCT_REGISTERS, blank

NEW_LINE = "\\0A"


def _assembly(result: Type, arguments: list[Value], template: str, constraints: list[str],
              **fields: object) -> Assembly:
    signature = signature_of(result, *(argument.type for argument in arguments))
    inputs = [constraint for constraint in constraints if "*" in constraint or constraint[0] not in "=~!"]
    for parameter, constraint in zip(signature.parameters, inputs):
        parameter.attribute = "elementtype(i32)" if "*" in constraint else ""
    return Assembly(POINTER, signature, template, constraints, **fields)


def _call(g: Generator, result: Type, arguments: list[Value], template: str, constraints: list[str],
          **fields: object) -> Instruction:
    assembly = _assembly(result, arguments, template, constraints, **fields)
    return g.call(assembly, assembly.signature, *arguments)


def hidden(g: Generator, value: Value) -> Value:
    """The same value, of which the compiler knows nothing."""
    return _call(g, value.type, [value], "", ["=r", "0"], has_side_effects=False)


def _operand(g: Generator, type: Type) -> Value:
    if type == POINTER:
        return address(g, 4, least_alignment=4)[0]
    return constant(g, type) if g.chance(0.4) else firm(g, type, 0)


def _output_constraint(g: Generator, type: Type, register: int) -> str:
    if g.chance(0.7):
        return f"={{{blank('floating' if type == DOUBLE else 'general', register)}}}"
    return g.pick(["=", "=&"]) + (blank("float_constraint") if type == DOUBLE else "r")


def pass_through(g: Generator) -> None:
    """Ties each input to an output, often in a fixed register, and really overwrites the registers that it clobbers."""
    types = [g.pick([I32, I32, POINTER, DOUBLE]) for _ in range(g.random.randint(1, 4))]
    first = g.random.randrange(1000)
    clobbered = range(first + len(types), first + g.random.randint(len(types), DISTINCT_REGISTERS))
    constraints = [*(_output_constraint(g, type, first + index) for index, type in enumerate(types)),
                   *map(str, range(len(types))), *(f"~{{{blank('general', index)}}}" for index in clobbered)]
    results = _call(g, structure(*types) if len(types) > 1 else types[0], [_operand(g, type) for type in types],
                    NEW_LINE.join(blank("spoil", index) for index in clobbered), constraints,
                    has_side_effects=g.chance(0.6))
    for index, type in enumerate(types):
        result = g.builder.emit("extractvalue", type, results, detail=index) if len(types) > 1 else results
        g.show(g.builder.emit("load", I32, result) if type == POINTER else result)


def memory_operand(g: Generator) -> None:
    pointer = _operand(g, POINTER)
    if g.chance(0.6):
        _call(g, VOID, [pointer, _operand(g, I32)], blank("store"), ["=*m", "r"], stores=True)
    else:
        _call(g, VOID, [pointer, pointer], "", ["=*m", "*m", *["~{memory}"] * g.chance(0.5)])


def padding(g: Generator) -> None:
    """Long enough to put a literal pool out of a load's reach."""
    _call(g, VOID, [], NEW_LINE.join(["nop"] * g.pick([120, 250, 270, 1030])), [])


def asm_goto(g: Generator, targets: list[Block]) -> None:
    """Ends the block. It always goes the same way, but the compiler cannot tell which."""
    arguments = [_operand(g, I32)] * g.chance(0.5)
    taken = g.random.randrange(len(targets))
    template = f"{blank('jump')} ${{{2 * len(arguments) + taken - 1}:l}}" if taken else ""
    constraints = ["=r", "0"] * len(arguments) + ["!i"] * (len(targets) - 1)
    assembly = _assembly(I32 if arguments else VOID, arguments, template, constraints, jumps_to=taken)
    landings = [Block("landing") for _ in targets]
    result = g.builder.emit("callbr", assembly.signature.result.type, assembly, *arguments, detail=assembly.signature,
                            targets=list(landings))
    for landing, target in zip(landings, targets):
        g.builder.enter(landing)
        if arguments and g.chance(0.7):
            accumulate(g, result)
        g.builder.jump(target)


KINDS = [
    Kind(pass_through, weight=2, share=0.2),
    Kind(memory_operand, weight=1.5, share=0.1),
    Kind(padding, weight=1, share=0.04),
]
