// What the built-in assembler must know of a processor's ELF objects. The same facts let the JIT
// load them.
#ifndef ISELC_ASSEMBLE_MACHINE_H
#define ISELC_ASSEMBLE_MACHINE_H

#include "object/object.h"

// What a fixup puts in its place. The *target* is a label's address plus an addend.
typedef enum FixupMeaning {
    MEANS_NOTHING, // it only refers to the target
    MEANS_ADDRESS,
    MEANS_DISTANCE,      // from the place to the target
    MEANS_CALL,          // the same, but the linker may put a stub between them
    MEANS_PAGE_DISTANCE, // between the pages of 4 KiB in which the two lie
    // Those three again, of the entry in the GOT that holds the label's address.
    MEANS_GOT_ADDRESS,
    MEANS_GOT_DISTANCE,
    MEANS_GOT_PAGE_DISTANCE,
    MEANS_THREAD_LOCAL,   // something that only the linker knows about a thread's variable
    MEANS_SIGNED_ADDRESS, // the loader signs it, by the schema that it finds in the place
} FixupMeaning;

typedef enum FixupRange { RANGE_ANY, RANGE_SIGNED, RANGE_UNSIGNED, RANGE_EITHER } FixupRange;

typedef struct BitField {
    uint8_t position, width;
} BitField;

typedef struct FixupKind {
    uint16_t relocation; // ELF's number for it; 0 if there is none
    uint8_t meaning;     // FixupMeaning
    uint8_t size;        // of the place, in bytes
    uint8_t range;       // FixupRange: how the value must fit the fields; RANGE_ANY truncates it
    uint8_t shift;       // how many of the value's low bits are dropped
    BitField fields[2];  // that take the rest, the lower bits first
} FixupKind;

// The kinds that every machine has. FIXUP_ADDRESS, FIXUP_DISTANCE and FIXUP_THREAD_OFFSET are each
// the first of four, for 1, 2, 4 and 8 bytes.
enum {
    FIXUP_NOTHING,
    FIXUP_ADDRESS,
    FIXUP_DISTANCE = FIXUP_ADDRESS + 4,
    FIXUP_THREAD_OFFSET = FIXUP_DISTANCE + 4,
    FIXUP_AUTHENTICATED = FIXUP_THREAD_OFFSET + 4, // for FORM_SIGNED, where the format has that
    FIRST_TARGET_FIXUP
};

// For a table of kinds: one that fills a whole datum.
#define DATUM_FIXUP(relocation, meaning, size, range) \
    {                                                 \
        relocation, meaning, size, range, 0, {        \
            { 0, 8 * (size) }                         \
        }                                             \
    }

// Code that jumps to any address, which follows it in 8 bytes.
typedef struct FarJump {
    uint8_t code[8];
} FarJump;

struct ElfMachine {
    uint16_t number; // e_machine
    const FixupKind *fixups;
    uint32_t fixup_count;
    void (*fill_with_no_ops)(char *code, size_t size);
    bool has_mapping_symbols; // $x marks where code begins, and $d where data begins among it
    FarJump far_jump;

    // For call frame information: the unit of distances in code, the DWARF register that holds
    // the return address, and DWARF's instructions for the state at a function's entry.
    uint8_t code_unit, return_register;
    Text state_at_entry;
};

// Puts the value into the place. False if it is out of range.
bool apply_fixup(const FixupKind *kind, char *place, int64_t value);

#endif
