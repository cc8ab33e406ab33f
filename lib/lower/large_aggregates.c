// Aggregates with too many members for a node each. Such a value lies in memory, its node is the
// address, and moving it is a copy.
//
// The memory belongs to the instruction that defines the value, and changes only when that runs
// again. By then, in SSA form, whatever was derived from the old value is dead unless a phi holds
// it. So values share memory freely, and only phis and insertvalue copy.
#include "lower/builder.h"

enum { LOOK_AHEAD = 8 };

static NodeId *address_of(Builder *builder, const Instruction *instruction) {
    return &builder->values[instruction - builder->function->instructions.items];
}

static NodeId size_of(Dag *dag, const Type *type) {
    return dag_constant(dag, dag->pointer_type, (int64_t)type->size);
}

static Access new_memory(Dag *dag, const Type *type) {
    if (type->size > INT32_MAX)
        dag_unsupported(dag, "a value of more than 2 GiB");
    return access_aligned(dag_temporary(dag, type->size, type->alignment), type->alignment);
}

Access builder_define_large(Builder *builder, const Instruction *instruction) {
    Access memory = new_memory(builder->dag, instruction->type);
    *address_of(builder, instruction) = memory.address;
    return memory;
}

// The reader limits how deeply constants nest.
static void store_constant(Builder *builder, Access to, const Constant *constant) {
    Dag *dag = builder->dag;
    const Type *type = constant->type;
    if (constant->kind == CONSTANT_UNDEFINED || type->leaf_count == 0)
        return;
    if (!type_is_aggregate(type)) {
        dag_store(dag, to, build_constant(builder, constant));
    } else if (constant->kind == CONSTANT_ZERO) {
        dag_fill_memory(dag, to, dag_constant(dag, VT_I8, 0), size_of(dag, type), INLINE_ALWAYS);
    } else if (constant->kind == CONSTANT_BYTES) {
        const Symbol *bytes =
            machine_pool_constant(dag->machine, constant->bytes, (uint32_t)type->size);
        dag_copy_memory(dag, to, access_aligned(dag_symbol(dag, bytes, 0), 1), size_of(dag, type),
                        INLINE_ALWAYS);
    } else {
        for (uint64_t i = 0; i < type->count; i++)
            store_constant(builder, dag_access_at(dag, to, (int64_t)type_member_offset(type, i)),
                           constant->elements[i]);
    }
}

// A member of a packed struct may be anywhere, so no alignment is promised.
Access build_large_value(Builder *builder, ValueId value) {
    const Constant *constant = value_constant(builder->function, value);
    if (!constant)
        return access_aligned(builder->values[value], 1);
    Access memory = new_memory(builder->dag, constant->type);
    store_constant(builder, memory, constant);
    return memory;
}

void store_large_value(Builder *builder, Access to, ValueId value) {
    if (value_is_constant(value))
        store_constant(builder, to, value_constant(builder->function, value));
    else
        dag_move_memory(builder->dag, to, build_large_value(builder, value),
                        size_of(builder->dag, value_type(builder->function, value)), INLINE_ALWAYS);
}

// Whether the only use of a load comes before anything can write, and copies what it wants.
static bool is_consumed_at_once(const Builder *builder, const Instruction *load) {
    ValueId value = (ValueId)(load - builder->function->instructions.items);
    for (const Instruction *next = load + 1; next != load + LOOK_AHEAD; next++) {
        bool copies = next->opcode == IR_STORE || next->opcode == IR_RET ||
                      (next->opcode == IR_EXTRACTVALUE && !type_is_large(next->type));
        if (copies && next->operand_count && operand_id(builder, next, 0) == value)
            return load->use_count == 1 && !(load->flags & INSTRUCTION_VOLATILE);
        if (next->opcode >= IR_LOAD)
            break;
    }
    return false;
}

void build_large_load(Builder *builder, const Instruction *instruction, Access from) {
    if (is_consumed_at_once(builder, instruction))
        *address_of(builder, instruction) = from.address;
    else
        dag_copy_memory(builder->dag, builder_define_large(builder, instruction), from,
                        size_of(builder->dag, instruction->type), INLINE_ALWAYS);
}

static void extract_member(Builder *builder, const Instruction *instruction) {
    Access member =
        dag_access_at(builder->dag, build_large_value(builder, operand_id(builder, instruction, 0)),
                      (int64_t)instruction->path->offset);
    if (type_is_large(instruction->type)) {
        *address_of(builder, instruction) = member.address;
        return;
    }
    NodeId nodes[MOST_LEAVES_APART];
    load_leaves(builder, instruction->type, member, nodes);
    builder_define(builder, instruction, nodes);
}

// A chain of insertions within a block, each the only user of the last, works on one copy.
static void insert_member(Builder *builder, const Instruction *instruction) {
    ValueId whole = operand_id(builder, instruction, 0);
    ValueId member = operand_id(builder, instruction, 1);
    bool is_near =
        whole >= builder->block->first_instruction && whole < builder->block->end_instruction;
    const Instruction *source = is_near ? &builder->function->instructions.items[whole] : NULL;
    if (source && source->opcode == IR_INSERTVALUE && source->use_count == 1)
        *address_of(builder, instruction) = builder->values[whole];
    else
        store_large_value(builder, builder_define_large(builder, instruction), whole);

    const Type *type = value_type(builder->function, member);
    Access to = dag_access_at(
        builder->dag,
        access_aligned(*address_of(builder, instruction), instruction->type->alignment),
        (int64_t)instruction->path->offset);
    if (type_is_large(type)) {
        store_large_value(builder, to, member);
        return;
    }
    IndexArray nodes = {0};
    build_leaves(builder, member, &nodes);
    store_leaves(builder, type, to, nodes.items);
}

static NodeId operand_address(Builder *builder, const Instruction *instruction, uint32_t index) {
    return build_large_value(builder, operand_id(builder, instruction, index)).address;
}

void build_large_operation(Builder *builder, const Instruction *instruction) {
    if (instruction->opcode == IR_EXTRACTVALUE) {
        extract_member(builder, instruction);
    } else if (instruction->opcode == IR_INSERTVALUE) {
        insert_member(builder, instruction);
    } else if (instruction->opcode == IR_FREEZE) {
        *address_of(builder, instruction) = operand_address(builder, instruction, 0);
    } else {
        NodeId if_true = operand_address(builder, instruction, 1);
        NodeId if_false = operand_address(builder, instruction, 2);
        *address_of(builder, instruction) =
            dag_select(builder->dag, build_operand(builder, instruction, 0), if_true, if_false);
    }
}

// One phi may be given another's memory, so all are copied aside before any is overwritten.
void copy_large_phis(Builder *builder) {
    const Instruction *first =
        &builder->function->instructions.items[builder->block->first_instruction];
    for (int round = 0; round < 2; round++) {
        for (const Instruction *phi = first; phi->opcode == IR_PHI; phi++) {
            if (!type_is_large(phi->type))
                continue;
            Access from = access_aligned(*address_of(builder, phi), 1);
            dag_copy_memory(builder->dag, builder_define_large(builder, phi), from,
                            size_of(builder->dag, phi->type), INLINE_ALWAYS);
        }
    }
    builder->has_large_phis = false;
}
