// Finding a function's loops, and giving them preheaders.
#include "optimize/loops/loops.h"

// A pass may visit a block once for each loop around it, so loops that lie deeper are left alone.
enum { DEEPEST_LOOP = 12 };

static bool is_wanted_header(const FlowGraph *flow, BlockId block) {
    return flow->blocks[block].loop == block && flow->blocks[block].loop_depth <= DEEPEST_LOOP;
}

// The header's only predecessor inside the loop, or its only one outside; otherwise NO_BLOCK.
static BlockId lone_predecessor(const Editor *editor, BlockId header, bool is_inside) {
    BlockId found = NO_BLOCK;
    array_for_each (predecessor, &edit_block(editor, header)->predecessors) {
        if (flow_loop_contains(&editor->flow, header, predecessor->block) != is_inside)
            continue;
        if (found != NO_BLOCK)
            return NO_BLOCK;
        found = predecessor->block;
    }
    return found;
}

static BlockId preheader_of(const Editor *editor, BlockId header) {
    BlockId block = lone_predecessor(editor, header, false);
    bool only_jumps = block != NO_BLOCK && edit_block(editor, block)->successors.count == 1 &&
                      edit_is(editor, edit_block(editor, block)->last, IR_BR);
    return only_jumps ? block : NO_BLOCK;
}

// An edge that unwinds, or that goes to a label's address, cannot be led through another block.
static bool can_have_preheader(const Editor *editor, BlockId header) {
    array_for_each (predecessor, &edit_block(editor, header)->predecessors) {
        ValueId last = edit_block(editor, predecessor->block)->last;
        if (edit_is(editor, last, IR_INDIRECTBR) || edit_is(editor, last, IR_CALLBR))
            return false;
    }
    return !edit_is(editor, edit_first_non_phi(editor, header), IR_LANDINGPAD);
}

// The new block has a phi for each of the header's, and no predecessor yet.
static BlockId add_preheader(Editor *editor, BlockId header) {
    BlockId preheader = edit_add_block(editor);
    uint32_t index = edit_append_jump(editor, preheader, header, edit_block(editor, header)->first);
    ValueId jump = edit_block(editor, preheader)->last;
    edit_at(editor, jump)->debug_location = NO_POSITION;
    for_each_phi (editor, phi, header) {
        Instruction entering = {edit_type(editor, phi), .opcode = IR_PHI};
        edit_set_operand(editor, phi, index, edit_emit_with(editor, jump, entering, NULL));
    }
    return preheader;
}

static void add_preheaders(Editor *editor) {
    const FlowGraph *flow = edit_find_loops(editor);
    BlockId *added = arena_indices(editor->arena, flow->block_count);
    for (uint32_t position = 0; position < flow->order_count; position++) {
        BlockId block = flow->order[position];
        if (is_wanted_header(flow, block) && preheader_of(editor, block) == NO_BLOCK &&
            can_have_preheader(editor, block))
            added[block] = add_preheader(editor, block);
    }
    Duplicator duplicator = {.editor = editor};
    for (BlockId from = 0; !editor->has_flow && from < flow->block_count; from++) {
        for (uint32_t edge = 0; edge < edit_block(editor, from)->successors.count; edge++) {
            BlockId to = edit_successor(editor, from, edge);
            if (added[to] != NO_BLOCK && !flow_loop_contains(flow, to, from))
                redirect_to_copy(&duplicator, from, edge, added[to]);
        }
    }
    for (BlockId block = flow->block_count; block < editor->blocks.count; block++)
        if (edit_lone_predecessor(editor, block) != NO_BLOCK)
            for_each_phi (editor, phi, block)
                edit_replace(editor, phi, edit_operand(editor, phi, 0));
}

bool has_loops(Editor *editor) {
    const FlowGraph *flow = edit_find_flow(editor);
    for (uint32_t position = 0; position < flow->order_count; position++) {
        BlockId block = flow->order[position];
        for (uint32_t edge = flow->first_edge[block]; edge < flow->first_edge[block + 1]; edge++)
            if (flow->blocks[flow->edge_targets[edge]].position <= position)
                return true;
    }
    return false;
}

Loops find_loops(Editor *editor) {
    Loops loops = {0};
    if (!has_loops(editor))
        return loops;
    add_preheaders(editor);
    const FlowGraph *flow = edit_find_loops(editor);
    for (uint32_t position = 0; position < flow->order_count; position++) {
        BlockId header = flow->order[position];
        if (!is_wanted_header(flow, header))
            continue;
        Loop loop = {header,
                     preheader_of(editor, header),
                     lone_predecessor(editor, header, true),
                     flow->order + position,
                     flow->blocks[header].loop_end - position,
                     true};
        for (uint32_t i = 0; loop.is_innermost && i < loop.block_count; i++)
            loop.is_innermost = flow->blocks[loop.blocks[i]].loop == header;
        if (loop.preheader != NO_BLOCK)
            array_push(editor->arena, &loops, loop);
    }
    return loops;
}

bool find_exit_edge(const Editor *editor, const Loop *loop, BlockId block, uint32_t *edge) {
    const EditBlock *at = edit_block(editor, block);
    if (!edit_is(editor, at->last, IR_BR) || at->successors.count != 2)
        return false;
    *edge = loop_contains(editor, loop, edit_successor(editor, block, 0));
    return *edge != loop_contains(editor, loop, edit_successor(editor, block, 1));
}

ValueId incoming_value(const Editor *editor, ValueId phi, BlockId from) {
    const EditBlock *header = edit_block(editor, edit_link(editor, phi)->block);
    uint32_t index = 0;
    while (header->predecessors.items[index].block != from)
        index++;
    return edit_operand(editor, phi, index);
}

BlockId duplicate_loop(Duplicator *duplicator, const Loop *loop) {
    const Editor *editor = duplicator->editor;
    BlockId header = editor->blocks.count;
    for (uint32_t i = 0; i < loop->block_count; i++)
        duplicate_block(duplicator, loop->blocks[i]);
    for (BlockId copy = header; copy < editor->blocks.count; copy++) {
        for (uint32_t edge = 0; edge < edit_block(editor, copy)->successors.count; edge++) {
            BlockId to = edit_successor(editor, copy, edge);
            if (to != loop->header && loop_contains(editor, loop, to))
                redirect_to_copy(duplicator, copy, edge, block_in_copy(editor, loop, header, to));
        }
    }
    return header;
}
