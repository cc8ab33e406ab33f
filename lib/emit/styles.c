// Comments, and a target's other spelling: Intel's syntax, or names for registers that usually have
// only numbers. Both work on an instruction's text once it has been printed.
#include "emit/styles.h"
#include "machine/inline_asm.h"

void annotate_block(Printer *printer) {
    const MachineFunction *machine = printer->machine;
    const MachineBlock *block = printer->block;
    const FlowGraph *flow = &machine->flow;
    if (!machine->compilation->options->annotates_assembly)
        return;
    BlockId id = (BlockId)(block - machine->blocks.items);
    buffer_format(printer->out, "\t%s b%u%s", machine->target->assembly->comment, id,
                  block->landing_pad ? ", a landing pad" : "");
    if (flow->blocks) {
        const FlowBlock *place = &flow->blocks[flow->order[block->rank]];
        buffer_format(printer->out, ", frequency %.3g", (double)block->frequency);
        if (place->loop == id)
            buffer_format(printer->out, ", header of a loop at depth %u", place->loop_depth);
        else if (place->loop != NO_BLOCK)
            buffer_format(printer->out, ", in the loop of b%u", place->loop);
    }
    buffer_char(printer->out, '\n');
}

static void switch_syntax(Printer *printer, bool is_intel) {
    const InlineAsmHooks *hooks = printer->machine->target->inline_asm;
    if (hooks->enter_intel_syntax && printer->is_in_intel_syntax != is_intel)
        buffer_string(printer->out,
                      is_intel ? hooks->enter_intel_syntax : hooks->leave_intel_syntax);
    printer->is_in_intel_syntax = is_intel;
}

void restore_usual_syntax(Printer *printer) {
    switch_syntax(printer, false);
}

// Respells what has been printed from `start` on, line by line.
static void respell(Printer *printer, size_t start, bool is_from_table) {
    Buffer *out = printer->out;
    Buffer usual = {.arena = printer->machine->arena}, other = usual;
    buffer_bytes(&usual, out->bytes + start, out->length - start);
    out->length = start;
    for (Text rest = buffer_contents(&usual); rest.length;) {
        Text line = text_take_until(&rest, '\n');
        other.length = 0;
        bool is_respelt =
            is_from_table && printer->machine->target->assembly->respell(&other, line);
        switch_syntax(printer, is_respelt);
        buffer_text(out, is_respelt ? buffer_contents(&other) : line);
        buffer_char(out, '\n');
    }
}

static bool wants_other_spelling(const Compilation *compilation) {
    const Target *target = compilation->target;
    const Options *options = compilation->options;
    return target->assembly->respell &&
           (target->inline_asm->enter_intel_syntax ? options->assembly_syntax == SYNTAX_INTEL
                                                   : options->names_registers);
}

void print_styled_instruction(Printer *printer, const MachineInstruction *instruction) {
    const Compilation *compilation = printer->machine->compilation;
    const AssemblyHooks *hooks = compilation->target->assembly;
    Buffer *out = printer->out;
    size_t start = out->length;
    print_instruction(printer, instruction);
    if (out->length == start)
        return;
    if (wants_other_spelling(compilation))
        respell(printer, start,
                instruction->opcode >= FIRST_TARGET_OPCODE &&
                    !(instruction->flags & MACHINE_HAS_STACK_MAP));
    if (compilation->options->annotates_assembly &&
        (instruction->flags & MACHINE_USES_SPILL_SLOT)) {
        out->length--;
        buffer_format(out, "\t%s %s\n", hooks->comment,
                      instruction->properties & PROPERTY_STORES ? "spill" : "reload");
    }
    explain_passage(printer->machine->explanation, out, start, instruction->origin);
}
