// Copying an edited function back into flat arrays, with its blocks in reverse postorder.
#include "ir/builder.h"
#include "ir/rewrite/editor.h"

typedef struct Finisher {
    const Editor *editor;
    FunctionBuilder builder;
    ValueId *new_values;    // NO_VALUE for what is gone
    ValueId *new_constants; // NO_VALUE until one is used
} Finisher;

static ValueId new_value(Finisher *finisher, ValueId value) {
    if (value == NO_VALUE || !value_is_constant(value))
        return value == NO_VALUE ? value : finisher->new_values[value];
    Function *function = finisher->builder.function;
    ValueId *known = &finisher->new_constants[value & ~CONSTANT_VALUE];
    if (*known == NO_VALUE) {
        *known = function->constants.count | CONSTANT_VALUE;
        array_push(finisher->builder.arena, &function->constants,
                   value_constant(finisher->editor->function, value));
    }
    return *known;
}

// Gives how many values there are.
static uint32_t number_values(Finisher *finisher) {
    const Editor *editor = finisher->editor;
    ValueId count = 0;
    for (; count < editor->function->global->value_type->count; count++)
        finisher->new_values[count] = count;
    for (uint32_t position = 0; position < editor->flow.order_count; position++)
        for_each_in_block (editor, id, editor->flow.order[position])
            finisher->new_values[id] = count++;
    return count;
}

static void copy_debug_information(Finisher *finisher, ValueId id) {
    const Editor *editor = finisher->editor;
    FunctionDebug *debug = finisher->builder.function->debug;
    Arena *arena = finisher->builder.arena;
    for_each_record (editor, index, id) {
        const DebugRecord *old = &editor->function->debug->records.items[index];
        DebugRecord record = *old;
        record.before = finisher->new_values[id];
        record.first_operand = debug->operands.count;
        record.address = record.first_operand + record.operand_count;
        for (uint32_t i = 0; i < record_operand_count(old); i++)
            array_push(arena, &debug->operands,
                       new_value(finisher, *edit_record_operand(editor, old, i)));
        array_push(arena, &debug->records, record);
    }
    if (edit_link(editor, id)->assignment)
        array_push(arena, &debug->stores,
                   (AssigningStore){finisher->new_values[id], edit_link(editor, id)->assignment});
}

static void copy_block(Finisher *finisher, BlockId id) {
    const Editor *editor = finisher->editor;
    const EditBlock *old = edit_block(editor, id);
    FunctionBuilder *builder = &finisher->builder;
    Block *block = builder_start_block(builder);
    block->weights = old->weights;
    block->name = old->name;
    block->number = old->number;
    block->is_address_taken = old->is_address_taken;
    for_each_in_block (editor, value, id) {
        Instruction copy = *edit_at(editor, value);
        copy.first_operand = builder->function->operands.count;
        copy.use_count = 0;
        array_push(builder->arena, &builder->function->instructions, copy);
        for (uint32_t i = 0; i < copy.operand_count; i++)
            builder_add_operand(builder, new_value(finisher, edit_operand(editor, value, i)));
        for (uint32_t k = 0; copy.opcode == IR_PHI && k < copy.operand_count; k++)
            array_push(editor->arena, &builder->incoming_blocks,
                       editor->flow.blocks[old->predecessors.items[k].block].position);
        builder->has_phis |= copy.opcode == IR_PHI;
        if (editor->function->debug)
            copy_debug_information(finisher, value);
    }
    array_for_each (edge, &old->successors)
        builder_add_successor(builder, editor->flow.blocks[edge->block].position);
}

static FunctionDebug *start_debug_information(const FunctionDebug *old, Arena *arena) {
    FunctionDebug *debug = arena_zeroed(arena, FunctionDebug, 1);
    debug->subprogram = old->subprogram;
    debug->positions.items =
        arena_copy(arena, SourcePosition, old->positions.items, old->positions.count);
    debug->positions.count = debug->positions.capacity = old->positions.count;
    return debug;
}

Function *edit_finish(Editor *editor) {
    const Function *old = editor->function;
    const FlowGraph *flow = edit_find_flow(editor);
    Finisher finisher = {editor,
                         .new_values = arena_indices(editor->arena, old->instructions.count),
                         arena_indices(editor->arena, old->constants.count)};
    builder_start(&finisher.builder, old->global, number_values(&finisher), editor->types,
                  editor->lasting);
    editor->finished_values = finisher.new_values;
    Function *function = finisher.builder.function;
    function->metadata = old->metadata;
    if (old->debug)
        function->debug = start_debug_information(old->debug, editor->lasting);
    for (uint32_t position = 0; position < flow->order_count; position++)
        copy_block(&finisher, flow->order[position]);
    array_for_each (operand, &function->operands) {
        assert(*operand != NO_VALUE); // or else a pass has erased a value that is still used
        if (!value_is_constant(*operand))
            instruction_count_use(&function->instructions.items[*operand]);
    }
    return builder_link(&finisher.builder);
}

void edit_verify(Editor *editor) {
    Failure *outer = editor->arena->failure, failure;
    if (setjmp(failure.handler)) {
        editor->arena->failure = outer;
        fail_internally(outer, failure.location, "%s", failure.message);
    }
    const Function *function = edit_finish(editor);
    editor->arena->failure = &failure;
    function_verify(function, editor->arena);
    editor->arena->failure = outer;
}
