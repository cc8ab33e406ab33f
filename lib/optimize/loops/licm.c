// Loop-invariant code motion (LICM), and scalar promotion.
//
// A load, a call or a division that gives the same value in each iteration moves to the preheader,
// with whatever it is computed from. Other arithmetic is left to schedule/cse_licm.c, which knows
// how many registers there are. What could trap moves only if it is *sure to run*: every path from
// the header comes to it before it can leave the loop, go round any loop, unwind or stop.
//
// Scalar promotion keeps a place in memory in a register while the loop runs, and stores it on the
// way out. One of the loop's stores to the place must be sure to run, so no path gains a store that
// another thread could notice. Nothing else in the loop may touch the place, unwind or synchronise.
// The accesses are just pointed at a new alloca, for SROA to turn into values.
#include "ir/tbaa.h"
#include "optimize/loops/loops.h"
#include "optimize/stale_memory.h"

enum {
    MOST_WRITERS = 64,  // in a loop that loads are hoisted from
    MOST_READERS = 128, // in a loop that has places promoted
    MOST_EXITS = 8,     // likewise, since each gets a store
};

// An instruction that reads or writes memory.
typedef struct Access {
    ValueId id;
    bool has_range; // it is a plain load or store
    bool is_promoted;
    MemoryRange range;
} Access;

typedef ARRAY(Access) Accesses;

typedef struct Promotion {
    const Loop *loop;
    ValueId store; // that is sure to run
    Span accesses; // in Hoister.promoted
    MemoryRange place;
} Promotion;

typedef struct Hoister {
    const Optimizer *optimizer;
    Editor *editor;
    AliasAnalysis aliases;
    BlockId *invariant_in, *wanted_before; // of each value: the last loop that marked it so
    ARRAY(Promotion) promotions;
    IndexArray promoted;
    DeclaredVariables declared;

    // Of the loop in hand. A list stops growing once it is over its limit.
    const Loop *loop;
    Accesses writers, readers;
    bool allows_promotion;
    IndexArray invariants; // each after its operands
} Hoister;

// ---- What the loop does to memory ----

// Polls are added later, and a collector may then run between any two iterations.
static bool gets_polls(const Hoister *hoister) {
    const Compilation *compilation = hoister->optimizer->compilation;
    return compilation->module->poll_function &&
           gets_statepoints(compilation->options, hoister->editor->function->global);
}

static void note_access(Hoister *hoister, ValueId id, Accesses *list, uint32_t limit) {
    const Instruction *instruction = edit_at(hoister->editor, id);
    if (list->count > limit)
        return;
    Access access = {id, .has_range =
                             (instruction->opcode == IR_LOAD || instruction->opcode == IR_STORE) &&
                             is_plain_access(instruction)};
    if (access.has_range)
        access.range = range_of_access(&hoister->aliases, id);
    array_push(hoister->editor->arena, list, access);
}

// Whether the ways out are few, and a block can be put on each.
static bool has_plain_exits(const Editor *editor, const Loop *loop) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < loop->block_count; i++) {
        const EditBlock *block = edit_block(editor, loop->blocks[i]);
        if (!edit_is(editor, block->last, IR_BR) && !edit_is(editor, block->last, IR_SWITCH))
            return false;
        array_for_each (edge, &block->successors)
            count += !loop_contains(editor, loop, edge->block);
    }
    return count > 0 && count <= MOST_EXITS;
}

static void survey_loop(Hoister *hoister) {
    unsigned all_effects = 0;
    hoister->writers.count = hoister->readers.count = 0;
    for_each_in_loop (hoister->editor, id, hoister->loop) {
        unsigned effects = effects_of(hoister->optimizer, id);
        if (effects & EFFECT_STORES)
            note_access(hoister, id, &hoister->writers, MOST_WRITERS);
        else if (effects & EFFECT_LOADS)
            note_access(hoister, id, &hoister->readers, MOST_READERS);
        all_effects |= effects;
    }
    hoister->allows_promotion = !(all_effects & (EFFECT_UNWINDS | EFFECT_MAY_STOP)) &&
                                hoister->writers.count <= MOST_WRITERS &&
                                hoister->readers.count <= MOST_READERS &&
                                has_plain_exits(hoister->editor, hoister->loop);
}

static bool touches(const Hoister *hoister, const Access *access, Effect effect,
                    const MemoryRange *range) {
    return access->has_range ? ranges_may_overlap(&access->range, range)
                             : may_access(&hoister->aliases, access->id, effect, range);
}

// The range's address is invariant, so a writer with the same base has the same value of it.
static bool may_be_written(const Hoister *hoister, const MemoryRange *range) {
    if (hoister->writers.count > MOST_WRITERS)
        return true;
    array_for_each (writer, &hoister->writers)
        if (touches(hoister, writer, EFFECT_STORES, range))
            return true;
    return false;
}

// ---- Scalar promotion ----

static const Type *accessed_type(const Editor *editor, ValueId id) {
    return edit_type(editor, edit_is(editor, id, IR_STORE) ? edit_operand(editor, id, 0) : id);
}

static bool is_access_of(const Editor *editor, const Access *access, const MemoryRange *place,
                         const Type *type) {
    return access->has_range && range_covers(place, &access->range) &&
           accessed_type(editor, access->id) == type;
}

// Each access must be of just that place and type, or be sure to miss it. The place gets a tag that
// suits all of the first kind. A reference must be stored before the next poll, since a write
// barrier may have told the collector of it.
static bool plan_promotion(Hoister *hoister, ValueId store) {
    const Editor *editor = hoister->editor;
    const Type *type = accessed_type(editor, store);
    MemoryRange place = range_of_access(&hoister->aliases, store);
    Accesses *lists[] = {&hoister->writers, &hoister->readers};
    if (type_is_aggregate(type) || type->is_scalable ||
        (is_special_pointer(type) && gets_polls(hoister)))
        return false;
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        array_for_each (access, lists[i])
            if (is_access_of(editor, access, &place, type) && access->range.tag != place.tag)
                place.tag = access_tags_merge(place.tag, access->range.tag);
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        array_for_each (access, lists[i])
            if (is_access_of(editor, access, &place, type)
                    ? access->is_promoted
                    : touches(hoister, access, EFFECT_STORES, &place) ||
                          touches(hoister, access, EFFECT_LOADS, &place))
                return false;
    Promotion promotion = {hoister->loop, store, {.first = hoister->promoted.count}, place};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        array_for_each (access, lists[i]) {
            if (!is_access_of(editor, access, &place, type))
                continue;
            access->is_promoted = true;
            array_push(editor->arena, &hoister->promoted, access->id);
        }
    }
    promotion.accesses.end = hoister->promoted.count;
    array_push(editor->arena, &hoister->promotions, promotion);
    return true;
}

// Copies the promoted place at the end of a block. Gives the store.
static ValueId copy_place(Editor *editor, const Promotion *promotion, BlockId block, ValueId to,
                          ValueId from) {
    ValueId before = edit_block(editor, block)->last;
    unsigned alignment_log2 = edit_at(editor, promotion->store)->alignment_log2;
    ValueId value =
        emit_load(editor, before, accessed_type(editor, promotion->store), from, 0, alignment_log2);
    emit_store(editor, before, value, to, 0, alignment_log2);
    ValueId store = edit_link(editor, before)->previous;
    edit_at(editor, value)->access_tag = edit_at(editor, store)->access_tag = promotion->place.tag;
    return store;
}

static ValueId add_alloca(Editor *editor, const Type *type) {
    ValueId first = edit_block(editor, 0)->first;
    Location location = edit_at(editor, first)->location;
    ValueId id =
        edit_create(editor,
                    (Instruction){type_pointer(editor->types, 0, location), .element_type = type,
                                  .operand_count = 1, .location = location,
                                  .debug_location = NO_POSITION, .opcode = IR_ALLOCA},
                    &(ValueId){edit_scalar(editor, edit_integer_type(editor, 32), 1)});
    edit_insert_before(editor, id, first);
    return id;
}

// If an outer loop has promoted the place already, then its memory stays stale until that one ends.
static void promote(Hoister *hoister, const Promotion *promotion) {
    Editor *editor = hoister->editor;
    const Loop *loop = promotion->loop;
    ValueId address = edit_operand(editor, promotion->store, 1);
    bool is_outermost = value_is_constant(address) || address < hoister->aliases.value_count;
    ValueId local = add_alloca(editor, accessed_type(editor, promotion->store));
    for (uint32_t i = promotion->accesses.first; i < promotion->accesses.end; i++) {
        ValueId id = hoister->promoted.items[i];
        edit_set_operand(editor, id, edit_is(editor, id, IR_STORE), local);
        edit_link(editor, id)->assignment = 0;
        if (is_outermost && edit_is(editor, id, IR_STORE))
            record_stale_memory(editor, &hoister->declared, &promotion->place, id);
        edit_at(editor, local)->alignment_log2 =
            MAX(edit_at(editor, local)->alignment_log2, edit_at(editor, id)->alignment_log2);
    }
    copy_place(editor, promotion, loop->preheader, local, address);
    const FlowGraph *flow = &editor->flow;
    for (uint32_t i = 0; i < loop->block_count; i++) {
        BlockId block = loop->blocks[i];
        for (uint32_t edge = 0; edge < edit_block(editor, block)->successors.count; edge++) {
            if (loop_contains(editor, loop, flow->edge_targets[flow->first_edge[block] + edge]))
                continue;
            ValueId store =
                copy_place(editor, promotion, edit_split_edge(editor, block, edge), address, local);
            if (is_outermost)
                record_fresh_memory(editor, &hoister->declared, &promotion->place, store);
        }
    }
}

// ---- Hoisting ----

static bool is_invariant(const Hoister *hoister, ValueId value) {
    return !is_defined_in(hoister->editor, hoister->loop, value) ||
           hoister->invariant_in[value] == hoister->loop->header;
}

static void want(const Hoister *hoister, ValueId value) {
    if (!value_is_constant(value))
        hoister->wanted_before[value] = hoister->loop->header;
}

// Such as strlen, in a loop that writes nothing. A poll may move an object whose address the call
// gives.
static bool is_unchanging_call(const Hoister *hoister, ValueId id) {
    const Type *type = edit_type(hoister->editor, id);
    return hoister->writers.count == 0 && type->kind != TYPE_VOID && type->kind != TYPE_TOKEN &&
           !is_special_pointer(type) && !gets_polls(hoister) &&
           (effects_of(hoister->optimizer, id) & ~EFFECT_BEYOND_ARGUMENTS) == EFFECT_LOADS;
}

static bool can_hoist(const Hoister *hoister, ValueId id, bool is_sure_to_run) {
    const Editor *editor = hoister->editor;
    const Instruction *instruction = edit_at(editor, id);
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (!is_invariant(hoister, edit_operand(editor, id, i)))
            return false;
    if (instruction->opcode == IR_LOAD && is_plain_access(instruction)) {
        MemoryRange range = range_of_access(&hoister->aliases, id);
        return (is_sure_to_run ||
                is_dereferenceable(&hoister->aliases, &range, instruction->alignment_log2)) &&
               !may_be_written(hoister, &range);
    }
    if (!is_sure_to_run)
        return can_speculate(hoister->optimizer, id);
    return is_pure(hoister->optimizer, id) ||
           (instruction->opcode == IR_CALL && is_unchanging_call(hoister, id));
}

static bool is_worth_hoisting(IrOpcode opcode) {
    return opcode == IR_LOAD || opcode == IR_CALL || (opcode >= IR_UDIV && opcode <= IR_SREM) ||
           opcode == IR_FDIV;
}

static void examine(Hoister *hoister, ValueId id, bool is_sure_to_run) {
    const Editor *editor = hoister->editor;
    if (can_hoist(hoister, id, is_sure_to_run)) {
        hoister->invariant_in[id] = hoister->loop->header;
        array_push(editor->arena, &hoister->invariants, id);
        if (is_worth_hoisting(edit_at(editor, id)->opcode))
            want(hoister, id);
    } else if (is_sure_to_run && hoister->allows_promotion && edit_is(editor, id, IR_STORE) &&
               is_invariant(hoister, edit_operand(editor, id, 1)) && plan_promotion(hoister, id)) {
        want(hoister, edit_operand(editor, id, 1));
    }
}

// A block is sure to run if no edge from those before it leads past it, backwards or out. The
// blocks of inner loops have had their turn.
static void find_invariants(Hoister *hoister) {
    const Editor *editor = hoister->editor;
    const Loop *loop = hoister->loop;
    const FlowBlock *blocks = editor->flow.blocks;
    uint32_t furthest = 0; // position that such an edge leads to
    hoister->invariants.count = 0;
    for (uint32_t i = 0; i < loop->block_count; i++) {
        BlockId block = loop->blocks[i];
        uint32_t position = blocks[block].position;
        if (blocks[block].loop != loop->header) {
            furthest = UINT32_MAX;
            continue;
        }
        for_each_in_block (editor, id, block) {
            examine(hoister, id, furthest <= position);
            if (effects_of(hoister->optimizer, id) & (EFFECT_UNWINDS | EFFECT_MAY_STOP))
                furthest = UINT32_MAX;
        }
        array_for_each (edge, &edit_block(editor, block)->successors) {
            uint32_t target = blocks[edge->block].position;
            furthest = target > position ? MAX(furthest, target) : UINT32_MAX;
        }
    }
}

static bool hoist_what_is_wanted(const Hoister *hoister) {
    Editor *editor = hoister->editor;
    const Loop *loop = hoister->loop;
    bool has_changed = false;
    for (uint32_t i = hoister->invariants.count; i-- > 0;) {
        ValueId id = hoister->invariants.items[i];
        if (hoister->wanted_before[id] == loop->header)
            for (uint32_t k = 0; k < edit_at(editor, id)->operand_count; k++)
                want(hoister, edit_operand(editor, id, k));
    }
    array_for_each (id, &hoister->invariants) {
        if (hoister->wanted_before[*id] != loop->header)
            continue;
        edit_move_before(editor, *id, edit_block(editor, loop->preheader)->last);
        has_changed = true;
    }
    return has_changed;
}

// Inner loops go first, so that what leaves one may go on to leave the next. Promotion adds blocks,
// so it waits until the end, and takes outer loops first: an inner loop that promotes the same
// place then copies it from the outer one's alloca.
bool hoist_invariants(Optimizer *optimizer) {
    Editor *editor = optimizer->editor;
    Loops loops = find_loops(editor);
    if (loops.count == 0)
        return false;
    Hoister hoister = {optimizer, editor, analyze_aliases(optimizer),
                       arena_indices(editor->arena, editor->links.count),
                       .wanted_before = arena_indices(editor->arena, editor->links.count)};
    bool has_changed = false;
    for (uint32_t i = loops.count; i-- > 0;) {
        hoister.loop = &loops.items[i];
        survey_loop(&hoister);
        find_invariants(&hoister);
        has_changed |= hoist_what_is_wanted(&hoister);
    }
    for (uint32_t i = hoister.promotions.count; i-- > 0;)
        promote(&hoister, &hoister.promotions.items[i]);
    return has_changed || hoister.promotions.count;
}
