// Metadata in bitcode. Only strings, values and plain tuples can bear on code; any other node is
// left as a record, for debug.c. Metadata that has the wrong shape for its use is ignored.
#include "read/bitcode/decoder.h"
#include "read/module_metadata.h"

typedef enum MetadataRecord {
    RECORD_VALUE = 2,
    RECORD_TUPLE = 3,
    RECORD_LIST_NAME = 4,
    RECORD_DISTINCT_TUPLE = 5,
    RECORD_KIND = 6,
    RECORD_NAMED_LIST = 10,
    RECORD_STRINGS = 35,
    RECORD_GLOBAL_ATTACHMENT = 36,
    RECORD_INDEX_OFFSET = 38,
    RECORD_INDEX = 39,
} MetadataRecord;

// The blob holds all the lengths, as a stream of bits, and then all the bytes.
static void take_strings(Scope *scope, Bitstream *record) {
    uint64_t count = take_field(record);
    uint32_t offset = take_field_below(record, (uint64_t)record->blob.length + 1);
    Bitstream lengths = {.input = record->blob.bytes,
                         .end = 8 * (uint64_t)offset,
                         .arena = record->arena,
                         .location = record->location};
    while (count--) {
        uint64_t length = bitstream_read_varying(&lengths, 6);
        if (length > record->blob.length - offset)
            fail_damaged(record, "a string of the metadata has no end");
        array_push(
            record->arena, &scope->metadata,
            (Metadata){METADATA_STRING, 0, (uint32_t)length, .bytes = record->blob.bytes + offset});
        offset += (uint32_t)length;
    }
}

static Metadata take_node(Bitstream *record) {
    if (record->code == RECORD_VALUE) {
        take_field(record); // its type
        return (Metadata){METADATA_VALUE, .value = take_field(record)};
    }
    uint32_t count = fields_left(record);
    if (record->code != RECORD_TUPLE && record->code != RECORD_DISTINCT_TUPLE)
        return (Metadata){METADATA_RECORD, (uint8_t)MIN(record->code, UINT8_MAX), count,
                          .fields =
                              arena_copy(record->arena, uint64_t, record->fields.items, count)};
    uint32_t *elements = arena_new(record->arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        elements[i] = (uint32_t)take_field(record) - 1; // 0 stands for null
    return (Metadata){METADATA_TUPLE, (uint8_t)record->code, count, .elements = elements};
}

static void take_global_attachments(Bitstream *record, NamedMetadata *named) {
    for (uint64_t value = take_field(record); fields_left(record);) {
        uint64_t kind = take_field(record), node = take_field(record);
        array_push(record->arena, &named->attachments, (GlobalAttachment){value, kind, node});
    }
}

void decode_metadata(Scope *scope, const Bitstream *outer, NamedMetadata *named) {
    Text name = TEXT("");
    for (Bitstream record = bitstream_enter(outer); bitstream_next_record(&record);) {
        switch (record.code) {
        case RECORD_STRINGS: take_strings(scope, &record); break;
        case RECORD_LIST_NAME: name = take_remaining_text(&record); break;
        case RECORD_NAMED_LIST:
            while (fields_left(&record))
                array_push(record.arena, &named->entries,
                           (ListEntry){name, take_field(&record), record.location});
            break;
        case RECORD_GLOBAL_ATTACHMENT: take_global_attachments(&record, named); break;
        case RECORD_KIND:
        case RECORD_INDEX_OFFSET:
        case RECORD_INDEX: break;
        default: array_push(record.arena, &scope->metadata, take_node(&record));
        }
    }
}

// ---- Looking at nodes ----

const Metadata *find_metadata(const Scope *scope, uint64_t number, MetadataKind kind) {
    if (number < scope->first_metadata)
        scope = &scope->module->scope;
    uint64_t index = number - scope->first_metadata;
    bool is_found = index < scope->metadata.count && scope->metadata.items[index].kind == kind;
    return is_found ? &scope->metadata.items[index] : NULL;
}

static bool find_string(const Scope *scope, uint64_t number, Text *string) {
    const Metadata *node = find_metadata(scope, number, METADATA_STRING);
    if (node)
        *string = (Text){node->bytes, node->count};
    return node;
}

static const Constant *find_constant(const Scope *scope, uint64_t number) {
    const Metadata *node = find_metadata(scope, number, METADATA_VALUE);
    return node && node->value < scope_value_count(scope)
               ? scope_value(scope, node->value)->constant
               : NULL;
}

static bool find_integer(const Scope *scope, uint64_t number, int64_t *integer) {
    const Constant *constant = find_constant(scope, number);
    if (!constant || constant->kind != CONSTANT_SCALAR || constant->type->bits > 64)
        return false;
    uint32_t width = constant->type->bits;
    *integer = width == 1 ? (int64_t)constant->bits : sign_extend(constant->bits, width);
    return true;
}

const Constant *metadata_argument(const Scope *scope, const Bitstream *record, uint64_t number) {
    Folder folder = scope_folder(scope, record);
    Constant *constant =
        constant_new(&folder, CONSTANT_METADATA, scope->types->simple[TYPE_METADATA]);
    const Metadata *tuple = find_metadata(scope, number, METADATA_TUPLE);
    constant->string = TEXT("");
    find_string(scope, tuple && tuple->count == 1 ? tuple->elements[0] : number, &constant->string);
    return constant;
}

static MetadataTuple find_tuple(const Scope *scope, const Bitstream *place, uint64_t number) {
    const Metadata *node = find_metadata(scope, number, METADATA_TUPLE);
    if (!node)
        bitstream_fail(place, "a plain metadata node, of the form !{...}, is needed here");
    const Constant **elements = arena_new(place->arena, const Constant *, node->count);
    for (uint32_t i = 0; i < node->count; i++)
        elements[i] = find_metadata(scope, node->elements[i], METADATA_STRING)
                          ? metadata_argument(scope, place, node->elements[i])
                          : find_constant(scope, node->elements[i]);
    return (MetadataTuple){elements, node->count, place->location};
}

// ---- The module and its globals ----

static void add_module_flag(BitcodeModule *module, uint64_t number, Arena *arena) {
    const Scope *scope = &module->scope;
    const Metadata *node = find_metadata(scope, number, METADATA_TUPLE);
    ModuleFlag flag = {0};
    if (!node || node->count != 3 || !find_string(scope, node->elements[1], &flag.key))
        return;
    if (!find_integer(scope, node->elements[2], &flag.integer))
        find_string(scope, node->elements[2], &flag.string);
    array_push(arena, &module->module.flags, flag);
}

static void attach_to_global(const Scope *scope, const Bitstream *place, GlobalMetadata *metadata,
                             uint64_t kind, uint64_t node) {
    const BitcodeModule *module = scope->module;
    Text name = kind < module->kind_names.count ? module->kind_names.items[kind] : TEXT("");
    refuse_metadata(REQUEST_ATTACHMENT, name, place->location, place->arena->failure);
    if (attachment_matters(name))
        attach_metadata(metadata, name, find_tuple(scope, place, node), place->arena);
}

Global *attachment_owner(const Scope *scope, const GlobalAttachment *attachment) {
    const Constant *address = attachment->value < scope->values.count
                                  ? scope_value(scope, attachment->value)->constant
                                  : NULL;
    return address && address->kind == CONSTANT_GLOBAL ? (Global *)address->global : NULL;
}

void finish_module_metadata(BitcodeModule *module, Arena *arena) {
    const Scope *scope = &module->scope;
    array_for_each (entry, &module->named.entries) {
        Bitstream place = {.arena = arena, .location = entry->location};
        refuse_metadata(REQUEST_LIST, entry->list, entry->location, arena->failure);
        if (text_is(entry->list, "llvm.module.flags"))
            add_module_flag(module, entry->node, arena);
        else if (named_list_matters(entry->list))
            add_to_named_list(&module->module, entry->list, find_tuple(scope, &place, entry->node),
                              arena);
    }
    array_for_each (attachment, &module->named.attachments) {
        Global *global = attachment_owner(scope, attachment);
        if (global)
            attach_to_global(scope, &(Bitstream){.arena = arena, .location = global->location},
                             &global->metadata, attachment->kind, attachment->node);
    }
}

// ---- Attachments in bodies ----

void decode_metadata_kinds(BitcodeModule *module, const Bitstream *outer) {
    enum { MOST_KINDS = 1 << 20 };
    static const char names[] = "prof invariant.load nontemporal unpredictable";
    static const InstructionFlag flags[] = {0, INSTRUCTION_INVARIANT, INSTRUCTION_NONTEMPORAL,
                                            INSTRUCTION_UNPREDICTABLE};
    for (Bitstream record = bitstream_enter(outer); bitstream_next_record(&record);) {
        uint32_t number = take_field_below(&record, MOST_KINDS);
        Text name = take_remaining_text(&record);
        while (module->kind_names.count <= number)
            array_push(record.arena, &module->kind_names, TEXT(""));
        module->kind_names.items[number] = name;
        int index = text_index_in(name, names, ' ');
        if (index >= 0 || find_refusal(REQUEST_ATTACHMENT, name))
            array_push(record.arena, &module->attachment_kinds,
                       (AttachmentKind){number, index < 0 ? 0 : flags[index]});
    }
}

static const uint32_t *find_weights(const Scope *scope, uint64_t number, uint32_t count,
                                    Arena *arena) {
    const Metadata *node = find_metadata(scope, number, METADATA_TUPLE);
    Text word;
    if (!node || node->count <= count || !find_string(scope, node->elements[0], &word) ||
        !text_is(word, "branch_weights"))
        return NULL;
    uint32_t first = 1 + find_string(scope, node->elements[1], &word); // where they came from
    if (node->count != first + count)
        return NULL;
    uint32_t *weights = arena_new(arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        int64_t weight = 0;
        if (!find_integer(scope, node->elements[first + i], &weight))
            return NULL;
        weights[i] = (uint32_t)weight;
    }
    return weights;
}

static void take_source_cookie(const Scope *scope, uint64_t number, Instruction *instruction) {
    const Metadata *node = find_metadata(scope, number, METADATA_TUPLE);
    int64_t cookie = 0;
    if (node && node->count && find_integer(scope, node->elements[0], &cookie))
        set_source_cookie(instruction, cookie);
}

static bool find_node_element(const Scope *scope, uint32_t number, NodeElement *element) {
    if (find_metadata(scope, number, METADATA_TUPLE)) {
        *element = (NodeElement){ELEMENT_NODE, .node = number};
        return true;
    }
    bool is_string = find_string(scope, number, &element->string);
    element->kind = is_string ? ELEMENT_STRING : ELEMENT_INTEGER;
    return is_string || find_integer(scope, number, &element->integer);
}

static bool list_node_elements(const NodeSource *source, uint32_t node, NodeElements *elements) {
    const Scope *scope = source->reader;
    const Metadata *tuple = find_metadata(scope, node, METADATA_TUPLE);
    for (uint32_t i = 0; i < tuple->count; i++)
        if (!find_node_element(scope, tuple->elements[i], array_add(source->arena, elements)))
            return false;
    return tuple->code != RECORD_DISTINCT_TUPLE;
}

static inline bool attachment_is(const Scope *scope, uint64_t kind, const char *name) {
    return kind < scope->module->kind_names.count &&
           text_is(scope->module->kind_names.items[kind], name);
}

// `block` is the instruction's if that is a terminator, or NULL.
static void take_attachment(const Scope *scope, Bitstream *record, Function *function,
                            ValueId value, Block *block) {
    Instruction *instruction = &function->instructions.items[value];
    uint64_t number = take_field(record), node = take_field(record);
    DebugId id = function->debug ? scope_debug_id(scope, node) : 0;
    if (id && debug_kind(scope->module->module.debug, id) == DEBUG_ASSIGNMENT)
        array_push(record->arena, &function->debug->stores, (AssigningStore){value, id});
    if (attachment_is(scope, number, "srcloc"))
        take_source_cookie(scope, node, instruction);
    if (scope->access_tags && attachment_is(scope, number, "tbaa") &&
        find_metadata(scope, node, METADATA_TUPLE))
        attach_access_tag(scope->access_tags,
                          &(NodeSource){list_node_elements, scope, record->arena}, (uint32_t)node,
                          instruction);
    array_for_each (kind, &scope->module->attachment_kinds) {
        if (kind->number != number)
            continue;
        if (!kind->flag)
            refuse_metadata(REQUEST_ATTACHMENT, scope->module->kind_names.items[number],
                            instruction->location, record->arena->failure);
        instruction->flags |= (uint16_t)kind->flag;
        if (!kind->flag && block && block->successor_count > 1)
            block->weights = find_weights(scope, node, block->successor_count, record->arena);
    }
}

static void take_function_attachments(const Scope *scope, Bitstream *record, Function *function) {
    while (fields_left(record)) {
        uint64_t kind = take_field(record), node = take_field(record);
        if (kind != ATTACHMENT_DEBUG)
            attach_to_global(scope, record, &function->metadata, kind, node);
        else if (function->debug)
            function->debug->subprogram = scope_debug_id(scope, node);
    }
}

// Reads the block of attachments that ends a body. A record of even length belongs to the function.
// Any other starts with the index of an instruction, in increasing order. Those indices still count
// the calls that became debug records, so they are adjusted.
void decode_attachments(const Scope *scope, const Bitstream *outer, Function *function) {
    uint32_t first = (uint32_t)function->global->value_type->count;
    Block *block = function->blocks.items;
    const IndexArray *dropped = &scope->dropped_calls;
    uint32_t passed = 0; // how many of the dropped calls come before the current instruction
    for (Bitstream record = bitstream_enter(outer); bitstream_next_record(&record);) {
        if (fields_left(&record) % 2 == 0) {
            take_function_attachments(scope, &record, function);
            continue;
        }
        ValueId value = first + take_field_below(&record, function->instructions.count +
                                                              dropped->count - first);
        while (passed < dropped->count && dropped->items[passed] < value)
            passed++;
        if (passed < dropped->count && dropped->items[passed] == value)
            continue;
        value -= passed;
        if (value >= function->instructions.count)
            fail_damaged(&record, "attachments are out of order");
        const Instruction *instruction = &function->instructions.items[value];
        while (block != &array_last(&function->blocks) && block[1].first_instruction <= value)
            block++;
        while (fields_left(&record))
            take_attachment(scope, &record, function, value,
                            ir_opcode_is_terminator(instruction->opcode) ? block : NULL);
    }
}
