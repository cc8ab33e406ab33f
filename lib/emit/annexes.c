// The tables of sleds and of escaped locals.
#include "emit/annexes.h"

#include "emit/data.h"

#include "emit/sections.h"
#include "emit/stack_maps.h"
#include "target/symbols.h"

enum { SLED_VERSION = 2 }; // its addresses are relative

// An entry is four words: the sled, the function, and then three bytes.
void print_sleds(Printer *printer) {
    const MachineFunction *machine = printer->machine;
    Buffer *out = printer->out;
    unsigned word = machine->target->layout.pointer_bits / 8;
    const Text *marked = attributes_find(machine->global->attributes, "function-instrument");
    bool is_always_traced = marked && text_is(*marked, "xray-always");
    print_linked_section(out, machine->compilation, machine->global, "xray_instr_map", "a");
    print_alignment(out, floor_log2(word));
    array_for_each (sled, &machine->sleds) {
        buffer_format(out, "%s%.*s-.\n%s", integer_directive(word),
                      TEXT_ARGUMENTS(sled->label->name), integer_directive(word));
        print_local_label(printer, TAG_FUNCTION, 0);
        buffer_format(out, "-.\n\t.byte %d,%d,%d\n\t.zero %u\n", sled->kind, is_always_traced,
                      SLED_VERSION, 2 * word - 3);
    }
    buffer_string(out, "\t.popsection\n");
}

void print_escaped_locals(Printer *printer) {
    const MachineFunction *machine = printer->machine;
    Buffer *out = printer->out;
    print_pool_section(out, machine->compilation, 0);
    print_alignment(out, 2);
    buffer_text(out, escaped_locals_label(machine->arena, machine->global)->name);
    buffer_string(out, ":\n");
    array_for_each (local, &machine->escaped_locals) {
        buffer_string(out, integer_directive(4));
        buffer_signed(out, machine->frame.slots.items[local->index].offset + local->value -
                               machine->frame.frame_pointer_offset);
        buffer_char(out, '\n');
    }
}
