"""Statements that use memory: accesses of every sort, and locals of every size and lifetime."""

from .data import accumulate, show_extended
from .expressions import address, below, condition, constant, firm, load, with_number
from .generator import Generator, Kind, Window
from .model import I1, I8, I16, I32, I64, POINTER, VOID, Value, splat, structure
from .routines import TRIPWIRE_COUNT, TRIPWIRE_SIZE, WINDOW, WINDOW_ALIGNMENT, address_in

PAGE = 4096


# ---- Accesses ----

def store(g: Generator) -> None:
    type = g.pick([type for type in g.plan.types if type.fills_bytes and type.size <= 32])
    value = constant(g, type) if g.chance(0.2) else firm(g, type, 1)
    pointer, alignment = address(g, type.size)
    g.builder.emit("store", VOID, value, pointer, flags=g.volatility(), suffix=f", align {alignment}")


def fetch(g: Generator) -> None:
    accumulate(g, load(g, g.pick(g.plan.types)))


def _is_volatile(g: Generator) -> Value:
    return splat(I1, bool(g.volatility()))


def move_block(g: Generator) -> None:
    size = g.random.randint(1, 40)
    length = splat(I32, size) if g.chance(0.8) else below(g, I32, size)
    if g.chance(0.5):
        g.call_routine("llvm.memset.p0.i32", address(g, size)[0], firm(g, I8, 0), length, _is_volatile(g))
    else:
        g.call_routine("llvm.memmove.p0.p0.i32", address(g, size)[0], address(g, size)[0], length, _is_volatile(g))


def atomic(g: Generator) -> None:
    emit, type = g.builder.emit, g.pick([I8, I16, I32, I32, I64])
    pointer, _ = address(g, type.size, least_alignment=type.size)

    def ordered(*orderings: str) -> dict[str, object]:
        return {"flags": g.volatility(), "suffix": f" {g.pick(orderings)}, align {type.size}"}

    match g.pick(["load", "store", "atomicrmw", "atomicrmw", "cmpxchg", "fence"]):
        case "load":
            accumulate(g, emit("load atomic", type, pointer, **ordered("monotonic", "acquire", "seq_cst")))
        case "store":
            emit("store atomic", VOID, firm(g, type, 0), pointer, **ordered("monotonic", "release", "seq_cst"))
        case "atomicrmw":
            old = emit("atomicrmw", type, pointer, firm(g, type, 0), **ordered("monotonic", "acq_rel", "seq_cst"),
                       detail=g.pick(["xchg", "add", "sub", "and", "or", "xor", "min", "max", "umin", "umax"]))
            if g.chance(0.7):
                accumulate(g, old)
        case "cmpxchg":
            wanted = emit("select", type, condition(g), emit("load", type, pointer, suffix=f", align {type.size}"),
                          constant(g, type))
            pair = emit("cmpxchg", structure(type, I1), pointer, wanted, firm(g, type, 0),
                        **ordered("monotonic monotonic", "acq_rel acquire", "seq_cst seq_cst"))
            member = g.random.randrange(2)
            accumulate(g, emit("extractvalue", (type, I1)[member], pair, detail=member))
        case "fence":
            emit("fence", VOID, suffix=g.pick([" acquire", " seq_cst"]))


def _trip_wire(g: Generator) -> None:
    """The handler overwrites what lies below the red zone, so whatever is read next must lie above."""
    tripwire = address_in("tripwires", g.random.randrange(TRIPWIRE_COUNT) * TRIPWIRE_SIZE)
    g.builder.emit("load", I32, tripwire, flags=["volatile"])


def take_signal(g: Generator) -> None:
    _trip_wire(g)
    accumulate(g, g.builder.emit("load", I32, address(g, 4, least_alignment=4)[0], flags=["volatile"]))


# ---- Locals ----

def local(g: Generator, size: int, alignment: int = WINDOW_ALIGNMENT) -> Value:
    return g.builder.emit_in_entry("alloca", POINTER, splat(I32, size), detail=I8, suffix=f", align {alignment}")


def _local_size(g: Generator) -> int:
    """Frames change their shape at the red zone, at each page, and where offsets no longer fit in an instruction."""
    if g.chance(0.8 if g.plan.probes_stack else 0.15):
        return g.pick([1, 1, 1, 2, 3, 8, 17]) * PAGE + g.random.randrange(-256, 48, 16)
    return g.pick([WINDOW, WINDOW, g.random.randrange(WINDOW, 1200, 16)])


def _fill_window(g: Generator, start: Value, size: int) -> Value:
    """Defines a window at either end of a local, or within it."""
    offset = g.pick([0, size - WINDOW, g.random.randrange(0, size - WINDOW + 1, WINDOW_ALIGNMENT)])
    window = g.builder.emit("getelementptr", POINTER, start, splat(I32, offset), detail=I8) if offset else start
    if g.chance(0.5):
        g.call_routine("llvm.memset.p0.i32", window, firm(g, I8, 0), splat(I32, WINDOW), _is_volatile(g))
    else:
        g.call_routine("llvm.memcpy.p0.p0.i32", window, address_in("memory"), splat(I32, WINDOW), _is_volatile(g))
    return window


def _use_window(g: Generator, pointer: Value) -> None:
    window = Window(g.builder.declare(pointer))
    g.body(windows=[*g.windows, window, window])
    with g.setting(windows=[window]):
        fetch(g)


def scoped_local(g: Generator) -> None:
    size = _local_size(g)
    start = local(g, size, g.pick([WINDOW_ALIGNMENT] * 5 + [32, 128]))
    g.call_routine("llvm.lifetime.start.p0", start)
    _use_window(g, _fill_window(g, start, size))
    g.call_routine("llvm.lifetime.end.p0", start)


def dynamic_local(g: Generator) -> None:
    stack = g.call_routine("llvm.stacksave.p0") if g.chance(0.7) else None
    least = _local_size(g)
    size = with_number(g, "add", below(g, g.pick([I32, I64]), g.pick([64, 2 * PAGE])), least)
    start = g.builder.emit("alloca", POINTER, size, detail=I8, suffix=f", align {g.pick([WINDOW_ALIGNMENT, 64])}")
    _use_window(g, _fill_window(g, start, least))
    if stack:
        g.call_routine("llvm.stackrestore.p0", stack)


def _aim(g: Generator, window: Value) -> None:
    g.has_aimed = True
    if g.kept_pointer and g.chance(0.7):
        g.builder.emit("store", VOID, window, g.kept_pointer, flags=g.volatility())
    else:
        g.builder.write(g.roaming_pointer, window)


def escaping_local(g: Generator) -> None:
    """A local that starts here and lasts to the end of the function. Only a phi or memory leads to it afterwards."""
    size = _local_size(g)
    start = local(g, size)
    if g.chance(0.6):
        g.call_routine("llvm.lifetime.start.p0", start)
    _aim(g, _fill_window(g, start, size))


def choose_pointer(g: Generator) -> None:
    _aim(g, g.builder.emit("select", POINTER, condition(g), g.builder.read(g.roaming_pointer), address_in("memory")))


def follow_pointers(g: Generator) -> None:
    """Shows what the roaming and the kept pointer lead to, perhaps after a signal."""
    if not g.has_aimed:
        return
    if g.chance(0.5):
        _trip_wire(g)
    pointers = [g.builder.read(g.roaming_pointer)]
    if g.kept_pointer:
        pointers.append(g.builder.emit("load", POINTER, g.kept_pointer, flags=g.volatility()))
    for pointer in pointers:
        g.show(g.builder.emit("load", I32, pointer, flags=["volatile"]))


def read_uninitialised(g: Generator) -> None:
    type = g.pick([I8, I16, I32])
    show_extended(g, g.builder.emit("load", type, local(g, type.size)))


KINDS = [
    Kind(store, weight=3, share=0.6),
    Kind(fetch, weight=2, share=0.5),
    Kind(move_block, weight=1, share=0.15),
    Kind(atomic, weight=2, share=0.15),
    Kind(take_signal, weight=2, share=0.15),
    Kind(scoped_local, weight=3, share=0.3, nests=True),
    Kind(dynamic_local, weight=2, share=0.12, nests=True),
    Kind(escaping_local, weight=3, share=0.3),
    Kind(choose_pointer, weight=1, share=0.2),
    Kind(read_uninitialised, weight=0.5, share=0.1),
]
