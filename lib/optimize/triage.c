// Deciding whether a function is optimised at all, before it is opened for editing.
#include "optimize/effects.h"
#include "support/limits.h"

// SSA construction needs the dominance frontiers. A nest of N loops can give them N * N / 2
// entries.
enum { FRONTIER_ENTRIES_FOR_EACH_BLOCK = 64 };

// A function may call setjmp under any of its names without saying that it returns twice.
bool may_return_twice(const Function *function, const Instruction *call) {
    const Global *callee = direct_callee(function, instruction_operands(function, call)[0]);
    uint32_t flags = call->call->attributes->flags | (callee ? callee->attributes->flags : 0);
    if (!callee || (flags & FUNCTION_RETURNS_TWICE))
        return flags & FUNCTION_RETURNS_TWICE;
    return callee->intrinsic == INTRINSIC_EH_SJLJ_SETJMP ||
           (callee->name.length <= strlen("__sigsetjmp") &&
            text_index_in(callee->name, "setjmp _setjmp sigsetjmp __sigsetjmp getcontext vfork",
                          ' ') >= 0);
}

// Counts the entries as ir/rewrite/ssa.c would find them, up to the limit.
static bool has_huge_frontiers(const Function *function, Arena *arena) {
    const FlowGraph *flow = &function->flow;
    if (flow->order_count <= FRONTIER_ENTRIES_FOR_EACH_BLOCK)
        return false;
    uint64_t budget = FRONTIER_ENTRIES_FOR_EACH_BLOCK * (uint64_t)flow->order_count;
    BlockId *latest_entry = arena_indices(arena, flow->block_count);
    for (BlockId join = 0; join < flow->block_count; join++) {
        for (uint32_t i = flow->first_predecessor[join]; i < flow->first_predecessor[join + 1];
             i++) {
            for (BlockId at = flow->predecessors[i];
                 at != flow->blocks[join].dominator && latest_entry[at] != join;
                 at = flow->blocks[at].dominator) {
                latest_entry[at] = join;
                if (budget-- == 0)
                    return true;
            }
        }
    }
    return false;
}

bool can_optimize(const Function *function, Arena *arena) {
    if (function->has_funclets) // the editor cannot keep code off their edges
        return false;
    if (has_huge_frontiers(function, arena)) {
        note_limit(LIMIT_FRONTIERS);
        return false;
    }
    array_for_each (instruction, &function->instructions)
        if (ir_opcode_is_call(instruction->opcode) && may_return_twice(function, instruction))
            return false;
    return !(function->global->attributes->flags & FUNCTION_NAKED);
}

// ---- Signs of unoptimised IR ----

// Whether the operand is an address that the instruction only accesses, or marks the life of.
static bool only_accesses(const Function *function, const Instruction *user, uint32_t operand) {
    const ValueId *operands = instruction_operands(function, user);
    if (user->opcode == IR_LOAD || user->opcode == IR_STORE)
        return operand == (user->opcode == IR_STORE) && is_plain_access(user);
    const Global *callee = user->opcode == IR_CALL ? direct_callee(function, operands[0]) : NULL;
    Intrinsic intrinsic = callee ? callee->intrinsic : INTRINSIC_NONE;
    return marks_lifetime(intrinsic) || ((copies_memory(intrinsic) || fills_memory(intrinsic)) &&
                                         value_is_constant(operands[BLOCK_LENGTH]));
}

// Whether some alloca is loaded from, and is only ever accessed at constant offsets. One that is
// only copied in and out does not count: LLVM leaves those, and promoting them gains nothing.
// Definitions nearly always come before their uses. If one does not, the function is merely opened
// in vain.
static bool has_plain_local(const Function *function, Arena *arena) {
    ValueId entry_end = function->blocks.items[0].end_instruction;
    ValueId *roots = arena_indices(arena, function->instructions.count); // the alloca of an address
    bool *is_loaded = arena_zeroed(arena, bool, entry_end);
    uint32_t candidates = 0;
    for (ValueId id = 0; id < function->instructions.count && (candidates || id < entry_end);
         id++) {
        const Instruction *user = &function->instructions.items[id];
        const ValueId *operands = instruction_operands(function, user);
        if (user->opcode == IR_ALLOCA && id < entry_end) {
            roots[id] = id;
            candidates++;
        }
        for (uint32_t i = 0; i < user->operand_count; i++) {
            ValueId root = value_is_constant(operands[i]) ? NO_VALUE : roots[operands[i]];
            if (root == NO_VALUE || roots[root] == NO_VALUE)
                continue;
            is_loaded[root] |= user->opcode == IR_LOAD;
            if (user->opcode == IR_BITCAST ||
                (user->opcode == IR_GETELEMENTPTR && size_of_instruction(function, user) == 0)) {
                roots[id] = root;
            } else if (!only_accesses(function, user, i)) {
                roots[root] = NO_VALUE;
                candidates--;
            }
        }
    }
    for (ValueId id = 0; candidates && id < entry_end; id++)
        if (roots[id] == id && is_loaded[id])
            return true;
    return false;
}

// A load from the address of the block's latest store, with no call between them.
static bool reloads_stored_value(const Function *function, const Block *block) {
    ValueId stored_to = NO_VALUE;
    const Instruction *end = function->instructions.items + block->end_instruction;
    for (const Instruction *at = function->instructions.items + block->first_instruction; at != end;
         at++) {
        if (at->opcode < IR_LOAD)
            continue;
        const ValueId *operands = instruction_operands(function, at);
        if (at->opcode != IR_LOAD)
            stored_to = at->opcode == IR_STORE && is_plain_access(at) ? operands[1] : NO_VALUE;
        else if (stored_to != NO_VALUE && is_plain_access(at) &&
                 (operands[0] == stored_to ||
                  (value_is_constant(operands[0] & stored_to) &&
                   constant_equal(value_constant(function, operands[0]),
                                  value_constant(function, stored_to)))))
            return true;
    }
    return false;
}

// A branch on a constant, or a jump to a block that nothing else enters.
static bool has_needless_branch(const Function *function, const Block *block) {
    const Instruction *last = &function->instructions.items[block->end_instruction - 1];
    if (last->opcode != IR_BR)
        return false;
    const Block *next =
        &function->blocks.items[function->successors.items[block->first_successor].block];
    return last->operand_count ? value_is_constant(instruction_operands(function, last)[0])
                               : next->predecessor_count == 1 && !next->is_address_taken;
}

bool looks_unoptimized(const Function *function, Arena *arena) {
    const Block *entry = function->blocks.items;
    for (ValueId id = entry->first_instruction; id < entry->end_instruction; id++) {
        if (function->instructions.items[id].opcode != IR_ALLOCA)
            continue;
        if (has_plain_local(function, arena))
            return true;
        break;
    }
    array_for_each (block, &function->blocks)
        if (has_needless_branch(function, block) || reloads_stored_value(function, block))
            return true;
    return false;
}
