// What -print-after, -view-isel-dags, -explain and -stop-after and their like have in common.
#include "pipeline/views.h"
#include "dag/print.h"
#include "optimize/optimizer.h"
#include "pipeline/page.h"

#include <ctype.h>

#include "dag/dag.h"
#include "pipeline/page.h"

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

// The assembly's passages were noted as the pass printed it.
static void add_column(const Unit *unit, const char *pass) {
    Buffer listing = {.arena = unit->arena};
    print_form(&listing, unit);
    page_add_column(&unit->products->assembly, pass, buffer_contents(&listing), unit->explanation);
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
    Buffer listing = {.arena = unit->arena};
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
    page_add_column(&unit->products->assembly, "input", buffer_contents(&listing), explanation);
    explanation->passages.count = 0;
}

bool shows_passes(const Options *options) {
    return options->print_after_all || options->print_before || options->print_after ||
           options->draw_before;
}

void start_views(Unit *unit) {
    unit->assembly = &unit->products->assembly;
    if (unit->compilation->options->explained) {
        page_start(unit->assembly, unit->global->name, unit->compilation->target->name);
        unit->explanation = arena_zeroed(unit->arena, Explanation, 1);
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
    if (unit->explanation && !unit->machine && !unit->optimizer && input_has_lines(unit->input))
        add_input_column(unit);
    if (unit->explanation)
        add_column(unit, pass);
    if ((options->print_after_all || is_listed(pass, options->print_after)) && is_shown(unit))
        list(unit, "After", pass);
}

void finish_views(const Unit *unit) {
    if (unit->explanation)
        page_finish(&unit->products->assembly, unit->explanation);
    else if (unit->form != FORM_ASSEMBLY)
        print_form(unit->assembly, unit);
}
