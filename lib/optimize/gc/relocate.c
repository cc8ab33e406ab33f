// Listing the live references of each statepoint, and giving their later uses the relocated values.
//
// A reference that is relocated is a variable, which is assigned by its definition and by each of
// its relocates. ir/rewrite/ssa.h finds the assignment that reaches each use.
#include "optimize/gc/statepoints.h"

#include "ir/rewrite/ssa.h"

typedef struct Variable {
    ValueId value; // the latest that was assigned, in the block `assigned_in`
    BlockId assigned_in;
} Variable;

typedef struct Relocator {
    SsaRenamer renamer;
    Inserter *inserter;
    uint32_t value_count;   // before the renaming adds its phis
    IndexArray variable_of; // each value that assigns one; otherwise NO_VARIABLE
    ARRAY(Variable) variables;
    IndexArray operands; // of the statepoint at hand
    uint32_t *listed_at; // where among those each value was last put
} Relocator;

static SsaVariable variable_of(const Relocator *relocator, ValueId value) {
    return value < relocator->variable_of.count ? relocator->variable_of.items[value] : NO_VARIABLE;
}

static void set_variable(Relocator *relocator, ValueId value, SsaVariable variable) {
    while (relocator->variable_of.count <= value)
        array_push(relocator->inserter->editor->arena, &relocator->variable_of, NO_VARIABLE);
    relocator->variable_of.items[value] = variable;
}

// ---- The "gc-live" bundle ----

// Puts the value in the bundle, which starts at the operand `first`, and gives its index there.
static uint32_t list_value(Relocator *relocator, uint32_t first, ValueId value) {
    IndexArray *operands = &relocator->operands;
    uint32_t at = value_is_constant(value) ? UINT32_MAX : relocator->listed_at[value];
    if (at < first || at >= operands->count || operands->items[at] != value) {
        at = operands->count;
        array_push(relocator->inserter->editor->arena, operands, value);
    }
    if (!value_is_constant(value))
        relocator->listed_at[value] = at;
    return at - first;
}

static void copy_operands(Relocator *relocator, ValueId call, uint32_t first, uint32_t count) {
    const Editor *editor = relocator->inserter->editor;
    for (uint32_t k = first; k < first + count; k++)
        array_push(editor->arena, &relocator->operands, edit_operand(editor, call, k));
}

// Gathers a statepoint's operands anew, with the "gc-live" bundle last so that it can grow. Gives
// that bundle.
static OperandBundle *open_bundle(Relocator *relocator, ValueId call) {
    const Editor *editor = relocator->inserter->editor;
    const CallSite *old = edit_at(editor, call)->call;
    const OperandBundle *live = call_find_bundle(old, "gc-live");
    CallSite *site = arena_copy(editor->lasting, CallSite, old, 1);
    OperandBundle *next = arena_new(editor->lasting, OperandBundle, old->bundle_count + 1);
    site->bundles = next;
    site->bundle_count += !live;
    edit_at(editor, call)->call = site;
    relocator->operands.count = 0;
    copy_operands(relocator, call, 0, 1 + old->argument_count);
    for (uint32_t i = 0; i < old->bundle_count; i++) {
        const OperandBundle *bundle = &old->bundles[i];
        if (bundle == live)
            continue;
        *next++ = (OperandBundle){bundle->tag, relocator->operands.count, bundle->operand_count};
        copy_operands(relocator, call, bundle->first_operand, bundle->operand_count);
    }
    *next = (OperandBundle){TEXT("gc-live"), relocator->operands.count, 0};
    if (live)
        copy_operands(relocator, call, live->first_operand, live->operand_count);
    return next;
}

static void close_bundle(Relocator *relocator, ValueId call, OperandBundle *bundle) {
    Editor *editor = relocator->inserter->editor;
    Instruction statepoint = *edit_at(editor, call);
    statepoint.operand_count = relocator->operands.count;
    bundle->operand_count = statepoint.operand_count - bundle->first_operand;
    ValueId made = edit_create(editor, statepoint, relocator->operands.items);
    *edit_at(editor, call) = *edit_at(editor, made);
}

// An invoke relocates each value twice: where it returns, and in its landing pad.
static void relocate_at(Relocator *relocator, const Site *site) {
    Inserter *inserter = relocator->inserter;
    Editor *editor = inserter->editor;
    ValueId tokens[] = {site->call, NO_VALUE};
    if (edit_is(editor, site->call, IR_INVOKE))
        tokens[1] =
            edit_block(editor, edit_successor(editor, edit_link(editor, site->call)->block, 1))
                ->first;
    OperandBundle *bundle = open_bundle(relocator, site->call);
    array_for_each (live, &site->live) {
        const Type *type = edit_type(editor, live->value);
        uint32_t derived = list_value(relocator, bundle->first_operand, live->value),
                 base = list_value(relocator, bundle->first_operand, live->base);
        if (variable_of(relocator, live->value) == NO_VARIABLE) {
            set_variable(relocator, live->value, ssa_add_variable(relocator->renamer.ssa, type));
            array_push(editor->arena, &relocator->variables, (Variable){NO_VALUE, NO_BLOCK});
        }
        for (size_t i = 0; i < COUNT_OF(tokens) && tokens[i] != NO_VALUE; i++)
            set_variable(relocator, emit_relocate(inserter, tokens[i], type, base, derived),
                         variable_of(relocator, live->value));
    }
    array_for_each (root, &inserter->roots)
        list_value(relocator, bundle->first_operand, *root);
    close_bundle(relocator, site->call, bundle);
}

// ---- Renaming ----

static void assign_variables(const Relocator *relocator) {
    const Editor *editor = relocator->inserter->editor;
    for (ValueId parameter = 0; parameter < editor->function->global->value_type->count;
         parameter++)
        if (variable_of(relocator, parameter) != NO_VARIABLE)
            ssa_assign(relocator->renamer.ssa, variable_of(relocator, parameter), 0, parameter);
    for_each_in_flow (editor, id)
        if (variable_of(relocator, id) != NO_VARIABLE)
            ssa_assign(relocator->renamer.ssa, variable_of(relocator, id),
                       edit_link(editor, id)->block, id);
}

static SsaVariable renamed_variable(const SsaRenamer *renamer, ValueId value) {
    return variable_of((const Relocator *)renamer, value);
}

// The latest assignment that the walk has passed in the block. In the entry block, a parameter is
// its own first assignment.
static ValueId assigned_before(const SsaRenamer *renamer, ValueId value, BlockId block) {
    const Relocator *relocator = (const Relocator *)renamer;
    const Variable *known = &relocator->variables.items[variable_of(relocator, value)];
    if (known->assigned_in == block)
        return known->value;
    return block == 0 ? value : NO_VALUE;
}

// The phis that the renaming itself adds have no operands yet, and no debug records.
static void walk(Relocator *relocator, void (*rename)(const SsaRenamer *, ValueId)) {
    const Editor *editor = relocator->inserter->editor;
    array_for_each (variable, &relocator->variables)
        variable->assigned_in = NO_BLOCK;
    for_each_in_flow (editor, id) {
        if (id < relocator->value_count)
            rename(&relocator->renamer, id);
        if (variable_of(relocator, id) != NO_VARIABLE)
            relocator->variables.items[variable_of(relocator, id)] =
                (Variable){id, edit_link(editor, id)->block};
    }
}

// Debug records come last, when they can no longer ask for a phi.
void relocate_live_values(Inserter *inserter) {
    Editor *editor = inserter->editor;
    Relocator relocator = {{ssa_start(editor), renamed_variable, assigned_before},
                           inserter,
                           .listed_at = arena_indices(editor->arena, editor->links.count)};
    array_for_each (site, &inserter->sites)
        if (intrinsic_at(editor, site->call) == INTRINSIC_EXPERIMENTAL_GC_STATEPOINT)
            relocate_at(&relocator, site);
    relocator.value_count = editor->links.count;
    assign_variables(&relocator);
    walk(&relocator, ssa_rename_operands);
    ssa_finish(relocator.renamer.ssa);
    if (editor->function->debug)
        walk(&relocator, ssa_rename_records);
}
