// Inlining: putting a copy of a callee's body in the place of a call.
//
// The call's block is cut in two. The first half jumps to the copy, and each `ret` jumps to the
// second, where a phi gathers the results. The callee has been optimised already, and what its
// arguments make possible is left to the passes that follow.
#include "optimize/inline.h"

ValueId inlined_value(Inliner *inliner, ValueId value) {
    if (!value_is_constant(value))
        return inliner->values[value];
    ValueId *known = &inliner->constants[value & ~CONSTANT_VALUE];
    if (*known == NO_VALUE)
        *known = edit_constant(inliner->editor, value_constant(inliner->callee, value));
    return *known;
}

bool is_static_alloca(const Function *function, ValueId id) {
    const Instruction *instruction = &function->instructions.items[id];
    const Constant *count =
        instruction->opcode == IR_ALLOCA
            ? value_constant(function, instruction_operands(function, instruction)[0])
            : NULL;
    return id < function->blocks.items[0].end_instruction && count &&
           count->kind == CONSTANT_SCALAR && count->type->bits <= 64;
}

// ---- The frame ----

// The first operand is left for the callee.
static ValueId emit_intrinsic(Inliner *inliner, ValueId before, OwnIntrinsic which,
                              ValueId *operands) {
    Editor *editor = inliner->editor;
    const Constant *address = own_intrinsic(inliner->optimizer->program, which);
    const Type *type = address->global->value_type;
    CallSite site = {type, address->global->attributes,
                     .argument_attributes = address->global->parameter_attributes,
                     .argument_count = (uint32_t)type->count};
    operands[0] = edit_constant(editor, address);
    return edit_emit_with(
        editor, before,
        (Instruction){type->element, .call = arena_copy(editor->lasting, CallSite, &site, 1),
                      .operand_count = 1 + site.argument_count, .opcode = IR_CALL},
        operands);
}

// The callee's own locals, which live from the call until it returns.
typedef struct InlinedFrame {
    IndexArray unmarked; // the allocas that have no lifetime markers yet
    ValueId saved_stack; // NO_VALUE unless it has dynamic allocas
} InlinedFrame;

static void move_to_entry(Editor *editor, ValueId alloca) {
    edit_at(editor, alloca)->debug_location = NO_POSITION;
    edit_insert_before(editor, alloca, edit_block(editor, 0)->first);
}

// The callee may write to its copy of a byval argument.
static ValueId copy_argument(Inliner *inliner, InlinedFrame *frame, ValueId argument,
                             const ParameterAttributes *attributes) {
    Editor *editor = inliner->editor;
    const Type *pointer = edit_type(editor, argument),
               *word = edit_integer_type(editor, pointer->bits);
    ValueId copy = edit_create(
        editor,
        (Instruction){pointer, .element_type = attributes->type, .operand_count = 1,
                      .location = edit_at(editor, inliner->call)->location, .opcode = IR_ALLOCA,
                      .alignment_log2 = (uint8_t)floor_log2(
                          MAX(attributes->alignment, attributes->type->alignment))},
        &(ValueId){edit_scalar(editor, word, 1)});
    move_to_entry(editor, copy);
    emit_intrinsic(inliner, inliner->call, OWN_LIFETIME_START, (ValueId[]){0, copy});
    emit_intrinsic(inliner, inliner->call, OWN_MEMCPY,
                   (ValueId[]){0, copy, argument, edit_scalar(editor, word, attributes->type->size),
                               edit_scalar(editor, edit_integer_type(editor, 1), 0)});
    array_push(editor->arena, &frame->unmarked, copy);
    return copy;
}

// Static allocas go to the caller's entry block, where they stay static even if the call is in a
// loop. Lifetime markers let them share their slots with those of other calls.
static InlinedFrame open_frame(Inliner *inliner) {
    Editor *editor = inliner->editor;
    const Function *callee = inliner->callee;
    InlinedFrame frame = {.saved_stack = NO_VALUE};
    bool *is_marked = arena_zeroed(editor->arena, bool, callee->instructions.count);
    array_for_each (instruction, &callee->instructions) {
        const ValueId *operands = instruction_operands(callee, instruction);
        const Global *called =
            instruction->opcode == IR_CALL ? direct_callee(callee, operands[0]) : NULL;
        if (called && marks_lifetime(called->intrinsic) && !value_is_constant(operands[1]))
            is_marked[operands[1]] = true;
    }
    for (ValueId id = 0; id < callee->instructions.count; id++) {
        Instruction instruction = callee->instructions.items[id];
        if (instruction.opcode == IR_PARAMETER) {
            const ParameterAttributes *attributes = &callee->global->parameter_attributes[id];
            ValueId argument = edit_operand(editor, inliner->call, 1 + id);
            inliner->values[id] = attributes->flags & PARAMETER_BY_VALUE
                                      ? copy_argument(inliner, &frame, argument, attributes)
                                      : argument;
        } else if (is_static_alloca(callee, id)) {
            ValueId copy = inliner->values[id] = edit_create(
                editor, instruction,
                &(ValueId){inlined_value(inliner, instruction_operands(callee, &instruction)[0])});
            move_to_entry(editor, copy);
            if (is_marked[id] || is_special_pointer(instruction.type))
                continue;
            emit_intrinsic(inliner, inliner->call, OWN_LIFETIME_START, (ValueId[]){0, copy});
            array_push(editor->arena, &frame.unmarked, copy);
        } else if (instruction.opcode == IR_ALLOCA && frame.saved_stack == NO_VALUE) {
            frame.saved_stack =
                emit_intrinsic(inliner, inliner->call, OWN_STACKSAVE, (ValueId[]){0});
        }
    }
    return frame;
}

static void close_frame(Inliner *inliner, const InlinedFrame *frame, ValueId before) {
    array_for_each (alloca, &frame->unmarked)
        emit_intrinsic(inliner, before, OWN_LIFETIME_END, (ValueId[]){0, *alloca});
    if (frame->saved_stack != NO_VALUE)
        emit_intrinsic(inliner, before, OWN_STACKRESTORE, (ValueId[]){0, frame->saved_stack});
}

// ---- The body ----

// `tail` promises that a call touches none of its function's allocas. In the copy, those include
// the caller's and the copies of byval arguments. So the promise holds only if the inlined call
// made it too, and has no such argument.
static bool keeps_tail_calls(const CallSite *inlined) {
    return inlined->tail != TAIL_NEVER && !copies_an_argument(inlined);
}

static const CallSite *copy_site(const Inliner *inliner, const CallSite *site) {
    const Editor *editor = inliner->editor;
    TailKind tail =
        site->tail != TAIL_NEVER && keeps_tail_calls(edit_at(editor, inliner->call)->call)
            ? TAIL_ALLOWED
            : TAIL_NEVER;
    if (site->tail == tail)
        return site;
    CallSite *copy = arena_copy(editor->lasting, CallSite, site, 1);
    copy->tail = tail;
    return copy;
}

// Makes the blocks and their instructions. The operands come later, since some refer ahead.
static void copy_instructions(Inliner *inliner) {
    Editor *editor = inliner->editor;
    const Function *callee = inliner->callee;
    array_for_each (block, &callee->blocks) {
        BlockId copy = edit_add_block(editor);
        edit_block(editor, copy)->weights = block->weights;
        for (ValueId id = block->first_instruction; id < block->end_instruction; id++) {
            Instruction instruction = callee->instructions.items[id];
            if (is_static_alloca(callee, id))
                continue;
            instruction.debug_location = inlined_position(inliner, instruction.debug_location);
            instruction.operand_count =
                instruction.opcode == IR_PHI ? 0 : instruction.operand_count;
            if (instruction.opcode == IR_CALL)
                instruction.call = copy_site(inliner, instruction.call);
            edit_append(editor, inliner->values[id] = edit_create(editor, instruction, NULL), copy);
        }
    }
}

static void copy_operands_and_edges(Inliner *inliner, BlockId id) {
    Editor *editor = inliner->editor;
    const Function *callee = inliner->callee;
    const Block *block = &callee->blocks.items[id];
    for (ValueId value = block->first_instruction; value < block->end_instruction; value++) {
        const Instruction *instruction = &callee->instructions.items[value];
        for (uint32_t i = 0; instruction->opcode != IR_PHI && i < instruction->operand_count; i++)
            edit_set_operand(editor, inliner->values[value], i,
                             inlined_value(inliner, instruction_operands(callee, instruction)[i]));
    }
    for (uint32_t i = 0; i < block->successor_count; i++) {
        Successor edge = callee->successors.items[block->first_successor + i];
        uint32_t index =
            edit_add_edge(editor, inliner->first_block + id, inliner->first_block + edge.block);
        for (ValueId phi = callee->blocks.items[edge.block].first_instruction;
             callee->instructions.items[phi].opcode == IR_PHI; phi++)
            edit_set_operand(
                editor, inliner->values[phi], index,
                inlined_value(
                    inliner,
                    instruction_operands(
                        callee, &callee->instructions.items[phi])[edge.predecessor_index]));
    }
}

// Gives the phi of the results, or NO_VALUE if the callee returns nothing.
static ValueId join_returns(Inliner *inliner, BlockId rest) {
    Editor *editor = inliner->editor;
    const Type *type = edit_type(editor, inliner->call);
    ValueId result = type->kind == TYPE_VOID ? NO_VALUE : edit_add_phi(editor, rest, type);
    for (BlockId block = inliner->first_block;
         block < inliner->first_block + inliner->callee->blocks.count; block++) {
        ValueId last = edit_block(editor, block)->last;
        if (!edit_is(editor, last, IR_RET))
            continue;
        uint32_t index = edit_add_edge(editor, block, rest);
        if (result != NO_VALUE)
            edit_set_operand(editor, result, index, edit_operand(editor, last, 0));
        edit_keep_edge(editor, block, 0);
    }
    return result;
}

// Gives the caller the callee's string attribute, unless it has its own.
static void inherit_string(FunctionAttributes *caller, const FunctionAttributes *callee,
                           const char *key, Arena *arena) {
    const Text *value = attributes_find(callee, key);
    if (!value || attributes_find(caller, key))
        return;
    StringAttribute *strings = arena_new(arena, StringAttribute, caller->string_count + 1);
    for (uint32_t i = 0; i < caller->string_count; i++)
        strings[i] = caller->strings[i];
    strings[caller->string_count++] = (StringAttribute){text_from(key), *value};
    caller->strings = strings;
}

// The caller takes on what the callee's code needs of the function that holds it. But a caller with
// no stack protector gets none, since it may be the very function that sets the guard's value.
static void inherit_requests(Program *program, const Global *caller, const Global *callee) {
    Global *global = program->module->globals.items[caller->number];
    if (!global->personality)
        global->personality = callee->personality;
    const FunctionAttributes *own = global->attributes, *wanted = callee->attributes;
    FunctionAttributes joined = *own;
    joined.flags |= wanted->flags & (FUNCTION_NO_JUMP_TABLES | FUNCTION_NO_IMPLICIT_FLOAT |
                                     (own->flags & ANY_STACK_PROTECTOR ? ANY_STACK_PROTECTOR : 0));
    joined.hints |= wanted->hints & HINT_NULL_IS_VALID;
    inherit_string(&joined, wanted, "probe-stack", program->arena);
    inherit_string(&joined, wanted, "stack-probe-size", program->arena);
    if (joined.flags != own->flags || joined.hints != own->hints || joined.strings != own->strings)
        global->attributes = arena_copy(program->arena, FunctionAttributes, &joined, 1);
}

static void inline_call(Optimizer *optimizer, ValueId call, const Function *callee) {
    Editor *editor = optimizer->editor;
    bool is_invoke = edit_is(editor, call, IR_INVOKE);
    BlockId head = edit_link(editor, call)->block;
    BlockId rest = is_invoke ? edit_split_edge(editor, head, 0)
                             : edit_split_block(editor, edit_link(editor, call)->next);
    Inliner inliner = {optimizer,
                       editor,
                       callee,
                       call,
                       arena_new(editor->arena, ValueId, callee->instructions.count),
                       arena_indices(editor->arena, callee->constants.count),
                       .first_block = editor->blocks.count};
    InlinedFrame frame = open_frame(&inliner);
    start_inlined_debug(&inliner);
    copy_instructions(&inliner);
    for (BlockId id = 0; id < callee->blocks.count; id++)
        copy_operands_and_edges(&inliner, id);
    copy_inlined_records(&inliner);
    close_frame(&inliner, &frame, edit_block(editor, rest)->first);
    ValueId result = join_returns(&inliner, rest);
    if (is_invoke) {
        forward_unwinding(&inliner, head);
        edit_append(editor, edit_create(editor, *edit_at(editor, call), NULL), head);
        edit_keep_edge(editor, head, 0);
    }
    edit_redirect_edge(editor, head, 0, inliner.first_block);
    if (result == NO_VALUE)
        edit_erase(editor, call);
    else
        edit_replace(editor, call, result);
    inherit_requests(optimizer->program, editor->function->global, callee->global);
}

// ---- The pass ----

// Inlining cuts the entry block at a call, so what must stay in that block moves to its start.
static void gather_frame(Editor *editor) {
    ValueId first_other = NO_VALUE;
    for_each_in_block (editor, id, 0) {
        bool belongs_to_frame =
            (edit_is(editor, id, IR_ALLOCA) && value_is_constant(edit_operand(editor, id, 0))) ||
            intrinsic_of(editor, id) == INTRINSIC_LOCALESCAPE;
        if (belongs_to_frame && first_other != NO_VALUE)
            edit_move_before(editor, id, first_other);
        else if (!belongs_to_frame && first_other == NO_VALUE)
            first_other = id;
    }
}

static Summary *summary_of_callee(const Optimizer *optimizer, ValueId id) {
    const Editor *editor = optimizer->editor;
    bool is_call = edit_is(editor, id, IR_CALL) || edit_is(editor, id, IR_INVOKE);
    const Global *callee =
        is_call ? direct_callee(editor->function, edit_operand(editor, id, 0)) : NULL;
    return callee && !callee->intrinsic ? summary_of(optimizer->program, callee) : NULL;
}

// The calls in a copy have had their chance in the callee, so they wait for another run. Each
// block's calls go from the last to the first, so that cutting the block moves each instruction
// only once.
bool inline_calls(Optimizer *optimizer) {
    Editor *editor = optimizer->editor;
    Program *program = optimizer->program;
    const FlowGraph *flow = edit_find_flow(editor);
    IndexArray calls = {0};
    uint32_t size = 0;
    for (uint32_t position = 0; position < flow->order_count; position++) {
        for_each_in_block (editor, id, flow->order[position]) {
            size += edit_is(editor, id, IR_PHI) ? 0 : size_of_value(editor, id);
            Summary *summary = summary_of_callee(optimizer, id);
            if (summary && summary->can_be_inlined) {
                summary->calls_here = 0;
                array_push(editor->arena, &calls, id);
            }
        }
    }
    array_for_each (call, &calls)
        summary_of_callee(optimizer, *call)->calls_here++;
    if (calls.count)
        gather_frame(editor);
    bool has_changed = false;
    while (calls.count) {
        ValueId call = array_pop(&calls);
        const Function *callee = choose_inlining(optimizer, call, size);
        if (!callee)
            continue;
        size += summary_of(program, callee->global)->size;
        program->budget -= callee->instructions.count;
        array_push(program->arena, &program->inlined, callee->global->number);
        inline_call(optimizer, call, callee);
        has_changed = true;
    }
    return has_changed;
}
