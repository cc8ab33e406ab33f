// What the targets that protect branches share.
#include "machine/hardening.h"

void mark_jump_targets(MachineFunction *machine, MachineOpcode marker) {
    bool *is_in_table = arena_zeroed(machine->arena, bool, machine->blocks.count);
    array_for_each (table, &machine->jump_tables)
        for_each_edge (edge, &machine->blocks.items[(*table)->block])
            is_in_table[edge->target] = true;
    array_for_each (id, &machine->layout) {
        MachineBlock *block = &machine->blocks.items[*id];
        if (is_in_table[*id] || block->address_label || block->landing_pad)
            machine_emit_bare(machine, marker);
        for_each_instruction (instruction, block) {
            machine_keep(machine, instruction);
            // longjmp jumps to where a call returns.
            if (machine->frame.returns_twice &&
                (instruction->properties & (PROPERTY_CALLS | PROPERTY_RETURNS)) == PROPERTY_CALLS)
                machine_emit_bare(machine, marker);
        }
        machine_take_emitted(machine, block);
    }
}

void print_property_note(Buffer *out, uint32_t property, uint32_t bits) {
    if (bits)
        buffer_format(out,
                      "\t.section .note.gnu.property,\"a\"\n\t.p2align 3\n\t.long 4,16,5\n"
                      "\t.asciz \"GNU\"\n\t.long %#x,4,%u,0\n",
                      property, bits);
}
