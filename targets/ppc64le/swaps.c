// POWER8 loads and stores an unaligned vector with its doublewords swapped, so each such access
// comes with an xxswapd. Most instructions treat the two doublewords alike and cannot tell. The
// values that such instructions connect form a web, which may as well be held swapped throughout.
// That removes the swaps at its edges, and needs new ones where it meets any other instruction.
#include <math.h>

#include "ppc64le/hooks.h"
#include "support/union_find.h"

typedef struct Webs {
    MachineFunction *machine;
    uint32_t count;     // of the registers that there were at first
    UnionFind sets;     // of registers: one for each web
    float *savings;     // of swapping each web, at its root
    VReg *replacements; // the register that replaces each, or NO_VREG
} Webs;

static bool treats_halves_alike(MachineOpcode opcode) {
    return ppc64le_treats_halves_alike(opcode) || opcode == MACHINE_UNDEFINED;
}

// The same instruction for a value that is held swapped, or 0.
static MachineOpcode swapped_form(MachineOpcode opcode) {
    switch (opcode) {
    case I_LVX: return I_LXVD2X;
    case I_STVX: return I_STXVD2X;
    case I_VSPLTB:
    case I_VSPLTH:
    case I_VSPLTW: return opcode; // a splat's result is the same either way, but not its operand
    default: return 0;
    }
}

static bool is_vector(const Webs *webs, const MachineOperand *operand) {
    return operand->kind == OPERAND_VIRTUAL && operand->index < webs->count &&
           webs->machine->classes.items[operand->index] == CLASS_VR;
}

static void find_webs(const Webs *webs, const MachineBlock *block) {
    for_each_instruction (instruction, block)
        if (treats_halves_alike(instruction->opcode))
            for_each_operand (operand, instruction)
                if (is_vector(webs, operand))
                    union_find_unite(webs->sets, operand->index, instruction->operands[0].index);
    for_each_edge (edge, block) {
        const MachineBlock *target = &webs->machine->blocks.items[edge->target];
        for (uint32_t i = 0; i < target->parameter_count; i++)
            union_find_unite(webs->sets, edge->arguments[i], target->parameters[i]);
    }
}

// Whether the instruction needs the operand as it really is.
static bool needs_true_order(const MachineInstruction *instruction, const MachineOperand *operand) {
    return !treats_halves_alike(instruction->opcode) &&
           !(swapped_form(instruction->opcode) && operand == instruction->operands);
}

// Adds up what swapping each web would save: the swaps that it removes, less those that it would
// need.
static void count_savings(const Webs *webs, const MachineBlock *block) {
    for_each_instruction (instruction, block) {
        // Some operands cannot be given a swap: those of a stack map, which records places, and of
        // an instruction that leaves its block. Nor should those of an access whose swap is to be
        // removed.
        MachineOpcode opcode = instruction->opcode;
        bool is_fixed = instruction->flags & (MACHINE_LEAVES_BLOCK | MACHINE_HAS_STACK_MAP) ||
                        opcode == MACHINE_STACK_MAP || opcode == I_LXVD2X || opcode == I_STXVD2X;
        float cost = is_fixed ? INFINITY : block->frequency;
        for_each_operand (operand, instruction)
            if (is_vector(webs, operand) && needs_true_order(instruction, operand))
                webs->savings[union_find_root(webs->sets, operand->index)] +=
                    opcode == I_XXSWAPD ? cost : -cost;
    }
}

static bool is_swapped(const Webs *webs, const MachineOperand *operand) {
    return is_vector(webs, operand) &&
           webs->savings[union_find_root(webs->sets, operand->index)] > 0;
}

static bool needs_swap(const Webs *webs, const MachineInstruction *instruction,
                       const MachineOperand *operand) {
    return is_swapped(webs, operand) && needs_true_order(instruction, operand);
}

// Drops a swap between a swapped web and an ordinary one. Around any other instruction, adds the
// swaps for the operands that it needs in their true order.
static void rewrite_instruction(const Webs *webs, MachineInstruction *instruction) {
    MachineFunction *machine = webs->machine;
    MachineOperand *operands = instruction->operands;
    machine->origin = instruction->origin;
    if (instruction->opcode == I_XXSWAPD) {
        if (is_swapped(webs, &operands[0]) == is_swapped(webs, &operands[1]))
            machine_keep(machine, instruction);
        else
            webs->replacements[operands[0].index] = operands[1].index;
        return;
    }
    for_each_operand (operand, instruction)
        if (!(operand->role & ROLE_DEFINES) && needs_swap(webs, instruction, operand))
            operand->index =
                machine_emit_value(machine, I_XXSWAPD, operand_virtual(operand->index)).index;
    machine_keep(machine, instruction);
    if (swapped_form(instruction->opcode) && is_swapped(webs, operands))
        array_last(&machine->emitted).opcode = swapped_form(instruction->opcode);
    for_each_operand (operand, instruction) {
        if (!(operand->role & ROLE_DEFINES) || !needs_swap(webs, instruction, operand))
            continue;
        MachineOperand result = operand_virtual(operand->index);
        operand->index = machine_new_register(machine, CLASS_VR).index;
        machine_emit(machine, I_XXSWAPD, result, operand_virtual(operand->index));
    }
}

static VReg replacement_of(const Webs *webs, VReg reg) {
    while (reg < webs->count && webs->replacements[reg] != NO_VREG)
        reg = webs->replacements[reg];
    return reg;
}

// Renames each swapped value, so that debug information does not take it for the true value.
static void give_new_registers(const Webs *webs) {
    for (VReg reg = 0; reg < webs->count; reg++)
        if (webs->replacements[reg] == NO_VREG &&
            webs->savings[union_find_root(webs->sets, reg)] > 0)
            webs->replacements[reg] = machine_new_register(webs->machine, CLASS_VR).index;
}

static void replace_registers(const Webs *webs, const MachineBlock *block) {
    for (uint32_t i = 0; i < block->parameter_count; i++)
        block->parameters[i] = replacement_of(webs, block->parameters[i]);
    for_each_instruction (instruction, block)
        for_each_operand (operand, instruction)
            if (operand->kind == OPERAND_VIRTUAL)
                operand->index = replacement_of(webs, operand->index);
    for_each_edge (edge, block)
        for (uint32_t i = 0; i < webs->machine->blocks.items[edge->target].parameter_count; i++)
            edge->arguments[i] = replacement_of(webs, edge->arguments[i]);
}

void ppc64le_remove_swaps(MachineFunction *machine) {
    uint32_t count = machine->classes.count;
    if ((machine->features & FEATURE_POWER9_VECTOR) || !count ||
        !memchr(machine->classes.items, CLASS_VR, count))
        return;
    Webs webs = {machine, count, union_find_new(machine->arena, count),
                 arena_zeroed(machine->arena, float, count), arena_indices(machine->arena, count)};
    array_for_each (block, &machine->blocks)
        find_webs(&webs, block);
    array_for_each (block, &machine->blocks)
        count_savings(&webs, block);
    array_for_each (block, &machine->blocks) {
        for_each_instruction (instruction, block)
            rewrite_instruction(&webs, instruction);
        machine_take_emitted(machine, block);
    }
    give_new_registers(&webs);
    array_for_each (block, &machine->blocks)
        replace_registers(&webs, block);
}
