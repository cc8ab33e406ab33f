// Reading a text from left to right.
#ifndef ISELC_SUPPORT_CURSOR_H
#define ISELC_SUPPORT_CURSOR_H

#include <ctype.h>

#include "support/bits.h"
#include "support/text.h"

// What is left of a text.
typedef struct Cursor {
    const char *at, *end;
} Cursor;

static inline bool cursor_accept(Cursor *cursor, const char *expected) {
    if (!text_starts_with((Text){cursor->at, (uint32_t)(cursor->end - cursor->at)}, expected))
        return false;
    cursor->at += strlen(expected);
    return true;
}

static inline bool cursor_at_digit(const Cursor *cursor) {
    return cursor->at != cursor->end && isdigit((unsigned char)*cursor->at);
}

// Saturates.
static inline uint32_t cursor_decimal(Cursor *cursor) {
    uint64_t number = 0;
    for (; cursor_at_digit(cursor); cursor->at++)
        number = MIN(number * 10 + (uint64_t)(*cursor->at - '0'), UINT32_MAX);
    return (uint32_t)number;
}

#endif
