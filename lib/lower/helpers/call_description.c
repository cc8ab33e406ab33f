// Lists the values of a call, and asks the target where they travel.
#include "lower/helpers/call_description.h"

#include "ir/collectors.h"
#include "machine/hardening.h"
#include "machine/warnings.h"
#include "target/requests.h"
#include "target/subtarget.h"

static Leaf *find_leaves(const Type *type, uint64_t offset, Leaf *next) {
    if (type->leaf_count == 0)
        return next;
    if (!type_is_aggregate(type)) {
        *next = (Leaf){vt_from_ir(type), offset};
        return next + 1;
    }
    for (uint64_t i = 0; i < type->count; i++)
        next = find_leaves(type_member(type, i), offset + type_member_offset(type, i), next);
    return next;
}

void type_find_leaves(const Type *type, Leaf *leaves, bool keeps_scalable) {
    find_leaves(type, 0, leaves);
    for (uint32_t i = 0; type->has_scalable_size && !keeps_scalable && i < type->leaf_count; i++)
        leaves[i].type = vt_fixed(leaves[i].type);
}

void describe_begin(CallDescription *call, const MachineFunction *machine, Convention convention,
                    bool is_variadic) {
    AbiLayout empty = {.arena = machine->arena,
                       .features = machine->features,
                       .convention = convention,
                       .call_alignment = machine_hardening(machine)->module_alignment,
                       .is_variadic = is_variadic,
                       .keeps_scalable = machine->has_scalable_vectors};
    *call = (CallDescription){
        .arguments = empty, .results = empty, .clobbers = machine->abi->call_clobbers(convention)};
}

void describe_value(AbiLayout *layout, ValueType type, unsigned flags) {
    *array_add(layout->arena, &layout->values) = (AbiValue){
        .type = type, .carrier = type, .attributes.flags = (uint16_t)flags, .leaf_count = 1};
}

// Adds a value for each leaf of the type.
static void add_values(AbiLayout *layout, const Type *type, ParameterAttributes attributes,
                       bool is_variadic) {
    if (type->leaf_count > MAX_LEAVES)
        fail_at(layout->arena->failure, NO_LOCATION,
                "passing an aggregate of more than %d members is not supported", MAX_LEAVES);
    Leaf only = {vt_from_ir(type), 0}, *leaves = &only;
    if (type_is_aggregate(type) || UNLIKELY(type->has_scalable_size)) {
        leaves = arena_new(layout->arena, Leaf, type->leaf_count);
        type_find_leaves(type, leaves, layout->keeps_scalable);
        layout->passes_scalable |= type->has_scalable_size;
    }
    for (uint32_t i = 0; i < type->leaf_count; i++)
        *array_add(layout->arena, &layout->values) = (AbiValue){.type = leaves[i].type,
                                                                .carrier = leaves[i].type,
                                                                .attributes = attributes,
                                                                .argument_type = type,
                                                                .leaf = i,
                                                                .leaf_count = type->leaf_count,
                                                                .is_variadic = is_variadic};
}

// A result that does not fit in registers is returned in memory, through a hidden first argument.
void describe_result(CallDescription *call, const Target *target, const Type *type,
                     ParameterAttributes attributes) {
    if (type->leaf_count == 0)
        return;
    if (type->leaf_count <= MOST_LEAVES_APART) {
        add_values(&call->results, type, attributes, false);
        if (target->abi->assign_results(&call->results))
            return;
    }
    call->returns_in_memory = true;
    call->results.values.count = call->results.parts.count = 0;
    describe_value(&call->arguments, vt_integer(target->abi->layout.pointer_bits),
                   PARAMETER_STRUCT_RETURN);
}

void describe_argument(CallDescription *call, const Type *type, ParameterAttributes attributes,
                       bool is_variadic) {
    add_values(&call->arguments, type, attributes, is_variadic);
}

static void add_result(CallDescription *call, const Target *target, ParameterFlag flag,
                       Register reg) {
    ValueType type = vt_integer(target->abi->layout.pointer_bits);
    describe_value(&call->results, type, flag);
    abi_in_register(&call->results, &array_last(&call->results.values), type, reg);
}

// Two attributes make a function save no register or all of them, as two conventions do.
static void choose_clobbers(const Target *target, CallDescription *call, uint32_t flags) {
    if ((flags & FUNCTION_SAVES_NO_REGISTERS) &&
        target_honours(target, TEXT("no_callee_saved_registers")))
        call->clobbers = target->abi->call_clobbers(CONVENTION_GHC);
    else if ((flags & FUNCTION_SAVES_ALL_REGISTERS) &&
             target_honours(target, TEXT("no_caller_saved_registers")))
        call->clobbers = target->abi->call_clobbers(CONVENTION_INTERRUPT);
}

static bool has_scalable_register(const AbiLayout *layout) {
    array_for_each (part, &layout->parts)
        if (part->reg && vt_is_scalable(part->type))
            return true;
    return false;
}

static const UnitSet *with_units(const MachineFunction *machine, const UnitSet *units,
                                 const UnitSet *more) {
    UnitSet both = units_union(*units, *more);
    return arena_copy(machine->arena, UnitSet, &both, 1);
}

// Passing a scalable vector in a register changes what is preserved. A function that does not pass
// one need not preserve predicates.
static void choose_scalable_clobbers(const MachineFunction *machine, CallDescription *call) {
    const ScalableAbi *scalable = machine->abi->scalable;
    if (call->clobbers == machine->abi->call_clobbers(CONVENTION_C) &&
        (has_scalable_register(&call->arguments) || has_scalable_register(&call->results)))
        call->clobbers = scalable->clobbers;
    if (call == &machine->signature && call->clobbers != scalable->clobbers)
        call->clobbers = with_units(machine, call->clobbers, scalable->predicates);
}

// Adds the value behind a swifterror argument as the last result, and notes a convention that
// overwrites the frame pointer.
static void finish_description(MachineFunction *machine, CallDescription *call) {
    const Target *target = machine->target;
    if (UNLIKELY(machine->has_scalable_vectors))
        choose_scalable_clobbers(machine, call);
    if (call->arguments.error_register)
        add_result(call, target, PARAMETER_SWIFT_ERROR, call->arguments.error_register);
    if (call->arguments.convention != CONVENTION_C)
        machine->frame.loses_frame_pointer |=
            units_overlap(*target->abi->call_clobbers(call->arguments.convention),
                          machine_units(machine, target->abi->frame->frame_pointer));
}

static void require_registers_of(const MachineFunction *machine, const AbiLayout *layout,
                                 const char *what, Location location) {
    array_for_each (part, &layout->parts)
        if (units_overlap(machine_units(machine, part->reg), machine->global->subtarget->absent))
            fail_at(machine->arena->failure, location,
                    "%s is not supported: it needs the register %s, which the function's features "
                    "rule out",
                    what, machine->tables->registers[part->reg].name);
}

void require_abi_registers(const MachineFunction *machine, const CallDescription *call,
                           const char *what, Location location) {
    UnitSet absent = machine->global->subtarget->absent;
    if (LIKELY(!units_any(absent)))
        return;
    require_registers_of(machine, &call->arguments, what, location);
    require_registers_of(machine, &call->results, what, location);
}

UnitSet units_lost_by_longjmp(const MachineFunction *machine) {
    UnitSet units = {0};
    for (unsigned class_id = 0; class_id < machine->tables->class_count; class_id++)
        units = units_union(units, machine->tables->classes[class_id].units);
    units = units_without(units, machine_units(machine, machine->abi->frame->stack_pointer));
    return units_without(units, machine_units(machine, machine->abi->frame->frame_pointer));
}

const UnitSet *units_lost_by_unwinding(const MachineFunction *machine) {
    const UnitSet *of_call = machine->abi->call_clobbers(CONVENTION_C);
    if (machine->has_scalable_vectors)
        of_call = with_units(machine, of_call, machine->abi->scalable->predicates);
    if (!uses_sjlj(machine))
        return of_call;
    UnitSet units = units_union(*of_call, units_lost_by_longjmp(machine));
    return arena_copy(machine->arena, UnitSet, &units, 1);
}

static const UnitSet *fixed_clobbers(const MachineFunction *machine, const CallDescription *call) {
    const UnitSet *units = call->clobbers;
    const UnitSet *lost = call->is_invoke ? units_lost_by_unwinding(machine) : NULL;
    UnitSet preserved = machine->global->subtarget->preserved;
    if (lost ? units == lost : !units_overlap(*units, preserved))
        return units;
    UnitSet *changed = arena_new(machine->arena, UnitSet, 1);
    *changed = lost ? units_union(*units, *lost) : units_without(*units, preserved);
    return changed;
}

const UnitSet *call_clobbered_units(const MachineFunction *machine, const CallDescription *call) {
    const UnitSet *units = fixed_clobbers(machine, call);
    const ScalableAbi *scalable = machine->abi->scalable;
    if (LIKELY(!machine->has_scalable_vectors) || call->clobbers == scalable->clobbers)
        return units;
    return with_units(machine, with_units(machine, units, scalable->predicates),
                      scalable->upper_parts);
}

// Most values are one leaf in one part, so with this much room the arrays seldom grow.
static inline void expect_values(AbiLayout *layout, uint32_t count) {
    layout->values.items = arena_new(layout->arena, AbiValue, count);
    layout->parts.items = arena_new(layout->arena, AbiPart, count);
    layout->values.capacity = layout->parts.capacity = count;
}

// Describes the function's own parameters and result. Where the ABI says so, the sret pointer is
// handed back as a result.
void describe_function(MachineFunction *machine) {
    const Global *global = machine->global;
    const Type *type = global->value_type;
    const Target *target = machine->target;
    CallDescription *call = &machine->signature;
    describe_begin(call, machine, global->convention, type->is_variadic);
    choose_clobbers(target, call, global->attributes->flags);
    expect_values(&call->arguments, (uint32_t)type->count);
    expect_values(&call->results, 1);
    describe_result(call, target, type->element, global->result_attributes);
    for (uint64_t i = 0; i < type->count; i++)
        describe_argument(call, type->members[i], global->parameter_attributes[i], false);
    target->abi->assign_arguments(&call->arguments);

    Register handed_back = target->abi->struct_return_result;
    array_for_each (value, &call->arguments.values) {
        if (handed_back && (value->attributes.flags & PARAMETER_STRUCT_RETURN) &&
            call->results.values.count == 0 &&
            units_overlap(*call->clobbers, machine_units(machine, handed_back)))
            add_result(call, target, PARAMETER_STRUCT_RETURN, handed_back);
    }
    finish_description(machine, call);
    require_abi_registers(machine, call, "this signature", global->location);
}

const Global *call_direct_callee(const Function *function, const Instruction *call) {
    const Constant *callee = value_constant(function, instruction_operands(function, call)[0]);
    bool is_direct = callee && callee->kind == CONSTANT_GLOBAL && callee->offset == 0 &&
                     callee->global->kind == GLOBAL_FUNCTION;
    return is_direct ? callee->global : NULL;
}

bool function_calls_intrinsic(const Function *function, Intrinsic intrinsic) {
    array_for_each (instruction, &function->instructions) {
        const Global *callee =
            instruction->opcode == IR_CALL ? call_direct_callee(function, instruction) : NULL;
        if (callee && callee->intrinsic == intrinsic)
            return true;
    }
    return false;
}

uint32_t call_flags(const Function *function, const Instruction *call) {
    const Global *callee = call_direct_callee(function, call);
    return call->call->attributes->flags | (callee ? callee->attributes->flags : 0);
}

bool call_may_return_twice(const Function *function, const Instruction *call) {
    const Global *callee = call_direct_callee(function, call);
    return (call_flags(function, call) & FUNCTION_RETURNS_TWICE) ||
           (callee && callee->intrinsic == INTRINSIC_EH_SJLJ_SETJMP);
}

// What the callee's declaration says counts as much as what the call says.
static ParameterAttributes merge(ParameterAttributes own, const ParameterAttributes *declared) {
    if (declared) {
        own.flags |= declared->flags;
        own.type = own.type ? own.type : declared->type;
        own.alignment = own.alignment ? own.alignment : declared->alignment;
    }
    return own;
}

static void describe_type_check(const MachineFunction *machine, CallDescription *call,
                                const Function *function, const Instruction *instruction) {
    const OperandBundle *bundle = call_find_bundle(instruction->call, "kcfi");
    if (!bundle)
        return;
    const Constant *type =
        bundle->operand_count == 1
            ? value_constant(function,
                             instruction_operands(function, instruction)[bundle->first_operand])
            : NULL;
    if (!type || type->kind != CONSTANT_SCALAR || !type_is_integer(type->type, 32))
        fail_at(machine->arena->failure, instruction->location,
                "a \"kcfi\" bundle must hold one constant of type i32");
    call->checks_type = true;
    call->callee_type = (uint32_t)type->bits;
}

// A function with a fixed vscale passes scalable vectors as fixed ones, which only another such
// function of this module expects. The callee is NULL if it is not known. On a target that has
// features for scalable vectors, it is then one that has them: see pipeline/private_signatures.h.
static void check_scalable_callee(const MachineFunction *machine, const Global *callee,
                                  Location location) {
    FeatureSet trait = machine->tables->traits[TRAIT_SCALABLE_VECTORS];
    if (!callee) {
        if (trait && !machine->has_scalable_vectors)
            fail_at(machine->arena->failure, location,
                    "passing a scalable vector through a pointer to a function, or an alias, is "
                    "not supported "
                    "without the features for scalable vectors");
        return;
    }
    if (!callee->is_definition && !machine->has_scalable_vectors)
        fail_at(machine->arena->failure, location,
                "passing a scalable vector to or from an external function is not supported "
                "without the features for scalable vectors");
    if (callee->is_definition &&
        ((callee->subtarget->features & trait) != 0) != machine->has_scalable_vectors)
        fail_at(machine->arena->failure, location,
                "passing a scalable vector is not supported between functions of which only one "
                "has the features for scalable vectors");
}

// Describes a call or an invoke, with the attributes of the call and of its callee merged, and
// notes in the frame what the call demands of it.
CallDescription *describe_call(MachineFunction *machine, const Function *function,
                               const Instruction *instruction) {
    const CallSite *site = instruction->call;
    const Type *type = site->function_type;
    const Global *callee = call_direct_callee(function, instruction);
    if (callee && UNLIKELY(callee->attributes->flags & FUNCTION_NOT_TO_BE_CALLED))
        diagnose_call(machine, callee, instruction->location);
    if (callee && callee->value_type != type)
        callee = NULL;

    CallDescription *call = arena_new(machine->arena, CallDescription, 1);
    describe_begin(call, machine, site->convention, type->is_variadic);
    expect_values(&call->arguments, site->argument_count);
    expect_values(&call->results, 1);
    describe_result(call, machine->target, instruction->type,
                    merge(site->result_attributes, callee ? &callee->result_attributes : NULL));
    const ValueId *arguments = instruction_operands(function, instruction) + 1;
    for (uint32_t i = 0; i < site->argument_count; i++) {
        bool is_variadic = i >= type->count;
        describe_argument(call, value_type(function, arguments[i]),
                          merge(site->argument_attributes[i],
                                callee && !is_variadic ? &callee->parameter_attributes[i] : NULL),
                          is_variadic);
    }
    machine->abi->assign_arguments(&call->arguments);
    finish_description(machine, call);
    require_abi_registers(machine, call, "this call", instruction->location);
    if (UNLIKELY(call->arguments.passes_scalable | call->results.passes_scalable))
        check_scalable_callee(machine, callee, instruction->location);

    uint32_t flags = call_flags(function, instruction);
    choose_clobbers(machine->target, call, flags);
    machine->frame.calls_overwrite_frame_pointer |=
        units_overlap(*call->clobbers, machine_units(machine, machine->abi->frame->frame_pointer));
    if (UNLIKELY(site->bundle_count))
        describe_type_check(machine, call, function, instruction);
    call->is_untracked = flags & FUNCTION_UNTRACKED;
    call->is_invoke = instruction->opcode == IR_INVOKE;
    call->never_unwinds = (flags & FUNCTION_NO_UNWIND) && !call->is_invoke;
    machine->frame.returns_twice |= (flags & FUNCTION_RETURNS_TWICE) != 0;
    return call;
}
