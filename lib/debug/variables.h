// A function's variables, and which value of the IR each has before each IR instruction.
//
// Records may describe a variable in fragments that overlap, so it is cut into pieces at all their
// ends. Each piece is then like a name that SSA construction looks up: it has the nearest binding
// above it in the dominator tree, unless ways that disagree have met since.
#ifndef ISELC_DEBUG_VARIABLES_H
#define ISELC_DEBUG_VARIABLES_H

#include "debug/code.h"

// The size of a variable whose type has none.
#define UNKNOWN_BITS UINT32_MAX

// What one record says.
typedef struct Definition {
    ValueId before;
    Fragment fragment;
    const ValueId *operands;
    uint32_t operand_count;     // 0 if the value is not known
    DebugExpression expression; // only what computes
    bool is_address;            // then the whole variable starts at the result plus `offset`
    bool is_home;               // such an address, which holds even before the record
    int64_t offset;
} Definition;

typedef struct Variable {
    DebugId node; // perhaps of a label
    ScopeId scope;
    uint64_t bits;
    ValueId labelled;              // the instruction at a label, or NO_VALUE
    ARRAY(Definition) definitions; // in order
} Variable;

typedef ARRAY(Variable) Variables;

// Those whose scopes have code, in the order of the scopes. Parameters come first in each.
Variables find_variables(DebugCode *code);
// NULL stands for an unknown value.
bool definitions_agree(const Function *function, const Definition *a, const Definition *b);

// What a getelementptr adds to its base.
enum { MOST_INDICES = 6 };

typedef struct ElementOffset {
    uint64_t constant, scales[MOST_INDICES];
    ValueId indices[MOST_INDICES];
    unsigned index_count;
} ElementOffset;

// False if it is not so simple.
bool find_element_offset(const Function *function, const Instruction *instruction,
                         ElementOffset *offset);

// ---- reaching.c ----

typedef struct SparseNode SparseNode;

typedef struct Piece {
    Fragment bits;
    const Definition *home;                // if it has this one throughout; otherwise:
    ARRAY(const Definition *) definitions; // in order
    ARRAY(SparseNode) nodes;
    const Definition *current; // up to the point `expiry`
    ProgramPoint expiry;
} Piece;

typedef ARRAY(Piece) Pieces;
typedef struct Reaching Reaching;

Reaching *start_reaching(DebugCode *code);
// None if the variable is too much work.
Pieces cut_into_pieces(Reaching *reaching, const Variable *variable);
// The binding at a point, or NULL. Lowers `until` to where that changes. Points must not go back.
const Definition *definition_at(Reaching *reaching, Piece *piece, ProgramPoint point,
                                ProgramPoint *until);

#endif
