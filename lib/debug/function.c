// The order in which a function's debug information is worked out, and printing it with the code.
#include "debug/function.h"

#include "debug/code.h"

// The steps that searches may take, for each instruction of the IR and of the code, and in any
// case.
enum { WORK_FOR_EACH_INSTRUCTION = 400, LEAST_WORK = 1 << 20 };

void trail_start(MachineFunction *machine, const Function *function) {
    const DebugModule *module = machine->compilation->debug;
    if (!module || unit_of_subprogram(module, function->debug->subprogram) == NO_UNIT)
        return;
    DebugId unit = debug_node(module->info, function->debug->subprogram, FIELD_UNIT);
    Trail *trail = machine->trail = arena_zeroed(machine->arena, Trail, 1);
    trail->function = function;
    trail->has_variables = debug_number(module->info, unit, FIELD_EMISSION_KIND) == FullDebug;
    trail->has_call_sites = machine_optimizes(machine);
    trail->blocks = arena_zeroed(machine->arena, BlockId, function->instructions.count);
    for (BlockId id = 1; id < function->blocks.count; id++) {
        const Block *block = &function->blocks.items[id];
        for (ValueId value = block->first_instruction; value < block->end_instruction; value++)
            trail->blocks[value] = id;
    }
    array_push(machine->arena, &trail->notes, (Note){NO_VALUE, NO_POSITION, .block = NO_BLOCK});
}

DebugCode *describe_code(MachineFunction *machine) {
    Arena *arena = machine->arena;
    const DebugModule *module = machine->compilation->debug;
    DebugCode *code = arena_new(arena, DebugCode, 1);
    *code = (DebugCode){machine,
                        arena,
                        machine->trail,
                        machine->trail->function,
                        module,
                        module->info,
                        .lists = {data_start(arena), data_start(arena)},
                        .lines = data_start(arena),
                        .entries = {.arena = arena}};
    find_stops(code);
    code->work_left = LEAST_WORK + (int64_t)WORK_FOR_EACH_INSTRUCTION *
                                       (code->stops.count + code->function->instructions.count);
    find_rows(code);
    if (!assembler_makes_lines(module)) {
        write_line_sequence(&code->lines, code);
        code->rows.count = 0;
    }
    find_stays(code);
    write_entries(code);
    return code;
}

static void define_label(Buffer *out, const DebugCode *code, char tag, uint32_t number) {
    machine_spell_label(out, code->machine, tag, number);
    buffer_string(out, ":\n");
}

void print_debug_stop(Buffer *out, DebugCode *code) {
    uint32_t stop = code->next_stop++;
    if (code->stops.items[stop].has_label)
        define_label(out, code, TAG_STOP, stop);
    if (code->next_row < code->rows.count && code->rows.items[code->next_row].stop == stop)
        print_row(out, code);
}

void print_debug_return(Buffer *out, const DebugCode *code) {
    if (code->stops.items[code->next_stop - 1].has_return_label)
        define_label(out, code, TAG_RETURN, code->next_stop - 1);
}

void print_debug_lists(Buffer *out, DebugCode *code) {
    define_label(out, code, TAG_CODE_END, 0);
    data_flush(&code->lines, out);
    for (ListKind kind = LIST_OF_RANGES; kind <= LIST_OF_LOCATIONS; kind++) {
        if (code->lists[kind].text.length == 0)
            continue;
        push_list_section(&code->lines, code->module, kind);
        data_flush(&code->lines, out);
        data_lines(&code->lists[kind], "\t.popsection");
        data_flush(&code->lists[kind], out);
    }
}

void request_debug_entries(Requests *requests, const DebugCode *code) {
    add_request(requests, (Request){REQUEST_DEBUG_ENTRIES, code->machine->global,
                                    buffer_contents(&code->entries), code->entry_count});
}
