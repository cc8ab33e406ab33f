"""Builds a function from assignments to variables, and puts it in SSA form.

Reading a variable that the block has not assigned gives a phi. When all edges are known, each phi reads the variable
in the predecessors, and those that merge only one value go away. That is the method of Braun and others, "Simple and
Efficient Construction of Static Single Assignment Form" (2013), with every block sealed at the end.

Or else it does as a front end does, and gives each variable an alloca, with a load or a store at every use.
"""

from dataclasses import dataclass

from .lanes import undef
from .model import I32, POINTER, VOID, Block, Constant, Function, Instruction, Type, Value, splat

EFFECTS = {"store", "store atomic", "load atomic", "atomicrmw", "cmpxchg", "fence", "va_arg", "call", "landingpad"}


@dataclass(eq=False)
class Variable:
    type: Type
    initial: Constant | None = None  # what it holds where nothing was assigned
    in_register: bool = False  # even if the builder uses allocas


class Builder:
    def __init__(self, function: Function, uses_allocas: bool = False) -> None:
        self.function = function
        self.uses_allocas = uses_allocas
        self.allocas: dict[Variable, Value] = {}
        self.assignments: dict[tuple[Block, Variable], Value] = {}
        self.open_phis: list[tuple[Instruction, Block, Variable]] = []
        self.entry = self.block = Block("entry")
        function.blocks.append(self.entry)

    def enter(self, block: Block) -> None:
        self.function.blocks.append(block)
        self.block = block

    def emit(self, opcode: str, type: Type, *operands: Value, **fields: object) -> Instruction:
        instruction = Instruction(type, opcode, list(operands), **fields)
        self.block.instructions.append(instruction)
        return instruction

    def emit_in_entry(self, opcode: str, type: Type, *operands: Value, **fields: object) -> Instruction:
        self.emit(opcode, type, *operands, **fields)
        self.entry.instructions.insert(0, self.block.instructions.pop())
        return self.entry.instructions[0]

    def jump(self, target: Block) -> None:
        self.emit("br", VOID, targets=[target])

    def fall_into(self, block: Block) -> None:
        self.jump(block)
        self.enter(block)

    def declare(self, value: Value, in_register: bool = False) -> Variable:
        variable = Variable(value.type, in_register=in_register)
        self.write(variable, value)
        return variable

    def _alloca(self, variable: Variable) -> Value:
        if variable not in self.allocas:
            alloca = self.allocas[variable] = self.emit_in_entry("alloca", POINTER, splat(I32, 1), detail=variable.type)
            if variable.initial and any(lane != undef(variable.type.width) for lane in variable.initial.lanes):
                self.entry.instructions.insert(1, Instruction(VOID, "store", [variable.initial, alloca]))
        return self.allocas[variable]

    def write(self, variable: Variable, value: Value) -> None:
        if self.uses_allocas and not variable.in_register:
            self.emit("store", VOID, value, self._alloca(variable))
        else:
            self.assignments[self.block, variable] = value

    def read(self, variable: Variable, block: Block | None = None) -> Value:
        if self.uses_allocas and not variable.in_register:
            return self.emit("load", variable.type, self._alloca(variable))
        block = block or self.block
        if (block, variable) not in self.assignments:
            if block is self.entry:
                assert variable.initial, "a variable is read where it may have no value"
                return variable.initial
            phi = self.assignments[block, variable] = Instruction(variable.type, "phi", [])
            self.open_phis.append((phi, block, variable))
        return self.assignments[block, variable]

    def finish(self, keeps_empty_blocks: bool) -> None:
        predecessors = _drop_unreachable_blocks(self.function)
        while self.open_phis:
            phi, block, variable = self.open_phis.pop()
            if block in predecessors:
                phi.targets = list(predecessors[block])
                phi.operands = [self.read(variable, source) for source in phi.targets]
                block.phis.append(phi)
        _drop_unused(self.function, _trivial_phis(self.function))
        if not keeps_empty_blocks:
            _bypass_empty_blocks(self.function, predecessors)


def _drop_unreachable_blocks(function: Function) -> dict[Block, list[Block]]:
    """Returns the predecessors of the blocks that remain, one for each edge."""
    reached = [function.blocks[0]]
    predecessors: dict[Block, list[Block]] = {reached[0]: []}
    for block in reached:
        for successor in block.successors:
            if successor not in predecessors:
                reached.append(successor)
            predecessors.setdefault(successor, []).append(block)
    function.blocks = [block for block in function.blocks if block in predecessors]
    return predecessors


def _resolve(replacements: dict[Value, Value], value: Value) -> Value:
    while value in replacements:
        value = replacements[value]
    return value


def _trivial_phis(function: Function) -> dict[Value, Value]:
    """Maps each phi that merges only one value, besides itself, to that value."""
    replacements: dict[Value, Value] = {}
    phis = [phi for block in function.blocks for phi in block.phis]
    while True:
        for phi in phis:
            merged = {_resolve(replacements, operand) for operand in phi.operands} - {phi}
            if len(merged) == 1:
                replacements[phi] = merged.pop()
        remaining = [phi for phi in phis if phi not in replacements]
        if len(remaining) == len(phis):
            return replacements
        phis = remaining


def _drop_unused(function: Function, replacements: dict[Value, Value]) -> None:
    """Replaces the operands of what is needed, and drops the rest."""
    pending = [instruction for block in function.blocks for instruction in block.instructions
               if instruction.opcode in EFFECTS or "volatile" in instruction.flags
               or instruction is block.instructions[-1]]
    needed = set(pending)
    for instruction in pending:
        instruction.operands = [_resolve(replacements, operand) for operand in instruction.operands]
        for operand in instruction.operands:
            if isinstance(operand, Instruction) and operand not in needed:
                needed.add(operand)
                pending.append(operand)
    for block in function.blocks:
        block.phis = [phi for phi in block.phis if phi in needed]
        block.instructions = [instruction for instruction in block.instructions if instruction in needed]


def _bypass_empty_blocks(function: Function, predecessors: dict[Block, list[Block]]) -> None:
    """Makes critical edges, as an optimiser does, so that phis take values straight from invokes and switches."""
    for block in function.blocks[1:]:
        jump = block.instructions[0]
        if jump.opcode != "br" or jump.operands or len(predecessors[block]) != 1:
            continue
        (source,), (target,) = predecessors[block], jump.targets
        if target in source.successors or source.instructions[-1].opcode == "indirectbr":
            continue
        source.successors[source.successors.index(block)] = target
        for sources in (predecessors[target], *(phi.targets for phi in target.phis)):
            sources[sources.index(block)] = source
        function.blocks.remove(block)
