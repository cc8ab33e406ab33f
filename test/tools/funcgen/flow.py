"""Statements that branch: conditions, loops, switches, and flow that no structured language can write."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from .assembly import asm_goto
from .data import accumulate
from .expressions import below, condition, doubtful, firm, number, operation, rare_condition, with_number
from .generator import Generator, Kind, Window
from .model import I1, I8, I16, I32, I64, POINTER, VOID, Block, BlockAddress, Value, integer, splat
from .routines import WINDOW

MOST_TRIPS = 7


def _two_ways(g: Generator, targets: list[Block]) -> None:
    g.branch(condition(g), *targets)


def _short_circuit(g: Generator, depth: int) -> Value:
    """`a && b` or `a || b`, as a phi that has a constant for the edge that skips b."""
    if depth == 0:
        return condition(g)
    first, is_or = _short_circuit(g, g.random.randrange(depth)), g.chance(0.5)
    result = g.builder.declare(splat(I1, is_or), in_register=g.chance(0.8))
    second, end = Block("second"), Block("join")
    g.branch(first, *((end, second) if is_or else (second, end)))
    g.builder.enter(second)
    g.builder.write(result, _short_circuit(g, g.random.randrange(depth)))
    g.builder.fall_into(end)
    return g.builder.read(result)


def _two_ways_by_short_circuit(g: Generator, targets: list[Block]) -> None:
    test = _short_circuit(g, g.pick([1, 2, 2]))
    if g.chance(0.3):
        accumulate(g, test)
    g.branch(test, *targets)


def _switch(g: Generator, targets: list[Block]) -> None:
    """The cases lie close together, far apart, or in two clusters. The value is made to hit them often."""
    type = g.pick([I8, I16, I32, I32, I64, integer(g.pick([7, 33, 128]))])
    first, spacing, span = number(g, type), g.pick([1, 1, 1, 2, 3, 37, 1001]), g.pick([4, 8, 8, 16])
    value = with_number(g, "add", with_number(g, "mul", below(g, type, span), spacing), first)
    numbers = [first + index * spacing for index in range(span) if g.chance(0.8)]
    if g.chance(0.3):
        far = number(g, type)
        numbers += range(far, far + g.random.randint(1, 5))
    cases = [splat(type, case) for case in dict.fromkeys(case % (1 << type.width) for case in numbers)]
    chosen = (targets[1:] + [g.pick(targets) for _ in cases])[:len(cases)]
    g.random.shuffle(chosen)
    g.builder.emit("switch", VOID, value, *cases, targets=[targets[0], *chosen])


def _computed_goto(g: Generator, targets: list[Block]) -> None:
    address: Value = BlockAddress(POINTER, targets[0])
    for target in targets[1:]:
        address = g.builder.emit("select", POINTER, condition(g), BlockAddress(POINTER, target), address)
    g.builder.emit("indirectbr", VOID, address, targets=list(targets))


def _arms(g: Generator, dispatch: Callable[[Generator, list[Block]], None], count: int) -> None:
    """Each arm goes on to the end, or falls into the next."""
    arms, end = [Block("arm") for _ in range(count)], Block("join")
    dispatch(g, arms)
    for index, (arm, following) in enumerate(zip(arms, arms[1:] + [end])):
        g.builder.enter(arm)
        g.body(least=int(index == 0), nesting_step=1 + (count > 2))
        g.builder.jump(following if g.chance(0.15) else end)
    g.builder.enter(end)


def if_else(g: Generator) -> None:
    _arms(g, _two_ways, 2)


def if_short_circuit(g: Generator) -> None:
    _arms(g, _two_ways_by_short_circuit, 2)


@contextmanager
def only_if(g: Generator, test: Value) -> Iterator[None]:
    then, end = Block("then"), Block("join")
    g.branch(test, then, end)
    g.builder.enter(then)
    yield
    g.builder.fall_into(end)


def switch(g: Generator) -> None:
    _arms(g, _switch, g.random.randint(2, 5))


def computed_goto(g: Generator) -> None:
    _arms(g, _computed_goto, g.random.randint(2, 3))


def assembly_goto(g: Generator) -> None:
    _arms(g, asm_goto, g.random.randint(2, 3))


def loop(g: Generator) -> None:
    """Counts up or down, perhaps with a pointer in step. The test is at the top, or at the bottom as after rotation."""
    builder = g.builder
    type = g.plan.types[0] if g.chance(0.8) else g.pick([I8, I16, I32, I64])
    last = splat(type, g.random.randrange(MOST_TRIPS)) if g.chance(0.4) else below(g, type, 4)
    if g.chance(0.75):
        start, step, end, orders = splat(type, 0), 1, with_number(g, "add", last, 1), ["ne", "ne", "ult", "slt"]
    else:
        start, step, end, orders = last, -1, splat(type, -1), ["ne", "sgt"]
    index, following = builder.declare(start), builder.declare(start)
    stride, whole = g.pick([1, 2, 4]), g.pick([window for window in g.windows if window.size == WINDOW])
    cursor = Window(builder.declare(builder.read(whole.pointer)), WINDOW - MOST_TRIPS * stride, stride)
    header, body, latch, done = Block("loop"), Block("body"), Block("latch"), Block("done")
    is_rotated, advances_early = g.chance(0.7), g.chance(0.5)

    def test(if_more: Block) -> None:
        g.branch(operation(g, f"icmp {g.pick(orders)}", integer(1), builder.read(index), end), if_more, done)

    def advance() -> None:
        builder.write(following, with_number(g, "add", builder.read(index), step))

    builder.fall_into(header)
    if not is_rotated:
        test(body)
        builder.enter(body)
    if advances_early:
        advance()
    g.body(least=2, loop_values=[*g.loop_values, index, *[following] * advances_early], indices=[*g.indices, index],
           windows=g.windows + [cursor] * g.chance(0.4), exits=[*g.exits, latch, done])
    builder.fall_into(latch)
    if not advances_early:
        advance()
    builder.write(index, builder.read(following))
    builder.write(cursor.pointer, builder.emit("getelementptr", POINTER, builder.read(cursor.pointer),
                                               splat(I32, stride), detail=I8))
    if is_rotated:
        test(header)
    else:
        builder.jump(header)
    builder.enter(done)
    if g.chance(0.3):
        accumulate(g, builder.read(index))


@contextmanager
def counted_loop(g: Generator, trips: int) -> Iterator[Value]:
    """`for (i = 0; i < trips; i++)` around what is written within, with at most 8 trips. It gives i."""
    builder, index = g.builder, g.builder.declare(splat(g.plan.types[0], 0))
    header, body, latch, done = Block("loop"), Block("body"), Block("latch"), Block("done")
    builder.fall_into(header)
    g.branch(with_number(g, "icmp slt", builder.read(index), trips), body, done)
    builder.enter(body)
    with g.setting(loop_values=[*g.loop_values, index], indices=[*g.indices, index], exits=[*g.exits, latch, done]):
        yield builder.read(index)
    builder.fall_into(latch)
    builder.write(index, with_number(g, "add", builder.read(index), 1))
    builder.jump(header)
    builder.enter(done)


def short_loop(g: Generator) -> None:
    with counted_loop(g, g.random.randint(0, 5)):
        g.body()


def tangle(g: Generator) -> None:
    """Blocks that jump among one another until their fuel is spent. Two are entries, so the flow is irreducible."""
    builder = g.builder
    nodes, done = [Block("node") for _ in range(g.random.randint(2, 3))], Block("done")
    fuel = builder.declare(splat(I32, g.random.randint(2, 6)))
    dispatch = g.pick([_two_ways, _two_ways, _switch, _computed_goto])
    dispatch(g, nodes[:2])
    for node in nodes:
        builder.enter(node)
        g.body(nesting_step=2, exits=[*g.exits, done], loop_values=[*g.loop_values, fuel])
        builder.write(fuel, with_number(g, "sub", builder.read(fuel), 1))
        with g.leaving_if(with_number(g, "icmp eq", builder.read(fuel), 0)):
            builder.jump(done)
        dispatch(g, g.random.sample(nodes, 2))
    builder.enter(done)


def break_or_continue(g: Generator) -> None:
    if g.exits:
        with g.leaving_if(rare_condition(g)):
            g.builder.jump(g.pick(g.exits))


def write_return(g: Generator) -> None:
    type = g.builder.function.signature.result.type
    g.builder.emit("ret", VOID, *([] if type == VOID else [(doubtful if g.returns_doubtful else firm)(g, type, 1)]))


def early_return(g: Generator) -> None:
    with g.leaving_if(rare_condition(g) if g.chance(0.6) else condition(g)):
        write_return(g)


KINDS = [
    Kind(if_else, weight=5, share=0.85, nests=True),
    Kind(loop, weight=4, share=0.55, nests=True),
    Kind(switch, weight=2, share=0.3, nests=True),
    Kind(computed_goto, weight=1.5, share=0.1, nests=True),
    Kind(assembly_goto, weight=1.5, share=0.1, nests=True),
    Kind(tangle, weight=1.5, share=0.15, nests=True),
    Kind(break_or_continue, weight=2, share=0.5),
    Kind(early_return, weight=0.7, share=0.3),
]
RAW_KINDS = [
    Kind(if_short_circuit, weight=3, share=0.5, nests=True),
    Kind(short_loop, weight=3, share=0.5, nests=True),
]
