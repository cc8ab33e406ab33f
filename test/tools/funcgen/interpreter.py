"""The oracle: runs a function as the LangRef says, or raises UndefinedBehavior."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import reduce

from . import memory
from .lanes import POISON, Lane, Lanes, UndefinedBehavior, defined, freeze, regroup, select
from .memory import Allocation, Pointer
from .model import (I8, I32, I64, Assembly, Block, BlockAddress, Constant, Function, GlobalAddress, GlobalVariable,
                    Instruction, Routine, Value)
from .operations import OPERATIONS, apply, holds, signed
from .routines import EXCEPTION_OFFSET, FILLER, GLOBAL_SIZES, RESULT_OFFSET, WINDOW

MOST_BLOCKS = 400  # that one run may enter


class TooLong(Exception):
    """The run would cost more than it is worth."""


@dataclass
class Throw(Exception):
    value: Lanes


@dataclass
class LongJump(Exception):
    frame: "Frame"
    block: Block
    position: int  # of the call of setjmp


@dataclass(eq=False)
class Frame:
    values: dict[Value, Lanes]
    variadic_arguments: list[Lanes]
    block: Block
    position: int = 0
    allocations: list[Allocation] = field(default_factory=list)
    exception: Lanes = ()

    def release(self, kept: int = 0) -> None:
        while len(self.allocations) > kept:
            self.allocations.pop().is_alive = False

    def allocate(self, size: int) -> Pointer:
        self.allocations.append(Allocation(size))
        return Pointer(self.allocations[-1])


def outcome(function: Function, window: bytes, arguments: list[int], size: int) -> Lanes:
    """Does what the driver in runtime.cpp does, and returns the first `size` bytes of @memory."""
    interpreter = Interpreter()
    start = Pointer(interpreter.globals["memory"])
    memory.store(start, I8.with_lanes(size), tuple(window.ljust(size, bytes([FILLER]))))
    try:
        result = interpreter.run(function, [*((number,) for number in arguments), (start,)])
        memory.store(start._replace(offset=RESULT_OFFSET), I64, result)
    except Throw as throw:
        memory.store(start._replace(offset=EXCEPTION_OFFSET), I32, throw.value)
    return tuple(store.bytes[index] for store, index in memory.read(start, size))


class Interpreter:
    def __init__(self) -> None:
        self.globals = {name: Allocation(size) for name, size in GLOBAL_SIZES.items()}
        self.jump_buffers: dict[Lane, LongJump] = {}
        self.argument_lists: dict[Lane, Iterator[Lanes]] = {}
        self.blocks_entered = 0

    def value_of(self, frame: Frame, value: Value) -> Lanes:
        if value in frame.values:
            return frame.values[value]
        match value:
            case Constant(): return value.lanes
            case GlobalVariable() if value.name not in self.globals:
                start = Pointer(self.globals.setdefault(value.name, Allocation(value.shape.size)))
                if value.contents:
                    memory.store(start, I8.with_lanes(len(value.contents)), tuple(value.contents))
                return (start,)
            case GlobalAddress(): return (Pointer(self.globals[value.name], value.offset),)
            case BlockAddress(): return (value.block,)
            case Function() | Routine() | Assembly(): return (value,)
        raise AssertionError(f"{value} is used before it is defined")

    # ---- Control ----

    def run(self, function: Function, arguments: list[Lanes]) -> Lanes:
        parameters = function.signature.parameters
        frame = Frame(dict(zip(parameters, arguments)), arguments[len(parameters):], function.blocks[0])
        for parameter in parameters:
            if parameter.copied_size:
                copy = frame.allocate(parameter.copied_size)
                memory.write(copy, memory.read(frame.values[parameter][0], parameter.copied_size))
                frame.values[parameter] = (copy,)
        try:
            return self.run_frame(frame)
        finally:
            frame.release()

    def run_frame(self, frame: Frame) -> Lanes:
        while True:
            instruction = frame.block.instructions[frame.position]
            operands = [self.value_of(frame, operand) for operand in instruction.operands]
            if instruction.opcode == "ret":
                return operands[0] if operands else ()
            try:
                if instruction.targets:
                    self.enter(frame, self.successor(frame, instruction, operands))
                    continue
                frame.values[instruction] = self.execute(frame, instruction, operands)
            except LongJump as jump:
                if jump.frame is not frame:
                    raise
                frame.block, frame.position = jump.block, jump.position
                frame.values[jump.block.instructions[jump.position]] = (1,)
            frame.position += 1

    def enter(self, frame: Frame, block: Block) -> None:
        self.blocks_entered += 1
        if self.blocks_entered > MOST_BLOCKS:
            raise TooLong
        frame.values.update([(phi, self.value_of(frame, phi.operands[phi.targets.index(frame.block)]))
                             for phi in block.phis])
        frame.block, frame.position = block, 0

    def successor(self, frame: Frame, instruction: Instruction, operands: list[Lanes]) -> Block:
        targets = instruction.targets
        match instruction.opcode:
            case "br":
                return targets[1 - defined(operands[0][0]) if operands else 0]
            case "switch":
                cases = {case: target for (case,), target in zip(operands[1:], targets[1:])}
                return cases.get(defined(operands[0][0]), targets[0])
            case "indirectbr":
                if operands[0][0] not in targets:
                    raise UndefinedBehavior("a jump to an undefined address")
                return operands[0][0]
            case "callbr":
                frame.values[instruction] = self.call(frame, operands)
                return targets[instruction.operands[0].jumps_to]
            case "invoke":
                try:
                    frame.values[instruction] = self.call(frame, operands)
                except Throw as throw:
                    frame.exception = throw.value
                    return targets[1]
                return targets[0]
        raise AssertionError(instruction.opcode)

    # ---- Instructions ----

    def execute(self, frame: Frame, instruction: Instruction, operands: list[Lanes]) -> Lanes:
        opcode, type = instruction.opcode, instruction.type
        if opcode in OPERATIONS:
            return _lanewise(instruction, operands)
        match opcode, *operands:
            case "load" | "load atomic", (pointer,):
                return memory.load(pointer, type)
            case "store" | "store atomic", value, (pointer,):
                memory.store(pointer, instruction.operands[0].type, value)
            case "call", *_:
                return self.call(frame, operands)
            case "getelementptr", (pointer,), (index,):
                if not isinstance(pointer, Pointer) or not isinstance(index, int):
                    return (POISON,)
                distance = signed(instruction.operands[1].type.width, index) * instruction.detail.size
                return (pointer._replace(offset=pointer.offset + distance),)
            case "getelementptr", (pointer,), (0,), (index,):
                offsets = instruction.detail.offsets
                if not isinstance(pointer, Pointer) or index not in range(len(offsets)):
                    return (POISON,)
                return (pointer._replace(offset=pointer.offset + offsets[index]),)
            case "alloca", (count,):
                return (frame.allocate(defined(count) * instruction.detail.size),)
            case "atomicrmw", (pointer,), value:
                old, operation = memory.load(pointer, type), _ATOMIC_OPERATIONS[instruction.detail]
                new = (apply(operation, type.width, type.width, old + value),) if operation else value
                memory.store(pointer, type, new)
                return old
            case "cmpxchg", (pointer,), (wanted,), new:
                old = memory.load(pointer, instruction.operands[1].type)
                is_equal = defined(old[0]) == defined(wanted)
                memory.store(pointer, instruction.operands[1].type, new if is_equal else old)
                return old, (int(is_equal),)
            case "va_arg", (argument_list,):
                return next(self.argument_lists[argument_list])
            case ("landingpad",):
                return frame.exception, (POISON,)  # The thrown number stands for the pointer to it.
            case "resume", (value, _):
                raise Throw(value)
            case ("unreachable",):
                raise UndefinedBehavior("unreachable is reached")
            case ("fence",):
                pass
            case _:
                return _compute(instruction, operands)
        return ()

    # ---- Calls ----

    def call(self, frame: Frame, operands: list[Lanes]) -> Lanes:
        (callee,), *arguments = operands
        match callee:
            case Function():
                return self.run(callee, arguments)
            case Routine():
                return self.call_routine(frame, callee.name, [lane for lane, in arguments])
            case Assembly(stores=True):
                memory.store(arguments[0][0], I32, arguments[1])
                return ()
        count = sum(constraint.startswith("=") and "*" not in constraint for constraint in callee.constraints)
        return arguments[0] if count == 1 else tuple(arguments[:count])

    def call_routine(self, frame: Frame, name: str, arguments: list[Lane]) -> Lanes:
        match name, *arguments:
            case "churn", number:
                return (apply("mul", 32, 32, (number, 3)),)
            case "slide", pointer:
                memory.write(pointer, memory.read(pointer, WINDOW)[1:])
            case "throw_if", condition, number:
                if defined(condition):
                    raise Throw((number,))
            case "caught", number:
                return (number,)
            case "_setjmp", buffer:
                self.jump_buffers[buffer] = LongJump(frame, frame.block, frame.position)
                return (0,)
            case "jump_if", condition, buffer:
                if defined(condition):
                    raise self.jump_buffers[buffer]
            case "_longjmp", buffer, 1:
                raise self.jump_buffers[buffer]
            case "llvm.va_start.p0", argument_list:
                self.argument_lists[argument_list] = iter(frame.variadic_arguments)
            case "next_i32" | "next_i64" | "next_double", argument_list:
                return next(self.argument_lists[argument_list])
            case "llvm.va_end.p0", argument_list:
                del self.argument_lists[argument_list]
            case "llvm.lifetime.start.p0" | "llvm.lifetime.end.p0", Pointer(allocation):
                allocation.contents.clear()
                allocation.is_alive = "start" in name
            case ("llvm.stacksave.p0",):
                return (len(frame.allocations),)
            case "llvm.stackrestore.p0", count:
                frame.release(count)
            case "llvm.memset.p0.i32", pointer, byte, size, _:
                memory.write(pointer, [(memory.Store(I8, (byte,)), 0)] * defined(size))
            case "llvm.memcpy.p0.p0.i32" | "llvm.memmove.p0.p0.i32", pointer, source, size, _:
                memory.write(pointer, memory.read(source, defined(size)))
            case _:
                raise AssertionError(name)
        return ()


_ATOMIC_OPERATIONS = {"xchg": None, "add": "add", "sub": "sub", "and": "and", "or": "or", "xor": "xor",
                      "min": "llvm.smin", "max": "llvm.smax", "umin": "llvm.umin", "umax": "llvm.umax"}


def _lanewise(instruction: Instruction, operands: list[Lanes]) -> Lanes:
    """Striking out a flag leaves the earlier runs as they were, since the flag held in them."""
    operation = instruction.opcode, instruction.operands[0].type.width, instruction.type.width
    results = []
    for lanes in zip(*operands):
        result = apply(*operation, lanes)
        for flag in [flag for flag in instruction.flags if not holds(flag, *operation, lanes)]:
            if instruction.flags_are_guesses:
                instruction.flags.remove(flag)
            else:
                result = POISON
        results.append(result)
    return tuple(results)


def _overflows(opcode: str, flag: str, width: int, lanes: Lanes) -> Lane:
    return int(not holds(flag, opcode, width, width, lanes)) if all(isinstance(n, int) for n in lanes) else POISON


def _compute(instruction: Instruction, operands: list[Lanes]) -> Lanes:
    """The pure operations that do not simply work lane by lane."""
    type, width = instruction.type, instruction.operands[0].type.width
    match instruction.opcode.split("."), *operands:
        case ["select"], condition, if_true, if_false:
            return tuple(map(select, condition * (type.count // len(condition)), if_true, if_false))
        case ["freeze"], value:
            return tuple(freeze(lane, width) for lane in value)
        case ["bitcast"], value:
            return regroup(value, width, type.width)
        case ["extractvalue"], members:
            return members[instruction.detail]
        case ["insertvalue"], members, member:
            return members[:instruction.detail] + (member,) + members[instruction.detail + 1:]
        case ["extractelement"], vector, (index,):
            return (vector[index] if index in range(len(vector)) else POISON,)
        case ["insertelement"], vector, element, (index,):
            is_within = index in range(len(vector))
            return vector[:index] + element + vector[index + 1:] if is_within else (POISON,) * len(vector)
        case ["shufflevector"], first, second, mask:
            return tuple(POISON if index is POISON else (first + second)[index] for index in mask)
        case ["llvm", "vector", "reduce", name], vector:
            return (reduce(lambda *pair: apply(name, width, width, pair), vector),)
        case ["llvm", name, "with", "overflow"], a, b:
            opcode, flag = name[1:], f"n{name[0]}w"
            return (tuple(apply(opcode, width, width, pair) for pair in zip(a, b)),
                    tuple(_overflows(opcode, flag, width, pair) for pair in zip(a, b)))
    raise AssertionError(instruction.opcode)
