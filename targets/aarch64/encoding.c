// The fields of AArch64's instructions that take some working out.
#include "aarch64/encoding.h"

// ---- Immediates ----

// The word repeats an element that is a run of ones, rotated right by immr. The top bits of N and
// imms give the element's size, and the rest of imms the length of the run.
uint64_t aarch64_logical_field(int64_t value, unsigned width) {
    if (width == 32 && !fits_signed(value, 33))
        return NO_ENCODING;
    uint64_t word = replicate((uint64_t)value, width);
    if (!aarch64_is_logical_immediate(word))
        return NO_ENCODING;
    unsigned size = 64;
    while (word == replicate(word, size / 2))
        size /= 2;
    uint64_t element = word & low_mask(size), gap = ~word & low_mask(size);
    unsigned start = is_run_of_ones(element) ? trailing_zeros(element) : floor_log2(gap) + 1;
    return (size == 64) << 12 | (-start & (size - 1)) << 6 | (-2 * size & 63) |
           (count_ones(element) - 1);
}

// The fields hw and imm16, for a word that has at most one piece of 16 bits.
static uint64_t piece_fields(uint64_t word) {
    unsigned piece = word ? trailing_zeros(word) / 16 : 0;
    return piece << 21 | word >> 16 * piece << 5;
}

uint64_t aarch64_move_immediate_bits(int64_t value, unsigned width) {
    enum { MOVZ = 0x52800000, MOVN = 0x12800000, ORR_ZERO = 0x320003e0 };
    uint64_t word = (uint64_t)value & low_mask(width), inverse = ~word & low_mask(width);
    if (width == 32 && !fits_signed(value, 33))
        return NO_ENCODING;
    if (count_pieces(word) <= 1)
        return MOVZ | piece_fields(word);
    if (count_pieces(inverse) <= 1)
        return MOVN | piece_fields(inverse);
    return ORR_ZERO | encode_field(aarch64_logical_field(value, width), 13, 10);
}

uint64_t aarch64_byte_mask_field(int64_t word) {
    uint64_t field = 0;
    for (unsigned byte = 0; byte < sizeof word; byte++)
        field |= ((uint64_t)word >> 8 * byte & 1) << byte;
    return is_byte_mask((uint64_t)word) ? field : NO_ENCODING;
}

// ---- Addresses ----

static inline uint64_t base_bits(const MachineOperand *base) {
    return encode_field(number_allowing(aarch64_register_numbers[base->index], STACK_NUMBER, 5), 5,
                        RN_POSITION);
}

// The index may be shifted only by the access's own size.
static uint64_t index_bits(const MachineOperand *index, int64_t shift, unsigned log2) {
    enum { HAS_INDEX = 1 << 21 | 2 << 10, WHOLE_REGISTER = 3 };
    Shift kind = (Shift)(shift >> 8);
    unsigned count = shift & 255;
    if ((count && count != log2) || (kind != SHIFT_LSL && kind != SHIFT_UXTW && kind != SHIFT_SXTW))
        return NO_ENCODING;
    uint64_t option = kind == SHIFT_LSL ? WHOLE_REGISTER : extension(shift) >> 3;
    return HAS_INDEX | encode_field(aarch64_register_numbers[index->index], 5, RM_POSITION) |
           option << 13 | (count != 0) << 12;
}

// An offset is scaled by the access's size if it can be. Otherwise the access is an ldur or a stur.
uint64_t aarch64_address_bits(Printer *printer, const MachineOperand *address, unsigned log2) {
    enum { IS_SCALED = 1 << 24 };
    const MachineOperand *index = &address[1], *offset = &address[2];
    uint64_t bits = base_bits(address);
    if (index->kind != OPERAND_NONE)
        return bits | index_bits(index, offset->value, log2);
    if (offset->kind == OPERAND_SYMBOL) {
        encode_fixup(printer, FIXUP_ACCESS_LOW + log2, offset);
        return bits | IS_SCALED;
    }
    if (offset->value >= 0 && !((uint64_t)offset->value & low_mask(log2)))
        return bits | IS_SCALED | encode_field((uint64_t)offset->value >> log2, 12, 10);
    return bits | encode_field(signed_bits(offset->value, 9), 9, 12);
}

// The two bits that say whether the base is updated before the access or after it. They are the
// same for one register as for a pair, though in different places.
static uint64_t update_mode(const MachineOperand *update) {
    return update[1].modifier == UPDATE_BEFORE ? 3 : 1;
}

uint64_t aarch64_update_bits(const MachineOperand *update) {
    return base_bits(update) | encode_field(signed_bits(update[1].value, 9), 9, 12) |
           update_mode(update) << 10;
}

static uint64_t pair_fields(const MachineOperand *base, int64_t offset, unsigned log2,
                            uint64_t mode) {
    if ((uint64_t)offset & low_mask(log2))
        return NO_ENCODING;
    return base_bits(base) | encode_field(signed_bits(offset >> log2, 7), 7, 15) | mode << 23;
}

uint64_t aarch64_pair_bits(const MachineOperand *address, unsigned log2) {
    enum { NO_UPDATE = 2 };
    if (address[1].kind != OPERAND_NONE || address[2].kind == OPERAND_SYMBOL)
        return NO_ENCODING;
    return pair_fields(address, address[2].value, log2, NO_UPDATE);
}

uint64_t aarch64_pair_update_bits(const MachineOperand *update, unsigned log2) {
    return pair_fields(update, update[1].value, log2, update_mode(update));
}
