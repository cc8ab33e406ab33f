// Where the module's output goes: to the client as it comes, or into an object that the built-in
// assembler finishes at the end.
#ifndef ISELC_PIPELINE_OUTPUT_H
#define ISELC_PIPELINE_OUTPUT_H

#include "assemble/excerpts.h"
#include "pipeline/client.h"

typedef struct Output {
    iselc_write *write; // the client's, for assembly
    void *context;
    ElfObject *object; // NULL if the output is assembly
    Excerpts excerpts;

    // If an object has to be given up for assembly, the functions are compiled again. The client
    // has had the warnings and the listings of the globals before this one.
    uint32_t first_unreported;
} Output;

// Empties the buffer.
static inline void output_take(Output *output, Buffer *written, Failure *failure) {
    if (written->length && output->object)
        merge_or_hold(output->object, &output->excerpts, written);
    else if (written->length)
        client_write(output->write, output->context, written->bytes, written->length, failure);
    written->length = 0;
}

// Whether the object cannot be finished, since the module needs GNU as.
static inline bool output_is_given_up(const Output *output) {
    return output->object && output->object->needs_assembler;
}

#endif
