// SSA construction on demand. ssa.h explains the method.
#include "ir/rewrite/ssa.h"

#include "support/sort.h"

#define NONE UINT32_MAX

// An item of one of many lists that share an array.
typedef struct Listed {
    BlockId block;
    ValueId value;
    uint32_t next;
} Listed;

// A block in which a variable gets a value: by a phi at its start, by an assignment, or by both.
typedef struct Site {
    BlockId block;
    ValueId assigned, phi; // NO_VALUE if there is none, or none yet
    uint32_t above;        // the nearest site that strictly dominates it, or NONE
    bool is_join;          // different assignments meet here
} Site;

// From one position in the dominator tree's preorder up to the next stretch, the nearest site.
typedef struct Stretch {
    uint32_t start, site;
} Stretch;

typedef struct SsaVariableInfo {
    const Type *type;
    BlockId home; // see ssa_confine. It starts as the entry block
    uint32_t last_assignment;
    Span stretches; // empty until the first question
} SsaVariableInfo;

struct SsaBuilder {
    Editor *editor;
    const FlowGraph *flow;
    ARRAY(SsaVariableInfo) variables;
    ARRAY(Listed) lists;
    uint32_t *frontiers; // of each block; NULL until they are needed
    uint32_t *site_of;   // each block, for the variable whose sites are being found
    ARRAY(Site) sites;
    ARRAY(Stretch) stretches;
    ARRAY(SortItem) order;
    SsaPhis phis;
    bool is_finished;
};

SsaBuilder *ssa_start(Editor *editor) {
    SsaBuilder *ssa = arena_zeroed(editor->arena, SsaBuilder, 1);
    ssa->editor = editor;
    ssa->flow = edit_find_flow(editor);
    return ssa;
}

SsaVariable ssa_add_variable(SsaBuilder *ssa, const Type *type) {
    array_push(ssa->editor->arena, &ssa->variables,
               (SsaVariableInfo){type, .last_assignment = NONE});
    return ssa->variables.count - 1;
}

void ssa_confine(SsaBuilder *ssa, SsaVariable variable, BlockId home) {
    ssa->variables.items[variable].home = home;
}

static void prepend(SsaBuilder *ssa, uint32_t *list, BlockId block, ValueId value) {
    array_push(ssa->editor->arena, &ssa->lists, (Listed){block, value, *list});
    *list = ssa->lists.count - 1;
}

void ssa_assign(SsaBuilder *ssa, SsaVariable variable, BlockId block, ValueId value) {
    uint32_t *last = &ssa->variables.items[variable].last_assignment;
    if (*last != NONE && ssa->lists.items[*last].block == block)
        ssa->lists.items[*last].value = value;
    else
        prepend(ssa, last, block, value);
}

// ---- Where a variable gets its values ----

// A block is in the frontier of each block from its predecessors up to its dominator, as in Cooper,
// Harvey and Kennedy, "A Simple, Fast Dominance Algorithm".
static void find_frontiers(SsaBuilder *ssa) {
    const FlowGraph *flow = ssa->flow;
    ssa->frontiers = arena_indices(ssa->editor->arena, flow->block_count);
    ssa->site_of = arena_indices(ssa->editor->arena, flow->block_count);
    for (uint32_t position = 0; position < flow->order_count; position++) {
        BlockId join = flow->order[position];
        array_for_each (predecessor, &edit_block(ssa->editor, join)->predecessors) {
            for (BlockId at = predecessor->block; at != flow->blocks[join].dominator;
                 at = flow->blocks[at].dominator) {
                if (ssa->frontiers[at] != NONE &&
                    ssa->lists.items[ssa->frontiers[at]].block == join)
                    break;
                prepend(ssa, &ssa->frontiers[at], join, NO_VALUE);
            }
        }
    }
}

// The variable's sites are those from `first` on.
static Site *site_in(SsaBuilder *ssa, BlockId block, uint32_t first) {
    if (ssa->site_of[block] == NONE || ssa->site_of[block] < first) {
        ssa->site_of[block] = ssa->sites.count;
        array_push(ssa->editor->arena, &ssa->sites, (Site){block, NO_VALUE, NO_VALUE, NONE, false});
    }
    return &ssa->sites.items[ssa->site_of[block]];
}

// The assignments, and then the frontier of each site in turn.
static void find_sites(SsaBuilder *ssa, const SsaVariableInfo *variable) {
    uint32_t first = ssa->sites.count;
    for (uint32_t at = variable->last_assignment; at != NONE; at = ssa->lists.items[at].next)
        site_in(ssa, ssa->lists.items[at].block, first)->assigned = ssa->lists.items[at].value;
    for (uint32_t site = first; site < ssa->sites.count; site++) {
        for (uint32_t at = ssa->frontiers[ssa->sites.items[site].block]; at != NONE;
             at = ssa->lists.items[at].next) {
            BlockId join = ssa->lists.items[at].block;
            if (join != variable->home && flow_dominates(ssa->flow, variable->home, join))
                site_in(ssa, join, first)->is_join = true;
        }
    }
}

// Leaves the subtrees that end at or before a position. `open` is the innermost site so far.
static uint32_t close_sites(SsaBuilder *ssa, uint32_t open, uint32_t position) {
    while (open != NONE) {
        const Site *site = &ssa->sites.items[open];
        uint32_t end = ssa->flow->blocks[site->block].tree_end;
        if (end > position)
            break;
        open = site->above;
        array_push(ssa->editor->arena, &ssa->stretches, (Stretch){end, open});
    }
    return open;
}

// A site's subtree is a range of the preorder, and such ranges nest. They cut it into stretches.
static void find_stretches(SsaBuilder *ssa, SsaVariableInfo *variable) {
    Arena *arena = ssa->editor->arena;
    if (!ssa->frontiers)
        find_frontiers(ssa);
    uint32_t first = ssa->sites.count, open = NONE;
    find_sites(ssa, variable);
    ssa->order.count = 0;
    for (uint32_t site = first; site < ssa->sites.count; site++)
        array_push(arena, &ssa->order,
                   sort_item(ssa->flow->blocks[ssa->sites.items[site].block].tree_start, site));
    sort_items(ssa->order.items, ssa->order.count, arena);
    variable->stretches.first = ssa->stretches.count;
    array_push(arena, &ssa->stretches, (Stretch){0, NONE});
    array_for_each (item, &ssa->order) {
        ssa->sites.items[sort_value(*item)].above = close_sites(ssa, open, sort_key(*item));
        open = sort_value(*item);
        array_push(arena, &ssa->stretches, (Stretch){sort_key(*item), open});
    }
    close_sites(ssa, open, UINT32_MAX);
    variable->stretches.end = ssa->stretches.count;
}

// ---- Questions ----

uint64_t ssa_count_operands(SsaBuilder *ssa, SsaVariable variable) {
    uint32_t first = ssa->sites.count;
    uint64_t count = 0;
    find_stretches(ssa, &ssa->variables.items[variable]);
    for (uint32_t site = first; site < ssa->sites.count; site++)
        if (ssa->sites.items[site].is_join)
            count += edit_block(ssa->editor, ssa->sites.items[site].block)->predecessors.count;
    return count;
}

// The nearest site that dominates the block, or NONE.
static uint32_t site_above(SsaBuilder *ssa, SsaVariable variable, BlockId block) {
    SsaVariableInfo *info = &ssa->variables.items[variable];
    if (info->stretches.end == 0)
        find_stretches(ssa, info);
    uint32_t position = ssa->flow->blocks[block].tree_start;
    uint32_t low = info->stretches.first, high = info->stretches.end;
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        *(ssa->stretches.items[middle].start <= position ? &low : &high) = middle;
    }
    return ssa->stretches.items[low].site;
}

static ValueId phi_at(SsaBuilder *ssa, SsaVariable variable, Site *site) {
    if (site->phi == NO_VALUE && !ssa->is_finished) {
        site->phi = edit_add_phi(ssa->editor, site->block, ssa->variables.items[variable].type);
        array_push(ssa->editor->arena, &ssa->phis, (SsaPhi){variable, site->phi});
    }
    return site->phi;
}

static ValueId value_after(SsaBuilder *ssa, SsaVariable variable, uint32_t site) {
    if (site == NONE)
        return edit_undefined(ssa->editor, ssa->variables.items[variable].type);
    Site *at = &ssa->sites.items[site];
    return at->assigned != NO_VALUE ? at->assigned : phi_at(ssa, variable, at);
}

ValueId ssa_value_at_end(SsaBuilder *ssa, SsaVariable variable, BlockId block) {
    return value_after(ssa, variable, site_above(ssa, variable, block));
}

ValueId ssa_value_at_start(SsaBuilder *ssa, SsaVariable variable, BlockId block) {
    uint32_t site = site_above(ssa, variable, block);
    if (site == NONE || ssa->sites.items[site].block != block)
        return value_after(ssa, variable, site);
    Site *own = &ssa->sites.items[site];
    return own->is_join ? phi_at(ssa, variable, own) : value_after(ssa, variable, own->above);
}

// A phi's operands may ask for more phis, which join the end of the list.
SsaPhis ssa_finish(SsaBuilder *ssa) {
    Editor *editor = ssa->editor;
    for (uint32_t i = 0; i < ssa->phis.count; i++) {
        SsaPhi phi = ssa->phis.items[i];
        const EditBlock *block = edit_block(editor, edit_link(editor, phi.value)->block);
        for (uint32_t k = 0; k < block->predecessors.count; k++)
            edit_set_operand(
                editor, phi.value, k,
                ssa_value_at_end(ssa, phi.variable, block->predecessors.items[k].block));
    }
    ssa->is_finished = true;
    return ssa->phis;
}

// ---- Renaming ----

static ValueId value_in_block(const SsaRenamer *renamer, ValueId value, BlockId block) {
    SsaVariable variable = renamer->variable_of(renamer, value);
    if (variable == NO_VARIABLE)
        return value;
    ValueId assigned = renamer->assigned_before(renamer, value, block);
    return assigned != NO_VALUE ? assigned : ssa_value_at_start(renamer->ssa, variable, block);
}

static ValueId value_leaving(const SsaRenamer *renamer, ValueId value, BlockId block) {
    SsaVariable variable = renamer->variable_of(renamer, value);
    return variable == NO_VARIABLE ? value : ssa_value_at_end(renamer->ssa, variable, block);
}

// A phi reads each of its operands at the end of a predecessor.
void ssa_rename_operands(const SsaRenamer *renamer, ValueId id) {
    Editor *editor = renamer->ssa->editor;
    BlockId block = edit_link(editor, id)->block;
    for (uint32_t i = 0; i < edit_at(editor, id)->operand_count; i++) {
        ValueId value = edit_operand(editor, id, i);
        if (edit_is(editor, id, IR_PHI))
            value = value_leaving(renamer, value,
                                  edit_block(editor, block)->predecessors.items[i].block);
        else
            value = value_in_block(renamer, value, block);
        edit_set_operand(editor, id, i, value);
    }
}

void ssa_rename_records(const SsaRenamer *renamer, ValueId id) {
    const Editor *editor = renamer->ssa->editor;
    for_each_record (editor, index, id) {
        const DebugRecord *record = &editor->function->debug->records.items[index];
        for (uint32_t i = 0; i < record_operand_count(record); i++) {
            ValueId *operand = edit_record_operand(editor, record, i);
            *operand = value_in_block(renamer, *operand, edit_link(editor, id)->block);
        }
    }
}
