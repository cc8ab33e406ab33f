// Making the debugging information entries of one function: for itself, its scopes, its variables
// and its calls. Only the attributes that depend on the code are made here, with the range lists
// and location lists that they refer to. describe.c adds the rest, at the end of the module.
#include "debug/locator.h"

// DWARF 4 has two bytes for the length of an expression in a list.
enum { LONGEST_EXPRESSION = UINT16_MAX };
// The steps that a variable may take for each of its definitions, even if others have used up the
// function's budget.
enum { WORK_FOR_EACH_DEFINITION = 200 };

typedef struct EntryWriter {
    DebugCode *code;
    Attributes attributes; // of the entry being made
    Data expression;       // the one being written
    Data pending;          // an earlier one, kept back in case the next range has the same
    Locator locator;
    Reaching *reaching;
    uint32_t *first_address_of; // each IR instruction: see describe_label. NULL until needed
} EntryWriter;

// Chooses between a tag or attribute of DWARF 5 and the GNU extension that does its work in DWARF
// 4.
static unsigned by_version(const DebugCode *code, unsigned standard, unsigned extension) {
    return code->module->version >= 5 ? standard : extension;
}

// Hands over an entry with the attributes so far, and returns its index. The caller fills in the
// fields of `entry` that are not lengths.
static uint32_t finish_entry(EntryWriter *writer, FunctionEntry entry, Text extra) {
    Attributes *attributes = &writer->attributes;
    Buffer *out = &writer->code->entries;
    Text values = data_written(&attributes->values);
    entry.specs_length = (uint32_t)attributes->specs.length;
    entry.values_length = values.length;
    entry.extra_length = extra.length;
    buffer_bytes(out, (const char *)&entry, sizeof entry);
    buffer_text(out, buffer_contents(&attributes->specs));
    buffer_text(out, values);
    buffer_text(out, extra);
    attributes->specs.length = 0;
    data_clear(&attributes->values);
    return writer->code->entry_count++;
}

// ---- Lists ----

static void write_address(DebugCode *code, Data *data, ProgramPoint point) {
    data_value(data, code->module->address_size, point_value(code, point));
}

// Starts a range list or a location list, and gives the current entry an attribute that refers to
// it. In DWARF 5 the list begins with a base address, the function's, from which its ranges are
// measured, unless the linker will change those distances.
static Data *begin_list(EntryWriter *writer, DwarfAttribute name, ListKind kind) {
    enum { DW_RLE_base_address = 5, DW_LLE_base_address = 6 };
    DebugCode *code = writer->code;
    Data *list = &code->lists[kind];
    Label label = machine_label(code->machine, TAG_LIST, code->list_count++);
    data_value(attribute_begin(&writer->attributes, name, DW_FORM_sec_offset), 4,
               section_offset_value(list->format, label));
    object_label(data_object(list), label);
    if (measures_ranges(code->module)) {
        data_byte(list, kind == LIST_OF_RANGES ? DW_RLE_base_address : DW_LLE_base_address);
        write_address(code, list, 0);
    }
    return list;
}

static void write_range(DebugCode *code, Data *list, CodeRange range) {
    enum { OFFSET_PAIR = 4 }; // DW_RLE_offset_pair, and also DW_LLE_offset_pair
    enum { DW_RLE_start_end = 6, DW_LLE_start_end = 7 };
    if (!measures_ranges(code->module)) {
        if (code->module->version >= 5)
            data_byte(list,
                      list == &code->lists[LIST_OF_RANGES] ? DW_RLE_start_end : DW_LLE_start_end);
        write_address(code, list, range.start);
        write_address(code, list, range.end);
        return;
    }
    const ObjectValue fields[] = {number_value(OFFSET_PAIR), points_distance(code, 0, range.start),
                                  points_distance(code, 0, range.end)};
    object_values(data_object(list), UNSIGNED_LEB128, fields, COUNT_OF(fields));
}

// ---- Scopes ----

// Gives the current entry the scope's addresses: a start and a length if it has one range, and
// otherwise a list.
static void describe_ranges(EntryWriter *writer, const CodeScope *scope) {
    DebugCode *code = writer->code;
    if (scope->ranges.count > 1) {
        Data *list = begin_list(writer, DW_AT_ranges, LIST_OF_RANGES);
        array_for_each (range, &scope->ranges)
            write_range(code, list, *range);
        end_list(list, code->module);
        return;
    }
    CodeRange range = scope->ranges.items[0];
    write_address(code, attribute_begin(&writer->attributes, DW_AT_low_pc, DW_FORM_addr),
                  range.start);
    data_value(attribute_begin(&writer->attributes, DW_AT_high_pc, DW_FORM_data4), 4,
               points_distance(code, range.start, range.end));
}

// Makes the entry of a lexical block or an inlined call, and returns its index.
static uint32_t write_scope(EntryWriter *writer, const CodeScope *scope, uint32_t parent) {
    const DebugCode *code = writer->code;
    describe_ranges(writer, scope);
    if (debug_kind(code->info, scope->node) == DEBUG_BLOCK)
        return finish_entry(
            writer, (FunctionEntry){DW_TAG_lexical_block, parent, .node = scope->node}, TEXT(""));
    SourcePosition call = node_position(&code->info->nodes.items[scope->inlined_at]);
    attribute_number(&writer->attributes, DW_AT_call_line, call.line);
    attribute_number(&writer->attributes, DW_AT_call_column, call.column);
    FunctionEntry entry = {DW_TAG_inlined_subroutine, parent, scope->node,
                           .call_file = MAX(file_number(code->module, call.scope), 1)};
    return finish_entry(writer, entry, TEXT(""));
}

// ---- Variables ----

// Adds the pending location to the list, for this range, and starts the list if this is its first
// item. An empty location means "optimised out" and needs no item.
static void write_pending_location(EntryWriter *writer, Data **list, CodeRange range) {
    const Data *pending = &writer->pending;
    if (data_size(pending) == 0 || data_size(pending) > LONGEST_EXPRESSION)
        return;
    if (!*list)
        *list = begin_list(writer, DW_AT_location, LIST_OF_LOCATIONS);
    write_range(writer->code, *list, range);
    if (writer->code->module->version >= 5)
        data_unsigned(*list, data_size(pending));
    else
        data_bytes(*list, data_size(pending), 2);
    data_append(*list, pending);
}

// Writes to `expression` the variable's location at the start of the range, and returns the point
// up to which that holds. Once the budget is spent, the rest of the range has none.
static ProgramPoint locate(EntryWriter *writer, const Variable *variable, Pieces pieces,
                           CodeRange range) {
    Locator *locator = &writer->locator;
    data_clear(&writer->expression);
    locator->scope = &writer->code->scopes.items[variable->scope];
    locator->point = range.start;
    locator->until = range.end;
    if (spend(writer->code, 4 * pieces.count))
        locate_variable(locator, writer->reaching, variable, pieces);
    return locator->until;
}

// The first of the scope's ranges, from `low` on, that ends after the point. There must be one.
static uint32_t find_range(const CodeScope *scope, uint32_t low, ProgramPoint point) {
    for (uint32_t high = scope->ranges.count; scope->ranges.items[low].end <= point;) {
        uint32_t middle = low + (high - low) / 2;
        if (scope->ranges.items[middle].end <= point)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// Cuts the variable into pieces. It gets a share of the budget that no other variable can have
// spent, once for that and once more for finding its locations.
static Pieces solve_variable(EntryWriter *writer, const Variable *variable) {
    DebugCode *code = writer->code;
    int64_t share = (int64_t)WORK_FOR_EACH_DEFINITION * variable->definitions.count;
    code->work_left = MAX(code->work_left, share);
    Pieces pieces = cut_into_pieces(writer->reaching, variable);
    code->work_left = MAX(code->work_left, share);
    return pieces;
}

// Gives the variable its DW_AT_location. It steps through the scope, from each point at which the
// location may change to the next, and joins neighbouring steps that turn out the same. A location
// that is the same throughout the scope needs no list.
static void describe_location(EntryWriter *writer, const Variable *variable) {
    DebugCode *code = writer->code;
    Pieces pieces = solve_variable(writer, variable);
    const CodeScope *scope = &code->scopes.items[variable->scope];
    const CodeRange *ranges = scope->ranges.items;
    ProgramPoint pending_from = ranges[0].start, end = array_last(&scope->ranges).end, next = 0;
    Data *list = NULL;
    data_clear(&writer->pending);
    for (uint32_t i = 0; pieces.count && next < end;) {
        i = find_range(scope, i, next);
        ProgramPoint point = MAX(next, ranges[i].start);
        next = locate(writer, variable, pieces, (CodeRange){point, end});
        if (data_equal(&writer->expression, &writer->pending))
            continue;
        ProgramPoint pending_to = point == ranges[i].start && i ? ranges[i - 1].end : point;
        write_pending_location(writer, &list, (CodeRange){pending_from, pending_to});
        SWAP(writer->expression, writer->pending);
        pending_from = point;
    }
    if (pending_from == ranges[0].start && data_size(&writer->pending))
        attribute_expression(&writer->attributes, DW_AT_location, &writer->pending);
    else
        write_pending_location(writer, &list, (CodeRange){pending_from, end});
    if (list)
        end_list(list, code->module);
}

// Gives a label its address: the first that came from the labelled instruction, or from any later
// instruction of the same IR block. The first label of a function works that out for all
// instructions.
static void describe_label(EntryWriter *writer, ValueId labelled) {
    DebugCode *code = writer->code;
    if (!writer->first_address_of) {
        uint32_t count = code->function->instructions.count;
        uint32_t *first = writer->first_address_of = arena_indices(code->arena, count);
        for (uint32_t i = code->addresses.count; i-- > 1;)
            if (code->addresses.items[i].origin != NO_VALUE &&
                !code->addresses.items[i].is_displaced)
                first[code->addresses.items[i].origin] = i;
        for (ValueId value = count - 1; value-- > 0;)
            if (code->tracker->blocks[value] == code->tracker->blocks[value + 1])
                first[value] = MIN(first[value], first[value + 1]);
    }
    if (writer->first_address_of[labelled] != UINT32_MAX)
        write_address(code, attribute_begin(&writer->attributes, DW_AT_low_pc, DW_FORM_addr),
                      point_at(writer->first_address_of[labelled]));
}

static void write_variable(EntryWriter *writer, const Variable *variable, uint32_t parent) {
    const DebugInfo *info = writer->code->info;
    if (debug_kind(info, variable->node) == DEBUG_LOCAL_VARIABLE)
        describe_location(writer, variable);
    else if (variable->labelled != NO_VALUE)
        describe_label(writer, variable->labelled);
    FunctionEntry entry = {tag_of_node(info, variable->node), parent, .node = variable->node};
    finish_entry(writer, entry, TEXT(""));
}

// Makes the entry of each scope, followed by those of its variables. A lexical block that declares
// nothing gets no entry, and the scopes within it go to its parent.
static void write_scopes(EntryWriter *writer) {
    DebugCode *code = writer->code;
    Variables variables = code->tracker->has_variables ? find_variables(code) : (Variables){0};
    const Variable *variable = variables.items, *end = variable + variables.count;
    uint32_t *entries = arena_zeroed(code->arena, uint32_t, code->scopes.count);
    writer->reaching = variables.count ? start_reaching(code) : NULL;
    for (ScopeId id = 0; id < code->scopes.count; id++) {
        const CodeScope *scope = &code->scopes.items[id];
        if (id)
            entries[id] = debug_kind(code->info, scope->node) == DEBUG_BLOCK &&
                                  (variable == end || variable->scope != id)
                              ? entries[scope->parent]
                              : write_scope(writer, scope, entries[scope->parent]);
        for (; variable != end && variable->scope == id; variable++)
            write_variable(writer, variable, entries[id]);
    }
}

// ---- Calls ----

// Every call has an entry, except a stack map, a patchpoint or a statepoint, which may be no call
// at all or may be patched at run time.
static bool has_call_site(const MachineInstruction *instruction) {
    return instruction && (instruction->properties & PROPERTY_CALLS) &&
           !(instruction->flags & MACHINE_HAS_STACK_MAP);
}

// Writes to `expression` a way to compute the argument, or returns false. A debugger evaluates it
// while the callee is running, so it may use only places that survive the call.
static bool compute_argument(EntryWriter *writer, const CallSiteArgument *argument,
                             uint32_t address) {
    writer->locator.scope =
        &writer->code->scopes.items[writer->code->addresses.items[address].scope];
    writer->locator.point = point_inside(address);
    data_clear(&writer->expression);
    if (push_source(&writer->locator, &argument->sources[AS_PASSED]))
        return true;
    if (!push_source(&writer->locator, &argument->sources[FROM_OPERAND]))
        return false;
    if (argument->extended_from)
        extend_top(&writer->locator, argument->extended_from, argument->is_signed);
    return true;
}

// Makes the entry of a call, with its return address and its target, and a child for each argument
// that can be computed. These let a debugger recover the callee's entry values, and show frames for
// tail calls.
static void write_call_site(EntryWriter *writer, uint32_t address) {
    DebugCode *code = writer->code;
    Attributes *attributes = &writer->attributes;
    const MachineInstruction *call = code->addresses.items[address].instruction;
    const Annotation *annotation = annotation_at(code, call);
    const CallSiteArgument *arguments = code->tracker->arguments.items + annotation->first_argument;
    const PatchHooks *hooks = code->machine->isa->patch;
    ObjectValue return_address = address_value(machine_label(code->machine, TAG_RETURN, address));
    code->addresses.items[address].has_return_label = true;
    if (hooks->bytes_after_return)
        return_address.offset = -(int64_t)hooks->bytes_after_return(call->opcode);
    data_value(attribute_begin(attributes, by_version(code, DW_AT_call_return_pc, DW_AT_low_pc),
                               DW_FORM_addr),
               code->module->address_size, return_address);
    attribute_flag(attributes, by_version(code, DW_AT_call_tail_call, DW_AT_GNU_tail_call),
                   is_tail_call(call));
    bool is_direct = call->operand_count && call->operands[0].kind == OPERAND_SYMBOL;
    if (!is_direct && annotation->argument_count && compute_argument(writer, arguments, address))
        attribute_expression(attributes,
                             by_version(code, DW_AT_call_target, DW_AT_GNU_call_site_target),
                             &writer->expression);
    FunctionEntry entry = {.tag = by_version(code, DW_TAG_call_site, DW_TAG_GNU_call_site)};
    uint32_t site =
        finish_entry(writer, entry, is_direct ? call->operands[0].symbol->name : TEXT(""));

    for (uint32_t i = 1; i < annotation->argument_count; i++) {
        if (!compute_argument(writer, &arguments[i], address))
            continue;
        SWAP(writer->expression, writer->pending);
        data_clear(&writer->expression);
        locate_register(&writer->locator, arguments[i].reg);
        attribute_expression(attributes, DW_AT_location, &writer->expression);
        attribute_expression(attributes,
                             by_version(code, DW_AT_call_value, DW_AT_GNU_call_site_value),
                             &writer->pending);
        unsigned tag = by_version(code, DW_TAG_call_site_parameter, DW_TAG_GNU_call_site_parameter);
        finish_entry(writer, (FunctionEntry){tag, .parent = site}, TEXT(""));
    }
}

// ---- The function ----

// If the assembler cannot make the line table, the rows are handed over instead of being written
// with the code, and their addresses get labels.
static Text take_rows(DebugCode *code) {
    if (assembler_makes_lines(code->module))
        return TEXT("");
    array_for_each (row, &code->rows)
        code->addresses.items[row->address].has_label = true;
    Text rows = {(const char *)code->rows.items, code->rows.count * (uint32_t)sizeof(Row)};
    code->rows.count = 0;
    return rows;
}

// Makes the function's own entry. It promises an entry for every call, or only for every tail call
// if the function has stack maps.
static void write_subprogram(EntryWriter *writer) {
    DebugCode *code = writer->code;
    describe_ranges(writer, &code->scopes.items[0]);
    data_clear(&writer->expression);
    data_byte(&writer->expression, DW_OP_call_frame_cfa);
    attribute_expression(&writer->attributes, DW_AT_frame_base, &writer->expression);
    attribute_flag(&writer->attributes,
                   code->machine->has_stack_maps
                       ? by_version(code, DW_AT_call_all_tail_calls, DW_AT_GNU_all_tail_call_sites)
                       : by_version(code, DW_AT_call_all_calls, DW_AT_GNU_all_call_sites),
                   code->tracker->has_call_sites);
    finish_entry(writer, (FunctionEntry){DW_TAG_subprogram, .node = code->scopes.items[0].node},
                 take_rows(code));
}

void write_entries(DebugCode *code) {
    Arena *arena = code->arena;
    const ObjectFormat *format = code->module->format;
    EntryWriter writer = {code, attributes_start(format, arena), data_start(format, arena),
                          .pending = data_start(format, arena)};
    writer.locator = start_locator(code, &writer.expression);
    write_subprogram(&writer);
    write_scopes(&writer);
    for (uint32_t address = 0; code->tracker->has_call_sites && address < code->addresses.count;
         address++)
        if (has_call_site(code->addresses.items[address].instruction))
            write_call_site(&writer, address);
}
