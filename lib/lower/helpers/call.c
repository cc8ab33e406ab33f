// The one lowering of calls, entries and returns. Parts that travel in registers become operands of
// the call's node, in the order of the layout; parts on the stack become loads and stores.
#include "lower/helpers/call.h"
#include "dag/float_bits.h"
#include "dag/scalable.h"
#include "lower/helpers/call_description.h"
#include "lower/helpers/inline_memory.h"
#include "lower/helpers/parts.h"
#include "lower/helpers/segments.h"
#include "lower/helpers/stack_pointer.h"
#include "lower/helpers/target_nodes.h"
#include "machine/hardening.h"

static bool is_by_value(const AbiValue *value) {
    return value->attributes.flags & PARAMETER_BY_VALUE;
}

// Where the offsets of stack parts count from.
typedef struct Area {
    SlotId slot;
    int64_t start;
} Area;

static const Area own_arguments = {SLOT_INCOMING, 0};

static Access stack_place(Dag *dag, Area area, int32_t offset) {
    uint64_t alignment = machine_hardening(dag->machine)->slot_alignment;
    int64_t place = area.start + offset;
    return access_aligned(dag_slot(dag, area.slot, place),
                          1U << trailing_zeros((uint64_t)place | alignment));
}

static uint32_t by_value_alignment(const AbiValue *value) {
    return value->attributes.alignment ? value->attributes.alignment
                                       : value->attributes.type->alignment;
}

// The parts as they are cut, before any is widened to suit its register.
static const AbiPart *narrow_parts(Dag *dag, const AbiLayout *layout) {
    AbiPart *parts = layout->parts.items;
    for (uint32_t i = 0; i < layout->parts.count; i++) {
        if (parts[i].widened_from == VT_VOID)
            continue;
        if (parts == layout->parts.items)
            parts = arena_copy(dag->arena, AbiPart, parts, layout->parts.count);
        parts[i].type = parts[i].widened_from;
    }
    return parts;
}

// The parts that those of an indirect value point to.
static const AbiPart *pointee_parts(Dag *dag, const AbiValue *value) {
    AbiPart *parts = arena_new(dag->arena, AbiPart, value->part_count);
    for (uint32_t i = 0; i < value->part_count; i++)
        parts[i] = (AbiPart){.type = value->pointee};
    return parts;
}

// For a part of an indirect value.
static bool is_address(const AbiLayout *layout, const AbiValue *value, uint32_t part) {
    return !vt_is_scalable(layout->parts.items[value->first_part + part].type);
}

// The caller's copy of an indirect value, or of one of its parts.
static Access copy_at(const Dag *dag, const AbiValue *value, NodeId address) {
    unsigned natural = 1U << trailing_zeros(vt_bytes(value->pointee) | vt_bytes(dag->pointer_type));
    return access_aligned(address, is_by_value(value) ? by_value_alignment(value) : natural);
}

static unsigned quiet_bit(ValueType type) {
    return float_format(type).precision - 2;
}

// A conversion would make a signalling NaN quiet, which merely passing it must not.
static NodeId resize_losslessly(Dag *dag, ValueType type, NodeId value) {
    ValueType bits = vt_as_integer(type);
    NodeId quiet = dag_binary_constant(dag, OP_LSHR, dag_float_bits(dag, value),
                                       quiet_bit(dag_type(dag, value)));
    NodeId signals = dag_binary(dag, OP_AND, dag_float_compare(dag, FLOAT_UNO, value, value),
                                dag_not(dag, dag_unary(dag, OP_TRUNC, VT_I1, quiet)));
    NodeId flip =
        dag_binary_constant(dag, OP_SHL, dag_unary(dag, OP_ZEXT, bits, signals), quiet_bit(type));
    NodeId resized = dag_float_bits(dag, dag_float_resize(dag, type, value));
    return dag_bitcast(dag, type, dag_binary(dag, OP_XOR, resized, flip));
}

// What the sender has promised of the bits above a narrow integer.
static uint8_t known_extension(const AbiValue *value, const AbiPart *part) {
    unsigned flags = value->attributes.flags;
    if (value->part_count != 1 || vt_is_vector(value->type) || !vt_is_integer(part->type) ||
        vt_width(value->type) >= vt_width(part->type) || value->may_be_unextended ||
        !(flags & (PARAMETER_ZERO_EXTEND | PARAMETER_SIGN_EXTEND)))
        return 0;
    return (uint8_t)(vt_width(value->type) |
                     (flags & PARAMETER_SIGN_EXTEND ? EXTENDED_BY_SIGN : 0));
}

// ---- Passing ----

// Makes each upper half stand for the whole of its register. A lower half is left with no node.
static void join_halves(Dag *dag, const AbiLayout *layout, NodeId *nodes) {
    const AbiPart *parts = layout->parts.items;
    for (uint32_t i = layout->parts.count; i-- > 0;) {
        const AbiPart *upper = abi_upper_half(layout, &parts[i]);
        if (parts[i].is_upper_half) {
            nodes[i] =
                dag_binary_constant(dag, OP_SHL, dag_resize(dag, OP_ZEXT, VT_I64, nodes[i]), 32);
        } else if (upper) {
            nodes[upper - parts] = dag_binary(dag, OP_OR, nodes[upper - parts],
                                              dag_resize(dag, OP_ZEXT, VT_I64, nodes[i]));
            nodes[i] = NO_NODE;
        }
    }
}

// Loads the parts of a byval that travel in registers, and copies the rest.
static void cut_memory(Dag *dag, const AbiValue *value, NodeId pointer, const AbiPart *parts,
                       NodeId *nodes, Area area) {
    Access whole = access_aligned(pointer, by_value_alignment(value));
    uint64_t left = value->attributes.type->size;
    for (uint32_t i = 0; i < value->part_count; i++) {
        Access from = dag_access_at(dag, whole, (int64_t)(value->attributes.type->size - left));
        if (parts[i].type == VT_VOID) {
            nodes[i] = NO_NODE;
            dag_copy_inline(dag, stack_place(dag, area, parts[i].stack_offset), from,
                            dag_constant(dag, dag->pointer_type, (int64_t)left), INLINE_ALWAYS);
            return;
        }
        unsigned bytes = (unsigned)MIN(left, vt_bytes(parts[i].type));
        nodes[i] = bytes ? dag_load(dag, vt_integer(bytes * 8), from)
                         : dag_undefined(dag, vt_as_integer(parts[i].type));
        nodes[i] = dag_resize(dag, OP_ANYEXT, vt_as_integer(parts[i].type), nodes[i]);
        nodes[i] = dag_bitcast(dag, parts[i].type, nodes[i]);
        left -= bytes;
    }
}

// Gives the address of a new copy of what a byval points to.
static NodeId copy_aside(Dag *dag, const AbiValue *value, NodeId pointer) {
    uint32_t alignment = MAX(dag->abi->layout.stack_alignment, by_value_alignment(value));
    uint64_t size = value->attributes.type->size;
    Access copy = access_aligned(dag_temporary(dag, MAX(size, 1), alignment), alignment);
    dag_copy_inline(dag, copy, access_aligned(pointer, by_value_alignment(value)),
                    dag_constant(dag, dag->pointer_type, (int64_t)size), INLINE_ALWAYS);
    return copy.address;
}

// Cuts the value into parts, and gives the address of a new copy of each.
static void cut_into_copies(Dag *dag, const AbiLayout *layout, const AbiValue *value, NodeId node,
                            NodeId *addresses) {
    uint32_t size = vt_bytes(value->pointee), alignment = 1U << floor_log2(2 * size - 1);
    cut_into_parts(dag, value, node, pointee_parts(dag, value), addresses);
    for (uint32_t i = 0; i < value->part_count; i++) {
        if (!is_address(layout, value, i))
            continue;
        Access copy = vt_is_scalable(value->pointee)
                          ? dag_room_for_scalable(dag, value->pointee, 1)
                          : access_aligned(dag_temporary(dag, size, alignment), alignment);
        dag_store(dag, copy, addresses[i]);
        addresses[i] = copy.address;
    }
}

// A tail call's copies cannot stay in the frame. They move to those that this function was given
// for the same arguments, which are its to change.
static void reuse_own_copies(Dag *dag, const AbiLayout *layout, NodeId *nodes) {
    for (uint32_t i = 0; i < layout->values.count; i++) {
        const AbiValue *value = &layout->values.items[i];
        for (uint32_t part = 0; value->is_indirect && part < value->part_count; part++) {
            if (!is_address(layout, value, part))
                continue;
            const AbiValue *own = &dag->machine->signature.arguments.values.items[i];
            NodeId to = dag->received_parts[own->first_part + part],
                   *from = &nodes[value->first_part + part];
            uint64_t size =
                is_by_value(value) ? value->attributes.type->size : vt_bytes(value->pointee);
            Access place = copy_at(dag, own, to), copy = copy_at(dag, value, *from);
            if (vt_is_scalable(value->pointee))
                dag_store(dag, place, dag_load(dag, value->pointee, copy));
            else
                dag_copy_inline(dag, place, copy,
                                dag_constant(dag, dag->pointer_type, (int64_t)size), INLINE_ALWAYS);
            *from = to;
        }
    }
}

// Cuts the values into parts, and stores those that go on the stack. Returns the others, after
// `leading` empty places. Every part is computed before any is stored, since computing one may come
// to need a call of its own.
static NodeList *pass_values(Dag *dag, const AbiLayout *layout, const NodeId *values,
                             uint32_t leading, Area area) {
    NodeList *list = dag_new_list(dag, leading + layout->parts.count);
    NodeId *nodes = list->items + leading;
    const AbiPart *parts = leading ? layout->parts.items : narrow_parts(dag, layout);
    for (uint32_t i = 0; i < layout->values.count; i++) {
        const AbiValue *value = &layout->values.items[i];
        if (is_by_value(value))
            dag_refuse_segment(dag, value->argument_type, "a 'byval' argument in a segment");
        // A tail call's byval may lie among the arguments that are about to be overwritten.
        if (is_by_value(value) && value->part_count &&
            (value->is_indirect || area.slot == SLOT_INCOMING))
            nodes[value->first_part] = copy_aside(dag, value, values[i]);
        else if (value->is_indirect)
            cut_into_copies(dag, layout, value, values[i], nodes + value->first_part);
        else if (value->part_count && !is_by_value(value))
            cut_into_parts(dag, value, values[i], parts + value->first_part,
                           nodes + value->first_part);
    }
    if (UNLIKELY(leading && area.slot == SLOT_INCOMING))
        reuse_own_copies(dag, layout, nodes);
    for (uint32_t i = 0; i < layout->values.count; i++) {
        const AbiValue *value = &layout->values.items[i];
        if (is_by_value(value) && !value->is_indirect && value->part_count)
            cut_memory(dag, value,
                       area.slot == SLOT_INCOMING ? nodes[value->first_part] : values[i],
                       parts + value->first_part, nodes + value->first_part, area);
    }
    join_halves(dag, layout, nodes);
    list->count = leading;
    for (uint32_t i = 0; i < layout->parts.count; i++) {
        if (parts[i].widened_from != VT_VOID)
            nodes[i] = resize_losslessly(dag, layout->parts.items[i].type, nodes[i]);
        if (abi_is_operand(layout, &layout->parts.items[i]))
            list->items[list->count++] = nodes[i];
        else if (nodes[i])
            dag_store(dag, stack_place(dag, area, parts[i].stack_offset), nodes[i]);
    }
    return list;
}

// Where callees pop, a tail call's arguments end where this function's own do.
static Area area_for(MachineFunction *machine, const CallDescription *call) {
    if (!call->is_tail_call)
        return (Area){SLOT_OUTGOING, 0};
    if (!call->arguments.callee_pops)
        return own_arguments;
    int64_t start = (int64_t)machine->signature.arguments.stack_size - call->arguments.stack_size;
    machine->frame.tail_room = (uint32_t)MAX(machine->frame.tail_room, -start);
    return (Area){SLOT_INCOMING, start};
}

// Takes back the room that the callee popped. Until then only the frame pointer finds the slots. So
// it is for an unwinder during the call, since a tail call there may have moved the arguments.
static void undo_pop(Dag *dag, int64_t bytes) {
    Frame *frame = &dag->machine->frame;
    frame->has_dynamic_size = frame->keeps_frame_pointer = true;
    if (bytes == 0)
        return;
    frame->has_popping_calls = true;
    MachineOpcode lower = find_own_instruction(dag, "lower_stack", VT_VOID);
    if (lower) {
        NodeId amount = dag_constant(dag, VT_I32, bytes);
        dag_instruction(dag, lower, VT_VOID, &amount, 1);
        return;
    }
    NodeId raised = dag_read_register(dag, dag->abi->frame->stack_pointer);
    dag_unary(dag, OP_SET_STACK_POINTER, VT_VOID, dag_binary_constant(dag, OP_ADD, raised, -bytes));
}

NodeId dag_begin_call(Dag *dag, const CallDescription *call, NodeId callee, const NodeId *arguments,
                      const NodeId *extras, uint32_t extra_count) {
    // A variadic callee finds an argument by aligning its address.
    if (call->arguments.stack_alignment > call->arguments.call_alignment && !call->is_tail_call)
        dag_align_stack(dag, call->arguments.stack_alignment);
    NodeList *list = pass_values(dag, &call->arguments, arguments, 1, area_for(dag->machine, call));
    list->items[0] = callee;
    if (extra_count) {
        NodeList *longer = dag_new_list(dag, list->count + extra_count);
        memcpy(longer->items, list->items, list->count * sizeof(NodeId));
        memcpy(longer->items + list->count, extras, extra_count * sizeof(NodeId));
        list = longer;
    }
    return dag_add(
        dag,
        (Node){.opcode = call->is_tail_call ? OP_TAIL_CALL : OP_CALL, .list = list, .call = call});
}

// Makes a node for each register part of the results, and joins those into values.
void dag_finish_call(Dag *dag, const CallDescription *call, NodeId node, NodeId *results) {
    Frame *frame = &dag->machine->frame;
    frame->has_calls = true;
    frame->outgoing_size = MAX(frame->outgoing_size, call->arguments.stack_size);
    const AbiPart *parts = call->results.parts.items;
    NodeId *nodes = arena_new(dag->arena, NodeId, call->results.parts.count);
    array_for_each (value, &call->results.values) {
        for (uint32_t i = value->first_part; i < value->first_part + value->part_count; i++) {
            uint8_t extension = dag->abi->extends_results ? known_extension(value, &parts[i]) : 0;
            nodes[i] = dag_add_unfolded(
                dag, &(Node){OP_RESULT, extension, 0, parts[i].type, .operands = {node, i}});
        }
    }
    if (call->arguments.callee_pops)
        undo_pop(dag, call->arguments.stack_size);
    for (uint32_t i = 0; i < call->results.parts.count; i++)
        if (parts[i].widened_from != VT_VOID)
            nodes[i] = resize_losslessly(dag, parts[i].widened_from, nodes[i]);
    parts = narrow_parts(dag, &call->results);
    array_for_each (value, &call->results.values)
        *results++ = join_parts(dag, value, parts + value->first_part, nodes + value->first_part);
}

void dag_call(Dag *dag, const CallDescription *call, NodeId callee, const NodeId *arguments,
              NodeId *results) {
    NodeId node = dag_begin_call(dag, call, callee, arguments, NULL, 0);
    if (!call->is_tail_call)
        dag_finish_call(dag, call, node, results);
}

NodeId dag_room_for_result(Dag *dag, const Type *type) {
    return dag_scales_size_of(dag, type)
               ? dag_scalable_temporary(dag, type->size, type->alignment).address
               : dag_temporary(dag, type->size, type->alignment);
}

NodeId dag_load_swift_error(Dag *dag, const CallDescription *call, NodeId *arguments) {
    const AbiLayout *layout = &call->arguments;
    for (uint32_t i = 0; layout->error_register && i < layout->values.count; i++) {
        if (layout->values.items[i].attributes.flags & PARAMETER_SWIFT_ERROR) {
            NodeId pointer = arguments[i];
            arguments[i] = dag_load(dag, dag->pointer_type, access_aligned(pointer, 1));
            return pointer;
        }
    }
    return NO_NODE;
}

void dag_store_swift_error(Dag *dag, const CallDescription *call, NodeId pointer,
                           const NodeId *results) {
    dag_store(dag, access_aligned(pointer, 1), results[call->results.values.count - 1]);
}

void dag_return(Dag *dag, const NodeId *results) {
    const CallDescription *signature = &dag->machine->signature;
    NodeList *list = pass_values(dag, &signature->results, results, 0, own_arguments);
    dag_add(dag, (Node){.opcode = OP_RETURN, .list = list, .call = signature});
}

// ---- Receiving ----

// Whether the caller had to align a byval that starts at this offset among the stack's arguments.
// The frame of an interrupt lies below them, and is wherever the processor put it.
static bool arrives_aligned(const AbiLayout *layout, const AbiValue *value, int64_t offset) {
    uint32_t alignment = by_value_alignment(value);
    return alignment <= MAX(layout->call_alignment, layout->stack_alignment) &&
           (offset < 0 || offset % alignment == 0);
}

// Gives the address of a byval parameter. One that came wholly on the stack stays there, if the
// caller had to align it. Any other is put together in a new slot.
static NodeId join_memory(Dag *dag, const AbiValue *value, const AbiPart *parts,
                          const NodeId *nodes) {
    const AbiLayout *layout = &dag->machine->signature.arguments;
    if (value->part_count && !parts[0].reg && arrives_aligned(layout, value, parts[0].stack_offset))
        return dag_slot(dag, SLOT_INCOMING, parts[0].stack_offset);
    uint64_t size = value->attributes.type->size;
    uint32_t alignment = MAX(by_value_alignment(value), vt_bytes(dag->pointer_type));
    Access whole =
        access_aligned(dag_temporary(dag, align_up(MAX(size, 1), alignment), alignment), alignment);
    // A variadic function has more registers to read, so its first block cannot end in a loop yet.
    Inlining inlining =
        dag->machine->signature.arguments.is_variadic ? INLINE_IF_SHORT : INLINE_ALWAYS;
    uint64_t done = 0;
    for (uint32_t i = 0; i < value->part_count; done += vt_bytes(parts[i++].type)) {
        Access to = dag_access_at(dag, whole, (int64_t)done);
        if (parts[i].type != VT_VOID) {
            dag_store(dag, to, nodes[i]);
            continue;
        }
        NodeId rest = dag_constant(dag, dag->pointer_type, (int64_t)(size - done));
        Access from = stack_place(dag, own_arguments, parts[i].stack_offset);
        if (!dag_copy_inline(dag, to, from, rest, inlining))
            dag_call_routine(dag, "memcpy", VT_VOID, to.address, from.address, rest);
    }
    return whole.address;
}

static NodeId join_copies(Dag *dag, const AbiValue *value, const NodeId *addresses) {
    NodeId *copies = arena_new(dag->arena, NodeId, value->part_count);
    for (uint32_t i = 0; i < value->part_count; i++)
        copies[i] = is_address(&dag->machine->signature.arguments, value, i)
                        ? dag_load(dag, value->pointee, copy_at(dag, value, addresses[i]))
                        : addresses[i];
    return join_parts(dag, value, pointee_parts(dag, value), copies);
}

static NodeId receive_half(Dag *dag, const AbiPart *part) {
    NodeId whole = dag_incoming(dag, VT_I64, part->reg);
    return dag_resize(dag, OP_ZEXT, part->type,
                      dag_binary_constant(dag, OP_LSHR, whole, part->is_upper_half ? 32 : 0));
}

// Reads each part from its register or from the stack, and joins the parts of each value.
void dag_receive_arguments(Dag *dag, NodeId *arguments) {
    const AbiLayout *layout = &dag->machine->signature.arguments;
    NodeId *all_nodes = arena_new(dag->arena, NodeId, layout->parts.count);
    NodeId *next = arguments;
    dag->received_parts = all_nodes;
    array_for_each (value, &layout->values) {
        const AbiPart *parts = layout->parts.items + value->first_part;
        NodeId *nodes = all_nodes + value->first_part;
        if (is_by_value(value))
            dag_refuse_segment(dag, value->argument_type, "a 'byval' parameter in a segment");
        for (uint32_t i = 0; i < value->part_count; i++) {
            if (parts[i].is_upper_half || abi_upper_half(layout, &parts[i]))
                nodes[i] = receive_half(dag, &parts[i]);
            else if (parts[i].reg)
                nodes[i] = dag_add(dag, (Node){OP_INCOMING, known_extension(value, &parts[i]), 0,
                                               parts[i].type, .value = parts[i].reg});
            else if (parts[i].type != VT_VOID)
                nodes[i] = dag_load(dag, parts[i].type,
                                    stack_place(dag, own_arguments, parts[i].stack_offset));
        }
        if (value->is_indirect)
            *next++ = is_by_value(value) ? nodes[0] : join_copies(dag, value, nodes);
        else
            *next++ = is_by_value(value) ? NO_NODE : join_parts(dag, value, parts, nodes);
    }
    // These come last, since registers can be read only in the first block.
    array_for_each (value, &layout->values)
        if (is_by_value(value) && !value->is_indirect)
            arguments[value - layout->values.items] = join_memory(
                dag, value, layout->parts.items + value->first_part, all_nodes + value->first_part);
}

// ---- Library calls ----

// Where the routine's result comes back in memory, gives the place for it. Otherwise NO_NODE.
static NodeId describe_library_result(Dag *dag, CallDescription *call, const LibraryCall *routine) {
    for (unsigned i = 0; routine->result_type != VT_VOID && i <= routine->result_index; i++)
        describe_value(&call->results, routine->result_type, 0);
    if (dag->abi->assign_results(&call->results))
        return NO_NODE;
    uint32_t size = (uint32_t)round_up_to_power_of_two(vt_bytes(routine->result_type));
    if (routine->result_index || !vt_is_float(routine->result_type))
        dag_unsupported(dag, "an operation on this type");
    call->results.values.count = call->results.parts.count = 0;
    describe_value(&call->arguments, dag->pointer_type, PARAMETER_STRUCT_RETURN);
    return dag_temporary(dag, size, size);
}

// Describes a call from the types of its nodes alone, and makes it.
NodeId dag_library_call(Dag *dag, LibraryCall routine) {
    CallDescription *call = arena_new(dag->arena, CallDescription, 1);
    describe_begin(call, dag->machine, routine.convention, false);
    call->never_unwinds = !routine.may_unwind;
    NodeId memory = describe_library_result(dag, call, &routine);
    for (uint32_t i = 0; i < routine.argument_count; i++) {
        ValueType type = dag_type(dag, routine.arguments[i]);
        unsigned extension = routine.is_unsigned ? PARAMETER_ZERO_EXTEND : PARAMETER_SIGN_EXTEND;
        describe_value(&call->arguments, type, vt_is_integer(type) ? extension : 0);
    }
    dag->abi->assign_arguments(&call->arguments);
    require_abi_registers(dag->machine, call, "this operation",
                          machine_location(dag->machine, dag->origin));

    NodeId *results = arena_zeroed(dag->arena, NodeId, routine.result_index + 1U);
    const Symbol *symbol = machine_external_symbol(dag->machine, routine.name);
    if (memory) {
        NodeId *arguments = arena_new(dag->arena, NodeId, routine.argument_count + 1);
        arguments[0] = memory;
        memcpy(arguments + 1, routine.arguments, routine.argument_count * sizeof *arguments);
        routine.arguments = arguments;
    }
    dag_call(dag, call, dag_symbol(dag, symbol, 0), routine.arguments, results);
    return memory ? dag_load(dag, routine.result_type, access_aligned(memory, 1))
                  : results[routine.result_index];
}

NodeId dag_shortcut_or_call(Dag *dag, NodeId is_usual, NodeId shortcut, LibraryCall call) {
    BlockId rare = dag_new_block(dag);
    BlockId join = dag_new_block(dag);
    dag->graph.blocks.items[rare].is_cold = true;
    dag_unary(dag, OP_BRANCH, VT_VOID, is_usual);
    dag_add_argument(dag, shortcut);
    dag_add_edge(dag, join, EDGE_ORDINARY, 0.999F);
    dag_add_edge(dag, rare, EDGE_ORDINARY, 0.001F);
    dag_begin_block(dag, rare);
    NodeId result = dag_library_call(dag, call);
    dag_jump(dag, join, &result, 1);
    dag_begin_block(dag, join);
    return dag_parameter(dag, call.result_type);
}
