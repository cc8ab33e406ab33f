// Giving each instruction its place in the source, and each scope its ranges.
#include "debug/code.h"

// ---- Scopes ----

typedef struct ScopeKey {
    DebugId node, inlined_at;
} ScopeKey;

// A change of file or of discriminator is no scope of its own.
static ScopeKey scope_key(const DebugCode *code, DebugId node, DebugId inlined_at) {
    for (uint32_t steps = 0; debug_kind(code->info, node) == DEBUG_BLOCK_FILE; steps++) {
        require_acyclic(code->info, node, steps, code->arena);
        node = debug_node(code->info, node, FIELD_SCOPE);
    }
    return (ScopeKey){node, inlined_at};
}

ScopeId find_scope(DebugCode *code, DebugId node, DebugId inlined_at) {
    ScopeKey key = scope_key(code, node, inlined_at);
    return table_find(&code->scope_table, KEY_OF(key));
}

static ScopeId add_scope(DebugCode *code, ScopeKey key, ScopeId parent) {
    uint32_t depth = parent == NO_SCOPE ? 0 : code->scopes.items[parent].depth + 1;
    array_push(code->arena, &code->scopes,
               (CodeScope){key.node, key.inlined_at, parent, depth, {0}});
    return table_add(&code->scope_table, KEY_OF(key));
}

// Makes the scope and those around it. One that does not lead to this function stands for that.
static ScopeId make_scope(DebugCode *code, SourcePosition position) {
    ARRAY(ScopeKey) missing = {0};
    ScopeKey key = scope_key(code, position.scope, position.inlined_at);
    ScopeId scope;
    while ((scope = table_find(&code->scope_table, KEY_OF(key))) == NO_SCOPE) {
        require_acyclic(code->info, key.node, missing.count, code->arena);
        array_push(code->arena, &missing, key);
        DebugKind kind = debug_kind(code->info, key.node);
        if (kind == DEBUG_BLOCK) {
            key = scope_key(code, debug_node(code->info, key.node, FIELD_SCOPE), key.inlined_at);
        } else if (kind == DEBUG_SUBPROGRAM && key.inlined_at) {
            SourcePosition call = node_position(&code->info->nodes.items[key.inlined_at]);
            key = scope_key(code, call.scope, call.inlined_at);
        } else {
            return 0;
        }
    }
    while (missing.count)
        scope = add_scope(code, array_pop(&missing), scope);
    return scope;
}

// Ends a range of each scope that is left, and starts one of each that is entered.
static void change_scope(DebugCode *code, ScopeId from, ScopeId to, CodePoint point) {
    CodeScope *scopes = code->scopes.items;
    while (from != to) {
        if (scopes[from].depth >= scopes[to].depth) {
            array_last(&scopes[from].ranges).end = point;
            from = scopes[from].parent;
        } else {
            array_push(code->arena, &scopes[to].ranges, (CodeRange){point, point});
            to = scopes[to].parent;
        }
    }
}

static void find_scopes(DebugCode *code) {
    const FunctionDebug *debug = code->function->debug;
    code->scope_table.arena = code->arena;
    add_scope(code, (ScopeKey){debug->subprogram, 0}, NO_SCOPE);
    array_push(code->arena, &code->scopes.items[0].ranges,
               (CodeRange){0, 2 * (code->stops.count - 1)});
    SourcePosition last = {.scope = debug->subprogram};
    for (uint32_t i = 1; i < code->stops.count; i++) {
        Stop *stop = &code->stops.items[i];
        SourcePosition position = stop->position == NO_POSITION
                                      ? (SourcePosition){.scope = debug->subprogram}
                                      : debug->positions.items[stop->position];
        bool is_same = position.scope == last.scope && position.inlined_at == last.inlined_at;
        stop->scope = is_same ? stop[-1].scope : make_scope(code, position);
        change_scope(code, stop[-1].scope, stop->scope, 2 * i);
        last = position;
    }
}

// ---- Stops ----

// What the passes after allocation added belongs with what follows it, or else with what it
// follows. So does an instruction for which the IR gives no position, the other way round.
static void fill_gaps(DebugCode *code, uint32_t first, bool is_entry) {
    Stop *start = code->stops.items + first, *end = code->stops.items + code->stops.count;
    for (Stop *stop = end - 1; !is_entry && stop > start; stop--)
        if (stop[-1].instruction->note == NO_NOTE)
            stop[-1].origin = stop->origin;
    uint32_t position = start[-1].position;
    for (const Stop *stop = end; !is_entry && stop-- != start;)
        position = stop->position == NO_POSITION ? position : stop->position;
    for (Stop *stop = start; stop != end; stop++) {
        if (note_at(code, stop->instruction)->is_shared)
            position = NO_POSITION;
        else if (stop->origin == NO_VALUE && (stop != start || is_entry))
            stop->origin = stop[-1].origin;
        position = stop->position = stop->position == NO_POSITION ? position : stop->position;
    }
}

static void add_block(DebugCode *code, BlockId id) {
    const MachineBlock *block = &code->machine->blocks.items[id];
    if (block->alignment_log2) {
        static const MachineInstruction padding;
        Stop before = array_last(&code->stops);
        array_push(
            code->arena, &code->stops,
            (Stop){&padding, before.origin, before.position, .has_strayed = before.has_strayed});
    }
    uint32_t first = code->first_stops[id] = code->stops.count;
    for_each_instruction (instruction, block) {
        const Note *note = note_at(code, instruction);
        bool may_not_run = is_predicated(code, instruction);
        array_push(code->arena, &code->stops,
                   (Stop){instruction, may_not_run ? NO_VALUE : note->origin, note->position,
                          .starts_block = instruction == block->instructions,
                          .has_strayed = note->has_strayed || may_not_run});
    }
    if (block->instruction_count)
        fill_gaps(code, first, id == 0);
}

// The records of the parameters come after any allocas.
static ValueId origin_of_entry(const Function *function) {
    ValueId origin = function->blocks.items[0].first_instruction;
    while (function->instructions.items[origin].opcode == IR_ALLOCA)
        origin++;
    return origin;
}

void find_stops(DebugCode *code) {
    const MachineFunction *machine = code->machine;
    uint32_t count = 2;
    array_for_each (id, &machine->layout)
        count += machine->blocks.items[*id].instruction_count + 1;
    array_reserve(code->arena, &code->stops, count);
    code->first_stops = arena_indices(code->arena, machine->blocks.count);
    array_push(code->arena, &code->stops,
               (Stop){NULL, origin_of_entry(code->function), NO_POSITION, .has_label = true});
    array_for_each (id, &machine->layout)
        add_block(code, *id);
    array_push(code->arena, &code->stops, (Stop){NULL, NO_VALUE, NO_POSITION, .scope = 0});
    find_scopes(code);
}

void spell_point(Buffer *out, DebugCode *code, CodePoint point) {
    Stop *stop = &code->stops.items[point / 2];
    stop->has_label = true;
    if (stop == &array_last(&code->stops))
        machine_spell_label(out, code->machine, TAG_CODE_END, 0);
    else
        machine_spell_label(out, code->machine, TAG_STOP, point / 2);
    if (point % 2)
        buffer_string(out, "+1");
}
