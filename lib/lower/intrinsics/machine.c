// Intrinsics that reach the state of the machine, mostly through the target's snippets of assembly.
#include <ctype.h>

#include "lower/asm/constraints.h"
#include "lower/asm/inline_asm.h"
#include "lower/function/instrumentation.h"
#include "lower/helpers/block_memory.h"
#include "lower/helpers/call.h"
#include "lower/helpers/stack_pointer.h"
#include "lower/helpers/target_nodes.h"
#include "lower/intrinsics/intrinsics.h"
#include "machine/hardening.h"
#include "machine/sleds.h"
#include "target/snippets.h"
#include "target/subtarget.h"

enum {
    MOST_SNIPPET_INPUTS = 3,
    MOST_SNIPPET_OUTPUTS = 2,
    LARGEST_ENVIRONMENT = 32, // the bytes of any target's fenv_t or femode_t
    LIBGCC_TRAMPOLINE_SIZE = 48,
};

static const Snippets *snippets_of(const IntrinsicCall *call) {
    return call->dag->isa->snippets;
}

// ---- Snippets ----

static AsmPlan plan_snippet(Dag *dag, Snippet snippet, const NodeId *inputs) {
    InlineAsm *assembly = arena_new(dag->arena, InlineAsm, 1);
    *assembly = (InlineAsm){text_from(snippet.sequence ? "" : snippet.text),
                            text_from(snippet.constraints), .has_side_effects = true};
    const Type word = {.kind = TYPE_INTEGER, .bits = vt_width(dag->pointer_type)};
    const Type outputs = {.kind = TYPE_STRUCT,
                          .members = (const Type *[MOST_SNIPPET_OUTPUTS]){&word, &word}};
    const CallSite call = {.function_type = &(const Type){.element = &outputs},
                           .argument_attributes =
                               (const ParameterAttributes[MOST_SNIPPET_INPUTS]){{0}}};
    AsmPlan plan = plan_inline_asm(dag, assembly, &call, inputs);
    plan.statement->sequence = snippet.sequence;
    return plan;
}

// Gives the result the type of the intrinsic's.
static NodeId run_plan(const IntrinsicCall *call, const AsmPlan *plan) {
    NodeId results[MOST_SNIPPET_OUTPUTS];
    dag_planned_asm(call->dag, plan, results);
    return call->type ? dag_resize(call->dag, OP_ZEXT, call->type, results[0]) : NO_NODE;
}

// `input` may be NO_NODE.
static NodeId run_snippet(const IntrinsicCall *call, Snippet snippet, NodeId input) {
    AsmPlan plan = plan_snippet(call->dag, snippet, &input);
    return run_plan(call, &plan);
}

// No value stays in a register across it, and the prologue saves all that it must preserve.
static NodeId run_clobbering_snippet(const IntrinsicCall *call, Snippet snippet, NodeId input) {
    MachineFunction *machine = call->dag->machine;
    machine->frame.has_calls = machine->frame.keeps_frame_pointer = true;
    AsmPlan plan = plan_snippet(call->dag, snippet, &input);
    UnitSet units = units_union(plan.statement->clobbers, units_lost_by_longjmp(machine));
    array_for_each (operand, &plan.statement->operands)
        units = units_without(units, asm_fixed_units(machine, operand));
    plan.statement->clobbers = units;
    return run_plan(call, &plan);
}

// A metadata argument that is to become part of a snippet. It may end with a zero byte.
static Text plain_name(const IntrinsicCall *call, bool may_have_fields) {
    Text name = intrinsic_string(call, 0);
    name.length -= name.length && !name.bytes[name.length - 1];
    may_have_fields &= name.length && memchr(name.bytes, ':', name.length);
    bool is_plain = name.length > 0 && (may_have_fields || !isdigit((unsigned char)name.bytes[0]));
    for (uint32_t i = 0; i < name.length; i++) {
        unsigned char letter = (unsigned char)name.bytes[i];
        is_plain &=
            isalnum(letter) || letter == '_' || letter == '.' || (letter == ':' && may_have_fields);
    }
    if (!is_plain)
        intrinsic_reject_string(call, 0, "something spelt with letters, digits, '_' and '.'");
    return name;
}

static char *text_around(const IntrinsicCall *call, const char *before, Text name,
                         const char *after) {
    Buffer text = {.arena = call->dag->arena};
    buffer_format(&text, "%s%.*s%s", before, TEXT_ARGUMENTS(name), after);
    buffer_terminated(&text);
    return text.bytes;
}

NodeId intrinsic_empty_relocation(const IntrinsicCall *call) {
    if (writes_coff(call->dag->machine->compilation))
        dag_unsupported(call->dag, "llvm.reloc.none in COFF");
    Text name = plain_name(call, false);
    Snippet snippet = {text_around(call, ".reloc ., BFD_RELOC_NONE, ", name, ""),
                       .constraints = ""};
    AsmPlan plan = plan_snippet(call->dag, snippet, NULL);
    plan.statement->symbol =
        machine_external_symbol(call->dag->machine, text_around(call, "", name, ""));
    return run_plan(call, &plan);
}

NodeId intrinsic_trace_event(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    Snippet sled = call->variant == SLED_CUSTOM_EVENT ? snippets_of(call)->custom_event
                                                      : snippets_of(call)->typed_event;
    if (!sled.constraints)
        return NO_NODE;
    NodeId inputs[MOST_SNIPPET_INPUTS];
    for (uint32_t i = 0; i < call->argument_count; i++)
        inputs[i] = dag_resize(dag, OP_ZEXT, dag->pointer_type, call->arguments[i]);
    dag->machine->frame.has_calls = true;
    AsmPlan plan = plan_snippet(dag, sled, inputs);
    plan.statement->symbol = machine_new_sled(dag->machine, call->variant);
    UnitSet clobbers = *dag->abi->call_clobbers(CONVENTION_C);
    plan.statement->clobbers =
        dag->has_scalable ? units_union(clobbers, *dag->abi->scalable->predicates) : clobbers;
    return run_plan(call, &plan);
}

// ---- Registers ----

NodeId intrinsic_thread_pointer(const IntrinsicCall *call) {
    return call->dag->target->platform->read_thread_pointer(call->dag);
}

NodeId intrinsic_read_counter(const IntrinsicCall *call) {
    Snippet snippet = call->variant == COUNTER_STEADY ? snippets_of(call)->steady_counter
                                                      : snippets_of(call)->cycle_counter;
    return snippet.constraints ? run_snippet(call, snippet, NO_NODE)
                               : dag_constant(call->dag, call->type, 0);
}

static const char *register_constraint(const IntrinsicCall *call) {
    return text_around(call, "{", plain_name(call, true), "}");
}

// Only a register that the allocator leaves alone holds anything that the program can know. Gives
// NO_REGISTER if the name is not in the target's tables.
static Register named_register(const IntrinsicCall *call) {
    MachineFunction *machine = call->dag->machine;
    const Target *target = call->dag->target;
    AsmConstraint constraint;
    if (!asm_classify(machine, text_from(register_constraint(call)), call->dag->pointer_type,
                      &constraint) ||
        constraint.kind != ASM_REGISTER)
        return NO_REGISTER;
    if (constraint.reg == target->abi->frame->frame_pointer)
        machine->frame.keeps_frame_pointer = true;
    else if (constraint.reg != target->abi->frame->stack_pointer &&
             !machine_is_reserved(machine, constraint.reg) &&
             !units_overlap(machine_units(machine, constraint.reg),
                            machine->global->subtarget->reserved))
        dag_unsupported(call->dag, "naming a register that no feature reserves");
    return constraint.reg;
}

// A sequence takes the register's number as its last input, which this adds.
static Snippet choose_system_snippet(const IntrinsicCall *call, const SystemAccess *access,
                                     NodeId *inputs) {
    static const char *const constraints[2][2] = {{"=r,~{memory}", "=r,=r,~{memory}"},
                                                  {"r,~{memory}", "r,r,~{memory}"}};
    const Snippets *snippets = snippets_of(call);
    int64_t number = 0;
    MachineOpcode sequence = snippets->choose_system_access && access->word_count == 1
                                 ? snippets->choose_system_access(access, &number)
                                 : 0;
    if (sequence) {
        inputs[access->writes] = dag_constant(call->dag, call->dag->pointer_type, number);
        return (Snippet){.constraints = access->writes ? "r,i,~{memory}" : "=r,i,~{memory}",
                         .sequence = sequence};
    }
    Buffer text = {.arena = call->dag->arena};
    if (!snippets->spell_system_access || access->word_count > MOST_SNIPPET_OUTPUTS ||
        !snippets->spell_system_access(&text, access))
        intrinsic_reject_string(call, 0, "a register of its width");
    return (Snippet){buffer_terminated(&text),
                     .constraints = constraints[access->writes][access->word_count - 1]};
}

// Writes `value` to the system register that the call names, or reads it if `value` is NO_NODE.
static NodeId access_system_register(const IntrinsicCall *call, NodeId value) {
    Dag *dag = call->dag;
    unsigned word = vt_width(dag->pointer_type);
    ValueType type = value ? dag_type(dag, value) : call->type;
    char *name = text_around(call, "", plain_name(call, true), "");
    for (char *letter = name; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    SystemAccess access = {name, (unsigned)divide_rounding_up(vt_width(type), word),
                           value != NO_NODE, dag_is(dag, value, OP_CONST),
                           dag_at(dag, value)->value};
    NodeId words[MOST_SNIPPET_OUTPUTS] = {NO_NODE};
    Snippet snippet = choose_system_snippet(call, &access, words);
    for (unsigned i = 0; value && i < access.word_count; i++)
        words[i] = dag_extract_bits(dag, value, i * word, word);
    AsmPlan plan = plan_snippet(dag, snippet, words);
    dag_planned_asm(dag, &plan, words);
    if (value)
        return NO_NODE;
    return dag_resize(dag, OP_ZEXT, type,
                      words[1] ? dag_concatenate(dag, words[0], words[1]) : words[0]);
}

NodeId intrinsic_read_register(const IntrinsicCall *call) {
    Register reg = named_register(call);
    if (reg == NO_REGISTER)
        return access_system_register(call, NO_NODE);
    return dag_resize(call->dag, OP_ZEXT, call->type, dag_read_register(call->dag, reg));
}

NodeId intrinsic_write_register(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    Register reg = named_register(call);
    if (reg == NO_REGISTER)
        return access_system_register(call, call->arguments[1]);
    NodeId value = dag_resize(dag, OP_ZEXT, dag->pointer_type, call->arguments[1]);
    if (reg != dag->abi->frame->stack_pointer)
        return run_snippet(call, (Snippet){"", .constraints = register_constraint(call)}, value);
    if (dag_is_stack_pointer(dag, value))
        return NO_NODE;
    IntrinsicCall restore = *call;
    restore.arguments = &value;
    return intrinsic_stack_restore(&restore);
}

// ---- The floating-point environment ----

enum { TIES_AWAY = 4 }; // its code too, on a processor that has this fifth mode

// Entry `index` of a table of four-bit entries.
static NodeId look_up(Dag *dag, unsigned table, NodeId index) {
    NodeId entry = dag_binary(dag, OP_LSHR, dag_constant(dag, VT_I32, table),
                              dag_binary_constant(dag, OP_SHL, index, 2));
    return dag_binary_constant(dag, OP_AND, entry, 15);
}

NodeId intrinsic_get_rounding(const IntrinsicCall *call) {
    unsigned modes = TIES_AWAY << 4 * TIES_AWAY;
    for (unsigned mode = 0; mode < 4; mode++)
        modes |= mode << 4 * snippets_of(call)->rounding_codes[mode];
    return look_up(call->dag, modes, run_snippet(call, snippets_of(call)->get_rounding, NO_NODE));
}

NodeId intrinsic_set_rounding(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    bool has_fifth = snippets_of(call)->rounds_ties_away;
    if (dag_is(dag, call->arguments[0], OP_CONST) &&
        intrinsic_literal(call, 0) >= (has_fifth ? 5U : 4U))
        dag_unsupported(dag, "this rounding mode");
    unsigned codes = has_fifth ? TIES_AWAY << 4 * TIES_AWAY : 0;
    for (unsigned mode = 0; mode < 4; mode++)
        codes |= (unsigned)snippets_of(call)->rounding_codes[mode] << 4 * mode;
    NodeId code = look_up(dag, codes, call->arguments[0]);
    return run_snippet(call, snippets_of(call)->set_rounding,
                       dag_resize(dag, OP_ZEXT, dag->pointer_type, code));
}

// The integer that the IR uses may be larger or smaller than libm's structure.
static Access fetch_state(const IntrinsicCall *call, ValueType type) {
    Dag *dag = call->dag;
    unsigned size = MAX(vt_bytes(type), LARGEST_ENVIRONMENT);
    Access state = intrinsic_scratch(call, size);
    dag_fill_memory(dag, state, dag_constant(dag, VT_I8, 0),
                    dag_constant(dag, dag->pointer_type, size), INLINE_IF_SHORT);
    dag_call_routine(dag, call->variant == STATE_MODE ? "fegetmode" : "fegetenv", VT_VOID,
                     state.address);
    return state;
}

static NodeId install_state(const IntrinsicCall *call, NodeId address) {
    return dag_call_routine(call->dag, call->variant == STATE_MODE ? "fesetmode" : "fesetenv",
                            VT_VOID, address);
}

NodeId intrinsic_get_float_state(const IntrinsicCall *call) {
    return dag_load(call->dag, call->type, fetch_state(call, call->type));
}

NodeId intrinsic_set_float_state(const IntrinsicCall *call) {
    Access state = fetch_state(call, dag_type(call->dag, call->arguments[0]));
    dag_store(call->dag, state, call->arguments[0]);
    return install_state(call, state.address);
}

NodeId intrinsic_reset_float_state(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    const Platform *platform = call->dag->target->platform;
    const char *name =
        call->variant == STATE_MODE ? platform->default_mode : platform->default_environment;
    return install_state(call, name
                                   ? dag_symbol(dag, machine_external_symbol(dag->machine, name), 0)
                                   : dag_constant(dag, dag->pointer_type, -1));
}

// ---- Jumps ----

// A jump out of several frames must drop their return addresses from a shadow stack too. The buffer
// has no word for the pointer of a shadow call stack.
static void follow_shadow_stack(const IntrinsicCall *call, Snippet snippet) {
    if (machine_hardening(call->dag->machine)->has_shadow_call_stack)
        dag_unsupported(call->dag, "this intrinsic with shadowcallstack");
    if (!machine_hardening(call->dag->machine)->has_shadow_stack)
        return;
    if (!snippet.constraints)
        dag_unsupported(call->dag, "this intrinsic beside a shadow stack of the processor's");
    run_snippet(call, snippet, call->arguments[0]);
}

NodeId dag_prepare_jump_buffer(Dag *dag, NodeId buffer) {
    IntrinsicCall call = {.dag = dag, .arguments = &buffer};
    follow_shadow_stack(&call, snippets_of(&call)->note_shadow_stack);
    call.type = VT_I32;
    return run_clobbering_snippet(&call, snippets_of(&call)->set_jump, buffer);
}

NodeId intrinsic_set_jump(const IntrinsicCall *call) {
    call->dag->machine->frame.returns_twice = true;
    return dag_prepare_jump_buffer(call->dag, call->arguments[0]);
}

static Snippet choose_long_jump(const Snippets *snippets, FeatureSet features) {
    for (size_t i = 0; i < COUNT_OF(snippets->hardened_long_jumps); i++)
        if (snippets->hardened_long_jumps[i].features & features)
            return snippets->hardened_long_jumps[i].snippet;
    return snippets->long_jump;
}

NodeId intrinsic_long_jump(const IntrinsicCall *call) {
    follow_shadow_stack(call, snippets_of(call)->pop_shadow_stack);
    Snippet jump = choose_long_jump(snippets_of(call), call->dag->machine->features);
    return run_snippet(call, jump, call->arguments[0]);
}

NodeId intrinsic_save_all_registers(const IntrinsicCall *call) {
    return run_clobbering_snippet(call, (Snippet){"", .constraints = ""}, NO_NODE);
}

// The unwinder writes the handler's registers where this function's unwind table says that its own
// are saved. The two that bring a landing pad its exception also hold results, so the epilogue must
// leave them alone. They get a slot of their own, which only this exit reads.
NodeId intrinsic_return_to_handler(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    intrinsic_save_all_registers(call);
    Frame *frame = &dag->machine->frame;
    uint32_t word = vt_bytes(dag->pointer_type);
    if (!frame->returns_to_handler)
        frame->handler_slot = frame_add_slot(dag->machine, 2 * (uint64_t)word, word);
    frame->returns_to_handler = true;

    Access values = access_aligned(dag_slot(dag, frame->handler_slot, 0), word);
    values.flags = NODE_VOLATILE;
    NodeId exception = dag_load(dag, dag->pointer_type, values);
    NodeId selector = dag_load(dag, dag->pointer_type, dag_access_at(dag, values, word));
    NodeId offset = dag_resize(dag, OP_SEXT, dag->pointer_type, call->arguments[0]);
    dag_add(dag, (Node){.opcode = OP_RETURN_TO_HANDLER,
                        .operands = {offset, call->arguments[1], exception, selector}});
    call->builder->block_has_ended = true;
    return NO_NODE;
}

// The variant is the operation. Only llvm.ubsantrap has an argument, the kind of its check.
NodeId intrinsic_trap(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    const Text *handler = attributes_find(call->instruction->call->attributes, "trap-func-name");
    NodeId code = call->argument_count
                      ? dag_constant(dag, VT_I32, intrinsic_literal(call, 0) & 0xff)
                      : NO_NODE;
    MachineOpcode coded_trap = code ? find_own_instruction(dag, "coded_trap", VT_VOID) : 0;
    if (handler && handler->length)
        dag_call_named_routine(dag, *handler, &code, call->argument_count);
    else if (coded_trap)
        dag_instruction(dag, coded_trap, VT_VOID, &code, 1);
    else
        dag_add(dag, (Node){.opcode = (uint8_t)call->variant});
    keep_apart(call->builder, call->instruction);
    return NO_NODE;
}

NodeId intrinsic_loop_if(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    BlockId loop = dag_new_block(dag);
    BlockId done = dag_new_block(dag);
    dag_branch(dag, call->arguments[0], loop, done, 0);
    dag_begin_block(dag, loop);
    dag_jump(dag, loop, NULL, 0);
    dag_begin_block(dag, done);
    return NO_NODE;
}

// ---- Writing code ----

static NodeId clear_cache(Dag *dag, NodeId start, NodeId end) {
    const char *own = dag->target->platform->flush_instructions;
    return own ? dag_call_routine(dag, own, VT_VOID, start, end,
                                  dag_constant(dag, dag->pointer_type, 0))
               : dag_call_routine(dag, "__clear_cache", VT_VOID, start, end);
}

NodeId intrinsic_clear_cache(const IntrinsicCall *call) {
    return clear_cache(call->dag, call->arguments[0], call->arguments[1]);
}

NodeId intrinsic_write_trampoline(const IntrinsicCall *call) {
    Dag *dag = call->dag;
    const Trampoline *trampoline = &snippets_of(call)->trampoline;
    NodeId function = call->arguments[1], chain = call->arguments[2];
    Access start = access_aligned(call->arguments[0], 1);
    dag->machine->writes_trampolines = true;
    if (!trampoline->code.length)
        return dag_call_routine(dag, "__trampoline_setup", VT_VOID, start.address,
                                dag_constant(dag, VT_I32, LIBGCC_TRAMPOLINE_SIZE), function, chain);
    for (uint32_t at = 0; at < trampoline->code.length; at++)
        dag_store(dag, dag_access_at(dag, start, at),
                  dag_constant(dag, VT_I8, trampoline->code.bytes[at]));
    dag_store(dag, dag_access_at(dag, start, trampoline->function_offset), function);
    dag_store(dag, dag_access_at(dag, start, trampoline->chain_offset), chain);
    return clear_cache(dag, start.address,
                       dag_access_at(dag, start, trampoline->code.length).address);
}
