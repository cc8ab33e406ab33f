// Reaching definitions: which definition of a piece of a variable holds at each IR instruction.
//
// The problem is solved on a sparse evaluation graph (Choi, Cytron and Ferrante, "Automatic
// Construction of Sparse Data Flow Evaluation Graphs", 1991). For each piece, only some blocks
// become nodes of that graph: those that define the piece, and the meet nodes, where different
// definitions may come together. The meet nodes are the iterated dominance frontier of the defining
// blocks, which is where SSA construction would put phis. Any other block has whatever leaves the
// nearest node that dominates it. So the work depends on the number of definitions, and not on the
// size of the function.
#include "debug/variables.h"
#include "support/limits.h"
#include "support/sort.h"

enum { MOST_PIECES = 256 };

#define NO_SPARSE_NODE UINT32_MAX

struct SparseNode {
    BlockId block;
    uint32_t outer; // the nearest other node that dominates it, or NO_SPARSE_NODE
    bool is_meet;
    const Definition *entering, *leaving; // at the block's start and end; NULL if unknown
};

// One block of a dominance frontier, which is a linked list.
typedef struct FrontierLink {
    BlockId block;
    uint32_t next; // 0 at the end
} FrontierLink;

// The latest pieces for which a block was made a node, and a meet node. Comparing these with
// Reaching.piece_number saves clearing a flag in every block for every piece.
typedef struct BlockStamps {
    uint32_t node, meet;
} BlockStamps;

struct Reaching {
    DebugCode *code;
    const FlowGraph *flow;
    uint32_t *frontiers; // the first link of each block's dominance frontier; NULL until needed
    ARRAY(FrontierLink) links;
    BlockStamps *stamps;   // of each block
    uint32_t piece_number; // of the piece being solved, counting from 1
    uint32_t *run_ends;    // for each address, the next at which any variable may be different
};

// The top of the lattice: what a node has until some path to it has been followed. Only its address
// matters.
static const Definition not_yet_known;

// A run is a sequence of IR instructions with no debug record and no start of a block inside it, so
// no variable changes within one. This numbers the runs, and finds for each address where the code
// next moves to another run. definition_at can then skip a run at a time.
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
                           .stamps = arena_zeroed(code->arena, BlockStamps, function->blocks.count),
                           .run_ends = arena_new(code->arena, uint32_t, code->addresses.count)};
    for (uint32_t i = code->addresses.count, end = i, next_run = 0; i-- > 0;) {
        ValueId origin = code->addresses.items[i].origin;
        uint32_t run = origin == NO_VALUE ? 0 : runs[origin];
        reaching->run_ends[i] = end = run == next_run ? end : i + 1;
        next_run = run;
    }
    return reaching;
}

// Finds the dominance frontiers as Cooper, Harvey and Kennedy do ("A Simple, Fast Dominance
// Algorithm"): a join is in the frontier of each block from its predecessors up the dominator tree
// to, but not including, its immediate dominator.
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

// Looks for the piece's last definition in the block that takes effect before the instruction
// `origin`. If there is one, sets `found` to it, or to NULL if it says that the value is unknown.
// Otherwise leaves `found` alone.
static void find_definition_in_block(const Reaching *reaching, const Piece *piece, BlockId block,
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
    if (last && reaching->code->tracker->blocks[last->before] == block)
        *found = last->operand_count ? last : NULL;
}

// The nearest node that dominates the block, among the first `count` nodes, which must be those
// that come no later than the block in preorder. It is the last of them or one of its dominators.
static uint32_t climb_to_block(Reaching *reaching, const Piece *piece, uint32_t count,
                               BlockId block) {
    uint32_t index = count ? count - 1 : NO_SPARSE_NODE;
    while (index != NO_SPARSE_NODE &&
           !flow_dominates(reaching->flow, piece->nodes.items[index].block, block)) {
        index = piece->nodes.items[index].outer;
        spend(reaching->code, 1);
    }
    return index;
}

// The block's own node, or else the nearest that dominates it, or NULL.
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
    uint32_t index = climb_to_block(reaching, piece, low, block);
    return index == NO_SPARSE_NODE ? NULL : &piece->nodes.items[index];
}

// The definition that reaches an IR instruction, or NULL.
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
        uint32_t address = address_of_point(point);
        piece->current = definition_before(reaching, piece, code->addresses.items[address].origin);
        do
            address = reaching->run_ends[address];
        while (point_at(address) < *until && spend(code, 1) &&
               definition_before(reaching, piece, code->addresses.items[address].origin) ==
                   piece->current);
        piece->expiry = point_at(address);
    }
    *until = MIN(*until, piece->expiry);
    return piece->current;
}

// ---- Building and solving the sparse graph ----

static void add_node(Reaching *reaching, Piece *piece, BlockId block, bool is_meet) {
    BlockStamps *stamps = &reaching->stamps[block];
    if (stamps->node != reaching->piece_number)
        array_push(reaching->code->arena, &piece->nodes, (SparseNode){.block = block});
    stamps->node = reaching->piece_number;
    if (is_meet)
        stamps->meet = reaching->piece_number;
}

// Makes a node of each defining block and of their iterated dominance frontier. Then sorts the
// nodes into the preorder of the dominator tree, and links each to the nearest that dominates it.
static void place_nodes(Reaching *reaching, Piece *piece) {
    DebugCode *code = reaching->code;
    reaching->piece_number++;
    array_for_each (definition, &piece->definitions)
        add_node(reaching, piece, code->tracker->blocks[(*definition)->before], false);
    // With a single defining block no meet nodes are needed. The blocks that it does not dominate
    // have no definition, with or without them.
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
        piece->nodes.items[i] = (SparseNode){block, climb_to_block(reaching, piece, i, block),
                                             reaching->stamps[block].meet == reaching->piece_number,
                                             &not_yet_known, &not_yet_known};
    }
}

// What enters a meet node: the definition on which all its predecessors agree, or NULL.
static const Definition *meet(Reaching *reaching, const Piece *piece, const SparseNode *node) {
    const FlowGraph *flow = reaching->flow;
    const Definition *met = node->entering;
    for (uint32_t i = flow->first_predecessor[node->block];
         met && i < flow->first_predecessor[node->block + 1] && spend(reaching->code, 2); i++) {
        const SparseNode *above = find_node(reaching, piece, flow->predecessors[i]);
        const Definition *arriving = above ? above->leaving : NULL;
        if (met == &not_yet_known)
            met = arriving;
        else if (arriving != &not_yet_known &&
                 !definitions_agree(reaching->code->function, met, arriving))
            met = NULL;
    }
    return met;
}

// Iterates to a fixed point. A node's value can only fall, from not yet known to one definition and
// then to NULL.
static void solve_nodes(Reaching *reaching, Piece *piece) {
    const Function *function = reaching->code->function;
    for (bool has_changed = true; has_changed && spend(reaching->code, piece->nodes.count);) {
        has_changed = false;
        array_for_each (node, &piece->nodes) {
            if (node->is_meet)
                node->entering = meet(reaching, piece, node);
            else
                node->entering =
                    node->outer == NO_SPARSE_NODE ? NULL : piece->nodes.items[node->outer].leaving;
            const Definition *leaving = node->entering;
            find_definition_in_block(reaching, piece, node->block,
                                     function->blocks.items[node->block].end_instruction - 1,
                                     &leaving);
            has_changed |= leaving != node->leaving;
            node->leaving = leaving;
        }
    }
}

// ---- Cutting a variable into pieces ----

// The piece's stack home, if all its definitions give the same one. Otherwise NULL.
static const Definition *common_home(const Function *function, const Piece *piece) {
    array_for_each (definition, &piece->definitions)
        if (!(*definition)->is_home || !(*definition)->operand_count ||
            !definitions_agree(function, *definition, piece->definitions.items[0]))
            return NULL;
    return piece->definitions.items[0];
}

// Fills `cuts` with the bit positions at which to cut the variable, sorted but perhaps repeated,
// and returns their number. They are the ends of its fragments. But a variable stays in one piece
// if it is always in the same stack home and some record covers all of it.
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
        if (pieces.count == MOST_PIECES) {
            note_limit(LIMIT_DEBUG_PIECES);
            return (Pieces){0};
        }
        if (!spend(code, variable->definitions.count) && !piece.home)
            return (Pieces){0};
        array_push(code->arena, &pieces, piece);
    }
    return pieces;
}
