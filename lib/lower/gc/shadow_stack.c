// gcroot, gcread and gcwrite. A function with roots keeps them in one slot, after a link to its
// caller's and the address of its RootMap. The global llvm_gc_root_chain leads to the latest.
#include "lower/gc/shadow_stack.h"
#include "lower/helpers/block_memory.h"
#include "lower/helpers/call.h"
#include "lower/intrinsics/intrinsics.h"
#include "machine/stack_map.h"

struct ShadowFrame {
    SlotId slot;
    uint32_t *offsets; // for each instruction that is a root; 0 for any other
    BlockId cleanup;   // where plain calls unwind to, or NO_BLOCK
};

enum { ROOT_ALLOCA = 1, ROOT_METADATA }; // the operands of gcroot

static Access word_at(Dag *dag, NodeId address) {
    return access_aligned(address, vt_bytes(dag->pointer_type));
}

static Access chain_head(Dag *dag) {
    return word_at(dag, dag_symbol(dag, &dag->machine->compilation->module->root_chain->symbol, 0));
}

static bool declares_root(const Function *function, const Instruction *instruction) {
    const Global *callee =
        instruction->opcode == IR_CALL ? call_direct_callee(function, instruction) : NULL;
    return callee && callee->intrinsic == INTRINSIC_GCROOT;
}

// Gives the root its place after the `size` bytes so far, and returns the new size.
static uint64_t place_root(Builder *builder, const Instruction *call, uint64_t size) {
    MachineFunction *machine = builder->dag->machine;
    const Function *function = builder->function;
    ValueId id = operand_id(builder, call, ROOT_ALLOCA);
    const Instruction *alloca = &function->instructions.items[id];
    const Constant *count = alloca->opcode == IR_ALLOCA
                                ? value_constant(function, operand_id(builder, alloca, 0))
                                : NULL;
    machine->origin = instruction_origin(function, call);
    if (!count || count->kind != CONSTANT_SCALAR || constant_words(count)[0] != 1 ||
        id >= function->blocks.items[0].end_instruction || builder->shadow_frame->offsets[id])
        machine_unsupported(machine, "a gcroot that is not the only one of a single alloca in the "
                                     "entry block");
    uint64_t offset = align_up(size, alloca->element_type->alignment);
    size = offset + alloca->element_type->size;
    if (size > INT32_MAX)
        machine_unsupported(machine, "a shadow-stack frame of 2 GiB or more");
    builder->shadow_frame->offsets[id] = (uint32_t)offset;
    return size;
}

// Roots with metadata come first. Returns the frame's size.
static uint64_t place_roots(Builder *builder, RootMap *map) {
    const Function *function = builder->function;
    uint64_t size = 2 * (uint64_t)vt_bytes(builder->dag->pointer_type);
    for (int is_plain = 0; is_plain <= 1; is_plain++) {
        array_for_each (call, &function->instructions) {
            if (!declares_root(function, call))
                continue;
            const Constant *metadata =
                value_constant(function, operand_id(builder, call, ROOT_METADATA));
            if (constant_is_zero(metadata) != is_plain)
                continue;
            size = place_root(builder, call, size);
            map->root_count++;
            if (!is_plain)
                array_push(builder->dag->arena, &map->metadata, metadata);
        }
    }
    return size;
}

// Lays out the roots, clears them, stores the link and the address of the map, and makes this frame
// the head of the chain.
void enter_shadow_frame(Builder *builder) {
    Dag *dag = builder->dag;
    MachineFunction *machine = dag->machine;
    if (!uses_shadow_stack(machine->global))
        return;
    ShadowFrame *frame = builder->shadow_frame = arena_new(dag->arena, ShadowFrame, 1);
    frame->offsets = arena_zeroed(dag->arena, uint32_t, builder->function->instructions.count);
    frame->cleanup = NO_BLOCK;
    RootMap *map = arena_zeroed(dag->arena, RootMap, 1);
    uint64_t size = place_roots(builder, map);
    if (map->root_count == 0) {
        builder->shadow_frame = NULL;
        return;
    }
    map->label = machine_new_label(machine);
    machine->root_map = map;
    frame->slot = frame_add_slot(machine, size, dag->abi->layout.stack_alignment);

    int64_t word = vt_bytes(dag->pointer_type);
    NodeId address = dag_slot(dag, frame->slot, 0);
    dag_fill_memory(
        dag, word_at(dag, dag_slot(dag, frame->slot, 2 * word)), dag_constant(dag, VT_I8, 0),
        dag_constant(dag, dag->pointer_type, (int64_t)size - 2 * word), INLINE_IF_SHORT);
    dag_store(dag, word_at(dag, dag_slot(dag, frame->slot, word)), dag_symbol(dag, map->label, 0));
    dag_store(dag, word_at(dag, address), dag_load(dag, dag->pointer_type, chain_head(dag)));
    dag_store(dag, chain_head(dag), address);
}

NodeId shadow_root_address(const Builder *builder, const Instruction *alloca) {
    const ShadowFrame *frame = builder->shadow_frame;
    uint32_t offset = frame->offsets[alloca - builder->function->instructions.items];
    return offset ? dag_slot(builder->dag, frame->slot, offset) : NO_NODE;
}

void leave_shadow_frame(const Builder *builder) {
    Dag *dag = builder->dag;
    Access link = word_at(dag, dag_slot(dag, builder->shadow_frame->slot, 0));
    dag_store(dag, chain_head(dag), dag_load(dag, dag->pointer_type, link));
}

void unwind_through_shadow_frame(Builder *builder) {
    Dag *dag = builder->dag;
    ShadowFrame *frame = builder->shadow_frame;
    if (frame->cleanup == NO_BLOCK)
        frame->cleanup = dag_new_block(dag);
    BlockId next = dag_new_block(dag);
    dag_jump(dag, next, NULL, 0);
    dag_add_edge(dag, frame->cleanup, EDGE_UNWIND, 1e-5F);
    dag_begin_block(dag, next);
}

// The landing pad that unlinks the frame when an exception passes through, and then resumes.
void build_shadow_frame_cleanup(Builder *builder) {
    static const LandingPad only_cleans_up = {.is_cleanup = true};
    Dag *dag = builder->dag;
    BlockId id = builder->shadow_frame->cleanup;
    if (id == NO_BLOCK)
        return;
    dag_begin_block(dag, id);
    dag->graph.blocks.items[id].landing_pad = &only_cleans_up;
    dag->graph.blocks.items[id].is_cold = true;
    NodeId exception = dag_incoming(dag, dag->pointer_type, dag->abi->exception_pointer);
    leave_shadow_frame(builder);
    dag_library_call(dag, (LibraryCall){.name = "_Unwind_Resume",
                                        .arguments = &exception,
                                        .argument_count = 1,
                                        .may_unwind = true});
    dag_add(dag, (Node){.opcode = OP_UNREACHABLE});
}

// ---- The intrinsics. No collector that iselc knows has a barrier. ----

NodeId intrinsic_gc_root(const IntrinsicCall *call) {
    if (!call->builder->shadow_frame)
        dag_unsupported(call->dag, "gcroot with any collector but \"shadow-stack\"");
    return NO_NODE;
}

NodeId intrinsic_gc_read(const IntrinsicCall *call) {
    return dag_load(call->dag, call->type, word_at(call->dag, call->arguments[1]));
}

NodeId intrinsic_gc_write(const IntrinsicCall *call) {
    dag_store(call->dag, word_at(call->dag, call->arguments[2]), call->arguments[0]);
    return NO_NODE;
}
