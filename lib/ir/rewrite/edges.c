// Changing the control-flow graph of a function that is being edited. Each change keeps a block's
// predecessors and the operands of its phis in step.
#include "ir/rewrite/editor.h"

static void flow_changes(Editor *editor) {
    editor->has_flow = editor->has_loops = false;
}

BlockId edit_add_block(Editor *editor) {
    array_push(editor->arena, &editor->blocks,
               (EditBlock){NO_VALUE, NO_VALUE, .number = editor->next_block_number++});
    flow_changes(editor);
    return editor->blocks.count - 1;
}

// ---- Edges ----

// A phi that is full moves to the end of the operands, with room for as many again.
static void add_phi_operand(Editor *editor, ValueId id) {
    Function *function = editor->function;
    Instruction *phi = edit_at(editor, id);
    Link *link = edit_link(editor, id);
    if (phi->operand_count == link->capacity) {
        link->capacity = 2 * link->capacity + 1;
        array_reserve(editor->arena, &function->operands, link->capacity);
        memcpy(function->operands.items + function->operands.count,
               function->operands.items + phi->first_operand, phi->operand_count * sizeof(ValueId));
        phi->first_operand = function->operands.count;
        function->operands.count += link->capacity;
    }
    edit_set_operand(editor, id, phi->operand_count++, NO_VALUE);
}

// Searches whichever list is shorter. Gives the count of predecessors if `from` is not one of them.
static uint32_t find_predecessor(const Editor *editor, BlockId from, BlockId to) {
    const EditBlock *source = edit_block(editor, from), *target = edit_block(editor, to);
    if (source->successors.count < target->predecessors.count) {
        array_for_each (edge, &source->successors)
            if (edge->block == to)
                return edge->predecessor_index;
        return target->predecessors.count;
    }
    uint32_t index = 0;
    while (index < target->predecessors.count && target->predecessors.items[index].block != from)
        index++;
    return index;
}

static Successor attach(Editor *editor, BlockId from, uint32_t edge, BlockId to) {
    EditBlock *target = edit_block(editor, to);
    uint32_t index = find_predecessor(editor, from, to);
    if (index == target->predecessors.count) {
        array_push(editor->arena, &target->predecessors, (Predecessor){from, 0, edge});
        for_each_phi (editor, phi, to)
            add_phi_operand(editor, phi);
    }
    Predecessor *predecessor = &target->predecessors.items[index];
    predecessor->edge_count++;
    predecessor->first_edge = MIN(predecessor->first_edge, edge);
    flow_changes(editor);
    return (Successor){to, index};
}

// Tells the edges of a predecessor where it now is in the list, without visiting all of a switch.
static void renumber_edges(Editor *editor, BlockId to, uint32_t index) {
    Predecessor moved = edit_block(editor, to)->predecessors.items[index];
    Successor *edge = &edit_block(editor, moved.block)->successors.items[moved.first_edge];
    for (uint32_t left = moved.edge_count; left; edge++) {
        if (edge->block == to) {
            edge->predecessor_index = index;
            left--;
        }
    }
}

// With its last edge, a predecessor goes, and the last of the list takes its place.
static void detach(Editor *editor, Successor *edge) {
    BlockId to = edge->block;
    EditBlock *target = edit_block(editor, to);
    uint32_t index = edge->predecessor_index;
    edge->block = NO_BLOCK;
    flow_changes(editor);
    if (--target->predecessors.items[index].edge_count)
        return;
    uint32_t last = --target->predecessors.count;
    edit_copy_incoming(editor, to, index, last);
    for_each_phi (editor, phi, to)
        edit_at(editor, phi)->operand_count = last;
    if (index == last)
        return;
    target->predecessors.items[index] = target->predecessors.items[last];
    renumber_edges(editor, to, index);
}

uint32_t edit_add_edge(Editor *editor, BlockId from, BlockId to) {
    Successor edge = attach(editor, from, edit_block(editor, from)->successors.count, to);
    array_push(editor->arena, &edit_block(editor, from)->successors, edge);
    return edge.predecessor_index;
}

uint32_t edit_redirect_edge(Editor *editor, BlockId from, uint32_t edge, BlockId to) {
    Successor *successor = &edit_block(editor, from)->successors.items[edge];
    assert(successor->block != to);
    detach(editor, successor);
    *successor = attach(editor, from, edge, to);
    return successor->predecessor_index;
}

void edit_copy_incoming(Editor *editor, BlockId block, uint32_t to_index, uint32_t from_index) {
    for_each_phi (editor, phi, block)
        edit_set_operand(editor, phi, to_index, edit_operand(editor, phi, from_index));
}

// Gives all the edges of one block to another, which has none.
static void hand_over_edges(Editor *editor, BlockId from, BlockId to) {
    EditBlock *source = edit_block(editor, from), *target = edit_block(editor, to);
    SWAP(source->successors, target->successors);
    SWAP(source->weights, target->weights);
    array_for_each (edge, &target->successors)
        edit_block(editor, edge->block)->predecessors.items[edge->predecessor_index].block = to;
    flow_changes(editor);
}

// ---- Terminators ----

static Instruction bare_terminator(const Editor *editor, IrOpcode opcode, ValueId like) {
    return (Instruction){
        editor->types->simple[TYPE_VOID], .location = edit_at(editor, like)->location,
        .debug_location = edit_at(editor, like)->debug_location, .opcode = (uint8_t)opcode};
}

uint32_t edit_append_jump(Editor *editor, BlockId from, BlockId to, ValueId like) {
    edit_append(editor, edit_create(editor, bare_terminator(editor, IR_BR, like), NULL), from);
    return edit_add_edge(editor, from, to);
}

// Drops every edge but one, which may be past the last.
static void drop_other_edges(Editor *editor, BlockId id, uint32_t kept) {
    EditBlock *block = edit_block(editor, id);
    for (uint32_t edge = 0; edge < block->successors.count; edge++)
        if (edge != kept)
            detach(editor, &block->successors.items[edge]);
    if (kept < block->successors.count) {
        Successor only = block->successors.items[0] = block->successors.items[kept];
        edit_block(editor, only.block)->predecessors.items[only.predecessor_index].first_edge = 0;
    }
    block->successors.count = kept < block->successors.count;
    block->weights = NULL;
}

void edit_keep_edge(Editor *editor, BlockId block, uint32_t edge) {
    ValueId last = edit_block(editor, block)->last;
    drop_other_edges(editor, block, edge);
    *edit_at(editor, last) = bare_terminator(editor, IR_BR, last);
}

// The users of what is cut off can no longer be reached. Until they go, they see undefined values.
void edit_end_at(Editor *editor, ValueId id) {
    BlockId block = edit_link(editor, id)->block;
    drop_other_edges(editor, block, UINT32_MAX);
    ValueId end = edit_emit_with(editor, id, bare_terminator(editor, IR_UNREACHABLE, id), NULL);
    for (; id != NO_VALUE; id = edit_link(editor, id)->next) {
        ValueId undefined = edit_undefined(editor, edit_type(editor, id));
        edit_link(editor, id)->block = NO_BLOCK;
        edit_link(editor, id)->replacement = undefined;
    }
    edit_link(editor, end)->next = NO_VALUE;
    edit_block(editor, block)->last = end;
}

// ---- Blocks ----

// Moves the instruction and those after it to the end of another block.
static void move_tail(Editor *editor, ValueId id, BlockId to) {
    EditBlock *source = edit_block(editor, edit_link(editor, id)->block);
    source->last = edit_link(editor, id)->previous;
    *(source->last == NO_VALUE ? &source->first : &edit_link(editor, source->last)->next) =
        NO_VALUE;
    for (ValueId next; id != NO_VALUE; id = next) {
        next = edit_link(editor, id)->next;
        edit_append(editor, id, to);
    }
}

BlockId edit_split_block(Editor *editor, ValueId id) {
    BlockId head = edit_link(editor, id)->block, tail = edit_add_block(editor);
    move_tail(editor, id, tail);
    hand_over_edges(editor, head, tail);
    edit_append_jump(editor, head, tail, id);
    return tail;
}

BlockId edit_split_edge(Editor *editor, BlockId from, uint32_t edge) {
    Successor old = edit_block(editor, from)->successors.items[edge];
    BlockId middle = edit_add_block(editor);
    uint32_t index = edit_append_jump(editor, middle, old.block, edit_block(editor, from)->last);
    edit_copy_incoming(editor, old.block, index, old.predecessor_index);
    edit_redirect_edge(editor, from, edge, middle);
    return middle;
}

void edit_merge_successor(Editor *editor, BlockId block) {
    BlockId next = edit_successor(editor, block, 0);
    ValueId jump = edit_block(editor, block)->last;
    for_each_phi (editor, phi, next)
        edit_replace(editor, phi, edit_operand(editor, phi, 0));
    drop_other_edges(editor, block, UINT32_MAX);
    hand_over_edges(editor, next, block);
    move_tail(editor, edit_block(editor, next)->first, block);
    edit_erase(editor, jump);
}

void edit_remove_block(Editor *editor, BlockId block) {
    drop_other_edges(editor, block, UINT32_MAX);
    for_each_in_block (editor, id, block)
        edit_link(editor, id)->block = NO_BLOCK;
    edit_block(editor, block)->first = edit_block(editor, block)->last = NO_VALUE;
}

// ---- Analysis ----

static void list_edges(const Editor *editor, FlowGraph *flow) {
    uint32_t edge_count = 0;
    *flow = (FlowGraph){editor->blocks.count,
                        .first_edge = arena_new(editor->arena, uint32_t, editor->blocks.count + 1)};
    for (BlockId id = 0; id < flow->block_count; id++) {
        flow->first_edge[id] = edge_count;
        edge_count += edit_block(editor, id)->successors.count;
    }
    flow->first_edge[flow->block_count] = edge_count;
    BlockId *target = flow->edge_targets = arena_new(editor->arena, BlockId, edge_count);
    array_for_each (block, &editor->blocks)
        array_for_each (edge, &block->successors)
            *target++ = edge->block;
}

const FlowGraph *edit_find_flow(Editor *editor) {
    FlowGraph *flow = &editor->flow;
    if (editor->has_flow)
        return flow;
    list_edges(editor, flow);
    flow_find_dominators(flow, editor->arena);
    editor->preorder = arena_new(editor->arena, BlockId, flow->order_count);
    for (BlockId id = 0; id < flow->block_count; id++) {
        if (flow_is_reachable(flow, id))
            editor->preorder[flow->blocks[id].tree_start] = id;
        else if (edit_block(editor, id)->first != NO_VALUE)
            edit_remove_block(editor, id);
    }
    editor->has_flow = true;
    return flow;
}

const FlowGraph *edit_find_loops(Editor *editor) {
    edit_find_flow(editor);
    if (!editor->has_loops)
        flow_find_loops(&editor->flow, editor->arena);
    editor->has_loops = true;
    return &editor->flow;
}
