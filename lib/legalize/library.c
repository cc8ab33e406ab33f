// Operations as calls to libgcc and libm. libgcc names a routine by what it does and by the
// "machine modes" of its operand and result: __fixunsdfti turns a df into an unsigned ti.
#include "dag/call.h"
#include "legalize/legalize.h"

static const char *join_name(Dag *dag, const char *stem, const char *first, const char *second) {
    Buffer name = {.arena = dag->arena};
    buffer_string(&name, stem);
    buffer_string(&name, first);
    buffer_bytes(&name, second, strlen(second) + 1);
    return name.bytes;
}

// Only where long double is wider than double do the libraries know of fp128.
static bool libraries_know(const Dag *dag, ValueType type) {
    ValueType long_double = dag->target->lowering->long_double;
    switch (type) {
    case VT_I32:
    case VT_I64:
    case VT_F32:
    case VT_F64: return true;
    case VT_I128: return dag->pointer_type == VT_I64;
    case VT_F128: return long_double != VT_F64;
    default: return type == long_double;
    }
}

const char *math_routine_name(Dag *dag, const char *base, ValueType type) {
    if (!libraries_know(dag, type))
        return NULL;
    if (type == VT_F64)
        return base;
    bool is_long_double = type == dag->target->lowering->long_double;
    return join_name(dag, base, type == VT_F32 ? "f" : is_long_double ? "l" : "f128", "");
}

static const char *mode_name(const Dag *dag, ValueType type) {
    switch (type) {
    case VT_I32: return "si";
    case VT_I64: return "di";
    case VT_I128: return "ti";
    case VT_F32: return "sf";
    case VT_F64: return "df";
    case VT_F80: return "xf";
    case VT_F128: return dag->target->lowering->long_double == VT_DOUBLE_DOUBLE ? "kf" : "tf";
    default: return "tf";
    }
}

const char *support_routine_name(Dag *dag, const char *stem, ValueType type, const char *ending) {
    return libraries_know(dag, type) ? join_name(dag, stem, mode_name(dag, type), ending) : NULL;
}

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

static const LibraryRoutine *own_routine(const Dag *dag, const Node *node, ValueType operand) {
    for (const LibraryRoutine *own = dag->target->lowering->routines; own && own->name; own++)
        if (own->opcode == node->opcode && own->type == node->type && own->operand_type == operand)
            return own;
    return NULL;
}

NodeId expand_to_library_call(Dag *dag, const Node *node) {
    Opcode opcode = node->opcode;
    ValueType operand = dag_type(dag, node->operands[0]);
    if (opcode == OP_FCMP)
        return libraries_know(dag, operand)
                   ? call_compare(dag, node->variant, node->operands[0], node->operands[1])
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
