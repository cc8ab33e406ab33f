// The libFuzzer target for both readers: what the verifier accepts goes on through every pass, with
// their checks on. An error is a fine result, unless it is an internal one.
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "iselc/iselc.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static bool discard(void *context, const char *bytes, size_t size) {
    (void)context, (void)bytes, (void)size;
    return true;
}

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static void stop_at_internal_error(void *context, const iselc_diagnostic *diagnostic) {
    if (!starts_with(diagnostic->message, "internal error"))
        return;
    fprintf(stderr, "%s: %s\n", (const char *)context, diagnostic->message);
    abort();
}

// An option that one input in `rarity` is given, if the target's triple starts with `triple`. Of
// two with the same name, the later one holds. "assembler" stands for iselc_compile_object.
typedef struct Choice {
    const char *triple, *name, *value;
    int rarity;
} Choice;

static const Choice choices[] = {
    {"", "verify-machineinstrs", "true", 1},
    {"", "O", "0", 3},
    {"", "optimize-ir", "true", 2},
    {"", "regalloc", "fast", 5},
    {"", "regalloc", "greedy", 5},
    {"", "insert-statepoints", "true", 3},
    {"", "max-registers-for-gc-values", "4", 3},
    {"", "stack-map-frames", "true", 3},
    {"", "verify-gc-relocations", "true", 8},
    {"", "exception-model", "sjlj", 8},
    {"", "emulated-tls", "true", 8},
    {"", "tailcallopt", "true", 8},
    {"", "frame-pointer", "all", 8},
    {"", "relocation-model", "static", 4},
    {"", "code-model", "large", 12},
    {"", "function-sections", "true", 8},
    {"", "dwarf-version", "4", 4},
    {"", "asm-verbose", "true", 8},
    {"", "stress-junk", "true", 8},
    {"", "threads", "2", 12},
    {"x86_64-unknown", "assembler", "builtin", 2},
    {"x86_64", "x86-asm-syntax", "intel", 8},
    {"x86_64", "mcpu", "x86-64-v3", 3},
    {"x86_64", "mcpu", "icelake-server", 3},
    {"x86_64", "mattr", "+harden-sls-ret,+retpoline-indirect-calls", 8},
    {"aarch64", "assembler", "builtin", 2},
    {"aarch64", "mcpu", "cortex-a55", 4},
    {"aarch64", "mattr", "+v9a,+sve2,+mte", 2},
    {"arm", "mattr", "+neon", 2},
    {"powerpc", "mcpu", "pwr9", 2},
    {"riscv64", "mattr", "+zba,+zbb,+zbs,+zicond", 2},
};

// The input's size chooses the flags, so that an input is a plain file of IR.
static void *compile(void *argument) {
    iselc_job *job = argument;
    unsigned seed = (unsigned)job->input_size;
    iselc_target_info target;
    size_t target_count = 1;
    while (iselc_target_at(target_count, &target))
        target_count++;
    iselc_target_at((size_t)rand_r(&seed) % target_count, &target);

    char flags[1024];
    int length = sprintf(flags, "-target=%s", target.name);
    iselc_options *options = iselc_options_create();
    iselc_options_set(options, "target", target.name);
    bool makes_object = false;
    for (const Choice *choice = choices; choice < choices + sizeof choices / sizeof *choices;
         choice++) {
        if (!starts_with(target.triple, choice->triple) || rand_r(&seed) % choice->rarity)
            continue;
        length += sprintf(flags + length, " -%s=%s", choice->name, choice->value);
        if (strcmp(choice->name, "assembler") == 0)
            makes_object = true;
        else if (iselc_options_set(options, choice->name, choice->value))
            abort();
    }
    job->context = flags;
    if (makes_object)
        iselc_compile_object(options, job, discard);
    else
        iselc_compile(options, job);
    job->context = NULL;
    iselc_options_destroy(options);
    return NULL;
}

// An error leaves by longjmp, which strands frames in AddressSanitizer's stack for finding uses
// after return. Every call is slow once that is full, so each input has a thread, and a stack, of
// its own.
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    iselc_job job = {.input = (const char *)bytes,
                     .input_size = size,
                     .write = discard,
                     .report = stop_at_internal_error};
    pthread_t thread;
    if (pthread_create(&thread, NULL, compile, &job) || pthread_join(thread, NULL))
        abort();
    return 0;
}
