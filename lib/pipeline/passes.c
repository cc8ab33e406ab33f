// The table of passes, and the printing, checking and timing that may go between them.
#include "pipeline/passes.h"

#include "dag/build.h"
#include "dag/combine.h"
#include "emit/printer.h"
#include "legalize/legalize.h"
#include "machine/layout.h"
#include "pipeline/statistics.h"
#include "regalloc/regalloc.h"
#include "schedule/schedule.h"
#include "select/select.h"

typedef enum Form { FORM_IR, FORM_DAG, FORM_MACHINE, FORM_ASSEMBLY } Form;

// A pass has one of the three kinds of entry point.
typedef struct Pass {
    const char *name;
    Form result;
    void (*on_unit)(Unit *unit);
    void (*on_dag)(Dag *dag);
    void (*on_machine)(MachineFunction *machine);
    bool only_optimizes; // so -O0 leaves it out
} Pass;

static void read_body(Unit *unit) {
    unit->function = read_function(unit->reader, unit->global, unit->arena);
    function_verify(unit->function, unit->arena);
}

static void build(Unit *unit) {
    unit->machine = machine_create(unit->compilation, unit->global, unit->arena);
    unit->dag = build_dag(unit->machine, unit->function);
}

static void print(Unit *unit) {
    print_function(&unit->products->assembly, unit->machine);
    if (unit->compilation->options->stack_size_section)
        print_stack_size(&unit->products->assembly, unit->machine);
    add_function_requests(&unit->products->requests, unit->machine);
}

static const Pass passes[] = {
    {"read", FORM_IR, .on_unit = read_body},
    {"build", FORM_DAG, .on_unit = build},
    {"combine", FORM_DAG, .on_dag = combine, .only_optimizes = true},
    {"legalize", FORM_DAG, .on_dag = legalize},
    {"select", FORM_MACHINE, .on_dag = select_instructions},
    {"schedule", FORM_MACHINE, .on_machine = schedule},
    {"regalloc", FORM_MACHINE, .on_machine = allocate_registers},
    {"frame", FORM_MACHINE, .on_machine = lower_frame},
    {"layout", FORM_MACHINE, .on_machine = lay_out_blocks},
    {"print", FORM_ASSEMBLY, .on_unit = print},
};
static_assert(COUNT_OF(passes) == PASS_COUNT, "PASS_COUNT follows the table");

const char *pass_name(unsigned pass) {
    return passes[pass].name;
}

static void run_pass(Unit *unit, const Pass *pass) {
    const Options *options = unit->compilation->options;
    if (pass->only_optimizes && options->level == 0)
        return;
    uint64_t start = options->time_passes ? nanoseconds_now() : 0;
    if (pass->on_unit)
        pass->on_unit(unit);
    else if (pass->on_dag)
        pass->on_dag(unit->dag);
    else
        pass->on_machine(unit->machine);
    if (options->time_passes)
        unit->statistics->nanoseconds[pass - passes] += nanoseconds_now() - start;
}

// The IR is always checked, as it is read.
static void verify(const Unit *unit, Form form) {
    if (form == FORM_DAG)
        dag_verify(unit->dag);
    else if (form == FORM_MACHINE)
        machine_verify(unit->machine);
}

// The function's own assembly starts at `assembly_start`.
static void print_form(Buffer *out, const Unit *unit, Form form, size_t assembly_start) {
    const Buffer *assembly = &unit->products->assembly;
    switch (form) {
    case FORM_IR: function_print(out, unit->function); break;
    case FORM_DAG: dag_print(out, unit->dag); break;
    case FORM_MACHINE: machine_print(out, unit->machine); break;
    case FORM_ASSEMBLY:
        buffer_bytes(out, assembly->bytes + assembly_start, assembly->length - assembly_start);
        break;
    }
}

static bool is_listed(const Pass *pass, const char *list) {
    return list && text_index_in(text_from(pass->name), list, ',') >= 0;
}

// Lists the function as `pass` left it, once for each option that asks for that.
static void list_function(const Unit *unit, const Pass *pass, size_t assembly_start) {
    const Options *options = unit->compilation->options;
    Buffer *out = &unit->products->listing;
    Text name = unit->global->name;
    if (options->print_only && text_index_in(name, options->print_only, ',') < 0)
        return;
    if (options->print_after_all || is_listed(pass, options->print_after)) {
        buffer_format(out, "# After %s: %.*s\n", pass->name, TEXT_ARGUMENTS(name));
        print_form(out, unit, pass->result, assembly_start);
    }
    if (pass->result != FORM_ASSEMBLY && is_listed(pass + 1, options->print_before)) {
        buffer_format(out, "# Before %s: %.*s\n", pass[1].name, TEXT_ARGUMENTS(name));
        print_form(out, unit, pass->result, assembly_start);
    }
}

void run_passes(Unit *unit) {
    const Options *options = unit->compilation->options;
    Buffer *assembly = &unit->products->assembly;
    size_t assembly_start = assembly->length;
    for (const Pass *pass = passes; pass != passes + PASS_COUNT; pass++) {
        run_pass(unit, pass);
        list_function(unit, pass, assembly_start);
        if (options->verify)
            verify(unit, pass->result);
        if (pass->result != FORM_ASSEMBLY && is_listed(pass, options->stop_after)) {
            print_form(assembly, unit, pass->result, assembly_start);
            break;
        }
    }
    if (options->time_passes || options->print_statistics)
        count_function(unit->statistics, unit);
}
