// Encoding an instruction of x86-64. Its parts come in this order:
//
//     prefixes   REX   escape   opcode   ModRM   SIB   displacement   immediate
//
// ModRM names one register, and a second register or an address. An address with an index needs the
// SIB byte too. These have three bits for each register, and REX has the fourth. A VEX or EVEX
// prefix takes the place of all that comes before the opcode, and names one more register.
//
// The tables give each instruction's most general form. Where a shorter one does the same, it is
// chosen here, as GNU as would.
#include "x86_64/avx512.h"
#include "x86_64/encoding.h"
#include "x86_64/operands.h"

// The bits of a REX prefix, which extend the fields of these names.
enum { REX = 0x40, REX_W = 8, REX_R = 4, REX_X = 2, REX_B = 1 };

// The top two bits of ModRM.
enum { NO_DISPLACEMENT = 0x00, DISPLACEMENT8 = 0x40, DISPLACEMENT32 = 0x80, IN_REGISTER = 0xc0 };

// In ModRM and SIB, the numbers of rsp and rbp have other meanings.
enum { RSP = 4, RBP = 5, HAS_SIB = RSP, NO_INDEX_REGISTER = RSP, NO_BASE = RBP };

enum { NUMBER_BITS = 5, OPERAND_SIZE_PREFIX = 0x66 };

// One instruction, as it is put together. All that takes its address is inlined, so that its fields
// can stay in registers.
typedef struct Encoded {
    Printer *printer;
    const OpcodeEncoding *encoding;
    const MachineOperand *operands;
    uint8_t *start, *at;
    unsigned opcode, reg, rm, index; // a register's number may have its length above it
    unsigned immediate_size;
    bool has_modrm, has_base, has_index;
    bool may_have_symbol;
    int64_t immediate;
    unsigned scaling_log2; // EVEX counts a displacement of one byte in units of what is accessed
    uint8_t *symbol_place; // of a displacement that is a symbol, or NULL
} Encoded;

static ALWAYS_INLINE const MachineOperand *operand_of(const Encoded *code, Source source) {
    return &code->operands[source - 1];
}

static inline bool is_from_operand(Source source) {
    return (int8_t)source > 0;
}

// A register's number, or an immediate. 0 if there is none.
static ALWAYS_INLINE int64_t value_of(const Encoded *code, Source source) {
    if (!is_from_operand(source))
        return sign_extend(source, CONSTANT_BITS);
    const MachineOperand *operand = operand_of(code, source);
    return operand->kind == OPERAND_REGISTER ? x86_64_register_numbers[operand->index]
                                             : operand->value;
}

static ALWAYS_INLINE bool is_symbol(const Encoded *code, Source source) {
    return code->may_have_symbol && is_from_operand(source) &&
           operand_of(code, source)->kind == OPERAND_SYMBOL;
}

// Stores eight bytes, of which `size` count.
static ALWAYS_INLINE void put(Encoded *code, uint64_t value, unsigned size) {
    memcpy(code->at, &value, sizeof value);
    code->at += size;
}

// ---- Immediates ----

// The opcodes that have shorter forms, each with its bit for operands wider than a byte.
enum { ARITHMETIC = 0x81, MULTIPLY = 0x69, SHIFT = 0xc1, TEST = 0xf7, WIDER_THAN_BYTE = 1 };

static ALWAYS_INLINE void choose_short_form(Encoded *code) {
    enum { TAKES_BYTE = 2, SHIFT_BY_ONE = 0xd0, ON_ACCUMULATOR = 0x04, TEST_ACCUMULATOR = 0xa8 };
    unsigned width = code->opcode & WIDER_THAN_BYTE, general = code->opcode | WIDER_THAN_BYTE;
    if ((code->opcode == ARITHMETIC || code->opcode == MULTIPLY) &&
        fits_signed(code->immediate, 8)) {
        code->opcode |= TAKES_BYTE;
        code->immediate_size = 1;
    } else if (general == SHIFT && code->immediate == 1) {
        code->opcode = SHIFT_BY_ONE | width;
        code->immediate_size = 0;
    } else if ((general == ARITHMETIC || general == TEST) && !code->encoding->is_memory &&
               code->rm == 0) {
        code->opcode =
            (general == TEST ? TEST_ACCUMULATOR : code->reg << 3 | ON_ACCUMULATOR) | width;
        code->reg = 0;
        code->has_modrm = false;
    }
}

// An immediate of 32 bits in a 64-bit operation is sign-extended, so it must fit as a signed
// number. Any other may fit as signed or as unsigned.
static ALWAYS_INLINE void read_immediate(Encoded *code) {
    const OpcodeEncoding *encoding = code->encoding;
    if (is_symbol(code, encoding->immediate))
        return;
    unsigned bits = 8 * code->immediate_size;
    int64_t value = value_of(code, encoding->immediate);
    if (is_from_operand(encoding->immediate) &&
        operand_of(code, encoding->immediate)->kind == OPERAND_REGISTER)
        value = (value & 15) << 4;
    code->immediate = sign_extend((uint64_t)value, bits);
    if (bits < 64 && !fits_signed(value, encoding->is_wide && bits == 32 ? bits : bits + 1))
        refuse_to_encode(code->printer);
    if (encoding->map == 0)
        choose_short_form(code);
}

// ---- Addresses ----

static ALWAYS_INLINE void read_address(Encoded *code) {
    const OpcodeEncoding *encoding = code->encoding;
    code->has_base = encoding->rm != 0;
    if (is_from_operand(encoding->rm)) {
        const MachineOperand *base = operand_of(code, encoding->rm); // a slot has its register too
        code->has_base = base->kind != OPERAND_NONE;
        code->rm = code->has_base ? x86_64_register_numbers[base->index] : 0;
    }
    code->has_index = encoding->index && operand_of(code, encoding->index)->kind != OPERAND_NONE;
    code->index = code->has_index ? (unsigned)value_of(code, encoding->index) : 0;
}

// Writes any segment prefix. An address from rsp or rbp is in ss already, and needs none for that.
static ALWAYS_INLINE void put_segment(Encoded *code) {
    static const uint8_t prefixes[] = {
        [SEGMENT_GS] = 0x65, [SEGMENT_FS] = 0x64, [SEGMENT_SS] = 0x36};
    const OpcodeEncoding *encoding = code->encoding;
    int64_t segment = -1;
    if (encoding->segment)
        segment = value_of(code, encoding->segment);
    else if (is_from_operand(encoding->scale))
        segment = operand_of(code, encoding->scale)->modifier - MODIFIER_SEGMENT;
    if (UNLIKELY(segment >= 0) && !(segment == SEGMENT_SS && (code->rm == RSP || code->rm == RBP)))
        *code->at++ = prefixes[segment];
}

// ModRM, SIB and the displacement.
static ALWAYS_INLINE void put_address(Encoded *code) {
    const OpcodeEncoding *encoding = code->encoding;
    bool has_symbol = is_symbol(code, encoding->displacement);
    int64_t displacement =
        encoding->displacement && !has_symbol ? operand_of(code, encoding->displacement)->value : 0;
    unsigned base = code->has_base ? code->rm & 7 : NO_BASE, mode = DISPLACEMENT32, size = 4;
    if (!code->has_base) {
        mode = NO_DISPLACEMENT;
    } else if (!has_symbol && displacement == 0 && base != RBP) {
        mode = NO_DISPLACEMENT;
        size = 0;
    } else if (!has_symbol && fits_signed(displacement, 8 + code->scaling_log2) &&
               !((uint64_t)displacement & low_mask(code->scaling_log2))) {
        displacement >>= code->scaling_log2;
        mode = DISPLACEMENT8;
        size = 1;
    }
    bool has_sib = code->has_index || base == RSP || (!code->has_base && !has_symbol);
    *code->at++ = (uint8_t)(mode | (code->reg & 7) << 3 | (has_sib ? HAS_SIB : base));
    if (has_sib) {
        uint64_t scale = code->has_index ? (uint64_t)value_of(code, encoding->scale) : 1;
        if (scale > 8 || !is_power_of_two(scale) ||
            (code->has_index && operand_is_register(operand_of(code, encoding->index), REG_RSP)))
            refuse_to_encode(code->printer);
        unsigned index = code->has_index ? code->index & 7 : NO_INDEX_REGISTER;
        *code->at++ = (uint8_t)(trailing_zeros(scale) << 6 | index << 3 | base);
    }
    bool needs_symbol =
        code->may_have_symbol && (encoding->fixup || (encoding->displacement && !encoding->rm));
    if (!has_symbol && (needs_symbol || !fits_signed(displacement, 32)))
        refuse_to_encode(code->printer);
    code->symbol_place = has_symbol ? code->at : NULL;
    put(code, (uint64_t)displacement, size);
}

// ---- What comes before the opcode ----

// The fourth bit of each register's number, and the width.
static ALWAYS_INLINE unsigned extension_bits(const Encoded *code) {
    return code->encoding->is_wide * REX_W | (code->reg >> 3 & 1) * REX_R |
           (code->index >> 3 & 1) * REX_X | (code->rm >> 3 & 1) * REX_B;
}

static ALWAYS_INLINE void put_legacy_prefixes(Encoded *code) {
    static const uint16_t escapes[] = {0, 0x0f, 0x380f, 0x3a0f};
    const OpcodeEncoding *encoding = code->encoding;
    memcpy(code->at, encoding->bytes, sizeof(uint32_t));
    code->at += encoding->byte_count;
    unsigned bits = extension_bits(code);
    *code->at = (uint8_t)(REX | bits);
    code->at += bits || (encoding->reg_is_byte && code->reg >= RSP) ||
                (encoding->rm_is_byte && code->rm >= RSP);
    put(code, escapes[encoding->map], MIN(encoding->map, 2));
}

// The last byte of EVEX: zeroing, the length, a bit for a broadcast or a rounding, the fifth bit of
// vvvv or of a vector of indices, and the mask. A rounding takes the place of the length.
static ALWAYS_INLINE unsigned last_evex_byte(Encoded *code, unsigned length, unsigned vvvv) {
    enum { ZEROES = 0x80, IS_SPECIAL = 0x10 };
    const OpcodeEncoding *encoding = code->encoding;
    unsigned byte = (~(vvvv | code->index) & 16) >> 1;
    const MachineOperand *mask = encoding->mask ? operand_of(code, encoding->mask) : NULL;
    if (mask && mask->kind != OPERAND_NONE)
        byte |= x86_64_register_numbers[mask->index] |
                (encoding->always_zeroes || mask->modifier ? ZEROES : 0);
    if (encoding->rounding) {
        const MachineOperand *asked = operand_of(code, encoding->rounding);
        EmbeddedRounding rounding = !encoding->only_quietens ? x86_64_rounding(code->printer, asked)
                                    : x86_64_is_quiet(asked) ? EMBEDDED_NEAREST
                                                             : EMBEDDED_NONE;
        if (rounding != EMBEDDED_NONE)
            return byte | rounding << 5 | IS_SPECIAL;
    }
    bool broadcasts = encoding->index && operand_of(code, encoding->index)->modifier;
    unsigned size = broadcasts              ? (encoding->is_wide ? 8 : 4)
                    : encoding->memory_size ? encoding->memory_size
                                            : (unsigned)XMM_BYTES << length;
    code->scaling_log2 = floor_log2(size);
    return byte | length << 5 | (broadcasts ? IS_SPECIAL : 0);
}

// These prefixes hold the numbers of registers inverted, and a legacy prefix as two bits.
static ALWAYS_INLINE void put_vector_prefix(Encoded *code) {
    enum { VEX2 = 0xc5, VEX3 = 0xc4, EVEX = 0x62, EVEX_FIXED_BIT = 4, LONGEST_VECTOR = 2 };
    const OpcodeEncoding *encoding = code->encoding;
    unsigned vvvv = (unsigned)value_of(code, encoding->vvvv);
    unsigned length = encoding->length | (code->reg | code->rm | code->index | vvvv) >> NUMBER_BITS;
    if (length > (encoding->scheme == SCHEME_EVEX ? 3 : 1))
        refuse_to_encode(code->printer);
    length = encoding->is_narrowed ? 0 : MIN(length, LONGEST_VECTOR); // 3 is a zmm and a ymm
    unsigned prefix = encoding->bytes[0];
    unsigned implied = !prefix ? 0 : prefix == OPERAND_SIZE_PREFIX ? 1 : prefix == 0xf3 ? 2 : 3;
    unsigned bits = extension_bits(code);
    unsigned first = (~bits & 7) << 5 | encoding->map;
    unsigned second = (bits & REX_W) << 4 | (~vvvv & 15) << 3 | implied;
    if (encoding->scheme == SCHEME_EVEX) {
        first = (first | (~code->reg & 16)) & ~((code->rm & 16) << 2);
        unsigned third = last_evex_byte(code, length, vvvv);
        put(code, EVEX | first << 8 | (second | EVEX_FIXED_BIT) << 16 | third << 24, 4);
    } else if (encoding->map == 1 && !(bits & ~REX_R)) {
        put(code, VEX2 | ((first & 0x80) | second | length << 2) << 8, 2);
    } else {
        put(code, VEX3 | first << 8 | (second | length << 2) << 16, 3);
    }
}

// ---- Whole instructions ----

// Whether only 32 bits of the address matter.
static bool has_short_address(const OpcodeEncoding *encoding) {
    enum { LEA = 0x8d, ADDRESS_SIZE_PREFIX = 0x67 };
    return (encoding->map == 0 && encoding->opcode == LEA && !encoding->is_wide) ||
           encoding->bytes[0] == ADDRESS_SIZE_PREFIX;
}

// Writes the fixups of an instruction that has just been ended. An address from rip is measured
// from the instruction's end.
static ALWAYS_INLINE void write_fixups(const Encoded *code) {
    const OpcodeEncoding *encoding = code->encoding;
    Buffer *out = code->printer->out;
    if (code->symbol_place) {
        const MachineOperand *symbol = operand_of(code, encoding->displacement);
        int32_t place = (int32_t)(code->symbol_place - code->at);
        bool is_relative = !code->has_base && !code->has_index;
        unsigned usual = is_relative                   ? FIXUP_DISTANCE + 2
                         : has_short_address(encoding) ? FIXUP_ADDRESS + 2
                                                       : FIXUP_SIGNED_ADDRESS;
        write_fixup(out, encoding->fixup ? encoding->fixup : usual, place,
                    symbol_label(symbol->symbol),
                    (int64_t)symbol->offset + (is_relative ? place : 0));
    }
    if (is_symbol(code, encoding->immediate)) {
        const MachineOperand *symbol = operand_of(code, encoding->immediate);
        unsigned size = code->immediate_size;
        write_fixup(out,
                    encoding->is_wide && size == 4 ? FIXUP_SIGNED_ADDRESS
                                                   : FIXUP_ADDRESS + floor_log2(size),
                    -(int32_t)size, symbol_label(symbol->symbol), symbol->offset);
    }
}

static ALWAYS_INLINE Encoded start_encoding(Printer *printer, const OpcodeEncoding *encoding,
                                            const MachineOperand *operands) {
    Encoded code = {printer,
                    encoding,
                    operands,
                    .opcode = encoding->opcode,
                    .immediate_size = encoding->immediate_size,
                    .has_modrm = encoding->reg != 0};
    code.at = code.start = begin_instruction(printer->out);
    code.reg = (unsigned)value_of(&code, encoding->reg);
    return code;
}

// The opcode and all that follows it.
static ALWAYS_INLINE void finish_encoding(Encoded *code) {
    *code->at++ = (uint8_t)code->opcode;
    if (code->encoding->is_memory)
        put_address(code);
    else if (code->has_modrm)
        *code->at++ = (uint8_t)(IN_REGISTER | (code->reg & 7) << 3 | (code->rm & 7));
    put(code, (uint64_t)code->immediate, code->immediate_size);
    end_instruction(code->printer->out, code->start, code->at);
}

// Encodes any instruction of the legacy, VEX or EVEX scheme: reads its operands into fields, and
// then writes its parts in order. encode_usual is the fast path.
static NEVER_INLINE void encode_in_general(Printer *printer, const OpcodeEncoding *encoding,
                                           const MachineOperand *operands) {
    Encoded code = start_encoding(printer, encoding, operands);
    code.may_have_symbol = true;
    if (encoding->is_memory) {
        read_address(&code);
        put_segment(&code);
    } else {
        code.rm = (unsigned)value_of(&code, encoding->rm);
    }
    if (encoding->added) {
        unsigned added = (unsigned)value_of(&code, encoding->added);
        code.opcode += code.has_modrm ? added : added & 7; // a condition, or else a register
        code.rm = code.has_modrm ? code.rm : added;
    }
    if (encoding->immediate)
        read_immediate(&code);
    if (encoding->scheme == SCHEME_LEGACY)
        put_legacy_prefixes(&code);
    else
        put_vector_prefix(&code);
    finish_encoding(&code);
    if (code.symbol_place || is_symbol(&code, encoding->immediate))
        write_fixups(&code);
}

// Most instructions have no symbol, and no address but a register plus a number. They take the same
// steps as the others, less those that would find nothing to do.
static ALWAYS_INLINE bool is_usual(const OpcodeEncoding *encoding, const MachineOperand *operands) {
    if (encoding->scheme != SCHEME_LEGACY || !is_from_operand(encoding->rm) ||
        (encoding->added | encoding->segment | encoding->fixup) ||
        (is_from_operand(encoding->immediate) &&
         operands[encoding->immediate - 1].kind == OPERAND_SYMBOL))
        return false;
    if (!encoding->is_memory)
        return operands[encoding->rm - 1].kind == OPERAND_REGISTER;
    return is_from_operand(encoding->scale) && operands[encoding->rm - 1].kind != OPERAND_NONE &&
           operands[encoding->index - 1].kind == OPERAND_NONE &&
           operands[encoding->scale - 1].modifier < MODIFIER_SEGMENT &&
           operands[encoding->displacement - 1].kind != OPERAND_SYMBOL;
}

static ALWAYS_INLINE void encode_usual(Printer *printer, const OpcodeEncoding *encoding,
                                       const MachineOperand *operands) {
    Encoded code = start_encoding(printer, encoding, operands);
    code.has_base = true;
    code.rm = x86_64_register_numbers[operand_of(&code, encoding->rm)->index];
    if (encoding->immediate)
        read_immediate(&code);
    put_legacy_prefixes(&code);
    finish_encoding(&code);
}

static NEVER_INLINE void encode_branch(Printer *printer, const OpcodeEncoding *encoding,
                                       const MachineOperand *operands) {
    enum { LONG_JUMP = 0xe9, LONG_IF = 0x800f };
    unsigned condition = encoding->added ? (unsigned)operands[encoding->added - 1].value : 0;
    write_branch(printer->out, (uint8_t)(encoding->opcode + condition),
                 (uint16_t)(encoding->added ? LONG_IF + (condition << 8) : LONG_JUMP),
                 operand_label(printer, &operands[encoding->displacement - 1]));
}

static NEVER_INLINE void encode_call(Printer *printer, const OpcodeEncoding *encoding,
                                     const MachineOperand *callee) {
    enum { CALL = 0xe8, CALL_THROUGH = 0x15ff, JUMP_THROUGH = 0x25ff, DISTANCE_SIZE = 4 };
    bool uses_got = x86_64_calls_through_got(callee->symbol);
    uint64_t opcode = !uses_got                  ? encoding->opcode
                      : encoding->opcode == CALL ? CALL_THROUGH
                                                 : JUMP_THROUGH;
    uint8_t *start = begin_instruction(printer->out);
    memcpy(start, &opcode, sizeof opcode);
    end_instruction(printer->out, start, start + 1 + uses_got + DISTANCE_SIZE);
    write_fixup(printer->out, uses_got ? FIXUP_GOT_CALL : FIXUP_CALL, -DISTANCE_SIZE,
                symbol_label(callee->symbol), (int64_t)callee->offset - DISTANCE_SIZE);
}

void x86_64_encode(Printer *printer, const MachineInstruction *instruction) {
    const OpcodeEncoding *encoding = &x86_64_encodings[instruction->opcode];
    if (is_usual(encoding, instruction->operands)) {
        encode_usual(printer, encoding, instruction->operands);
    } else if (encoding->scheme == SCHEME_BYTES) {
        uint8_t *start = begin_instruction(printer->out);
        memcpy(start, encoding->bytes, sizeof encoding->bytes);
        end_instruction(printer->out, start, start + encoding->byte_count);
    } else if (encoding->scheme == SCHEME_BRANCH) {
        encode_branch(printer, encoding, instruction->operands);
    } else if (encoding->scheme == SCHEME_CALL) {
        encode_call(printer, encoding, &instruction->operands[encoding->displacement - 1]);
    } else {
        encode_in_general(printer, encoding, instruction->operands);
    }
}
