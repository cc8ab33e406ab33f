// If-conversion, for a target whose instructions can be conditional. It replaces a branch by
// predicated instructions, as in Allen and others, "Conversion of Control Dependence to Data
// Dependence" (1983).
//
// It handles two shapes: a triangle, where the branch skips one short block, and a diamond, where
// it chooses between two. Those blocks, the *arms*, become part of the branch's own block.
#include "layout/layout.h"

// An instruction takes its time whether its condition holds or not, so this many may be run in
// vain, on average, for each branch or jump that is saved.
static const float WASTE_FOR_A_BRANCH = 1.3F;
enum { LONGEST_ARM = 4 };

typedef struct IfConverter {
    MachineFunction *machine;
    uint32_t *entry_counts; // how many edges lead to each block
} IfConverter;

// The target of the block's edge number `index`, if that can be an arm; otherwise NULL. An arm is
// short, has no other predecessor, ends in a jump, and leaves the flags alone.
static const MachineBlock *arm_at(const IfConverter *converter, const MachineBlock *block,
                                  unsigned index) {
    MachineFunction *machine = converter->machine;
    BlockId id = block->edges[index].target;
    const MachineBlock *arm = &machine->blocks.items[id];
    if (converter->entry_counts[id] != 1 || arm->instruction_count > LONGEST_ARM + 1 ||
        arm->edge_count != 1 || block_terminator(arm)->opcode != MACHINE_JUMP)
        return NULL;
    for (MachineInstruction *next = arm->instructions; next != block_terminator(arm); next++)
        if (next->opcode < FIRST_TARGET_OPCODE ||
            (next->properties & (PROPERTY_SETS_FLAGS | PROPERTY_READS_FLAGS | PROPERTY_EFFECTS)) ||
            !machine->isa->code->predicate(machine, next, NULL))
            return NULL;
    return arm;
}

// Replaces the block's branch by the instructions of its arms, each under the condition that led to
// it, and then a jump to `join`. Either arm may be NULL.
static void absorb_arms(IfConverter *converter, MachineBlock *block,
                        const MachineBlock *const *arms, BlockId join) {
    MachineFunction *machine = converter->machine;
    MachineInstruction *branch = block_terminator(block);
    for (const MachineInstruction *next = block->instructions; next != branch; next++)
        machine_keep(machine, next);
    for (unsigned side = 0; side < 2; side++) {
        for (uint32_t i = 0; arms[side] && i + 1 < arms[side]->instruction_count; i++) {
            machine_keep(machine, &arms[side]->instructions[i]);
            MachineInstruction *kept = &array_last(&machine->emitted);
            machine->isa->code->predicate(machine, kept, branch);
            kept->flags |= MACHINE_PREDICATED;
        }
        machine->isa->code->invert_branch(branch);
    }
    machine->origin = branch->origin;
    machine_emit_bare(machine, MACHINE_JUMP);
    machine_take_emitted(machine, block);
    block->edges[0] = (MachineEdge){.target = join, .probability = 1};
    block->edge_count = 1;
    converter->entry_counts[join]--;
}

// Converts the block's branch if it heads a triangle or a diamond, and few enough instructions
// would be executed in vain. A diamond may waste more, since it saves a jump as well as the branch.
static void convert_branch(IfConverter *converter, MachineBlock *block) {
    const MachineBlock *arms[2];
    BlockId joins[2];
    for (unsigned side = 0; side < 2; side++) {
        arms[side] = arm_at(converter, block, side);
        joins[side] = arms[side] ? arms[side]->edges[0].target : block->edges[side].target;
    }
    if (joins[0] != joins[1] || (!arms[0] && !arms[1]))
        return;
    float waste = 0;
    for (unsigned side = 0; side < 2; side++)
        if (arms[side])
            waste += (float)(arms[side]->instruction_count - 1) * block->edges[!side].probability;
    if (waste <= WASTE_FOR_A_BRANCH * (arms[0] && arms[1] ? 1.5F : 1) ||
        machine_optimizes_for_size(converter->machine))
        absorb_arms(converter, block, arms, joins[0]);
}

void convert_ifs(MachineFunction *machine) {
    IfConverter converter = {machine,
                             arena_zeroed(machine->arena, uint32_t, machine->blocks.count)};
    array_for_each (block, &machine->blocks)
        for_each_edge (edge, block)
            converter.entry_counts[edge->target]++;
    array_for_each (block, &machine->blocks)
        if (block->instruction_count && (block_terminator(block)->properties & PROPERTY_BRANCH))
            convert_branch(&converter, block);
}
