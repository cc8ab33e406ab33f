// Turns slots into offsets, and adds the prologue and the epilogues.
#include "frame/lower_frame.h"

#include "frame/asm_carriers.h"
#include "frame/funclet_frames.h"
#include "frame/junk.h"
#include "frame/shrink_wrap.h"
#include "machine/debug_values.h"
#include "machine/inline_asm.h"

// Replaces each slot that inline assembly addresses by a base register and an offset.
static NEVER_INLINE void resolve_asm_slots(const MachineFunction *machine,
                                           MachineInstruction *instruction) {
    array_for_each (operand, &asm_statement_of(instruction)->operands) {
        MachineOperand *base = &instruction->operands[operand->first_part];
        if (base->kind != OPERAND_SLOT)
            continue;
        FrameAddress address = frame_address(machine, base);
        if (!asm_offset_fits(machine, &operand->constraint, address.offset + operand->offset))
            machine_unsupported(machine, "inline assembly that leaves no register for the address "
                                         "of a distant local variable");
        *base = operand_register(address.base);
        base->value = address.offset;
    }
}

// Emits the instruction, with a register and an offset in place of its slot operand if it has one.
// A slot in a stack map stays as it is, for the printer of the map.
static inline void keep_with_slots_resolved(MachineFunction *machine,
                                            MachineInstruction *instruction) {
    for_each_operand (operand, instruction) {
        if (operand->kind == OPERAND_SLOT && !(operand->role & ROLE_RECORDED)) {
            machine->origin = instruction->origin;
            if (UNLIKELY(instruction->opcode == MACHINE_INLINE_ASM)) {
                resolve_asm_slots(machine, instruction);
                break;
            }
            uint32_t first = machine->emitted.count;
            if (machine->frame.slots.items[operand->index].is_spill)
                instruction->flags |= MACHINE_USES_SPILL_SLOT;
            machine->abi->frame->resolve_slot(machine, instruction,
                                              (unsigned)(operand - instruction->operands));
            if (UNLIKELY(instruction->annotation))
                track_expansion(machine, instruction, first);
            return;
        }
    }
    machine_keep(machine, instruction);
}

void emit_with_slots_resolved(MachineFunction *machine, MachineInstruction *instruction) {
    keep_with_slots_resolved(machine, instruction);
}

// Whether lower_block has anything to do in the block: it has a slot operand, or it returns.
static bool mentions_frame(const MachineBlock *block) {
    for_each_instruction (instruction, block)
        for_each_operand (operand, instruction)
            if (operand->kind == OPERAND_SLOT)
                return true;
    return block_terminator(block)->properties & PROPERTY_RETURNS;
}

// For a convention in which the callee pops its stack arguments. A tail call leaves its own
// arguments for its callee to pop; their size is its last operand.
static void pop_arguments(MachineFunction *machine, MachineInstruction *exit) {
    const FrameHooks *hooks = machine->abi->frame;
    int64_t bytes = machine->signature.arguments.stack_size + machine->frame.tail_room;
    if (exit->properties & PROPERTY_CALLS)
        bytes -= exit->operands[exit->operand_count - 1].value;
    if (bytes && !(hooks->pop_in_return && hooks->pop_in_return(machine, exit, bytes)))
        hooks->shift_stack(machine, bytes);
}

// Lowers the stack pointer to make room for a tail call that has more stack arguments than this
// function received. If the stack is probed, that is done in steps, and shift_stack touches each.
static void make_tail_room(MachineFunction *machine) {
    enum { MOST_STEPS = 4096 };
    if (machine->frame.tail_room &&
        machine->frame.tail_room / frame_unprobed_limit(machine) > MOST_STEPS)
        machine_unsupported(machine, "probing the stack for so many arguments of a tail call");
    for (uint64_t left = machine->frame.tail_room, step; left; left -= step) {
        step = MIN(left, frame_unprobed_limit(machine));
        machine->abi->frame->shift_stack(machine, -(int64_t)step);
    }
}

static void improve(MachineFunction *machine, MachineBlock *block) {
    if (machine->isa->code->improve_after_allocation) {
        machine->isa->code->improve_after_allocation(machine, block);
        machine_drop_deleted(block);
    }
}

// Tells the unwinder where to write the two values that eh.return passes to a landing pad.
static void note_handler_slot(MachineFunction *machine) {
    const Frame *frame = &machine->frame;
    const Slot *slot = &frame->slots.items[frame->handler_slot];
    int64_t offset = slot->offset - (int64_t)(frame->size + frame->tail_room);
    frame_note_saved(machine, machine->abi->exception_pointer, offset);
    frame_note_saved(machine, machine->abi->exception_selector, offset + (int64_t)slot->size / 2);
}

static const MachineBlock *make_prologue(MachineFunction *machine) {
    MachineBlock *prologue = arena_zeroed(machine->arena, MachineBlock, 1);
    make_tail_room(machine);
    machine->abi->frame->emit_prologue(machine);
    if (UNLIKELY(machine->frame.returns_to_handler))
        note_handler_slot(machine);
    machine_take_emitted(machine, prologue);
    return prologue;
}

// Returns the code that ends a block which leaves the frame: the epilogue, then the terminator. The
// peephole optimiser sees it even in unoptimised code, since it may fuse the two.
static MachineBlock make_ending(MachineFunction *machine, MachineInstruction *terminator,
                                bool is_framed) {
    MachineBlock ending = {0};
    if (is_framed)
        machine->abi->frame->emit_epilogue(machine);
    if ((terminator->properties & PROPERTY_RETURNS) && machine->signature.arguments.callee_pops)
        pop_arguments(machine, terminator);
    keep_with_slots_resolved(machine, terminator);
    machine_take_emitted(machine, &ending);
    if (!machine_optimizes(machine))
        improve(machine, &ending);
    return ending;
}

// Rewrites a block with its slots resolved, and with the prologue or an epilogue if it gets one.
static void lower_block(MachineFunction *machine, BlockId id, const FramePlan *plan) {
    MachineBlock *block = &machine->blocks.items[id];
    MachineBlock ending = {0};
    const MachineBlock *prologue = id == plan->prologue_block ? machine->frame.prologue : NULL;
    if ((block_terminator(block)->properties & PROPERTY_RETURNS) || id >= plan->first_exit)
        ending = make_ending(machine, &block->instructions[--block->instruction_count],
                             block->has_frame || prologue);

    for (uint32_t i = 0; prologue && i < prologue->instruction_count; i++)
        machine_keep(machine, &prologue->instructions[i]);
    for_each_instruction (instruction, block)
        keep_with_slots_resolved(machine, instruction);
    for (uint32_t i = 0; i < ending.instruction_count; i++)
        machine_keep(machine, &ending.instructions[i]);
    machine_take_emitted(machine, block);
}

// The prologue is made before its place is chosen, since shrink-wrapping must see which registers
// it uses.
void lower_frame(MachineFunction *machine) {
    const Target *target = machine->target;
    if (machine->asm_statements.count)
        move_asm_carriers(machine);
    if (UNLIKELY(machine->funclets))
        assign_blocks_to_funclets(machine);
    machine->origin = WHOLE_FUNCTION;
    target->abi->frame->lay_out(machine);
    bool is_naked = machine->global->attributes->flags & FUNCTION_NAKED;
    if (!is_naked)
        machine->frame.prologue = make_prologue(machine);
    FramePlan plan = plan_frame(machine);
    machine->frame.prologue_block = plan.prologue_block;
    for (BlockId id = 0; id < machine->blocks.count; id++) {
        MachineBlock *block = &machine->blocks.items[id];
        if (block->instruction_count == 0)
            continue;
        if (id == plan.prologue_block || id >= plan.first_exit || mentions_frame(block))
            lower_block(machine, id, &plan);
        if (machine_applies(machine, OPTIMIZE_PEEPHOLES))
            improve(machine, block);
    }
    if (UNLIKELY(machine->compilation->options->fills_junk) && !is_naked)
        fill_dead_places_with_junk(machine, plan.first_exit);
    if (UNLIKELY(machine->funclets))
        add_funclet_frames(machine);
}
