// RISC-V's stack frame. One addition makes the whole of a small frame. A large one takes two, so
// that the saved registers are within the reach of an offset.
//
//     caller's sp ->  | variadic registers |
//              s0 ->  | ra, s0             |
//                     | other saves        |
//                     | slots              |
//                     | outgoing           | <- sp
#include "frame/place_slots.h"
#include "machine/hardening.h"
#include "riscv64/hooks.h"

enum { STACK_ALIGNMENT = 16, LONGEST_STEP = 2048, MAX_SAVES = 64 };

typedef struct FrameLayout {
    Register saves[MAX_SAVES]; // from the top down
    uint32_t save_count;
    int64_t variadic_size;
    int64_t pushed;  // by the first addition
    int64_t lowered; // by the second
    bool shadows;    // the return address, on a second stack that gp points to
} FrameLayout;

// Graal keeps its thread in s7, and the base of its heap in s11.
static UnitSet reserved_registers(const MachineFunction *machine) {
    return machine->global->convention == CONVENTION_GRAAL
               ? units_union(machine_units(machine, REG_S7), machine_units(machine, REG_S11))
               : (UnitSet){{0}};
}

// ---- Layout ----

static void choose_saves(const MachineFunction *machine, FrameLayout *layout) {
    const Frame *frame = &machine->frame;
    const RegisterClass *classes = machine->tables->classes;
    UnitSet link = machine_units(machine, REG_RA), pointer = machine_units(machine, REG_S0);
    if (frame->keeps_frame_pointer || frame->has_calls || units_overlap(frame->must_save, link))
        layout->saves[layout->save_count++] = REG_RA;
    if (frame->keeps_frame_pointer || units_overlap(frame->must_save, pointer))
        layout->saves[layout->save_count++] = REG_S0;
    for_each_unit (unit, units_without(frame->must_save, units_union(link, pointer))) {
        Register reg =
            MAX(classes[CLASS_GPR].containing[unit], classes[CLASS_FPR].containing[unit]);
        if (reg)
            layout->saves[layout->save_count++] = reg;
    }
}

static void lay_out(MachineFunction *machine) {
    Frame *frame = &machine->frame;
    FrameLayout *layout = machine->target_state = arena_zeroed(machine->arena, FrameLayout, 1);
    choose_saves(machine, layout);
    layout->shadows =
        machine_hardening(machine)->has_shadow_call_stack && layout->saves[0] == REG_RA;
    layout->variadic_size = riscv64_variadic_area(machine);
    uint64_t slots = frame_place_slots(machine);
    uint64_t top = (uint64_t)layout->variadic_size + (uint64_t)layout->save_count * WORD_SIZE;
    frame->size = align_up(top + slots, STACK_ALIGNMENT);
    bool is_small = frame->size < LONGEST_STEP && frame->size <= frame_unprobed_limit(machine);
    layout->pushed = (int64_t)(is_small ? frame->size : align_up(top, STACK_ALIGNMENT));
    layout->lowered = (int64_t)frame->size - layout->pushed;
    frame->frame_pointer_offset = (int64_t)frame->size - layout->variadic_size;
}

// Where a saved register lies, as an offset from the caller's stack pointer.
static int64_t save_offset(const FrameLayout *layout, uint32_t index) {
    return -layout->variadic_size - ((int64_t)index + 1) * WORD_SIZE;
}

// ---- Reaching the frame ----

// to = from + amount. It changes `to` only once, so that may be the stack pointer.
static void emit_add(MachineFunction *machine, Register to, Register from, int64_t amount) {
    MachineOperand result = operand_register(to), base = operand_register(from);
    MachineOperand scratch = operand_register(REG_SCRATCH);
    if (is_immediate(amount)) {
        if (amount || to != from)
            machine_emit(machine, I_ADDI, result, base, operand_immediate(amount));
    } else if (amount > 0 && is_immediate(amount - (LONGEST_STEP - 1))) {
        machine_emit(machine, I_ADDI, scratch, base, operand_immediate(LONGEST_STEP - 1));
        machine_emit(machine, I_ADDI, result, scratch,
                     operand_immediate(amount - (LONGEST_STEP - 1)));
    } else {
        machine_emit(machine, fits_signed(amount, 32) ? I_LI_WORD : I_LI_ANY, scratch,
                     operand_immediate(amount));
        machine_emit(machine, I_ADD, result, base, scratch);
    }
}

static void resolve_slot(MachineFunction *machine, MachineInstruction *instruction,
                         unsigned index) {
    MachineOperand *operands = instruction->operands;
    FrameAddress address = frame_address(machine, &operands[index]);
    if (instruction->opcode == I_SLOT || instruction->opcode == I_MOVING_SLOT) {
        emit_add(machine, (Register)operands[0].index, address.base, address.offset);
        return;
    }
    int64_t offset = address.offset + operands[index + 1].value;
    if (!is_immediate(offset)) {
        bool is_near = offset > 0 && is_immediate(offset - (LONGEST_STEP - 1));
        int64_t high = is_near ? LONGEST_STEP - 1 : offset - low_part(offset);
        emit_add(machine, REG_SCRATCH, address.base, high);
        address.base = REG_SCRATCH;
        offset -= high;
    }
    operands[index] = operand_register(address.base);
    operands[index + 1] = operand_immediate(offset);
    machine_keep(machine, instruction);
}

// ---- Prologue and epilogue ----

static void emit_transfers(MachineFunction *machine, const FrameLayout *layout,
                           MachineOpcode of_word, MachineOpcode of_float) {
    for (uint32_t index = 0; index < layout->save_count; index++) {
        Register reg = layout->saves[index];
        machine_emit(machine, is_float_register(reg) ? of_float : of_word, operand_register(reg),
                     operand_register(REG_SP),
                     operand_immediate(layout->pushed + save_offset(layout, index)));
    }
}

// Tells the unwinder where the caller's stack pointer is, unless it uses the frame pointer.
static void note_address(MachineFunction *machine, Register base, int64_t offset) {
    if (!machine->frame.keeps_frame_pointer)
        frame_note_address(machine, base, offset);
}

// Makes the second addition of a large frame. With probes, the stack is touched before the first
// step, after each, and after what is left.
static void lower_stack_pointer(MachineFunction *machine, const FrameLayout *layout) {
    int64_t step = MIN(machine_hardening(machine)->probe_interval, LONGEST_STEP);
    int64_t size = (int64_t)machine->frame.size;
    int64_t left = step ? layout->lowered % step : layout->lowered;
    if (step)
        machine_emit_bare(machine, I_TOUCH_STACK);
    if (left != layout->lowered) {
        emit_add(machine, REG_SCRATCH, REG_SP, left - layout->lowered);
        note_address(machine, REG_SCRATCH, size - left);
        machine_emit(machine, I_PROBE_STACK, operand_immediate(step));
        note_address(machine, REG_SP, size - left);
    }
    emit_add(machine, REG_SP, REG_SP, -left);
    note_address(machine, REG_SP, size);
    if ((uint64_t)left > frame_unprobed_limit(machine))
        machine_emit_bare(machine, I_TOUCH_STACK);
}

static void emit_prologue(MachineFunction *machine) {
    const FrameLayout *layout = machine->target_state;
    if (layout->shadows) {
        machine_emit_bare(machine, I_SHADOW_PUSH);
        frame_note_pushed(machine, REG_GP, true);
    }
    if (layout->pushed) {
        emit_add(machine, REG_SP, REG_SP, -layout->pushed);
        frame_note_address(machine, REG_SP, layout->pushed);
    }
    emit_transfers(machine, layout, I_SD, I_FSD);
    for (uint32_t index = 0; index < layout->save_count; index++)
        frame_note_saved(machine, layout->saves[index], save_offset(layout, index));
    if (machine->frame.keeps_frame_pointer) {
        emit_add(machine, REG_S0, REG_SP, layout->pushed - layout->variadic_size);
        frame_note_address(machine, REG_S0, layout->variadic_size);
    }
    if (layout->lowered)
        lower_stack_pointer(machine, layout);
}

static void emit_epilogue(MachineFunction *machine) {
    const FrameLayout *layout = machine->target_state;
    const Frame *frame = &machine->frame;
    if (frame->keeps_frame_pointer && (layout->lowered || frame->has_dynamic_size))
        emit_add(machine, REG_SP, REG_S0, layout->variadic_size - layout->pushed);
    else
        emit_add(machine, REG_SP, REG_SP, layout->lowered);
    if (frame->keeps_frame_pointer || layout->lowered)
        frame_note_address(machine, REG_SP, layout->pushed);
    emit_transfers(machine, layout, I_LD, I_FLD);
    if (layout->pushed) {
        emit_add(machine, REG_SP, REG_SP, layout->pushed);
        frame_note_address(machine, REG_SP, 0);
    }
    for (uint32_t index = 0; index < layout->save_count; index++)
        frame_note_restored(machine, layout->saves[index]);
    if (layout->shadows) {
        machine_emit_bare(machine, I_SHADOW_POP);
        frame_note_pushed(machine, REG_GP, false);
    }
}

static void shift_stack(MachineFunction *machine, int64_t bytes) {
    emit_add(machine, REG_SP, REG_SP, bytes);
    if (bytes < 0 && machine_hardening(machine)->probe_interval)
        machine_emit_bare(machine, I_TOUCH_STACK);
}

const FrameHooks riscv64_frame = {
    .reserved_registers = reserved_registers,
    .stack_pointer = REG_SP,
    .frame_pointer = REG_S0,
    .return_address = REG_RA,
    .least_alignment = WORD_SIZE,
    .lay_out = lay_out,
    .emit_prologue = emit_prologue,
    .emit_epilogue = emit_epilogue,
    .shift_stack = shift_stack,
    .resolve_slot = resolve_slot,
};
