// The stack frame. From the caller's stack pointer down, it holds the argument registers of a
// variadic function, the saved core registers, the saved d registers and the slots. A frame pointer
// points at the saved r11, which has the saved lr above it.
#include "arm/hooks.h"
#include "frame/place_slots.h"
#include "machine/hardening.h"

typedef struct Saves {
    UnitSet variadic, core, doubles;
    Register scratch; // saved only to reach distant slots, or NO_REGISTER
    bool probes;      // the push is then the first probe, and frees lr for the others
} Saves;

static int64_t bytes_of(UnitSet registers) {
    return 4 * (int64_t)(count_ones(registers.words[0]) + count_ones(registers.words[1]));
}

static UnitSet units_between(const MachineFunction *machine, unsigned first, unsigned last) {
    UnitSet units = {{0}};
    for (unsigned reg = first; reg <= last; reg++)
        units = units_union(units, machine_units(machine, (Register)reg));
    return units;
}

static bool holds(const MachineFunction *machine, UnitSet units, unsigned reg) {
    return units_overlap(units, machine_units(machine, (Register)reg));
}

// ---- Layout ----

// One vpush saves a run of d registers.
static UnitSet doubles_to_save(const MachineFunction *machine) {
    unsigned first = REG_D8, last = REG_D15;
    while (first <= last && !holds(machine, machine->frame.must_save, first))
        first++;
    while (last > first && !holds(machine, machine->frame.must_save, last))
        last--;
    return units_between(machine, first, last);
}

// Saves one more register, if there is one that the function leaves alone.
static void save_spare_register(const MachineFunction *machine, Saves *saves) {
    UnitSet spare = units_without(frame_preserved_units(machine), saves->core);
    if (frame_reserves_frame_pointer(machine))
        spare = units_without(spare, machine_units(machine, REG_R11));
    array_for_each (part, &machine->signature.arguments.parts)
        spare = units_without(spare, machine_units(machine, part->reg));
    for (unsigned reg = REG_R11; reg >= REG_R4; reg--) {
        if (holds(machine, spare, reg)) {
            saves->core = units_union(saves->core, machine_units(machine, (Register)reg));
            saves->scratch = (Register)reg;
            return;
        }
    }
}

static int64_t saved_bytes(const Saves *saves) {
    return bytes_of(saves->variadic) + bytes_of(saves->core) + bytes_of(saves->doubles);
}

// Chooses the registers to push, and the frame's size. One spare register is pushed as well if
// distant slots may need a scratch register, or if that aligns the stack more cheaply than a
// subtraction.
static void lay_out(MachineFunction *machine) {
    Frame *frame = &machine->frame;
    Saves *saves = machine->target_state = arena_zeroed(machine->arena, Saves, 1);
    UnitSet link = machine_units(machine, REG_LR);
    if (frame->variadic_slot != NO_SLOT) {
        unsigned first = REG_R0 + machine->signature.arguments.integer_registers_used;
        saves->variadic = units_between(machine, first, REG_R3);
    }
    saves->core =
        units_common(frame->must_save, units_union(units_between(machine, REG_R4, REG_R11), link));
    saves->doubles = doubles_to_save(machine);
    if (frame->keeps_frame_pointer)
        saves->core = units_union(saves->core, machine_units(machine, REG_R11));

    uint64_t locals = align_up(frame_place_slots(machine), 4);
    saves->probes = locals + 4 > frame_unprobed_limit(machine); // 4 bytes may be added, to align
    bool pushes = bytes_of(saves->core) != 0 || saves->probes;
    if (pushes)
        saves->core = units_union(saves->core, link); // the pop then returns too
    bool must_align = frame->has_calls || frame->has_dynamic_size || locals;
    if (locals > (uint64_t)mode_offset_mask(MODE_FLOAT) ||
        (pushes && must_align && !locals && saved_bytes(saves) % 8))
        save_spare_register(machine, saves);

    frame->size = align_up(locals + (uint64_t)saved_bytes(saves), must_align ? 8 : 4);
    frame->frame_pointer_offset = (int64_t)frame->size - bytes_of(saves->variadic) - 8;
    if (frame->size > INT32_MAX)
        machine_unsupported(machine, "a stack frame of more than 2 GiB");
}

// ---- The prologue and epilogue ----

// to = from + offset, in at most four instructions, with no other register and no flags.
static void emit_add(MachineFunction *machine, Register to, Register from, int64_t offset) {
    if (offset == 0 && to != from)
        machine_emit(machine, I_MOV, operand_register(to),
                     FLEXIBLE_REGISTER(operand_register(from)));
    for (int64_t left = offset < 0 ? -offset : offset; left; from = to) {
        int64_t piece = arm_first_piece(left);
        machine_emit(machine, offset < 0 ? I_SUB : I_ADD, operand_register(to),
                     operand_register(from), FLEXIBLE_NUMBER(piece));
        left -= piece;
    }
}

static void emit_stack_list(MachineFunction *machine, MachineOpcode opcode, UnitSet list,
                            OperandRole role) {
    bool is_double = opcode == I_VPUSH || opcode == I_VPOP;
    MachineOperand stack_pointer = operand_register(REG_SP);
    if (bytes_of(list))
        arm_emit_list(machine, opcode, &stack_pointer, list, is_double ? CLASS_DOUBLE : CLASS_GPR,
                      role);
}

static void note_depth(MachineFunction *machine, int64_t depth) {
    frame_note_address(machine, REG_SP, depth);
}

// Pushes the registers and tells the unwinder. Returns the depth of the stack after that.
static int64_t push(MachineFunction *machine, MachineOpcode opcode, UnitSet list, int64_t depth) {
    if (!bytes_of(list))
        return depth;
    emit_stack_list(machine, opcode, list, ROLE_USE);
    depth += bytes_of(list);
    note_depth(machine, depth);
    int64_t offset = -depth;
    for (Register reg = REG_R4; opcode == I_PUSH && reg <= REG_LR; reg++)
        if (holds(machine, list, reg))
            frame_note_saved(machine, reg, (offset += 4) - 4);
    for (Register reg = REG_D8; opcode == I_VPUSH && reg <= REG_D15; reg++)
        if (holds(machine, list, reg))
            frame_note_saved(machine, reg, (offset += 8) - 8);
    return depth;
}

static int64_t pop(MachineFunction *machine, MachineOpcode opcode, UnitSet list, int64_t depth) {
    if (!bytes_of(list))
        return depth;
    emit_stack_list(machine, opcode, list, ROLE_DEFINES);
    note_depth(machine, depth - bytes_of(list));
    for (Register reg = REG_R4; opcode == I_POP && reg <= REG_LR; reg++)
        if (holds(machine, list, reg))
            frame_note_restored(machine, reg);
    for (Register reg = REG_D8; opcode == I_VPOP && reg <= REG_D15; reg++)
        if (holds(machine, list, reg))
            frame_note_restored(machine, reg);
    return depth - bytes_of(list);
}

// Lowers the stack pointer by whole probe intervals, touching the stack after each. Returns how
// many bytes are still to be allocated.
static int64_t probe_intervals(MachineFunction *machine, int64_t depth, int64_t bytes) {
    int64_t step = machine_hardening(machine)->probe_interval, probed = bytes - bytes % step;
    if (probed) {
        emit_add(machine, REG_LR, REG_SP, -probed);
        frame_note_address(machine, REG_LR, depth + probed);
        machine_emit(machine, I_PROBE_STACK, operand_register(REG_LR), operand_immediate(step));
        note_depth(machine, depth + probed);
    }
    return bytes - probed;
}

// Pushes the variadic, core and d registers in turn, and then lowers the stack pointer. Each step
// is described twice: for EHABI's unwinder, and for DWARF.
static void emit_prologue(MachineFunction *machine) {
    const Frame *frame = &machine->frame;
    const Saves *saves = machine->target_state;
    int64_t depth = push(machine, I_PUSH, saves->variadic, frame->tail_room);
    depth = push(machine, I_PUSH, saves->core, depth);
    if (frame->keeps_frame_pointer) {
        int64_t record = bytes_of(saves->core) - 8;
        emit_add(machine, REG_R11, REG_SP, record);
        frame_note_frame_pointer(machine, record);
    }
    depth = push(machine, I_VPUSH, saves->doubles, depth);
    int64_t locals = (int64_t)frame->size - saved_bytes(saves);
    int64_t left = saves->probes ? probe_intervals(machine, depth, locals) : locals;
    emit_add(machine, REG_SP, REG_SP, -left);
    if (frame->has_dynamic_size)
        frame_note_address(machine, REG_R11, depth + locals - frame->frame_pointer_offset);
    else if (locals)
        note_depth(machine, depth + locals);
    if ((uint64_t)left > frame_unprobed_limit(machine))
        machine_emit_bare(machine, I_TOUCH_STACK);
}

static void emit_epilogue(MachineFunction *machine) {
    const Frame *frame = &machine->frame;
    const Saves *saves = machine->target_state;
    int64_t locals = (int64_t)frame->size - saved_bytes(saves);
    if (frame->has_dynamic_size)
        emit_add(machine, REG_SP, REG_R11, locals - frame->frame_pointer_offset);
    else
        emit_add(machine, REG_SP, REG_SP, locals);
    int64_t depth = frame->tail_room + saved_bytes(saves);
    if (locals || frame->has_dynamic_size)
        note_depth(machine, depth);
    depth = pop(machine, I_VPOP, saves->doubles, depth);
    pop(machine, I_POP, saves->core, depth);
    emit_add(machine, REG_SP, REG_SP, bytes_of(saves->variadic));
    if (bytes_of(saves->variadic))
        note_depth(machine, frame->tail_room);
}

static void shift_stack(MachineFunction *machine, int64_t bytes) {
    emit_add(machine, REG_SP, REG_SP, bytes);
    if (bytes < 0 && machine_hardening(machine)->probe_interval)
        machine_emit_bare(machine, I_TOUCH_STACK);
}

// ---- Slots ----

// Finds a register in which to form the address of a distant slot, or NO_REGISTER. None is reserved
// for that, since most functions have no such slot. It can be a load's own result, a spare that the
// prologue saved, or a register that is about to be overwritten without being read.
static Register find_scratch(const MachineFunction *machine, const MachineInstruction *access) {
    enum { LOOK_AHEAD = 16 };
    const Saves *saves = machine->target_state;
    if (access->operands[0].role & ROLE_DEFINES && access->operands[0].index <= REG_LR)
        return (Register)access->operands[0].index;
    if (saves->scratch != NO_REGISTER)
        return saves->scratch;
    const RegisterClass *core = &machine->tables->classes[CLASS_GPR];
    UnitSet unread = core->units;
    for (const MachineInstruction *next = access; next != access + LOOK_AHEAD; next++) {
        if (next->properties & PROPERTY_TERMINATOR || next->flags & MACHINE_LEAVES_BLOCK)
            break;
        unread = units_without(unread, machine_units_read(machine, next));
        for_each_unit (unit, units_common(unread, machine_units_written(machine, next)))
            return core->containing[unit];
    }
    return NO_REGISTER;
}

// Resolves a load or store of a slot. If the offset is out of reach, the address goes in a scratch
// register, which as a last resort is pushed and popped around the access.
static void resolve_access(MachineFunction *machine, MachineInstruction *access,
                           MachineOperand *address, FrameAddress place) {
    AddressMode mode = arm_address_mode(access->opcode);
    int64_t offset = place.offset + address[ADDRESS_OFFSET].value;
    UnitSet borrowed = {{0}};
    if (!mode_reaches(mode, offset)) {
        Register scratch = find_scratch(machine, access);
        if (scratch == NO_REGISTER) {
            scratch = operand_is_register(&access->operands[0], REG_R12) ? REG_R0 : REG_R12;
            borrowed = machine_units(machine, scratch);
            emit_stack_list(machine, I_PUSH, borrowed, ROLE_USE);
            offset += place.base == REG_SP ? 4 : 0;
        }
        int64_t near = (offset < 0 ? -offset : offset) & mode_offset_mask(mode);
        near = offset < 0 ? -near : near;
        emit_add(machine, scratch, place.base, offset - near);
        place.base = scratch;
        offset = near;
    }
    address[ADDRESS_BASE] = operand_register(place.base);
    address[ADDRESS_OFFSET].value = offset;
    machine_keep(machine, access);
    emit_stack_list(machine, I_POP, borrowed, ROLE_DEFINES);
}

static void resolve_slot(MachineFunction *machine, MachineInstruction *instruction,
                         unsigned index) {
    MachineOperand *slot = &instruction->operands[index];
    FrameAddress place = frame_address(machine, slot);
    if (instruction->opcode == I_SLOT_ADDRESS || instruction->opcode == I_DYNAMIC_AREA)
        emit_add(machine, (Register)instruction->operands[0].index, place.base, place.offset);
    else
        resolve_access(machine, instruction, slot, place);
}

const FrameHooks arm_frame = {
    .stack_pointer = REG_SP,
    .frame_pointer = REG_R11,
    .return_address = REG_LR,
    .least_alignment = 4,
    .lay_out = lay_out,
    .emit_prologue = emit_prologue,
    .emit_epilogue = emit_epilogue,
    .shift_stack = shift_stack,
    .resolve_slot = resolve_slot,
};
