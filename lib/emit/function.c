// Printing a whole function: its blocks, the ranges of its calls, and its tables.
#include "debug/function.h"
#include "emit/annexes.h"
#include "emit/data.h"
#include "emit/ehabi.h"
#include "emit/stack_maps.h"
#include "emit/styles.h"
#include "emit/unwind.h"
#include "machine/hardening.h"
#include "target/subtarget.h"

typedef struct FunctionPrinter {
    Printer printer;
    Unwinder unwinder;
    bool has_frame_information, has_exception_table;
    bool *is_jumped_to; // for each block
    ARRAY(CallSiteRange) ranges;
    uint32_t range_label_count;
} FunctionPrinter;

static void define_label(Printer *printer, char tag, uint32_t number) {
    print_local_label(printer, tag, number);
    buffer_string(printer->out, ":\n");
}

static bool *find_jump_targets(const MachineFunction *machine) {
    bool *is_target = arena_zeroed(machine->arena, bool, machine->blocks.count);
    for (uint32_t position = 0; position < machine->layout.count; position++) {
        const MachineBlock *block = &machine->blocks.items[machine->layout.items[position]];
        BlockId next =
            position + 1 < machine->layout.count ? machine->layout.items[position + 1] : 0;
        if (block->edge_count && block->edges[0].kind == EDGE_COMPUTED)
            continue;
        bool is_table = block->instruction_count && block->edge_count &&
                        (block_terminator(block)->properties &
                         (PROPERTY_TERMINATOR | PROPERTY_BRANCH)) == PROPERTY_TERMINATOR;
        for_each_edge (edge, block)
            is_target[edge->target] |=
                is_table || edge->target != next || edge->kind != EDGE_ORDINARY;
    }
    return is_target;
}

static void print_in_style(FunctionPrinter *function, const MachineInstruction *instruction) {
    (UNLIKELY(function->printer.has_style) ? print_styled_instruction
                                           : print_instruction)(&function->printer, instruction);
}

// Calls in a row that land in the same place share a range.
static void print_unwinding_call(FunctionPrinter *function, const MachineInstruction *call) {
    Printer *printer = &function->printer;
    BlockId pad = call->flags & MACHINE_LEAVES_BLOCK ? printer->block->edges[1].target : NO_BLOCK;
    if (function->ranges.count == 0 || array_last(&function->ranges).landing_pad != pad) {
        array_push(printer->machine->arena, &function->ranges,
                   (CallSiteRange){function->range_label_count, 0, pad});
        define_label(printer, 'E', function->range_label_count++);
    }
    print_in_style(function, call);
    array_last(&function->ranges).end = function->range_label_count;
    define_label(printer, 'E', function->range_label_count++);
}

static bool may_unwind(const MachineInstruction *instruction) {
    bool calls = (instruction->properties & (PROPERTY_CALLS | PROPERTY_RETURNS)) == PROPERTY_CALLS;
    return (calls || instruction->opcode == MACHINE_INLINE_ASM) &&
           !(instruction->flags & MACHINE_NEVER_UNWINDS);
}

static void print_block(FunctionPrinter *function, BlockId id) {
    Printer *printer = &function->printer;
    const MachineBlock *block = printer->block = &printer->machine->blocks.items[id];
    if (function->has_frame_information)
        unwind_enter_block(&function->unwinder);
    DebugCode *debug = printer->machine->debug;
    if (UNLIKELY(debug) && block->alignment_log2)
        print_debug_address(printer->out, debug);
    print_alignment(printer->out, block->alignment_log2);
    if (block->address_label) {
        buffer_text(printer->out, block->address_label->name);
        buffer_string(printer->out, ":\n");
    }
    if (function->is_jumped_to[id])
        define_label(printer, 'B', id);
    if (UNLIKELY(function->printer.has_style))
        annotate_block(printer);
    for_each_instruction (instruction, block) {
        if (UNLIKELY(debug))
            print_debug_address(printer->out, debug);
        if (instruction->opcode == MACHINE_UNWIND && function->has_frame_information)
            unwind_note(&function->unwinder, instruction,
                        id == array_last(&printer->machine->layout));
        else if (function->has_exception_table && may_unwind(instruction))
            print_unwinding_call(function, instruction);
        else
            print_in_style(function, instruction);
        if (UNLIKELY(debug))
            print_debug_return(printer->out, debug);
    }
}

static void print_jump_tables(Printer *printer) {
    const MachineFunction *machine = printer->machine;
    Buffer *out = printer->out;
    if (machine->jump_tables.count == 0)
        return;
    print_function_data_section(out, machine->compilation, machine->global);
    unsigned pointer_bytes = machine->abi->layout.pointer_bits / 8;
    array_for_each (table, &machine->jump_tables) {
        unsigned bytes = (*table)->is_absolute ? pointer_bytes : 4;
        print_alignment(out, floor_log2(bytes));
        Text name = (*table)->symbol.name;
        const MachineEdge *edges = machine->blocks.items[(*table)->block].edges;
        buffer_text(out, name);
        buffer_string(out, ":\n");
        for (uint32_t entry = 0; entry < (*table)->entry_count; entry++) {
            buffer_string(out, integer_directive(bytes));
            print_block_label(printer, edges[(*table)->entries[entry]].target);
            if (!(*table)->is_absolute) {
                buffer_char(out, '-');
                buffer_text(out, name);
            }
            buffer_char(out, '\n');
        }
    }
}

static void print_pool(Buffer *out, const MachineFunction *machine) {
    uint64_t section_size = 0;
    array_for_each (constant, &machine->pool) {
        const Symbol *symbol = &(*constant)->symbol;
        if (symbol->size != section_size)
            print_pool_section(out, machine->compilation, section_size = symbol->size);
        print_alignment(out, floor_log2(symbol->alignment));
        buffer_text(out, symbol->name);
        buffer_string(out, ":\n");
        unsigned step = 1U << trailing_zeros(symbol->size | 8);
        for (uint64_t at = 0; at < symbol->size; at += step) {
            uint64_t bits = 0;
            memcpy(&bits, (const char *)(*constant)->bytes + at, step);
            buffer_string(out, integer_directive(step));
            buffer_hex(out, bits);
            buffer_char(out, '\n');
        }
    }
}

static void print_numbered_labels(Printer *printer) {
    for (uint32_t i = 0; i < printer->machine->numbered_labels.count; i++) {
        buffer_string(printer->out, "\t.set ");
        buffer_text(printer->out, printer->machine->numbered_labels.items[i]->name);
        buffer_char(printer->out, ',');
        print_local_label(printer, TAG_FUNCTION, 0);
        print_offset(printer->out, i);
        buffer_char(printer->out, '\n');
    }
}

static uint32_t patchable_nops(const MachineFunction *machine, const char *key) {
    enum { MOST_NOPS = 65535 };
    uint32_t count = attributes_number(machine->global->attributes, key, 0);
    if (count > MOST_NOPS)
        machine_unsupported(machine, "so long a patchable entry");
    return count;
}

// The first run of these starts at the label with the tag 'N'.
static void print_patchable_nops(Printer *printer, uint32_t count, bool is_first) {
    if (count && is_first)
        define_label(printer, 'N', 0);
    for (uint32_t i = 0; i < count; i++)
        buffer_string(printer->out, "\tnop\n");
}

// This comes after the function's label, since clang's assembler can link a section only to a
// symbol that it has seen defined.
static void list_patchable_entry(Printer *printer) {
    const MachineFunction *machine = printer->machine;
    Buffer *out = printer->out;
    unsigned size = machine->abi->layout.pointer_bits / 8;
    print_linked_section(out, machine->compilation, machine->global, "__patchable_function_entries",
                         "aw");
    print_alignment(out, floor_log2(size));
    buffer_string(out, integer_directive(size));
    print_local_label(printer, 'N', 0);
    buffer_string(out, "\n\t.popsection\n");
}

// The usual subtarget's directives are in force between functions, so most functions need none.
static void print_directives(Printer *printer, const Subtarget *subtarget) {
    const MachineFunction *machine = printer->machine;
    if (!text_equal(machine->global->subtarget->directives,
                    machine->compilation->usual_subtarget->directives))
        buffer_text(printer->out, subtarget->directives);
}

// What kcfi's checks compare, at a fixed distance before the function's entry.
static void print_callee_type(Printer *printer, uint32_t nops, unsigned alignment_log2) {
    const MachineFunction *machine = printer->machine;
    const AssemblyHooks *hooks = machine->target->platform->assembly;
    if (hooks->print_callee_type)
        hooks->print_callee_type(printer, nops,
                                 MAX(1U << alignment_log2, machine->global->alignment));
    else if (machine->metadata.has_kcfi_type)
        buffer_format(printer->out, "%s%u\n", integer_directive(4), machine->metadata.kcfi_type);
}

static void print_start(FunctionPrinter *function) {
    Printer *printer = &function->printer;
    const MachineFunction *machine = printer->machine;
    const AssemblyHooks *hooks = machine->target->platform->assembly;
    unsigned alignment_log2 = machine_optimizes_for_size(machine)
                                  ? machine->isa->least_function_alignment_log2
                                  : machine->isa->function_alignment_log2;
    print_function_header(printer->out, machine, alignment_log2);
    uint32_t nops_before = patchable_nops(machine, "patchable-function-prefix");
    if (machine->metadata.has_kcfi_type || machine_hardening(machine)->checks_callee_types)
        print_callee_type(printer, nops_before, alignment_log2);
    print_patchable_nops(printer, nops_before, true);
    if (machine->metadata.type_check)
        print_type_check(printer, PLACE_BEFORE_ENTRY);
    print_directives(printer, machine->global->subtarget);
    if (hooks->print_before_function)
        hooks->print_before_function(printer);
    print_global_name(printer->out, machine->global);
    buffer_string(printer->out, ":\n");
    if (function->has_exception_table || machine->has_stack_maps ||
        machine->numbered_labels.count || machine->sleds.count ||
        machine->compilation->options->stack_size_section || machine->metadata.type_check)
        define_label(printer, TAG_FUNCTION, 0);
    print_numbered_labels(printer);
    if (machine->debug)
        print_debug_address(printer->out, machine->debug);
    if (machine->target->platform->unwind_format == UNWIND_EHABI)
        print_ehabi_start(printer);
    if (function->has_frame_information) {
        function->unwinder = unwind_start(printer);
        if (function->has_exception_table &&
            machine->target->platform->unwind_format == UNWIND_DWARF)
            print_personality(printer);
    }
    if (machine->metadata.type_check)
        print_type_check(printer, PLACE_AT_ENTRY);
    if (hooks->print_function_entry)
        hooks->print_function_entry(printer);
    uint32_t nops_after = patchable_nops(machine, "patchable-function-entry");
    print_patchable_nops(printer, nops_after, !nops_before);
    if (nops_before || nops_after)
        list_patchable_entry(printer);
    if (machine->global->prologue)
        print_constant_data(printer->out, machine->compilation, machine->global->prologue);
}

static void print_end(FunctionPrinter *function) {
    Printer *printer = &function->printer;
    const MachineFunction *machine = printer->machine;
    const AssemblyHooks *hooks = machine->target->platform->assembly;
    Buffer *out = printer->out;
    if (machine->debug)
        print_debug_lists(out, machine->debug);
    if (function->has_frame_information)
        buffer_string(out, "\t.cfi_endproc\n");
    print_global_directive(out, ".size", machine->global);
    buffer_string(out, ", .-");
    print_global_name(out, machine->global);
    buffer_char(out, '\n');
    if (machine->target->platform->unwind_format == UNWIND_EHABI)
        print_ehabi_end(printer, function->ranges.items, function->ranges.count);
    else if (function->has_exception_table)
        print_exception_table(printer, function->ranges.items, function->ranges.count);
    if (hooks->print_after_function)
        hooks->print_after_function(printer);
    print_directives(printer, machine->compilation->usual_subtarget);
}

void print_function(Buffer *out, MachineFunction *machine) {
    uint32_t flags = machine->global->attributes->flags;
    FunctionPrinter function = {.printer = start_printer(out, machine),
                                .has_exception_table = needs_exception_table(machine),
                                .is_jumped_to = find_jump_targets(machine)};
    function.has_frame_information =
        machine->debug || (machine->target->platform->unwind_format == UNWIND_DWARF &&
                           (function.has_exception_table || (flags & FUNCTION_UNWIND_TABLE) ||
                            !(flags & FUNCTION_NO_UNWIND)));
    print_start(&function);
    array_for_each (id, &machine->layout)
        print_block(&function, *id);
    restore_usual_syntax(&function.printer);
    print_end(&function);
    print_jump_tables(&function.printer);
    print_pool(out, machine);
    if (machine->record_count)
        print_stack_map_records(&function.printer);
    if (machine->sleds.count)
        print_sleds(&function.printer);
    if (machine->escaped_locals.count)
        print_escaped_locals(&function.printer);
    if (machine->compilation->options->stack_size_section)
        print_stack_size(&function.printer);
    if (machine->root_map)
        print_root_map(out, machine);
}
