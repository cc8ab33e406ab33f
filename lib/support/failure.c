// Records an error and abandons the work in hand.
#include "support/failure.h"

#include <stdarg.h>
#include <stdio.h>

enum { LONGEST_NAME = 200, LONGEST_CAUSE = 500 };

_Thread_local Activity current_activity;

void fail_at(Failure *failure, Location location, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(failure->message, sizeof failure->message, format, arguments);
    va_end(arguments);
    failure->location = location;
    longjmp(failure->handler, 1);
}

void describe_internal_error(char message[MESSAGE_SIZE], const char *cause) {
    static const char request[] = "This is a fault in iselc. Please report it, with the input, the "
                                  "command line and what `iselc -version` prints";
    const Activity *activity = &current_activity;
    int length = activity->name_length < LONGEST_NAME ? (int)activity->name_length : LONGEST_NAME;
    if (activity->pass)
        snprintf(message, MESSAGE_SIZE, "internal error in the pass %s of @%.*s: %.*s. %s",
                 activity->pass, length, activity->name, LONGEST_CAUSE, cause, request);
    else
        snprintf(message, MESSAGE_SIZE, "internal error: %.*s. %s", LONGEST_CAUSE, cause, request);
}

void fail_internally(Failure *failure, Location location, const char *format, ...) {
    char cause[LONGEST_CAUSE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    describe_internal_error(failure->message, cause);
    failure->location = location;
    longjmp(failure->handler, 1);
}
