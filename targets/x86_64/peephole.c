// Peephole optimisations within a block, once registers are known: reusing flags, and choosing the
// shortest instruction.
#include "x86_64/peephole.h"

static bool is_zero(const MachineOperand *operand) {
    return operand->kind == OPERAND_IMMEDIATE && operand->value == 0;
}

// ---- Tests against zero ----

// An instruction that sets the zero and sign flags by its result.
typedef struct FlagsOfResult {
    MachineOpcode test;  // of the same width
    bool sets_all_alike; // the other flags too are as the test leaves them
} FlagsOfResult;

#define IN_BOTH_WIDTHS(name, form, all) \
    [I_##name##32##form] = {I_CMP_ZERO32, all}, [I_##name##64##form] = {I_CMP_ZERO64, all}
#define IN_EVERY_FORM(name, all) \
    IN_BOTH_WIDTHS(name, , all), IN_BOTH_WIDTHS(name, i, all), IN_BOTH_WIDTHS(name, m, all)

static FlagsOfResult flags_of_result(const MachineInstruction *setter) {
    static const FlagsOfResult table[] = {
        IN_EVERY_FORM(AND, true),      IN_EVERY_FORM(OR, true),       IN_EVERY_FORM(XOR, true),
        IN_EVERY_FORM(ADD, false),     IN_EVERY_FORM(SUB, false),     IN_BOTH_WIDTHS(NEG, , false),
        IN_BOTH_WIDTHS(SHL, i, false), IN_BOTH_WIDTHS(SHR, i, false), IN_BOTH_WIDTHS(SAR, i, false),
    };
    if (setter->opcode >= COUNT_OF(table))
        return (FlagsOfResult){0, false};
    FlagsOfResult flags = table[setter->opcode];
    // A shift by zero leaves the flags alone.
    if (flags.test && setter->operand_count == 3 && is_zero(&setter->operands[2]))
        flags.test = 0;
    return flags;
}

static bool needs_only_zero_or_sign(const MachineInstruction *reader) {
    for_each_operand (operand, reader)
        if (operand->modifier == MODIFIER_CONDITION)
            return (operand->value & ~1) == CONDITION_E || (operand->value & ~1) == CONDITION_S;
    return false;
}

static bool readers_need_only_zero_or_sign(const MachineBlock *block,
                                           const MachineInstruction *setter) {
    const MachineInstruction *end = block->instructions + block->instruction_count;
    for (const MachineInstruction *next = setter + 1; next != end; next++) {
        if ((next->properties & PROPERTY_READS_FLAGS) && !needs_only_zero_or_sign(next))
            return false;
        if (next->properties & PROPERTY_SETS_FLAGS)
            break;
    }
    return true;
}

// Whether the register, at `end`, holds the result of `setter` or a copy of it.
static bool holds_result(const MachineFunction *machine, const MachineInstruction *setter,
                         const MachineInstruction *end, Register reg) {
    for (const MachineInstruction *between = end - 1; between != setter; between--) {
        if (between->opcode == I_MOV64 && between->operands[0].index == reg)
            reg = (Register)between->operands[1].index;
        else if (units_overlap(machine_units_written(machine, between),
                               machine_units(machine, reg)))
            return false;
    }
    return operand_is_register(&setter->operands[0], reg);
}

static bool is_needless_test(const MachineFunction *machine, const MachineBlock *block,
                             MachineInstruction *test) {
    const MachineInstruction *setter = flags_setter(block, test);
    if (!setter)
        return false;
    FlagsOfResult flags = flags_of_result(setter);
    return flags.test == test->opcode &&
           holds_result(machine, setter, test, (Register)test->operands[0].index) &&
           (flags.sets_all_alike || readers_need_only_zero_or_sign(block, test));
}

// ---- Shorter instructions ----

// The copy that gives a two-address instruction its first operand, if it comes just before.
static MachineInstruction *copy_before(const MachineBlock *block, MachineInstruction *instruction) {
    if (instruction == block->instructions || instruction[-1].opcode != I_MOV64 ||
        !operands_share_place(&instruction[-1].operands[0], &instruction->operands[0]))
        return NULL;
    return instruction - 1;
}

// Replaces a copy followed by an addition, or by a small shift, with one `lea`. The flags must be
// dead.
static bool merge_into_lea(MachineFunction *machine, MachineInstruction *copy,
                           MachineInstruction *sum) {
    if (sum->operand_count < 3)
        return false;
    MachineOpcode opcode = sum->opcode;
    MachineOperand result = sum->operands[0], other = sum->operands[2];
    MachineOperand base = copy->operands[1], index = operand_none();
    int64_t scale = 1, offset = 0;
    if (IS(opcode, ADD, )) {
        index = operands_share_place(&other, &result) ? base : other;
    } else if (IS(opcode, ADD, i)) {
        offset = other.value;
    } else if (IS(opcode, SUB, i) && other.value != INT32_MIN) {
        offset = -other.value;
    } else if (IS(opcode, SHL, i) && other.value <= 3) {
        SWAP(base, index);
        scale = 1 << other.value;
    } else {
        return false;
    }
    if (operand_is_register(&index, REG_RSP))
        return false;
    bool is_wide = flags_of_result(sum).test != I_CMP_ZERO32;
    machine_replace(machine, sum, is_wide ? I_LEA64 : I_LEA32, result, base, index,
                    operand_immediate(scale), operand_immediate(offset));
    machine_delete(copy);
    return true;
}

// Whether the register is overwritten soon after the instruction, before anything reads it or can
// leave the block.
static bool is_dead_after(const MachineFunction *machine, const MachineBlock *block,
                          const MachineInstruction *instruction, Register reg) {
    const MachineInstruction *end = block->instructions + block->instruction_count;
    UnitSet units = machine_units(machine, reg);
    for (const MachineInstruction *next = instruction + 1;
         next != end && next - instruction <= WINDOW; next++) {
        if ((next->opcode < FIRST_TARGET_OPCODE && next->opcode != MACHINE_DELETED) ||
            (next->properties & (PROPERTY_CALLS | PROPERTY_EFFECTS)) ||
            units_overlap(units, machine_units_read(machine, next)))
            return false;
        if (units_overlap(units, machine_units_written(machine, next)))
            return true;
    }
    return false;
}

// Replaces an addition whose result is only copied, by a `lea` that gives it in the copy's place.
// The flags must be dead.
static void add_into_copy(MachineFunction *machine, const MachineBlock *block,
                          MachineInstruction *sum) {
    MachineInstruction *copy = sum + 1;
    MachineOperand own = sum->operands[0], other = sum->operands[2];
    if ((copy->opcode != I_MOV64 && (copy->opcode != I_MOV32 || sum->opcode != I_ADD32)) ||
        !operands_share_place(&copy->operands[1], &own) || operand_is_register(&own, REG_RSP) ||
        machine_is_reserved(machine, (Register)copy->operands[0].index) ||
        !is_dead_after(machine, block, copy, (Register)own.index))
        return;
    machine_replace(machine, sum, sum->opcode == I_ADD64 ? I_LEA64 : I_LEA32, copy->operands[0],
                    other, own, operand_immediate(1), operand_immediate(0));
    machine_delete(copy);
}

// Turns an addition of 1 or -1 into `inc` or `dec`. Those leave the carry flag alone, so it must
// not be read.
static void shorten_step(MachineFunction *machine, MachineInstruction *instruction) {
    MachineOperand result = instruction->operands[0];
    int64_t step = instruction->operands[2].value;
    bool is_wide = instruction->opcode == I_ADD64i;
    if (step == 1)
        machine_replace(machine, instruction, is_wide ? I_INC64 : I_INC32, result, result);
    else if (step == -1)
        machine_replace(machine, instruction, is_wide ? I_DEC64 : I_DEC32, result, result);
}

// `xor` is the best way to clear a register, but it sets the flags. If those are live at `clear`,
// this tries to move it up before the instruction that sets them, and returns whether it could.
static bool clear_before_setter(MachineFunction *machine, const MachineBlock *block,
                                MachineInstruction *clear) {
    MachineInstruction *setter = flags_setter(block, clear);
    if (!setter || (setter->properties & (PROPERTY_READS_FLAGS | PROPERTY_EFFECTS)))
        return false;
    UnitSet cleared = machine_units(machine, (Register)clear->operands[0].index);
    for (const MachineInstruction *passed = setter; passed != clear; passed++)
        if (passed->opcode == MACHINE_UNWIND || passed->opcode == MACHINE_LABEL ||
            units_overlap(cleared, units_union(machine_units_read(machine, passed),
                                               machine_units_written(machine, passed))))
            return false;
    MachineInstruction moved = *clear;
    memmove(setter + 1, setter, (size_t)(clear - setter) * sizeof *setter);
    *setter = moved;
    return true;
}

static void shorten(MachineFunction *machine, const MachineBlock *block,
                    MachineInstruction *instruction, bool flags_are_live) {
    MachineOpcode opcode = instruction->opcode;
    if (opcode == I_MOV32i && !flags_are_live && is_zero(&instruction->operands[1]))
        machine_replace(machine, instruction, I_CLEAR, instruction->operands[0]);
    FlagsOfResult flags = flags_of_result(instruction);
    if (!flags.test)
        return;
    MachineInstruction *copy = copy_before(block, instruction);
    if (copy && !flags_are_live && merge_into_lea(machine, copy, instruction))
        return;
    // A 32-bit instruction needs only 32 bits copied, unless it may use the register in an address.
    if (copy && flags.test == I_CMP_ZERO32 && !(instruction->properties & PROPERTY_LOADS))
        copy->opcode = I_MOV32;
    if (IS(opcode, ADD, i) &&
        (!flags_are_live || readers_need_only_zero_or_sign(block, instruction)))
        shorten_step(machine, instruction);
    else if (IS(opcode, ADD, ) && !flags_are_live && !copy)
        add_into_copy(machine, block, instruction);
}

void x86_64_improve_after_allocation(MachineFunction *machine, MachineBlock *block) {
    if (UNLIKELY(machine->features & FEATURE_AVX512VL))
        x86_64_shorten_evex(block);
    for_each_instruction (instruction, block)
        if (IS(instruction->opcode, CMP_ZERO, ) && is_needless_test(machine, block, instruction))
            machine_delete(instruction);

    bool flags_are_live = false;
    for (uint32_t i = block->instruction_count; i-- > 0;) {
        MachineInstruction *instruction = &block->instructions[i];
        while (flags_are_live && instruction->opcode == I_MOV32i &&
               is_zero(&instruction->operands[1]) &&
               clear_before_setter(machine, block, instruction))
            continue;
        shorten(machine, block, instruction, flags_are_live);
        if (instruction->properties & (PROPERTY_SETS_FLAGS | PROPERTY_READS_FLAGS))
            flags_are_live = instruction->properties & PROPERTY_READS_FLAGS;
    }
}
