// The callbacks of a job, and the lines and columns of its diagnostics.
#include "pipeline/client.h"

#include <stdarg.h>
#include <stdio.h>

#include "read/reader.h"
#include "target/targets.h"

static iselc_target_info describe_target(const Target *target) {
    return (iselc_target_info){target->name, target->platform->triple,
                               target->platform->tool_prefix, target->platform->binutils_package};
}

bool iselc_target_at(size_t index, iselc_target_info *info) {
    for (size_t i = 0; built_targets[i]; i++) {
        if (i == index) {
            *info = describe_target(built_targets[i]);
            return true;
        }
    }
    return false;
}

static _Noreturn void stop_quietly(Failure *failure) {
    fail_at(failure, NO_LOCATION, "%s", "");
}

void client_start(const iselc_job *job, const Target *target, Failure *failure) {
    iselc_target_info info = describe_target(target);
    if (job->start && !job->start(job->context, &info))
        stop_quietly(failure);
}

void client_write(const iselc_job *job, Buffer *assembly, Failure *failure) {
    if (assembly->length && !job->write(job->context, assembly->bytes, assembly->length))
        stop_quietly(failure);
    assembly->length = 0;
}

void client_save(const iselc_job *job, const char *name, const Buffer *file, Failure *failure) {
    if (job->save && !job->save(job->context, name, file->bytes, file->length))
        stop_quietly(failure);
}

// A buffer always has room for one more byte.
void client_list(const iselc_job *job, Buffer *listing) {
    if (!listing->length)
        return;
    listing->bytes[listing->length] = '\0';
    client_report(job, ISELC_LISTING, NO_LOCATION, listing->bytes);
    listing->length = 0;
}

static void locate(iselc_diagnostic *diagnostic, Text input, Location location) {
    const char *place = input.bytes + MIN(location, input.length);
    // The end of the input belongs to its last line, not to the empty one after it.
    if (location >= input.length && input.length && place[-1] == '\n')
        place--;
    Text rest = input, line;
    if (text_starts_with(rest, "\xef\xbb\xbf"))
        rest = (Text){rest.bytes + 3, rest.length - 3};
    do {
        line = text_take_until(&rest, '\n');
        diagnostic->line++;
    } while (line.bytes + line.length < place && rest.length);
    if (line.length && line.bytes[line.length - 1] == '\r')
        line.length--;
    diagnostic->column =
        place > line.bytes ? MIN((size_t)(place - line.bytes), line.length) + 1 : 1;
    diagnostic->source_line = line.bytes;
    diagnostic->source_line_length = line.length;
}

void client_report(const iselc_job *job, iselc_severity severity, Location location,
                   const char *message) {
    if (!job->report)
        return;
    iselc_diagnostic diagnostic = {.severity = severity,
                                   .message = message,
                                   .offset = location == NO_LOCATION ? ISELC_NO_OFFSET : location};
    if (location != NO_LOCATION && input_has_lines(client_input(job)))
        locate(&diagnostic, client_input(job), location);
    job->report(job->context, &diagnostic);
}

void client_warn(const iselc_job *job, Location location, const char *format, ...) {
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    client_report(job, ISELC_WARNING, location, message);
}
