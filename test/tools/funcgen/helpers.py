"""Small functions for an inliner, which take objects by pointer, and statements that call them.

What their attributes promise is always true. A callee with a `noalias` parameter sees no global object, and the
argument has no origin in common with any other.
"""

from collections.abc import Iterator
from random import Random

from .builder import Builder
from .calls import write_function
from .data import accumulate
from .expressions import below, constant, firm, with_number
from .generator import OUTSIDE, Generator, Kind, Object
from .model import I32, POINTER, VOID, Function, Instruction, Parameter, Signature, Value, signature_of, splat
from .objects import (as_integer, new_global, object_statement, part_address, read_member, show_object, some_object,
                      some_scalar, some_shape, tagged, write_member)
from .routines import CALL_DEPTH

INLINING = ["", "", "", "alwaysinline", "inlinehint", "noinline"]
DEEPEST_RECURSION = 4


def _object_parameter(g: Generator, attribute: str) -> Parameter:
    shape = some_shape(g)
    return Parameter(POINTER, attribute.format(f"({shape}) align {shape.alignment}"), shape,
                     shape.size if attribute.startswith("byval") else 0)


def _signature(g: Generator, *first: Parameter) -> Signature:
    parameters = [Parameter(g.pick(g.plan.types)) for _ in range(g.random.randint(0, 2))]
    parameters += [_object_parameter(g, g.pick(["", "", "", "noalias", "noalias", "captures(none)", "byval{}"]))
                   for _ in range(g.random.randint(0, 2))]
    if not first and g.chance(0.2):
        return Signature(Parameter(VOID), [_object_parameter(g, "noalias sret{}"), *parameters])
    return Signature(Parameter(g.pick([*g.plan.types, VOID])), [*first, *parameters], g.pick(["", "", "fastcc"]))


def _arguments(g: Generator, parameters: list[Parameter]) -> Iterator[Value]:
    taken = exclusive = frozenset()  # the origins of the objects so far, and of those that are noalias
    for parameter in parameters:
        if not parameter.shape:
            yield constant(g, parameter.type) if g.chance(0.4) else firm(g, parameter.type, 0)
            continue
        object = some_object(g, parameter.shape, avoided=taken if parameter.is_exclusive else exclusive)
        taken |= object.origins
        exclusive |= object.origins if parameter.is_exclusive else frozenset()
        yield g.builder.read(object.pointer)


def _write_helper(g: Generator, signature: Signature, **hooks: object) -> Function:
    parameters = signature.parameters
    function = write_function(
        g.plan, Random(g.random.getrandbits(48)), signature, g.call_depth + 1, **hooks,
        globals=[] if any(parameter.is_exclusive for parameter in parameters) else g.globals,
        may_capture=g.may_capture and not any("captures" in parameter.attribute for parameter in parameters))
    function.attributes = [word for word in function.attributes if word != "noinline"] + [g.pick(INLINING)]
    function.linkage = g.pick(["internal", "internal", "internal", "linkonce_odr", "dso_local"])
    return function


def _call(g: Generator, function: Function, *first: Value) -> Instruction:
    arguments = _arguments(g, function.signature.parameters[len(first):])
    return g.call(function, function.signature, *first, *arguments, may_throw=function.may_throw)


def _use_result(g: Generator, result: Value) -> None:
    if result.type != VOID and g.chance(0.9):
        accumulate(g, result)


def _touch_objects(g: Generator) -> None:
    for _ in range(g.random.randint(1, 3)):
        g.statement(g.pick([read_member, write_member]))


@object_statement
def call_helper(g: Generator) -> None:
    if g.call_depth + 1 < CALL_DEPTH:
        function = _write_helper(g, _signature(g), opening=_touch_objects)
        for _ in range(g.pick([1, 1, 2, 3])):
            _use_result(g, _call(g, function))
            g.statement(read_member)


def _recurse(g: Generator) -> None:
    """The first parameter counts down. The call is in tail position, or only an operation on its result follows. An
    argument may be the address of a local, which then must outlive the call."""
    function = g.builder.function
    depth, type = function.signature.parameters[0], function.signature.result.type
    with g.leaving_if(with_number(g, "icmp ne", depth, 0)):
        other = firm(g, type, 0) if type != VOID and not type.is_float and g.chance(0.4) else None
        result = _call(g, function, with_number(g, "sub", depth, 1))
        if other:
            result = g.builder.emit(g.pick(["add", "mul", "xor", "sub"]), type, other, result)
        elif not any(parameter.shape for parameter in function.signature.parameters):
            result.flags = g.pick([[], ["tail"], ["notail"]])
        g.builder.emit("ret", VOID, *[result] * (type != VOID))


@object_statement
def call_recursive(g: Generator) -> None:
    if g.call_depth + 1 < CALL_DEPTH:
        function = _write_helper(g, _signature(g, Parameter(I32)), opening=_touch_objects, ending=_recurse)
        depth = splat(I32, g.random.randrange(DEEPEST_RECURSION)) if g.chance(0.4) else below(g, I32, DEEPEST_RECURSION)
        _use_result(g, _call(g, function, depth))


@object_statement
def escape(g: Generator) -> None:
    """An address is left in a global, where a callee that has no arguments finds it."""
    if g.call_depth + 1 == CALL_DEPTH or not g.may_capture:
        return
    object, slot = some_object(g), new_global(g, POINTER)

    def find(callee: Generator) -> None:
        pointer = callee.builder.declare(callee.builder.emit("load", POINTER, slot))
        callee.objects = [*callee.objects, *[Object(pointer, object.shape, OUTSIDE)] * 4]
        _touch_objects(callee)

    function = _write_helper(g, signature_of(VOID), opening=find)
    g.builder.emit("store", VOID, g.builder.read(object.pointer), slot)
    with g.setting(objects=[object]):
        _touch_objects(g)
    _call(g, function)
    show_object(g, object)


def _write_accessor(g: Generator, is_setter: bool) -> Function:
    """It reads or writes one member and does nothing else, and its attributes may say so."""
    pointer = _object_parameter(g, g.pick(["", "noalias", "captures(none)"]))
    type = some_scalar(g, pointer.shape)
    signature = (Signature(Parameter(VOID), [pointer, Parameter(type)]) if is_setter
                 else Signature(Parameter(type), [pointer]))
    effect = g.pick(["write" if is_setter else "read"] * 3 + ["readwrite"])
    function = Function(POINTER, signature, f"{g.plan.name}.{len(g.plan.functions)}", "internal",
                        [g.pick(["", f"memory({effect})", f"memory(argmem: {effect})"]), g.pick(["", "willreturn"]),
                         g.pick([*INLINING, "noinline", "noinline"])])
    g.plan.functions.append(function)
    builder = Builder(function)
    accessor = Generator(g.plan, builder, g.random, g.call_depth + 1)
    address, tag = part_address(accessor, pointer, pointer.shape, type)
    if is_setter:
        builder.emit("store", VOID, signature.parameters[1], address, suffix=tagged(g, tag))
    builder.emit("ret", VOID, *[] if is_setter else [builder.emit("load", type, address, suffix=tagged(g, tag))])
    return function


@object_statement
def call_accessor(g: Generator) -> None:
    """Two calls on one object, between which the member may or may not change."""
    function = _write_accessor(g, is_setter=g.chance(0.4))
    object = some_object(g, function.signature.parameters[0].shape)
    for _ in range(2):
        result = _call(g, function, g.builder.read(object.pointer))
        if result.type != VOID:
            accumulate(g, as_integer(g, result))
        with g.setting(objects=[*g.objects, object]):
            g.statement(g.pick([read_member, write_member]))


KINDS = [
    Kind(call_helper, weight=9, share=0.75, nests=True),
    Kind(call_recursive, weight=6, share=0.35, nests=True),
    Kind(escape, weight=4, share=0.3, nests=True),
    Kind(call_accessor, weight=3, share=0.45),
]
