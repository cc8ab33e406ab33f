"""Whole functions, and the statements that call them or leave them abruptly: by a throw, a longjmp or a tail call."""

from collections.abc import Callable
from functools import partial
from random import Random

from .assembly import hidden
from .builder import Builder, Variable
from .data import accumulate, copy, show_extended, show_firm, show_loop_value, update
from .expressions import constant, doubtful, firm, load, rare_condition, undefined, with_number
from .flow import early_return, write_return
from .generator import OUTSIDE, Generator, Kind, Object, Plan, Window
from .model import (DOUBLE, I1, I32, I64, POINTER, VOID, Block, Function, Instruction, Parameter, Signature, Type,
                    Value, splat, structure)
from .objects import declare_objects, show_object
from .routines import BY_VALUE, CALL_DEPTH, JUMP_BUFFER_SIZE, VA_LIST_SIZE, WINDOW, address_in
from .storage import follow_pointers, local
from .targets import blank

CONVENTIONS = ["", "", "", "", "fastcc", "fastcc", "tailcc", "coldcc", "preserve_mostcc", "preserve_allcc"]
# The odds of each function attribute.
ATTRIBUTES = {"noinline": 0.5, "uwtable": 0.5, '"frame-pointer"="all"': 0.15, "optsize": 0.1, "noredzone": 0.05,
              "sspstrong": 0.12}


# ---- Functions ----

def _declare_parameter(g: Generator, parameter: Parameter) -> None:
    variable = g.builder.declare(parameter)
    if parameter.shape:
        is_apart = parameter.is_exclusive or parameter.copied_size
        g.objects.append(Object(variable, parameter.shape, frozenset([parameter]) if is_apart else OUTSIDE))
    elif parameter.type == POINTER:
        g.windows.append(Window(variable))
    else:
        (g.doubtful_variables if g.returns_doubtful else g.variables).append(variable)


def _declare_variables(g: Generator) -> None:
    builder, types = g.builder, g.plan.types
    extra = [g.pick(types) for _ in range(g.random.randint(0, 2))]
    g.variables += [builder.declare(g.pick([load, load, constant])(g, type)) for type in types + extra]
    g.doubtful_variables += [Variable(type, undefined(g, type)) for type in g.random.choices(types, k=2)]
    g.roaming_pointer = builder.declare(builder.read(g.pick(g.windows).pointer))
    g.windows = g.windows + [Window(g.roaming_pointer)] * 2
    if g.chance(0.35):
        g.kept_pointer = address_in("kept", g.call_depth * POINTER.size)
        builder.emit("store", VOID, address_in("memory"), g.kept_pointer)


def _read_variadic_arguments(types: list[Type], g: Generator) -> None:
    arguments = local(g, VA_LIST_SIZE)
    g.call_routine("llvm.va_start.p0", arguments)
    uses_instruction = g.chance(0.5)
    for type in types:
        g.show(g.builder.emit("va_arg", type, arguments) if uses_instruction
               else g.call_routine(f"next_{type}", arguments))
    g.call_routine("llvm.va_end.p0", arguments)


def _show_variable(variable: Variable, g: Generator) -> None:
    (show_extended if variable in g.doubtful_variables else Generator.show)(g, g.builder.read(variable))


def write_function(plan: Plan, random: Random, signature: Signature, call_depth: int = 0,
                   variadic_types: tuple[Type, ...] = (), is_doubtful: bool = False,
                   opening: Callable[[Generator], None] | None = None,
                   ending: Callable[[Generator], None] | None = None, **scope: object) -> Function:
    """It may return before it needs a frame, and at its end it shows most of its variables. If it is doubtful, so are
    its arguments and its result. `opening` writes the first statements and `ending` the last, and `scope` has fields
    for its Generator."""
    function = Function(POINTER, signature, plan.name + (f".{len(plan.functions)}" if call_depth else ""))
    plan.functions.append(function)
    builder = Builder(function, uses_allocas=plan.is_raw and random.random() < 0.6)
    g = Generator(plan, builder, random, call_depth, returns_doubtful=is_doubtful, **scope)
    function.attributes = [attribute for attribute, odds in ATTRIBUTES.items() if g.chance(odds)]
    function.attributes += ['"probe-stack"="inline-asm"'] * plan.probes_stack
    function.attributes += [blank("newer_cpu")] * plan.has_newer_cpu
    function.linkage = "internal" if call_depth and (signature.convention or g.chance(0.5)) else ""
    keeps_empty_blocks = g.chance(0.2)
    for parameter in signature.parameters:
        _declare_parameter(g, parameter)
    g.windows.append(Window(g.builder.declare(address_in("memory"))))

    if g.chance(0.5 if signature.is_variadic else 0.25):
        g.statement(early_return)
    if signature.is_variadic:
        g.statement(partial(_read_variadic_arguments, variadic_types))
    _declare_variables(g)
    if plan.is_raw:
        declare_objects(g)
    if opening:
        opening(g)
    g.body(least=0 if opening else 1 if call_depth else 2, nesting_step=1 + call_depth)
    for variable in g.variables + g.doubtful_variables:
        if g.chance(0.3 if opening else 0.75):
            g.statement(partial(_show_variable, variable))
    for each in g.objects:
        if g.chance(0.3 if opening else 0.9):
            g.statement(partial(show_object, object=each))
    g.statement(follow_pointers)
    if ending:
        g.statement(ending)
    write_return(g)

    g.builder.finish(keeps_empty_blocks)
    return function


# ---- Calls ----

def _parameter(g: Generator, type: Type) -> Parameter:
    is_narrow = type.element.startswith("i") and type.width < 32 and not type.lanes
    return Parameter(type, g.pick(["", "zeroext", "signext"]) if is_narrow else "")


def _parameters(g: Generator) -> list[Parameter]:
    """A few, or more than fit in registers."""
    count = g.random.randint(7, 14) if g.chance(0.25) else g.random.randint(1, 3)
    return [_parameter(g, g.pick([*g.plan.types, I32, I64, DOUBLE, POINTER])) for _ in range(count)]


def _argument(g: Generator, type: Type) -> Value:
    if type == POINTER:
        return g.builder.read(g.pick([window for window in g.windows if window.size == WINDOW]).pointer)
    return constant(g, type) if g.chance(0.3) else firm(g, type, 0)


def _call_new_function(g: Generator, signature: Signature, variadic_types: tuple[Type, ...] = ()) -> Instruction:
    function = write_function(g.plan, Random(g.random.getrandbits(48)), signature, g.call_depth + 1, variadic_types)
    arguments = [_argument(g, type) for type in (*(each.type for each in signature.parameters), *variadic_types)]
    return g.call(hidden(g, function) if g.chance(0.2) else function, signature, *arguments,
                  may_throw=function.may_throw)


def call_function(g: Generator) -> None:
    if g.call_depth + 1 < CALL_DEPTH:
        parameters = _parameters(g) + [Parameter(POINTER, BY_VALUE, copied_size=WINDOW)] * g.chance(0.15)
        signature = Signature(_parameter(g, g.pick([*g.plan.types, VOID])), parameters, g.pick(CONVENTIONS))
        result = _call_new_function(g, signature)
        if result.type != VOID:
            accumulate(g, result)


def call_doubtfully(g: Generator) -> None:
    """An undefined argument or result is still extended as its attribute says."""
    if g.call_depth + 1 < CALL_DEPTH:
        result, *parameters = [_parameter(g, g.pick(g.plan.types)) for _ in range(g.random.randint(2, 3))]
        signature = Signature(result, parameters, g.pick(CONVENTIONS))
        function = write_function(g.plan, Random(g.random.getrandbits(48)), signature, g.call_depth + 1,
                                  is_doubtful=True)
        arguments = [doubtful(g, parameter.type, g.pick([0, 1])) for parameter in parameters]
        show_extended(g, g.call(function, signature, *arguments, may_throw=function.may_throw))


def call_variadic(g: Generator) -> None:
    if g.call_depth + 1 < CALL_DEPTH:
        types = tuple(g.pick([I32, I64, DOUBLE]) for _ in range(g.pick([1, 3, 4, 12])))
        signature = Signature(Parameter(I32), _parameters(g)[:g.pick([1, 1, 14])], is_variadic=True)
        accumulate(g, _call_new_function(g, signature, types))


def tail_call(g: Generator) -> None:
    """The callee gets no pointer to a local. Under musttail it has its caller's signature."""
    own = g.builder.function.signature
    if g.call_depth + 1 == CALL_DEPTH or g.landing_pad or g.jump_buffer:
        return
    is_forced = g.chance(0.3) and not own.is_variadic and own.convention in ("", "fastcc", "tailcc") and all(
        not parameter.copied_size and not parameter.shape for parameter in own.parameters)
    parameters = [Parameter(each.type, each.attribute) for each in own.parameters] if is_forced else _parameters(g)
    with g.leaving_if(rare_condition(g)):
        with g.setting(windows=[Window(g.builder.declare(address_in("memory")))]):
            call = _call_new_function(g, Signature(own.result, parameters, own.convention))
        call.flags = ["musttail" if is_forced else "tail"]
        g.builder.emit("ret", VOID, *[call] * (call.type != VOID))


def call_runtime(g: Generator) -> None:
    match g.pick(["firm", "firm", "doubtful", "pointer"]):
        case "firm":
            accumulate(g, g.call_routine("churn", firm(g, I32, 0)))
        case "doubtful":
            g.show(g.call_routine("churn", doubtful(g, I32, 1)))
        case "pointer":
            g.call_routine("slide", _argument(g, POINTER))


# ---- Exceptions ----

def throw(g: Generator) -> None:
    g.call_routine("throw_if", g.builder.emit("zext", I32, rare_condition(g)), firm(g, I32, 0))


def try_block(g: Generator) -> None:
    """The landing pad catches the exception, or cleans up and lets it go on."""
    builder, pad, end = g.builder, Block("pad"), Block("join")
    with g.setting(landing_pad=pad):
        g.body(least=0)
        g.statement(throw)
        g.statement(g.pick([copy, copy, update]))
    builder.jump(end)
    builder.enter(pad)
    catches = g.landing_pad or g.chance(0.8)
    exception = builder.emit("landingpad", structure(POINTER, I32), suffix=" catch ptr null" if catches else " cleanup")
    g.statement(show_loop_value if g.loop_values else show_firm)
    if catches:
        accumulate(g, g.call_routine("caught", builder.emit("extractvalue", POINTER, exception, detail=0)))
        g.body(least=0)
        builder.jump(end)
    else:
        builder.emit("resume", VOID, exception)
    builder.enter(end)


# ---- setjmp ----

def long_jump(g: Generator) -> None:
    if not g.jump_buffer:
        return
    if g.chance(0.5):
        g.call_routine("jump_if", g.builder.emit("zext", I32, firm(g, I1, 1)), g.jump_buffer)
        return
    with g.leaving_if(firm(g, I1, 1)):
        g.call_routine("_longjmp", g.jump_buffer, splat(I32, 1))
        g.builder.emit("unreachable", VOID)


def set_jump(g: Generator) -> None:
    """After the second return, each variable has the value that it had at the first, since that is what SSA says."""
    if g.jump_buffer or g.builder.uses_allocas:
        return
    builder, buffer = g.builder, address_in("jump_buffers", g.call_depth * JUMP_BUFFER_SIZE)
    first, second, end = Block("first"), Block("second"), Block("join")
    g.branch(with_number(g, "icmp eq", g.call_routine("_setjmp", buffer), 0), first, second)
    builder.enter(first)
    with g.setting(jump_buffer=buffer):
        g.body()
        g.statement(long_jump)
    builder.jump(end)
    builder.enter(second)
    g.body()
    builder.fall_into(end)


KINDS = [
    Kind(call_runtime, weight=2.5, share=0.4),
    Kind(call_function, weight=1.5, share=0.25, nests=True),
    Kind(call_doubtfully, weight=1, share=0.12, nests=True),
    Kind(call_variadic, weight=1, share=0.1, nests=True),
    Kind(tail_call, weight=1, share=0.12, nests=True),
    Kind(throw, weight=1, share=0.2),
    Kind(try_block, weight=4, share=0.25, nests=True),
    Kind(set_jump, weight=3, share=0.12, nests=True),
    Kind(long_jump, weight=1, share=0.12),
]
