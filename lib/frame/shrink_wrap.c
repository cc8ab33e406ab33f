// Shrink-wrapping: moves the prologue off the paths that need no frame, such as an early return.
// The idea is from Chow, "Minimizing Register Usage Penalty at Procedure Calls" (1988). Chow places
// the save of each register separately; here the whole prologue moves as one.
//
// The prologue goes in the nearest common dominator of the blocks that need the frame, or further
// up the dominator tree if that block is in a cycle. The frame then lasts through all the blocks
// that this one dominates. An epilogue goes before each return among them, and on each edge that
// leaves them.
//
// A block needs the frame if it makes a call, moves the stack pointer, or names a slot or a
// register that the prologue saves. Once a local variable's address has been taken, two more kinds
// of block do: one that accesses memory, which may be that variable, and one in a loop, which may
// be waiting for a signal handler or another thread to use the variable.
#include "frame/shrink_wrap.h"

#include "machine/hardening.h"

// The prologue moves only to a block that at most this share of the calls reach.
static const float GREATEST_SHARE = 0.95F;
// The prologue of a larger frame stays at the entry, since it may need registers that are free only
// there: to probe the stack, or to hold the frame's size.
enum { LARGEST_PROBED_FRAME = 4096, LARGEST_FRAME = 1 << 23 };

static UnitSet units_named(const MachineFunction *machine, const MachineInstruction *instruction) {
    return units_union(machine_units_read(machine, instruction),
                       machine_units_written(machine, instruction));
}

// The stack pointer, and the frame pointer if there is one.
static UnitSet frame_bases(const MachineFunction *machine) {
    const FrameHooks *hooks = machine->abi->frame;
    UnitSet bases = machine_units(machine, hooks->stack_pointer);
    return machine->frame.keeps_frame_pointer
               ? units_union(bases, machine_units(machine, hooks->frame_pointer))
               : bases;
}

// An instruction that sets the stack pointer need not name it, but does have effects.
static bool may_move_stack_pointer(const MachineFunction *machine,
                                   const MachineInstruction *instruction) {
    return machine->frame.has_dynamic_size && (instruction->properties & PROPERTY_EFFECTS);
}

static bool needs_frame(const MachineFunction *machine, const MachineBlock *block) {
    UnitSet framed = units_union(machine->frame.must_save, frame_bases(machine));
    if (block->landing_pad)
        return true;
    for_each_instruction (instruction, block) {
        if (is_non_tail_call(instruction) || instruction->opcode == MACHINE_INLINE_ASM ||
            instruction->opcode == MACHINE_STACK_MAP ||
            may_move_stack_pointer(machine, instruction) ||
            units_overlap(framed, units_named(machine, instruction)))
            return true;
        for_each_operand (operand, instruction)
            if (operand->kind == OPERAND_SLOT)
                return true;
    }
    return false;
}

// ---- Locals whose addresses escape ----

// Whether the block computes an address within the frame as a value, which may then escape. A plain
// load or store of a slot does not.
static bool exposes_frame(const MachineFunction *machine, const MachineBlock *block) {
    for_each_instruction (instruction, block) {
        if (units_overlap(frame_bases(machine), machine_units_read(machine, instruction)))
            return true;
        if ((instruction->properties & (PROPERTY_LOADS | PROPERTY_STORES)) &&
            instruction->opcode >= FIRST_TARGET_OPCODE &&
            !(instruction->flags & MACHINE_HAS_STACK_MAP))
            continue;
        for_each_operand (operand, instruction)
            if (operand->kind == OPERAND_SLOT && operand->index >= SLOT_INCOMING &&
                !machine->frame.slots.items[operand->index].is_spill)
                return true;
    }
    return false;
}

// For each block, whether it may run after one that exposes the frame.
static bool *find_exposed_blocks(const MachineFunction *machine, const FlowGraph *flow) {
    bool *is_exposed = arena_zeroed(machine->arena, bool, flow->block_count);
    IndexArray work = {0};
    for (uint32_t position = 0; position < flow->order_count; position++)
        if (exposes_frame(machine, &machine->blocks.items[flow->order[position]]))
            array_push(machine->arena, &work, flow->order[position]);
    while (work.count) {
        const MachineBlock *block = &machine->blocks.items[array_pop(&work)];
        for_each_edge (edge, block) {
            if (!is_exposed[edge->target])
                array_push(machine->arena, &work, edge->target);
            is_exposed[edge->target] = true;
        }
    }
    return is_exposed;
}

static bool touches_memory(const MachineBlock *block) {
    for_each_instruction (instruction, block)
        if (instruction->properties &
            (PROPERTY_LOADS | PROPERTY_STORES | PROPERTY_EFFECTS | PROPERTY_CALLS))
            return true;
    return false;
}

// ---- The prologue's place ----

// For each position in the flow graph's order, whether the block there may be in a cycle: some edge
// leads from that position or a later one, to that position or an earlier one. Unlike the flow
// graph's loops, this covers irreducible cycles too.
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

// Whether the prologue should go at the start of `top`. That must avoid it often enough, and each
// edge out of the region that `top` dominates must be one that can hold an epilogue.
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

// Finds the nearest common dominator of the blocks that need the frame, and climbs out of any
// cycle. Returns the entry block if there is no better place.
static BlockId choose_prologue_block(const MachineFunction *machine, const FlowGraph *flow) {
    const bool *in_cycle = find_cycles(machine, flow);
    const bool *is_exposed = find_exposed_blocks(machine, flow);
    BlockId top = NO_BLOCK;
    for (uint32_t position = 0; position < flow->order_count && top != 0; position++) {
        BlockId id = flow->order[position];
        const MachineBlock *block = &machine->blocks.items[id];
        if (top != NO_BLOCK && flow_dominates(flow, top, id))
            continue;
        if (needs_frame(machine, block) ||
            (is_exposed[id] && (in_cycle[position] || touches_memory(block))))
            top = flow_common_dominator(flow, top, id);
    }
    if (top == NO_BLOCK || top == 0)
        return 0;
    while (top != 0 && in_cycle[flow->blocks[top].position])
        top = flow->blocks[top].dominator;
    return can_wrap(machine, flow, top) ? top : 0;
}

// Marks the blocks that `top` dominates as having the frame, and puts a new block, for an epilogue,
// on each edge that leaves them. Edges with the same target share one such block.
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

// The quick tests that rule out most functions before any analysis.
static bool is_worth_wrapping(const MachineFunction *machine) {
    uint64_t largest =
        machine_hardening(machine)->probe_interval ? LARGEST_PROBED_FRAME : LARGEST_FRAME;
    return machine_applies(machine, OPTIMIZE_SHRINK_WRAPPING) && machine->blocks.count > 2 &&
           machine->frame.size > machine->abi->frame->entry_frame_size &&
           machine->frame.size <= largest && !machine->frame.pins_prologue &&
           !machine->frame.tail_room && !machine->frame.returns_twice &&
           !needs_frame(machine, &machine->blocks.items[0]);
}

// Whether the prologue or epilogue `code` can run in the middle of the function. There, a
// caller-saved register may hold any value, so the code must not name one. ARM's prologue fails
// this test in a variadic function, where it pushes the argument registers.
static bool is_movable(const MachineFunction *machine, const MachineBlock *code) {
    UnitSet allocatable = {{0}};
    for (unsigned class_id = 0; class_id < machine->tables->class_count; class_id++)
        allocatable = units_union(allocatable, machine->tables->classes[class_id].units);
    UnitSet changeable = units_without(allocatable, frame_preserved_units(machine));
    for_each_instruction (instruction, code)
        if (units_overlap(changeable, units_named(machine, instruction)))
            return false;
    return true;
}

static bool frame_code_is_movable(MachineFunction *machine) {
    MachineBlock epilogue = {0};
    machine->abi->frame->emit_epilogue(machine);
    machine_take_emitted(machine, &epilogue);
    return is_movable(machine, machine->frame.prologue) && is_movable(machine, &epilogue);
}

FramePlan plan_frame(MachineFunction *machine) {
    FramePlan plan = {0, machine->blocks.count};
    if (!machine->frame.prologue)
        return (FramePlan){NO_BLOCK, plan.first_exit};
    if (is_worth_wrapping(machine)) {
        FlowGraph flow = machine_find_dominators(machine);
        flow_find_loops(&flow, machine->arena);
        plan.prologue_block = choose_prologue_block(machine, &flow);
        if (plan.prologue_block != 0 && frame_code_is_movable(machine)) {
            add_exits(machine, &flow, plan.prologue_block);
            return plan;
        }
        plan.prologue_block = 0;
    }
    for (BlockId id = 1; id < machine->blocks.count; id++)
        machine->blocks.items[id].has_frame = true;
    return plan;
}
