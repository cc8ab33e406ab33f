"""Shapes for the IR optimiser: allocas and small functions, as a front end writes them."""

from .debug import Metadata
from .module import INPUT, MASK, RUN, Module, digest, mix, phi, shape


def read_input(m: Module, name: str, test: str) -> None:
    """A condition that nothing can fold. The input is not 0."""
    m.code(f"{name}.input = load volatile i32, ptr @input", f"{name} = icmp {test} i32 {name}.input, 0")


def mix_into(m: Module, variable: str, name: str, operand: object) -> None:
    m.code(f"{name}.old = load i32, ptr {variable}", f"{name} = call i32 @mix(i32 {name}.old, i32 {operand})",
           f"store i32 {name}, ptr {variable}")


def return_variable(m: Module, variable: str) -> None:
    m.code(f"%result = load i32, ptr {variable}")
    m.ret("%result")


def run_calls(m: Module, callee: str) -> None:
    m.top(RUN)
    m.code(f"%r = call i32 {callee}(i32 %x)")
    m.ret("%r")


@shape(1500)
def call_chain(m: Module, n: int) -> int:
    """N local functions, each of which makes the only call of the one before."""
    for i in range(n):
        m.top(f"define internal i32 @f{i}(i32 %x) {{")
        m.code(f"%v = call i32 @f{i - 1}(i32 %x)" if i else "%v = add i32 %x, 0",
               f"%r = call i32 @mix(i32 %v, i32 {i})")
        m.ret("%r")
    run_calls(m, f"@f{n - 1}")
    return digest(INPUT, range(n))


@shape(1000)
def call_ring(m: Module, n: int) -> int:
    """N small functions in one cycle of recursion. Each may call the next two, and none does."""
    for i in range(n):
        m.top(f"define internal i32 @f{i}(i32 %x) {{")
        m.code("%recurs = icmp eq i32 %x, 0", "br i1 %recurs, label %on, label %done")
        m.top("on:")
        read_input(m, "%c", "ne")
        m.code(f"%a = call i32 @f{(i + 1) % n}(i32 %c.input)", f"%b = call i32 @f{(i + 2) % n}(i32 %a)", "ret i32 %b")
        m.top("done:")
        m.ret("%x")
    run_calls(m, "@f0")
    return INPUT


@shape(1000)
def call_tree(m: Module, n: int) -> int:
    """N alwaysinline functions, each with two calls of the one before. To inline all would take 2^N copies."""
    m.top("define internal i32 @f0(i32 %x) alwaysinline {")
    m.ret("%x")
    for i in range(1, n + 1):
        m.top(f"define internal i32 @f{i}(i32 %x) alwaysinline {{")
        read_input(m, "%c", "ne")
        m.code("br i1 %c, label %left, label %right")
        for side, step in ("left", 1), ("right", 2):
            m.top(f"{side}:")
            m.code(f"%{side}.x = add i32 %x, {step}", f"%{side}.r = call i32 @f{i - 1}(i32 %{side}.x)",
                   f"ret i32 %{side}.r")
        m.top("}")
    run_calls(m, f"@f{n}")
    return INPUT + n & MASK


@shape(1000)
def inlined_invokes(m: Module, n: int) -> int:
    """N invokes that share a landing pad, of an alwaysinline function with a local and a cleanup."""
    personality = "personality ptr @__gcc_personality_v0"
    m.top("declare i32 @__gcc_personality_v0(...)", "@callee = global ptr @mix",
          f"define internal i32 @step(i32 %x, i32 %k) alwaysinline {personality} {{")
    m.code("%local = alloca i32", "store i32 %k, ptr %local", "%f = load volatile ptr, ptr @callee",
           "%r = invoke i32 %f(i32 %x, i32 %k) to label %done unwind label %pad")
    m.top("pad:")
    m.code("%e = landingpad { ptr, i32 } cleanup", "store volatile i32 0, ptr %local", "resume { ptr, i32 } %e")
    m.top("done:")
    m.ret("%r")
    m.top(f"define i32 @run(i32 %v0) noinline {personality} {{", "b0:")
    for i in range(n):
        m.code(f"%v{i + 1} = invoke i32 @step(i32 %v{i}, i32 {i}) to label %b{i + 1} unwind label %pad")
        m.top(f"b{i + 1}:")
    m.code(f"ret i32 %v{n}")
    m.top("pad:")
    m.code(phi("%reached", ((str(i), f"%b{i}") for i in range(n))), "%e = landingpad { ptr, i32 } cleanup")
    m.ret("%reached")
    return digest(INPUT, range(n))


@shape(1000)
def debug_wrappers(m: Module, n: int) -> int:
    """N functions that only call the one before, and N that do so twice and never run. Each inlines to an
    instruction or none, but its chain of inlined calls and its debug records could grow without end."""
    with Metadata(m) as info:
        for i in range(n + 1):
            for family, call_count in ("idle", 2), ("f", 1):
                name = "run" if (family, i) == ("f", n) else f"{family}{i}"
                scope = info.subprogram(name)
                line = info.line(2, scope)
                m.top(f"define i32 @{name}(i32 %x) nounwind !dbg {scope} {{")
                m.code(f"#dbg_value(i32 %x, {info.variable('x', scope)}, !DIExpression(), {line})")
                work = f"call i32 @{family}{i - 1}(i32 %x)" if i else "mul i32 %x, 3"
                for k in range(call_count):
                    m.code(f"%r{k} = {work}, !dbg {line}")
                m.ret("%r0")
    return INPUT * 3 & MASK


@shape(1500)
def do_while_nest(m: Module, n: int) -> int:
    """Loops nested N deep that test at the end, so the dominance frontiers have N * N / 2 entries."""
    m.top(RUN)
    m.code("%h = alloca i32", "store i32 %x, ptr %h", "br label %head0")
    for i in range(n):
        m.top(f"head{i}:")
        mix_into(m, "%h", f"%v{i}", i)
        m.code(f"br label %head{i + 1}" if i + 1 < n else f"br label %latch{i}")
    for i in reversed(range(n)):
        m.top(f"latch{i}:")
        read_input(m, f"%c{i}", "eq")
        m.code(f"br i1 %c{i}, label %head{i}, label " + (f"%latch{i - 1}" if i else "%done"))
    m.top("done:")
    return_variable(m, "%h")
    return digest(INPUT, range(n))


@shape(1000)
def if_nest(m: Module, n: int) -> int:
    """`if (a && b)` nested N deep, each with a local of its own that is read after its inner `if`."""
    m.top(RUN)
    m.code("%h = alloca i32", *(f"%local{i} = alloca i32" for i in range(n)), "store i32 %x, ptr %h", "br label %if0")
    for i in range(n):
        m.top(f"if{i}:")
        read_input(m, f"%a{i}", "ne")
        m.code(f"br i1 %a{i}, label %and{i}, label %test{i}")
        m.top(f"and{i}:")
        read_input(m, f"%b{i}", "ne")
        m.code(f"br label %test{i}")
        m.top(f"test{i}:")
        m.code(f"%c{i} = phi i1 [ false, %if{i} ], [ %b{i}, %and{i} ]", f"%k{i} = load volatile i32, ptr @input",
               f"br i1 %c{i}, label %then{i}, label %end{i}")
        m.top(f"then{i}:")
        m.code(f"store i32 %k{i}, ptr %local{i}", f"br label %if{i + 1}" if i + 1 < n else f"br label %after{i}")
        m.top(f"after{i}:")
        m.code(f"%own{i} = load i32, ptr %local{i}")
        mix_into(m, "%h", f"%v{i}", f"%own{i}")
        m.code(f"br label %end{i}")
        m.top(f"end{i}:")
        m.code(f"br label %after{i - 1}" if i else "br label %done")
    m.top("done:")
    return_variable(m, "%h")
    return digest(INPUT, [INPUT] * n)


@shape(1000)
def switch_locals(m: Module, n: int) -> int:
    """A switch whose N cases each set another local. All are read afterwards, by N phis of N operands."""
    m.top(RUN)
    m.code(*(f"%local{i} = alloca i32" for i in range(n)), *(f"store i32 {i}, ptr %local{i}" for i in range(n)),
           f"%key = urem i32 %x, {n}", "switch i32 %key, label %join [",
           *(f"  i32 {i}, label %case{i}" for i in range(n)), "]")
    for i in range(n):
        m.top(f"case{i}:")
        m.code(f"store i32 %x, ptr %local{i}", "br label %join")
    m.top("join:")
    m.code("%v0 = add i32 %x, 0")
    for i in range(n):
        m.code(f"%own{i} = load i32, ptr %local{i}", f"%v{i + 1} = call i32 @mix(i32 %v{i}, i32 %own{i})")
    m.ret(f"%v{n}")
    return digest(INPUT, (INPUT if i == INPUT % n else i for i in range(n)))


@shape(1500)
def folded_switch(m: Module, n: int) -> int:
    """Two switches share N targets, and the first turns out to be on a constant."""
    cases = [f"  i32 {i}, label %case{i}" for i in range(n)]
    m.top(RUN)
    m.code("%key = alloca i32", f"store i32 {n}, ptr %key", "%known = load i32, ptr %key",
           "switch i32 %known, label %second [", *cases, "]")
    m.top("second:")
    m.code(f"%rest = urem i32 %x, {n}", "switch i32 %rest, label %case0 [", *cases, "]")
    for i in range(n):
        m.top(f"case{i}:")
        m.code(f"%v{i} = call i32 @mix(i32 %x, i32 {i})", f"ret i32 %v{i}")
    m.top("}")
    return mix(INPUT, INPUT % n)


@shape(1000)
def empty_funnel(m: Module, n: int) -> int:
    """N branches lead to one empty block, which supplies N phis. To pass it by would take N * N operands."""
    m.top(RUN, "entry:")
    read_input(m, "%first", "ne")
    m.code("br i1 %first, label %start, label %join")
    m.top("start:")
    m.code("br label %test0")
    for i in range(n):
        m.top(f"test{i}:")
        read_input(m, f"%c{i}", "ne")
        m.code(f"br i1 %c{i}, label " + (f"%test{i + 1}" if i + 1 < n else "%empty") + ", label %empty")
    m.top("empty:")
    m.code("br label %join")
    m.top("join:")
    m.code(*(phi(f"%p{i}", [("%x", "%entry"), (str(i), "%empty")]) for i in range(n)), "%v0 = add i32 %x, 0",
           *(f"%v{i + 1} = call i32 @mix(i32 %v{i}, i32 %p{i})" for i in range(n)))
    m.ret(f"%v{n}")
    return digest(INPUT, range(n))


@shape(1500)
def raw_diamonds(m: Module, n: int) -> int:
    """N diamonds in a row. Each sets a local of its own on both sides, and all are read at the end."""
    m.top(RUN)
    m.code(*(f"%local{i} = alloca i32" for i in range(n)), "br label %b0")
    for i in range(n):
        m.top(f"b{i}:")
        read_input(m, f"%c{i}", "ne")
        m.code(f"br i1 %c{i}, label %then{i}, label %else{i}")
        for side, value in ("then", i), ("else", "%x"):
            m.top(f"{side}{i}:")
            m.code(f"store i32 {value}, ptr %local{i}", f"br label %b{i + 1}")
    m.top(f"b{n}:")
    m.code("%v0 = add i32 %x, 0")
    for i in range(n):
        m.code(f"%own{i} = load i32, ptr %local{i}", f"%v{i + 1} = call i32 @mix(i32 %v{i}, i32 %own{i})")
    m.ret(f"%v{n}")
    return digest(INPUT, range(n))
