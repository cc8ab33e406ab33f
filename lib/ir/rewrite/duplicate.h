// Duplicating blocks, for passes such as jump threading, loop rotation and unrolling.
//
// Once a block is copied, each of its values has two definitions, and the function is not in SSA
// form. A pass makes all its copies and moves the edges, and then repairs the whole function in one
// walk. Meanwhile it may neither replace nor move a value, nor merge blocks, nor trust that a
// definition dominates its uses.
#ifndef ISELC_IR_REWRITE_DUPLICATE_H
#define ISELC_IR_REWRITE_DUPLICATE_H

#include "ir/rewrite/editor.h"

// `(Duplicator){.editor = editor}` has made no copies.
typedef struct Duplicator {
    Editor *editor;
    IndexArray originals; // of each value: the first that it is a copy of, itself, or NO_VALUE
    IndexArray latest;    // of each value: its latest copy
    IndexArray operands;  // scratch
} Duplicator;

// False if the block has what must be in one place only, such as an alloca or a label.
bool block_can_be_duplicated(const Editor *editor, BlockId block);

// The copy has the same successors, and no predecessor yet.
BlockId duplicate_block(Duplicator *duplicator, BlockId block);
// Moves one edge from a block to a copy of it. The copy's phis take over what the edge supplied.
void redirect_to_copy(Duplicator *duplicator, BlockId from, uint32_t edge, BlockId copy);

// Gives each use the copy that reaches it, through new phis where there are several.
void repair_ssa(Duplicator *duplicator);

#endif
