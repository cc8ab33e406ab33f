"""Shapes with many values, slots, constants or functions."""

from .module import BINARY, INPUT, MASK, RUN, Module, array, digest, mix, return_digest, shape


@shape(5000)
def block(m: Module, n: int) -> int:
    """One basic block of N operations on 16 variables, like an unrolled hash."""
    m.top(RUN)
    names, values = [f"%s{i}" for i in range(16)], [INPUT * (2 * i + 3) & MASK for i in range(16)]
    m.code(*(f"%s{i} = mul i32 %x, {2 * i + 3}" for i in range(16)))
    for i in range(n):
        a, b = m.rng.sample(range(16), 2)
        op = m.rng.choice(("add", "sub", "xor", "rotate"))
        if op == "rotate":
            k = m.rng.randint(1, 31)
            m.code(f"%v{i} = call i32 @llvm.fshl.i32(i32 {names[a]}, i32 {names[a]}, i32 {k})")
            values[a] = (values[a] << k | values[a] >> 32 - k) & MASK
        else:
            m.code(f"%v{i} = {op} i32 {names[a]}, {names[b]}")
            values[a] = BINARY[op](values[a], values[b])
        names[a] = f"%v{i}"
    return_digest(m, names)
    m.top("declare i32 @llvm.fshl.i32(i32, i32, i32)")
    return digest(INPUT, values)


@shape(1500)
def live(m: Module, n: int) -> int:
    """N call results, all live at once across the calls, then used in random order."""
    m.top(RUN)
    m.code(*(f"%v{i} = call i32 @mix(i32 %x, i32 {i})" for i in range(n)))
    order = m.rng.sample(range(n), n)
    return_digest(m, (f"%v{i}" for i in order))
    return digest(INPUT, (mix(INPUT, i) for i in order))


@shape(1400)
def allocas(m: Module, n: int) -> int:
    """N escaping stack slots of mixed size and alignment, with overlapping lifetimes."""
    m.top(RUN)
    sizes = [m.rng.choice((1, 1, 2, 3, 8, 20)) for _ in range(n)]
    m.code(*(f"%a{i} = alloca [{size} x i32], align {m.rng.choice((4, 4, 8, 16))}"
             for i, size in enumerate(sizes)))
    name, value, alive = "%x", INPUT, {}
    for i, size in enumerate(sizes):
        m.code(f"call void @llvm.lifetime.start.p0(ptr %a{i})",
               f"%p{i} = getelementptr i32, ptr %a{i}, i32 {size - 1}",
               f"%w{i} = add i32 {name}, {i}", f"store i32 %w{i}, ptr %p{i}")
        alive[i] = value + i & MASK
        ending = list(alive) if i == n - 1 else m.rng.choices(list(alive), k=m.rng.random() < 0.6)
        for j in ending:
            m.code(f"%h{j} = call i32 @digest(i32 {name}, ptr %p{j}, i32 1)",
                   f"call void @llvm.lifetime.end.p0(ptr %a{j})")
            name, value = f"%h{j}", mix(value, alive.pop(j))
    m.ret(name)
    m.top("declare void @llvm.lifetime.start.p0(ptr)", "declare void @llvm.lifetime.end.p0(ptr)")
    return value


@shape(1200)
def stores(m: Module, n: int) -> int:
    """N adjacent stores of mixed width in one block, most of them constants: an initialiser."""
    image = bytearray()
    m.top("define void @fill(ptr %p, i32 %x) noinline nounwind {")
    m.code("%x1 = trunc i32 %x to i8", "%x2 = trunc i32 %x to i16", "%x4 = add i32 %x, 0")
    for i in range(n):
        size, variable = m.rng.choice((1, 1, 2, 4, 4)), m.rng.random() < 0.2
        value = INPUT % 256 ** size if variable else m.rng.choice((0, m.rng.getrandbits(8 * size)))
        m.code(f"%p{i} = getelementptr inbounds i8, ptr %p, i32 {len(image)}",
               f"store i{8 * size} {f'%x{size}' if variable else value}, ptr %p{i}, align 1")
        image += value.to_bytes(size, "little")
    m.code("ret void")
    words = _words(bytes(image))
    m.top("}\n", f"@memory = global [{len(words)} x i32] zeroinitializer", RUN)
    m.code("call void @fill(ptr @memory, i32 %x)",
           f"%r = call i32 @digest(i32 %x, ptr @memory, i32 {len(words)})")
    m.ret("%r")
    return digest(INPUT, words)


def _words(data: bytes) -> list[int]:
    return [int.from_bytes(data[i:i + 4], "little") for i in range(0, len(data), 4)]


@shape(200000)
def data(m: Module, n: int) -> int:
    """Constants: N words, a string of 4N bytes, N/8 structs, and N/32 pointers to strings."""
    words, text = [m.rng.getrandbits(32) for _ in range(n)], m.rng.randbytes(4 * n)
    records = [m.rng.randbytes(8) for _ in range(n // 8 + 1)]
    strings = [f"{m.rng.getrandbits(28):07x}" for _ in range(n // 32 + 1)]
    escaped = text.hex("\\").upper()
    m.top("%record = type { i32, i16, i8, i8 }",
          f"@words = constant [{n} x i32] {array(words)}",
          f'@text = constant [{4 * n} x i8] c"\\{escaped}"',
          f"@records = constant [{len(records)} x %record] [" + ", ".join(
              f"%record {{ i32 {_words(r)[0]}, i16 {r[4] | r[5] << 8}, i8 {r[6]}, i8 {r[7]} }}"
              for r in records) + "]",
          *(f'@s{i} = private unnamed_addr constant [8 x i8] c"{s}\\00"'
            for i, s in enumerate(strings)),
          f"@strings = constant [{len(strings)} x ptr] ["
          + ", ".join(f"ptr @s{i}" for i in range(len(strings))) + "]", RUN, "entry:")
    m.code(f"%a = call i32 @digest(i32 %x, ptr @words, i32 {n})",
           f"%b = call i32 @digest(i32 %a, ptr @text, i32 {n})",
           f"%c = call i32 @digest(i32 %b, ptr @records, i32 {2 * len(records)})", "br label %loop")
    m.top("loop:")
    m.code("%i = phi i32 [ 0, %entry ], [ %next, %loop ]",
           "%h = phi i32 [ %c, %entry ], [ %d, %loop ]",
           "%at = getelementptr ptr, ptr @strings, i32 %i", "%string = load ptr, ptr %at",
           "%d = call i32 @digest(i32 %h, ptr %string, i32 2)", "%next = add i32 %i, 1",
           f"%more = icmp ult i32 %next, {len(strings)}", "br i1 %more, label %loop, label %done")
    m.top("done:")
    m.ret("%d")
    rest = b"".join([text, *records, *(f"{s}\0".encode() for s in strings)])
    return digest(INPUT, words + _words(rest))


@shape(700)
def functions(m: Module, n: int) -> int:
    """N small functions that call one another as a binary tree."""
    steps = [m.step() for _ in range(n)]

    def children(i: int) -> range:
        return range(2 * i + 1, min(2 * i + 3, n))

    def model(i: int, value: int) -> int:
        value = BINARY[steps[i][0]](value, steps[i][1])
        for child in children(i):
            value = model(child, value)
        return value

    for i, (op, k) in enumerate(steps):
        m.top(f"define {'internal ' * (i % 2)}i32 @f{i}(i32 %x) noinline nounwind {{" if i else RUN)
        m.code(f"%v = {op} i32 %x, {k}")
        name = "%v"
        for child in children(i):
            m.code(f"%r{child} = call i32 @f{child}(i32 {name})")
            name = f"%r{child}"
        m.ret(name)
    return model(0, INPUT)


@shape(400)
def aggregate(m: Module, n: int) -> int:
    """A first-class aggregate of N words: loaded, passed, changed, selected, returned, stored."""
    words = [m.rng.getrandbits(32) for _ in range(n)]
    m.top(f"%big = type {{ i32, [{n} x i32] }}",
          f"@source = global %big {{ i32 7, [{n} x i32] {array(words)} }}",
          "@copy = global %big zeroinitializer",
          "define %big @change(%big %a0, i32 %x) noinline nounwind {")
    edits = min(n, 16)
    for i, at in enumerate(m.rng.sample(range(n), edits)):
        m.code(f"%e{i} = extractvalue %big %a{i}, 1, {at}", f"%f{i} = xor i32 %e{i}, %x",
               f"%a{i + 1} = insertvalue %big %a{i}, i32 %f{i}, 1, {at}")
        words[at] ^= INPUT
    m.code("%c = icmp ne i32 %x, 0", f"%r = select i1 %c, %big %a{edits}, %big zeroinitializer",
           "ret %big %r")
    m.top("}\n", RUN)
    m.code("%a = load %big, ptr @source", "%b = call %big @change(%big %a, i32 %x)",
           "store %big %b, ptr @copy", f"%r = call i32 @digest(i32 %x, ptr @copy, i32 {n + 1})")
    m.ret("%r")
    return digest(INPUT, [7, *words])


@shape(350)
def statepoints(m: Module, n: int) -> int:
    """N statepoints, each relocating 32 live pointers. llc handles x86-64 and AArch64 only."""
    count, pointer = 32, "ptr addrspace(1)"
    cells = [m.rng.getrandbits(32) for _ in range(count)]
    m.top(f"@heap = addrspace(1) global [{count} x i32] {array(cells)}",
          f"define {pointer} @object(i32 %i) noinline nounwind {{",
          f"  %p = getelementptr i32, {pointer} @heap, i32 %i", f"  ret {pointer} %p", "}\n",
          'define i32 @run(i32 %x) noinline nounwind gc "statepoint-example" {')
    m.code(*(f"%p0.{j} = call {pointer} @object(i32 {j})" for j in range(count)))
    name, value = "%x", INPUT
    for i in range(n):
        used = m.rng.randrange(count)
        bundle = ", ".join(f"{pointer} %p{i}.{j}" for j in range(count))
        m.code(f"%w{i} = load i32, {pointer} %p{i}.{used}",
               f"%t{i} = call token (i64, i32, ptr, i32, i32, ...) "
               "@llvm.experimental.gc.statepoint.p0("
               f"i64 {i}, i32 0, ptr elementtype(i32 (i32, i32)) @mix, i32 2, i32 0, i32 {name}, "
               f'i32 %w{i}, i32 0, i32 0) [ "deopt"(i32 {name}), "gc-live"({bundle}) ]',
               f"%v{i} = call i32 @llvm.experimental.gc.result.i32(token %t{i})",
               *(f"%p{i + 1}.{j} = call {pointer} @llvm.experimental.gc.relocate.p1("
                 f"token %t{i}, i32 {j}, i32 {j})" for j in range(count)))
        name, value = f"%v{i}", mix(value, cells[used])
    m.code(*(f"%c{j} = load i32, {pointer} %p{n}.{j}" for j in range(count)))
    return_digest(m, [name, *(f"%c{j}" for j in range(count))])
    m.top("declare token @llvm.experimental.gc.statepoint.p0(i64, i32, ptr, i32, i32, ...)",
          "declare i32 @llvm.experimental.gc.result.i32(token)",
          f"declare {pointer} @llvm.experimental.gc.relocate.p1(token, i32, i32)")
    return digest(INPUT, [value, *cells])


@shape(2000)
def zero_tests(m: Module, n: int) -> int:
    """One block of N sums, each compared with zero, where an addition might set the condition itself."""
    m.top("@wide = global i64 0", RUN)
    m.code("%y = zext i32 %x to i64")
    value = 0
    for i in range(n):
        step = m.rng.choice((5, -9, -30000))
        m.code(f"%a{i} = load volatile i64, ptr @wide", f"%b{i} = add i64 %a{i}, {step}",
               f"%c{i} = icmp sgt i64 %b{i}, 0", f"%s{i} = select i1 %c{i}, i64 %b{i}, i64 %y",
               f"store volatile i64 %s{i}, ptr @wide")
        value = value + step if value + step > 0 else INPUT
    m.code(f"%r = trunc i64 %s{n - 1} to i32")
    m.ret("%r")
    return value & MASK


@shape(2000)
def lifetimes(m: Module, n: int) -> int:
    """N buffers whose lifetimes never meet, so that all can share one slot."""
    m.top("define i32 @run(i32 %v0) noinline nounwind {")
    m.code(*(f"%a{i} = alloca [16 x i32]" for i in range(n)))
    for i in range(n):
        m.code(f"call void @llvm.lifetime.start.p0(ptr %a{i})", f"store i32 {i}, ptr %a{i}",
               f"%v{i + 1} = call i32 @digest(i32 %v{i}, ptr %a{i}, i32 1)",
               f"call void @llvm.lifetime.end.p0(ptr %a{i})")
    m.ret(f"%v{n}")
    m.top("declare void @llvm.lifetime.start.p0(ptr)", "declare void @llvm.lifetime.end.p0(ptr)")
    return digest(INPUT, range(n))


@shape(3000)
def shared_operand(m: Module, n: int) -> int:
    """N two-address operations on one long-lived value, beside a chain of N casts that need no code."""
    m.top(RUN)
    m.code("%y0 = add i32 %x, 1")
    for i in range(n):
        m.code(f"%wide{i} = sext i32 %y{i} to i64", f"%frozen{i} = freeze i64 %wide{i}",
               f"%y{i + 1} = trunc i64 %frozen{i} to i32", f"store volatile i64 %wide{i}, ptr @wide",
               f"%a{i} = load volatile i32, ptr @input", f"%b{i} = mul i32 %x, %a{i}", f"%c{i} = xor i32 %x, %b{i}",
               f"store volatile i32 %c{i}, ptr @input")
    m.code(f"%r = add i32 %c{n - 1}, %y{n}")
    m.ret("%r")
    m.top("@wide = global i64 0")
    value = INPUT
    for _ in range(n):
        value = INPUT ^ INPUT * value & MASK
    return value + INPUT + 1 & MASK
