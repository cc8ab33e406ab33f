// Both personalities look a frame up by its return address, which is the end of a call. So a range
// of calls is written as starting and ending one byte later than it does. Every address in the
// tables is an offset from the base of the image.
#include "emit/funclet_tables.h"

static ObjectValue after_range_label(const Printer *printer, uint32_t number) {
    return image_offset_value(machine_label(printer->machine, TAG_CALL_RANGE, number), 1);
}

static ObjectValue address_of_pad(const Printer *printer, const Pad *pad) {
    return image_offset_value(block_label(printer, pad->block), 0);
}

static ObjectValue address_of_selector(const Pad *handler, int64_t if_none) {
    return handler->selector ? image_offset_value(global_label_in_data(handler->selector), 0)
                             : number_value(if_none);
}

#define write_row(printer, ...)                                             \
    object_values((printer)->object, 4, (const ObjectValue[]){__VA_ARGS__}, \
                  COUNT_OF(((const ObjectValue[]){__VA_ARGS__})))

// NULL if the range's exceptions go on to the caller.
static const Pad *pad_of_range(const MachineFunction *machine, const CallSiteRange *range) {
    return range->landing_pad == NO_BLOCK ? NULL
                                          : block_pad(&machine->blocks.items[range->landing_pad]);
}

// A cleanup that turned out never to return may leave the pad after it without a block.
static const Pad *next_pad(const Pad *pad) {
    return pad->unwinds_to && pad->unwinds_to->block != NO_BLOCK ? pad->unwinds_to : NULL;
}

// ---- __C_specific_handler ----
//
// Its table has, for each range of calls, a row for each handler and cleanup around it, from the
// innermost out. A row is the range, and then a filter and its handler, or a cleanup and zero.

enum { ALWAYS_HANDLE = 1 }; // in the place of a filter

static uint32_t count_scopes(const MachineFunction *machine, const CallSiteRange *ranges,
                             uint32_t count) {
    array_for_each (pad, &machine->funclets->pads)
        if ((*pad)->block != NO_BLOCK && (*pad)->parent && (*pad)->parent->funclet)
            machine_fail_at(machine, (*pad)->origin,
                            "a pad within a cleanup is not supported with __C_specific_handler");
    uint32_t rows = 0;
    for (uint32_t i = 0; i < count; i++)
        for (const Pad *pad = pad_of_range(machine, &ranges[i]); pad; pad = next_pad(pad))
            rows += pad->kind == PAD_CLEANUP ? 1 : pad->handlers.count;
    return rows;
}

static void write_scope_table(Printer *printer, const CallSiteRange *ranges, uint32_t count) {
    const MachineFunction *machine = printer->machine;
    object_integers(printer->object, 4, count_scopes(machine, ranges, count));
    for (const CallSiteRange *range = ranges; range != ranges + count; range++) {
        ObjectValue begin = after_range_label(printer, range->begin);
        ObjectValue end = after_range_label(printer, range->end);
        for (const Pad *pad = pad_of_range(machine, range); pad; pad = next_pad(pad)) {
            if (pad->kind == PAD_CLEANUP)
                write_row(printer, begin, end, address_of_pad(printer, pad), number_value(0));
            array_for_each (handler, &pad->handlers)
                write_row(printer, begin, end, address_of_selector(*handler, ALWAYS_HANDLE),
                          address_of_pad(printer, *handler));
        }
    }
}

// ---- __CxxFrameHandler3 ----
//
// It gives each call a *state*. The states form a tree, and to unwind a frame is to climb it,
// running the cleanup of each state that has one. A cleanup has one state. A dispatch has two: one
// for the calls that it guards, and one for those in its handlers. The states are numbered in
// preorder, so that a try block and its handlers are each an interval:
//
//     try { A a; f(); } catch (...) { B b; g(); }      0  try       -> -1
//                                                      1    ~A      ->  0      f() is in state 1
//     the try block is 0 to 1                          2  handlers  -> -1
//     its handlers are 2 to 3                          3    ~B      ->  2      g() is in state 3
//
// The personality never looks at a cleanup's own frame, and an exception that leaves it ends the
// program. So the cleanups within one get no states, and nothing within one could catch.

enum { NO_STATE = -1, UNNUMBERED = -2 };

// The numbers of the labels with TAG_EXCEPTION_TABLE. Each try block's handlers follow the last.
enum { LABEL_FUNCTION, LABEL_STATES, LABEL_TRY_BLOCKS, LABEL_RANGES, LABEL_FIRST_HANDLERS };

typedef struct State {
    int32_t outer;
    const Pad *cleanup; // or NULL
} State;

// A dispatch or a cleanup, as a node of the tree.
typedef struct Scope {
    const Pad *first_guarded; // of the pads that unwind to it from beside it
    const Pad *first_inner;   // of those in its handlers that unwind out of them
    const Pad *next_sibling;
    int32_t state, handler_state, last_state;
} Scope;

typedef struct StateTree {
    const MachineFunction *machine;
    Scope *scopes; // of each pad
    const Pad *first_root;
    ARRAY(State) states;
    ARRAY(const Pad *) try_blocks; // each after those that it guards, and before those it handles
} StateTree;

static void link_scopes(StateTree *tree) {
    array_for_each (each, &tree->machine->funclets->pads) {
        const Pad *pad = *each, *next = next_pad(pad);
        tree->scopes[pad->number].state = UNNUMBERED;
        if (pad->block == NO_BLOCK || (pad->kind != PAD_CLEANUP && !pad->handlers.count))
            continue;
        if (pad->kind == PAD_DISPATCH && pad->parent && pad->parent->kind == PAD_CLEANUP)
            machine_fail_at(tree->machine, pad->origin,
                            "a 'catchswitch' within a cleanup is not supported");
        const Pad **list = &tree->first_root;
        if (next && next->parent == pad->parent)
            list = &tree->scopes[next->number].first_guarded;
        else if (pad->parent && pad->parent->kind == PAD_CATCH)
            list = &tree->scopes[pad->parent->parent->number].first_inner;
        else if (pad->parent)
            continue;
        tree->scopes[pad->number].next_sibling = *list;
        *list = pad;
    }
}

static int32_t add_state(StateTree *tree, int32_t outer, const Pad *cleanup) {
    array_push(tree->machine->arena, &tree->states, (State){outer, cleanup});
    return (int32_t)tree->states.count - 1;
}

// What is left to do for a pad in the search of the tree.
typedef enum Stage { STAGE_ENTER, STAGE_HANDLERS, STAGE_LEAVE } Stage;

typedef struct Visit {
    const Pad *pad;
    int32_t outer;
    Stage stage;
} Visit;

static void number_states(StateTree *tree) {
    Arena *arena = tree->machine->arena;
    ARRAY(Visit) stack = {0};
    array_push(arena, &stack, (Visit){tree->first_root, NO_STATE, STAGE_ENTER});
    while (stack.count) {
        Visit visit = array_pop(&stack);
        if (!visit.pad)
            continue;
        Scope *scope = &tree->scopes[visit.pad->number];
        bool is_cleanup = visit.pad->kind == PAD_CLEANUP;
        if (visit.stage == STAGE_ENTER) {
            scope->state = add_state(tree, visit.outer, is_cleanup ? visit.pad : NULL);
            array_push(arena, &stack, (Visit){scope->next_sibling, visit.outer, STAGE_ENTER});
            if (!is_cleanup)
                array_push(arena, &stack, (Visit){visit.pad, visit.outer, STAGE_HANDLERS});
            array_push(arena, &stack, (Visit){scope->first_guarded, scope->state, STAGE_ENTER});
        } else if (visit.stage == STAGE_HANDLERS) {
            scope->handler_state = add_state(tree, visit.outer, NULL);
            array_push(arena, &tree->try_blocks, visit.pad);
            array_push(arena, &stack, (Visit){visit.pad, visit.outer, STAGE_LEAVE});
            array_push(arena, &stack,
                       (Visit){scope->first_inner, scope->handler_state, STAGE_ENTER});
        } else {
            scope->last_state = (int32_t)tree->states.count - 1;
        }
    }
}

// The state of the calls in a funclet, or in the body, that unwind out of it. UNNUMBERED if the
// personality never looks at that code.
static int32_t base_state(const StateTree *tree, const Pad *funclet) {
    if (!funclet)
        return NO_STATE;
    const Scope *scope = funclet->kind == PAD_CATCH ? &tree->scopes[funclet->parent->number] : NULL;
    return scope && scope->state != UNNUMBERED ? scope->handler_state : UNNUMBERED;
}

static int32_t state_of_range(const StateTree *tree, const Pad *funclet,
                              const CallSiteRange *range) {
    const Pad *pad = pad_of_range(tree->machine, range);
    if (!pad || (funclet && pad == funclet->parent->unwinds_to))
        return base_state(tree, funclet);
    if (tree->scopes[pad->number].state == UNNUMBERED)
        machine_fail_at(tree->machine, pad->origin,
                        "this pad is reached from outside the pad that it lies within");
    return tree->scopes[pad->number].state;
}

typedef struct StateChange {
    ObjectValue address;
    int32_t state;
} StateChange;

typedef ARRAY(StateChange) StateChanges;

// The body and each funclet start in their base state. The ranges are in the order of the code.
static StateChanges find_state_changes(const Printer *printer, const StateTree *tree,
                                       const CallSiteRange *range, const CallSiteRange *end) {
    const MachineFunction *machine = printer->machine;
    StateChanges changes = {0};
    array_for_each (id, &machine->layout) {
        const MachineBlock *block = &machine->blocks.items[*id];
        if (*id != 0 && !block_starts_funclet(block))
            continue;
        const Pad *funclet = block_funclet(machine, block);
        int32_t base = base_state(tree, funclet);
        ObjectValue start = funclet
                                ? address_of_pad(printer, funclet)
                                : image_offset_value(machine_label(machine, TAG_FUNCTION, 0), 0);
        if (base != UNNUMBERED)
            array_push(machine->arena, &changes, (StateChange){start, base});
        for (; range != end && range->funclet == block->funclet; range++)
            if (base != UNNUMBERED &&
                state_of_range(tree, funclet, range) != array_last(&changes).state)
                array_push(machine->arena, &changes,
                           (StateChange){after_range_label(printer, range->begin),
                                         state_of_range(tree, funclet, range)});
    }
    return changes;
}

static Label table_label(const Printer *printer, uint32_t number) {
    return machine_label(printer->machine, TAG_EXCEPTION_TABLE, number);
}

static ObjectValue address_of_table(const Printer *printer, uint32_t number) {
    return image_offset_value(table_label(printer, number), 0);
}

// From the frame pointer, which is what the personality knows the frame by. 0 for no slot.
static ObjectValue offset_of_slot(const Printer *printer, MachineOperand slot) {
    return number_value(slot.kind == OPERAND_NONE ? 0
                                                  : frame_address(printer->machine, &slot).offset);
}

static void write_try_blocks(Printer *printer, const StateTree *tree) {
    object_label(printer->object, table_label(printer, LABEL_TRY_BLOCKS));
    array_for_each (pad, &tree->try_blocks) {
        const Scope *scope = &tree->scopes[(*pad)->number];
        write_row(printer, number_value(scope->state), number_value(scope->handler_state - 1),
                  number_value(scope->last_state), number_value((*pad)->handlers.count),
                  address_of_table(printer, LABEL_FIRST_HANDLERS + (*pad)->number));
    }
    array_for_each (pad, &tree->try_blocks) {
        object_label(printer->object, table_label(printer, LABEL_FIRST_HANDLERS + (*pad)->number));
        array_for_each (handler, &(*pad)->handlers)
            write_row(printer, number_value((*handler)->type_flags),
                      address_of_selector(*handler, 0), offset_of_slot(printer, (*handler)->object),
                      address_of_pad(printer, *handler),
                      number_value(printer->machine->funclets->establisher_at));
    }
}

// The header ends with a list of permitted types, of which there is none, and with flags.
void write_state_tables(Printer *printer, const CallSiteRange *ranges, uint32_t count) {
    enum { MAGIC = 0x19930522, ONLY_CALLS_THROW = 1 };
    const MachineFunction *machine = printer->machine;
    const Funclets *funclets = machine->funclets;
    StateTree tree = {machine, .scopes = arena_zeroed(machine->arena, Scope, funclets->pads.count)};
    link_scopes(&tree);
    number_states(&tree);
    StateChanges changes = find_state_changes(printer, &tree, ranges, ranges + count);

    object_label(printer->object, table_label(printer, LABEL_FUNCTION));
    write_row(printer, bits_value(MAGIC), number_value(tree.states.count),
              address_of_table(printer, LABEL_STATES), number_value(tree.try_blocks.count),
              address_of_table(printer, LABEL_TRY_BLOCKS), number_value(changes.count),
              address_of_table(printer, LABEL_RANGES),
              offset_of_slot(printer, operand_slot(funclets->progress_slot, 0)), number_value(0),
              number_value(ONLY_CALLS_THROW));
    object_label(printer->object, table_label(printer, LABEL_STATES));
    array_for_each (state, &tree.states)
        write_row(printer, number_value(state->outer),
                  state->cleanup ? address_of_pad(printer, state->cleanup) : number_value(0));
    write_try_blocks(printer, &tree);
    object_label(printer->object, table_label(printer, LABEL_RANGES));
    array_for_each (change, &changes)
        write_row(printer, change->address, number_value(change->state));
}

void write_funclet_handler_data(Printer *printer, const CallSiteRange *ranges, uint32_t count) {
    if (printer->machine->funclets->catches_by_type)
        write_row(printer, address_of_table(printer, LABEL_FUNCTION));
    else
        write_scope_table(printer, ranges, count);
}
