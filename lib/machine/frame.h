// A function's stack frame. From the stack pointer up, it holds the outgoing arguments, the slots,
// and what the target's prologue saves. Arguments are stored, not pushed, so a slot has one offset
// throughout the body unless the frame has a dynamic size (see lower/helpers/stack_pointer.c).
// Scalable slots lie between the outgoing arguments and the others, and make the size dynamic,
// except for those that a stack protector guards: see slot_is_in_scalable_area.
// Slots are never realigned: the builder aligns an over-aligned alloca within a larger one.
#ifndef ISELC_MACHINE_FRAME_H
#define ISELC_MACHINE_FRAME_H

#include "target/target.h"

#define NO_SLOT UINT32_MAX

// Places that every frame has. They are addressed from the stack pointer even when it moves, except
// for the last.
enum {
    SLOT_OUTGOING,       // the stack pointer: offsets from it are those of AbiPart
    SLOT_ABOVE_OUTGOING, // the end of the outgoing arguments
    SLOT_INCOMING,       // the caller's stack pointer; an offset may be negative
    FIRST_PLACED_SLOT
};

// How likely a slot is to be overrun. The likelier it is, the nearer it lies to the stack
// protector's guard.
typedef enum Exposure {
    EXPOSURE_NONE,
    EXPOSURE_ADDRESS_TAKEN,
    EXPOSURE_SMALL_ARRAY,
    EXPOSURE_LARGE_ARRAY,
} Exposure;

typedef struct Slot {
    uint64_t size;
    int64_t offset; // from the stack pointer after the prologue, once placed
    uint32_t alignment;
    bool is_spill;
    bool is_scalable; // its size and offset are for each unit of vscale: see Frame.scalable_size
    uint8_t exposure; // Exposure, in a function with a guard
} Slot;

typedef struct Frame {
    ARRAY(Slot) slots;

    // Known before allocation.
    uint32_t outgoing_size;
    bool has_calls;        // other than tail calls
    bool has_dynamic_size; // the stack pointer moves, so slots are reached from the frame pointer
    bool keeps_frame_pointer;
    bool has_popping_calls;   // a callee pops its arguments, and may then put its frame there
    bool returns_twice;       // it calls setjmp or the like
    bool returns_to_handler;  // it uses eh.return
    SlotId handler_slot;      // if it does, where an unwinder writes the landing pad's two values
    SlotId variadic_slot;     // the target's register save area, or NO_SLOT
    SlotId guard_slot;        // the stack protector's, or NO_SLOT
    uint32_t tail_room;       // between the caller's stack pointer and the frame, for tail calls
    bool loses_frame_pointer; // a calling convention has another use for its register
    bool calls_overwrite_frame_pointer; // a callee clobbers it, though no argument is in it

    // Known after it: what the code overwrites although the function's convention preserves it.
    // The return address register counts as preserved.
    UnitSet must_save;

    // Set by the target's lay_out.
    uint64_t size;                // the caller's stack pointer minus ours, after the prologue
    int64_t frame_pointer_offset; // the frame pointer minus the stack pointer
    // The scalable slots take vscale times this many bytes, just above the outgoing arguments. The
    // two numbers above leave those out.
    uint64_t scalable_size;
    bool is_only_scalable; // nothing else makes the size dynamic
    bool pins_prologue;    // the prologue works only at the entry, so it cannot be moved

    BlockId prologue_block;       // or NO_BLOCK
    const MachineBlock *prologue; // a copy, whose notes describe the whole frame
} Frame;

SlotId frame_add_slot(MachineFunction *machine, uint64_t size, uint32_t alignment);

// A scalable slot that might be overrun must lie next to the stack protector's guard. So it lies
// among the fixed slots, at the end of room for the greatest vscale, and its offset is that end's.
static inline bool slot_is_in_scalable_area(const Slot *slot) {
    return slot->is_scalable && slot->exposure == EXPOSURE_NONE;
}

// Whether the slot could hold a spilled register of the class, and no more.
static inline bool slot_suits_class(const Slot *slot, const RegisterClass *class) {
    return slot->size == class->spill_size && slot->is_scalable == class->is_scalable;
}

// The bytes that the slots made so far and the outgoing arguments will need, at most.
uint64_t frame_estimate_size(const Frame *frame);

typedef struct FrameAddress {
    Register base;
    int64_t offset;
} FrameAddress;

// Where a slot operand points, once the frame is laid out.
FrameAddress frame_address(const MachineFunction *machine, const MachineOperand *slot);
// What must be added to that for each unit of vscale. It is 0 unless the slot is scalable.
int64_t frame_scalable_offset(const Frame *frame, SlotId slot);

// Notes for the unwinder, each emitted just after the instruction that makes it true. They are
// MACHINE_UNWIND instructions with three operands: an UnwindNote, a register and an offset.
typedef enum UnwindNote {
    UNWIND_FRAME_ADDRESS, // the caller's stack pointer is now the register plus the offset
    UNWIND_SAVED,         // the register is saved at the offset from the caller's stack pointer
    UNWIND_RESTORED,
    UNWIND_FRAME_POINTER, // the register is now the stack pointer plus the offset, until the
                          // epilogue
    UNWIND_SIGNED,        // the return address has gained (offset 1) or lost (0) a signature
    UNWIND_PUSHED, // the register points one word (offset 1) or none (0) past the caller's value
    UNWIND_PROLOGUE_END, // for a format that describes nothing else
} UnwindNote;

void frame_note_address(MachineFunction *machine, Register base, int64_t offset);
void frame_note_saved(MachineFunction *machine, Register reg, int64_t offset);
void frame_note_restored(MachineFunction *machine, Register reg);
void frame_note_frame_pointer(MachineFunction *machine, int64_t offset);
void frame_note_signed(MachineFunction *machine, bool is_signed);
void frame_note_pushed(MachineFunction *machine, Register reg, bool is_pushed);
void frame_note_prologue_end(MachineFunction *machine);

// Stack probes. In a function that asks for them, no access to the stack lies more than the probe
// interval below the lowest one before it, so none can step over a guard region of that size. A
// probe writes only to bytes that hold nothing yet.
//
// Where a call does not itself touch the stack, a function leaves at most this many bytes untouched
// above its stack pointer, and assumes the same of its caller. It is UINT64_MAX without probes.
uint64_t frame_unprobed_limit(const MachineFunction *machine);

// Decides whether to keep a frame pointer, once it is known whether the function calls.
void frame_choose_frame_pointer(MachineFunction *machine);
// Whether its register must hold nothing else, even in a function that keeps no frame pointer.
bool frame_reserves_frame_pointer(const MachineFunction *machine);

// The units that this function may not allocate, although they are in a class.
UnitSet frame_unusable_units(const MachineFunction *machine);
// What this function's convention preserves, and the return address register.
UnitSet frame_preserved_units(const MachineFunction *machine);

#endif
