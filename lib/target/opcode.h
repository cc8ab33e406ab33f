// The operations of the DAG, which are what a target's rules match. opcodes.def lists them.
#ifndef ISELC_TARGET_OPCODE_H
#define ISELC_TARGET_OPCODE_H

#include <stdbool.h>
#include <stdint.h>

typedef enum Opcode {
#define OPCODE(NAME, name, operand_count, properties) OP_##NAME,
#include "target/opcodes.def"
#undef OPCODE
    OPCODE_COUNT
} Opcode;

// The `variant` of a minnum or maxnum that may give either of two zeros, whatever their signs.
enum { EITHER_ZERO = 1 };

// Where the result of a splice starts in its first operand: after so many lanes, or so many before
// the end. Only the first is legal.
typedef enum SpliceSide { SPLICE_AFTER_FIRST, SPLICE_FROM_LAST } SpliceSide;

// How a gather or a scatter reads its offsets.
typedef enum OffsetFlag {
    OFFSETS_IN_LANES = 1 << 0, // they count lanes, and not bytes
    OFFSETS_SIGNED = 1 << 1,   // those of 32 bits are sign-extended
} OffsetFlag;

static inline bool opcode_is_minnum_or_maxnum(Opcode opcode) {
    return opcode == OP_MINNUM || opcode == OP_MAXNUM;
}

typedef enum OpcodeProperty {
    OPCODE_CORE = 1 << 0,        // legal on every legal type
    OPCODE_SCALAR_CORE = 1 << 1, // legal on every legal scalar type
    OPCODE_BUILT_IN = 1 << 2,    // selected without a rule
    OPCODE_FLOATING = 1 << 3,
    OPCODE_COMMUTATIVE = 1 << 4,
    OPCODE_CONVERTS = 1 << 5,  // legality depends on the first operand's type too
    OPCODE_CONDITION = 1 << 6, // legality depends on the first operand's type alone
    OPCODE_PAIR = 1 << 7,
    OPCODE_TRAPS = 1 << 8,
    OPCODE_READS = 1 << 9,
    OPCODE_EFFECT = 1 << 10, // never removed, shared or reordered
    OPCODE_TERMINATOR = 1 << 11,
    OPCODE_LIST = 1 << 12,   // any number of operands, in `list`, and a detail
    OPCODE_DETAIL = 1 << 13, // at most two operands, and a detail
} OpcodeProperty;

typedef struct OpcodeInfo {
    uint8_t operand_count;
    uint16_t properties;
} OpcodeInfo;

extern const OpcodeInfo opcode_info[OPCODE_COUNT];
extern const char *const opcode_names[OPCODE_COUNT];

// Whether the opcode has any of the properties.
static inline bool opcode_is(Opcode opcode, unsigned properties) {
    return opcode_info[opcode].properties & properties;
}

#endif
