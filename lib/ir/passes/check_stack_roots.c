// Finds references that a collection leaves stale in an alloca. A collector updates the first word
// of each alloca that a "gc-live" bundle lists, and no other.
//
// Each word of each alloca is a cell with two facts: it may hold a reference that can move, and
// that reference may be stale. A forward data-flow analysis finds both. An alloca whose address
// escapes is left out, since the runtime may know of it in some other way. So is one that is
// listed word by word, since an access at a variable index does not say which words hold
// references.
#include "ir/passes/references.h"
#include "support/limits.h"

#define NONE UINT32_MAX
// An alloca of more words than this, or of an unknown number, is treated as a single cell.
enum { MOST_WORDS = 256 };

// Where a pointer points.
typedef struct Pointee {
    ValueId alloca; // or NONE
    bool has_offset;
    uint64_t offset;
} Pointee;

typedef struct Cells {
    uint32_t first, count;
} Cells;

enum { HOLDS_REFERENCE = 1 << 0, IS_STALE = 1 << 1 };

typedef struct Checker {
    const Function *function;
    Arena *arena;
    Pointee *pointees; // of each instruction
    Cells *cells;      // of each instruction that is a checked alloca
    uint32_t cell_count, word_size;
    uint8_t **entry_states; // of each block: the facts of each cell; NULL until it is reached
    ReferenceLeaves leaves;
} Checker;

static Pointee pointee_of(const Checker *checker, ValueId value) {
    return value_is_constant(value) ? (Pointee){.alloca = NONE} : checker->pointees[value];
}

// ---- Allocas and their cells ----

static Pointee find_element(const Checker *checker, const Instruction *pointer) {
    const ValueId *operands = instruction_operands(checker->function, pointer);
    Pointee pointee = pointee_of(checker, operands[0]);
    const Type *indexed = pointer->element_type;
    for (uint32_t i = 1; i < pointer->operand_count && pointee.has_offset; i++) {
        const Constant *index = value_constant(checker->function, operands[i]);
        pointee.has_offset = index && index->kind == CONSTANT_SCALAR && index->type->bits <= 64;
        if (!pointee.has_offset)
            break;
        uint64_t number = (uint64_t)sign_extend(index->bits, index->type->bits);
        pointee.offset += i == 1 ? number * indexed->size : type_member_offset(indexed, number);
        indexed = i == 1 ? indexed : type_member(indexed, number);
    }
    return pointee;
}

static bool is_in_live_bundle(const Instruction *call, uint32_t operand) {
    const OperandBundle *bundle = call_find_bundle(call->call, "gc-live");
    return bundle && operand - bundle->first_operand < bundle->operand_count;
}

static bool is_memset(Intrinsic intrinsic) {
    return intrinsic == INTRINSIC_MEMSET || intrinsic == INTRINSIC_MEMSET_INLINE;
}

// Whether the address in one of the instruction's operands escapes there.
static bool lets_escape(const Function *function, const Instruction *user, uint32_t operand) {
    switch (user->opcode) {
    case IR_LOAD:
    case IR_ICMP:
    case IR_BITCAST:
    case IR_GETELEMENTPTR: return false;
    case IR_STORE: return operand == 0;
    case IR_CALL:
    case IR_INVOKE: {
        Intrinsic intrinsic = intrinsic_called_by(function, user);
        ValueId address = instruction_operands(function, user)[operand];
        if (is_in_live_bundle(user, operand))
            return function->instructions.items[address].opcode != IR_ALLOCA &&
                   is_root_slot(function, address);
        return intrinsic != INTRINSIC_LIFETIME_START && intrinsic != INTRINSIC_LIFETIME_END &&
               !is_memset(intrinsic);
    }
    default: return true;
    }
}

// A count or a length, or UINT32_MAX if it is more than that or is not known.
static uint64_t known_amount(const Function *function, ValueId value) {
    const Constant *amount = value_constant(function, value);
    bool is_known = amount && amount->kind == CONSTANT_SCALAR && amount->type->bits <= 64;
    return is_known ? MIN(amount->bits, UINT32_MAX) : UINT32_MAX;
}

static Cells new_cells(Checker *checker, const Instruction *alloca) {
    const Function *function = checker->function;
    uint64_t count = known_amount(function, instruction_operands(function, alloca)[0]);
    uint64_t size = MIN(alloca->element_type->size, UINT32_MAX) * count;
    uint64_t words = divide_rounding_up(size, checker->word_size);
    if (words > MOST_WORDS)
        note_limit(LIMIT_REFERENCE_CHECKS);
    Cells cells = {checker->cell_count, words <= MOST_WORDS ? (uint32_t)words : 1};
    checker->cell_count += cells.count;
    return cells;
}

// Works out which alloca each pointer points into. Gives cells to each alloca in which a reference
// is stored, and then takes them away again from those whose addresses escape.
static void find_cells(Checker *checker) {
    const Function *function = checker->function;
    const Instruction *instructions = function->instructions.items;
    for (ValueId id = 0; id < function->instructions.count; id++)
        checker->pointees[id] =
            (Pointee){instructions[id].opcode == IR_ALLOCA ? id : NONE, true, 0};
    for (uint32_t position = 0; position < function->flow.order_count; position++) {
        const Block *block = &function->blocks.items[function->flow.order[position]];
        for (ValueId id = block->first_instruction; id < block->end_instruction; id++) {
            const Instruction *instruction = &instructions[id];
            const ValueId *operands = instruction_operands(function, instruction);
            if (instruction->opcode == IR_GETELEMENTPTR)
                checker->pointees[id] = find_element(checker, instruction);
            else if (instruction->opcode == IR_BITCAST)
                checker->pointees[id] = pointee_of(checker, operands[0]);
            if (instruction->opcode != IR_STORE)
                continue;
            ValueId alloca = pointee_of(checker, operands[1]).alloca;
            find_reference_leaves(value_type(function, operands[0]), &checker->leaves,
                                  checker->arena);
            if (alloca != NONE && checker->leaves.count && !checker->cells[alloca].count)
                checker->cells[alloca] = new_cells(checker, &instructions[alloca]);
        }
    }
    array_for_each (user, &function->instructions) {
        for (uint32_t i = 0; i < user->operand_count; i++) {
            ValueId alloca = pointee_of(checker, instruction_operands(function, user)[i]).alloca;
            if (alloca != NONE && lets_escape(function, user, i))
                checker->cells[alloca].count = 0;
        }
    }
}

// The cells that an access may touch: all of its alloca's, if its offset is not known.
static Cells cells_at(const Checker *checker, ValueId pointer, uint64_t offset, uint64_t size) {
    Pointee pointee = pointee_of(checker, pointer);
    Cells all = pointee.alloca == NONE ? (Cells){0} : checker->cells[pointee.alloca];
    uint64_t first = (pointee.offset + offset) / checker->word_size;
    uint64_t count = divide_rounding_up(size, checker->word_size);
    if (!pointee.has_offset || first >= all.count)
        return all;
    return (Cells){all.first + (uint32_t)first, (uint32_t)MIN(count, all.count - first)};
}

// ---- Instructions ----

static void check_load(Checker *checker, const Instruction *load, const uint8_t *state) {
    ValueId pointer = instruction_operands(checker->function, load)[0];
    find_reference_leaves(load->type, &checker->leaves, checker->arena);
    array_for_each (leaf, &checker->leaves) {
        Cells cells = cells_at(checker, pointer, leaf->offset, leaf->size);
        for (uint32_t i = 0; i < cells.count; i++)
            if (state[cells.first + i] & IS_STALE)
                fail_at(checker->arena->failure, load->location,
                        "this 'load' reads a reference that a collection may have moved; keep it "
                        "in an alloca of its own, and list that in the \"gc-live\" bundle of each "
                        "call that may collect");
    }
}

static void note_store(Checker *checker, const Instruction *store, uint8_t *state) {
    const Function *function = checker->function;
    const ValueId *operands = instruction_operands(function, store);
    const Type *type = value_type(function, operands[0]);
    Cells overwritten = cells_at(checker, operands[1], 0, type->size);
    bool is_exact = overwritten.count == divide_rounding_up(type->size, checker->word_size);
    for (uint32_t i = 0; i < overwritten.count; i++)
        state[overwritten.first + i] &= is_exact ? 0 : HOLDS_REFERENCE;
    find_reference_leaves(type, &checker->leaves, checker->arena);
    array_for_each (leaf, &checker->leaves) {
        Cells cells = cells_at(checker, operands[1], leaf->offset, leaf->size);
        if (value_may_move(function, source_of_leaf(function, operands[0], leaf->leaf)))
            memset(state + cells.first, HOLDS_REFERENCE, cells.count);
    }
}

// Marks every cell that holds a reference as stale, except those that the call's bundle lists.
static void note_collection(Checker *checker, const Instruction *call, uint8_t *state) {
    enum { IS_LISTED = 1 << 2 };
    const OperandBundle *bundle = call_find_bundle(call->call, "gc-live");
    for (uint32_t i = 0; bundle && i < bundle->operand_count; i++) {
        ValueId value = instruction_operands(checker->function, call)[bundle->first_operand + i];
        if (!value_is_constant(value) && checker->cells[value].count)
            state[checker->cells[value].first] |= IS_LISTED;
    }
    for (uint8_t *cell = state; cell != state + checker->cell_count; cell++)
        *cell = *cell == HOLDS_REFERENCE ? HOLDS_REFERENCE | IS_STALE : *cell & ~IS_LISTED;
}

// Lifetime markers and memset leave no reference behind. A memset of unknown length is taken to
// reach the end of its alloca.
static void note_clearing(const Checker *checker, const Instruction *call, uint8_t *state) {
    const Function *function = checker->function;
    const ValueId *operands = instruction_operands(function, call);
    bool has_length = is_memset(intrinsic_called_by(function, call));
    uint64_t length = has_length ? known_amount(function, operands[3]) : UINT32_MAX;
    Cells cells = cells_at(checker, operands[1], 0, length);
    memset(state + cells.first, 0, cells.count);
}

// ---- Blocks ----

// Merges a state into a block's entry state, and returns whether that changed.
static bool flow_into(Checker *checker, BlockId id, const uint8_t *state) {
    uint8_t *known = checker->entry_states[id], learnt = 0;
    if (!known) {
        checker->entry_states[id] = arena_copy(checker->arena, uint8_t, state, checker->cell_count);
        return true;
    }
    for (uint32_t cell = 0; cell < checker->cell_count; cell++) {
        learnt |= state[cell] & ~known[cell];
        known[cell] |= state[cell];
    }
    return learnt;
}

// Runs a block from its entry state. Returns whether the entry state of any successor changed.
static bool flow_through(Checker *checker, BlockId id, uint8_t *state) {
    const Function *function = checker->function;
    const Block *block = &function->blocks.items[id];
    memcpy(state, checker->entry_states[id], checker->cell_count);
    for (ValueId at = block->first_instruction; at < block->end_instruction; at++) {
        const Instruction *instruction = &function->instructions.items[at];
        if (instruction->opcode == IR_LOAD)
            check_load(checker, instruction, state);
        else if (instruction->opcode == IR_STORE)
            note_store(checker, instruction, state);
        else if (safepoint_at(function, instruction))
            note_collection(checker, instruction, state);
        else if (intrinsic_called_by(function, instruction) && instruction->call->argument_count)
            note_clearing(checker, instruction, state);
    }
    bool has_taught = false;
    for (uint32_t i = 0; i < block->successor_count; i++)
        has_taught |=
            flow_into(checker, function->successors.items[block->first_successor + i].block, state);
    return has_taught;
}

void check_stack_roots(const Function *function, Arena *arena) {
    Checker checker = {.function = function,
                       .arena = arena,
                       .pointees = arena_new(arena, Pointee, function->instructions.count),
                       .cells = arena_zeroed(arena, Cells, function->instructions.count),
                       .word_size = (uint32_t)function->global->pointer_type->size,
                       .entry_states = arena_zeroed(arena, uint8_t *, function->blocks.count)};
    find_cells(&checker);
    if (checker.cell_count == 0)
        return;
    uint8_t *state = arena_zeroed(arena, uint8_t, checker.cell_count);
    for (bool has_changed = flow_into(&checker, 0, state); has_changed;) {
        has_changed = false;
        for (uint32_t position = 0; position < function->flow.order_count; position++)
            has_changed |= flow_through(&checker, function->flow.order[position], state);
    }
}
