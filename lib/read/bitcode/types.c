// The list of types in bitcode. The typed pointers of LLVM 14 are read as plain pointers.
#include "read/bitcode/decoder.h"

typedef enum TypeRecord {
    RECORD_TYPE_COUNT = 1,
    RECORD_OPAQUE = 6,
    RECORD_INTEGER = 7,
    RECORD_TYPED_POINTER = 8,
    RECORD_ARRAY = 11,
    RECORD_VECTOR = 12,
    RECORD_MMX = 17,
    RECORD_LITERAL_STRUCT = 18,
    RECORD_STRUCT_NAME = 19,
    RECORD_NAMED_STRUCT = 20,
    RECORD_FUNCTION_TYPE = 21,
    RECORD_POINTER = 25,
} TypeRecord;

static const struct {
    uint8_t code, kind;
} simple_types[] = {{2, TYPE_VOID},   {3, TYPE_FLOAT},          {4, TYPE_DOUBLE},
                    {5, TYPE_LABEL},  {10, TYPE_HALF},          {13, TYPE_FP80},
                    {14, TYPE_FP128}, {15, TYPE_DOUBLE_DOUBLE}, {16, TYPE_METADATA},
                    {22, TYPE_TOKEN}, {23, TYPE_BFLOAT}};

// Returns the entry's type, declaring it as a struct if it has none yet: only an identified struct
// can be used before its record. The struct is named by its number until that record names it.
static Type *declared_struct(BitcodeModule *module, TypeEntry *entry) {
    if (!entry->type) {
        Buffer number = {.arena = module->types.arena};
        buffer_unsigned(&number, (uint64_t)(entry - module->type_entries.items));
        entry->type = type_declare_struct(&module->types, buffer_contents(&number));
    }
    return (Type *)entry->type;
}

static const TypeEntry *take_part(BitcodeModule *module, Bitstream *record) {
    TypeEntry *entry = (TypeEntry *)take_type_entry(module, record);
    declared_struct(module, entry);
    return entry;
}

// Reads the rest of the record as the members of a struct or function type. Returns what the third
// one points to, or NULL: see TypeEntry.pointee.
static const Type *take_members(BitcodeModule *module, Bitstream *record, Type *description) {
    const Type **members = arena_new(record->arena, const Type *, fields_left(record));
    const Type *pointee = NULL;
    for (; fields_left(record); description->count++) {
        const TypeEntry *member = take_part(module, record);
        members[description->count] = member->type;
        pointee = description->count == 2 ? member->pointee : pointee;
    }
    description->members = members;
    return pointee;
}

static void decode_named_struct(BitcodeModule *module, Bitstream *record, TypeEntry *entry,
                                Text name) {
    Type description = {.kind = TYPE_STRUCT,
                        .is_opaque = record->code == RECORD_OPAQUE,
                        .is_packed = take_field(record)};
    take_members(module, record, &description);
    Type *type = declared_struct(module, entry);
    if (name.length)
        type->name = name;
    type_define_struct(&module->types, type, &description, record->location);
}

static TypeEntry decode_composite(BitcodeModule *module, Bitstream *record) {
    Type description = {.kind = TYPE_STRUCT};
    const Type *pointee = NULL;
    if (record->code == RECORD_LITERAL_STRUCT) {
        description.is_packed = take_field(record);
        take_members(module, record, &description);
    } else if (record->code == RECORD_FUNCTION_TYPE) {
        description.kind = TYPE_FUNCTION;
        description.is_variadic = take_field(record);
        description.element = take_part(module, record)->type;
        pointee = take_members(module, record, &description);
    } else {
        description.kind = record->code == RECORD_ARRAY ? TYPE_ARRAY : TYPE_VECTOR;
        description.count = take_field(record);
        description.element = take_part(module, record)->type;
        description.is_scalable = description.kind == TYPE_VECTOR && take_optional_field(record);
    }
    return (TypeEntry){type_intern(&module->types, &description, record->location),
                       .pointee = pointee};
}

// Decodes any type but a named struct. A type that is unknown is only marked as foreign, since the
// module may list it and never use it.
static TypeEntry decode_type(BitcodeModule *module, Bitstream *record) {
    TypeTable *types = &module->types;
    Location location = record->location;
    const Type *pointee = NULL;
    switch (record->code) {
    case RECORD_INTEGER:
        return (TypeEntry){.type = type_integer(types, take_field(record), location)};
    case RECORD_TYPED_POINTER:
        pointee = take_part(module, record)->type;
        __attribute__((fallthrough));
    case RECORD_POINTER:
        return (TypeEntry){type_pointer(types, take_optional_field(record), location),
                           .pointee = pointee};
    case RECORD_MMX: {
        Type lane = {.kind = TYPE_VECTOR, .count = 1, .element = type_integer(types, 64, location)};
        return (TypeEntry){.type = type_intern(types, &lane, location)};
    }
    case RECORD_ARRAY:
    case RECORD_VECTOR:
    case RECORD_LITERAL_STRUCT:
    case RECORD_FUNCTION_TYPE: return decode_composite(module, record);
    default:
        for (size_t i = 0; i < COUNT_OF(simple_types); i++)
            if (simple_types[i].code == record->code)
                return (TypeEntry){.type = types->simple[simple_types[i].kind]};
        return (TypeEntry){.is_foreign = true};
    }
}

// Reads the count of types, and then a record for each. A struct's name is a record of its own,
// just before the struct.
void decode_types(BitcodeModule *module, const Bitstream *outer) {
    Bitstream record = bitstream_enter(outer);
    if (module->type_entries.items || !bitstream_next_record(&record) ||
        record.code != RECORD_TYPE_COUNT)
        fail_damaged(&record, "the list of types is malformed");
    uint32_t count = take_field_below(&record, MIN(record.end - record.position, INT32_MAX));
    TypeEntry *entry = module->type_entries.items = arena_zeroed(record.arena, TypeEntry, count);
    module->type_entries.count = count;
    Text name = TEXT("");
    for (const TypeEntry *end = entry + count; entry != end;) {
        if (!bitstream_next_record(&record))
            fail_damaged(&record, "the list of types is incomplete");
        if (record.code == RECORD_STRUCT_NAME) {
            name = take_remaining_text(&record);
        } else if (record.code == RECORD_OPAQUE || record.code == RECORD_NAMED_STRUCT) {
            decode_named_struct(module, &record, entry++, name);
            name = TEXT("");
        } else {
            TypeEntry decoded = decode_type(module, &record);
            if (entry->type)
                fail_damaged(&record, "a type is used before its definition");
            *entry++ = decoded;
        }
    }
    type_table_settle(&module->types);
}
