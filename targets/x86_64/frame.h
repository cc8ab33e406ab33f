// What the frames of System V, in frame.c, share with those of Windows, in seh_frame.c.
#ifndef ISELC_X86_64_FRAME_H
#define ISELC_X86_64_FRAME_H

#include "x86_64/hooks.h"

enum { WORD = 8, VECTOR = 16, MOST_PUSHES = 15 };

// The general registers that a prologue saves, in order.
typedef struct Pushes {
    Register registers[MOST_PUSHES];
    unsigned count;
} Pushes;

Pushes x86_64_find_pushes(const MachineFunction *machine, UnitSet saves);

// The vector registers that it saves lie one after another, in the order of their numbers.
typedef enum Direction { SAVING, RESTORING } Direction;
// Their slot, or NO_SLOT if there are none.
SlotId x86_64_vector_slot(const MachineFunction *machine);
// The room that those among `saves` take.
uint64_t x86_64_saved_vector_bytes(const MachineFunction *machine, UnitSet saves);
// Moves each of them to or from its place, of which the first is `start`. With `depth`, the
// distance from there up to the caller's stack pointer, it notes each save for the unwinder.
void x86_64_transfer_vectors(MachineFunction *machine, Direction direction, UnitSet saves,
                             FrameAddress start, int64_t depth);

// Whether the frame must be probed as it grows by so much.
bool x86_64_needs_probe(const MachineFunction *machine, uint64_t untouched);
// Calls the function's probe routine for so many bytes. False if it has none, or cannot call it.
bool x86_64_call_probe(MachineFunction *machine, int64_t bytes);
// A register that holds no argument, and so may be overwritten by a loop of probes.
Register x86_64_find_probe_register(const MachineFunction *machine);

// Subtracts from a register.
void x86_64_lower_register(MachineFunction *machine, Register reg, int64_t bytes);
// Whether the unwinder is to find the frame from the frame pointer, and not the stack pointer.
bool x86_64_unwinds_by_frame_pointer(const MachineFunction *machine);

// These are fields of FrameHooks.
UnitSet x86_64_reserved_registers(const MachineFunction *machine);
void x86_64_lay_out(MachineFunction *machine);
void x86_64_shift_stack(MachineFunction *machine, int64_t bytes);
bool x86_64_pop_in_return(MachineFunction *machine, MachineInstruction *exit, int64_t bytes);
void x86_64_resolve_slot(MachineFunction *machine, MachineInstruction *instruction, unsigned index);

#endif
