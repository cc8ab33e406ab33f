// The language-specific data area of the Itanium C++ ABI, which Rust and C use as well.
//
// It has four parts. The call sites map ranges of code to a landing pad and an action. An action is
// a linked list of selectors: n > 0 catches type n, 0 cleans up, and n < 0 names a filter. The
// types lie before a base label, numbered backwards from it, and the filters lie after it.
//
// With SjLj, a call site is not a range of code but a number, which is its place in the table.
//
// Arm's EHABI has the same table, but leaves it to the linker to say how a type is reached, and
// spells a filter as types rather than as their numbers.
//
// Every address in the table is relative, so it suits any relocation model.
#include "emit/exceptions.h"

#include "emit/sections.h"
#include "support/leb128.h"
#include "target/coff_symbols.h"

// The numbers of the labels with TAG_EXCEPTION_TABLE.
enum { TABLE_START, TABLE_AFTER_TYPE_OFFSET, TABLE_TYPE_BASE, TABLE_SITES, TABLE_SITES_END };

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
} ActionTable;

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

static int32_t clause_selector(ActionTable *table, const LandingClause *clause) {
    if (!clause->is_filter)
        return (int32_t)clause->selectors[0];
    int32_t selector = -1 - (int32_t)table->filter_size;
    for (uint32_t i = 0; i <= clause->type_count; i++) {
        uint32_t entry = i < clause->type_count ? clause->selectors[i] : 0;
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

static uint64_t most_actions_of(const LandingPad *pad) {
    return pad && pad->clause_count ? pad->clause_count + 1 : 0;
}

static ActionTable start_action_table(const MachineFunction *machine, uint64_t most_actions) {
    ActionTable table = {.machine = machine, .slot_bits = ceil_log2(most_actions + 1) + 1};
    table.slots = arena_indices(machine->arena, (size_t)1 << table.slot_bits);
    return table;
}

// Fills the table. Returns the name of the first action for each block that a range lands in.
static const uint32_t *find_actions(ActionTable *table, const MachineFunction *machine,
                                    const CallSiteRange *ranges, uint32_t count) {
    uint64_t most_actions = 0;
    array_for_each (block, &machine->blocks)
        most_actions += most_actions_of(block->landing_pad);
    *table = start_action_table(machine, most_actions);
    uint32_t *of_block = arena_indices(machine->arena, machine->blocks.count);
    for (const CallSiteRange *range = ranges; range != ranges + count; range++) {
        BlockId pad = range->landing_pad;
        if (pad != NO_BLOCK && of_block[pad] == UINT32_MAX)
            of_block[pad] = add_landing_pad(table, machine->blocks.items[pad].landing_pad);
    }
    return of_block;
}

// ---- Pointers to the personality and the types ----

// In ELF, all objects share one pointer to a global that they all know by name, unless code loads
// it too.
static bool shares_pointer(const Global *global) {
    return !global_has_local_linkage(global) && !global_has_plain_alias(global) && !global->coff &&
           !global->symbol.pointer;
}

static Label pointer_label(const Global *global, Arena *arena) {
    if (!shares_pointer(global))
        return module_label(TAG_POINTER, global->number);
    Buffer name = {.arena = arena};
    buffer_string(&name, "DW.ref.");
    buffer_text(&name, global_name_in_data(global));
    return named_label(buffer_contents(&name));
}

// These do nothing in a frame that has no landing pad. Any other may want to see every frame.
static const char quiet_personalities[] =
    "__gcc_personality_v0 __gnat_eh_personality __gxx_personality_v0 __objc_personality_v0 "
    "rust_eh_personality __gcc_personality_seh0 __gxx_personality_seh0 __CxxFrameHandler3 "
    "__C_specific_handler";

bool needs_exception_table(const MachineFunction *machine) {
    const Constant *personality = machine->global->personality;
    if (!personality || uses_sjlj(machine))
        return false;
    array_for_each (block, &machine->blocks)
        if (block->landing_pad)
            return true;
    return personality->kind == CONSTANT_GLOBAL &&
           text_index_in(personality->global->name, quiet_personalities, ' ') < 0;
}

void defer_exception_pointers(DeferredDefinitions *deferred, const MachineFunction *machine) {
    if (!machine->sjlj_table && (!needs_exception_table(machine) || uses_ehabi(machine)))
        return;
    if (!machine->sjlj_table && machine->target->platform->unwind_format == UNWIND_DWARF)
        defer_definition(
            deferred, (DeferredDefinition){DEFERRED_POINTER, machine_personality(machine), {0}, 0});
    array_for_each (type, &machine->caught_types)
        if (*type)
            defer_definition(deferred, (DeferredDefinition){DEFERRED_POINTER, *type, {0}, 0});
}

void write_pointer_to_global(Object object, const Compilation *compilation, const Global *global) {
    Label pointer = pointer_label(global, object.out->arena);
    if (global_is_imported(global)) {
        object_alias(object, pointer, address_value(import_label(global, object.out->arena)),
                     ALIAS_ALWAYS);
        return;
    }
    if (shares_pointer(global)) {
        Comdat comdat = {label_name(pointer), .deduplicates = true};
        object_section(object,
                       &(Section){SECTION_RELOCATED, .suffix = comdat.name, .comdat = &comdat});
        object_mark(object, pointer, MARK_WEAK);
        object_mark(object, pointer, MARK_HIDDEN);
    } else {
        object_section(object, &(Section){.kind = SECTION_RELOCATED});
    }
    unsigned size = compilation->target->abi->layout.pointer_bits / 8;
    object_align(object, floor_log2(size));
    object_label(object, pointer);
    ObjectValue address = address_value(global_label_in_data(global));
    if (global->symbol.is_function &&
        module_flag(compilation->module, "ptrauth-sign-personality")) {
        enum { PERSONALITY_DISCRIMINATOR = 0x7ead }; // which the unwinder expects
        address.form = FORM_SIGNED;
        address.schema = (SigningSchema){PERSONALITY_DISCRIMINATOR, KEY_CODE_A, true};
    }
    object_value(object, size, address);
}

static Label table_label(const Printer *printer, uint32_t number) {
    return machine_label(printer->machine, TAG_EXCEPTION_TABLE, number);
}

void write_personality(Printer *printer) {
    const MachineFunction *machine = printer->machine;
    Label pointer = pointer_label(machine_personality(machine), machine->arena);
    object_cfi(printer->object, (CfiRecord){CFI_PERSONALITY, .label = pointer});
    object_cfi(printer->object,
               (CfiRecord){CFI_EXCEPTION_TABLE, .label = table_label(printer, TABLE_START)});
}

// ---- The table ----

// Writes the distance between two labels of the table, and then defines the first. Where the linker
// relaxes, the assembler takes only a number for that, which `counted` then is.
static void write_length(Printer *printer, uint32_t start, uint32_t end, uint32_t counted) {
    object_value(printer->object, UNSIGNED_LEB128,
                 printer->object.format->linker_relaxes
                     ? number_value(counted)
                     : distance_value(table_label(printer, start), table_label(printer, end)));
    object_label(printer->object, table_label(printer, start));
}

// The size of the call sites, if each has three fields of four bytes.
static uint32_t count_site_bytes(const uint32_t *actions, const CallSiteRange *ranges,
                                 uint32_t count) {
    uint32_t size = 0;
    for (const CallSiteRange *range = ranges; range != ranges + count; range++) {
        uint32_t action = range->landing_pad == NO_BLOCK ? 0 : actions[range->landing_pad];
        size += 3 * 4 + unsigned_leb128_size(action);
    }
    return size;
}

// Its start, its length, its landing pad and its first action.
static void write_call_site(Printer *printer, const uint32_t *actions, const CallSiteRange *range) {
    Label function = machine_label(printer->machine, TAG_FUNCTION, 0);
    Label begin = machine_label(printer->machine, TAG_CALL_RANGE, range->begin);
    Label end = machine_label(printer->machine, TAG_CALL_RANGE, range->end);
    ObjectValue fields[4] = {distance_value(function, begin), distance_value(begin, end)};
    if (range->landing_pad != NO_BLOCK) {
        fields[2] = distance_value(function, block_label(printer, range->landing_pad));
        fields[3] = number_value(actions[range->landing_pad]);
    }
    uint32_t fixed_count = printer->object.format->linker_relaxes ? 3 : 0;
    if (fixed_count)
        object_values(printer->object, 4, fields, fixed_count);
    object_values(printer->object, UNSIGNED_LEB128, fields + fixed_count,
                  COUNT_OF(fields) - fixed_count);
}

// NULL stands for any type.
static void write_type(Printer *printer, const Global *type) {
    ObjectValue value = number_value(0);
    if (type && uses_ehabi(printer->machine))
        value = (ObjectValue){global_label_in_data(type), .form = FORM_CAUGHT_TYPE};
    else if (type)
        value = relative_value(pointer_label(type, printer->machine->arena));
    object_value(printer->object, 4, value);
}

static void write_types_and_filters(Printer *printer, const ActionTable *table) {
    const MachineFunction *machine = printer->machine;
    if (!printer->object.format->linker_relaxes) // padding would be missing from the count
        object_align(printer->object, 2);
    for (uint32_t i = machine->caught_types.count; i-- > 0;)
        write_type(printer, machine->caught_types.items[i]);
    object_label(printer->object, table_label(printer, TABLE_TYPE_BASE));
    array_for_each (entry, &table->filters) {
        if (uses_ehabi(machine))
            write_type(printer, *entry ? machine->caught_types.items[*entry - 1] : NULL);
        else
            object_integers(printer->object, UNSIGNED_LEB128, *entry);
    }
}

// All that comes before the call sites, which take `sites` bytes if the linker relaxes.
static void write_header(Printer *printer, const ActionTable *table, PointerEncoding of_sites,
                         uint32_t sites) {
    Object object = printer->object;
    bool has_types = table->actions.count;
    PointerEncoding of_types =
        uses_ehabi(printer->machine) ? ENCODING_EHABI_TYPE : ENCODING_RELATIVE_INDIRECT;
    object_label(object, table_label(printer, TABLE_START));
    // Landing pads are measured from the start of the function, so their base is omitted.
    const ObjectValue encodings[] = {bits_value(ENCODING_OMITTED),
                                     bits_value(has_types ? of_types : ENCODING_OMITTED)};
    object_values(object, 1, encodings, COUNT_OF(encodings));
    if (has_types)
        write_length(printer, TABLE_AFTER_TYPE_OFFSET, TABLE_TYPE_BASE,
                     1 + unsigned_leb128_size(sites) + sites + table->size +
                         4 * printer->machine->caught_types.count);
    object_value(object, 1, bits_value(of_sites));
    write_length(printer, TABLE_SITES, TABLE_SITES_END, sites);
}

// All that comes after them.
static void write_actions(Printer *printer, const ActionTable *table) {
    object_label(printer->object, table_label(printer, TABLE_SITES_END));
    array_for_each (action, &table->actions)
        object_integers(printer->object, SIGNED_LEB128, action->selector, action_link(action));
    if (table->actions.count)
        write_types_and_filters(printer, table);
}

void write_exception_table_here(Printer *printer, const CallSiteRange *ranges, uint32_t count) {
    ActionTable table;
    const uint32_t *actions = find_actions(&table, printer->machine, ranges, count);
    write_header(printer, &table,
                 printer->object.format->linker_relaxes ? ENCODING_FOUR_BYTES : ENCODING_ULEB128,
                 count_site_bytes(actions, ranges, count));
    for (uint32_t i = 0; i < count; i++)
        write_call_site(printer, actions, &ranges[i]);
    write_actions(printer, &table);
}

// A call site is a number for the landing pad, which the personality routine only hands back, and
// the first action.
void write_sjlj_table(Printer *printer) {
    const MachineFunction *machine = printer->machine;
    const SjLjTable *sites = machine->sjlj_table;
    uint64_t most_actions = 0;
    array_for_each (pad, &sites->pads)
        most_actions += most_actions_of(*pad);
    ActionTable table = start_action_table(machine, most_actions);
    uint32_t *actions = arena_new(machine->arena, uint32_t, sites->pads.count);
    uint32_t site_bytes = 0;
    for (uint32_t i = 0; i < sites->pads.count; i++) {
        actions[i] = add_landing_pad(&table, sites->pads.items[i]);
        site_bytes += unsigned_leb128_size(i) + unsigned_leb128_size(actions[i]);
    }

    Section section =
        section_beside_function(machine->compilation, machine->global, SECTION_EXCEPTIONS);
    object_push_section(printer->object, &section);
    object_label(printer->object, symbol_label(sites->label));
    write_header(printer, &table, ENCODING_ULEB128, site_bytes);
    for (uint32_t i = 0; i < sites->pads.count; i++)
        object_integers(printer->object, UNSIGNED_LEB128, i, actions[i]);
    write_actions(printer, &table);
    object_pop_section(printer->object);
}

void write_exception_table(Printer *printer, const CallSiteRange *ranges, uint32_t count) {
    const MachineFunction *machine = printer->machine;
    Section section =
        section_beside_function(machine->compilation, machine->global, SECTION_EXCEPTIONS);
    object_push_section(printer->object, &section);
    write_exception_table_here(printer, ranges, count);
    object_pop_section(printer->object);
}
