// What -print-after, -view-isel-dags, -explain and -stop-after and their like have in common.
#include "pipeline/views.h"
#include "dag/print.h"
#include "optimize/optimizer.h"
#include "pipeline/ir_passes.h"
#include "pipeline/page.h"

#include <ctype.h>

enum { LONGEST_NAME_IN_FILE = 80, LONGEST_HEADING = 200 };

static void print_form(Buffer *out, const Unit *unit) {
    switch (unit->form) {
    case FORM_IR:
        function_print(out, unit->optimizer ? edit_finish(unit->optimizer->editor) : unit->function,
                       unit->explanation);
        break;
    case FORM_DAG: dag_print(out, unit->dag); break;
    case FORM_MACHINE: machine_print(out, unit->machine); break;
    case FORM_ASSEMBLY:
        buffer_bytes(out, unit->assembly->bytes + unit->assembly_start,
                     unit->assembly->length - unit->assembly_start);
        break;
    }
}

static inline bool is_listed(const char *pass, const char *list) {
    return list && text_index_in(text_from(pass), list, ',') >= 0;
}

static bool is_shown(const Unit *unit) {
    const char *only = unit->compilation->options->print_only;
    return !only || text_index_in(unit->global->name, only, ',') >= 0;
}

static void list(const Unit *unit, const char *when, const char *pass) {
    Buffer *listing = &unit->products->listing;
    buffer_format(listing, "# %s %s: %.*s\n", when, pass, TEXT_ARGUMENTS(unit->global->name));
    print_form(listing, unit);
}

// A name that has to be changed to suit a file is told from others by the function's number.
static const char *name_drawing(const Global *function, const char *pass, Arena *arena) {
    Buffer name = {.arena = arena};
    bool is_changed = function->name.length == 0 || function->name.length > LONGEST_NAME_IN_FILE;
    buffer_string(&name, "dag.");
    for (uint32_t i = 0; i < MIN(function->name.length, LONGEST_NAME_IN_FILE); i++) {
        unsigned char byte = (unsigned char)function->name.bytes[i];
        bool is_plain = isascii(byte) && (isalnum(byte) || byte == '_' || byte == '.');
        buffer_char(&name, is_plain ? (char)byte : '_');
        is_changed |= !is_plain;
    }
    if (is_changed)
        buffer_format(&name, "-%u", function->number);
    buffer_format(&name, ".%s.dot", pass);
    return buffer_terminated(&name);
}

static void draw(const Unit *unit, const char *pass) {
    Arena *arena = unit->products->listing.arena;
    Drawing drawing = {name_drawing(unit->global, pass, arena), {.arena = arena}};
    if (unit->form == FORM_DAG)
        dag_print_graph(&drawing.contents, unit->dag);
    else
        machine_print_graph(&drawing.contents, unit->machine);
    array_push(arena, &unit->products->drawings, drawing);
}

// ---- The columns of -explain ----
//
// The origins in all the columns so far are always in one numbering: that of the function, or while
// it is being edited that of the editor, which starts out the same and only adds to it.

// The first origin for a value that the optimiser has removed. No function has so many.
enum { FIRST_RETIRED_ORIGIN = 1 << 30 };

static void keep_column(Explanation *explanation, const char *pass, const Buffer *listing) {
    array_push(explanation->arena, &explanation->columns,
               (Column){pass, buffer_contents(listing), explanation->passages.items,
                        explanation->passages.count});
    explanation->passages = (typeof(explanation->passages)){0};
}

// An edited function is printed from a finished copy, which has numbers of its own.
static void restore_editors_numbers(Explanation *explanation, const Editor *editor) {
    ValueId *originals = arena_indices(editor->arena, editor->links.count);
    for (ValueId id = 0; id < editor->links.count; id++)
        if (editor->finished_values[id] != NO_VALUE)
            originals[editor->finished_values[id]] = id;
    array_for_each (passage, &explanation->passages)
        if (origin_is_instruction(passage->origin))
            passage->origin.value = originals[passage->origin.value];
}

// The assembly's passages were noted as the pass printed it.
static void add_column(const Unit *unit, const char *pass) {
    Buffer listing = {.arena = unit->explanation->arena};
    print_form(&listing, unit);
    if (unit->optimizer)
        restore_editors_numbers(unit->explanation, unit->optimizer->editor);
    keep_column(unit->explanation, pass, &listing);
}

// A value that was replaced by another instruction takes the origin of that, so a click on a load
// that is gone leads to the code that computes what it loaded.
static Origin origin_after_editing(const Explanation *explanation, const Editor *editor,
                                   ValueId id) {
    ValueId heir = edit_resolve(editor, id);
    if (!value_is_constant(heir) && !edit_is(editor, heir, IR_PARAMETER))
        id = heir;
    ValueId finished = editor->finished_values[id];
    return (Origin){finished != NO_VALUE ? finished
                                         : FIRST_RETIRED_ORIGIN + explanation->retired_count + id};
}

void view_renumbering(const Unit *unit) {
    Explanation *explanation = unit->explanation;
    const Editor *editor = unit->optimizer->editor;
    if (!explanation)
        return;
    array_for_each (column, &explanation->columns) {
        for (uint32_t i = 0; i < column->passage_count; i++) {
            Origin *origin = &column->passages[i].origin;
            if (origin->value < FIRST_RETIRED_ORIGIN)
                *origin = origin_after_editing(explanation, editor, origin->value);
        }
    }
    explanation->retired_count += editor->links.count;
}

static Location end_of_line(Text input, Location from) {
    const char *end = memchr(input.bytes + from, '\n', input.length - from);
    return end ? (Location)(end - input.bytes) : input.length;
}

// The function as it was written. An instruction reaches to the next one, or to the end of its
// line.
static void add_input_column(const Unit *unit) {
    const Function *function = unit->function;
    Explanation *explanation = unit->explanation;
    Buffer listing = {.arena = explanation->arena};
    Location done = function->global->location;
    while (done && unit->input.bytes[done - 1] != '\n' &&
           function->global->location - done < LONGEST_HEADING)
        done--;
    for (ValueId id = 0; id < function->instructions.count; id++) {
        Location start = function->instructions.items[id].location;
        if (start < done)
            continue;
        Location end = end_of_line(unit->input, start);
        if (id + 1 < function->instructions.count)
            end = MIN(end, MAX(start, function->instructions.items[id + 1].location));
        buffer_bytes(&listing, unit->input.bytes + done, end - done);
        bool is_parameter = function->instructions.items[id].opcode == IR_PARAMETER;
        explain_passage(explanation, &listing, listing.length - (end - start),
                        is_parameter ? WHOLE_FUNCTION : (Origin){id});
        done = end;
    }
    keep_column(explanation, "input", &listing);
}

Explanation *start_explanation(const Options *options, Arena *arena) {
    return options->explained ? arena_copy(arena, Explanation, &(Explanation){.arena = arena}, 1)
                              : NULL;
}

// ---- Around the passes ----

bool shows_passes(const Options *options) {
    return options->print_after_all || options->print_before || options->print_after ||
           options->draw_before;
}

void start_views(Unit *unit) {
    unit->assembly = &unit->products->assembly;
    if (unit->compilation->options->explained) {
        const OptimizedModule *optimized = unit->compilation->optimized;
        unit->explanation = optimized
                                ? arena_copy(unit->arena, Explanation, optimized->explanation, 1)
                                : start_explanation(unit->compilation->options, unit->arena);
        unit->assembly = arena_zeroed(unit->arena, Buffer, 1);
        unit->explanation->arena = unit->assembly->arena = unit->arena;
    }
    unit->assembly_start = unit->assembly->length;
}

void view_before(const Unit *unit, const char *pass) {
    const Options *options = unit->compilation->options;
    if (unit->function && is_listed(pass, options->print_before) && is_shown(unit))
        list(unit, "Before", pass);
    if (is_listed(pass, options->draw_before) && is_shown(unit))
        draw(unit, pass);
    if (unit->explanation)
        unit->explanation->passages.count = 0;
}

void view_after(const Unit *unit, const char *pass) {
    const Options *options = unit->compilation->options;
    if (unit->explanation && !unit->explanation->columns.count && input_has_lines(unit->input))
        add_input_column(unit);
    if (unit->explanation && (!unit->optimizer || unit->has_changed))
        add_column(unit, pass);
    if ((options->print_after_all || is_listed(pass, options->print_after)) && is_shown(unit))
        list(unit, "After", pass);
}

void finish_views(const Unit *unit) {
    if (unit->explanation)
        page_write(&unit->products->assembly, unit->global->name, unit->compilation->target->name,
                   unit->explanation);
    else if (unit->form != FORM_ASSEMBLY)
        print_form(unit->assembly, unit);
}
