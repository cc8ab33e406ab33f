// LP64D: where arguments and results travel, and how a variadic function finds its arguments.
//
// The psABI's rules for structs are the front end's to apply. It passes each member of a small
// struct of floats as an argument of its own, and any other struct as words or by its address.
#include "dag/nodes.h"
#include "riscv64/hooks.h"
#include "target/abi_common.h"

enum { PAIR_SIZE = 2 * WORD_SIZE, MOST_RESULT_PARTS = 2 };

static const SpecialRegisters special = {.nest = REG_T2};

static void check_layout(const AbiLayout *layout) {
    switch (layout->convention) {
    case CONVENTION_C:
    case CONVENTION_FAST:
    case CONVENTION_COLD:
    case CONVENTION_CXX_FAST_TLS:
    case CONVENTION_GRAAL:
    case CONVENTION_PRESERVE_MOST:
    case CONVENTION_PRESERVE_ALL:
    case CONVENTION_PRESERVE_NONE:
    case CONVENTION_SWIFT:
    case CONVENTION_SWIFT_TAIL:
    case CONVENTION_TAIL: break;
    case CONVENTION_GHC:
        if (layout->is_variadic)
            abi_refuse(layout, "a variadic function of this calling convention");
        break;
    default: abi_refuse_convention(layout);
    }
}

static const UnitSet *call_clobbers(Convention convention) {
    switch (convention) {
    case CONVENTION_PRESERVE_MOST: return &riscv64_preserve_most_clobbers;
    case CONVENTION_PRESERVE_ALL: return &riscv64_preserve_all_clobbers;
    case CONVENTION_GHC: return &riscv64_ghc_clobbers;
    default: return &riscv64_call_clobbers;
    }
}

// ---- Cutting values ----

// A part is a float, a double or a whole word, and a vector travels lane by lane. C code counts on
// an `int` being sign-extended, and on a half being NaN-boxed (padded with ones), so that is done
// even where the IR does not ask for it.
static AbiParts cut(const AbiLayout *layout, AbiValue *value) {
    ValueType type = value->type, element = vt_element(type);
    if (vt_is_vector(type) && (layout->features & FEATURE_ZVE32X) &&
        layout->convention != CONVENTION_FAST)
        abi_refuse(layout, "passing a vector that belongs in a register of the vector extension");
    if (element == VT_F32 || element == VT_F64)
        return (AbiParts){element, vt_lanes(type)};
    if (type == VT_F16 || type == VT_BF16) {
        value->padding = PADDING_ONES;
        return (AbiParts){value->carrier = VT_F32, 1};
    }
    if (type == VT_I32) {
        value->padding = PADDING_SIGNS;
        if (!value->argument_type) // a library routine's `unsigned` is sign-extended too
            value->attributes.flags &= (uint16_t)~PARAMETER_ZERO_EXTEND;
    }
    uint32_t words = (uint32_t)divide_rounding_up(vt_width(type), 64);
    if (words * 64 != vt_width(type))
        value->carrier = vt_with_width(type, MIN(words * 64, MAX_INTEGER_BITS));
    return (AbiParts){VT_I64, words * vt_lanes(type)};
}

// ---- The C convention ----

// A float takes a register of its own kind if it can, and otherwise counts as a word.
static bool take_register(AbiLayout *layout, AbiValue *value, ValueType part) {
    if (vt_is_float(part) && !value->is_variadic &&
        layout->float_registers_used < ARGUMENT_REGISTERS)
        abi_in_register(layout, value, part, (Register)(REG_FA0 + layout->float_registers_used++));
    else if (layout->integer_registers_used < ARGUMENT_REGISTERS)
        abi_in_register(layout, value, vt_as_integer(part),
                        (Register)(REG_A0 + layout->integer_registers_used++));
    else
        return false;
    return true;
}

static void place(AbiLayout *layout, AbiValue *value, ValueType part, uint32_t alignment) {
    if (!take_register(layout, value, part))
        abi_on_stack(layout, value, part, WORD_SIZE, alignment);
}

// Whether large and byval arguments are passed as the address of a copy. A convention that
// guarantees tail calls cannot do that, since the copy would be in the frame that the call frees.
static bool makes_copies(const AbiLayout *layout) {
    return !convention_guarantees_tail_calls(layout->convention) || layout->is_variadic;
}

// Two words may straddle the last register and the stack. More than two are passed by address. What
// is aligned to two words starts at an even slot, and among variadic arguments at an even register.
static void assign_value(AbiLayout *layout, AbiValue *value, AbiParts parts) {
    bool is_aligned_pair = parts.type == VT_I64 && vt_bytes(value->type) > WORD_SIZE &&
                           vt_bytes(value->type) <= PAIR_SIZE;
    if (is_aligned_pair && value->is_variadic)
        layout->integer_registers_used += layout->integer_registers_used & 1;
    if (parts.type == VT_I64 && parts.count > 2 && makes_copies(layout)) {
        value->is_indirect = true;
        value->pointee = value->carrier;
        place(layout, value, VT_I64, WORD_SIZE);
        return;
    }
    for (uint32_t part = 0; part < parts.count; part++)
        place(layout, value, parts.type, is_aligned_pair && part == 0 ? PAIR_SIZE : WORD_SIZE);
}

// ---- Other conventions ----

// Takes register number `*used` of the runs, counted as one list. False if all are taken.
static bool take_from_runs(AbiLayout *layout, AbiValue *value, ValueType part,
                           const RegisterRun *runs, uint32_t *used) {
    for (uint32_t index = *used; runs->count; index -= runs++->count) {
        if (index < runs->count) {
            abi_in_register(layout, value, part, (Register)(runs->first + index));
            ++*used;
            return true;
        }
    }
    return false;
}

// fastcc passes arguments in the temporary registers too, and passes each part by itself.
static void assign_fast_part(AbiLayout *layout, AbiValue *value, ValueType part) {
    static const RegisterRun words[] = {{VT_I64, REG_A0, 8}, {VT_I64, REG_T3, 4}, {0}};
    static const RegisterRun floats[] = {
        {VT_F64, REG_FA0, 8}, {VT_F64, REG_FT0, 8}, {VT_F64, REG_FT8, 4}, {0}};
    if (part == VT_I64
            ? !take_from_runs(layout, value, part, words, &layout->integer_registers_used)
            : !take_from_runs(layout, value, part, floats, &layout->float_registers_used))
        abi_on_stack(layout, value, part, vt_bytes(part), vt_bytes(part));
}

// GHC's registers are those that C preserves. It has no stack arguments.
static void assign_ghc_part(AbiLayout *layout, AbiValue *value, ValueType part) {
    static const Register words[] = {REG_S1, REG_S2, REG_S3, REG_S4,  REG_S5, REG_S6,
                                     REG_S7, REG_S8, REG_S9, REG_S10, REG_S11};
    static const Register floats[] = {REG_FS0, REG_FS1, REG_FS2, REG_FS3, REG_FS4, REG_FS5};
    if (part == VT_F64)
        abi_take_from_run(layout, value, (RegisterRun){part, REG_FS6, 6});
    else if (part == VT_F32 ? !abi_take_first_free(layout, value, part, floats, COUNT_OF(floats))
                            : !abi_take_first_free(layout, value, part, words, COUNT_OF(words)))
        abi_refuse(layout, "an argument for which this calling convention has no register");
}

// ---- Arguments and results ----

// A byval argument is the address of a copy that the caller makes.
static void assign_arguments(AbiLayout *layout) {
    check_layout(layout);
    bool is_fast = layout->convention == CONVENTION_FAST && !layout->is_variadic;
    array_for_each (value, &layout->values) {
        value->is_indirect = abi_value_is(value, PARAMETER_BY_VALUE) && makes_copies(layout);
        AbiParts parts = cut(layout, value);
        if (abi_value_is(value, PARAMETER_BY_VALUE) && !value->is_indirect) {
            abi_copy_to_stack(layout, value, WORD_SIZE);
        } else if (is_fast || layout->convention == CONVENTION_GHC) {
            for (uint32_t part = 0; part < parts.count; part++)
                (is_fast ? assign_fast_part : assign_ghc_part)(layout, value, parts.type);
        } else if (!abi_place_special(layout, value, parts, &special)) {
            assign_value(layout, value, parts);
        }
    }
    abi_choose_who_pops(layout, 0, PAIR_SIZE);
}

static bool assign_results(AbiLayout *layout) {
    check_layout(layout);
    array_for_each (value, &layout->values) {
        AbiParts parts = cut(layout, value);
        if (layout->parts.count + (uint64_t)parts.count > MOST_RESULT_PARTS)
            return false;
        for (uint32_t part = 0; part < parts.count; part++)
            take_register(layout, value, parts.type);
    }
    return true;
}

// ---- Variadic functions ----
//
// The registers that no named argument has are saved just below the arguments on the stack, so a
// va_list is one pointer, which walks through both.

static const RegisterRun variadic_registers[] = {
    {VT_I64, REG_A0, ARGUMENT_REGISTERS}, {VT_F64, REG_FA0, ARGUMENT_REGISTERS}, {0}};

static int64_t unnamed_bytes(const MachineFunction *machine) {
    return WORD_SIZE *
           (ARGUMENT_REGISTERS - (int64_t)machine->signature.arguments.integer_registers_used);
}

int64_t riscv64_variadic_area(const MachineFunction *machine) {
    return machine->frame.variadic_slot == NO_SLOT
               ? 0
               : (int64_t)align_up((uint64_t)unnamed_bytes(machine), PAIR_SIZE);
}

static void save_variadic_registers(Dag *dag) {
    dag->machine->frame.variadic_slot = SLOT_INCOMING;
    for (int64_t offset = -unnamed_bytes(dag->machine); offset < 0; offset += WORD_SIZE) {
        NodeId value =
            dag_incoming(dag, VT_I64, (Register)(REG_A0 + ARGUMENT_REGISTERS + offset / WORD_SIZE));
        dag_store(dag, access_aligned(dag_slot(dag, SLOT_INCOMING, offset), WORD_SIZE), value);
    }
}

static void build_va_start(Dag *dag, NodeId list) {
    int64_t first = dag->machine->signature.arguments.stack_size - unnamed_bytes(dag->machine);
    dag_store(dag, access_aligned(list, WORD_SIZE), dag_slot(dag, SLOT_INCOMING, first));
}

static NodeId build_va_arg(Dag *dag, NodeId list, ValueType type) {
    if (vt_is_vector(type) || vt_bytes(type) > PAIR_SIZE)
        dag_unsupported(dag, "va_arg of this type");
    int64_t size = vt_bytes(type) > WORD_SIZE ? PAIR_SIZE : WORD_SIZE;
    Access next = access_aligned(list, WORD_SIZE);
    NodeId address = dag_load(dag, VT_I64, next);
    if (size == PAIR_SIZE)
        address = dag_binary_constant(dag, OP_AND,
                                      dag_binary_constant(dag, OP_ADD, address, size - 1), -size);
    dag_store(dag, next, dag_binary_constant(dag, OP_ADD, address, size));
    return dag_load(dag, type, access_aligned(address, WORD_SIZE));
}

// The frame pointer points just above these.
enum { SAVED_RETURN_ADDRESS = -8, SAVED_FRAME_POINTER = -16 };

static NodeId find_return_address(Dag *dag) {
    dag->machine->frame.keeps_frame_pointer = true;
    return dag_binary_constant(dag, OP_ADD, dag_read_register(dag, REG_S0), SAVED_RETURN_ADDRESS);
}

const Abi riscv64_abi = {
    .names = "lp64d",
    .layout =
        {
            .text = "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128",
            .pointer_bits = 64,
            .largest_integer_alignment = 16,
            .fp128_alignment = 16,
            .vector128_alignment = 16,
            .stack_alignment = 16,
            .preferred_integer_alignment = 1,
            .preferred_struct_alignment = 8,
        },
    .long_double = VT_F128,
    .assign_arguments = assign_arguments,
    .assign_results = assign_results,
    .extends_results = true,
    .call_clobbers = call_clobbers,
    .variadic_registers = variadic_registers,
    .struct_return_result = NO_REGISTER,
    .exception_pointer = REG_A0,
    .exception_selector = REG_A1,
    .save_variadic_registers = save_variadic_registers,
    .build_va_start = build_va_start,
    .build_va_arg = build_va_arg,
    .va_list_size = WORD_SIZE,
    .frame = &riscv64_frame,
    .find_return_address = find_return_address,
    .saved_frame_pointer_offset = SAVED_FRAME_POINTER,
    .saved_return_address_offset = SAVED_RETURN_ADDRESS,
};
