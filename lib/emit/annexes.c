// The tables of sleds, escaped locals and stack sizes, and the words that give a function's type.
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
    unsigned word = machine->abi->layout.pointer_bits / 8;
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
        buffer_signed(out, local->kind == OPERAND_NONE
                               ? 0
                               : machine->frame.slots.items[local->index].offset + local->value -
                                     machine->frame.frame_pointer_offset);
        buffer_char(out, '\n');
    }
}

// The address is that of this code, even if the linker replaces the function.
void print_stack_size(Printer *printer) {
    const MachineFunction *machine = printer->machine;
    Buffer *out = printer->out;
    if (machine->frame.has_dynamic_size)
        return;
    print_linked_section(out, machine->compilation, machine->global, ".stack_sizes", "");
    buffer_string(out, integer_directive(machine->abi->layout.pointer_bits / 8));
    print_local_label(printer, TAG_FUNCTION, 0);
    buffer_string(out, "\n\t.uleb128 ");
    buffer_unsigned(out, machine->frame.size - machine->abi->frame->entry_frame_size);
    buffer_string(out, "\n\t.popsection\n");
}

// Before LLVM 17 the words stood at the entry. The first was an instruction that jumped over the
// second, which led to a variable.
void print_type_check(Printer *printer, TypeCheckPlace place) {
    const Constant *const *words = printer->machine->metadata.type_check;
    Buffer *out = printer->out;
    if (place != (words[1]->kind == CONSTANT_GLOBAL ? PLACE_AT_ENTRY : PLACE_BEFORE_ENTRY))
        return;
    print_constant_data(out, printer->machine->compilation, words[0]);
    if (place == PLACE_BEFORE_ENTRY) {
        print_constant_data(out, printer->machine->compilation, words[1]);
        return;
    }
    buffer_format(out, "%s%.*s-", integer_directive(4),
                  TEXT_ARGUMENTS(words[1]->global->symbol.name));
    print_local_label(printer, TAG_FUNCTION, 0);
    buffer_char(out, '\n');
}
