"""Prints functions as LLVM IR. They keep the blanks that targets.py fills in."""

from .lanes import POISON, Lane
from .model import (POINTER, VOID, Assembly, Block, BlockAddress, Constant, Function, GlobalAddress, GlobalVariable,
                    Instruction, Parameter, Routine, Signature, Type, Value)
from .operations import CASTS, OPERATIONS, float_bits, float_value, signed

_ESCAPES = [chr(byte) if bytes([byte]).isalnum() else f"\\{byte:02X}" for byte in range(256)]


def string(data: bytes) -> str:
    return f'[{len(data)} x i8] c"{"".join(map(_ESCAPES.__getitem__, data))}"'


def _words(*words: object) -> str:
    return " ".join([str(word) for word in words if word])


def _lane(type: Type, lane: Lane) -> str:
    if not isinstance(lane, int):
        return "poison" if lane is POISON else "undef"
    if type == POINTER:
        return "null"
    if type.is_float:
        return f"0x{float_bits(64, float_value(type.width, lane)):016X}"
    return ("false", "true")[lane] if type.width == 1 else str(signed(type.width, lane))


def _constant(type: Type, lanes: list[str]) -> str:
    if len(set(lanes)) > 1:
        return f"<{', '.join(f'{type.element} {lane}' for lane in lanes)}>"
    return f"splat ({type.element} {lanes[0]})" if type.lanes and lanes[0] not in ("undef", "poison") else lanes[0]


def _parameter_types(signature: Signature) -> list[str]:
    return [str(parameter.type) for parameter in signature.parameters] + ["..."] * signature.is_variadic


def declaration(routine: Routine) -> str:
    parameters = ", ".join(_parameter_types(routine.signature))
    return _words("declare", routine.signature.result.type, f"@{routine.name}({parameters})", routine.attributes,
                  not routine.may_throw and "nounwind")


def global_definition(variable: GlobalVariable) -> str:
    if variable.contents:
        return f"@{variable.name} = private unnamed_addr constant {string(variable.contents)}"
    return _words(f"@{variable.name} =", variable.linkage, "global", variable.shape, "zeroinitializer")


def definition(function: Function) -> str:
    return _Printer(function).text()


class _Printer:
    def __init__(self, function: Function) -> None:
        self.function = function
        results = [instruction for block in function.blocks for instruction in block.phis + block.instructions
                   if instruction.type != VOID]
        self.names: dict[Value | Block, str] = {
            **{parameter: f"%p{index}" for index, parameter in enumerate(function.signature.parameters)},
            **{block: f"%{block.role}{index}" for index, block in enumerate(function.blocks)},
            **{result: f"%v{index}" for index, result in enumerate(results)}}

    def text(self) -> str:
        function, signature = self.function, self.function.signature
        parameters = [self.argument(parameter, parameter) for parameter in signature.parameters]
        parameters += ["..."] * signature.is_variadic
        has_pad = any(block.instructions[0].opcode == "landingpad" for block in function.blocks)
        lines = [_words("define", function.linkage, signature.convention, signature.result.attribute,
                        signature.result.type, f"@{function.name}({', '.join(parameters)})", *function.attributes,
                        not function.may_throw and "nounwind",
                        has_pad and "personality ptr @__gxx_personality_v0", "{")]
        for block in function.blocks:
            lines.append(f"{self.names[block][1:]}:")
            for instruction in block.phis + block.instructions:
                result = "" if instruction.type == VOID else f"{self.names[instruction]} = "
                lines.append(f"  {result}{self.instruction(instruction)}{instruction.suffix}")
        return "\n".join(lines) + "\n}\n"

    def name(self, value: Value) -> str:
        if value in self.names:
            return self.names[value]
        match value:
            case Constant():
                return _constant(value.type, [_lane(value.type, lane) for lane in value.lanes])
            case GlobalAddress(offset=0) | Function() | Routine():
                return f"@{value.name}"
            case GlobalAddress():
                return f"getelementptr (i8, ptr @{value.name}, i32 {value.offset})"
            case BlockAddress():
                return f"blockaddress(@{self.function.name}, {self.names[value.block]})"
            case Assembly():
                return _words("asm", value.has_side_effects and "sideeffect",
                              f'"{value.template}", "{",".join(value.constraints)}"')
        raise AssertionError(value)

    def typed(self, *values: Value) -> str:
        return ", ".join([f"{value.type} {self.name(value)}" for value in values])

    def labels(self, *blocks: Block) -> str:
        return ", ".join([f"label {self.names[block]}" for block in blocks])

    def argument(self, value: Value, parameter: Parameter) -> str:
        return _words(value.type, parameter.attribute, self.name(value))

    def call(self, instruction: Instruction) -> str:
        signature, (callee, *arguments) = instruction.detail, instruction.operands
        fixed = list(map(self.argument, arguments, signature.parameters))
        listed = ", ".join(fixed + [self.typed(argument) for argument in arguments[len(fixed):]])
        return _words(*instruction.flags, instruction.opcode, signature.convention, signature.result.attribute,
                      instruction.type, signature.is_variadic and f"({', '.join(_parameter_types(signature))})",
                      f"{self.name(callee)}({listed})")

    def instruction(self, instruction: Instruction) -> str:
        opcode, type = instruction.opcode, instruction.type
        operands, targets = instruction.operands, instruction.targets
        head = _words(opcode, *instruction.flags)
        if opcode.startswith("llvm."):
            return f"call {type} @{opcode}({self.typed(*operands)})"
        if opcode in CASTS or opcode == "bitcast":
            return f"{head} {self.typed(*operands)} to {type}"
        if opcode in OPERATIONS:
            name, *predicate = opcode.split()
            return _words(name, *instruction.flags, *predicate, operands[0].type, ", ".join(map(self.name, operands)))
        match opcode:
            case "phi":
                edges = [f"[ {self.name(value)}, {self.names[source]} ]" for value, source in zip(operands, targets)]
                return f"phi {type} {', '.join(edges)}"
            case "load" | "load atomic":
                return f"{head} {type}, {self.typed(*operands)}"
            case "getelementptr" | "alloca":
                return f"{head} {instruction.detail}, {self.typed(*operands)}"
            case "br":
                return _words("br", operands and f"{self.typed(*operands)},", self.labels(*targets))
            case "call":
                return self.call(instruction)
            case "invoke":
                return f"{self.call(instruction)} to {self.labels(targets[0])} unwind {self.labels(targets[1])}"
            case "callbr":
                return f"{self.call(instruction)} to {self.labels(targets[0])} [{self.labels(*targets[1:])}]"
            case "switch":
                cases = [f"{self.typed(case)}, {self.labels(block)}" for case, block in zip(operands[1:], targets[1:])]
                return f"switch {self.typed(operands[0])}, {self.labels(targets[0])} [ {'  '.join(cases)} ]"
            case "indirectbr":
                return f"indirectbr {self.typed(*operands)}, [{self.labels(*targets)}]"
            case "ret":
                return f"ret {self.typed(*operands) or 'void'}"
            case "extractvalue":
                return f"extractvalue {self.typed(*operands)}, {instruction.detail}"
            case "insertvalue":
                return f"insertvalue {self.typed(*operands)}, {instruction.detail}"
            case "va_arg":
                return f"va_arg {self.typed(*operands)}, {type}"
            case "landingpad":
                return f"landingpad {type}"
        return _words(head, instruction.detail, self.typed(*operands))
