// Compiling a module, from its text to the last of its output.
#include "pipeline/compile.h"

#include "config.h"
#include "debug/module.h"
#include "emit/coff_sections.h"
#include "ir/collectors.h"
#include "ir/passes/conventions.h"
#include "machine/inline_asm.h"
#include "pipeline/data_layout.h"
#include "pipeline/hardening_choice.h"
#include "pipeline/ir_passes.h"
#include "pipeline/options.h"
#include "pipeline/private_signatures.h"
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
    bool wants_object;
    iselc_write *write_assembly;         // NULL if only an object will do
    ExcerptAssembler *assemble_excerpts; // or NULL
    ObjectLoader *load;                  // NULL if the object goes to the client
    void *load_context;
    Options options;
    Arena arena;
    Arena scratch; // for the function that is being optimised, or relaxed with its excerpts
    Failure failure;
    Compilation compilation;
    const ModuleReader *reader;
    Output output;
    Buffer out; // on its way there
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

static void read_and_freeze(ModuleRun *run, Text input, const DataLayout *layout) {
    Compilation *compilation = &run->compilation;
    ModuleReader *reader = read_module(input, layout, &run->arena);
    Module *module = module_reader_module(reader);
    run->reader = reader;
    if (run->options.guarantees_tail_calls)
        module_replace_convention(module, CONVENTION_FAST, CONVENTION_TAIL);
    compilation->module = module;
    // A COFF image may be loaded anywhere, and nothing in it can be interposed.
    compilation->is_position_independent =
        run->options.relocation_model == RELOCATION_PIC || writes_coff(compilation);
    compilation->is_executable = !compilation->is_position_independent ||
                                 module_flag(module, "PIE Level") || writes_coff(compilation);
    compilation->emulates_tls = emulates_tls(compilation->target, &run->options, module->triple);
    choose_code_model(compilation, &run->failure);
    bool has_seh = compilation->target->platform->unwind_format == UNWIND_SEH;
    prepare_collectors(module,
                       text_from(has_seh ? "__gcc_personality_seh0" : "__gcc_personality_v0"),
                       &run->arena);
    prepare_polls(module, &run->options, &run->failure);
    choose_subtargets(compilation, module, run->job, &run->arena);
    check_private_signatures(compilation, run->arena.failure);
    if (run->options.optimizes_ir)
        optimize_module(compilation, reader, run->job, &run->statistics, &run->arena,
                        &run->scratch);
    choose_hardening(compilation, &run->arena);
    bind_symbols(compilation, module, &run->arena);
    if (writes_coff(compilation))
        compilation->coff_sections = survey_coff_sections(module, &run->arena);
    compilation->input_name = compilation->options->input_name;
    if (compilation->input_name && input_has_lines(input))
        compilation->input_lines = line_index_create(input, &run->arena);
    compilation->has_assembler_macros =
        assembly_defines_macros(compilation->target, module->assembly);
}

static void drain(void *context) {
    ModuleRun *run = context;
    output_take(&run->output, &run->out, &run->failure);
}

static void write_data(ModuleRun *run) {
    ModulePrinter printer = {object_in(&run->compilation, &run->out), &run->compilation,
                             .deferred = &run->deferred};
    array_for_each (global, &run->compilation.module->globals) {
        run->location = (*global)->location;
        write_global(&printer, *global);
        run->location = NO_LOCATION;
        if (run->out.length >= DATA_WRITE_BYTES)
            drain(run);
    }
    if (run->compilation.debug)
        write_debug_end(&printer, drain, run);
    write_module_end(&printer);
    drain(run);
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

// False if the output is the page of -explain, or the listing of some pass.
static bool writes_code(const Options *options) {
    const char *last_pass = options->stop_after;
    return !options->explained && (!last_pass || strcmp(last_pass, pass_name(PASS_COUNT - 1)) == 0);
}

static void assemble_excerpts(ModuleRun *run) {
    Excerpts *excerpts = &run->output.excerpts;
    Text file = run->assemble_excerpts(run->job->context, buffer_contents(&excerpts->assembly));
    merge_with_excerpts(run->output.object, excerpts, file, &run->scratch);
    run->statistics.excerpts = excerpts->count;
}

// It stops early if the output is given up.
static void write_module(ModuleRun *run) {
    Compilation *compilation = &run->compilation;
    Object object = object_in(compilation, &run->out);
    compilation->debug = prepare_debug_module(compilation, &run->arena);
    if (writes_code(&run->options))
        write_module_start(object, compilation);
    if (writes_code(&run->options) && compilation->debug)
        write_debug_start(object, compilation);
    drain(run);
    if (!output_is_given_up(&run->output))
        compile_functions(compilation, run->reader, run->job, &run->output, &run->deferred,
                          &run->statistics);
    uint64_t start = nanoseconds_now();
    if (run->output.object && run->output.excerpts.count && !output_is_given_up(&run->output))
        assemble_excerpts(run);
    if (writes_code(&run->options) && !output_is_given_up(&run->output))
        write_data(run);
    run->times.data = nanoseconds_now() - start;
}

static void write_text(ModuleRun *run, iselc_write *write) {
    run->compilation.encoder = NULL;
    run->output.object = NULL;
    run->output.write = write;
    run->output.context = run->job->context;
    write_module(run);
}

static void write_part_of_file(void *context, const char *bytes, size_t size) {
    ModuleRun *run = context;
    client_write(run->job->write, run->job->context, bytes, size, &run->failure);
}

// Whether a function has inline assembly is known only once it has been compiled. The client has
// had no part of the object by then, so the module can start again as text. Returns false if it
// did.
static bool write_object(ModuleRun *run) {
    Compilation *compilation = &run->compilation;
    Statistics before = run->statistics;
    compilation->encoder = compilation->target->platform->assembly->encoder;
    ElfObject *object = run->output.object = elf_object_create(
        compilation->encoder->format.machine, compilation->module->globals.count, &run->arena);
    reserve_room_for_module(object, compilation->module);
    compilation->takes_excerpts = run->assemble_excerpts;
    run->output.excerpts = (Excerpts){&compilation->target->platform->assembly->format,
                                      .assembly.arena = &run->arena, .held.arena = &run->arena};
    write_module(run);
    if (!object->needs_assembler) {
        uint64_t start = nanoseconds_now();
        resolve_object(object);
        if (run->load)
            run->load(run->load_context, object, compilation->module);
        else
            write_elf_file(object, write_part_of_file, run);
        run->times.data += nanoseconds_now() - start;
        return true;
    }
    if (!run->write_assembly)
        fail_at(&run->failure, object->assembly,
                "this needs an assembler, so it is not supported in %s",
                run->load ? "the JIT" : "an object that is made without one");
    run->statistics = before;
    run->deferred.list.count = 0;
    write_text(run, run->write_assembly);
    return false;
}

static void fit_options_to_jit(ModuleRun *run, const Target *target, Location triple_location) {
    Options *options = &run->options;
    const Target *host = host_target(&run->arena);
    if (!host->platform->assembly->encoder)
        fail_at(&run->failure, NO_LOCATION, "the JIT is not supported on %s", host->name);
    if (target != host)
        fail_at(&run->failure, triple_location,
                "the JIT cannot run code for %s: this machine is %s", target->name, host->name);
    if (!writes_code(options) || asks_for_feature_help(options))
        fail_at(&run->failure, NO_LOCATION, "these options ask for no code, so the JIT has none");
    options->relocation_model = RELOCATION_PIC;
    options->frame_section = true;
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
    if (run->load)
        fit_options_to_jit(run, target, options->triple ? NO_LOCATION : triple_location);
    if (asks_for_feature_help(options)) {
        print_cpus_and_features(&run->out, target);
        client_list(job, &run->out);
        return;
    }
    fit_options_to_target(options, target, arena);
    run->compilation = (Compilation){.target = target, .options = options, .is_for_jit = run->load};
    run->compilation.triple_features = features_of_triple(target, options, triple, arena);
    if (run->wants_object && !target->platform->assembly->encoder)
        fail_at(&run->failure, NO_LOCATION,
                "the built-in assembler does not support the target %s; GNU as does", target->name);
    read_and_freeze(run, input, choose_data_layout(&run->compilation, triple, input, job, arena));
    check_module_suits_target(&run->compilation, triple_location, job, &run->failure);
    if (options->explained)
        require_explained_function(run);
    run->times.reading = nanoseconds_now() - start;
    for (unsigned pass = 0; pass < END_OF_IR_PASSES; pass++)
        run->times.reading -= run->statistics.nanoseconds[pass];

    client_start(job, target, &run->failure);
    bool goes_to_assembler = false;
    if (run->wants_object && writes_code(options))
        goes_to_assembler = !write_object(run);
    else
        write_text(run, job->write);

    if (options->time_passes)
        print_times(&run->out, &run->statistics, run->times);
    if (options->print_statistics)
        print_counts(&run->out, &run->statistics, goes_to_assembler);
    client_list(job, &run->out);
}

static Location location_of_symbol(const Module *module, Text name) {
    array_for_each (global, &module->globals)
        if (text_equal(global_object_name(*global), name))
            return (*global)->location;
    return NO_LOCATION;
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
    if (run->output.object && run->output.object->culprit.length)
        run->location = location_of_symbol(run->compilation.module, run->output.object->culprit);
    Location location = failure->location == NO_LOCATION ? run->location : failure->location;
    if (failure->message[0])
        client_report(run->job, ISELC_ERROR, location, failure->message);
    return false;
}

static bool run_job(ModuleRun *run, const iselc_options *options) {
    run->options = options->values;
    run->location = NO_LOCATION;
    run->arena.failure = run->scratch.failure = &run->failure;
    run->arena.expected_size = run->job->input_size / INPUT_BYTES_PER_MODULE_BYTE;
    run->out.arena = run->deferred.arena = &run->arena;
    bool succeeded = compile_or_report(run);
    arena_free(&run->scratch);
    arena_free(&run->arena);
    return succeeded;
}

bool iselc_compile(const iselc_options *options, const iselc_job *job) {
    return run_job(&(ModuleRun){.job = job}, options);
}

bool iselc_compile_object(const iselc_options *options, const iselc_job *job,
                          iselc_write *write_assembly) {
    return compile_with_excerpts(options, job, write_assembly, NULL);
}

bool compile_with_excerpts(const iselc_options *options, const iselc_job *job,
                           iselc_write *write_assembly, ExcerptAssembler *assemble) {
    return run_job(&(ModuleRun){job, .wants_object = true, .write_assembly = write_assembly,
                                .assemble_excerpts = assemble},
                   options);
}

bool compile_and_load(const iselc_options *options, const iselc_job *job, ObjectLoader *load,
                      void *context) {
    return run_job(&(ModuleRun){job, .wants_object = true, .load = load, .load_context = context},
                   options);
}
