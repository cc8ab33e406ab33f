// Collecting a function's variables, and turning each of its debug records into a Definition.
#include "debug/variables.h"

#include "support/sort.h"

// How many of the stores that share one DIAssignID are examined.
enum { MOST_STORES = 8 };

typedef struct Collector {
    DebugCode *code;
    Variables variables;
    Table table;      // numbers the variables by their VariableKey
    SortItem *stores; // the instructions that have a DIAssignID, sorted by it
} Collector;

typedef struct VariableKey {
    DebugId node, inlined_at;
} VariableKey;

// ---- Definitions ----

static bool same_value(const Function *function, ValueId a, ValueId b) {
    if (a == b || a == NO_VALUE || b == NO_VALUE || !value_is_constant(a) || !value_is_constant(b))
        return a == b;
    const Constant *first = value_constant(function, a), *second = value_constant(function, b);
    return first->type == second->type && constant_equal(first, second);
}

bool definitions_agree(const Function *function, const Definition *a, const Definition *b) {
    if (a == b || !a || !b)
        return a == b;
    if (a->operand_count != b->operand_count || a->is_address != b->is_address ||
        a->offset != b->offset || a->expression.count != b->expression.count)
        return false;
    if (!a->is_address &&
        (a->fragment.start != b->fragment.start || a->fragment.end != b->fragment.end))
        return false;
    for (uint32_t i = 0; i < a->operand_count; i++)
        if (!same_value(function, a->operands[i], b->operands[i]))
            return false;
    for (uint32_t i = 0; i < a->expression.count; i++)
        if (a->expression.words[i] != b->expression.words[i])
            return false;
    return true;
}

// Removes the last operation of the expression if it is this one, and says whether it did. Its
// arguments can still be read, just past the new end.
static bool take_last_operation(DebugExpression *expression, uint64_t operation) {
    uint32_t last = 0;
    for (uint32_t at = 0; at < expression->count; at += operation_length(expression->words[at]))
        last = at;
    if (last + operation_length(operation) != expression->count ||
        expression->words[last] != operation)
        return false;
    expression->count = last;
    return true;
}

// If the address is a constant distance into an alloca, restates it as the alloca plus an offset.
// Then two records that reach the same memory by different getelementptrs agree.
static void look_through_elements(const Function *function, Definition *definition) {
    const ValueId *base = definition->operands;
    uint64_t distance = (uint64_t)definition->offset;
    for (int step = 0; step <= SALVAGE_DEPTH && !value_is_constant(*base); step++) {
        const Instruction *instruction = &function->instructions.items[*base];
        ElementOffset offset;
        if (instruction->opcode == IR_ALLOCA) {
            definition->operands = base;
            definition->offset = (int64_t)distance;
        }
        if (instruction->opcode != IR_GETELEMENTPTR ||
            !find_element_offset(function, instruction, &offset) || offset.index_count)
            return;
        distance += offset.constant;
        base = instruction_operands(function, instruction);
    }
}

// Marks the definition as an address, and restates it as the address of the whole variable rather
// than of its fragment. Then fragments that lie side by side in memory agree.
static void make_address(const Function *function, Definition *definition) {
    definition->is_address = true;
    uint64_t offset = -(definition->fragment.start / 8);
    if (take_last_operation(&definition->expression, DW_OP_plus_uconst))
        offset += definition->expression.words[definition->expression.count + 1];
    definition->offset = (int64_t)offset;
    if (definition->fragment.start % 8)
        definition->operand_count = 0;
    if (definition->operand_count == 1 && definition->expression.count == 0)
        look_through_elements(function, definition);
}

// For a #dbg_assign: whether the variable's memory holds the assigned value when the record is
// reached. It does if a store with the same DIAssignID comes no later in the same block, or if the
// assignment is the alloca itself. Otherwise the optimiser has removed or moved the store. Nothing
// tells when the memory is next right, so the variable is then unknown.
static bool is_stored(const Collector *collector, const DebugRecord *record) {
    const DebugCode *code = collector->code;
    uint32_t count = code->function->debug->stores.count, low = 0;
    for (uint32_t high = count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (sort_key(collector->stores[middle]) < record->assignment)
            low = middle + 1;
        else
            high = middle;
    }
    for (uint32_t i = low; i < MIN(count, low + MOST_STORES); i++) {
        ValueId store = sort_value(collector->stores[i]);
        if (sort_key(collector->stores[i]) == record->assignment &&
            (code->function->instructions.items[store].opcode == IR_ALLOCA ||
             (store <= record->before &&
              code->tracker->blocks[store] == code->tracker->blocks[record->before])))
            return true;
    }
    return false;
}

// Interprets a record, for a variable of `bits` bits. A #dbg_declare gives the variable's stack
// home, and so does a #dbg_assign that still has its address. A #dbg_value gives a value if its
// expression is empty or ends in DW_OP_stack_value, and otherwise an address.
static Definition definition_of(const Collector *collector, const DebugRecord *record,
                                uint64_t bits) {
    const ValueId *operands = collector->code->function->debug->operands.items;
    Definition definition = {record->before,
                             {0, bits},
                             operands + record->first_operand,
                             record->operand_count,
                             .expression = record->expression};
    expression_take_fragment(&definition.expression, &definition.fragment);
    if (record->kind == DBG_ASSIGN && operands[record->address] != NO_VALUE) {
        definition.operands = operands + record->address;
        definition.operand_count = is_stored(collector, record) ? 1 : 0;
        definition.expression = record->address_expression;
        definition.is_home = true;
    }
    for (uint32_t i = 0; i < definition.operand_count; i++)
        if (definition.operands[i] == NO_VALUE)
            definition.operand_count = 0;
    // A debugger will not show an x87 long double unless its padding is described too.
    const Type *type = definition.operand_count
                           ? value_type(collector->code->function, definition.operands[0])
                           : NULL;
    if (type && type->kind == TYPE_FP80 &&
        definition.fragment.end - definition.fragment.start == type->bits)
        definition.fragment.end = definition.fragment.start + 8 * type->size;
    if (take_last_operation(&definition.expression, DW_OP_stack_value))
        return definition;

    definition.is_home |= record->kind == DBG_DECLARE;
    bool is_plain =
        definition.expression.count == 0 ||
        (definition.expression.count == 2 && definition.expression.words[0] == DW_OP_LLVM_arg);
    if (definition.is_home || take_last_operation(&definition.expression, DW_OP_deref) || !is_plain)
        make_address(collector->code->function, &definition);
    return definition;
}

// ---- Variables ----

// Finds or adds the variable. Each inlined copy of a function has variables of its own. NULL if the
// node is not a variable or a label, or if its scope has no code.
static Variable *find_variable(Collector *collector, DebugId node, DebugId inlined_at) {
    DebugCode *code = collector->code;
    DebugKind kind = debug_kind(code->info, node);
    if (kind != DEBUG_LOCAL_VARIABLE && kind != DEBUG_LABEL)
        return NULL;
    VariableKey key = {node, inlined_at};
    uint32_t index = table_add(&collector->table, KEY_OF(key));
    if (index == collector->variables.count) {
        DebugId type = debug_plain_type(code->info, debug_node(code->info, node, FIELD_TYPE));
        uint64_t bits = debug_number(code->info, type, FIELD_SIZE);
        array_push(
            code->arena, &collector->variables,
            (Variable){node,
                       find_scope(code, debug_node(code->info, node, FIELD_SCOPE), inlined_at),
                       bits && bits < UNKNOWN_BITS ? bits : UNKNOWN_BITS, .labelled = NO_VALUE});
    }
    Variable *variable = &collector->variables.items[index];
    return variable->scope == NO_SCOPE ? NULL : variable;
}

static void add_record(Collector *collector, const DebugRecord *record) {
    DebugCode *code = collector->code;
    const Function *function = code->function;
    if (record->position == NO_POSITION ||
        !flow_is_reachable(&function->flow, code->tracker->blocks[record->before]))
        return;
    Variable *variable = find_variable(
        collector, record->variable, function->debug->positions.items[record->position].inlined_at);
    if (!variable)
        return;
    if (record->kind == DBG_LABEL) {
        variable->labelled = record->before;
        return;
    }
    Definition definition = definition_of(collector, record, variable->bits);
    definition.fragment.end = MIN(definition.fragment.end, variable->bits);
    if (definition.fragment.start < definition.fragment.end &&
        (definition.operand_count || record->kind != DBG_DECLARE))
        array_push(code->arena, &variable->definitions, definition);
}

// Adds the variables that the scopes list, even if no record mentions them. Otherwise a debugger
// would show a variable of the same name from an outer scope.
static void add_retained_variables(Collector *collector) {
    DebugCode *code = collector->code;
    array_for_each (scope, &code->scopes) {
        DebugList retained = debug_list(code->info, scope->node, FIELD_RETAINED_NODES);
        for (uint32_t i = 0; i < retained.count && spend(code, 1); i++)
            find_variable(collector, field_node(&retained.items[i]), scope->inlined_at);
    }
}

// Parameters are numbered from 1 and other variables have 0, which wraps round to sort last.
static uint16_t rank_in_scope(const DebugInfo *info, DebugId variable) {
    return (uint16_t)(debug_number(info, variable, FIELD_ARGUMENT) - 1);
}

// Sorts by rank and then, stably, by scope. Variables whose scopes have no code are left out.
static Variables sort_variables(const Collector *collector) {
    const DebugCode *code = collector->code;
    const Variable *variables = collector->variables.items;
    SortItem *order = arena_new(code->arena, SortItem, collector->variables.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < collector->variables.count; i++)
        if (variables[i].scope != NO_SCOPE)
            order[count++] = sort_item(rank_in_scope(code->info, variables[i].node), i);
    sort_items(order, count, code->arena);
    for (uint32_t i = 0; i < count; i++)
        order[i] = sort_item(variables[sort_value(order[i])].scope, sort_value(order[i]));
    sort_items(order, count, code->arena);
    Variables sorted = {arena_new(code->arena, Variable, count), count, count};
    for (uint32_t i = 0; i < count; i++)
        sorted.items[i] = variables[sort_value(order[i])];
    return sorted;
}

Variables find_variables(DebugCode *code) {
    const FunctionDebug *debug = code->function->debug;
    Collector collector = {code, .table = {.arena = code->arena},
                           .stores = arena_new(code->arena, SortItem, debug->stores.count)};
    for (uint32_t i = 0; i < debug->stores.count; i++)
        collector.stores[i] =
            sort_item(debug->stores.items[i].assignment, debug->stores.items[i].instruction);
    sort_items(collector.stores, debug->stores.count, code->arena);
    add_retained_variables(&collector);
    array_for_each (record, &debug->records)
        add_record(&collector, record);
    return sort_variables(&collector);
}
