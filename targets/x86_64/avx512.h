// What the tables of AVX-512 call.
#ifndef ISELC_X86_64_AVX512_H
#define ISELC_X86_64_AVX512_H

#include "emit/printer.h"
#include "select/select.h"

// The immediates of vpternlog that give each of its sources. Any bitwise function of these gives
// the immediate for that function.
enum { TERNARY_FIRST = 0xf0, TERNARY_SECOND = 0xcc, TERNARY_THIRD = 0xaa };

// ---- avx512.c ----

// Puts the bits of a constant mask in a general register.
MachineOperand x86_64_mask_bits(Selector *selector, uint64_t bits);
MachineOperand x86_64_compare_lanes(Selector *selector, NodeId node, MachineOpcode if_signed,
                                    MachineOpcode if_unsigned);
// The immediate of vcmpps.
int x86_64_float_predicate(const Selector *selector, NodeId node);
// Whether a bitwise operation can absorb another, so that one vpternlog does both.
bool x86_64_joins_logic(const Selector *selector, NodeId node);
MachineOperand x86_64_logic(Selector *selector, NodeId node, MachineOpcode ternary);
// Whether a product of 64-bit lanes is one of their low halves, signed or unsigned.
bool x86_64_has_short_factors(const Selector *selector, NodeId node);

// The rest are for 512 bits.
MachineOperand x86_64_widest_bytes(Selector *selector, const void *bytes);
MachineOperand x86_64_widest_constant(Selector *selector, NodeId node);
MachineOperand x86_64_widest_sign_bits(Selector *selector, NodeId node);
MachineOperand x86_64_as_widest(Selector *selector, NodeId half);
MachineOperand x86_64_wide_half(Selector *selector, MachineOperand widest, unsigned which);
MachineOperand x86_64_join_wide_halves(Selector *selector, const MachineOperand *halves);
// Applies a 256-bit instruction to each half of the node's two operands.
MachineOperand x86_64_in_wide_halves(Selector *selector, NodeId node, MachineOpcode opcode);
MachineOperand x86_64_multiply_widest_qwords(Selector *selector, NodeId node);

// ---- old_avx512.c ----

// How a retired intrinsic differs from its successor. A lane that is off is that of the first
// argument, unless one of these says otherwise. The low 16 bits are left for a MachineOpcode.
typedef enum OldMasking {
    KEEPS_SECOND = 1 << 16,
    KEEPS_THIRD = 1 << 17,
    KEEPS_NONE = 1 << 18,
    SECOND_FIRST = 1 << 19, // the instruction takes the first two arguments the other way round
    NEGATES_PRODUCT = 1 << 20,
    NEGATES_ADDEND = 1 << 21,
    ALTERNATES = 1 << 22, // the even lanes subtract
} OldMasking;

// ---- widest_shuffle.c ----

MachineOperand x86_64_widest_shuffle(Selector *selector, NodeId node);

// ---- print_evex.c ----

// A rounding is written before a register, and in Intel's syntax after it. One that is quiet only
// suppresses exceptions.
OperandPrinter x86_64_print_mask, x86_64_print_zeroing_mask, x86_64_print_vector,
    x86_64_print_rounding, x86_64_print_quiet;
OperandPrinter x86_64_print_intel_vector, x86_64_print_intel_rounding, x86_64_print_intel_quiet;

// What an intrinsic's last argument asks for. The first four are numbered as they are encoded.
typedef enum EmbeddedRounding {
    EMBEDDED_NEAREST,
    EMBEDDED_DOWN,
    EMBEDDED_UP,
    EMBEDDED_TO_ZERO,
    EMBEDDED_NONE, // round, and raise exceptions, as MXCSR says
} EmbeddedRounding;

EmbeddedRounding x86_64_rounding(const Printer *printer, const MachineOperand *operand);
bool x86_64_is_quiet(const MachineOperand *operand);

#endif
