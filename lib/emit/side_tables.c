// The tables of sleds, escaped locals and stack sizes, and the words that give a function's type.
#include "emit/side_tables.h"

#include "emit/data.h"
#include "emit/sections.h"

enum { SLED_VERSION = 2 }; // its addresses are relative

// An entry is four words: the sled, the function, and then three bytes.
void write_sleds(Printer *printer) {
    const MachineFunction *machine = printer->machine;
    Object object = printer->object;
    unsigned word = machine->abi->layout.pointer_bits / 8;
    const Text *marked = attributes_find(machine->global->attributes, "function-instrument");
    bool is_always_traced = marked && text_is(*marked, "xray-always");
    Section section = section_linked_to(machine->global, SECTION_READ_ONLY, "xray_instr_map");
    object_push_section(object, &section);
    object_align(object, floor_log2(word));
    array_for_each (sled, &machine->sleds) {
        object_value(object, word, relative_value(symbol_label(sled->label)));
        object_value(object, word, relative_value(machine_label(machine, TAG_FUNCTION, 0)));
        object_integers(object, 1, sled->kind, is_always_traced, SLED_VERSION);
        object_zeros(object, 2 * word - 3);
    }
    object_pop_section(object);
}

void write_escaped_locals(Printer *printer) {
    const MachineFunction *machine = printer->machine;
    const Frame *frame = &machine->frame;
    Object object = printer->object;
    object_section(object, &(Section){.kind = SECTION_READ_ONLY});
    object_align(object, 2);
    object_label(object, symbol_label(escaped_locals_label(machine->arena, machine->global)));
    array_for_each (local, &machine->escaped_locals) {
        int64_t offset = 0;
        if (local->kind != OPERAND_NONE)
            offset = frame->slots.items[local->index].offset + local->value -
                     frame->frame_pointer_offset;
        object_integers(object, 4, offset);
    }
}

// The address is that of this code, even if the linker replaces the function.
void write_stack_size(Printer *printer) {
    const MachineFunction *machine = printer->machine;
    Object object = printer->object;
    if (machine->frame.has_dynamic_size)
        return;
    Section section = section_linked_to(machine->global, SECTION_UNLOADED, ".stack_sizes");
    object_push_section(object, &section);
    object_value(object, machine->abi->layout.pointer_bits / 8,
                 address_value(machine_label(machine, TAG_FUNCTION, 0)));
    object_integers(object, UNSIGNED_LEB128,
                    (int64_t)machine->frame.size - machine->abi->frame->entry_frame_size);
    object_pop_section(object);
}

void list_type_trap(Printer *printer, MachineOperand label) {
    Section traps = section_linked_to(printer->machine->global, SECTION_READ_ONLY, ".kcfi_traps");
    object_push_section(printer->object, &traps);
    object_value(printer->object, 4, relative_value(symbol_label(label.symbol)));
    object_pop_section(printer->object);
}

// Before LLVM 17 the words stood at the entry. The first was an instruction that jumped over the
// second, which led to a variable.
void write_type_check(Printer *printer, TypeCheckPlace place) {
    const Constant *const *words = printer->machine->metadata.type_check;
    if (place != (words[1]->kind == CONSTANT_GLOBAL ? PLACE_AT_ENTRY : PLACE_BEFORE_ENTRY))
        return;
    write_constant_data(printer->object, words[0]);
    if (place == PLACE_BEFORE_ENTRY)
        write_constant_data(printer->object, words[1]);
    else
        object_value(printer->object, 4,
                     distance_value(machine_label(printer->machine, TAG_FUNCTION, 0),
                                    symbol_label(&words[1]->global->symbol)));
}
