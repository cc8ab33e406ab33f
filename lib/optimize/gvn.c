// Global value numbering (GVN), by a walk down the dominator tree with a hash table, as in Briggs,
// Cooper and Simpson, "Value Numbering" (1997).
//
// Each instruction is folded, and then looked up. If an equal one dominates it, that one takes its
// place. A load counts as equal to another that reads the same version of memory (memory.h). A
// branch on a constant becomes a jump on the spot, so that the phis further down see only the edges
// that remain. And where only one edge of a branch leads, its condition is known.
#include "optimize/fold.h"
#include "optimize/memory.h"

enum {
    MOST_FOLDS = 4,        // in a row, of one instruction
    WIDEST_MERGED_PHI = 4, // in operands, of a phi that is looked up, or made for a load
    DEEPEST_CONDITION = 4, // of the `and`s and `or`s from which facts are taken
    LIKELY_WEIGHT = 2000,  // against 1, of the edge that llvm.expect names
};

// An instruction, or what a load would give.
typedef struct Entry {
    ValueId value; // NO_VALUE if the slot is empty
    uint32_t hash;
    BlockId block; // from which the value is available

    // For a load; `type` is NULL for anything else.
    const Type *type;
    const Global *global;
    ValueId base;
    MemoryVersion version;
    int64_t offset;
} Entry;

// A value is a constant in the blocks that one block dominates.
typedef struct Fact {
    ValueId constant; // NO_VALUE if there is no fact
    BlockId block;
} Fact;

typedef struct Numberer {
    Optimizer *optimizer;
    Editor *editor;
    const FlowGraph *flow; // as it was at the start. Removing edges leaves its dominators true
    BlockId block;
    MemoryChain memory;
    Entry *entries;
    uint32_t mask, entry_count;
    Fact *facts;
    uint32_t fact_count;
    bool has_changed;
} Numberer;

// ---- The table ----

static uint32_t finish_hash(uint64_t hash) {
    return (uint32_t)(hash_word(hash, hash >> 32) >> 32);
}

static bool commutes(const Instruction *instruction) {
    IrOpcode opcode = instruction->opcode;
    return opcode == IR_ADD || opcode == IR_MUL || (opcode >= IR_AND && opcode <= IR_XOR) ||
           (opcode == IR_ICMP && int_predicate_is_equality(instruction->variant));
}

// A compare hashes as its inverse does, so that one lookup finds either.
static uint32_t hash_instruction(const Editor *editor, ValueId id) {
    const Instruction *instruction = edit_at(editor, id);
    const ValueId *operands = edit_operands(editor, id);
    uint64_t hash = hash_word((uintptr_t)instruction->type,
                              instruction->opcode << 8 | instruction->variant >> 1);
    if (commutes(instruction))
        return finish_hash(hash_word(hash_word(hash, MIN(operands[0], operands[1])),
                                     MAX(operands[0], operands[1])));
    if (instruction->opcode == IR_PHI)
        hash = hash_word(hash, edit_link(editor, id)->block);
    if (instruction->opcode == IR_EXTRACTVALUE || instruction->opcode == IR_INSERTVALUE)
        hash = hash_word(hash, instruction->path->offset);
    for (uint32_t i = 0; instruction->opcode == IR_SHUFFLEVECTOR && i < instruction->type->count;
         i++)
        hash = hash_word(hash, (uint64_t)instruction->mask[i]);
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        hash = hash_word(hash, operands[i]);
    return finish_hash(hash);
}

static bool have_same_details(const Editor *editor, ValueId first, ValueId second) {
    const Instruction *a = edit_at(editor, first), *b = edit_at(editor, second);
    switch (a->opcode) {
    case IR_GETELEMENTPTR: return a->element_type == b->element_type;
    case IR_SHUFFLEVECTOR: return memcmp(a->mask, b->mask, a->type->count * sizeof *a->mask) == 0;
    case IR_EXTRACTVALUE:
    case IR_INSERTVALUE:
        return a->path->index_count == b->path->index_count &&
               memcmp(a->path->indices, b->path->indices,
                      a->path->index_count * sizeof(uint32_t)) == 0;
    case IR_PHI: return edit_link(editor, first)->block == edit_link(editor, second)->block;
    case IR_CALL:
        return a->call->function_type == b->call->function_type &&
               a->call->convention == b->call->convention;
    default: return true;
    }
}

static bool computes_the_same(const Editor *editor, ValueId first, ValueId second) {
    const Instruction *a = edit_at(editor, first), *b = edit_at(editor, second);
    if (a->opcode != b->opcode || a->type != b->type || a->variant != b->variant ||
        a->operand_count != b->operand_count || !have_same_details(editor, first, second))
        return false;
    const ValueId *left = edit_operands(editor, first), *right = edit_operands(editor, second);
    return memcmp(left, right, a->operand_count * sizeof *left) == 0 ||
           (commutes(a) && left[0] == right[1] && left[1] == right[0]);
}

// The slot of an equal entry, or an empty one.
static Entry *find_slot(const Numberer *numberer, const Entry *key) {
    for (uint32_t at = key->hash;; at++) {
        Entry *entry = &numberer->entries[at & numberer->mask];
        if (entry->value == NO_VALUE)
            return entry;
        if (entry->hash != key->hash || entry->type != key->type)
            continue;
        if (key->type ? entry->base == key->base && entry->global == key->global &&
                            entry->offset == key->offset && entry->version == key->version
                      : computes_the_same(numberer->editor, entry->value, key->value))
            return entry;
    }
}

static void make_table(Numberer *numberer, uint32_t capacity) {
    const Entry *old = numberer->entries;
    uint32_t old_count = old ? numberer->mask + 1 : 0;
    numberer->entries = arena_new(numberer->editor->arena, Entry, capacity);
    numberer->mask = capacity - 1;
    for (uint32_t i = 0; i < capacity; i++)
        numberer->entries[i].value = NO_VALUE;
    for (uint32_t i = 0; i < old_count; i++) {
        uint32_t at = old[i].hash;
        while (old[i].value != NO_VALUE && numberer->entries[at & numberer->mask].value != NO_VALUE)
            at++;
        if (old[i].value != NO_VALUE)
            numberer->entries[at & numberer->mask] = old[i];
    }
}

// The value of an equal entry that is available at the end of a block, or NO_VALUE.
static ValueId look_up(const Numberer *numberer, const Entry *key, BlockId block) {
    const Entry *entry = find_slot(numberer, key);
    bool is_available =
        entry->value != NO_VALUE && flow_dominates(numberer->flow, entry->block, block);
    return is_available ? edit_resolve(numberer->editor, entry->value) : NO_VALUE;
}

// An equal entry that is overwritten does not dominate this block, nor any that is yet to come.
static void enter(Numberer *numberer, Entry entry) {
    if (2 * numberer->entry_count > numberer->mask)
        make_table(numberer, 4 * (numberer->mask + 1));
    Entry *slot = find_slot(numberer, &entry);
    numberer->entry_count += slot->value == NO_VALUE;
    entry.block = numberer->block;
    *slot = entry;
}

// ---- Facts ----

static ValueId apply_fact(const Numberer *numberer, ValueId value, BlockId block) {
    if (value >= numberer->fact_count || numberer->facts[value].constant == NO_VALUE)
        return value;
    return flow_dominates(numberer->flow, numberer->facts[value].block, block)
               ? numberer->facts[value].constant
               : value;
}

// A pointer that equals another need not point into the same object, so only null is put in its
// place.
static void learn(Numberer *numberer, ValueId value, ValueId constant, unsigned depth) {
    const Editor *editor = numberer->editor;
    uint64_t number;
    if (value >= numberer->fact_count || !is_number(editor, constant, &number) ||
        (edit_type(editor, value)->kind == TYPE_POINTER && number))
        return;
    numberer->facts[value] = (Fact){constant, numberer->block};
    const Instruction *instruction = edit_at(editor, value);
    if (depth == DEEPEST_CONDITION || instruction->type->bits != 1)
        return;
    if (instruction->opcode == IR_ICMP && instruction->variant == (number ? INT_EQ : INT_NE)) {
        learn(numberer, edit_operand(editor, value, 0), edit_operand(editor, value, 1), depth + 1);
    } else if (instruction->opcode == (number ? IR_AND : IR_OR)) {
        learn(numberer, edit_operand(editor, value, 0), constant, depth + 1);
        learn(numberer, edit_operand(editor, value, 1), constant, depth + 1);
    }
}

// What a conditional branch's edge to the block says of its condition, or NO_VALUE.
static ValueId condition_on_edge(Editor *editor, BlockId from, BlockId to) {
    ValueId last = edit_block(editor, from)->last;
    if (!edit_is(editor, last, IR_BR) || edit_at(editor, last)->operand_count == 0 ||
        edit_successor(editor, from, 0) == edit_successor(editor, from, 1))
        return NO_VALUE;
    return edit_scalar(editor, edit_integer_type(editor, 1), edit_successor(editor, from, 0) == to);
}

static void learn_from_edge(Numberer *numberer) {
    Editor *editor = numberer->editor;
    BlockId from = edit_lone_predecessor(editor, numberer->block);
    ValueId truth = from == NO_BLOCK ? NO_VALUE : condition_on_edge(editor, from, numberer->block);
    if (truth != NO_VALUE)
        learn(numberer, edit_operand(editor, edit_block(editor, from)->last, 0), truth, 0);
}

// ---- Values ----

static void replace(Numberer *numberer, ValueId id, ValueId value) {
    edit_replace(numberer->editor, id, value);
    numberer->has_changed = true;
}

// The one that stays keeps only the flags that both have, since it now serves the users of both.
static ValueId find_equal(Numberer *numberer, ValueId id) {
    Editor *editor = numberer->editor;
    Entry key = {id, .hash = hash_instruction(editor, id)};
    ValueId equal = look_up(numberer, &key, numberer->block);
    if (equal != NO_VALUE) {
        edit_at(editor, equal)->flags &= edit_at(editor, id)->flags;
        return apply_fact(numberer, equal, numberer->block);
    }
    if (edit_is(editor, id, IR_ICMP) && edit_type(editor, id)->kind == TYPE_INTEGER) {
        edit_at(editor, id)->variant ^= 1;
        ValueId inverse =
            apply_fact(numberer, look_up(numberer, &key, numberer->block), numberer->block);
        edit_at(editor, id)->variant ^= 1;
        if (inverse != NO_VALUE && value_is_constant(inverse))
            return edit_scalar(editor, edit_type(editor, id),
                               is_number_equal_to(editor, inverse, 0));
    }
    enter(numberer, key);
    return id;
}

// The instructions that a fold has put before `id` are numbered in their turn.
static void number_computation(Numberer *numberer, ValueId id, unsigned depth);

static void number_new_values(Numberer *numberer, ValueId first, unsigned depth) {
    for (ValueId id = first, end = numberer->editor->links.count; id < end && depth < MOST_FOLDS;
         id++)
        if (edit_link(numberer->editor, id)->block == numberer->block &&
            is_pure(numberer->optimizer, id))
            number_computation(numberer, id, depth + 1);
}

static void number_computation(Numberer *numberer, ValueId id, unsigned depth) {
    ValueId first_new = numberer->editor->links.count;
    ValueId value = fold_instruction(numberer->optimizer, id);
    if (value == id && is_pure(numberer->optimizer, id))
        value = find_equal(numberer, id);
    if (value != id)
        replace(numberer, id, value);
    number_new_values(numberer, first_new, depth);
}

// Whether the walk has passed the value's definition. A phi is replaced only by such a value, so
// that no cycle of replacements can form in code that has just become unreachable.
static bool is_behind(const Numberer *numberer, ValueId value) {
    BlockId block = value_is_constant(value) ? 0 : edit_link(numberer->editor, value)->block;
    return block != NO_BLOCK && numberer->flow->blocks[block].tree_start <
                                    numberer->flow->blocks[numberer->block].tree_start;
}

// An undefined operand may be taken for the one constant that the others have, but not for another
// value, which may be poison.
static void number_phi(Numberer *numberer, ValueId id) {
    Editor *editor = numberer->editor;
    const EditBlock *block = edit_block(editor, numberer->block);
    ValueId only = NO_VALUE, undefined = NO_VALUE;
    bool varies = false;
    for (uint32_t k = 0; k < block->predecessors.count; k++) {
        ValueId operand = edit_operand(editor, id, k);
        if (is_undefined(editor, operand)) {
            undefined = operand;
        } else if (operand != id) {
            varies |= only != NO_VALUE && only != operand;
            only = operand;
        }
    }
    if (!varies && undefined != NO_VALUE && value_is_constant(only))
        replace(numberer, id, only == NO_VALUE ? undefined : only);
    else if (!varies && undefined == NO_VALUE && only != NO_VALUE && is_behind(numberer, only))
        replace(numberer, id, only);
    else if (block->predecessors.count <= WIDEST_MERGED_PHI &&
             (only = find_equal(numberer, id)) != id)
        replace(numberer, id, only);
}

// ---- Loads ----

static Entry key_of_load(const MemoryRange *range, const Type *type, MemoryVersion version) {
    uint64_t hash = hash_word(hash_word((uintptr_t)type, (uintptr_t)range->global),
                              (uint64_t)range->base << 32 | version);
    return (Entry){.hash = finish_hash(hash_word(hash, (uint64_t)range->offset)),
                   .type = type,
                   range->global,
                   range->base,
                   version,
                   range->offset};
}

// What the range holds after `version` in a block, if an earlier load or store tells.
static ValueId find_loaded(Numberer *numberer, const MemoryRange *range, const Type *type,
                           MemoryVersion version, BlockId block, ValueId before) {
    Entry key = key_of_load(range, type, version);
    ValueId value = look_up(numberer, &key, block);
    return value != NO_VALUE
               ? value
               : forward_written_value(&numberer->memory, version, range, type, before);
}

// Where paths meet and each of them has loaded or stored the value, a phi of those replaces the
// load. The address must be the same on every path, so it must be computed before they part.
static ValueId merge_loaded_values(Numberer *numberer, const MemoryRange *range, const Type *type,
                                   MemoryVersion version) {
    Editor *editor = numberer->editor;
    MemoryChain *memory = &numberer->memory;
    BlockId join = memory->links.items[version].block;
    if (version == 0 || join == NO_BLOCK ||
        edit_block(editor, join)->predecessors.count > WIDEST_MERGED_PHI)
        return NO_VALUE;
    BlockId home = value_is_constant(range->base) ? 0 : edit_link(editor, range->base)->block;
    if (home == join || home == NO_BLOCK || !flow_dominates(numberer->flow, home, join))
        return NO_VALUE;
    ValueId values[WIDEST_MERGED_PHI];
    uint32_t count = edit_block(editor, join)->predecessors.count;
    for (uint32_t k = 0; k < count; k++) {
        BlockId from = edit_block(editor, join)->predecessors.items[k].block;
        if (memory->at_end[from] == UINT32_MAX)
            return NO_VALUE;
        values[k] =
            find_loaded(numberer, range, type, find_version(memory, range, memory->at_end[from]),
                        from, edit_block(editor, from)->last);
        if (values[k] == NO_VALUE)
            return NO_VALUE;
    }
    ValueId phi = edit_add_phi(editor, join, type);
    for (uint32_t k = 0; k < count; k++)
        edit_set_operand(editor, phi, k, values[k]);
    return phi;
}

// A load through a select, as from std::min, becomes a select of two values if each is known or
// can be loaded safely. Then neither address is needed, and its alloca may be promoted.
static ValueId load_both_ways(Numberer *numberer, ValueId id) {
    Editor *editor = numberer->editor;
    MemoryChain *memory = &numberer->memory;
    ValueId choice = edit_operand(editor, id, 0), values[2];
    const Type *type = edit_type(editor, id);
    unsigned alignment_log2 = edit_at(editor, id)->alignment_log2;
    if (!edit_is(editor, choice, IR_SELECT) || type_is_aggregate(type))
        return NO_VALUE;
    for (uint32_t i = 0; i < 2; i++) {
        MemoryRange range =
            range_at(&memory->aliases, edit_operand(editor, choice, 1 + i), stored_size(type));
        range.tag = edit_at(editor, id)->access_tag;
        values[i] = find_loaded(numberer, &range, type,
                                find_version(memory, &range, memory->current), numberer->block, id);
        if (values[i] == NO_VALUE && !is_dereferenceable(&memory->aliases, &range, alignment_log2))
            return NO_VALUE;
    }
    for (uint32_t i = 0; i < 2; i++)
        if (values[i] == NO_VALUE)
            values[i] =
                emit_load(editor, id, type, edit_operand(editor, choice, 1 + i), 0, alignment_log2);
    return edit_emit(editor, id, IR_SELECT, type, edit_operand(editor, choice, 0), values[0],
                     values[1]);
}

static void number_load(Numberer *numberer, ValueId id) {
    const Type *type = edit_type(numberer->editor, id);
    ValueId first_new = numberer->editor->links.count;
    MemoryRange range = range_of_access(&numberer->memory.aliases, id);
    MemoryVersion version = find_version(&numberer->memory, &range, numberer->memory.current);
    ValueId value = load_constant(numberer->optimizer, &range, type);
    if (value == NO_VALUE)
        value = find_loaded(numberer, &range, type, version, numberer->block, id);
    if (value == NO_VALUE)
        value = merge_loaded_values(numberer, &range, type, version);
    if (value == NO_VALUE)
        value = load_both_ways(numberer, id);
    Entry entry = key_of_load(&range, type, version);
    entry.value = value == NO_VALUE ? id : value;
    if (look_up(numberer, &entry, numberer->block) == NO_VALUE)
        enter(numberer, entry);
    if (value != NO_VALUE)
        replace(numberer, id, value);
    number_new_values(numberer, first_new, 0);
}

// ---- Branches ----

// The value of a condition, if the instruction `expect` gives what it expects.
static bool evaluate_expected(const Editor *editor, ValueId value, ValueId expect, unsigned depth,
                              uint64_t *result) {
    uint64_t operands[3] = {0};
    if (value == expect || value_is_constant(value))
        return is_number(editor, value == expect ? edit_operand(editor, expect, 2) : value, result);
    const Instruction *instruction = edit_at(editor, value);
    if (depth == DEEPEST_CONDITION || instruction->opcode > IR_ICMP)
        return false;
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (!evaluate_expected(editor, edit_operand(editor, value, i), expect, depth + 1,
                               &operands[i]))
            return false;
    return evaluate_instruction(editor->function, instruction, operands, result);
}

// llvm.expect becomes weights on its block's branch, so that it no longer hides its argument.
static void apply_expectation(Numberer *numberer, ValueId expect) {
    static const uint32_t weights[] = {1, LIKELY_WEIGHT, 1};
    Editor *editor = numberer->editor;
    EditBlock *block = edit_block(editor, numberer->block);
    uint64_t is_taken;
    if (!block->weights && edit_is(editor, block->last, IR_BR) && block->successors.count == 2 &&
        evaluate_expected(editor, edit_operand(editor, block->last, 0), expect, 0, &is_taken))
        block->weights = weights + is_taken;
    replace(numberer, expect, edit_operand(editor, expect, 1));
}

static void fold_terminator(Numberer *numberer, ValueId id) {
    Editor *editor = numberer->editor;
    uint32_t edge = edge_taken(
        editor, id, edit_at(editor, id)->operand_count ? edit_operand(editor, id, 0) : NO_VALUE);
    if (edge != NO_EDGE) {
        edit_keep_edge(editor, numberer->block, edge);
        numberer->has_changed = true;
    }
}

// A truth value that a phi gets is known on its edge if the branch there tested it. Jump threading
// then has a constant to go by.
static void apply_facts_to_edges(Numberer *numberer) {
    Editor *editor = numberer->editor;
    const EditBlock *block = edit_block(editor, numberer->block);
    for (uint32_t i = 0; block->successors.count <= 2 && i < block->successors.count; i++) {
        Successor edge = block->successors.items[i];
        for_each_phi (editor, phi, edge.block) {
            if (!type_is_integer(edit_type(editor, phi), 1))
                continue;
            ValueId value = apply_fact(numberer, edit_operand(editor, phi, edge.predecessor_index),
                                       numberer->block);
            ValueId truth = condition_on_edge(editor, numberer->block, edge.block);
            bool is_tested = truth != NO_VALUE && value == edit_operand(editor, block->last, 0);
            edit_set_operand(editor, phi, edge.predecessor_index, is_tested ? truth : value);
        }
    }
}

// ---- The walk ----

// A return keeps its operand, since that may be the result of a call in tail position. So do the
// calls that record their operands for a runtime, which may want to find them in registers.
static void apply_facts(const Numberer *numberer, ValueId id) {
    const Editor *editor = numberer->editor;
    ValueId *operands = edit_operands(editor, id);
    const Instruction *instruction = edit_at(editor, id);
    if (instruction->opcode == IR_RET || ir_opcode_is_call(instruction->opcode))
        return;
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        operands[i] = apply_fact(numberer, operands[i], numberer->block);
}

static void number_instruction(Numberer *numberer, ValueId id) {
    Editor *editor = numberer->editor;
    apply_facts(numberer, id);
    const Instruction *instruction = edit_at(editor, id);
    if (instruction->opcode == IR_LOAD && is_plain_access(instruction))
        number_load(numberer, id);
    else if (effects_of(numberer->optimizer, id) & EFFECT_STORES)
        memory_add_writer(&numberer->memory, id);
    else if (ir_opcode_is_terminator(instruction->opcode))
        fold_terminator(numberer, id);
    else if (intrinsic_of(editor, id) == INTRINSIC_EXPECT)
        apply_expectation(numberer, id);
    else if (instruction->opcode < IR_ALLOCA || instruction->opcode == IR_GETELEMENTPTR ||
             instruction->opcode == IR_CALL)
        number_computation(numberer, id, 0);
}

// A block is dead once its dominator is, or once only its own loop leads to it.
static bool is_dead(const Numberer *numberer, BlockId block) {
    if (edit_block(numberer->editor, numberer->flow->blocks[block].dominator)->first == NO_VALUE)
        return true;
    array_for_each (predecessor, &edit_block(numberer->editor, block)->predecessors)
        if (!flow_dominates(numberer->flow, block, predecessor->block))
            return false;
    return true;
}

static void number_block(Numberer *numberer) {
    Editor *editor = numberer->editor;
    memory_enter_block(&numberer->memory, numberer->block);
    learn_from_edge(numberer);
    for_each_in_block (editor, id, numberer->block) {
        if (edit_is(editor, id, IR_PHI))
            number_phi(numberer, id);
        else
            number_instruction(numberer, id);
    }
    apply_facts_to_edges(numberer);
    memory_leave_block(&numberer->memory, numberer->block);
}

bool number_values(Optimizer *optimizer) {
    Editor *editor = optimizer->editor;
    Numberer numberer = {optimizer,
                         editor,
                         edit_find_flow(editor),
                         .memory = memory_start(optimizer),
                         .facts =
                             (Fact *)arena_indices(editor->arena, 2 * (size_t)editor->links.count),
                         .fact_count = editor->links.count};
    make_table(&numberer, (uint32_t)round_up_to_power_of_two(numberer.flow->order_count * 4 + 32));
    for (uint32_t position = 0; position < numberer.flow->order_count; position++) {
        numberer.block = editor->preorder[position];
        if (position && is_dead(&numberer, numberer.block))
            edit_remove_block(editor, numberer.block);
        else
            number_block(&numberer);
    }
    return numberer.has_changed;
}
