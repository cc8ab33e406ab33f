// Handing output and diagnostics to the library's client. Only the client's own thread does so.
#ifndef ISELC_PIPELINE_CLIENT_H
#define ISELC_PIPELINE_CLIENT_H

#include "iselc/iselc.h"
#include "read/reader.h"
#include "target/target.h"

// If the client refuses, these three fail with an empty message.
void client_start(const iselc_job *job, const Target *target, Failure *failure);
void client_write(iselc_write *write, void *context, const char *bytes, size_t size,
                  Failure *failure);
void client_save(const iselc_job *job, const char *name, const Buffer *file, Failure *failure);

// This empties the buffer.
void client_list(const iselc_job *job, Buffer *listing);

void client_report(const iselc_job *job, iselc_severity severity, Location location,
                   const char *message);
void client_warn(const iselc_job *job, Location location, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

static inline Text client_input(const iselc_job *job) {
    return (Text){job->input, (uint32_t)job->input_size};
}

// Gives a failure that came while `function` was compiled a place that a person can find.
void place_failure(Failure *failure, const Global *function, const ModuleReader *reader, Text input,
                   Arena *scratch);

#endif
