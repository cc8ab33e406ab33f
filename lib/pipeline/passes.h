// Compiling one function: the passes, in their order.
#ifndef ISELC_PIPELINE_PASSES_H
#define ISELC_PIPELINE_PASSES_H

#include "emit/module.h"
#include "legalize/on_the_fly.h"
#include "read/reader.h"
#include "support/limits.h"

enum { PASS_COUNT = 12 };

const char *pass_name(unsigned pass);

// What -time-passes and -stats report.
typedef struct Statistics {
    uint64_t nanoseconds[PASS_COUNT];
    uint64_t functions, blocks, instructions, machine_instructions, spill_slots;
    uint64_t fallback_functions, fallback_instructions; // that -fast-isel gave up
    uint64_t functions_at_limit[LIMIT_COUNT];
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
    Dag *dag;
    MachineFunction *machine;
    bool is_selected, falls_back; // what came of -fast-isel, if it was tried
    LimitSet limits_met;
} Unit;

// Each pass is run on all of the units before the next is. Their products are in their order,
// except for listings and drawings.
void run_passes(Unit *units, uint32_t count);

#endif
