// Records that describe code rather than add to it: how to unwind it, and which lines it came from.
// A writer makes the tables from them.
#ifndef ISELC_OBJECT_RECORDS_H
#define ISELC_OBJECT_RECORDS_H

#include "object/label.h"

// ---- DWARF's call frame information (CFI) ----

// Each holds from the place where it is written. The CFA, or canonical frame address, is the
// caller's stack pointer.
typedef enum CfiKind {
    CFI_FOR_DEBUGGER, // once, first: the module's records serve a debugger, and no unwinder
    CFI_START,        // of a function
    CFI_END,
    CFI_PERSONALITY,     // `label` is a pointer to the routine
    CFI_EXCEPTION_TABLE, // is at `label`
    CFI_DEFINE_CFA,      // it is `reg` plus `offset`
    CFI_CFA_OFFSET,      // it is the same register as before, plus `offset`
    CFI_SAVED,           // `reg` is saved at `offset` from the CFA
    CFI_RESTORED,        // `reg` holds the caller's value
    CFI_DISPLACED,       // the caller's value is `reg` plus `offset`, which is between -64 and 63
    CFI_REMEMBER_STATE,
    CFI_RESTORE_STATE,
    CFI_TOGGLE_SIGNED, // the return address gains or loses its signature
    CFI_SECOND_KEY,    // the function signs with the other key
} CfiKind;

typedef struct CfiRecord {
    CfiKind kind;
    uint32_t reg; // as DWARF numbers it
    int64_t offset;
    Label label;
} CfiRecord;

// DWARF's encodings of pointers, in CFI and in exception tables.
typedef enum PointerEncoding {
    ENCODING_ULEB128 = 0x01,
    ENCODING_FOUR_BYTES = 0x03,
    ENCODING_RELATIVE = 0x1b,          // four bytes, from their own place
    ENCODING_RELATIVE_INDIRECT = 0x9b, // the same, to a pointer that holds the address
    ENCODING_EHABI_TYPE = 0x90,        // the same with no stated size; libc++abi refuses one there
    ENCODING_OMITTED = 0xff,
} PointerEncoding;

// ---- The Exception Handling ABI (EHABI) ----

// These describe the frame as it is at calls, so only their order matters: that of the prologue.
typedef enum EhabiKind {
    EHABI_START, // of a function
    EHABI_END,
    EHABI_CANNOT_UNWIND,
    EHABI_PERSONALITY,   // is `label`. The exception table follows, up to EHABI_END
    EHABI_PUSH_WORDS,    // `registers` are pushed together
    EHABI_PUSH_DOUBLES,  // likewise
    EHABI_ALLOCATE,      // the stack pointer goes down by `offset`
    EHABI_FRAME_POINTER, // the first of `registers` is the second, the stack pointer, plus `offset`
} EhabiKind;

typedef struct EhabiRecord {
    EhabiKind kind;
    uint32_t register_count;
    const Text *registers; // their names, from the lowest address up
    int64_t offset;
    Label label;
} EhabiRecord;

// ---- Windows' structured exception handling (SEH) ----

// Those of the prologue each come just after the instruction that they describe.
typedef enum SehKind {
    SEH_START, // of a function or a funclet, which `label` names
    SEH_END,
    SEH_PUSH,          // of `reg`
    SEH_ALLOCATE,      // the stack pointer goes down by `offset`
    SEH_FRAME_POINTER, // `reg` is the stack pointer plus `offset`
    SEH_SAVE_VECTOR,   // `reg` is saved at `offset` from the stack pointer
    SEH_END_PROLOGUE,
    SEH_PERSONALITY, // is `label`
    SEH_DATA,        // the personality's data follows the unwind data, until the section changes
} SehKind;

typedef struct SehRecord {
    SehKind kind;
    Text reg; // its name
    uint64_t offset;
    Label label;
} SehRecord;

// ---- Lines ----

// The files of a line table, which its rows number from 1.
typedef struct LineFiles {
    unsigned dwarf_version;
    Text directory; // of the compilation
    const Text *paths;
    uint32_t count;
} LineFiles;

// A row of the line table, for the code that follows it.
typedef struct LineRecord {
    uint32_t file, line, column, discriminator;
    bool is_statement; // a good place for a breakpoint on its line
    bool ends_prologue;
} LineRecord;

#endif
