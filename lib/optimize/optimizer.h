// The IR optimiser: the passes that work on a function before it becomes a DAG.
//
// They do what needs a view of memory, of control flow or of other functions. The identities of
// arithmetic are mostly left to the DAG, which folds them anyway. docs/optimizer.md gives the order
// of the passes, and pipeline/ir_passes.c runs them.
//
// Every pass keeps to these rules:
//
//   - `undef` and poison are both any value of their type. A pass may choose that value, but it
//     never makes a defined value undefined, and never lets poison reach a place that it did not.
//   - A volatile or atomic access, inline assembly and a call with an operand bundle are never
//     removed or reordered, and are taken to touch all memory that is not private to the function.
//   - A pointer outside address space 0 may be a reference that a collector moves. It is never
//     turned into an integer or made from one, and such a cast in the input stays where it is.
//   - Nothing comes between a call in tail position and its `ret`.
//   - A function that calls setjmp or the like is left alone, since it has edges that the IR lacks.
#ifndef ISELC_OPTIMIZE_OPTIMIZER_H
#define ISELC_OPTIMIZE_OPTIMIZER_H

#include "ir/rewrite/editor.h"
#include "target/target.h"

typedef struct Program Program;

// One function, as it is being optimised.
typedef struct Optimizer {
    Editor *editor;
    const Compilation *compilation;
    // All the module's functions, under -optimize-ir. Without it a function is improved on its own,
    // and keeps every call that can be reached, as it does with llc.
    Program *program;
    bool inlines_only_if_asked; // by alwaysinline, in a function that is not to be optimised
} Optimizer;

bool may_return_twice(const Function *function, const Instruction *call);
// Whether the passes can work on the function at all.
bool can_optimize(const Function *function, Arena *arena);
// A quick look for what a front end writes and an optimiser removes, so that IR that has been
// optimised already costs next to nothing.
bool looks_unoptimized(const Function *function, Arena *arena);

// ---- The passes. Each returns whether it changed the function. ----

// Scalar replacement of aggregates (SROA), and the promotion of allocas to values (mem2reg).
bool promote_allocas(Optimizer *optimizer);
// Global value numbering (GVN), with constant propagation and the forwarding of stores to loads.
bool number_values(Optimizer *optimizer);
bool simplify_control_flow(Optimizer *optimizer);
bool thread_jumps(Optimizer *optimizer);
// Dead code elimination (DCE), which takes dead stores (DSE) too.
bool remove_dead_code(Optimizer *optimizer);

// These need the Program.
bool inline_calls(Optimizer *optimizer);
bool convert_branches_to_selects(Optimizer *optimizer);
// It also marks calls `tail`.
bool eliminate_tail_recursion(Optimizer *optimizer);
bool rotate_loops(Optimizer *optimizer);
// Loop-invariant code motion (LICM). It may leave allocas for promote_allocas.
bool hoist_invariants(Optimizer *optimizer);
bool unroll_loops(Optimizer *optimizer);
bool widen_induction_variables(Optimizer *optimizer);

// ---- -insert-statepoints: gc/statepoints.h explains it. ----

// Finds the globals that the options name for polls.
void prepare_polls(Module *module, const Options *options, Failure *failure);
bool gets_statepoints(const Options *options, const Global *function);
// Whether a callee may rely on having no safepoints, in a way that it would lose by being inlined
// into a function that gets them.
bool must_stay_without_safepoints(const Module *module, const Function *callee,
                                  const CallSite *site);
// No other pass may follow it.
bool insert_statepoints(Optimizer *optimizer);

#endif
