// Peephole optimisations within a block, once registers and frame offsets are final.
#include "arm/hooks.h"
#include "arm/rules.h"
#include "schedule/adjacent.h"

// How many instructions a search passes over.
enum { WINDOW = 8 };

typedef struct Peephole {
    MachineFunction *machine;
    MachineInstruction *first, *end;
} Peephole;

static Register register_of(const MachineOperand *operand) {
    return (Register)operand->index;
}

static bool is_plain_register(const MachineOperand *flexible) {
    return !flexible_is_number(flexible) && flexible[FLEXIBLE_COUNT].kind == OPERAND_NONE &&
           flexible[FLEXIBLE_AMOUNT].value == 0;
}

static bool is_opaque(const MachineInstruction *instruction) {
    return instruction->properties & (PROPERTY_EFFECTS | PROPERTY_CALLS | PROPERTY_TERMINATOR) ||
           instruction->flags & MACHINE_VOLATILE ||
           (instruction->opcode != MACHINE_DELETED && instruction->opcode < FIRST_TARGET_OPCODE);
}

static bool writes(const Peephole *peephole, const MachineInstruction *instruction, UnitSet units) {
    return units_overlap(machine_units_written(peephole->machine, instruction), units);
}

static bool touches(const Peephole *peephole, const MachineInstruction *instruction,
                    UnitSet units) {
    return writes(peephole, instruction, units) ||
           units_overlap(machine_units_read(peephole->machine, instruction), units);
}

// ---- Flags from arithmetic ----

static void make_set_flags(const Peephole *peephole, MachineInstruction *instruction) {
    instruction->opcode = arm_flag_setting_form(instruction->opcode);
    instruction->properties = machine_info(peephole->machine, instruction)->properties;
}

// The operand that says how an instruction tests the flags, or NULL if it uses the carry.
static MachineOperand *tested_condition(MachineInstruction *reader) {
    if (reader->opcode == I_Bcc)
        return &reader->operands[0];
    return arm_tests_condition(reader->opcode) ? &reader->operands[reader->operand_count - 1]
                                               : NULL;
}

// Whether every reader of a comparison with zero can make do with the N and Z flags, which are all
// that arithmetic sets as the compare would. Rewrites `lt` and `ge` to `mi` and `pl` on the way.
static bool test_only_result(const Peephole *peephole, MachineInstruction *compare) {
    for (MachineInstruction *next = compare + 1; next != peephole->end; next++) {
        if (next->properties & PROPERTY_READS_FLAGS) {
            MachineOperand *condition = tested_condition(next);
            if (!condition)
                return false;
            // Subtracting zero never overflows, so these hold whether the compare stays or not.
            if (condition->value == CONDITION_LT || condition->value == CONDITION_GE)
                condition->value = condition->value == CONDITION_LT ? CONDITION_MI : CONDITION_PL;
            if (condition->value > CONDITION_NE && (condition->value & ~1) != CONDITION_MI)
                return false;
        }
        if (next->properties & PROPERTY_SETS_FLAGS)
            break;
    }
    return true;
}

static bool same_operands(const MachineOperand *a, const MachineOperand *b, unsigned count) {
    for (unsigned i = 0; i < count; i++)
        if (!operands_equal(&a[i], &b[i]))
            return false;
    return true;
}

// Whether the instruction is the operation that the compare does, on the same operands.
static bool computes_comparison(const MachineInstruction *instruction,
                                const MachineInstruction *compare) {
    MachineOpcode wanted = compare->opcode == I_CMP   ? I_SUB
                           : compare->opcode == I_CMN ? I_ADD
                                                      : I_AND;
    return instruction->opcode == wanted &&
           same_operands(instruction->operands + 1, compare->operands, 1 + FLEXIBLE_SIZE);
}

// Whether the instruction can set the flags by the register's value: the register is its result, or
// the source that it copies.
static bool leaves_in(const MachineInstruction *instruction, Register reg) {
    return arm_flag_setting_form(instruction->opcode) &&
           (register_of(&instruction->operands[0]) == reg ||
            (instruction->opcode == I_MOV && is_plain_register(instruction->operands + 1) &&
             register_of(&instruction->operands[1]) == reg));
}

static bool uses_flags(const MachineInstruction *instruction) {
    return instruction->properties & (PROPERTY_SETS_FLAGS | PROPERTY_READS_FLAGS) ||
           is_opaque(instruction);
}

// Drops a cmp, cmn or tst if an instruction before it can set the flags instead.
static void absorb_compare(const Peephole *peephole, MachineInstruction *compare) {
    const MachineOperand *right = compare->operands + 1;
    bool with_zero =
        compare->opcode == I_CMP && flexible_is_number(right) && right[FLEXIBLE_AMOUNT].value == 0;
    UnitSet inputs = machine_units_read(peephole->machine, compare);
    for (MachineInstruction *earlier = compare;
         earlier != peephole->first && compare - earlier < WINDOW;) {
        if (uses_flags(--earlier))
            return;
        bool changes_inputs = writes(peephole, earlier, inputs);
        if ((computes_comparison(earlier, compare) && !changes_inputs) ||
            (with_zero && leaves_in(earlier, register_of(compare->operands)) &&
             test_only_result(peephole, compare))) {
            make_set_flags(peephole, earlier);
            machine_delete(compare);
            return;
        }
        if (changes_inputs)
            return;
    }
}

// ---- Writing the address back ----

static MachineOperand *address_of(const MachineInstruction *access) {
    return access->operands + 1;
}

// Whether it is a load or store at a base plus a number.
static bool is_simple_access(const MachineInstruction *instruction) {
    const MachineOperand *address = address_of(instruction);
    return arm_is_core_access(instruction->opcode) && address[ADDRESS_INDEX].kind == OPERAND_NONE &&
           !(address[ADDRESS_OFFSET].modifier & (ADDRESS_PRE_INDEXED | ADDRESS_POST_INDEXED));
}

static bool is_increment(const MachineInstruction *instruction) {
    const MachineOperand *operands = instruction->operands;
    return (instruction->opcode == I_ADD || instruction->opcode == I_SUB) &&
           operands[0].index == operands[1].index && operands[0].index != REG_SP &&
           flexible_is_number(operands + 2);
}

// Folds an increment of the base into a load or store, by pre- or post-indexing. That works if the
// access is at the base's old value or at its new one. Returns whether it did.
static bool write_back(const Peephole *peephole, MachineInstruction *access,
                       MachineInstruction *increment) {
    Register base = register_of(increment->operands);
    int64_t step = (int32_t)increment->operands[2 + FLEXIBLE_AMOUNT].value;
    step = increment->opcode == I_SUB ? -step : step;
    if (!is_simple_access(access) || register_of(address_of(access)) != base ||
        register_of(access->operands) == base ||
        !mode_reaches(arm_address_mode(access->opcode), step))
        return false;
    int64_t from_old_base = address_of(access)[ADDRESS_OFFSET].value + (increment < access) * step;
    if (from_old_base != 0 && from_old_base != step)
        return false;

    MachineOperand *operands =
        arena_new(peephole->machine->arena, MachineOperand, 2 + ADDRESS_SIZE);
    memcpy(operands, access->operands, (1 + ADDRESS_SIZE) * sizeof *operands);
    operands[1 + ADDRESS_OFFSET].value = step;
    operands[1 + ADDRESS_OFFSET].modifier =
        from_old_base ? ADDRESS_PRE_INDEXED : ADDRESS_POST_INDEXED;
    operands[1 + ADDRESS_SIZE] = operand_fixed(operand_register(base), ROLE_DEFINES, base);
    access->operands = operands;
    access->operand_count++;
    machine_absorb(peephole->machine, access, increment);
    return true;
}

// Merges an increment into the nearest instruction on either side that uses the register.
static void absorb_increment(const Peephole *peephole, MachineInstruction *increment) {
    UnitSet base = machine_units(peephole->machine, register_of(increment->operands));
    for (int direction = -1; direction <= 1; direction += 2) {
        for (int distance = 1; distance <= 4 * WINDOW; distance++) {
            ptrdiff_t position = increment - peephole->first + direction * distance;
            if (position < 0 || position == peephole->end - peephole->first)
                break;
            MachineInstruction *other = peephole->first + position;
            if (is_opaque(other))
                break;
            if (!touches(peephole, other, base))
                continue;
            if (write_back(peephole, other, increment))
                return;
            break;
        }
    }
}

// ---- Two words at once ----

static bool describe(const MachineInstruction *instruction, PlainAccess *access) {
    return (instruction->opcode == I_LDR || instruction->opcode == I_STR) &&
           arm_describe_access(instruction, access) &&
           (address_of(instruction)[ADDRESS_OFFSET].modifier & ADDRESS_ALIGNED);
}

// Uses ldrd or strd if the registers are an even one and the next. Otherwise tries ldm or stm,
// which take any ascending registers, but only four particular offsets.
static bool make_pair(MachineFunction *machine, MachineInstruction *place, const PlainAccess *low,
                      const PlainAccess *high) {
    static const int8_t first_offsets[] = {
        [ORDER_IA] = 0, [ORDER_IB] = 4, [ORDER_DA] = -4, [ORDER_DB] = -8};
    bool is_load = place->opcode == I_LDR;
    uint32_t first = low->value.index, second = high->value.index;
    if ((first - REG_R0) % 2 == 0 && second == first + 1 && second < REG_SP &&
        mode_reaches(MODE_HALF, low->offset)) {
        machine_replace(machine, place, is_load ? I_LDRD : I_STRD, low->value, high->value,
                        low->base, operand_none(), operand_immediate(low->offset));
        return true;
    }
    for (ListOrder order = ORDER_IA; order <= ORDER_DB && first < second; order++) {
        if (first_offsets[order] != low->offset)
            continue;
        UnitSet list = units_union(machine_units(machine, (Register)first),
                                   machine_units(machine, (Register)second));
        machine->origin = place->origin;
        arm_emit_list(machine, is_load ? I_LDM : I_STM,
                      (MachineOperand[]){low->base, operand_immediate(order)}, list, CLASS_GPR,
                      is_load ? ROLE_DEFINES : ROLE_USE);
        *place = array_pop(&machine->emitted);
        return true;
    }
    return false;
}

// ---- Returning ----

// A pop that restores lr can return as well.
static void absorb_return(const Peephole *peephole, MachineInstruction *exit) {
    MachineFunction *machine = peephole->machine;
    MachineInstruction *pop = exit;
    while (pop != peephole->first && (--pop)->opcode == MACHINE_UNWIND)
        continue;
    if (pop->opcode != I_POP || register_of(&pop->operands[pop->operand_count - 1]) != REG_LR)
        return;
    MachineOperand *operands =
        arena_new(machine->arena, MachineOperand, pop->operand_count + exit->operand_count);
    memcpy(operands, pop->operands, pop->operand_count * sizeof *operands);
    for (uint32_t i = 0; i < exit->operand_count; i++)
        operands[pop->operand_count + i] = exit->operands[i];
    exit->operands = operands;
    exit->operand_count += pop->operand_count;
    exit->opcode = I_POP_PC;
    exit->properties = machine_info(machine, exit)->properties;
    for (; pop != exit; pop++)
        machine_delete(pop);
}

void arm_improve_block(MachineFunction *machine, MachineBlock *block) {
    Peephole peephole = {machine, block->instructions,
                         block->instructions + block->instruction_count};
    for_each_instruction (instruction, block) {
        switch (instruction->opcode) {
        case I_CMP:
        case I_CMN:
        case I_TST: absorb_compare(&peephole, instruction); break;
        case I_ADD:
        case I_SUB:
            if (is_increment(instruction))
                absorb_increment(&peephole, instruction);
            break;
        case I_RETURN: absorb_return(&peephole, instruction); break;
        default: break;
        }
    }
    pair_adjacent_accesses(machine, block, &(AccessHooks){describe, make_pair, NULL});
}
