// Choosing the section of each function, variable and table.
#ifndef ISELC_EMIT_SECTIONS_H
#define ISELC_EMIT_SECTIONS_H

#include "target/symbols.h"

// The section of a function or of a variable whose contents are of this kind, as the global's own
// section, attributes, metadata and comdat, and the options, have it.
Section section_of_global(const Compilation *compilation, const Global *global,
                          const GlobalMetadata *metadata, SectionKind kind);
// The section that the input names for such contents of the global, or an empty text.
Text section_named_for(const Global *global, SectionKind kind);
// A section for a function's tables, which the linker drops when it drops the function. In COFF it
// can only keep them.
Section section_beside_function(const Compilation *compilation, const Global *function,
                                SectionKind kind);

// A section that the linker keeps or drops together with the function's own.
Section section_linked_to(const Global *function, SectionKind kind, const char *name);
// The section of the function's code.
Section section_of_code(const MachineFunction *machine);
// object_pop_section, for a push that was made in the function's code.
void pop_to_code(Object object, const MachineFunction *machine);
// The section for a pool constant of this size.
Section section_of_constant(uint64_t size);

// Whether the linker can merge constants of this size.
static inline bool is_mergeable_size(uint64_t size) {
    return size >= 4 && size <= 32 && is_power_of_two(size);
}

#endif
