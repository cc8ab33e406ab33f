// Printing a whole function: its blocks, the ranges of its calls, and its tables.
#include "debug/function.h"
#include "emit/coff_sections.h"
#include "emit/data.h"
#include "emit/ehabi.h"
#include "emit/seh.h"
#include "emit/side_tables.h"
#include "emit/stack_maps.h"
#include "emit/styles.h"
#include "emit/unwind.h"
#include "machine/funclets.h"
#include "machine/hardening.h"
#include "target/coff_symbols.h"
#include "target/subtarget.h"

typedef struct FunctionPrinter {
    Printer printer;
    Unwinder unwinder;
    SehRegion region;
    bool has_frame_information, has_seh, has_exception_table;
    bool *is_jumped_to; // for each block
    ARRAY(CallSiteRange) ranges;
    uint32_t range_label_count;
    bool is_range_open; // the next call may join the last of them
} FunctionPrinter;

static void define_label(Printer *printer, LabelTag tag, uint32_t number) {
    object_label(printer->object, machine_label(printer->machine, tag, number));
}

static bool *find_jump_targets(const MachineFunction *machine) {
    bool *is_target = arena_zeroed(machine->arena, bool, machine->blocks.count);
    for (uint32_t position = 0; position < machine->layout.count; position++) {
        const MachineBlock *block = &machine->blocks.items[machine->layout.items[position]];
        BlockId next =
            position + 1 < machine->layout.count ? machine->layout.items[position + 1] : 0;
        is_target[machine->layout.items[position]] |= block_pad(block) != NULL;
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
    if (!function->is_range_open || array_last(&function->ranges).landing_pad != pad) {
        function->is_range_open = true;
        array_push(printer->machine->arena, &function->ranges,
                   (CallSiteRange){function->range_label_count, 0, pad, printer->block->funclet});
        define_label(printer, TAG_CALL_RANGE, function->range_label_count++);
    }
    print_in_style(function, call);
    array_last(&function->ranges).end = function->range_label_count;
    define_label(printer, TAG_CALL_RANGE, function->range_label_count++);
}

// Funclets run for a longjmp or a fault too, which can come out of any call.
static bool may_unwind(const MachineFunction *machine, const MachineInstruction *instruction) {
    bool calls = is_non_tail_call(instruction);
    return (calls && machine->funclets) || ((calls || instruction->opcode == MACHINE_INLINE_ASM) &&
                                            !(instruction->flags & MACHINE_NEVER_UNWINDS));
}

// No range holds a pad, since the unwinder skips the cleanups of a range that it is to resume in.
static void enter_pad(FunctionPrinter *function, const MachineBlock *block) {
    function->is_range_open = false;
    if (!block_starts_funclet(block))
        return;
    seh_end(&function->region, function->ranges.items, function->ranges.count, false);
    function->region = seh_start(&function->printer, block_pad(block));
}

// To a debugger, a funclet is in its function's frame.
static void print_unwind_note(FunctionPrinter *function, const MachineInstruction *note) {
    const Printer *printer = &function->printer;
    const MachineFunction *machine = printer->machine;
    if (function->has_frame_information && !printer->block->funclet)
        unwind_note(&function->unwinder, note,
                    printer->block == &machine->blocks.items[array_last(&machine->layout)]);
    if (UNLIKELY(function->has_seh))
        seh_note(&function->region, note);
}

// Prints a block's alignment, labels and instructions. Between the instructions go the unwind
// records, the labels around calls that may unwind, and the addresses that debug information needs.
static void print_block(FunctionPrinter *function, BlockId id) {
    Printer *printer = &function->printer;
    const MachineBlock *block = printer->block = &printer->machine->blocks.items[id];
    if (function->has_frame_information)
        unwind_enter_block(&function->unwinder);
    DebugCode *debug = printer->machine->debug;
    if (UNLIKELY(debug) && block->alignment_log2)
        write_debug_address(printer->object, debug);
    object_align(printer->object, block->alignment_log2);
    if (UNLIKELY(block_pad(block)))
        enter_pad(function, block);
    if (block->address_label)
        object_label(printer->object, symbol_label(block->address_label));
    if (function->is_jumped_to[id])
        define_label(printer, TAG_BLOCK, id);
    if (UNLIKELY(function->printer.has_style))
        annotate_block(printer);
    for_each_instruction (instruction, block) {
        if (UNLIKELY(debug))
            write_debug_address(printer->object, debug);
        if (instruction->opcode == MACHINE_UNWIND &&
            (function->has_frame_information || function->has_seh))
            print_unwind_note(function, instruction);
        else if (function->has_exception_table && may_unwind(printer->machine, instruction))
            print_unwinding_call(function, instruction);
        else
            print_in_style(function, instruction);
        if (UNLIKELY(debug))
            write_debug_return(printer->object, debug);
    }
}

static void write_jump_tables(Printer *printer) {
    const MachineFunction *machine = printer->machine;
    Object object = printer->object;
    // In COFF, only the section of the code is dropped along with it.
    Section section =
        machine->global->coff && machine->global->coff->leader
            ? section_of_code(machine)
            : section_beside_function(machine->compilation, machine->global, SECTION_READ_ONLY);
    object_section(object, &section);
    array_for_each (each, &machine->jump_tables) {
        const JumpTable *table = *each;
        const MachineEdge *edges = machine->blocks.items[table->block].edges;
        unsigned size = table->is_absolute ? machine->abi->layout.pointer_bits / 8 : 4;
        Label start = symbol_label(&table->symbol);
        object_align(object, floor_log2(size));
        object_label(object, start);
        for (uint32_t entry = 0; entry < table->entry_count; entry++) {
            Label target = block_label(printer, edges[table->entries[entry]].target);
            object_value(object, size,
                         table->is_absolute ? address_value(target)
                                            : distance_value(start, target));
        }
    }
}

// Each constant is written in the widest words that divide its size.
static void write_pool(Object object, const MachineFunction *machine) {
    uint64_t section_size = 0;
    array_for_each (constant, &machine->pool) {
        const Symbol *symbol = &(*constant)->symbol;
        if (symbol->size != section_size) {
            Section section = section_of_constant(section_size = symbol->size);
            object_section(object, &section);
        }
        object_align(object, floor_log2(symbol->alignment));
        object_label(object, symbol_label(symbol));
        unsigned step = 1U << trailing_zeros(symbol->size | 8);
        for (uint64_t at = 0; at < symbol->size; at += step) {
            uint64_t bits = 0;
            memcpy(&bits, (const char *)(*constant)->bytes + at, step);
            object_value(object, step, bits_value(bits));
        }
    }
}

static void define_numbered_labels(Printer *printer) {
    const MachineFunction *machine = printer->machine;
    for (uint32_t i = 0; i < machine->numbered_labels.count; i++)
        object_alias(printer->object, symbol_label(machine->numbered_labels.items[i]),
                     (ObjectValue){machine_label(machine, TAG_FUNCTION, 0), .offset = i},
                     ALIAS_ALWAYS);
}

static uint32_t patchable_nops(const MachineFunction *machine, const char *key) {
    enum { MOST_NOPS = 65535 };
    uint32_t count = attributes_number(machine->global->attributes, key, 0);
    if (count > MOST_NOPS)
        machine_unsupported(machine, "so long a patchable entry");
    return count;
}

// The first run of these starts at the label with TAG_PATCHABLE_ENTRY.
static void print_patchable_nops(Printer *printer, uint32_t count, bool is_first) {
    if (count && is_first)
        define_label(printer, TAG_PATCHABLE_ENTRY, 0);
    const PatchHooks *hooks = printer->machine->isa->patch;
    for (uint32_t i = 0; i < count; i++)
        hooks->expand_no_ops(printer, machine_code_unit(printer->machine));
}

// This comes after the function's label, since clang's assembler can link a section only to a
// symbol that it has seen defined.
static void list_patchable_entry(Printer *printer) {
    const MachineFunction *machine = printer->machine;
    Object object = printer->object;
    unsigned size = machine->abi->layout.pointer_bits / 8;
    Section section =
        section_linked_to(machine->global, SECTION_DATA, "__patchable_function_entries");
    object_push_section(object, &section);
    object_align(object, floor_log2(size));
    object_value(object, size, address_value(machine_label(machine, TAG_PATCHABLE_ENTRY, 0)));
    pop_to_code(object, machine);
}

// The usual subtarget's directives are in force between functions, so most functions need none.
static void print_directives(Printer *printer, const Subtarget *subtarget) {
    const MachineFunction *machine = printer->machine;
    if (!printer->encoder && !text_equal(machine->global->subtarget->directives,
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
        object_integers(printer->object, 4, machine->metadata.kcfi_type);
}

// A function is as aligned as its loops, so that their padding does not depend on where it lies.
static unsigned greatest_loop_alignment_log2(const MachineFunction *machine) {
    unsigned greatest = 0;
    if (machine_applies(machine, OPTIMIZE_LOOP_ALIGNMENT))
        array_for_each (block, &machine->blocks)
            greatest = MAX(greatest, block->alignment_log2);
    return greatest;
}

// All that lies before the function's label. Its own `align` counts if it is greater than ours.
static void write_prefix(Printer *printer, uint32_t nops) {
    const MachineFunction *machine = printer->machine;
    const AssemblyHooks *hooks = machine->target->platform->assembly;
    const Global *global = machine->global;
    Object object = printer->object;
    unsigned alignment_log2 = machine_optimizes_for_size(machine)
                                  ? machine->isa->least_function_alignment_log2
                                  : machine->isa->function_alignment_log2;
    alignment_log2 -= machine_compresses(machine);
    unsigned loops_log2 = greatest_loop_alignment_log2(machine);
    alignment_log2 = MAX(MAX(alignment_log2, loops_log2), ceil_log2(global->alignment));
    if (UNLIKELY(global->coff))
        check_coff_alignment(global, alignment_log2, machine->arena->failure);
    Section section = section_of_code(machine);
    object_section(object, &section);
    write_binding(object, global);
    if (hooks->align_function)
        hooks->align_function(printer, alignment_log2);
    else
        object_align(object, alignment_log2);
    object_mark(object, global_label(global), MARK_FUNCTION);
    print_directives(printer, global->subtarget);
    if (global->prefix)
        write_constant_data(object, global->prefix);
    if (machine->metadata.has_kcfi_type || machine_hardening(machine)->checks_callee_types)
        print_callee_type(printer, nops, alignment_log2);
    print_patchable_nops(printer, nops, true);
    if (machine->metadata.type_check)
        write_type_check(printer, PLACE_BEFORE_ENTRY);
}

static void start_unwind_records(FunctionPrinter *function) {
    Printer *printer = &function->printer;
    UnwindFormat format = printer->machine->target->platform->unwind_format;
    if (uses_ehabi(printer->machine))
        write_ehabi_start(printer);
    if (function->has_seh)
        function->region = seh_start(printer, NULL);
    if (!function->has_frame_information)
        return;
    function->unwinder = unwind_start(printer);
    if (function->has_exception_table && format == UNWIND_DWARF)
        write_personality(printer);
}

// All that comes before the function's first block.
static void print_start(FunctionPrinter *function) {
    Printer *printer = &function->printer;
    const MachineFunction *machine = printer->machine;
    const AssemblyHooks *hooks = machine->target->platform->assembly;
    uint32_t nops_before = patchable_nops(machine, "patchable-function-prefix");
    write_prefix(printer, nops_before);
    if (hooks->print_before_function)
        hooks->print_before_function(printer);
    object_label(printer->object, global_label(machine->global));
    if (function->has_exception_table || machine->has_stack_maps ||
        machine->numbered_labels.count || machine->sleds.count ||
        machine->compilation->options->stack_size_section || machine->metadata.type_check)
        define_label(printer, TAG_FUNCTION, 0);
    define_numbered_labels(printer);
    if (machine->debug)
        write_debug_address(printer->object, machine->debug);
    start_unwind_records(function);
    if (machine->metadata.type_check)
        write_type_check(printer, PLACE_AT_ENTRY);
    if (hooks->print_function_entry)
        hooks->print_function_entry(printer);
    uint32_t nops_after = patchable_nops(machine, "patchable-function-entry");
    print_patchable_nops(printer, nops_after, !nops_before);
    if (nops_before || nops_after)
        list_patchable_entry(printer);
    const Constant *data = machine->global->prologue;
    if (data)
        write_constant_data(printer->object, data);
    if (function->has_seh)
        seh_check_room(machine, nops_after + (data ? data->type->size : 0));
}

static void print_end(FunctionPrinter *function) {
    Printer *printer = &function->printer;
    const MachineFunction *machine = printer->machine;
    const AssemblyHooks *hooks = machine->target->platform->assembly;
    Label label = global_label(machine->global);
    if (machine->debug)
        write_debug_lists(printer->object, machine->debug);
    if (function->has_frame_information)
        object_cfi(printer->object, (CfiRecord){.kind = CFI_END});
    object_size(printer->object, label, distance_value(label, (Label){.kind = LABEL_HERE}));
    if (uses_ehabi(machine))
        write_ehabi_end(printer, function->ranges.items, function->ranges.count);
    else if (function->has_seh)
        seh_end(&function->region, function->ranges.items, function->ranges.count, true);
    else if (function->has_exception_table)
        write_exception_table(printer, function->ranges.items, function->ranges.count);
    if (machine->sjlj_table)
        write_sjlj_table(printer);
    if (hooks->print_after_function)
        hooks->print_after_function(printer);
    print_directives(printer, machine->compilation->usual_subtarget);
}

static bool has_code(const MachineFunction *machine) {
    array_for_each (id, &machine->layout)
        for_each_instruction (instruction, &machine->blocks.items[*id])
            if (instruction->opcode == MACHINE_INLINE_ASM ||
                (instruction->opcode >= FIRST_TARGET_OPCODE &&
                 !machine_info(machine, instruction)->lacks_mnemonic))
                return true;
    return false;
}

void print_function(Object object, MachineFunction *machine) {
    uint32_t flags = machine->global->attributes->flags;
    FunctionPrinter function = {.printer = start_printer(object, machine),
                                .has_exception_table = needs_exception_table(machine),
                                .is_jumped_to = find_jump_targets(machine)};
    function.has_frame_information =
        machine->debug || (machine->target->platform->unwind_format == UNWIND_DWARF &&
                           (function.has_exception_table || (flags & FUNCTION_UNWIND_TABLE) ||
                            !(flags & FUNCTION_NO_UNWIND)));
    function.has_seh =
        machine->target->platform->unwind_format == UNWIND_SEH && !(flags & FUNCTION_NAKED);
    print_start(&function);
    array_for_each (id, &machine->layout)
        print_block(&function, *id);
    // A function that is only `unreachable` still has an address of its own.
    if (!has_code(machine))
        machine->isa->patch->expand_no_ops(&function.printer, machine_code_unit(machine));
    restore_usual_syntax(&function.printer);
    print_end(&function);
    if (machine->jump_tables.count)
        write_jump_tables(&function.printer);
    write_pool(function.printer.object, machine);
    if (machine->record_count)
        write_stack_map_records(&function.printer);
    if (machine->sleds.count)
        write_sleds(&function.printer);
    if (machine->escaped_locals.count)
        write_escaped_locals(&function.printer);
    if (machine->compilation->options->stack_size_section)
        write_stack_size(&function.printer);
    if (machine->root_map)
        write_root_map(function.printer.object, machine);
}
