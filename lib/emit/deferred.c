// Collecting the definitions that are deferred to the end of the module, and writing them.
#include "emit/deferred.h"

#include <stdlib.h>

#include "emit/address.h"
#include "emit/data.h"
#include "emit/exceptions.h"
#include "emit/stack_maps.h"

void defer_definition(DeferredDefinitions *deferred, DeferredDefinition definition) {
    definition.name.bytes =
        arena_duplicate(deferred->arena, definition.name.bytes, definition.name.length);
    array_push(deferred->arena, &deferred->list, definition);
}

static void defer_block_label(DeferredDefinitions *deferred, const BlockAddress *address) {
    defer_definition(deferred, (DeferredDefinition){DEFERRED_BLOCK_LABEL, address->function,
                                                    address->block_name, 0});
}

// What a walk over the addresses in a constant has found.
typedef struct AddressSurvey {
    DeferredDefinitions *deferred;
    bool has_addresses;
} AddressSurvey;

static void note_address(void *context, const Constant *address) {
    AddressSurvey *survey = context;
    survey->has_addresses = true;
    if (address->kind == CONSTANT_BLOCK_ADDRESS)
        defer_block_label(survey->deferred, address->block_address);
}

bool defer_block_labels(DeferredDefinitions *deferred, const Constant *constant) {
    AddressSurvey survey = {.deferred = deferred};
    if (constant)
        constant_visit_addresses(constant, note_address, &survey);
    return survey.has_addresses;
}

void defer_for_function(DeferredDefinitions *deferred, const MachineFunction *machine) {
    array_for_each (address, &machine->block_addresses)
        defer_block_label(deferred, *address);
    defer_block_labels(deferred, machine->global->prefix);
    defer_block_labels(deferred, machine->global->prologue);
    defer_exception_pointers(deferred, machine);
    array_for_each (global, &machine->pointed_globals)
        defer_definition(deferred, (DeferredDefinition){DEFERRED_POINTER, *global, TEXT(""), 0});
    if (machine->writes_trampolines)
        defer_definition(deferred,
                         (DeferredDefinition){DEFERRED_EXECUTABLE_STACK, NULL, TEXT(""), 0});
    if (machine->record_count && !has_own_stack_map_tables(machine->global))
        defer_definition(
            deferred,
            (DeferredDefinition){DEFERRED_STACK_MAPS, machine->global, {0}, machine->record_count});
}

static int compare_definitions(const void *left, const void *right) {
    const DeferredDefinition *a = left, *b = right;
    if (a->kind != b->kind)
        return a->kind < b->kind ? -1 : 1;
    if (a->global != b->global)
        return a->global->number < b->global->number ? -1 : 1;
    if (a->name.length != b->name.length)
        return a->name.length < b->name.length ? -1 : 1;
    return memcmp(a->name.bytes, b->name.bytes, a->name.length);
}

// A block that no indirectbr reaches has no label. Its address can only be compared with null.
static void write_missing_block_label(Object object, const BlockAddress *address) {
    object_alias(object, named_label(block_address_label(object.out->arena, address)),
                 address_value(symbol_label(&address->function->symbol)), ALIAS_UNLESS_DEFINED);
}

void write_deferred_definitions(Object object, const Compilation *compilation,
                                DeferredDefinitions *deferred) {
    DeferredDefinition *list = deferred->list.items;
    uint32_t count = deferred->list.count;
    uint32_t record_count = 0;
    if (count)
        qsort(list, count, sizeof *list, compare_definitions);
    for (uint32_t i = 0; i < count; i++) {
        const DeferredDefinition *definition = &list[i];
        if (i && compare_definitions(definition - 1, definition) == 0)
            continue;
        if (definition->kind == DEFERRED_POINTER)
            write_pointer_to_global(object, compilation, definition->global);
        else if (definition->kind == DEFERRED_STACK_MAPS)
            record_count += definition->count;
        else if (definition->kind == DEFERRED_BLOCK_LABEL)
            write_missing_block_label(object,
                                      &(BlockAddress){definition->global, definition->name});
    }
    if (record_count)
        write_stack_map_tables(object, compilation, record_count);
}
