// Strings that carry their length. They may hold any byte and are not terminated.
#ifndef ISELC_SUPPORT_TEXT_H
#define ISELC_SUPPORT_TEXT_H

#include "support/arena.h"

typedef struct Text {
    const char *bytes;
    uint32_t length;
} Text;

#define TEXT(literal) ((Text){literal, sizeof(literal) - 1})

// The arguments of a "%.*s".
#define TEXT_ARGUMENTS(text) (int)(text).length, (text).bytes

static inline Text text_from(const char *string) {
    return (Text){string, (uint32_t)strlen(string)};
}

static inline bool text_equal(Text a, Text b) {
    return a.length == b.length && (a.length == 0 || memcmp(a.bytes, b.bytes, a.length) == 0);
}

static inline bool text_is(Text text, const char *string) {
    return text_equal(text, text_from(string));
}

static inline bool text_starts_with(Text text, const char *prefix) {
    size_t length = strlen(prefix);
    return text.length >= length && memcmp(text.bytes, prefix, length) == 0;
}

// Takes from `rest` the text before the first separator, and drops that separator.
static inline Text text_take_until(Text *rest, char separator) {
    const char *found = rest->length ? memchr(rest->bytes, separator, rest->length) : NULL;
    Text taken = {rest->bytes, found ? (uint32_t)(found - rest->bytes) : rest->length};
    *rest = found ? (Text){found + 1, rest->length - taken.length - 1} : TEXT("");
    return taken;
}

// The index of a word in a list whose items the separator divides, or -1. A NULL list is empty.
static inline int text_index_in(Text word, const char *list, char separator) {
    Text rest = text_from(list ? list : "");
    for (int index = 0; rest.length; index++)
        if (text_equal(word, text_take_until(&rest, separator)))
            return index;
    return -1;
}

#endif
