// Stack frames. From the stack pointer up, a frame holds its header, the parameter save area, the
// slots and the saved registers. The link register is saved in the caller's header.
//
// The 288 bytes below the stack pointer are safe from signals, which is room for all the general
// and floating-point registers that a function may have to save. So they are stored before the
// stack pointer moves and loaded after it is back, however large the frame, and a small leaf
// function needs no frame at all. The frame pointer is a copy of the stack pointer.
#include "frame/place_slots.h"
#include "machine/hardening.h"
#include "ppc64le/hooks.h"

enum { RED_ZONE_SIZE = 288, STACK_ALIGNMENT = 16 };

typedef struct SavedRegister {
    Register reg;
    int64_t offset; // from the caller's stack pointer
} SavedRegister;

// The function's target_state.
typedef struct Saves {
    SavedRegister scalars[RED_ZONE_SIZE / 8], vectors[REG_V31 - REG_V20 + 1];
    unsigned scalar_count, vector_count;
    bool link, fields;
    int64_t hash_offset; // of the return address's hash, under +rop-protect; otherwise 0
} Saves;

// ---- Addresses ----

AddressForm ppc64le_address_form(MachineOpcode opcode) {
    switch (opcode) {
    case I_LD:
    case I_LWA:
    case I_STD:
    case I_STDU: return FORM_DS;
    case I_LXV:
    case I_STXV: return FORM_DQ;
    case I_LVX:
    case I_STVX: return FORM_X;
    default: return FORM_D;
    }
}

static void emit_constant(MachineFunction *machine, Register reg, int64_t value) {
    MachineOperand to = operand_register(reg);
    if (fits_signed(value, 16)) {
        machine_emit(machine, I_LI, to, operand_immediate(value));
    } else if (fits_signed(value, 32)) {
        machine_emit(machine, I_LIS_ORI, to, operand_immediate(value >> 16),
                     operand_immediate(value & 0xffff));
    } else {
        emit_constant(machine, reg, value >> 32);
        machine_emit(machine, I_RLDICR, to, to, operand_immediate(32), operand_immediate(31));
        machine_emit(machine, I_ORIS, to, to, operand_immediate(value >> 16 & 0xffff));
        machine_emit(machine, I_ORI, to, to, operand_immediate(value & 0xffff));
    }
}

// Points the instruction's address at base + offset, and emits it. An offset that it cannot encode
// becomes an index in r0.
static void emit_with_address(MachineFunction *machine, MachineInstruction *instruction,
                              MachineOperand *address, FrameAddress at) {
    address[ADDRESS_BASE] = operand_register(at.base);
    address[ADDRESS_OFFSET] = operand_immediate(at.offset);
    if (ppc64le_offset_fits(ppc64le_address_form(instruction->opcode), at.offset)) {
        machine_keep(machine, instruction);
        return;
    }
    MachineOperand value = instruction->operands[0];
    if (instruction->opcode == I_SLOT_ADDRESS || instruction->opcode == I_DYNAMIC_AREA) {
        emit_constant(machine, REG_R0, at.offset);
        machine_emit(machine, I_ADD, value, address[ADDRESS_BASE], operand_register(REG_R0));
        return;
    }
    // When r0 is what is stored, another register is borrowed, and kept in the red zone meanwhile.
    bool borrows =
        (instruction->properties & PROPERTY_STORES) && operand_is_register(&value, REG_R0);
    Register index = borrows ? REG_R12 : REG_R0;
    if (borrows)
        ppc64le_emit_access(machine, I_STD, index, operand_register(REG_R1), -8);
    emit_constant(machine, index, at.offset);
    address[ADDRESS_INDEX] = operand_register(index);
    address[ADDRESS_OFFSET] = operand_immediate(0);
    machine_keep(machine, instruction);
    if (borrows)
        ppc64le_emit_access(machine, I_LD, index, operand_register(REG_R1), -8);
}

static void resolve_slot(MachineFunction *machine, MachineInstruction *instruction,
                         unsigned index) {
    MachineOperand *address = &instruction->operands[index];
    emit_with_address(machine, instruction, address, frame_address(machine, address));
}

// A load or store of the register, or with I_SLOT_ADDRESS the address itself.
static void emit_far_access(MachineFunction *machine, MachineOpcode opcode, Register reg,
                            FrameAddress at) {
    ppc64le_emit_access(machine, opcode, reg, operand_register(at.base), 0);
    MachineInstruction access = array_pop(&machine->emitted);
    emit_with_address(machine, &access, &access.operands[1], at);
}

// ---- Layout ----

static bool must_save(const MachineFunction *machine, Register reg) {
    return units_overlap(machine->frame.must_save, machine_units(machine, reg));
}

// Chooses the registers to save and their places. Returns how many bytes they take, below the
// caller's stack pointer.
static uint64_t choose_saves(const MachineFunction *machine, Saves *saves) {
    const Frame *frame = &machine->frame;
    int64_t offset = 0;
    for (Register reg = REG_F31; reg >= REG_F14; reg--)
        if (must_save(machine, reg))
            saves->scalars[saves->scalar_count++] = (SavedRegister){reg, offset -= 8};
    for (Register reg = REG_R31; reg >= REG_R14; reg--)
        if (must_save(machine, reg) || (reg == REG_R31 && frame->keeps_frame_pointer))
            saves->scalars[saves->scalar_count++] = (SavedRegister){reg, offset -= 8};
    saves->link = frame->has_calls || must_save(machine, REG_LR);
    // With every register saved, this is a word past the red zone. Linux leaves 512 bytes alone.
    if (saves->link && (machine->features & FEATURE_ROP_PROTECT))
        saves->hash_offset = offset -= 8;
    offset &= -STACK_ALIGNMENT;
    for (Register reg = REG_V31; reg >= REG_V20; reg--)
        if (must_save(machine, reg))
            saves->vectors[saves->vector_count++] = (SavedRegister){reg, offset -= 16};
    saves->fields = units_overlap(frame->must_save, ppc64le_preserved_fields);
    return (uint64_t)-offset;
}

// Each move of the stack pointer stores the back chain, and so is a probe.
static bool needs_probes(const MachineFunction *machine) {
    uint32_t interval = machine_hardening(machine)->probe_interval;
    return interval && machine->frame.size > interval;
}

// Places the saved registers and the slots. A leaf function whose frame fits in the red zone then
// has its slots moved there, and allocates nothing.
static void lay_out(MachineFunction *machine) {
    // A caller that llc compiled expects a coldcc function to preserve nearly every register.
    if (machine->global->convention == CONVENTION_COLD &&
        machine->global->linkage != LINKAGE_INTERNAL && machine->global->linkage != LINKAGE_PRIVATE)
        machine_unsupported(machine, "a coldcc function that other modules can call");
    Frame *frame = &machine->frame;
    Saves *saves = machine->target_state = arena_zeroed(machine->arena, Saves, 1);
    uint64_t saved_size = choose_saves(machine, saves);
    frame->outgoing_size =
        (uint32_t)align_up(MAX(frame->outgoing_size, FRAME_HEADER_SIZE), STACK_ALIGNMENT);
    frame->size = align_up(frame_place_slots(machine), STACK_ALIGNMENT) + saved_size;
    frame->frame_pointer_offset = 0;
    frame->pins_prologue = needs_probes(machine);

    bool has_red_zone = !(machine->global->attributes->flags & FUNCTION_NO_RED_ZONE);
    if (saves->link || frame->keeps_frame_pointer || frame->outgoing_size > FRAME_HEADER_SIZE ||
        frame->size - FRAME_HEADER_SIZE > (has_red_zone ? RED_ZONE_SIZE : 0))
        return;
    for (SlotId slot = FIRST_PLACED_SLOT; slot < frame->slots.count; slot++)
        frame->slots.items[slot].offset -= (int64_t)frame->size;
    frame->size = 0;
}

// ---- The prologue ----

static MachineOperand stack_pointer(void) {
    return operand_register(REG_R1);
}

// Moves the stack pointer down and stores `chain` there, in one instruction.
static void emit_push(MachineFunction *machine, Register chain, int64_t size) {
    MachineOperand index = operand_none();
    if (!fits_signed(-size, 16)) {
        emit_constant(machine, REG_R0, -size);
        index = operand_register(REG_R0);
    }
    machine_emit(machine, I_STDU, stack_pointer(), operand_register(chain), stack_pointer(), index,
                 operand_immediate(index.kind == OPERAND_NONE ? -size : 0));
}

// Lowers the stack pointer by the frame's size. With probes, the whole steps come first, since a
// shorter one might store its back chain over the registers that were just saved.
static void emit_allocation(MachineFunction *machine, int64_t size) {
    enum { LONGEST_STEP = 32768 };
    static_assert((int)LEAST_PROBE_INTERVAL > RED_ZONE_SIZE, "a step clears the saved registers");
    if (!needs_probes(machine)) {
        emit_push(machine, REG_R1, size);
        return;
    }
    int64_t step = MIN(machine_hardening(machine)->probe_interval, LONGEST_STEP);
    MachineOperand limit = operand_register(REG_R12);
    machine_emit(machine, I_MR, operand_register(REG_R0), stack_pointer());
    frame_note_address(machine, REG_R0, 0);
    emit_constant(machine, REG_R12, size % step - size);
    machine_emit(machine, I_ADD, limit, limit, stack_pointer());
    machine_emit(machine, I_PROBE_STACK, limit, operand_register(REG_R0), operand_immediate(-step));
    if (size % step)
        emit_push(machine, REG_R0, size % step);
}

static bool is_float_register(Register reg) {
    return reg >= REG_F0 && reg <= REG_F31;
}

// Saves the condition fields, the scalar registers and the link register, and only then allocates
// the frame. The vector registers follow, since they may not fit in the red zone.
static void emit_prologue(MachineFunction *machine) {
    const Saves *saves = machine->target_state;
    int64_t size = (int64_t)machine->frame.size;
    if (saves->fields) {
        machine_emit(machine, I_MFCR, operand_register(REG_R0));
        ppc64le_emit_access(machine, I_STW, REG_R0, stack_pointer(), FIELDS_SAVE_OFFSET);
    }
    if (saves->link)
        machine_emit(machine, I_MFLR, operand_register(REG_R0));
    for (unsigned index = 0; index < saves->scalar_count; index++) {
        SavedRegister saved = saves->scalars[index];
        MachineOpcode store = is_float_register(saved.reg) ? I_STFD : I_STD;
        ppc64le_emit_access(machine, store, saved.reg, stack_pointer(), saved.offset);
    }
    if (saves->link)
        ppc64le_emit_access(machine, I_STD, REG_R0, stack_pointer(), LINK_SAVE_OFFSET);
    if (saves->hash_offset)
        machine_emit(machine, machine->features & FEATURE_PRIVILEGED ? I_HASHSTP : I_HASHST,
                     operand_register(REG_R0), operand_immediate(saves->hash_offset));
    if (size) {
        emit_allocation(machine, size);
        frame_note_address(machine, REG_R1, size);
    }

    // None of these has been overwritten yet, so the unwinder can hear of all at once.
    if (saves->link)
        frame_note_saved(machine, REG_LR, LINK_SAVE_OFFSET);
    for (Register field = REG_CR2; saves->fields && field <= REG_CR4; field++)
        frame_note_saved(machine, field, FIELDS_SAVE_OFFSET);
    for (unsigned index = 0; index < saves->scalar_count; index++)
        frame_note_saved(machine, saves->scalars[index].reg, saves->scalars[index].offset);

    for (unsigned index = 0; index < saves->vector_count; index++) {
        SavedRegister saved = saves->vectors[index];
        emit_far_access(machine, I_STVX, saved.reg, (FrameAddress){REG_R1, size + saved.offset});
        frame_note_saved(machine, saved.reg, saved.offset);
    }
    if (machine->frame.keeps_frame_pointer) {
        machine_emit(machine, I_MR, operand_register(REG_R31), stack_pointer());
        frame_note_address(machine, REG_R31, size);
    }
}

// ---- The epilogue ----

// The reverse: restores the vector registers, frees the frame, and restores the rest from the red
// zone.
static void emit_epilogue(MachineFunction *machine) {
    enum { PRESERVED_FIELDS_MASK = 0x38 };
    const Saves *saves = machine->target_state;
    int64_t size = (int64_t)machine->frame.size;
    Register base = machine->frame.keeps_frame_pointer ? REG_R31 : REG_R1;
    for (unsigned index = 0; index < saves->vector_count; index++) {
        SavedRegister saved = saves->vectors[index];
        emit_far_access(machine, I_LVX, saved.reg, (FrameAddress){base, size + saved.offset});
        frame_note_restored(machine, saved.reg);
    }
    if (size) {
        emit_far_access(machine, I_SLOT_ADDRESS, REG_R1, (FrameAddress){base, size});
        frame_note_address(machine, REG_R1, 0);
    }
    if (saves->fields) {
        ppc64le_emit_access(machine, I_LWZ, REG_R0, stack_pointer(), FIELDS_SAVE_OFFSET);
        machine_emit(machine, I_MTCRF, operand_register(REG_R0),
                     operand_immediate(PRESERVED_FIELDS_MASK));
        for (unsigned field = REG_CR2; field <= REG_CR4; field++)
            frame_note_restored(machine, field);
    }
    if (saves->link)
        ppc64le_emit_access(machine, I_LD, REG_R0, stack_pointer(), LINK_SAVE_OFFSET);
    for (unsigned index = 0; index < saves->scalar_count; index++) {
        SavedRegister saved = saves->scalars[index];
        MachineOpcode load = is_float_register(saved.reg) ? I_LFD : I_LD;
        ppc64le_emit_access(machine, load, saved.reg, stack_pointer(), saved.offset);
        frame_note_restored(machine, saved.reg);
    }
    if (saves->hash_offset)
        machine_emit(machine, machine->features & FEATURE_PRIVILEGED ? I_HASHCHKP : I_HASHCHK,
                     operand_register(REG_R0), operand_immediate(saves->hash_offset));
    if (saves->link) {
        machine_emit(machine, I_MTLR, operand_register(REG_R0));
        frame_note_restored(machine, REG_LR);
    }
}

const FrameHooks ppc64le_frame = {
    .stack_pointer = REG_R1,
    .red_zone_size = RED_ZONE_SIZE,
    .frame_pointer = REG_R31,
    .return_address = REG_LR,
    .least_alignment = STACK_ALIGNMENT,
    .lay_out = lay_out,
    .emit_prologue = emit_prologue,
    .emit_epilogue = emit_epilogue,
    .resolve_slot = resolve_slot,
};
