#!/usr/bin/env python3
"""Prints random programs that collect at every statepoint: gcgen.py FIRST_SEED COUNT [FORM].

The form is "explicit", the default, in which the statepoints are written out, or else one
with plain calls for -insert-statepoints: "ssa", or "allocas" with a slot for each variable.

Link the result with gcgen_runtime.cpp. Each statement is made twice: as IR,
and as a Python function, which says what the program's checksum must be.
"""

import random
import sys
from collections.abc import Callable
from dataclasses import dataclass

REF = "ptr addrspace(1)"
MASK = 0xFFFFFFFF
VALUE, LINK = 8, 16  # the offsets of an object's fields
STATEPOINT = "token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0"
SIGNATURE = f"{REF} ({REF}, i32)"
DECLARATIONS = f"""
@poll_address = global ptr @gc_poll
@passage = global {REF} null
declare {REF} @gc_new(i32, i32)
declare void @gc_poll()
declare i32 @gc_throw_if(i32)
declare i32 @sum_deopt_state()
declare i32 @take_exception() "gc-leaf-function"
declare void @observe(i32) "gc-leaf-function"
declare void @expect_checksum(i32, i32)
declare i32 @__gxx_personality_v0(...)
declare void @llvm.experimental.stackmap(i64, i32, ...)
declare i32 @llvm.experimental.gc.result.i32(token)
declare {REF} @llvm.experimental.gc.result.p1(token)
declare {REF} @llvm.experimental.gc.relocate.p1(token, i32, i32)
declare <2 x {REF}> @llvm.experimental.gc.relocate.v2p1(token, i32, i32)
declare <4 x {REF}> @llvm.experimental.gc.relocate.v4p1(token, i32, i32)
declare token @llvm.experimental.gc.statepoint.p0(i64, i32, ptr, i32, i32, ...)
"""
ATTRIBUTES = 'uwtable gc "statepoint-example" personality ptr @__gxx_personality_v0'
FORMS = ("explicit", "ssa", "allocas")


@dataclass(eq=False)
class Object:
    value: int
    link: "Object | None" = None


class Thrown(Exception):
    pass


class Checksum:
    value = 0

    def observe(self, number: int) -> None:
        self.value = (self.value * 31 + number) & MASK


State = dict  # of one call: each variable's value; for a derived pointer, its object
Action = Callable[[State], None]
Names = dict[str, str]  # each variable's value in the IR


class Slots:
    """Stands for Names where the variables are in allocas: reading one is a load, and setting one a store."""

    def __init__(self, function: "Function") -> None:
        self.function = function
        function.lines += [f"  %{name}.slot = alloca {kind}" for name, kind in function.types.items()]

    def __getitem__(self, name: str) -> str:
        return self.function.value(f"load {self.function.types[name]}, ptr %{name}.slot")

    def __setitem__(self, name: str, value: str) -> None:
        self.function.lines.append(f"  store {self.function.types[name]} {value}, ptr %{name}.slot")

    def copy(self) -> "Slots":
        return self


class Function:
    """ptr addrspace(1) @NAME(ptr addrspace(1), i32), which may call the functions in `callees`."""

    def __init__(self, rng: random.Random, form: str, name: str, checksum: Checksum, callees: list["Function"]) -> None:
        self.is_plain, self.in_allocas = form != "explicit", form == "allocas"
        self.rng, self.name, self.checksum, self.callees = rng, name, checksum, callees
        self.lines: list[str] = []
        self.label, self.serial, self.budget = "entry", 0, rng.randint(8, 30)
        self.refs = [f"r{i}" for i in range(rng.choice([1, 2, 3, 5, 8, 24]))]
        self.ints = [f"n{i}" for i in range(rng.choice([1, 3, 12]))]
        self.offsets = {f"d{i}": rng.choice([-4000, 1, VALUE, 70000]) for i in range(rng.randint(0, 3))}
        self.lanes = {f"v{i}": rng.choice([2, 4]) for i in range(rng.choice([0, 0, 1, 2]))}
        self.types = ({name: REF for name in [*self.refs, *self.offsets]}
                      | {f"{name}.base": REF for name in self.offsets}
                      | {name: "i32" for name in self.ints} | {"real": "double"}
                      | {name: f"<{count} x {REF}>" for name, count in self.lanes.items()})
        self.in_phis = {} if self.in_allocas else self.types
        self.names: Names | Slots = {}
        self.has_root = rng.random() < 0.3
        self.start()
        self.body = self.block(0, self.budget)
        self.finish = [self.observe_ref(name) for name in self.refs if rng.random() < 0.7]
        self.lines += [f"  ret {self.typed('r0')}", "}"]

    # ---- Writing IR ----

    def fresh(self, stem: str) -> str:
        self.serial += 1
        return f"{stem}{self.serial}"

    def value(self, text: str) -> str:
        name = self.fresh("%t")
        self.lines.append(f"  {name} = {text}")
        return name

    def begin(self, label: str) -> None:
        self.label = label
        self.lines.append(f"{label}:")

    def typed(self, variable: str) -> str:
        return f"{self.types[variable]} {self.names[variable]}"

    def field(self, pointer: str, offset: int) -> str:
        return self.value(f"getelementptr i8, {REF} {pointer}, i32 {offset}")

    def join(self, label: str, arrivals: list[tuple[str, Names]]) -> None:
        self.begin(label)
        for variable, kind in self.in_phis.items():
            choices = [names[variable] for _, names in arrivals]
            incoming = ", ".join(f"[ {names[variable]}, %{source} ]" for source, names in arrivals)
            self.names[variable] = self.value(f"phi {kind} {incoming}") if len(set(choices)) > 1 else choices[0]

    def leave(self, label: str) -> tuple[str, Names]:
        self.lines.append(f"  br label %{label}")
        return self.label, self.names.copy()

    def start(self) -> None:
        self.lines += [f"define {REF} @{self.name}({REF} %object, i32 %number) {ATTRIBUTES} {{", "entry:"]
        self.names = Slots(self) if self.in_allocas else {}
        if self.has_root and self.is_plain:  # the variable index keeps it in memory
            self.lines += [f"  %roots = alloca [2 x {{ i32, {REF} }}]", "  %which = and i32 %number, 1",
                           f"  %root = getelementptr {{ i32, {REF} }}, ptr %roots, i32 %which, i32 1"]
        elif self.has_root:
            self.lines.append(f"  %root = alloca {REF}")
        self.lines += [f"  store {REF} %object, ptr %root"] * self.has_root
        if self.rng.random() < 0.2:
            self.lines += ["  %bits = and i32 %number, 63", "  %size = or i32 %bits, 1",
                           "  %area = alloca i8, i32 %size", "  store volatile i8 0, ptr %area"]
        names = {name: "%object" for name, kind in self.types.items() if kind == REF}
        names |= {name: self.value(f"add i32 %number, {i}") for i, name in enumerate(self.ints)}
        names |= {name: self.field("%object", offset) for name, offset in self.offsets.items()}
        names |= {name: "zeroinitializer" for name in self.lanes} | {"real": "0.0"}
        for name, value in names.items():
            self.names[name] = value

    def run(self, first: Object, number: int) -> Object:
        state = {name: first for name in [*self.refs, *self.offsets, "root"]} | {"real": 0}
        state |= {name: (number + i) & MASK for i, name in enumerate(self.ints)}
        state |= {name: [None] * count for name, count in self.lanes.items()}
        for action in [self.body, *self.finish]:
            action(state)
        return state["r0"]

    # ---- Statepoints ----

    def relocate(self, token: str, live: list[str]) -> None:
        for index, variable in enumerate(live):
            base = live.index(f"{variable}.base") if variable in self.offsets else index
            suffix = f"v{self.lanes[variable]}p1" if variable in self.lanes else "p1"
            self.names[variable] = self.value(f"call {self.types[variable]} @llvm.experimental.gc.relocate.{suffix}("
                                              f"token {token}, i32 {base}, i32 {index})")

    def statepoint(self, kind: str, callee: str, arguments: list[str], deopt: str = "", edges: str = "") -> tuple:
        """Returns its token and its live variables, which are not yet relocated. A plain call is its own token."""
        if self.is_plain:
            bundle = f'[ "deopt"({deopt}) ]' if deopt else ""
            call = f'{"invoke" if edges else "call"} {kind} {callee}({", ".join(arguments)}) {bundle} {edges}'
            if not kind.startswith("void"):
                return self.value(call), []
            self.lines.append(f"  {call}")
            return "", []
        live = [name for name, held in self.types.items() if REF in held]
        self.rng.shuffle(live)
        listed = ", ".join([*map(self.typed, live), *["ptr %root"] * self.has_root])
        operands = ", ".join([f"i64 {self.serial}, i32 0, ptr elementtype({kind}) {callee}",
                              f"i32 {len(arguments)}, i32 0", *arguments, "i32 0, i32 0"])
        return self.value(f'{"invoke" if edges else "call"} {STATEPOINT}({operands}) '
                          f'[ "deopt"({deopt}), "gc-live"({listed}) ] {edges}'), live

    def call(self, kind: str, callee: str, arguments: list[str], deopt: str = "") -> str:
        token, live = self.statepoint(kind, callee, arguments, deopt)
        self.relocate(token, live)
        return token

    def result(self, token: str, kind: str) -> str:
        if self.is_plain:
            return token
        return self.value(f"call {kind} @llvm.experimental.gc.result.{'p1' if kind == REF else kind}(token {token})")

    def may_throw(self, depth: int, kind: str, callee: str, arguments: list[str], target: str, act: Action) -> Action:
        """A call whose result goes to `target`. Most are invokes, with statements in their landing pads."""
        if self.rng.random() < 0.15:
            self.names[target] = self.result(self.call(kind, callee, arguments), self.types[target])
            return act
        normal, pad, done = self.fresh("normal"), self.fresh("pad"), self.fresh("done")
        token, live = self.statepoint(kind, callee, arguments, edges=f"to label %{normal} unwind label %{pad}")
        before = self.names.copy()
        self.begin(normal)
        self.relocate(token, live)
        self.names[target] = self.result(token, self.types[target])
        returned = self.leave(done)
        self.names = before
        self.begin(pad)
        self.relocate(self.value(f"landingpad {'{ ptr, i32 }' if self.is_plain else 'token'} catch ptr null"), live)
        self.lines.append(f"  call void @observe(i32 {self.value('call i32 @take_exception()')})")
        handler = self.block(depth + 1, 2)
        self.join(done, [returned, self.leave(done)])

        def guarded(state: State) -> None:
            try:
                act(state)
            except Thrown:
                self.checksum.observe(1)
                handler(state)
        return guarded

    def allocate(self, _: int) -> Action:
        target, link, number = self.rng.choice(self.refs), self.rng.choice(self.refs), self.rng.choice(self.ints)
        made = self.result(self.call(f"{REF} (i32, i32)", "@gc_new", ["i32 1", self.typed(number)]), REF)
        self.lines.append(f"  store {self.typed(link)}, {REF} {self.field(made, LINK)}")
        self.names[target] = made
        return lambda state: state.update({target: Object(state[number], state[link])})

    def poll(self, _: int) -> Action:
        is_direct = self.rng.random() < 0.6
        self.call("void ()", "@gc_poll" if is_direct else self.value("load volatile ptr, ptr @poll_address"), [])
        return lambda state: None

    def inspect(self, _: int) -> Action:
        ref, target = self.rng.choice(self.refs), self.rng.choice(self.ints)
        numbers = self.rng.choices(self.ints, k=self.rng.randint(0, 14))
        deopt = ", ".join(map(self.typed, [ref, "real", *numbers]))
        self.names[target] = self.result(self.call("i32 ()", "@sum_deopt_state", [], deopt), "i32")
        return lambda state: state.update({target: (state[ref].value + sum(map(state.get, ["real", *numbers]))) & MASK})

    def throw(self, depth: int) -> Action:
        number, target = self.rng.choice(self.ints), self.rng.choice(self.ints)

        def act(state: State) -> None:
            if state[number] & 1:
                raise Thrown
            state[target] = 7
        code = self.value(f"and {self.typed(number)}, 1")
        return self.may_throw(depth, "i32 (i32)", "@gc_throw_if", [f"i32 {code}"], target, act)

    def descend(self, depth: int) -> Action:
        if not self.callees:
            return self.allocate(depth)
        callee, number = self.rng.choice(self.callees), self.rng.choice(self.ints)
        ref, target = self.rng.choices(self.refs, k=2)
        return self.may_throw(depth, SIGNATURE, f"@{callee.name}", [self.typed(ref), self.typed(number)], target,
                              lambda state: state.update({target: callee.run(state[ref], state[number])}))

    # ---- Other statements ----

    def count_visit(self, variable: str, offset: int) -> Action:
        """Observes an object's value and changes it, so that two copies of one object would show."""
        address = self.field(self.names[variable], offset)
        old = self.value(f"load i32, {REF} {address}")
        self.lines += [f"  store i32 {self.value(f'add i32 {old}, 3')}, {REF} {address}",
                       f"  call void @observe(i32 {old})"]

        def act(state: State) -> None:
            self.checksum.observe(state[variable].value)
            state[variable].value = (state[variable].value + 3) & MASK
        return act

    def observe_ref(self, variable: str) -> Action:
        return self.count_visit(variable, VALUE - self.offsets.get(variable, 0))

    def observe(self, _: int) -> Action:
        return self.observe_ref(self.rng.choice([*self.refs, *self.offsets]))

    def mix(self, _: int) -> Action:
        (target, other), ref = self.rng.choices(self.ints, k=2), self.rng.choice(self.refs)
        loaded = self.value(f"load i32, {REF} {self.field(self.names[ref], VALUE)}")
        self.names[target] = self.value(f"add i32 {self.value(f'mul {self.typed(other)}, 37')}, {loaded}")
        self.names["real"] = self.value(f"fadd {self.typed('real')}, 1.0")
        return lambda state: state.update({target: (state[other] * 37 + state[ref].value) & MASK,
                                           "real": state["real"] + 1})

    def take_unless_null(self, target: str, pointer: str, get: Callable[[State], Object | None]) -> Action:
        is_null = self.value(f"icmp eq {REF} {pointer}, null")
        self.names[target] = self.value(f"select i1 {is_null}, {self.typed(target)}, {REF} {pointer}")
        return lambda state: state.update({target: get(state) or state[target]})

    def follow(self, _: int) -> Action:
        target, source = self.rng.choices(self.refs, k=2)
        link = self.value(f"load {REF}, {REF} {self.field(self.names[source], LINK)}")
        return self.take_unless_null(target, link, lambda state: state[source].link)

    def swap(self, _: int) -> Action:
        a, b = self.rng.choices(self.refs, k=2)
        self.names[a], self.names[b] = self.names[b], self.names[a]
        return lambda state: state.update({a: state[b], b: state[a]})

    def derive(self, depth: int) -> Action:
        if not self.offsets:
            return self.swap(depth)
        target, source = self.rng.choice([*self.offsets]), self.rng.choice(self.refs)
        self.names[f"{target}.base"] = self.names[source]
        self.names[target] = self.field(self.names[source], self.offsets[target])
        return lambda state: state.update({target: state[source]})

    def use_vector(self, depth: int) -> Action:
        if not self.lanes:
            return self.follow(depth)
        vector, ref = self.rng.choice([*self.lanes]), self.rng.choice(self.refs)
        lane = self.rng.randrange(self.lanes[vector])
        if self.rng.random() < 0.5:
            pointer = self.value(f"extractelement {self.typed(vector)}, i32 {lane}")
            return self.take_unless_null(ref, pointer, lambda state: state[vector][lane])
        self.names[vector] = self.value(f"insertelement {self.typed(vector)}, {self.typed(ref)}, i32 {lane}")
        return lambda state: state[vector].__setitem__(lane, state[ref])

    def as_base(self, ref: str) -> str:
        """The variable may count as derived, even at offset 0, and a root must not. What is loaded is a base."""
        if not self.is_plain:
            return self.names[ref]
        self.lines.append(f"  store volatile {self.typed(ref)}, ptr @passage")
        return self.value(f"load volatile {REF}, ptr @passage")

    def use_root(self, depth: int) -> Action:
        if not self.has_root:
            return self.observe(depth)
        ref = self.rng.choice(self.refs)
        old = self.value(f"load {REF}, ptr %root")
        self.lines.append(f"  store {REF} {self.as_base(ref)}, ptr %root")
        self.names[ref] = old
        return lambda state: state.update({ref: state["root"], "root": state[ref]})

    def carry_aggregate(self, depth: int) -> Action:
        """Takes one of two aggregates, each with a derived pointer in it, across a collection."""
        kind, number = f"{{ i32, [2 x {REF}] }}", self.rng.choice(self.ints)
        target, *sources = self.rng.choices(self.refs, k=3)
        fields = [self.field(self.names[source], LINK) for source in sources]
        odd, even = (self.value(f"insertvalue {kind} poison, {REF} {field}, 1, 1") for field in fields)
        is_odd = self.value(f"trunc {self.typed(number)} to i1")
        chosen = self.value(f"select i1 {is_odd}, {kind} {odd}, {kind} {even}")
        self.poll(depth)
        self.names[target] = self.field(self.value(f"extractvalue {kind} {chosen}, 1, 1"), -LINK)
        return lambda state: state.update({target: state[sources[1 - state[number] % 2]]})

    def carry_vector(self, depth: int) -> Action:
        """Takes a vector of pointers that are derived from two objects across a collection."""
        kind, (target, *sources) = f"<2 x {REF}>", self.rng.choices(self.refs, k=3)
        vectors = [self.value(f"getelementptr i8, {self.typed(name)}, <2 x i32> <i32 8, i32 4000>") for name in sources]
        mixed = self.value(f"shufflevector {kind} {vectors[0]}, {kind} {vectors[1]}, <2 x i32> <i32 0, i32 3>")
        self.poll(depth)
        lane = self.rng.randrange(2)
        pointer = self.value(f"extractelement {kind} {mixed}, i32 {lane}")
        self.poll(depth)
        self.names[target] = self.field(pointer, -(8, 4000)[lane])
        return lambda state: state.update({target: state[sources[lane]]})

    def stackmap(self, _: int) -> Action:
        values = "".join(f", {self.typed(name)}" for name in self.types if self.rng.random() < 0.5)
        self.lines.append(f"  call void (i64, i32, ...) @llvm.experimental.stackmap(i64 0, i32 8{values})")
        return lambda state: None

    def branch(self, depth: int) -> Action:
        number, bit = self.rng.choice(self.ints), 1 << self.rng.randrange(6)
        labels, done = [self.fresh("then"), self.fresh("else")], self.fresh("done")
        is_clear = self.value(f"icmp eq i32 {self.value(f'and {self.typed(number)}, {bit}')}, 0")
        self.lines.append(f"  br i1 {is_clear}, label %{labels[0]}, label %{labels[1]}")
        before, sides, arrivals = self.names, [], []
        for label in labels:
            self.names = before.copy()
            self.begin(label)
            sides.append(self.block(depth + 1, self.rng.randint(0, 3)))
            arrivals.append(self.leave(done))
        self.join(done, arrivals)
        return lambda state: sides[bool(state[number] & bit)](state)

    def loop(self, depth: int) -> Action:
        header, done, rounds = self.fresh("loop"), self.fresh("done"), self.rng.randint(1, 3)
        source, before = self.leave(header)
        self.begin(header)
        first_line = len(self.lines)
        phis = {variable: self.fresh("%phi") for variable in self.in_phis}
        self.names = self.names if self.in_allocas else dict(phis)
        body = self.block(depth + 1, self.rng.randint(1, 5))
        fewer = self.value(f"sub i32 %{header}.left, 1")
        self.lines.append(f"  br i1 {self.value(f'icmp ne i32 {fewer}, 0')}, label %{header}, label %{done}")
        self.lines[first_line:first_line] = [
            f"  %{header}.left = phi i32 [ {rounds}, %{source} ], [ {fewer}, %{self.label} ]",
            *(f"  {phi} = phi {self.types[name]} [ {before[name]}, %{source} ], [ {self.names[name]}, %{self.label} ]"
              for name, phi in phis.items())]
        self.begin(done)
        return sequence([body] * rounds)

    def block(self, depth: int, length: int) -> Action:
        kinds = [self.allocate, self.allocate, self.poll, self.inspect, self.observe, self.observe, self.mix, self.mix,
                 self.follow, self.swap, self.derive, self.use_vector, self.use_root, self.stackmap]
        kinds += [self.carry_aggregate, self.carry_vector] * self.is_plain
        kinds += [self.branch, self.loop, self.loop, self.throw, self.descend] * (depth < 3)
        actions = []
        while len(actions) < length and self.budget > 0:
            self.budget -= 1
            actions.append(self.rng.choice(kinds)(depth))
        return sequence(actions)


def sequence(actions: list[Action]) -> Action:
    def act(state: State) -> None:
        for action in actions:
            action(state)
    return act


def program(seed: int, form: str) -> list[str]:
    """Its functions, and @seedN, which runs them and checks the result."""
    rng, checksum, functions = random.Random(seed), Checksum(), []
    for index in range(3):
        functions.append(Function(rng, form, f"f{seed}.{index}", checksum, list(functions)))
    number = rng.getrandbits(31)
    for function in functions:
        try:
            function.run(Object(number), number)
        except Thrown:
            checksum.observe(1)
    lines = [line for function in functions for line in function.lines]
    lines.append(f"define void @seed{seed}() {ATTRIBUTES} {{")
    for i, function in enumerate(functions):
        lines.append(f"""\
  %made{i} = call {STATEPOINT}(i64 0, i32 0, ptr elementtype({REF} (i32, i32)) @gc_new, i32 2, i32 0,
      i32 1, i32 {number}, i32 0, i32 0)
  %object{i} = call {REF} @llvm.experimental.gc.result.p1(token %made{i})
  invoke {STATEPOINT}(i64 0, i32 0, ptr elementtype({SIGNATURE}) @{function.name}, i32 2, i32 0,
      {REF} %object{i}, i32 {number}, i32 0, i32 0) to label %done{i} unwind label %pad{i}
pad{i}:
  landingpad token catch ptr null
  %code{i} = call i32 @take_exception()
  call void @observe(i32 %code{i})
  br label %done{i}
done{i}:""")
    return [*lines, f"  call void @expect_checksum(i32 {seed}, i32 {checksum.value})", "  ret void", "}"]


def main() -> None:
    form = sys.argv[3] if len(sys.argv) == 4 else FORMS[0]
    if len(sys.argv) not in (3, 4) or form not in FORMS or not all(word.isdigit() for word in sys.argv[1:3]):
        sys.exit(__doc__)
    first, count = map(int, sys.argv[1:3])
    seeds = range(first, first + count)
    print(DECLARATIONS, *(line for seed in seeds for line in program(seed, form)), sep="\n")
    print("define void @run_seeds() {", *(f"  call void @seed{seed}()" for seed in seeds), "  ret void\n}", sep="\n")


if __name__ == "__main__":
    main()
