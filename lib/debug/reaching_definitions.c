// Which binding of a piece reaches each instruction of the IR.
//
// Only some blocks are marked for a piece: those that bind it, and those where its bindings may
// meet, which are their iterated dominance frontier. Any other block has what the nearest marked
// one above it leaves. So the work goes by the number of bindings, not by the size of the function.
#include "debug/variables.h"
#include "support/sort.h"

enum { MOST_PIECES = 256 };

struct SparseNode {
    BlockId block;
    uint32_t outer; // the nearest mark that dominates it, or UINT32_MAX
    bool is_meet;
    const Definition *entering, *leaving;
};

typedef struct FrontierLink {
    BlockId block;
    uint32_t next; // 0 at the end
} FrontierLink;

struct Reaching {
    DebugCode *code;
    const FlowGraph *flow;
    uint32_t *frontiers; // of each block: its first link. Found when first needed
    ARRAY(FrontierLink) links;
    uint32_t *stamps; // of each block: `stamp` if it is marked for this piece, plus 1 if a meeting
    uint32_t stamp;
    uint32_t *run_ends; // of each stop: the next that may have other bindings
};

// What a meeting has until one of the ways into it is known.
static const Definition unsettled;

// Instructions with neither a record nor the start of a block between them have the same bindings.
Reaching *start_reaching(DebugCode *code) {
    const Function *function = code->function;
    uint32_t *runs = arena_zeroed(code->arena, uint32_t, function->instructions.count);
    array_for_each (record, &function->debug->records)
        runs[record->before] = 1;
    array_for_each (block, &function->blocks)
        runs[block->first_instruction] = 1;
    for (ValueId value = 1; value < function->instructions.count; value++)
        runs[value] += runs[value - 1];

    Reaching *reaching = arena_new(code->arena, Reaching, 1);
    *reaching = (Reaching){code, &function->flow,
                           .stamps = arena_zeroed(code->arena, uint32_t, function->blocks.count),
                           .run_ends = arena_new(code->arena, uint32_t, code->addresses.count)};
    for (uint32_t i = code->addresses.count, end = i, next_run = 0; i-- > 0;) {
        ValueId origin = code->addresses.items[i].origin;
        uint32_t run = origin == NO_VALUE ? 0 : runs[origin];
        reaching->run_ends[i] = end = run == next_run ? end : i + 1;
        next_run = run;
    }
    return reaching;
}

static void find_frontiers(Reaching *reaching) {
    DebugCode *code = reaching->code;
    const FlowGraph *flow = reaching->flow;
    uint32_t *frontiers = reaching->frontiers =
        arena_zeroed(code->arena, uint32_t, flow->block_count);
    array_push(code->arena, &reaching->links, (FrontierLink){NO_BLOCK, 0});
    for (BlockId join = 1; join < flow->block_count; join++) {
        for (uint32_t i = flow->first_predecessor[join]; i < flow->first_predecessor[join + 1];
             i++) {
            for (BlockId block = flow->predecessors[i];
                 block != flow->blocks[join].dominator &&
                 reaching->links.items[frontiers[block]].block != join && spend(code, 8);
                 block = flow->blocks[block].dominator) {
                array_push(code->arena, &reaching->links, (FrontierLink){join, frontiers[block]});
                frontiers[block] = reaching->links.count - 1;
            }
        }
    }
}

// ---- Looking a piece up ----

// The piece's last binding in the block, up to and including those before `origin`.
static bool find_definition_in_block(const Reaching *reaching, const Piece *piece, BlockId block,
                                     ValueId origin, const Definition **found) {
    uint32_t low = 0;
    for (uint32_t high = piece->definitions.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (piece->definitions.items[middle]->before <= origin)
            low = middle + 1;
        else
            high = middle;
    }
    const Definition *last = low ? piece->definitions.items[low - 1] : NULL;
    if (!last || reaching->code->tracker->blocks[last->before] != block)
        return false;
    *found = last->operand_count ? last : NULL;
    return true;
}

// Goes up from a mark to the first that dominates the block.
static uint32_t climb_to_block(Reaching *reaching, const Piece *piece, uint32_t index,
                               BlockId block) {
    while (index != UINT32_MAX &&
           !flow_dominates(reaching->flow, piece->nodes.items[index].block, block)) {
        index = piece->nodes.items[index].outer;
        spend(reaching->code, 1);
    }
    return index;
}

// Marks are in the preorder of the dominator tree.
static const SparseNode *find_node(Reaching *reaching, const Piece *piece, BlockId block) {
    const FlowBlock *blocks = reaching->flow->blocks;
    uint32_t low = 0;
    for (uint32_t high = piece->nodes.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (blocks[piece->nodes.items[middle].block].tree_start <= blocks[block].tree_start)
            low = middle + 1;
        else
            high = middle;
    }
    uint32_t index = climb_to_block(reaching, piece, low - 1, block);
    return index == UINT32_MAX ? NULL : &piece->nodes.items[index];
}

static const Definition *definition_before(Reaching *reaching, const Piece *piece, ValueId origin) {
    if (origin == NO_VALUE)
        return NULL;
    BlockId block = reaching->code->tracker->blocks[origin];
    const SparseNode *node = find_node(reaching, piece, block);
    if (!node || node->block != block)
        return node ? node->leaving : NULL;
    const Definition *definition = node->entering;
    find_definition_in_block(reaching, piece, block, origin, &definition);
    return definition;
}

const Definition *definition_at(Reaching *reaching, Piece *piece, ProgramPoint point,
                                ProgramPoint *until) {
    DebugCode *code = reaching->code;
    if (piece->home)
        return piece->home;
    if (point >= piece->expiry) {
        uint32_t address = point / 2;
        piece->current = definition_before(reaching, piece, code->addresses.items[address].origin);
        do
            address = reaching->run_ends[address];
        while (2 * address < *until && spend(code, 1) &&
               definition_before(reaching, piece, code->addresses.items[address].origin) ==
                   piece->current);
        piece->expiry = 2 * address;
    }
    *until = MIN(*until, piece->expiry);
    return piece->current;
}

// ---- Marking ----

static void add_node(Reaching *reaching, Piece *piece, BlockId block, bool is_meet) {
    if (reaching->stamps[block] < reaching->stamp)
        array_push(reaching->code->arena, &piece->nodes, (SparseNode){.block = block});
    reaching->stamps[block] = MAX(reaching->stamps[block], reaching->stamp + is_meet);
}

static void place_nodes(Reaching *reaching, Piece *piece) {
    DebugCode *code = reaching->code;
    reaching->stamp += 2;
    array_for_each (definition, &piece->definitions)
        add_node(reaching, piece, code->tracker->blocks[(*definition)->before], false);
    // What one block binds can meet only the absence of a binding, which is no news.
    bool may_meet = piece->nodes.count > 1;
    if (may_meet && !reaching->frontiers)
        find_frontiers(reaching);
    for (uint32_t i = 0; may_meet && i < piece->nodes.count; i++)
        for (uint32_t link = reaching->frontiers[piece->nodes.items[i].block];
             link && spend(code, 1); link = reaching->links.items[link].next)
            add_node(reaching, piece, reaching->links.items[link].block, true);

    uint32_t count = piece->nodes.count;
    SortItem *order = arena_new(code->arena, SortItem, count);
    for (uint32_t i = 0; i < count; i++) {
        BlockId block = piece->nodes.items[i].block;
        order[i] = sort_item(reaching->flow->blocks[block].tree_start, block);
    }
    sort_items(order, count, code->arena);
    for (uint32_t i = 0; i < count; i++) {
        BlockId block = sort_value(order[i]);
        piece->nodes.items[i] =
            (SparseNode){block, climb_to_block(reaching, piece, i - 1, block),
                         reaching->stamps[block] > reaching->stamp, &unsettled, &unsettled};
    }
}

static const Definition *meet(Reaching *reaching, const Piece *piece, const SparseNode *node) {
    const FlowGraph *flow = reaching->flow;
    const Definition *met = node->entering;
    for (uint32_t i = flow->first_predecessor[node->block];
         met && i < flow->first_predecessor[node->block + 1] && spend(reaching->code, 2); i++) {
        const SparseNode *above = find_node(reaching, piece, flow->predecessors[i]);
        const Definition *arriving = above ? above->leaving : NULL;
        if (met == &unsettled)
            met = arriving;
        else if (arriving != &unsettled &&
                 !definitions_agree(reaching->code->function, met, arriving))
            met = NULL;
    }
    return met;
}

static void solve_nodes(Reaching *reaching, Piece *piece) {
    const Function *function = reaching->code->function;
    for (bool has_changed = true; has_changed && spend(reaching->code, piece->nodes.count);) {
        has_changed = false;
        array_for_each (node, &piece->nodes) {
            if (node->is_meet)
                node->entering = meet(reaching, piece, node);
            else
                node->entering =
                    node->outer == UINT32_MAX ? NULL : piece->nodes.items[node->outer].leaving;
            const Definition *leaving = node->entering;
            find_definition_in_block(reaching, piece, node->block,
                                     function->blocks.items[node->block].end_instruction - 1,
                                     &leaving);
            has_changed |= leaving != node->leaving;
            node->leaving = leaving;
        }
    }
}

// ---- Cutting ----

// The binding that they all agree with, if that is a home.
static const Definition *common_home(const Function *function, const Piece *piece) {
    array_for_each (definition, &piece->definitions)
        if (!(*definition)->is_home || !(*definition)->operand_count ||
            !definitions_agree(function, *definition, piece->definitions.items[0]))
            return NULL;
    return piece->definitions.items[0];
}

// The ends of the fragments, in order, perhaps repeated. If the variable is always in one place,
// and some record is about all of it, they do not matter.
static uint32_t find_cuts(const Reaching *reaching, const Variable *variable, SortItem *cuts) {
    uint32_t count = 0;
    bool is_in_one_place = true, is_whole = false;
    array_for_each (definition, &variable->definitions) {
        cuts[count++] = sort_item((uint32_t)definition->fragment.start, 0);
        cuts[count++] = sort_item((uint32_t)definition->fragment.end, 0);
        is_whole |= definition->fragment.end - definition->fragment.start == variable->bits;
        is_in_one_place &=
            definition->is_home &&
            definitions_agree(reaching->code->function, definition, variable->definitions.items);
    }
    sort_items(cuts, count, reaching->code->arena);
    if (!is_in_one_place || !is_whole)
        return count;
    cuts[1] = cuts[count - 1];
    return 2;
}

Pieces cut_into_pieces(Reaching *reaching, const Variable *variable) {
    DebugCode *code = reaching->code;
    Pieces pieces = {0};
    SortItem *cuts = arena_new(code->arena, SortItem, 2 * variable->definitions.count);
    uint32_t count = find_cuts(reaching, variable, cuts);
    for (uint32_t i = 1; i < count; i++) {
        Piece piece = {.bits = {sort_key(cuts[i - 1]), sort_key(cuts[i])}};
        if (piece.bits.start == piece.bits.end)
            continue;
        array_for_each (definition, &variable->definitions)
            if (definition->fragment.start < piece.bits.end &&
                piece.bits.start < definition->fragment.end)
                array_push(code->arena, &piece.definitions, definition);
        if (piece.definitions.count == 0)
            continue;
        piece.home = common_home(code->function, &piece);
        if (!piece.home) {
            place_nodes(reaching, &piece);
            solve_nodes(reaching, &piece);
        }
        if (pieces.count == MOST_PIECES ||
            (!spend(code, variable->definitions.count) && !piece.home))
            return (Pieces){0};
        array_push(code->arena, &pieces, piece);
    }
    return pieces;
}
