// Compiling a batch: some consecutive functions of a module.
#ifndef ISELC_PIPELINE_BATCH_H
#define ISELC_PIPELINE_BATCH_H

#include "pipeline/client.h"
#include "pipeline/passes.h"

enum { BATCH_INPUT_BYTES = 128 << 10 }; // a batch ends with the function that reaches this

typedef struct Batch {
    struct Batch *next;  // in whichever list it is
    uint32_t first, end; // of Module.globals
    bool is_finished;
    Arena arena;
    Products products;
    const Failure *failure; // its compiler's, if it failed
} Batch;

// What one thread keeps from batch to batch.
typedef struct BatchCompiler {
    const Compilation *compilation;
    const ModuleReader *module_reader;
    Text input;
    Arena lasting, scratch; // the second is reset after each convoy
    BodyReader *reader;
    const Global *function; // being compiled; NULL if several are
    Failure failure;        // one that fails is given no more work, so this lasts
    Statistics statistics;
} BatchCompiler;

bool needs_compiling(const Options *options, const Global *global);
// The size of the global's code in the input, as text.
uint64_t work_in(const ModuleReader *reader, const Global *global);

void batch_compiler_start(BatchCompiler *compiler, const Compilation *compilation,
                          const ModuleReader *reader, const iselc_job *job);
void batch_compiler_free(BatchCompiler *compiler);

// Fills in the batch's products, or else its failure.
void compile_batch(BatchCompiler *compiler, Batch *batch);

#endif
