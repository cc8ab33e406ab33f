// Instructions on large aggregates. lower/values/large_values.h says how those are held, and when
// they must be copied.
#include "lower/instructions/large_aggregates.h"
#include "lower/helpers/block_memory.h"
#include "lower/values/large_values.h"
#include "lower/values/leaves.h"
#include "lower/values/values.h"

enum { LOOK_AHEAD = 8 };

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
        *builder_value_of(builder, instruction) = from.address;
    else
        dag_copy_memory(builder->dag, builder_define_large(builder, instruction), from,
                        dag_size_of(builder->dag, instruction->type), INLINE_ALWAYS);
}

static void extract_member(Builder *builder, const Instruction *instruction) {
    Access member =
        dag_access_at(builder->dag, build_large_value(builder, operand_id(builder, instruction, 0)),
                      (int64_t)instruction->path->offset);
    if (type_is_large(instruction->type)) {
        *builder_value_of(builder, instruction) = member.address;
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
        *builder_value_of(builder, instruction) = builder->values[whole];
    else
        store_large_value(builder, builder_define_large(builder, instruction), whole);

    const Type *type = value_type(builder->function, member);
    Access to = dag_access_at(
        builder->dag,
        access_aligned(*builder_value_of(builder, instruction), instruction->type->alignment),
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
        *builder_value_of(builder, instruction) = operand_address(builder, instruction, 0);
    } else {
        NodeId if_true = operand_address(builder, instruction, 1);
        NodeId if_false = operand_address(builder, instruction, 2);
        *builder_value_of(builder, instruction) =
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
            Access from = access_aligned(*builder_value_of(builder, phi), 1);
            dag_copy_memory(builder->dag, builder_define_large(builder, phi), from,
                            dag_size_of(builder->dag, phi->type), INLINE_ALWAYS);
        }
    }
    builder->has_large_phis = false;
}
