// Putting a function's body together, and linking its blocks.
#include "ir/builder.h"

#include "ir/typing.h"

#define fail(builder, ...) fail_at((builder)->arena->failure, __VA_ARGS__)

void builder_start(FunctionBuilder *builder, const Global *global, uint32_t expected_instructions,
                   TypeTable *types, Arena *arena) {
    Function *function = arena_zeroed(arena, Function, 1);
    *builder = (FunctionBuilder){.function = function, .types = types, .arena = arena};
    const Type *type = global->value_type;
    function->global = global;
    function->metadata = global->metadata;
    array_reserve(arena, &function->instructions, expected_instructions + type->count);
    array_reserve(arena, &function->operands, 2 * (size_t)expected_instructions);
    array_reserve(arena, &function->constants, expected_instructions / 2);
    array_reserve(arena, &function->blocks, expected_instructions / 6);
    array_reserve(arena, &function->successors, expected_instructions / 4);
    for (uint64_t i = 0; i < type->count; i++)
        builder_start_instruction(builder, IR_PARAMETER, global->location)->type = type->members[i];
}

static void end_block(Function *function) {
    if (function->blocks.count)
        array_last(&function->blocks).end_instruction = function->instructions.count;
}

Block *builder_start_block(FunctionBuilder *builder) {
    Function *function = builder->function;
    end_block(function);
    Block *block = array_add(builder->arena, &function->blocks);
    *block = (Block){.first_instruction = function->instructions.count,
                     .first_successor = function->successors.count};
    return block;
}

void function_forget_use(Function *function, ValueId value) {
    if (value_is_constant(value))
        return;
    Instruction *definition = &function->instructions.items[value];
    definition->use_count -= definition->use_count != UINT8_MAX;
}

void builder_add_failure_ordering(FunctionBuilder *builder, Instruction *instruction,
                                  AtomicOrdering failure) {
    if (failure == ORDERING_RELEASE || failure == ORDERING_ACQUIRE_RELEASE)
        fail(builder, instruction->location,
             "a 'cmpxchg' that fails stores nothing, so it cannot release");
    bool needs_both = failure == ORDERING_ACQUIRE && instruction->ordering == ORDERING_RELEASE;
    instruction->ordering =
        (uint8_t)(needs_both ? ORDERING_ACQUIRE_RELEASE : MAX(instruction->ordering, failure));
}

// The leaves in the members before `index`.
static uint64_t leaves_before(const Type *aggregate, uint32_t index) {
    if (aggregate->kind == TYPE_ARRAY)
        return (uint64_t)index * aggregate->element->leaf_count;
    return aggregate->first_leaves[index];
}

const Type *builder_set_path(FunctionBuilder *builder, Instruction *instruction,
                             const Type *aggregate, const uint32_t *indices, uint32_t index_count) {
    Arena *arena = builder->arena;
    MemberPath *path = arena_allocate(arena, sizeof(MemberPath) + index_count * sizeof(uint32_t));
    *path = (MemberPath){.index_count = index_count};
    if (!aggregate->is_sized)
        fail(builder, instruction->location, "%s has no size, so it has no members",
             type_spelling(aggregate, arena));
    for (uint32_t i = 0; i < index_count; i++) {
        const Type *member =
            check_member_index(aggregate, indices[i], instruction->location, arena);
        uint64_t first_leaf = path->first_leaf + leaves_before(aggregate, indices[i]);
        path->first_leaf = (uint32_t)MIN(first_leaf, UINT32_MAX);
        path->offset += type_member_offset(aggregate, indices[i]);
        path->indices[i] = indices[i];
        aggregate = member;
    }
    instruction->path = path;
    return aggregate;
}

void builder_set_mask(FunctionBuilder *builder, Instruction *instruction, const Type *source,
                      const Constant *mask) {
    const Type *type = mask->type;
    if (source->kind != TYPE_VECTOR)
        fail(builder, instruction->location, "'shufflevector' works on vectors, not on %s",
             type_spelling(source, builder->arena));
    if (type->kind != TYPE_VECTOR || !type_is_integer(type->element, 32) ||
        type->is_scalable != source->is_scalable)
        fail(builder, mask->location, "the mask of 'shufflevector' must be a vector of i32");
    Folder folder = {builder->types, builder->arena, mask->location};
    int32_t *lanes = arena_new(builder->arena, int32_t, type->count);
    for (uint64_t i = 0; i < type->count; i++) {
        const Constant *lane = constant_member(&folder, mask, i);
        if (lane->kind == CONSTANT_UNDEFINED)
            lanes[i] = -1;
        else if (lane->kind == CONSTANT_SCALAR && lane->bits < 2 * source->count)
            lanes[i] = (int32_t)lane->bits;
        else
            fail(builder, lane->location, "a lane of this mask must be poison or from 0 to %u",
                 2 * (unsigned)source->count - 1);
    }
    instruction->mask = lanes;
    instruction->type = type_shaped_like(builder->types, type, source->element);
}

// Linking

// Blocks are visited in order, so an edge repeats an earlier one exactly when the last block to
// reach its target is this one.
static void find_predecessors(Function *function, Arena *arena) {
    Block *blocks = function->blocks.items;
    const FlowGraph *flow = &function->flow;
    BlockId *last_source = arena_indices(arena, flow->block_count);
    for (BlockId source = 0; source < flow->block_count; source++) {
        for (uint32_t edge = flow->first_edge[source]; edge < flow->first_edge[source + 1];
             edge++) {
            BlockId target = flow->edge_targets[edge];
            blocks[target].predecessor_count += last_source[target] != source;
            last_source[target] = source;
            function->successors.items[edge].predecessor_index =
                blocks[target].predecessor_count - 1;
        }
    }
    uint32_t total = 0;
    array_for_each (block, &function->blocks) {
        block->first_predecessor = total;
        total += block->predecessor_count;
    }
    function->predecessors.items = arena_new(arena, BlockId, total);
    function->predecessors.count = function->predecessors.capacity = total;
    for (BlockId source = 0; source < flow->block_count; source++) {
        for (uint32_t edge = flow->first_edge[source]; edge < flow->first_edge[source + 1];
             edge++) {
            Successor successor = function->successors.items[edge];
            function->predecessors
                .items[blocks[successor.block].first_predecessor + successor.predecessor_index] =
                source;
        }
    }
}

static void describe_flow(Function *function, Arena *arena) {
    FlowGraph *flow = &function->flow;
    flow->block_count = function->blocks.count;
    flow->first_edge = arena_new(arena, uint32_t, flow->block_count + 1);
    flow->edge_targets = arena_new(arena, BlockId, function->successors.count);
    for (BlockId block = 0; block < flow->block_count; block++)
        flow->first_edge[block] = function->blocks.items[block].first_successor;
    flow->first_edge[flow->block_count] = function->successors.count;
    for (uint32_t edge = 0; edge < function->successors.count; edge++)
        flow->edge_targets[edge] = function->successors.items[edge].block;
}

static bool same_value(const Function *function, ValueId a, ValueId b) {
    return a == b || (value_is_constant(a) && value_is_constant(b) &&
                      constant_equal(value_constant(function, a), value_constant(function, b)));
}

typedef struct PhiSorter {
    FunctionBuilder *builder;
    const BlockId *sources; // of the next phi's operands
    uint32_t *positions;    // of each block among the predecessors; stale for any other block
    ValueId *sorted;
} PhiSorter;

static _Noreturn void fail_phi(const PhiSorter *sorter, const Instruction *phi, const char *before,
                               BlockId block, const char *after) {
    FunctionBuilder *builder = sorter->builder;
    fail(builder, phi->location, "this phi %s %s%s", before,
         block_spelling(&builder->function->blocks.items[block], builder->arena), after);
}

// Puts the phi's values in the order of the block's predecessors. Fails unless it has exactly one
// value for each, though that value may be listed more than once.
static void sort_phi(PhiSorter *sorter, const Block *block, Instruction *phi) {
    Function *function = sorter->builder->function;
    const BlockId *predecessors = function->predecessors.items + block->first_predecessor;
    ValueId *operands = function->operands.items + phi->first_operand;
    uint32_t count = block->predecessor_count;
    for (uint32_t k = 0; k < count; k++) {
        sorter->positions[predecessors[k]] = k;
        sorter->sorted[k] = UNRESOLVED;
    }
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        BlockId source = *sorter->sources++;
        uint32_t k = sorter->positions[source];
        if (k >= count || predecessors[k] != source)
            fail_phi(sorter, phi, "has a value for", source, ", which does not branch here");
        if (sorter->sorted[k] == UNRESOLVED)
            sorter->sorted[k] = operands[i];
        else if (same_value(function, sorter->sorted[k], operands[i]))
            function_forget_use(function, operands[i]);
        else
            fail_phi(sorter, phi, "has two different values for", source, "");
    }
    for (uint32_t k = 0; k < count; k++) {
        if (sorter->sorted[k] == UNRESOLVED)
            fail_phi(sorter, phi, "has no value for", predecessors[k], ", which branches here");
        operands[k] = sorter->sorted[k];
    }
    phi->operand_count = count;
}

static void sort_phis(FunctionBuilder *builder) {
    Function *function = builder->function;
    PhiSorter sorter = {builder, builder->incoming_blocks.items,
                        arena_indices(builder->arena, function->blocks.count),
                        arena_new(builder->arena, ValueId, function->blocks.count)};
    array_for_each (block, &function->blocks)
        for (Instruction *phi = &function->instructions.items[block->first_instruction];
             phi->opcode == IR_PHI; phi++)
            sort_phi(&sorter, block, phi);
}

Function *builder_link(FunctionBuilder *builder) {
    Function *function = builder->function;
    end_block(function);
    describe_flow(function, builder->arena);
    find_predecessors(function, builder->arena);
    if (builder->has_phis)
        sort_phis(builder);
    flow_find_dominators(&function->flow, builder->arena);
    return function;
}

void builder_check_phi(FunctionBuilder *builder, const Instruction *phi) {
    const Function *function = builder->function;
    uint32_t first = array_last(&function->blocks).first_instruction;
    if (phi != &function->instructions.items[first] && phi[-1].opcode != IR_PHI)
        fail(builder, phi->location, "a phi must come before all other instructions of its block");
    builder->has_phis = true;
}
