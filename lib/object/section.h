// Sections, described by what they hold. A writer gives each kind its name and its flags.
#ifndef ISELC_OBJECT_SECTION_H
#define ISELC_OBJECT_SECTION_H

#include "ir/module.h"
#include "object/label.h"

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
    SECTION_UNLOADED_STRINGS, // which the linker merges
    SECTION_LIBRARIES,        // the names of libraries for the linker to add
    SECTION_LINKER_OPTIONS,
    SECTION_WRITABLE_NOTE,
    SECTION_KIND_COUNT
} SectionKind;

typedef struct Section {
    SectionKind kind;
    Text name;   // empty for the kind's usual one
    Text suffix; // joined to the usual name by a dot
    const Comdat *comdat;
    uint32_t entry_size, alignment; // of what is merged
    // Whether it is kept apart from any section of the same name and another kind, until the linker
    // joins them. The input may put contents of several kinds under one name.
    bool is_distinct;
    bool is_writable_code; // for COFF, which keeps no two sections of one name apart
    bool is_retained;      // from the linker's garbage collection
    bool is_associated;    // the linker keeps it for as long as it keeps the section of `associate`
    Text associate;        // a symbol; empty if this module does not define it
} Section;

static inline bool section_holds_code(const Section *section) {
    return section->kind == SECTION_TEXT || section->kind == SECTION_COLD_TEXT;
}

static inline bool section_holds_only_zeros(const Section *section) {
    return section->kind == SECTION_ZERO || section->kind == SECTION_THREAD_ZERO ||
           section->kind == SECTION_LARGE_ZERO;
}

static inline bool section_equal(const Section *a, const Section *b) {
    return a->kind == b->kind && text_equal(a->name, b->name) && text_equal(a->suffix, b->suffix) &&
           a->comdat == b->comdat && a->entry_size == b->entry_size &&
           a->alignment == b->alignment && a->is_distinct == b->is_distinct &&
           a->is_writable_code == b->is_writable_code && a->is_retained == b->is_retained &&
           a->is_associated == b->is_associated && text_equal(a->associate, b->associate);
}

#endif
