// Stackmaps and patchpoints, and how any stack map's values become operands of its call.
//
// A record gives one location for each value, so none may be split by the legaliser. A value
// travels in a legal type that holds all its bits, its carrier, or else it is stored in a slot.
#include "lower/gc/stack_maps.h"
#include "lower/function/stack_protector.h"
#include "lower/helpers/call.h"
#include "lower/intrinsics/intrinsics.h"
#include "lower/values/leaves.h"
#include "lower/values/values.h"
#include "machine/hardening.h"

// ---- Carriers ----

// VT_VOID if there is none.
static ValueType carrier_of(const Dag *dag, ValueType type, Placement placement) {
    bool may_be_spilled = placement != PLACED_IN_REGISTER && placement != PLACED_AS_RESULT;
    if (type == VT_F32 && may_be_spilled && dag->isa->patch->spills_floats_as_doubles)
        return VT_I32;
    if (type == VT_VOID)
        return VT_VOID;
    if (dag_type_is_legal(dag, type)) {
        const RegisterClass *class = &dag->machine->tables->classes[dag_class_for(dag, type)];
        return may_be_spilled || class->register_count ? type : VT_VOID;
    }
    if (vt_bits(type) <= 32)
        return VT_I32;
    if (vt_bits(type) > 64)
        return VT_VOID;
    return dag->pointer_type == VT_I64 ? VT_I64 : dag_type_is_legal(dag, VT_F64) ? VT_F64 : VT_VOID;
}

// Extends, truncates or only reinterprets the bits.
static NodeId convert_bits(Dag *dag, ValueType type, NodeId node) {
    if (dag_type(dag, node) == type)
        return node;
    node = dag_bitcast(dag, vt_integer(vt_bits(dag_type(dag, node))), node);
    return dag_bitcast(dag, type, dag_resize(dag, OP_ANYEXT, vt_integer(vt_bits(type)), node));
}

NodeId value_from_carrier(Dag *dag, ValueType type, NodeId output) {
    return dag_is(dag, output, OP_SLOT) ? dag_load(dag, type, access_aligned(output, 1))
                                        : convert_bits(dag, type, output);
}

static NodeId into_carrier(Dag *dag, ValueType carrier, NodeId node) {
    ValueType type = dag_type(dag, node);
    if (dag_is(dag, node, OP_CONST) && !vt_is_vector(type) && vt_bits(type) <= 64)
        return dag_constant(dag, carrier,
                            type == VT_I1 ? -dag_at(dag, node)->value : dag_at(dag, node)->value);
    return convert_bits(dag, carrier, node);
}

// A slot for a value that fits no register. Later calls use the same slots again, since what a slot
// holds is loaded right after its call. On the way to an invoke's landing pad there is no place for
// that load, so an invoke gets slots of its own.
static NodeId memory_for(Recorder *recorder, uint64_t size) {
    Builder *builder = recorder->builder;
    Dag *dag = builder->dag;
    const Slot *slots = dag->machine->frame.slots.items;
    IndexArray *shared = &builder->map_slots;
    uint32_t alignment = machine_hardening(dag->machine)->slot_alignment;
    if (recorder->site.call->is_invoke)
        return dag_temporary(dag, size, alignment);
    uint32_t at = builder->map_slots_taken++;
    uint32_t found = at;
    while (found < shared->count && slots[shared->items[found]].size != size)
        found++;
    if (found == shared->count)
        array_push(dag->arena, shared, frame_add_slot(dag->machine, size, alignment));
    SWAP(shared->items[at], shared->items[found]);
    return dag_slot(dag, shared->items[at], 0);
}

static NodeId into_memory(Recorder *recorder, ValueId value, const Type *type) {
    Builder *builder = recorder->builder;
    IndexArray nodes = {0};
    build_leaves(builder, value, &nodes);
    NodeId address = memory_for(recorder, MAX(type->size, 1));
    uint32_t alignment = machine_hardening(builder->dag->machine)->slot_alignment;
    store_leaves(builder, type, access_aligned(address, alignment), nodes.items);
    return address;
}

// ---- Values ----

static uint16_t recorded_size(const Dag *dag, const Type *type) {
    if (!type->is_sized)
        dag_unsupported(dag, "recording a value that has no size");
    if (type->has_scalable_size && dag->has_scalable)
        dag_unsupported(dag, "recording a scalable vector");
    uint64_t size = type_is_aggregate(type) ? type->size : vt_bytes(vt_from_ir(type));
    if (size > UINT16_MAX)
        dag_unsupported(dag, "recording a value of 64 KiB or more");
    return (uint16_t)size;
}

// NO_NODE for an aggregate.
static NodeId source_of(Builder *builder, ValueId value) {
    const Constant *constant = value_constant(builder->function, value);
    ValueType type = dag_type_for(builder->dag, value_type(builder->function, value));
    if (type == VT_VOID)
        return NO_NODE;
    return constant && constant->kind == CONSTANT_UNDEFINED ? dag_undefined(builder->dag, type)
                                                            : build_value(builder, value);
}

static uint32_t add_value(Recorder *recorder, MapValue how, NodeId operand) {
    Dag *dag = recorder->builder->dag;
    array_push(dag->arena, &recorder->operands, operand);
    return stack_map_add_value(dag->machine, recorder->site.map, how);
}

static _Noreturn void refuse_for_register(const Dag *dag) {
    dag_unsupported(dag, "an anyregcc operand that no single register holds");
}

// The value goes in its carrier if it has one, and otherwise in a slot.
static uint32_t record_value(Recorder *recorder, ValueId value, MapValue how) {
    Builder *builder = recorder->builder;
    Dag *dag = builder->dag;
    const Type *type = value_type(builder->function, value);
    ValueType carrier = carrier_of(dag, dag_type_for(dag, type), how.placement);
    NodeId source = source_of(builder, value);
    how.size = recorded_size(dag, type);
    if (how.placement != PLACED_IN_REGISTER && source && dag_is(dag, source, OP_UNDEF)) {
        how.is_relocated = false;
        return add_value(recorder, how, dag_undefined(dag, VT_I32));
    }
    if (carrier != VT_VOID)
        return add_value(recorder, how, into_carrier(dag, carrier, source));
    if (how.placement == PLACED_IN_REGISTER)
        refuse_for_register(dag);
    how = (MapValue){.placement = PLACED_IN_MEMORY, .size = how.size};
    return add_value(recorder, how, into_memory(recorder, value, type));
}

uint32_t record_value_once(Recorder *recorder, ValueId value, MapValue how) {
    const Type *type = value_type(recorder->builder->function, value);
    if (vt_from_ir(type) == VT_VOID)
        return record_value(recorder, value, how);
    uint32_t source = value_is_constant(value) ? value : build_value(recorder->builder, value);
    for (uint32_t at = (uint32_t)(hash_word(0, source) >> 32);; at++) {
        KnownValue *entry = &recorder->known[at & recorder->known_mask];
        if (!entry->type)
            *entry = (KnownValue){type, source, record_value(recorder, value, how)};
        if (entry->type == type && entry->source == source)
            return entry->index;
    }
}

void record_location(Recorder *recorder, uint32_t index) {
    enum { STATEPOINT_CONSTANTS = 3 };
    MachineFunction *machine = recorder->builder->dag->machine;
    if (recorder->site.map->locations.count == UINT16_MAX - STATEPOINT_CONSTANTS)
        machine_unsupported(machine, "a stack map record with so many locations");
    array_push(machine->arena, &recorder->site.map->locations, index);
}

// ---- The call ----

// Describes the call, and builds its callee and its ordinary arguments.
Recorder recorder_begin(Builder *builder, const Instruction *instruction) {
    Dag *dag = builder->dag;
    uint32_t table_size = (uint32_t)round_up_to_power_of_two(2 * instruction->operand_count);
    Recorder recorder = {.builder = builder,
                         .site = describe_map_site(dag->machine, builder->function, instruction),
                         .known = arena_zeroed(dag->arena, KnownValue, table_size),
                         .known_mask = table_size - 1};
    const MapSite *site = &recorder.site;
    const Type *result = site->result_type;
    if (builder->shadow_frame && site->map->kind != MAP_STACKMAP)
        dag_unsupported(dag, "a patchpoint or statepoint in a function with a gcroot");
    if (builder->funclets)
        dag_unsupported(dag, "a stack map in a function with funclets");
    if (builder->function->global->attributes->flags & FUNCTION_NAKED)
        dag_unsupported(dag, "a stack map in a naked function");
    if (builder->checks_guard)
        check_guard_before_throw(builder, site->call, site->flags);
    builder->map_slots_taken = 0;
    if (site->call->returns_in_memory)
        array_push(dag->arena, &recorder.arguments, dag_room_for_result(dag, result));
    for (uint32_t i = 0; i < site->arguments.count && !site->map->uses_any_registers; i++)
        build_leaves(builder, site->arguments.items[i], &recorder.arguments);
    recorder.callee = site->named_callee ? dag_symbol(dag, site->named_callee, 0)
                                         : build_value(builder, site->callee);
    return recorder;
}

// The call's node has a result for each part that it returns, and then one for each of the map's
// values, of which only some are used.
void recorder_finish(Recorder *recorder, NodeId *results) {
    Dag *dag = recorder->builder->dag;
    const CallDescription *call = recorder->site.call;
    const StackMap *map = recorder->site.map;
    NodeId error = dag_load_swift_error(dag, call, recorder->arguments.items);
    NodeId node = dag_begin_call(dag, call, recorder->callee, recorder->arguments.items,
                                 recorder->operands.items, recorder->operands.count);
    recorder->outputs = arena_zeroed(dag->arena, NodeId, map->values.count);
    for (uint32_t i = 0; i < map->values.count; i++) {
        const MapValue *value = &map->values.items[i];
        NodeId operand = recorder->operands.items[i];
        if (value->placement == PLACED_IN_MEMORY)
            recorder->outputs[i] = operand;
        else if (value->placement == PLACED_AS_RESULT ||
                 (value->is_relocated && !dag_is(dag, operand, OP_CONST)))
            recorder->outputs[i] =
                dag_result(dag, node, call->results.parts.count + i, dag_type(dag, operand));
    }
    dag_finish_call(dag, call, node, results);
    if (error)
        dag_store_swift_error(dag, call, error, results);
    const Type *type = recorder->site.result_type;
    if (call->returns_in_memory)
        load_leaves(recorder->builder, type,
                    access_aligned(recorder->arguments.items[0], type->alignment), results);
}

// ---- Stackmaps and patchpoints ----

// The result's operand in the DAG only gives its type.
static void record_result(Recorder *recorder) {
    Dag *dag = recorder->builder->dag;
    const Type *type = recorder->site.result_type;
    ValueType carrier = carrier_of(dag, dag_type_for(dag, type), PLACED_AS_RESULT);
    if (carrier == VT_VOID)
        refuse_for_register(dag);
    MapValue how = {.placement = PLACED_AS_RESULT, .size = recorded_size(dag, type)};
    record_location(recorder, add_value(recorder, how, dag_undefined(dag, carrier)));
}

// For stackmap and patchpoint. Under anyregcc the record starts with the result and the arguments.
NodeId intrinsic_stack_map(const IntrinsicCall *call) {
    Recorder recorder = recorder_begin(call->builder, call->instruction);
    const MapSite *site = &recorder.site;
    bool records_call = site->map->uses_any_registers;
    bool records_result = records_call && site->result_type->kind != TYPE_VOID;
    if (records_result)
        record_result(&recorder);
    for (uint32_t i = 0; records_call && i < site->arguments.count; i++)
        record_location(&recorder, record_value(&recorder, site->arguments.items[i],
                                                (MapValue){.placement = PLACED_IN_REGISTER}));
    for (uint32_t i = 0; i < site->state.count; i++)
        record_location(&recorder, record_value_once(&recorder, site->state.items[i],
                                                     (MapValue){.placement = PLACED_ANYWHERE}));
    recorder_finish(&recorder, call->results);
    return records_result ? value_from_carrier(call->dag, call->type, recorder.outputs[0])
                          : call->results[0];
}
