// The encodings of x86-64's instructions, in the form that iselc-gen gives them.
#ifndef ISELC_X86_64_ENCODING_H
#define ISELC_X86_64_ENCODING_H

#include "emit/encode.h"

// The kinds of fixup that x86-64 adds to those of every machine.
enum {
    FIXUP_SIGNED_ADDRESS = FIRST_TARGET_FIXUP, // 32 bits, which the processor extends with the sign
    FIXUP_CALL,
    FIXUP_GOT_CALL, // the linker may rewrite the instruction of these two, if it knows the address
    FIXUP_GOT_LOAD,
    FIXUP_TLS_OFFSET,
    FIXUP_TLS_GOT,
    FIXUP_TLS_INDEX,
};

typedef enum Scheme {
    SCHEME_BYTES,  // the same bytes whatever the operands, or none
    SCHEME_LEGACY, // prefixes, perhaps REX, and the opcode; then ModRM and an immediate, if any
    SCHEME_VEX,    // one prefix holds all that comes before the opcode
    SCHEME_EVEX,
    SCHEME_BRANCH, // to a label, with 8 or 32 bits of distance
    SCHEME_CALL,   // or jump, to a symbol
} Scheme;

// Where a field gets its value: from an operand, or a small constant. 0 if there is no such field.
typedef uint8_t Source;
enum { SOURCE_IS_CONSTANT = 0x80, CONSTANT_BITS = 7 };
#define FROM_OPERAND(index) ((index) + 1)
#define CONSTANT(value) (SOURCE_IS_CONSTANT | ((value)&0x7f))

typedef struct OpcodeEncoding {
    uint8_t scheme;
    uint8_t byte_count, bytes[10]; // the prefixes, or the whole under SCHEME_BYTES
    uint8_t map, opcode;           // the maps 1 to 3 have the escapes 0F, 0F 38 and 0F 3A
    Source added;                  // to the opcode: a register or a condition
    Source reg, vvvv, rm;          // the last is the base, if `is_memory`
    Source index, scale, displacement, segment;
    uint8_t fixup; // of a displacement that is a symbol; 0 for the usual one
    Source immediate;
    uint8_t immediate_size;
    uint8_t length; // of a vector, where no register tells it
    // These five are for EVEX.
    Source mask, rounding;
    uint8_t memory_size; // in bytes, unless that is the vector's
    bool always_zeroes, only_quietens;
    bool is_memory, is_wide;
    bool is_narrowed;             // it works on 128 bits, whichever registers it is given
    bool reg_is_byte, rm_is_byte; // some byte registers exist only with a REX prefix
} OpcodeEncoding;

extern const OpcodeEncoding x86_64_encodings[];
extern const uint8_t x86_64_register_numbers[];

// encode.c
void x86_64_encode(Printer *printer, const MachineInstruction *instruction);

// elf.c
extern const Encoder x86_64_encoder;

#endif
