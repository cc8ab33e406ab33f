// A copying collector. No value refers to another, so the roots are all that it has to copy.
#include <string.h>

#include "formula.h"

enum { HALF_SIZE = LONGEST_FORMULA + 2 };

static Value halves[2][HALF_SIZE];
static Value *next_free = halves[0];
int collections;

static void *forward(void *object, void *context) {
    (void)context;
    Value *value = object;
    if (!value->copy) {
        *next_free = *value;
        value->copy = next_free++;
    }
    return value->copy;
}

static void collect(iselc_entry *entry) {
    Value *old = halves[collections++ % 2];
    next_free = halves[collections % 2];
    if (entry)
        for (iselc_frame frame = iselc_first_frame(entry, records); frame.record;)
            if (!iselc_visit_roots(&frame, forward, NULL) || !iselc_step(&frame, records))
                fail("a frame cannot be read");
    memset(old, 0xdb, sizeof halves[0]); // so that a reference which was missed leads to nonsense
}

Value *box(Value contents, iselc_entry *entry) {
    if (next_free == halves[collections % 2] + HALF_SIZE)
        collect(entry);
    contents.copy = NULL;
    *next_free = contents;
    return next_free++;
}
