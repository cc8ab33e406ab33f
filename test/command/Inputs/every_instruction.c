// Prints each real instruction of a target once, with invented operands:
//
//     every_instruction TARGET usual|alternate
#include <stdio.h>
#include <stdlib.h>

#include "emit/styles.h"
#include "machine/hardening.h"
#include "target/targets.h"

enum { NO_EXCEPTIONS = 8 }; // as the intrinsics of AVX-512 spell it

static const Symbol variable = {.name = TEXT("variable"), .is_local = true};
static const Symbol routine = {.name = TEXT("routine"), .binds_eagerly = true};

// Most instructions take 1 for any number.
static int64_t number_for(const InstructionInfo *info) {
    static const struct {
        const char *name_start;
        int64_t number;
    } exceptions[] = {{"HASH", -8}, {"PROBE_STACK", -16}};
    for (unsigned i = 0; i < COUNT_OF(exceptions); i++)
        if (text_starts_with(text_from(info->name), exceptions[i].name_start))
            return exceptions[i].number;
    return 1;
}

// Whether the text has a suffix such as @GOTPCREL after the operand.
static bool has_relocation(const InstructionInfo *info, unsigned index) {
    for (const TextPiece *piece = info->text; piece->sequel != SEQUEL_NOTHING; piece++)
        if (piece->sequel == SEQUEL_OPERAND && piece->operand == index && piece[1].bytes[0] == '@')
            return true;
    return false;
}

void x86_64_print_quiet(Printer *printer, const MachineOperand *operand);
void x86_64_print_rounding(Printer *printer, const MachineOperand *operand);

// Whether the operand is AVX-512's {sae}, with or without a rounding.
static bool suppresses_exceptions(const TargetTables *tables, const InstructionInfo *info,
                                  unsigned index) {
    for (const TextPiece *piece = info->text; piece->sequel != SEQUEL_NOTHING; piece++)
        if (piece->sequel == SEQUEL_PRINTER && piece->operand == index &&
            (tables->printers[piece->how] == x86_64_print_quiet ||
             tables->printers[piece->how] == x86_64_print_rounding))
            return true;
    return false;
}

// Registers differ wherever they may, so that operands in the wrong order give other bytes.
static MachineOperand invent_operand(const TargetTables *tables, const InstructionInfo *info,
                                     unsigned index) {
    OperandInfo operand = info->operands[index];
    if (operand.class_id == NO_CLASS) {
        bool is_target =
            (info->properties & PROPERTY_TERMINATOR) && index + 1 == info->operand_count;
        if (is_target || has_relocation(info, index))
            return operand_symbol(&variable, 0);
        if (suppresses_exceptions(tables, info, index))
            return operand_immediate(NO_EXCEPTIONS);
        return index == 0 && (info->properties & PROPERTY_CALLS)
                   ? operand_symbol(&routine, 0)
                   : operand_immediate(number_for(info));
    }
    if (index == 2 && text_index_in(text_from(info->name), "SLOT_ADDRESS,DYNAMIC_AREA", ',') >= 0)
        return operand_none(); // these take an address that has no index
    const RegisterClass *class = &tables->classes[operand.class_id];
    if (class->register_count == 0) { // a stack slot: an offset from a register
        MachineOperand slot = operand_immediate(16 * (int64_t)index);
        slot.index = tables->classes[0].order[0];
        return slot;
    }
    if (operand.role & ROLE_FIXED)
        return operand_register(operand.constraint);
    if (operand.role & ROLE_TIED)
        index = MIN(index, operand.constraint);
    return operand_register(class->order[(index + 1) % class->register_count]);
}

static void print_all(Printer *printer) {
    const TargetTables *tables = printer->machine->tables;
    buffer_string(printer->out, "0:\n"); // a function's entry, to which some texts refer
    for (MachineOpcode opcode = FIRST_TARGET_OPCODE; opcode < tables->instruction_count; opcode++) {
        const InstructionInfo *info = &tables->instructions[opcode];
        if (info->is_pseudo)
            continue;
        MachineOperand operands[UINT8_MAX];
        for (unsigned i = 0; i < info->operand_count; i++)
            operands[i] = invent_operand(tables, info, i);
        buffer_format(printer->out, "\"at %s\":\n", info->name);
        MachineInstruction instruction = {
            .operands = operands, .operand_count = info->operand_count, .opcode = opcode};
        (printer->has_style ? print_styled_instruction : print_instruction)(printer, &instruction);
    }
}

int main(int argc, char **argv) {
    const Target *const *target = built_targets;
    while (argc == 3 && *target && strcmp((*target)->name, argv[1]) != 0)
        target++;
    if (argc != 3 || !*target)
        return EXIT_FAILURE;
    bool is_alternate = strcmp(argv[2], "alternate") == 0;
    Options options = {.assembly_syntax = is_alternate ? SYNTAX_INTEL : SYNTAX_USUAL,
                       .names_registers = is_alternate};
    const Hardening *hardening = &(Hardening){0};
    Compilation compilation = {.target = *target, .options = &options, .hardening = &hardening};
    Failure failure = {0};
    Arena arena = {.failure = &failure};
    MachineFunction machine = {.arena = &arena,
                               .compilation = &compilation,
                               .target = *target,
                               .isa = (*target)->isa,
                               .tables = (*target)->isa->tables,
                               .global = arena_zeroed(&arena, Global, 1)};
    Buffer out = {.arena = &arena};
    Printer printer = start_printer(object_in(machine.compilation, &out), &machine);
    printer.block = &(MachineBlock){0};
    print_all(&printer);
    bool is_written = fwrite(out.bytes, 1, out.length, stdout) == out.length;
    arena_free(&arena);
    return is_written ? EXIT_SUCCESS : EXIT_FAILURE;
}
