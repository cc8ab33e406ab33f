// Dead code elimination (DCE), and dead store elimination (DSE).
//
// An instruction is live if it has an effect or a live one uses it, so a cycle of phis that only
// feed each other is dead too. A store is dead if nothing ever reads its alloca, or if its block
// overwrites the bytes before anything can read them.
#include "optimize/stale_memory.h"

enum { MOST_OVERWRITTEN = 16 }; // ranges that are remembered at once

// The ranges that the rest of a block overwrites or ends the life of, before it reads them.
typedef struct Overwritten {
    MemoryRange ranges[MOST_OVERWRITTEN];
    ValueId writers[MOST_OVERWRITTEN];
    uint32_t count;
} Overwritten;

// NO_VALUE if there is none.
static ValueId find_overwriter(const Overwritten *overwritten, const MemoryRange *range) {
    for (uint32_t i = 0; i < overwritten->count; i++)
        if (range_covers(&overwritten->ranges[i], range))
            return overwritten->writers[i];
    return NO_VALUE;
}

// If control may leave at the instruction, then someone else may read any range.
static void forget_what_is_read(const AliasAnalysis *aliases, Overwritten *overwritten, ValueId id,
                                unsigned effects) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < overwritten->count && !(effects & (EFFECT_UNWINDS | EFFECT_MAY_STOP));
         i++) {
        if (may_access(aliases, id, EFFECT_LOADS, &overwritten->ranges[i]))
            continue;
        overwritten->writers[kept] = overwritten->writers[i];
        overwritten->ranges[kept++] = overwritten->ranges[i];
    }
    overwritten->count = kept;
}

// Storing an undefined value may as well leave the old one.
static bool remove_dead_stores(const AliasAnalysis *aliases, DeclaredVariables *declared,
                               BlockId block) {
    Editor *editor = aliases->optimizer->editor;
    Overwritten overwritten;
    overwritten.count = 0;
    bool has_changed = false;
    for (ValueId id = edit_block(editor, block)->last, previous; id != NO_VALUE; id = previous) {
        previous = edit_link(editor, id)->previous;
        unsigned effects = effects_of(aliases->optimizer, id);
        MemoryRange range;
        if ((effects & EFFECT_STORES) && !ir_opcode_is_terminator(edit_at(editor, id)->opcode) &&
            find_written_range(aliases, id, &range)) {
            ValueId overwriter = find_overwriter(&overwritten, &range);
            if (overwriter != NO_VALUE && !marks_lifetime(intrinsic_of(editor, id))) {
                record_stale_memory(editor, declared, &range, id);
                if (!marks_lifetime(intrinsic_of(editor, overwriter)))
                    record_fresh_memory(editor, declared, &range, overwriter);
            }
            if (overwriter != NO_VALUE || is_never_read(aliases, &range) ||
                (edit_is(editor, id, IR_STORE) &&
                 is_undefined(editor, edit_operand(editor, id, 0)))) {
                edit_erase(editor, id);
                has_changed = true;
                continue;
            }
            if (intrinsic_of(editor, id) == INTRINSIC_LIFETIME_END &&
                !value_is_constant(range.base) && range.offset == 0)
                range.size = static_alloca_size(editor, range.base);
            range.tag = NULL; // an earlier store may be of another type, and be read as that
            if (overwritten.count < MOST_OVERWRITTEN) {
                overwritten.writers[overwritten.count] = id;
                overwritten.ranges[overwritten.count++] = range;
            }
        }
        if (effects & ~EFFECT_STORES)
            forget_what_is_read(aliases, &overwritten, id, effects);
    }
    return has_changed;
}

// A statepoint's results are part of it.
static bool must_stay(const Optimizer *optimizer, ValueId id) {
    const Editor *editor = optimizer->editor;
    IrOpcode opcode = edit_at(editor, id)->opcode;
    Intrinsic intrinsic = intrinsic_of(editor, id);
    return ir_opcode_is_terminator(opcode) || opcode == IR_LANDINGPAD ||
           intrinsic == INTRINSIC_EXPERIMENTAL_GC_RESULT ||
           intrinsic == INTRINSIC_EXPERIMENTAL_GC_RELOCATE ||
           (effects_of(optimizer, id) & (EFFECT_STORES | EFFECT_UNWINDS | EFFECT_MAY_STOP));
}

static const bool *find_live_values(const Optimizer *optimizer) {
    const Editor *editor = optimizer->editor;
    bool *is_live = arena_zeroed(editor->arena, bool, editor->links.count);
    ValueId *work = arena_new(editor->arena, ValueId, editor->links.count), *top = work;
    for (BlockId block = 0; block < editor->blocks.count; block++)
        for_each_in_block (editor, id, block)
            if ((is_live[id] = must_stay(optimizer, id)))
                *top++ = id;
    while (top != work) {
        ValueId user = *--top;
        const ValueId *operands = edit_operands(editor, user);
        for (uint32_t i = 0; i < edit_at(editor, user)->operand_count; i++) {
            if (!value_is_constant(operands[i]) && !is_live[operands[i]]) {
                is_live[operands[i]] = true;
                *top++ = operands[i];
            }
        }
    }
    return is_live;
}

bool remove_dead_code(Optimizer *optimizer) {
    Editor *editor = optimizer->editor;
    AliasAnalysis aliases = analyze_aliases(optimizer);
    DeclaredVariables declared = {0};
    bool has_changed = false;
    for (BlockId block = 0; block < editor->blocks.count; block++)
        has_changed |= remove_dead_stores(&aliases, &declared, block);
    const bool *is_live = find_live_values(optimizer);
    for (BlockId block = 0; block < editor->blocks.count; block++) {
        for_each_in_block (editor, id, block) {
            if (!is_live[id])
                edit_erase(editor, id);
            has_changed |= !is_live[id];
        }
    }
    if (has_changed)
        edit_salvage_records(editor);
    return has_changed;
}
