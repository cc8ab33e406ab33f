// Operands in AT&T syntax, and what is printed at the start of a function and the end of the file.
#include "emit/expand.h"
#include "emit/module.h"
#include "emit/sections.h"
#include "machine/hardening.h"
#include "x86_64/encoding.h"
#include "x86_64/hooks.h"
#include "x86_64/rules.h"

// ---- Operands ----

void x86_64_print_segment(Printer *printer, const MachineOperand *operand) {
    buffer_char(printer->out, '%');
    buffer_string(printer->out, segment_prefix((Segment)operand->value));
}

// Prints segment:offset(base,index,scale), without the parts that the address lacks. A symbol with
// no register is relative to rip.
static NEVER_INLINE void print_any_address(Printer *printer, const MachineOperand *operand) {
    Buffer *out = printer->out;
    const MachineOperand *base = &operand[ADDRESS_BASE], *index = &operand[ADDRESS_INDEX];
    const MachineOperand *offset = &operand[ADDRESS_OFFSET];
    bool has_register = base->kind != OPERAND_NONE || index->kind != OPERAND_NONE;
    if (operand[ADDRESS_SCALE].modifier) {
        MachineOperand segment =
            operand_immediate(operand[ADDRESS_SCALE].modifier - MODIFIER_SEGMENT);
        x86_64_print_segment(printer, &segment);
    }
    if (offset->kind == OPERAND_SYMBOL)
        print_operand(printer, offset);
    else if (offset->value != 0 || !has_register)
        buffer_signed(out, offset->value);
    if (offset->modifier == MODIFIER_IN_SECTION)
        buffer_string(out, "@SECREL32");
    if (!has_register) {
        if (offset->kind == OPERAND_SYMBOL)
            buffer_string(out, "(%rip)");
        return;
    }
    buffer_char(out, '(');
    if (base->kind != OPERAND_NONE)
        print_register(printer, (Register)base->index, VIEW_DEFAULT);
    if (index->kind != OPERAND_NONE) {
        buffer_char(out, ',');
        print_register(printer, (Register)index->index, VIEW_DEFAULT);
        if (operand[ADDRESS_SCALE].value != 1) {
            buffer_char(out, ',');
            buffer_char(out, (char)('0' + operand[ADDRESS_SCALE].value));
        }
    }
    buffer_char(out, ')');
}

// Most are a register and a number, which need no test for each part.
void x86_64_print_address(Printer *printer, const MachineOperand *operand) {
    const MachineOperand *base = &operand[ADDRESS_BASE], *offset = &operand[ADDRESS_OFFSET];
    if (base->kind == OPERAND_NONE || operand[ADDRESS_INDEX].kind != OPERAND_NONE ||
        offset->kind == OPERAND_SYMBOL || operand[ADDRESS_SCALE].modifier) {
        print_any_address(printer, operand);
        return;
    }
    Buffer *out = printer->out;
    RegisterName name = x86_64_tables.registers[base->index].views[VIEW_DEFAULT];
    if (offset->value != 0)
        buffer_signed(out, offset->value);
    char *at = buffer_reserve(out, sizeof "()" + sizeof name);
    out->length += name.length + strlen("()");
    at[0] = '(';
    memcpy(at + 1, &name, sizeof name);
    at[1 + name.length] = ')';
}

void x86_64_print_slot(Printer *printer, const MachineOperand *operand) {
    const MachineOperand address[] = {
        BASE_PLUS(operand_register((Register)operand->index), operand->value)};
    x86_64_print_address(printer, address);
}

void x86_64_print_condition(Printer *printer, const MachineOperand *operand) {
    static const char names[][3] = {"o", "no", "b", "ae", "e", "ne", "be", "a",
                                    "s", "ns", "p", "np", "l", "ge", "le", "g"};
    buffer_string(printer->out, names[operand->value]);
}

void x86_64_print_callee(Printer *printer, const MachineOperand *operand) {
    const Symbol *callee = operand->symbol;
    bool uses_got = x86_64_calls_through_got(callee);
    if (uses_got)
        buffer_char(printer->out, '*');
    print_operand(printer, operand);
    if (!callee->is_local && !printer->object.format->is_coff)
        buffer_string(printer->out, uses_got ? "@GOTPCREL(%rip)" : "@PLT");
}

// ---- The start of a function, and the end of the file ----

// A kernel finds each call in __mcount_loc, and patches it to or from a no-op of the same size.
static void print_fentry_call(Printer *printer, const Hardening *hardening) {
    if (hardening->records_fentry) {
        MachineOperand call = expand_new_label(printer);
        expand_label(printer, call);
        bool is_relocated = printer->machine->compilation->is_position_independent;
        Section calls =
            section_linked_to(printer->machine->global,
                              is_relocated ? SECTION_DATA : SECTION_READ_ONLY, "__mcount_loc");
        object_push_section(printer->object, &calls);
        object_value(printer->object, 8, address_value(symbol_label(call.symbol)));
        object_pop_section(printer->object);
    }
    if (hardening->fentry_is_no_op)
        expand_to_bare(printer, I_NOP5);
    else
        expand_to(printer, I_CALL, expand_routine(printer, "__fentry__"));
}

void x86_64_print_function_entry(Printer *printer) {
    const Hardening *hardening = machine_hardening(printer->machine);
    if (hardening->marks_branch_targets &&
        !(printer->machine->global->attributes->flags & FUNCTION_UNTRACKED))
        expand_to_bare(printer, I_ENDBR);
    if (hardening->calls_fentry)
        print_fentry_call(printer, hardening);
}

void x86_64_print_file_end(Object object, const Compilation *compilation) {
    x86_64_write_retpoline(object, compilation);
    bool branches = module_flag(compilation->module, "cf-protection-branch");
    bool returns = module_flag(compilation->module, "cf-protection-return");
    write_property_note(object, 0xc0000002, branches | returns << 1);
}

static void print_jump_stub(Printer *printer, const Symbol *function) {
    expand_to_bare(printer, I_ENDBR); // a no-op unless indirect branches are tracked
    expand_to(printer, I_TAIL_CALL, operand_symbol(function, 0));
}

const AssemblyHooks x86_64_assembly = {
    .comment = "#",
    .format = {&gnu_elf_writer, .type_prefix = '@', .thread_offset_suffix = "@dtpoff"},
    .encoder = &x86_64_encoder,
    .print_callee_type = x86_64_print_callee_type,
    .print_function_entry = x86_64_print_function_entry,
    .print_file_end = x86_64_print_file_end,
    .print_jump_stub = print_jump_stub,
};
