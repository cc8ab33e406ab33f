// Finds references that are used after a safepoint without having been relocated. A use is stale if
// some path back from it meets a safepoint before it meets the definition. Each reference within an
// aggregate is followed on its own.
#include "ir/passes/references.h"

#define NONE UINT32_MAX

typedef struct Checker {
    const Function *function;
    Arena *arena;
    ValueId *latest_safepoints; // for each instruction, the last at or before it in its block
    ValueId *clean_exits;       // for each block, the latest value whose search has passed its end
    IndexArray work;
    ReferenceLeaves leaves;
} Checker;

static const Instruction *instruction_at(const Checker *checker, ValueId id) {
    return &checker->function->instructions.items[id];
}

// The instruction since which a value has been exposed to safepoints. For gc.relocate and
// gc.result, that is their statepoint.
static ValueId origin_of(const Checker *checker, ValueId value) {
    const Instruction *instruction = instruction_at(checker, value);
    Intrinsic intrinsic = intrinsic_called_by(checker->function, instruction);
    if (intrinsic != INTRINSIC_EXPERIMENTAL_GC_RELOCATE &&
        intrinsic != INTRINSIC_EXPERIMENTAL_GC_RESULT)
        return value;
    ValueId token = instruction_operands(checker->function, instruction)[1];
    return value_is_constant(token) ? value : token;
}

// Searches a block backwards from `end`, as far as `origin`. Returns a safepoint that it meets, or
// NONE. If it reaches the start of the block, it adds the predecessors to the work list.
static ValueId find_in_block(Checker *checker, ValueId origin, const Block *block, ValueId end) {
    const Function *function = checker->function;
    bool has_origin = origin >= block->first_instruction && origin < end;
    ValueId latest = end > block->first_instruction ? checker->latest_safepoints[end - 1] : NONE;
    if (latest != NONE && (!has_origin || latest > origin))
        return latest;
    for (uint32_t i = 0; !has_origin && i < block->predecessor_count; i++) {
        BlockId before = function->predecessors.items[block->first_predecessor + i];
        if (checker->clean_exits[before] != origin && flow_is_reachable(&function->flow, before)) {
            checker->clean_exits[before] = origin;
            array_push(checker->arena, &checker->work, before);
        }
    }
    return NONE;
}

// A safepoint between the value's definition and `end`, or NONE.
static ValueId find_safepoint(Checker *checker, ValueId value, const Block *block, ValueId end) {
    ValueId origin = origin_of(checker, value);
    for (;;) {
        ValueId safepoint = find_in_block(checker, origin, block, end);
        if (safepoint != NONE || checker->work.count == 0)
            return safepoint;
        block = &checker->function->blocks.items[array_pop(&checker->work)];
        end = block->end_instruction;
    }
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

static _Noreturn void report(const Checker *checker, const Instruction *user, ValueId safepoint) {
    static const char *const advice[] = {
        [SAFEPOINT_RELOCATING] = "a statepoint may have moved; use the result of its gc.relocate",
        [SAFEPOINT_WITH_SLOTS] =
            "a call with a \"deopt\" or \"gc-live\" bundle may have moved; make "
            "that a gc.statepoint, or keep the reference in a listed alloca",
        [SAFEPOINT_UNRECORDED] = "a plain call may have moved; make that a statepoint, or mark it "
                                 "\"gc-leaf-function\" if it never collects",
    };
    fail_at(checker->arena->failure, user->location, "this '%s' uses a reference that %s",
            ir_opcode_name(user->opcode),
            advice[safepoint_at(checker->function, instruction_at(checker, safepoint))]);
}

// An insertion only passes its aggregate on, and an extraction reads only its own member.
static bool reads_leaf(const Instruction *user, uint32_t operand, uint32_t leaf) {
    if (user->opcode == IR_EXTRACTVALUE)
        return leaf - user->path->first_leaf < user->type->leaf_count;
    return user->opcode != IR_INSERTVALUE || operand != 0;
}

// Checks each reference within an operand. The operand is read just before the instruction `end` of
// the block `from`, which for a phi is a predecessor.
static void check_operand(Checker *checker, const Instruction *user, uint32_t operand,
                          const Block *from, ValueId end) {
    const Function *function = checker->function;
    ValueId value = instruction_operands(function, user)[operand];
    find_reference_leaves(value_type(function, value), &checker->leaves, checker->arena);
    array_for_each (leaf, &checker->leaves) {
        ValueId source = source_of_leaf(function, value, leaf->leaf);
        if (!reads_leaf(user, operand, leaf->leaf) || !value_may_move(function, source))
            continue;
        ValueId safepoint = find_safepoint(checker, source, from, end);
        if (safepoint != NONE)
            report(checker, user, safepoint);
    }
}

static void check_operands(Checker *checker, const Block *block, ValueId id) {
    const Function *function = checker->function;
    const Instruction *user = instruction_at(checker, id);
    if (compares_with_null(function, user))
        return;
    for (uint32_t i = 0; i < user->operand_count; i++) {
        if (user->opcode != IR_PHI) {
            check_operand(checker, user, i, block, id);
            continue;
        }
        BlockId before = function->predecessors.items[block->first_predecessor + i];
        const Block *from = &function->blocks.items[before];
        if (flow_is_reachable(&function->flow, before))
            check_operand(checker, user, i, from, from->end_instruction);
    }
}

void check_relocations(const Function *function, Arena *arena) {
    Checker checker = {function, arena, arena_indices(arena, function->instructions.count),
                       .clean_exits = arena_indices(arena, function->blocks.count)};
    array_for_each (block, &function->blocks) {
        ValueId latest = NONE;
        for (ValueId id = block->first_instruction; id < block->end_instruction; id++) {
            if (safepoint_at(function, instruction_at(&checker, id)))
                latest = id;
            checker.latest_safepoints[id] = latest;
        }
    }
    for (uint32_t position = 0; position < function->flow.order_count; position++) {
        const Block *block = &function->blocks.items[function->flow.order[position]];
        for (ValueId id = block->first_instruction; id < block->end_instruction; id++)
            check_operands(&checker, block, id);
    }
    check_stack_roots(function, arena);
}
