// Conditions. RISC-V has no flags: a branch compares two registers itself, and any other user gets
// a register that is zero or not.
#include "dag/float_bits.h"
#include "riscv64/rules.h"

// A condition as a register.
typedef struct Test {
    MachineOperand value;
    bool holds_if_zero; // otherwise the condition holds if the value is not zero
    bool is_boolean;    // the value is 0 or 1
} Test;

static MachineOperand on_registers(Selector *selector, MachineOpcode opcode, MachineOperand a,
                                   MachineOperand b) {
    return machine_emit_value(selector->machine, opcode, a, b);
}

static MachineOperand on_constant(Selector *selector, MachineOpcode opcode, NodeId a, int64_t b) {
    return on_registers(selector, opcode, select_register(selector, a), operand_immediate(b));
}

// ---- Integers ----

// A register that is zero just when the node is. The bits that a long mask drops are shifted out.
static MachineOperand zero_with(Selector *selector, NodeId node) {
    const Node *masked = node_at(selector, node);
    if (masked->opcode != OP_AND || !dag_is(selector->dag, masked->operands[1], OP_CONST) ||
        !select_can_fold(selector, node))
        return riscv64_compared(selector, node);
    int64_t mask = node_at(selector, masked->operands[1])->value;
    if (is_long_low_mask(mask))
        return on_constant(selector, I_SLLI, masked->operands[0], leading_zeros((uint64_t)mask));
    if (!is_immediate(mask) && is_low_mask(~(uint64_t)mask))
        return on_constant(selector, masked->type == VT_I32 ? I_SRLIW : I_SRLI, masked->operands[0],
                           trailing_zeros((uint64_t)mask));
    return riscv64_compared(selector, node);
}

// A register that is zero just when the nodes are equal. A W form spares extending them.
static MachineOperand difference(Selector *selector, NodeId a, NodeId b) {
    const Node *right = node_at(selector, b);
    bool is_word = right->type == VT_I32;
    if (dag_is_value(selector->dag, b, 0))
        return zero_with(selector, a);
    if (right->opcode == OP_CONST && right->value > -2048 && right->value <= 2048)
        return on_constant(selector, is_word ? I_ADDIW : I_ADDI, a, -right->value);
    MachineOperand left = select_register(selector, a);
    return on_registers(selector, is_word ? I_SUBW : I_XOR, left, select_register(selector, b));
}

// Every order is a < b or its inverse, once the operands are swapped or a constant is raised by 1.
static Test test_order(Selector *selector, IntPredicate predicate, NodeId a, NodeId b) {
    bool is_signed = int_predicate_is_signed(predicate);
    IntPredicate order = int_predicate_unsigned(predicate);
    bool is_inverse = order == INT_UGE || order == INT_ULE;
    bool is_swapped = order == INT_UGT || order == INT_ULE;
    const Node *bound = node_at(selector, b);
    MachineOperand left = riscv64_compared(selector, a);
    if (bound->opcode == OP_CONST && is_immediate(bound->value) &&
        !(is_swapped && (bound->value == 0 || bound->value == -1 || bound->value == 2047))) {
        MachineOperand limit = operand_immediate(bound->value + is_swapped);
        return (Test){on_registers(selector, is_signed ? I_SLTI : I_SLTIU, left, limit),
                      is_inverse != is_swapped, true};
    }
    MachineOperand right = riscv64_compared(selector, b);
    if (is_swapped)
        SWAP(left, right);
    return (Test){on_registers(selector, is_signed ? I_SLT : I_SLTU, left, right), is_inverse,
                  true};
}

static Test test_integers(Selector *selector, const Node *compare) {
    NodeId a = compare->operands[0], b = compare->operands[1];
    if (!int_predicate_is_equality(compare->variant))
        return test_order(selector, compare->variant, a, b);
    return (Test){difference(selector, a, b), compare->variant == INT_EQ, false};
}

// ---- Floats ----

// `opcode` is I_FEQ_S, I_FLT_S or I_FLE_S. The form that is emitted suits the type, and under
// strictfp it does not signal on a quiet NaN.
static MachineOperand compare_floats(Selector *selector, MachineOpcode opcode, ValueType type,
                                     MachineOperand a, MachineOperand b) {
    static const MachineOpcode forms[][2][2] = {
        {{I_FEQ_S, I_FEQ_D}, {I_FEQ_S, I_FEQ_D}},
        {{I_FLT_S, I_FLT_D}, {I_QUIET_FLT_S, I_QUIET_FLT_D}},
        {{I_FLE_S, I_FLE_D}, {I_QUIET_FLE_S, I_QUIET_FLE_D}},
    };
    unsigned row = opcode == I_FEQ_S ? 0 : opcode == I_FLT_S ? 1 : 2;
    return on_registers(selector, forms[row][dag_is_strict(selector->dag)][type == VT_F64], a, b);
}

MachineOperand riscv64_is_less(Selector *selector, ValueType type, MachineOperand a,
                               MachineOperand b) {
    return compare_floats(selector, I_FLT_S, type, a, b);
}

// Each instruction gives 0 for a NaN, so a predicate that a NaN satisfies is tested by its inverse.
static Test test_floats(Selector *selector, const Node *compare) {
    bool is_inverse = compare->variant & FLOAT_UNO;
    FloatPredicate predicate =
        is_inverse ? float_predicate_inverse(compare->variant) : compare->variant;
    NodeId left = compare->operands[0], right = compare->operands[1];
    ValueType type = node_at(selector, left)->type;
    MachineOperand a = select_register(selector, left), b = select_register(selector, right), value;
    if (predicate == FLOAT_OGT || predicate == FLOAT_OGE)
        SWAP(a, b);
    if (predicate == FLOAT_ONE) {
        value = compare_floats(selector, I_FLT_S, type, a, b);
        value = on_registers(selector, I_OR, value, compare_floats(selector, I_FLT_S, type, b, a));
    } else if (predicate == FLOAT_ORD) {
        value = compare_floats(selector, I_FEQ_S, type, a, a);
        if (left != right)
            value =
                on_registers(selector, I_AND, value, compare_floats(selector, I_FEQ_S, type, b, b));
    } else {
        MachineOpcode opcode = predicate == FLOAT_OEQ  ? I_FEQ_S
                               : predicate & FLOAT_OEQ ? I_FLE_S
                                                       : I_FLT_S;
        value = compare_floats(selector, opcode, type, a, b);
    }
    return (Test){value, is_inverse, true};
}

// ---- The users of a condition ----

static Test test(Selector *selector, NodeId condition) {
    const Node *compare = node_at(selector, condition);
    return (compare->opcode == OP_ICMP ? test_integers : test_floats)(selector, compare);
}

MachineOperand riscv64_boolean(Selector *selector, NodeId condition) {
    Test tested = test(selector, condition);
    if (!tested.is_boolean)
        return machine_emit_value(selector->machine, tested.holds_if_zero ? I_SEQZ : I_SNEZ,
                                  tested.value);
    return tested.holds_if_zero ? on_registers(selector, I_XORI, tested.value, operand_immediate(1))
                                : tested.value;
}

static OperandGroup with_zero(IntPredicate predicate, MachineOperand value) {
    return (OperandGroup){{operand_immediate(predicate), value, operand_register(REG_ZERO)}};
}

// If the node is an `and` with a single bit that is too high for `andi`, the position of that bit;
// otherwise 0.
static unsigned lone_high_bit(const Selector *selector, NodeId node) {
    const Node *masked = node_at(selector, node);
    if (masked->opcode != OP_AND || !select_can_fold(selector, node))
        return 0;
    const Node *mask = node_at(selector, masked->operands[1]);
    return mask->opcode == OP_CONST && is_high_bit((int64_t)node_unsigned(mask))
               ? trailing_zeros(node_unsigned(mask))
               : 0;
}

OperandGroup riscv64_comparison(Selector *selector, NodeId condition) {
    const Node *compare = node_at(selector, condition);
    if (compare->opcode == OP_FCMP) {
        Test tested = test_floats(selector, compare);
        return with_zero(tested.holds_if_zero ? INT_EQ : INT_NE, tested.value);
    }
    NodeId a = compare->operands[0], b = compare->operands[1];
    if (int_predicate_is_equality(compare->variant) && dag_is_value(selector->dag, b, 0)) {
        unsigned bit = lone_high_bit(selector, a);
        if (!bit)
            return with_zero(compare->variant, zero_with(selector, a));
        return with_zero(
            compare->variant == INT_EQ ? INT_SGE : INT_SLT,
            on_constant(selector, I_SLLI, node_at(selector, a)->operands[0], 63 - bit));
    }
    MachineOperand left = riscv64_compared(selector, a);
    return (OperandGroup){
        {operand_immediate(compare->variant), left, riscv64_compared(selector, b)}};
}

// With Zicond: each side is kept or made zero, and the two are joined.
MachineOperand riscv64_choose(Selector *selector, NodeId condition, NodeId if_true,
                              NodeId if_false) {
    Test tested = test(selector, condition);
    NodeId if_set = tested.holds_if_zero ? if_false : if_true;
    NodeId if_zero = tested.holds_if_zero ? if_true : if_false;
    if (dag_is_value(selector->dag, if_set, 0))
        return on_registers(selector, I_CZERO_NEZ, select_register(selector, if_zero),
                            tested.value);
    MachineOperand kept =
        on_registers(selector, I_CZERO_EQZ, select_register(selector, if_set), tested.value);
    if (dag_is_value(selector->dag, if_zero, 0))
        return kept;
    MachineOperand other =
        on_registers(selector, I_CZERO_NEZ, select_register(selector, if_zero), tested.value);
    return on_registers(selector, I_OR, kept, other);
}
