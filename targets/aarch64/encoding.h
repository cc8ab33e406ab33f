// The C that the encodings in AArch64's tables use. A function that gives a field, or bits that are
// in their places already, gives NO_ENCODING for operands that the instruction cannot have.
#ifndef ISELC_AARCH64_ENCODING_H
#define ISELC_AARCH64_ENCODING_H

#include "aarch64/operands.h"
#include "emit/encode.h"

// Beyond those that every machine has. An address is its page of 4 KiB, and then its low 12 bits.
enum {
    FIXUP_CALL = FIRST_TARGET_FIXUP,
    FIXUP_JUMP,
    FIXUP_BRANCH,
    FIXUP_TEST,
    FIXUP_PAGE,
    FIXUP_LOW,
    FIXUP_ACCESS_LOW, // five of these, by the logarithm of the access's size
    FIXUP_GOT_PAGE = FIXUP_ACCESS_LOW + 5,
    FIXUP_GOT_LOW,
    FIXUP_PIECE0,
    FIXUP_PIECE1,
    FIXUP_PIECE2,
    FIXUP_PIECE3,
    FIXUP_TLS_OFFSET_HIGH,
    FIXUP_TLS_OFFSET_LOW,
    FIXUP_TLS_GOT_PAGE,
    FIXUP_TLS_GOT_LOW,
    FIXUP_DESCRIPTOR_PAGE,
    FIXUP_DESCRIPTOR_LOAD,
    FIXUP_DESCRIPTOR_LOW,
    FIXUP_DESCRIPTOR_CALL,
};

extern const WordEncoding aarch64_encodings[];
extern const uint8_t aarch64_register_numbers[];
extern const Encoder aarch64_encoder; // elf.c

// ---- Integers ----

enum { ZERO_NUMBER = 31, STACK_NUMBER = 63, RN_POSITION = 5, RM_POSITION = 16 };

// A bit for a shift by 12, and then twelve bits of the magnitude.
static inline uint64_t arithmetic(int64_t value) {
    uint64_t size = magnitude(value);
    return !is_arithmetic_immediate(value) ? NO_ENCODING : size < 4096 ? size : 4096 | size >> 12;
}

// The option for an extended register, and the count of its shift.
static inline uint64_t extension(int64_t shift) {
    unsigned kind = (unsigned)(shift >> 8) - SHIFT_UXTB;
    return encode_field(kind + (kind >= SHIFT_SXTB - SHIFT_UXTB), 3, 3) |
           encode_field(shift & 255, 3, 0);
}

// The fields N, immr and imms.
uint64_t aarch64_logical_field(int64_t value, unsigned width);

// All but the width and the result, of whichever instruction `mov` stands for.
uint64_t aarch64_move_immediate_bits(int64_t value, unsigned width);

// A move is an `orr` with zero, or an `add` of zero if it involves the stack pointer.
static inline uint64_t move_bits(int64_t d, int64_t a) {
    enum { ORR_ZERO = 0x2a0003e0, ADD_ZERO = 0x11000000 };
    if (LIKELY(d != STACK_NUMBER && a != STACK_NUMBER))
        return (uint64_t)(ORR_ZERO | a << RM_POSITION | d);
    if (d == ZERO_NUMBER || a == ZERO_NUMBER)
        return NO_ENCODING;
    return (uint64_t)(ADD_ZERO | (a & 31) << RN_POSITION | (d & 31));
}

// The result, the first operand and the shift of a sum or a difference. Only the form with an
// extended register can have the stack pointer, so that one is used then, with no real extension.
static inline uint64_t sum_bits(int64_t d, int64_t a, int64_t shift, unsigned width) {
    enum { IS_EXTENDED = 1 << 21, LONGEST_EXTENDED_SHIFT = 4 };
    uint64_t registers = (uint64_t)((a & 31) << RN_POSITION | (d & 31));
    if (LIKELY(d != STACK_NUMBER && a != STACK_NUMBER))
        return registers | encode_field(shift >> 8, 2, 22) | encode_field(shift & 255, 6, 10);
    if (shift > LONGEST_EXTENDED_SHIFT || a == ZERO_NUMBER)
        return NO_ENCODING;
    return registers | IS_EXTENDED | (width == 64 ? 3U : 2U) << 13 | (uint64_t)shift << 10;
}

// ---- Floats and vectors ----

// The instruction has the top bit of the code's exponent inverted.
static inline uint64_t float_byte(int64_t code) {
    return (uint64_t)code ^ 0x40;
}

// A bit for each byte.
uint64_t aarch64_byte_mask_field(int64_t word);

// SVE tells the width of a lane and the count of a shift by one number of seven bits. Its low five
// lie at `position`, and the other two where the size usually is.
static inline uint64_t sve_shift_bits(int64_t number, int64_t width, unsigned position) {
    enum { SIZE_POSITION = 22 };
    if (number < width || number >= 2 * width)
        return NO_ENCODING;
    return (uint64_t)(number >> 5 << SIZE_POSITION | (number & 31) << position);
}

static inline uint64_t sve_left(int64_t count, int64_t width, unsigned position) {
    return fits_unsigned(count, 7) ? sve_shift_bits(width + count, width, position) : NO_ENCODING;
}

static inline uint64_t sve_right(int64_t count, int64_t width, unsigned position) {
    return fits_unsigned(count, 7) ? sve_shift_bits(2 * width - count, width, position)
                                   : NO_ENCODING;
}

// Of a complex number, in degrees: by any number of right angles, or by one or three.
static inline uint64_t rotation(int64_t degrees) {
    return degrees % 90 ? NO_ENCODING : (uint64_t)(degrees / 90);
}

static inline uint64_t odd_rotation(int64_t degrees) {
    return degrees == 90 || degrees == 270 ? degrees == 270 : NO_ENCODING;
}

// ---- Memory ----

// What an `address` or an `update` adds to the access of 1 << log2 bytes, or of two such.
uint64_t aarch64_address_bits(Printer *printer, const MachineOperand *address, unsigned log2);
uint64_t aarch64_update_bits(const MachineOperand *update);
uint64_t aarch64_pair_bits(const MachineOperand *address, unsigned log2);
uint64_t aarch64_pair_update_bits(const MachineOperand *update, unsigned log2);

static inline uint64_t prefetch_kind(int64_t kind) {
    enum { STREAMS = 1, FOR_STORE = 16 };
    int64_t locality = kind & 3;
    return (uint64_t)((kind & 4 ? FOR_STORE : 0) | (locality ? (3 - locality) << 1 : STREAMS));
}

// Bits 29 to 10 of the four accesses that an atomic load or store may be.
enum {
    LOAD_PLAIN = 0xe5000,
    STORE_PLAIN = 0xe4000,
    LOAD_ACQUIRE = 0x237ff,
    STORE_RELEASE = 0x227ff
};

// These three take the flags of an atomic's node.
static inline unsigned atomic_size(int64_t flags, unsigned width) {
    unsigned bytes = node_access_bytes(&(Node){.flags = (uint16_t)flags});
    return floor_log2(bytes < 4 ? bytes : width / 8);
}

static inline bool acquires(int64_t flags) {
    return ordering_acquires(node_ordering(&(Node){.flags = (uint16_t)flags}));
}

static inline bool releases(int64_t flags) {
    return ordering_releases(node_ordering(&(Node){.flags = (uint16_t)flags}));
}

// ---- System registers, by their fields op0, op1, CRn, CRm and op2 ----

#define SYSTEM_REGISTER(op0, op1, n, m, op2) \
    ((op0) << 14 | (op1) << 11 | (n) << 7 | (m) << 3 | (op2))

enum {
    SYSTEM_FPCR = SYSTEM_REGISTER(3, 3, 4, 4, 0),
    SYSTEM_FPSR = SYSTEM_REGISTER(3, 3, 4, 4, 1),
    SYSTEM_CNTVCT_EL0 = SYSTEM_REGISTER(3, 3, 14, 0, 2),
};

// Calls for GNU as if the name is not among those of system_registers.c.
uint64_t aarch64_system_register_field(Printer *printer, Text name);

#endif
