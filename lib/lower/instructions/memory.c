// Addresses, allocas, loads and stores.
#include "lower/instructions/memory.h"
#include "dag/scalable.h"
#include "lower/function/stack_protector.h"
#include "lower/gc/shadow_stack.h"
#include "lower/helpers/atomic.h"
#include "lower/helpers/stack_pointer.h"
#include "lower/instructions/large_aggregates.h"
#include "lower/values/large_values.h"
#include "lower/values/leaves.h"
#include "lower/values/values.h"
#include "machine/hardening.h"

// Past this, a frame's size could overflow the sums that lay it out.
#define LARGEST_SLOT (UINT64_C(1) << 40)

static NodeId build_dynamic_alloca(Dag *dag, NodeId size, uint32_t alignment) {
    int64_t natural = machine_hardening(dag->machine)->call_alignment;
    int64_t slack = alignment > natural ? alignment - natural : 0;
    size = dag_binary_constant(dag, OP_ADD, size, slack + natural - 1);
    dag_lower_stack(dag, dag_binary_constant(dag, OP_AND, size, -natural));
    NodeId area = dag_add(dag, (Node){.opcode = OP_DYNAMIC_AREA, .type = dag->pointer_type});
    if (slack == 0)
        return area;
    return dag_binary_constant(dag, OP_AND, dag_binary_constant(dag, OP_ADD, area, slack),
                               -(int64_t)alignment);
}

// Gives the alloca a slot, or enlarges the one that its group already has.
static NodeId build_fixed_alloca(Builder *builder, const Instruction *alloca, uint64_t size,
                                 uint32_t alignment) {
    Dag *dag = builder->dag;
    Frame *frame = &dag->machine->frame;
    ValueId id = (ValueId)(alloca - builder->function->instructions.items);
    ValueId leader = builder->alloca_leaders ? builder->alloca_leaders[id] : UINT32_MAX;
    NodeId address = leader == UINT32_MAX ? NO_NODE : builder->shared_allocas[leader];
    Slot *slot;
    if (address) {
        slot = &frame->slots.items[dag_at(dag, address)->value];
        slot->size = MAX(slot->size, size);
        slot->alignment = MAX(slot->alignment, alignment);
    } else {
        address = dag_temporary(dag, size, alignment);
        slot = &array_last(&frame->slots);
    }
    if (leader != UINT32_MAX)
        builder->shared_allocas[leader] = address;
    if (frame->guard_slot != NO_SLOT) {
        Exposure exposure = alloca_exposure(builder, alloca);
        slot->exposure = MAX(slot->exposure, exposure);
    }
    return address;
}

static bool is_small_literal(const Constant *constant) {
    return constant && constant->kind == CONSTANT_SCALAR && constant->type->bits <= 64;
}

// A small alloca in the entry block, with a constant count, gets a scalable slot in the frame.
static NodeId build_scalable_alloca(Builder *builder, const Instruction *alloca,
                                    uint32_t alignment) {
    enum { LARGEST_SCALABLE_SLOT = 4096 };
    Dag *dag = builder->dag;
    NodeId count = dag_resize(dag, OP_ZEXT, dag->pointer_type, build_operand(builder, alloca, 0));
    NodeId size =
        dag_binary(dag, OP_MUL, dag_vscale(dag, (int64_t)alloca->element_type->size), count);
    if (builder->block != builder->function->blocks.items || !dag_is(dag, size, OP_VSCALE) ||
        node_unsigned(dag_at(dag, size)) > LARGEST_SCALABLE_SLOT ||
        alignment > LARGEST_SCALABLE_SLOT)
        return build_dynamic_alloca(dag, size, alignment);
    NodeId address =
        dag_scalable_temporary(dag, node_unsigned(dag_at(dag, size)), alignment).address;
    Frame *frame = &dag->machine->frame;
    if (frame->guard_slot != NO_SLOT && alloca_exposure(builder, alloca))
        array_last(&frame->slots).exposure = EXPOSURE_LARGE_ARRAY;
    return address;
}

// An alloca of a known size in the entry block is a slot of the frame. Any other moves the stack
// pointer.
NodeId build_alloca(Builder *builder, const Instruction *instruction) {
    Dag *dag = builder->dag;
    dag_refuse_segment(dag, instruction->type, "an 'alloca' in a segment");
    if (builder->shadow_frame && shadow_root_address(builder, instruction))
        return shadow_root_address(builder, instruction);
    uint32_t alignment = 1U << MIN(instruction->alignment_log2, 30);
    if (dag_scales_size_of(dag, instruction->element_type))
        return build_scalable_alloca(builder, instruction, alignment);
    uint64_t element_size = instruction->element_type->size;
    bool is_in_entry = builder->block == builder->function->blocks.items;
    const Constant *literal =
        value_constant(builder->function, operand_id(builder, instruction, 0));
    if (is_in_entry && is_small_literal(literal) && literal->bits == 1 &&
        element_size < LARGEST_SLOT)
        return build_fixed_alloca(builder, instruction, MAX(element_size, 1), alignment);
    NodeId count =
        dag_resize(dag, OP_ZEXT, dag->pointer_type, build_operand(builder, instruction, 0));
    uint64_t size;
    if (is_in_entry && dag_is(dag, count, OP_CONST) &&
        !__builtin_mul_overflow(element_size, node_unsigned(dag_at(dag, count)), &size) &&
        size < LARGEST_SLOT)
        return build_fixed_alloca(builder, instruction, MAX(size, 1), alignment);
    return build_dynamic_alloca(dag, dag_binary_constant(dag, OP_MUL, count, (int64_t)element_size),
                                alignment);
}

// ---- getelementptr ----

// A scalar index or base of a vector getelementptr stands for itself in every lane.
static inline NodeId as_offset(Dag *dag, ValueType type, NodeId node) {
    ValueType own = dag_type(dag, node);
    if (own == type)
        return node;
    node = dag_resize(dag, OP_SEXT, vt_with_width(own, vt_width(type)), node);
    return vt_is_vector(own) || !vt_is_vector(type) ? node : dag_unary(dag, OP_SPLAT, type, node);
}

// If the node adds a constant, moves that, scaled, into `offset` and returns the other operand.
static NodeId take_constant(const Dag *dag, NodeId id, uint64_t scale, uint64_t *offset) {
    const Node *node = dag_at(dag, id);
    bool adds = node->opcode == OP_ADD || (node->opcode == OP_OR && (node->flags & NODE_DISJOINT));
    if (!adds || !dag_is(dag, node->operands[1], OP_CONST))
        return id;
    *offset += (uint64_t)dag_at(dag, node->operands[1])->value * scale;
    return node->operands[0];
}

static bool is_used_only_here(const Builder *builder, ValueId value) {
    return !value_is_constant(value) && value >= builder->block->first_instruction &&
           value < builder->block->end_instruction &&
           builder->function->instructions.items[value].use_count == 1;
}

// For a getelementptr over a type whose size depends on vscale. Each step is multiplied by vscale,
// except the one to a lane of a vector.
static NodeId build_scalable_steps(Builder *builder, const Instruction *instruction,
                                   NodeId address) {
    Dag *dag = builder->dag;
    ValueType type = dag_type(dag, address);
    const Type *indexed = instruction->element_type;
    for (uint32_t i = 1; i < instruction->operand_count; i++) {
        NodeId index = as_offset(dag, type, build_operand(builder, instruction, i)), step;
        if (i > 1 && indexed->kind == TYPE_STRUCT) {
            uint64_t field = node_unsigned(dag_at(dag, index));
            step = as_offset(dag, type, dag_vscale(dag, (int64_t)indexed->offsets[field]));
            indexed = indexed->members[field];
        } else {
            indexed = i > 1 ? indexed->element : indexed;
            NodeId size = indexed->has_scalable_size
                              ? as_offset(dag, type, dag_vscale(dag, (int64_t)indexed->size))
                              : dag_constant(dag, type, (int64_t)indexed->size);
            step = dag_binary(dag, OP_MUL, size, index);
        }
        address = dag_binary(dag, OP_ADD, address, step);
    }
    return address;
}

// Sums the constant indices into one offset, and scales each of the others. The result is (base +
// indices) + constant, the shape that address modes take apart.
NodeId build_element_pointer(Builder *builder, const Instruction *instruction) {
    Dag *dag = builder->dag;
    ValueType type = dag_type_for(dag, instruction->type);
    NodeId address = as_offset(dag, type, build_operand(builder, instruction, 0));
    if (dag_scales_size_of(dag, instruction->element_type))
        return build_scalable_steps(builder, instruction, address);
    bool base_is_private = is_used_only_here(builder, operand_id(builder, instruction, 0));
    uint64_t offset = 0;
    const Type *indexed = instruction->element_type;
    for (uint32_t i = 1; i < instruction->operand_count; i++) {
        ValueId value = operand_id(builder, instruction, i);
        const Constant *literal = value_constant(builder->function, value);
        bool is_small = is_small_literal(literal);
        NodeId index = is_small ? NO_NODE : as_offset(dag, type, build_value(builder, value));
        if (i > 1 && indexed->kind == TYPE_STRUCT) {
            uint64_t field = is_small ? literal->bits : node_unsigned(dag_at(dag, index));
            offset += indexed->offsets[field];
            indexed = indexed->members[field];
            continue;
        }
        indexed = i > 1 ? indexed->element : indexed;
        if (is_small) {
            offset += (uint64_t)sign_extend(literal->bits, literal->type->bits) * indexed->size;
            continue;
        }
        if (is_used_only_here(builder, value))
            index = take_constant(dag, index, indexed->size, &offset);
        if (base_is_private)
            address = take_constant(dag, address, 1, &offset);
        address = dag_binary(dag, OP_ADD, address,
                             dag_binary_constant(dag, OP_MUL, index, (int64_t)indexed->size));
    }
    return offset ? dag_binary_constant(dag, OP_ADD, address, (int64_t)offset) : address;
}

// ---- Loads and stores ----

static inline Access build_access(Builder *builder, const Instruction *instruction,
                                  uint32_t operand) {
    Dag *dag = builder->dag;
    NodeId address = build_address(builder, instruction, operand);
    return (Access){dag_resize(dag, OP_ZEXT, dag->pointer_type, address),
                    instruction->alignment_log2,
                    instruction->flags & INSTRUCTION_VOLATILE ? NODE_VOLATILE : 0};
}

// The access is made on an integer, so a value of another type is cast on its way in and out.
void build_atomic(Builder *builder, const Instruction *instruction) {
    Dag *dag = builder->dag;
    if (instruction->opcode == IR_FENCE) {
        bool is_local = instruction->flags & INSTRUCTION_SINGLE_THREAD;
        dag_add(dag, (Node){.opcode = is_local ? OP_COMPILER_FENCE : OP_FENCE,
                            .flags = (uint16_t)(instruction->ordering << NODE_ORDERING_SHIFT)});
        return;
    }
    bool is_store = instruction->opcode == IR_STORE;
    NodeId value =
        instruction->opcode == IR_LOAD ? NO_NODE : build_operand(builder, instruction, !is_store);
    ValueType type = value ? dag_type(dag, value) : vt_from_ir(instruction->type);
    Atomic atomic =
        describe_atomic(dag, build_address(builder, instruction, is_store), type,
                        instruction->ordering, 1U << MIN(instruction->alignment_log2, 30));

    NodeId results[2] = {NO_NODE, NO_NODE};
    switch (instruction->opcode) {
    case IR_STORE: dag_atomic_store(&atomic, dag_bitcast(dag, atomic.type, value)); return;
    case IR_LOAD: results[0] = dag_atomic_load(&atomic); break;
    case IR_ATOMICRMW:
        results[0] = dag_atomic_read_modify_write(&atomic, instruction->variant, value);
        break;
    default:
        results[0] =
            dag_atomic_compare_exchange(&atomic, value, build_operand(builder, instruction, 2));
        results[1] = dag_compare(dag, INT_EQ, results[0], value);
    }
    results[0] = dag_bitcast(dag, type, results[0]);
    builder_define(builder, instruction, results);
}

void build_load(Builder *builder, const Instruction *instruction) {
    if (instruction->ordering) {
        build_atomic(builder, instruction);
        return;
    }
    const Type *type = instruction->type;
    Access from = build_access(builder, instruction, 0);
    if (!type_is_aggregate(type)) {
        *builder_value_of(builder, instruction) =
            dag_load(builder->dag, dag_type_for(builder->dag, type), from);
    } else if (type_is_large(type)) {
        build_large_load(builder, instruction, from);
    } else {
        NodeId *nodes = arena_new(builder->dag->arena, NodeId, type->leaf_count);
        load_leaves(builder, type, from, nodes);
        builder_define(builder, instruction, nodes);
    }
}

void build_store(Builder *builder, const Instruction *instruction) {
    if (instruction->ordering) {
        build_atomic(builder, instruction);
        return;
    }
    ValueId value = operand_id(builder, instruction, 0);
    const Type *type = value_type(builder->function, value);
    Access to = build_access(builder, instruction, 1);
    if (!type_is_aggregate(type)) {
        dag_store(builder->dag, to, build_value(builder, value));
        return;
    }
    if (type_is_large(type)) {
        store_large_value(builder, to, value);
        return;
    }
    IndexArray nodes = {0};
    build_leaves(builder, value, &nodes);
    store_leaves(builder, type, to, nodes.items);
}
