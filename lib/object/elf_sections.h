// The ELF name, flags and type of each kind of section, for the writer of GNU assembly and for the
// built-in assembler.
#ifndef ISELC_OBJECT_ELF_SECTIONS_H
#define ISELC_OBJECT_ELF_SECTIONS_H

#include "object/section.h"
#include "support/buffer.h"

typedef struct ElfSectionInfo {
    const char *name;
    uint32_t flags, type;
    const char *flag_letters, *type_name; // the same, as GNU assembly spells them
    bool is_told_by_name; // any section with this name, or with it and a suffix, is of this kind
} ElfSectionInfo;

extern const ElfSectionInfo elf_section_infos[SECTION_KIND_COUNT];

// For ObjectWriter.kind_by_name.
bool elf_kind_by_name(Text name, SectionKind *kind);

// The usual name of the section, up to where its suffix would begin: such as ".text.",
// ".rodata.cst8", or ".rodata.str1.4" for bytes that are aligned to 4.
void append_elf_section_stem(Buffer *out, const Section *section);

#endif
