// The intrinsics of ARM that are more than an instruction.
#include "arm/tables.h"
#include "lower/intrinsics/target_intrinsics.h"

// The product of a signed half of each word, as an i64.
static NodeId product_of_halves(Dag *dag, NodeId a, unsigned half_of_a, NodeId b,
                                unsigned half_of_b) {
    a = dag_unary(dag, OP_SEXT, VT_I32, dag_extract_bits(dag, a, 16 * half_of_a, 16));
    b = dag_unary(dag, OP_SEXT, VT_I32, dag_extract_bits(dag, b, 16 * half_of_b, 16));
    return dag_unary(dag, OP_SEXT, VT_I64, dag_binary(dag, OP_MUL, a, b));
}

// Adds to an accumulator the product of two halves, and then adds or subtracts, as the variant
// says, that of the other two. If `is_crossed`, the second word's halves are exchanged.
static NodeId accumulate_products(const IntrinsicCall *call, bool is_crossed) {
    Dag *dag = call->dag;
    NodeId a = call->arguments[0], b = call->arguments[1];
    NodeId sum =
        dag_binary(dag, OP_ADD, call->arguments[2], product_of_halves(dag, a, 0, b, is_crossed));
    return dag_binary(dag, call->variant, sum, product_of_halves(dag, a, 1, b, !is_crossed));
}

NodeId arm_dual_product(const IntrinsicCall *call) {
    return accumulate_products(call, false);
}

NodeId arm_crossed_dual_product(const IntrinsicCall *call) {
    return accumulate_products(call, true);
}

// How many bits below the sign are the same as it.
NodeId arm_count_sign_bits(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    NodeId value = call->arguments[0];
    ValueType type = dag_type(dag, value);
    NodeId sign = dag_binary_constant(dag, OP_ASHR, value, vt_width(type) - 1);
    NodeId zeros = dag_unary(dag, OP_CTLZ, type, dag_binary(dag, OP_XOR, value, sign));
    return dag_binary_constant(dag, OP_SUB, dag_resize(dag, OP_ZEXT, VT_I32, zeros), 1);
}

// Takes up so many bytes, rounded up to words. It comes in pieces, since an instruction's size is
// limited and an island of constants may have to go between them.
NodeId arm_space(const IntrinsicCall *call) {
    enum { MOST_BYTES = 1 << 24 };
    Dag *dag = call->dag;
    int64_t piece = dag->machine->tables->instructions[I_SPACE].size;
    for (int64_t left = (intrinsic_literal_in(call, 0, 0, MOST_BYTES) + 3) & ~3; left > 0;
         left -= piece) {
        NodeId bytes = dag_constant(dag, VT_I32, MIN(left, piece));
        dag_instruction(dag, I_SPACE, VT_VOID, &bytes, 1);
    }
    return dag_undefined(dag, VT_I32);
}
