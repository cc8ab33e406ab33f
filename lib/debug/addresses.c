// Giving each address of the code its position in the source, and each scope its address ranges.
#include "debug/code.h"

// The most lexical blocks that may be closed around a stretch of outer code and then opened again.
// Each gains a range by that, so a deep nest with many such stretches would be quadratic in size.
enum { MOST_REOPENED_BLOCKS = 32 };

// ---- Scopes ----

typedef struct ScopeKey {
    DebugId node, inlined_at;
} ScopeKey;

static ScopeKey scope_key(const DebugCode *code, DebugId node, DebugId inlined_at) {
    return (ScopeKey){plain_scope(code->module, node), inlined_at};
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

// Finds the position's scope, creating it and any enclosing scopes that are missing. It climbs
// through lexical blocks and inlined calls to a scope that exists, and then creates the others from
// the outside in. If the climb never reaches this function, the metadata is at fault, and the
// function's own scope is used.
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

// Records that the code passes from one scope to another at the point. Climbing from both to their
// common ancestor, it ends a range of each scope that is left and starts one of each that is
// entered.
static void change_scope(DebugCode *code, ScopeId from, ScopeId to, ProgramPoint point) {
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

// Numbers the scopes in preorder, so that those within a scope lie in its span. As parents come
// before their children, one pass up finds the sizes, and one pass down places them.
static const Span *find_scope_spans(const DebugCode *code) {
    Span *spans = arena_zeroed(code->arena, Span, code->scopes.count);
    for (ScopeId id = code->scopes.count - 1; id > 0; id--)
        spans[code->scopes.items[id].parent].end += ++spans[id].end;
    spans[0].end = 1;
    for (ScopeId id = 1; id < code->scopes.count; id++) {
        Span *outer = &spans[code->scopes.items[id].parent];
        uint32_t size = spans[id].end;
        spans[id] = (Span){outer->end, outer->end + 1};
        outer->end += size;
    }
    return spans;
}

static bool encloses(const Span *spans, ScopeId outer, ScopeId inner) {
    return spans[outer].first <= spans[inner].first && spans[inner].first < spans[outer].end;
}

// Whether too many lexical blocks, and no inlined call, lie between the two scopes.
static bool is_far_outside(const DebugCode *code, const Span *spans, ScopeId outer, ScopeId inner) {
    const CodeScope *scopes = code->scopes.items;
    return scopes[inner].depth > scopes[outer].depth + MOST_REOPENED_BLOCKS &&
           scopes[inner].inlined_at == scopes[outer].inlined_at && encloses(spans, outer, inner);
}

// Where the code steps far out of a nest of lexical blocks and straight back in, as it does for the
// `resume` of each cleanup, the blocks stay open. That code keeps its own line, but a debugger
// shows the blocks' variables there too.
static void keep_deep_blocks_open(DebugCode *code) {
    const Span *spans = find_scope_spans(code);
    CodeAddress *last = &array_last(&code->addresses);
    for (CodeAddress *before = code->addresses.items, *after; before != last; before = after) {
        after = before + 1;
        while (after != last && is_far_outside(code, spans, after->scope, before->scope))
            after++;
        ScopeId common = before->scope;
        while (after != before + 1 && !encloses(spans, common, after->scope))
            common = code->scopes.items[common].parent;
        for (CodeAddress *between = before + 1; between != after; between++) {
            if (is_far_outside(code, spans, between->scope, common)) {
                between->scope = common;
                note_limit(LIMIT_DEBUG_SCOPES);
            }
        }
    }
}

static void find_scopes(DebugCode *code) {
    const FunctionDebug *debug = code->function->debug;
    code->scope_table.arena = code->arena;
    add_scope(code, (ScopeKey){debug->subprogram, 0}, NO_SCOPE);
    array_push(code->arena, &code->scopes.items[0].ranges,
               (CodeRange){0, point_at(code->addresses.count - 1)});
    SourcePosition last = {.scope = debug->subprogram};
    for (uint32_t i = 1; i < code->addresses.count; i++) {
        CodeAddress *address = &code->addresses.items[i];
        SourcePosition position = address->position == NO_POSITION
                                      ? (SourcePosition){.scope = debug->subprogram}
                                      : debug->positions.items[address->position];
        bool is_same = position.scope == last.scope && position.inlined_at == last.inlined_at;
        address->scope = is_same ? address[-1].scope : make_scope(code, position);
        last = position;
    }
    if (code->scopes.count > MOST_REOPENED_BLOCKS)
        keep_deep_blocks_open(code);
    const CodeAddress *addresses = code->addresses.items;
    for (uint32_t i = 1; i < code->addresses.count; i++)
        change_scope(code, addresses[i - 1].scope, addresses[i].scope, point_at(i));
}

// ---- Addresses ----

// Completes the block whose addresses run from `first` to the latest, where some have no origin or
// no position.
//
// An instruction that was added after register allocation, such as part of an epilogue, takes the
// origin of the next instruction. If there is none, it takes that of the previous one. For a
// missing position the preference is the reverse: the previous instruction's, or else the first
// that the block has. The entry block never looks ahead, so that the prologue stays on the
// function's own line. A merged instruction inherits nothing, since more than one path leads to it.
static void fill_gaps(DebugCode *code, uint32_t first, bool is_entry) {
    CodeAddress *start = code->addresses.items + first,
                *end = code->addresses.items + code->addresses.count;
    for (CodeAddress *address = end - 1; !is_entry && address > start; address--)
        if (address[-1].instruction->annotation == NO_ANNOTATION)
            address[-1].origin = address->origin;
    uint32_t position = start[-1].position;
    for (const CodeAddress *address = end; !is_entry && address-- != start;)
        position = address->position == NO_POSITION ? position : address->position;
    for (CodeAddress *address = start; address != end; address++) {
        if (annotation_at(code, address->instruction)->is_merged)
            position = NO_POSITION;
        else if (address->origin == NO_VALUE && (address != start || is_entry))
            address->origin = address[-1].origin;
        position = address->position =
            address->position == NO_POSITION ? position : address->position;
    }
}

// Appends an address for the block's padding, if it is aligned, and one for each instruction.
static void add_block(DebugCode *code, BlockId id) {
    const MachineBlock *block = &code->machine->blocks.items[id];
    if (block->alignment_log2) {
        static const MachineInstruction padding;
        CodeAddress before = array_last(&code->addresses);
        array_push(code->arena, &code->addresses,
                   (CodeAddress){&padding, before.origin, before.position,
                                 .is_displaced = before.is_displaced});
    }
    uint32_t first = code->block_starts[id] = code->addresses.count;
    for_each_instruction (instruction, block) {
        const Annotation *annotation = annotation_at(code, instruction);
        bool may_not_run = is_predicated(code, instruction);
        array_push(code->arena, &code->addresses,
                   (CodeAddress){instruction, may_not_run ? NO_VALUE : annotation->origin,
                                 annotation->position,
                                 .starts_block = instruction == block->instructions,
                                 .is_displaced = annotation->is_displaced || may_not_run});
    }
    if (block->instruction_count)
        fill_gaps(code, first, id == 0);
}

// The origin for the function's first address: the first instruction that is not an alloca. Front
// ends put the debug records of the parameters there, and parameters should be visible at once.
static ValueId origin_of_entry(const Function *function) {
    ValueId origin = function->blocks.items[0].first_instruction;
    while (function->instructions.items[origin].opcode == IR_ALLOCA)
        origin++;
    return origin;
}

void find_addresses(DebugCode *code) {
    const MachineFunction *machine = code->machine;
    uint32_t count = 2; // the function's label and its end
    array_for_each (id, &machine->layout)
        count += machine->blocks.items[*id].instruction_count + 1;
    array_reserve(code->arena, &code->addresses, count);
    code->block_starts = arena_indices(code->arena, machine->blocks.count);
    array_push(
        code->arena, &code->addresses,
        (CodeAddress){NULL, origin_of_entry(code->function), NO_POSITION, .has_label = true});
    array_for_each (id, &machine->layout)
        add_block(code, *id);
    array_push(code->arena, &code->addresses,
               (CodeAddress){NULL, NO_VALUE, NO_POSITION, .scope = 0});
    find_scopes(code);
}

ObjectValue point_value(DebugCode *code, ProgramPoint point) {
    uint32_t index = address_of_point(point);
    code->addresses.items[index].has_label = true;
    Label label = index + 1 == code->addresses.count
                      ? machine_label(code->machine, TAG_CODE_END, 0)
                      : machine_label(code->machine, TAG_ADDRESS, index);
    return (ObjectValue){label, .offset = point - point_at(index)};
}

ObjectValue points_distance(DebugCode *code, ProgramPoint from, ProgramPoint to) {
    ObjectValue start = point_value(code, from), end = point_value(code, to);
    return (ObjectValue){end.added, start.added, .offset = end.offset - start.offset};
}
