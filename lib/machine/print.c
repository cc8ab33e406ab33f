// A machine function as text, for -print-after. Constraints are spelled as they are in the tables.
#include "machine/machine.h"

// Prints a set of clobbered units as the registers that cover it.
static void print_units(Buffer *out, const TargetTables *tables, UnitSet units) {
    const char *separator = "";
    buffer_string(out, "clobbers(");
    for (unsigned reg = 1; reg < tables->register_count; reg++) {
        UnitSet own = tables->registers[reg].unit_set;
        if (units_overlap(units, own)) {
            buffer_format(out, "%s%s", separator, tables->registers[reg].name);
            units = units_without(units, own);
            separator = " ";
        }
    }
    buffer_char(out, ')');
}

static void print_definition(Buffer *out, const MachineFunction *machine, VReg reg) {
    ClassId class_id = reg < machine->classes.count ? machine->classes.items[reg] : NO_CLASS;
    buffer_format(out, "v%u:%s", reg,
                  class_id == NO_CLASS ? "?" : machine->tables->classes[class_id].name);
}

// Prints what an operand names, without its constraint.
static void print_value(Buffer *out, const MachineFunction *machine,
                        const MachineOperand *operand) {
    switch ((OperandKind)operand->kind) {
    case OPERAND_NONE: buffer_string(out, "none"); break;
    case OPERAND_VIRTUAL:
        if (operand->role & ROLE_DEFINES)
            print_definition(out, machine, operand->index);
        else
            buffer_format(out, "v%u", operand->index);
        break;
    case OPERAND_REGISTER:
        buffer_format(out, "%%%s", machine->tables->registers[operand->index].name);
        break;
    case OPERAND_IMMEDIATE: buffer_signed(out, operand->value); break;
    case OPERAND_SYMBOL:
        buffer_format(out, "%.*s%+d", TEXT_ARGUMENTS(operand->symbol->name), operand->offset);
        break;
    case OPERAND_SLOT:
        buffer_format(out, "s%u%+lld", operand->index, (long long)operand->value);
        break;
    case OPERAND_EDGE: buffer_format(out, "edge%u", operand->index); break;
    case OPERAND_CLOBBERS: print_units(out, machine->tables, *operand->clobbers); break;
    case OPERAND_DETAIL: buffer_string(out, "detail"); break;
    }
}

// Prints an operand with its constraint: `@reg` if it is fixed, `~n` if it is tied to operand n,
// and `!` if it is written early.
static void print_one_operand(Buffer *out, const MachineFunction *machine,
                              const MachineOperand *operand) {
    print_value(out, machine, operand);
    if (operand->modifier)
        buffer_format(out, "[%u]", operand->modifier);
    if (operand->kind != OPERAND_VIRTUAL)
        return;
    if (operand->role & ROLE_FIXED)
        buffer_format(out, "@%s", machine->tables->registers[operand->constraint].name);
    if ((operand->role & ROLE_TIED) && !(operand->role & ROLE_DEFINES))
        buffer_format(out, "~%u", operand->constraint);
    if (operand->role & ROLE_EARLY)
        buffer_char(out, '!');
}

// Prints the definitions, or else the other operands. Returns whether there were any.
static bool print_operands(Buffer *out, const MachineFunction *machine,
                           const MachineInstruction *instruction, OperandRole role) {
    bool has_any = false;
    for_each_operand (operand, instruction) {
        if ((operand->role & ROLE_DEFINES) != role)
            continue;
        buffer_string(out, has_any ? ", " : " ");
        print_one_operand(out, machine, operand);
        has_any = true;
    }
    return has_any;
}

void machine_print_instruction(Buffer *out, const MachineFunction *machine,
                               const MachineInstruction *instruction) {
    if (print_operands(out, machine, instruction, ROLE_DEFINES))
        buffer_string(out, " =");
    buffer_format(out, " %s", machine_info(machine, instruction)->name);
    print_operands(out, machine, instruction, ROLE_USE);
    if (instruction->flags & MACHINE_LEAVES_BLOCK)
        buffer_string(out, " leaves_block");
    if (instruction->flags & MACHINE_VOLATILE)
        buffer_string(out, " volatile");
}

void edge_print_notes(Buffer *out, EdgeKind kind, float probability) {
    if (kind != EDGE_ORDINARY)
        buffer_string(out, kind == EDGE_UNWIND ? " unwind" : " computed");
    if (probability >= 0 && probability < 1)
        buffer_format(out, " probability=%.3g", probability);
    buffer_char(out, '\n');
}

static void print_edge(Buffer *out, const MachineFunction *machine, const MachineEdge *edge) {
    uint32_t count =
        machine->is_allocated ? 0 : machine->blocks.items[edge->target].parameter_count;
    buffer_format(out, "    -> b%u", edge->target);
    for (uint32_t i = 0; i < count; i++)
        buffer_format(out, "%sv%u%s", i ? ", " : "(", edge->arguments[i], i + 1 < count ? "" : ")");
    edge_print_notes(out, edge->kind, edge->probability);
}

// Prints a block's heading with its parameters, then its instructions, then its edges.
static void print_block(Buffer *out, const MachineFunction *machine, BlockId id) {
    const MachineBlock *block = &machine->blocks.items[id];
    uint32_t count = machine->is_allocated ? 0 : block->parameter_count;
    buffer_format(out, "b%u", id);
    for (uint32_t i = 0; i < count; i++) {
        buffer_string(out, i ? ", " : "(");
        print_definition(out, machine, block->parameters[i]);
    }
    buffer_format(out, "%s: frequency=%.3g%s%s\n", count ? ")" : "", block->frequency,
                  block->landing_pad ? " landing_pad" : "",
                  block->address_label ? " address_taken" : "");
    for_each_instruction (instruction, block) {
        if (instruction->opcode == MACHINE_DELETED)
            continue;
        size_t start = out->length;
        buffer_string(out, "   ");
        machine_print_instruction(out, machine, instruction);
        explain_passage(machine->explanation, out, start, instruction->origin);
        buffer_char(out, '\n');
    }
    for_each_edge (edge, block)
        print_edge(out, machine, edge);
}

void machine_print(Buffer *out, const MachineFunction *machine) {
    buffer_format(out, "machine %.*s\n", TEXT_ARGUMENTS(machine->global->symbol.name));
    for (SlotId id = FIRST_PLACED_SLOT; id < machine->frame.slots.count; id++) {
        const Slot *slot = &machine->frame.slots.items[id];
        buffer_format(out, "s%u: size=%llu align=%u%s\n", id, (unsigned long long)slot->size,
                      slot->alignment, slot->is_spill ? " spill" : "");
    }
    array_for_each (id, &machine->layout)
        print_block(out, machine, *id);
    for (BlockId id = 0; machine->layout.count == 0 && id < machine->blocks.count; id++)
        if (machine->blocks.items[id].instruction_count)
            print_block(out, machine, id);
}

// Each block is a box with a line for each instruction.
void machine_print_graph(Buffer *out, const MachineFunction *machine) {
    Buffer line = {.arena = machine->arena};
    buffer_string(out, "digraph ");
    buffer_quoted(out, machine->global->name);
    buffer_string(out, " {\n");
    for (BlockId id = 0; id < machine->blocks.count; id++) {
        const MachineBlock *block = &machine->blocks.items[id];
        if (block->instruction_count == 0)
            continue;
        buffer_format(out, "  b%u [shape=box, label=\"b%u\\l\"", id, id);
        for_each_instruction (instruction, block) {
            line.length = 0;
            machine_print_instruction(&line, machine, instruction);
            buffer_string(out, "\n    + ");
            buffer_quoted(out, buffer_contents(&line));
            buffer_string(out, " + \"\\l\"");
        }
        buffer_string(out, "];\n");
        for_each_edge (edge, block)
            buffer_format(out, "  b%u -> b%u;\n", id, edge->target);
    }
    buffer_string(out, "}\n");
}
