// The order in which the IR optimiser's passes run.
#ifndef ISELC_PIPELINE_IR_PASSES_H
#define ISELC_PIPELINE_IR_PASSES_H

#include "optimize/optimizer.h"
#include "pipeline/client.h"
#include "pipeline/passes.h"

// What -optimize-ir leaves for the workers.
struct OptimizedModule {
    Function **functions;     // each body, by its number
    Explanation *explanation; // so far, of the function that -explain names; or NULL
    const Global *unfinished; // the function that was being read or optimised at a failure
};

// By default: improves a function that has just been read, if it looks as if that will pay.
void improve_function(Unit *unit);

// Under -insert-statepoints: the last step for a function's IR. `program` is NULL on a worker.
void add_statepoints(Unit *unit, Program *program);

// Under -optimize-ir: reads and optimises every function, before the module is frozen. The
// functions last as long as `arena`, and are left in Compilation.optimized.
void optimize_module(Compilation *compilation, ModuleReader *reader, const iselc_job *job,
                     Statistics *statistics, Arena *arena, Arena *scratch);

#endif
