"""Shapes whose debug information is large."""

from .module import INPUT, Module, digest, mix, shape


class Metadata:
    """Numbers the nodes, and writes them when the `with` statement ends."""

    def __init__(self, m: Module) -> None:
        self.module = m
        self.nodes: list[str] = []
        self.units: list[str] = []
        self.word = self.add('!DIBasicType(name: "unsigned", size: 32, encoding: DW_ATE_unsigned)')
        self.signature = self.add(f"!DISubroutineType(types: !{{{self.word}}})")
        self.namespace = self.add('!DINamespace(name: "shapes", scope: null)')
        self.file = ""

    def __enter__(self) -> "Metadata":
        return self

    def __exit__(self, *_: object) -> None:
        flags = [self.add('!{i32 2, !"Debug Info Version", i32 3}'), self.add('!{i32 7, !"Dwarf Version", i32 5}')]
        self.module.top(f"!llvm.module.flags = !{{{', '.join(flags)}}}", f"!llvm.dbg.cu = !{{{', '.join(self.units)}}}",
                        *(f"!{number} = {node}" for number, node in enumerate(self.nodes)))

    def add(self, node: str) -> str:
        self.nodes.append(node)
        return f"!{len(self.nodes) - 1}"

    def subprogram(self, name: str) -> str:
        """A function in a new unit, which has a file of its own."""
        self.file = self.add(f'!DIFile(filename: "{name}.cpp", directory: "/src")')
        self.units.append(self.add(f"distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: {self.file}, "
                                   "isOptimized: true, emissionKind: FullDebug)"))
        return self.add(f'distinct !DISubprogram(name: "{name}", scope: {self.namespace}, file: {self.file}, line: 1, '
                        f"type: {self.signature}, spFlags: DISPFlagDefinition, unit: {self.units[-1]})")

    def block(self, scope: str) -> str:
        return self.add(f"distinct !DILexicalBlock(scope: {scope}, file: {self.file}, line: 1)")

    def variable(self, name: str, scope: str) -> str:
        return self.add(f'!DILocalVariable(name: "{name}", scope: {scope}, file: {self.file}, type: {self.word})')

    def line(self, number: int, scope: str) -> str:
        return self.add(f"!DILocation(line: {number}, scope: {scope})")


@shape(1000)
def debug_units(m: Module, n: int) -> int:
    """N compilation units, as linking IR makes, each with its own file and a function in one namespace."""
    with Metadata(m) as info:
        for i in range(n):
            scope = info.subprogram(f"f{i}")
            m.top(f"define i32 @f{i}(i32 %x) noinline nounwind !dbg {scope} {{")
            m.code(f"%r = call i32 @mix(i32 %x, i32 {i}), !dbg {info.line(2, scope)}")
            m.ret("%r")
    m.top("define i32 @run(i32 %v0) noinline nounwind {")
    m.code(*(f"%v{i + 1} = call i32 @f{i}(i32 %v{i})" for i in range(n)))
    m.ret(f"%v{n}")
    return digest(INPUT, range(n))


@shape(1000)
def debug_scopes(m: Module, n: int) -> int:
    """Lexical blocks nested N deep, each with a variable and a cleanup that resumes in the outermost scope."""
    with Metadata(m) as info:
        scope = function = info.subprogram("run")
        outermost = info.line(1, function)
        m.top("declare i32 @__gcc_personality_v0(...)",
              f"define i32 @run(i32 %v0) noinline personality ptr @__gcc_personality_v0 !dbg {function} {{")
        m.code(*(f"%a{i} = alloca i32" for i in range(n)))
        for i in range(n):
            scope = info.block(scope)
            here = info.line(i + 2, scope)
            m.code(f"#dbg_declare(ptr %a{i}, {info.variable(f'v{i}', scope)}, !DIExpression(), {here})",
                   f"store i32 {i}, ptr %a{i}, !dbg {here}",
                   f"%v{i + 1} = invoke i32 @digest(i32 %v{i}, ptr %a{i}, i32 1) "
                   f"to label %ok{i} unwind label %pad{i}, !dbg {here}")
            m.top(f"pad{i}:")
            m.code(f"%e{i} = landingpad {{ ptr, i32 }} cleanup", f"call i32 @mix(i32 {i}, i32 0), !dbg {here}",
                   f"resume {{ ptr, i32 }} %e{i}, !dbg {outermost}")
            m.top(f"ok{i}:")
        m.ret(f"%v{n}")
    return digest(INPUT, range(n))


@shape(1000)
def debug_variables(m: Module, n: int) -> int:
    """N variables in one scope of N small branches. Each is assigned on the main path, and again off it."""
    with Metadata(m) as info:
        scope = info.subprogram("run")
        variables = [info.variable(f"v{i}", scope) for i in range(n)]
        rarely = info.add('!{!"branch_weights", i32 1, i32 2000}')
        m.top(f"define i32 @run(i32 %v0) noinline nounwind !dbg {scope} {{", "b0:")
        value = INPUT
        for i in range(n):
            here = info.line(i + 2, scope)
            m.code(f"%w{i} = xor i32 %v{i}, {i}, !dbg {here}",
                   f"#dbg_value(i32 %w{i}, {variables[i]}, !DIExpression(), {here})",
                   f"%c{i} = icmp slt i32 %w{i}, {1 << 30}, !dbg {here}",
                   f"br i1 %c{i}, label %then{i}, label %b{i + 1}, !dbg {here}, !prof {rarely}")
            m.top(f"then{i}:")
            m.code(f"#dbg_value(i32 {i}, {m.rng.choice(variables)}, !DIExpression(), {here})",
                   f"%m{i} = call i32 @mix(i32 %w{i}, i32 {i}), !dbg {here}", f"br label %b{i + 1}")
            m.top(f"b{i + 1}:")
            m.code(f"%v{i + 1} = phi i32 [ %m{i}, %then{i} ], [ %w{i}, %b{i} ]")
            value ^= i
            value = value if value >> 30 == 1 else mix(value, i)
        m.ret(f"%v{n}")
    return value


@shape(800)
def debug_ladder(m: Module, n: int) -> int:
    """N early exits into one chain of blocks, which makes the dominance frontiers quadratic in size."""
    with Metadata(m) as info:
        scope = info.subprogram("run")
        here, rung, after = info.line(2, scope), info.variable("rung", scope), info.variable("after", scope)

        def assign(variable: str, value: int) -> str:
            return f"#dbg_value(i32 {value}, {variable}, !DIExpression(), {here})"

        m.top(f"define i32 @run(i32 %x) noinline nounwind !dbg {scope} {{")
        m.code("br label %test0")
        for i in range(n):
            m.top(f"test{i}:")
            m.code(assign(rung, 1), f"%v{i} = load volatile i32, ptr @input, !dbg {here}",
                   f"%c{i} = icmp eq i32 %v{i}, {i}", f"br i1 %c{i}, label %exit{i}, label %test{i + 1}")
            m.top(f"exit{i}:")
            m.code(f"store volatile i32 {i}, ptr @input, !dbg {here}", f"br label %exit{i + 1}")
        m.top(f"test{n}:")
        m.code(assign(rung, 2), f"store volatile i32 %x, ptr @input, !dbg {here}", f"br label %exit{n}")
        m.top(f"exit{n}:")
        m.code(assign(after, 7), "%odd = trunc i32 %x to i1", f"br i1 %odd, label %then, label %done, !dbg {here}")
        m.top("then:")
        m.code(assign(after, 7), f"call i32 @mix(i32 %x, i32 0), !dbg {here}", "br label %done")
        m.top("done:")
        m.code(f"%r = call i32 @mix(i32 %x, i32 1), !dbg {here}")
        m.ret("%r")
    return mix(INPUT, 1)
