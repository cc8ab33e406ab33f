// Cutting values into the parts that calling conventions place.
#include "target/abi_common.h"

static AbiParts cut_scalar(ValueType type, const AbiRegisters *registers) {
    if (type == VT_F16 || type == VT_BF16)
        return (AbiParts){registers->half_carrier, 1};
    if (type == VT_DOUBLE_DOUBLE)
        return (AbiParts){VT_F64, 2};
    if (type == VT_F128  ? registers->has_quad_float
        : type == VT_F80 ? registers->has_extended_float
                         : vt_is_float(type))
        return (AbiParts){type, 1};
    if (vt_width(type) <= 32)
        return (AbiParts){VT_I32, 1};
    unsigned word_log2 = floor_log2(vt_width(registers->word));
    return (AbiParts){registers->word, ((vt_width(type) - 1) >> word_log2) + 1};
}

// The top bit of the very widest is padding, and no integer could hold it.
static unsigned width_of_parts(AbiParts parts) {
    return MIN(vt_width(parts.type) * parts.count, MAX_INTEGER_BITS);
}

// The scalar that holds all the parts of one of `type`.
static ValueType scalar_carrier(ValueType type, AbiParts parts) {
    unsigned width = width_of_parts(parts);
    if (parts.count == 1)
        return parts.type;
    return width == vt_width(type) ? type : vt_integer(width);
}

static bool is_lane(ValueType element, const AbiRegisters *registers) {
    unsigned width = vt_width(element);
    if (vt_is_float(element) && width == 16)
        return registers->has_half_vectors;
    return is_power_of_two(width) && width >= 8 && width <= 64;
}

static unsigned widest_vector_bits(const AbiRegisters *registers) {
    return MAX(registers->wide_vector_bits, 128U);
}

static bool fills_register(ValueType type, const AbiRegisters *registers) {
    unsigned bits = vt_bits(type);
    return is_lane(vt_element(type), registers) && is_power_of_two(bits) &&
           bits >= registers->least_vector_bits && bits <= widest_vector_bits(registers);
}

// The vector that holds all of `type` in one register, or VT_VOID.
static ValueType one_register_for(ValueType type, const AbiRegisters *registers) {
    unsigned lanes = vt_lanes(type);
    bool widens = registers->short_vectors == SHORT_VECTORS_WIDEN_INTEGERS;
    if (fills_register(type, registers))
        return type;
    if (vt_bits(type) > widest_vector_bits(registers))
        return VT_VOID;
    if (!widens && lanes > 1 && is_lane(vt_element(type), registers) && vt_bits(type) < 128)
        return vt_vector(type, 128 / vt_width(type));
    if (!is_power_of_two(lanes)) {
        type = vt_vector(type, (unsigned)round_up_to_power_of_two(lanes));
        return fills_register(type, registers) ? type : VT_VOID;
    }
    if (lanes > 1 && vt_is_integer(type)) {
        for (unsigned width = 8; width <= 64; width *= 2)
            if (width > vt_width(type) && fills_register(vt_with_width(type, width), registers))
                return vt_with_width(type, width);
    }
    if (widens && is_lane(vt_element(type), registers) && vt_bits(type) < 64)
        return vt_vector(type, registers->least_vector_bits / vt_width(type));
    return VT_VOID;
}

static ValueType without_halves(ValueType vector) {
    return vt_width(vector) == 16 ? vt_as_integer(vector) : vector;
}

// A vector goes in one register if it can, else in several full ones, else lane by lane.
static AbiParts cut_vector(AbiValue *value, const AbiRegisters *registers) {
    ValueType type = value->type, element = vt_element(type);
    if (registers->least_vector_bits) {
        ValueType whole = one_register_for(type, registers);
        if (whole != VT_VOID) {
            value->carrier = whole;
            return (AbiParts){without_halves(whole), 1};
        }
        unsigned bits = widest_vector_bits(registers);
        if (is_lane(element, registers) && is_power_of_two(vt_lanes(type)) && vt_bits(type) > bits)
            return (AbiParts){without_halves(vt_vector(element, bits / vt_width(type))),
                              vt_bits(type) / bits};
    }
    AbiParts lane = cut_scalar(element, registers);
    unsigned width = width_of_parts(lane);
    if (width != vt_width(type))
        value->carrier = vt_with_width(type, width);
    return (AbiParts){lane.type, lane.count * vt_lanes(type)};
}

AbiParts abi_cut(AbiValue *value, const AbiRegisters *registers) {
    if (vt_is_vector(value->type))
        return cut_vector(value, registers);
    AbiParts parts = cut_scalar(value->type, registers);
    value->carrier = scalar_carrier(value->type, parts);
    return parts;
}

ValueType abi_fill_vector(AbiValue *value, ValueType part) {
    unsigned lanes = 128 / vt_width(part);
    value->carrier = vt_vector(value->carrier, lanes);
    return vt_vector(part, lanes);
}

void abi_copy_to_stack(AbiLayout *layout, AbiValue *value, uint32_t slot_size) {
    const ParameterAttributes *attributes = &value->attributes;
    uint32_t alignment = attributes->stack_alignment ? attributes->stack_alignment
                         : attributes->alignment     ? attributes->alignment
                                                     : attributes->type->alignment;
    uint64_t size = align_up(MAX(attributes->type->size, 1), slot_size); // an empty one too
    if (size > INT32_MAX || size + alignment + layout->stack_size > INT32_MAX)
        abi_refuse(layout, "passing more than 2 GiB of arguments");
    abi_on_stack(layout, value, VT_VOID, (uint32_t)size, MAX(alignment, slot_size));
}

// The reader limits how deeply types nest.
const Type *abi_homogeneous_leaf(const Type *type) {
    if (type->leaf_count == 0)
        return NULL;
    if (type->kind != TYPE_STRUCT)
        return type->kind == TYPE_ARRAY ? abi_homogeneous_leaf(type->element) : type;
    const Type *common = NULL;
    for (uint64_t index = 0; index < type->count; index++) {
        if (type->members[index]->leaf_count == 0)
            continue;
        const Type *leaf = abi_homogeneous_leaf(type->members[index]);
        if (!leaf || (common && leaf != common))
            return NULL;
        common = leaf;
    }
    return common;
}

void abi_refuse_convention(const AbiLayout *layout) {
    fail_at(layout->arena->failure, NO_LOCATION,
            "calling convention %u is not supported on this target", (unsigned)layout->convention);
}

void abi_refuse(const AbiLayout *layout, const char *what) {
    fail_at(layout->arena->failure, NO_LOCATION, "%s is not supported", what);
}

static bool is_taken(const AbiLayout *layout, Register reg) {
    array_for_each (part, &layout->parts)
        if (part->reg == reg)
            return true;
    return false;
}

bool abi_place_special(AbiLayout *layout, AbiValue *value, AbiParts parts,
                       const SpecialRegisters *registers) {
    Register reg = abi_value_is(value, PARAMETER_NEST)          ? registers->nest
                   : abi_value_is(value, PARAMETER_SWIFT_SELF)  ? registers->swift_self
                   : abi_value_is(value, PARAMETER_SWIFT_ERROR) ? registers->swift_error
                   : abi_value_is(value, PARAMETER_SWIFT_ASYNC) ? registers->swift_async
                                                                : NO_REGISTER;
    if (reg == NO_REGISTER || !abi_part_is_word(parts.type) || parts.count > 1 ||
        value->leaf_count > 1 || layout->convention == CONVENTION_GHC || is_taken(layout, reg))
        return false;
    if (abi_value_is(value, PARAMETER_SWIFT_ERROR))
        layout->error_register = reg;
    abi_in_register(layout, value, parts.type, reg);
    return true;
}

bool abi_take_first_free(AbiLayout *layout, AbiValue *value, ValueType type,
                         const Register *registers, size_t count) {
    for (const Register *reg = registers; reg != registers + count; reg++) {
        if (!is_taken(layout, *reg)) {
            abi_in_register(layout, value, type, *reg);
            return true;
        }
    }
    return false;
}

void abi_take_from_run(AbiLayout *layout, AbiValue *value, RegisterRun run) {
    Register reg = run.first;
    while (reg < run.first + run.count && is_taken(layout, reg))
        reg++;
    if (reg == run.first + run.count)
        abi_refuse(layout, "an argument for which this calling convention has no register");
    abi_in_register(layout, value, run.type, reg);
}

void abi_choose_who_pops(AbiLayout *layout, uint32_t pushed, uint32_t alignment) {
    layout->callee_pops =
        convention_guarantees_tail_calls(layout->convention) && !layout->is_variadic;
    if (layout->callee_pops)
        layout->stack_size = (uint32_t)align_up(layout->stack_size + pushed, alignment) - pushed;
}
