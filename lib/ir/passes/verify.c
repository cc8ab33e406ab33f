// The function verifier: operand types, the shape of the flow graph, and dominance. The builder has
// already vouched for what it works out itself: that each block ends with its one terminator, that
// phis come first and match the predecessors, and the paths and masks.
#include "ir/passes/verifier.h"
#include "ir/typing.h"

static const char *spell(const Verifier *verifier, const Type *type) {
    return type_spelling(type, verifier->arena);
}

static const char *spell_block(const Verifier *verifier, BlockId block) {
    return block_spelling(&verifier->function->blocks.items[block], verifier->arena);
}

static _Noreturn void reject_type(const Verifier *verifier, const char *role, const char *wanted,
                                  const Type *type) {
    reject(verifier, "the %s of '%s' must be %s, not %s", role,
           ir_opcode_name(verifier->instruction->opcode), wanted, spell(verifier, type));
}

static inline const Type *require_kind(const Verifier *verifier, uint32_t operand, TypeKind kind,
                                       const char *role) {
    static const char *const names[] = {
        [TYPE_INTEGER] = "an integer", [TYPE_POINTER] = "a pointer", [TYPE_VECTOR] = "a vector"};
    const Type *type = verifier_operand_type(verifier, operand);
    if (UNLIKELY(type->kind != kind))
        reject_type(verifier, role, names[kind], type);
    return type;
}

static inline void require_type(const Verifier *verifier, uint32_t operand, const Type *wanted,
                                const char *role) {
    const Type *type = verifier_operand_type(verifier, operand);
    if (UNLIKELY(type != wanted))
        reject_type(verifier, role, spell(verifier, wanted), type);
}

static inline void require_sized(const Verifier *verifier, const Type *type) {
    if (UNLIKELY(!type->is_sized))
        reject(verifier, "'%s' cannot work on %s, which has no size",
               ir_opcode_name(verifier->instruction->opcode), spell(verifier, type));
}

// ---- Memory ----

static void verify_atomic_type(const Verifier *verifier, const Type *type) {
    uint64_t bits = type_bit_size(type);
    if (bits < 8 || !is_power_of_two(bits) || type->is_scalable)
        reject(verifier,
               "an atomic access needs a scalar or vector of 8, 16, 32, 64 or more bits, not %s",
               spell(verifier, type));
}

static inline void verify_access(const Verifier *verifier, uint32_t address, const Type *type,
                                 AtomicOrdering forbidden) {
    AtomicOrdering ordering = verifier->instruction->ordering;
    require_kind(verifier, address, TYPE_POINTER, "address");
    require_sized(verifier, type);
    if (LIKELY(ordering == ORDERING_NOT_ATOMIC))
        return;
    verify_atomic_type(verifier, type);
    if (ordering == forbidden || ordering == ORDERING_ACQUIRE_RELEASE)
        reject(verifier, forbidden == ORDERING_RELEASE ? "a load cannot have release ordering"
                                                       : "a store cannot have acquire ordering");
}

static void verify_read_modify_write(const Verifier *verifier) {
    const Instruction *instruction = verifier->instruction;
    const Type *type = verifier_operand_type(verifier, 1);
    AtomicOperation operation = instruction->variant;
    require_kind(verifier, 0, TYPE_POINTER, "address");
    if (instruction->opcode == IR_CMPXCHG) {
        require_type(verifier, 2, type, "new value");
        if (type->kind != TYPE_INTEGER && type->kind != TYPE_POINTER)
            reject_type(verifier, "value", "an integer or a pointer", type);
    } else if (operation >= ATOMIC_FADD && operation <= ATOMIC_FMINIMUM) {
        if (!type_is_floating(type_scalar(type)))
            reject_type(verifier, "value", "floating-point for this operation", type);
    } else if (operation != ATOMIC_XCHG) {
        require_kind(verifier, 1, TYPE_INTEGER, "value");
    }
    verify_atomic_type(verifier, type);
}

static void verify_address(const Verifier *verifier) {
    const Instruction *instruction = verifier->instruction;
    AddressWalk walk =
        address_walk_start(instruction->element_type, verifier_operand_type(verifier, 0),
                           instruction->location, verifier->arena);
    for (uint32_t i = 1; i < instruction->operand_count; i++)
        address_walk_step(&walk, verifier_operand_type(verifier, i),
                          verifier_operand_constant(verifier, i));
}

// ---- Values ----

static void verify_insert_value(const Verifier *verifier) {
    const MemberPath *path = verifier->instruction->path;
    const Type *member = verifier->instruction->type;
    for (uint32_t i = 0; i < path->index_count; i++)
        member = type_member(member, path->indices[i]);
    require_type(verifier, 1, member, "new member");
}

static void verify_bit_field(const Verifier *verifier, const Type *field) {
    const Type *whole = require_kind(verifier, 0, TYPE_INTEGER, "first operand");
    require_kind(verifier, verifier->instruction->operand_count - 1, TYPE_INTEGER, "offset");
    if (!field->bits || field->bits > whole->bits)
        reject_type(verifier, "field", "a scalar no wider than the first operand", field);
}

// ---- Control ----

static void verify_return(const Verifier *verifier) {
    const Global *global = verifier->function->global;
    const Type *wanted = global->value_type->element;
    const Type *given = verifier->instruction->operand_count ? verifier_operand_type(verifier, 0)
                                                             : verifier->instruction->type;
    if (given != wanted)
        reject(verifier, "this returns %s, but %s is declared to return %s", spell(verifier, given),
               global_spelling(global, verifier->arena), spell(verifier, wanted));
}

static uint32_t hash_case(const Constant *value) {
    uint64_t hash = 0;
    for (uint32_t i = 0; i < divide_rounding_up(value->type->bits, 64); i++)
        hash = hash_word(hash, constant_words(value)[i]);
    return (uint32_t)(hash_word(hash, hash >> 32) >> 32);
}

static void verify_switch(const Verifier *verifier) {
    uint32_t count = verifier->instruction->operand_count;
    const Type *type = require_kind(verifier, 0, TYPE_INTEGER, "value");
    uint64_t capacity = round_up_to_power_of_two(2 * (uint64_t)count);
    const Constant **seen = arena_zeroed(verifier->arena, const Constant *, capacity);
    for (uint32_t i = 1; i < count; i++) {
        const Constant *value = verifier_operand_constant(verifier, i);
        require_type(verifier, i, type, "cases");
        if (!value || value->kind != CONSTANT_SCALAR)
            reject(verifier, "the cases of 'switch' must be integer literals");
        uint64_t slot = hash_case(value) & (capacity - 1);
        for (; seen[slot]; slot = (slot + 1) & (capacity - 1))
            if (constant_equal(seen[slot], value))
                fail_at(verifier->arena->failure, value->location,
                        "this 'switch' already has a case for this value");
        seen[slot] = value;
    }
}

static void verify_successors(const Verifier *verifier, const bool *is_pad) {
    const Block *block = verifier->block;
    const Successor *successors = verifier->function->successors.items;
    IrOpcode opcode = verifier->instruction->opcode;
    bool may_unwind = opcode == IR_INVOKE || opcode == IR_CATCHSWITCH || opcode == IR_CLEANUPRET;
    for (uint32_t i = 0; i < block->successor_count; i++) {
        BlockId target = successors[block->first_successor + i].block;
        if (UNLIKELY(target == 0))
            reject(verifier,
                   "nothing may branch to %s, the function's entry block; "
                   "start the loop in a second block",
                   spell_block(verifier, target));
        if (UNLIKELY(is_pad[target] || may_unwind))
            verify_unwind_edge(verifier, i);
    }
}

static void verify_terminator_types(const Verifier *verifier) {
    switch (verifier->instruction->opcode) {
    case IR_RET: verify_return(verifier); break;
    case IR_BR:
        if (verifier->instruction->operand_count &&
            !type_is_integer(verifier_operand_type(verifier, 0), 1))
            reject_type(verifier, "condition", "i1", verifier_operand_type(verifier, 0));
        break;
    case IR_SWITCH: verify_switch(verifier); break;
    case IR_INDIRECTBR: require_kind(verifier, 0, TYPE_POINTER, "address"); break;
    case IR_INVOKE:
    case IR_CALLBR: verify_call(verifier); break;
    case IR_RESUME:
        require_personality(verifier);
        require_sized(verifier, verifier_operand_type(verifier, 0));
        break;
    default: break;
    }
}

static void verify_operator(const Verifier *verifier) {
    const Instruction *instruction = verifier->instruction;
    const Type *first = verifier_operand_type(verifier, 0);
    if (ir_opcode_is_cast(instruction->opcode))
        check_cast_types(instruction->opcode, first, instruction->type, instruction->location,
                         verifier->arena);
    else
        check_operand_types(instruction->opcode, first,
                            verifier_operand_type(verifier, instruction->operand_count - 1),
                            instruction->location, verifier->arena);
}

// Checks the types of the current instruction's operands and result.
static void verify_types(const Verifier *verifier) {
    const Instruction *instruction = verifier->instruction;
    const Type *type = instruction->type;
    switch (instruction->opcode) {
    case IR_LOAD: verify_access(verifier, 0, type, ORDERING_RELEASE); break;
    case IR_STORE:
        verify_access(verifier, 1, verifier_operand_type(verifier, 0), ORDERING_ACQUIRE);
        break;
    case IR_GETELEMENTPTR: verify_address(verifier); break;
    case IR_CALL: verify_call(verifier); break;
    case IR_ALLOCA:
        require_sized(verifier, instruction->element_type);
        require_kind(verifier, 0, TYPE_INTEGER, "count");
        break;
    case IR_CMPXCHG:
    case IR_ATOMICRMW: verify_read_modify_write(verifier); break;
    case IR_FENCE:
        if (instruction->ordering < ORDERING_ACQUIRE)
            reject(verifier, "a 'fence' must be acquire, release, acq_rel or seq_cst");
        break;
    case IR_VA_ARG:
        require_kind(verifier, 0, TYPE_POINTER, "argument list");
        require_sized(verifier, type);
        break;
    case IR_SELECT:
        check_select_types(verifier_operand_type(verifier, 0), verifier_operand_type(verifier, 1),
                           verifier_operand_type(verifier, 2), instruction->location,
                           verifier->arena);
        require_sized(verifier, type);
        break;
    case IR_PHI:
    case IR_FREEZE:
    case IR_EXTRACTVALUE: require_sized(verifier, type); break;
    case IR_INSERTVALUE: verify_insert_value(verifier); break;
    case IR_EXTRACTELEMENT:
        require_kind(verifier, 0, TYPE_VECTOR, "first operand");
        require_kind(verifier, 1, TYPE_INTEGER, "index");
        break;
    case IR_INSERTELEMENT:
        require_kind(verifier, 0, TYPE_VECTOR, "first operand");
        require_type(verifier, 1, type->element, "new lane");
        require_kind(verifier, 2, TYPE_INTEGER, "index");
        break;
    case IR_SHUFFLEVECTOR:
        require_type(verifier, 1, verifier_operand_type(verifier, 0), "second operand");
        break;
    case IR_BITEXTRACT: verify_bit_field(verifier, type); break;
    case IR_BITINSERT: verify_bit_field(verifier, verifier_operand_type(verifier, 1)); break;
    case IR_LANDINGPAD ... IR_CLEANUPPAD:
    case IR_CATCHSWITCH ... IR_CLEANUPRET: verify_exception_instruction(verifier); break;
    default:
        if (ir_opcode_is_terminator(instruction->opcode))
            verify_terminator_types(verifier);
        else
            verify_operator(verifier);
    }
}

// ---- Dominance, which is required only in reachable blocks ----

// Whether `source` is the only way into `target` from the blocks that `target` does not dominate.
static bool is_only_way_in(const FlowGraph *flow, BlockId source, BlockId target) {
    if (flow->blocks[target].dominator != source)
        return false;
    for (uint32_t i = flow->first_predecessor[target]; i < flow->first_predecessor[target + 1]; i++)
        if (flow->predecessors[i] != source && !flow_dominates(flow, target, flow->predecessors[i]))
            return false;
    return true;
}

static BlockId *find_homes(const Function *function, Arena *arena) {
    const FlowGraph *flow = &function->flow;
    BlockId *homes = arena_zeroed(arena, BlockId, function->instructions.count);
    for (BlockId id = 0; id < function->blocks.count; id++) {
        const Block *block = &function->blocks.items[id];
        BlockId home = flow_is_reachable(flow, id) ? id : NO_BLOCK;
        ValueId last = block->end_instruction - 1;
        for (ValueId value = block->first_instruction; value <= last; value++)
            homes[value] = home;
        if (function->instructions.items[last].opcode == IR_INVOKE && home != NO_BLOCK) {
            BlockId normal = function->successors.items[block->first_successor].block;
            homes[last] = is_only_way_in(flow, id, normal) ? normal : NO_BLOCK;
        }
    }
    return homes;
}

static bool exists_at_end(const Verifier *verifier, ValueId value, BlockId block) {
    BlockId home = verifier->homes[value];
    return home != NO_BLOCK && flow_dominates(&verifier->function->flow, home, block);
}

static _Noreturn void reject_use(const Verifier *verifier, ValueId value, BlockId user) {
    const Function *function = verifier->function;
    BlockId definer = 0;
    while (function->blocks.items[definer].end_instruction <= value)
        definer++;
    IrOpcode opcode = function->instructions.items[value].opcode;
    if (definer == user && verifier->instruction->opcode != IR_PHI)
        reject(verifier,
               "this uses the result of a '%s' that has not run yet; a value must be "
               "defined before it is used",
               ir_opcode_name(opcode));
    if (opcode == IR_INVOKE)
        reject(verifier,
               "this uses the result of the 'invoke' in %s, but can be reached without "
               "that call having returned",
               spell_block(verifier, definer));
    reject(verifier,
           "this uses the result of the '%s' in %s, but %s can be reached without passing through "
           "%s; merge the values of the different paths with a phi",
           ir_opcode_name(opcode), spell_block(verifier, definer), spell_block(verifier, user),
           spell_block(verifier, definer));
}

static void verify_phi_dominance(const Verifier *verifier, BlockId id) {
    const Function *function = verifier->function;
    for (uint32_t k = 0; k < verifier->instruction->operand_count; k++) {
        ValueId value = verifier->operands[k];
        BlockId source = function->predecessors.items[verifier->block->first_predecessor + k];
        if (value_is_constant(value) || !flow_is_reachable(&function->flow, source) ||
            exists_at_end(verifier, value, source))
            continue;
        const Block *from = &function->blocks.items[source];
        bool is_result_on_edge = value == from->end_instruction - 1 &&
                                 function->successors.items[from->first_successor].block == id;
        if (!is_result_on_edge)
            reject_use(verifier, value, source);
    }
}

// Checks that the definition of each operand of `user` dominates it. The values below `early_end`
// are parameters, or are in the entry block, and so are known to be defined before this block.
static inline void verify_dominance(const Verifier *verifier, ValueId user, BlockId id,
                                    ValueId early_end) {
    const Block *block = verifier->block;
    if (verifier->instruction->opcode == IR_PHI) {
        verify_phi_dominance(verifier, id);
        return;
    }
    // The fast path. Most operands are constants, or are below `early_end`, or come earlier in this
    // block. The three are tested with one branch, which is easy to predict. The first two are one
    // comparison, since a constant's id is negative as a signed number.
    static_assert(CONSTANT_VALUE == 1U << 31, "constants have the sign bit");
    ValueId first = block->first_instruction;
    for (uint32_t i = 0; i < verifier->instruction->operand_count; i++) {
        ValueId value = verifier->operands[i];
        if (LIKELY(((int32_t)value < (int32_t)early_end) | (value - first < user - first)))
            continue;
        if (value - user < block->end_instruction - user || !exists_at_end(verifier, value, id))
            reject_use(verifier, value, id);
    }
}

static bool *find_pads(const Function *function, Arena *arena) {
    bool *is_pad = arena_new(arena, bool, function->blocks.count);
    for (BlockId id = 0; id < function->blocks.count; id++)
        is_pad[id] = ir_opcode_is_pad(block_first_non_phi(function, id)->opcode);
    return is_pad;
}

void function_verify(const Function *function, Arena *arena) {
    Verifier verifier = {
        .function = function, .arena = arena, .homes = find_homes(function, arena)};
    const bool *is_pad = find_pads(function, arena);
    for (BlockId id = 0; id < function->blocks.count; id++) {
        const Block *block = verifier.block = &function->blocks.items[id];
        bool is_reachable = flow_is_reachable(&function->flow, id);
        ValueId early_end =
            id ? function->blocks.items[0].end_instruction - 1 : block->first_instruction;
        for (ValueId value = block->first_instruction; value < block->end_instruction; value++) {
            verifier.instruction = &function->instructions.items[value];
            verifier.operands = instruction_operands(function, verifier.instruction);
            verify_types(&verifier);
            if (is_reachable)
                verify_dominance(&verifier, value, id, early_end);
        }
        verify_successors(&verifier, is_pad);
    }
}
