// Keeps callee-saved registers off a function's early exits, so that it can be shrink-wrapped.
//
// A value that is live across a call wants a callee-saved register, and the allocator gives it one
// from its definition on. For an argument that is the entry, which then needs the prologue:
//
//     if (n < 2) return n;            rbx = n, although this path has no use for rbx
//     return fib(n - 1) + fib(n - 2);
//
// So such values are split where the calls begin: in the nearest block that dominates them all and
// is in no loop. A copy there, which is not coalesced, serves the uses that may follow a call. That
// is right wherever it is put, since the copy dominates the uses that it takes over.
#include "regalloc/early_paths.h"

// The block with the copies must be avoided at least this often.
static const float LEAST_SHARE_AVOIDED = 0.1F;

static bool needs_frame(const MachineBlock *block) {
    for_each_instruction (instruction, block) {
        if (is_non_tail_call(instruction))
            return true;
        for_each_operand (operand, instruction)
            if (operand->kind == OPERAND_SLOT)
                return true;
    }
    return false;
}

// Where the prologue could go, if no register needed it sooner. The entry, if nowhere else.
static BlockId find_top(const MachineFunction *machine) {
    const FlowGraph *flow = &machine->flow;
    BlockId top = NO_BLOCK;
    for (uint32_t position = 0; position < flow->order_count && top != 0; position++) {
        BlockId id = flow->order[position];
        if ((top != NO_BLOCK && flow_dominates(flow, top, id)) ||
            !needs_frame(&machine->blocks.items[id]))
            continue;
        top = flow_common_dominator(flow, top, id);
        while (flow->blocks[top].loop != NO_BLOCK)
            top = flow->blocks[top].dominator;
    }
    return top == NO_BLOCK ? 0 : top;
}

// An *early* value is one that is defined in a block that strictly dominates the top.
typedef struct Renamer {
    MachineFunction *machine;
    BlockId top;
    VReg *copies; // of each early value, or itself until it has one; NO_VREG for other values
} Renamer;

// A value that can be rematerialised, or that always lies in memory, takes no register to a call.
static bool may_take_saved_register(const MachineFunction *machine,
                                    const MachineInstruction *definition, VReg reg) {
    return machine->tables->classes[machine->classes.items[reg]].register_count &&
           !(definition && ((definition->properties & PROPERTY_REMATERIALIZABLE) ||
                            definition->opcode == MACHINE_UNDEFINED));
}

static void mark_early(const Renamer *renamer, const MachineInstruction *definition, VReg reg) {
    if (may_take_saved_register(renamer->machine, definition, reg))
        renamer->copies[reg] = reg;
}

static void mark_early_values(const Renamer *renamer) {
    const MachineFunction *machine = renamer->machine;
    for (BlockId id = renamer->top; id != 0;) {
        id = machine->flow.blocks[id].dominator;
        const MachineBlock *block = &machine->blocks.items[id];
        for (uint32_t i = 0; i < block->parameter_count; i++)
            mark_early(renamer, NULL, block->parameters[i]);
        for_each_instruction (instruction, block)
            for_each_operand (operand, instruction)
                if (operand->kind == OPERAND_VIRTUAL && (operand->role & ROLE_DEFINES))
                    mark_early(renamer, instruction, operand->index);
    }
}

static bool uses_early_value(const Renamer *renamer, const MachineBlock *block) {
    for_each_instruction (instruction, block)
        for_each_operand (operand, instruction)
            if (operand->kind == OPERAND_VIRTUAL && renamer->copies[operand->index] != NO_VREG)
                return true;
    for_each_edge (edge, block)
        for (uint32_t i = 0; i < renamer->machine->blocks.items[edge->target].parameter_count; i++)
            if (renamer->copies[edge->arguments[i]] != NO_VREG)
                return true;
    return false;
}

// Whether an early value is still wanted after the paths have joined again. It is then live across
// the calls whatever is copied.
static bool has_lasting_value(const Renamer *renamer) {
    const MachineFunction *machine = renamer->machine;
    const FlowGraph *flow = &machine->flow;
    bool *is_reached = arena_zeroed(machine->arena, bool, flow->block_count);
    is_reached[renamer->top] = true;
    for (uint32_t position = flow->blocks[renamer->top].position; position < flow->order_count;
         position++) {
        BlockId id = flow->order[position];
        if (!is_reached[id])
            continue;
        const MachineBlock *block = &machine->blocks.items[id];
        if (!flow_dominates(flow, renamer->top, id) && uses_early_value(renamer, block))
            return true;
        for_each_edge (edge, block)
            is_reached[edge->target] = true;
    }
    return false;
}

// The copies gather in `emitted`.
static void use_copy(const Renamer *renamer, VReg *use) {
    MachineFunction *machine = renamer->machine;
    VReg *copy = &renamer->copies[*use];
    if (*copy == *use) {
        MachineOperand result = machine_new_register(machine, machine->classes.items[*use]);
        machine_emit(machine, MACHINE_COPY, result, operand_virtual(*use))->flags |= MACHINE_SPLITS;
        *copy = result.index;
    }
    *use = *copy == NO_VREG ? *use : *copy;
}

// An edge's argument always counts as late, since it is likely to be coalesced with a value that
// is. Returns whether a call has been passed by the end of the block.
static bool rename_late_uses(const Renamer *renamer, const MachineBlock *block, bool is_late) {
    for_each_instruction (instruction, block) {
        for_each_operand (operand, instruction)
            if (is_late && operand->kind == OPERAND_VIRTUAL)
                use_copy(renamer, &operand->index);
        is_late |= is_non_tail_call(instruction);
    }
    for_each_edge (edge, block)
        for (uint32_t i = 0; i < renamer->machine->blocks.items[edge->target].parameter_count; i++)
            use_copy(renamer, &edge->arguments[i]);
    return is_late;
}

void split_off_early_paths(MachineFunction *machine) {
    const FlowGraph *flow = &machine->flow;
    if (!machine->frame.has_calls || machine->frame.returns_twice || machine->has_stack_maps ||
        machine->target->platform->unwind_format == UNWIND_SEH || // whose prologue cannot move
        !machine_applies(machine, OPTIMIZE_SHRINK_WRAPPING))
        return;
    Renamer renamer = {machine, .top = find_top(machine)};
    MachineBlock *top = &machine->blocks.items[renamer.top];
    if (renamer.top == 0 || top->landing_pad || top->frequency > 1 - LEAST_SHARE_AVOIDED)
        return;
    renamer.copies = arena_indices(machine->arena, machine->classes.count);
    mark_early_values(&renamer);
    if (has_lasting_value(&renamer))
        return;
    machine->origin = top->instructions[0].origin;
    bool is_late = false;
    for (uint32_t position = flow->blocks[renamer.top].position; position < flow->order_count;
         position++) {
        BlockId id = flow->order[position];
        if (flow_dominates(flow, renamer.top, id))
            is_late = rename_late_uses(&renamer, &machine->blocks.items[id],
                                       is_late || flow->blocks[id].loop != NO_BLOCK);
    }
    for_each_instruction (instruction, top)
        machine_keep(machine, instruction);
    machine_take_emitted(machine, top);
}
