// Finds references that are used after a statepoint without having been relocated. A use is stale
// if some path back from it meets a statepoint before it meets the definition.
#include "ir/collectors.h"

#define NONE UINT32_MAX
enum { DEEPEST_DERIVATION = 32 };

typedef struct Checker {
    const Function *function;
    Arena *arena;
    ValueId *latest_statepoints; // for each instruction, the last at or before it in its block
    ValueId *clean_exits;        // for each block, the latest value seen to leave it fresh
    IndexArray work;
} Checker;

static const Instruction *instruction_at(const Checker *checker, ValueId id) {
    return &checker->function->instructions.items[id];
}

static Intrinsic intrinsic_of(const Checker *checker, const Instruction *instruction) {
    const Function *function = checker->function;
    const Constant *callee =
        ir_opcode_is_call(instruction->opcode)
            ? value_constant(function, instruction_operands(function, instruction)[0])
            : NULL;
    return callee && callee->kind == CONSTANT_GLOBAL ? callee->global->intrinsic : INTRINSIC_NONE;
}

// What is derived from a constant or an alloca does not point into the heap.
static bool may_move(const Checker *checker, ValueId value) {
    for (int depth = 0; depth < DEEPEST_DERIVATION && !value_is_constant(value); depth++) {
        const Instruction *instruction = instruction_at(checker, value);
        if (instruction->opcode != IR_GETELEMENTPTR && instruction->opcode != IR_BITCAST)
            return instruction->opcode != IR_ALLOCA;
        value = instruction_operands(checker->function, instruction)[0];
    }
    return !value_is_constant(value);
}

// A statepoint's results are as old as its token.
static ValueId origin_of(const Checker *checker, ValueId value) {
    const Instruction *instruction = instruction_at(checker, value);
    Intrinsic intrinsic = intrinsic_of(checker, instruction);
    if (intrinsic != INTRINSIC_EXPERIMENTAL_GC_RELOCATE &&
        intrinsic != INTRINSIC_EXPERIMENTAL_GC_RESULT)
        return value;
    ValueId token = instruction_operands(checker->function, instruction)[1];
    return value_is_constant(token) ? value : token;
}

// Looks back from `end` to the origin or to the block's start, beyond which the work goes on.
static bool crosses_statepoint(Checker *checker, ValueId origin, const Block *block, ValueId end) {
    const Function *function = checker->function;
    bool has_origin = origin >= block->first_instruction && origin < end;
    ValueId latest = end > block->first_instruction ? checker->latest_statepoints[end - 1] : NONE;
    if (latest != NONE && (!has_origin || latest > origin))
        return true;
    for (uint32_t i = 0; !has_origin && i < block->predecessor_count; i++) {
        BlockId before = function->predecessors.items[block->first_predecessor + i];
        if (checker->clean_exits[before] != origin && flow_is_reachable(&function->flow, before)) {
            checker->clean_exits[before] = origin;
            array_push(checker->arena, &checker->work, before);
        }
    }
    return false;
}

static bool is_stale(Checker *checker, ValueId value, const Block *block, ValueId end) {
    ValueId origin = origin_of(checker, value);
    while (!crosses_statepoint(checker, origin, block, end)) {
        if (checker->work.count == 0)
            return false;
        block = &checker->function->blocks.items[array_pop(&checker->work)];
        end = block->end_instruction;
    }
    return true;
}

// Moving an object does not change whether a reference to it is null.
static bool compares_with_null(const Function *function, const Instruction *user) {
    for (uint32_t i = 0; user->opcode == IR_ICMP && i < user->operand_count; i++) {
        const Constant *constant =
            value_constant(function, instruction_operands(function, user)[i]);
        if (constant && constant_is_zero(constant))
            return true;
    }
    return false;
}

static void check_operands(Checker *checker, const Block *block, ValueId id) {
    const Function *function = checker->function;
    const Instruction *user = instruction_at(checker, id);
    for (uint32_t i = 0; i < user->operand_count; i++) {
        ValueId value = instruction_operands(function, user)[i];
        if (!type_is_reference(value_type(function, value)) || !may_move(checker, value) ||
            compares_with_null(function, user))
            continue;
        const Block *from = block;
        ValueId end = id;
        if (user->opcode == IR_PHI) {
            BlockId before = function->predecessors.items[block->first_predecessor + i];
            if (!flow_is_reachable(&function->flow, before))
                continue;
            from = &function->blocks.items[before];
            end = from->end_instruction;
        }
        if (is_stale(checker, value, from, end))
            fail_at(checker->arena->failure, user->location,
                    "this '%s' uses a reference that a statepoint may have moved; use the result "
                    "of its gc.relocate",
                    ir_opcode_name(user->opcode));
    }
}

void check_relocations(const Function *function, Arena *arena) {
    Checker checker = {function, arena, arena_indices(arena, function->instructions.count),
                       .clean_exits = arena_indices(arena, function->blocks.count)};
    array_for_each (block, &function->blocks) {
        ValueId latest = NONE;
        for (ValueId id = block->first_instruction; id < block->end_instruction; id++) {
            if (intrinsic_of(&checker, instruction_at(&checker, id)) ==
                INTRINSIC_EXPERIMENTAL_GC_STATEPOINT)
                latest = id;
            checker.latest_statepoints[id] = latest;
        }
    }
    for (uint32_t position = 0; position < function->flow.order_count; position++) {
        const Block *block = &function->blocks.items[function->flow.order[position]];
        for (ValueId id = block->first_instruction; id < block->end_instruction; id++)
            check_operands(&checker, block, id);
    }
}
