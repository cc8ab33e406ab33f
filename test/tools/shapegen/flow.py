"""Shapes whose flow graphs are large."""

from collections.abc import Callable

from .module import BINARY, INPUT, MASK, RUN, Module, array, digest, mix, phi, return_digest, shape


@shape(1500)
def chain(m: Module, n: int) -> int:
    """N if-then diamonds in a row, each ending in a phi."""
    m.top(RUN)
    m.code("%v0 = add i32 %x, 1", "br label %b0")
    m.top("b0:")
    value = INPUT + 1
    for i in range(n):
        bit, (op, k) = 1 << m.rng.randrange(31), m.step()
        m.code(f"%t{i} = and i32 %v{i}, {bit}", f"%c{i} = icmp eq i32 %t{i}, 0",
               f"%e{i} = {op} i32 %v{i}, {k}", f"br i1 %c{i}, label %then{i}, label %b{i + 1}")
        m.top(f"then{i}:")
        m.code(f"%m{i} = call i32 @mix(i32 %v{i}, i32 {i})", f"br label %b{i + 1}")
        m.top(f"b{i + 1}:")
        m.code(f"%v{i + 1} = phi i32 [ %m{i}, %then{i} ], [ %e{i}, %b{i} ]")
        value = BINARY[op](value, k) if value & bit else mix(value, i)
    m.ret(f"%v{n}")
    return value


@shape(700)
def switch(m: Module, n: int) -> int:
    """One switch of N cases in dense runs and sparse gaps; every case and gap is visited."""
    cases, key = {}, 0
    for _ in range(n):
        key += 1 if m.rng.random() < 0.85 else m.rng.choice((2, 3, 10, 200))
        cases[key] = m.step()
    m.top(RUN, "entry:")
    m.code("br label %loop")
    m.top("loop:")
    m.code("%i = phi i32 [ 0, %entry ], [ %next, %join ]",
           "%h = phi i32 [ %x, %entry ], [ %mixed, %join ]", "switch i32 %i, label %join [",
           *(f"  i32 {key}, label %c{key}" for key in cases), "]")
    for key, (op, k) in cases.items():
        m.top(f"c{key}:")
        m.code(f"%v{key} = {op} i32 %h, {k}", "br label %join")
    m.top("join:")
    m.code("%r = phi i32 [ %h, %loop ], " + ", ".join(f"[ %v{key}, %c{key} ]" for key in cases),
           "%mixed = call i32 @mix(i32 %r, i32 %i)", "%next = add i32 %i, 1",
           f"%more = icmp ule i32 %i, {key}", "br i1 %more, label %loop, label %done")
    m.top("done:")
    m.ret("%mixed")
    value = INPUT
    for i in range(key + 2):
        value = mix(BINARY[cases[i][0]](value, cases[i][1]) if i in cases else value, i)
    return value


@shape(200)
def loops(m: Module, n: int) -> int:
    """Loops nested N deep. Trip counts depend on %x; up to six loops run twice, the rest once."""
    twice = set(m.rng.sample(range(n), min(n, 6)))
    m.top(RUN, "entry:")
    m.code("%once = and i32 %x, 1", "%twice = add i32 %once, 1", "br label %head0")
    for i in range(n):
        outer, start = (f"%head{i - 1}", f"%in{i - 1}") if i else ("%entry", "%x")
        m.top(f"head{i}:")
        m.code(f"%i{i} = phi i32 [ 0, {outer} ], [ %next{i}, %latch{i} ]",
               f"%h{i} = phi i32 [ {start}, {outer} ], [ %out{i}, %latch{i} ]",
               f"%t{i} = mul i32 %h{i}, 5", f"%in{i} = add i32 %t{i}, %i{i}",
               f"br label %{f'head{i + 1}' if i + 1 < n else f'latch{i}'}")
    for i in reversed(range(n)):
        m.top(f"latch{i}:")
        m.code(f"%out{i} = xor i32 %{f'out{i + 1}' if i + 1 < n else f'in{i}'}, {i}",
               f"%next{i} = add i32 %i{i}, 1",
               f"%more{i} = icmp ult i32 %next{i}, %{'twice' if i in twice else 'once'}",
               f"br i1 %more{i}, label %head{i}, label %{f'latch{i - 1}' if i else 'done'}")
    m.top("done:")
    m.ret("%out0")
    value, counters, depth = INPUT, [0] * n, 0
    while True:
        for i in range(depth, n):
            value = value * 5 + counters[i] & MASK
        for depth in reversed(range(n)):
            value ^= depth
            counters[depth] = (counters[depth] + 1) % (1 + (depth in twice))
            if counters[depth]:
                break
        else:
            return value


REGISTERS = 12


def _handler(m: Module, i: int, names: list[str]) -> tuple[list[str], Callable[[list[int]], None]]:
    """Writes one interpreter operation; returns the registers after it, and its model."""
    (a, b), op, k = m.rng.sample(range(REGISTERS), 2), m.rng.choice(("add", "sub", "xor")), m.odd()
    m.code(f"%t{i} = mul i32 {names[b]}, {k}", f"%u{i} = {op} i32 {names[a]}, %t{i}")

    def model(values: list[int]) -> None:
        values[a] = BINARY[op](values[a], values[b] * k & MASK)

    return [*names[:a], f"%u{i}", *names[a + 1:]], model


@shape(300)
def indirectbr(m: Module, n: int) -> int:
    """A computed-goto interpreter as clang emits it: N handlers, 12 registers in phis."""
    program = m.rng.sample(range(n), n) + m.rng.choices(range(n), k=n)
    targets = [f"%op{i}" for i in range(n)] + ["%halt"]
    m.top(f"@labels = constant [{n + 1} x ptr] ["
          + ", ".join(f"ptr blockaddress(@run, {target})" for target in targets) + "]",
          f"@program = global [{2 * n + 1} x i32] {array([*program, n])}",
          RUN, "entry:")
    m.code("br label %dispatch")
    names = [f"%r{r}" for r in range(REGISTERS)]
    exits, models = {"%entry": ["%x"] * REGISTERS}, []
    for i in range(n):
        m.top(f"op{i}:")
        exits[f"%op{i}"], model = _handler(m, i, names)
        models.append(model)
        m.code("br label %dispatch")
    m.top("dispatch:")
    m.code(*(phi(name, ((after[r], block) for block, after in exits.items()))
             for r, name in enumerate(names)),
           phi("%pc", (("0" if block == "%entry" else "%next", block) for block in exits)),
           "%next = add i32 %pc, 1", "%at = getelementptr i32, ptr @program, i32 %pc",
           "%opcode = load i32, ptr %at", "%slot = getelementptr ptr, ptr @labels, i32 %opcode",
           "%target = load ptr, ptr %slot",
           "indirectbr ptr %target, [" + ", ".join(f"label {target}" for target in targets) + "]")
    m.top("halt:")
    return_digest(m, names)
    values = [INPUT] * REGISTERS
    for i in program:
        models[i](values)
    return digest(INPUT, values)


@shape(300)
def irreducible(m: Module, n: int) -> int:
    """A state machine of N states that jump to one another, each with 13 phis."""
    successors = [((i + 1) % n, m.rng.randrange(n)) for i in range(n)]
    starts = (0, n // 2)
    incoming: list[list[tuple[str, list[str]]]] = [[] for _ in range(n)]  # fuel comes last
    for i in starts:
        incoming[i].append(("%entry", ["%x"] * REGISTERS + [str(20 * n)]))
    bodies, models, exits = [], [], []
    for i in range(n):  # the phis need every body first
        mark = len(m.lines)
        after, model = _handler(m, i, [f"%r{i}.{r}" for r in range(REGISTERS)])
        m.code(f"%fuel{i} = sub i32 %r{i}.{REGISTERS}, 1", f"%empty{i} = icmp eq i32 %fuel{i}, 0",
               f"br i1 %empty{i}, label %done, label %go{i}")
        m.top(f"go{i}:")
        m.code(f"%c{i} = icmp slt i32 {after[i % REGISTERS]}, 0",
               f"br i1 %c{i}, label %s{successors[i][0]}, label %s{successors[i][1]}")
        bodies.append(m.lines[mark:])
        del m.lines[mark:]
        models.append(model)
        exits.append(after)
        for successor in successors[i]:
            incoming[successor].append((f"%go{i}", [*after, f"%fuel{i}"]))
    m.top(RUN, "entry:")
    m.code("%c = icmp slt i32 %x, 0", f"br i1 %c, label %s{starts[0]}, label %s{starts[1]}")
    for i, body in enumerate(bodies):
        m.top(f"s{i}:")
        m.code(*(phi(f"%r{i}.{r}", ((names[r], block) for block, names in incoming[i]))
                 for r in range(REGISTERS + 1)))
        m.top(*body)
    m.top("done:")
    m.code(*(phi(f"%r{r}", ((after[r], f"%s{i}") for i, after in enumerate(exits)))
             for r in range(REGISTERS)))
    return_digest(m, (f"%r{r}" for r in range(REGISTERS)))
    values, state = [INPUT] * REGISTERS, starts[1]
    for _ in range(20 * n):
        models[state](values)
        state = successors[state][values[state % REGISTERS] < 1 << 31]
    return digest(INPUT, values)


@shape(600)
def invokes(m: Module, n: int) -> int:
    """N invokes whose landing pads fall through a chain of cleanups. Nothing throws."""
    m.top("declare i32 @__gcc_personality_v0(...)",
          "define i32 @run(i32 %x) noinline personality ptr @__gcc_personality_v0 {")
    name = "%x"
    for i in range(n):
        m.code(f"%v{i} = invoke i32 @mix(i32 {name}, i32 {i}) to label %ok{i} unwind label %pad{i}")
        m.top(f"pad{i}:")
        m.code(f"%e{i} = landingpad {{ ptr, i32 }} cleanup", f"br label %clean{i}")
        m.top(f"clean{i}:")
        inner = f", [ %x{i + 1}, %clean{i + 1} ]" if i + 1 < n else ""
        m.code(f"%x{i} = phi {{ ptr, i32 }} [ %e{i}, %pad{i} ]{inner}",
               f"call i32 @mix(i32 {name}, i32 0) nounwind",
               f"br label %clean{i - 1}" if i else "resume { ptr, i32 } %x0")
        m.top(f"ok{i}:")
        name = f"%v{i}"
    m.ret(name)
    return digest(INPUT, range(n))


@shape(3000)
def two_switches(m: Module, n: int) -> int:
    """Two switches that share N targets and lie N blocks apart, so each dominator is far above a predecessor."""
    cases = [f"  i32 {i}, label %case{i}" for i in range(n)]
    m.top(RUN)
    m.code("switch i32 %x, label %test0 [", *cases, "]")
    for i in range(n):
        m.top(f"test{i}:")
        m.code(f"%v{i} = load volatile i32, ptr @input", f"%c{i} = icmp eq i32 %v{i}, {i}",
               f"br i1 %c{i}, label %none, label %test{i + 1}")
    m.top(f"test{n}:")
    m.code(f"%key = urem i32 %x, {n}", "switch i32 %key, label %none [", *cases, "]")
    for i in range(n):
        m.top(f"case{i}:")
        m.code(f"%r{i} = xor i32 %x, {i}", f"ret i32 %r{i}")
    m.top("none:")
    m.ret("0")
    return INPUT ^ INPUT % n


@shape(2000)
def switch_of_loops(m: Module, n: int) -> int:
    """A switch whose N cases are each a counted loop, entered straight from the switch."""
    count = INPUT & 15 | 1
    m.top("@cells = global [16 x i32] zeroinitializer", RUN, "entry:")
    m.code("%low = and i32 %x, 15", "%count = or i32 %low, 1", f"%key = urem i32 %x, {n}",
           "switch i32 %key, label %done [", *(f"  i32 {i}, label %loop{i}" for i in range(n)), "]")
    for i in range(n):
        m.top(f"loop{i}:")
        m.code(f"%i{i} = phi i32 [ 0, %entry ], [ %next{i}, %loop{i} ]",
               f"%at{i} = getelementptr i32, ptr @cells, i32 %i{i}", f"store i32 {i + 1}, ptr %at{i}",
               f"%next{i} = add i32 %i{i}, 1", f"%more{i} = icmp ne i32 %next{i}, %count",
               f"br i1 %more{i}, label %loop{i}, label %done")
    m.top("done:")
    m.code("%r = call i32 @digest(i32 %x, ptr @cells, i32 16)")
    m.ret("%r")
    return digest(INPUT, [INPUT % n + 1] * count + [0] * (16 - count))


@shape(3000)
def dispatch(m: Module, n: int) -> int:
    """N tiny handlers that return to one bare computed goto, which invites a copy in each."""
    targets = [f"%op{i}" for i in range(n)] + ["%halt"]
    addresses = [f"ptr blockaddress(@run, {target})" for target in targets]
    m.top(f"@labels = constant [{n + 1} x ptr] [{', '.join(addresses)}]", "@sum = global i32 0", RUN, "entry:")
    m.code("br label %dispatch")
    m.top("dispatch:")
    m.code("%pc = phi ptr [ @labels, %entry ], " + ", ".join(f"[ %next, {target} ]" for target in targets[:n]),
           "%target = load volatile ptr, ptr %pc", "%next = getelementptr ptr, ptr %pc, i32 1",
           "indirectbr ptr %target, [" + ", ".join(f"label {target}" for target in targets) + "]")
    value = 0
    for i in range(n):
        op, k = m.step()
        m.top(f"op{i}:")
        m.code(f"%a{i} = load i32, ptr @sum", f"%b{i} = {op} i32 %a{i}, {k}", f"store i32 %b{i}, ptr @sum",
               "br label %dispatch")
        value = BINARY[op](value, k)
    m.top("halt:")
    m.code("%r = load i32, ptr @sum")
    m.ret("%r")
    return value


@shape(2000)
def catch_types(m: Module, n: int) -> int:
    """N landing pads that each catch a type of their own. Nothing throws."""
    m.top("declare i32 @__gcc_personality_v0(...)", *(f"@type{i} = constant i32 {i}" for i in range(n)),
          "define i32 @run(i32 %v0) noinline personality ptr @__gcc_personality_v0 {")
    for i in range(n):
        m.code(f"%v{i + 1} = invoke i32 @mix(i32 %v{i}, i32 {i}) to label %ok{i} unwind label %pad{i}")
        m.top(f"pad{i}:")
        m.code(f"%e{i} = landingpad {{ ptr, i32 }} catch ptr @type{i}", f"ret i32 {i}")
        m.top(f"ok{i}:")
    m.ret(f"%v{n}")
    return digest(INPUT, range(n))


@shape(600)
def loop_constants(m: Module, n: int) -> int:
    """A loop of N tests against distinct floating-point constants, all of which could be hoisted."""
    m.top(RUN, "entry:")
    m.code("br label %b0")
    m.top("b0:")
    m.code(f"%round = phi i32 [ 0, %entry ], [ %next, %b{n} ]", f"%v0 = phi i32 [ %x, %entry ], [ %v{n}, %b{n} ]")
    for i in range(n):
        m.code(f"%t{i} = urem i32 %v{i}, {n}", f"%d{i} = sitofp i32 %t{i} to double",
               f"%c{i} = fcmp olt double %d{i}, {i}.25", f"br i1 %c{i}, label %then{i}, label %b{i + 1}")
        m.top(f"then{i}:")
        m.code(f"%u{i} = add i32 %v{i}, {7 * i + 1}", f"br label %b{i + 1}")
        m.top(f"b{i + 1}:")
        m.code(f"%v{i + 1} = phi i32 [ %u{i}, %then{i} ], [ %v{i}, %b{i} ]")
    m.code("%next = add i32 %round, 1", "%more = icmp ult i32 %next, 3", "br i1 %more, label %b0, label %done")
    m.top("done:")
    m.ret(f"%v{n}")
    value = INPUT
    for i in 3 * list(range(n)):
        value = value + 7 * i + 1 & MASK if value % n <= i else value
    return value


@shape(1000)
def wide_switch(m: Module, n: int) -> int:
    """A switch of N cases on a 128-bit value. Every case is visited, and so is a neighbour of each."""
    halves = [0, 1, 1 << 63, (1 << 64) - 1, *(m.rng.getrandbits(64) for _ in range(n // 8))]
    keys = list(dict.fromkeys(m.rng.choice(halves) << 64 | m.rng.choice(halves) ^ i % 3 for i in range(n)))
    cases = {key: m.odd() for key in keys}
    probes = keys + [key ^ 1 << m.rng.randrange(128) for key in keys]
    m.top(f"@probes = global [{len(probes)} x i128] [{', '.join(f'i128 {probe}' for probe in probes)}]", RUN, "entry:")
    m.code("br label %loop")
    m.top("loop:")
    m.code("%i = phi i32 [ 0, %entry ], [ %next, %join ]", "%h = phi i32 [ %x, %entry ], [ %mixed, %join ]",
           "%at = getelementptr i128, ptr @probes, i32 %i", "%key = load i128, ptr %at",
           "switch i128 %key, label %join [", *(f"  i128 {key}, label %c{i}" for i, key in enumerate(keys)), "]")
    for i in range(len(keys)):
        m.top(f"c{i}:")
        m.code("br label %join")
    m.top("join:")
    m.code(phi("%r", [("0", "%loop"), *((str(cases[key]), f"%c{i}") for i, key in enumerate(keys))]),
           "%mixed = call i32 @mix(i32 %h, i32 %r)", "%next = add i32 %i, 1",
           f"%more = icmp ult i32 %next, {len(probes)}", "br i1 %more, label %loop, label %done")
    m.top("done:")
    m.ret("%mixed")
    return digest(INPUT, (cases.get(probe, 0) for probe in probes))
