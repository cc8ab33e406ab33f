// Orders the slots of a frame, so that the busiest have the shortest offsets and the arrays lie
// next to the stack protector's guard.
#include "frame/place_slots.h"

#include "machine/hardening.h"
#include "support/sort.h"

// In a frame of this size, any offset is short.
enum { SMALL_FRAME = 128 };

// How often each slot is named in the code. NULL if that does not matter.
static const uint32_t *count_mentions(const MachineFunction *machine) {
    if (!machine_optimizes(machine) || frame_estimate_size(&machine->frame) <= SMALL_FRAME)
        return NULL;
    uint32_t *mentions = arena_zeroed(machine->arena, uint32_t, machine->frame.slots.count);
    array_for_each (block, &machine->blocks)
        for_each_instruction (instruction, block)
            for_each_operand (operand, instruction)
                if (operand->kind == OPERAND_SLOT)
                    mentions[operand->index]++;
    return mentions;
}

// The key that slots are sorted by, from the stack pointer upwards. Offsets are shortest at the
// bottom, so the slots with the fewest bytes for each mention go there. The stack protector's guard
// is at the top with the arrays just below it, so that an overflow reaches the guard before
// anything else.
static uint32_t placing_key(const Frame *frame, SlotId id, const uint32_t *mentions) {
    const Slot *slot = &frame->slots.items[id];
    if (id == frame->guard_slot)
        return UINT32_MAX;
    if (slot->exposure)
        return UINT32_MAX - 1 - (EXPOSURE_LARGE_ARRAY - slot->exposure);
    if (!mentions)
        return slot->size > SMALL_FRAME ? 2 : !slot->is_spill;
    return float_key((float)slot->size / ((float)mentions[id] + 0.5F));
}

enum { LEAST_SCALABLE_ALIGNMENT = 2 };

// Gives the end of the room for a scalable slot that lies among the fixed ones. Its size is rounded
// up, so that its start is aligned for every vscale.
static uint64_t place_guarded_scalable_slot(const MachineFunction *machine, Slot *slot,
                                            uint64_t start) {
    uint32_t alignment = MAX(slot->alignment, LEAST_SCALABLE_ALIGNMENT);
    slot->size = align_up(slot->size, alignment);
    uint64_t end = align_up(start + slot->size * machine->abi->scalable->greatest_vscale,
                            machine_hardening(machine)->slot_alignment);
    slot->offset = (int64_t)end;
    return end;
}

// Those that need the most alignment go first, so that little is lost between them. With any, the
// other slots are at no fixed distance from the stack pointer.
static void place_scalable_slots(MachineFunction *machine) {
    Frame *frame = &machine->frame;
    uint32_t most = machine_hardening(machine)->call_alignment;
    uint64_t end = 0;
    for (int is_small = 0; is_small < 2; is_small++) {
        array_for_each (slot, &frame->slots) {
            if (!slot_is_in_scalable_area(slot) ||
                (slot->alignment <= LEAST_SCALABLE_ALIGNMENT) != is_small)
                continue;
            slot->offset = (int64_t)align_up(end, MAX(slot->alignment, LEAST_SCALABLE_ALIGNMENT));
            end = (uint64_t)slot->offset + slot->size;
        }
    }
    frame->scalable_size = align_up(end, most);
    frame->is_only_scalable = !frame->has_dynamic_size;
    if (end)
        frame->has_dynamic_size = frame->keeps_frame_pointer = true;
}

uint64_t frame_place_slots(MachineFunction *machine) {
    Frame *frame = &machine->frame;
    if (UNLIKELY(machine->has_scalable_vectors))
        place_scalable_slots(machine);
    uint64_t end = frame->outgoing_size;
    if (frame->has_dynamic_size)
        end = align_up(end, machine_hardening(machine)->call_alignment);
    frame->slots.items[SLOT_ABOVE_OUTGOING].offset = (int64_t)end;
    const uint32_t *mentions = count_mentions(machine);
    uint32_t count = frame->slots.count - FIRST_PLACED_SLOT;
    SortItem *order = arena_new(machine->arena, SortItem, count);
    for (SlotId id = FIRST_PLACED_SLOT; id < frame->slots.count; id++)
        order[id - FIRST_PLACED_SLOT] = sort_item(placing_key(frame, id, mentions), id);
    sort_items(order, count, machine->arena);
    for (uint32_t i = 0; i < count; i++) {
        Slot *slot = &frame->slots.items[sort_value(order[i])];
        if (!slot->is_scalable) {
            slot->offset = (int64_t)align_up(end, slot->alignment);
            end = (uint64_t)slot->offset + slot->size;
        } else if (!slot_is_in_scalable_area(slot)) {
            end = place_guarded_scalable_slot(machine, slot, end);
        }
    }
    return end;
}
