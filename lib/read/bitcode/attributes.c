// Attributes, calling conventions and alignments in bitcode. Those that ir/requests.c calls
// harmless are dropped.
#include "read/bitcode/decoder.h"

static const FunctionAttributes no_function_attributes = {0};

typedef enum AttributeForm {
    FORM_FLAG = 0,
    FORM_INTEGER = 1,
    FORM_KEY = 3,
    FORM_KEY_AND_VALUE = 4,
    FORM_NO_TYPE = 5,
    FORM_TYPE = 6,
    FORM_RANGE = 7,
    FORM_RANGES = 8,
} AttributeForm;

enum {
    KEY_ALIGN = 1,
    KEY_ALIGN_STACK = 25,
    KEY_IN_ALLOCA = 38,
    KEY_PREALLOCATED = 65,
    KEY_BY_REFERENCE = 69,
    KEY_VSCALE_RANGE = 74,
    KEY_MEMORY = 86,
    KEY_CAPTURES = 102,
    LAST_KNOWN_KEY = 105,
};

static const uint16_t parameter_flags[] = {
    [3] = PARAMETER_BY_VALUE,     [5] = PARAMETER_IN_REGISTER,  [8] = PARAMETER_NEST,
    [22] = PARAMETER_RETURNED,    [24] = PARAMETER_SIGN_EXTEND, [29] = PARAMETER_STRUCT_RETURN,
    [34] = PARAMETER_ZERO_EXTEND, [46] = PARAMETER_SWIFT_SELF,  [47] = PARAMETER_SWIFT_ERROR,
    [75] = PARAMETER_SWIFT_ASYNC, [9] = PARAMETER_NO_ALIAS,     [11] = PARAMETER_NO_CAPTURE,
};

static const uint32_t function_flags[] = {
    [6] = FUNCTION_MINIMIZE_SIZE,
    [7] = FUNCTION_NAKED,
    [10] = FUNCTION_NO_BUILTIN,
    [12] = FUNCTION_STAYS_APART, // noduplicate
    [13] = FUNCTION_NO_IMPLICIT_FLOAT,
    [15] = FUNCTION_NON_LAZY_BIND,
    [16] = FUNCTION_NO_RED_ZONE,
    [17] = FUNCTION_NO_RETURN,
    [18] = FUNCTION_NO_UNWIND,
    [19] = FUNCTION_OPTIMIZE_SIZE,
    [20] = FUNCTION_WRITES_NO_MEMORY, // readnone
    [21] = FUNCTION_WRITES_NO_MEMORY, // readonly
    [23] = FUNCTION_RETURNS_TWICE,
    [26] = FUNCTION_STACK_PROTECT,
    [27] = FUNCTION_STACK_PROTECT_REQUIRED,
    [28] = FUNCTION_STACK_PROTECT_STRONG,
    [33] = FUNCTION_UNWIND_TABLE,
    [36] = FUNCTION_COLD,
    [37] = FUNCTION_OPTIMIZE_NONE,
    [54] = FUNCTION_STRICT_FP,
    [56] = FUNCTION_UNTRACKED,
    [66] = FUNCTION_STAYS_APART, // nomerge
};

static const uint16_t function_hints[] = {
    [2] = HINT_ALWAYS_INLINE,
    [4] = HINT_INLINE,
    [12] = HINT_NO_DUPLICATE,
    [14] = HINT_NEVER_INLINE,
    [20] = HINT_READS_NO_MEMORY | HINT_ONLY_ARGUMENT_MEMORY, // readnone
    [30] = HINT_SANITIZED,                                   // sanitize_address
    [31] = HINT_SANITIZED,                                   // sanitize_thread
    [32] = HINT_SANITIZED,                                   // sanitize_memory
    [43] = HINT_CONVERGENT,
    [45] = HINT_ONLY_ARGUMENT_MEMORY,
    [52] = HINT_READS_NO_MEMORY, // writeonly
    [53] = HINT_SPECULATABLE,
    [55] = HINT_SANITIZED, // sanitize_hwaddress
    [61] = HINT_WILL_RETURN,
    [67] = HINT_NULL_IS_VALID,
    [70] = HINT_MUST_PROGRESS,
};

// The keywords that are kept among the string attributes.
static const char *const kept_names[] = {
    [44] = "safestack",       [58] = "shadowcallstack",     [59] = "speculative_load_hardening",
    [64] = "sanitize_memtag", [84] = "fn_ret_thunk_extern",
};

Convention decode_convention(const Bitstream *record, uint64_t number) {
    if (!convention_is_supported(number))
        bitstream_fail(record, "calling convention %u is not supported", (unsigned)number);
    return (Convention)number;
}

static uint32_t checked_alignment(const Bitstream *record, uint64_t alignment, uint32_t limit) {
    if (!is_power_of_two(alignment))
        fail_damaged(record, "an alignment is not a power of two");
    if (alignment > limit)
        bitstream_fail(record, "alignments above %u are not supported here", limit);
    return (uint32_t)alignment;
}

uint32_t decode_storage_alignment(const Bitstream *record, uint64_t field) {
    return field ? checked_alignment(record, UINT64_C(1) << MIN(field - 1, 63), LARGEST_ALIGNMENT)
                 : 0;
}

// A range has two bounds. Up to 64 bits, each is one field. Wider ones have several words each, and
// a field before them holds the two counts in its halves.
void skip_range(Bitstream *record, uint64_t width) {
    uint64_t counts = width > 64 ? take_field(record) : 2;
    skip_fields(record, (uint32_t)counts + (counts >> 32));
}

static void skip_ranges(Bitstream *record, uint64_t count) {
    uint64_t width = take_field(record);
    while (count--)
        skip_range(record, width);
}

// Each kind of memory has two bits of MemoryEffects, and the arguments' are the lowest. The top
// byte is a version.
static void set_memory_effects(FunctionAttributes *attributes, uint64_t value) {
    const unsigned both = EFFECT_READS | EFFECT_WRITES;
    unsigned on_others = 0;
    for (uint64_t rest = (value & low_mask(56)) >> 2; rest; rest >>= 2)
        on_others |= rest & both;
    attributes_absorb_effects(attributes, value & both, on_others);
}

static void set_integer(AttributeGroup *group, const Bitstream *record, uint64_t key,
                        uint64_t value) {
    if (key == KEY_ALIGN) {
        group->parameter.alignment =
            checked_alignment(record, MIN(value, LARGEST_ALIGNMENT), LARGEST_ALIGNMENT);
    } else if (key == KEY_ALIGN_STACK) {
        group->function.stack_alignment = checked_alignment(record, value, LARGEST_STACK_ALIGNMENT);
        group->parameter.stack_alignment = (uint16_t)value;
    } else if (key == KEY_VSCALE_RANGE) {
        group->function.least_vscale = checked_alignment(record, value >> 32, MAX_VECTOR_LANES);
    } else if (key == KEY_MEMORY) {
        set_memory_effects(&group->function, value);
    } else if (key == KEY_CAPTURES && value == 0) {
        group->parameter.flags |= PARAMETER_NO_CAPTURE;
    }
}

static void note_unknown_key(Module *module, const Bitstream *record, uint64_t key) {
    Buffer digits = {.arena = record->arena};
    buffer_unsigned(&digits, key);
    note_unknown_attribute(module, buffer_contents(&digits), record->location, record->arena);
}

static void take_keyed_attribute(BitcodeModule *module, Bitstream *record, uint64_t form,
                                 uint64_t key, AttributeGroup *group) {
    if (key > LAST_KNOWN_KEY)
        note_unknown_key(&module->module, record, key);
    if (key == KEY_IN_ALLOCA || key == KEY_PREALLOCATED)
        bitstream_fail(record, "'inalloca' and 'preallocated' belong to 32-bit Windows, which is "
                               "not supported");
    group->parameter.flags |= key < COUNT_OF(parameter_flags) ? parameter_flags[key] : 0;
    group->function.flags |= key < COUNT_OF(function_flags) ? function_flags[key] : 0;
    group->function.hints |= key < COUNT_OF(function_hints) ? function_hints[key] : 0;
    switch (form) {
    case FORM_FLAG:
    case FORM_NO_TYPE: break;
    case FORM_INTEGER: set_integer(group, record, key, take_field(record)); break;
    case FORM_TYPE: {
        const Type *type = take_type_entry(module, record)->type;
        group->parameter.type = key == KEY_BY_REFERENCE ? group->parameter.type : type;
        break;
    }
    case FORM_RANGE: skip_ranges(record, 1); break;
    case FORM_RANGES: skip_ranges(record, take_field(record)); break;
    default: bitstream_fail(record, "this form of attribute, from a newer LLVM, is not supported");
    }
}

static Text take_terminated_text(Bitstream *record) {
    uint32_t length = 0;
    while (length < fields_left(record) && record->fields.items[record->taken + length])
        length++;
    Text text = take_text(record, length);
    take_field(record);
    return text;
}

static const AttributeGroup *take_group(BitcodeModule *module, Bitstream *record) {
    AttributeGroup *group = arena_zeroed(record->arena, AttributeGroup, 1);
    ARRAY(StringAttribute) strings = {0};
    group->place = take_field(record);
    while (fields_left(record)) {
        uint64_t form = take_field(record);
        if (form != FORM_KEY && form != FORM_KEY_AND_VALUE) {
            uint64_t key = take_field(record);
            take_keyed_attribute(module, record, form, key, group);
            if (key < COUNT_OF(kept_names) && kept_names[key])
                array_push(record->arena, &strings,
                           (StringAttribute){text_from(kept_names[key]), TEXT("")});
            continue;
        }
        StringAttribute string = {take_terminated_text(record), TEXT("")};
        if (form == FORM_KEY_AND_VALUE)
            string.value = take_terminated_text(record);
        if (!attributes_absorb_string(&group->function, string))
            array_push(record->arena, &strings, string);
    }
    group->function.strings = strings.items;
    group->function.string_count = strings.count;
    return group;
}

void decode_attribute_groups(BitcodeModule *module, const Bitstream *outer) {
    for (Bitstream record = bitstream_enter(outer); bitstream_next_record(&record);) {
        uint64_t number = take_field(&record);
        if (!module->groups.count)
            module->first_group = number;
        if (number - module->first_group != module->groups.count)
            fail_damaged(&record, "the attribute groups are out of order");
        array_push(record.arena, &module->groups, take_group(module, &record));
    }
}

void decode_attribute_lists(BitcodeModule *module, const Bitstream *outer) {
    for (Bitstream record = bitstream_enter(outer); bitstream_next_record(&record);) {
        AttributeGroupList list = {.function = &no_function_attributes};
        while (fields_left(&record)) {
            uint64_t index = take_field(&record) - module->first_group;
            if (index >= module->groups.count)
                fail_damaged(&record, "an attribute group is not defined");
            const AttributeGroup *group = module->groups.items[index];
            if (group->place == UINT32_MAX)
                list.function = &group->function;
            else if (group->place == 0)
                list.result = group->parameter;
            else
                array_push(record.arena, &list.parameters, group);
        }
        array_push(record.arena, &module->attribute_lists, list);
    }
}

const AttributeGroupList *take_attributes(const BitcodeModule *module, Bitstream *record) {
    static const AttributeGroupList none = {.function = &no_function_attributes};
    uint32_t number = take_field_below(record, module->attribute_lists.count + 1);
    return number ? &module->attribute_lists.items[number - 1] : &none;
}

ParameterAttributes *spread_attributes(const AttributeGroupList *list, uint64_t parameter_count,
                                       Arena *arena) {
    ParameterAttributes *attributes = arena_zeroed(arena, ParameterAttributes, parameter_count);
    array_for_each (group, &list->parameters)
        if ((*group)->place <= parameter_count)
            attributes[(*group)->place - 1] = (*group)->parameter;
    return attributes;
}
