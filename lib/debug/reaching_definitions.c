// Reaching definitions: which definition of a piece of a variable holds at each IR instruction.
//
// The problem is solved on a sparse evaluation graph (Choi, Cytron and Ferrante, "Automatic
// Construction of Sparse Data Flow Evaluation Graphs", 1991). For each piece, only some blocks
// become nodes of that graph: those that define the piece, and the meet nodes, where different
// definitions may come together. The meet nodes are the iterated dominance frontier of the defining
// blocks, which is where SSA construction would put phis. Any other block has whatever leaves the
// nearest node that dominates it. So the work depends on the number of definitions, and not on the
// size of the function. The solution is kept as a list of the ranks at which the definition
// changes: see origins.h.
#include "debug/origins.h"
#include "debug/variables.h"
#include "support/limits.h"
#include "support/sort.h"

// The bits of a variable beyond this many pieces are shown as optimised out.
enum { MOST_PIECES = 256 };
// The budget for the size of the dominance frontiers, which can be quadratic.
enum { LEAST_FRONTIER_LINKS = 1 << 17, FRONTIER_LINKS_FOR_EACH_EDGE = 64 };

#define NO_SPARSE_NODE UINT32_MAX

typedef struct SparseNode {
    BlockId block;
    uint32_t outer; // the nearest other node that dominates it, or NO_SPARSE_NODE
    bool is_meet;
    const Definition *entering, *leaving; // at the block's start and end; NULL if unknown
} SparseNode;

// From this rank up to that of the next change, the piece has this definition, or NULL.
struct DefinitionChange {
    uint32_t rank;
    const Definition *definition;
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
    Origins origins;     // its tree is NULL until needed
    uint32_t *frontiers; // the first link of each block's dominance frontier; NULL until needed
    ARRAY(FrontierLink) links;
    // NO_BLOCK for a block whose frontier is complete. For any other, a dominator such that all the
    // frontiers from the block up to there are incomplete.
    BlockId *incomplete_up_to;
    BlockStamps *stamps; // of each block

    // The piece being solved.
    uint32_t piece_number;   // counting from 1
    ARRAY(SparseNode) nodes; // in the preorder of the dominator tree
    bool lacks_meets;        // the budget ran out, so no definition may outlast its block
};

// The top of the lattice: what a node has until some path to it has been followed. Only its address
// matters.
static const Definition not_yet_known;

Reaching *start_reaching(DebugCode *code) {
    const Function *function = code->function;
    Reaching *reaching = arena_new(code->arena, Reaching, 1);
    *reaching =
        (Reaching){code, &function->flow,
                   .stamps = arena_zeroed(code->arena, BlockStamps, function->blocks.count)};
    return reaching;
}

// Marks the frontiers as incomplete from the block up the dominator tree to `top`, which is left
// out. Blocks that are marked already are jumped over, with path compression.
static void abandon_climb(Reaching *reaching, BlockId block, BlockId top) {
    const FlowBlock *blocks = reaching->flow->blocks;
    while (blocks[block].tree_start > blocks[top].tree_start) {
        BlockId *marked = &reaching->incomplete_up_to[block];
        block = *marked == NO_BLOCK ? blocks[block].dominator : *marked;
        *marked = blocks[block].tree_start < blocks[top].tree_start ? block : top;
    }
}

// Finds the dominance frontiers as Cooper, Harvey and Kennedy do ("A Simple, Fast Dominance
// Algorithm"): a join is in the frontier of each block from its predecessors up the dominator tree
// to, but not including, its immediate dominator.
static void find_frontiers(Reaching *reaching) {
    Arena *arena = reaching->code->arena;
    const FlowGraph *flow = reaching->flow;
    uint32_t *frontiers = reaching->frontiers = arena_zeroed(arena, uint32_t, flow->block_count);
    reaching->incomplete_up_to = arena_indices(arena, flow->block_count);
    uint64_t most_links = LEAST_FRONTIER_LINKS;
    array_push(arena, &reaching->links, (FrontierLink){NO_BLOCK, 0});
    for (BlockId join = 1; join < flow->block_count; join++) {
        BlockId top = flow->blocks[join].dominator;
        for (uint32_t i = flow->first_predecessor[join]; i < flow->first_predecessor[join + 1];
             i++) {
            most_links += FRONTIER_LINKS_FOR_EACH_EDGE;
            for (BlockId block = flow->predecessors[i];
                 block != top && reaching->links.items[frontiers[block]].block != join;
                 block = flow->blocks[block].dominator) {
                if (reaching->links.count >= most_links) {
                    abandon_climb(reaching, block, top);
                    break;
                }
                array_push(arena, &reaching->links, (FrontierLink){join, frontiers[block]});
                frontiers[block] = reaching->links.count - 1;
            }
        }
    }
}

// ---- Building and solving the sparse graph ----

// How many of the piece's definitions precede an instruction that is numbered below `end`.
static uint32_t count_definitions(const Piece *piece, ValueId end) {
    uint32_t low = 0;
    for (uint32_t high = piece->definitions.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (piece->definitions.items[middle]->before < end)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// NULL if the definition says that the value is unknown.
static const Definition *if_known(const Definition *definition) {
    return definition->operand_count ? definition : NULL;
}

// The nearest node that dominates the block, among the first `count` nodes, which must be those
// that come no later than the block in preorder. It is the last of them or one of its dominators.
static uint32_t climb_to_block(Reaching *reaching, uint32_t count, BlockId block) {
    const SparseNode *nodes = reaching->nodes.items;
    uint32_t index = count ? count - 1 : NO_SPARSE_NODE;
    while (index != NO_SPARSE_NODE && !flow_dominates(reaching->flow, nodes[index].block, block)) {
        index = nodes[index].outer;
        reaching->code->work_left--;
    }
    return index;
}

static const Definition *leaving_node(const Reaching *reaching, uint32_t index) {
    return index == NO_SPARSE_NODE ? NULL : reaching->nodes.items[index].leaving;
}

// What leaves the block's own node, or else the nearest that dominates it.
static const Definition *leaving_block(Reaching *reaching, BlockId block) {
    const FlowBlock *blocks = reaching->flow->blocks;
    uint32_t low = 0;
    for (uint32_t high = reaching->nodes.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (blocks[reaching->nodes.items[middle].block].tree_start <= blocks[block].tree_start)
            low = middle + 1;
        else
            high = middle;
    }
    return leaving_node(reaching, climb_to_block(reaching, low, block));
}

static void add_node(Reaching *reaching, BlockId block, bool is_meet) {
    BlockStamps *stamps = &reaching->stamps[block];
    if (stamps->node != reaching->piece_number)
        array_push(reaching->code->arena, &reaching->nodes, (SparseNode){.block = block});
    stamps->node = reaching->piece_number;
    if (is_meet)
        stamps->meet = reaching->piece_number;
}

// Adds the iterated dominance frontier of the nodes so far. False if the budget runs out.
static bool add_meet_nodes(Reaching *reaching) {
    if (!reaching->frontiers)
        find_frontiers(reaching);
    for (uint32_t i = 0; i < reaching->nodes.count; i++) {
        BlockId block = reaching->nodes.items[i].block;
        if (reaching->incomplete_up_to[block] != NO_BLOCK) {
            note_limit(LIMIT_DEBUG_WORK);
            return false;
        }
        for (uint32_t link = reaching->frontiers[block]; link;
             link = reaching->links.items[link].next) {
            if (!spend(reaching->code, 1))
                return false;
            add_node(reaching, reaching->links.items[link].block, true);
        }
    }
    return true;
}

// Makes a node of each defining block and of their iterated dominance frontier. Then sorts the
// nodes into the preorder of the dominator tree, and links each to the nearest that dominates it.
static void place_nodes(Reaching *reaching, const Piece *piece) {
    DebugCode *code = reaching->code;
    reaching->piece_number++;
    reaching->nodes.count = 0;
    array_for_each (definition, &piece->definitions)
        add_node(reaching, code->tracker->blocks[(*definition)->before], false);
    // With a single defining block no meet nodes are needed. The blocks that it does not dominate
    // have no definition, with or without them.
    uint32_t defining = reaching->nodes.count;
    reaching->lacks_meets = defining > 1 && !add_meet_nodes(reaching);
    if (reaching->lacks_meets)
        reaching->nodes.count = defining;

    uint32_t count = reaching->nodes.count;
    SortItem *order = arena_new(code->arena, SortItem, count);
    for (uint32_t i = 0; i < count; i++) {
        BlockId block = reaching->nodes.items[i].block;
        order[i] = sort_item(reaching->flow->blocks[block].tree_start, block);
    }
    sort_items(order, count, code->arena);
    for (uint32_t i = 0; i < count; i++) {
        BlockId block = sort_value(order[i]);
        bool is_meet = reaching->stamps[block].meet == reaching->piece_number;
        reaching->nodes.items[i] = (SparseNode){block, climb_to_block(reaching, i, block), is_meet,
                                                &not_yet_known, &not_yet_known};
    }
}

// What enters a meet node: the definition on which all its predecessors agree, or NULL. It is also
// NULL once the budget has run out, which soon ends the iteration.
static const Definition *meet(Reaching *reaching, const SparseNode *node) {
    const FlowGraph *flow = reaching->flow;
    const Definition *met = node->entering;
    for (uint32_t i = flow->first_predecessor[node->block];
         met && i < flow->first_predecessor[node->block + 1]; i++) {
        if (!spend(reaching->code, 2))
            return NULL;
        const Definition *arriving = leaving_block(reaching, flow->predecessors[i]);
        if (met == &not_yet_known)
            met = arriving;
        else if (arriving != &not_yet_known &&
                 !definitions_agree(reaching->code->function, met, arriving))
            met = NULL;
    }
    return met;
}

// The transfer function: the block's last definition, or else what entered it.
static const Definition *transfer(const Reaching *reaching, const Piece *piece,
                                  const SparseNode *node) {
    if (reaching->lacks_meets)
        return NULL;
    const Block *block = &reaching->code->function->blocks.items[node->block];
    uint32_t count = count_definitions(piece, block->end_instruction);
    if (count && piece->definitions.items[count - 1]->before >= block->first_instruction)
        return if_known(piece->definitions.items[count - 1]);
    return node->entering;
}

// Iterates to a fixed point. A node's value can only fall, from not yet known to one definition and
// then to NULL.
static void solve_nodes(Reaching *reaching, const Piece *piece) {
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        reaching->code->work_left -= reaching->nodes.count;
        array_for_each (node, &reaching->nodes) {
            node->entering =
                node->is_meet ? meet(reaching, node) : leaving_node(reaching, node->outer);
            const Definition *leaving = transfer(reaching, piece, node);
            has_changed |= leaving != node->leaving;
            node->leaving = leaving;
        }
    }
}

// ---- The solution, by rank ----

// Ranks must not decrease. Of two changes at one rank, the later counts.
static void add_change(Reaching *reaching, Piece *piece, uint32_t rank,
                       const Definition *definition) {
    if (piece->changes.count && array_last(&piece->changes).rank == rank)
        piece->changes.count--;
    if (!piece->changes.count || array_last(&piece->changes).definition != definition)
        array_push(reaching->code->arena, &piece->changes, (DefinitionChange){rank, definition});
}

// Walks the nodes in preorder. The definition may change at the start of a node's block, at each
// record in it, at its end, and at the end of the blocks that it dominates.
static void list_changes(Reaching *reaching, Piece *piece) {
    if (!reaching->origins.tree)
        reaching->origins = index_origins(reaching->code);
    const uint32_t *first_ranks = reaching->origins.first_ranks;
    const FlowBlock *flow = reaching->flow->blocks;
    const SparseNode *nodes = reaching->nodes.items;
    add_change(reaching, piece, 0, NULL);
    for (uint32_t i = 0; i < reaching->nodes.count; i++) {
        const Block *block = &reaching->code->function->blocks.items[nodes[i].block];
        const uint32_t *ranks = &first_ranks[flow[nodes[i].block].tree_start];
        add_change(reaching, piece, ranks[0], nodes[i].entering);
        for (uint32_t at = count_definitions(piece, block->first_instruction);
             at < piece->definitions.count &&
             piece->definitions.items[at]->before < block->end_instruction;
             at++) {
            const Definition *definition = piece->definitions.items[at];
            add_change(reaching, piece, rank_of_instruction(&reaching->origins, definition->before),
                       if_known(definition));
        }
        add_change(reaching, piece, ranks[1], nodes[i].leaving);
        uint32_t still_open = i + 1 < reaching->nodes.count ? nodes[i + 1].outer : NO_SPARSE_NODE;
        for (uint32_t closed = i; closed != still_open; closed = nodes[closed].outer)
            add_change(reaching, piece, first_ranks[flow[nodes[closed].block].tree_end],
                       leaving_node(reaching, nodes[closed].outer));
    }
}

// Looks up the definition at an address that has an origin, and how long it holds.
static void look_up(const Reaching *reaching, Piece *piece, uint32_t address) {
    const DefinitionChange *changes = piece->changes.items;
    uint32_t rank = rank_of_address(&reaching->origins, address), next = 1;
    for (uint32_t high = piece->changes.count; next < high;) {
        uint32_t middle = next + (high - next) / 2;
        if (changes[middle].rank <= rank)
            next = middle + 1;
        else
            high = middle;
    }
    RankRange range = {changes[next - 1].rank,
                       next < piece->changes.count ? changes[next].rank : NO_RANK};
    piece->latest = changes[next - 1].definition;
    piece->expiry = point_at(find_address_outside(&reaching->origins, address, range));
}

ProgramPoint end_of_stretch(const Reaching *reaching, ProgramPoint point) {
    return point_at(reaching->origins.stretch_ends[address_of_point(point)]);
}

const Definition *definition_at(Reaching *reaching, Piece *piece, ProgramPoint point,
                                ProgramPoint *until) {
    if (piece->home)
        return piece->home;
    uint32_t address = address_of_point(point);
    if (rank_of_address(&reaching->origins, address) == NO_RANK) {
        *until = MIN(*until, end_of_stretch(reaching, point));
        return NULL;
    }
    if (point >= piece->expiry)
        look_up(reaching, piece, address);
    *until = MIN(*until, piece->expiry);
    return piece->latest;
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
        if (pieces.count == MOST_PIECES) {
            note_limit(LIMIT_DEBUG_PIECES);
            break;
        }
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
            list_changes(reaching, &piece);
        }
        array_push(code->arena, &pieces, piece);
    }
    return pieces;
}
