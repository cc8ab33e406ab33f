// Which calls can be inlined, and which are worth it.
//
// A call is inlined if its callee is small, counting only the code that its constant arguments
// leave reachable, or if it is the last use of a function that nothing else can see. The sizes here
// are those of size_of_instruction. They bound what one call can add, and Program.budget bounds the
// sum, so that the time and the code both grow linearly on any call graph.
#include "ir/collectors.h"
#include "optimize/fold.h"
#include "optimize/inline.h"
#include "support/limits.h"
#include "target/subtarget.h"
#include "target/symbols.h"

enum {
    USUAL_THRESHOLD = 50,
    HINTED_THRESHOLD = 75,
    SIZE_THRESHOLD = 10, // under optsize, and for a call that is cold
    LAST_CALL_THRESHOLD = 1500,
    MOST_SAVED_BY_ARGUMENTS = 6,  // a callee more than this many times too large is not looked into
    LARGEST_CALLER = 8000,        // that takes more than the calls which cost nothing
    LARGEST_INLINED_FRAME = 4096, // in bytes: it could overflow the stack of a recursive caller
};

// ---- What can be inlined ----

// These mean something else in another function's frame, or to its collector.
static bool ties_to_frame(Intrinsic intrinsic) {
    switch (intrinsic) {
    case INTRINSIC_VA_START:
    case INTRINSIC_LOCALESCAPE:
    case INTRINSIC_LOCALADDRESS:
    case INTRINSIC_ADDRESSOFRETURNADDRESS:
    case INTRINSIC_SPONENTRY:
    case INTRINSIC_STACKPROTECTOR:
    case INTRINSIC_EH_RETURN:
    case INTRINSIC_EH_UNWIND_INIT:
    case INTRINSIC_EH_DWARF_CFA:
    case INTRINSIC_EXPERIMENTAL_DEOPTIMIZE:
    case INTRINSIC_GCROOT: return true;
    default: return false;
    }
}

// An f128 may travel in a vector register.
static void note_passed_values(const Function *function, const Instruction *call,
                               Summary *summary) {
    for (uint32_t i = 0; i < call->operand_count; i++) {
        const Type *type =
            i ? value_type(function, instruction_operands(function, call)[i]) : call->type;
        summary->passes_floats |= type_is_floating(type);
        summary->passes_vectors |=
            type->kind == TYPE_VECTOR || type->kind == TYPE_FP128 || type_is_aggregate(type);
    }
}

// Whether the intrinsic's operands or result are those of a real call.
static bool wraps_call(Intrinsic intrinsic) {
    return intrinsic >= INTRINSIC_EXPERIMENTAL_PATCHPOINT &&
           intrinsic <= INTRINSIC_EXPERIMENTAL_GC_RESULT;
}

// Deoptimisation state describes one frame, so it cannot be moved into another as it stands.
static bool summarize_call(const Function *function, const Instruction *call, Summary *summary) {
    const Global *callee = direct_callee(function, instruction_operands(function, call)[0]);
    Intrinsic intrinsic = callee ? callee->intrinsic : INTRINSIC_NONE;
    if (!intrinsic || wraps_call(intrinsic))
        note_passed_values(function, call, summary);
    bool looks_at_frames =
        intrinsic == INTRINSIC_RETURNADDRESS || intrinsic == INTRINSIC_FRAMEADDRESS;
    uint32_t hints = call->call->attributes->hints | (callee ? callee->attributes->hints : 0);
    return !ties_to_frame(intrinsic) && !(hints & HINT_NO_DUPLICATE) &&
           !call_find_bundle(call->call, "deopt") &&
           (!looks_at_frames || (function->global->attributes->hints & HINT_ALWAYS_INLINE)) &&
           !(call->call->tail == TAIL_REQUIRED && function->global->value_type->is_variadic);
}

void summarize_for_inlining(const Program *program, Summary *summary) {
    const Function *function = summary->function;
    const Global *global = function->global;
    bool can = has_known_body(program->module, global) && can_optimize(function, program->arena);
    summary->size = function->instructions.count / 8;
    array_for_each (block, &function->blocks)
        can &= !block->is_address_taken;
    array_for_each (instruction, &function->instructions) {
        summary->size += size_of_instruction(function, instruction);
        if (ir_opcode_is_call(instruction->opcode))
            can &= summarize_call(function, instruction, summary);
        can &= instruction->opcode != IR_INDIRECTBR;
    }
    summary->can_be_inlined = can;
}

static bool has_float_registers(const TargetTables *tables, const Subtarget *subtarget) {
    for (unsigned i = 0; i < subtarget->type_count; i++)
        if (tables->types[i].type == VT_F32 && !(tables->types[i].needs & ~subtarget->features))
            return true;
    return false;
}

// The caller's code must be allowed all that the callee's is, and the callee's own calls must pass
// their values as they did.
static bool features_allow(const Optimizer *optimizer, const Summary *summary) {
    const Subtarget *outer = optimizer->editor->function->global->subtarget,
                    *inner = summary->function->global->subtarget;
    if (outer == inner)
        return true;
    for (size_t i = 0; i < COUNT_OF(inner->unused_features); i++)
        if (inner->unused_features[i] & ~outer->unused_features[i])
            return false;
    bool abi_may_differ =
        summary->passes_vectors ||
        (summary->passes_floats &&
         !has_float_registers(optimizer->compilation->target->isa->tables, inner));
    return !(inner->features & ~outer->features) &&
           (inner->features == outer->features || !abi_may_differ) &&
           !units_overlap(units_without(outer->absent, inner->absent), outer->absent) &&
           memcmp(&outer->reserved, &inner->reserved, sizeof outer->reserved) == 0;
}

// Whatever the callee asks of its code must be asked of the caller's too, or it would be dropped.
static bool requests_agree(const FunctionAttributes *caller, const FunctionAttributes *callee) {
    static const char harmless[] =
        "min-legal-vector-width,stack-protector-buffer-size,tune-cpu,no-trapping-math,"
        "alloc-family,approx-func-fp-math,no-infs-fp-math,no-nans-fp-math,"
        "no-signed-zeros-fp-math,unsafe-fp-math";
    const uint32_t requests = FUNCTION_NO_RED_ZONE | FUNCTION_NO_BUILTIN |
                              FUNCTION_NO_IMPLICIT_FLOAT | FUNCTION_NO_JUMP_TABLES;
    if (caller == callee)
        return true;
    for (uint32_t i = 0; i < callee->string_count; i++) {
        StringAttribute wanted = callee->strings[i];
        uint32_t at = 0;
        while (at < caller->string_count && !(text_equal(caller->strings[at].key, wanted.key) &&
                                              text_equal(caller->strings[at].value, wanted.value)))
            at++;
        if (at == caller->string_count && text_index_in(wanted.key, harmless, ',') < 0)
            return false;
    }
    return !(callee->flags & ~caller->flags & requests) &&
           ((caller->flags & ANY_STACK_PROTECTOR) || !(callee->flags & ANY_STACK_PROTECTOR)) &&
           callee->stack_alignment <= caller->stack_alignment &&
           !(callee->hints & ~caller->hints & HINT_NULL_IS_VALID);
}

static bool has_instruction(const Function *function, IrOpcode opcode, const Type *unless_of_type) {
    array_for_each (instruction, &function->instructions)
        if (instruction->opcode == opcode && instruction->type != unless_of_type)
            return true;
    return false;
}

// The callee's landing pads must work under the caller's personality, and join the invoke's pad.
static bool unwinding_agrees(const Editor *editor, ValueId call, const Function *callee) {
    const Constant *outer = editor->function->global->personality,
                   *inner = callee->global->personality;
    if (outer && inner && !constant_equal(outer, inner))
        return false;
    if (!edit_is(editor, call, IR_INVOKE))
        return true;
    const Type *type = edit_type(
        editor,
        edit_first_non_phi(editor, edit_successor(editor, edit_link(editor, call)->block, 1)));
    array_for_each (instruction, &callee->instructions) {
        if (instruction->opcode == IR_RESUME &&
            value_type(callee, instruction_operands(callee, instruction)[0]) != type)
            return false;
        if (instruction->opcode == IR_CALL && instruction->type->kind == TYPE_TOKEN)
            return false;
    }
    return type->kind != TYPE_TOKEN && !has_instruction(callee, IR_LANDINGPAD, type);
}

// A guaranteed tail call takes no stack, and the calls in its copy would.
static bool is_guaranteed_tail_call(const CallSite *site) {
    return site->tail == TAIL_REQUIRED ||
           (site->tail == TAIL_ALLOWED &&
            (site->convention == CONVENTION_TAIL || site->convention == CONVENTION_SWIFT_TAIL ||
             site->convention == CONVENTION_GHC));
}

static bool makes_calls(const Function *function) {
    array_for_each (instruction, &function->instructions) {
        const Global *callee =
            ir_opcode_is_call(instruction->opcode)
                ? direct_callee(function, instruction_operands(function, instruction)[0])
                : NULL;
        if (ir_opcode_is_call(instruction->opcode) && !(callee && callee->intrinsic))
            return true;
    }
    return false;
}

// The call must be as the callee expects it, and have no meaning beyond running it.
static bool site_agrees(const CallSite *site, const Global *callee) {
    if (site->function_type != callee->value_type || site->convention != callee->convention ||
        site->bundle_count ||
        ((site->attributes->flags | callee->attributes->flags) & FUNCTION_NOT_TO_BE_CALLED))
        return false;
    for (uint32_t i = 0; i < callee->value_type->count; i++) {
        unsigned own = callee->parameter_attributes[i].flags,
                 given = site->argument_attributes[i].flags;
        if (((own ^ given) & PARAMETER_BY_VALUE) ||
            ((own & PARAMETER_BY_VALUE) && is_special_pointer(callee->value_type->members[i])) ||
            (own & (PARAMETER_SWIFT_ERROR | PARAMETER_SWIFT_ASYNC)))
            return false;
    }
    return true;
}

static bool can_inline(const Optimizer *optimizer, ValueId call, const Summary *summary) {
    const Editor *editor = optimizer->editor;
    const Global *caller = editor->function->global, *callee = summary->function->global;
    const CallSite *site = edit_at(editor, call)->call;
    return site_agrees(site, callee) && features_allow(optimizer, summary) &&
           !((caller->attributes->flags ^ callee->attributes->flags) & FUNCTION_STRICT_FP) &&
           (!callee->collector.length || text_equal(caller->collector, callee->collector)) &&
           (callee->collector.length || !caller->collector.length ||
            !makes_calls(summary->function)) &&
           !(is_guaranteed_tail_call(site) && makes_calls(summary->function)) &&
           unwinding_agrees(editor, call, summary->function);
}

// ---- What is worth it ----

typedef enum Knowledge { UNKNOWN, KNOWN_NUMBER, IN_CALLERS_LOCAL } Knowledge;

// The callee, as it would be with the arguments of one call.
typedef struct Estimate {
    const Function *function;
    uint8_t *knowledge; // of each value
    uint64_t *numbers;
    bool *is_reached; // of each block
} Estimate;

static bool is_known_number(const Estimate *estimate, ValueId value, uint64_t *number) {
    const Constant *constant = value_constant(estimate->function, value);
    if (constant ? constant->kind != CONSTANT_SCALAR || constant->type->bits > 64
                 : estimate->knowledge[value] != KNOWN_NUMBER)
        return false;
    *number = constant ? constant->bits : estimate->numbers[value];
    return true;
}

// An access to one of the caller's locals is free, since that may then be promoted.
static unsigned estimate_instruction(Estimate *estimate, ValueId id) {
    const Instruction *instruction = &estimate->function->instructions.items[id];
    const ValueId *operands = instruction_operands(estimate->function, instruction);
    unsigned size = size_of_instruction(estimate->function, instruction);
    if (instruction->opcode == IR_LOAD || instruction->opcode == IR_STORE ||
        instruction->opcode == IR_GETELEMENTPTR) {
        ValueId address = operands[instruction->opcode == IR_STORE];
        bool is_local =
            !value_is_constant(address) && estimate->knowledge[address] == IN_CALLERS_LOCAL;
        if (instruction->opcode != IR_GETELEMENTPTR)
            return is_local ? 0 : size;
        estimate->knowledge[id] = is_local && size == 0 ? IN_CALLERS_LOCAL : UNKNOWN;
    }
    uint64_t numbers[3] = {0};
    if (instruction->opcode > IR_SELECT)
        return size;
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (!is_known_number(estimate, operands[i], &numbers[i]))
            return size;
    if (!evaluate_instruction(estimate->function, instruction, numbers, &estimate->numbers[id]))
        return size;
    estimate->knowledge[id] = KNOWN_NUMBER;
    return 0;
}

// Marks the successors that the block may go to. Gives what its terminator costs.
static unsigned follow_edges(Estimate *estimate, const Block *block) {
    const Function *function = estimate->function;
    const Instruction *last = &function->instructions.items[block->end_instruction - 1];
    const ValueId *operands = instruction_operands(function, last);
    uint64_t number, other;
    uint32_t taken = NO_EDGE;
    if ((last->opcode == IR_BR || last->opcode == IR_SWITCH) && last->operand_count &&
        is_known_number(estimate, operands[0], &number)) {
        taken = last->opcode == IR_BR && number == 0;
        for (uint32_t edge = 1; edge < last->operand_count; edge++)
            taken =
                is_known_number(estimate, operands[edge], &other) && other == number ? edge : taken;
    }
    for (uint32_t edge = 0; edge < block->successor_count; edge++)
        estimate->is_reached[function->successors.items[block->first_successor + edge].block] |=
            taken == NO_EDGE || edge == taken;
    return taken == NO_EDGE ? size_of_instruction(function, last) : 0;
}

static uint32_t estimate_size(const Editor *editor, ValueId call, const Function *callee) {
    uint32_t count = callee->instructions.count, size = 0;
    Estimate estimate = {callee, arena_zeroed(editor->arena, uint8_t, count),
                         arena_new(editor->arena, uint64_t, count),
                         arena_zeroed(editor->arena, bool, callee->blocks.count)};
    for (ValueId parameter = 0; parameter < callee->global->value_type->count; parameter++) {
        ValueId argument = edit_operand(editor, call, 1 + parameter);
        if (is_number(editor, argument, &estimate.numbers[parameter]))
            estimate.knowledge[parameter] = KNOWN_NUMBER;
        else if (edit_is(editor,
                         edit_is(editor, argument, IR_GETELEMENTPTR)
                             ? edit_operand(editor, argument, 0)
                             : argument,
                         IR_ALLOCA))
            estimate.knowledge[parameter] = IN_CALLERS_LOCAL;
    }
    estimate.is_reached[0] = true;
    for (uint32_t position = 0; position < callee->flow.order_count; position++) {
        const Block *block = &callee->blocks.items[callee->flow.order[position]];
        if (!estimate.is_reached[callee->flow.order[position]])
            continue;
        for (ValueId id = block->first_instruction; id + 1 < block->end_instruction; id++)
            size += estimate_instruction(&estimate, id);
        size += follow_edges(&estimate, block);
    }
    return size;
}

// The path of an exception, or one that ends the program.
static bool is_cold_block(const Editor *editor, ValueId call) {
    BlockId block = edit_link(editor, call)->block;
    BlockId next = edit_is(editor, call, IR_INVOKE) ? edit_successor(editor, block, 0) : block;
    return edit_is(editor, edit_block(editor, next)->last, IR_UNREACHABLE) ||
           edit_is(editor, edit_first_non_phi(editor, block), IR_LANDINGPAD);
}

static uint32_t threshold_for(const Editor *editor, ValueId call, const Summary *summary) {
    const Global *callee = summary->function->global;
    uint32_t caller_flags = editor->function->global->attributes->flags;
    uint32_t threshold =
        callee->attributes->hints & HINT_INLINE ? HINTED_THRESHOLD : USUAL_THRESHOLD;
    if (caller_flags & FUNCTION_MINIMIZE_SIZE)
        return 0;
    if ((caller_flags & FUNCTION_OPTIMIZE_SIZE) || is_cold_block(editor, call) ||
        ((callee->attributes->flags | edit_at(editor, call)->call->attributes->flags) &
         FUNCTION_COLD))
        return SIZE_THRESHOLD;
    return summary->function->blocks.count == 1 ? threshold + threshold / 2 : threshold;
}

// In bytes. A dynamic alloca counts as too many.
static uint64_t frame_size(const Function *function) {
    uint64_t size = 0;
    for (ValueId id = 0; id < function->instructions.count && size <= LARGEST_INLINED_FRAME; id++) {
        const Instruction *instruction = &function->instructions.items[id];
        if (instruction->opcode == IR_ALLOCA)
            size += is_static_alloca(function, id)
                        ? MIN(instruction->element_type->size, UINT32_MAX) *
                              MIN(value_constant(function,
                                                 instruction_operands(function, instruction)[0])
                                      ->bits,
                                  UINT16_MAX)
                        : UINT32_MAX;
    }
    return size;
}

static bool is_worth_inlining(const Editor *editor, ValueId call, const Summary *summary,
                              uint32_t caller_size) {
    const Global *callee = summary->function->global;
    uint32_t saved = size_of_value(editor, call),
             threshold = threshold_for(editor, call, summary) + saved;
    bool is_last_call =
        summary->mentions == 0 && summary->calls_here == 1 && global_has_local_linkage(callee);
    if (summary->size >
            MAX(is_last_call ? LAST_CALL_THRESHOLD : 0, MOST_SAVED_BY_ARGUMENTS * threshold) ||
        frame_size(summary->function) > LARGEST_INLINED_FRAME ||
        !(is_last_call || summary->size <= threshold ||
          estimate_size(editor, call, summary->function) <= threshold))
        return false;
    if (summary->size <= saved || caller_size <= LARGEST_CALLER)
        return true;
    note_limit(LIMIT_INLINED_CALLER);
    return false;
}

const Function *choose_inlining(Optimizer *optimizer, ValueId call, uint32_t caller_size) {
    const Editor *editor = optimizer->editor;
    const Global *caller = editor->function->global,
                 *callee = direct_callee(editor->function, edit_operand(editor, call, 0));
    const Summary *summary =
        callee && !callee->intrinsic ? summary_of(optimizer->program, callee) : NULL;
    if (!summary || !summary->can_be_inlined)
        return NULL;
    uint32_t own_hints = edit_at(editor, call)->call->attributes->hints,
             hints = own_hints | callee->attributes->hints;
    bool must = (hints & HINT_ALWAYS_INLINE) && !(own_hints & HINT_NEVER_INLINE);
    if (!must && (optimizer->inlines_only_if_asked || (hints & HINT_NEVER_INLINE) ||
                  (callee->attributes->flags & (FUNCTION_OPTIMIZE_NONE | FUNCTION_STAYS_APART)) ||
                  !is_worth_inlining(editor, call, summary, caller_size) ||
                  !requests_agree(caller->attributes, callee->attributes)))
        return NULL;
    if (summary->function->instructions.count > optimizer->program->budget) {
        note_limit(LIMIT_INLINING);
        return NULL;
    }
    const Compilation *compilation = optimizer->compilation;
    if (gets_statepoints(compilation->options, caller) &&
        must_stay_without_safepoints(compilation->module, summary->function,
                                     edit_at(editor, call)->call))
        return NULL;
    return can_inline(optimizer, call, summary) ? summary->function : NULL;
}
