// Microsoft's calling convention, and the two ABIs of Windows, where it is the usual one.
//
// Each part of an argument has a *position*, and a word of the stack for it. The first four travel
// in the register of their position instead, and their words are the callee's *home area*. Anything
// larger than a word is passed by its address.
#include "dag/nodes.h"
#include "lower/helpers/parts.h"
#include "x86_64/abi.h"

enum { REGISTER_POSITIONS = 4, VECTORCALL_POSITIONS = 6 };

static const Register word_arguments[REGISTER_POSITIONS] = {REG_RCX, REG_RDX, REG_R8, REG_R9};

// ---- Arguments ----

// As in llc, the conventions that are meant for runtime routines have no home area.
static bool has_home_area(Convention convention) {
    return convention != CONVENTION_COLD && convention != CONVENTION_PRESERVE_MOST &&
           convention != CONVENTION_PRESERVE_ALL && convention != CONVENTION_CXX_FAST_TLS &&
           convention != CONVENTION_GRAAL;
}

// Under x86_thiscallcc, the object comes before the pointer to the result.
static uint32_t take_position(AbiLayout *layout) {
    uint32_t position = layout->integer_registers_used++;
    bool swaps = layout->convention == CONVENTION_THISCALL && position < 2 &&
                 abi_value_is(layout->values.items, PARAMETER_STRUCT_RETURN);
    return swaps ? 1 - position : position;
}

// A variadic callee does not know which of its arguments are floats, so they go in both registers.
static void assign_part(AbiLayout *layout, AbiValue *value, AbiParts parts) {
    uint32_t position = take_position(layout);
    if (position >= REGISTER_POSITIONS) {
        abi_on_stack(layout, value, parts.type, WORD_BYTES, WORD_BYTES);
    } else if (abi_part_is_word(parts.type)) {
        abi_in_register(layout, value, parts.type, word_arguments[position]);
    } else {
        abi_in_register(layout, value, parts.type, (Register)(REG_XMM0 + position));
        if (layout->is_variadic && (parts.count == 1 || value->is_variadic))
            abi_add_part(layout, value,
                         (AbiPart){VT_I64, word_arguments[position], .is_repeat = true});
    }
}

// The routines of libgcc take an i128 as C does. In the IR's own calls it is two words.
static bool is_wide_library_integer(const AbiValue *value) {
    return value->type == VT_I128 && !value->argument_type;
}

static void assign_parts(AbiLayout *layout, AbiValue *value, AbiParts parts) {
    if (abi_value_is(value, PARAMETER_BY_VALUE) || vt_bytes(parts.type) > WORD_BYTES) {
        value->is_indirect = true;
        value->pointee = parts.type;
        parts.type = VT_I64;
    } else if (is_wide_library_integer(value)) {
        value->is_indirect = true;
        value->pointee = VT_I128;
        parts.count = 1;
    }
    for (uint32_t part = 0; part < parts.count; part++)
        assign_part(layout, value, parts);
}

// ---- x86_vectorcallcc ----
//
// A float or a vector in one of the first six positions is in that position's vector register. An
// `inreg` struct, which the front end has found to be of up to four floats or vectors, has one
// position. Its members get the vector registers that are left over in the end.

static bool is_member_of_vector_struct(const AbiValue *value) {
    return abi_value_is(value, PARAMETER_IN_REGISTER) && abi_value_is_leaf(value);
}

// `taken` has a bit for each vector register.
static void assign_vectorcall_argument(AbiLayout *layout, AbiValue *value, AbiParts parts,
                                       unsigned *taken) {
    bool is_member = is_member_of_vector_struct(value);
    if (abi_part_is_word(parts.type) || parts.type == VT_F80) {
        assign_parts(layout, value, parts);
        return;
    }
    if (!is_member && layout->integer_registers_used + parts.count > VECTORCALL_POSITIONS) {
        if (layout->integer_registers_used < VECTORCALL_POSITIONS)
            abi_refuse(layout,
                       "under x86_vectorcallcc, a vector that only partly fits in registers");
        assign_parts(layout, value, parts);
        return;
    }
    for (uint32_t part = 0; part < parts.count; part++) {
        if (!is_member || (value->leaf == 0 && part == 0)) {
            uint32_t position = take_position(layout);
            if (position >= REGISTER_POSITIONS && position < VECTORCALL_POSITIONS)
                layout->stack_size += WORD_BYTES;
            *taken |= is_member ? 0 : 1U << position;
        }
        abi_in_register(
            layout, value, parts.type,
            is_member ? NO_REGISTER
                      : x86_64_vector_register(parts.type, layout->integer_registers_used - 1));
    }
}

static void place_vector_structs(AbiLayout *layout, unsigned taken) {
    array_for_each (value, &layout->values) {
        for (uint32_t i = 0; is_member_of_vector_struct(value) && i < value->part_count; i++) {
            AbiPart *part = &layout->parts.items[value->first_part + i];
            unsigned number = trailing_zeros(~taken);
            if (abi_part_is_word(part->type))
                continue;
            if (number >= VECTORCALL_POSITIONS)
                abi_refuse(layout, "under x86_vectorcallcc, an inreg struct that does not fit");
            taken |= 1U << number;
            part->reg = x86_64_vector_register(part->type, number);
        }
    }
}

// Whatever the attributes say, other compilers' callers leave anything above a narrow integer, and
// extend a bool only to a byte. But llc's callees do rely on the extension of a width that no
// register has, such as i1 or i17, as far as the next that one has.
static void limit_extension(AbiValue *value) {
    value->may_be_unextended = true;
    if (value->type == VT_I8 || value->type == VT_I16 || value->type == VT_I32)
        value->attributes.flags &= (uint16_t) ~(PARAMETER_ZERO_EXTEND | PARAMETER_SIGN_EXTEND);
}

void x86_64_assign_microsoft_arguments(AbiLayout *layout) {
    bool is_vectorcall = layout->convention == CONVENTION_VECTORCALL;
    if (layout->is_variadic && (is_vectorcall || !has_home_area(layout->convention)))
        abi_refuse(layout, "a variadic function of this calling convention");
    layout->va_list_size = WORD_BYTES;
    layout->stack_size = has_home_area(layout->convention) ? REGISTER_POSITIONS * WORD_BYTES : 0;
    unsigned taken = 0;
    array_for_each (value, &layout->values) {
        limit_extension(value);
        AbiParts parts = x86_64_cut(layout, value);
        if (abi_place_special(layout, value, parts, &x86_64_special_registers))
            continue;
        if (is_vectorcall)
            assign_vectorcall_argument(layout, value, parts, &taken);
        else
            assign_parts(layout, value, parts);
    }
    if (is_vectorcall)
        place_vector_structs(layout, taken);
    abi_choose_who_pops(layout, WORD_BYTES, layout->call_alignment);
}

// ---- Variadic arguments ----
//
// Those in registers are stored in the home area, so a va_list is just a pointer to the next word.

static const RegisterRun variadic_registers[] = {
    {VT_I64, REG_RDX, 2}, {VT_I64, REG_R8, 2}, {VT_V2F64, REG_XMM0, REGISTER_POSITIONS}, {0}};

static NodeId word_of_position(Dag *dag, uint32_t position) {
    return dag_slot(dag, SLOT_INCOMING, (int64_t)position * WORD_BYTES);
}

void x86_64_save_microsoft_registers(Dag *dag) {
    for (uint32_t position = dag->machine->signature.arguments.integer_registers_used;
         position < REGISTER_POSITIONS; position++)
        dag_store(dag, access_aligned(word_of_position(dag, position), WORD_BYTES),
                  dag_incoming(dag, VT_I64, word_arguments[position]));
}

void x86_64_start_microsoft_list(Dag *dag, NodeId list) {
    dag_store(dag, access_aligned(list, WORD_BYTES),
              word_of_position(dag, dag->machine->signature.arguments.integer_registers_used));
}

// Lowers va_arg. It expects the parts of a value where iselc's and llc's calls put them.
NodeId x86_64_take_from_microsoft_list(Dag *dag, NodeId list, ValueType type) {
    AbiValue value = {.type = type, .carrier = type};
    AbiParts parts = x86_64_cut(&dag->machine->signature.arguments, &value);
    if (vt_is_vector(type) && parts.type != type)
        return take_parts_from_list(dag, list, value, parts);
    bool is_indirect = vt_bytes(parts.type) > WORD_BYTES;
    Access field = access_aligned(list, WORD_BYTES);
    NodeId word = dag_load(dag, VT_I64, field);
    dag_store(dag, field,
              dag_binary_constant(dag, OP_ADD, word, (int64_t)parts.count * WORD_BYTES));
    NodeId place = is_indirect ? dag_load(dag, VT_I64, access_aligned(word, WORD_BYTES)) : word;
    return dag_load(dag, type, access_aligned(place, WORD_BYTES));
}

// ---- Windows ----

// Whether the convention is of Microsoft's family on Windows. The others are as on every system.
static bool is_microsoft(Convention convention) {
    return convention != CONVENTION_SYSV64 && convention != CONVENTION_GHC &&
           convention != CONVENTION_PRESERVE_NONE && convention != CONVENTION_INTERRUPT;
}

static const UnitSet *call_clobbers(Convention convention) {
    switch (convention) {
    case CONVENTION_C:
    case CONVENTION_FAST:
    case CONVENTION_STDCALL:
    case CONVENTION_FASTCALL:
    case CONVENTION_THISCALL:
    case CONVENTION_VECTORCALL:
    case CONVENTION_GRAAL:
    case CONVENTION_SWIFT:
    case CONVENTION_TAIL: return &x86_64_win64_clobbers;
    case CONVENTION_SWIFT_TAIL: return &x86_64_win64_swift_tail_clobbers;
    case CONVENTION_PRESERVE_MOST: return &x86_64_win64_preserve_most_clobbers;
    default: return x86_64_abi.call_clobbers(convention);
    }
}

static void assign_arguments(AbiLayout *layout) {
    if (is_microsoft(layout->convention) && call_clobbers(layout->convention))
        x86_64_assign_microsoft_arguments(layout);
    else
        x86_64_abi.assign_arguments(layout);
}

// An x86_fp80 comes back in memory, and a library routine's i128 in xmm0.
static bool assign_results(AbiLayout *layout) {
    array_for_each (value, &layout->values) {
        if (vt_element(value->type) == VT_F80 && is_microsoft(layout->convention))
            return false;
        if (is_wide_library_integer(value)) {
            abi_in_register(layout, value, VT_V2I64, REG_XMM0);
            return true;
        }
    }
    return x86_64_abi.assign_results(layout);
}

// MinGW's libgcc returns an fp128 in memory, as GCC does.
static bool assign_mingw_results(AbiLayout *layout) {
    const AbiValue *first = layout->values.items;
    return !(layout->values.count && first->type == VT_F128 && !first->argument_type) &&
           assign_results(layout);
}

static bool has_microsoft_list(const Dag *dag) {
    return is_microsoft(dag->machine->global->convention);
}

static void save_variadic_registers(Dag *dag) {
    (has_microsoft_list(dag) ? x86_64_save_microsoft_registers
                             : x86_64_abi.save_variadic_registers)(dag);
}

static void build_va_start(Dag *dag, NodeId list) {
    (has_microsoft_list(dag) ? x86_64_start_microsoft_list : x86_64_abi.build_va_start)(dag, list);
}

static NodeId build_va_arg(Dag *dag, NodeId list, ValueType type) {
    return (has_microsoft_list(dag) ? x86_64_take_from_microsoft_list
                                    : x86_64_abi.build_va_arg)(dag, list, type);
}

#define WINDOWS_ABI                                                                       \
    .layout = X86_64_LAYOUT("w"), .assign_arguments = assign_arguments,                   \
    .call_clobbers = call_clobbers, .can_tail_call = x86_64_can_tail_call,                \
    .variadic_registers = variadic_registers, .struct_return_result = REG_RAX,            \
    .exception_pointer = REG_RAX, .exception_selector = REG_RDX,                          \
    .save_variadic_registers = save_variadic_registers, .build_va_start = build_va_start, \
    .build_va_arg = build_va_arg, .va_list_size = WORD_BYTES, .frame = &x86_64_seh_frame, \
    .find_return_address = x86_64_find_return_address, .lacks_frame_chain = true

const Abi x86_64_mingw_abi = {WINDOWS_ABI, .long_double = VT_F80,
                              .assign_results = assign_mingw_results};
const Abi x86_64_msvc_abi = {WINDOWS_ABI, .long_double = VT_F64, .assign_results = assign_results};
