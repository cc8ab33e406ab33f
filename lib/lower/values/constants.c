// Builds a constant anew at each use. CSE then shares the nodes.
#include "lower/values/constants.h"
#include "ir/collectors.h"
#include "lower/helpers/call.h"
#include "lower/values/leaves.h"
#include "lower/values/operators.h"
#include "lower/values/signed_pointers.h"
#include "target/symbols.h"

static NodeId build_vector_constant(Builder *builder, const Constant *constant, ValueType type) {
    if (UNLIKELY(vt_is_scalable(type))) {
        if (constant->kind != CONSTANT_SPLAT)
            dag_unsupported(builder->dag, "a constant scalable vector whose lanes differ");
        NodeId lane = build_constant(builder, constant->elements[0]);
        return dag_unary(builder->dag, OP_SPLAT, type, lane);
    }
    NodeId *lanes = arena_new(builder->dag->arena, NodeId, vt_lanes(type));
    for (unsigned lane = 0; lane < vt_lanes(type); lane++)
        lanes[lane] = build_constant(
            builder, constant->elements[constant->kind == CONSTANT_SPLAT ? 0 : lane]);
    return dag_build_vector(builder->dag, type, lanes);
}

static NodeId build_block_address(Dag *dag, const BlockAddress *address) {
    Symbol *label = arena_new(dag->arena, Symbol, 1);
    *label = (Symbol){
        .name = block_address_label(dag->arena, address), .alignment = 1, .is_local = true};
    array_push(dag->arena, &dag->machine->block_addresses, address);
    return dag_symbol(dag, label, 0);
}

static NodeId build_global_address(Dag *dag, const Global *global, int64_t offset) {
    if (LIKELY(!global->is_emulated))
        return dag_symbol(dag, &global->symbol, offset);
    NodeId instance = dag_call_routine(dag, "__emutls_get_address", dag->pointer_type,
                                       dag_symbol(dag, &global->symbol, 0));
    return dag_binary_constant(dag, OP_ADD, instance, offset);
}

// The general case of build_constant. NO_NODE for an aggregate, or another type that no node has.
static NEVER_INLINE NodeId build_any_constant(Builder *builder, const Constant *constant) {
    Dag *dag = builder->dag;
    ValueType type = dag_type_for(dag, constant->type);
    if (type == VT_VOID)
        return NO_NODE;
    switch (constant->kind) {
    case CONSTANT_SCALAR:
        return vt_width(type) <= 64 ? dag_constant(dag, type, (int64_t)constant->bits)
                                    : dag_constant_words(dag, type, constant->words);
    case CONSTANT_ZERO: return dag_constant(dag, type, 0);
    case CONSTANT_GLOBAL:
        if (UNLIKELY(constant->global->is_number))
            return dag_constant(
                dag, type, (int64_t)(constant->global->number_value + (uint64_t)constant->offset));
        return dag_resize(dag, OP_ZEXT, type,
                          build_global_address(dag, constant->global, constant->offset));
    case CONSTANT_AGGREGATE:
    case CONSTANT_SPLAT: return build_vector_constant(builder, constant, type);
    case CONSTANT_BLOCK_ADDRESS: return build_block_address(dag, constant->block_address);
    case CONSTANT_SIGNED_POINTER: return build_signed_pointer(builder, constant);
    case CONSTANT_EXPRESSION: {
        NodeId a = build_constant(builder, constant->elements[0]);
        NodeId b =
            constant->opcode < IR_FNEG ? build_constant(builder, constant->elements[1]) : NO_NODE;
        return build_operator(dag, constant->opcode, 0, type, a, b);
    }
    default:
        // A collector would follow whatever an undefined reference happened to hold.
        return builder->function->global->collector.length && type_is_reference(constant->type)
                   ? dag_constant(dag, type, 0)
                   : dag_undefined(dag, type);
    }
}

// Most constants are small integers, which take a short cut.
NodeId build_constant(Builder *builder, const Constant *constant) {
    const Type *type = constant->type;
    return constant->kind == CONSTANT_SCALAR && type->kind == TYPE_INTEGER && type->bits <= 64
               ? dag_constant(builder->dag, vt_integer(type->bits), (int64_t)constant->bits)
               : build_any_constant(builder, constant);
}

void build_constant_leaves(Builder *builder, const Constant *constant, IndexArray *nodes) {
    Dag *dag = builder->dag;
    const Type *type = constant->type;
    if (type->leaf_count == 0)
        return;
    if (!type_is_aggregate(type)) {
        array_push(dag->arena, nodes, build_constant(builder, constant));
        return;
    }
    if (constant->kind == CONSTANT_AGGREGATE) {
        for (uint64_t i = 0; i < type->count; i++)
            build_constant_leaves(builder, constant->elements[i], nodes);
        return;
    }
    const Leaf *leaves = builder_find_leaves(builder, type);
    for (uint32_t i = 0; i < type->leaf_count; i++) {
        int64_t value = constant->kind == CONSTANT_BYTES ? constant->bytes[i] : 0;
        array_push(dag->arena, nodes,
                   constant->kind == CONSTANT_UNDEFINED ? dag_undefined(dag, leaves[i].type)
                                                        : dag_constant(dag, leaves[i].type, value));
    }
}
