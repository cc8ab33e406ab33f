// Compiling a batch: some consecutive functions of a module.
#ifndef ISELC_PIPELINE_BATCH_H
#define ISELC_PIPELINE_BATCH_H

#include "pipeline/client.h"
#include "pipeline/passes.h"

enum { BATCH_INPUT_BYTES = 128 << 10 }; // a batch ends with the function that reaches this

typedef struct Batch {
    struct Batch *next;  // in the pool's queue, or in its list of spare batches or head starts
    uint32_t first, end; // of Module.globals
    bool is_finished;
    Arena arena;
    Products products;
    const Failure *failure; // NULL unless it failed; points into its BatchCompiler
} Batch;

// What one thread keeps from batch to batch.
typedef struct BatchCompiler {
    const Compilation *compilation;
    const ModuleReader *module_reader;
    Text input;
    Arena lasting, scratch; // the second is reset after each group
    BodyReader *reader;
    const Global *function; // being compiled; NULL if several are
    Failure failure;        // stays valid, since a compiler that fails gets no more work
    Statistics statistics;
} BatchCompiler;

bool needs_compiling(const Options *options, const Global *global);
// An estimate of the work of compiling a global: the size of its body, in bytes of text IR.
uint64_t work_in(const ModuleReader *reader, const Global *global);

void batch_compiler_start(BatchCompiler *compiler, const Compilation *compilation,
                          const ModuleReader *reader, const iselc_job *job);
void batch_compiler_free(BatchCompiler *compiler);

// Fills in the batch's products, or else its failure.
void compile_batch(BatchCompiler *compiler, Batch *batch);

#endif
