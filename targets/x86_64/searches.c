// Conditional moves in a loop that searches an array of floats, as a binary search does.
//
// There each move waits for a comparison, which waits for a load, whose address comes from the move
// of the iteration before. With floats, that chain is longer than what a branch costs even if it
// goes either way by chance, and a branch also lets the next loads begin early. So these moves
// become branches. With integers the chain is short enough for the moves to win.
#include "x86_64/hooks.h"

// What a value depends on. Each implies the one before it.
typedef enum Dependence { ON_NOTHING, ON_CHOICE, ON_LOAD_AT_CHOICE } Dependence;

static bool compares_floats(MachineOpcode opcode) {
    switch (opcode) {
    case I_UCOMISS:
    case I_UCOMISD:
    case I_UCOMISSm:
    case I_UCOMISDm:
    case I_VUCOMISS:
    case I_VUCOMISD:
    case I_VUCOMISSm:
    case I_VUCOMISDm: return true;
    default: return false;
    }
}

static Dependence dependence_of(const uint8_t *values, const MachineInstruction *instruction) {
    Dependence most = ON_NOTHING;
    for_each_operand (operand, instruction)
        if (operand->kind == OPERAND_VIRTUAL && !(operand->role & ROLE_DEFINES))
            most = MAX(most, (Dependence)values[operand->index]);
    return most && (instruction->properties & PROPERTY_LOADS) ? ON_LOAD_AT_CHOICE : most;
}

static void mark_results(uint8_t *values, const MachineInstruction *instruction,
                         Dependence dependence) {
    for_each_operand (operand, instruction)
        if (operand->kind == OPERAND_VIRTUAL && (operand->role & ROLE_DEFINES))
            values[operand->index] = (uint8_t)dependence;
}

// Marks the parameters that come from a choice between floats in the iteration before.
static void follow_choices(uint8_t *values, const MachineBlock *block, const MachineEdge *back) {
    bool has_float_flags = false;
    for_each_instruction (instruction, block) {
        bool is_choice = instruction->opcode == I_CMOV64 && has_float_flags;
        mark_results(values, instruction,
                     is_choice || dependence_of(values, instruction) ? ON_CHOICE : ON_NOTHING);
        if (instruction->properties & PROPERTY_SETS_FLAGS)
            has_float_flags = compares_floats(instruction->opcode);
    }
    for (uint32_t i = 0; i < block->parameter_count; i++)
        values[block->parameters[i]] = values[back->arguments[i]];
}

// Turns into branches the moves whose flags wait for a load at an address that was chosen in the
// iteration before. Then clears the marks, for the next loop.
static void convert_choices(MachineFunction *machine, uint8_t *values, MachineBlock *block) {
    bool flags_are_late = false;
    for_each_instruction (instruction, block) {
        Dependence dependence = dependence_of(values, instruction);
        mark_results(values, instruction, dependence);
        const MachineOperand *operands = instruction->operands;
        if (instruction->opcode == I_CMOV64 && flags_are_late)
            machine_replace(machine, instruction, I_BRANCHING_SELECT, operands[0], operands[1],
                            operands[2], operand_immediate(operands[3].value ^ 1));
        else if (instruction->properties & PROPERTY_SETS_FLAGS)
            flags_are_late =
                compares_floats(instruction->opcode) && dependence == ON_LOAD_AT_CHOICE;
    }
    for_each_instruction (instruction, block)
        mark_results(values, instruction, ON_NOTHING);
    for (uint32_t i = 0; i < block->parameter_count; i++)
        values[block->parameters[i]] = ON_NOTHING;
}

void x86_64_branch_in_searches(MachineFunction *machine) {
    if (machine_optimizes_for_size(machine))
        return;
    uint8_t *values = NULL; // the Dependence of each
    for (BlockId id = 0; id < machine->blocks.count; id++) {
        MachineBlock *block = &machine->blocks.items[id];
        if (block->edge_count != 2 ||
            (block->edges[0].target == id) == (block->edges[1].target == id))
            continue;
        bool has_choice = false;
        for_each_instruction (instruction, block)
            has_choice |= instruction->opcode == I_CMOV64;
        if (!has_choice)
            continue;
        if (!values)
            values = arena_zeroed(machine->arena, uint8_t, machine->classes.count);
        follow_choices(values, block, &block->edges[block->edges[1].target == id]);
        convert_choices(machine, values, block);
    }
}
