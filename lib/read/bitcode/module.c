// The module's level of bitcode: its globals, and the blocks that all its functions share.
#include <stdlib.h>

#include "read/bitcode/decoder.h"
#include "read/text/names.h"

typedef enum ModuleRecord {
    RECORD_VERSION = 1,
    RECORD_TRIPLE = 2,
    RECORD_DATA_LAYOUT = 3,
    RECORD_ASSEMBLY = 4,
    RECORD_SECTION = 5,
    RECORD_VARIABLE = 7,
    RECORD_FUNCTION = 8,
    RECORD_COLLECTOR = 11,
    RECORD_COMDAT = 12,
    RECORD_ALIAS = 14,
    RECORD_SOURCE_FILENAME = 16,
    RECORD_IFUNC = 18,
} ModuleRecord;

enum { RECORD_PRODUCER = 1, RECORD_EPOCH = 2 };
enum { MODULE_VERSION = 2, FIRST_LISTING_BLOCK_ADDRESS_USERS = 15 };

// The blocks of the outermost level.
typedef struct BitcodeFile {
    Bitstream stream;  // which has just read the module's block
    Text strings;      // the names of globals
    long llvm_version; // 0 if something else wrote it
} BitcodeFile;

typedef struct ModuleDecoder {
    BitcodeModule *module;
    Text strings;
    ARRAY(Text) sections, collectors;
    ARRAY(Comdat *) comdats;
    ARRAY(DecodedGlobal *) globals;
    uint32_t next_body; // no global before this index still waits for its body
} ModuleDecoder;

// ---- The file ----

static long decode_producer(const Bitstream *outer) {
    long version = 0;
    for (Bitstream record = bitstream_enter(outer); bitstream_next_record(&record);) {
        if (record.code == RECORD_EPOCH && take_field(&record) != 0)
            bitstream_fail(&record, "this bitcode is from a later epoch, which is not supported");
        Text producer = record.code == RECORD_PRODUCER ? take_remaining_text(&record) : TEXT("");
        if (text_starts_with(producer, "LLVM"))
            version = strtol(producer.bytes + strlen("LLVM"), NULL, 10);
    }
    return version;
}

static BitcodeFile open_file(Text input, const BlockInfo *info, Arena *arena) {
    BitcodeFile file = {0};
    Bitstream stream = bitstream_open(input, info, arena);
    while (bitstream_next_outer_block(&stream)) {
        if (stream.block.id == BITCODE_IDENTIFICATION) {
            file.llvm_version = decode_producer(&stream);
        } else if (stream.block.id == BITCODE_MODULE) {
            if (file.stream.input)
                bitstream_fail(&stream, "a file of several modules is not supported");
            file.stream = stream;
        } else if (stream.block.id == BITCODE_STRINGS) {
            Bitstream record = bitstream_enter(&stream);
            if (bitstream_next_record(&record))
                file.strings = record.blob;
        }
    }
    if (!file.stream.input)
        fail_damaged(&stream, "it holds no module");
    return file;
}

Text decode_target(Text input, TargetFact fact, Location *location, Arena *arena) {
    static const BlockInfo no_info = {0};
    BitcodeFile file = open_file(input, &no_info, arena);
    for (Bitstream record = bitstream_enter(&file.stream); bitstream_next_record(&record);) {
        if (record.code == (fact == TARGET_TRIPLE ? RECORD_TRIPLE : RECORD_DATA_LAYOUT)) {
            *location = record.location;
            return take_remaining_text(&record);
        }
    }
    return TEXT("");
}

// ---- The fields of globals ----

static Text take_name(const ModuleDecoder *decoder, Bitstream *record) {
    uint64_t start = take_field(record), length = take_field(record);
    if (start > decoder->strings.length || length > decoder->strings.length - start)
        fail_damaged(record, "a name is missing; the file may have been cut short");
    Text name = length ? (Text){decoder->strings.bytes + start, (uint32_t)length} : TEXT("");
    if (memchr(name.bytes, '\0', name.length))
        fail_damaged(record, "a name holds a zero byte");
    return name;
}

static Linkage take_linkage(Bitstream *record) {
    switch (take_field(record)) {
    case 0: return LINKAGE_EXTERNAL;
    case 2: return LINKAGE_APPENDING;
    case 3: return LINKAGE_INTERNAL;
    case 7: return LINKAGE_EXTERN_WEAK;
    case 8: return LINKAGE_COMMON;
    case 9: return LINKAGE_PRIVATE;
    case 12: return LINKAGE_AVAILABLE_EXTERNALLY;
    // The lower of each pair is the older code, which Zig writes.
    case 1:
    case 16: return LINKAGE_WEAK;
    case 10:
    case 17: return LINKAGE_WEAK_ODR;
    case 4:
    case 18: return LINKAGE_LINK_ONCE;
    case 11:
    case 19: return LINKAGE_LINK_ONCE_ODR;
    default: fail_damaged(record, "a global has an unknown linkage");
    }
}

// Reads an optional field that picks one of `count` things, counted from 1. Returns 0 for none.
static uint32_t take_choice(Bitstream *record, uint32_t count) {
    return fields_left(record) ? take_field_below(record, (uint64_t)count + 1) : 0;
}

static Visibility take_visibility(Bitstream *record) {
    return (Visibility)take_choice(record, VISIBILITY_PROTECTED);
}

static TlsModel take_tls_model(Bitstream *record) {
    static const TlsModel models[] = {TLS_NONE, TLS_GENERAL_DYNAMIC, TLS_LOCAL_DYNAMIC,
                                      TLS_INITIAL_EXEC, TLS_LOCAL_EXEC};
    return models[take_choice(record, COUNT_OF(models) - 1)];
}

// The value 1 is unnamed_addr. The value 2 is local_unnamed_addr, which is too weak to be of use.
static bool take_unnamed_address(Bitstream *record) {
    return take_optional_field(record) == 1;
}

static const Comdat *take_comdat(const ModuleDecoder *decoder, Bitstream *record) {
    uint32_t number = take_choice(record, decoder->comdats.count);
    return number ? decoder->comdats.items[number - 1] : NULL;
}

static void take_placement(const ModuleDecoder *decoder, Bitstream *record, Global *global) {
    global->alignment = decode_storage_alignment(record, take_field(record));
    uint32_t section = take_choice(record, decoder->sections.count);
    if (section)
        global->section = decoder->sections.items[section - 1];
    global->visibility = take_visibility(record);
}

static void refuse_partition(Bitstream *record) {
    take_optional_field(record); // where its name starts; the length follows
    if (take_optional_field(record))
        bitstream_fail(record, "partitions are not supported");
}

// ---- Globals. Each function reads on from the type, and returns the address space. ----

static uint64_t take_variable(const ModuleDecoder *decoder, Bitstream *record,
                              DecodedGlobal *decoded) {
    enum { IS_CONSTANT = 1, ADDRESS_SPACE_SHIFT = 2, IS_TAGGED = 4, LARGE_MODEL = 5 };
    Global *global = &decoded->global;
    uint64_t flags = take_field(record);
    global->is_constant = flags & IS_CONSTANT;
    decoded->initializer = take_field(record);
    global->is_definition = decoded->initializer;
    global->linkage = take_linkage(record);
    take_placement(decoder, record, global);
    global->tls = take_tls_model(record);
    global->has_unnamed_address = take_unnamed_address(record);
    global->is_externally_initialized = take_optional_field(record);
    global->dll_storage = (DllStorage)take_choice(record, DLL_EXPORT);
    global->comdat = take_comdat(decoder, record);
    if (fields_left(record))
        global->attributes = take_attributes(decoder->module, record)->function;
    global->is_dso_local = take_optional_field(record);
    refuse_partition(record);
    if (take_optional_field(record) & IS_TAGGED)
        bitstream_fail(record, "tagging the memory of globals is not supported");
    global->is_large = take_optional_field(record) == LARGE_MODEL;
    return flags >> ADDRESS_SPACE_SHIFT;
}

// Its prologue, prefix and personality are constants that come later, so only their numbers are
// kept.
static uint64_t take_function(const ModuleDecoder *decoder, Bitstream *record,
                              DecodedGlobal *decoded) {
    Global *global = &decoded->global;
    if (global->value_type->kind != TYPE_FUNCTION)
        fail_damaged(record, "a function does not have a function's type");
    global->kind = GLOBAL_FUNCTION;
    global->intrinsic = intrinsic_find(global->name);
    global->convention = decode_convention(record, take_field(record));
    global->is_definition = !take_field(record);
    global->linkage = take_linkage(record);
    const AttributeGroupList *attributes = take_attributes(decoder->module, record);
    global->attributes = attributes->function;
    global->result_attributes = attributes->result;
    global->parameter_attributes =
        spread_attributes(attributes, global->value_type->count, record->arena);
    take_placement(decoder, record, global);
    uint32_t collector = take_choice(record, decoder->collectors.count);
    if (collector)
        global->collector = decoder->collectors.items[collector - 1];
    global->has_unnamed_address = take_unnamed_address(record);
    decoded->prologue = take_optional_field(record);
    global->dll_storage = (DllStorage)take_choice(record, DLL_EXPORT);
    global->comdat = take_comdat(decoder, record);
    decoded->prefix = take_optional_field(record);
    decoded->personality = take_optional_field(record);
    global->is_dso_local = take_optional_field(record);
    uint64_t address_space = take_optional_field(record);
    refuse_partition(record);
    return address_space;
}

static uint64_t take_alias_or_ifunc(Bitstream *record, DecodedGlobal *decoded) {
    Global *global = &decoded->global;
    uint64_t address_space = take_field(record);
    global->kind = record->code == RECORD_ALIAS ? GLOBAL_ALIAS : GLOBAL_IFUNC;
    global->is_definition = true;
    decoded->initializer = take_field_below(record, UINT32_MAX) + 1;
    global->linkage = take_linkage(record);
    global->visibility = take_visibility(record);
    if (global->kind == GLOBAL_ALIAS) {
        global->dll_storage = (DllStorage)take_choice(record, DLL_EXPORT);
        global->tls = take_tls_model(record);
        global->has_unnamed_address = take_unnamed_address(record);
    }
    global->is_dso_local = take_optional_field(record);
    refuse_partition(record);
    return address_space;
}

static void decode_global(ModuleDecoder *decoder, Bitstream *record) {
    Scope *scope = &decoder->module->scope;
    DecodedGlobal *decoded = arena_zeroed(record->arena, DecodedGlobal, 1);
    Global *global = &decoded->global;
    global->location = record->location;
    global->name = take_name(decoder, record);
    global->value_type = take_type(scope, record);
    uint64_t address_space = 0;
    if (record->code == RECORD_VARIABLE)
        address_space = take_variable(decoder, record, decoded);
    else if (record->code == RECORD_FUNCTION)
        address_space = take_function(decoder, record, decoded);
    else
        address_space = take_alias_or_ifunc(record, decoded);
    global->pointer_type = type_pointer(scope->types, address_space, record->location);
    global->is_dso_local |= global_is_implicitly_local(global);
    array_push(record->arena, &decoder->globals, decoded);

    Folder folder = scope_folder(scope, record);
    Constant *address = constant_new(&folder, CONSTANT_GLOBAL, global->pointer_type);
    address->global = global;
    address->offset = 0;
    array_push(record->arena, &scope->values, (Value){global->pointer_type, address, 0});
}

static void decode_comdat(ModuleDecoder *decoder, Bitstream *record) {
    enum { NO_DEDUPLICATE = 4 };
    static const ComdatChoice choices[] = {
        [1] = COMDAT_ANY, COMDAT_EXACT_MATCH, COMDAT_LARGEST, COMDAT_ANY, COMDAT_SAME_SIZE};
    Comdat *comdat = arena_new(record->arena, Comdat, 1);
    comdat->name = take_name(decoder, record);
    uint32_t kind = take_field_below(record, COUNT_OF(choices));
    comdat->deduplicates = kind != NO_DEDUPLICATE;
    comdat->choice = choices[kind];
    array_push(record->arena, &decoder->comdats, comdat);
}

// ---- The module's block ----

// Decodes one record of the module's block. Records of unknown kinds are ignored.
static void decode_record(ModuleDecoder *decoder, Bitstream *record) {
    Module *module = &decoder->module->module;
    switch (record->code) {
    case RECORD_VERSION:
        if (take_field(record) != MODULE_VERSION)
            bitstream_fail(record, "this version is not supported: only the bitcode of LLVM 14 to "
                                   "22 is");
        break;
    case RECORD_TRIPLE: module->triple = take_remaining_text(record); break;
    case RECORD_ASSEMBLY: module->assembly = take_remaining_text(record); break;
    case RECORD_SOURCE_FILENAME: module->source_filename = take_remaining_text(record); break;
    case RECORD_SECTION:
        array_push(record->arena, &decoder->sections, take_remaining_text(record));
        break;
    case RECORD_COLLECTOR:
        array_push(record->arena, &decoder->collectors, take_remaining_text(record));
        break;
    case RECORD_COMDAT: decode_comdat(decoder, record); break;
    case RECORD_VARIABLE:
    case RECORD_FUNCTION:
    case RECORD_ALIAS:
    case RECORD_IFUNC: decode_global(decoder, record); break;
    default: break;
    }
}

// The next function that is defined and has not been given a body, or NULL. The bodies come in the
// same order as their functions.
static DecodedGlobal *next_without_body(ModuleDecoder *decoder) {
    while (decoder->next_body < decoder->globals.count) {
        DecodedGlobal *decoded = decoder->globals.items[decoder->next_body++];
        if (decoded->global.kind == GLOBAL_FUNCTION && decoded->global.is_definition)
            return decoded;
    }
    return NULL;
}

static void note_body(ModuleDecoder *decoder, const Bitstream *stream) {
    DecodedGlobal *decoded = next_without_body(decoder);
    if (!decoded)
        fail_damaged(stream, "a body belongs to no function");
    decoded->body = stream->block;
    decoded->global.body_start = (Location)(stream->block.start / 8);
    decoded->global.body_end = (Location)(stream->block.end / 8);
}

static void decode_block(ModuleDecoder *decoder, const Bitstream *stream) {
    BitcodeModule *module = decoder->module;
    switch (stream->block.id) {
    case BITCODE_INFO: bitstream_read_block_info(stream, &module->info); break;
    case BITCODE_TYPES: decode_types(module, stream); break;
    case BITCODE_ATTRIBUTE_GROUPS: decode_attribute_groups(module, stream); break;
    case BITCODE_ATTRIBUTE_LISTS: decode_attribute_lists(module, stream); break;
    case BITCODE_CONSTANTS: decode_constants(&module->scope, stream); break;
    case BITCODE_METADATA: decode_metadata(&module->scope, stream, &module->named); break;
    case BITCODE_METADATA_KINDS: decode_metadata_kinds(module, stream); break;
    case BITCODE_FUNCTION: note_body(decoder, stream); break;
    case BITCODE_BUNDLE_TAGS:
        for (Bitstream record = bitstream_enter(stream); bitstream_next_record(&record);)
            array_push(record.arena, &module->bundle_tags, take_remaining_text(&record));
        break;
    default: break;
    }
}

// ---- Finishing ----

static const Constant *later_constant(const Scope *scope, const Bitstream *place, uint64_t number) {
    return number ? scope_constant(scope, place, number - 1) : NULL;
}

static void resolve_constants(const Scope *scope, DecodedGlobal *decoded, Arena *arena) {
    Global *global = &decoded->global;
    Bitstream place = {.arena = arena, .location = global->location};
    global->initializer = later_constant(scope, &place, decoded->initializer);
    global->personality = later_constant(scope, &place, decoded->personality);
    global->prefix = later_constant(scope, &place, decoded->prefix);
    global->prologue = later_constant(scope, &place, decoded->prologue);
    const Type *wanted =
        global->kind == GLOBAL_VARIABLE ? global->value_type : global->pointer_type;
    if (global->initializer && global->initializer->type != wanted)
        fail_damaged(&place, "a global's value has the wrong type");
}

// Globals are listed and numbered as they would be in text, so both formats give the same output.
static void list_globals(const ModuleDecoder *decoder, Arena *arena) {
    static const GlobalKind order[] = {GLOBAL_VARIABLE, GLOBAL_ALIAS, GLOBAL_IFUNC,
                                       GLOBAL_FUNCTION};
    Module *module = &decoder->module->module;
    NameTable names = name_table(0, arena);
    uint32_t next_unnamed = 0;
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        array_for_each (decoded, &decoder->globals) {
            Global *global = &(*decoded)->global;
            if (global->kind != order[i])
                continue;
            global->number = module->globals.count;
            global->is_numbered = !global->name.length;
            if (global->is_numbered)
                global->name = name_text(name_from_number(next_unnamed++), arena);
            else if ((*name_table_entry(&names, name_from_text(global->name)))++)
                fail_damaged(&(Bitstream){.arena = arena, .location = global->location},
                             "two globals have the same name");
            array_push(arena, &module->globals, global);
        }
    }
}

// Reads the module's block, only noting where each body lies. Then resolves the constants that the
// globals refer to, and reads the metadata that needs them.
ModuleReader decode_module(Text input, const DataLayout *layout, Arena *arena) {
    BitcodeModule *module = arena_zeroed(arena, BitcodeModule, 1);
    BitcodeFile file = open_file(input, &module->info, arena);
    type_table_start(&module->types, layout, arena);
    module->module.layout = layout;
    module->stream = file.stream;
    module->lists_block_address_users = file.llvm_version >= FIRST_LISTING_BLOCK_ADDRESS_USERS;
    module->scope = (Scope){.module = module, .types = &module->types};

    ModuleDecoder decoder = {.module = module, .strings = file.strings};
    Bitstream stream = bitstream_enter(&file.stream);
    for (EntryKind kind; (kind = bitstream_next(&stream)) != ENTRY_END;) {
        if (kind == ENTRY_BLOCK)
            decode_block(&decoder, &stream);
        else
            decode_record(&decoder, &stream);
    }
    if (next_without_body(&decoder))
        fail_damaged(&stream, "a function's body is missing");
    array_for_each (decoded, &decoder.globals)
        resolve_constants(&module->scope, *decoded, arena);
    list_globals(&decoder, arena);
    finish_module_metadata(module, arena);
    if (module_has_debug_version(&module->module))
        decode_debug_info(module, arena);
    return (ModuleReader){&module->module, &module->types, .bitcode = module};
}
