// The stack frame. Below the return address come the frame pointer, if it is kept, and the other
// saved registers, all pushed. A function that calls nothing keeps its lowest slots in the red
// zone, under the stack pointer.
#include "x86_64/frame.h"

#include "frame/place_slots.h"
#include "machine/hardening.h"
#include "machine/sleds.h"
#include "x86_64/abi.h"

enum { RED_ZONE = 128, MAX_UNROLLED_PROBES = 8 };

// In a frame this large, a slot may be out of the reach of an offset. One register is then set
// aside for its address.
enum { HUGE_FRAME = 1 << 30, FAR_REGISTER = REG_R15 };

// Every register that some convention preserves, in the order in which they are pushed.
static const Register preserved[MOST_PUSHES] = {REG_RBP, REG_R15, REG_R14, REG_R13, REG_R12,
                                                REG_RBX, REG_R11, REG_R10, REG_R9,  REG_R8,
                                                REG_RDI, REG_RSI, REG_RDX, REG_RCX, REG_RAX};

static bool is_huge(const MachineFunction *machine) {
    return frame_estimate_size(&machine->frame) + machine->signature.arguments.stack_size >=
           HUGE_FRAME;
}

static UnitSet far_units(const MachineFunction *machine) {
    return is_huge(machine) ? machine_units(machine, FAR_REGISTER) : (UnitSet){{0}};
}

// Graal keeps the base of its heap in r14, and its thread in r15.
UnitSet x86_64_reserved_registers(const MachineFunction *machine) {
    if (machine->global->convention != CONVENTION_GRAAL)
        return far_units(machine);
    if (is_huge(machine))
        machine_unsupported(machine, "a graalcc function with a frame of 1 GiB or more");
    return units_union(machine_units(machine, REG_R14), machine_units(machine, REG_R15));
}

static bool is_interrupt_handler(const MachineFunction *machine) {
    return machine->global->convention == CONVENTION_INTERRUPT;
}

static bool has_error_code(const MachineFunction *machine) {
    return is_interrupt_handler(machine) && machine->signature.arguments.values.count == 2;
}

bool x86_64_unwinds_by_frame_pointer(const MachineFunction *machine) {
    return machine->frame.keeps_frame_pointer && !machine->frame.calls_overwrite_frame_pointer;
}

Pushes x86_64_find_pushes(const MachineFunction *machine, UnitSet saves) {
    Pushes pushes = {.count = 0};
    UnitSet left = units_common(saves, machine->tables->classes[CLASS_GPR].units);
    for (size_t i = 0; i < COUNT_OF(preserved) && units_any(left); i++) {
        if (units_overlap(left, machine_units(machine, preserved[i])))
            pushes.registers[pushes.count++] = preserved[i];
        left = units_without(left, machine_units(machine, preserved[i]));
    }
    return pushes;
}

// The bytes on the stack after so many pushes, counting the return address and any error code.
static int64_t pushed_bytes(const MachineFunction *machine, unsigned push_count) {
    return WORD * ((int64_t)push_count + 1 + has_error_code(machine));
}

bool x86_64_preserves_upper_halves(const MachineFunction *machine) {
    return (machine->features & FEATURE_AVX) &&
           (machine->signature.clobbers == &x86_64_preserve_all_clobbers ||
            machine->signature.clobbers == &x86_64_interrupt_clobbers);
}

// The bytes that each saved vector register takes. A saved mask register takes as many.
static unsigned saved_vector_size(const MachineFunction *machine) {
    if ((machine->features & FEATURE_AVX512F) &&
        machine->signature.clobbers == &x86_64_interrupt_clobbers)
        return ZMM_BYTES;
    return x86_64_preserves_upper_halves(machine) ? YMM_BYTES : XMM_BYTES;
}

static UnitSet vector_units(const MachineFunction *machine) {
    return units_union(machine->tables->classes[CLASS_XMM].units, x86_64_avx512_registers);
}

uint64_t x86_64_saved_vector_bytes(const MachineFunction *machine, UnitSet saves) {
    UnitSet vectors = units_common(saves, vector_units(machine));
    uint64_t count = count_ones(vectors.words[0]) + count_ones(vectors.words[1]);
    return count * saved_vector_size(machine);
}

// Some conventions preserve vector registers. The function's target_state is then a slot for them.
static void add_vector_saves(MachineFunction *machine) {
    Frame *frame = &machine->frame;
    // No callee is trusted to preserve upper halves, since it may have been built without AVX.
    if (frame->has_calls && x86_64_preserves_upper_halves(machine))
        frame->must_save = units_union(
            frame->must_save, units_common(vector_units(machine), frame_preserved_units(machine)));
    uint64_t bytes = x86_64_saved_vector_bytes(machine, frame->must_save);
    if (bytes == 0)
        return;
    SlotId slot = frame_add_slot(machine, bytes, WORD);
    frame->slots.items[slot].is_spill = true;
    if (machine->abi->frame == &x86_64_seh_frame) // whose unwind data counts in whole vectors
        frame->slots.items[slot].alignment = VECTOR;
    machine->target_state = arena_copy(machine->arena, SlotId, &slot, 1);
}

static bool holds_argument(const MachineFunction *machine, Register reg) {
    array_for_each (part, &machine->signature.arguments.parts)
        if (part->reg == reg)
            return true;
    return reg == REG_RAX && x86_64_counts_vectors(&machine->signature.arguments);
}

// What a probing prologue may overwrite, once it has been saved if the convention preserves it.
static const Register probe_registers[] = {REG_R11, REG_R10, REG_RAX};

Register x86_64_find_probe_register(const MachineFunction *machine) {
    for (size_t i = 0; i < COUNT_OF(probe_registers); i++)
        if (!holds_argument(machine, probe_registers[i]))
            return probe_registers[i];
    machine_unsupported(machine, "probing a large frame with an argument in every register");
}

// Whether a call, or a use of the red zone, could reach too far below the last of the pushes.
bool x86_64_needs_probe(const MachineFunction *machine, uint64_t untouched) {
    uint32_t interval = machine_hardening(machine)->probe_interval;
    return interval && untouched + RED_ZONE > interval;
}

static void make_way_for_probes(MachineFunction *machine) {
    Frame *frame = &machine->frame;
    frame->pins_prologue = true;
    for (size_t i = 0; i < COUNT_OF(probe_registers); i++)
        frame->must_save =
            units_union(frame->must_save, units_common(frame_preserved_units(machine),
                                                       machine_units(machine, probe_registers[i])));
}

// An interrupt handler has no red zone, since a second interrupt would push its frame there. Nor
// has a function with retpolines, which push a return address.
static bool has_red_zone(const MachineFunction *machine) {
    return machine->abi->frame->red_zone_size &&
           !(machine->global->attributes->flags & FUNCTION_NO_RED_ZONE) &&
           !is_interrupt_handler(machine) &&
           !(machine->features & FEATURE_RETPOLINE_INDIRECT_BRANCHES);
}

// Settles which registers are pushed, places the slots, and aligns the frame. A leaf function then
// moves as many slots as fit into the red zone.
void x86_64_lay_out(MachineFunction *machine) {
    Frame *frame = &machine->frame;
    add_vector_saves(machine);
    // A far spill slot is addressed through FAR_REGISTER, which would overwrite an argument there.
    bool passes_in_far_register = units_overlap(frame->must_save, far_units(machine)) ||
                                  (is_huge(machine) && holds_argument(machine, FAR_REGISTER));
    frame->must_save = units_union(frame->must_save, far_units(machine));
    frame->pins_prologue = is_interrupt_handler(machine);
    if (frame->has_dynamic_size && frame->calls_overwrite_frame_pointer)
        machine_unsupported(machine, "calling a function that saves no registers from one whose "
                                     "stack pointer moves");
    if (frame->keeps_frame_pointer)
        frame->must_save = units_union(frame->must_save, machine_units(machine, REG_RBP));

    bool is_leaf = !frame->has_calls && !frame->has_dynamic_size;
    uint64_t alignment = is_leaf ? WORD : machine_hardening(machine)->slot_alignment;
    for (SlotId slot = FIRST_PLACED_SLOT; slot < frame->slots.count; slot++)
        alignment = MAX(alignment, frame->slots.items[slot].alignment);
    uint64_t placed = frame_place_slots(machine);
    if (x86_64_needs_probe(machine, placed + alignment))
        make_way_for_probes(machine);
    uint64_t pushed =
        (uint64_t)pushed_bytes(machine, x86_64_find_pushes(machine, frame->must_save).count);
    frame->size = align_up(pushed + placed, alignment);
    if (passes_in_far_register && frame->has_dynamic_size && frame->size > INT32_MAX)
        machine_unsupported(machine, "an argument in r15 in a dynamic frame of 2 GiB or more");

    if (is_leaf && has_red_zone(machine)) {
        uint64_t below = MIN(frame->size - pushed, RED_ZONE);
        frame->size -= below;
        for (SlotId slot = FIRST_PLACED_SLOT; slot < frame->slots.count; slot++)
            frame->slots.items[slot].offset -= (int64_t)below;
    }
    frame->frame_pointer_offset = (int64_t)frame->size - pushed_bytes(machine, 1);
}

// ---- Slots ----

static NEVER_INLINE void resolve_x87_slot(MachineFunction *machine, MachineOperand *slot) {
    FrameAddress address = frame_address(machine, slot);
    if (address.offset < -HUGE_FRAME || address.offset > HUGE_FRAME)
        machine_unsupported(machine, "x86_fp80 in a frame of this size");
    slot->kind = OPERAND_IMMEDIATE;
    slot->modifier = MODIFIER_X87_SLOT;
    slot->index = address.base;
    slot->value = address.offset;
}

// Makes the operands of an address, which have an offset already, count from `address`.
static inline void reach_address(MachineFunction *machine, FrameAddress address,
                                 MachineOperand *operands) {
    address.offset += operands[ADDRESS_OFFSET].value;
    if (!fits_signed(address.offset, 32)) {
        machine_emit(machine, I_FAR_ADDRESS, operand_register(FAR_REGISTER),
                     operand_register(address.base), operand_immediate(address.offset));
        address = (FrameAddress){FAR_REGISTER, 0};
    }
    operands[ADDRESS_BASE] = operand_register(address.base);
    operands[ADDRESS_OFFSET].value = address.offset;
}

// Resolves every slot from operand `index` on, since an x87 instruction may have several.
void x86_64_resolve_slot(MachineFunction *machine, MachineInstruction *instruction,
                         unsigned index) {
    const InstructionInfo *info = machine_info(machine, instruction);
    for (; index < info->operand_count; index++) {
        MachineOperand *operand = &instruction->operands[index];
        if (operand->kind != OPERAND_SLOT)
            continue;
        if (UNLIKELY(info->operands[index].class_id == CLASS_X87)) {
            resolve_x87_slot(machine, operand);
        } else {
            reach_address(machine, frame_address(machine, operand), operand);
            index += ADDRESS_OPERANDS - 1;
        }
    }
    machine_keep(machine, instruction);
}

// ---- Prologue and epilogue ----

// Tells the unwinder that `reg` is `depth` bytes below the caller's stack pointer, unless the
// unwinder uses the frame pointer.
static void note_depth(MachineFunction *machine, Register reg, int64_t depth) {
    if (!x86_64_unwinds_by_frame_pointer(machine))
        frame_note_address(machine, reg, depth);
}

// An amount too large for an immediate is read from the pool.
void x86_64_lower_register(MachineFunction *machine, Register reg, int64_t bytes) {
    MachineOperand lowered = operand_register(reg);
    if (bytes > 0 && bytes <= INT32_MAX) {
        machine_emit(machine, I_SUB64i, lowered, lowered, operand_immediate(bytes));
    } else if (bytes < 0 && -bytes <= INT32_MAX) {
        machine_emit(machine, I_ADD64i, lowered, lowered, operand_immediate(-bytes));
    } else if (bytes != 0) {
        const int64_t *amount = arena_copy(machine->arena, int64_t, &bytes, 1);
        machine_emit(machine, I_SUB64m, lowered, lowered, operand_none(), operand_none(),
                     operand_immediate(1),
                     operand_symbol(machine_pool_constant(machine, amount, sizeof bytes), 0));
    }
}

static void touch_stack(MachineFunction *machine) {
    machine_emit(machine, I_MOV64i_to, BASE_PLUS(operand_register(REG_RSP), 0),
                 operand_immediate(0));
}

// Lowers the stack pointer by whole probe intervals, touching it after each, and returns its depth.
static int64_t probe_intervals(MachineFunction *machine, int64_t depth, int64_t bytes) {
    int64_t step = machine_hardening(machine)->probe_interval, steps = bytes / step;
    if (steps <= MAX_UNROLLED_PROBES) {
        for (; steps > 0; steps--) {
            x86_64_lower_register(machine, REG_RSP, step);
            note_depth(machine, REG_RSP, depth += step);
            touch_stack(machine);
        }
        return depth;
    }
    Register limit = x86_64_find_probe_register(machine);
    depth += steps * step;
    machine_emit(machine, I_MOV64, operand_register(limit), operand_register(REG_RSP));
    x86_64_lower_register(machine, limit, steps * step);
    note_depth(machine, limit, depth);
    machine_emit(machine, I_PROBE_STACK, operand_register(limit), operand_immediate(step));
    note_depth(machine, REG_RSP, depth);
    return depth;
}

bool x86_64_call_probe(MachineFunction *machine, int64_t bytes) {
    for (size_t i = 0; i < COUNT_OF(probe_registers); i++)
        if (holds_argument(machine, probe_registers[i]))
            return false;
    if (!machine_hardening(machine)->probe_routine)
        return false;
    MachineOperand size = operand_register(REG_RAX);
    machine_emit(machine, fits_unsigned(bytes, 32) ? I_MOV32i : I_MOVABS, size,
                 operand_immediate(bytes));
    machine_emit(machine, I_CALL_PROBE, size);
    return true;
}

// Takes the stack pointer from the last push to the bottom of the frame.
static void lower_stack_pointer(MachineFunction *machine, int64_t depth) {
    int64_t size = (int64_t)machine->frame.size;
    bool touches = x86_64_needs_probe(machine, (uint64_t)(size - depth));
    if (touches && !x86_64_call_probe(machine, size - depth)) {
        depth = probe_intervals(machine, depth, size - depth);
        touches = x86_64_needs_probe(machine, (uint64_t)(size - depth));
    }
    if (size == depth)
        return;
    if (size - depth == WORD) // shorter than a subtraction
        machine_emit_bare(machine, I_PUSH_PADDING);
    else
        x86_64_lower_register(machine, REG_RSP, size - depth);
    note_depth(machine, REG_RSP, size);
    if (touches)
        touch_stack(machine);
}

static void emit_allocation(MachineFunction *machine) {
    Pushes pushes = x86_64_find_pushes(machine, machine->frame.must_save);
    for (unsigned i = 0; i < pushes.count; i++) {
        Register reg = pushes.registers[i];
        machine_emit(machine, I_PUSH, operand_register(reg));
        if (i == 0 || !x86_64_unwinds_by_frame_pointer(machine))
            frame_note_address(machine, REG_RSP, pushed_bytes(machine, i + 1));
        frame_note_saved(machine, reg, -pushed_bytes(machine, i + 1));
        if (i == 0 && machine->frame.keeps_frame_pointer)
            machine_emit(machine, I_MOV64, operand_register(REG_RBP), operand_register(REG_RSP));
        if (i == 0 && x86_64_unwinds_by_frame_pointer(machine))
            frame_note_address(machine, REG_RBP, pushed_bytes(machine, 1));
    }
    lower_stack_pointer(machine, pushed_bytes(machine, pushes.count));
}

SlotId x86_64_vector_slot(const MachineFunction *machine) {
    const SlotId *slot = machine->target_state;
    return slot ? *slot : NO_SLOT;
}

// The instruction that saves or restores the register, which is a vector's or a mask's.
static MachineOpcode transfer_opcode(const MachineFunction *machine, Register reg,
                                     Direction direction) {
    static const MachineOpcode vectors[][2] = {
        {I_MOVUPS_to, I_MOVUPSm}, {I_YMOVUPS_to, I_YMOVUPSm}, {I_ZMOVUPS_to, I_ZMOVUPSm}};
    static const MachineOpcode masks[][2] = {{I_KMOV16_to, I_KMOV16m}, {I_KMOV64_to, I_KMOV64m}};
    return is_vector_register(reg) ? vectors[floor_log2(vector_bytes(reg) / XMM_BYTES)][direction]
                                   : masks[!!(machine->features & FEATURE_AVX512BW)][direction];
}

void x86_64_transfer_vectors(MachineFunction *machine, Direction direction, UnitSet saves,
                             FrameAddress start, int64_t depth) {
    int64_t offset = 0;
    for (unsigned number = 0; number < ALL_VECTORS + MASK_REGISTERS; number++) {
        Register reg = number < ALL_VECTORS ? vector_register(saved_vector_size(machine), number)
                                            : (Register)(REG_K0 + number - ALL_VECTORS);
        if (!units_contain(saves, machine->tables->registers[reg].units[0]))
            continue;
        MachineOperand operands[] = {operand_register(reg), BASE_PLUS(operand_none(), offset),
                                     operand_register(reg)};
        reach_address(machine, start, operands + 1);
        machine_emit_with(machine, transfer_opcode(machine, reg, direction),
                          operands + (direction == SAVING), NULL, 0);
        if (depth && direction == SAVING && number < LOW_VECTORS)
            frame_note_saved(machine, (Register)(REG_XMM0 + number), offset - depth);
        offset += saved_vector_size(machine);
    }
}

static void transfer_vectors(MachineFunction *machine, Direction direction) {
    MachineOperand slot = operand_slot(x86_64_vector_slot(machine), 0);
    if (slot.index != NO_SLOT)
        x86_64_transfer_vectors(machine, direction, machine->frame.must_save,
                                frame_address(machine, &slot), 0);
}

static void emit_prologue(MachineFunction *machine) {
    if (has_error_code(machine))
        frame_note_address(machine, REG_RSP, pushed_bytes(machine, 0));
    emit_allocation(machine);
    transfer_vectors(machine, SAVING);
    if (is_interrupt_handler(machine)) // the code that it interrupts may be copying backwards
        machine_emit_bare(machine, I_CLD);
}

void x86_64_shift_stack(MachineFunction *machine, int64_t bytes) {
    MachineOperand stack = operand_register(REG_RSP);
    int64_t gap = MAX(bytes, -bytes) - WORD;
    if (bytes > 0)
        machine_emit(machine, I_POP_TO, BASE_PLUS(stack, gap));
    else
        x86_64_lower_register(machine, REG_RSP, gap);
    frame_note_address(machine, REG_RSP, gap + WORD);
    if (bytes > 0)
        x86_64_lower_register(machine, REG_RSP, -gap);
    else
        machine_emit(machine, I_PUSH_FROM, BASE_PLUS(stack, gap));
    frame_note_address(machine, REG_RSP, WORD);
}

// A hardened or traced return has no form that pops.
bool x86_64_pop_in_return(MachineFunction *machine, MachineInstruction *exit, int64_t bytes) {
    if (exit->opcode != I_RET || bytes > UINT16_MAX || machine_may_be_traced(machine) ||
        machine_hardening(machine)->returns_by_thunk ||
        (machine->features & FEATURE_HARDEN_SLS_RET))
        return false;
    MachineOperand amount = operand_immediate(bytes);
    machine->origin = exit->origin;
    machine_emit_with(machine, I_RET_POP, &amount, exit->operands, exit->operand_count)
        ->annotation = exit->annotation;
    *exit = array_pop(&machine->emitted);
    return true;
}

static void emit_epilogue(MachineFunction *machine) {
    transfer_vectors(machine, RESTORING);
    Pushes pushes = x86_64_find_pushes(machine, machine->frame.must_save);
    int64_t depth = pushed_bytes(machine, pushes.count), size = (int64_t)machine->frame.size;
    if (machine->frame.has_dynamic_size) {
        machine_emit(machine, I_LEA64, operand_register(REG_RSP),
                     BASE_PLUS(operand_register(REG_RBP), pushed_bytes(machine, 1) - depth));
    } else if (size != depth) {
        x86_64_lower_register(machine, REG_RSP, depth - size);
        note_depth(machine, REG_RSP, depth);
    }
    for (unsigned i = pushes.count; i-- > 0;) {
        machine_emit(machine, I_POP, operand_register(pushes.registers[i]));
        if (i == 0 || !x86_64_unwinds_by_frame_pointer(machine))
            frame_note_address(machine, REG_RSP, pushed_bytes(machine, i));
    }
    for (unsigned i = 0; i < pushes.count; i++)
        frame_note_restored(machine, pushes.registers[i]);
    if (has_error_code(machine)) {
        x86_64_lower_register(machine, REG_RSP, -WORD);
        frame_note_address(machine, REG_RSP, WORD);
    }
}

// ---- After layout ----

static void recover_frame_pointer(MachineFunction *machine) {
    machine_emit(machine, I_LEA64, operand_register(REG_RBP),
                 BASE_PLUS(operand_register(REG_RSP), machine->frame.frame_pointer_offset));
}

void x86_64_finish_frame(MachineFunction *machine) {
    bool recovers =
        machine->frame.keeps_frame_pointer && machine->frame.calls_overwrite_frame_pointer;
    if (!recovers && !is_interrupt_handler(machine))
        return;
    array_for_each (id, &machine->layout) {
        MachineBlock *block = &machine->blocks.items[*id];
        if (recovers && block->landing_pad)
            recover_frame_pointer(machine);
        for_each_instruction (instruction, block) {
            if (instruction->opcode == I_RET && is_interrupt_handler(machine))
                machine_replace_with(machine, instruction, I_IRET, NULL);
            machine_keep(machine, instruction);
            if (recovers && (instruction->properties & PROPERTY_CALLS) &&
                units_overlap(machine_units_written(machine, instruction),
                              machine_units(machine, REG_RBP)))
                recover_frame_pointer(machine);
        }
        machine_take_emitted(machine, block);
    }
}

const FrameHooks x86_64_frame = {
    .stack_pointer = REG_RSP,
    .red_zone_size = RED_ZONE,
    .frame_pointer = REG_RBP,
    .return_address = NO_REGISTER,
    .entry_frame_size = WORD,
    .least_alignment = WORD,
    .reserved_registers = x86_64_reserved_registers,
    .lay_out = x86_64_lay_out,
    .emit_prologue = emit_prologue,
    .emit_epilogue = emit_epilogue,
    .shift_stack = x86_64_shift_stack,
    .pop_in_return = x86_64_pop_in_return,
    .resolve_slot = x86_64_resolve_slot,
};
