// Compiling all the functions of a module, on one thread or several.
#ifndef ISELC_PIPELINE_WORKERS_H
#define ISELC_PIPELINE_WORKERS_H

#include "pipeline/batch.h"
#include "pipeline/output.h"

// Writes the functions in source order, and adds to `deferred` and `statistics`. Fails, through the
// arena of `deferred`, with the first error in that order. No thread outlives the call.
void compile_functions(const Compilation *compilation, const ModuleReader *reader,
                       const iselc_job *job, Output *output, DeferredDefinitions *deferred,
                       Statistics *statistics);

#endif
