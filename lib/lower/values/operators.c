// Maps the IR's opcodes and flags to the DAG's.
#include "lower/values/operators.h"
#include "lower/helpers/target_nodes.h"

static uint16_t node_flags(unsigned flags) {
    static_assert((int)NODE_NO_UNSIGNED_WRAP == INSTRUCTION_NO_UNSIGNED_WRAP &&
                      (int)NODE_NO_SIGNED_WRAP == INSTRUCTION_NO_SIGNED_WRAP &&
                      (int)NODE_EXACT == INSTRUCTION_EXACT &&
                      (int)NODE_DISJOINT == INSTRUCTION_DISJOINT,
                  "these flags carry over");
    return flags & (NODE_NO_UNSIGNED_WRAP | NODE_NO_SIGNED_WRAP | NODE_EXACT | NODE_DISJOINT);
}

// Most opcodes map one to one. Pointers are integers here, so the casts of pointers only change a
// width.
NodeId build_operator(Dag *dag, IrOpcode opcode, unsigned flags, ValueType type, NodeId a,
                      NodeId b) {
    static const uint8_t opcodes[] = {
        [IR_ADD] = OP_ADD,         [IR_SUB] = OP_SUB,       [IR_MUL] = OP_MUL,
        [IR_UDIV] = OP_UDIV,       [IR_SDIV] = OP_SDIV,     [IR_UREM] = OP_UREM,
        [IR_SREM] = OP_SREM,       [IR_SHL] = OP_SHL,       [IR_LSHR] = OP_LSHR,
        [IR_ASHR] = OP_ASHR,       [IR_AND] = OP_AND,       [IR_OR] = OP_OR,
        [IR_XOR] = OP_XOR,         [IR_FADD] = OP_FADD,     [IR_FSUB] = OP_FSUB,
        [IR_FMUL] = OP_FMUL,       [IR_FDIV] = OP_FDIV,     [IR_FREM] = OP_FREM,
        [IR_FNEG] = OP_FNEG,       [IR_TRUNC] = OP_TRUNC,   [IR_SEXT] = OP_SEXT,
        [IR_FPTRUNC] = OP_FPTRUNC, [IR_FPEXT] = OP_FPEXT,   [IR_FPTOUI] = OP_FPTOUI,
        [IR_FPTOSI] = OP_FPTOSI,   [IR_UITOFP] = OP_UITOFP, [IR_SITOFP] = OP_SITOFP,
        [IR_BITCAST] = OP_BITCAST,
    };
    switch (opcode) {
    case IR_PTRTOINT:
    case IR_INTTOPTR:
    case IR_ADDRSPACECAST: return dag_resize(dag, OP_ZEXT, type, a);
    case IR_ZEXT: {
        bool by_sign = (flags & INSTRUCTION_NON_NEGATIVE) &&
                       dag->isa->lowering->prefers_sign_extension && dag_type(dag, a) == VT_I32;
        return dag_unary(dag, by_sign ? OP_SEXT : OP_ZEXT, type, a);
    }
    case IR_UITOFP:
        // Signed conversion is the cheaper one wherever they differ.
        return dag_unary(dag, flags & INSTRUCTION_NON_NEGATIVE ? OP_SITOFP : OP_UITOFP, type, a);
    default:
        return dag_arithmetic(
            dag, (Node){opcodes[opcode], 0, b ? node_flags(flags) : 0, type, .operands = {a, b}});
    }
}
