// A landingpad's clauses, and the two registers that the unwinder fills for it.
#include "lower/instructions/landing_pads.h"
#include "lower/instructions/sjlj.h"
#include "lower/values/leaves.h"
#include "lower/values/values.h"
#include "machine/funclets.h"

static const Global *caught_type(const Constant *constant) {
    while (constant->kind == CONSTANT_EXPRESSION)
        constant = constant->elements[0];
    return constant->kind == CONSTANT_GLOBAL ? constant->global : NULL;
}

uint32_t builder_type_selector(Builder *builder, const Constant *type) {
    MachineFunction *machine = builder->dag->machine;
    const Global *global = caught_type(type);
    uint32_t key = global ? global->number + 1 : 0;
    builder->caught_types.arena = machine->arena;
    uint32_t index = table_add(&builder->caught_types, KEY_OF(key));
    if (index == machine->caught_types.count)
        array_push(machine->arena, &machine->caught_types, global);
    return index + 1;
}

static LandingClause build_clause(Builder *builder, const Constant *constant) {
    bool is_filter = constant->type->kind == TYPE_ARRAY;
    uint32_t count = is_filter ? (uint32_t)constant->type->count : 1;
    uint32_t *selectors = arena_new(builder->dag->arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        const Constant *type =
            constant->kind == CONSTANT_AGGREGATE ? constant->elements[i] : constant;
        selectors[i] = builder_type_selector(builder, type);
    }
    return (LandingClause){selectors, count, is_filter};
}

const LandingPad *describe_landing_pad(Builder *builder, const Instruction *instruction) {
    Dag *dag = builder->dag;
    const Global *personality = constant_base_global(builder->function->global->personality);
    if (personality && is_funclet_personality(personality->name))
        dag_unsupported(dag, "a 'landingpad' with a personality that runs funclets");
    LandingClause *clauses = arena_new(dag->arena, LandingClause, instruction->operand_count);
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        clauses[i] = build_clause(
            builder, value_constant(builder->function, operand_id(builder, instruction, i)));
    LandingPad *pad = arena_new(dag->arena, LandingPad, 1);
    *pad = (LandingPad){.clauses = clauses,
                        .clause_count = instruction->operand_count,
                        .is_cleanup = instruction->flags & INSTRUCTION_CLEANUP};
    return pad;
}

// Attaches the clauses to the block, for the exception table, and reads the exception and its
// selector from the registers in which they arrive. With SjLj, each invoke has a block of its own
// for the clauses, and the two values arrive in the function context.
void build_landing_pad(Builder *builder, const Instruction *instruction) {
    Dag *dag = builder->dag;
    if (!builder->function_context)
        dag->graph.blocks.items[dag->block].landing_pad =
            describe_landing_pad(builder, instruction);

    const Register registers[] = {dag->abi->exception_pointer, dag->abi->exception_selector};
    const Leaf *leaves = builder_find_leaves(builder, instruction->type);
    NodeId nodes[COUNT_OF(registers)];
    for (uint32_t i = 0; i < instruction->type->leaf_count; i++) {
        if (i >= COUNT_OF(registers) || !vt_is_integer(leaves[i].type) ||
            vt_is_vector(leaves[i].type))
            dag_unsupported(dag, "a landingpad of this type");
        NodeId word = builder->function_context
                          ? load_landing_value(builder, i)
                          : dag_incoming(dag, dag->pointer_type, registers[i]);
        nodes[i] = dag_resize(dag, OP_ZEXT, leaves[i].type, word);
    }
    builder_define(builder, instruction, nodes);
    if (builder->saved_stack_pointer)
        dag_unary(
            dag, OP_SET_STACK_POINTER, VT_VOID,
            dag_load(dag, dag->pointer_type, access_aligned(builder->saved_stack_pointer, 1)));
}
