// Making AccessTags from !tbaa. Each reader lists a node's elements in its own way; what they mean
// is decided here, for both.
#ifndef ISELC_READ_ACCESS_TAGS_H
#define ISELC_READ_ACCESS_TAGS_H

#include "ir/tbaa.h"

// The tags and types met so far, which all the bodies read through it share.
typedef struct AccessTagTable AccessTagTable;

typedef enum NodeElementKind { ELEMENT_STRING, ELEMENT_INTEGER, ELEMENT_NODE } NodeElementKind;

typedef struct NodeElement {
    NodeElementKind kind;
    union {
        Text string;
        int64_t integer;
        uint32_t node; // the number of a node that exists
    };
} NodeElement;

typedef ARRAY(NodeElement) NodeElements;

// The metadata that one body can refer to.
typedef struct NodeSource {
    // Appends a node's elements, in `arena`. Returns false if the node is distinct, is no tuple, or
    // has an element of another kind.
    bool (*list_elements)(const struct NodeSource *source, uint32_t node, NodeElements *elements);
    const void *reader;
    Arena *arena; // the body's
} NodeSource;

AccessTagTable *access_tag_table_create(Arena *lasting);

// Says that the numbers from `first` up are about to stand for other nodes, as those of each body
// do in bitcode.
void access_tag_table_forget_nodes(AccessTagTable *table, uint32_t first);

// Acts on `!tbaa node`, where the node exists. Only a load or a store takes a tag.
void attach_access_tag(AccessTagTable *table, const NodeSource *source, uint32_t node,
                       Instruction *instruction);

#endif
