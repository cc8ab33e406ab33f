// Printing for a reader rather than for speed: with comments, or in the target's alternate syntax.
//
// The generator gives each instruction a text in each syntax, so printing only chooses between the
// two. Inline assembly and data keep the usual syntax. The assembler must be told of each change to
// or from Intel's syntax, but it takes named registers anywhere.
#include "emit/styles.h"
#include "emit/stack_maps.h"
#include "machine/inline_asm.h"

// The target's alternate syntax, if it has one and the options ask for it.
static const AlternateSyntax *wanted_syntax(const MachineFunction *machine) {
    const Options *options = machine->compilation->options;
    const AlternateSyntax *syntax = machine->tables->alternate_syntax;
    bool is_wanted = syntax && (syntax->is_intel ? options->assembly_syntax == SYNTAX_INTEL
                                                 : options->names_registers);
    return is_wanted ? syntax : NULL;
}

Printer start_printer(Object object, MachineFunction *machine) {
    const Encoder *encoder = machine->compilation->encoder;
    const AlternateSyntax *syntax = encoder ? NULL : wanted_syntax(machine);
    bool is_annotated = machine->explanation || machine->compilation->options->annotates_assembly;
    return (Printer){.object = object,
                     .out = object_assembly(object),
                     .machine = machine,
                     .encoder = encoder,
                     .registers = machine->tables->registers,
                     .wanted_syntax = syntax,
                     .has_style = syntax || (is_annotated && !encoder)};
}

void annotate_block(Printer *printer) {
    const MachineFunction *machine = printer->machine;
    const MachineBlock *block = printer->block;
    const FlowGraph *flow = &machine->flow;
    if (!machine->compilation->options->annotates_assembly)
        return;
    BlockId id = (BlockId)(block - machine->blocks.items);
    buffer_format(printer->out, "\t%s b%u%s", machine->target->platform->assembly->comment, id,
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

// ---- Changing syntax ----

static void switch_syntax(Printer *printer, bool is_alternate) {
    const AlternateSyntax *syntax = printer->wanted_syntax;
    const RegisterInfo *registers =
        is_alternate ? syntax->registers : printer->machine->tables->registers;
    if (printer->registers == registers)
        return;
    printer->registers = registers;
    const InlineAsmHooks *hooks = printer->machine->isa->inline_asm;
    if (syntax->is_intel)
        buffer_string(printer->out,
                      is_alternate ? hooks->enter_intel_syntax : hooks->leave_intel_syntax);
}

void restore_usual_syntax(Printer *printer) {
    switch_syntax(printer, false);
}

// The instruction's text in the wanted syntax, or NULL if it is to have the usual one. Before the
// first block, instructions lie among data and directives whose symbols Intel's syntax could
// misread.
static const TextPiece *alternate_text(const Printer *printer,
                                       const MachineInstruction *instruction) {
    const AlternateSyntax *syntax = printer->wanted_syntax;
    if (!syntax || (syntax->is_intel && !printer->block) ||
        (syntax->accepts && !syntax->accepts(printer->machine, instruction)))
        return NULL;
    return &syntax->pieces[syntax->first_pieces[instruction->opcode]];
}

// ---- Instructions ----

// The comment goes before the newline, which is the last byte of the last piece.
static void print_commented_text(Printer *printer, const TextPiece *piece, const char *comment) {
    Buffer *out = printer->out;
    for (; piece->sequel != SEQUEL_NOTHING; piece++) {
        buffer_bytes(out, piece->bytes, piece->length);
        const MachineOperand *operands = printer->instruction->operands;
        if (piece->sequel == SEQUEL_PRINTER)
            printer->machine->tables->printers[piece->how](printer, &operands[piece->operand]);
        else if (piece->sequel == SEQUEL_OPERAND)
            print_view(printer, &operands[piece->operand], piece->how);
    }
    if (piece->length == 0)
        return; // the whole text is empty
    buffer_bytes(out, piece->bytes, piece->length - 1U);
    if (comment)
        buffer_format(out, "\t%s %s", printer->machine->target->platform->assembly->comment,
                      comment);
    buffer_char(out, '\n');
}

// NULL if there is nothing to say.
static const char *comment_on(const Printer *printer, const MachineInstruction *instruction) {
    if (!printer->machine->compilation->options->annotates_assembly ||
        (instruction->flags & (MACHINE_USES_SPILL_SLOT | MACHINE_HAS_STACK_MAP)) !=
            MACHINE_USES_SPILL_SLOT)
        return NULL;
    return instruction->properties & PROPERTY_STORES ? "spill" : "reload";
}

static void print_target_instruction(Printer *printer, const MachineInstruction *instruction) {
    const InstructionInfo *info = machine_info(printer->machine, instruction);
    const char *comment = comment_on(printer, instruction);
    printer->instruction = instruction;
    if (info->is_pseudo) {
        if (comment)
            buffer_format(printer->out, "\t%s %s\n",
                          printer->machine->target->platform->assembly->comment, comment);
        info->expand(printer, instruction->operands);
        return;
    }
    const TextPiece *text = alternate_text(printer, instruction);
    switch_syntax(printer, text != NULL);
    print_commented_text(printer, text ? text : info->text, comment);
}

void print_styled_step(Printer *printer, const MachineInstruction *instruction) {
    if (instruction->opcode == MACHINE_INLINE_ASM)
        restore_usual_syntax(printer);
    if (instruction->opcode < FIRST_TARGET_OPCODE) {
        print_instruction(printer, instruction);
        return;
    }
    print_target_instruction(printer, instruction);
    if (instruction->flags & MACHINE_HAS_STACK_MAP)
        print_stack_map_site(printer, instruction);
}

void print_styled_instruction(Printer *printer, const MachineInstruction *instruction) {
    Buffer *out = printer->out;
    size_t start = out->length;
    print_styled_step(printer, instruction);
    if (out->length != start)
        explain_passage(printer->machine->explanation, out, start, instruction->origin);
}
