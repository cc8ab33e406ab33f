// The ELFv2 calling convention.
//
// Arguments are laid out as if all were in the parameter save area, which follows the frame's
// header. Its first eight doublewords travel in r3 to r10 instead. A float or vector takes the next
// register of its own file, and leaves its doublewords unused. The caller provides the area only if
// something lies in it or the callee is variadic.
#include "dag/nodes.h"
#include "lower/helpers/parts.h"
#include "ppc64le/hooks.h"
#include "target/abi_common.h"

enum {
    WORD = 8,
    ARGUMENT_WORDS = 8,
    ARGUMENT_FLOATS = 13,
    ARGUMENT_VECTORS = 12,
    REGISTER_AREA_END = FRAME_HEADER_SIZE + ARGUMENT_WORDS * WORD,
    TAIL_AREA_END = FRAME_HEADER_SIZE + 512,
    RESULT_WORDS = 4,
    RESULT_FLOATS = 8, // and as many vectors
};

static const AbiRegisters registers = {
    .word = VT_I64,
    .half_carrier = VT_I32,
    .has_quad_float = true,
    .least_vector_bits = 128,
    .short_vectors = SHORT_VECTORS_ADD_LANES,
};

static const SpecialRegisters special = {.nest = REG_R11};

// PowerPC has no conventions of its own. LLVM's generic ones are accepted, except GHC's, and most
// are the same as C.
static void check_convention(const AbiLayout *layout) {
    if ((layout->convention > CONVENTION_PRESERVE_NONE && layout->convention != CONVENTION_GRAAL) ||
        layout->convention == CONVENTION_GHC)
        abi_refuse_convention(layout);
}

// An integer that is to be extended fills its whole register. Without Altivec, a vector travels as
// its lanes. With Altivec alone it is in a vector register, where only an f128 is legal.
static AbiParts cut(FeatureSet features, AbiValue *value) {
    AbiRegisters present = registers;
    if (!(features & FEATURE_ALTIVEC))
        present.least_vector_bits = 0;
    AbiParts parts = abi_cut(value, &present);
    if (vt_is_vector(parts.type) && ((FEATURE_POWER8_VECTOR | FEATURE_DIRECT_MOVE) & ~features))
        parts.type = VT_F128;
    if (value->carrier == VT_I32 &&
        abi_value_is(value, PARAMETER_ZERO_EXTEND | PARAMETER_SIGN_EXTEND))
        parts.type = value->carrier = VT_I64;
    return parts;
}

static bool is_vector_part(ValueType part) {
    return vt_bytes(part) == 16;
}

// ---- Arguments ----

static const RegisterRun argument_registers[] = {{VT_I64, REG_R3, ARGUMENT_WORDS},
                                                 {VT_F64, REG_F1, ARGUMENT_FLOATS},
                                                 {VT_F128, REG_V2, ARGUMENT_VECTORS},
                                                 {0}};

typedef struct Assignment {
    AbiLayout *layout;
    uint32_t offset; // of the next argument, from the stack pointer
    unsigned floats, vectors;
    unsigned words; // only under fastcc
    bool needs_area;
} Assignment;

static Register register_at(uint32_t offset) {
    return (Register)(REG_R3 + (offset - FRAME_HEADER_SIZE) / WORD);
}

static void place_in_memory(Assignment *assignment, AbiValue *value, ValueType type,
                            uint32_t offset) {
    abi_add_part(assignment->layout, value, (AbiPart){.type = type, .stack_offset = offset});
    assignment->needs_area = true;
}

// Places a part at an offset of the parameter save area: in the general register that stands for
// that offset, or else in memory.
static void place_in_area(Assignment *assignment, AbiValue *value, ValueType type,
                          uint32_t offset) {
    if (offset >= REGISTER_AREA_END) {
        place_in_memory(assignment, value, type, offset);
        return;
    }
    AbiPart part = {.type = vt_as_integer(type), .reg = register_at(offset)};
    part.is_upper_half = offset % WORD != 0;
    abi_add_part(assignment->layout, value, part);
}

static void place_float(Assignment *assignment, AbiValue *value, ValueType type, bool is_packed) {
    AbiLayout *layout = assignment->layout;
    uint32_t offset = assignment->offset;
    bool has_register = assignment->floats < ARGUMENT_FLOATS;
    // If an array runs out of float registers in the middle of a doubleword, a callee may read that
    // whole doubleword from its place in the area. So the last float to get a register goes there
    // too. Other callers put it only in the register, so that is where it is received.
    bool shares_word = is_packed && assignment->floats == ARGUMENT_FLOATS - 1 &&
                       offset % WORD == 0 && value->leaf + 1 < value->leaf_count;
    bool is_read_from_area = !has_register || value->is_variadic;
    if (is_read_from_area)
        place_in_area(assignment, value, type, offset);
    if (has_register) {
        AbiPart part = {.type = type, .reg = (Register)(REG_F1 + assignment->floats++)};
        part.is_repeat = is_read_from_area;
        abi_add_part(layout, value, part);
    }
    if (shares_word && !is_read_from_area) {
        place_in_area(assignment, value, type, offset);
        array_last(&layout->parts).is_repeat = true;
    }
    assignment->offset += is_packed ? vt_bytes(type) : WORD;
}

static void place_vector(Assignment *assignment, AbiValue *value, ValueType type) {
    uint32_t offset = assignment->offset;
    if (value->is_variadic) {
        place_in_area(assignment, value, VT_I64, offset);
        place_in_area(assignment, value, VT_I64, offset + WORD);
    } else if (assignment->vectors < ARGUMENT_VECTORS) {
        abi_in_register(assignment->layout, value, type,
                        (Register)(REG_V2 + assignment->vectors++));
    } else {
        place_in_memory(assignment, value, type, offset);
    }
    assignment->offset += 2 * WORD;
}

static void place_copy(Assignment *assignment, AbiValue *value) {
    const ParameterAttributes *attributes = &value->attributes;
    uint64_t alignment =
        attributes->alignment ? attributes->alignment : attributes->type->alignment;
    // llc starts an array at the next doubleword, whatever alignment it states.
    if (attributes->type->kind == TYPE_ARRAY)
        alignment = WORD;
    uint64_t offset = align_up(assignment->offset, MAX(alignment, WORD));
    uint64_t end = offset + align_up(attributes->type->size, WORD);
    if (attributes->type->size > INT32_MAX || end > INT32_MAX)
        fail_at(assignment->layout->arena->failure, NO_LOCATION,
                "passing more than 2 GiB of arguments is not supported");
    for (; offset < MIN(end, REGISTER_AREA_END); offset += WORD)
        place_in_area(assignment, value, VT_I64, (uint32_t)offset);
    if (offset < end)
        place_in_memory(assignment, value, VT_VOID, (uint32_t)offset);
    assignment->offset = (uint32_t)end;
}

static bool is_in_array(const AbiValue *value) {
    return value->argument_type && value->argument_type->kind == TYPE_ARRAY;
}

// An array's element of several parts is aligned to its whole size. 1 for any other value.
static uint32_t split_alignment(const AbiValue *value, AbiParts parts) {
    bool is_split = is_in_array(value) && parts.count > 1 && value->type != VT_DOUBLE_DOUBLE;
    return is_split ? 1U << floor_log2(vt_bytes(value->type)) : 1;
}

// Clang passes a structure as an array, whose elements keep their own size and alignment.
static void place_value(Assignment *assignment, AbiValue *value, AbiParts parts) {
    bool is_packed = is_in_array(value) && parts.type == VT_F32;
    uint32_t alignment = is_vector_part(parts.type)     ? 2 * WORD
                         : is_packed && value->leaf > 0 ? 4
                                                        : WORD;
    assignment->offset =
        (uint32_t)align_up(assignment->offset, MAX(alignment, split_alignment(value, parts)));
    for (uint32_t index = 0; index < parts.count; index++) {
        if (is_vector_part(parts.type)) {
            place_vector(assignment, value, parts.type);
        } else if (vt_is_float(parts.type)) {
            place_float(assignment, value, parts.type, is_packed);
        } else {
            place_in_area(assignment, value, parts.type, assignment->offset);
            assignment->offset += WORD;
        }
    }
}

// fastcc gives each part the next register of its file, and only those left over a place in memory.
static void place_fast_value(Assignment *assignment, AbiValue *value, AbiParts parts) {
    bool is_vector = is_vector_part(parts.type), is_float = !is_vector && vt_is_float(parts.type);
    unsigned *used = is_vector  ? &assignment->vectors
                     : is_float ? &assignment->floats
                                : &assignment->words;
    RegisterRun run = argument_registers[is_vector ? 2 : is_float];
    uint32_t size = is_vector ? 2 * WORD : is_in_array(value) && parts.type == VT_F32 ? 4 : WORD;
    for (uint32_t index = 0; index < parts.count; index++) {
        if (*used < run.count) {
            abi_in_register(assignment->layout, value, parts.type,
                            (Register)(run.first + (*used)++));
            continue;
        }
        uint32_t alignment = index == 0 ? MAX(size, split_alignment(value, parts)) : size;
        assignment->offset = (uint32_t)align_up(assignment->offset, alignment);
        place_in_memory(assignment, value, parts.type, assignment->offset);
        assignment->offset += size;
        if (value->leaf + 1 == value->leaf_count)
            assignment->offset = (uint32_t)align_up(assignment->offset, WORD);
    }
}

static bool is_fast(const AbiLayout *layout) {
    if (layout->convention != CONVENTION_FAST || layout->is_variadic)
        return false;
    array_for_each (value, &layout->values)
        if (abi_value_is(value, PARAMETER_BY_VALUE))
            return false;
    return true;
}

// Gives each argument its offset in the parameter save area, and with that its register. Then
// decides whether the caller must provide the area, and how large.
static void assign_arguments(AbiLayout *layout) {
    check_convention(layout);
    Assignment assignment = {layout, FRAME_HEADER_SIZE, .needs_area = layout->is_variadic};
    bool uses_fast = is_fast(layout);
    array_for_each (value, &layout->values) {
        AbiParts parts = cut(layout->features, value);
        if (abi_place_special(layout, value, parts, &special))
            continue;
        if (abi_value_is(value, PARAMETER_BY_VALUE))
            place_copy(&assignment, value);
        else if (uses_fast)
            place_fast_value(&assignment, value, parts);
        else
            place_value(&assignment, value, parts);
    }
    uint32_t end = (uint32_t)align_up(assignment.offset, WORD);
    // This counts the doublewords in memory too.
    layout->integer_registers_used = (end - FRAME_HEADER_SIZE) / WORD;
    layout->stack_size = assignment.needs_area ? MAX(end, REGISTER_AREA_END) : 0;
    // The frame's header lies below the arguments, so their area cannot grow. Instead, any call
    // that promises tail calls provides enough for all of them.
    if (convention_guarantees_tail_calls(layout->convention)) {
        if (end > TAIL_AREA_END)
            abi_refuse(layout,
                       "passing more than 512 bytes of arguments under this calling convention");
        layout->stack_size = TAIL_AREA_END;
    }
}

// ---- Results ----

static bool assign_results(AbiLayout *layout) {
    static const Register firsts[] = {REG_R3, REG_F1, REG_V2};
    static const unsigned limits[] = {RESULT_WORDS, RESULT_FLOATS, RESULT_FLOATS};
    unsigned used[COUNT_OF(firsts)] = {0};
    check_convention(layout);
    array_for_each (value, &layout->values) {
        AbiParts parts = cut(layout->features, value);
        unsigned file = is_vector_part(parts.type) ? 2 : vt_is_float(parts.type);
        if (used[file] + parts.count > (layout->convention == CONVENTION_COLD ? 1 : limits[file]))
            return false;
        for (uint32_t index = 0; index < parts.count; index++)
            abi_in_register(layout, value, parts.type, (Register)(firsts[file] + used[file]++));
    }
    return true;
}

static const UnitSet *call_clobbers(Convention convention) {
    (void)convention;
    return &ppc64le_volatile_registers;
}

// ---- Variadic functions: a va_list is a pointer into the parameter save area ----

static uint32_t first_variadic_offset(const Dag *dag) {
    return FRAME_HEADER_SIZE + dag->machine->signature.arguments.integer_registers_used * WORD;
}

static void save_variadic_registers(Dag *dag) {
    uint32_t first = first_variadic_offset(dag);
    for (uint32_t offset = first; offset < REGISTER_AREA_END; offset += WORD) {
        NodeId word = dag_incoming(dag, VT_I64, register_at(offset));
        dag_store(dag, access_aligned(dag_slot(dag, SLOT_INCOMING, offset), WORD), word);
    }
}

static void build_va_start(Dag *dag, NodeId list) {
    NodeId first = dag_slot(dag, SLOT_INCOMING, first_variadic_offset(dag));
    dag_store(dag, access_aligned(list, WORD), first);
}

static NodeId build_va_arg(Dag *dag, NodeId list, ValueType type) {
    AbiValue value = {.type = type, .carrier = type};
    AbiParts parts = cut(dag->machine->features, &value);
    if (vt_is_vector(type) && parts.type != type)
        return take_parts_from_list(dag, list, value, parts);
    int64_t part_size = is_vector_part(parts.type) ? 2 * WORD : WORD;
    NodeId next = dag_load(dag, VT_I64, access_aligned(list, WORD));
    if (part_size > WORD) {
        next = dag_binary_constant(dag, OP_ADD, next, part_size - 1);
        next = dag_binary_constant(dag, OP_AND, next, -part_size);
    }
    dag_store(dag, access_aligned(list, WORD),
              dag_binary_constant(dag, OP_ADD, next, part_size * parts.count));
    return dag_load(dag, type, access_aligned(next, (uint64_t)part_size));
}

// This function's caller may not restore r2, so a tail call may go only to a callee that keeps it.
static bool can_tail_call(const MachineFunction *machine, const CallDescription *call,
                          const Symbol *callee) {
    (void)call;
    return callee && ppc64le_can_branch_to(machine, callee);
}

// Tests at run time whether the caller does restore r2. It does if the instruction at the return
// address is `ld 2, 24(1)`, as it is after any call that may change r2.
static NodeId build_jump_condition(Dag *dag) {
    enum { RESTORE_TOC = -0x17beffe8 };
    NodeId place = dag->abi->find_return_address(dag);
    NodeId back = dag_load(dag, VT_I64, access_aligned(place, WORD));
    return dag_compare_constant(dag, INT_EQ, dag_load(dag, VT_I32, access_aligned(back, 4)),
                                RESTORE_TOC);
}

// The prologue saves the link register in the caller's frame, if the function has calls.
static NodeId find_return_address(Dag *dag) {
    dag->machine->frame.has_calls = true;
    return dag_slot(dag, SLOT_INCOMING, LINK_SAVE_OFFSET);
}

const Abi ppc64le_abi = {
    .names = "elfv2",
    .layout =
        {
            .text = "e-m:e-Fn32-i64:64-i128:128-n32:64-S128-v256:256:256-v512:512:512",
            .pointer_bits = 64,
            .largest_integer_alignment = 16,
            .fp128_alignment = 16,
            .vector128_alignment = 16,
            .stack_alignment = 16,
            .preferred_integer_alignment = 1,
            .preferred_struct_alignment = 8,
        },
    .long_double = VT_DOUBLE_DOUBLE,
    .assign_arguments = assign_arguments,
    .assign_results = assign_results,
    .call_clobbers = call_clobbers,
    .can_tail_call = can_tail_call,
    .build_jump_condition = build_jump_condition,
    .variadic_registers = argument_registers,
    .struct_return_result = NO_REGISTER,
    .exception_pointer = REG_R3,
    .exception_selector = REG_R4,
    .save_variadic_registers = save_variadic_registers,
    .build_va_start = build_va_start,
    .build_va_arg = build_va_arg,
    .va_list_size = WORD,
    .frame = &ppc64le_frame,
    .find_return_address = find_return_address,
    .saved_frame_pointer_offset = BACK_CHAIN_OFFSET,
    .saved_return_address_offset = LINK_SAVE_OFFSET,
    .saves_return_address_in_caller = true,
};
