// What the operands of x86-64 instructions mean, to the code that makes, changes and prints them.
#ifndef ISELC_X86_64_OPERANDS_H
#define ISELC_X86_64_OPERANDS_H

#include "machine/machine.h"
#include "x86_64/tables.h"

// Numbered as they are encoded, each next to its inverse.
typedef enum Condition {
    CONDITION_O,
    CONDITION_NO,
    CONDITION_B,
    CONDITION_AE,
    CONDITION_E,
    CONDITION_NE,
    CONDITION_BE,
    CONDITION_A,
    CONDITION_S,
    CONDITION_NS,
    CONDITION_P,
    CONDITION_NP,
    CONDITION_L,
    CONDITION_GE,
    CONDITION_LE,
    CONDITION_G,
} Condition;

typedef enum Modifier {
    MODIFIER_NONE,
    MODIFIER_CONDITION,  // the immediate is a Condition
    MODIFIER_X87_SLOT,   // the immediate is a resolved slot: an offset from the register `index`
    MODIFIER_IN_SECTION, // the symbol of an address stands for its offset in its COFF section
    MODIFIER_SEGMENT,    // plus a Segment, on the scale of an address that is in it
    MODIFIER_ZEROING = MODIFIER_SEGMENT + 3, // on a mask: the lanes that are off become zeros
} Modifier;

// In the order of their address spaces.
typedef enum Segment { SEGMENT_GS, SEGMENT_FS, SEGMENT_SS, SEGMENT_COUNT } Segment;

// What precedes an address in the segment, apart from the `%` of AT&T's syntax.
static inline const char *segment_prefix(Segment segment) {
    static const char *const prefixes[] = {
        [SEGMENT_GS] = "gs:", [SEGMENT_FS] = "fs:", [SEGMENT_SS] = "ss:"};
    return prefixes[segment];
}

// The operands of the `address` group. The base may be a slot and the offset a symbol. With neither
// base nor index, a symbol is reached from the instruction pointer.
enum { ADDRESS_BASE, ADDRESS_INDEX, ADDRESS_SCALE, ADDRESS_OFFSET, ADDRESS_OPERANDS };

static inline MachineOperand operand_condition(Condition condition) {
    MachineOperand operand = operand_immediate(condition);
    operand.modifier = MODIFIER_CONDITION;
    return operand;
}

// If an address gives one lane, which is broadcast, the number of lanes that it fills; otherwise 0.
static inline unsigned address_broadcast_lanes(const MachineOperand *address) {
    return address[ADDRESS_INDEX].modifier;
}

enum { XMM_BYTES = 16, YMM_BYTES = 32, ZMM_BYTES = 64 };
// The vector registers that an instruction can name without an EVEX prefix, and with one.
enum { LOW_VECTORS = 16, ALL_VECTORS = 32, MASK_REGISTERS = 8 };

static inline bool is_vector_register(unsigned reg) {
    return (reg >= REG_XMM0 && reg <= REG_YMM15) || (reg >= REG_XMM16 && reg <= REG_ZMM31);
}

// The narrowest view of the register that has so many bytes.
static inline Register vector_register(unsigned bytes, unsigned number) {
    if (bytes > YMM_BYTES)
        return (Register)(REG_ZMM0 + number);
    if (number >= LOW_VECTORS)
        return (Register)((bytes > XMM_BYTES ? REG_YMM16 : REG_XMM16) + number - LOW_VECTORS);
    return (Register)((bytes > XMM_BYTES ? REG_YMM0 : REG_XMM0) + number);
}

static inline unsigned vector_number(unsigned reg) {
    return reg >= REG_ZMM0    ? reg - REG_ZMM0
           : reg >= REG_XMM16 ? (reg - REG_XMM16) % LOW_VECTORS + LOW_VECTORS
                              : (reg - REG_XMM0) % LOW_VECTORS;
}

static inline unsigned vector_bytes(unsigned reg) {
    return reg >= REG_ZMM0                                             ? ZMM_BYTES
           : reg >= REG_YMM16 || (reg >= REG_YMM0 && reg <= REG_YMM15) ? YMM_BYTES
                                                                       : XMM_BYTES;
}

// Whether it is more than the low 128 bits of a register that SSE has too.
static inline bool operand_is_wide(const MachineOperand *operand) {
    return operand->kind == OPERAND_REGISTER &&
           ((operand->index >= REG_YMM0 && operand->index <= REG_YMM15) ||
            (operand->index >= REG_ZMM0 && operand->index <= REG_ZMM15));
}

// The operands of an address, to be listed among those of an instruction.
#define BASE_PLUS(base, offset) \
    (base), operand_none(), operand_immediate(1), operand_immediate(offset)
#define AT_SYMBOL(symbol) operand_none(), operand_none(), operand_immediate(1), (symbol)
#define GROUP_OPERANDS(group) \
    (group).operands[0], (group).operands[1], (group).operands[2], (group).operands[3]

// Whether a call reads its target from the GOT. Otherwise it is direct, or goes through the PLT.
static inline bool x86_64_calls_through_got(const Symbol *callee) {
    return !callee->is_local && callee->binds_eagerly;
}

// Whether an offset may be added to a symbol or slot without taking it out of 32-bit reach.
static inline bool is_near(int64_t offset) {
    return fits_signed(offset, 25);
}

#endif
