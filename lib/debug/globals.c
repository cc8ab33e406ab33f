// The locations of global variables. The optimiser may have split a variable among several globals
// of the IR, or replaced some or all of it by a constant, so a location is made of pieces.
#include "debug/tree.h"
#include "support/sort.h"

typedef struct GlobalPiece {
    EntryId entry;
    const Global *global; // that holds the piece, or NULL if the piece is a constant
    DebugExpression expression;
    Fragment fragment; // empty if the piece is the whole variable
} GlobalPiece;

typedef ARRAY(GlobalPiece) GlobalPieces;

// Adds the piece that a DIGlobalVariableExpression describes, if it is in a global that will be
// emitted or, where `global` is NULL, if it is a constant.
static void add_piece(Tree *tree, GlobalPieces *pieces, DebugId node, const Global *global) {
    const DebugInfo *info = tree->info;
    GlobalPiece piece = {tree->entries_of[debug_node(info, node, FIELD_VARIABLE)], global,
                         .expression = node_expression(
                             &info->nodes.items[debug_node(info, node, FIELD_EXPRESSION)])};
    expression_take_fragment(&piece.expression, &piece.fragment);
    bool is_constant =
        piece.expression.count == 3 && piece.expression.words[2] == DW_OP_stack_value &&
        (piece.expression.words[0] == DW_OP_constu || piece.expression.words[0] == DW_OP_consts);
    if (piece.entry && entry_at(tree, piece.entry)->tag == DW_TAG_variable &&
        (global ? global_is_emitted(global) && !text_starts_with(global->name, "llvm.")
                : is_constant))
        array_push(tree->arena, pieces, piece);
}

// False for a thread-local variable that is emulated, or whose offset the assembler cannot give.
static bool push_address(Tree *tree, const Global *global) {
    unsigned size = tree->module->address_size;
    Data *out = &tree->expression;
    if (global->tls == TLS_NONE) {
        data_push_symbol(out, &global->symbol, 0, size);
        return true;
    }
    if (global->is_emulated || !out->format->thread_offset_suffix)
        return false;
    data_byte(out, size == 4 ? DW_OP_const4u : DW_OP_const8u);
    data_value(out, size, (ObjectValue){symbol_label(&global->symbol), .form = FORM_THREAD_OFFSET});
    data_byte(out, DW_OP_form_tls_address);
    return true;
}

// A constant is given as bytes, since it may be wider than DWARF's stack.
static bool locate_piece(Tree *tree, const GlobalPiece *piece) {
    Data *out = &tree->expression;
    if (piece->global)
        return push_address(tree, piece->global) && data_copy_operations(out, piece->expression);
    data_byte(out, DW_OP_implicit_value);
    data_unsigned(out, sizeof(uint64_t));
    data_bytes(out, piece->expression.words[1], sizeof(uint64_t));
    return true;
}

// Gives one variable its location. `order` lists its `count` pieces, sorted by their first bits. A
// piece that overlaps an earlier one is skipped, and so is a constant of more than 64 bits.
static void locate_global(Tree *tree, const GlobalPiece *pieces, const SortItem *order,
                          uint32_t count) {
    const DebugInfo *info = tree->info;
    Entry *entry = entry_at(tree, sort_key(order[0]));
    uint64_t bits = debug_number(
        info, debug_plain_type(info, debug_node(info, entry->subject, FIELD_TYPE)), FIELD_SIZE);
    uint64_t done = 0;
    Data *out = &tree->expression;
    data_clear(out);
    for (uint32_t i = 0; i < count; i++) {
        const GlobalPiece *piece = &pieces[sort_value(order[i])];
        Fragment fragment = piece->fragment;
        bool is_whole = fragment.end <= fragment.start;
        if (fragment.start < done ||
            (!piece->global && (is_whole ? bits : fragment.end - fragment.start) > 64))
            continue;
        if (fragment.start > done)
            data_piece(out, fragment.start - done);
        if (!locate_piece(tree, piece))
            return;
        done = is_whole ? UINT64_MAX : fragment.end;
        if (!is_whole)
            data_piece(out, fragment.end - fragment.start);
    }
    if (done == 0)
        return;
    if (done < bits)
        data_piece(out, bits - done);
    Attributes attributes = attributes_start(out->format, tree->arena);
    attribute_expression(&attributes, DW_AT_location, out);
    entry->code_specs = buffer_contents(&attributes.specs);
    entry->code_values = data_written(&attributes.values);
}

// Collects the pieces, and sorts them by variable and then by first bit. The constants are added
// last, so that a global is preferred where both describe the same bits.
void add_global_variables(Tree *tree) {
    GlobalPieces pieces = {0}, constants = {0};
    for (uint32_t unit = 0; unit < tree->module->units.count; unit++) {
        DebugList list = debug_list(tree->info, tree->module->units.items[unit], FIELD_GLOBALS);
        for (uint32_t i = 0; i < list.count; i++) {
            need_entry(tree, field_node(&list.items[i]), unit);
            add_piece(tree, &constants, field_node(&list.items[i]), NULL);
        }
    }
    array_for_each (attachment, &tree->info->attachments)
        add_piece(tree, &pieces, attachment->node, attachment->global);
    array_for_each (constant, &constants)
        array_push(tree->arena, &pieces, *constant);

    SortItem *order = arena_new(tree->arena, SortItem, pieces.count);
    for (uint32_t i = 0; i < pieces.count; i++)
        order[i] = sort_item((uint32_t)pieces.items[i].fragment.start, i);
    sort_items(order, pieces.count, tree->arena);
    for (uint32_t i = 0; i < pieces.count; i++)
        order[i] = sort_item(pieces.items[sort_value(order[i])].entry, sort_value(order[i]));
    sort_items(order, pieces.count, tree->arena);
    for (uint32_t first = 0, end = 0; first < pieces.count; first = end) {
        while (end < pieces.count && sort_key(order[end]) == sort_key(order[first]))
            end++;
        locate_global(tree, pieces.items, order + first, end - first);
    }
}
