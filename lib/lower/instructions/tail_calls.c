// Which calls are jumps, and what a variadic one passes on.
#include "lower/instructions/tail_calls.h"
#include "lower/values/signed_pointers.h"
#include "machine/hardening.h"
#include "target/abi_common.h"

// Whether the call's value, or nothing, is returned at once: in this block, or in one that does
// nothing else.
static bool is_returned(const Builder *builder, const Instruction *call) {
    const Function *function = builder->function;
    ValueId result = (ValueId)(call - function->instructions.items);
    const Instruction *next = call + 1;
    if (next->opcode == IR_BR && next->operand_count == 0) {
        Successor to = function->successors.items[builder->block->first_successor];
        ValueId first = function->blocks.items[to.block].first_instruction;
        next = &function->instructions.items[first];
        if (next->opcode == IR_PHI && operand_id(builder, next, to.predecessor_index) == result) {
            result = first;
            next++;
        }
    }
    if (next->opcode != IR_RET)
        return false;
    if (next->operand_count == 0)
        return true;
    const Constant *constant = value_constant(function, operand_id(builder, next, 0));
    return constant ? constant->kind == CONSTANT_UNDEFINED : operand_id(builder, next, 0) == result;
}

static NodeId find_argument(const CallDescription *call, const NodeId *arguments,
                            ParameterFlag flag) {
    for (uint32_t i = 0; i < call->arguments.values.count; i++)
        if (abi_value_is(&call->arguments.values.items[i], flag))
            return arguments[i];
    return NO_NODE;
}

// Whether a function of this description promises to return the address that its sret argument has.
static bool hands_back_address(const MachineFunction *machine, const CallDescription *call) {
    Register reg = machine->abi->struct_return_result;
    return reg && !convention_is_swift(call->arguments.convention) &&
           units_overlap(*call->clobbers, machine_units(machine, reg));
}

// Whether the callee leaves its results just as this function must.
static bool results_agree(const Builder *builder, const CallDescription *call,
                          const NodeId *arguments, UnitSet preserved) {
    const MachineFunction *machine = builder->dag->machine;
    const CallDescription *own = &machine->signature;
    // Under two conventions, one type may be returned both in memory and in registers.
    if (call->returns_in_memory && !own->returns_in_memory)
        return false;
    if (call->arguments.error_register != own->arguments.error_register ||
        (builder->swift_error &&
         builder->swift_error != find_argument(call, arguments, PARAMETER_SWIFT_ERROR)))
        return false;
    NodeId struct_return = find_argument(call, arguments, PARAMETER_STRUCT_RETURN);
    if (struct_return || builder->struct_return)
        return struct_return == builder->struct_return &&
               (hands_back_address(machine, call) || !hands_back_address(machine, own));
    for (uint32_t i = 0; i < call->results.parts.count; i++) {
        const AbiPart *part = &call->results.parts.items[i];
        bool is_ours = i < own->results.parts.count;
        if (is_ours && own->results.parts.items[i].reg != part->reg)
            return false;
        if (!is_ours && units_overlap(preserved, machine_units(machine, part->reg)))
            return false;
        // A result that is not in an ordinary register may need disposing of.
        ClassId class_id = dag_class_for(builder->dag, part->type);
        if (!is_ours && machine->tables->classes[class_id].register_count == 0)
            return false;
    }
    if (own->results.values.count == 0 || call->results.values.count == 0)
        return true;
    unsigned promised = own->results.values.items[0].attributes.flags &
                        (PARAMETER_ZERO_EXTEND | PARAMETER_SIGN_EXTEND);
    return !(promised & ~call->results.values.items[0].attributes.flags);
}

// The epilogue restores a preserved register, so that can pass only what it held on entry.
static bool survives_epilogue(const Dag *dag, Register reg, NodeId value, UnitSet preserved) {
    return !units_overlap(preserved, machine_units(dag->machine, reg)) ||
           (dag_is(dag, value, OP_INCOMING) && dag_at(dag, value)->value == reg);
}

// Whether this function's own argument at the index came as a copy that has room for the call's.
static bool has_copy_for(const AbiLayout *own, const AbiLayout *layout, uint32_t index) {
    const AbiValue *given = index < own->values.count ? &own->values.items[index] : NULL;
    const AbiValue *value = &layout->values.items[index];
    if (!given || !given->is_indirect || given->part_count != value->part_count)
        return false;
    for (uint32_t part = 0; part < value->part_count; part++)
        if (own->parts.items[given->first_part + part].type !=
            layout->parts.items[value->first_part + part].type)
            return false;
    return given->pointee == value->pointee && given->attributes.type == value->attributes.type &&
           given->attributes.alignment >= value->attributes.alignment;
}

// Whether the arguments can take the place of this function's own.
static bool arguments_fit(const Builder *builder, const AbiLayout *layout, const NodeId *arguments,
                          UnitSet preserved, bool is_guaranteed) {
    const AbiLayout *own = &builder->dag->machine->signature.arguments;
    for (uint32_t i = 0; i < layout->values.count; i++) {
        const AbiValue *value = &layout->values.items[i];
        if ((value->is_indirect || abi_value_is(value, PARAMETER_BY_VALUE)) && !is_guaranteed)
            return false;
        if (value->is_indirect && !has_copy_for(own, layout, i))
            return false;
        for (uint32_t part = 0; part < value->part_count; part++) {
            Register reg = layout->parts.items[value->first_part + part].reg;
            if (reg ? !survives_epilogue(builder->dag, reg, arguments[i], preserved)
                    : !is_guaranteed)
                return false;
        }
    }
    return layout->callee_pops == own->callee_pops &&
           (own->callee_pops || layout->stack_size <= own->stack_size);
}

// A jump would hand on a misaligned stack, or leave before the routine that is called on exit.
static bool must_outlast_callees(const Hardening *hardening) {
    return hardening->realigns || hardening->exit_routines[0].length ||
           hardening->exit_routines[1].length;
}

// A longjmp needs the frame. In a loop, a setjmp that is built later may still run earlier.
static bool calls_setjmp(Builder *builder) {
    const Function *function = builder->function;
    Frame *frame = &builder->dag->machine->frame;
    if (!builder->has_looked_for_setjmp && function->blocks.count > 2)
        array_for_each (call, &function->instructions)
            if (call->opcode == IR_CALL || call->opcode == IR_INVOKE)
                frame->returns_twice |= call_may_return_twice(function, call);
    builder->has_looked_for_setjmp = true;
    return frame->returns_twice;
}

static bool is_worth_jumping(const MachineFunction *machine) {
    const Text *disabled = attributes_find(machine->global->attributes, "disable-tail-calls");
    return machine_applies(machine, OPTIMIZE_TAIL_CALLS) &&
           !must_outlast_callees(machine_hardening(machine)) &&
           machine->frame.guard_slot == NO_SLOT && !(disabled && text_is(*disabled, "true"));
}

// Whether the call can be a jump. The callee must preserve what this function must, return its
// results in the same way, and find room for its arguments.
static Jump find_jump(const Builder *builder, const CallDescription *call, NodeId callee,
                      const NodeId *arguments, bool is_guaranteed) {
    const MachineFunction *machine = builder->dag->machine;
    const Abi *abi = machine->abi;
    UnitSet preserved = units_without(frame_preserved_units(machine),
                                      machine_units(machine, machine->abi->frame->return_address));
    if (units_overlap(*call_clobbered_units(machine, call), preserved) ||
        !results_agree(builder, call, arguments, preserved) ||
        !arguments_fit(builder, &call->arguments, arguments, preserved, is_guaranteed))
        return JUMP_NEVER;
    const Node *target = dag_at(builder->dag, callee);
    bool is_direct = (target->opcode == OP_SYMBOL || target->opcode == OP_GOT_SYMBOL) &&
                     target->offset == 0 && target->symbol->is_function &&
                     !(machine->features & machine->tables->traits[TRAIT_LONG_CALLS]);
    if (!abi->can_tail_call || abi->can_tail_call(machine, call, is_direct ? target->symbol : NULL))
        return JUMP_ALWAYS;
    return is_guaranteed && abi->build_jump_condition && !call->arguments.is_variadic
               ? JUMP_ON_CONDITION
               : JUMP_NEVER;
}

// Decides whether a jump is wanted, because it is promised or because it pays, and then whether it
// is possible. A musttail call that cannot jump is an error.
Jump choose_jump(Builder *builder, const Instruction *instruction, const CallDescription *call,
                 NodeId callee, const NodeId *arguments) {
    const MachineFunction *machine = builder->dag->machine;
    TailKind kind = instruction->call->tail;
    Convention convention = call->arguments.convention;
    bool is_guaranteed =
        kind == TAIL_REQUIRED ||
        (convention == machine->global->convention &&
         (convention_guarantees_tail_calls(convention) || convention == CONVENTION_GHC));
    bool is_wanted = kind != TAIL_NEVER && !call->is_invoke &&
                     (kind == TAIL_REQUIRED || is_returned(builder, instruction)) &&
                     (is_guaranteed || (is_worth_jumping(machine) && !builder->shadow_frame &&
                                        !builder->function_context && !calls_setjmp(builder) &&
                                        can_authenticate_jump(machine, instruction, call)));
    Jump jump = is_wanted ? find_jump(builder, call, callee, arguments, is_guaranteed) : JUMP_NEVER;
    if (kind == TAIL_REQUIRED && jump == JUMP_NEVER)
        machine_unsupported(machine, "this musttail call");
    return jump;
}

// ---- Variadic arguments ----
//
// Those on the stack stay where they are. Any register that may hold one is kept from the entry.

bool has_required_tail_call(const Function *function) {
    array_for_each (instruction, &function->instructions)
        if (instruction->opcode == IR_CALL && instruction->call->tail == TAIL_REQUIRED)
            return true;
    return false;
}

// Of runs that overlap, the first whose type is legal is the one that is kept.
void receive_variadic_registers(Builder *builder) {
    Dag *dag = builder->dag;
    UnitSet taken = {0};
    array_for_each (part, &dag->machine->signature.arguments.parts)
        taken = units_union(taken, machine_units(dag->machine, part->reg));
    for (const RegisterRun *run = dag->abi->variadic_registers; run->count; run++) {
        for (Register reg = run->first; reg != run->first + run->count; reg++) {
            UnitSet units = machine_units(dag->machine, reg);
            if (!dag_type_is_legal(dag, run->type) || units_overlap(units, taken))
                continue;
            taken = units_union(taken, units);
            array_push(dag->arena, &builder->variadic_registers, dag_incoming(dag, run->type, reg));
        }
    }
}

void forward_variadic_registers(Builder *builder, CallDescription *call, IndexArray *arguments) {
    AbiLayout *layout = &call->arguments;
    if (layout->convention != CONVENTION_C ||
        (layout->values.count && array_last(&layout->values).is_variadic))
        dag_unsupported(builder->dag, "this variadic musttail call");
    array_for_each (node, &builder->variadic_registers) {
        const Node *incoming = dag_at(builder->dag, *node);
        describe_value(layout, incoming->type, 0);
        abi_in_register(layout, &array_last(&layout->values), incoming->type,
                        (Register)incoming->value);
        array_push(layout->arena, arguments, *node);
    }
    layout->is_variadic = false; // the target has nothing to add
}
