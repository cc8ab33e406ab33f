// Compiling one function: the passes, in their order.
#ifndef ISELC_PIPELINE_PASSES_H
#define ISELC_PIPELINE_PASSES_H

#include "emit/module.h"
#include "legalize/on_the_fly.h"
#include "read/reader.h"
#include "support/limits.h"

// The rows of the table that are the IR optimiser's. They follow "read", but run in the order that
// ir_passes.c gives, some more than once.
typedef enum IrPass {
    PASS_SROA = 1,
    PASS_GVN,
    PASS_DCE,
    PASS_SIMPLIFY_CFG,
    PASS_JUMP_THREADING,
    PASS_INLINE,
    PASS_SELECTS,
    PASS_TAIL_RECURSION,
    PASS_ROTATE,
    PASS_LICM,
    PASS_UNROLL,
    PASS_WIDEN,
    PASS_STATEPOINTS,
    END_OF_IR_PASSES
} IrPass;

enum { PASS_COUNT = END_OF_IR_PASSES + 11 };

const char *pass_name(unsigned pass);
// Whether -stop-after names this row of the table, or an earlier one.
bool stops_by(const Options *options, unsigned pass);

// What -time-passes and -stats report.
typedef struct Statistics {
    uint64_t nanoseconds[PASS_COUNT];
    uint64_t functions, blocks, instructions, machine_instructions, spill_slots;
    uint64_t fallback_functions, fallback_instructions; // that -fast-isel gave up
    uint64_t functions_at_limit[LIMIT_COUNT];
    uint64_t excerpts; // of inline assembly, that GNU as encoded for the built-in assembler
} Statistics;

// A graph for Graphviz.
typedef struct Drawing {
    const char *file_name;
    Buffer contents;
} Drawing;

// What compiling functions yields. Each part is appended to.
typedef struct Products {
    Buffer assembly;
    Buffer listing; // from -print-after and the like
    DeferredDefinitions deferred;
    ARRAY(Drawing) drawings;
    Warnings warnings;
} Products;

typedef struct Optimizer Optimizer;

typedef enum Form { FORM_IR, FORM_DAG, FORM_MACHINE, FORM_ASSEMBLY } Form;

// One function on its way through the passes. The caller fills in the fields before `explanation`.
typedef struct Unit {
    const Compilation *compilation;
    const Global *global;
    Text input;
    BodyReader *reader;
    Arena *arena;
    Products *products;
    Statistics *statistics;
    NodeSpace *node_space; // in `arena`

    Explanation *explanation; // or NULL
    Buffer *assembly;         // where it is printed, from `assembly_start` on
    size_t assembly_start;
    Form form; // that the passes so far have left it in
    Function *function;
    Optimizer *optimizer; // while the function is being edited
    bool has_changed;     // by the latest pass of the optimiser
    bool has_stopped;     // at the pass that -stop-after names
    Dag *dag;
    MachineFunction *machine;
    bool is_selected, falls_back; // what came of -fast-isel, if it was tried
    LimitSet limits_met;
} Unit;

// Each pass is run on all of the units before the next is. Their products are in their order,
// except for listings and drawings.
void run_passes(Unit *units, uint32_t count);

// Each runs one pass on one function. The second gives whether that changed it.
void run_reading_pass(Unit *unit);
bool run_ir_pass(Unit *unit, IrPass pass);

#endif
