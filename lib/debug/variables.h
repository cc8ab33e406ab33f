// A function's source variables, and which IR value each has before each IR instruction.
//
// A debug record is a definition of its variable, so this is the problem of reaching definitions,
// which reaching_definitions.c solves. A variable is known at an instruction only if all the
// definitions that reach it agree. A record may define just a fragment of a variable, and fragments
// may overlap. So the variable is first cut into pieces at the ends of all its fragments, and each
// piece is solved on its own.
#ifndef ISELC_DEBUG_VARIABLES_H
#define ISELC_DEBUG_VARIABLES_H

#include "debug/code.h"
#include "ir/debug_arithmetic.h"

// The size of a variable whose type has none.
#define UNKNOWN_BITS UINT32_MAX

// What one debug record says: from here on, this fragment of the variable is the result of
// `expression` on `operands`.
typedef struct Definition {
    ValueId before; // the IR instruction that the record precedes
    Fragment fragment;
    const ValueId *operands;
    uint32_t operand_count;     // 0 if the record says that the value is unknown
    DebugExpression expression; // without its fragment, or its final DW_OP_stack_value or deref
    bool is_address; // the variable is in memory, and its bit 0 is at the result plus `offset`
    bool is_home;    // that memory is its stack home, where it is even before the record
    int64_t offset;
} Definition;

typedef struct Variable {
    DebugId node; // a DILocalVariable, or a DILabel
    ScopeId scope;
    uint64_t bits;
    ValueId labelled;              // for a label, the instruction that it marks; or NO_VALUE
    ARRAY(Definition) definitions; // in the order of their instructions
} Variable;

typedef ARRAY(Variable) Variables;

// The variables and labels whose scopes have any code, sorted by scope. Within a scope the
// parameters come first, in their own order.
Variables find_variables(DebugCode *code);
// Whether the two give the variable the same value. NULL stands for an unknown value.
bool definitions_agree(const Function *function, const Definition *a, const Definition *b);

// ---- reaching_definitions.c ----

typedef struct DefinitionChange DefinitionChange;

// A run of a variable's bits that each of its definitions covers wholly or not at all.
typedef struct Piece {
    Fragment bits;
    const Definition *home; // if the piece is always in its stack home; then it has no `changes`
    ARRAY(const Definition *) definitions; // that cover it, in the order of their instructions
    ARRAY(DefinitionChange) changes;       // by rank, from rank 0
    const Definition *latest;              // that definition_at has looked up,
    ProgramPoint expiry;                   // and the point at which it ceases to hold
    const Definition *current;             // scratch space for locate_variable
} Piece;

typedef ARRAY(Piece) Pieces;
typedef struct Reaching Reaching;

// Makes the state that all of a function's variables share.
Reaching *start_reaching(DebugCode *code);
// Cuts the variable into pieces, and solves reaching definitions for each.
Pieces cut_into_pieces(Reaching *reaching, const Variable *variable);
// The definition that reaches the point, or NULL. Lowers `until` to the next point at which the
// answer may change, except that it passes over code which has no origin. The points that are asked
// about for one piece must not decrease.
const Definition *definition_at(Reaching *reaching, Piece *piece, ProgramPoint point,
                                ProgramPoint *until);
// Where the stretch of code that has origins, or that has none, ends. Without an origin no
// definition holds, so a location that rests on one must end there too. Call it only once some
// piece without a home has been solved.
ProgramPoint end_of_stretch(const Reaching *reaching, ProgramPoint point);

#endif
