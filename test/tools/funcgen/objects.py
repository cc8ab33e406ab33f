"""Statements on objects as a front end has them: typed locals and globals, and pointers that may or may not alias.

Every member of an object in scope is defined, and its padding is not. An access has the tag of its member or, if it
is of another type or width, that of a byte, as for a union in C. So the !tbaa is always true.
"""

from collections.abc import Callable
from functools import wraps

from .assembly import hidden
from .data import accumulate
from .expressions import condition, constant, convert, firm, with_number
from .flow import counted_loop, only_if
from .generator import OUTSIDE, Generator, Kind, Object
from .lanes import POISON
from .model import I1, I8, I32, I64, NULL, POINTER, VOID, Constant, GlobalVariable, Type, Value, splat, structure
from .routines import WINDOW, address_in
from .shapes import SCALARS, SHAPES, TAGS, contains, parts, unpadded_offsets

MEMSET, MEMCPY, MEMMOVE = "llvm.memset.p0.i32", "llvm.memcpy.p0.p0.i32", "llvm.memmove.p0.p0.i32"


def object_statement(write: Callable[[Generator], None]) -> Callable[[Generator], None]:
    """Objects are not volatile, so they are left alone while a longjmp may come."""
    return wraps(write)(lambda g: None if g.jump_buffer else write(g))


# ---- Addresses ----

def _at_offset(g: Generator, pointer: Value, offset: int) -> Value:
    if not offset:
        return pointer
    return g.builder.emit("getelementptr", POINTER, pointer, splat(I64, offset), detail=I8, flags=["inbounds"])


def _member_address(g: Generator, pointer: Value, shape: Type, index: Value) -> Value:
    return g.builder.emit("getelementptr", POINTER, pointer, splat(I32, 0), index, detail=shape, flags=["inbounds"])


def part_address(g: Generator, pointer: Value, shape: Type, wanted: Type) -> tuple[Value, str | None]:
    """The address of some part that has the wanted type, and its tag if it is a scalar."""
    base, offset = shape, 0
    while shape != wanted:
        position = g.pick([index for index, member in enumerate(shape.members) if contains(member, wanted)])
        index: Value = splat(I32, position)
        if shape.is_array and g.variables and g.chance(0.6 if g.indices else 0.1):
            number = g.builder.read(g.pick(g.indices)) if g.indices else firm(g, I32, 0)
            index = with_number(g, "urem", number, len(shape.members))
        pointer = _member_address(g, pointer, shape, index)
        member = shape.members[position]
        base, offset = (member, 0) if shape.is_array or g.chance(0.15) else (base, offset + shape.offsets[position])
        shape = member
    return pointer, TAGS.get((base, offset))


def part_of(g: Generator, whole: Object, wanted: Type) -> Object:
    pointer, _ = part_address(g, g.builder.read(whole.pointer), whole.shape, wanted)
    return Object(g.builder.declare(pointer, in_register=True), wanted, whole.origins)


def some_shape(g: Generator) -> Type:
    """One that an object in scope has, or has within it."""
    shape = g.pick(g.objects).shape if g.objects else g.pick(SHAPES)
    return shape if g.chance(0.6) else g.pick(list(parts(shape)))[0]


def some_object(g: Generator, shape: Type | None = None, avoided: frozenset[object] = frozenset()) -> Object:
    """An object or a part of one, which has none of the avoided origins. If none is in scope, it is a new local."""
    fitting = [each for each in g.objects if (not shape or contains(each.shape, shape)) and not each.origins & avoided]
    if not fitting:
        return new_local(g, shape or g.pick(SHAPES))
    return part_of(g, g.pick(fitting), shape) if shape else g.pick(fitting)


def _stretch(g: Generator, object: Object, size: int) -> tuple[Value, int]:
    """The address of that many defined bytes, and its alignment."""
    offsets = unpadded_offsets(object.shape, size)
    offset = g.pick(g.chance(0.7) and [offset for offset in offsets if offset % size == 0] or offsets)
    bound = offset | object.shape.alignment
    return _at_offset(g, g.builder.read(object.pointer), offset), bound & -bound


# ---- Accesses ----

def tagged(g: Generator, tag: str | None) -> str:
    return f", !tbaa {tag}" if tag and g.plan.has_tbaa and g.chance(0.9) else ""


def some_scalar(g: Generator, shape: Type) -> Type:
    return g.pick([type for type in SCALARS if contains(shape, type)])


def _place(g: Generator, object: Object) -> tuple[Type, Value, str]:
    """The type, address and suffix of an access: to a member, or else across members or within one."""
    if g.chance(0.25):
        type = g.pick([type for type in SCALARS + g.plan.types
                       if type.fills_bytes and unpadded_offsets(object.shape, type.size)])
        pointer, alignment = _stretch(g, object, type.size)
        return type, pointer, f", align {alignment}{tagged(g, TAGS[I8, 0])}"
    type = some_scalar(g, object.shape)
    pointer, tag = part_address(g, g.builder.read(object.pointer), object.shape, type)
    return type, pointer, tagged(g, tag)


def as_integer(g: Generator, value: Value) -> Value:
    """What is read as a float may be any bits, so no arithmetic is done on it."""
    return g.builder.emit("bitcast", value.type.with_width(value.type.width), value) if value.type.is_float else value


def _new_value(g: Generator, type: Type) -> Value:
    return constant(g, type) if g.chance(0.35) else firm(g, type, 0)


def _load(g: Generator, object: Object) -> Value:
    type, pointer, suffix = _place(g, object)
    return as_integer(g, g.builder.emit("load", type, pointer, flags=["volatile"] * g.chance(0.02), suffix=suffix))


def _store(g: Generator, object: Object) -> None:
    type, pointer, suffix = _place(g, object)
    value = _new_value(g, type)
    if not type.is_float and g.chance(0.3):
        value = g.builder.emit("add", type, g.builder.emit("load", type, pointer, suffix=suffix), value)
    g.builder.emit("store", VOID, value, pointer, flags=["volatile"] * g.chance(0.02), suffix=suffix)


def _block_operation(g: Generator, name: str, pointer: Value, source: Value, size: int) -> None:
    g.call_routine(name, pointer, source, splat(I32, size), splat(I1, g.chance(0.02)))


def show_object(g: Generator, object: Object) -> None:
    if g.chance(0.4):
        _block_operation(g, MEMCPY, g.new_slot(object.shape), g.builder.read(object.pointer), object.shape.size)
        return
    for _ in range(1 + bool(object.shape.members)):
        g.show(_load(g, object))


# ---- New objects ----

def new_global(g: Generator, type: Type, contents: bytes = b"") -> GlobalVariable:
    variable = GlobalVariable(POINTER, f"{g.plan.name}.g{len(g.plan.globals)}", 0, type, contents,
                              g.pick(["internal", "internal", "dso_local", ""]))
    g.plan.globals.append(variable)
    return variable


def _aggregate(g: Generator, shape: Type) -> Value:
    if not shape.members:
        return _new_value(g, shape)
    value: Value = Constant(shape, (POISON,) * len(shape.members))
    for index, member in enumerate(shape.members):
        value = g.builder.emit("insertvalue", shape, value, _aggregate(g, member), detail=index)
    return value


def _initialise(g: Generator, pointer: Value, shape: Type) -> None:
    match g.pick(["members", "members", "whole", "memset", "input", "constant"]):
        case "members":
            for part, offset in parts(shape):
                if not part.members:
                    g.builder.emit("store", VOID, _new_value(g, part), _at_offset(g, pointer, offset),
                                   suffix=tagged(g, TAGS[part, 0]))
        case "whole":
            g.builder.emit("store", VOID, _aggregate(g, shape), pointer)
        case "memset":
            _block_operation(g, MEMSET, pointer, _new_value(g, I8), shape.size)
        case "input":
            source = address_in("memory", g.random.randrange(WINDOW - shape.size))
            _block_operation(g, MEMCPY, pointer, source, shape.size)
        case "constant":
            _block_operation(g, MEMCPY, pointer, new_global(g, shape, g.random.randbytes(shape.size)), shape.size)


def _alloca(g: Generator, type: Type) -> Value:
    return g.builder.emit_in_entry("alloca", POINTER, splat(I32, 1), detail=type)


def new_local(g: Generator, shape: Type, has_lifetime: bool = False) -> Object:
    start = _alloca(g, shape)
    if has_lifetime:
        g.call_routine("llvm.lifetime.start.p0", start)
    _initialise(g, start, shape)
    return Object(g.builder.declare(start, in_register=True), shape, frozenset([start]))


def declare_objects(g: Generator) -> None:
    """A program's first function also fills its global, which the run before has changed."""
    if g.call_depth == 0 and g.chance(0.6):
        variable = new_global(g, g.pick(SHAPES))
        _initialise(g, variable, variable.shape)
        g.globals = [variable]
    g.objects = g.objects + [Object(g.builder.declare(variable, in_register=True), variable.shape, OUTSIDE)
                             for variable in g.globals]
    for _ in range(g.random.randint(not g.objects, 1 if g.call_depth else 2)):
        g.objects.append(new_local(g, some_shape(g) if g.objects and g.chance(0.5) else g.pick(SHAPES)))


# ---- Statements ----

@object_statement
def read_member(g: Generator) -> None:
    accumulate(g, _load(g, some_object(g)))


@object_statement
def write_member(g: Generator) -> None:
    _store(g, some_object(g))


def _interleave(g: Generator, first: Object, second: Object) -> None:
    """Accesses to two objects in turn, which tempt an optimiser to forward a value or drop a store."""
    for _ in range(g.random.randint(2, 4)):
        object = g.pick([first, second])
        if g.chance(0.55):
            _store(g, object)
        else:
            accumulate(g, _load(g, object))


@object_statement
def copy_bytes(g: Generator) -> None:
    target, source = some_object(g), some_object(g)
    size = g.pick([size for size in range(1, 25)
                   if unpadded_offsets(target.shape, size) and unpadded_offsets(source.shape, size)])
    pointer, _ = _stretch(g, target, size)
    if g.chance(0.35):
        _block_operation(g, MEMSET, pointer, _new_value(g, I8), size)
    else:
        name = MEMMOVE if target.origins & source.origins else MEMCPY
        _block_operation(g, name, pointer, _stretch(g, source, size)[0], size)


@object_statement
def copy_whole(g: Generator) -> None:
    """By memcpy, which allows the two to be the same, or as a value that may be changed on its way."""
    builder, shape = g.builder, some_shape(g)
    target, source = (builder.read(some_object(g, shape).pointer) for _ in range(2))
    if g.chance(0.5):
        _block_operation(g, MEMCPY, target, source, shape.size)
        return
    value = builder.declare(builder.emit("load", shape, source), in_register=True)
    if shape.members and g.chance(0.6):
        index = g.random.randrange(len(shape.members))
        member = shape.members[index]
        with only_if(g, condition(g)):
            if not member.members:
                accumulate(g, as_integer(g, builder.emit("extractvalue", member, builder.read(value), detail=index)))
            builder.write(value, builder.emit("insertvalue", shape, builder.read(value), _aggregate(g, member),
                                              detail=index))
    g.statement(write_member)
    builder.emit("store", VOID, builder.read(value), target)


@object_statement
def scoped_object(g: Generator) -> None:
    object = new_local(g, some_shape(g), has_lifetime=True)
    g.body(objects=[*g.objects, object, object])
    show_object(g, object)
    g.call_routine("llvm.lifetime.end.p0", *object.origins)


def _through_local(g: Generator, pointer: Value) -> Value:
    """Stores the pointer in a struct, and takes it from that or from a copy. The struct is 16 bytes on any target."""
    index = g.random.randrange(2)
    shape = structure(*[POINTER, I64][::1 - 2 * index])
    holder = _alloca(g, shape)
    g.builder.emit("store", VOID, pointer, _member_address(g, holder, shape, splat(I32, index)))
    if g.chance(0.5):
        original, holder = holder, _alloca(g, shape)
        _block_operation(g, MEMCPY, holder, original, shape.size)
    return g.builder.emit("load", POINTER, _member_address(g, holder, shape, splat(I32, index)))


@object_statement
def alias(g: Generator) -> None:
    """Makes a pointer that is chosen by a select or a phi, or has passed through memory or assembly."""
    builder, shape = g.builder, some_shape(g)
    first, second = some_object(g, shape), some_object(g, shape)
    pointer = builder.declare(builder.read(first.pointer))
    match g.pick(["select", "select", "phi", "phi", "local", "local", "assembly" if g.may_capture else "local"]):
        case "select":
            builder.write(pointer, builder.emit("select", POINTER, condition(g), builder.read(pointer),
                                                builder.read(second.pointer)))
        case "phi":
            with only_if(g, condition(g)):
                builder.write(pointer, builder.read(second.pointer))
        case "local":
            builder.write(pointer, _through_local(g, builder.read(pointer)))
        case "assembly":
            builder.write(pointer, hidden(g, builder.read(pointer)))
    object = Object(pointer, shape, first.origins | second.origins)
    _interleave(g, object, g.pick([first, second]))
    g.body(least=0, nesting_step=2, objects=[*g.objects, object, object])


@object_statement
def walk_array(g: Generator) -> None:
    """A loop over the elements, whose other accesses are invariant unless they alias one."""
    shape = g.pick([part for each in g.objects for part, _ in parts(each.shape) if part.is_array]
                   or [shape for shape in SHAPES if shape.is_array])
    whole, other = some_object(g, shape), some_object(g, shape.members[0])
    with counted_loop(g, len(shape.members)) as index:
        pointer = _member_address(g, g.builder.read(whole.pointer), shape, convert(g, index, g.pick([I32, I64])))
        _interleave(g, Object(g.builder.declare(pointer, in_register=True), shape.members[0], whole.origins), other)
        g.body(least=0, nesting_step=2)


@object_statement
def guarded_access(g: Generator) -> None:
    """The address is invariant, but null unless the guard holds, so the access must not be hoisted."""
    guard, object = condition(g), some_object(g)
    pointer = g.builder.emit("select", POINTER, guard, g.builder.read(object.pointer), NULL)
    guarded = object._replace(pointer=g.builder.declare(pointer))
    with counted_loop(g, g.random.randint(1, 4)):
        with only_if(g, guard):
            _interleave(g, guarded, some_object(g))
        g.body(least=0, nesting_step=2)


KINDS = [
    Kind(read_member, weight=4, share=1),
    Kind(write_member, weight=5, share=1),
    Kind(copy_bytes, weight=2, share=0.5),
    Kind(copy_whole, weight=2, share=0.5),
    Kind(scoped_object, weight=2, share=0.4, nests=True),
    Kind(alias, weight=4, share=0.6, nests=True),
    Kind(walk_array, weight=3, share=0.4, nests=True),
    Kind(guarded_access, weight=2, share=0.2, nests=True),
]
