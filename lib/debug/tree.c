// Building the tree of entries: deciding which entries exist, and the parent of each.
#include "debug/tree.h"

EntryId add_entry(Tree *tree, EntryId parent, unsigned tag, EntryRole role, uint32_t subject) {
    EntryId id = tree->entries.count;
    array_push(tree->arena, &tree->entries,
               (Entry){(uint16_t)tag, (uint8_t)role, .subject = subject,
                       .unit = entry_at(tree, parent)->unit, .parent = parent});
    Entry *above = entry_at(tree, parent);
    *(above->last_child ? &entry_at(tree, above->last_child)->next : &above->first_child) = id;
    above->last_child = id;
    return id;
}

// ---- The entries of nodes ----

// Whether the node gets a separate entry in each unit that needs it, as a namespace does.
static bool is_in_each_unit(const Tree *tree, DebugId node) {
    DebugKind kind = debug_kind(tree->info, node);
    return kind == DEBUG_NAMESPACE || kind == DEBUG_MODULE;
}

typedef struct CopyKey {
    DebugId node;
    uint32_t unit;
} CopyKey;

static EntryId find_entry(const Tree *tree, DebugId node, uint32_t unit) {
    EntryId id = tree->entries_of[node];
    if (!id || entry_at(tree, id)->unit == unit || !is_in_each_unit(tree, node))
        return id;
    CopyKey key = {node, unit};
    uint32_t index = table_find(&tree->copies, KEY_OF(key));
    return index == NOT_IN_TABLE ? 0 : tree->copy_entries.items[index];
}

static EntryId add_node_entry(Tree *tree, EntryId parent, DebugId node) {
    EntryId id = add_entry(tree, parent, tag_of_node(tree->info, node), ENTRY_FOR_NODE, node);
    CopyKey key = {node, entry_at(tree, id)->unit};
    if (is_in_each_unit(tree, node) &&
        table_add(&tree->copies, KEY_OF(key)) == tree->copy_entries.count)
        array_push(tree->arena, &tree->copy_entries, id);
    return tree->entries_of[node] = id;
}

// The node beneath whose entry this one's belongs, or 0 for the unit. The definition of a member
// goes in the unit, and refers to the declaration that is inside its type.
static DebugId scope_of_node(const Tree *tree, DebugId node) {
    return debug_node(tree->info, node, FIELD_DECLARATION) &&
                   debug_kind(tree->info, node) != DEBUG_COMMON_BLOCK
               ? 0
               : debug_node(tree->info, node, FIELD_SCOPE);
}

// Climbs through the node's scopes to one that has an entry, and then makes the missing entries
// from the outside in. A subprogram that names its own unit always goes in that unit.
EntryId need_entry(Tree *tree, DebugId node, uint32_t unit) {
    const DebugInfo *info = tree->info;
    if (debug_kind(info, node) == DEBUG_GLOBAL_EXPRESSION)
        node = debug_node(info, node, FIELD_VARIABLE);
    EntryId id = find_entry(tree, node, unit);
    if (id || !tag_of_node(info, node))
        return id;
    for (uint32_t steps = 0; node && !(id = find_entry(tree, node, unit)); steps++) {
        require_acyclic(info, node, steps, tree->arena);
        if (unit_of_subprogram(tree->module, node) != NO_UNIT)
            unit = unit_of_subprogram(tree->module, node);
        if (tag_of_node(info, node))
            array_push(tree->arena, &tree->missing, node);
        node = scope_of_node(tree, node);
    }
    id = id ? id : entry_of_unit(unit);
    while (tree->missing.count) {
        node = array_pop(&tree->missing);
        uint32_t own_unit = unit_of_subprogram(tree->module, node);
        bool is_elsewhere = own_unit != NO_UNIT && own_unit != entry_at(tree, id)->unit;
        id = add_node_entry(tree, is_elsewhere ? entry_of_unit(own_unit) : id, node);
    }
    return id;
}

// ---- Callees ----

static uint32_t find_callee(Tree *tree, Text symbol) {
    uint32_t index = table_add(&tree->symbols, symbol);
    if (index == tree->callees.count)
        array_push(tree->arena, &tree->callees, (Callee){0});
    return index;
}

static Callee *callee_of_global(Tree *tree, const Global *global) {
    uint32_t index = find_callee(tree, global->symbol.name);
    tree->callees.items[index].global = global;
    return &tree->callees.items[index];
}

// If the module has no declaration of the callee, one is made up with just its name, which is all
// that a debugger needs to find it.
EntryId need_callee(Tree *tree, uint32_t symbol, uint32_t unit) {
    Callee *callee = &tree->callees.items[symbol];
    if (!callee->entry)
        callee->entry = callee->declaration ? need_entry(tree, callee->declaration, unit)
                                            : add_entry(tree, entry_of_unit(unit),
                                                        DW_TAG_subprogram, ENTRY_CALLEE, symbol);
    return callee->entry;
}

// Ties callees' symbols to their globals, where the symbol is not the global's own name, and to
// their DISubprograms, where the module has declarations.
static void find_declarations(Tree *tree) {
    array_for_each (global, &tree->compilation->module->globals)
        if (global_has_plain_alias(*global) || (*global)->has_local_alias)
            callee_of_global(tree, *global);
    array_for_each (attachment, &tree->info->attachments)
        if (debug_kind(tree->info, attachment->node) == DEBUG_SUBPROGRAM &&
            !(debug_number(tree->info, attachment->node, FIELD_SUBPROGRAM_FLAGS) &
              DISPFlagDefinition))
            callee_of_global(tree, attachment->global)->declaration = attachment->node;
}

// ---- Functions ----

// One of the entries that a function has handed over: see FunctionEntry.
typedef struct UnpackedEntry {
    FunctionEntry head;
    Text specs, values, extra;
} UnpackedEntry;

static UnpackedEntry unpack_entry(const char **next) {
    UnpackedEntry entry;
    memcpy(&entry.head, *next, sizeof entry.head);
    entry.specs = (Text){*next + sizeof entry.head, entry.head.specs_length};
    entry.values = (Text){entry.specs.bytes + entry.specs.length, entry.head.values_length};
    entry.extra = (Text){entry.values.bytes + entry.values.length, entry.head.extra_length};
    *next = entry.extra.bytes + entry.extra.length;
    return entry;
}

// A subprogram needs an abstract entry if it is inlined anywhere, or if two functions share it.
static void find_abstract_subprograms(Tree *tree, const DeferredDefinitions *deferred) {
    bool *has_code = arena_zeroed(tree->arena, bool, tree->info->nodes.count);
    array_for_each (definition, &deferred->list) {
        const char *next = definition->name.bytes;
        for (uint32_t i = 0; definition->kind == DEFERRED_DEBUG_ENTRIES && i < definition->count;
             i++) {
            FunctionEntry entry = unpack_entry(&next).head;
            if (entry.tag == DW_TAG_inlined_subroutine || (i == 0 && has_code[entry.node]))
                tree->is_abstract[entry.node] = true;
            has_code[entry.node] = true;
        }
    }
}

// Adds to the tree an entry that a function has handed over. If its subprogram is abstract, it is a
// concrete instance. Otherwise it is the one entry of its node.
static EntryId place_entry(Tree *tree, const UnpackedEntry *entry, EntryId parent) {
    DebugId node = entry->head.node;
    uint32_t unit = entry_at(tree, parent)->unit;
    if (!node)
        return add_entry(tree, parent, entry->head.tag, ENTRY_CALL,
                         entry->extra.length ? find_callee(tree, entry->extra) + 1 : 0);
    if (tree->is_abstract[node] || entry_at(tree, parent)->role == ENTRY_INSTANCE) {
        need_entry(tree, node, unit);
        return add_entry(tree, parent, entry->head.tag, ENTRY_INSTANCE, node);
    }
    return entry->head.tag == DW_TAG_subprogram || tree->entries_of[node]
               ? need_entry(tree, node, unit)
               : add_node_entry(tree, parent, node);
}

// Lists the function in its unit, with the rows that it has handed over as bytes.
static void add_to_unit(Tree *tree, uint32_t unit, const Global *global, Text row_bytes) {
    uint32_t count = row_bytes.length / sizeof(Row);
    Row *rows = arena_copy(tree->arena, Row, row_bytes.bytes, count);
    for (Row *row = rows; row != rows + count; row++)
        row->record.file = file_in_unit(tree, unit, row->record.file);
    array_push(tree->arena, &tree->units[unit].functions,
               (UnitFunction){global->number, count, rows});
}

// Adds all the entries of one function. `ids` is scratch space, which maps the function's own
// numbering of them to the tree's.
static void add_function(Tree *tree, const DeferredDefinition *definition, IndexArray *ids) {
    const char *next = definition->name.bytes;
    ids->count = 0;
    for (uint32_t i = 0; i < definition->count; i++) {
        UnpackedEntry entry = unpack_entry(&next);
        EntryId id =
            place_entry(tree, &entry,
                        i ? ids->items[entry.head.parent]
                          : entry_of_unit(unit_of_subprogram(tree->module, entry.head.node)));
        entry_at(tree, id)->code_specs = entry.specs;
        entry_at(tree, id)->code_values = entry.values;
        entry_at(tree, id)->call_file = entry.head.call_file;
        array_push(tree->arena, ids, id);
        if (i == 0)
            add_to_unit(tree, entry_at(tree, id)->unit, definition->global, entry.extra);
    }
    callee_of_global(tree, definition->global)->entry = ids->items[0];
}

// ---- The whole tree ----

// Makes an entry for each node in one of the unit's lists.
static void need_listed(Tree *tree, uint32_t unit, FieldName name) {
    DebugList list = debug_list(tree->info, tree->module->units.items[unit], name);
    for (uint32_t i = 0; i < list.count; i++)
        need_entry(tree, field_node(&list.items[i]), unit);
}

// Keeps the attribute values that have just been written, and finds the entry's abbreviation. The
// key of an abbreviation is its attribute specifications followed by its tag.
static void finish_entry(Tree *tree, EntryId id) {
    Attributes *attributes = &tree->attributes;
    Entry *entry = entry_at(tree, id);
    buffer_text(&attributes->specs, entry->code_specs);
    buffer_text(&attributes->specs, KEY_OF(entry->tag));
    entry->abbreviation = table_add(&tree->abbreviations, buffer_contents(&attributes->specs));
    entry->values = data_written(&attributes->values);
    entry->values.bytes = arena_duplicate(tree->arena, entry->values.bytes, entry->values.length);
}

// Starts from the units, the functions, the global variables and the units' lists. Then describes
// each entry in turn. That may append more, so the array of entries is also the worklist.
void build_tree(Tree *tree, const DeferredDefinitions *deferred) {
    const IndexArray *units = &tree->module->units;
    array_reserve(tree->arena, &tree->entries, tree->info->nodes.count / 2 + units->count + 1);
    tree->entries.items[tree->entries.count++] = (Entry){0};
    for (uint32_t unit = 0; unit < units->count; unit++)
        tree->entries.items[tree->entries.count++] = (Entry){
            DW_TAG_compile_unit, ENTRY_FOR_NODE, .subject = units->items[unit], .unit = unit};
    find_declarations(tree);
    find_abstract_subprograms(tree, deferred);
    IndexArray ids = {0};
    array_for_each (definition, &deferred->list)
        if (definition->kind == DEFERRED_DEBUG_ENTRIES)
            add_function(tree, definition, &ids);
    add_global_variables(tree);
    for (uint32_t unit = 0; unit < units->count; unit++) {
        need_listed(tree, unit, FIELD_ENUMS);
        need_listed(tree, unit, FIELD_RETAINED_TYPES);
        need_listed(tree, unit, FIELD_IMPORTS);
    }
    for (EntryId id = 1; id < tree->entries.count; id++) {
        tree->attributes.specs.length = 0;
        data_clear(&tree->attributes.values);
        describe_entry(tree, id);
        finish_entry(tree, id);
    }
}
