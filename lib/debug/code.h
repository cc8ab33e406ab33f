// A function's finished code as a debugger sees it: a row of stops, each in a scope and on a line.
#ifndef ISELC_DEBUG_CODE_H
#define ISELC_DEBUG_CODE_H

#include "debug/module.h"
#include "debug/table.h"
#include "machine/trail.h"

// Stop n has the points 2n, its address, and 2n + 1, a byte later. The second matters in a call,
// which is where a debugger finds each frame but the innermost.
typedef uint32_t CodePoint;
#define NO_POINT UINT32_MAX

typedef struct CodeRange {
    CodePoint start, end;
} CodeRange;

typedef uint32_t ScopeId;
#define NO_SCOPE UINT32_MAX

// An instruction, or the padding before a block. The first stop is the function's label instead,
// and the last is its end.
typedef struct Stop {
    const MachineInstruction *instruction;
    ValueId origin;    // the IR instruction whose variables it shows, or NO_VALUE
    uint32_t position; // or NO_POSITION for the function's own line
    ScopeId scope;
    bool starts_block, has_strayed, has_label, has_return_label;
} Stop;

// The function, an inlined call, or a lexical block in either. Scope 0 is the function.
typedef struct CodeScope {
    DebugId node, inlined_at;
    ScopeId parent; // which comes before it
    uint32_t depth;
    ARRAY(CodeRange) ranges; // its children's included
} CodeScope;

typedef struct Row {
    uint32_t stop, file, line, column, discriminator;
    bool is_statement, ends_prologue;
} Row;

// A value is in a place throughout a range.
typedef struct Stay {
    CodeRange range;
    Place place;
} Stay;

struct DebugCode {
    MachineFunction *machine;
    Arena *arena;
    const Trail *trail;
    const Function *function;
    const DebugModule *module;
    const DebugInfo *info;
    int64_t work_left; // for all the searches; what comes after it is "optimised out"

    ARRAY(Stop) stops;
    uint32_t *first_stops; // of each block
    ARRAY(CodeScope) scopes;
    Table scope_table;
    ARRAY(Row) rows;
    Stay *stays;    // those of a name are in order, and do not overlap
    Span *stays_of; // each name

    Data lists[2]; // for each ListKind
    Data lines;
    uint32_t list_count;
    Buffer entries; // to hand over
    uint32_t entry_count;
    uint32_t next_stop, next_row; // to print
};

static inline bool spend(DebugCode *code, uint32_t work) {
    return (code->work_left -= work) > 0;
}

static inline const Note *note_at(const DebugCode *code, const MachineInstruction *instruction) {
    return &code->trail->notes.items[instruction->note];
}

// Whether it has been made to depend on the flags since it was noted.
static inline bool is_predicated(const DebugCode *code, const MachineInstruction *instruction) {
    unsigned before =
        code->machine->tables->instructions[note_at(code, instruction)->opcode].properties;
    return instruction->note && (instruction->properties & ~before & PROPERTY_READS_FLAGS);
}

static inline bool is_tail_call(const MachineInstruction *instruction) {
    return (instruction->properties & PROPERTY_CALLS) &&
           (instruction->properties & PROPERTY_RETURNS);
}

// ---- stops.c ----

void find_stops(DebugCode *code);
// NO_SCOPE if it has no code.
ScopeId find_scope(DebugCode *code, DebugId node, DebugId inlined_at);
// Spells the address, and sees to it that its label is printed.
void spell_point(Buffer *out, DebugCode *code, CodePoint point);

// ---- lines.c ----

void find_rows(DebugCode *code);
// The next row, as a directive.
void print_row(Buffer *out, DebugCode *code);
// All the rows, as part of the unit's own table.
void write_line_sequence(Data *data, DebugCode *code);
void write_line_header(Data *data, const DebugModule *module, uint32_t unit);

// ---- holdings.c ----

void find_stays(DebugCode *code);
// NOWHERE if no place holds the value. Lowers `until` to where the answer changes.
Place find_place(const DebugCode *code, ValueName name, CodePoint point, CodePoint *until);

// ---- entries.c ----

void write_entries(DebugCode *code);

#endif
