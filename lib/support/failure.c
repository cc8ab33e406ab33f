// Records an error and abandons the work in hand.
#include "support/failure.h"

#include <stdarg.h>
#include <stdio.h>

void fail_at(Failure *failure, Location location, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(failure->message, sizeof failure->message, format, arguments);
    va_end(arguments);
    failure->location = location;
    longjmp(failure->handler, 1);
}
