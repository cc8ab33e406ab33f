// AArch64's stack frame. The saved registers lie together, the frame record (x29, x30) lowest, and
// the store of the first of them moves the stack pointer. Where it can, that one move makes the
// whole frame, with the slots above the saved registers. Otherwise a subtraction makes room below.
//
//     caller's sp ->  | slots           |          | saved registers |
//                     | saved registers |          | frame record    | <- x29
//         sp, x29 ->  | frame record    |          | slots           |
//                                                  | outgoing        | <- sp
//
// Scalable slots lie between the other slots and the outgoing arguments. A function that must
// preserve scalable registers saves them in such slots. It saves d8 to d15 in the usual place too,
// since those are all that an unwinder restores.
#include "aarch64/sve.h"
#include "frame/place_slots.h"
#include "machine/hardening.h"
#include "target/subtarget.h"

enum { STACK_ALIGNMENT = 16, PAGE_SIZE = 4096, MAX_SAVES = 34 };

// One store and one load: of two registers, or of one if the second is NO_REGISTER.
typedef struct Save {
    Register first, second;
    uint8_t size; // of each register
    uint16_t offset;
} Save;

typedef struct FrameLayout {
    Save saves[MAX_SAVES];
    uint32_t save_count;
    int64_t saved_size;
    int64_t pushed;  // from the first saved register up to the caller's stack pointer
    int64_t lowered; // from ours up to the first saved register
    // The slots of the z registers and then of the predicates that are saved; 0 for the others.
    SlotId scalable_saves[REG_P15 + 1 - REG_Z0];
    bool signs;   // the return address
    bool shadows; // and keeps a copy of it on the shadow call stack, at x18
} FrameLayout;

// Graal keeps the base of its heap in x27, and its thread in x28.
static UnitSet reserved_registers(const MachineFunction *machine) {
    return machine->global->convention == CONVENTION_GRAAL
               ? units_union(machine_units(machine, REG_X27), machine_units(machine, REG_X28))
               : (UnitSet){{0}};
}

// ---- Layout ----

static void add_save(FrameLayout *layout, Register reg, uint8_t size) {
    Save *last = layout->save_count ? &layout->saves[layout->save_count - 1] : NULL;
    if (last && last->second == NO_REGISTER && (last->first < REG_D0) == (reg < REG_D0)) {
        last->second = reg;
    } else {
        layout->saved_size = (int64_t)align_up((uint64_t)layout->saved_size, size);
        layout->saves[layout->save_count++] =
            (Save){reg, NO_REGISTER, size, (uint16_t)layout->saved_size};
    }
    layout->saved_size += size;
}

static bool preserves_scalable(const MachineFunction *machine) {
    return machine->signature.clobbers == &aarch64_scalable_pcs_clobbers;
}

static void choose_scalable_saves(MachineFunction *machine, FrameLayout *layout) {
    if (!machine->has_scalable_vectors)
        fail_at(machine->arena->failure, machine->global->location,
                "aarch64_sve_vector_pcs is not supported without the feature +sve");
    for (unsigned reg = REG_Z0; reg <= REG_P15; reg++) {
        if (!units_overlap(machine->frame.must_save, machine_units(machine, (Register)reg)))
            continue;
        uint32_t size = reg < REG_P0 ? SVE_VECTOR_BYTES : SVE_PREDICATE_BYTES;
        SlotId slot = layout->scalable_saves[reg - REG_Z0] = frame_add_slot(machine, size, size);
        machine->frame.slots.items[slot].is_scalable = true;
    }
}

static void choose_saves(const MachineFunction *machine, FrameLayout *layout) {
    const Frame *frame = &machine->frame;
    if (frame->keeps_frame_pointer ||
        units_overlap(frame->must_save, machine_units(machine, REG_X29)))
        add_save(layout, REG_X29, 8);
    if (frame->keeps_frame_pointer || frame->has_calls ||
        units_overlap(frame->must_save, machine_units(machine, REG_X30)))
        add_save(layout, REG_X30, 8);
    const RegisterClass *classes = machine->tables->classes;
    for_each_unit (unit, units_common(frame->must_save, classes[CLASS_GPR].units)) {
        if (classes[CLASS_GPR].containing[unit] < REG_X29)
            add_save(layout, classes[CLASS_GPR].containing[unit], 8);
    }
    UnitSet vectors = units_common(frame->must_save, classes[CLASS_VEC].units);
    if (preserves_scalable(machine))
        vectors = units_without(vectors, aarch64_call_clobbers);
    bool saves_whole = machine->global->convention == CONVENTION_PRESERVE_ALL ||
                       machine->global->convention == CONVENTION_VECTOR_PCS;
    for (Register reg = REG_Q0; units_any(vectors); reg++) {
        if (units_overlap(vectors, machine_units(machine, reg)))
            add_save(layout, saves_whole ? reg : reg - REG_Q0 + REG_D0, saves_whole ? 16 : 8);
        vectors = units_without(vectors, machine_units(machine, reg));
    }
}

// Whether the first save and its restore can move the stack pointer this far.
static bool can_push(const FrameLayout *layout, int64_t distance) {
    const Save *first = &layout->saves[0];
    return layout->save_count &&
           (first->second ? is_pair_offset(distance, first->size) : fits_signed(distance, 9));
}

static bool saves_return_address(const FrameLayout *layout) {
    return layout->saves[0].first == REG_X30 || layout->saves[0].second == REG_X30;
}

// Chooses whether to sign the return address, and whether to shadow it. Only one that is saved in
// memory needs either, unless the function asks for signing in any case.
static void protect_return_address(const MachineFunction *machine, FrameLayout *layout) {
    Signing signing = machine_hardening(machine)->signing;
    layout->signs =
        signing == SIGN_ALL || (signing == SIGN_IF_SAVED && saves_return_address(layout));
    layout->shadows =
        machine_hardening(machine)->has_shadow_call_stack && saves_return_address(layout);
    if (layout->shadows &&
        !units_overlap(machine->global->subtarget->reserved, machine_units(machine, REG_X18)))
        fail_at(machine->arena->failure, machine->global->location,
                "shadowcallstack needs the feature +reserve-x18");
}

// Whether the first save can lie this far below a stack pointer that the caller left untouched.
static bool is_within_probe_interval(const MachineFunction *machine, uint64_t distance) {
    uint32_t interval = machine_hardening(machine)->probe_interval;
    return !interval || frame_unprobed_limit(machine) + distance <= interval;
}

// Places the slots and chooses the saves. Then uses the first of the two layouts above if the first
// save can move the stack pointer over the whole frame.
static void lay_out(MachineFunction *machine) {
    Frame *frame = &machine->frame;
    FrameLayout *layout = machine->target_state = arena_zeroed(machine->arena, FrameLayout, 1);
    if (UNLIKELY(preserves_scalable(machine)))
        choose_scalable_saves(machine, layout);
    layout->lowered = (int64_t)align_up(frame_place_slots(machine), STACK_ALIGNMENT);
    if ((uint64_t)layout->lowered > frame_unprobed_limit(machine)) // a save is the first probe
        frame->must_save = units_union(frame->must_save, machine_units(machine, REG_X30));
    choose_saves(machine, layout);
    protect_return_address(machine, layout);
    layout->pushed = (int64_t)align_up((uint64_t)layout->saved_size, STACK_ALIGNMENT);
    frame->size = (uint64_t)(layout->pushed + layout->lowered);
    if (!is_within_probe_interval(machine, (uint64_t)layout->pushed))
        machine_unsupported(machine, "saving so many registers between two stack probes");
    if (frame->outgoing_size == 0 && !frame->has_dynamic_size &&
        is_within_probe_interval(machine, frame->size) && can_push(layout, (int64_t)frame->size)) {
        for (SlotId slot = FIRST_PLACED_SLOT; slot < frame->slots.count; slot++)
            frame->slots.items[slot].offset += layout->pushed;
        layout->pushed = (int64_t)frame->size;
        layout->lowered = 0;
    }
    frame->frame_pointer_offset = layout->lowered;
}

// ---- Reaching the frame ----

// to = from + amount, where either may be the stack pointer.
static void emit_add(MachineFunction *machine, Register to, Register from, int64_t amount) {
    MachineOperand result = operand_register(to), base = operand_register(from);
    if (magnitude(amount) >= 1 << 24) {
        MachineOperand scratch = operand_register(REG_SCRATCH);
        machine_emit(machine, I_ADD64, result, base,
                     aarch64_emit_constant(machine, scratch, amount));
        return;
    }
    int64_t low = amount % 4096;
    if (amount != low) {
        machine_emit(machine, I_ADDi64, result, base, operand_immediate(amount - low));
        base = result;
    }
    if (low)
        machine_emit(machine, I_ADDi64, result, base, operand_immediate(low));
    else if (base.index != to)
        machine_emit(machine, I_MOV64, result, base);
}

// to = from + bytes * vscale, where the bytes are those of whole predicates.
static void emit_scaled_add(MachineFunction *machine, Register to, Register from, int64_t bytes) {
    enum { LEAST_STEP = -32, GREATEST_STEP = 31 };
    for (; bytes; from = to) {
        int64_t unit = bytes % SVE_VECTOR_BYTES ? SVE_PREDICATE_BYTES : SVE_VECTOR_BYTES;
        int64_t step = unit == SVE_VECTOR_BYTES ? bytes / unit : bytes % SVE_VECTOR_BYTES / unit;
        step = MAX(LEAST_STEP, MIN(step, GREATEST_STEP));
        machine_emit(machine, unit == SVE_VECTOR_BYTES ? I_ADDVL : I_ADDPL, operand_register(to),
                     operand_register(from), operand_immediate(step));
        bytes -= step * unit;
    }
}

// Gives a register that holds the address plus bytes * vscale, which is `to` unless the base does.
static Register reach_scalable(MachineFunction *machine, Register to, FrameAddress address,
                               int64_t bytes) {
    if (address.offset)
        emit_add(machine, to, address.base, address.offset);
    emit_scaled_add(machine, to, address.offset ? to : address.base, bytes);
    return address.offset || bytes ? to : address.base;
}

// A scalable slot is either taken the address of, or accessed as a whole register.
static void resolve_scalable_slot(MachineFunction *machine, MachineInstruction *instruction) {
    MachineOperand *operands = instruction->operands;
    FrameAddress address = frame_address(machine, &operands[1]);
    int64_t bytes = frame_scalable_offset(&machine->frame, operands[1].index);
    if (instruction->opcode == I_SLOT) {
        Register result = (Register)operands[0].index;
        if (reach_scalable(machine, result, address, bytes) != result)
            emit_add(machine, result, address.base, 0);
        return;
    }
    int64_t unit = operands[0].index >= REG_P0 ? SVE_PREDICATE_BYTES : SVE_VECTOR_BYTES;
    int64_t near = bytes % unit == 0 && fits_signed(bytes / unit, 9) ? bytes : 0;
    operands[1] = operand_register(reach_scalable(machine, REG_SCRATCH, address, bytes - near));
    operands[2] = operand_immediate(near / unit);
    machine_keep(machine, instruction);
}

static void resolve_slot(MachineFunction *machine, MachineInstruction *instruction,
                         unsigned index) {
    MachineOperand *operands = instruction->operands;
    if (UNLIKELY(machine->frame.slots.items[operands[index].index].is_scalable)) {
        resolve_scalable_slot(machine, instruction);
        return;
    }
    FrameAddress address = frame_address(machine, &operands[index]);
    AccessForms forms = aarch64_access_forms(instruction->opcode);
    if (!forms.size) {
        assert(instruction->opcode == I_SLOT || instruction->opcode == I_MOVING_SLOT);
        emit_add(machine, (Register)operands[0].index, address.base, address.offset);
        return;
    }
    int64_t offset = address.offset + operands[index + 2].value;
    if (forms.is_pair ? !is_pair_offset(offset, forms.size)
                      : !is_access_offset(offset, forms.size)) {
        int64_t low = !forms.is_pair && offset > 0 && is_access_offset(offset & 0xfff, forms.size)
                          ? offset & 0xfff
                          : 0;
        emit_add(machine, REG_SCRATCH, address.base, offset - low);
        address.base = REG_SCRATCH;
        offset = low;
    }
    operands[index] = operand_register(address.base);
    operands[index + 2] = operand_immediate(offset);
    machine_keep(machine, instruction);
}

// ---- Prologue and epilogue ----

typedef enum Direction { SAVING, RESTORING } Direction;

// Moves the registers of one save, and the stack pointer too if `distance` is not zero.
static void emit_transfer(MachineFunction *machine, const Save *save, Direction direction,
                          int64_t distance) {
    static const MachineOpcode singles[][3] = {{I_STRX, I_STRD, I_STRQ}, {I_LDRX, I_LDRD, I_LDRQ}};
    MachineOpcode opcode = singles[direction][(save->first >= REG_D0) + (save->first >= REG_Q0)];
    if (save->second)
        opcode = aarch64_access_forms(opcode).paired;
    MachineOperand operands[5], *next = operands, stack_pointer = operand_register(REG_SP);
    if (distance && direction == SAVING)
        *next++ = stack_pointer;
    *next++ = operand_register(save->first);
    if (save->second)
        *next++ = operand_register(save->second);
    if (distance && direction == RESTORING)
        *next++ = stack_pointer;
    *next++ = stack_pointer;
    if (distance) {
        opcode = aarch64_access_forms(opcode).updating;
        *next = operand_immediate(distance);
        next->modifier = direction == SAVING ? UPDATE_BEFORE : UPDATE_AFTER;
    } else {
        *next++ = operand_none();
        *next = operand_immediate(save->offset);
    }
    machine_emit_with(machine, opcode, operands, NULL, 0);
}

// Tells the unwinder the canonical frame address (CFA), unless it has that from the frame pointer.
static void note_address(MachineFunction *machine, Register base, int64_t offset) {
    if (!machine->frame.keeps_frame_pointer)
        frame_note_address(machine, base, offset);
}

static void touch_stack(MachineFunction *machine) {
    machine_emit(machine, I_STRX, operand_register(REG_XZR), operand_register(REG_SP),
                 operand_none(), operand_immediate(0));
}

static void lower_stack_pointer(MachineFunction *machine, const FrameLayout *layout) {
    int64_t step = machine_hardening(machine)->probe_interval;
    int64_t size = (int64_t)machine->frame.size;
    int64_t left = step ? layout->lowered % step : layout->lowered;
    if (left != layout->lowered) {
        emit_add(machine, REG_SCRATCH, REG_SP, left - layout->lowered);
        note_address(machine, REG_SCRATCH, size - left);
        machine_emit(machine, I_PROBE_STACK, operand_register(REG_SCRATCH),
                     operand_immediate(step));
        note_address(machine, REG_SP, size - left);
    }
    if (left > PAGE_SIZE && !is_arithmetic_immediate(left)) {
        emit_add(machine, REG_SCRATCH, REG_SP, -left); // so that it moves in one step
        emit_add(machine, REG_SP, REG_SCRATCH, 0);
    } else {
        emit_add(machine, REG_SP, REG_SP, -left);
    }
    note_address(machine, REG_SP, size);
    if ((uint64_t)left > frame_unprobed_limit(machine))
        touch_stack(machine);
}

// With stack probes, each step is small enough for the longest vectors that there can be.
static void make_scalable_room(MachineFunction *machine, const FrameLayout *layout) {
    int64_t longest_vector = (int64_t)SVE_VECTOR_BYTES * machine->abi->scalable->greatest_vscale;
    int64_t left = (int64_t)machine->frame.scalable_size;
    int64_t interval = machine_hardening(machine)->probe_interval;
    if (!interval) {
        emit_scaled_add(machine, REG_SP, REG_SP, -left);
        return;
    }
    if (interval < longest_vector)
        machine_unsupported(machine, "probing scalable slots at so short an interval");
    // If nothing lies below the saves, the first of them has touched this place already, and a
    // probe would overwrite it.
    if (layout->lowered)
        touch_stack(machine);
    for (int64_t step; left; left -= step) {
        step = MIN(left, interval / longest_vector * SVE_VECTOR_BYTES);
        emit_scaled_add(machine, REG_SP, REG_SP, -step);
        touch_stack(machine);
    }
}

static void transfer_scalable(MachineFunction *machine, const FrameLayout *layout,
                              Direction direction) {
    static const MachineOpcode opcodes[][2] = {{I_ZSTR, I_PSTR}, {I_ZLDR, I_PLDR}};
    for (unsigned reg = REG_Z0; reg <= REG_P15; reg++) {
        SlotId slot = layout->scalable_saves[reg - REG_Z0];
        if (!slot)
            continue;
        MachineInstruction access = *machine_emit(machine, opcodes[direction][reg >= REG_P0],
                                                  operand_register((Register)reg),
                                                  operand_slot(slot, 0), operand_immediate(0));
        machine->emitted.count--;
        resolve_scalable_slot(machine, &access);
    }
}

// Signs the return address and copies it to the shadow call stack, if asked. Then saves the
// registers, sets the frame pointer, and makes room for whatever lies below the saves.
static void emit_prologue(MachineFunction *machine) {
    const FrameLayout *layout = machine->target_state;
    if (layout->signs) {
        machine_emit_bare(machine,
                          machine_hardening(machine)->signs_with_b_key ? I_PACIBSP : I_PACIASP);
        frame_note_signed(machine, true);
    }
    if (layout->shadows) {
        machine_emit_bare(machine, I_SHADOW_PUSH);
        frame_note_pushed(machine, REG_X18, true);
    }
    bool pushes = can_push(layout, layout->pushed);
    for (uint32_t index = 0; index < layout->save_count; index++) {
        if (index == 0 && !pushes) {
            emit_add(machine, REG_SP, REG_SP, -layout->pushed);
            frame_note_address(machine, REG_SP, layout->pushed);
        }
        emit_transfer(machine, &layout->saves[index], SAVING,
                      index == 0 && pushes ? -layout->pushed : 0);
        if (index == 0 && pushes)
            frame_note_address(machine, REG_SP, layout->pushed);
    }
    if (machine->frame.keeps_frame_pointer) {
        emit_add(machine, REG_X29, REG_SP, 0);
        frame_note_address(machine, REG_X29, layout->pushed);
    }
    for (const Save *save = layout->saves; save != layout->saves + layout->save_count; save++) {
        frame_note_saved(machine, save->first, save->offset - layout->pushed);
        if (save->second)
            frame_note_saved(machine, save->second, save->offset + save->size - layout->pushed);
    }
    if (layout->lowered)
        lower_stack_pointer(machine, layout);
    if (UNLIKELY(machine->frame.scalable_size)) {
        make_scalable_room(machine, layout);
        transfer_scalable(machine, layout, SAVING);
    }
}

static void raise_stack_pointer(MachineFunction *machine, const FrameLayout *layout) {
    if (machine->frame.keeps_frame_pointer) {
        emit_add(machine, REG_SP, REG_X29, 0);
    } else if (is_arithmetic_immediate(layout->lowered)) {
        emit_add(machine, REG_SP, REG_SP, layout->lowered);
    } else {
        emit_add(machine, REG_SCRATCH, REG_SP, layout->lowered);
        emit_add(machine, REG_SP, REG_SCRATCH, 0);
    }
    note_address(machine, REG_SP, layout->pushed);
}

static void undo_frame(MachineFunction *machine, const FrameLayout *layout) {
    if (UNLIKELY(machine->frame.scalable_size))
        transfer_scalable(machine, layout, RESTORING);
    if (layout->lowered || machine->frame.has_dynamic_size)
        raise_stack_pointer(machine, layout);
    if (layout->save_count == 0)
        return;
    bool pops = can_push(layout, layout->pushed);
    if (!pops)
        frame_note_address(machine, REG_SP, layout->pushed);
    for (uint32_t index = layout->save_count; index-- > 0;) {
        // Loading a d register would clear the rest of the z that is already restored.
        if (layout->saves[index].first < REG_D0 || !preserves_scalable(machine))
            emit_transfer(machine, &layout->saves[index], RESTORING,
                          index == 0 && pops ? layout->pushed : 0);
    }
    if (!pops)
        emit_add(machine, REG_SP, REG_SP, layout->pushed);
    frame_note_address(machine, REG_SP, 0);
    for (const Save *save = layout->saves; save != layout->saves + layout->save_count; save++) {
        frame_note_restored(machine, save->first);
        if (save->second)
            frame_note_restored(machine, save->second);
    }
}

static void emit_epilogue(MachineFunction *machine) {
    const FrameLayout *layout = machine->target_state;
    undo_frame(machine, layout);
    if (layout->shadows) {
        machine_emit_bare(machine, I_SHADOW_POP);
        frame_note_pushed(machine, REG_X18, false);
    }
    if (layout->signs) {
        machine_emit_bare(machine,
                          machine_hardening(machine)->signs_with_b_key ? I_AUTIBSP : I_AUTIASP);
        frame_note_signed(machine, false);
    }
}

static void shift_stack(MachineFunction *machine, int64_t bytes) {
    emit_add(machine, REG_SP, REG_SP, bytes);
    if (bytes < 0 && machine_hardening(machine)->probe_interval)
        touch_stack(machine);
}

const FrameHooks aarch64_frame = {
    .reserved_registers = reserved_registers,
    .stack_pointer = REG_SP,
    .frame_pointer = REG_X29,
    .return_address = REG_X30,
    .least_alignment = STACK_ALIGNMENT,
    .lay_out = lay_out,
    .emit_prologue = emit_prologue,
    .emit_epilogue = emit_epilogue,
    .shift_stack = shift_stack,
    .resolve_slot = resolve_slot,
};
