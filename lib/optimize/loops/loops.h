// What the passes on loops share. A loop is named by its header, as in ir/flow.h.
//
// Finding the loops and repairing SSA form each cost the whole function. So a pass does each once,
// and meanwhile goes by the FlowGraph that it began with, which lacks the blocks that it has added.
#ifndef ISELC_OPTIMIZE_LOOPS_LOOPS_H
#define ISELC_OPTIMIZE_LOOPS_LOOPS_H

#include "ir/rewrite/duplicate.h"
#include "optimize/effects.h"

typedef struct Loop {
    BlockId header;
    BlockId preheader;     // the only way in. It ends in a jump to the header
    BlockId latch;         // the source of the back edges; NO_BLOCK if there are several
    const BlockId *blocks; // the header first, and each block after its forward predecessors
    uint32_t block_count;
    bool is_innermost;
} Loop;

typedef ARRAY(Loop) Loops;

// Whether the function has any cycle.
bool has_loops(Editor *editor);

// Gives loops their preheaders, and lists those that have one, each before the loops inside it.
// Editor.flow is then up to date. simplify-cfg takes away the preheaders that stay empty.
Loops find_loops(Editor *editor);

#define for_each_in_loop(editor, id, loop)                               \
    for (uint32_t id##_at = 0; id##_at < (loop)->block_count; id##_at++) \
        for_each_in_block (editor, id, (loop)->blocks[id##_at])

static inline bool loop_contains(const Editor *editor, const Loop *loop, BlockId block) {
    return block < editor->flow.block_count &&
           flow_loop_contains(&editor->flow, loop->header, block);
}

static inline bool is_defined_in(const Editor *editor, const Loop *loop, ValueId value) {
    return !value_is_constant(value) &&
           loop_contains(editor, loop, edit_link(editor, value)->block);
}

// If the block ends in a conditional branch of which just one edge leaves the loop, finds that
// edge.
bool find_exit_edge(const Editor *editor, const Loop *loop, BlockId block, uint32_t *edge);

// What a phi of the header gets from the preheader, or from the latch.
ValueId incoming_value(const Editor *editor, ValueId phi, BlockId from);

// Copies the loop's blocks, and returns the copy of the header, which has no predecessor yet. The
// back edges of the copy still lead to the loop's own header.
BlockId duplicate_loop(Duplicator *duplicator, const Loop *loop);

static inline BlockId block_in_copy(const Editor *editor, const Loop *loop, BlockId header_copy,
                                    BlockId block) {
    const FlowBlock *blocks = editor->flow.blocks;
    return header_copy + blocks[block].position - blocks[loop->header].position;
}

#endif
