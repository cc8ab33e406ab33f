// The System V calling convention, and those that vary it. The front end has already classified
// aggregates, so what arrives here are scalars, vectors and copies on the stack.
#include "x86_64/abi.h"

#include "dag/nodes.h"
#include "lower/helpers/parts.h"
#include "machine/hardening.h"

enum { WORD_REGISTERS = 6, XMM_REGISTERS = 8 };

// The fields of a va_list.
enum { LIST_WORD_OFFSET = 0, LIST_XMM_OFFSET = 4, LIST_STACK = 8, LIST_SAVED = 16, LIST_SIZE = 24 };

static const Register word_arguments[WORD_REGISTERS] = {REG_RDI, REG_RSI, REG_RDX,
                                                        REG_RCX, REG_R8,  REG_R9};

static const AbiRegisters registers = {
    .word = VT_I64,
    .half_carrier = VT_F32,
    .has_quad_float = true,
    .has_extended_float = true,
    .has_half_vectors = true,
    .least_vector_bits = 128,
    .short_vectors = SHORT_VECTORS_ADD_LANES,
};

const SpecialRegisters x86_64_special_registers = {REG_R10, REG_R13, REG_R12, REG_R14};

// What sets one convention apart from the others.
typedef struct Variant {
    const UnitSet *clobbers;
    const Register *words;
    uint8_t word_count, first_xmm, xmm_count;
} Variant;

// The clobbers and argument registers of a convention. `clobbers` is NULL if this target lacks it.
static Variant variant_of(Convention convention) {
    static const Register ghc[] = {REG_R13, REG_RBP, REG_R12, REG_RBX, REG_R14,
                                   REG_RSI, REG_RDI, REG_R8,  REG_R9,  REG_R15};
    static const Register none[] = {REG_R12, REG_R13, REG_R14, REG_R15, REG_RDI, REG_RSI,
                                    REG_RDX, REG_RCX, REG_R8,  REG_R9,  REG_R11, REG_RAX};
    Variant variant = {NULL, word_arguments, WORD_REGISTERS, 0, XMM_REGISTERS};
    switch (convention) {
    case CONVENTION_C:
    case CONVENTION_FAST:
    case CONVENTION_SYSV64:
    case CONVENTION_GRAAL:
    case CONVENTION_SWIFT:
    case CONVENTION_TAIL: variant.clobbers = &x86_64_call_clobbers; break;
    case CONVENTION_SWIFT_TAIL: variant.clobbers = &x86_64_swift_tail_clobbers; break;
    case CONVENTION_COLD: variant.clobbers = &x86_64_cold_clobbers; break;
    case CONVENTION_PRESERVE_MOST: variant.clobbers = &x86_64_preserve_most_clobbers; break;
    case CONVENTION_PRESERVE_ALL: variant.clobbers = &x86_64_preserve_all_clobbers; break;
    case CONVENTION_CXX_FAST_TLS: variant.clobbers = &x86_64_tls_clobbers; break;
    case CONVENTION_INTERRUPT: variant.clobbers = &x86_64_interrupt_clobbers; break;
    case CONVENTION_WIN64: variant.clobbers = &x86_64_win64_clobbers; break;
    case CONVENTION_PRESERVE_NONE:
        return (Variant){&x86_64_preserve_none_clobbers, none, COUNT_OF(none), 0, XMM_REGISTERS};
    case CONVENTION_GHC: return (Variant){&x86_64_ghc_clobbers, ghc, COUNT_OF(ghc), 1, 6};
    default: break;
    }
    return variant;
}

static const UnitSet *call_clobbers(Convention convention) {
    return variant_of(convention).clobbers;
}

AbiParts x86_64_cut(const AbiLayout *layout, AbiValue *value) {
    if (LIKELY(!vt_is_vector(value->type) || !(layout->features & FEATURE_AVX)))
        return abi_cut(value, &registers);
    AbiRegisters wide = registers;
    // Without AVX512BW, no mask of 64 lanes becomes a vector of bytes.
    bool has_widest = (layout->features & FEATURE_EVEX512) &&
                      (vt_width(value->type) > 1 || (layout->features & FEATURE_AVX512BW));
    wide.wide_vector_bits = has_widest ? 8 * ZMM_BYTES : 8 * YMM_BYTES;
    if (value->type != vt_vector(VT_I1, 64) || has_widest || !(layout->features & FEATURE_AVX512BW))
        return abi_cut(value, &wide);
    value->carrier = vt_vector(VT_I8, 64);
    return (AbiParts){vt_vector(VT_I8, 32), 2};
}

Register x86_64_vector_register(ValueType type, unsigned number) {
    return vector_register(vt_bytes(type), number);
}

// On the stack an i128 is aligned to its size, unless it is a member of an aggregate.
static bool is_aligned_pair(const AbiValue *value) {
    return value->type == VT_I128 && !abi_value_is_leaf(value);
}

static void assign_argument_part(AbiLayout *layout, const Variant *variant, AbiValue *value,
                                 ValueType type) {
    bool is_word = abi_part_is_word(type);
    if (is_word && layout->convention == CONVENTION_PRESERVE_NONE) {
        // Integers of 16 bits or fewer are left to the registers of C.
        Variant own = vt_width(value->type) <= 16 ? variant_of(CONVENTION_C) : *variant;
        bool starts_pair = is_aligned_pair(value) && value->part_count == 0;
        if (!abi_take_first_free(layout, value, type, own.words, own.word_count))
            abi_on_stack(layout, value, type, WORD_BYTES, (starts_pair ? 2 : 1) * WORD_BYTES);
    } else if (is_word && layout->integer_registers_used < variant->word_count) {
        abi_in_register(layout, value, type, variant->words[layout->integer_registers_used++]);
    } else if (!is_word && type != VT_F80 && layout->float_registers_used < variant->xmm_count &&
               !(layout->is_variadic && vt_bytes(type) > XMM_BYTES)) {
        abi_in_register(
            layout, value, type,
            x86_64_vector_register(type, variant->first_xmm + layout->float_registers_used++));
    } else if (vt_bytes(type) > XMM_BYTES) {
        abi_on_stack(layout, value, type, vt_bytes(type), vt_bytes(type));
    } else {
        uint32_t size = vt_bytes(type) > WORD_BYTES ? XMM_BYTES : WORD_BYTES;
        abi_on_stack(layout, value, type, size, size);
    }
}

static void assign_argument(AbiLayout *layout, const Variant *variant, AbiValue *value) {
    if (abi_value_is(value, PARAMETER_BY_VALUE)) {
        abi_copy_to_stack(layout, value, WORD_BYTES);
        return;
    }
    AbiParts parts = x86_64_cut(layout, value);
    if (abi_place_special(layout, value, parts, &x86_64_special_registers))
        return;
    // A variadic call needs rax for the number of vector registers.
    if (abi_value_is(value, PARAMETER_STRUCT_RETURN) && convention_is_swift(layout->convention) &&
        !layout->is_variadic) {
        abi_in_register(layout, value, parts.type, REG_RAX);
    } else if (is_aligned_pair(value) && variant->words == word_arguments &&
               layout->integer_registers_used + 2 > WORD_REGISTERS) {
        // An i128 is never split between a register and the stack. The last register stays free for
        // a later argument.
        abi_on_stack(layout, value, VT_I64, WORD_BYTES, 2 * WORD_BYTES);
        abi_on_stack(layout, value, VT_I64, WORD_BYTES, WORD_BYTES);
    } else {
        for (uint32_t part = 0; part < parts.count; part++)
            assign_argument_part(layout, variant, value, parts.type);
    }
}

// The processor pushes a frame, which starts with the address to return to. Below that, it pushes
// an error code for some exceptions.
static void assign_interrupt_arguments(AbiLayout *layout) {
    AbiValue *values = layout->values.items;
    uint32_t count = layout->values.count;
    if (layout->is_variadic || count < 1 || count > 2 ||
        !abi_value_is(values, PARAMETER_BY_VALUE) ||
        (count == 2 && (values[1].type != VT_I64 || abi_value_is(&values[1], PARAMETER_BY_VALUE))))
        abi_refuse(layout, "an x86_intrcc function whose parameters are not a byval frame and "
                           "perhaps an i64");
    abi_add_part(layout, &values[0], (AbiPart){.type = VT_VOID, .stack_offset = -WORD_BYTES});
    if (count == 2)
        abi_add_part(layout, &values[1],
                     (AbiPart){.type = VT_I64, .stack_offset = -2 * WORD_BYTES});
}

static void assign_arguments(AbiLayout *layout) {
    Variant variant = variant_of(layout->convention);
    if (!variant.clobbers)
        abi_refuse_convention(layout);
    if (layout->is_variadic && variant.words != word_arguments)
        abi_refuse(layout, "a variadic function of this calling convention");
    if (layout->convention == CONVENTION_INTERRUPT) {
        assign_interrupt_arguments(layout);
        return;
    }
    if (layout->convention == CONVENTION_WIN64) {
        x86_64_assign_microsoft_arguments(layout);
        return;
    }
    layout->va_list_size = LIST_SIZE;
    array_for_each (value, &layout->values)
        assign_argument(layout, &variant, value);
    abi_choose_who_pops(layout, WORD_BYTES, layout->call_alignment);
}

// The register for the next part of a result, or NO_REGISTER if there is none left. The C ABI has
// only two of each kind, but llc goes on to these others, and Rust's code relies on that.
static Register next_result_register(AbiLayout *layout, ValueType type, unsigned *x87_used) {
    static const Register words[] = {REG_RAX, REG_RDX, REG_RCX, REG_R8};
    bool is_swift = convention_is_swift(layout->convention);
    bool is_scalar = type == VT_F32 || type == VT_F64;
    if (abi_part_is_word(type))
        return layout->integer_registers_used < (is_swift ? 4 : 3)
                   ? words[layout->integer_registers_used++]
                   : NO_REGISTER;
    bool has_four = is_swift || layout->convention == CONVENTION_VECTORCALL;
    bool has_three = layout->convention == CONVENTION_FAST || layout->convention == CONVENTION_TAIL;
    unsigned scalar_limit = has_four ? 4 : has_three ? 3 : 2;
    if (type == VT_F80 || (is_scalar && layout->float_registers_used >= scalar_limit))
        return *x87_used < 2 ? (Register)(REG_ST0 + (*x87_used)++) : NO_REGISTER;
    unsigned limit = type == VT_F128 && !has_four ? 2 : 4;
    return layout->float_registers_used < limit
               ? x86_64_vector_register(type, layout->float_registers_used++)
               : NO_REGISTER;
}

static bool assign_results(AbiLayout *layout) {
    if (layout->convention == CONVENTION_INTERRUPT)
        abi_refuse(layout, "an x86_intrcc function with a result");
    unsigned x87_used = 0;
    for (uint32_t index = 0; index < layout->values.count; index++) {
        AbiValue *value = &layout->values.items[index];
        AbiParts parts = x86_64_cut(layout, value);
        for (uint32_t part = 0; part < parts.count; part++) {
            Register reg = next_result_register(layout, parts.type, &x87_used);
            if (reg == NO_REGISTER)
                return false;
            bool is_x87 = reg == REG_ST0 || reg == REG_ST1;
            abi_in_register(layout, value, is_x87 ? VT_F80 : parts.type, reg);
            if (is_x87 && parts.type != VT_F80)
                array_last(&layout->parts).widened_from = parts.type;
        }
    }
    return true;
}

// The jump may need registers of its own: r11 if it is indirect, r10 for kcfi's check, and rax if
// it is variadic. None of those may hold an argument, or be one that the epilogue restores.
bool x86_64_can_tail_call(const MachineFunction *machine, const CallDescription *call,
                          const Symbol *callee) {
    if (machine->global->convention == CONVENTION_INTERRUPT ||
        (x86_64_preserves_upper_halves(machine) && call->clobbers != machine->signature.clobbers))
        return false;
    UnitSet taken = frame_preserved_units(machine);
    array_for_each (part, &call->arguments.parts)
        taken = units_union(taken, machine_units(machine, part->reg));
    if (!callee && call->checks_type && units_overlap(taken, machine_units(machine, REG_R10)))
        return false;
    bool is_direct =
        callee &&
        !x86_64_hardens_call(machine, call, &(MachineOperand){OPERAND_SYMBOL, .symbol = callee});
    return (is_direct || !units_overlap(taken, machine_units(machine, REG_R11))) &&
           !(x86_64_counts_vectors(&call->arguments) &&
             units_overlap(taken, machine_units(machine, REG_RAX)));
}

// ---- Variadic arguments ----

// The layout of the area that a va_list points to.
enum {
    SAVED_WORDS_END = WORD_REGISTERS * WORD_BYTES,
    SAVED_END = SAVED_WORDS_END + XMM_REGISTERS * XMM_BYTES,
};

// A thunk may forward to a function that is not variadic, and takes vectors of any width.
static const RegisterRun variadic_registers[] = {
    {VT_I64, REG_RAX, 3},
    {VT_I64, REG_RSI, 2},
    {VT_I64, REG_R8, 2},
    {VALUE_TYPE(KIND_FLOAT, 64, 8), REG_ZMM0, XMM_REGISTERS},
    {VALUE_TYPE(KIND_FLOAT, 64, 4), REG_YMM0, XMM_REGISTERS},
    {VT_V2F64, REG_XMM0, XMM_REGISTERS},
    {0},
};

// An address in the register save area, which is aligned for vectors even where the stack is not.
static NodeId in_save_area(Dag *dag, int64_t offset) {
    SlotId slot = dag->machine->frame.variadic_slot;
    int64_t slack = (int64_t)dag->machine->frame.slots.items[slot].size - SAVED_END;
    NodeId place = dag_slot(dag, slot, slack);
    if (slack)
        place = dag_binary_constant(dag, OP_AND, place, -XMM_BYTES);
    return dag_binary_constant(dag, OP_ADD, place, offset);
}

// Where the first variadic argument in a vector register is. A function that must leave those
// registers alone saves none, and its va_list says that they are all used up.
static int64_t first_saved_xmm(const Dag *dag) {
    return dag_may_use_vectors_unasked(dag) ? dag->machine->signature.arguments.float_registers_used
                                            : XMM_REGISTERS;
}

// The value that arrives in an xmm register. A register can have only one incoming node, so if a
// musttail call already forwards all of the ymm or zmm register, this is the low part of that.
static NodeId incoming_xmm(Dag *dag, unsigned number) {
    for (NodeId id = 1; (dag->machine->features & FEATURE_AVX) && id < dag->graph.nodes.count;
         id++) {
        const Node *node = dag_at(dag, id);
        if (node->opcode == OP_INCOMING &&
            (node->value == REG_YMM0 + number || node->value == REG_ZMM0 + number))
            return dag_subvector(dag, VT_V2F64, id, 0);
    }
    return dag_incoming(dag, VT_V2F64, (Register)(REG_XMM0 + number));
}

static void save_variadic_registers(Dag *dag) {
    const AbiLayout *named = &dag->machine->signature.arguments;
    if (named->convention == CONVENTION_WIN64) {
        x86_64_save_microsoft_registers(dag);
        return;
    }
    uint32_t trusted = machine_hardening(dag->machine)->slot_alignment;
    dag->machine->frame.variadic_slot = frame_add_slot(
        dag->machine, SAVED_END + (trusted < XMM_BYTES ? XMM_BYTES - trusted : 0), XMM_BYTES);
    for (int64_t i = named->integer_registers_used; i < WORD_REGISTERS; i++) {
        NodeId word = dag_incoming(dag, VT_I64, word_arguments[i]);
        dag_store(dag, access_aligned(in_save_area(dag, i * WORD_BYTES), WORD_BYTES), word);
    }
    // All the vector registers are saved. That costs about as much as testing `al` to see if any is
    // used.
    for (int64_t i = first_saved_xmm(dag); i < XMM_REGISTERS; i++) {
        NodeId vector = incoming_xmm(dag, (unsigned)i);
        NodeId place = in_save_area(dag, SAVED_WORDS_END + i * XMM_BYTES);
        dag_store(dag, access_aligned(place, XMM_BYTES), vector);
    }
}

static Access list_field(Dag *dag, NodeId list, int64_t offset) {
    return dag_access_at(dag, access_aligned(list, WORD_BYTES), offset);
}

static void build_va_start(Dag *dag, NodeId list) {
    const AbiLayout *named = &dag->machine->signature.arguments;
    int64_t words = named->integer_registers_used, vectors = first_saved_xmm(dag);
    if (named->convention == CONVENTION_WIN64) {
        x86_64_start_microsoft_list(dag, list);
        return;
    }
    dag_store(dag, list_field(dag, list, LIST_WORD_OFFSET),
              dag_constant(dag, VT_I32, words * WORD_BYTES));
    dag_store(dag, list_field(dag, list, LIST_XMM_OFFSET),
              dag_constant(dag, VT_I32, SAVED_WORDS_END + vectors * XMM_BYTES));
    dag_store(dag, list_field(dag, list, LIST_STACK),
              dag_slot(dag, SLOT_INCOMING, named->stack_size));
    dag_store(dag, list_field(dag, list, LIST_SAVED), in_save_area(dag, 0));
}

// The argument is in the save area while that has room for it, and on the stack after that.
static NodeId build_va_arg(Dag *dag, NodeId list, ValueType type) {
    if (dag->machine->global->convention == CONVENTION_WIN64)
        return x86_64_take_from_microsoft_list(dag, list, type);
    if (vt_bytes(type) > XMM_BYTES)
        dag_unsupported(dag, "va_arg of a type wider than 128 bits");
    AbiValue value = {.type = type, .carrier = type};
    AbiParts parts = x86_64_cut(&dag->machine->signature.arguments, &value);
    if (vt_is_vector(type) ? parts.type != type : parts.count > 1 && type != VT_I128)
        return take_parts_from_list(dag, list, value, parts);
    int64_t size = vt_bytes(type) > WORD_BYTES || vt_is_vector(type) ? XMM_BYTES : WORD_BYTES;
    Access stack_field = list_field(dag, list, LIST_STACK);
    NodeId stack = dag_load(dag, VT_I64, stack_field), address = stack;
    if (size > WORD_BYTES)
        address = dag_binary_constant(dag, OP_AND,
                                      dag_binary_constant(dag, OP_ADD, stack, size - 1), -size);
    NodeId next_stack = dag_binary_constant(dag, OP_ADD, address, size);

    if (type != VT_F80) {
        bool is_word = abi_part_is_word(type);
        Access offset_field = list_field(dag, list, is_word ? LIST_WORD_OFFSET : LIST_XMM_OFFSET);
        NodeId offset = dag_load(dag, VT_I32, offset_field);
        NodeId next = dag_binary_constant(dag, OP_ADD, offset, is_word ? size : XMM_BYTES);
        NodeId fits =
            dag_compare_constant(dag, INT_ULE, next, is_word ? SAVED_WORDS_END : SAVED_END);
        NodeId saved =
            dag_binary(dag, OP_ADD, dag_load(dag, VT_I64, list_field(dag, list, LIST_SAVED)),
                       dag_resize(dag, OP_ZEXT, VT_I64, offset));
        address = dag_select(dag, fits, saved, address);
        next_stack = dag_select(dag, fits, stack, next_stack);
        dag_store(dag, offset_field, dag_select(dag, fits, next, offset));
    }
    dag_store(dag, stack_field, next_stack);
    return dag_load(dag, type, access_aligned(address, WORD_BYTES));
}

NodeId x86_64_find_return_address(Dag *dag) {
    return dag_slot(dag, SLOT_INCOMING, -8);
}

const Abi x86_64_abi = {
    .layout = X86_64_LAYOUT("e"),
    .long_double = VT_F80,
    .assign_arguments = assign_arguments,
    .assign_results = assign_results,
    .call_clobbers = call_clobbers,
    .can_tail_call = x86_64_can_tail_call,
    .variadic_registers = variadic_registers,
    .struct_return_result = REG_RAX,
    .exception_pointer = REG_RAX,
    .exception_selector = REG_RDX,
    .save_variadic_registers = save_variadic_registers,
    .build_va_start = build_va_start,
    .build_va_arg = build_va_arg,
    .va_list_size = LIST_SIZE,
    .frame = &x86_64_frame,
    .find_return_address = x86_64_find_return_address,
    .saved_frame_pointer_offset = 0,
    .saved_return_address_offset = 8,
};
