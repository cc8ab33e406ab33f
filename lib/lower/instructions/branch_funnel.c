// llvm.icall.branch.funnel, which whole-program devirtualisation writes in place of an indirect
// call. It takes a selector, and then pairs of an address and a function. The selector is one of
// the addresses, and control goes on to that one's function as if the caller had called it: with
// every argument but the `nest` one, which is there to bring the selector.
#include "lower/instructions/calls.h"
#include "lower/intrinsics/intrinsics.h"
#include "lower/values/values.h"
#include "support/sort.h"

typedef struct Funnel {
    const IntrinsicCall *intrinsic;
    CallDescription call; // of any of the functions
    IndexArray arguments;
    SortItem *cases; // each has the offset of its address, and the number of that argument
} Funnel;

// Lists the cases. If their addresses all lie in one global, sorts them and returns true.
static bool sort_cases(Funnel *funnel, uint32_t count) {
    const IntrinsicCall *call = funnel->intrinsic;
    const Global *base = NULL;
    bool has_order = true;
    funnel->cases = arena_new(call->dag->arena, SortItem, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t argument = 1 + 2 * i;
        const Constant *address = value_constant(
            call->builder->function, operand_id(call->builder, call->instruction, argument + 1));
        has_order = has_order && address && address->kind == CONSTANT_GLOBAL &&
                    (!base || address->global == base) && fits_unsigned(address->offset, 32);
        base = has_order ? address->global : NULL;
        funnel->cases[i] = sort_item(has_order ? (uint32_t)address->offset : 0, argument);
    }
    if (has_order)
        sort_items(funnel->cases, count, call->dag->arena);
    return has_order;
}

// The functions' types are unknown, so each gets all that this one may have been given.
static void forward_arguments(Funnel *funnel) {
    Builder *builder = funnel->intrinsic->builder;
    const Global *own = builder->function->global;
    describe_begin(&funnel->call, builder->dag->machine, own->convention, true);
    for (uint32_t i = 0; i < own->value_type->count; i++) {
        if (own->parameter_attributes[i].flags & PARAMETER_NEST)
            continue;
        describe_argument(&funnel->call, own->value_type->members[i], own->parameter_attributes[i],
                          false);
        build_leaves(builder, i, &funnel->arguments);
    }
    builder->dag->abi->assign_arguments(&funnel->call.arguments);
}

static void jump_to_case(Funnel *funnel, uint32_t index) {
    const IntrinsicCall *call = funnel->intrinsic;
    NodeId callee = call->arguments[sort_value(funnel->cases[index]) + 1];
    // An ordinary call could not take the jump's place, since some arguments may be on the stack.
    if (choose_jump(call->builder, call->instruction, &funnel->call, callee,
                    funnel->arguments.items) != JUMP_ALWAYS)
        dag_unsupported(call->dag, "a branch funnel to a function that may be in another module");
    build_tail_call(call->builder, &funnel->call, JUMP_ALWAYS, callee, funnel->arguments.items);
}

// Compares the selector with a case's address. Goes on in the block for true, and returns the
// block for false.
static BlockId branch_on_case(const Funnel *funnel, IntPredicate predicate, uint32_t index) {
    const IntrinsicCall *call = funnel->intrinsic;
    Dag *dag = call->dag;
    BlockId if_true = dag_new_block(dag);
    BlockId if_false = dag_new_block(dag);
    NodeId address = call->arguments[sort_value(funnel->cases[index])];
    dag_branch(dag, dag_compare(dag, predicate, call->arguments[0], address), if_true, if_false,
               0.5F);
    dag_begin_block(dag, if_true);
    return if_false;
}

// A binary search among sorted cases.
static void search(Funnel *funnel, uint32_t first, uint32_t end) {
    while (end - first > 1) {
        uint32_t middle = first + (end - first) / 2;
        BlockId upper_half = branch_on_case(funnel, INT_ULT, middle);
        search(funnel, first, middle);
        dag_begin_block(funnel->intrinsic->dag, upper_half);
        first = middle;
    }
    jump_to_case(funnel, first);
}

static void try_in_turn(Funnel *funnel, uint32_t count) {
    for (uint32_t i = 0; i + 1 < count; i++) {
        BlockId rest = branch_on_case(funnel, INT_EQ, i);
        jump_to_case(funnel, i);
        dag_begin_block(funnel->intrinsic->dag, rest);
    }
    jump_to_case(funnel, count - 1);
}

NodeId intrinsic_branch_funnel(const IntrinsicCall *call) {
    Funnel funnel = {.intrinsic = call};
    uint32_t count = call->argument_count / 2;
    forward_arguments(&funnel);
    forward_variadic_registers(call->builder, &funnel.call, &funnel.arguments);
    if (sort_cases(&funnel, count))
        search(&funnel, 0, count);
    else
        try_in_turn(&funnel, count);
    return NO_NODE;
}
