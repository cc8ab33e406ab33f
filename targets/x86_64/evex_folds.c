// Folding into an instruction of AVX-512 what its EVEX prefix can express: a mask on its result,
// and a source that is loaded or broadcast. Done here, in SSA form, that serves rules and
// intrinsics alike, and spares the tables a rule for each combination.
//
//     v1 = ZBROADCAST32m [p]
//     v2 = ZPADDD v0, v1            =>     v4 = ZPADDDkm v0, [p]{1to16}, none, k{z}
//     v4 = ZMOVE32k v2, zeros, k
//
// An instruction is folded into its only user, so it moves down to there. It is therefore folded
// only within a block, and not past a store or another effect.
#include <limits.h>

#include "machine/uses.h"
#include "x86_64/hooks.h"

enum { MOST_OPERANDS = 12 };

typedef struct Value {
    MachineInstruction *definition; // NULL for a parameter of a block
    uint32_t stretch; // the number of the run of instructions, free of effects, that defines it
} Value;

typedef struct Folder {
    MachineFunction *machine;
    Value *values;
    uint32_t *use_counts;
    uint32_t stretch; // the one that is being folded; they count from 1
} Folder;

static void find_definitions(Folder *folder) {
    array_for_each (block, &folder->machine->blocks)
        for_each_instruction (instruction, block)
            for_each_operand (operand, instruction)
                if (operand->kind == OPERAND_VIRTUAL && (operand->role & ROLE_DEFINES))
                    folder->values[operand->index].definition = instruction;
}

// The opcode that defines the operand, or MACHINE_DELETED if there is none.
static MachineOpcode defining_opcode(const Folder *folder, const MachineOperand *use) {
    const MachineInstruction *definition =
        use->kind == OPERAND_VIRTUAL ? folder->values[use->index].definition : NULL;
    return definition ? definition->opcode : MACHINE_DELETED;
}

// The definition of the operand, if it can move down to this use; otherwise NULL.
static MachineInstruction *foldable(const Folder *folder, const MachineOperand *use) {
    if (use->kind != OPERAND_VIRTUAL)
        return NULL;
    const Value *value = &folder->values[use->index];
    bool is_only_use = folder->use_counts[use->index] == 1;
    return is_only_use && value->stretch == folder->stretch ? value->definition : NULL;
}

// Removes a use of a value, and deletes the definition if that was the last.
static void drop_use(Folder *folder, MachineOperand *use) {
    Value *value = &folder->values[use->index];
    if (--folder->use_counts[use->index] == 0 && value->definition)
        machine_delete(value->definition);
    *use = operand_none();
}

static unsigned lane_bits(MachineOpcode opcode) {
    return x86_64_lanes_8(opcode)    ? 8
           : x86_64_lanes_16(opcode) ? 16
           : x86_64_lanes_32(opcode) ? 32
           : x86_64_lanes_64(opcode) ? 64
                                     : 0;
}

// ---- Masks ----

static bool is_all_ones(const Folder *folder, const MachineOperand *mask) {
    MachineOpcode opcode = defining_opcode(folder, mask);
    return opcode == I_KONES16 || opcode == I_KONES32 || opcode == I_KONES64;
}

static bool may_be_zeros(const Folder *folder, const MachineOperand *vector) {
    MachineOpcode opcode = defining_opcode(folder, vector);
    return opcode == I_VXMM_ZERO || opcode == I_YXMM_ZERO || opcode == I_ZXMM_ZERO ||
           opcode == MACHINE_UNDEFINED;
}

// Drops a mask that is all ones. Also drops the vector that supplies the lanes that are off, if it
// is zeros or if no lane is off.
static void simplify_mask(Folder *folder, MachineInstruction *instruction) {
    const InstructionInfo *info = machine_info(folder->machine, instruction);
    MachineOperand *result = instruction->operands;
    MachineOperand *mask = &instruction->operands[info->operand_count - 1];
    while (info->operands[mask - instruction->operands].class_id != CLASS_MASK)
        mask--;
    if (is_all_ones(folder, mask))
        drop_use(folder, mask);
    if (!x86_64_merges(instruction->opcode) || !(result->role & ROLE_TIED))
        return;
    MachineOperand *others = &instruction->operands[result->constraint];
    if (may_be_zeros(folder, others)) {
        drop_use(folder, others);
        mask->modifier = MODIFIER_ZEROING;
    } else if (mask->kind == OPERAND_NONE) {
        folder->use_counts[others->index]--;
        *others = operand_none();
    } else {
        return;
    }
    result->role = ROLE_DEFINES;
    result->constraint = 0;
}

// The form of the instruction that takes a mask, if it has none yet; otherwise 0.
static MachineOpcode form_with_mask(const Folder *folder, const MachineInstruction *instruction) {
    MachineOpcode opcode = x86_64_in_evex(folder->machine, instruction->opcode);
    return x86_64_takes_mask(opcode) ? 0 : x86_64_masked_form(opcode);
}

// Makes `user` the masked form of `inner`. `others` may be NULL.
static void absorb_under_mask(Folder *folder, MachineInstruction *user, MachineInstruction *inner,
                              const MachineOperand *others, MachineOperand mask) {
    MachineOperand operands[MOST_OPERANDS];
    uint32_t count = inner->operand_count;
    memcpy(operands, inner->operands, count * sizeof *operands);
    operands[0] = user->operands[0];
    if (others)
        operands[count++] = *others;
    operands[count] = mask;
    machine_replace_with(folder->machine, user, form_with_mask(folder, inner), operands);
    machine_delete(inner);
}

// Folds a masked move into the instruction that computes its source. If that instruction overwrites
// a source, it has no other operand for the lanes that are off, so those must be that source's, or
// zeros.
static void fold_masked_move(Folder *folder, MachineInstruction *move) {
    MachineOperand others = move->operands[2], mask = move->operands[3];
    MachineInstruction *inner = foldable(folder, &move->operands[1]);
    MachineOpcode masked = inner ? form_with_mask(folder, inner) : 0;
    if (!masked || lane_bits(masked) != lane_bits(move->opcode))
        return;
    if (x86_64_merges(masked)) {
        absorb_under_mask(folder, move, inner, &others, mask);
    } else if (operands_share_place(&others, &inner->operands[1]) ||
               may_be_zeros(folder, &others)) {
        mask.modifier = may_be_zeros(folder, &others) ? MODIFIER_ZEROING : MODIFIER_NONE;
        drop_use(folder, &others);
        absorb_under_mask(folder, move, inner, NULL, mask);
    }
}

static void fold_masked_test(Folder *folder, MachineInstruction *both) {
    for (unsigned side = 1; side <= 2; side++) {
        MachineInstruction *test = foldable(folder, &both->operands[side]);
        if (test && form_with_mask(folder, test)) {
            absorb_under_mask(folder, both, test, NULL, both->operands[3 - side]);
            return;
        }
    }
}

// ---- Sources in memory ----

// How many bits the instruction reads, if it does no more than put them in each lane of a vector;
// UINT_MAX if it loads a whole vector; otherwise 0.
static unsigned loaded_bits(MachineOpcode opcode) {
    switch (opcode) {
    case I_VMOVUPSm:
    case I_YMOVUPSm:
    case I_ZMOVUPSm:
    case I_VMOVUPS_POOL:
    case I_YMOVUPS_POOL:
    case I_ZMOVUPS_POOL: return UINT_MAX;
    case I_BROADCAST32m:
    case I_YBROADCAST32m:
    case I_ZBROADCAST32m:
    case I_ZBROADCAST32_POOL: return 32;
    case I_BROADCAST64m:
    case I_YBROADCAST64m:
    case I_ZBROADCAST64m:
    case I_ZBROADCAST64_POOL: return 64;
    default: return 0;
    }
}

// Makes the instruction read its foldable operand from memory, if a load gives that.
static bool fold_load(Folder *folder, MachineInstruction *instruction) {
    MachineFunction *machine = folder->machine;
    unsigned place = machine_info(machine, instruction)->foldable_operand;
    MachineInstruction *load = foldable(folder, &instruction->operands[place]);
    unsigned bits = load ? loaded_bits(load->opcode) : 0;
    MachineOpcode opcode = instruction->opcode;
    if (bits && bits != UINT_MAX) {
        opcode = x86_64_in_evex(machine, opcode);
        bits = x86_64_broadcasts(opcode) && lane_bits(opcode) == bits ? bits : 0;
    }
    if (!bits)
        return false;

    MachineOperand operands[MOST_OPERANDS], *address = operands + place;
    const MachineOperand in_pool[] = {AT_SYMBOL(load->operands[1])};
    memcpy(operands, instruction->operands, place * sizeof *operands);
    memcpy(address, load->properties & PROPERTY_LOADS ? load->operands + 1 : in_pool,
           sizeof in_pool);
    memcpy(address + ADDRESS_OPERANDS, instruction->operands + place + 1,
           (instruction->operand_count - place - 1) * sizeof *operands);
    ClassId loaded = machine->classes.items[load->operands[0].index];
    if (bits != UINT_MAX)
        address[ADDRESS_INDEX].modifier =
            (uint8_t)(machine->tables->classes[loaded].spill_size * 8 / bits);
    machine_replace_with(machine, instruction, machine->tables->instructions[opcode].memory_form,
                         operands);
    machine_delete(load);
    return true;
}

static void fold_either_load(Folder *folder, MachineInstruction *instruction) {
    MachineOperand *operands = instruction->operands;
    if (fold_load(folder, instruction) || !(instruction->properties & PROPERTY_COMMUTATIVE) ||
        !loaded_bits(defining_opcode(folder, &operands[1])))
        return;
    SWAP(operands[1].index, operands[2].index);
    fold_load(folder, instruction);
}

// ---- The walk ----

static void fold_instruction(Folder *folder, MachineInstruction *instruction) {
    MachineOpcode opcode = instruction->opcode;
    if (x86_64_moves_lanes(opcode) && x86_64_takes_mask(opcode))
        fold_masked_move(folder, instruction);
    else if (opcode == I_KAND16 || opcode == I_KAND32 || opcode == I_KAND64)
        fold_masked_test(folder, instruction);
    if (machine_info(folder->machine, instruction)->memory_form)
        fold_either_load(folder, instruction);
    if (x86_64_takes_mask(instruction->opcode))
        simplify_mask(folder, instruction);
}

void x86_64_fold_into_evex(MachineFunction *machine) {
    enum { ENDS_STRETCH = PROPERTY_STORES | PROPERTY_EFFECTS | PROPERTY_CALLS };
    Folder folder = {machine, arena_zeroed(machine->arena, Value, machine->classes.count),
                     machine_count_uses(machine), 0};
    find_definitions(&folder);
    array_for_each (block, &machine->blocks) {
        folder.stretch++;
        for_each_instruction (instruction, block) {
            fold_instruction(&folder, instruction);
            if ((instruction->properties & ENDS_STRETCH) || (instruction->flags & MACHINE_VOLATILE))
                folder.stretch++;
            else if (machine_info(machine, instruction)->definition_count &&
                     instruction->operands[0].kind == OPERAND_VIRTUAL)
                folder.values[instruction->operands[0].index].stretch = folder.stretch;
        }
    }
}
