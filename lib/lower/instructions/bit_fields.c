// Both instructions become shifts and masks of an integer with the same bits.
#include "lower/instructions/bit_fields.h"
#include "lower/values/values.h"

// bitextract (value, offset) and bitinsert (value, field, offset).
NodeId build_bit_field(Builder *builder, const Instruction *instruction) {
    Dag *dag = builder->dag;
    NodeId whole = build_operand(builder, instruction, 0);
    ValueType bits = dag_wider_integer(dag, vt_bits(dag_type(dag, whole)));
    ValueType result = dag_type_for(builder->dag, instruction->type);
    NodeId offset = dag_resize(dag, OP_ZEXT, bits,
                               build_operand(builder, instruction, instruction->operand_count - 1));
    whole = dag_bitcast(dag, bits, whole);
    if (instruction->opcode == IR_BITEXTRACT) {
        NodeId shifted = dag_binary(dag, OP_LSHR, whole, offset);
        return dag_bitcast(dag, result,
                           dag_resize(dag, OP_ZEXT, vt_integer(vt_bits(result)), shifted));
    }
    NodeId field = build_operand(builder, instruction, 1);
    unsigned width = vt_bits(dag_type(dag, field));
    field = dag_resize(dag, OP_ZEXT, bits, dag_bitcast(dag, vt_integer(width), field));
    NodeId hole = dag_not(dag, dag_binary(dag, OP_SHL, dag_bit_range(dag, bits, 0, width), offset));
    return dag_bitcast(dag, result,
                       dag_binary(dag, OP_OR, dag_binary(dag, OP_AND, whole, hole),
                                  dag_binary(dag, OP_SHL, field, offset)));
}
