// Running the IR optimiser. No pass is repeated until nothing changes: each runs a fixed number of
// times at most, and some runs are skipped if the pass that prepares their work changed nothing.
#include "pipeline/ir_passes.h"

#include "ir/collectors.h"
#include "optimize/loops/loops.h"
#include "optimize/program.h"
#include "pipeline/views.h"
#include "target/optimizations.h"

// Inlining may turn a call through a pointer into a direct one, which a second round can inline.
enum { INLINING_ROUNDS = 2, UNROLLING_ROUNDS = 3 };

// The blocks that cannot be reached go at once, as they would if the function were printed.
static void open_function(Unit *unit, Optimizer *optimizer, Program *program) {
    TypeTable *types = body_reader_types(unit->reader);
    *optimizer = (Optimizer){
        edit_open(unit->function, types, unit->arena, program ? program->arena : unit->arena),
        unit->compilation, .program = program};
    unit->optimizer = optimizer;
    edit_find_flow(optimizer->editor);
}

static void close_function(Unit *unit) {
    unit->function = edit_finish(unit->optimizer->editor);
    view_renumbering(unit);
    unit->optimizer = NULL;
}

// This is asked outside any pass, so a limit that it meets must be collected here.
static bool admits_passes(Unit *unit) {
    current_activity.limits_met = 0;
    bool can = can_optimize(unit->function, unit->arena);
    unit->limits_met |= current_activity.limits_met;
    return can;
}

// ---- By default ----

void improve_function(Unit *unit) {
    Optimizer optimizer;
    if (!(optimizations_for(unit->compilation->options, unit->global) & IR_OPTIMIZATIONS) ||
        !looks_unoptimized(unit->function, unit->arena) || !admits_passes(unit))
        return;
    open_function(unit, &optimizer, NULL);
    run_ir_pass(unit, PASS_SROA);
    run_ir_pass(unit, PASS_GVN);
    run_ir_pass(unit, PASS_JUMP_THREADING);
    run_ir_pass(unit, PASS_DCE);
    run_ir_pass(unit, PASS_SIMPLIFY_CFG);
    close_function(unit);
}

// ---- With -insert-statepoints ----

void add_statepoints(Unit *unit, Program *program) {
    const Options *options = unit->compilation->options;
    Optimizer optimizer;
    if (!gets_statepoints(options, unit->global) || stops_by(options, PASS_STATEPOINTS - 1) ||
        unit->function->has_funclets) // which is refused with a collector
        return;
    open_function(unit, &optimizer, program);
    run_ir_pass(unit, PASS_STATEPOINTS);
    close_function(unit);
    if (options->check_relocations)
        check_relocations(unit->function, unit->arena);
}

// ---- With -optimize-ir ----

// Forwarding a stored address may leave its alloca with only plain accesses.
static void simplify(Unit *unit) {
    run_ir_pass(unit, PASS_SROA);
    run_ir_pass(unit, PASS_SIMPLIFY_CFG);
    run_ir_pass(unit, PASS_GVN);
    run_ir_pass(unit, PASS_DCE);
    if (run_ir_pass(unit, PASS_SROA))
        run_ir_pass(unit, PASS_GVN);
}

// Unrolling a loop may leave the one around it short enough, and constant in its turn.
static void optimize_loops(Unit *unit) {
    bool has_changed = run_ir_pass(unit, PASS_TAIL_RECURSION);
    if (!has_loops(unit->optimizer->editor))
        return;
    if (run_ir_pass(unit, PASS_ROTATE) || has_changed) {
        run_ir_pass(unit, PASS_GVN);
        run_ir_pass(unit, PASS_SIMPLIFY_CFG);
    }
    for (unsigned round = 0; round < UNROLLING_ROUNDS && run_ir_pass(unit, PASS_UNROLL); round++) {
        run_ir_pass(unit, PASS_GVN);
        simplify(unit);
    }
    has_changed = run_ir_pass(unit, PASS_LICM);
    if (has_changed)
        run_ir_pass(unit, PASS_SROA);
    if (run_ir_pass(unit, PASS_WIDEN) || has_changed)
        run_ir_pass(unit, PASS_GVN);
}

static void optimize_function(Unit *unit) {
    simplify(unit);
    for (unsigned round = 0; round < INLINING_ROUNDS && run_ir_pass(unit, PASS_INLINE); round++)
        simplify(unit);
    bool has_changed = run_ir_pass(unit, PASS_JUMP_THREADING);
    has_changed |= run_ir_pass(unit, PASS_SIMPLIFY_CFG);
    has_changed |= run_ir_pass(unit, PASS_SELECTS);
    if (has_changed)
        simplify(unit);
    optimize_loops(unit);
    if (run_ir_pass(unit, PASS_JUMP_THREADING))
        run_ir_pass(unit, PASS_GVN);
    run_ir_pass(unit, PASS_DCE);
    run_ir_pass(unit, PASS_SIMPLIFY_CFG);
    run_ir_pass(unit, PASS_TAIL_RECURSION);
    infer_attributes(unit->optimizer);
}

// A function that is not to be optimised still gets the calls that ask always to be inlined.
static void optimize_in_program(Unit *unit, Program *program) {
    Optimizer optimizer;
    bool is_optimized =
        function_is_optimized(unit->compilation->options, unit->global) && admits_passes(unit);
    program_open_function(program, unit->function);
    if (is_optimized || (calls_always_inline(unit->function) && !unit->function->has_funclets)) {
        open_function(unit, &optimizer, program);
        optimizer.inlines_only_if_asked =
            !is_optimized ||
            !(optimizations_for(unit->compilation->options, unit->global) & OPTIMIZE_INLINE);
        if (is_optimized)
            optimize_function(unit);
        else
            run_ir_pass(unit, PASS_INLINE);
        close_function(unit);
    }
    program_close_function(program, unit->function);
}

// Makes the model into the unit of one function.
static Unit unit_for(Unit model, OptimizedModule *optimized, const Global *global) {
    const char *explained = model.compilation->options->explained;
    optimized->unfinished = model.global = global;
    model.function = optimized->functions[global->number];
    if (explained && text_is(global->name, explained))
        model.explanation = optimized->explanation;
    return model;
}

// The bodies are read in source order, so that the error which is reported is the first.
static void read_functions(Unit model, OptimizedModule *optimized, const iselc_job *job) {
    array_for_each (global, &model.compilation->module->globals) {
        if ((*global)->kind != GLOBAL_FUNCTION || !(*global)->is_definition)
            continue;
        Unit unit = unit_for(model, optimized, *global);
        run_reading_pass(&unit);
        optimized->functions[unit.global->number] = unit.function;
        client_list(job, &unit.products->listing);
    }
}

static void run_bottom_up(void (*step)(Unit *, Program *), Unit model, OptimizedModule *optimized,
                          Program *program, const iselc_job *job) {
    IndexArray order = order_bottom_up(program);
    array_for_each (number, &order) {
        Unit unit = unit_for(model, optimized, program->module->globals.items[*number]);
        arena_reset(unit.arena);
        step(&unit, program);
        optimized->functions[*number] = program->summaries[*number].function = unit.function;
        for (Limit limit = 0; limit < LIMIT_COUNT; limit++)
            unit.statistics->functions_at_limit[limit] += unit.limits_met >> limit & 1;
        client_list(job, &unit.products->listing);
    }
}

void optimize_module(Compilation *compilation, ModuleReader *reader, const iselc_job *job,
                     Statistics *statistics, Arena *arena, Arena *scratch) {
    Module *module = module_reader_module(reader);
    Products products = {.listing = {.arena = arena}};
    OptimizedModule *optimized = arena_zeroed(arena, OptimizedModule, 1);
    optimized->functions = arena_zeroed(arena, Function *, module->globals.count);
    optimized->explanation = start_explanation(compilation->options, arena);
    compilation->optimized = optimized;
    Unit model = {
        compilation,    .input = client_input(job), .reader = body_reader_create(reader, arena),
        .arena = arena, .products = &products,      .statistics = statistics};
    if (compilation->options->level > 0 && compilation->options->uses_tbaa != CHOICE_NO)
        body_reader_keep_access_tags(model.reader);
    read_functions(model, optimized, job);
    if (!stops_by(compilation->options, 0)) {
        Program *program =
            program_create(module, optimized->functions, body_reader_types(model.reader), arena);
        model.arena = scratch;
        run_bottom_up(optimize_in_program, model, optimized, program, job);
        if (compilation->options->inserts_statepoints) // once nothing more is to be inlined
            run_bottom_up(add_statepoints, model, optimized, program, job);
        if (!stops_by(compilation->options, END_OF_IR_PASSES - 1))
            remove_dead_globals(program);
    }
    optimized->unfinished = NULL;
    current_activity.pass = NULL;
}
