// The call graph, and the summaries of functions.
#include "optimize/program.h"

#include "optimize/alias.h"
#include "optimize/inline.h"
#include "target/symbols.h"

// Inlining may copy this many instructions for each that the module has, beyond a least number.
enum { COPIES_FOR_EACH_INSTRUCTION = 4, LEAST_COPIES = 100000 };

bool has_known_definition(const Module *module, const Global *global) {
    switch (global->linkage) {
    case LINKAGE_PRIVATE:
    case LINKAGE_INTERNAL:
    case LINKAGE_AVAILABLE_EXTERNALLY:
    case LINKAGE_LINK_ONCE_ODR:
    case LINKAGE_WEAK_ODR: return global->is_definition;
    case LINKAGE_EXTERNAL:
        return global->is_definition &&
               (global->is_dso_local || !module_flag(module, "SemanticInterposition"));
    default: return false;
    }
}

bool has_known_body(const Module *module, const Global *function) {
    return has_known_definition(module, function) && !function->prologue &&
           !attributes_find(function->attributes, "instrument-function-entry") &&
           !attributes_find(function->attributes, "instrument-function-exit");
}

// ---- Mentions ----

static void visit_constant(const Constant *constant, MentionVisitor *visit, void *context) {
    if (!constant)
        return;
    if (constant->kind == CONSTANT_GLOBAL && !constant->global->intrinsic)
        visit(context, constant->global);
    if (constant->kind == CONSTANT_BLOCK_ADDRESS)
        visit(context, constant->block_address->function);
    for (uint64_t i = 0, count = constant_operand_count(constant); i < count; i++)
        visit_constant(constant->elements[i], visit, context);
}

static void visit_metadata(const GlobalMetadata *metadata, MentionVisitor *visit, void *context) {
    if (metadata->type_check)
        visit_constant(metadata->type_check[1], visit, context);
    if (metadata->associate)
        visit(context, metadata->associate);
}

void visit_mentions_in_body(const Function *function, MentionVisitor *visit, void *context) {
    array_for_each (instruction, &function->instructions)
        for (uint32_t i = 0; i < instruction->operand_count; i++)
            visit_constant(value_constant(function, instruction_operands(function, instruction)[i]),
                           visit, context);
    visit_metadata(&function->metadata, visit, context);
}

void visit_mentions_in_global(const Global *global, MentionVisitor *visit, void *context) {
    const Constant *const constants[] = {global->initializer, global->personality, global->prefix,
                                         global->prologue};
    for (size_t i = 0; i < COUNT_OF(constants); i++)
        visit_constant(constants[i], visit, context);
    visit_metadata(&global->metadata, visit, context);
}

static void add_mention(void *program, const Global *global) {
    summary_of(program, global)->mentions++;
}

static void remove_mention(void *program, const Global *global) {
    summary_of(program, global)->mentions--;
}

Program *program_create(Module *module, Function **functions, TypeTable *types, Arena *arena) {
    Program *program = arena_new(arena, Program, 1);
    *program = (Program){module, types, arena, arena_zeroed(arena, Summary, module->globals.count),
                         .budget = LEAST_COPIES};
    array_for_each (global, &module->globals) {
        Summary *summary = summary_of(program, *global);
        summary->function = functions[(*global)->number];
        summary->effects = ALL_EFFECTS;
        visit_mentions_in_global(*global, add_mention, program);
        if (!summary->function)
            continue;
        visit_mentions_in_body(summary->function, add_mention, program);
        program->budget +=
            COPIES_FOR_EACH_INSTRUCTION * (int64_t)summary->function->instructions.count;
        // No object need define such a function. So if a cycle of calls puts a caller first, the
        // function is inlined there as it was written.
        if ((*global)->linkage == LINKAGE_AVAILABLE_EXTERNALLY &&
            ((*global)->attributes->hints & HINT_ALWAYS_INLINE))
            summarize_for_inlining(program, summary);
    }
    return program;
}

// ---- Order ----

// A depth-first search with a stack of its own. A function is on it twice: to be entered, and then,
// with this bit, to be listed.
#define LEAVING 0x80000000U

typedef struct Search {
    const Program *program;
    IndexArray stack;
    bool *is_entered;
} Search;

static void push_function(void *context, const Global *global) {
    Search *search = context;
    if (summary_of(search->program, global)->function && !search->is_entered[global->number])
        array_push(search->program->arena, &search->stack, global->number);
}

IndexArray order_bottom_up(const Program *program) {
    Search search = {
        program, .is_entered = arena_zeroed(program->arena, bool, program->module->globals.count)};
    IndexArray order = {0};
    array_for_each (global, &program->module->globals) {
        push_function(&search, *global);
        while (search.stack.count) {
            uint32_t number = array_pop(&search.stack);
            if (number & LEAVING) {
                array_push(program->arena, &order, number & ~LEAVING);
            } else if (!search.is_entered[number]) {
                search.is_entered[number] = true;
                array_push(program->arena, &search.stack, number | LEAVING);
                visit_mentions_in_body(program->summaries[number].function, push_function, &search);
            }
        }
    }
    return order;
}

// ---- Summaries ----

bool flow_has_cycle(const FlowGraph *flow) {
    for (uint32_t position = 0; position < flow->order_count; position++)
        for (uint32_t edge = flow->first_edge[flow->order[position]];
             edge < flow->first_edge[flow->order[position] + 1]; edge++)
            if (flow->blocks[flow->edge_targets[edge]].position <= position)
                return true;
    return false;
}

bool calls_always_inline(const Function *function) {
    array_for_each (instruction, &function->instructions) {
        const Global *callee =
            ir_opcode_is_call(instruction->opcode)
                ? direct_callee(function, instruction_operands(function, instruction)[0])
                : NULL;
        if (callee && ((callee->attributes->hints | instruction->call->attributes->hints) &
                       HINT_ALWAYS_INLINE))
            return true;
    }
    return false;
}

void program_open_function(Program *program, const Function *function) {
    visit_mentions_in_body(function, remove_mention, program);
    summary_of(program, function->global)->can_be_inlined = false;
}

// A callee that is no longer named anywhere will be dropped, so what it names counts no longer.
void program_close_function(Program *program, Function *function) {
    Summary *summary = summary_of(program, function->global);
    visit_mentions_in_body(function, add_mention, program);
    summary->function = function;
    summarize_for_inlining(program, summary);
    while (program->inlined.count) {
        Summary *callee = &program->summaries[array_pop(&program->inlined)];
        if (callee->mentions || !callee->can_be_inlined ||
            !global_has_local_linkage(callee->function->global))
            continue;
        visit_mentions_in_body(callee->function, remove_mention, program);
        callee->can_be_inlined = false;
    }
}

// What an instruction's accesses come to for a caller, which cannot see this function's allocas.
static unsigned effects_on_caller(const AliasAnalysis *aliases, ValueId id) {
    const Editor *editor = aliases->optimizer->editor;
    unsigned effects = effects_of(aliases->optimizer, id),
             of_memory = effects & (EFFECT_LOADS | EFFECT_STORES);
    if (!of_memory || (effects & EFFECT_BEYOND_ARGUMENTS))
        return effects;
    effects &= ~of_memory;
    bool is_call = ir_opcode_is_call(edit_at(editor, id)->opcode);
    for (uint32_t i = is_call || edit_is(editor, id, IR_STORE);
         i < edit_at(editor, id)->operand_count; i++) {
        const Type *type = edit_type(editor, edit_operand(editor, id, i));
        if (type->kind != TYPE_POINTER) {
            effects |= type_is_aggregate(type) || type_scalar(type)->kind == TYPE_POINTER
                           ? of_memory | EFFECT_BEYOND_ARGUMENTS
                           : 0;
            continue;
        }
        ValueId object = range_at(aliases, edit_operand(editor, id, i), UNKNOWN_SIZE).object;
        if (!edit_is(editor, object, IR_ALLOCA))
            effects |=
                of_memory | (edit_is(editor, object, IR_PARAMETER) ? 0 : EFFECT_BEYOND_ARGUMENTS);
    }
    return effects;
}

// The linker may take another object's copy of an ODR function. That does the same, but may have
// been optimised otherwise, and may still make an access that this copy has lost.
void infer_attributes(const Optimizer *optimizer) {
    Program *program = optimizer->program;
    const Editor *editor = optimizer->editor;
    Global *global = program->module->globals.items[editor->function->global->number];
    if (global->linkage > LINKAGE_INTERNAL || !has_known_body(program->module, global))
        return;
    AliasAnalysis aliases = analyze_aliases(optimizer);
    unsigned effects = flow_has_cycle(&editor->flow) ? EFFECT_MAY_STOP : 0;
    for (BlockId block = 0; block < editor->blocks.count && effects != ALL_EFFECTS; block++)
        for_each_in_block (editor, id, block)
            effects |= edit_is(editor, id, IR_UNREACHABLE) ? EFFECT_MAY_STOP
                                                           : effects_on_caller(&aliases, id);
    summary_of(program, global)->effects = effects;
    ParameterAttributes *parameters =
        arena_copy(program->arena, ParameterAttributes, global->parameter_attributes,
                   global->value_type->count);
    for (ValueId parameter = 0; parameter < global->value_type->count; parameter++)
        if (edit_type(editor, parameter)->kind == TYPE_POINTER &&
            !address_escapes(&aliases, parameter))
            parameters[parameter].flags |= PARAMETER_NO_CAPTURE;
    global->parameter_attributes = parameters;
}

// ---- Intrinsics ----

static const Type *type_of_intrinsic(Program *program, OwnIntrinsic which) {
    TypeTable *types = program->types;
    const Type *pointer = types->simple[TYPE_POINTER];
    const Type *const parameters[] = {pointer, pointer,
                                      type_integer(types, pointer->bits, NO_LOCATION),
                                      type_integer(types, 1, NO_LOCATION)};
    Type type = {TYPE_FUNCTION,
                 .count = which == OWN_MEMCPY ? COUNT_OF(parameters) : which != OWN_STACKSAVE,
                 .element = which == OWN_STACKSAVE ? pointer : types->simple[TYPE_VOID],
                 .members = parameters};
    return type_intern(types, &type, NO_LOCATION);
}

const Constant *own_intrinsic(Program *program, OwnIntrinsic which) {
    static const char *const names[] = {"llvm.lifetime.start", "llvm.lifetime.end", "llvm.memcpy",
                                        "llvm.stacksave", "llvm.stackrestore"};
    static const FunctionAttributes attributes = {.flags = FUNCTION_NO_UNWIND};
    static const ParameterAttributes plain[4];
    if (program->intrinsics[which])
        return program->intrinsics[which];
    const Type *pointer = program->types->simple[TYPE_POINTER];
    Global global = {.name = text_from(names[which]),
                     .location = NO_LOCATION,
                     .kind = GLOBAL_FUNCTION,
                     .value_type = type_of_intrinsic(program, which),
                     .pointer_type = pointer,
                     .attributes = &attributes,
                     .parameter_attributes = plain};
    global.intrinsic = intrinsic_find(global.name);
    Constant address = {pointer, CONSTANT_GLOBAL, .location = NO_LOCATION,
                        .global = arena_copy(program->arena, Global, &global, 1)};
    return program->intrinsics[which] = arena_copy(program->arena, Constant, &address, 1);
}
