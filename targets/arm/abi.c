// The Procedure Call Standard for the Arm Architecture. Its VFP variant passes floating point and
// vectors in s0-s15; the base one, which variadic functions, the run-time library and soft-float
// code use, passes everything as words.
#include "arm/hooks.h"
#include "dag/nodes.h"
#include "lower/helpers/parts.h"
#include "target/abi_common.h"

enum { CORE_ARGUMENTS = 4, VFP_ARGUMENTS = 16, MAX_HOMOGENEOUS_MEMBERS = 4 };

typedef struct Assigner {
    AbiLayout *layout;
    bool uses_vfp;
    unsigned next_core;
    unsigned free_singles; // a bit for each; a float may fill a gap that a double left
} Assigner;

// How a value is cut for registers.
typedef struct Shape {
    ValueType type; // of a part: i32, f32, f64 or a vector of 128 bits
    uint32_t count;
    uint8_t alignment;     // of the first part, in core registers or on the stack
    uint8_t vfp_alignment; // of the first part, in s registers; 0 if it takes core registers
} Shape;

static Assigner begin_assigning(AbiLayout *layout) {
    bool uses_vfp = !layout->is_variadic && (layout->features & FEATURE_FPREGS);
    switch (layout->convention) {
    case CONVENTION_C:
    case CONVENTION_COLD:
    case CONVENTION_TAIL: uses_vfp &= !(layout->features & FEATURE_SOFT_FLOAT_ABI); break;
    case CONVENTION_FAST:
    case CONVENTION_CXX_FAST_TLS:
    case CONVENTION_GHC:
    case CONVENTION_SWIFT:
    case CONVENTION_SWIFT_TAIL:
    case CONVENTION_AAPCS_VFP: break;
    case CONVENTION_PRESERVE_MOST:
    case CONVENTION_PRESERVE_ALL:
    case CONVENTION_AAPCS: uses_vfp = false; break;
    default: abi_refuse_convention(layout);
    }
    return (Assigner){layout, uses_vfp, 0, low_mask(VFP_ARGUMENTS)};
}

// Only what is aligned to exactly 8 bytes starts in an even register, which leaves out fp128.
static uint8_t argument_alignment(ValueType type) {
    if (vt_is_vector(type))
        return vt_bits(type) > 32 ? 8 : 4;
    return vt_width(type) > 32 && type != VT_F128 ? 8 : 4;
}

// A vector for a d register travels as a double.
static Shape cut(const Assigner *assigner, AbiValue *value) {
    AbiRegisters registers = {
        .word = VT_I32,
        .half_carrier = assigner->uses_vfp ? VT_F32 : VT_I32,
        .least_vector_bits = assigner->layout->features & FEATURE_NEON ? 64 : 0,
        .short_vectors = SHORT_VECTORS_WIDEN_INTEGERS,
    };
    AbiParts parts = abi_cut(value, &registers);
    uint8_t words = (uint8_t)(vt_bits(parts.type) / 32);
    uint8_t alignment = words > 1 ? 8 : argument_alignment(value->type);
    if (abi_part_is_word(parts.type) || !assigner->uses_vfp)
        return (Shape){VT_I32, parts.count * words, alignment, 0};
    if (words == 1)
        return (Shape){VT_F32, parts.count, 4, 1};
    return (Shape){words == 2 ? VT_F64 : parts.type, parts.count, 8, words};
}

// Takes the first free run of s registers and gives its start, or -1.
static int take_singles(Assigner *assigner, uint64_t count, unsigned alignment) {
    for (unsigned first = 0; first + count <= VFP_ARGUMENTS; first += alignment) {
        unsigned run = (unsigned)low_mask((unsigned)count) << first;
        if ((assigner->free_singles & run) == run) {
            assigner->free_singles &= ~run;
            return (int)first;
        }
    }
    return -1;
}

static void place_in_vfp(Assigner *assigner, AbiValue *value, ValueType type, unsigned single) {
    Register first = type == VT_F32 ? REG_S0 : type == VT_F64 ? REG_D0 : REG_Q0;
    abi_in_register(assigner->layout, value, type,
                    (Register)(first + single / (vt_bytes(type) / 4)));
}

// Places each part in the first free VFP register of its size. False if some went on the stack.
static bool place_floats(Assigner *assigner, AbiValue *value, Shape shape) {
    unsigned size = vt_bytes(shape.type);
    bool fits = true;
    for (uint32_t part = 0; part < shape.count; part++) {
        int first = take_singles(assigner, shape.vfp_alignment, shape.vfp_alignment);
        if (first >= 0) {
            place_in_vfp(assigner, value, shape.type, (unsigned)first);
            continue;
        }
        abi_on_stack(assigner->layout, value, shape.type, size, shape.alignment);
        assigner->free_singles = 0;
        fits = false;
    }
    return fits;
}

static bool place_words(Assigner *assigner, AbiValue *value, uint32_t count, unsigned alignment) {
    assigner->next_core = (unsigned)align_up(assigner->next_core, alignment / 4);
    bool fits = assigner->next_core + count <= CORE_ARGUMENTS;
    for (uint32_t part = 0; part < count; part++) {
        if (assigner->next_core < CORE_ARGUMENTS)
            abi_in_register(assigner->layout, value, VT_I32, REG_R0 + assigner->next_core++);
        else
            abi_on_stack(assigner->layout, value, VT_I32, 4, part ? 4 : alignment);
    }
    return fits;
}

// An aggregate may be split between the core registers and the stack, but only if that is empty.
static void begin_core_aggregate(Assigner *assigner, uint64_t words, unsigned alignment) {
    uint64_t first = align_up(assigner->next_core, alignment / 4);
    bool gives_up = first + words > CORE_ARGUMENTS && assigner->layout->stack_size;
    assigner->next_core = gives_up ? CORE_ARGUMENTS : (unsigned)MIN(first, CORE_ARGUMENTS);
}

static void place_by_value(Assigner *assigner, AbiValue *value) {
    const ParameterAttributes *attributes = &value->attributes;
    uint64_t words = MAX(divide_rounding_up(attributes->type->size, 4), 1);
    unsigned alignment =
        attributes->alignment ? attributes->alignment : attributes->type->alignment;
    // The registers count as the 16 bytes below the stack's arguments, so none is more aligned.
    if (alignment > 4 * CORE_ARGUMENTS)
        assigner->next_core = CORE_ARGUMENTS;
    begin_core_aggregate(assigner, words, MAX(alignment, 4));
    uint32_t in_registers = (uint32_t)MIN(words, CORE_ARGUMENTS - assigner->next_core);
    place_words(assigner, value, in_registers, 4);
    if (in_registers == 0 || words > in_registers) {
        abi_copy_to_stack(assigner->layout, value, 4);
        assigner->layout->stack_size -= 4 * in_registers;
    }
}

// Whether the argument's leaves must go in consecutive registers. That holds for a homogeneous
// aggregate, for a lone vector, and for the array of integers into which a front end turns any
// other struct.
static bool is_block(const AbiValue *first) {
    const Type *type = first->argument_type;
    if (!type || !(type_is_aggregate(type) || vt_is_vector(first->type)) || first->leaf != 0)
        return false;
    if (type->kind == TYPE_ARRAY && type->element->kind == TYPE_INTEGER)
        return true;
    unsigned bits = vt_bits(first->type);
    bool is_vector = vt_is_vector(first->type);
    if (first->leaf_count > MAX_HOMOGENEOUS_MEMBERS ||
        !(is_vector ? bits == 64 || bits == 128 : first->type == VT_F32 || first->type == VT_F64))
        return false;
    for (uint32_t leaf = 1; leaf < first->leaf_count; leaf++) {
        ValueType other = first[leaf].type;
        if (is_vector ? !vt_is_vector(other) || vt_bits(other) != bits : other != first->type)
            return false;
    }
    return true;
}

// Places all the leaves of an argument for which is_block holds. A run of s registers is taken for
// the whole argument, and only that run is offered to the leaves. If there is none, they go on the
// stack, and so do all later floats.
static void place_block(Assigner *assigner, AbiValue *leaves) {
    AbiLayout *layout = assigner->layout;
    Shape shape = cut(assigner, leaves);
    uint64_t words = (uint64_t)leaves->leaf_count * shape.count * vt_bytes(shape.type) / 4;
    unsigned all_free = assigner->free_singles, asked = leaves->attributes.stack_alignment;
    int first = shape.vfp_alignment ? take_singles(assigner, words, shape.vfp_alignment) : -1;
    unsigned run = all_free & ~assigner->free_singles;
    unsigned left_free = !shape.vfp_alignment ? all_free : first < 0 ? 0 : assigner->free_singles;
    if (!shape.vfp_alignment)
        begin_core_aggregate(assigner, words, shape.alignment);
    if (shape.vfp_alignment ? first < 0 : assigner->next_core == CORE_ARGUMENTS)
        layout->stack_size = (uint32_t)align_up(layout->stack_size,
                                                asked > 4 ? 8 : argument_alignment(leaves->type));

    assigner->free_singles = run;
    for (AbiValue *leaf = leaves; leaf != leaves + leaves->leaf_count; leaf++) {
        shape = cut(assigner, leaf);
        if (shape.vfp_alignment)
            place_floats(assigner, leaf, shape);
        else
            place_words(assigner, leaf, shape.count, 4);
    }
    assigner->free_singles = left_free;
}

// GHC has r4 to r11, and s16 to s23 for floats, doubles and vectors. It has no stack arguments.
static void place_for_ghc(Assigner *assigner, AbiValue *value, Shape shape) {
    enum { GHC_SINGLES = 8 };
    unsigned step = vt_bytes(shape.type) / 4;
    int first = shape.vfp_alignment
                    ? take_singles(assigner, (uint64_t)shape.count * step, shape.vfp_alignment)
                    : 0;
    if (first < 0 || (shape.vfp_alignment && first + shape.count * step > GHC_SINGLES))
        abi_refuse(assigner->layout,
                   "an argument for which this calling convention has no register");
    for (uint32_t part = 0; part < shape.count; part++) {
        if (shape.vfp_alignment)
            place_in_vfp(assigner, value, shape.type, VFP_ARGUMENTS + first + part * step);
        else
            abi_take_from_run(assigner->layout, value, (RegisterRun){VT_I32, REG_R4, 8});
    }
}

static void place_argument(Assigner *assigner, AbiValue *value) {
    static const SpecialRegisters special = {REG_R12, REG_R10, REG_R8, NO_REGISTER};
    if (abi_value_is(value, PARAMETER_BY_VALUE)) {
        place_by_value(assigner, value);
        return;
    }
    Shape shape = cut(assigner, value);
    if (abi_place_special(assigner->layout, value, (AbiParts){shape.type, shape.count}, &special))
        return;
    if (assigner->layout->convention == CONVENTION_GHC)
        place_for_ghc(assigner, value, shape);
    else if (shape.vfp_alignment)
        place_floats(assigner, value, shape);
    else
        place_words(assigner, value, shape.count, shape.alignment);
}

static void assign_arguments(AbiLayout *layout) {
    Assigner assigner = begin_assigning(layout);
    for (uint32_t index = 0; index < layout->values.count;) {
        AbiValue *value = &layout->values.items[index];
        if (assigner.uses_vfp && layout->convention != CONVENTION_GHC && is_block(value)) {
            place_block(&assigner, value);
            index += value->leaf_count;
        } else {
            place_argument(&assigner, value);
            index++;
        }
    }
    layout->integer_registers_used = assigner.next_core;
    abi_choose_who_pops(layout, 0, 8);
}

// Among results, only doubles and vectors in core registers start in an even one.
static bool assign_results(AbiLayout *layout) {
    Assigner assigner = begin_assigning(layout);
    array_for_each (value, &layout->values) {
        Shape shape = cut(&assigner, value);
        unsigned alignment = vt_element(value->type) == VT_F64 ? 8 : 4;
        if (!(shape.vfp_alignment ? place_floats(&assigner, value, shape)
                                  : place_words(&assigner, value, shape.count, alignment)))
            return false;
    }
    return true;
}

static const UnitSet *call_clobbers(Convention convention) {
    return convention == CONVENTION_GHC          ? &arm_ghc_clobbers
           : convention == CONVENTION_SWIFT_TAIL ? &arm_swift_tail_clobbers
                                                 : &arm_call_clobbers;
}

// An indirect jump needs one of r0 to r3 and r12 for its target. kcfi's check would need lr as
// well, so it rules the jump out.
static bool can_tail_call(const MachineFunction *machine, const CallDescription *call,
                          const Symbol *callee) {
    UnitSet free = machine->tables->classes[CLASS_TAIL].units;
    array_for_each (part, &call->arguments.parts)
        free = units_without(free, machine_units(machine, part->reg));
    return callee || (units_any(free) && !call->checks_type);
}

// ---- Variadic functions ----

// No variadic argument is in a VFP register, but a thunk's callee need not be variadic.
static const RegisterRun variadic_registers[] = {
    {VT_I32, REG_R0, CORE_ARGUMENTS}, {VT_F64, REG_D0, 8}, {0}};

// The prologue pushes the unused argument registers, so that they run on into the caller's stack.
static void save_variadic_registers(Dag *dag) {
    dag->machine->frame.variadic_slot = SLOT_INCOMING;
}

static void build_va_start(Dag *dag, NodeId list) {
    const AbiLayout *arguments = &dag->machine->signature.arguments;
    int64_t pushed = 4 * (int64_t)(CORE_ARGUMENTS - arguments->integer_registers_used);
    NodeId first = dag_slot(dag, SLOT_INCOMING, pushed ? -pushed : arguments->stack_size);
    dag_store(dag, access_aligned(list, 4), first);
}

static NodeId build_va_arg(Dag *dag, NodeId list, ValueType type) {
    AbiValue value = {.type = type, .carrier = type};
    Shape shape = cut(&(Assigner){.layout = &dag->machine->signature.arguments}, &value);
    NodeId next = dag_load(dag, VT_I32, access_aligned(list, 4));
    if (shape.alignment == 8)
        next = dag_binary_constant(dag, OP_AND, dag_binary_constant(dag, OP_ADD, next, 7), -8);
    if (vt_is_vector(type)) {
        dag_store(dag, access_aligned(list, 4), next);
        return take_parts_from_list(dag, list, value, (AbiParts){shape.type, shape.count});
    }
    int64_t size = (int64_t)align_up(vt_bytes(type), 4);
    dag_store(dag, access_aligned(list, 4), dag_binary_constant(dag, OP_ADD, next, size));
    return dag_load(dag, type, access_aligned(next, 4));
}

// The link register may have been overwritten, so this is the address of its copy in the frame
// record.
static NodeId find_return_address(Dag *dag) {
    dag->machine->frame.keeps_frame_pointer = true;
    return dag_binary_constant(dag, OP_ADD, dag_read_register(dag, REG_R11), 4);
}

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

const Abi arm_abi = {
    .names = "aapcs,aapcs-linux",
    .layout =
        {
            .text = "e-m:e-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64",
            .pointer_bits = 32,
            .largest_integer_alignment = 8,
            .fp128_alignment = 16,
            .vector128_alignment = 8,
            .stack_alignment = 8,
            .preferred_integer_alignment = 1,
            .preferred_struct_alignment = 4,
        },
    .long_double = VT_F64,
    .routines = routines,
    .assign_arguments = assign_arguments,
    .assign_results = assign_results,
    .call_clobbers = call_clobbers,
    .can_tail_call = can_tail_call,
    .variadic_registers = variadic_registers,
    .struct_return_result = NO_REGISTER,
    .exception_pointer = REG_R0,
    .exception_selector = REG_R1,
    .save_variadic_registers = save_variadic_registers,
    .build_va_start = build_va_start,
    .build_va_arg = build_va_arg,
    .va_list_size = 4,
    .frame = &arm_frame,
    .find_return_address = find_return_address,
    .saved_frame_pointer_offset = 0,
    .saved_return_address_offset = 4,
};
