// AAPCS64: where arguments and results travel, and how a variadic function finds its arguments.
#include "aarch64/hooks.h"
#include "dag/nodes.h"
#include "target/abi_common.h"

enum { ARGUMENT_REGISTERS = 8, SLOT_SIZE = 8, VECTOR_SIZE = 16 };

static const AbiRegisters registers = {
    .word = VT_I64,
    .half_carrier = VT_F32,
    .has_quad_float = true,
    .has_half_vectors = true,
    .least_vector_bits = 64,
    .short_vectors = SHORT_VECTORS_WIDEN_INTEGERS,
};

static const SpecialRegisters special = {REG_X15, REG_X20, REG_X21, REG_X22};

static void check_layout(const AbiLayout *layout) {
    switch (layout->convention) {
    case CONVENTION_C:
    case CONVENTION_FAST:
    case CONVENTION_COLD:
    case CONVENTION_CXX_FAST_TLS:
    case CONVENTION_GRAAL:
    case CONVENTION_VECTOR_PCS:
    case CONVENTION_SCALABLE_PCS:
    case CONVENTION_PRESERVE_MOST:
    case CONVENTION_PRESERVE_ALL:
    case CONVENTION_SWIFT:
    case CONVENTION_SWIFT_TAIL:
    case CONVENTION_TAIL: break;
    case CONVENTION_PRESERVE_NONE:
    case CONVENTION_GHC:
        if (layout->is_variadic)
            abi_refuse(layout, "a variadic function of this calling convention");
        break;
    default: abi_refuse_convention(layout);
    }
}

static const UnitSet *call_clobbers(Convention convention) {
    switch (convention) {
    case CONVENTION_PRESERVE_MOST: return &aarch64_preserve_most_clobbers;
    case CONVENTION_PRESERVE_ALL: return &aarch64_preserve_all_clobbers;
    case CONVENTION_PRESERVE_NONE: return &aarch64_preserve_none_clobbers;
    case CONVENTION_VECTOR_PCS: return &aarch64_vector_pcs_clobbers;
    case CONVENTION_SCALABLE_PCS: return &aarch64_scalable_pcs_clobbers;
    case CONVENTION_SWIFT_TAIL: return &aarch64_swift_tail_clobbers;
    case CONVENTION_GHC: return &aarch64_ghc_clobbers;
    default: return &aarch64_call_clobbers;
    }
}

// ---- Arguments and results ----

static uint32_t *registers_used(AbiLayout *layout, ValueType part) {
    return abi_part_is_word(part) ? &layout->integer_registers_used : &layout->float_registers_used;
}

// Puts a part in the next argument register of its kind. Returns false if there is none left.
static bool take_register(AbiLayout *layout, AbiValue *value, ValueType part) {
    uint32_t *used = registers_used(layout, part);
    if (*used >= ARGUMENT_REGISTERS)
        return false;
    if (vt_is_vector(part) && vt_bits(part) == 64)
        part = abi_fill_vector(value, part);
    Register first = abi_part_is_word(part) ? REG_X0 : vt_bits(part) == 128 ? REG_Q0 : REG_D0;
    abi_in_register(layout, value, part, (Register)(first + (*used)++));
    return true;
}

// An array of words, floats or vectors is how a front end writes an aggregate that must lie wholly
// in registers or wholly on the stack.
static bool is_block(const AbiValue *value, AbiParts parts) {
    return value->argument_type && value->argument_type->kind == TYPE_ARRAY &&
           parts.type != VT_I32 && abi_homogeneous_leaf(value->argument_type);
}

// On the stack, a block's members are packed as in memory.
static void assign_block(AbiLayout *layout, AbiValue *first, AbiParts parts) {
    uint32_t *used = registers_used(layout, parts.type);
    if (*used + (uint64_t)parts.count * first->leaf_count > ARGUMENT_REGISTERS) {
        *used = ARGUMENT_REGISTERS;
        uint32_t alignment = first->attributes.stack_alignment ? first->attributes.stack_alignment
                                                               : first->argument_type->alignment;
        layout->stack_size = (uint32_t)align_up(layout->stack_size, MIN(alignment, VECTOR_SIZE));
    }
    for (AbiValue *value = first; value != first + first->leaf_count; value++) {
        abi_cut(value, &registers);
        for (uint32_t part = 0; part < parts.count; part++) {
            if (take_register(layout, value, parts.type))
                continue;
            if (vt_bits(value->type) == 16 && parts.type == VT_F32)
                value->carrier = VT_I16;
            ValueType type = value->carrier == VT_I16 ? VT_I16 : parts.type;
            abi_on_stack(layout, value, type, vt_bytes(type), 1);
        }
    }
    layout->stack_size = (uint32_t)align_up(layout->stack_size, SLOT_SIZE);
}

static void assign_value(AbiLayout *layout, AbiValue *value, AbiParts parts) {
    if (parts.type == VT_I64 && parts.count > 1) { // it starts at an even register or slot
        layout->integer_registers_used += layout->integer_registers_used & 1;
        if (layout->integer_registers_used >= ARGUMENT_REGISTERS)
            layout->stack_size = (uint32_t)align_up(layout->stack_size, VECTOR_SIZE);
    }
    uint32_t size = MAX(vt_bytes(parts.type), SLOT_SIZE);
    for (uint32_t part = 0; part < parts.count; part++) {
        if (!take_register(layout, value, parts.type))
            abi_on_stack(layout, value, parts.type, size, size);
    }
}

// preserve_nonecc has many more registers for words than C has, but a byte or a halfword outside an
// aggregate can take only one of C's. Returns false if no register is left.
static bool take_unpreserved_register(AbiLayout *layout, AbiValue *value, ValueType part) {
    static const Register all[] = {REG_X20, REG_X21, REG_X22, REG_X23, REG_X24, REG_X25,
                                   REG_X26, REG_X27, REG_X28, REG_X0,  REG_X1,  REG_X2,
                                   REG_X3,  REG_X4,  REG_X5,  REG_X6,  REG_X7,  REG_X10,
                                   REG_X11, REG_X12, REG_X13, REG_X14, REG_X9,  REG_X15};
    enum { FIRST_OF_C = 9 };
    bool is_narrow = value->type == VT_I1 || value->type == VT_I8 || value->type == VT_I16;
    if (is_narrow && !abi_value_is_leaf(value))
        return abi_take_first_free(layout, value, part, all + FIRST_OF_C, ARGUMENT_REGISTERS);
    return abi_take_first_free(layout, value, part, all, COUNT_OF(all));
}

// The stack alignment of the next part under preserve_nonecc, once its registers have run out. The
// first part of a block to overflow is aligned as the block is, and an integer of several parts is
// aligned to two slots.
static uint32_t overflow_alignment(const AbiLayout *layout, const AbiValue *value, AbiParts parts) {
    if (!is_block(value, parts))
        return parts.count > 1 && value->part_count == 0 ? VECTOR_SIZE : SLOT_SIZE;
    bool is_first = (value->leaf == 0 && value->part_count == 0) || array_last(&layout->parts).reg;
    return is_first ? MIN(value->argument_type->alignment, VECTOR_SIZE) : SLOT_SIZE;
}

// GHC's registers are those that C preserves, and a few for vectors. It has no stack arguments.
static void assign_ghc_part(AbiLayout *layout, AbiValue *value, ValueType part) {
    RegisterRun run = abi_part_is_word(part) ? (RegisterRun){part, REG_X19, 10}
                      : part == VT_F32       ? (RegisterRun){part, REG_D8, 4}
                      : part == VT_F64       ? (RegisterRun){part, REG_D12, 4}
                      : vt_bits(part) == 128 ? (RegisterRun){part, REG_Q4, 2}
                                             : (RegisterRun){0};
    abi_take_from_run(layout, value, run);
}

// Assigns a value under ghccc or preserve_nonecc. Returns false if it is to be treated as in C.
static bool assign_in_other_registers(AbiLayout *layout, AbiValue *value, AbiParts parts) {
    bool is_ghc = layout->convention == CONVENTION_GHC;
    if (!is_ghc &&
        !(layout->convention == CONVENTION_PRESERVE_NONE && abi_part_is_word(parts.type)))
        return false;
    for (uint32_t part = 0; part < parts.count; part++) {
        if (is_ghc)
            assign_ghc_part(layout, value, parts.type);
        else if (!take_unpreserved_register(layout, value, parts.type))
            abi_on_stack(layout, value, parts.type, SLOT_SIZE,
                         overflow_alignment(layout, value, parts));
    }
    return true;
}

// ---- Scalable vectors ----

enum { PREDICATE_ARGUMENT_REGISTERS = 4, LEAST_PART_LANES = 2 };

// False for a predicate, whose lanes are single bits.
static bool has_integer_lanes(ValueType type) {
    return vt_is_integer(type) && vt_width(type) > 1;
}

// Cuts a scalable vector into registers as llc does, and sets the value's carrier. A vector with
// one integer lane is padded to a whole register, and any other short vector is spread over one.
// So a predicate with one lane has only the even lanes of the shortest legal one.
static AbiParts cut_scalable(const AbiLayout *layout, AbiValue *value) {
    unsigned width = vt_width(value->type), lanes = vt_lanes(value->type);
    if (width > 64)
        abi_refuse(layout, "passing a scalable vector of such wide lanes");
    if (has_integer_lanes(value->type))
        value->carrier =
            vt_with_width(value->type, (unsigned)round_up_to_power_of_two(MAX(width, 8)));
    else if (width == 1 && lanes == 1)
        value->carrier = vt_with_lanes(value->type, LEAST_PART_LANES);
    unsigned most = VECTOR_SIZE / vt_bytes(vt_element(value->carrier));
    unsigned least = lanes == 1 && has_integer_lanes(value->type) ? most : LEAST_PART_LANES;
    unsigned each = (unsigned)MIN(round_up_to_power_of_two(MAX(lanes, least)), most);
    return (AbiParts){vt_with_lanes(value->carrier, each),
                      (uint32_t)divide_rounding_up(lanes, each)};
}

static uint32_t predicates_used(const AbiLayout *layout) {
    uint32_t count = 0;
    array_for_each (part, &layout->parts)
        count += part->reg >= REG_P0;
    return count;
}

// Puts all of the parts in registers, or none. The vectors share their numbers with the floats.
static bool take_scalable_registers(AbiLayout *layout, AbiValue *value, AbiParts parts) {
    bool is_predicate = vt_width(parts.type) == 1;
    uint32_t used = is_predicate ? predicates_used(layout) : layout->float_registers_used;
    if (used + parts.count > (is_predicate ? PREDICATE_ARGUMENT_REGISTERS : ARGUMENT_REGISTERS))
        return false;
    for (uint32_t part = 0; part < parts.count; part++)
        abi_in_register(layout, value, parts.type,
                        (Register)((is_predicate ? REG_P0 : REG_Z0) + used + part));
    layout->float_registers_used += is_predicate ? 0 : parts.count;
    return true;
}

// Several parts stay together only in an array, or in a vector with more bits than a register.
// Otherwise, as in nxv32i1 or in a member of a struct, each part is an argument of its own.
static bool has_separate_parts(const AbiValue *value, AbiParts parts) {
    const Type *type = value->argument_type;
    return parts.count > 1 && !value->is_variadic && type->kind != TYPE_ARRAY &&
           (type->kind == TYPE_STRUCT || vt_bits(value->type) <= 8 * VECTOR_SIZE);
}

// If no part finds a register, their addresses are placed as the words of one long integer are.
static void assign_separate_parts(AbiLayout *layout, AbiValue *value, AbiParts parts) {
    value->pointee = parts.type;
    uint32_t done = 0;
    while (done < parts.count && take_scalable_registers(layout, value, (AbiParts){parts.type, 1}))
        done++;
    value->is_indirect = done < parts.count;
    if (done == 0)
        assign_value(layout, value, (AbiParts){VT_I64, parts.count});
    else
        for (; done < parts.count; done++)
            assign_value(layout, value, (AbiParts){VT_I64, 1});
}

// A scalable vector that gets no registers is passed as the address of a copy. In the copy, each
// integer lane is as wide as the container that it would have in a register.
static void assign_scalable(AbiLayout *layout, AbiValue *value) {
    if (layout->convention == CONVENTION_GHC || layout->convention == CONVENTION_PRESERVE_NONE)
        abi_refuse(layout, "a scalable vector in this calling convention");
    AbiParts parts = cut_scalable(layout, value);
    if (has_separate_parts(value, parts)) {
        assign_separate_parts(layout, value, parts);
        return;
    }
    if (!value->is_variadic && take_scalable_registers(layout, value, parts))
        return;
    if (value->argument_type->kind == TYPE_ARRAY)
        abi_refuse(layout, "passing an array of scalable vectors that does not fit in registers");
    value->is_indirect = true;
    unsigned room = 8 * VECTOR_SIZE / vt_lanes(parts.type);
    value->pointee = value->carrier =
        has_integer_lanes(value->type) ? vt_with_width(value->type, room) : value->type;
    assign_value(layout, value, (AbiParts){VT_I64, 1});
}

// ---- All values ----

// Returns how many values the argument took, starting with this one.
static uint32_t assign_argument(AbiLayout *layout, AbiValue *value) {
    if (UNLIKELY(vt_is_scalable(value->type))) {
        assign_scalable(layout, value);
    } else if (abi_value_is(value, PARAMETER_BY_VALUE)) {
        abi_copy_to_stack(layout, value, SLOT_SIZE);
    } else if (abi_value_is(value, PARAMETER_STRUCT_RETURN) &&
               layout->convention != CONVENTION_PRESERVE_NONE) {
        abi_in_register(layout, value, VT_I64, REG_X8);
    } else {
        AbiParts parts = abi_cut(value, &registers);
        if (abi_place_special(layout, value, parts, &special) ||
            assign_in_other_registers(layout, value, parts))
            return 1;
        if (value->leaf == 0 && is_block(value, parts)) {
            assign_block(layout, value, parts);
            return value->leaf_count;
        }
        assign_value(layout, value, parts);
    }
    return 1;
}

static void assign_arguments(AbiLayout *layout) {
    check_layout(layout);
    for (uint32_t index = 0; index < layout->values.count;)
        index += assign_argument(layout, &layout->values.items[index]);
    abi_choose_who_pops(layout, 0, VECTOR_SIZE);
}

static bool assign_results(AbiLayout *layout) {
    check_layout(layout);
    array_for_each (value, &layout->values) {
        if (UNLIKELY(vt_is_scalable(value->type))) {
            if (!take_scalable_registers(layout, value, cut_scalable(layout, value)))
                return false;
            continue;
        }
        AbiParts parts = abi_cut(value, &registers);
        for (uint32_t part = 0; part < parts.count; part++) {
            if (!take_register(layout, value, parts.type))
                return false;
        }
    }
    return true;
}

// kcfi's check before an indirect jump overwrites x9, so that must not be callee-saved.
static bool can_tail_call(const MachineFunction *machine, const CallDescription *call,
                          const Symbol *callee) {
    return callee || !call->checks_type ||
           !units_overlap(frame_preserved_units(machine), machine_units(machine, REG_X9));
}

// ---- Variadic functions ----

// The fields of a va_list. Each kind of register has a save area, given by its end and by the
// negative distance from there to the next argument.
enum {
    VA_STACK = 0,
    VA_INTEGER_END = 8,
    VA_FLOAT_END = 16,
    VA_INTEGER_NEXT = 24,
    VA_FLOAT_NEXT = 28
};
enum {
    INTEGER_AREA_END = ARGUMENT_REGISTERS * SLOT_SIZE,
    FLOAT_AREA_END = INTEGER_AREA_END + ARGUMENT_REGISTERS * VECTOR_SIZE,
};

static const RegisterRun variadic_registers[] = {
    {VT_I64, REG_X0, ARGUMENT_REGISTERS + 1}, {VT_V2I64, REG_Q0, ARGUMENT_REGISTERS}, {0}};

static void save_registers(Dag *dag, ValueType type, Register first, uint32_t used, int64_t end) {
    for (uint32_t index = used; index < ARGUMENT_REGISTERS; index++) {
        NodeId value = dag_incoming(dag, type, (Register)(first + index));
        int64_t offset = end - (int64_t)(ARGUMENT_REGISTERS - index) * vt_bytes(type);
        NodeId address = dag_slot(dag, dag->machine->frame.variadic_slot, offset);
        dag_store(dag, access_aligned(address, vt_bytes(type)), value);
    }
}

// A function that has no vector registers saves none, and its va_list says that they are used up.
static uint32_t first_saved_vector(const Dag *dag) {
    return dag_type_is_legal(dag, VT_V2I64) ? dag->machine->signature.arguments.float_registers_used
                                            : ARGUMENT_REGISTERS;
}

static void save_variadic_registers(Dag *dag) {
    const AbiLayout *named = &dag->machine->signature.arguments;
    dag->machine->frame.variadic_slot = frame_add_slot(dag->machine, FLOAT_AREA_END, VECTOR_SIZE);
    save_registers(dag, VT_I64, REG_X0, named->integer_registers_used, INTEGER_AREA_END);
    save_registers(dag, VT_V2I64, REG_Q0, first_saved_vector(dag), FLOAT_AREA_END);
}

static Access field(Dag *dag, NodeId list, int64_t offset) {
    return dag_access_at(dag, access_aligned(list, SLOT_SIZE), offset);
}

static void build_va_start(Dag *dag, NodeId list) {
    const AbiLayout *named = &dag->machine->signature.arguments;
    SlotId area = dag->machine->frame.variadic_slot;
    const NodeId values[] = {
        dag_slot(dag, SLOT_INCOMING, named->stack_size),
        dag_slot(dag, area, INTEGER_AREA_END),
        dag_slot(dag, area, FLOAT_AREA_END),
        dag_constant(dag, VT_I32,
                     ((int64_t)named->integer_registers_used - ARGUMENT_REGISTERS) * SLOT_SIZE),
        dag_constant(dag, VT_I32,
                     ((int64_t)first_saved_vector(dag) - ARGUMENT_REGISTERS) * VECTOR_SIZE),
    };
    static const int offsets[] = {VA_STACK, VA_INTEGER_END, VA_FLOAT_END, VA_INTEGER_NEXT,
                                  VA_FLOAT_NEXT};
    for (size_t index = 0; index < COUNT_OF(values); index++)
        dag_store(dag, field(dag, list, offsets[index]), values[index]);
}

static NodeId round_up(Dag *dag, NodeId value, int64_t alignment) {
    NodeId raised = dag_binary_constant(dag, OP_ADD, value, alignment - 1);
    return dag_binary_constant(dag, OP_AND, raised, -alignment);
}

static NodeId build_va_arg(Dag *dag, NodeId list, ValueType type) {
    bool fills_register = (vt_bits(type) == 64 || vt_bits(type) == 128) &&
                          (vt_is_float(type) || (vt_width(type) >= 8 && vt_width(type) <= 64));
    if (vt_bits(type) > 128 || (vt_is_vector(type) && !fills_register))
        dag_unsupported(dag, "va_arg of this type");
    bool is_word = abi_part_is_word(type);
    int64_t size = vt_bits(type) > 64 ? VECTOR_SIZE : SLOT_SIZE,
            step = is_word ? size : VECTOR_SIZE;
    Access next_field = field(dag, list, is_word ? VA_INTEGER_NEXT : VA_FLOAT_NEXT);
    Access stack_field = field(dag, list, VA_STACK);

    NodeId next = round_up(dag, dag_load(dag, VT_I32, next_field), step);
    NodeId end = dag_load(dag, VT_I64, field(dag, list, is_word ? VA_INTEGER_END : VA_FLOAT_END));
    NodeId saved = dag_binary(dag, OP_ADD, end, dag_unary(dag, OP_SEXT, VT_I64, next));
    NodeId stack = dag_load(dag, VT_I64, stack_field);
    NodeId pushed = round_up(dag, stack, size);
    NodeId is_saved = dag_compare_constant(dag, INT_SLT, next, 0);

    NodeId after_saved = dag_binary_constant(dag, OP_ADD, next, step);
    NodeId after_pushed = dag_binary_constant(dag, OP_ADD, pushed, size);
    dag_store(dag, next_field, dag_select(dag, is_saved, after_saved, next));
    dag_store(dag, stack_field, dag_select(dag, is_saved, stack, after_pushed));
    return dag_load(dag, type, access_aligned(dag_select(dag, is_saved, saved, pushed), SLOT_SIZE));
}

enum { SAVED_RETURN_ADDRESS = 8 }; // in a frame record, after the caller's frame pointer

static NodeId find_return_address(Dag *dag) {
    dag->machine->frame.keeps_frame_pointer = true;
    return dag_binary_constant(dag, OP_ADD, dag_read_register(dag, REG_X29), SAVED_RETURN_ADDRESS);
}

// The register VG counts the doublewords of a vector.
static const ScalableAbi scalable = {.clobbers = &aarch64_scalable_pcs_clobbers,
                                     .predicates = &aarch64_predicates,
                                     .upper_parts = &aarch64_upper_halves,
                                     .size_register = 46,
                                     .size_divisor = 2,
                                     .greatest_vscale = 16};

const Abi aarch64_abi = {
    .names = "aapcs,pauthtest",
    .layout =
        {
            .text = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i8:8:32-i16:16:32-i64:64-i128:128-"
                    "n32:64-S128-Fn32",
            .pointer_bits = 64,
            .largest_integer_alignment = 16,
            .fp128_alignment = 16,
            .vector128_alignment = 16,
            .stack_alignment = 16,
            .preferred_integer_alignment = 4,
            .preferred_struct_alignment = 8,
        },
    .long_double = VT_F128,
    .assign_arguments = assign_arguments,
    .assign_results = assign_results,
    .call_clobbers = call_clobbers,
    .can_tail_call = can_tail_call,
    .variadic_registers = variadic_registers,
    .struct_return_result = NO_REGISTER,
    .discriminator_registers = {VT_I64, REG_X8, 8},
    .exception_pointer = REG_X0,
    .exception_selector = REG_X1,
    .save_variadic_registers = save_variadic_registers,
    .build_va_start = build_va_start,
    .build_va_arg = build_va_arg,
    .va_list_size = 32,
    .scalable = &scalable,
    .frame = &aarch64_frame,
    .find_return_address = find_return_address,
    .saved_frame_pointer_offset = 0,
    .saved_return_address_offset = SAVED_RETURN_ADDRESS,
};
