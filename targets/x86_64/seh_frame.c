// The stack frame on Windows, whose unwinder knows only certain shapes of code:
//
//     push rbp; push rbx ...         the prologue is the function's first instructions
//     mov eax, size; call __chkstk   if the frame could step over the guard page
//     sub rsp, size
//     mov rbp, rsp                   if there is a frame pointer
//     movups [rsp + 32], xmm6 ...
//       ...
//     movups xmm6, [rsp + 32] ...
//     add rsp, size                  or lea rsp, [rbp + size]. From here on, the unwinder reads the
//     pop rbx; pop rbp               instructions to see what is left to undo
//     ret                            or a jump to another function
//
// The frame pointer is the bottom of the fixed frame, which Windows calls the *establisher frame*.
// So one address serves llvm.frameaddress, longjmp, filters and funclets. There is no red zone.
#include "machine/funclets.h"
#include "machine/hardening.h"
#include "target/subtarget.h"
#include "x86_64/frame.h"

enum { HOME_AREA = 32 };

// A function's frame or a funclet's.
typedef struct Shape {
    UnitSet saves;
    Pushes pushes;
    int64_t pushed, size; // in bytes, each with the return address
    int64_t vectors_at;   // from the stack pointer
} Shape;

static Shape shape_that_saves(const MachineFunction *machine, UnitSet saves) {
    Pushes pushes = x86_64_find_pushes(machine, saves);
    return (Shape){saves, pushes, .pushed = WORD * ((int64_t)pushes.count + 1)};
}

static Shape shape_of_function(const MachineFunction *machine) {
    Shape shape = shape_that_saves(machine, machine->frame.must_save);
    SlotId vectors = x86_64_vector_slot(machine);
    shape.size = (int64_t)machine->frame.size;
    shape.vectors_at = vectors == NO_SLOT ? 0 : machine->frame.slots.items[vectors].offset;
    return shape;
}

// The runtime calls a funclet by Microsoft's convention, whichever its function has. So it saves
// what the function does, and also what only that convention preserves.
static UnitSet saves_of_funclet(const MachineFunction *machine) {
    UnitSet freely_used =
        units_without((UnitSet){{UINT64_MAX, UINT64_MAX}},
                      units_union(frame_preserved_units(machine),
                                  subtarget_kept_units(machine->global->subtarget)));
    return units_union(machine->frame.must_save, units_without(freely_used, x86_64_win64_clobbers));
}

// A funclet's frame has room for the arguments of calls, but no slots.
static Shape shape_of_funclet(const MachineFunction *machine) {
    Shape shape = shape_that_saves(machine, saves_of_funclet(machine));
    uint64_t vector_bytes = x86_64_saved_vector_bytes(machine, shape.saves);
    shape.vectors_at = (int64_t)align_up(machine->frame.outgoing_size, VECTOR);
    shape.size =
        (int64_t)align_up((uint64_t)(shape.vectors_at + shape.pushed) + vector_bytes, VECTOR);
    return shape;
}

static void lay_out(MachineFunction *machine) {
    Frame *frame = &machine->frame;
    if (machine->global->convention == CONVENTION_INTERRUPT || frame->returns_to_handler)
        machine_unsupported(machine, "x86_intrcc or llvm.eh.return on Windows");
    if (machine->funclets) // so that no slot is at the offset 0, which their tables take for none
        frame->outgoing_size = MAX(frame->outgoing_size, HOME_AREA);
    x86_64_lay_out(machine);
    if (frame->size > INT32_MAX)
        machine_unsupported(machine, "a frame of 2 GiB or more on Windows");
    frame->frame_pointer_offset = 0;
    frame->pins_prologue = true;
    if (machine->funclets)
        machine->funclets->establisher_at = shape_of_funclet(machine).size + WORD;
}

// ---- Prologues ----

// The stack pointer moves only once, after the probes, since the unwind data could not follow a
// loop that moved it.
static void allocate(MachineFunction *machine, int64_t bytes) {
    MachineOperand stack = operand_register(REG_RSP);
    if (x86_64_needs_probe(machine, (uint64_t)bytes) && !x86_64_call_probe(machine, bytes)) {
        int64_t step = machine_hardening(machine)->probe_interval;
        machine_emit(machine, I_PROBE_BELOW, operand_register(x86_64_find_probe_register(machine)),
                     operand_immediate(-step), operand_immediate(-bytes));
        machine_emit(machine, I_TEST32m, stack, BASE_PLUS(stack, -bytes));
    }
    if (bytes == WORD) // shorter than a subtraction
        machine_emit_bare(machine, I_PUSH_PADDING);
    else
        x86_64_lower_register(machine, REG_RSP, bytes);
}

static void push_and_allocate(MachineFunction *machine, const Shape *shape) {
    for (unsigned i = 0; i < shape->pushes.count; i++) {
        int64_t depth = WORD * ((int64_t)i + 2);
        machine_emit(machine, I_PUSH, operand_register(shape->pushes.registers[i]));
        frame_note_address(machine, REG_RSP, depth);
        frame_note_saved(machine, shape->pushes.registers[i], -depth);
    }
    if (shape->size == shape->pushed)
        return;
    allocate(machine, shape->size - shape->pushed);
    frame_note_address(machine, REG_RSP, shape->size);
}

// The unwind data has no codes for the registers that AVX-512 adds. They are saved after the end of
// the prologue, which would otherwise be too long to describe.
static void save_vectors_and_end_prologue(MachineFunction *machine, const Shape *shape) {
    UnitSet described = units_without(shape->saves, x86_64_avx512_registers);
    UnitSet others = units_without(shape->saves, described);
    FrameAddress start = {REG_RSP, shape->vectors_at};
    uint64_t bytes = x86_64_saved_vector_bytes(machine, described);
    if (bytes)
        x86_64_transfer_vectors(machine, SAVING, described, start, shape->size - start.offset);
    frame_note_prologue_end(machine);
    start.offset += (int64_t)bytes;
    if (units_any(others))
        x86_64_transfer_vectors(machine, SAVING, others, start, 0);
}

// Windows gives up unwinding if a callee's frame lies above the establisher frame of its caller.
// That could happen with a callee that has popped its arguments, if they were in the fixed frame.
// So they go below it.
static void lower_outgoing_arguments(MachineFunction *machine) {
    MachineOperand stack = operand_register(REG_RSP);
    machine_emit(machine, I_TEST32m, stack, BASE_PLUS(stack, 0)); // no page is stepped over
    allocate(machine, machine->frame.slots.items[SLOT_ABOVE_OUTGOING].offset);
}

static void emit_prologue(MachineFunction *machine) {
    Shape shape = shape_of_function(machine);
    push_and_allocate(machine, &shape);
    if (machine->frame.keeps_frame_pointer)
        machine_emit(machine, I_MOV64, operand_register(REG_RBP), operand_register(REG_RSP));
    if (x86_64_unwinds_by_frame_pointer(machine))
        frame_note_address(machine, REG_RBP, shape.size);
    save_vectors_and_end_prologue(machine, &shape);
    if (machine->frame.has_popping_calls)
        lower_outgoing_arguments(machine);
}

// A funclet's second argument is its function's establisher frame. The personality looks for that
// in the argument's word of the home area.
static void emit_funclet_prologue(MachineFunction *machine) {
    Shape shape = shape_of_funclet(machine);
    MachineOperand establisher = operand_register(REG_RDX);
    machine_emit(machine, I_MOV64_to, BASE_PLUS(operand_register(REG_RSP), 2 * WORD), establisher);
    push_and_allocate(machine, &shape);
    save_vectors_and_end_prologue(machine, &shape);
    machine_emit(machine, I_MOV64, operand_register(REG_RBP), establisher);
}

// ---- Epilogues, whose notes serve only a debugger ----

// `base` holds what the stack pointer was after the prologue.
static void leave_frame(MachineFunction *machine, Register base, const Shape *shape) {
    int64_t allocated = shape->size - shape->pushed;
    if (x86_64_saved_vector_bytes(machine, shape->saves))
        x86_64_transfer_vectors(machine, RESTORING, shape->saves,
                                (FrameAddress){base, shape->vectors_at}, 0);
    if (base == REG_RSP)
        x86_64_lower_register(machine, REG_RSP, -allocated);
    else
        machine_emit(machine, I_LEA64, operand_register(REG_RSP),
                     BASE_PLUS(operand_register(base), allocated));
    if (shape->size != WORD)
        frame_note_address(machine, REG_RSP, shape->pushed);
    for (unsigned i = shape->pushes.count; i-- > 0;) {
        machine_emit(machine, I_POP, operand_register(shape->pushes.registers[i]));
        frame_note_address(machine, REG_RSP, WORD * ((int64_t)i + 1));
    }
    for (unsigned i = 0; i < shape->pushes.count; i++)
        frame_note_restored(machine, shape->pushes.registers[i]);
}

static void emit_epilogue(MachineFunction *machine) {
    Shape shape = shape_of_function(machine);
    leave_frame(machine, machine->frame.has_dynamic_size ? REG_RBP : REG_RSP, &shape);
}

static void emit_funclet_return(MachineFunction *machine, bool resumes) {
    Shape shape = shape_of_funclet(machine);
    MachineOperand address = operand_fixed(operand_register(REG_RAX), ROLE_USE, REG_RAX);
    if (resumes && units_overlap(machine->frame.must_save, machine_units(machine, REG_RAX)))
        machine_unsupported(machine, "a catch funclet under a convention that preserves rax");
    if (resumes)
        machine_emit(machine, I_LEA_SYMBOL, operand_register(REG_RAX), operand_edge(0));
    leave_frame(machine, REG_RSP, &shape);
    machine_emit_with(machine, I_RET, NULL, &address, resumes);
}

// ---- After layout ----

// The opcode after I_CLEAR_XMM is its VEX form.
static bool clears_registers(const MachineInstruction *instruction) {
    MachineOpcode opcode = instruction->opcode;
    return opcode == I_ZERO_UPPER || opcode == I_CLEAR || opcode == I_CLEAR_XMM ||
           opcode == I_CLEAR_XMM + 1 || opcode == I_CLEAR_X87 || opcode == I_CLEAR_ZMM ||
           opcode == I_CLEAR_MASK;
}

static bool raises_stack(const MachineInstruction *instruction) {
    return (instruction->opcode == I_ADD64i || instruction->opcode == I_LEA64) &&
           operand_is_register(instruction->operands, REG_RSP);
}

// Nothing may stand between the pops and the exit. What other passes put there only clears
// registers that the epilogue does not touch, so it can go first.
static void make_epilogue_whole(MachineFunction *machine, MachineBlock *block) {
    MachineInstruction *first = block->instructions, *exit = block_terminator(block);
    MachineInstruction *late = exit;
    if (exit->opcode == I_TAIL_REGISTER)
        exit->opcode = I_TAIL_MARKED;
    while (late != first && clears_registers(late - 1))
        late--;
    MachineInstruction *start = late;
    while (start != first && (start[-1].opcode == I_POP || start[-1].opcode == MACHINE_UNWIND))
        start--;
    start -= start != first && raises_stack(start - 1);
    while (start != late && start->opcode == MACHINE_UNWIND) // the end of an empty prologue
        start++;
    size_t count = (size_t)(exit - late);
    const MachineInstruction *moved = arena_copy(machine->arena, MachineInstruction, late, count);
    memmove(start + count, start, (size_t)(late - start) * sizeof *start);
    memcpy(start, moved, count * sizeof *start);
}

// Whether a return address may point just past the instruction.
static bool ends_in_call(const MachineInstruction *instruction) {
    return is_non_tail_call(instruction) || (instruction->flags & MACHINE_HAS_STACK_MAP) ||
           (instruction->opcode == MACHINE_INLINE_ASM &&
            !(instruction->flags & MACHINE_NEVER_UNWINDS));
}

static void insert_no_op(MachineFunction *machine, MachineBlock *block, uint32_t place) {
    for (uint32_t i = 0; i <= block->instruction_count; i++) {
        if (i == place)
            machine_emit_bare(machine, I_NOP1);
        if (i < block->instruction_count)
            machine_keep(machine, &block->instructions[i]);
    }
    machine_take_emitted(machine, block);
}

// The unwinder knows a frame by its return address. In an epilogue it calls no personality, and at
// the end of the code it would find another function. So a no-op separates a call from either, and
// from a pad, which must not seem to be within the call's range. The code is scanned backwards.
void x86_64_finish_for_seh(MachineFunction *machine) {
    bool needs_gap = true, is_empty = true;
    for (uint32_t position = machine->layout.count; position-- > 0;) {
        MachineBlock *block = &machine->blocks.items[machine->layout.items[position]];
        if (block->instruction_count && (block_terminator(block)->properties & PROPERTY_RETURNS))
            make_epilogue_whole(machine, block);
        for (uint32_t i = block->instruction_count; i-- > 0;) {
            const MachineInstruction instruction = block->instructions[i];
            bool calls = ends_in_call(&instruction);
            machine->origin = instruction.origin;
            if (calls && needs_gap)
                insert_no_op(machine, block, i + 1);
            if (!calls &&
                (instruction.opcode < FIRST_TARGET_OPCODE || instruction.opcode == I_WEAK_FENCE))
                continue; // it may come to no bytes at all
            is_empty = false;
            needs_gap = (instruction.properties & PROPERTY_RETURNS) ||
                        instruction.opcode == I_POP || raises_stack(&instruction);
        }
        needs_gap |= block_pad(block) != NULL;
    }
    if (is_empty &&
        machine->frame.prologue) // no two entries of the unwind table may start together
        insert_no_op(machine, machine->blocks.items, machine->frame.prologue->instruction_count);
}

const FrameHooks x86_64_seh_frame = {
    .stack_pointer = REG_RSP,
    .frame_pointer = REG_RBP,
    .return_address = NO_REGISTER,
    .entry_frame_size = WORD,
    .least_alignment = WORD,
    .reserved_registers = x86_64_reserved_registers,
    .lay_out = lay_out,
    .emit_prologue = emit_prologue,
    .emit_epilogue = emit_epilogue,
    .shift_stack = x86_64_shift_stack,
    .pop_in_return = x86_64_pop_in_return,
    .resolve_slot = x86_64_resolve_slot,
    .emit_funclet_prologue = emit_funclet_prologue,
    .emit_funclet_return = emit_funclet_return,
};
