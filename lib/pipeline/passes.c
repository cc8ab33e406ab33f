// The table of passes, and the checking and timing that may go between them.
#include "pipeline/passes.h"
#include "assemble/function.h"
#include "dag/passes/merge_stores.h"
#include "dag/passes/signed_loads.h"
#include "dag/passes/strength_reduction.h"
#include "dag/verify.h"
#include "debug/function.h"
#include "emit/printer.h"
#include "frame/junk.h"
#include "frame/lower_frame.h"
#include "ir/collectors.h"
#include "ir/passes/conventions.h"
#include "layout/layout.h"
#include "legalize/legalize.h"
#include "lower/build.h"
#include "lower/helpers/call_description.h"
#include "machine/debug_values.h"
#include "optimize/optimizer.h"
#include "pipeline/ir_passes.h"
#include "pipeline/private_signatures.h"
#include "pipeline/statistics.h"
#include "pipeline/subtargets.h"
#include "pipeline/views.h"
#include "regalloc/early_paths.h"
#include "regalloc/regalloc.h"
#include "regalloc/reserved.h"
#include "schedule/code_motion.h"
#include "schedule/list.h"
#include "schedule/peepholes.h"
#include "select/select.h"

// Which functions a pass is run on.
typedef enum When {
    ALWAYS,
    IF_FAST_ISEL,     // those to which -fast-isel applies
    UNLESS_SELECTED,  // those that have no machine code from it
    IF_OPTIMIZED_DAG, // the same, if they are to be optimised
    IF_OPTIMIZED,
} When;

// A pass has one of the four kinds of entry point.
typedef struct Pass {
    const char *name;
    Form result;
    void (*on_unit)(Unit *unit);
    void (*on_dag)(Dag *dag);
    void (*on_machine)(MachineFunction *machine);
    bool (*on_ir)(Optimizer *optimizer);
    When when;
    Optimization optimization; // that switches a pass on the IR off
} Pass;

static void read_body(Unit *unit) {
    unit->function = read_function(unit->reader, unit->global, unit->arena);
    if (unit->compilation->options->guarantees_tail_calls)
        function_replace_convention(unit->function, CONVENTION_FAST, CONVENTION_TAIL, unit->arena);
    function_verify(unit->function, unit->arena);
    check_body_suits_subtarget(unit->compilation, unit->function, unit->arena->failure);
    check_uses_of_private_signatures(unit->compilation, unit->function, unit->arena->failure);
    if (unit->compilation->options->check_relocations &&
        !gets_statepoints(unit->compilation->options, unit->global))
        check_relocations(unit->function, unit->arena);
}

static void start_machine(Unit *unit) {
    unit->machine = machine_create(unit->compilation, unit->global, unit->arena);
    unit->machine->has_scalable_vectors = has_scalable_vectors(unit->compilation, unit->function);
    describe_function(unit->machine);
    unit->machine->function = unit->function;
    unit->machine->metadata = unit->function->metadata;
    unit->machine->explanation = unit->explanation;
    start_debug_tracking(unit->machine, unit->function);
}

static void build(Unit *unit) {
    start_machine(unit);
    unit->dag = build_dag(unit->machine, unit->function);
}

// The fast path does the work of the stages from "build" to "select", or else leaves the function
// to them.
static void build_legal_and_select(Unit *unit) {
    Obstacle obstacle;
    start_machine(unit);
    Dag *nodes = build_legal_dag(unit->machine, unit->function, unit->node_space, &obstacle);
    if (nodes)
        select_instructions(nodes);
    else if (unit->compilation->options->fast_isel_abort)
        machine_fail_at(unit->machine, obstacle.origin, "-fast-isel cannot handle %s",
                        obstacle.what);
    unit->is_selected = nodes;
    unit->falls_back = !nodes;
}

// Improvements that depend on a node's users or neighbours, so that no fold could make them.
static void combine_accesses(Dag *dag) {
    if (!machine_applies(dag->machine, OPTIMIZE_COMBINING))
        return;
    mark_signed_loads(dag);
    merge_stores(dag);
}

static void move_and_improve_code(MachineFunction *machine) {
    if (!machine_optimizes(machine))
        return;
    move_code_globally(machine);
    run_ssa_peepholes(machine);
    schedule_blocks(machine);
}

static void allocate(MachineFunction *machine) {
    respect_reserved_registers(machine);
    if (UNLIKELY(machine->compilation->options->fills_junk))
        fill_undefined_with_junk(machine);
    if (machine_allocates_globally(machine))
        split_off_early_paths(machine);
    if (machine->debug_tracker)
        track_before_allocation(machine);
    if (machine_allocates_globally(machine))
        allocate_registers(machine);
    else
        allocate_locally(machine);
    if (machine->debug_tracker)
        track_after_allocation(machine);
}

// The built-in assembler first wants the whole function, to settle its branches.
static void print_and_assemble(Object object, MachineFunction *machine) {
    enum {
        BYTES_PER_INSTRUCTION = 16,
        BYTES_PER_FUNCTION = 512,
        MENTIONS_OF_NAMES = 12
    }; // estimates
    Buffer records = {.arena = machine->arena};
    buffer_reserve(&records,
                   BYTES_PER_FUNCTION + (size_t)MENTIONS_OF_NAMES * machine->global->name.length +
                       (size_t)BYTES_PER_INSTRUCTION * machine->function->instructions.count);
    print_function((Object){object.format, &records}, machine);
    assemble_function(object, &records, machine->global->number);
}

static void print(Unit *unit) {
    if (unit->machine->debug_tracker)
        unit->machine->debug = describe_code(unit->machine);
    Object object = object_in(unit->compilation, unit->assembly);
    (object_is_assembly(object) ? print_function : print_and_assemble)(object, unit->machine);
    defer_for_function(&unit->products->deferred, unit->machine);
    if (unit->machine->debug)
        defer_debug_entries(&unit->products->deferred, unit->machine->debug);
}

// The stages of the pipeline, by the names that options such as -print-after take. A stage may have
// several steps.
static const Pass passes[] = {
    {"read", FORM_IR, .on_unit = read_body},
    [PASS_SROA] = {"sroa", .on_ir = promote_allocas, .optimization = OPTIMIZE_SROA},
    [PASS_GVN] = {"gvn", .on_ir = number_values, .optimization = OPTIMIZE_GVN},
    [PASS_DCE] = {"dce", .on_ir = remove_dead_code, .optimization = OPTIMIZE_DCE},
    [PASS_SIMPLIFY_CFG] = {"simplify-cfg", .on_ir = simplify_control_flow,
                           .optimization = OPTIMIZE_SIMPLIFY_CFG},
    [PASS_JUMP_THREADING] = {"jump-threading", .on_ir = thread_jumps,
                             .optimization = OPTIMIZE_JUMP_THREADING},
    [PASS_INLINE] = {"inline", .on_ir = inline_calls}, // which alwaysinline asks for in any case
    [PASS_SELECTS] = {"selects", .on_ir = convert_branches_to_selects,
                      .optimization = OPTIMIZE_SELECTS},
    [PASS_TAIL_RECURSION] = {"tail-recursion", .on_ir = eliminate_tail_recursion,
                             .optimization = OPTIMIZE_TAIL_RECURSION},
    [PASS_ROTATE] = {"rotate", .on_ir = rotate_loops, .optimization = OPTIMIZE_ROTATE},
    [PASS_LICM] = {"licm", .on_ir = hoist_invariants, .optimization = OPTIMIZE_LICM},
    [PASS_UNROLL] = {"unroll", .on_ir = unroll_loops, .optimization = OPTIMIZE_UNROLL},
    [PASS_WIDEN] = {"widen", .on_ir = widen_induction_variables, .optimization = OPTIMIZE_WIDEN},
    [PASS_STATEPOINTS] = {"statepoints", .on_ir = insert_statepoints},
    {"fast-select", FORM_MACHINE, .on_unit = build_legal_and_select, .when = IF_FAST_ISEL},
    {"build", FORM_DAG, .on_unit = build, .when = UNLESS_SELECTED},
    {"combine", FORM_DAG, .on_dag = combine_accesses, .when = IF_OPTIMIZED_DAG},
    {"induction", FORM_DAG, .on_dag = reduce_loop_strength, .when = IF_OPTIMIZED_DAG},
    {"legalize", FORM_DAG, .on_dag = legalize, .when = UNLESS_SELECTED},
    {"select", FORM_MACHINE, .on_dag = select_instructions, .when = UNLESS_SELECTED},
    {"schedule", FORM_MACHINE, .on_machine = move_and_improve_code, .when = IF_OPTIMIZED},
    {"regalloc", FORM_MACHINE, .on_machine = allocate},
    {"frame", FORM_MACHINE, .on_machine = lower_frame},
    {"layout", FORM_MACHINE, .on_machine = lay_out_blocks},
    {"print", FORM_ASSEMBLY, .on_unit = print},
};
static_assert(COUNT_OF(passes) == PASS_COUNT, "PASS_COUNT follows the table");

const char *pass_name(unsigned pass) {
    return passes[pass].name;
}

static bool applies(const Unit *unit, const Pass *pass) {
    const Options *options = unit->compilation->options;
    bool optimizes = function_is_optimized(options, unit->global);
    switch (pass->when) {
    case IF_FAST_ISEL:
        return options->fast_isel == CHOICE_DEFAULT ? !optimizes : options->fast_isel == CHOICE_YES;
    case UNLESS_SELECTED: return !unit->is_selected;
    case IF_OPTIMIZED_DAG: return optimizes && !unit->is_selected;
    case IF_OPTIMIZED: return optimizes;
    default: return true;
    }
}

static void run_pass(Unit *unit, const Pass *pass) {
    const Options *options = unit->compilation->options;
    uint64_t start = options->time_passes ? nanoseconds_now() : 0;
    if (pass->on_unit)
        pass->on_unit(unit);
    else if (pass->on_ir)
        unit->has_changed = pass->on_ir(unit->optimizer);
    else if (pass->on_dag)
        pass->on_dag(unit->dag);
    else
        pass->on_machine(unit->machine);
    if (options->time_passes)
        unit->statistics->nanoseconds[pass - passes] += nanoseconds_now() - start;
}

// The input is always checked, as it is read.
static void verify(const Unit *unit) {
    if (unit->optimizer)
        edit_verify(unit->optimizer->editor);
    else if (unit->form == FORM_DAG)
        dag_verify(unit->dag);
    else if (unit->form == FORM_MACHINE)
        machine_verify(unit->machine);
}

// Runs one pass on one function, with whatever printing and checking the options ask for.
static void take_through(Unit *unit, const Pass *pass) {
    Text name = unit->global->name;
    current_activity = (Activity){pass->name, name.bytes, name.length, .limits_met = 0};
    view_before(unit, pass->name);
    run_pass(unit, pass);
    unit->limits_met |= current_activity.limits_met;
    unit->form = pass->when == IF_FAST_ISEL && unit->falls_back ? FORM_IR : pass->result;
    view_after(unit, pass->name);
    if (unit->compilation->options->verify)
        verify(unit);
}

static bool stops_after(const Options *options, const Pass *pass) {
    return options->stop_after && strcmp(options->stop_after, pass->name) == 0;
}

bool stops_by(const Options *options, unsigned pass) {
    while (pass && !stops_after(options, &passes[pass]))
        pass--;
    return stops_after(options, &passes[pass]);
}

void run_reading_pass(Unit *unit) {
    take_through(unit, passes);
    unit->has_stopped = stops_after(unit->compilation->options, passes);
}

// The flow is found after each pass, as printing would find it, so that printing changes nothing.
bool run_ir_pass(Unit *unit, IrPass which) {
    const Options *options = unit->compilation->options;
    const Pass *pass = &passes[which];
    if (unit->has_stopped)
        return false;
    unit->has_stopped = stops_after(options, pass);
    if (pass->optimization & ~optimizations_for(options, unit->global))
        return false;
    take_through(unit, pass);
    edit_find_flow(unit->optimizer->editor);
    return unit->has_changed;
}

// A function may be compiled twice: to find the first error of its batch, or as text once an object
// has been given up. Tail merging adds source positions in the unit's arena, so each unit needs its
// own list of them.
static Function *borrow_function(Function *function, Arena *arena) {
    if (!function->debug)
        return function;
    Function *copy = arena_copy(arena, Function, function, 1);
    copy->debug = arena_copy(arena, FunctionDebug, function->debug, 1);
    copy->debug->positions.items = arena_copy(
        arena, SourcePosition, function->debug->positions.items, function->debug->positions.count);
    copy->debug->positions.capacity = copy->debug->positions.count;
    return copy;
}

// Under -optimize-ir, the function has been read and optimised already.
static void prepare_ir(Unit *unit) {
    if (unit->compilation->optimized) {
        unit->function = borrow_function(
            unit->compilation->optimized->functions[unit->global->number], unit->arena);
        return;
    }
    run_reading_pass(unit);
    if (unit->compilation->options->level > 0)
        improve_function(unit);
    if (unit->compilation->options->inserts_statepoints)
        add_statepoints(unit, NULL);
}

void run_passes(Unit *units, uint32_t count) {
    const Options *options = units->compilation->options;
    Unit *end = units + count;
    for (Unit *unit = units; unit != end; unit++) {
        start_views(unit);
        prepare_ir(unit);
    }
    for (const Pass *pass = passes; pass != passes + PASS_COUNT; pass++) {
        for (Unit *unit = units; pass >= passes + END_OF_IR_PASSES && unit != end; unit++)
            if (applies(unit, pass))
                take_through(unit, pass);
        if (stops_after(options, pass))
            break;
    }
    for (Unit *unit = units; unit != end; unit++) {
        finish_views(unit);
        if (options->time_passes || options->print_statistics)
            count_function(unit->statistics, unit);
    }
}
