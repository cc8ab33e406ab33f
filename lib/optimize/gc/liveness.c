// Which references are live across each site.
//
// Each value is taken on its own, and a search goes back from its uses to its definition, as in
// Brandner, Boissinot, Darte, Dupont de Dinechin and Rastello, "Computing Liveness Sets for
// SSA-Form Programs" (2011). Sites are numbered in order, so a place in a block is just the number
// of sites before it, and the search never looks at an instruction. It also leaps over any acyclic
// region that has no site.
#include "optimize/gc/statepoints.h"

#define NONE UINT32_MAX

typedef struct Use {
    BlockId block;
    uint32_t sites_before;
    uint32_t next; // of the same value, or NONE
} Use;

typedef struct BlockSites {
    uint32_t first, end;
    BlockId
        quiet_since; // a dominator from whose end no path to this block meets a site; or NO_BLOCK
    ValueId visitor; // the latest value whose search came here
    uint32_t done;   // up to which site that value is known to be live
} BlockSites;

typedef struct Liveness {
    Inserter *inserter;
    Kind kind;
    BlockSites *blocks;
    uint32_t *sites_before; // the place just after each value's definition
    uint32_t *last_use;     // of each value
    ARRAY(Use) uses;
    IndexArray work; // blocks at whose ends the value is live
} Liveness;

// ---- Uses ----

// A value that cannot be relocated is followed with the derived pointers, only to be refused.
static bool is_followed(const Liveness *liveness, ValueId value) {
    const Inserter *inserter = liveness->inserter;
    if (value_is_constant(value))
        return false;
    const Type *type = edit_type(inserter->editor, value);
    if (!type_is_reference(type))
        return liveness->kind == DERIVED_POINTERS &&
               (has_mark(inserter, value, MARK_RAW) || type_holds_references(type));
    return is_base(inserter, value) == (liveness->kind == BASE_POINTERS) &&
           value_may_move(inserter->editor->function, value);
}

static void add_use(Liveness *liveness, ValueId value, BlockId block, uint32_t sites_before) {
    if (!is_followed(liveness, value))
        return;
    array_push(liveness->inserter->editor->arena, &liveness->uses,
               (Use){block, sites_before, liveness->last_use[value]});
    liveness->last_use[value] = liveness->uses.count - 1;
}

// The runtime reads the deopt state during the call, perhaps after a collection. So it counts as
// used after the site. A call of deoptimize is no site, and takes each reference for a base.
static void add_operands(Liveness *liveness, ValueId id, uint32_t sites_before) {
    const Editor *editor = liveness->inserter->editor;
    const Instruction *user = edit_at(editor, id);
    BlockId block = edit_link(editor, id)->block;
    const OperandBundle *state =
        ir_opcode_is_call(user->opcode) ? call_find_bundle(user->call, "deopt") : NULL;
    bool is_site = liveness->sites_before[id] != sites_before;
    for (uint32_t k = 0; k < user->operand_count; k++) {
        ValueId operand = edit_operand(editor, id, k);
        if (user->opcode == IR_PHI) {
            BlockId from = edit_block(editor, block)->predecessors.items[k].block;
            add_use(liveness, operand, from, NONE);
            continue;
        }
        bool is_state = state && k - state->first_operand < state->operand_count;
        if (is_state && !is_site && liveness->kind == DERIVED_POINTERS &&
            is_followed(liveness, operand))
            refuse(editor, id, "the state of this call can hold only references that are bases");
        add_use(liveness, operand, block, is_state ? liveness->sites_before[id] : sites_before);
    }
}

// The base of a pointer that is live across a site is relocated there too, even if nothing uses it
// afterwards, since a second collection during the same call needs it again.
static void find_uses(Liveness *liveness) {
    const Inserter *inserter = liveness->inserter;
    const Editor *editor = inserter->editor;
    uint32_t next = 0;
    for (uint32_t position = 0; position < editor->flow.order_count; position++) {
        BlockId block = editor->flow.order[position];
        uint32_t first = next;
        for_each_in_block (editor, id, block) {
            bool is_site = next < inserter->sites.count && inserter->sites.items[next].call == id;
            liveness->sites_before[id] = next + is_site;
            add_operands(liveness, id, next);
            if (!is_site)
                continue;
            array_for_each (live, &inserter->sites.items[next].live)
                add_use(liveness, live->base, block, next + 1);
            next++;
        }
        liveness->blocks[block] = (BlockSites){first, next, NO_BLOCK, NO_VALUE, 0};
    }
}

// ---- Regions without sites ----

// The same as quiet_since, but for the paths to the block's end.
static BlockId quiet_until_end(const Liveness *liveness, BlockId block) {
    const BlockSites *sites = &liveness->blocks[block];
    return sites->first == sites->end && sites->quiet_since != NO_BLOCK ? sites->quiet_since
                                                                        : block;
}

// The source of a back-edge has not been seen yet, and so is taken not to be quiet.
static void find_quiet_regions(Liveness *liveness) {
    const Editor *editor = liveness->inserter->editor;
    const FlowGraph *flow = &editor->flow;
    for (uint32_t position = 1; position < flow->order_count; position++) {
        BlockId block = flow->order[position], dominator = flow->blocks[block].dominator;
        bool is_quiet = true;
        array_for_each (from, &edit_block(editor, block)->predecessors)
            is_quiet &= flow_dominates(flow, quiet_until_end(liveness, from->block), dominator);
        if (is_quiet)
            liveness->blocks[block].quiet_since = quiet_until_end(liveness, dominator);
    }
}

// ---- The search ----

static void add_live_value(const Inserter *inserter, Site *site, ValueId value) {
    const Editor *editor = inserter->editor;
    if (has_mark(inserter, value, MARK_RAW))
        refuse(editor, site->call,
               "a pointer that was cast from a reference is live across this call, which may move "
               "its object; cast it again afterwards");
    if (type_is_aggregate(edit_type(editor, value)))
        refuse(editor, site->call,
               "an aggregate that holds references is live across this call, but is too large to "
               "relocate or is in the deopt state; use its members one by one");
    if (intrinsic_at(editor, site->call) != INTRINSIC_EXPERIMENTAL_GC_STATEPOINT)
        refuse(editor, site->call,
               "a reference is live across this call, which may return again after a collection; "
               "keep the reference in an alloca");
    array_push(editor->arena, &site->live, (LiveValue){value, value});
}

// The value is live in the block up to the site `end`, or to the block's end if that is NONE.
static void extend_to(Liveness *liveness, ValueId value, BlockId block, uint32_t end) {
    Inserter *inserter = liveness->inserter;
    const Editor *editor = inserter->editor;
    BlockSites *sites = &liveness->blocks[block];
    BlockId home = edit_link(editor, value)->block;
    if (sites->visitor != value) {
        sites->visitor = value;
        sites->done = block == home ? liveness->sites_before[value] : sites->first;
        if (block != home && sites->quiet_since == NO_BLOCK) {
            array_for_each (from, &edit_block(editor, block)->predecessors)
                array_push(editor->arena, &liveness->work, from->block);
        } else if (block != home && flow_dominates(&editor->flow, home, sites->quiet_since)) {
            array_push(editor->arena, &liveness->work, sites->quiet_since);
        }
    }
    for (; sites->done < MIN(end, sites->end); sites->done++)
        add_live_value(inserter, &inserter->sites.items[sites->done], value);
}

void find_live_values(Inserter *inserter, Kind kind) {
    const Editor *editor = inserter->editor;
    uint32_t count = editor->links.count;
    Liveness liveness = {inserter, kind, arena_new(editor->arena, BlockSites, editor->blocks.count),
                         arena_zeroed(editor->arena, uint32_t, count),
                         .last_use = arena_indices(editor->arena, count)};
    find_uses(&liveness);
    find_quiet_regions(&liveness);
    for (ValueId value = 0; value < count; value++) {
        for (uint32_t at = liveness.last_use[value]; at != NONE; at = liveness.uses.items[at].next)
            extend_to(&liveness, value, liveness.uses.items[at].block,
                      liveness.uses.items[at].sites_before);
        while (liveness.work.count)
            extend_to(&liveness, value, array_pop(&liveness.work), NONE);
    }
}
