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

static void stop_at_internal_error(void *context, const iselc_diagnostic *diagnostic) {
    static const char prefix[] = "internal error";
    if (strncmp(diagnostic->message, prefix, sizeof prefix - 1) != 0)
        return;
    fprintf(stderr, "%s: %s\n", (const char *)context, diagnostic->message);
    abort();
}

// The input's size chooses the flags, so that an input is a plain file of IR.
static void *compile(void *argument) {
    iselc_job *job = argument;
    iselc_target_info target;
    size_t target_count = 1, choice = job->input_size / 4; // bitcode comes in whole words
    while (iselc_target_at(target_count, &target))
        target_count++;
    iselc_target_at(choice % target_count, &target);
    const char *level = choice / target_count % 3 ? "2" : "0";
    static const char *const allocators[] = {"default", "default", "default", "fast", "greedy"};
    const char *allocator = allocators[choice / target_count % 5];
    bool optimizes_ir = choice / target_count % 2;
    char flags[80];
    snprintf(flags, sizeof flags, "-target=%s -O%s -regalloc=%s%s", target.name, level, allocator,
             optimizes_ir ? " -optimize-ir" : "");

    iselc_options *options = iselc_options_create();
    iselc_options_set(options, "target", target.name);
    iselc_options_set(options, "O", level);
    iselc_options_set(options, "regalloc", allocator);
    iselc_options_set(options, "verify-machineinstrs", NULL);
    if (optimizes_ir)
        iselc_options_set(options, "optimize-ir", NULL);
    job->context = flags;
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
