// A function's finished code as a debugger sees it: a sequence of addresses, each in a scope and on
// a line, and the ranges of addresses over which each value is in a register or a slot.
//
// Only the assembler knows the real addresses, so here they are numbered in order and written as
// labels. machine/debug_values.h explains how variables are located, with an example.
#ifndef ISELC_DEBUG_CODE_H
#define ISELC_DEBUG_CODE_H

#include "debug/module.h"
#include "machine/debug_values.h"
#include "support/limits.h"
#include "support/table.h"

// A point in the code, to which a label can refer. Each address has two: the start of its
// instruction, and one byte into it. The second matters in a call. For every frame but the
// innermost, a debugger looks variables up at the return address minus 1, and by then the callee
// has clobbered registers that still held values at the start.
typedef uint32_t ProgramPoint;
enum { POINTS_PER_ADDRESS = 2 };

// `address` is an index into DebugCode.addresses.
static inline ProgramPoint point_at(uint32_t address) {
    return POINTS_PER_ADDRESS * address;
}

static inline ProgramPoint point_inside(uint32_t address) {
    return point_at(address) + 1;
}

static inline uint32_t address_of_point(ProgramPoint point) {
    return point / POINTS_PER_ADDRESS;
}

typedef struct CodeRange {
    ProgramPoint start, end; // `end` is not included
} CodeRange;

typedef uint32_t ScopeId;
#define NO_SCOPE UINT32_MAX

// The address of an instruction, or of the padding before a block. The first address is instead the
// function's label, and the last is its end; those two have no instruction.
typedef struct CodeAddress {
    const MachineInstruction *instruction;
    ValueId origin;    // variables are shown as they are before this IR instruction; or NO_VALUE
    uint32_t position; // in FunctionDebug.positions, or NO_POSITION for the function's own line
    ScopeId scope;
    bool starts_block;
    bool is_displaced; // it is away from the rest of its line, or may not run: no breakpoint here
    bool has_label, has_return_label; // whether one is to be printed before it, and after it
} CodeAddress;

// The function, an inlined call, or a lexical block in either. Scope 0 is the function.
typedef struct CodeScope {
    DebugId node, inlined_at;
    ScopeId parent; // always less than this scope's own number
    uint32_t depth;
    ARRAY(CodeRange) ranges; // including those of the scopes within it
} CodeScope;

// A range of the code throughout which a machine value is in one register or slot.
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
    int64_t work_left; // the budget of all the analyses: see `spend`

    ARRAY(CodeAddress) addresses;
    uint32_t *block_starts; // the address of each block's first instruction
    ARRAY(CodeScope) scopes;
    Table scope_table; // finds a scope by its node and the call at which that is inlined
    ARRAY(Row) rows;
    LocationRange *location_ranges; // those of one value are together, sorted and disjoint
    Span *location_ranges_of;       // each machine value

    Data lists[2]; // for each ListKind
    uint32_t list_count;
    Buffer entries; // to hand over to the module: see FunctionEntry
    uint32_t entry_count;
    uint32_t next_address, next_row; // how far printing has got
};

// Takes steps from the budget. False once it is used up: the caller then settles for less.
static inline bool spend(DebugCode *code, uint32_t work) {
    if ((code->work_left -= work) > 0)
        return true;
    note_limit(LIMIT_DEBUG_WORK);
    return false;
}

static inline const Annotation *annotation_at(const DebugCode *code,
                                              const MachineInstruction *instruction) {
    return &code->tracker->annotations.items[instruction->annotation];
}

// Whether the instruction has been made conditional on the flags since it was annotated.
static inline bool is_predicated(const DebugCode *code, const MachineInstruction *instruction) {
    unsigned before =
        code->machine->tables->instructions[annotation_at(code, instruction)->opcode].properties;
    return instruction->annotation && (instruction->properties & ~before & PROPERTY_READS_FLAGS);
}

static inline bool is_tail_call(const MachineInstruction *instruction) {
    return (instruction->properties & PROPERTY_CALLS) &&
           (instruction->properties & PROPERTY_RETURNS);
}

// ---- addresses.c ----

// Lists the addresses in the order of the layout, and finds the scopes and their ranges.
void find_addresses(DebugCode *code);
// NO_SCOPE if no instruction is in that scope.
ScopeId find_scope(DebugCode *code, DebugId node, DebugId inlined_at);
// The point's address, and the bytes between two. Each sees to it that the labels are defined.
ObjectValue point_value(DebugCode *code, ProgramPoint point);
ObjectValue points_distance(DebugCode *code, ProgramPoint from, ProgramPoint to);

// ---- lines.c ----

// Chooses the rows of the line table.
void find_rows(DebugCode *code);

// ---- location_ranges.c ----

// Finds where each tracked machine value is, throughout the code.
void find_location_ranges(DebugCode *code);
// The register or slot that holds the value at the point, or NOWHERE. Lowers `until` to the next
// point at which the answer changes.
Place find_place(const DebugCode *code, MachineValue value, ProgramPoint point,
                 ProgramPoint *until);

// ---- entries.c ----

// Makes the function's entries, in DebugCode.entries, and the lists that they refer to.
void write_entries(DebugCode *code);

#endif
