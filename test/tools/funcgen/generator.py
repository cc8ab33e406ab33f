"""The state of a function that is being written, and the steps that all kinds of statement share."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple, TypeVar

from .builder import Builder, Variable
from .model import POINTER, VOID, Block, Function, GlobalVariable, Instruction, Routine, Signature, Type, Value
from .routines import FIRST_SLOT, ROUTINES, WINDOW, WINDOW_ALIGNMENT, address_in

T = TypeVar("T")

# By how deeply a body is nested: the most statements in it, and the odds that one may have a body of its own.
MOST_STATEMENTS = [5, 3, 2, 1]
NESTING_ODDS = [0.9, 0.6, 0.35, 0]


class Kind(NamedTuple):
    """A kind of statement."""

    write: Callable[["Generator"], None]
    weight: float  # against the other kinds that the program uses
    share: float  # of the programs that use it
    nests: bool = False


@dataclass
class Plan:
    """What the functions of one program share.

    Each program uses only some kinds of statement and a few types, so those meet often, and what one kind would
    prevent (a call prevents a leaf function) still happens. That is swarm testing (Groce and others, 2012).
    """

    name: str
    kinds: list[Kind]
    types: list[Type]
    probes_stack: bool
    has_newer_cpu: bool
    omitted: frozenset[int]  # statements that the reducer leaves out, by their seeds
    is_raw: bool  # as a front end writes it, for the IR optimiser
    has_tbaa: bool
    globals: list[GlobalVariable] = field(default_factory=list)
    statements: list[int] = field(default_factory=list)
    functions: list[Function] = field(default_factory=list)
    memory_used: int = FIRST_SLOT


class Window(NamedTuple):
    """A variable that points to live, defined bytes."""

    pointer: Variable
    size: int = WINDOW
    alignment: int = WINDOW_ALIGNMENT


class Object(NamedTuple):
    """A variable that points to an object of one of the shapes, or to a part of one."""

    pointer: Variable
    shape: Type
    origins: frozenset[object]  # Two objects can overlap only if they have one of these in common.


OUTSIDE = frozenset(["outside"])  # the origins of a global, and of what a plain parameter points to


@dataclass
class Generator:
    plan: Plan
    builder: Builder
    random: Random
    call_depth: int
    nesting: int = -1  # 0 within the function's own body

    # What is in scope.
    variables: list[Variable] = field(default_factory=list)  # firm
    doubtful_variables: list[Variable] = field(default_factory=list)
    loop_values: list[Variable] = field(default_factory=list)  # firm, and assigned only by their loops
    indices: list[Variable] = field(default_factory=list)  # those loop values that are from 0 to 7
    windows: list[Window] = field(default_factory=list)
    objects: list[Object] = field(default_factory=list)
    globals: list[GlobalVariable] = field(default_factory=list)  # those that are among the objects
    roaming_pointer: Variable | None = None  # may be aimed at any window that lasts to the function's end
    kept_pointer: Value | None = None  # the address of another such pointer, which lives in memory

    # Where control may go.
    exits: list[Block] = field(default_factory=list)
    landing_pad: Block | None = None
    jump_buffer: Value | None = None

    is_doubtful: bool = False  # the expression that is being written
    returns_doubtful: bool = False
    may_capture: bool = True  # the address of an object
    has_aimed: bool = False  # either of those pointers

    def chance(self, odds: float) -> bool:
        return self.random.random() < odds

    def pick(self, choices: Sequence[T]) -> T:
        return choices[int(self.random.random() * len(choices))]

    @contextmanager
    def setting(self, **fields: object) -> Iterator[None]:
        before = {name: getattr(self, name) for name in fields}
        vars(self).update(fields)
        yield
        vars(self).update(before)

    # ---- Statements ----

    def statement(self, write: Callable[["Generator"], None]) -> None:
        """Each statement draws from a seed of its own, so leaving one out changes no other."""
        seed = self.random.getrandbits(48)
        if seed not in self.plan.omitted:
            self.plan.statements.append(seed)
            with self.setting(random=Random(seed)):
                write(self)

    def body(self, least: int = 1, nesting_step: int = 1, **scope: object) -> None:
        """Writes some statements, with the fields in `scope` set for them. A greater step makes them fewer."""
        level = min(self.nesting + nesting_step, len(MOST_STATEMENTS) - 1)
        with self.setting(nesting=level, **scope):
            for _ in range(self.random.randint(least, max(least, MOST_STATEMENTS[level]))):
                may_nest = self.chance(NESTING_ODDS[level])
                kinds = [kind for kind in self.plan.kinds if may_nest or not kind.nests]
                self.statement(self.random.choices(kinds, [kind.weight for kind in kinds])[0].write)

    # ---- Instructions ----

    def branch(self, condition: Value, if_true: Block, if_false: Block) -> None:
        self.builder.emit("br", VOID, condition, targets=[if_true, if_false],
                          suffix=self.pick(["", "", "", ", !prof !0", ", !prof !1"]))

    @contextmanager
    def leaving_if(self, condition: Value) -> Iterator[None]:
        """What is written within must end its block, and runs only under the condition."""
        leave, stay = Block("leave"), Block("stay")
        self.branch(condition, leave, stay)
        self.builder.enter(leave)
        yield
        self.builder.enter(stay)

    def call(self, callee: Value, signature: Signature, *arguments: Value, may_throw: bool = False) -> Instruction:
        self.builder.function.may_throw |= may_throw
        call = self.builder.emit("call", signature.result.type, callee, *arguments, detail=signature)
        if may_throw and self.landing_pad:
            call.opcode, call.targets = "invoke", [Block("returned"), self.landing_pad]
            self.builder.enter(call.targets[0])
        return call

    def call_routine(self, name: str, *arguments: Value) -> Instruction:
        routine: Routine = ROUTINES[name]
        return self.call(routine, routine.signature, *arguments, may_throw=routine.may_throw)

    def volatility(self) -> list[str]:
        """After a longjmp, a local that has changed since the setjmp is defined only if it is volatile."""
        return ["volatile"] if self.chance(0.15) or self.jump_buffer else []

    def new_slot(self, type: Type) -> Value:
        """A place in @memory that nothing else writes, aligned to 8."""
        address = address_in("memory", self.plan.memory_used)
        self.plan.memory_used += -(-type.size // 8) * 8
        return address

    def show(self, value: Value) -> None:
        """Makes the value part of what is checked."""
        assert value.type != POINTER
        self.builder.emit("store", VOID, value, self.new_slot(value.type), suffix=", align 8")
