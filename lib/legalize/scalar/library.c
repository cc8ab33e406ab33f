// Operations as calls to libgcc and libm.
#include "dag/float_bits.h"
#include "legalize/legalize.h"
#include "lower/helpers/call.h"
#include "lower/helpers/routine_names.h"

typedef enum Naming { NAMING_NONE, NAMING_MATH, NAMING_BINARY, NAMING_CONVERSION } Naming;

static const struct {
    Naming naming;
    const char *stem;
} usual_routines[OPCODE_COUNT] = {
    [OP_UDIV] = {NAMING_BINARY, "__udiv"},
    [OP_SDIV] = {NAMING_BINARY, "__div"},
    [OP_UREM] = {NAMING_BINARY, "__umod"},
    [OP_SREM] = {NAMING_BINARY, "__mod"},
    [OP_FADD] = {NAMING_BINARY, "__add"},
    [OP_FSUB] = {NAMING_BINARY, "__sub"},
    [OP_FMUL] = {NAMING_BINARY, "__mul"},
    [OP_FDIV] = {NAMING_BINARY, "__div"},
    [OP_FREM] = {NAMING_MATH, "fmod"},
    [OP_SQRT] = {NAMING_MATH, "sqrt"},
    [OP_FMA] = {NAMING_MATH, "fma"},
    [OP_FLOOR] = {NAMING_MATH, "floor"},
    [OP_CEIL] = {NAMING_MATH, "ceil"},
    [OP_FTRUNC] = {NAMING_MATH, "trunc"},
    [OP_ROUND] = {NAMING_MATH, "round"},
    [OP_ROUNDEVEN] = {NAMING_MATH, "roundeven"},
    [OP_RINT] = {NAMING_MATH, "rint"},
    [OP_NEARBYINT] = {NAMING_MATH, "nearbyint"},
    [OP_FPEXT] = {NAMING_CONVERSION, "__extend"},
    [OP_FPTRUNC] = {NAMING_CONVERSION, "__trunc"},
    [OP_FPTOSI] = {NAMING_CONVERSION, "__fix"},
    [OP_FPTOUI] = {NAMING_CONVERSION, "__fixuns"},
    [OP_SITOFP] = {NAMING_CONVERSION, "__float"},
    [OP_UITOFP] = {NAMING_CONVERSION, "__floatun"},
};

// The name that libgcc or libm gives the operation on these types, or NULL.
static const char *usual_name(Dag *dag, Opcode opcode, ValueType type, ValueType operand) {
    const char *stem = usual_routines[opcode].stem;
    if (!libraries_know(dag, type))
        return NULL;
    switch (usual_routines[opcode].naming) {
    case NAMING_MATH: return math_routine_name(dag, stem, type);
    case NAMING_BINARY:
        return type == VT_DOUBLE_DOUBLE ? join_name(dag, "__gcc_q", stem + strlen("__"), "")
                                        : support_routine_name(dag, stem, type, "3");
    case NAMING_CONVERSION: {
        bool between_floats = opcode == OP_FPEXT || opcode == OP_FPTRUNC;
        const char *ending = join_name(dag, mode_name(dag, type), between_floats ? "2" : "", "");
        return support_routine_name(dag, stem, operand, ending);
    }
    default: return NULL;
    }
}

// Each routine gives a number that compares with zero as its operands do, and that makes the
// routine's own predicate false if they are unordered.
static NodeId call_compare(Dag *dag, FloatPredicate predicate, NodeId a, NodeId b) {
    static const struct {
        const char *stem;
        IntPredicate test;
    } routines[FLOAT_TRUE] = {
        [FLOAT_OEQ] = {"__eq", INT_EQ},  [FLOAT_OGT] = {"__gt", INT_SGT},
        [FLOAT_OGE] = {"__ge", INT_SGE}, [FLOAT_OLT] = {"__lt", INT_SLT},
        [FLOAT_OLE] = {"__le", INT_SLE}, [FLOAT_UNO] = {"__unord", INT_NE},
    };
    if (predicate == FLOAT_UEQ) {
        NodeId is_equal = call_compare(dag, FLOAT_OEQ, a, b);
        return dag_binary(dag, OP_OR, is_equal, call_compare(dag, FLOAT_UNO, a, b));
    }
    if (!routines[predicate].stem)
        return dag_invert_condition(dag,
                                    call_compare(dag, float_predicate_inverse(predicate), a, b));
    const char *name = support_routine_name(dag, routines[predicate].stem, dag_type(dag, a), "2");
    return dag_compare_constant(dag, routines[predicate].test,
                                dag_call_routine(dag, name, VT_I32, a, b), 0);
}

// The routines that tell the order signal on any NaN, so they are given zeros in place of one.
static NodeId call_compare_quietly(Dag *dag, FloatPredicate predicate, NodeId a, NodeId b) {
    NodeId is_unordered = call_compare(dag, FLOAT_UNO, a, b);
    NodeId zero = dag_constant(dag, dag_type(dag, a), 0);
    a = dag_select(dag, is_unordered, zero, a);
    NodeId holds = call_compare(dag, predicate, a, dag_select(dag, is_unordered, zero, b));
    return predicate & FLOAT_UNO
               ? dag_binary(dag, OP_OR, holds, is_unordered)
               : dag_binary(dag, OP_AND, holds, dag_invert_condition(dag, is_unordered));
}

static NodeId compare(Dag *dag, FloatPredicate predicate, NodeId a, NodeId b) {
    bool tells_order = !(predicate & FLOAT_OGT) != !(predicate & FLOAT_OLT);
    return tells_order && dag_is_strict(dag) ? call_compare_quietly(dag, predicate, a, b)
                                             : call_compare(dag, predicate, a, b);
}

static const LibraryRoutine *own_routine(const Dag *dag, const Node *node, ValueType operand) {
    for (const LibraryRoutine *own = dag->abi->routines; own && own->name; own++)
        if (own->opcode == node->opcode && own->type == node->type && own->operand_type == operand)
            return own;
    return NULL;
}

// A routine that the target lists for the operation comes before the usual one.
NodeId expand_to_library_call(Dag *dag, const Node *node) {
    Opcode opcode = node->opcode;
    ValueType operand = dag_type(dag, node->operands[0]);
    if (opcode == OP_FCMP)
        return libraries_know(dag, operand)
                   ? compare(dag, node->variant, node->operands[0], node->operands[1])
                   : NO_NODE;

    NodeId arguments[COUNT_OF(node->operands)];
    memcpy(arguments, node->operands, sizeof arguments);
    LibraryCall call = {
        .arguments = arguments,
        .argument_count = node_operand_count(node),
        .result_type = node->type,
        .is_unsigned =
            opcode == OP_UDIV || opcode == OP_UREM || opcode == OP_UITOFP || opcode == OP_FPTOUI,
    };
    const LibraryRoutine *own = own_routine(dag, node, operand);
    if (own) {
        call.name = own->name;
        call.convention = own->convention;
        call.result_index = own->result_index;
    } else {
        call.name = usual_name(dag, opcode, node->type, operand);
    }
    return call.name ? dag_library_call(dag, call) : NO_NODE;
}
