// What a 64-bit register holds above an i32, and the extensions that this makes needless.
//
// By default nothing is known. The knowledge comes from the instructions that were selected, and
// not from the nodes, so it cannot disagree with the rules. An argument or the result of a call is
// what the ABI promises. The result of inline assembly, a copy and an undefined value are unknown,
// and a truncation is whatever its operand is.
//
// Copies and spills move all 64 bits, so what is known stays true after allocation.
#ifndef ISELC_SELECT_UPPER_HALF_H
#define ISELC_SELECT_UPPER_HALF_H

#include "select/select.h"

// A set of these.
typedef enum UpperHalf {
    UPPER_UNKNOWN = 0,
    UPPER_ZEROS = 1 << 0,
    UPPER_SIGNS = 1 << 1, // copies of bit 31
    UPPER_BOTH = UPPER_ZEROS | UPPER_SIGNS,
} UpperHalf;

// For a rule. `extended` is the result of an instruction that only gives its one register operand
// such an upper half. That is dropped if the operand turns out to have it already.
MachineOperand select_extension(Selector *selector, MachineOperand extended, UpperHalf half);

// For an `incoming` or `result` node that is known to be extended, and that a user has asked for.
void note_promised_extension(Selector *selector, NodeId node);

// For CodeHooks.upper_half, where an instruction's result depends on one of its operands.
unsigned upper_half_of(UpperSearch *search, const MachineOperand *operand);

// Once every node is selected, and before the temporaries are replaced.
void drop_needless_extensions(Selector *selector);

#endif
