// Encoding call frame information as DWARF's instructions.
#include "assemble/call_frames.h"

#include "support/leb128.h"

// The first three have an operand in their low six bits.
enum {
    DW_CFA_advance_loc = 0x40,
    DW_CFA_offset = 0x80,
    DW_CFA_restore = 0xc0,
    DW_CFA_advance_loc1 = 0x02,
    DW_CFA_restore_extended = 0x06,
    DW_CFA_remember_state = 0x0a,
    DW_CFA_restore_state = 0x0b,
    DW_CFA_def_cfa = 0x0c,
    DW_CFA_def_cfa_offset = 0x0e,
    DW_CFA_offset_extended_sf = 0x11,
    DW_CFA_val_expression = 0x16,
    DW_CFA_negate_ra_state = 0x2d,
    DW_OP_breg0 = 0x70,
    SMALL_OPERANDS = 64,
};

// Makes the next instruction apply from this offset in the code, with the shortest
// DW_CFA_advance_loc that reaches it.
static void advance_to(FrameEncoder *encoder, uint32_t offset) {
    Buffer *out = &encoder->instructions;
    uint32_t units = (offset - encoder->described) / encoder->machine->code_unit;
    encoder->described += units * encoder->machine->code_unit;
    if (units >= SMALL_OPERANDS) {
        unsigned size_log2 = (units > UINT8_MAX) + (units > UINT16_MAX);
        buffer_char(out, (char)(DW_CFA_advance_loc1 + size_log2));
        buffer_little_endian(out, units, 1U << size_log2);
    } else if (units) {
        buffer_char(out, (char)(DW_CFA_advance_loc + units));
    }
}

static void add_saved(Buffer *out, uint32_t reg, int64_t offset) {
    assert(offset % FRAME_DATA_UNIT == 0);
    int64_t units = offset / FRAME_DATA_UNIT;
    if (reg < SMALL_OPERANDS && units >= 0) {
        buffer_operation(out, (uint8_t)(DW_CFA_offset + reg), (uint64_t)units);
    } else {
        buffer_operation(out, DW_CFA_offset_extended_sf, reg);
        buffer_signed_leb128(out, units);
    }
}

static void add_instruction(Buffer *out, CfiKind kind, uint32_t reg, int64_t offset) {
    switch (kind) {
    case CFI_DEFINE_CFA:
        buffer_operation(out, DW_CFA_def_cfa, reg);
        buffer_unsigned_leb128(out, (uint64_t)offset);
        break;
    case CFI_CFA_OFFSET: buffer_operation(out, DW_CFA_def_cfa_offset, (uint64_t)offset); break;
    case CFI_SAVED: add_saved(out, reg, offset); break;
    case CFI_RESTORED:
        if (reg < SMALL_OPERANDS)
            buffer_char(out, (char)(DW_CFA_restore + reg));
        else
            buffer_operation(out, DW_CFA_restore_extended, reg);
        break;
    case CFI_DISPLACED:
        buffer_operation(out, DW_CFA_val_expression, reg);
        buffer_bytes(out, (const char[]){2, (char)(DW_OP_breg0 + reg)}, 2); // its length first
        buffer_signed_leb128(out, offset);
        break;
    case CFI_REMEMBER_STATE: buffer_char(out, DW_CFA_remember_state); break;
    case CFI_RESTORE_STATE: buffer_char(out, DW_CFA_restore_state); break;
    case CFI_TOGGLE_SIGNED: buffer_char(out, DW_CFA_negate_ra_state); break;
    default:
        fail_internally(out->arena->failure, NO_LOCATION, "a kind of CFI record has no encoding");
    }
}

bool encode_cfi(FrameEncoder *encoder, const Record *cfi, uint32_t offset) {
    Record *frame = &encoder->frame;
    switch ((CfiKind)cfi->variant) {
    case CFI_START:
        *frame = (Record){RECORD_FRAME, .value = &encoder->table};
        encoder->table = address_value((Label){0});
        encoder->start = encoder->described = offset;
        encoder->instructions.length = 0;
        return false;
    case CFI_PERSONALITY: frame->label = cfi->label; return false;
    case CFI_EXCEPTION_TABLE: encoder->table.added = cfi->label; return false;
    case CFI_SECOND_KEY: frame->variant = true; return false;
    case CFI_END:
        frame->number = offset - encoder->start;
        frame->bytes = buffer_contents(&encoder->instructions);
        return true;
    default:
        advance_to(encoder, offset);
        add_instruction(&encoder->instructions, cfi->variant, cfi->detail, cfi->number);
        return false;
    }
}
