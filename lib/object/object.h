// The object layer: all that goes into an object file, as calls. The code above it decides what the
// object holds. A writer below it decides the form, such as GNU assembly for ELF.
//
// A writer appends to a buffer, and keeps no state of its own. So workers can each write to their
// own buffer, and the buffers, joined in order, are the output. Only the writer knows what the
// bytes in a buffer mean: the layers above may copy and compare them, but never read or edit them.
//
// For example, `int counter = 7;` is these calls, which the GNU writer spells as on the right:
//
//     object_section(object, &(Section){SECTION_DATA});        .data
//     object_mark(object, counter, MARK_GLOBAL);               .globl counter
//     object_align(object, 2);                                 .p2align 2
//     object_label(object, counter);                         counter:
//     object_integers(object, 4, 7);                           .long 7
#ifndef ISELC_OBJECT_OBJECT_H
#define ISELC_OBJECT_OBJECT_H

#include "object/records.h"
#include "object/section.h"
#include "support/buffer.h"

typedef struct ElfMachine ElfMachine;
typedef struct ObjectWriter ObjectWriter;

// A writer, with what it must know of the target's assembler.
typedef struct ObjectFormat {
    const ObjectWriter *writer;
    bool is_coff;                     // and not ELF: see target/coff_symbols.h
    char type_prefix;                 // as in .type f,@function
    const char *thread_offset_suffix; // of a FORM_THREAD_OFFSET; NULL if data cannot hold one
    bool has_signed_addresses;        // a relocation for FORM_SIGNED
    // The linker may shorten code. Only it then knows a distance within code, and it can fill one
    // in only where that has a fixed size. So no LEB128 number may be a distance between labels.
    bool linker_relaxes;
    const ElfMachine *machine; // for the built-in assembler; NULL where the writer makes text
} ObjectFormat;

// Where to write, and how. It is passed by value.
typedef struct Object {
    const ObjectFormat *format;
    Buffer *out;
} Object;

// What can be said of a symbol.
typedef enum SymbolMark {
    MARK_GLOBAL,
    MARK_WEAK,
    MARK_HIDDEN,
    MARK_PROTECTED,
    MARK_VARIANT_CONVENTION, // it preserves registers that binding it lazily would overwrite
    MARK_FUNCTION,
    MARK_VARIABLE,
    MARK_INDIRECT_FUNCTION, // an ifunc: its code returns the address that callers are to get
} SymbolMark;

typedef enum AliasKind {
    ALIAS_ALWAYS,
    ALIAS_UNLESS_DEFINED, // by something that comes earlier
    ALIAS_REFERENCE,      // a local name whose uses become uses of the symbol, defined or not
} AliasKind;

// The size of a datum is 1, 2, 4 or 8 bytes, or one of these.
enum { UNSIGNED_LEB128 = 16, SIGNED_LEB128 = 32 };

// The functions below say what each of these does.
struct ObjectWriter {
    void (*start)(Object object, Text source_name);
    void (*finish)(Object object, bool needs_executable_stack);

    bool (*kind_by_name)(Text name, SectionKind *kind);
    void (*section)(Object object, const Section *section, bool is_pushed);
    void (*pop_section)(Object object);
    void (*subsection)(Object object, uint32_t number);
    // In place of `subsection`, for an assembler that must be told the section again.
    void (*named_subsection)(Object object, const Section *section, uint32_t number);

    void (*label)(Object object, Label label);
    void (*mark)(Object object, Label symbol, SymbolMark mark);
    void (*size)(Object object, Label symbol, const ObjectValue *size);
    void (*alias)(Object object, Label alias, const ObjectValue *value, AliasKind kind);
    void (*common)(Object object, Label symbol, uint64_t size, uint64_t alignment);

    void (*align)(Object object, unsigned alignment_log2);
    void (*zeros)(Object object, uint64_t count);
    void (*bytes)(Object object, Text bytes);
    void (*string)(Object object, Text characters, bool is_terminated);
    void (*integers)(Object object, unsigned size, const int64_t *integers, uint32_t count);
    void (*values)(Object object, unsigned size, const ObjectValue *values, uint32_t count);
    void (*begin_repeat)(Object object, uint32_t count);
    void (*end_repeat)(Object object);

    void (*cfi)(Object object, const CfiRecord *record);
    void (*ehabi)(Object object, const EhabiRecord *record);
    void (*seh)(Object object, const SehRecord *record); // only for COFF
    void (*line_files)(Object object, const LineFiles *files);
    void (*line)(Object object, const LineRecord *row, const LineRecord *previous);
};

// GNU assembly for ELF, and for COFF.
extern const ObjectWriter gnu_elf_writer, gnu_coff_writer;

// ---- The whole object ----

// The name may be empty.
static inline void object_start(Object object, Text source_name) {
    object.format->writer->start(object, source_name);
}

static inline void object_finish(Object object, bool needs_executable_stack) {
    object.format->writer->finish(object, needs_executable_stack);
}

// Adds what was written, in the same format, to another buffer.
static inline void object_append(Object object, Text written) {
    buffer_text(object.out, written);
}

// ---- Sections ----

// Whether the name alone fixes a section's kind, as ".bss" does. If so, it sets `kind`.
static inline bool section_kind_by_name(const ObjectFormat *format, Text name, SectionKind *kind) {
    return format->writer->kind_by_name(name, kind);
}

// What follows goes at the end of the section.
static inline void object_section(Object object, const Section *section) {
    object.format->writer->section(object, section, false);
}

// The same, until object_pop_section. In COFF that does nothing, so whatever comes next must choose
// its own section. Within a function, pop_to_code sees to that.
static inline void object_push_section(Object object, const Section *section) {
    object.format->writer->section(object, section, true);
}

static inline void object_pop_section(Object object) {
    if (object.format->writer->pop_section)
        object.format->writer->pop_section(object);
}

// A section is its subsections in the order of their numbers, so a table can grow in several places
// at once. A section starts in subsection 0. `current` is the section that the object is in.
static inline void object_subsection(Object object, const Section *current, uint32_t number) {
    if (object.format->writer->named_subsection)
        object.format->writer->named_subsection(object, current, number);
    else
        object.format->writer->subsection(object, number);
}

// ---- Labels and symbols ----

// Defines the label as the current place.
static inline void object_label(Object object, Label label) {
    object.format->writer->label(object, label);
}

static inline void object_mark(Object object, Label symbol, SymbolMark mark) {
    object.format->writer->mark(object, symbol, mark);
}

static inline void object_size(Object object, Label symbol, ObjectValue size) {
    object.format->writer->size(object, symbol, &size);
}

// Defines the label as the value.
static inline void object_alias(Object object, Label alias, ObjectValue value, AliasKind kind) {
    object.format->writer->alias(object, alias, &value, kind);
}

// Zeros for the linker to place, unless it finds another definition of the symbol.
static inline void object_common(Object object, Label symbol, uint64_t size, uint64_t alignment) {
    object.format->writer->common(object, symbol, size, alignment);
}

// ---- Data, which is little-endian. Each call is a line for GNU as, so fewer are faster. ----

// Pads code with no-ops, and data with zeros.
static inline void object_align(Object object, unsigned alignment_log2) {
    if (alignment_log2)
        object.format->writer->align(object, alignment_log2);
}

static inline void object_zeros(Object object, uint64_t count) {
    object.format->writer->zeros(object, count);
}

// One or more bytes, which a reader would rather see as numbers.
static inline void object_bytes(Object object, Text bytes) {
    object.format->writer->bytes(object, bytes);
}

// Bytes that a reader would rather see as text, and a zero if they are terminated.
static inline void object_string(Object object, Text characters, bool is_terminated) {
    object.format->writer->string(object, characters, is_terminated);
}

// One or more integers of one size.
#define object_integers(object, size, ...)                                          \
    (object).format->writer->integers(object, size, (const int64_t[]){__VA_ARGS__}, \
                                      COUNT_OF(((const int64_t[]){__VA_ARGS__})))

// One or more values of one size.
static inline void object_values(Object object, unsigned size, const ObjectValue *values,
                                 uint32_t count) {
    object.format->writer->values(object, size, values, count);
}

static inline void object_value(Object object, unsigned size, ObjectValue value) {
    object_values(object, size, &value, 1);
}

// The one instruction that is written between these two stands for `count` copies of itself.
static inline void object_begin_repeat(Object object, uint32_t count) {
    object.format->writer->begin_repeat(object, count);
}

static inline void object_end_repeat(Object object) {
    object.format->writer->end_repeat(object);
}

// The distance to the label from the start of its section. The sections that need this are not
// loaded, and in ELF such a section starts at the address 0.
static inline ObjectValue section_offset_value(const ObjectFormat *format, Label label) {
    return (ObjectValue){label, .form = format->is_coff ? FORM_SECTION_OFFSET : FORM_PLAIN};
}

// ---- Records ----

static inline void object_cfi(Object object, CfiRecord record) {
    object.format->writer->cfi(object, &record);
}

static inline void object_ehabi(Object object, EhabiRecord record) {
    object.format->writer->ehabi(object, &record);
}

static inline void object_seh(Object object, SehRecord record) {
    object.format->writer->seh(object, &record);
}

// Once, before any row.
static inline void object_line_files(Object object, const LineFiles *files) {
    object.format->writer->line_files(object, files);
}

// `previous` is the function's last row, or NULL.
static inline void object_line(Object object, const LineRecord *row, const LineRecord *previous) {
    object.format->writer->line(object, row, previous);
}

// ---- Assembly ----

static inline bool object_is_assembly(Object object) {
    return !object.format->machine;
}

// Where instructions go. In assembly, so do the targets' directives and a program's own assembly,
// each as whole lines.
static inline Buffer *object_assembly(Object object) {
    return object.out;
}

#endif
