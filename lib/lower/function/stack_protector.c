// The stack protector. A secret word lies between a function's buffers and its return address, and
// the function makes sure that it is intact before leaving.
#include "lower/function/stack_protector.h"
#include "lower/helpers/call.h"
#include "machine/hardening.h"

enum { DEFAULT_BUFFER_SIZE = 8 };

static bool is_strong(const Builder *builder) {
    return builder->function->global->attributes->flags &
           (FUNCTION_STACK_PROTECT_STRONG | FUNCTION_STACK_PROTECT_REQUIRED);
}

// ---- Which functions need it ----

// An array of at least this many bytes is large. Plain `ssp` guards only large arrays of bytes.
static uint64_t least_buffer_size(const Builder *builder) {
    return attributes_number(builder->function->global->attributes, "stack-protector-buffer-size",
                             DEFAULT_BUFFER_SIZE);
}

static Exposure array_exposure(const Builder *builder, uint64_t size) {
    return size >= least_buffer_size(builder) ? EXPOSURE_LARGE_ARRAY
           : is_strong(builder)               ? EXPOSURE_SMALL_ARRAY
                                              : EXPOSURE_NONE;
}

// The reader limits how deeply types nest.
static Exposure type_exposure(const Builder *builder, const Type *type) {
    if (type->kind == TYPE_ARRAY)
        return is_strong(builder) || type_is_integer(type->element, 8)
                   ? array_exposure(builder, type->size)
                   : type_exposure(builder, type->element);
    Exposure greatest = EXPOSURE_NONE;
    for (uint64_t i = 0; type->kind == TYPE_STRUCT && i < type->count; i++) {
        if (i > 0 && type->members[i] == type->members[i - 1])
            continue;
        Exposure member = type_exposure(builder, type->members[i]);
        if (member == EXPOSURE_LARGE_ARRAY)
            return member;
        greatest = MAX(greatest, member);
    }
    return greatest;
}

Exposure alloca_exposure(const Builder *builder, const Instruction *alloca) {
    const Constant *count = value_constant(builder->function, operand_id(builder, alloca, 0));
    if (!count || count->kind != CONSTANT_SCALAR || count->type->bits > 64)
        return EXPOSURE_LARGE_ARRAY;
    Exposure whole = count->bits > 1 ? array_exposure(builder, count->bits) : EXPOSURE_NONE;
    Exposure inner = type_exposure(builder, alloca->element_type);
    if (whole || inner)
        return MAX(whole, inner);
    const bool *is_taken = builder->is_address_taken;
    return is_taken && is_taken[alloca - builder->function->instructions.items]
               ? EXPOSURE_ADDRESS_TAKEN
               : EXPOSURE_NONE;
}

// Notes each alloca whose address the instruction uses other than to load or store what fits in it.
static void note_taken_addresses(Builder *builder, const Instruction *instruction) {
    const Function *function = builder->function;
    const Global *callee =
        instruction->opcode == IR_CALL ? call_direct_callee(function, instruction) : NULL;
    if (callee && text_starts_with(callee->name, "llvm.lifetime."))
        return;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        ValueId value = operand_id(builder, instruction, i);
        if (value_is_constant(value) || function->instructions.items[value].opcode != IR_ALLOCA)
            continue;
        const Type *accessed = instruction->opcode == IR_LOAD ? instruction->type
                               : instruction->opcode == IR_STORE && i == 1
                                   ? value_type(function, operand_id(builder, instruction, 0))
                                   : NULL;
        const Type *allocated = function->instructions.items[value].element_type;
        if (!accessed || accessed->size > allocated->size ||
            accessed->has_scalable_size > allocated->has_scalable_size)
            builder->is_address_taken[value] = true;
    }
}

// Whether the function's level of protection and its allocas call for a guard. Under strong
// protection this also fills in Builder.is_address_taken.
static bool needs_guard(Builder *builder) {
    uint32_t flags = builder->function->global->attributes->flags;
    if ((flags & FUNCTION_NAKED) || !(is_strong(builder) || (flags & FUNCTION_STACK_PROTECT)))
        return false;
    if (function_calls_intrinsic(builder->function, INTRINSIC_STACKPROTECTOR)) // its own guard
        return false;
    if (is_strong(builder)) {
        builder->is_address_taken =
            arena_zeroed(builder->dag->arena, bool, builder->function->instructions.count);
        array_for_each (instruction, &builder->function->instructions)
            note_taken_addresses(builder, instruction);
    }
    array_for_each (instruction, &builder->function->instructions)
        if (instruction->opcode == IR_ALLOCA && alloca_exposure(builder, instruction))
            return true;
    return flags & FUNCTION_STACK_PROTECT_REQUIRED;
}

// ---- The guard ----

static Access guard_access(Dag *dag, NodeId address) {
    return (Access){address, (uint8_t)floor_log2(vt_bytes(dag->pointer_type)), NODE_VOLATILE};
}

NodeId dag_load_stack_guard(Dag *dag) {
    static const Symbol usual = {.name = {"__stack_chk_guard", sizeof "__stack_chk_guard" - 1},
                                 .alignment = 1};
    const StackGuard *guard = &machine_hardening(dag->machine)->guard;
    const Platform *platform = dag->target->platform;
    bool is_global =
        guard->place == GUARD_GLOBAL || (guard->place == GUARD_USUAL && platform->has_global_guard);
    NodeId secret = is_global ? NO_NODE : platform->load_stack_guard(dag);
    if (secret)
        return secret;
    // A copy of the symbol gives an address that no other load shares. One that was kept from the
    // function's entry might be spilled where an overflow can change it.
    Symbol *variable = arena_copy(dag->arena, Symbol, guard->symbol ? guard->symbol : &usual, 1);
    // A program that chooses a variable has no C library's, and perhaps no GOT.
    variable->is_local =
        guard->place == GUARD_GLOBAL && !dag->machine->compilation->is_position_independent;
    return dag_load(dag, dag->pointer_type, guard_access(dag, dag_symbol(dag, variable, 0)));
}

void protect_stack(Builder *builder) {
    if (!needs_guard(builder))
        return;
    Dag *dag = builder->dag;
    unsigned size = vt_bytes(dag->pointer_type);
    SlotId slot = dag->machine->frame.guard_slot = frame_add_slot(dag->machine, size, size);
    builder->checks_guard = true;
    NodeId secret = dag_load_stack_guard(dag);
    dag_store(dag, guard_access(dag, dag_slot(dag, slot, 0)), secret);
}

void check_stack_guard(Builder *builder) {
    Dag *dag = builder->dag;
    NodeId slot = dag_slot(dag, dag->machine->frame.guard_slot, 0);
    NodeId secret = dag_load_stack_guard(dag);
    NodeId guard = dag_load(dag, dag->pointer_type, guard_access(dag, slot));
    BlockId smashed = dag_new_block(dag);
    BlockId intact = dag_new_block(dag);
    dag_branch(dag, dag_compare(dag, INT_EQ, guard, secret), intact, smashed, UNKNOWN_PROBABILITY);
    dag_begin_block(dag, smashed);
    const char *checker = dag->target->platform->guard_checker;
    dag_library_call(dag, (LibraryCall){checker ? checker : "__stack_chk_fail", &guard,
                                        .argument_count = checker != NULL, .result_type = VT_VOID});
    dag_add(dag, (Node){.opcode = OP_UNREACHABLE});
    dag_begin_block(dag, intact);
}

// The unwinder trusts the frame as a return would.
void check_guard_before_throw(Builder *builder, const CallDescription *call, uint32_t flags) {
    if (!call->never_unwinds && (flags & FUNCTION_NO_RETURN))
        check_stack_guard(builder);
}
