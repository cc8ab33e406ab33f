// A function's finished code as a debugger sees it: a row of stops, each in a scope and on a line.
#ifndef ISELC_DEBUG_CODE_H
#define ISELC_DEBUG_CODE_H

#include "debug/module.h"
#include "debug/table.h"
#include "machine/debug_values.h"

// Stop n has the points 2n, its address, and 2n + 1, a byte later. The second matters in a call,
// which is where a debugger finds each frame but the innermost.
typedef uint32_t ProgramPoint;
#define NO_POINT UINT32_MAX

typedef struct CodeRange {
    ProgramPoint start, end;
} CodeRange;

typedef uint32_t ScopeId;
#define NO_SCOPE UINT32_MAX

// An instruction, or the padding before a block. The first stop is the function's label instead,
// and the last is its end.
typedef struct CodeAddress {
    const MachineInstruction *instruction;
    ValueId origin;    // the IR instruction whose variables it shows, or NO_VALUE
    uint32_t position; // or NO_POSITION for the function's own line
    ScopeId scope;
    bool starts_block, is_displaced, has_label, has_return_label;
} CodeAddress;

// The function, an inlined call, or a lexical block in either. Scope 0 is the function.
typedef struct CodeScope {
    DebugId node, inlined_at;
    ScopeId parent; // which comes before it
    uint32_t depth;
    ARRAY(CodeRange) ranges; // its children's included
} CodeScope;

typedef struct Row {
    uint32_t address, file, line, column, discriminator;
    bool is_statement, ends_prologue;
} Row;

// A value is in a place throughout a range.
typedef struct LocationRange {
    CodeRange range;
    Place place;
} LocationRange;

struct DebugCode {
    MachineFunction *machine;
    Arena *arena;
    const DebugTracker *tracker;
    const Function *function;
    const DebugModule *module;
    const DebugInfo *info;
    int64_t work_left; // for all the searches; what comes after it is "optimised out"

    ARRAY(CodeAddress) addresses;
    uint32_t *block_starts; // of each block
    ARRAY(CodeScope) scopes;
    Table scope_table;
    ARRAY(Row) rows;
    LocationRange *location_ranges; // those of a name are in order, and do not overlap
    Span *location_ranges_of;       // each name

    Data lists[2]; // for each ListKind
    Data lines;
    uint32_t list_count;
    Buffer entries; // to hand over
    uint32_t entry_count;
    uint32_t next_address, next_row; // to print
};

static inline bool spend(DebugCode *code, uint32_t work) {
    return (code->work_left -= work) > 0;
}

static inline const Annotation *annotation_at(const DebugCode *code,
                                              const MachineInstruction *instruction) {
    return &code->tracker->annotations.items[instruction->annotation];
}

// Whether it has been made to depend on the flags since it was noted.
static inline bool is_predicated(const DebugCode *code, const MachineInstruction *instruction) {
    unsigned before =
        code->machine->tables->instructions[annotation_at(code, instruction)->opcode].properties;
    return instruction->annotation && (instruction->properties & ~before & PROPERTY_READS_FLAGS);
}

static inline bool is_tail_call(const MachineInstruction *instruction) {
    return (instruction->properties & PROPERTY_CALLS) &&
           (instruction->properties & PROPERTY_RETURNS);
}

// ---- stops.c ----

void find_addresses(DebugCode *code);
// NO_SCOPE if it has no code.
ScopeId find_scope(DebugCode *code, DebugId node, DebugId inlined_at);
// Spells the address, and sees to it that its label is printed.
void spell_point(Buffer *out, DebugCode *code, ProgramPoint point);

// ---- lines.c ----

void find_rows(DebugCode *code);
// The next row, as a directive.
void print_row(Buffer *out, DebugCode *code);
// All the rows, as part of the unit's own table.
void write_line_sequence(Data *data, DebugCode *code);
void write_line_header(Data *data, const DebugModule *module, uint32_t unit);

// ---- holdings.c ----

void find_location_ranges(DebugCode *code);
// NOWHERE if no place holds the value. Lowers `until` to where the answer changes.
Place find_place(const DebugCode *code, MachineValue value, ProgramPoint point,
                 ProgramPoint *until);

// ---- entries.c ----

void write_entries(DebugCode *code);

#endif
