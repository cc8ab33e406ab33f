// SSA construction: giving each use of a variable that is assigned in several places the one value
// that reaches it, with phis where paths meet.
//
// The places that may need a phi are the iterated dominance frontier of the assignments, as in
// Cytron, Ferrante, Rosen, Wegman and Zadeck, "Efficiently Computing Static Single Assignment Form
// and the Control Dependence Graph" (1991). But a phi is made only when a use asks for it, so none
// is dead and no liveness is needed. A use finds its value by a binary search among the variable's
// assignments, in the order of the dominator tree, so there is no walk that renames.
#ifndef ISELC_IR_REWRITE_SSA_H
#define ISELC_IR_REWRITE_SSA_H

#include "ir/rewrite/editor.h"

typedef struct SsaBuilder SsaBuilder;
typedef uint32_t SsaVariable; // they are numbered from 0
#define NO_VARIABLE UINT32_MAX

typedef struct SsaPhi {
    SsaVariable variable;
    ValueId value;
} SsaPhi;

typedef ARRAY(SsaPhi) SsaPhis;

// No edge may change until ssa_finish.
SsaBuilder *ssa_start(Editor *editor);
SsaVariable ssa_add_variable(SsaBuilder *ssa, const Type *type);

// Promises that the variable is assigned and asked about only in blocks that `home` dominates, and
// never needs what it held as `home` began. Then no phi is sought outside those blocks.
void ssa_confine(SsaBuilder *ssa, SsaVariable variable, BlockId home);

// Says what the variable holds at the end of the block. Those of one block must be given one after
// another, and the last counts. All come before the first question about the variable.
void ssa_assign(SsaBuilder *ssa, SsaVariable variable, BlockId block, ValueId value);

// The most operands that the variable's phis could have. It must be the first question about it.
uint64_t ssa_count_operands(SsaBuilder *ssa, SsaVariable variable);

// What it holds as the block begins, and as it ends. Before any assignment, that is undefined.
ValueId ssa_value_at_start(SsaBuilder *ssa, SsaVariable variable, BlockId block);
ValueId ssa_value_at_end(SsaBuilder *ssa, SsaVariable variable, BlockId block);

// Fills in the phis, and lists them. A question that needs another phi after this gets NO_VALUE,
// which suits debug records, since they must not add code.
SsaPhis ssa_finish(SsaBuilder *ssa);

// ---- Renaming: giving each use of a value that stands for a variable the one that reaches it ----

// What a pass must say about its variables. It is the first member of the pass's own state.
typedef struct SsaRenamer SsaRenamer;
struct SsaRenamer {
    SsaBuilder *ssa;
    // The variable that the value stands for, or NO_VARIABLE.
    SsaVariable (*variable_of)(const SsaRenamer *renamer, ValueId value);
    // What the block assigns to that variable before the use at hand, or NO_VALUE if nothing.
    ValueId (*assigned_before)(const SsaRenamer *renamer, ValueId value, BlockId block);
};

// These rename an instruction's operands, before ssa_finish, and its debug records, after that.
void ssa_rename_operands(const SsaRenamer *renamer, ValueId id);
void ssa_rename_records(const SsaRenamer *renamer, ValueId id);

#endif
