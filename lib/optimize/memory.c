// The chain of writers, and the walk up it. memory.h explains them.
#include "optimize/memory.h"

#include "optimize/fold.h"
#include "optimize/program.h"

// Past any of these, a load is taken to read what the writer in hand wrote. That loses only the
// chance to remove this load.
enum {
    MOST_WRITERS_PASSED = 96, // by one load
    MOST_WRITERS_AT_JOIN = 48,
    MOST_SURVEYED = 1024, // instructions between a join and its dominator
};

static void add_link(MemoryChain *memory, ValueId writer, BlockId block) {
    MemoryLink *link = array_add(memory->aliases.optimizer->editor->arena, &memory->links);
    *link = (MemoryLink){memory->current, writer, .block = block};
    link->has_range =
        writer != NO_VALUE && find_written_range(&memory->aliases, writer, &link->range);
    memory->current = memory->links.count - 1;
}

MemoryChain memory_start(const Optimizer *optimizer) {
    Editor *editor = optimizer->editor;
    MemoryChain memory = {
        analyze_aliases(optimizer), .at_end = arena_indices(editor->arena, editor->blocks.count),
        .surveyed_for = arena_zeroed(editor->arena, MemoryVersion, editor->blocks.count)};
    add_link(&memory, NO_VALUE, 0);
    return memory;
}

void memory_enter_block(MemoryChain *memory, BlockId block) {
    const Editor *editor = memory->aliases.optimizer->editor;
    BlockId before = edit_lone_predecessor(editor, block);
    if (before != NO_BLOCK && memory->at_end[before] != UINT32_MAX) {
        memory->current = memory->at_end[before];
    } else if (block != 0) {
        memory->current = memory->at_end[editor->flow.blocks[block].dominator];
        add_link(memory, NO_VALUE, block);
    }
}

void memory_add_writer(MemoryChain *memory, ValueId id) {
    add_link(memory, id, NO_BLOCK);
}

void memory_leave_block(MemoryChain *memory, BlockId block) {
    memory->at_end[block] = memory->current;
}

// ---- Walking ----

// Goes backwards from a join until its dominator, and lists the writers on the way. For the header
// of a loop, that takes in the whole loop.
static void survey(MemoryChain *memory, MemoryVersion version) {
    const Optimizer *optimizer = memory->aliases.optimizer;
    const Editor *editor = optimizer->editor;
    MemoryLink *link = &memory->links.items[version];
    uint32_t seen = 0;
    link->is_surveyed = true;
    link->writers.first = memory->writers.count;
    memory->surveyed_for[editor->flow.blocks[link->block].dominator] = version;
    memory->work.count = 0;
    array_push(editor->arena, &memory->work, link->block);
    while (memory->work.count) {
        const EditBlock *block = edit_block(editor, array_pop(&memory->work));
        array_for_each (predecessor, &block->predecessors) {
            if (memory->surveyed_for[predecessor->block] == version)
                continue;
            memory->surveyed_for[predecessor->block] = version;
            array_push(editor->arena, &memory->work, predecessor->block);
            for_each_in_block (editor, id, predecessor->block) {
                if (effects_of(optimizer, id) & EFFECT_STORES)
                    array_push(editor->arena, &memory->writers, id);
                link->has_too_many =
                    ++seen > MOST_SURVEYED ||
                    memory->writers.count - link->writers.first > MOST_WRITERS_AT_JOIN;
                if (link->has_too_many)
                    return;
            }
        }
    }
    link->writers.end = memory->writers.count;
}

// Takes from the budget for each writer that it asks about.
static bool link_may_write(MemoryChain *memory, MemoryVersion version, const MemoryRange *range,
                           int *budget) {
    const Editor *editor = memory->aliases.optimizer->editor;
    const MemoryLink *link = &memory->links.items[version];
    --*budget;
    if (link->has_range)
        return ranges_may_overlap(&link->range, range);
    if (link->writer != NO_VALUE)
        return may_access(&memory->aliases, link->writer, EFFECT_STORES, range);
    if (!link->is_surveyed)
        survey(memory, version);
    for (uint32_t i = link->writers.first; i < link->writers.end; i++, --*budget) {
        ValueId writer = memory->writers.items[i];
        if (edit_link(editor, writer)->block != NO_BLOCK &&
            may_access(&memory->aliases, writer, EFFECT_STORES, range))
            return true;
    }
    return link->has_too_many;
}

MemoryVersion find_version(MemoryChain *memory, const MemoryRange *range, MemoryVersion from) {
    int budget = MOST_WRITERS_PASSED;
    while (from && budget > 0 && !link_may_write(memory, from, range, &budget))
        from = memory->links.items[from].previous;
    return from;
}

// ---- Values ----

// A constant that the linker may replace by a different one has no known contents.
ValueId load_constant(const Optimizer *optimizer, const MemoryRange *range, const Type *type) {
    const Global *global = range->global;
    if (!optimizer->program || !global || range->base != NO_VALUE || !global->is_constant ||
        global->is_externally_initialized ||
        !has_known_definition(optimizer->compilation->module, global))
        return NO_VALUE;
    Folder folder = edit_folder(optimizer->editor);
    const Constant *constant =
        constant_at(&folder, global->initializer, (uint64_t)range->offset, type);
    return constant ? edit_constant(optimizer->editor, constant) : NO_VALUE;
}

ValueId forward_written_value(MemoryChain *memory, MemoryVersion version, const MemoryRange *range,
                              const Type *type, ValueId before) {
    Editor *editor = memory->aliases.optimizer->editor;
    const MemoryLink *link = &memory->links.items[version];
    if (!link->has_range || !range_covers(&link->range, range))
        return NO_VALUE;
    uint64_t offset = (uint64_t)range->offset - (uint64_t)link->range.offset;
    if (edit_is(editor, link->writer, IR_STORE)) {
        ValueId value = edit_operand(editor, link->writer, 0);
        const Type *stored = edit_type(editor, value);
        if (stored == type)
            return value;
        return is_plain_bytes(stored) && is_plain_bytes(type)
                   ? emit_extraction(editor, before, value, offset, type)
                   : NO_VALUE;
    }
    ValueId source = edit_operand(editor, link->writer, BLOCK_SOURCE);
    if (fills_memory(intrinsic_of(editor, link->writer)))
        return is_number_equal_to(editor, source, 0) ? edit_zero(editor, type) : NO_VALUE;
    MemoryRange copied = range_at(&memory->aliases, source, range->size);
    copied.offset = (int64_t)((uint64_t)copied.offset + offset);
    return load_constant(memory->aliases.optimizer, &copied, type);
}
