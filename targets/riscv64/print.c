// How RISC-V's operands are spelt, and what starts a file or a function.
#include "emit/expand.h"
#include "riscv64/rules.h"
#include "target/subtarget.h"

void riscv64_print_predicate(Printer *printer, const MachineOperand *predicate) {
    static const char *const names[] = {
        [INT_EQ] = "eq",   [INT_NE] = "ne",   [INT_ULT] = "ltu", [INT_UGE] = "geu",
        [INT_UGT] = "gtu", [INT_ULE] = "leu", [INT_SLT] = "lt",  [INT_SGE] = "ge",
        [INT_SGT] = "gt",  [INT_SLE] = "le"};
    buffer_string(printer->out, names[predicate->value]);
}

void riscv64_print_rounding(Printer *printer, const MachineOperand *mode) {
    static const char *const names[] = {"rne", "rtz", "rdn",
                                        "rup", "rmm", [ROUNDING_DYNAMIC] = "dyn"};
    buffer_string(printer->out, names[mode->value]);
}

static void print_order_bits(Printer *printer, bool acquires, bool releases) {
    static const char *const suffixes[2][2] = {{"", ".rl"}, {".aq", ".aqrl"}};
    buffer_string(printer->out, suffixes[acquires][releases]);
}

void riscv64_print_ordering(Printer *printer, const MachineOperand *ordering) {
    AtomicOrdering order = (AtomicOrdering)ordering->value;
    print_order_bits(printer, ordering_acquires(order), ordering_releases(order));
}

// These two are for the `lr` and the `sc` of a load-reserved, store-conditional loop.
void riscv64_print_load_ordering(Printer *printer, const MachineOperand *ordering) {
    AtomicOrdering order = (AtomicOrdering)ordering->value;
    print_order_bits(printer, ordering_acquires(order), order == ORDERING_SEQUENTIAL);
}

void riscv64_print_store_ordering(Printer *printer, const MachineOperand *ordering) {
    print_order_bits(printer, false, ordering_releases((AtomicOrdering)ordering->value));
}

// The option decides what `la` means in the program's own assembly.
static void print_file_start(Buffer *out, const Compilation *compilation) {
    buffer_string(out,
                  compilation->is_position_independent ? "\t.option pic\n" : "\t.option nopic\n");
    buffer_string(out, "\t.attribute stack_align, 16\n");
}

// The assembler pads for the options that are in force. Yet any earlier function may have been
// compressed, or may shrink when it is linked, so those two options must be on if any has them.
static void align_function(Printer *printer, unsigned alignment_log2) {
    const Compilation *compilation = printer->machine->compilation;
    FeatureSet missing = compilation->features_in_use & ~compilation->usual_subtarget->features &
                         (FEATURE_C | FEATURE_RELAX);
    if (missing)
        buffer_format(printer->out, "\t.option push\n%s%s",
                      missing & FEATURE_C ? "\t.option rvc\n" : "",
                      missing & FEATURE_RELAX ? "\t.option relax\n" : "");
    object_align(printer->object, alignment_log2);
    if (missing)
        buffer_string(printer->out, "\t.option pop\n");
}

static void print_jump_stub(Printer *printer, const Symbol *function) {
    expand_to(printer, I_TAIL_PLT, operand_symbol(function, 0));
}

const AssemblyHooks riscv64_assembly = {
    .comment = "#",
    .format = {&gnu_elf_writer, .type_prefix = '@', .linker_relaxes = true},
    .print_file_start = print_file_start,
    .align_function = align_function,
    .print_jump_stub = print_jump_stub,
};
