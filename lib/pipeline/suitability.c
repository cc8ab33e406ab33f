// Warnings and errors about ABIs and code models.
#include "pipeline/suitability.h"

#include "pipeline/check_requests.h"
#include "target/subtarget.h"
#include "target/targets.h"

static bool list_has(const char *list, const char *word) {
    return text_index_in(text_from(word), list, ',') >= 0;
}

static void check_exception_model(ExceptionModel model, const Target *target, Failure *failure) {
    UnwindFormat format = target->platform->unwind_format;
    ExceptionModel own = format == UNWIND_DWARF   ? EXCEPTIONS_DWARF
                         : format == UNWIND_EHABI ? EXCEPTIONS_EHABI
                                                  : EXCEPTIONS_WINDOWS;
    if (model != EXCEPTIONS_DEFAULT && model != EXCEPTIONS_SJLJ && model != own)
        fail_at(failure, NO_LOCATION,
                "this -exception-model is not supported on %s, whose unwind tables have another "
                "format",
                target->name);
}

static const char *in_lower_case(const char *string, Arena *arena) {
    char *copy = arena_copy(arena, char, string, strlen(string) + 1);
    for (char *at = copy; *at; at++)
        if (*at >= 'A' && *at <= 'Z')
            *at += 'a' - 'A';
    return copy;
}

void fit_options_to_target(Options *options, const Target *target, Arena *arena) {
    if (options->abi_name && !list_has(target->abi->names, options->abi_name))
        fail_at(arena->failure, NO_LOCATION, "-target-abi=%s is not supported on %s",
                options->abi_name, target->name);
    check_exception_model(options->exception_model, target, arena->failure);
    if (options->features) // as for llc, case matters in an attribute but not in -mattr
        options->features = in_lower_case(options->features, arena);
    Text features = text_from(options->features ? options->features : "");
    if (options->dwarf_version && options->dwarf_version != 4 && options->dwarf_version != 5)
        fail_at(arena->failure, NO_LOCATION, "-dwarf-version=%u is not supported, only 4 and 5",
                options->dwarf_version);
    if (list_has(options->cpu, "native")) {
        if (host_target(arena)->isa != target->isa)
            fail_at(arena->failure, NO_LOCATION, "-mcpu=native needs a machine that is itself %s",
                    target->name);
        Buffer joined = {.arena = arena};
        buffer_text(&joined, host_features(target, arena));
        buffer_text(&joined, features);
        buffer_char(&joined, '\0');
        options->features = joined.bytes;
        options->cpu = NULL;
    }
}

// The option overrides the module's flag.
void choose_code_model(Compilation *compilation, Failure *failure) {
    static const char *const names[] = {[CODE_MODEL_TINY] = "tiny",
                                        [CODE_MODEL_SMALL] = "small",
                                        [CODE_MODEL_KERNEL] = "kernel",
                                        [CODE_MODEL_MEDIUM] = "medium",
                                        [CODE_MODEL_LARGE] = "large"};
    const char *model = compilation->options->code_model;
    uint64_t number = (uint64_t)module_flag(compilation->module, "Code Model");
    if (!model && number && number < COUNT_OF(names))
        model = names[number];
    CodeModel chosen = model ? 0 : CODE_MODEL_SMALL;
    while (model && chosen < COUNT_OF(names) && strcmp(model, names[chosen]) != 0)
        chosen++;
    const Platform *platform = compilation->target->platform;
    // The JIT reaches other modules at any distance as it is.
    if (compilation->is_for_jit && chosen < COUNT_OF(names) &&
        !(platform->far_data_models >> chosen & 1))
        chosen = CODE_MODEL_SMALL;
    if (model && !((platform->code_models | platform->far_data_models) >> chosen & 1))
        fail_at(failure, NO_LOCATION, "the code model '%s' is not supported on %s", model,
                compilation->target->name);
    compilation->code_model = chosen;
    compilation->has_far_data = platform->far_data_models >> chosen & 1;
}

void check_module_suits_target(const Compilation *compilation, Location triple_location,
                               const iselc_job *job, Failure *failure) {
    const Module *module = compilation->module;
    const Target *target = compilation->target;
    check_requests(compilation, job, failure);
    if (module_flag(module, "Debug Info Version") && !module->debug)
        client_warn(job, NO_LOCATION,
                    "the debug information is left out: it is malformed, or of a version that is "
                    "not supported");

    bool names_cpu = false;
    array_for_each (global, &module->globals)
        if ((*global)->kind == GLOBAL_FUNCTION && (*global)->is_definition)
            names_cpu |=
                (*global)->attributes->cpu.length || (*global)->attributes->features.length;
    if (names_cpu && is_for_another_target(module->triple, target))
        client_warn(job, triple_location,
                    "the module's CPU and feature attributes are not for %s; ignoring them",
                    target->name);
}
