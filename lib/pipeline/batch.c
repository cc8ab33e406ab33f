// Compiles a batch of functions on one thread.
//
// The whole compiler does not fit in the processor's instruction cache. So the batch is cut into
// groups of small functions, and each pass runs on a whole group before the next pass starts. The
// code of a pass is then fetched once for the group, and not once for each function.
#include "pipeline/batch.h"

#include "machine/warnings.h"
#include "pipeline/views.h"

enum {
    LARGEST_GROUP = 48,               // in functions
    GROUP_INPUT_BYTES = 64 << 10,     // so that their data stays in the cache too
    SCRATCH_BYTES_PER_INPUT_BYTE = 5, // an estimate of the scratch arena's size
    // The long names of C++ can make this much of one batch. Pages that stay unused cost nothing.
    OUTPUT_BYTES = 4 * BATCH_INPUT_BYTES,
};

static bool has_code(const Global *global) {
    return global->kind == GLOBAL_FUNCTION && global_is_emitted(global);
}

bool needs_compiling(const Options *options, const Global *global) {
    return has_code(global) && (!options->explained || text_is(global->name, options->explained));
}

uint64_t work_in(const ModuleReader *reader, const Global *global) {
    return has_code(global) ? body_size_as_text(reader, global) : 0;
}

void batch_compiler_start(BatchCompiler *compiler, const Compilation *compilation,
                          const ModuleReader *reader, const iselc_job *job) {
    *compiler =
        (BatchCompiler){.compilation = compilation,
                        .module_reader = reader,
                        .input = client_input(job),
                        .scratch.expected_size = job->input_size * SCRATCH_BYTES_PER_INPUT_BYTE};
}

void batch_compiler_free(BatchCompiler *compiler) {
    arena_free(&compiler->lasting);
    arena_free(&compiler->scratch);
}

static void collect_warnings(const Unit *unit, Batch *batch) {
    if (unit->form == FORM_ASSEMBLY && (unit->global->attributes->flags & FUNCTION_LIMITS_FRAME))
        diagnose_frame_size(unit->machine);
    if (unit->machine && unit->machine->warnings.count)
        take_warnings(unit->machine, &batch->products.warnings, &batch->arena);
}

// Cuts the batch into groups of at most `largest_group` functions, and runs the passes on each.
static void compile_in_groups(BatchCompiler *compiler, Batch *batch, uint32_t largest_group) {
    const Compilation *compilation = compiler->compilation;
    if (!compiler->reader)
        compiler->reader = body_reader_create(compiler->module_reader, &compiler->lasting);
    for (uint32_t i = batch->first; i < batch->end;) {
        Unit units[LARGEST_GROUP];
        NodeSpace space = {0};
        uint32_t count = 0;
        for (uint64_t size = 0; i < batch->end && count < largest_group; i++) {
            const Global *global = compilation->module->globals.items[i];
            if (!needs_compiling(compilation->options, global))
                continue;
            size += work_in(compiler->module_reader, global);
            if (count && size > GROUP_INPUT_BYTES)
                break;
            compiler->function = count ? NULL : global;
            units[count++] = (Unit){.compilation = compilation,
                                    .global = global,
                                    .input = compiler->input,
                                    .reader = compiler->reader,
                                    .arena = &compiler->scratch,
                                    .products = &batch->products,
                                    .statistics = &compiler->statistics,
                                    .node_space = &space};
        }
        arena_reset(&compiler->scratch);
        if (count)
            run_passes(units, count);
        for (uint32_t unit = 0; unit < count; unit++)
            collect_warnings(&units[unit], batch);
    }
}

// Compiles the batch from its start. Returns false if that fails.
static bool try_batch(BatchCompiler *compiler, Batch *batch, uint32_t largest_group) {
    Arena *arena = &batch->arena;
    arena->failure = compiler->lasting.failure = compiler->scratch.failure = &compiler->failure;
    arena_reset(arena);
    batch->products = (Products){
        .assembly = {.arena = arena}, .listing = {.arena = arena}, .deferred = {.arena = arena}};
    if (setjmp(compiler->failure.handler))
        return false;
    buffer_reserve(&batch->products.assembly, OUTPUT_BYTES);
    compile_in_groups(compiler, batch, largest_group);
    return true;
}

void compile_batch(BatchCompiler *compiler, Batch *batch) {
    bool is_well = try_batch(compiler, batch,
                             shows_passes(compiler->compilation->options) ? 1 : LARGEST_GROUP);
    // The error to report is that of the earliest function. In a group, a later function may fail
    // first, in an earlier pass. So the batch is compiled again, one function at a time.
    if (!is_well && !compiler->function) {
        compiler->reader = NULL;
        is_well = try_batch(compiler, batch, 1);
    }
    if (!is_well)
        batch->failure = &compiler->failure;
    if (!is_well && compiler->function)
        place_failure(&compiler->failure, compiler->function, compiler->module_reader,
                      compiler->input, &compiler->scratch);
    current_activity.pass = NULL;
}
