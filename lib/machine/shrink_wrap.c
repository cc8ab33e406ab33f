// Shrink-wrapping. The prologue goes in the lowest block that dominates every need for the frame
// and is in no cycle. The frame then lasts through the blocks that this one dominates: an epilogue
// goes before each return among them, and on each way out.
#include "machine/shrink_wrap.h"

// The prologue moves only to a block that at most this share of the calls reach.
static const float GREATEST_SHARE = 0.95F;

static bool needs_frame(const MachineFunction *machine, const MachineBlock *block) {
    const FrameHooks *hooks = machine->target->frame;
    UnitSet framed =
        units_union(machine->frame.must_save, machine_units(machine, hooks->stack_pointer));
    if (machine->frame.keeps_frame_pointer)
        framed = units_union(framed, machine_units(machine, hooks->frame_pointer));
    if (block->landing_pad)
        return true;
    for_each_instruction (instruction, block) {
        if ((instruction->properties & (PROPERTY_CALLS | PROPERTY_RETURNS)) == PROPERTY_CALLS ||
            instruction->opcode == MACHINE_INLINE_ASM || instruction->opcode == MACHINE_STACK_MAP ||
            instruction->opcode == MACHINE_INCOMING)
            return true;
        for_each_operand (operand, instruction)
            if (operand->kind == OPERAND_SLOT ||
                (operand->kind == OPERAND_REGISTER &&
                 units_overlap(framed, machine_units(machine, (Register)operand->index))))
                return true;
    }
    return false;
}

// For each position in the order, whether an edge goes back from there or later to there or
// earlier.
static bool *find_cycles(const MachineFunction *machine, const FlowGraph *flow) {
    bool *in_cycle = arena_new(machine->arena, bool, flow->order_count);
    uint32_t earliest = UINT32_MAX;
    for (uint32_t position = flow->order_count; position-- > 0;) {
        for_each_edge (edge, &machine->blocks.items[flow->order[position]])
            earliest = MIN(earliest, flow->blocks[edge->target].position);
        in_cycle[position] = earliest <= position;
    }
    return in_cycle;
}

// Whether the prologue can go at the start of the block, and an epilogue on each way out.
static bool can_wrap(const MachineFunction *machine, const FlowGraph *flow, BlockId top) {
    if (machine->blocks.items[top].landing_pad ||
        machine->blocks.items[top].frequency > GREATEST_SHARE)
        return false;
    for (uint32_t position = flow->blocks[top].position; position < flow->order_count; position++)
        for_each_edge (edge, &machine->blocks.items[flow->order[position]])
            if (edge->kind != EDGE_ORDINARY && flow_dominates(flow, top, flow->order[position]) &&
                !flow_dominates(flow, top, edge->target))
                return false;
    return true;
}

static BlockId choose_prologue_block(const MachineFunction *machine, const FlowGraph *flow) {
    BlockId top = NO_BLOCK;
    for (uint32_t position = 0; position < flow->order_count && top != 0; position++) {
        BlockId id = flow->order[position];
        if ((top != NO_BLOCK && flow_dominates(flow, top, id)) ||
            !needs_frame(machine, &machine->blocks.items[id]))
            continue;
        top = top == NO_BLOCK ? id : top;
        while (!flow_dominates(flow, top, id))
            top = flow->blocks[top].dominator;
    }
    if (top == NO_BLOCK || top == 0)
        return 0;
    const bool *in_cycle = find_cycles(machine, flow);
    while (top != 0 && in_cycle[flow->blocks[top].position])
        top = flow->blocks[top].dominator;
    return can_wrap(machine, flow, top) ? top : 0;
}

// The edges from the framed blocks to any one other block share an exit.
static void add_exits(MachineFunction *machine, const FlowGraph *flow, BlockId top) {
    BlockId *exits = arena_indices(machine->arena, flow->block_count);
    for (uint32_t position = flow->blocks[top].position; position < flow->order_count; position++) {
        BlockId id = flow->order[position];
        if (!flow_dominates(flow, top, id))
            continue;
        machine->blocks.items[id].has_frame = id != top;
        for (uint32_t i = 0; i < machine->blocks.items[id].edge_count; i++) {
            MachineEdge *edge = &machine->blocks.items[id].edges[i];
            BlockId target = edge->target;
            if (flow_dominates(flow, top, target))
                continue;
            if (exits[target] == NO_BLOCK) {
                machine_split_edge(machine, id, i)->has_frame = true;
                exits[target] = edge->target;
            } else {
                edge->target = exits[target];
                machine->blocks.items[edge->target].frequency +=
                    machine->blocks.items[id].frequency * edge->probability;
            }
        }
    }
}

// The prologue of a large frame may use registers that are free only on entry.
static bool is_worth_wrapping(const MachineFunction *machine) {
    return machine_applies(machine, OPTIMIZE_SHRINK_WRAPPING) && machine->blocks.count > 2 &&
           machine->frame.size > machine->target->frame->entry_frame_size &&
           machine->frame.size <= PROBE_INTERVAL && !machine->frame.tail_room &&
           !machine->frame.returns_twice && !machine->frame.has_dynamic_size &&
           !needs_frame(machine, &machine->blocks.items[0]);
}

FramePlan plan_frame(MachineFunction *machine) {
    FramePlan plan = {0, machine->blocks.count};
    if (machine->global->attributes->flags & FUNCTION_NAKED)
        return (FramePlan){NO_BLOCK, plan.first_exit};
    if (is_worth_wrapping(machine)) {
        FlowGraph flow = machine_find_dominators(machine);
        flow_find_loops(&flow, machine->arena);
        plan.prologue_block = choose_prologue_block(machine, &flow);
        if (plan.prologue_block != 0) {
            add_exits(machine, &flow, plan.prologue_block);
            return plan;
        }
    }
    for (BlockId id = 1; id < machine->blocks.count; id++)
        machine->blocks.items[id].has_frame = true;
    return plan;
}
