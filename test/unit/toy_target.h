// A toy target, and an empty function of it, for testing passes on code that a test writes itself.
//
// It has four general registers, and four single registers that pair up into two doubles, as ARM's
// do. Every instruction takes four bytes.
#ifndef ISELC_TEST_TOY_TARGET_H
#define ISELC_TEST_TOY_TARGET_H

#include "machine/hardening.h"

#include "fixture.h"

enum { R0 = 1, R1, R2, R3, S0, S1, S2, S3, D0, D1, TOY_REGISTER_COUNT };
enum { TOY_UNIT_COUNT = 8 };
enum { GENERAL, SINGLE, DOUBLE, TOY_CLASS_COUNT };

enum {
    TOY_MOVE = FIRST_TARGET_OPCODE, // to, from, a number of bytes
    TOY_CONSTANT,                   // to, a number
    TOY_NOP,
    TOY_BRANCH, // the value of the flag on which it branches, and an edge or a label
    TOY_JUMP,   // an edge
    TOY_OPCODE_COUNT
};

enum { TOY_SIZE = 4, TOY_REACH = 64 }; // in bytes: of an instruction, and of TOY_BRANCH

#define ONE_UNIT(unit) \
    { .unit_set = {{1U << (unit)}}, .units = {unit}, .unit_count = 1 }
#define TWO_UNITS(unit) \
    { .unit_set = {{3U << (unit)}}, .units = {unit, (unit) + 1}, .unit_count = 2 }

static const RegisterInfo toy_registers[TOY_REGISTER_COUNT] = {
    [R0] = ONE_UNIT(0),  [R1] = ONE_UNIT(1),  [R2] = ONE_UNIT(2), [R3] = ONE_UNIT(3),
    [S0] = ONE_UNIT(4),  [S1] = ONE_UNIT(5),  [S2] = ONE_UNIT(6), [S3] = ONE_UNIT(7),
    [D0] = TWO_UNITS(4), [D1] = TWO_UNITS(6),
};

static const Register toy_order[] = {R0, R1, R2, R3, S0, S1, S2, S3, D0, D1};

static const RegisterClass toy_classes[TOY_CLASS_COUNT] = {
    [GENERAL] = {.order = &toy_order[0],
                 .register_count = 4,
                 .spill_size = 4,
                 .containing = {R0, R1, R2, R3}},
    [SINGLE] = {.order = &toy_order[4],
                .register_count = 4,
                .spill_size = 4,
                .containing = {[4] = S0, S1, S2, S3}},
    [DOUBLE] = {.order = &toy_order[8],
                .register_count = 2,
                .spill_size = 8,
                .containing = {[4] = D0, D0, D1, D1}},
};

static const OperandInfo plain_operands[3];

#define TOY_INSTRUCTION(count, ...) \
    { .operands = plain_operands, .operand_count = (count), __VA_ARGS__ }

static const InstructionInfo toy_instructions[TOY_OPCODE_COUNT] = {
    [MACHINE_LABEL] = TOY_INSTRUCTION(1, .size = 0),
    [TOY_MOVE] = TOY_INSTRUCTION(3, .size = TOY_SIZE),
    [TOY_CONSTANT] = TOY_INSTRUCTION(2, .size = TOY_SIZE),
    [TOY_NOP] = TOY_INSTRUCTION(0, .size = TOY_SIZE),
    [TOY_BRANCH] = TOY_INSTRUCTION(2, .size = TOY_SIZE, .reach = TOY_REACH),
    [TOY_JUMP] = TOY_INSTRUCTION(1, .size = TOY_SIZE),
};

static const TargetTables toy_tables = {.registers = toy_registers,
                                        .classes = toy_classes,
                                        .instructions = toy_instructions,
                                        .least_reach = TOY_REACH,
                                        .register_count = TOY_REGISTER_COUNT,
                                        .unit_count = TOY_UNIT_COUNT,
                                        .class_count = TOY_CLASS_COUNT,
                                        .instruction_count = TOY_OPCODE_COUNT};

static inline void toy_emit_move(MachineFunction *machine, ClassId class_id, MachineOperand to,
                                 MachineOperand from) {
    machine_emit(machine, TOY_MOVE, to, from, operand_immediate(toy_classes[class_id].spill_size));
}

static inline void toy_invert_branch(MachineInstruction *branch) {
    branch->operands[0].value = !branch->operands[0].value;
}

// It has no blocks yet, and every optimisation applies to it.
static inline MachineFunction *toy_function(void) {
    static const CodeHooks code = {
        .jump_opcode = TOY_JUMP, .invert_branch = toy_invert_branch, .emit_move = toy_emit_move};
    static const InstructionSet isa = {.tables = &toy_tables, .code = &code};
    static const Abi abi = {.layout.stack_alignment = 8};
    static const Hardening hardening = {.slot_alignment = 8};
    static const Hardening *hardenings[] = {&hardening};
    static const Compilation compilation = {.hardening = hardenings};
    static const Global global;
    MachineFunction machine = {.arena = &arena,
                               .compilation = &compilation,
                               .isa = &isa,
                               .abi = &abi,
                               .tables = &toy_tables,
                               .global = &global,
                               .optimizations = OPTIMIZE_ALL};
    return arena_copy(&arena, MachineFunction, &machine, 1);
}

#endif
