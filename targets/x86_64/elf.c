// ELF objects for x86-64, as the System V ABI describes them.
#include <elf.h>

#include "x86_64/encoding.h"

#define FIELD32(relocation, meaning) DATUM_FIXUP(relocation, meaning, 4, RANGE_SIGNED)

static const FixupKind fixups[] = {
    [FIXUP_ADDRESS] = DATUM_FIXUP(R_X86_64_8, MEANS_ADDRESS, 1, RANGE_EITHER),
    DATUM_FIXUP(R_X86_64_16, MEANS_ADDRESS, 2, RANGE_EITHER),
    DATUM_FIXUP(R_X86_64_32, MEANS_ADDRESS, 4, RANGE_EITHER),
    DATUM_FIXUP(R_X86_64_64, MEANS_ADDRESS, 8, RANGE_ANY),
    [FIXUP_DISTANCE] = DATUM_FIXUP(R_X86_64_PC8, MEANS_DISTANCE, 1, RANGE_SIGNED),
    DATUM_FIXUP(R_X86_64_PC16, MEANS_DISTANCE, 2, RANGE_SIGNED),
    FIELD32(R_X86_64_PC32, MEANS_DISTANCE),
    DATUM_FIXUP(R_X86_64_PC64, MEANS_DISTANCE, 8, RANGE_ANY),
    [FIXUP_THREAD_OFFSET + 3] = DATUM_FIXUP(R_X86_64_DTPOFF64, MEANS_THREAD_LOCAL, 8, RANGE_ANY),
    [FIXUP_SIGNED_ADDRESS] = FIELD32(R_X86_64_32S, MEANS_ADDRESS),
    [FIXUP_CALL] = FIELD32(R_X86_64_PLT32, MEANS_CALL),
    [FIXUP_GOT_CALL] = FIELD32(R_X86_64_GOTPCRELX, MEANS_GOT_DISTANCE),
    [FIXUP_GOT_LOAD] = FIELD32(R_X86_64_REX_GOTPCRELX, MEANS_GOT_DISTANCE),
    [FIXUP_TLS_OFFSET] = FIELD32(R_X86_64_TPOFF32, MEANS_THREAD_LOCAL),
    [FIXUP_TLS_GOT] = FIELD32(R_X86_64_GOTTPOFF, MEANS_THREAD_LOCAL),
    [FIXUP_TLS_INDEX] = FIELD32(R_X86_64_TLSGD, MEANS_THREAD_LOCAL),
};

// The processor decodes a few long no-ops sooner than many short ones.
static void fill_with_no_ops(char *code, size_t size) {
    enum { LONGEST = 11 };
    static const char no_ops[LONGEST][LONGEST + 1] = {
        "\x90",
        "\x66\x90",
        "\x0f\x1f\x00",
        "\x0f\x1f\x40\x00",
        "\x0f\x1f\x44\x00\x00",
        "\x66\x0f\x1f\x44\x00\x00",
        "\x0f\x1f\x80\x00\x00\x00\x00",
        "\x0f\x1f\x84\x00\x00\x00\x00\x00",
        "\x66\x0f\x1f\x84\x00\x00\x00\x00\x00",
        "\x66\x2e\x0f\x1f\x84\x00\x00\x00\x00\x00",
        "\x66\x66\x2e\x0f\x1f\x84\x00\x00\x00\x00\x00",
    };
    for (size_t length; (length = MIN(size, LONGEST)); size -= length)
        code = mempcpy(code, no_ops[length - 1], length);
}

static const ElfMachine machine = {
    EM_X86_64,
    fixups,
    COUNT_OF(fixups),
    fill_with_no_ops,
    .far_jump = {{0xff, 0x25, 2, 0, 0, 0, 0xcc, 0xcc}}, // jmpq *2(%rip); int3; int3
    .code_unit = 1,
    .return_register = 16,
    .state_at_entry = {"\x0c\x07\x08" // the CFA is rsp + 8
                       "\x90\x01",    // the return address lies just below it
                       5},
};

const Encoder x86_64_encoder = {
    {&stream_writer, .thread_offset_suffix = "", .machine = &machine},
    x86_64_encode,
};
