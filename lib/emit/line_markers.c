// The assembler starts a message with the marker's name, a colon and its number. So a name may hold
// all that is known of a place, up to the last number:
//
//     main.c:12: Error: ...                   from debug information
//     main.ll:40: Error: ...                  from the text of the IR
//     main.ll:40: !srcloc:731: Error: ...     with the number that the front end chose
//     main.bc: in @f: !srcloc:731: Error: ... from bitcode, which has no lines
#include "emit/line_markers.h"

#include "machine/inline_asm.h"
#include "object/gnu_syntax.h"
#include "support/line_index.h"

static void print_marker(Buffer *out, Text name, uint32_t number) {
    buffer_format(out, "# %u \"", MIN(number, INT32_MAX));
    print_escaped(out, name);
    buffer_string(out, "\" 1\n");
}

// The marker names the source file and line, if they are known. Otherwise it names the input, with
// the line or the function in it, and gives the front end's !srcloc cookie if there is one.
void mark_function_assembly(Buffer *out, const MachineFunction *machine,
                            const MachineInstruction *instruction) {
    const Compilation *compilation = machine->compilation;
    const AsmOrigin *origin = &asm_statement_of(instruction)->origin;
    if (!compilation->input_name)
        return;
    if (origin->line && origin->file.length &&
        !memchr(origin->file.bytes, 0, origin->file.length)) {
        print_marker(out, origin->file, origin->line);
        return;
    }
    Buffer name = {.arena = machine->arena};
    uint32_t number = 1;
    buffer_string(&name, compilation->input_name);
    if (compilation->input_lines)
        number = line_index_find(compilation->input_lines,
                                 machine_location(machine, instruction->origin));
    else
        buffer_format(&name, ": in @%.*s", TEXT_ARGUMENTS(machine->global->name));
    if (origin->cookie && origin->cookie <= INT32_MAX) {
        if (compilation->input_lines)
            buffer_format(&name, ":%u", number);
        buffer_string(&name, ": !srcloc");
        number = origin->cookie;
    }
    print_marker(out, buffer_contents(&name), number);
}

void mark_module_assembly(Buffer *out, const Compilation *compilation, uint32_t line) {
    const IndexArray *locations = &compilation->module->assembly_locations;
    if (!compilation->input_name)
        return;
    Buffer name = {.arena = out->arena};
    buffer_string(&name, compilation->input_name);
    if (compilation->input_lines && line < locations->count) {
        line = line_index_find(compilation->input_lines, locations->items[line]);
    } else {
        buffer_string(&name, ": in module asm");
        line++;
    }
    print_marker(out, buffer_contents(&name), line);
}

void end_line_markers(Buffer *out, const Compilation *compilation) {
    if (compilation->input_name)
        buffer_string(out, "# 0 \"\" 2\n");
}
