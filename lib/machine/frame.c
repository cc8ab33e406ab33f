// Making and placing slots, choosing the frame pointer, and notes for the unwinder.
#include "machine/hardening.h"
#include "target/subtarget.h"

SlotId frame_add_slot(MachineFunction *machine, uint64_t size, uint32_t alignment) {
    alignment = MIN(alignment, machine_hardening(machine)->slot_alignment);
    array_push(machine->arena, &machine->frame.slots, (Slot){.size = size, .alignment = alignment});
    return machine->frame.slots.count - 1;
}

static FramePointerUse frame_pointer_use(const MachineFunction *machine) {
    return machine->global->attributes->frame_pointer |
           machine->compilation->options->frame_pointer;
}

// "frame-pointer"="non-leaf" makes no promise about a leaf function, so a leaf may give the
// register to a calling convention that needs it. Only the allocator finds out whether a function
// with scalable vectors has slots for them, so that must be ready to keep a frame pointer.
bool frame_reserves_frame_pointer(const MachineFunction *machine) {
    FramePointerUse use = frame_pointer_use(machine);
    bool gives_way = (use & FRAME_POINTER_NON_LEAF) && machine->frame.loses_frame_pointer;
    return machine->frame.keeps_frame_pointer || machine->has_scalable_vectors ||
           ((use & FRAME_POINTER_RESERVED) && !gives_way);
}

void frame_choose_frame_pointer(MachineFunction *machine) {
    FramePointerUse use = frame_pointer_use(machine);
    machine->frame.keeps_frame_pointer |=
        (use & FRAME_POINTER_ALL) || ((use & FRAME_POINTER_NON_LEAF) && machine->frame.has_calls);
    if (machine->frame.loses_frame_pointer && frame_reserves_frame_pointer(machine))
        fail_at(machine->arena->failure, machine->global->location,
                "a frame pointer is not supported beside a calling convention that overwrites it");
}

// The limit of 1024 bytes is AArch64's rule, which code from other compilers relies on.
uint64_t frame_unprobed_limit(const MachineFunction *machine) {
    uint32_t interval = machine_hardening(machine)->probe_interval;
    return interval ? MIN(interval / 4, 1024) : UINT64_MAX;
}

// The units that a limit on the number of registers takes away. Each class keeps its first `limit -
// 1` registers and also its last, which is likely to be callee-saved.
static UnitSet units_over_limit(const MachineFunction *machine, unsigned limit) {
    const TargetTables *tables = machine->tables;
    UnitSet all = {{0}}, kept = {{0}};
    for (const RegisterClass *class = tables->classes;
         class != tables->classes + tables->class_count; class ++) {
        all = units_union(all, class->units);
        for (unsigned i = 0; i < class->register_count; i++)
            if (i + 1 < limit || i + 1 == class->register_count)
                kept = units_union(kept, machine_units(machine, class->order[i]));
    }
    return units_without(all, kept);
}

UnitSet frame_unusable_units(const MachineFunction *machine) {
    const FrameHooks *hooks = machine->abi->frame;
    UnitSet units = hooks->reserved_registers ? hooks->reserved_registers(machine) : (UnitSet){{0}};
    units = units_union(units, subtarget_kept_units(machine->global->subtarget));
    if (frame_reserves_frame_pointer(machine))
        units = units_union(units, machine_units(machine, hooks->frame_pointer));
    unsigned limit = machine->compilation->options->register_limit;
    return limit ? units_union(units, units_over_limit(machine, limit)) : units;
}

UnitSet frame_preserved_units(const MachineFunction *machine) {
    const Target *target = machine->target;
    UnitSet units =
        units_without((UnitSet){{UINT64_MAX, UINT64_MAX}}, *machine->signature.clobbers);
    const Subtarget *subtarget = machine->global->subtarget;
    units =
        units_without(units_union(units, subtarget->preserved), subtarget_kept_units(subtarget));
    array_for_each (part, &machine->signature.results.parts)
        units = units_without(units, machine_units(machine, part->reg));
    return units_union(units, machine_units(machine, target->abi->frame->return_address));
}

uint64_t frame_estimate_size(const Frame *frame) {
    uint64_t size = frame->outgoing_size;
    array_for_each (slot, &frame->slots)
        size += slot->size + slot->alignment;
    return size;
}

// The scalable slots start at a fixed distance from the stack pointer, unless that moves, and end
// at one from the frame pointer.
static FrameAddress scalable_address(const MachineFunction *machine, const MachineOperand *slot) {
    const Frame *frame = &machine->frame;
    const FrameHooks *hooks = machine->abi->frame;
    int64_t offset = frame->slots.items[SLOT_ABOVE_OUTGOING].offset + slot->value;
    if (frame->is_only_scalable)
        return (FrameAddress){hooks->stack_pointer, offset};
    return (FrameAddress){hooks->frame_pointer, offset - frame->frame_pointer_offset};
}

int64_t frame_scalable_offset(const Frame *frame, SlotId slot) {
    if (!frame->slots.items[slot].is_scalable)
        return 0;
    if (!slot_is_in_scalable_area(&frame->slots.items[slot]))
        return -(int64_t)frame->slots.items[slot].size;
    return frame->slots.items[slot].offset -
           (frame->is_only_scalable ? 0 : (int64_t)frame->scalable_size);
}

FrameAddress frame_address(const MachineFunction *machine, const MachineOperand *slot) {
    const Frame *frame = &machine->frame;
    const FrameHooks *hooks = machine->abi->frame;
    int64_t offset =
        slot->value + (slot->index == SLOT_INCOMING ? (int64_t)(frame->size + frame->tail_room)
                                                    : frame->slots.items[slot->index].offset);
    if (!frame->has_dynamic_size || slot->index < SLOT_INCOMING)
        return (FrameAddress){hooks->stack_pointer, offset};
    if (slot_is_in_scalable_area(&frame->slots.items[slot->index]))
        return scalable_address(machine, slot);
    return (FrameAddress){hooks->frame_pointer, offset - frame->frame_pointer_offset};
}

// ---- Notes for the unwinder ----

static void add_note(MachineFunction *machine, UnwindNote note, Register reg, int64_t offset) {
    machine_emit(machine, MACHINE_UNWIND, operand_immediate(note), operand_register(reg),
                 operand_immediate(offset));
}

void frame_note_address(MachineFunction *machine, Register base, int64_t offset) {
    add_note(machine, UNWIND_FRAME_ADDRESS, base, offset);
}

void frame_note_saved(MachineFunction *machine, Register reg, int64_t offset) {
    add_note(machine, UNWIND_SAVED, reg, offset);
}

void frame_note_restored(MachineFunction *machine, Register reg) {
    add_note(machine, UNWIND_RESTORED, reg, 0);
}

void frame_note_frame_pointer(MachineFunction *machine, int64_t offset) {
    add_note(machine, UNWIND_FRAME_POINTER, machine->abi->frame->frame_pointer, offset);
}

void frame_note_signed(MachineFunction *machine, bool is_signed) {
    add_note(machine, UNWIND_SIGNED, machine->abi->frame->return_address, is_signed);
}

void frame_note_pushed(MachineFunction *machine, Register reg, bool is_pushed) {
    add_note(machine, UNWIND_PUSHED, reg, is_pushed);
}

void frame_note_prologue_end(MachineFunction *machine) {
    add_note(machine, UNWIND_PROLOGUE_END, machine->abi->frame->stack_pointer, 0);
}
