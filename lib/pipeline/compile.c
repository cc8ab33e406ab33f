// Compiling a module, from its text to the last line of assembly.
#include "config.h"
#include "debug/module.h"
#include "ir/collectors.h"
#include "ir/passes/conventions.h"
#include "machine/inline_asm.h"
#include "pipeline/data_layout.h"
#include "pipeline/hardening_choice.h"
#include "pipeline/ir_passes.h"
#include "pipeline/options.h"
#include "pipeline/statistics.h"
#include "pipeline/subtargets.h"
#include "pipeline/suitability.h"
#include "pipeline/workers.h"
#include "support/line_index.h"
#include "target/targets.h"

enum { DATA_WRITE_BYTES = 64 << 10, INPUT_BYTES_PER_MODULE_BYTE = 2 };

static_assert((int)ISELC_INPUT_PADDING >= (int)INPUT_PADDING, "the reader's padding is public");

typedef struct ModuleRun {
    const iselc_job *job;
    Options options;
    Arena arena;
    Arena scratch; // for the function that the IR optimiser is working on
    Failure failure;
    Compilation compilation;
    const ModuleReader *reader;
    Buffer out;
    DeferredDefinitions deferred;
    Statistics statistics;
    ModuleTimes times;
    Location location; // of an error that has no place of its own
} ModuleRun;

const char *iselc_version(void) {
    return PACKAGE_VERSION;
}

static Text padded_input(const iselc_job *job, Arena *arena) {
    if (job->input_size >= NO_LOCATION - INPUT_PADDING)
        fail_at(arena->failure, NO_LOCATION, "an input of 4 GiB or more is not supported");
    if (job->input_is_padded)
        return (Text){job->input, (uint32_t)job->input_size};
    char *copy = arena_allocate(arena, job->input_size + INPUT_PADDING);
    if (job->input_size)
        memcpy(copy, job->input, job->input_size);
    memset(copy + job->input_size, 0, INPUT_PADDING);
    return (Text){copy, (uint32_t)job->input_size};
}

static const ModuleReader *read_and_freeze(ModuleRun *run, Text input, const DataLayout *layout) {
    Compilation *compilation = &run->compilation;
    ModuleReader *reader = read_module(input, layout, &run->arena);
    Module *module = module_reader_module(reader);
    run->reader = reader;
    if (run->options.guarantees_tail_calls)
        module_replace_convention(module, CONVENTION_FAST, CONVENTION_TAIL);
    compilation->module = module;
    compilation->is_position_independent = run->options.relocation_model == RELOCATION_PIC;
    compilation->is_executable =
        !compilation->is_position_independent || module_flag(module, "PIE Level");
    choose_code_model(compilation, &run->failure);
    prepare_collectors(module, &run->arena);
    prepare_polls(module, &run->options, &run->failure);
    choose_subtargets(compilation, module, run->job, &run->arena);
    if (run->options.optimizes_ir)
        optimize_module(compilation, reader, run->job, &run->statistics, &run->arena,
                        &run->scratch);
    choose_hardening(compilation, &run->arena);
    bind_symbols(compilation, module, &run->arena);
    compilation->input_name = compilation->options->input_name;
    if (compilation->input_name && input_has_lines(input))
        compilation->input_lines = line_index_create(input, &run->arena);
    compilation->has_assembler_macros =
        assembly_defines_macros(compilation->target, module->assembly);
    compilation->debug = prepare_debug_module(compilation, &run->arena);
    return reader;
}

static void drain(void *context) {
    ModuleRun *run = context;
    client_write(run->job, &run->out, &run->failure);
}

static void write_data(ModuleRun *run) {
    ModulePrinter printer = {object_in(&run->compilation, &run->out), &run->compilation,
                             .deferred = &run->deferred};
    array_for_each (global, &run->compilation.module->globals) {
        run->location = (*global)->location;
        write_global(&printer, *global);
        run->location = NO_LOCATION;
        if (run->out.length >= DATA_WRITE_BYTES)
            client_write(run->job, &run->out, &run->failure);
    }
    if (run->compilation.debug)
        write_debug_end(&printer, drain, run);
    write_module_end(&printer);
    client_write(run->job, &run->out, &run->failure);
}

static void require_explained_function(ModuleRun *run) {
    const OptimizedModule *optimized = run->compilation.optimized;
    array_for_each (global, &run->compilation.module->globals) {
        if (needs_compiling(&run->options, *global))
            return;
        if (optimized && optimized->functions[(*global)->number] &&
            text_is((*global)->name, run->options.explained))
            fail_at(
                &run->failure, (*global)->location,
                "-explain=%s: no code is left of this function, since it was inlined or is never "
                "used; explain a caller instead",
                run->options.explained);
    }
    fail_at(&run->failure, NO_LOCATION, "-explain=%s names no function that is defined here",
            run->options.explained);
}

static void write_module(ModuleRun *run, const ModuleReader *reader) {
    const char *last_pass = run->options.stop_after;
    bool writes_assembly = !run->options.explained &&
                           (!last_pass || strcmp(last_pass, pass_name(PASS_COUNT - 1)) == 0);
    Object object = object_in(&run->compilation, &run->out);
    if (writes_assembly)
        write_module_start(object, &run->compilation);
    if (writes_assembly && run->compilation.debug)
        write_debug_start(object, &run->compilation);
    client_write(run->job, &run->out, &run->failure);
    compile_functions(&run->compilation, reader, run->job, &run->deferred, &run->statistics);
    uint64_t start = nanoseconds_now();
    if (writes_assembly)
        write_data(run);
    run->times.data = nanoseconds_now() - start;
}

// One whole job. The triple and the data layout are read first, since they choose the target and
// the sizes of types. The client is told to start its output only once the module's top level has
// been read and found to suit the target.
static void compile_module(ModuleRun *run) {
    const iselc_job *job = run->job;
    Options *options = &run->options;
    Arena *arena = &run->arena;
    uint64_t start = nanoseconds_now();
    Text input = padded_input(job, arena);
    Location triple_location = NO_LOCATION;
    Text triple = read_triple(input, &triple_location, arena);
    const Target *target = choose_target(options, triple, triple_location, arena);
    if (asks_for_feature_help(options)) {
        print_cpus_and_features(&run->out, target);
        client_list(job, &run->out);
        return;
    }
    fit_options_to_target(options, target, arena);
    run->compilation = (Compilation){.target = target, .options = options};
    run->compilation.triple_features = features_of_triple(target, options, triple, arena);
    const ModuleReader *reader = read_and_freeze(
        run, input, choose_data_layout(&run->compilation, triple, input, job, arena));
    check_module_suits_target(&run->compilation, triple_location, job, &run->failure);
    if (options->explained)
        require_explained_function(run);
    run->times.reading = nanoseconds_now() - start;
    for (unsigned pass = 0; pass < END_OF_IR_PASSES; pass++)
        run->times.reading -= run->statistics.nanoseconds[pass];

    client_start(job, target, &run->failure);
    write_module(run, reader);

    if (options->time_passes)
        print_times(&run->out, &run->statistics, run->times);
    if (options->print_statistics)
        print_counts(&run->out, &run->statistics);
    client_list(job, &run->out);
}

static bool compile_or_report(ModuleRun *run) {
    Failure *failure = &run->failure;
    if (setjmp(run->failure.handler) == 0) {
        compile_module(run);
        return true;
    }
    const OptimizedModule *optimized = run->compilation.optimized;
    if (optimized && optimized->unfinished)
        place_failure(failure, optimized->unfinished, run->reader, client_input(run->job),
                      &run->scratch);
    current_activity.pass = NULL;
    Location location = failure->location == NO_LOCATION ? run->location : failure->location;
    if (failure->message[0])
        client_report(run->job, ISELC_ERROR, location, failure->message);
    return false;
}

bool iselc_compile(const iselc_options *options, const iselc_job *job) {
    ModuleRun run = {.job = job, .options = options->values, .location = NO_LOCATION};
    run.arena.failure = run.scratch.failure = &run.failure;
    run.arena.expected_size = job->input_size / INPUT_BYTES_PER_MODULE_BYTE;
    run.out.arena = run.deferred.arena = &run.arena;
    bool succeeded = compile_or_report(&run);
    arena_free(&run.scratch);
    arena_free(&run.arena);
    return succeeded;
}
