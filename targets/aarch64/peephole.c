// Joining two instructions into one: arithmetic with the compare that repeats it, two adjacent
// accesses, and an access with the increment of its base.
#include "aarch64/hooks.h"
#include "aarch64/rules.h"
#include "schedule/adjacent.h"

// ---- Flags from arithmetic ----

enum { FLAG_WINDOW = 8 };

// `compare` computes what `arithmetic` does, and `both` keeps the result and the flags.
typedef struct FlagSetter {
    MachineOpcode compare, arithmetic, both;
} FlagSetter;

static const FlagSetter flag_setters[] = {
    {I_CMP32, I_SUB32, I_SUBS32}, {I_CMP64, I_SUB64, I_SUBS64},    {I_CMN32, I_ADD32, I_ADDS32},
    {I_CMN64, I_ADD64, I_ADDS64}, {I_CMPi32, I_ADDi32, I_SUBSi32}, {I_CMPi64, I_ADDi64, I_SUBSi64},
};

// Whether an operand of a compare matches one of the arithmetic. A compare subtracts its immediate,
// so that matches an addition of the opposite number.
static bool matches(const MachineOperand *compared, const MachineOperand *computed) {
    if (compared->kind == OPERAND_IMMEDIATE)
        return compared->value == -computed->value;
    return operands_share_place(compared, computed);
}

static bool repeats(const FlagSetter *setter, const MachineInstruction *compare,
                    const MachineInstruction *other) {
    return other->opcode == setter->arithmetic &&
           matches(&compare->operands[0], &other->operands[1]) &&
           matches(&compare->operands[1], &other->operands[2]);
}

// Looks on both sides of a compare for arithmetic that computes the same thing, and replaces the
// two by one instruction in the earlier place. Only the search backwards has to stop at other uses
// of the flags, since only then does the setting of the flags move.
static void join_compare(MachineFunction *machine, MachineBlock *block, MachineInstruction *compare,
                         const FlagSetter *setter) {
    MachineInstruction *end = block->instructions + block->instruction_count, *found = NULL;
    for (MachineInstruction *other = compare + 1; other != end && other - compare <= FLAG_WINDOW;
         other++) {
        if (repeats(setter, compare, other))
            found = other;
    }
    for (MachineInstruction *other = compare;
         other != block->instructions && compare - other < FLAG_WINDOW;) {
        other--;
        if (other->properties & (PROPERTY_SETS_FLAGS | PROPERTY_READS_FLAGS | PROPERTY_EFFECTS))
            break;
        if (repeats(setter, compare, other))
            found = other;
    }
    if (!found)
        return;
    machine_replace(machine, MIN(found, compare), setter->both, found->operands[0],
                    compare->operands[0], compare->operands[1]);
    machine_delete(MAX(found, compare));
}

static void join_compares(MachineFunction *machine, MachineBlock *block) {
    for_each_instruction (instruction, block) {
        if (!(instruction->properties & PROPERTY_SETS_FLAGS))
            continue;
        for (size_t index = 0; index < COUNT_OF(flag_setters); index++) {
            if (instruction->opcode == flag_setters[index].compare)
                join_compare(machine, block, instruction, &flag_setters[index]);
        }
    }
}

// ---- Pairs ----

// Whether the address is a base plus a number. The scratch register does not count as a base, since
// it is loaded anew for each access.
static bool has_plain_address(const MachineInstruction *access) {
    const MachineOperand *address = access->operands + access->operand_count - 3;
    return address[1].kind == OPERAND_NONE && address[2].kind == OPERAND_IMMEDIATE &&
           !operand_is_register(&address[0], REG_SCRATCH);
}

bool aarch64_describe_access(const MachineInstruction *instruction, PlainAccess *access) {
    AccessForms forms = aarch64_access_forms(instruction->opcode);
    if (!forms.updating || !has_plain_address(instruction))
        return false;
    const MachineOperand *address = instruction->operands + instruction->operand_count - 3;
    *access = (PlainAccess){instruction->operands[0], address[0], address[2].value,
                            (uint32_t)forms.size << forms.is_pair};
    if (access->base.kind == OPERAND_SLOT) {
        access->offset += access->base.value;
        access->base.value = 0;
    }
    return true;
}

// A slot's offset is not known before allocation. It is assumed to be small enough for a pair, and
// resolve_slot copes if it is not.
static bool make_pair(MachineFunction *machine, MachineInstruction *place, const PlainAccess *low,
                      const PlainAccess *high) {
    MachineOpcode paired = aarch64_access_forms(place->opcode).paired;
    if (!paired || !is_pair_offset(low->offset, low->size))
        return false;
    machine_replace(machine, place, paired, low->value, high->value, low->base, operand_none(),
                    operand_immediate(low->offset));
    return true;
}

static bool is_increment(const MachineInstruction *instruction, Register *reg, int64_t *amount) {
    const MachineOperand *operands = instruction->operands;
    if (instruction->opcode != I_ADDi64 || operands[0].index != operands[1].index)
        return false;
    *reg = (Register)operands[0].index;
    *amount = operands[2].value;
    return true;
}

static const AccessHooks access_hooks = {aarch64_describe_access, make_pair, is_increment};

// ---- Writeback ----

static bool write_back(MachineFunction *machine, MachineInstruction *access, Increment increment,
                       Update update) {
    AccessForms forms = aarch64_access_forms(access->opcode);
    if (forms.is_pair ? !is_pair_offset(increment.amount, forms.size)
                      : !fits_signed(increment.amount, 9))
        return false;
    unsigned value_count = 1 + forms.is_pair;
    bool is_store = access->properties & PROPERTY_STORES;
    MachineOperand base = access->operands[value_count], operands[5];
    memcpy(operands + is_store, access->operands, value_count * sizeof *operands);
    operands[is_store ? 0 : value_count] = operands[value_count + 1] = base;
    operands[value_count + 2] = operand_immediate(increment.amount);
    operands[value_count + 2].modifier = update;
    machine_replace_with(machine, access, forms.updating, operands);
    machine_absorb(machine, access, increment.instruction);
    return true;
}

static void join_increment(MachineFunction *machine, MachineBlock *block,
                           MachineInstruction *access) {
    PlainAccess plain;
    if (!aarch64_describe_access(access, &plain) || plain.base.index == REG_SP)
        return;
    Register base = (Register)plain.base.index;
    for (unsigned index = 0; index + 3 < access->operand_count; index++) {
        if (operand_is_register(&access->operands[index], base))
            return;
    }
    Increment after = find_increment_after(machine, block, access, base, &access_hooks);
    if (after.instruction && (plain.offset == 0 || plain.offset == after.amount) &&
        write_back(machine, access, after, plain.offset ? UPDATE_BEFORE : UPDATE_AFTER))
        return;
    Increment before = find_increment_before(machine, block, access, base, &access_hooks);
    if (before.instruction && (plain.offset == 0 || plain.offset == -before.amount))
        write_back(machine, access, before, plain.offset ? UPDATE_AFTER : UPDATE_BEFORE);
}

static bool has_increment(const MachineBlock *block) {
    Register reg;
    int64_t amount;
    for_each_instruction (instruction, block) {
        if (is_increment(instruction, &reg, &amount) && reg != REG_SP)
            return true;
    }
    return false;
}

// Pairs are sought twice: here, before the reuse of registers can get in the way, and again after
// allocation, for spills and reloads.
void aarch64_improve_before_allocation(MachineFunction *machine) {
    array_for_each (block, &machine->blocks) {
        join_compares(machine, block);
        pair_adjacent_accesses(machine, block, &access_hooks);
    }
}

void aarch64_improve_after_allocation(MachineFunction *machine, MachineBlock *block) {
    pair_adjacent_accesses(machine, block, &access_hooks);
    if (!has_increment(block))
        return;
    for_each_instruction (instruction, block)
        join_increment(machine, block, instruction);
}
