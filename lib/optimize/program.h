// The whole module, as -optimize-ir sees it.
//
// Every body is read first. The functions are then optimised one by one, callees before callers, so
// that a callee is simplified once and not again in each copy of it. That happens on one thread,
// before any code is generated, so the result cannot depend on the number of threads.
#ifndef ISELC_OPTIMIZE_PROGRAM_H
#define ISELC_OPTIMIZE_PROGRAM_H

#include "optimize/effects.h"

// What is known of a function.
typedef struct Summary {
    Function *function;  // NULL for a declaration
    uint32_t calls_here; // in the function that is being inlined into
    uint32_t mentions;   // in initializers, and in all the other bodies that are still needed
    unsigned effects;    // that a call of it may have

    // Once it has been optimised.
    bool can_be_inlined;
    bool passes_vectors; // in a call, where the ABI may depend on the caller's features
    bool passes_floats;  // likewise, but only on whether it has registers for them
    uint32_t size;       // as size_of_block counts
} Summary;

// The intrinsics that inlining calls. The module need not declare them.
typedef enum OwnIntrinsic {
    OWN_LIFETIME_START,
    OWN_LIFETIME_END,
    OWN_MEMCPY,
    OWN_STACKSAVE,
    OWN_STACKRESTORE,
    OWN_COUNT
} OwnIntrinsic;

// The latest copy of a DILocation, and the call that it was made for.
typedef struct LocationCopy {
    DebugId copy, call;
} LocationCopy;

struct Program {
    Module *module;
    TypeTable *types;
    Arena *arena;       // lasts as long as the module
    Summary *summaries; // by the numbers of the globals
    int64_t budget;     // how many more instructions inlining may copy
    IndexArray inlined; // the numbers of those that were inlined into the open function
    const Constant *intrinsics[OWN_COUNT];

    ARRAY(LocationCopy) location_copies; // of each DILocation: see inline_debug.c
};

static inline Summary *summary_of(const Program *program, const Global *function) {
    return &program->summaries[function->number];
}

// Whether the definition here is the one that the program will use, or as good as it.
bool has_known_definition(const Module *module, const Global *global);
// Whether that holds of a function, and a call of it runs no code but what its body shows.
bool has_known_body(const Module *module, const Global *function);

// ---- program.c ----

// `functions` has the body of each global that has one, by its number.
Program *program_create(Module *module, Function **functions, TypeTable *types, Arena *arena);
// The numbers of the functions that have bodies, each after those that it names, except in a cycle.
IndexArray order_bottom_up(const Program *program);
bool flow_has_cycle(const FlowGraph *flow);
// Whether the function calls one that asks always to be inlined.
bool calls_always_inline(const Function *function);
// Takes a function out of the counts of mentions, before it is opened for editing.
void program_open_function(Program *program, const Function *function);
// Puts it back, as it now is. Its callers may then inline it.
void program_close_function(Program *program, Function *function);
// Concludes from a function's body what a call of it can do, and which pointers it keeps.
void infer_attributes(const Optimizer *optimizer);

const Constant *own_intrinsic(Program *program, OwnIntrinsic which);

// Calls `visit` for each time that an instruction, or the definition of a global, names a global.
typedef void MentionVisitor(void *context, const Global *global);
void visit_mentions_in_body(const Function *function, MentionVisitor *visit, void *context);
void visit_mentions_in_global(const Global *global, MentionVisitor *visit, void *context);

// ---- dead_globals.c ----

// Turns into declarations the definitions that this module may leave out and does not need.
void remove_dead_globals(Program *program);

#endif
