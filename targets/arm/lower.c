// What the builder and the legaliser need to know of ARM.
#include "arm/hooks.h"
#include "arm/rules.h"
#include "dag/dag.h"
#include "lower/intrinsics/target_intrinsics.h"
#include "machine/hardening.h"

// The run-time ABI's routines take even floating point in core registers. One that divides gives
// the quotient and then the remainder.
#define AEABI(name, opcode, type, operand, result) \
    { name, OP_##opcode, VT_##type, VT_##operand, CONVENTION_AAPCS, result }

static const LibraryRoutine routines[] = {
    AEABI("__aeabi_idiv", SDIV, I32, I32, 0),
    AEABI("__aeabi_uidiv", UDIV, I32, I32, 0),
    AEABI("__aeabi_idivmod", SREM, I32, I32, 1),
    AEABI("__aeabi_uidivmod", UREM, I32, I32, 1),
    AEABI("__aeabi_ldivmod", SDIV, I64, I64, 0),
    AEABI("__aeabi_uldivmod", UDIV, I64, I64, 0),
    AEABI("__aeabi_ldivmod", SREM, I64, I64, 1),
    AEABI("__aeabi_uldivmod", UREM, I64, I64, 1),
    AEABI("__aeabi_f2lz", FPTOSI, I64, F32, 0),
    AEABI("__aeabi_f2ulz", FPTOUI, I64, F32, 0),
    AEABI("__aeabi_d2lz", FPTOSI, I64, F64, 0),
    AEABI("__aeabi_d2ulz", FPTOUI, I64, F64, 0),
    AEABI("__aeabi_l2f", SITOFP, F32, I64, 0),
    AEABI("__aeabi_ul2f", UITOFP, F32, I64, 0),
    AEABI("__aeabi_l2d", SITOFP, F64, I64, 0),
    AEABI("__aeabi_ul2d", UITOFP, F64, I64, 0),
    AEABI("__aeabi_fadd", FADD, F32, F32, 0),
    AEABI("__aeabi_fsub", FSUB, F32, F32, 0),
    AEABI("__aeabi_fmul", FMUL, F32, F32, 0),
    AEABI("__aeabi_fdiv", FDIV, F32, F32, 0),
    AEABI("__aeabi_dadd", FADD, F64, F64, 0),
    AEABI("__aeabi_dsub", FSUB, F64, F64, 0),
    AEABI("__aeabi_dmul", FMUL, F64, F64, 0),
    AEABI("__aeabi_ddiv", FDIV, F64, F64, 0),
    AEABI("__aeabi_f2iz", FPTOSI, I32, F32, 0),
    AEABI("__aeabi_f2uiz", FPTOUI, I32, F32, 0),
    AEABI("__aeabi_i2f", SITOFP, F32, I32, 0),
    AEABI("__aeabi_ui2f", UITOFP, F32, I32, 0),
    AEABI("__aeabi_d2iz", FPTOSI, I32, F64, 0),
    AEABI("__aeabi_d2uiz", FPTOUI, I32, F64, 0),
    AEABI("__aeabi_i2d", SITOFP, F64, I32, 0),
    AEABI("__aeabi_ui2d", UITOFP, F64, I32, 0),
    AEABI("__aeabi_f2d", FPEXT, F64, F32, 0),
    AEABI("__aeabi_d2f", FPTRUNC, F32, F64, 0),
    AEABI("__gnu_h2f_ieee", FPEXT, F32, F16, 0),
    AEABI("__gnu_f2h_ieee", FPTRUNC, F16, F32, 0),
    {0},
};

// The link register does not last, so this is its copy in the frame record.
static NodeId find_return_address(Dag *dag) {
    dag->machine->frame.keeps_frame_pointer = true;
    return dag_binary_constant(dag, OP_ADD, dag_read_register(dag, REG_R11), 4);
}

static NodeId read_thread_pointer(Dag *dag) {
    return dag_instruction(dag, arm_thread_pointer_opcode(dag->machine->features), VT_I32, NULL, 0);
}

static NodeId load_stack_guard(Dag *dag) {
    const StackGuard *guard = &machine_hardening(dag->machine)->guard;
    if (guard->place == GUARD_USUAL)
        return NO_NODE;
    if (guard->place != GUARD_THREAD_LOCAL || guard->base.length || guard->symbol ||
        !guard->has_offset)
        refuse_stack_guard(dag->machine);
    Access base = {dag_instruction(dag, I_GUARD_BASE, VT_I32, NULL, 0), 2, NODE_VOLATILE};
    return dag_load(dag, VT_I32, dag_access_at(dag, base, guard->offset));
}

static bool is_address_mode(ValueType type, int shift, int64_t offset) {
    if (vt_is_vector(type))
        return shift < 0 && offset == 0;
    AddressMode mode = vt_is_float(type)                 ? MODE_FLOAT
                       : type == VT_I8 || type == VT_I32 ? MODE_WORD
                                                         : MODE_HALF;
    if (shift < 0)
        return mode_reaches(mode, offset);
    return offset == 0 && (mode == MODE_WORD || (type == VT_I16 && shift == 0));
}

static Writeback writeback(ValueType type, int64_t step) {
    return type <= VT_I32 && vt_is_integer(type) && is_address_mode(type, -1, step)
               ? WRITEBACK_EITHER
               : WRITEBACK_NONE;
}

static AccessInstructions interleaved_access(ValueType field, unsigned count) {
#define ACCESS(SIZE, n, w) \
    { I_##SIZE##LD##n##_##w, I_##SIZE##ST##n##_##w }
#define COUNTS(SIZE, w) \
    { ACCESS(SIZE, 2, w), ACCESS(SIZE, 3, w), ACCESS(SIZE, 4, w) }
#define WIDTHS(SIZE) \
    { COUNTS(SIZE, 8), COUNTS(SIZE, 16), COUNTS(SIZE, 32) }
    static const AccessInstructions accesses[2][4][3] = {WIDTHS(D), WIDTHS(Q)};
    return accesses[vt_bits(field) / 128][floor_log2(vt_width(field) / 8)][count - 2];
}

const LoweringHooks arm_lowering = {
    .float_predicates =
        (uint16_t) ~(1 << FLOAT_FALSE | 1 << FLOAT_TRUE | 1 << FLOAT_ONE | 1 << FLOAT_UEQ),
    .atomic_operations = 1 << ATOMIC_XCHG | 1 << ATOMIC_ADD | 1 << ATOMIC_SUB | 1 << ATOMIC_AND |
                         1 << ATOMIC_OR | 1 << ATOMIC_XOR,
    .long_double = VT_F64,
    .routines = routines,
    .float_access_alignment = 4,
    .find_return_address = find_return_address,
    .read_thread_pointer = read_thread_pointer,
    .load_stack_guard = load_stack_guard,
    .call_gnu_mcount = I_GNU_MCOUNT,
    .saved_frame_pointer_offset = 0,
    .saved_return_address_offset = 4,
    .is_address_mode = is_address_mode,
    .writeback = writeback,
    .interleaved_access = interleaved_access,
    .snippets = &arm_snippets,
};
