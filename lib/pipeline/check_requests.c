// Errors and warnings about what a module asks for.
#include "pipeline/check_requests.h"

#include "target/requests.h"

enum { RECENT_ATTRIBUTES = 61 };

typedef struct Checker {
    const Compilation *compilation;
    const Target *target;
    const iselc_job *job;
    Failure *failure;
    Text unknown_collector; // the latest
} Checker;

static void refuse_if_lacking(const Checker *checker, RequestKind kind, Text name,
                              Location location) {
    static const char *const kinds[REQUEST_KIND_COUNT] = {[REQUEST_KEYWORD] = "attribute",
                                                          [REQUEST_STRING] = "attribute",
                                                          [REQUEST_FLAG] = "module flag",
                                                          [REQUEST_COLLECTOR] = "collector"};
    const Request *request = find_refusal(kind, name);
    if (request && request->meaning == REFUSED)
        fail_at(checker->failure, location, "the %s \"%.*s\" is not supported: %s", kinds[kind],
                TEXT_ARGUMENTS(name), request->remark);
    if (request ? !target_honours(checker->target, name) : platform_refuses(checker->target, name))
        fail_at(checker->failure, location, "the %s \"%.*s\" is not supported on %s", kinds[kind],
                TEXT_ARGUMENTS(name), checker->target->name);
}

static void check_flag(const Checker *checker, const ModuleFlag *flag) {
    if (!find_request(REQUEST_FLAG, flag->key))
        client_warn(checker->job, NO_LOCATION, "ignoring the unknown module flag \"%.*s\"",
                    TEXT_ARGUMENTS(flag->key));
    if (flag->integer || flag->string.length)
        refuse_if_lacking(checker, REQUEST_FLAG, flag->key, NO_LOCATION);
    if (text_is(flag->key, "CodeView") && flag->integer && checker->compilation->debug &&
        writes_coff(checker->compilation))
        client_warn(checker->job, NO_LOCATION,
                    "CodeView is not supported, so the debug information is written as DWARF");
    if (text_is(flag->key, "target-abi") && flag->string.length &&
        text_index_in(flag->string, checker->target->abi->names, ',') < 0)
        fail_at(checker->failure, NO_LOCATION, "the ABI \"%.*s\" is not supported on %s",
                TEXT_ARGUMENTS(flag->string), checker->target->name);
}

static bool is_switched_off(Text value) {
    return value.length && text_index_in(value, "none,false,skip", ',') >= 0;
}

static void check_attributes(const Checker *checker, const Global *function) {
    const FunctionAttributes *attributes = function->attributes;
    for (uint32_t i = 0; i < attributes->string_count; i++) {
        const StringAttribute *attribute = &attributes->strings[i];
        if (is_switched_off(attribute->value))
            continue;
        refuse_if_lacking(checker, REQUEST_STRING, attribute->key, function->location);
        if (!attribute->value.length)
            refuse_if_lacking(checker, REQUEST_KEYWORD, attribute->key, function->location);
    }
}

static void check_collector(Checker *checker, const Global *function) {
    Text name = function->collector;
    refuse_if_lacking(checker, REQUEST_COLLECTOR, name, function->location);
    if (find_request(REQUEST_COLLECTOR, name) || text_equal(name, checker->unknown_collector))
        return;
    checker->unknown_collector = name;
    client_warn(checker->job, function->location,
                "the collector \"%.*s\" is unknown, and is taken to use statepoints",
                TEXT_ARGUMENTS(name));
}

void check_requests(const Compilation *compilation, const iselc_job *job, Failure *failure) {
    const Module *module = compilation->module;
    Checker checker = {compilation, compilation->target, job, .failure = failure};
    array_for_each (flag, &module->flags)
        check_flag(&checker, flag);
    array_for_each (unknown, &module->unknown_attributes)
        client_warn(job, unknown->location, "ignoring the unknown attribute '%.*s'",
                    TEXT_ARGUMENTS(unknown->name));

    const FunctionAttributes *recent[RECENT_ATTRIBUTES] = {0}; // many functions share each
    array_for_each (each, &module->globals) {
        const Global *function = *each;
        if (function->kind != GLOBAL_FUNCTION || !function->is_definition)
            continue;
        const FunctionAttributes *attributes = function->attributes;
        size_t place = (uintptr_t)attributes / sizeof *attributes % RECENT_ATTRIBUTES;
        if (recent[place] != attributes)
            check_attributes(&checker, function);
        recent[place] = attributes;
        if (function->collector.length)
            check_collector(&checker, function);
    }
}
