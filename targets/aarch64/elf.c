// ELF objects for AArch64, as Arm's ABI describes them.
#include <elf.h>

#include "aarch64/encoding.h"

#define BRANCH(relocation, meaning, position, width)           \
    {                                                          \
        R_AARCH64_##relocation, meaning, 4, RANGE_SIGNED, 2, { \
            { position, width }                                \
        }                                                      \
    }
#define PAGE(relocation, meaning)                               \
    {                                                           \
        R_AARCH64_##relocation, meaning, 4, RANGE_SIGNED, 12, { \
            {29, 2}, {                                          \
                5, 19                                           \
            }                                                   \
        }                                                       \
    }
#define LOW(relocation, meaning, log2)                         \
    {                                                          \
        R_AARCH64_##relocation, meaning, 4, RANGE_ANY, log2, { \
            { 10, 12 - (log2) }                                \
        }                                                      \
    }
#define PIECE(relocation, number)                                             \
    {                                                                         \
        R_AARCH64_##relocation, MEANS_ADDRESS, 4, RANGE_ANY, 16 * (number), { \
            { 5, 16 }                                                         \
        }                                                                     \
    }
#define THREAD_LOCAL(relocation) \
    { R_AARCH64_##relocation, .meaning = MEANS_THREAD_LOCAL }

enum { RELOCATION_AUTH_ABS64 = 580 }; // R_AARCH64_AUTH_ABS64, which older C libraries do not name

static const FixupKind fixups[] = {
    [FIXUP_ADDRESS] = DATUM_FIXUP(0, MEANS_ADDRESS, 1, RANGE_EITHER),
    DATUM_FIXUP(R_AARCH64_ABS16, MEANS_ADDRESS, 2, RANGE_EITHER),
    DATUM_FIXUP(R_AARCH64_ABS32, MEANS_ADDRESS, 4, RANGE_EITHER),
    DATUM_FIXUP(R_AARCH64_ABS64, MEANS_ADDRESS, 8, RANGE_ANY),
    [FIXUP_DISTANCE] = DATUM_FIXUP(0, MEANS_DISTANCE, 1, RANGE_SIGNED),
    DATUM_FIXUP(R_AARCH64_PREL16, MEANS_DISTANCE, 2, RANGE_SIGNED),
    DATUM_FIXUP(R_AARCH64_PREL32, MEANS_DISTANCE, 4, RANGE_SIGNED),
    DATUM_FIXUP(R_AARCH64_PREL64, MEANS_DISTANCE, 8, RANGE_ANY),
    [FIXUP_AUTHENTICATED] = DATUM_FIXUP(RELOCATION_AUTH_ABS64, MEANS_SIGNED_ADDRESS, 8, RANGE_ANY),
    [FIXUP_CALL] = BRANCH(CALL26, MEANS_CALL, 0, 26),
    [FIXUP_JUMP] = BRANCH(JUMP26, MEANS_CALL, 0, 26),
    [FIXUP_BRANCH] = BRANCH(CONDBR19, MEANS_DISTANCE, 5, 19),
    [FIXUP_TEST] = BRANCH(TSTBR14, MEANS_DISTANCE, 5, 14),
    [FIXUP_PAGE] = PAGE(ADR_PREL_PG_HI21, MEANS_PAGE_DISTANCE),
    [FIXUP_LOW] = LOW(ADD_ABS_LO12_NC, MEANS_ADDRESS, 0),
    [FIXUP_ACCESS_LOW] = LOW(LDST8_ABS_LO12_NC, MEANS_ADDRESS, 0),
    LOW(LDST16_ABS_LO12_NC, MEANS_ADDRESS, 1),
    LOW(LDST32_ABS_LO12_NC, MEANS_ADDRESS, 2),
    LOW(LDST64_ABS_LO12_NC, MEANS_ADDRESS, 3),
    LOW(LDST128_ABS_LO12_NC, MEANS_ADDRESS, 4),
    [FIXUP_GOT_PAGE] = PAGE(ADR_GOT_PAGE, MEANS_GOT_PAGE_DISTANCE),
    [FIXUP_GOT_LOW] = LOW(LD64_GOT_LO12_NC, MEANS_GOT_ADDRESS, 3),
    [FIXUP_PIECE0] = PIECE(MOVW_UABS_G0_NC, 0),
    [FIXUP_PIECE1] = PIECE(MOVW_UABS_G1_NC, 1),
    [FIXUP_PIECE2] = PIECE(MOVW_UABS_G2_NC, 2),
    [FIXUP_PIECE3] = PIECE(MOVW_UABS_G3, 3),
    [FIXUP_TLS_OFFSET_HIGH] = THREAD_LOCAL(TLSLE_ADD_TPREL_HI12),
    [FIXUP_TLS_OFFSET_LOW] = THREAD_LOCAL(TLSLE_ADD_TPREL_LO12_NC),
    [FIXUP_TLS_GOT_PAGE] = THREAD_LOCAL(TLSIE_ADR_GOTTPREL_PAGE21),
    [FIXUP_TLS_GOT_LOW] = THREAD_LOCAL(TLSIE_LD64_GOTTPREL_LO12_NC),
    [FIXUP_DESCRIPTOR_PAGE] = THREAD_LOCAL(TLSDESC_ADR_PAGE21),
    [FIXUP_DESCRIPTOR_LOAD] = THREAD_LOCAL(TLSDESC_LD64_LO12),
    [FIXUP_DESCRIPTOR_LOW] = THREAD_LOCAL(TLSDESC_ADD_LO12),
    [FIXUP_DESCRIPTOR_CALL] = THREAD_LOCAL(TLSDESC_CALL),
};

// After data, zeros come first, up to the next whole instruction.
static void fill_with_no_ops(char *code, size_t size) {
    const uint32_t no_op = aarch64_encodings[I_NOP].word;
    memset(code, 0, size % sizeof no_op);
    for (size_t at = size % sizeof no_op; at < size; at += sizeof no_op)
        memcpy(code + at, &no_op, sizeof no_op);
}

static const ElfMachine machine = {
    EM_AARCH64,
    fixups,
    COUNT_OF(fixups),
    fill_with_no_ops,
    .has_mapping_symbols = true,
    .far_jump = {{0x50, 0x00, 0x00, 0x58,   // ldr x16, . + 8
                  0x00, 0x02, 0x1f, 0xd6}}, // br x16
    .code_unit = 4,
    .return_register = 30,
    .state_at_entry = {"\x0c\x1f\x00", 3}, // the CFA is sp
};

static void encode(Printer *printer, const MachineInstruction *instruction) {
    const WordEncoding *encoding = &aarch64_encodings[instruction->opcode];
    if (encoding->add_fields)
        encoding->add_fields(printer, instruction->operands, encoding->word);
}

const Encoder aarch64_encoder = {
    {&stream_writer, .has_signed_addresses = true, .machine = &machine}, encode};
