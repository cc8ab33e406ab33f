// What -explain gathers while a function is compiled. Every representation keeps the Location of
// the IR instruction that each of its parts came from, so that is what ties the passes together.
#ifndef ISELC_SUPPORT_EXPLANATION_H
#define ISELC_SUPPORT_EXPLANATION_H

#include "support/array.h"
#include "support/buffer.h"

// A stretch of a printer's output.
typedef struct Passage {
    size_t start, end;
    Location origin;
} Passage;

typedef struct Remark {
    Location origin;
    Text text;
} Remark;

typedef struct Explanation {
    Arena *arena;
    ARRAY(Passage) passages; // of the function's latest printing, in order
    ARRAY(Remark) remarks;
    ARRAY(Location) origins; // of each virtual register that selection made
} Explanation;

// What has been printed from `start` on came from `origin`. There need be no explanation.
static inline void explain_passage(Explanation *explanation, const Buffer *out, size_t start,
                                   Location origin) {
    if (explanation)
        array_push(explanation->arena, &explanation->passages,
                   (Passage){start, out->length, origin});
}

static inline void explain(Explanation *explanation, Location origin, const Buffer *text) {
    array_push(explanation->arena, &explanation->remarks, (Remark){origin, buffer_contents(text)});
}

#endif
