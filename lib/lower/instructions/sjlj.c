// SjLj exceptions need no unwind tables. A function that has an invoke keeps a *function context*
// in its frame, and links that into a list for as long as it runs. To throw, the runtime walks the
// list. Each context says which call its function is making, and the personality routine looks that
// number up in the exception table. The runtime then longjmps through the context's buffer.
//
// An invoke stays an invoke here, with its edge to the landing pad. Before the call, it stores the
// pad's number and the address at which that edge ends, so the longjmp is nothing but that edge.
// A longjmp restores only the stack and frame pointers. So an invoke counts as overwriting every
// other register (see call_clobbered_units), and the register allocator keeps in the frame whatever
// the pad needs.
#include "lower/instructions/sjlj.h"

#include "lower/helpers/call.h"
#include "lower/instructions/landing_pads.h"
#include "lower/intrinsics/intrinsics.h"
#include "machine/hardening.h"

// The words of libgcc's struct SjLj_Function_Context. Its buffer is that of llvm.eh.sjlj.setjmp.
typedef enum ContextWord {
    CONTEXT_LINK,
    CONTEXT_CALL_SITE, // an i32: a position in the table, from 1 up, or NO_LANDING_PAD
    CONTEXT_DATA,      // four words, which the personality routine fills
    CONTEXT_PERSONALITY = CONTEXT_DATA + 4,
    CONTEXT_TABLE,
    CONTEXT_BUFFER,
    CONTEXT_FRAME_POINTER = CONTEXT_BUFFER,
    CONTEXT_RESUMPTION,
    CONTEXT_STACK_POINTER,
    CONTEXT_WORD_COUNT = CONTEXT_BUFFER + 5
} ContextWord;

enum { NO_LANDING_PAD = -1 };

struct FunctionContext {
    SlotId slot;
    uint32_t *call_sites; // for each IR block that is a landing pad; 0 until an invoke names it
};

static Access context_word(const Builder *builder, unsigned word) {
    Dag *dag = builder->dag;
    unsigned size = vt_bytes(dag->pointer_type);
    NodeId address = dag_slot(dag, builder->function_context->slot, (int64_t)word * size);
    return (Access){address, floor_log2(size), NODE_VOLATILE};
}

static void store_word(const Builder *builder, ContextWord word, NodeId value) {
    dag_store(builder->dag, context_word(builder, word), value);
}

static void store_call_site(const Builder *builder, int64_t number) {
    store_word(builder, CONTEXT_CALL_SITE, dag_constant(builder->dag, VT_I32, number));
}

// ---- Entering and leaving ----

static bool has_invoke(const Function *function) {
    array_for_each (block, &function->blocks)
        if (function->instructions.items[block->end_instruction - 1].opcode == IR_INVOKE)
            return true;
    return false;
}

void register_function_context(Builder *builder) {
    Dag *dag = builder->dag;
    MachineFunction *machine = dag->machine;
    if (builder->shadow_frame)
        machine_unsupported(machine, "a gcroot under -exception-model=sjlj");
    if (!has_invoke(builder->function))
        return;
    if (machine_hardening(machine)->has_shadow_call_stack)
        machine_unsupported(machine, "an invoke with shadowcallstack under -exception-model=sjlj");
    if (module_flag(machine->compilation->module, "ptrauth-sign-personality"))
        machine_unsupported(machine, "a signed personality under -exception-model=sjlj");

    unsigned size = vt_bytes(dag->pointer_type);
    FunctionContext *context = builder->function_context =
        arena_new(dag->arena, FunctionContext, 1);
    context->slot = frame_add_slot(machine, (uint64_t)CONTEXT_WORD_COUNT * size, size);
    context->call_sites = arena_zeroed(dag->arena, uint32_t, builder->function->blocks.count);
    machine->sjlj_table = arena_zeroed(dag->arena, SjLjTable, 1);
    machine->sjlj_table->label = machine_new_label(machine);

    let_exceptions_pass(builder);
    store_word(builder, CONTEXT_PERSONALITY,
               dag_symbol(dag, &machine_personality(machine)->symbol, 0));
    store_word(builder, CONTEXT_TABLE, dag_symbol(dag, machine->sjlj_table->label, 0));
    store_word(builder, CONTEXT_FRAME_POINTER,
               dag_read_register(dag, dag->abi->frame->frame_pointer));
    dag_prepare_jump_buffer(dag, context_word(builder, CONTEXT_BUFFER).address);
    dag_call_routine(dag, "_Unwind_SjLj_Register", VT_VOID,
                     context_word(builder, CONTEXT_LINK).address);
}

void unregister_function_context(Builder *builder) {
    dag_call_routine(builder->dag, "_Unwind_SjLj_Unregister", VT_VOID,
                     context_word(builder, CONTEXT_LINK).address);
}

// ---- Calls ----

void let_exceptions_pass(Builder *builder) {
    store_call_site(builder, NO_LANDING_PAD);
}

// The table has one entry for each landing pad, which all the invokes that land there share.
static uint32_t call_site_of(Builder *builder, BlockId pad) {
    SjLjTable *table = builder->dag->machine->sjlj_table;
    uint32_t *number = &builder->function_context->call_sites[pad];
    if (!*number) {
        const Function *function = builder->function;
        const Instruction *first =
            &function->instructions.items[function->blocks.items[pad].first_instruction];
        while (first->opcode == IR_PHI)
            first++;
        array_push(builder->dag->arena, &table->pads, describe_landing_pad(builder, first));
        *number = table->pads.count;
    }
    return *number;
}

// Each invoke resumes in a block of its own, since the moves on its edge may be its own too. An
// alloca may have moved the stack pointer since the previous invoke.
Destination aim_exceptions(Builder *builder, Destination pad) {
    Dag *dag = builder->dag;
    uint32_t call_site = call_site_of(builder, pad.block);
    BlockId id = dag_new_block(dag);
    const Symbol *label = machine_new_label(dag->machine);
    DagBlock *resumption = &dag->graph.blocks.items[id];
    resumption->address_label = label;
    resumption->landing_pad = dag->machine->sjlj_table->pads.items[call_site - 1];
    resumption->is_cold = true;
    store_call_site(builder, call_site);
    store_word(builder, CONTEXT_RESUMPTION, dag_symbol(dag, label, 0));
    store_word(builder, CONTEXT_STACK_POINTER,
               dag_read_register(dag, dag->abi->frame->stack_pointer));
    return (Destination){id, 0, 0};
}

void build_resumption(Builder *builder, BlockId resumption, Destination pad) {
    dag_begin_block(builder->dag, resumption);
    build_jump(builder, pad);
}

NodeId load_landing_value(Builder *builder, uint32_t index) {
    return dag_load(builder->dag, builder->dag->pointer_type,
                    context_word(builder, CONTEXT_DATA + index));
}

// ---- The intrinsics with which LLVM builds a context ----

NodeId intrinsic_exception_table(const IntrinsicCall *call) {
    const MachineFunction *machine = call->dag->machine;
    if (!uses_sjlj(machine))
        dag_unsupported(call->dag, "llvm.eh.sjlj.lsda without -exception-model=sjlj");
    return machine->sjlj_table ? dag_symbol(call->dag, machine->sjlj_table->label, 0)
                               : dag_constant(call->dag, call->type, 0);
}

// The intrinsics by which IR sets up a function context itself. They concern only the function's
// invokes, so they do nothing if it has none.
NodeId intrinsic_own_context(const IntrinsicCall *call) {
    if (has_invoke(call->builder->function))
        dag_unsupported(call->dag, "a function context that the IR sets up for its own invokes");
    return NO_NODE;
}
