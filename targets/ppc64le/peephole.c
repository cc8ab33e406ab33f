// Peephole optimisations after allocation: record forms, which save a compare, and update forms,
// which save an addition.
#include "ppc64le/hooks.h"
#include "schedule/adjacent.h"

// How many instructions a search looks back over.
enum { WINDOW = 8 };

// ---- Record forms ----

static const MachineOpcode record_forms[] = {
    [I_ADD] = I_ADD_RECORD,
    [I_SUB] = I_SUB_RECORD,
    [I_ADDI] = I_ADDI_RECORD,
    [I_NEG] = I_NEG_RECORD,
    [I_MR] = I_MR_RECORD,
    [I_AND] = I_AND_RECORD,
    [I_ANDC] = I_ANDC_RECORD,
    [I_OR] = I_OR_RECORD,
    [I_XOR] = I_XOR_RECORD,
    [I_SLW] = I_SLW_RECORD,
    [I_SRW] = I_SRW_RECORD,
    [I_SLD] = I_SLD_RECORD,
    [I_SRD] = I_SRD_RECORD,
    [I_SRAWI] = I_SRAWI_RECORD,
    [I_SRADI] = I_SRADI_RECORD,
    [I_EXTSB] = I_EXTSB_RECORD,
    [I_EXTSH] = I_EXTSH_RECORD,
    [I_EXTSW] = I_EXTSW_RECORD,
    [I_RLWINM] = I_RLWINM_RECORD,
    [I_RLDICL] = I_RLDICL_RECORD,
    [I_RLDICR] = I_RLDICR_RECORD,
    [I_RLDIC] = I_RLDIC_RECORD,
    [I_ANDI] = I_ANDI,
    [I_ANDIS] = I_ANDIS,
};

// Whether comparing all 64 bits of the instruction's result with zero does the compare's work.
static bool records_same(const MachineInstruction *instruction, MachineOpcode compare) {
    if (compare == I_CMPDI)
        return true;
    // A record form never finds a zero-extended word negative. So the word's sign bit must be known
    // to be clear too, unless only equality matters.
    int64_t spare_bits = compare == I_TESTW ? 0 : 1;
    const MachineOperand *operands = instruction->operands;
    switch (instruction->opcode) {
    case I_EXTSB:
    case I_EXTSH:
    case I_EXTSW:
    case I_SRAWI:
    case I_ANDI: return true;
    case I_SLW:
    case I_SRW:
    case I_ANDIS: return spare_bits == 0;
    case I_RLWINM: return operands[3].value >= spare_bits && operands[3].value <= operands[4].value;
    case I_RLDICL: return operands[3].value >= 32 + spare_bits;
    default: return false;
    }
}

static bool compares_with_zero(const MachineInstruction *compare) {
    bool is_signed = compare->opcode == I_CMPDI || compare->opcode == I_CMPWI;
    return (compare->opcode == I_TESTW || (is_signed && compare->operands[2].value == 0)) &&
           operand_is_register(&compare->operands[0], REG_CR0);
}

static bool make_record(MachineFunction *machine, const MachineBlock *block,
                        MachineInstruction *instruction, MachineOpcode compare) {
    MachineOpcode record =
        instruction->opcode < COUNT_OF(record_forms) ? record_forms[instruction->opcode] : 0;
    if (!record || !records_same(instruction, compare))
        return false;
    if (record == instruction->opcode)
        return true;
    if (record == I_ADDI_RECORD && machine_flags_live_after(block, instruction))
        return false;
    MachineOperand operands[6] = {instruction->operands[0], operand_register(REG_CR0)};
    memcpy(operands + 2, instruction->operands + 1,
           (instruction->operand_count - 1) * sizeof *operands);
    machine_replace_with(machine, instruction, record, operands);
    return true;
}

// An output of inline assembly in cr0 is read by its number, so no operand names the register.
static bool reads_output_in_cr0(const MachineInstruction *instruction) {
    return (instruction->opcode == I_GET_FIELD || instruction->opcode == I_GET_BIT) &&
           instruction->operands[1].value == 0;
}

// Removes a comparison with zero, if the instruction that computed or copied the value has a record
// form, which sets cr0 by its result.
static void fold_compare(MachineFunction *machine, MachineBlock *block,
                         MachineInstruction *compare) {
    Register reg = (Register)compare->operands[1].index;
    UnitSet value = machine_units(machine, reg), field = machine_units(machine, REG_CR0);
    for (MachineInstruction *earlier = compare;
         earlier != block->instructions && compare - earlier < WINDOW;) {
        earlier--;
        UnitSet written = machine_units_written(machine, earlier);
        if (units_overlap(written, value) ||
            (earlier->opcode == I_MR && operand_is_register(&earlier->operands[1], reg))) {
            if (make_record(machine, block, earlier, compare->opcode))
                machine_delete(compare);
            return;
        }
        if (units_overlap(units_union(written, machine_units_read(machine, earlier)), field) ||
            reads_output_in_cr0(earlier))
            return;
    }
}

// ---- Update forms ----

static bool is_increment(const MachineInstruction *instruction, Register *reg, int64_t *amount) {
    const MachineOperand *operands = instruction->operands;
    if (instruction->opcode != I_ADDI || operands[0].index != operands[1].index ||
        operands[2].kind != OPERAND_IMMEDIATE)
        return false;
    *reg = (Register)operands[0].index;
    *amount = operands[2].value;
    return true;
}

// Folds an increment of the base into an access, by its update form. That works if the access is at
// the address that the base is about to hold, or has just been given.
static void join_increment(MachineFunction *machine, MachineBlock *block,
                           MachineInstruction *access) {
    static const AccessHooks hooks = {.is_increment = is_increment};
    MachineOperand value = access->operands[0], base = access->operands[1 + ADDRESS_BASE];
    const MachineOperand *offset = &access->operands[1 + ADDRESS_OFFSET];
    if (access->operands[1 + ADDRESS_INDEX].kind != OPERAND_NONE ||
        offset->kind != OPERAND_IMMEDIATE || base.index == REG_R1 || base.index == value.index)
        return;
    Increment increment = (offset->value ? find_increment_after : find_increment_before)(
        machine, block, access, (Register)base.index, &hooks);
    if (!increment.instruction || (offset->value && offset->value != increment.amount) ||
        !ppc64le_offset_fits(ppc64le_address_form(access->opcode), increment.amount))
        return;
    bool is_store = access->properties & PROPERTY_STORES;
    machine_replace(machine, access, ppc64le_update_form(access->opcode), is_store ? base : value,
                    is_store ? value : base, base, operand_none(),
                    operand_immediate(increment.amount));
    machine_absorb(machine, access, increment.instruction);
}

// Compares are folded from the end of the block. Each `addic.` that is made sets the carry, and so
// ends the next one's search for a reader of the carry.
void ppc64le_improve_block(MachineFunction *machine, MachineBlock *block) {
    bool has_increment = false;
    for (uint32_t i = block->instruction_count; i-- > 0;) {
        MachineInstruction *instruction = &block->instructions[i];
        if (compares_with_zero(instruction))
            fold_compare(machine, block, instruction);
        has_increment |= instruction->opcode == I_ADDI &&
                         instruction->operands[0].index == instruction->operands[1].index;
    }
    if (has_increment)
        for_each_instruction (instruction, block)
            if (ppc64le_update_form(instruction->opcode))
                join_increment(machine, block, instruction);
}
