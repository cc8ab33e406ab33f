// An ELF object as the built-in assembler puts it together: sections, symbols and fixups. Only the
// client's thread touches it. assemble/stream.h has the whole picture.
#ifndef ISELC_ASSEMBLE_ELF_OBJECT_H
#define ISELC_ASSEMBLE_ELF_OBJECT_H

#include <elf.h>

#include "assemble/labels.h"
#include "assemble/machine.h"
#include "assemble/stream.h"

// What has been put in one subsection.
typedef struct Subsection {
    uint32_t section, number;
    uint32_t next;         // in its section, in the order of their numbers; or NO_INDEX
    uint32_t last_mapping; // the latest of its mapping symbols
    uint8_t alignment_log2;
    bool holds_only_zeros;
    Buffer bytes;   // if it holds only zeros, nothing of this counts but the length
    uint64_t start; // in its section, once all has been merged
} Subsection;

// Sections that agree in all of this, and in their names, are one.
typedef struct SectionKey {
    uint32_t type, flags, entry_size;
    uint32_t group;             // or NO_INDEX
    uint32_t associate;         // a symbol, or NO_INDEX
    uint16_t is_distinct;       // as in Section
    uint16_t ends_in_signature; // the whole name is `name` and then the group's, as is usual
} SectionKey;

typedef struct ElfSection {
    SectionKey key;
    Text name;
    uint32_t first_subsection;
    uint32_t symbol;               // that stands for it in relocations, or NO_INDEX
    ARRAY(Elf64_Rela) relocations; // they number their symbols as ElfObject.symbols does
    uint64_t size;
    uint64_t address; // if the JIT has loaded it
    uint8_t alignment_log2;
    uint32_t index; // in the file
} ElfSection;

typedef struct Group {
    uint32_t signature; // a symbol
    bool deduplicates;
    IndexArray members; // their indices in the file
} Group;

typedef enum SymbolState {
    SYMBOL_UNDEFINED,
    SYMBOL_PLACED,    // `value` bytes into the subsection `home`
    SYMBOL_ABSOLUTE,  // `value`
    SYMBOL_COMMON,    // `value` is its alignment
    SYMBOL_ALIAS,     // to be defined as the symbol `home`, plus `value`
    SYMBOL_REFERENCE, // what mentions it really mentions the symbol `home`, plus `value`
    SYMBOL_SIGNATURE, // only the name of the group `home`
} SymbolState;

// Each label has one, though most never reach the symbol table.
typedef struct ElfSymbol {
    uint64_t value, size;
    uint32_t home;
    uint32_t name;  // in ElfObject.labels.names, or NO_INDEX
    uint32_t index; // in the symbol table, or 0
    uint32_t group; // that it is the signature of, plus 1; or 0
    uint8_t state;  // SymbolState
    uint8_t binding : 4, type : 4, other;
    bool is_needed; // by a relocation or a group
} ElfSymbol;

// In place of a symbol's index: the address of the fixup itself, which assembly spells as a dot.
#define SYMBOL_HERE (NO_INDEX - 1)

// The value is (added - subtracted) / unit + addend, as in an ObjectValue.
typedef struct Fixup {
    uint64_t offset;
    int64_t addend;
    uint32_t subsection;
    uint32_t added, subtracted; // symbols; the second may be NO_INDEX
    uint8_t kind;               // in ElfMachine.fixups; of an address, if a symbol is subtracted
    uint8_t unit;
} Fixup;

// A common information entry in .eh_frame, and what the functions that share it have in common.
typedef struct CommonFrame {
    uint32_t personality; // a symbol, or NO_INDEX
    uint32_t has_second_key;
} CommonFrame;

typedef struct ElfObject {
    Arena *arena;
    const ElfMachine *machine;
    Text source_name;
    LabelMap labels;
    ARRAY(ElfSymbol) symbols;
    Text last_name; // a cache of the last look-up, since several records in a row name one symbol
    uint32_t last_named;
    ARRAY(Fixup) fixups;

    Table section_keys; // it numbers `sections`
    ARRAY(ElfSection) sections;
    ARRAY(Group) groups;
    ARRAY(Subsection) subsections;
    uint32_t current;  // the subsection that is being filled
    IndexArray pushed; // the subsections that RECORD_POP_SECTION returns to
    Buffer scratch;

    uint32_t frames; // the subsection of .eh_frame, or NO_INDEX
    Table common_frames;
    IndexArray common_frame_offsets;

    // Set if only GNU as can assemble the module, because of the text at `assembly`.
    bool needs_assembler;
    Location assembly;
    Text culprit; // after a failure, the name of the symbol whose contents caused it
} ElfObject;

// ---- merge.c ----

// Labels may be of any function whose number is below `function_count`.
ElfObject *elf_object_create(const ElfMachine *machine, uint32_t function_count, Arena *arena);
// Optional, for speed.
void reserve_room_for_module(ElfObject *object, const Module *module);
// Adds a stream, in which the records of a function have been through assemble_function. It stops
// before a RECORD_UNRELAXED, and returns how many bytes it took.
size_t merge_stream(ElfObject *object, const char *stream, size_t length);

// Gives the index of a new symbol, which has no label.
uint32_t add_symbol(ElfObject *object, ElfSymbol symbol);
// NO_INDEX for no label.
uint32_t symbol_of(ElfObject *object, Label label);
// NO_INDEX if the object has not met the name.
uint32_t find_symbol(ElfObject *object, Text name);
// Returns the index of the section's subsection 0. The section is added if it is new.
uint32_t find_section(ElfObject *object, const Section *section);

static inline Text elf_symbol_name(const ElfObject *object, const ElfSymbol *symbol) {
    return symbol->name == NO_INDEX ? TEXT("") : object->labels.names.keys.items[symbol->name];
}

// Whether it belongs in the symbol table even if no relocation or group needs it there.
static inline bool symbol_is_for_linker(const ElfObject *object, const ElfSymbol *symbol) {
    return symbol->binding != STB_LOCAL ||
           (symbol->name != NO_INDEX && !text_starts_with(elf_symbol_name(object, symbol), ".L"));
}

// These two are for a symbol that is placed. The second is known once all has been merged.
static inline ElfSection *section_of(const ElfObject *object, const ElfSymbol *symbol) {
    return &object->sections.items[object->subsections.items[symbol->home].section];
}

static inline uint64_t offset_of(const ElfObject *object, const ElfSymbol *symbol) {
    return object->subsections.items[symbol->home].start + symbol->value;
}

// ---- eh_frame.c ----

// NULL if no function has call frame information.
static inline const ElfSection *frames_section(const ElfObject *object) {
    return object->frames == NO_INDEX
               ? NULL
               : &object->sections.items[object->subsections.items[object->frames].section];
}

// Takes a RECORD_FRAME.
void add_frame_description(ElfObject *object, const Record *frame);

// ---- resolve.c ----

// After the last stream: gives each alias its value, and fills in or relocates each fixup.
void resolve_object(ElfObject *object);

// ---- elf_file.c ----

typedef void FileWriter(void *context, const char *bytes, size_t size);

// Hands over the bytes of the file, in order.
void write_elf_file(ElfObject *object, FileWriter *write, void *context);

#endif
