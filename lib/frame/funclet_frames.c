// A flood fill from each pad finds the blocks of the funclets.
#include "frame/funclet_frames.h"

// The copies may have this many instructions for each that the function had, and some more.
enum { COPIES_FOR_EACH_INSTRUCTION = 4, SPARE_COPIES = 4096 };

typedef struct Filler {
    MachineFunction *machine;
    bool *is_assigned; // this and the next are for the blocks that are not copies
    BlockId *copies;   // the latest copy of each, or NO_BLOCK
    int64_t budget;    // in instructions
    IndexArray work;
} Filler;

// A label, or a table that leads from the block, can serve only one copy.
static bool can_copy(const MachineFunction *machine, BlockId id) {
    const MachineBlock *block = &machine->blocks.items[id];
    const MachineInstruction *last = block_terminator(block);
    for_each_instruction (instruction, block)
        if (instruction->opcode == MACHINE_LABEL || instruction->opcode == MACHINE_INLINE_ASM)
            return false;
    return !block->address_label && (last->opcode == MACHINE_JUMP || block->edge_count == 0 ||
                                     (last->properties & PROPERTY_BRANCH));
}

static BlockId copy_block(Filler *filler, BlockId id) {
    MachineFunction *machine = filler->machine;
    MachineBlock copy = machine->blocks.items[id];
    filler->budget -= copy.instruction_count;
    if (filler->budget < 0 || !can_copy(machine, id))
        machine_fail_at(machine, block_terminator(&copy)->origin,
                        "sharing this code between funclets is not supported");
    copy.edges = arena_copy(machine->arena, MachineEdge, copy.edges, copy.edge_count);
    for_each_instruction (instruction, &copy)
        machine_emit_copy_of(machine, instruction);
    machine_take_emitted(machine, &copy);
    array_push(machine->arena, &machine->blocks, copy);
    return machine->blocks.count - 1;
}

// The block that serves the funclet in the place of this one. If that is new to it, it is queued.
static BlockId claim(Filler *filler, BlockId id, BlockId funclet) {
    const MachineBlock *blocks = filler->machine->blocks.items;
    BlockId copy = filler->copies[id];
    if (filler->is_assigned[id] && blocks[id].funclet == funclet)
        return id;
    if (copy != NO_BLOCK && blocks[copy].funclet == funclet)
        return copy;
    BlockId own = id;
    if (filler->is_assigned[id])
        own = filler->copies[id] = copy_block(filler, id);
    filler->is_assigned[id] = true;
    filler->machine->blocks.items[own].funclet = funclet;
    array_push(filler->machine->arena, &filler->work, own);
    return own;
}

// The edges of a copy may lead to other copies already, so each block is first traced back to the
// one that it was made from.
static void fill_from(Filler *filler, BlockId start, BlockId funclet, IndexArray *originals) {
    MachineFunction *machine = filler->machine;
    claim(filler, start, funclet);
    while (filler->work.count) {
        const MachineBlock block = machine->blocks.items[array_pop(&filler->work)];
        for_each_edge (edge, &block) {
            if (block_pad(&machine->blocks.items[edge->target]))
                continue;
            BlockId original = originals->items[edge->target];
            edge->target = claim(filler, original, funclet);
            if (edge->target == originals->count)
                array_push(machine->arena, originals, original);
        }
    }
}

void assign_blocks_to_funclets(MachineFunction *machine) {
    Arena *arena = machine->arena;
    uint32_t count = machine->blocks.count;
    Filler filler = {machine, arena_zeroed(arena, bool, count), arena_indices(arena, count),
                     .budget = SPARE_COPIES};
    IndexArray originals = {0};
    for (BlockId id = 0; id < count; id++) {
        const MachineBlock *block = &machine->blocks.items[id];
        if (block_pad(block)) {
            assert(block_pad(block)->block == NO_BLOCK); // no edge to it was split
            block_pad(block)->block = id;
        }
        filler.budget += COPIES_FOR_EACH_INSTRUCTION * (int64_t)block->instruction_count;
        array_push(arena, &originals, id);
    }
    fill_from(&filler, 0, 0, &originals);
    array_for_each (each, &machine->funclets->pads) {
        const Pad *pad = *each;
        if (pad->block != NO_BLOCK)
            fill_from(&filler, pad->block, pad->funclet ? pad->funclet->block : 0, &originals);
    }
}

// A dispatch never runs. All that the allocator can have put there is a reload that nothing uses.
static void empty_dispatch(MachineBlock *block) {
    block->instructions = block_terminator(block);
    block->instruction_count = 1;
}

void add_funclet_frames(MachineFunction *machine) {
    const FrameHooks *hooks = machine->abi->frame;
    array_for_each (block, &machine->blocks) {
        if (block_is_dispatch(block))
            empty_dispatch(block);
        if (!block->funclet || block_is_dispatch(block))
            continue;
        const MachineInstruction *last = block_terminator(block);
        bool returns = last->opcode == MACHINE_UNREACHABLE && block->edge_count;
        machine->origin = block_funclet(machine, block)->origin;
        if (block_starts_funclet(block))
            hooks->emit_funclet_prologue(machine);
        for (uint32_t i = 0; i < block->instruction_count - returns; i++)
            machine_keep(machine, &block->instructions[i]);
        machine->origin = last->origin;
        if (returns)
            hooks->emit_funclet_return(machine, block_funclet(machine, block)->kind == PAD_CATCH);
        machine_take_emitted(machine, block);
    }
}
