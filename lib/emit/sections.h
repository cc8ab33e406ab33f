// Choosing the ELF section of each function, variable and table, and switching to it.
#ifndef ISELC_EMIT_SECTIONS_H
#define ISELC_EMIT_SECTIONS_H

#include "target/symbols.h"

typedef enum SectionKind {
    SECTION_TEXT,
    SECTION_COLD_TEXT,
    SECTION_READ_ONLY,
    SECTION_RELOCATED, // read-only, once the dynamic linker has filled in its addresses
    SECTION_DATA,
    SECTION_ZERO,
    SECTION_THREAD_DATA,
    SECTION_THREAD_ZERO,
    SECTION_STRINGS,   // which the linker merges
    SECTION_CONSTANTS, // likewise
    SECTION_CONSTRUCTORS,
    SECTION_DESTRUCTORS,
    SECTION_EARLY_CONSTRUCTORS,
    SECTION_NOTE,
    SECTION_EXCEPTIONS,
    SECTION_UNLOADED,        // in the program's file, but not in its memory
    SECTION_EXCLUDED,        // in the object alone
    SECTION_LARGE_READ_ONLY, // these three lie beyond all that code must reach directly
    SECTION_LARGE_DATA,
    SECTION_LARGE_ZERO,
} SectionKind;

typedef struct Section {
    SectionKind kind;
    Text name;   // that the input chose, or empty for the kind's usual one
    Text suffix; // joined to the usual name by a dot
    const Comdat *comdat;
    uint32_t entry_size, alignment; // of what is merged
    bool is_retained;               // from the linker's garbage collection
    bool is_associated;             // the linker keeps it for as long as it keeps `associate`
    const Global *associate;        // NULL if this module does not define that
} Section;

// The section of a function or of a variable whose contents are of this kind, as the global's own
// section, attributes, metadata and comdat, and the options, have it.
Section section_of_global(const Compilation *compilation, const Global *global,
                          const GlobalMetadata *metadata, SectionKind kind);
// The section that the input names for such contents of the global, or an empty text.
Text section_named_for(const Global *global, SectionKind kind);
// A section for a function's tables, which the linker drops when it drops the function.
Section section_beside_function(const Compilation *compilation, const Global *function,
                                SectionKind kind);

bool section_holds_only_zeros(const Section *section);
bool section_equal(const Section *a, const Section *b);

void print_section(Buffer *out, const Compilation *compilation, const Section *section);
// The same, but so that .popsection returns from it.
void print_pushed_section(Buffer *out, const Compilation *compilation, const Section *section);

// Nothing, for an alignment of one byte.
void print_alignment(Buffer *out, unsigned alignment_log2);

// Switches to the section of the function's code.
void print_function_section(Buffer *out, const MachineFunction *machine);
// All that comes before a function's label: its section, linkage, visibility, alignment, type and
// prefix data. The function's own `align` counts if it is greater. Print the label itself, and the
// name in .size, with print_global_name.
void print_function_header(Buffer *out, const MachineFunction *machine, unsigned alignment_log2);
// Switches to the read-only section for a function's jump tables.
void print_function_data_section(Buffer *out, const Compilation *compilation,
                                 const Global *function);
// Switches to the section for a pool constant of this size. The caller aligns the constant.
void print_pool_section(Buffer *out, const Compilation *compilation, uint64_t size);

// Whether the linker can merge constants of this size.
static inline bool is_mergeable_size(uint64_t size) {
    return size >= 4 && size <= 32 && is_power_of_two(size);
}
// Pushes a section that the linker keeps or drops together with the function's own.
void print_linked_section(Buffer *out, const Compilation *compilation, const Global *function,
                          const char *name, const char *flags);

#endif
