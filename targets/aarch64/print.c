// How AArch64's operands are spelt, and what goes around its functions.
#include "aarch64/encoding.h"
#include "aarch64/hooks.h"
#include "emit/expand.h"
#include "emit/module.h"
#include "machine/hardening.h"
#include "target/symbols.h"

static void print_number(Printer *printer, const char *before, int64_t number) {
    buffer_string(printer->out, before);
    buffer_signed(printer->out, number);
}

void aarch64_print_address(Printer *printer, const MachineOperand *address) {
    const MachineOperand *index = &address[1], *offset = &address[2];
    buffer_char(printer->out, '[');
    print_register(printer, (Register)address->index, 0);
    if (index->kind != OPERAND_NONE) {
        buffer_string(printer->out, ", ");
        print_register(printer, (Register)index->index,
                       offset->value >> 8 == SHIFT_LSL ? 0 : VIEW_W);
        if (offset->value != shift_by(SHIFT_LSL, 0)) {
            buffer_string(printer->out, ", ");
            print_shift(printer, offset);
        }
    } else if (offset->kind == OPERAND_SYMBOL) {
        buffer_string(printer->out, ", :lo12:");
        print_operand(printer, offset);
    } else if (offset->value) {
        print_number(printer, ", #", offset->value);
    }
    buffer_char(printer->out, ']');
}

void aarch64_print_update(Printer *printer, const MachineOperand *address) {
    bool is_before = address[1].modifier == UPDATE_BEFORE;
    buffer_char(printer->out, '[');
    print_register(printer, (Register)address->index, 0);
    print_number(printer, is_before ? ", #" : "], #", address[1].value);
    if (is_before)
        buffer_string(printer->out, "]!");
}

void aarch64_print_prefetch(Printer *printer, const MachineOperand *kind) {
    static const char *const by_locality[] = {"l1strm", "l3keep", "l2keep", "l1keep"};
    buffer_string(printer->out, kind->value & 4 ? "pst" : "pld");
    buffer_string(printer->out, by_locality[kind->value & 3]);
}

Text aarch64_thread_register(const Printer *printer) {
    FeatureSet features = printer->machine->features;
    return text_from(features & FEATURE_TPIDR_EL3     ? "tpidr_el3"
                     : features & FEATURE_TPIDR_EL2   ? "tpidr_el2"
                     : features & FEATURE_TPIDR_EL1   ? "tpidr_el1"
                     : features & FEATURE_TPIDRRO_EL0 ? "tpidrro_el0"
                                                      : "tpidr_el0");
}

void aarch64_print_thread_register(Printer *printer, const MachineOperand *result) {
    (void)result;
    buffer_text(printer->out, aarch64_thread_register(printer));
}

Text aarch64_guard_base(const Printer *printer) {
    return machine_hardening(printer->machine)->guard.base;
}

void aarch64_print_guard_base(Printer *printer, const MachineOperand *result) {
    (void)result;
    buffer_text(printer->out, aarch64_guard_base(printer));
}

static void print_function_entry(Printer *printer) {
    if (machine_hardening(printer->machine)->marks_branch_targets)
        expand_to_bare(printer, I_BTI_C);
}

static bool passes_scalable_vectors(const Type *function) {
    for (uint64_t i = 0; i < function->count; i++)
        if (function->members[i]->has_scalable_size)
            return true;
    return function->element->has_scalable_size;
}

// An alias has the convention of the function that it names. Of an ifunc, only the type is known.
static bool has_variant_convention(const Global *global) {
    const Global *function = global;
    if (global->kind == GLOBAL_ALIAS && global->initializer->kind == CONSTANT_GLOBAL)
        function = global->initializer->global;
    return function->value_type->kind == TYPE_FUNCTION && !function->intrinsic &&
           (function->convention == CONVENTION_VECTOR_PCS ||
            function->convention == CONVENTION_SCALABLE_PCS ||
            passes_scalable_vectors(function->value_type));
}

// Binding such a function lazily would overwrite registers that it preserves.
static void mark_vector_functions(Object object, const Module *module) {
    array_for_each (global, &module->globals)
        if (has_variant_convention(*global) && !global_has_local_linkage(*global))
            object_mark(object, global_label(*global), MARK_VARIANT_CONVENTION);
}

static void print_file_end(Object object, const Compilation *compilation) {
    mark_vector_functions(object, compilation->module);
    bool branches = module_flag(compilation->module, "branch-target-enforcement");
    bool returns = module_flag(compilation->module, "sign-return-address");
    bool has_shadow_stack = module_flag(compilation->module, "guarded-control-stack");
    write_property_note(object, 0xc0000000, branches | returns << 1 | has_shadow_stack << 2);
    const int64_t signing_abi[] = {
        module_flag(compilation->module, "aarch64-elf-pauthabi-platform"),
        module_flag(compilation->module, "aarch64-elf-pauthabi-version")};
    if (signing_abi[0] || signing_abi[1])
        write_long_property_note(object, 0xc0000001, signing_abi, COUNT_OF(signing_abi));
}

static void print_jump_stub(Printer *printer, const Symbol *function) {
    expand_to_bare(printer, I_BTI_C); // a no-op unless branch targets are enforced
    expand_to(printer, I_TAIL, operand_symbol(function, 0));
}

const AssemblyHooks aarch64_assembly = {
    .comment = "//",
    .format = {&gnu_elf_writer, .type_prefix = '@', .has_signed_addresses = true},
    .encoder = &aarch64_encoder,
    .print_function_entry = print_function_entry,
    .print_file_end = print_file_end,
    .print_jump_stub = print_jump_stub,
};
