// What -explain gathers while a function is compiled. Every representation keeps the origin of
// each of its parts, which is what ties the passes together.
#ifndef ISELC_IR_EXPLANATION_H
#define ISELC_IR_EXPLANATION_H

#include "ir/origin.h"
#include "support/array.h"
#include "support/buffer.h"

// A stretch of a printer's output.
typedef struct Passage {
    size_t start, end;
    Origin origin;
} Passage;

// The function as one pass left it.
typedef struct Column {
    const char *pass;
    Text listing;
    Passage *passages;
    uint32_t passage_count;
} Column;

typedef struct Remark {
    Origin origin;
    Text text;
} Remark;

typedef struct Explanation {
    Arena *arena;
    ARRAY(Passage) passages; // of the function's latest printing, in order
    ARRAY(Column) columns;
    uint32_t retired_count; // of the origins that have been given to values that are gone
    ARRAY(Remark) remarks;
    ARRAY(Origin) origins; // of each virtual register that selection made
} Explanation;

// Notes that what has been printed from `start` on came from `origin`. `explanation` may be NULL.
static inline void explain_passage(Explanation *explanation, const Buffer *out, size_t start,
                                   Origin origin) {
    if (explanation)
        array_push(explanation->arena, &explanation->passages,
                   (Passage){start, out->length, origin});
}

static inline void explain(Explanation *explanation, Origin origin, const Buffer *text) {
    array_push(explanation->arena, &explanation->remarks, (Remark){origin, buffer_contents(text)});
}

#endif
