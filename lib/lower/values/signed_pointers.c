// Pointer authentication defends against an attacker who can write to any memory, and so to a spill
// slot. If a constant discriminator, or an address that is about to be signed, had a register of
// its own, it might be spilled and replaced. So each of them is an immediate operand of the one
// instruction that uses it, and is made only as that is expanded.
#include "lower/values/signed_pointers.h"

#include "ir/collectors.h"
#include "lower/helpers/target_nodes.h"
#include "lower/values/values.h"
#include "machine/hardening.h"
#include "target/abi_common.h"

static bool is_short_number(const Constant *constant) {
    return constant && constant->kind == CONSTANT_SCALAR && constant->bits <= UINT16_MAX;
}

// The call of llvm.ptrauth.blend that gives the value, or NULL.
static const Instruction *find_blend(const Function *function, ValueId value) {
    const Instruction *call =
        value_is_constant(value) ? NULL : &function->instructions.items[value];
    const Global *callee =
        call && call->opcode == IR_CALL ? call_direct_callee(function, call) : NULL;
    return callee && text_is(callee->name, "llvm.ptrauth.blend") ? call : NULL;
}

// A blend with 0 clears the top of its address, which no schema does.
Discriminator build_discriminator(Builder *builder, SigningKey key, ValueId value) {
    const Function *function = builder->function;
    const Constant *number = value_constant(function, value);
    if (is_short_number(number))
        return (Discriminator){{(uint16_t)number->bits, key, false},
                               dag_undefined(builder->dag, VT_I64)};
    const Instruction *blend = find_blend(function, value);
    number = blend ? value_constant(function, operand_id(builder, blend, 2)) : NULL;
    if (is_short_number(number) && number->bits)
        return (Discriminator){{(uint16_t)number->bits, key, true},
                               build_operand(builder, blend, 1)};
    return (Discriminator){{0, key, true}, build_value(builder, value)};
}

static MachineOpcode require_signing(Dag *dag) {
    MachineOpcode opcode = find_own_instruction(dag, "sign_address", dag->pointer_type);
    if (!opcode)
        dag_unsupported(dag, "a signed pointer without a feature for pointer authentication");
    return opcode;
}

NodeId build_signed_pointer(Builder *builder, const Constant *constant) {
    Dag *dag = builder->dag;
    MachineOpcode opcode = require_signing(dag);
    const Constant *pointer = constant->elements[SIGNED_POINTER];
    if (pointer->kind != CONSTANT_GLOBAL || pointer->global->is_number || pointer->global->tls)
        dag_unsupported(dag, "a 'ptrauth' constant of anything but a global's fixed address");
    SigningSchema schema = constant_schema(constant);
    NodeId symbol = dag_symbol(dag, &pointer->global->symbol, 0);
    const NodeId operands[] = {
        symbol,
        dag_constant(dag, VT_I32, dag_is(dag, symbol, OP_GOT_SYMBOL)),
        dag_constant(dag, VT_I64, pointer->offset),
        schema.uses_address ? build_constant(builder, constant->elements[SIGNED_ADDRESS])
                            : dag_undefined(dag, VT_I64),
        dag_constant(dag, VT_I32, pack_schema(schema)),
    };
    return dag_instruction(dag, opcode, dag->pointer_type, operands, COUNT_OF(operands));
}

// ---- Calls ----

static Discriminator read_bundle(Builder *builder, const Instruction *instruction,
                                 const OperandBundle *bundle) {
    const Function *function = builder->function;
    const ValueId *operands = instruction_operands(function, instruction) + bundle->first_operand;
    const Constant *key = bundle->operand_count == 2 ? value_constant(function, operands[0]) : NULL;
    if (!key || !type_is_integer(key->type, 32) || !is_short_number(key) ||
        key->bits > KEY_CODE_B || !type_is_integer(value_type(function, operands[1]), 64))
        fail_at(builder->dag->arena->failure, instruction->location,
                "a \"ptrauth\" bundle must hold the key i32 0 or i32 1, and then an i64");
    for (const OperandBundle *later = bundle + 1;
         later != instruction->call->bundles + instruction->call->bundle_count; later++)
        if (text_equal(later->tag, bundle->tag))
            fail_at(builder->dag->arena->failure, instruction->location,
                    "a call may have only one \"ptrauth\" bundle");
    return build_discriminator(builder, (SigningKey)key->bits, operands[1]);
}

// Whether the callee is a constant that is signed just as the call expects.
static bool is_signed_to_match(const Constant *callee, SigningSchema schema) {
    return callee && callee->kind == CONSTANT_SIGNED_POINTER && !schema.uses_address &&
           pack_schema(constant_schema(callee)) == pack_schema(schema);
}

// The address travels as one more argument, so it survives the epilogue of a tail call. Gives
// NO_REGISTER if none is free for it.
static Register choose_address_register(const MachineFunction *machine, const CallDescription *call,
                                        bool may_jump) {
    CallDescription made = *call;
    made.is_tail_call = may_jump;
    RegisterRun run = machine->abi->discriminator_registers;
    for (Register reg = run.first; reg != run.first + run.count; reg++)
        if (call_leaves_free(machine, &made, reg))
            return reg;
    return NO_REGISTER;
}

bool can_authenticate_jump(const MachineFunction *machine, const Instruction *instruction,
                           const CallDescription *call) {
    return !call_find_bundle(instruction->call, "ptrauth") ||
           choose_address_register(machine, call, true) != NO_REGISTER;
}

NodeId authenticate_call(Builder *builder, const Instruction *instruction, CallDescription *call,
                         NodeId callee, IndexArray *arguments, bool may_jump) {
    Dag *dag = builder->dag;
    const OperandBundle *bundle = call_find_bundle(instruction->call, "ptrauth");
    if (!bundle)
        return callee;
    require_signing(dag);
    if (call->checks_type)
        dag_unsupported(dag, "a call with both a \"ptrauth\" and a \"kcfi\" bundle");
    Discriminator discriminator = read_bundle(builder, instruction, bundle);
    const Constant *known = value_constant(builder->function, operand_id(builder, instruction, 0));
    if (is_signed_to_match(known, discriminator.schema) &&
        known->elements[SIGNED_POINTER]->global->kind == GLOBAL_FUNCTION)
        return build_constant(builder, known->elements[SIGNED_POINTER]);

    call->is_authenticated = true;
    call->schema = discriminator.schema;
    if (call->schema.uses_address) {
        AbiLayout *layout = &call->arguments;
        Register reg = choose_address_register(dag->machine, call, may_jump);
        if (reg == NO_REGISTER)
            dag_unsupported(dag, "a \"ptrauth\" bundle on a call that leaves no register for it");
        describe_value(layout, VT_I64, 0);
        abi_in_register(layout, &array_last(&layout->values), VT_I64, reg);
        array_push(dag->arena, arguments, discriminator.address);
    }
    return callee;
}
