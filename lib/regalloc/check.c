// The allocation checker, which -verify-machineinstrs runs. It validates one result of an allocator
// by symbolic execution, in the manner of regalloc2's checker. Rideau and Leroy prove a validator
// of this kind correct in "Validating Register Allocation and Spilling" (2010).
//
// The checker runs the allocator's record on names in place of numbers. Each *cell*, which is a
// register unit or a spill slot, holds the name of a virtual register or nothing. Where paths meet,
// a cell keeps its name only if all the paths agree. Blocks are run again until nothing changes, as
// in any forward data-flow analysis. Every operand and every move must find the name that it
// expects.
#include "regalloc/record.h"

// Marks a parameter's name in the cell that an edge has just filled. Other cells with that name
// hold its value from the previous iteration, and lose the name at the end of the edge.
#define FRESH 0x80000000U

typedef struct Checker {
    const MachineFunction *machine;
    const Record *record;
    uint32_t cell_count; // the units, then the slots that the allocator made
    SlotId first_slot;
    VReg **entry_states; // of each block; NULL until it is reached
    bool *is_due;        // for each block: its entry state has changed since it was last run
    VReg borrowed[MAX_UNITS_IN_REGISTER]; // what the borrowed register held
    BlockId block;
    uint32_t *parameter_blocks; // for each value that is a parameter, its block
    Span *slots_used;           // for each value, a span of cells that covers every slot it was in
} Checker;

// Writes the cells that make up a place, and returns how many there are.
static unsigned cells_of(const Checker *checker, Place place, uint32_t *cells) {
    const TargetTables *tables = checker->machine->tables;
    if (is_slot(place)) {
        cells[0] = tables->unit_count + place - FIRST_SLOT_PLACE - checker->first_slot;
        return 1;
    }
    for (unsigned i = 0; i < tables->registers[place].unit_count; i++)
        cells[i] = tables->registers[place].units[i];
    return tables->registers[place].unit_count;
}

static _Noreturn void complain(const Checker *checker, const Action *action) {
    const MachineFunction *machine = checker->machine;
    Buffer place = {.arena = machine->arena};
    if (is_slot(action->place))
        buffer_format(&place, "slot %u", action->place - FIRST_SLOT_PLACE);
    else
        buffer_string(&place, machine->tables->registers[action->place].name);
    fail_internally(machine->arena->failure, machine->global->location,
                    "in or after b%u, %s does not hold v%u", checker->block,
                    buffer_terminated(&place), action->value);
}

static void forget(VReg value, Span cells, VReg *state) {
    for (uint32_t cell = cells.first; cell < cells.end; cell++)
        if (state[cell] == value)
            state[cell] = NO_VREG;
}

static void include_cell(Span *cells, uint32_t cell) {
    if (cells->first == cells->end || cell < cells->first)
        cells->first = cell;
    if (cell >= cells->end)
        cells->end = cell + 1;
}

// Applies one action to the state, which has a name for each cell. Fails if a read finds another
// name.
static void perform(Checker *checker, const Action *action, VReg *state) {
    if (action->kind == ACTION_CLOBBER) {
        state[action->place] = NO_VREG;
        return;
    }
    uint32_t cells[MAX_UNITS_IN_REGISTER];
    unsigned count = cells_of(checker, action->place, cells);
    if (action->kind == ACTION_DEFINE) {
        forget(action->value, (Span){0, checker->machine->tables->unit_count}, state);
        forget(action->value, checker->slots_used[action->value], state);
    }
    for (unsigned i = 0; i < count; i++) {
        switch (action->kind) {
        case ACTION_READ:
            if (state[cells[i]] != action->value)
                complain(checker, action);
            break;
        case ACTION_BORROW: checker->borrowed[i] = state[cells[i]]; break;
        case ACTION_RETURN: state[cells[i]] = checker->borrowed[i]; break;
        default:
            state[cells[i]] = action->value | (action->kind == ACTION_PASS ? FRESH : 0);
            if (is_slot(action->place))
                include_cell(&checker->slots_used[action->value], cells[i]);
        }
    }
}

// Runs an edge's moves on a copy of the state, and merges the outcome into the entry state of the
// edge's target.
static void follow_edge(Checker *checker, uint32_t edge, const VReg *state, VReg *scratch) {
    const MachineFunction *machine = checker->machine;
    BlockId target = machine->flow.edge_targets[edge];
    memcpy(scratch, state, checker->cell_count * sizeof *state);
    for (uint32_t at = checker->record->edges[edge].first; at < checker->record->edges[edge].end;
         at++)
        perform(checker, &checker->record->actions.items[at], scratch);
    for (VReg *name = scratch; name != scratch + checker->cell_count; name++)
        if (*name != NO_VREG)
            *name = *name & FRESH                                ? *name & ~FRESH
                    : checker->parameter_blocks[*name] == target ? NO_VREG
                                                                 : *name;

    VReg *known = checker->entry_states[target];
    if (!known) {
        checker->entry_states[target] =
            arena_copy(machine->arena, VReg, scratch, checker->cell_count);
        checker->is_due[target] = true;
        return;
    }
    for (uint32_t cell = 0; cell < checker->cell_count; cell++) {
        if (known[cell] != scratch[cell] && known[cell] != NO_VREG) {
            known[cell] = NO_VREG;
            checker->is_due[target] = true;
        }
    }
}

// Runs a block and follows its edges. A failed read can be reported at once, before the analysis
// has settled, because later visits only ever remove names from a state.
static void run_block(Checker *checker, BlockId id, VReg *state, VReg *scratch) {
    const FlowGraph *flow = &checker->machine->flow;
    uint32_t first_edge = flow->first_edge[id], end_edge = flow->first_edge[id + 1];
    checker->block = id;
    checker->is_due[id] = false;
    memcpy(state, checker->entry_states[id], checker->cell_count * sizeof *state);
    for (uint32_t at = checker->record->blocks[id].first; at < checker->record->blocks[id].end;
         at++) {
        const Action *action = &checker->record->actions.items[at];
        if (action->kind != ACTION_LEAVE)
            perform(checker, action, state);
        else
            while (end_edge > first_edge + 1)
                follow_edge(checker, --end_edge, state, scratch);
    }
    for (uint32_t edge = first_edge; edge < end_edge; edge++)
        follow_edge(checker, edge, state, scratch);
}

Record *start_record(const MachineFunction *machine) {
    const FlowGraph *flow = &machine->flow;
    if (!machine->compilation->options->verify)
        return NULL;
    Record record = {.blocks = arena_zeroed(machine->arena, Span, flow->block_count),
                     .edges =
                         arena_zeroed(machine->arena, Span, flow->first_edge[flow->block_count])};
    return arena_copy(machine->arena, Record, &record, 1);
}

// Starts with every cell empty, and sweeps over the blocks that are due until none is.
void check_allocation(const MachineFunction *machine, const Record *record) {
    const FlowGraph *flow = &machine->flow;
    Arena *arena = machine->arena;
    Checker checker = {.machine = machine,
                       .record = record,
                       .first_slot = machine->frame.slots.count,
                       .entry_states = arena_zeroed(arena, VReg *, flow->block_count),
                       .is_due = arena_zeroed(arena, bool, flow->block_count),
                       .parameter_blocks = arena_indices(arena, machine->classes.count),
                       .slots_used = arena_zeroed(arena, Span, machine->classes.count)};
    while (machine->frame.slots.items[checker.first_slot - 1].is_spill)
        checker.first_slot--;
    checker.cell_count =
        machine->tables->unit_count + machine->frame.slots.count - checker.first_slot;
    for (BlockId id = 0; id < flow->block_count; id++)
        for (uint32_t i = 0; i < machine->blocks.items[id].parameter_count; i++)
            checker.parameter_blocks[machine->blocks.items[id].parameters[i]] = id;

    VReg *state = arena_new(arena, VReg, checker.cell_count),
         *scratch = arena_new(arena, VReg, checker.cell_count);
    checker.entry_states[0] = arena_indices(arena, checker.cell_count);
    checker.is_due[0] = true;
    for (bool has_run = true; has_run;) {
        has_run = false;
        for (uint32_t position = 0; position < flow->order_count; position++) {
            if (checker.is_due[flow->order[position]]) {
                run_block(&checker, flow->order[position], state, scratch);
                has_run = true;
            }
        }
    }
}
