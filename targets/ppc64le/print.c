// Operands, and a function's two entry points.
#include "emit/expand.h"
#include "machine/stack_map.h"
#include "ppc64le/hooks.h"
#include "target/symbols.h"

static bool is_indexed(const MachineOperand *address) {
    return address[ADDRESS_INDEX].kind != OPERAND_NONE;
}

void ppc64le_print_form(Printer *printer, const MachineOperand *operand) {
    if (is_indexed(operand))
        buffer_char(printer->out, 'x');
}

// The base and the index or offset, as the operands of an addition.
void ppc64le_print_sum(Printer *printer, const MachineOperand *operand) {
    print_view(printer, &operand[ADDRESS_BASE], VIEW_B);
    buffer_string(printer->out, ", ");
    print_operand(printer, &operand[is_indexed(operand) ? ADDRESS_INDEX : ADDRESS_OFFSET]);
}

void ppc64le_print_address(Printer *printer, const MachineOperand *operand) {
    if (is_indexed(operand)) {
        ppc64le_print_sum(printer, operand);
        return;
    }
    print_operand(printer, &operand[ADDRESS_OFFSET]);
    if (operand[ADDRESS_OFFSET].kind == OPERAND_SYMBOL)
        buffer_string(printer->out, "@toc@l");
    buffer_char(printer->out, '(');
    print_view(printer, &operand[ADDRESS_BASE], VIEW_B);
    buffer_char(printer->out, ')');
}

void ppc64le_print_condition(Printer *printer, const MachineOperand *operand) {
    static const char names[][3] = {"lt", "gt", "eq", "un", "ge", "le", "ne", "nu"};
    buffer_bytes(printer->out, names[operand->value], 2);
}

void ppc64le_print_size(Printer *printer, const MachineOperand *operand) {
    buffer_char(printer->out, "bhwd"[floor_log2((uint64_t)operand->value)]);
}

void ppc64le_print_load_size(Printer *printer, const MachineOperand *operand) {
    ppc64le_print_size(printer, operand);
    if (operand->value < 8)
        buffer_char(printer->out, 'z');
}

// ---- Entry points ----

static bool uses_toc(const MachineInstruction *instruction) {
    switch (instruction->opcode) {
    case I_TOC_HIGH:
    case I_TOC_ADDRESS:
    case I_TOC_LOAD:
    case I_GOT_LOAD:
    case I_TLS_EXEC_INITIAL:
    case MACHINE_INLINE_ASM: return true;
    case MACHINE_STACK_MAP: return stack_map_of(instruction)->target.kind == OPERAND_SYMBOL;
    default: return instruction->properties & PROPERTY_CALLS;
    }
}

static bool needs_toc(const MachineFunction *machine) {
    if (machine->frame.has_calls && !machine->has_stack_maps)
        return true;
    array_for_each (block, &machine->layout)
        for_each_instruction (instruction, &machine->blocks.items[*block])
            if (uses_toc(instruction))
                return true;
    return false;
}

// A caller with another TOC enters at the symbol, with its address in r12. The linker sends those
// that share ours past the two instructions that compute it.
static void print_function_entry(Printer *printer) {
    Buffer *out = printer->out;
    if (!needs_toc(printer->machine))
        return;
    buffer_string(out, "0:\n");
    expand_to_bare(printer, I_FIND_TOC);
    buffer_string(out, "\t.localentry ");
    print_label(out, global_label(printer->machine->global));
    buffer_string(out, ", 8\n");
}

// Functions may be for later CPUs than the assembler expects.
static void print_file_start(Buffer *out, const Compilation *compilation) {
    (void)compilation;
    buffer_string(out, "\t.abiversion 2\n\t.machine any\n");
}

// Before POWER9, lxvx and stxvx were other names of the accesses that swap doublewords.
static void print_before_function(Printer *printer) {
    if (printer->machine->features & FEATURE_ISA_V30_INSTRUCTIONS)
        buffer_string(printer->out, "\t.machine push\n\t.machine power9\n\t.machine any\n");
}

static void print_after_function(Printer *printer) {
    if (printer->machine->features & FEATURE_ISA_V30_INSTRUCTIONS)
        buffer_string(printer->out, "\t.machine pop\n");
}

const AssemblyHooks ppc64le_assembly = {
    .comment = "#",
    .format = {&gnu_elf_writer, .type_prefix = '@', .thread_offset_suffix = "@dtprel+0x8000"},
    .print_file_start = print_file_start,
    .print_before_function = print_before_function,
    .print_after_function = print_after_function,
    .print_function_entry = print_function_entry,
};
