// Running the stages that work out a function's debug information, and printing it with the code.
#include "debug/function.h"

#include "debug/code.h"
#include "emit/sections.h"

// The budget of steps for all the analyses of one function: so many for each IR instruction and
// each machine instruction, on top of a minimum. It keeps their time linear.
enum { WORK_FOR_EACH_INSTRUCTION = 400, LEAST_WORK = 1 << 20 };

void start_debug_tracking(MachineFunction *machine, const Function *function) {
    const DebugModule *module = machine->compilation->debug;
    if (!module || unit_of_subprogram(module, function->debug->subprogram) == NO_UNIT)
        return;
    DebugId unit = debug_node(module->info, function->debug->subprogram, FIELD_UNIT);
    DebugTracker *tracker = machine->debug_tracker = arena_zeroed(machine->arena, DebugTracker, 1);
    tracker->function = function;
    tracker->has_variables = debug_number(module->info, unit, FIELD_EMISSION_KIND) == FullDebug;
    tracker->has_call_sites = machine_optimizes(machine);
    tracker->blocks = arena_zeroed(machine->arena, BlockId, function->instructions.count);
    for (BlockId id = 1; id < function->blocks.count; id++) {
        const Block *block = &function->blocks.items[id];
        for (ValueId value = block->first_instruction; value < block->end_instruction; value++)
            tracker->blocks[value] = id;
    }
    // What an instruction has if its index is NO_ANNOTATION.
    array_push(machine->arena, &tracker->annotations,
               (Annotation){NO_VALUE, NO_POSITION, .block = NO_BLOCK});
}

DebugCode *describe_code(MachineFunction *machine) {
    Arena *arena = machine->arena;
    const DebugModule *module = machine->compilation->debug;
    DebugCode *code = arena_new(arena, DebugCode, 1);
    *code =
        (DebugCode){machine,
                    arena,
                    machine->debug_tracker,
                    machine->debug_tracker->function,
                    module,
                    module->info,
                    .lists = {data_start(module->format, arena), data_start(module->format, arena)},
                    .entries = {.arena = arena}};
    find_addresses(code);
    code->work_left = LEAST_WORK + (int64_t)WORK_FOR_EACH_INSTRUCTION *
                                       (code->addresses.count + code->function->instructions.count);
    find_rows(code);
    find_location_ranges(code);
    write_entries(code);
    return code;
}

void write_debug_address(Object object, DebugCode *code) {
    uint32_t address = code->next_address++;
    if (code->addresses.items[address].has_label)
        object_label(object, machine_label(code->machine, TAG_ADDRESS, address));
    if (code->next_row < code->rows.count && code->rows.items[code->next_row].address == address) {
        const Row *row = &code->rows.items[code->next_row++];
        object_line(object, &row->record, row == code->rows.items ? NULL : &row[-1].record);
    }
}

void write_debug_return(Object object, const DebugCode *code) {
    if (code->addresses.items[code->next_address - 1].has_return_label)
        object_label(object, machine_label(code->machine, TAG_RETURN, code->next_address - 1));
}

void write_debug_lists(Object object, DebugCode *code) {
    object_label(object, machine_label(code->machine, TAG_CODE_END, 0));
    for (ListKind kind = LIST_OF_RANGES; kind <= LIST_OF_LOCATIONS; kind++) {
        if (data_written(&code->lists[kind]).length == 0)
            continue;
        push_list_section(object, code->module, kind);
        data_flush(&code->lists[kind], object);
        pop_to_code(object, code->machine);
    }
}

void defer_debug_entries(DeferredDefinitions *deferred, const DebugCode *code) {
    defer_definition(deferred,
                     (DeferredDefinition){DEFERRED_DEBUG_ENTRIES, code->machine->global,
                                          buffer_contents(&code->entries), code->entry_count});
}
