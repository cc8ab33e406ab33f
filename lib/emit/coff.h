// What a COFF object tells the linker and the C runtime, where ELF has a kind of section or a flag.
#ifndef ISELC_EMIT_COFF_H
#define ISELC_EMIT_COFF_H

#include "emit/module.h"
#include "target/coff_symbols.h"

// Exports, the module's own options and libraries, and what llvm.used keeps.
void write_linker_directives(Object object, const Compilation *compilation);

// Keeps the section of the label from the linker's garbage collection. Changes the section.
void retain_coff_section(Object object, Label label);

// An entry of llvm.global_ctors or llvm.global_dtors.
typedef struct Constructor {
    uint64_t priority;
    const Constant *function;
    const Global *key; // without which it does not run, or NULL
} Constructor;

// They are in the order of the IR. The kind is SECTION_CONSTRUCTORS or SECTION_DESTRUCTORS.
void write_coff_constructors(Object object, const Compilation *compilation, SectionKind kind,
                             const Constructor *constructors, uint32_t count);

#endif
