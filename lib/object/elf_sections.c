// The names, flags and types of ELF's sections.
#include "object/elf_sections.h"

#include <elf.h>

#define PROGRAM_BITS(flags, letters) flags, SHT_PROGBITS, letters, "progbits"
#define NO_BITS(flags, letters) flags, SHT_NOBITS, letters, "nobits"

enum {
    CODE = SHF_ALLOC | SHF_EXECINSTR,
    WRITABLE = SHF_ALLOC | SHF_WRITE,
    STRINGS = SHF_MERGE | SHF_STRINGS,
    LARGE = 0x10000000, // the flag of data that may lie more than 2 GiB from the code
};

// The last two types are LLVM's own, which its linker reads. GNU as has no names for them.
const ElfSectionInfo elf_section_infos[SECTION_KIND_COUNT] = {
    [SECTION_TEXT] = {".text", PROGRAM_BITS(CODE, "ax"), false},
    [SECTION_COLD_TEXT] = {".text.unlikely", PROGRAM_BITS(CODE, "ax"), false},
    [SECTION_READ_ONLY] = {".rodata", PROGRAM_BITS(SHF_ALLOC, "a"), false},
    [SECTION_RELOCATED] = {".data.rel.ro", PROGRAM_BITS(WRITABLE, "aw"), false},
    [SECTION_DATA] = {".data", PROGRAM_BITS(WRITABLE, "aw"), false},
    [SECTION_ZERO] = {".bss", NO_BITS(WRITABLE, "aw"), true},
    [SECTION_THREAD_DATA] = {".tdata", PROGRAM_BITS(WRITABLE | SHF_TLS, "awT"), true},
    [SECTION_THREAD_ZERO] = {".tbss", NO_BITS(WRITABLE | SHF_TLS, "awT"), true},
    [SECTION_STRINGS] = {".rodata.str", PROGRAM_BITS(SHF_ALLOC | STRINGS, "aMS"), false},
    [SECTION_CONSTANTS] = {".rodata.cst", PROGRAM_BITS(SHF_ALLOC | SHF_MERGE, "aM"), false},
    [SECTION_CONSTRUCTORS] = {".init_array", WRITABLE, SHT_INIT_ARRAY, "aw", "init_array", true},
    [SECTION_DESTRUCTORS] = {".fini_array", WRITABLE, SHT_FINI_ARRAY, "aw", "fini_array", true},
    [SECTION_EARLY_CONSTRUCTORS] = {".preinit_array", WRITABLE, SHT_PREINIT_ARRAY, "aw",
                                    "preinit_array", true},
    [SECTION_NOTE] = {".note", SHF_ALLOC, SHT_NOTE, "a", "note", true},
    [SECTION_WRITABLE_NOTE] = {".note", WRITABLE, SHT_NOTE, "aw", "note", false},
    [SECTION_EXCEPTIONS] = {".gcc_except_table", PROGRAM_BITS(SHF_ALLOC, "a"), false},
    [SECTION_UNLOADED] = {"", PROGRAM_BITS(0, ""), false},
    [SECTION_EXCLUDED] = {"", PROGRAM_BITS(SHF_EXCLUDE, "e"), false},
    [SECTION_LARGE_READ_ONLY] = {".lrodata", PROGRAM_BITS(SHF_ALLOC | LARGE, "al"), false},
    [SECTION_LARGE_DATA] = {".ldata", PROGRAM_BITS(WRITABLE | LARGE, "awl"), false},
    [SECTION_LARGE_ZERO] = {".lbss", NO_BITS(WRITABLE | LARGE, "awl"), false},
    [SECTION_UNLOADED_STRINGS] = {"", PROGRAM_BITS(STRINGS, "MS"), false},
    [SECTION_LIBRARIES] = {".deplibs", STRINGS, 0x6fff4c04, "MS", "0x6fff4c04", false},
    [SECTION_LINKER_OPTIONS] = {".linker-options", SHF_EXCLUDE, 0x6fff4c01, "e", "0x6fff4c01",
                                false},
};

bool elf_kind_by_name(Text name, SectionKind *kind) {
    for (SectionKind each = 0; each < SECTION_KIND_COUNT; each++) {
        const ElfSectionInfo *info = &elf_section_infos[each];
        if (!info->is_told_by_name || !text_starts_with(name, info->name))
            continue;
        size_t length = strlen(info->name);
        if (name.length == length || name.bytes[length] == '.') {
            *kind = each;
            return true;
        }
    }
    return false;
}

void append_elf_section_stem(Buffer *out, const Section *section) {
    buffer_string(out, elf_section_infos[section->kind].name);
    if (section->kind == SECTION_STRINGS || section->kind == SECTION_CONSTANTS)
        buffer_unsigned(out, section->entry_size);
    if (section->kind == SECTION_STRINGS) {
        buffer_char(out, '.');
        buffer_unsigned(out, section->alignment);
    }
    if (section->suffix.length)
        buffer_char(out, '.');
}
