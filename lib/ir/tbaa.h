// Type-based alias analysis (TBAA), by the struct paths that !tbaa describes.
//
// A tag stands for a type and an offset within it. Its parent is the same place as seen from one
// level further in: the member of a struct that covers the offset, or else the more general type of
// a scalar. For `struct S { float f; int i; }`, the tag of `s->i` leads to the root like this:
//
//     (S, 4) -> (int, 0) -> (char, 0) -> (the root of C's types, 0)
//
// So the tags form trees. Two accesses may alias if one tag is an ancestor of the other, or if they
// are in different trees, which say nothing about each other. Each tag lists all its ancestors by
// depth (a display), which makes the test take constant time.
#ifndef ISELC_IR_TBAA_H
#define ISELC_IR_TBAA_H

#include "ir/function.h"

// Equal tags are the same object.
struct AccessTag {
    uint32_t depth;               // 0 for a root
    const AccessTag *ancestors[]; // from the root at index 0 to the tag itself at index `depth`
};

// NULL stands for an access of which nothing is known.
static inline bool access_tags_may_alias(const AccessTag *a, const AccessTag *b) {
    if (!a || !b)
        return true;
    uint32_t depth = MIN(a->depth, b->depth);
    return a->ancestors[depth] == b->ancestors[depth] || a->ancestors[0] != b->ancestors[0];
}

// The tag for one access that replaces two. It may alias whatever either of them may.
static inline const AccessTag *access_tags_merge(const AccessTag *a, const AccessTag *b) {
    for (uint32_t depth = a && b ? MIN(a->depth, b->depth) : 0; depth > 0; depth--)
        if (a->ancestors[depth] == b->ancestors[depth])
            return a->ancestors[depth];
    return NULL;
}

#endif
