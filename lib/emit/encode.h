// Encoding instructions for the built-in assembler, in place of printing them.
#ifndef ISELC_EMIT_ENCODE_H
#define ISELC_EMIT_ENCODE_H

#include "assemble/machine.h"
#include "assemble/stream.h"
#include "emit/printer.h"
#include "target/symbols.h"

// The instruction in hand has an operand that its encoding cannot hold. That is a fault in an
// earlier pass, which GNU as would have caught in the text.
_Noreturn void refuse_to_encode(const Printer *printer);

// Of an edge or a symbol. A symbol's offset is not part of it.
static inline Label operand_label(const Printer *printer, const MachineOperand *operand) {
    if (operand->kind == OPERAND_EDGE)
        return block_label(printer, printer->block->edges[operand->index].target);
    if (operand->kind != OPERAND_SYMBOL)
        refuse_to_encode(printer);
    return symbol_label(operand->symbol);
}

static inline int64_t operand_addend(const MachineOperand *operand) {
    return operand->kind == OPERAND_SYMBOL ? operand->offset : 0;
}

// The instruction in hand can be written only as text, so the whole module goes through GNU as.
void require_assembler(Printer *printer);

// ---- For the code that iselc-gen makes of encodings in the notation of fields ----

// The word is wider than an instruction. Any of its upper bits means that a value did not fit.
typedef void FieldEncoder(Printer *printer, const MachineOperand *operands, uint64_t word);

typedef struct WordEncoding {
    FieldEncoder *add_fields; // NULL for an instruction with no text
    uint32_t word;
} WordEncoding;

#define NO_ENCODING UINT64_MAX

static inline uint64_t encode_field(uint64_t value, unsigned width, unsigned position) {
    return value >> width ? NO_ENCODING : value << position;
}

// The field for a number that may be negative.
static inline uint64_t signed_bits(int64_t value, unsigned width) {
    return fits_signed(value, width) ? (uint64_t)value & low_mask(width) : NO_ENCODING;
}

// For a field that takes the register `allowed`, whose number is too wide for others. It then
// cannot take the register that has the same low bits.
static inline uint64_t number_allowing(int64_t number, unsigned allowed, unsigned width) {
    uint64_t excess = allowed & ~low_mask(width);
    return ((uint64_t)number | excess) == allowed ? (uint64_t)number ^ excess : (uint64_t)number;
}

// The instruction that comes next refers to the operand.
static inline void encode_fixup(Printer *printer, unsigned kind, const MachineOperand *operand) {
    write_fixup(printer->out, kind, 0, operand_label(printer, operand), operand_addend(operand));
}

static inline void encode_word(Printer *printer, uint64_t word) {
    if (UNLIKELY(word >> 32))
        refuse_to_encode(printer);
    uint8_t *start = begin_instruction(printer->out);
    end_instruction(printer->out, start, start + sizeof(uint32_t));
    memcpy(start, &word, sizeof word);
}

#endif
