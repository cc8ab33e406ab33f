// Removing the functions and variables that nothing needs, by marking from those that other modules
// can see. A comdat is kept or dropped whole, since the linker may choose this module's copy of it.
#include "optimize/program.h"

#include <stdlib.h>

typedef struct Marker {
    Program *program;
    bool *is_live;
    IndexArray work;
    uint32_t *next_in_comdat; // of each global: a ring
} Marker;

static void mark(void *context, const Global *global) {
    Marker *marker = context;
    if (!marker->is_live[global->number])
        array_push(marker->program->arena, &marker->work, global->number);
    marker->is_live[global->number] = true;
}

static bool may_be_left_out(const Global *global) {
    return global->is_definition && global->linkage >= LINKAGE_PRIVATE &&
           global->linkage <= LINKAGE_LINK_ONCE_ODR;
}

static int compare_comdats(const void *left, const void *right) {
    uintptr_t a = (uintptr_t)(*(const Global *const *)left)->comdat,
              b = (uintptr_t)(*(const Global *const *)right)->comdat;
    return (a > b) - (a < b);
}

static uint32_t *link_comdats(const Module *module, Arena *arena) {
    uint32_t count = module->globals.count, *next = arena_new(arena, uint32_t, count);
    const Global **sorted = arena_copy(arena, const Global *, module->globals.items, count);
    qsort((void *)sorted, count, sizeof(const Global *), compare_comdats);
    for (uint32_t i = 0; i < count; i++) {
        next[sorted[i]->number] = sorted[i]->number;
        if (i && sorted[i]->comdat && sorted[i]->comdat == sorted[i - 1]->comdat)
            SWAP(next[sorted[i]->number], next[sorted[i - 1]->number]);
    }
    return next;
}

static void note_if_dead(void *context, const Global *global) {
    *(bool *)context |= !global->is_definition;
}

// Debug records keep nothing alive, so they must not name what is gone, or was never more than
// declared.
static void forget_dead_constants(Function *function) {
    array_for_each (operand, &function->debug->operands) {
        bool is_dead = false;
        if (*operand != NO_VALUE && value_is_constant(*operand))
            visit_mentions_in_global(&(Global){.initializer = value_constant(function, *operand)},
                                     note_if_dead, &is_dead);
        *operand = is_dead ? NO_VALUE : *operand;
    }
}

// Inline assembly may name a symbol in its text, but then llvm.used must list it.
void remove_dead_globals(Program *program) {
    Module *module = program->module;
    Marker marker = {program, arena_zeroed(program->arena, bool, module->globals.count),
                     .next_in_comdat = link_comdats(module, program->arena)};
    array_for_each (global, &module->globals)
        if (!may_be_left_out(*global) || *global == module->root_chain)
            mark(&marker, *global);
    while (marker.work.count) {
        const Global *global = module->globals.items[array_pop(&marker.work)];
        mark(&marker, module->globals.items[marker.next_in_comdat[global->number]]);
        if (global->linkage == LINKAGE_AVAILABLE_EXTERNALLY)
            continue;
        visit_mentions_in_global(global, mark, &marker);
        if (summary_of(program, global)->function)
            visit_mentions_in_body(summary_of(program, global)->function, mark, &marker);
    }
    array_for_each (each, &module->globals) {
        Global *global = *each;
        if (marker.is_live[global->number])
            continue;
        global->kind = global->kind == GLOBAL_FUNCTION ? GLOBAL_FUNCTION : GLOBAL_VARIABLE;
        global->linkage = LINKAGE_INTERNAL;
        global->is_definition = false;
        global->initializer = NULL;
    }
    array_for_each (global, &module->globals)
        if ((*global)->is_definition && module->debug && summary_of(program, *global)->function)
            forget_dead_constants(summary_of(program, *global)->function);
}
