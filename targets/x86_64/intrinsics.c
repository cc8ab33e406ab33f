// The intrinsics of x86-64 that need nothing newer than SSE2.
#include "x86_64/intrinsics.h"

#include "x86_64/hooks.h"

// The variant is a MachineOpcode, whose operands are the arguments.
static NodeId one_instruction(const IntrinsicCall *call) {
    NodeList *list = dag_new_list(call->dag, call->argument_count);
    memcpy(list->items, call->arguments, list->count * sizeof(NodeId));
    return x86_64_instruction_node(call->dag, (MachineOpcode)call->variant, call->type, list);
}

NodeId x86_64_instruction_node(Dag *dag, MachineOpcode opcode, ValueType type,
                               const NodeList *operands) {
    return dag_add(dag,
                   (Node){.opcode = OP_TARGET, .type = type, .list = operands, .offset = opcode});
}

// A count of the width or more shifts every bit out.
static NodeId shift(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    NodeId value = call->arguments[0], count = call->arguments[1];
    unsigned width = vt_width(call->type);
    NodeId fits = dag_compare_constant(dag, INT_ULT, count, width);
    if (call->variant == OP_ASHR_ALL)
        return dag_binary(dag, OP_ASHR_ALL, value,
                          dag_select(dag, fits, count, dag_constant(dag, VT_I32, width - 1)));
    NodeId shifted = dag_binary(dag, call->variant, value, count);
    return dag_select(dag, fits, shifted, dag_constant(dag, call->type, 0));
}

static NodeId operation(const IntrinsicCall *call) {
    return dag_binary(call->dag, call->variant, call->arguments[0], call->arguments[1]);
}

// Rounds upward.
static NodeId average(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    NodeId either = dag_binary(dag, OP_OR, call->arguments[0], call->arguments[1]);
    NodeId one = dag_binary(dag, OP_XOR, call->arguments[0], call->arguments[1]);
    return dag_binary(dag, OP_SUB, either, dag_binary_constant(dag, OP_LSHR, one, 1));
}

#define ROW(name, result, first, second, lowering, variant) \
    { "llvm.x86." name, VT_##result, {VT_##first, VT_##second}, lowering, variant }
#define INSTRUCTION(name, result, first, second, OP) \
    ROW(name, result, first, second, one_instruction, I_##OP)
#define BINARY(name, type, OP) INSTRUCTION(name, type, type, type, OP)
#define SHIFTS(stem, letter, type, OP, opcode) \
    BINARY("sse2." stem "." letter, type, OP), \
        ROW("sse2." stem "i." letter, type, type, I32, shift, opcode)

const TargetIntrinsic x86_64_intrinsics[] = {
    INSTRUCTION("sse2.pause", VOID, VOID, VOID, PAUSE),
    INSTRUCTION("sse2.lfence", VOID, VOID, VOID, LFENCE),
    INSTRUCTION("sse.sfence", VOID, VOID, VOID, SFENCE),
    INSTRUCTION("sse2.mfence", VOID, VOID, VOID, MFENCE),
    INSTRUCTION("rdtsc", I64, VOID, VOID, RDTSC),
    INSTRUCTION("xgetbv", I64, I32, VOID, XGETBV),

    SHIFTS("psll", "w", V8I16, PSLLW, OP_SHL_ALL),
    SHIFTS("psll", "d", V4I32, PSLLD, OP_SHL_ALL),
    SHIFTS("psll", "q", V2I64, PSLLQ, OP_SHL_ALL),
    SHIFTS("psrl", "w", V8I16, PSRLW, OP_LSHR_ALL),
    SHIFTS("psrl", "d", V4I32, PSRLD, OP_LSHR_ALL),
    SHIFTS("psrl", "q", V2I64, PSRLQ, OP_LSHR_ALL),
    SHIFTS("psra", "w", V8I16, PSRAW, OP_ASHR_ALL),
    SHIFTS("psra", "d", V4I32, PSRAD, OP_ASHR_ALL),
    ROW("sse2.pmulh.w", V8I16, V8I16, V8I16, operation, OP_SMULH),
    ROW("sse2.pmulhu.w", V8I16, V8I16, V8I16, operation, OP_UMULH),
    ROW("sse2.pavg.b", V16I8, V16I8, V16I8, average, 0),
    ROW("sse2.pavg.w", V8I16, V8I16, V8I16, average, 0),
    INSTRUCTION("sse2.pmadd.wd", V4I32, V8I16, V8I16, PMADDWD),
    INSTRUCTION("sse2.psad.bw", V2I64, V16I8, V16I8, PSADBW),
    INSTRUCTION("sse2.packsswb.128", V16I8, V8I16, V8I16, PACKSSWB),
    INSTRUCTION("sse2.packssdw.128", V8I16, V4I32, V4I32, PACKSSDW),
    INSTRUCTION("sse2.packuswb.128", V16I8, V8I16, V8I16, PACKUSWB),
    INSTRUCTION("sse2.pmovmskb.128", I32, V16I8, VOID, PMOVMSKB),

    BINARY("sse.min.ps", V4F32, MINPS),
    BINARY("sse.max.ps", V4F32, MAXPS),
    BINARY("sse2.min.pd", V2F64, MINPD),
    BINARY("sse2.max.pd", V2F64, MAXPD),
    INSTRUCTION("sse.movmsk.ps", I32, V4F32, VOID, MOVMSKPS),
    INSTRUCTION("sse2.movmsk.pd", I32, V2F64, VOID, MOVMSKPD),
    INSTRUCTION("sse2.cvttps2dq", V4I32, V4F32, VOID, CVTTPS2DQ),
    INSTRUCTION("sse2.cvttpd2dq", V4I32, V2F64, VOID, CVTTPD2DQ),
    INSTRUCTION("sse2.cvtpd2ps", V4F32, V2F64, VOID, CVTPD2PS),
    {0},
};
