// Finding a target's intrinsic, and lowering one that is an instruction.
#include "lower/intrinsics/target_intrinsics.h"

#include "lower/values/signed_pointers.h"
#include "target/intrinsics.h"
#include "target/subtarget.h"

#include <ctype.h>

enum { MOST_ARGUMENTS = 8 };

// ---- Finding ----

// Without "llvm." and the types at its end, such as ".v4i32.p0".
static Text stem_of(Text name) {
    name = (Text){name.bytes + strlen("llvm."), name.length - (uint32_t)strlen("llvm.")};
    for (uint32_t i = 0; i + 2 < name.length; i++)
        if (name.bytes[i] == '.' &&
            ((strchr("vifp", name.bytes[i + 1]) && isdigit((unsigned char)name.bytes[i + 2])) ||
             text_starts_with((Text){name.bytes + i, name.length - i}, ".nx")))
            name.length = i;
    return name;
}

static bool value_suits(IntrinsicValue value, const Type *type) {
    ValueType actual = vt_from_ir(type);
    return value.type == VT_VOID ? vt_is_integer(actual) && vt_width(actual) <= 64
                                 : value.type == actual;
}

static bool has_signature(const TargetIntrinsic *intrinsic, const Type *function) {
    const Type *result = function->element;
    bool has_members = result->kind == TYPE_STRUCT && result->count > 1;
    uint64_t result_count = has_members ? result->count : result->kind != TYPE_VOID;
    if (function->is_variadic || function->count != intrinsic->argument_count ||
        result_count != intrinsic->result_count)
        return false;
    const IntrinsicValue *value = intrinsic->values;
    for (uint64_t i = 0; i < result_count; i++)
        if (!value_suits(*value++, has_members ? result->members[i] : result))
            return false;
    for (uint64_t i = 0; i < function->count; i++)
        if (!value_suits(*value++, function->members[i]))
            return false;
    return true;
}

// The name of a feature that the intrinsic needs and the function lacks, or NULL.
static const char *lacking_feature(const MachineFunction *machine, const TargetIntrinsic *row) {
    if (row->needs & ~machine->features)
        return feature_name(machine->tables, row->needs & ~machine->features);
    if (row->unused_feature &&
        !subtarget_has_unused_feature(machine->global->subtarget, row->unused_feature - 1U))
        return machine->tables->features[row->unused_feature - 1].name;
    return NULL;
}

// Goes through the rows of that name. If none will do, the error says whether a feature, the type
// or the name is at fault.
const TargetIntrinsic *find_target_intrinsic(Dag *dag, const Instruction *instruction, Text name) {
    const TargetTables *tables = dag->machine->tables;
    const Type *type = instruction->call->function_type;
    Text stem = stem_of(name);
    const TargetIntrinsic *first = first_intrinsic_not_before(tables, stem), *row = first;
    bool is_public = !text_starts_with(stem, OWN_PREFIX);
    const char *lacking = NULL;
    for (; is_public && row->name && text_is(stem, row->name); row++) {
        if (!has_signature(row, type))
            continue;
        lacking = lacking_feature(dag->machine, row);
        if (!lacking)
            return row;
    }
    Failure *failure = dag->arena->failure;
    if (lacking)
        fail_at(failure, instruction->location,
                "the intrinsic %.*s is not supported without the feature +%s", TEXT_ARGUMENTS(name),
                lacking);
    if (row != first)
        fail_at(failure, instruction->location,
                "the intrinsic %.*s is not supported with the type %s", TEXT_ARGUMENTS(name),
                type_spelling(type, dag->arena));
    fail_at(failure, instruction->location, "the intrinsic %.*s is not supported",
            TEXT_ARGUMENTS(name));
}

// ---- Values and the registers that carry them ----

static bool class_holds(const Dag *dag, ClassId class_id, ValueType type) {
    ClassId usual = dag_class_for(dag, type);
    return usual != NO_CLASS && dag->machine->tables->classes[usual].subclasses >> class_id & 1;
}

// The legal type whose low bits hold a `type` in a register of the class.
static ValueType carrier_of(const Dag *dag, ValueType type, ClassId class_id) {
    unsigned bits = dag->machine->tables->classes[class_id].spill_size * 8U;
    if (class_holds(dag, class_id, type))
        return type;
    if (class_holds(dag, class_id, VT_I32))
        return VT_I32;
    if (class_holds(dag, class_id, vt_vector(VT_I1, vt_bits(type))))
        return vt_vector(VT_I1, vt_bits(type));
    if (bits == 64)
        return VT_F64;
    ValueType vector = vt_vector(type, bits / vt_width(type));
    if (dag_type_is_legal(dag, vector))
        return vector;
    unsigned width = MIN(vt_width(type), 64);
    return vt_vector(vt_integer(width), bits / width);
}

// A value of `type`, seen as lanes of the carrier.
static ValueType in_lanes_of(ValueType carrier, ValueType type) {
    return vt_vector(carrier, vt_bits(type) / vt_width(carrier));
}

static NodeId put_in_carrier(Dag *dag, ValueType carrier, NodeId value) {
    ValueType type = dag_type(dag, value);
    if (vt_bits(type) == vt_bits(carrier))
        return dag_bitcast(dag, carrier, value);
    if (!vt_is_vector(carrier))
        return dag_resize(dag, OP_ZEXT, carrier, dag_bitcast(dag, vt_as_integer(type), value));
    return dag_subvector(dag, carrier, dag_bitcast(dag, in_lanes_of(carrier, type), value), 0);
}

static NodeId take_from_carrier(Dag *dag, ValueType type, NodeId value) {
    ValueType carrier = dag_type(dag, value);
    if (vt_bits(type) < vt_bits(carrier))
        value = vt_is_vector(carrier) ? dag_subvector(dag, in_lanes_of(carrier, type), value, 0)
                                      : dag_unary(dag, OP_TRUNC, vt_as_integer(type), value);
    return dag_bitcast(dag, type, value);
}

// ---- Instructions ----

int64_t intrinsic_literal_in(const IntrinsicCall *call, uint32_t index, int least, int greatest) {
    const Node *node = dag_at(call->dag, call->arguments[index]);
    int64_t value = least < 0 ? node->value : (int64_t)node_unsigned(node);
    if (node->opcode != OP_CONST || value < least || value > greatest)
        fail_at(call->dag->arena->failure, call->instruction->location,
                "argument %u of llvm.%s is not supported unless it is a constant from %d to %d",
                index + 1, call->own->name, least, greatest);
    return value;
}

NodeId intrinsic_sized_access(const IntrinsicCall *call) {
    const Type *type = call->instruction->call->argument_attributes[call->argument_count - 1].type;
    unsigned most = vt_bytes(call->dag->pointer_type);
    if (!type || !is_power_of_two(type->size) || type->size > most)
        fail_at(call->dag->arena->failure, call->instruction->location,
                "the pointer of llvm.%s needs an elementtype of at most %u bytes", call->own->name,
                most);
    return dag_instruction(call->dag, (MachineOpcode)(call->variant + 2 * floor_log2(type->size)),
                           call->type, call->arguments, call->argument_count);
}

NodeId intrinsic_with_signing_keys(const IntrinsicCall *call) {
    NodeId operands[MOST_ARGUMENTS] = {call->arguments[0]};
    for (uint32_t i = 1; i < call->argument_count; i += 2) {
        SigningKey key = (SigningKey)intrinsic_literal_in(call, i, KEY_CODE_A, KEY_DATA_B);
        Discriminator discriminator = build_discriminator(
            call->builder, key, operand_id(call->builder, call->instruction, i + 2));
        operands[i] = discriminator.address;
        operands[i + 1] = dag_constant(call->dag, VT_I32, pack_schema(discriminator.schema));
    }
    return dag_instruction(call->dag, (MachineOpcode)call->variant, call->type, operands,
                           call->argument_count);
}

static int64_t literal_for(const IntrinsicCall *call, uint32_t index, IntrinsicValue wanted) {
    int64_t value = intrinsic_literal_in(call, index, wanted.least, wanted.greatest);
    if (wanted.is_power_of_two && !is_power_of_two((uint64_t)value))
        fail_at(call->dag->arena->failure, call->instruction->location,
                "argument %u of llvm.%s is not supported unless it is a power of two", index + 1,
                call->own->name);
    return value;
}

// Moves each argument into the type that its operand's register class holds, makes the
// instruction's node, and takes the results back out.
static NodeId add_instruction(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    MachineOpcode opcode = (MachineOpcode)call->variant;
    const InstructionInfo *info = &dag->machine->tables->instructions[opcode];
    const OperandInfo *uses = info->operands + info->operand_count - call->argument_count;
    const IntrinsicValue *results = call->own->values;
    unsigned result_count = call->own->result_count;

    NodeId operands[MOST_ARGUMENTS];
    assert(call->argument_count <= MOST_ARGUMENTS);
    for (uint32_t i = 0; i < call->argument_count; i++) {
        IntrinsicValue value = results[result_count + i];
        operands[i] = value.type == VT_VOID
                          ? dag_constant(dag, VT_I32, literal_for(call, i, value))
                          : put_in_carrier(dag, carrier_of(dag, value.type, uses[i].class_id),
                                           call->arguments[i]);
    }
    ValueType type =
        result_count == 1 ? carrier_of(dag, call->type, info->operands[0].class_id) : VT_VOID;
    NodeId node = dag_instruction(dag, opcode, type, operands, call->argument_count);
    if (result_count < 2)
        return result_count ? take_from_carrier(dag, call->type, node) : NO_NODE;
    for (unsigned i = 0; i < result_count; i++)
        call->results[i] =
            dag_result(dag, node, i, carrier_of(dag, results[i].type, info->operands[i].class_id));
    for (unsigned i = 0; i < result_count; i++)
        call->results[i] = take_from_carrier(dag, results[i].type, call->results[i]);
    return call->results[0];
}

// In a function that uses the floating-point environment, an instruction on floats is pinned as a
// constrained operation is: it may round, or raise an exception.
NodeId intrinsic_instruction(const IntrinsicCall *call) {
    if (!call->builder || !dag_is_strict(call->dag) || call->own->result_count != 1)
        return add_instruction(call);
    NodeId arguments[MOST_ARGUMENTS];
    IntrinsicCall pinned = *call;
    pinned.arguments = arguments;
    bool has_floats = vt_is_float(call->type);
    for (uint32_t i = 0; i < call->argument_count; i++)
        has_floats |= vt_is_float(dag_type(call->dag, call->arguments[i]));
    if (!has_floats)
        return add_instruction(call);
    for (uint32_t i = 0; i < call->argument_count; i++) {
        bool is_immediate = call->own->values[1 + i].type == VT_VOID;
        arguments[i] = is_immediate ? call->arguments[i] : intrinsic_pin(call, call->arguments[i]);
    }
    return intrinsic_pin(call, add_instruction(&pinned));
}
