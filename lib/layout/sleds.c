// Adds XRay sleds at the entry and the exits of each function that is worth tracing.
#include "machine/sleds.h"
#include "layout/layout.h"

// A function that is long, or that loops, may take long enough to be of interest.
static bool is_worth_tracing(const MachineFunction *machine) {
    const FunctionAttributes *attributes = machine->global->attributes;
    uint64_t length = 0;
    bool loops = false;
    array_for_each (id, &machine->layout) {
        const MachineBlock *block = &machine->blocks.items[*id];
        length += block->instruction_count;
        for_each_edge (edge, block)
            loops |= edge->target == *id || machine->blocks.items[edge->target].rank < block->rank;
    }
    return machine_has_xray_mark(machine, "xray-always") ||
           length >= attributes_number(attributes, XRAY_THRESHOLD, 0) ||
           (loops && !attributes_find(attributes, "xray-ignore-loops"));
}

static void emit_sled(MachineFunction *machine, MachineOpcode opcode, SledKind kind) {
    if (!opcode)
        machine_unsupported(machine, "tracing a guaranteed tail call on this target");
    machine_emit(machine, opcode, operand_symbol(machine_new_sled(machine, kind), 0));
}

void add_sleds(MachineFunction *machine) {
    if (!machine_may_be_traced(machine) || !is_worth_tracing(machine))
        return;
    const CodeHooks *code = machine->isa->code;
    const FunctionAttributes *attributes = machine->global->attributes;
    array_for_each (id, &machine->layout) {
        MachineBlock *block = &machine->blocks.items[*id];
        if (*id == 0 && !attributes_find(attributes, "xray-skip-entry"))
            emit_sled(machine, code->entry_sled,
                      attributes_find(attributes, "xray-log-args") ? SLED_ENTRY_WITH_ARGUMENT
                                                                   : SLED_ENTRY);
        for_each_instruction (instruction, block) {
            bool is_call = instruction->properties & PROPERTY_CALLS;
            if ((instruction->properties & PROPERTY_RETURNS) &&
                !machine->frame.returns_to_handler &&
                !attributes_find(attributes, "xray-skip-exit"))
                emit_sled(machine, is_call ? code->tail_call_sled : code->exit_sled,
                          is_call ? SLED_TAIL_CALL : SLED_EXIT);
            machine_keep(machine, instruction);
        }
        machine_take_emitted(machine, block);
    }
}
