// The language-specific data area of the Itanium C++ ABI, which Rust and C use as well.
//
// It has four parts. The call sites map ranges of code to a landing pad and an action. An action is
// a linked list of selectors: n > 0 catches type n, 0 cleans up, and n < 0 names a filter. The
// types lie before a base label, numbered backwards from it, and the filters lie after it.
//
// Arm's EHABI has the same table, but leaves it to the linker to say how a type is reached, and
// spells a filter as types rather than as their numbers.
#include "emit/exceptions.h"

#include "emit/data.h"
#include "emit/sections.h"

// DWARF's pointer encodings. Every address is relative, so the tables suit any relocation model.
#define ENCODING_OMITTED "0xff"
#define ENCODING_ULEB128 "0x1"
#define ENCODING_RELATIVE "0x1b"
#define ENCODING_RELATIVE_INDIRECT "0x9b"
#define ENCODING_EHABI_TYPE "0x90" // the same with no stated size; libc++abi refuses one there

// The numbers of the labels with the tag 'X'.
enum { LABEL_TABLE, LABEL_AFTER_TYPE_OFFSET, LABEL_TYPE_BASE, LABEL_SITES, LABEL_SITES_END };

// An action is named by its offset in the table plus one, so 0 is none.
typedef struct Action {
    int32_t selector;
    uint32_t next, name;
} Action;

typedef struct ActionTable {
    const MachineFunction *machine;
    ARRAY(Action) actions;
    uint32_t size;   // in bytes
    uint32_t *slots; // a hash table of indices into `actions`, so that lists share their tails
    unsigned slot_bits;
    IndexArray filters;   // type numbers; each filter ends with 0
    uint32_t filter_size; // in bytes; under EHABI, in entries
    uint32_t *of_block;   // the name of each landing pad's first action
} ActionTable;

static bool uses_ehabi(const MachineFunction *machine) {
    return machine->target->platform->unwind_format == UNWIND_EHABI;
}

static unsigned unsigned_leb128_size(uint32_t value) {
    return floor_log2(value | 1) / 7 + 1;
}

static unsigned signed_leb128_size(int32_t value) {
    return unsigned_leb128_size((uint32_t)(value < 0 ? ~value : value) * 2);
}

// An action links to the next by the distance from its own second field.
static int32_t action_link(const Action *action) {
    uint32_t field = action->name + signed_leb128_size(action->selector);
    return action->next ? (int32_t)(action->next - field) : 0;
}

static uint32_t add_action(ActionTable *table, int32_t selector, uint32_t next) {
    uint64_t slot = hash_word(next, (uint32_t)selector) >> (64 - table->slot_bits);
    for (; table->slots[slot] != UINT32_MAX; slot = (slot + 1) & low_mask(table->slot_bits)) {
        const Action *known = &table->actions.items[table->slots[slot]];
        if (known->selector == selector && known->next == next)
            return known->name;
    }
    Action action = {selector, next, table->size + 1};
    table->slots[slot] = table->actions.count;
    array_push(table->machine->arena, &table->actions, action);
    table->size += signed_leb128_size(selector) + signed_leb128_size(action_link(&action));
    return action.name;
}

static uint32_t type_number(const MachineFunction *machine, const Global *type) {
    uint32_t index = 0;
    while (machine->caught_types.items[index] != type)
        index++;
    return index + 1;
}

static int32_t clause_selector(ActionTable *table, const LandingClause *clause) {
    if (!clause->is_filter)
        return (int32_t)type_number(table->machine, clause->types[0]);
    int32_t selector = -1 - (int32_t)table->filter_size;
    for (uint32_t i = 0; i <= clause->type_count; i++) {
        uint32_t entry = i < clause->type_count ? type_number(table->machine, clause->types[i]) : 0;
        array_push(table->machine->arena, &table->filters, entry);
        table->filter_size += uses_ehabi(table->machine) ? 1 : unsigned_leb128_size(entry);
    }
    return selector;
}

// A landing pad that only cleans up needs no action.
static uint32_t add_landing_pad(ActionTable *table, const LandingPad *pad) {
    uint32_t first = pad->is_cleanup && pad->clause_count ? add_action(table, 0, 0) : 0;
    for (uint32_t i = pad->clause_count; i-- > 0;)
        first = add_action(table, clause_selector(table, &pad->clauses[i]), first);
    return first;
}

static ActionTable find_actions(const MachineFunction *machine, const CallSiteRange *ranges,
                                uint32_t count) {
    uint64_t most_actions = 1;
    array_for_each (block, &machine->blocks)
        if (block->landing_pad && block->landing_pad->clause_count)
            most_actions += block->landing_pad->clause_count + 1;
    ActionTable table = {.machine = machine, .slot_bits = ceil_log2(most_actions) + 1};
    table.slots = arena_indices(machine->arena, (size_t)1 << table.slot_bits);
    table.of_block = arena_indices(machine->arena, machine->blocks.count);
    for (const CallSiteRange *range = ranges; range != ranges + count; range++) {
        BlockId pad = range->landing_pad;
        if (pad != NO_BLOCK && table.of_block[pad] == UINT32_MAX)
            table.of_block[pad] = add_landing_pad(&table, machine->blocks.items[pad].landing_pad);
    }
    return table;
}

// ---- Pointers to the personality and the types ----

// All objects share one pointer to a global that they all know by name.
static bool shares_pointer(const Global *global) {
    return !global_has_local_linkage(global) && !global_has_stand_in(global);
}

static void print_pointer_name(Buffer *out, const Global *global) {
    if (shares_pointer(global)) {
        buffer_string(out, "DW.ref.");
        buffer_text(out, global_name_in_data(global));
    } else {
        buffer_string(out, ".LR");
        buffer_unsigned(out, global->number);
    }
}

// These do nothing in a frame that has no landing pad. Any other may want to see every frame.
static const char quiet_personalities[] =
    "__gcc_personality_v0 __gnat_eh_personality __gxx_personality_v0 __objc_personality_v0 "
    "rust_eh_personality";

bool needs_exception_table(const MachineFunction *machine) {
    const Constant *personality = machine->global->personality;
    if (!personality)
        return false;
    array_for_each (block, &machine->blocks)
        if (block->landing_pad)
            return true;
    return personality->kind == CONSTANT_GLOBAL &&
           text_index_in(personality->global->name, quiet_personalities, ' ') < 0;
}

void request_exception_pointers(Requests *requests, const MachineFunction *machine) {
    if (!needs_exception_table(machine) || uses_ehabi(machine))
        return;
    add_request(requests,
                (Request){REQUEST_EXCEPTION_POINTER, machine_personality(machine), {0}, 0});
    array_for_each (type, &machine->caught_types)
        if (*type)
            add_request(requests, (Request){REQUEST_EXCEPTION_POINTER, *type, {0}, 0});
}

void print_exception_pointer(Buffer *out, const Compilation *compilation, const Global *global) {
    Buffer name = {.arena = out->arena};
    print_pointer_name(&name, global);
    Comdat comdat = {buffer_contents(&name), true};
    Global pointer = {.symbol.name = comdat.name, .linkage = LINKAGE_PRIVATE};
    Section section = {.kind = SECTION_RELOCATED};
    if (shares_pointer(global)) {
        pointer.linkage = LINKAGE_WEAK;
        pointer.visibility = VISIBILITY_HIDDEN;
        section = (Section){.kind = SECTION_RELOCATED, .suffix = comdat.name, .comdat = &comdat};
    }
    unsigned size = compilation->target->abi->layout.pointer_bits / 8;
    print_section(out, compilation, &section);
    print_global_binding(out, &pointer);
    print_alignment(out, floor_log2(size));
    buffer_text(out, comdat.name);
    buffer_string(out, ":\n");
    buffer_string(out, integer_directive(size));
    buffer_text(out, global_name_in_data(global));
    buffer_char(out, '\n');
}

void print_personality(Printer *printer) {
    buffer_string(printer->out, "\t.cfi_personality " ENCODING_RELATIVE_INDIRECT ",");
    print_pointer_name(printer->out, machine_personality(printer->machine));
    buffer_string(printer->out, "\n\t.cfi_lsda " ENCODING_RELATIVE ",");
    print_local_label(printer, 'X', LABEL_TABLE);
    buffer_char(printer->out, '\n');
}

// ---- The table ----

static void define_label(Printer *printer, uint32_t number) {
    print_local_label(printer, 'X', number);
    buffer_string(printer->out, ":\n");
}

static void print_distance(Printer *printer, char to_tag, uint32_t to, char from_tag,
                           uint32_t from) {
    print_local_label(printer, to_tag, to);
    buffer_char(printer->out, '-');
    print_local_label(printer, from_tag, from);
}

// The distance from here to a label of the table.
static void print_length(Printer *printer, uint32_t start, uint32_t end) {
    buffer_string(printer->out, "\t.uleb128 ");
    print_distance(printer, 'X', end, 'X', start);
    buffer_char(printer->out, '\n');
    define_label(printer, start);
}

static void print_call_site(Printer *printer, const ActionTable *table,
                            const CallSiteRange *range) {
    Buffer *out = printer->out;
    buffer_string(out, "\t.uleb128 ");
    print_distance(printer, 'E', range->begin, 'F', 0);
    buffer_char(out, ',');
    print_distance(printer, 'E', range->end, 'E', range->begin);
    if (range->landing_pad == NO_BLOCK) {
        buffer_string(out, ",0,0\n");
        return;
    }
    buffer_char(out, ',');
    print_block_label(printer, range->landing_pad);
    buffer_char(out, '-');
    print_local_label(printer, 'F', 0);
    buffer_char(out, ',');
    buffer_unsigned(out, table->of_block[range->landing_pad]);
    buffer_char(out, '\n');
}

static void print_actions(Buffer *out, const ActionTable *table) {
    array_for_each (action, &table->actions) {
        buffer_string(out, "\t.sleb128 ");
        buffer_signed(out, action->selector);
        buffer_char(out, ',');
        buffer_signed(out, action_link(action));
        buffer_char(out, '\n');
    }
}

static void print_type(Printer *printer, const Global *type) {
    Buffer *out = printer->out;
    buffer_string(out, "\t.long ");
    if (type && uses_ehabi(printer->machine)) {
        buffer_text(out, global_name_in_data(type));
        buffer_string(out, "(target2)\n");
    } else if (type) {
        print_pointer_name(out, type);
        buffer_string(out, "-.\n");
    } else {
        buffer_string(out, "0\n");
    }
}

static void print_types_and_filters(Printer *printer, const ActionTable *table) {
    const MachineFunction *machine = printer->machine;
    print_alignment(printer->out, 2);
    for (uint32_t i = machine->caught_types.count; i-- > 0;)
        print_type(printer, machine->caught_types.items[i]);
    define_label(printer, LABEL_TYPE_BASE);
    array_for_each (entry, &table->filters) {
        if (uses_ehabi(machine)) {
            print_type(printer, *entry ? machine->caught_types.items[*entry - 1] : NULL);
            continue;
        }
        buffer_string(printer->out, "\t.uleb128 ");
        buffer_unsigned(printer->out, *entry);
        buffer_char(printer->out, '\n');
    }
}

void print_exception_table_here(Printer *printer, const CallSiteRange *ranges, uint32_t count) {
    Buffer *out = printer->out;
    ActionTable table = find_actions(printer->machine, ranges, count);
    bool has_types = table.actions.count;
    define_label(printer, LABEL_TABLE);
    // Landing pads are measured from the start of the function, so their base is omitted.
    if (has_types) {
        buffer_string(out, "\t.byte " ENCODING_OMITTED ",");
        buffer_string(out, uses_ehabi(printer->machine) ? ENCODING_EHABI_TYPE "\n"
                                                        : ENCODING_RELATIVE_INDIRECT "\n");
        print_length(printer, LABEL_AFTER_TYPE_OFFSET, LABEL_TYPE_BASE);
    } else {
        buffer_string(out, "\t.byte " ENCODING_OMITTED "," ENCODING_OMITTED "\n");
    }
    buffer_string(out, "\t.byte " ENCODING_ULEB128 "\n");
    print_length(printer, LABEL_SITES, LABEL_SITES_END);
    for (uint32_t i = 0; i < count; i++)
        print_call_site(printer, &table, &ranges[i]);
    define_label(printer, LABEL_SITES_END);
    print_actions(out, &table);
    if (has_types)
        print_types_and_filters(printer, &table);
}

void print_exception_table(Printer *printer, const CallSiteRange *ranges, uint32_t count) {
    const MachineFunction *machine = printer->machine;
    Section section =
        section_beside_function(machine->compilation, machine->global, SECTION_EXCEPTIONS);
    print_pushed_section(printer->out, machine->compilation, &section);
    print_exception_table_here(printer, ranges, count);
    buffer_string(printer->out, "\t.popsection\n");
}
