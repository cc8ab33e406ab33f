// The callbacks of a job, and the lines and columns of its diagnostics.
#include "pipeline/client.h"

#include <stdarg.h>
#include <stdio.h>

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

void client_write(iselc_write *write, void *context, const char *bytes, size_t size,
                  Failure *failure) {
    if (!write(context, bytes, size))
        stop_quietly(failure);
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

// The source file and line of the failure, from debug information. This reads the function again,
// and may meet more damage further on, which then only means that no place is known.
static Text find_source_place(const ModuleReader *reader, const Global *function, Location location,
                              Arena *arena) {
    if (setjmp(arena->failure->handler))
        return TEXT("");
    return read_source_place(reader, function, location, arena);
}

// An offset into bitcode tells a person little, so the message names the function too, and the line
// of its source if that is known. An instruction that was inlined lies in the body of its callee.
void place_failure(Failure *failure, const Global *function, const ModuleReader *reader, Text input,
                   Arena *scratch) {
    size_t length = strlen(failure->message);
    if (failure->location == NO_LOCATION)
        failure->location = function->location;
    if (input_has_lines(input) || length == 0)
        return;
    const Global *holder = function_at(reader, failure->location);
    holder = holder ? holder : function;
    Failure ignored, *outer = scratch->failure;
    scratch->failure = &ignored;
    Text place = find_source_place(reader, holder, failure->location, scratch);
    scratch->failure = outer;
    Text caller = holder == function ? TEXT("") : function->name;
    snprintf(failure->message + length, sizeof failure->message - length, " (in @%.*s%s%.*s%s%.*s)",
             TEXT_ARGUMENTS(holder->name), place.length ? ", at " : "", TEXT_ARGUMENTS(place),
             caller.length ? ", inlined into @" : "", TEXT_ARGUMENTS(caller));
}
