// Questions about attributes.
#include "ir/attributes.h"

bool convention_is_supported(uint64_t number) {
    switch (number) {
    case CONVENTION_C:
    case CONVENTION_FAST ... CONVENTION_GHC:
    case CONVENTION_ANYREG ... CONVENTION_TAIL:
    case CONVENTION_SWIFT_TAIL:
    case CONVENTION_PRESERVE_NONE:
    case CONVENTION_STDCALL:
    case CONVENTION_FASTCALL:
    case CONVENTION_AAPCS:
    case CONVENTION_AAPCS_VFP:
    case CONVENTION_THISCALL:
    case CONVENTION_SYSV64 ... CONVENTION_VECTORCALL:
    case CONVENTION_INTERRUPT:
    case CONVENTION_VECTOR_PCS:
    case CONVENTION_SCALABLE_PCS:
    case CONVENTION_GRAAL: return true;
    default: return false;
    }
}

static FramePointerUse frame_pointer_use(Text value) {
    int index = text_index_in(value, FRAME_POINTER_NAMES, '|');
    return index < 0 ? FRAME_POINTER_ALL : (FramePointerUse)index;
}

bool attributes_absorb_string(FunctionAttributes *attributes, StringAttribute string) {
    if (text_is(string.key, "dontcall-error") || text_is(string.key, "dontcall-warn"))
        attributes->flags |= FUNCTION_NOT_TO_BE_CALLED;
    else if (text_is(string.key, "warn-stack-size"))
        attributes->flags |= FUNCTION_LIMITS_FRAME;
    else if (text_is(string.key, "no-jump-tables") && text_is(string.value, "true"))
        attributes->flags |= FUNCTION_NO_JUMP_TABLES;
    else if (text_is(string.key, "no_callee_saved_registers"))
        attributes->flags |= FUNCTION_SAVES_NO_REGISTERS;
    else if (text_is(string.key, "no_caller_saved_registers"))
        attributes->flags |= FUNCTION_SAVES_ALL_REGISTERS;

    if (text_is(string.key, "target-cpu")) // its bytes are NULL only if there is no such attribute
        attributes->cpu = string.value.length ? string.value : TEXT("");
    else if (text_is(string.key, "target-features"))
        attributes->features = string.value;
    else if (text_is(string.key, "frame-pointer"))
        attributes->frame_pointer = frame_pointer_use(string.value);
    else
        return false;
    return true;
}

void attributes_absorb_effects(FunctionAttributes *attributes, unsigned on_arguments,
                               unsigned on_others) {
    if (!((on_arguments | on_others) & EFFECT_WRITES))
        attributes->flags |= FUNCTION_WRITES_NO_MEMORY;
    if (!((on_arguments | on_others) & EFFECT_READS))
        attributes->hints |= HINT_READS_NO_MEMORY;
    if (!on_others)
        attributes->hints |= HINT_ONLY_ARGUMENT_MEMORY;
}

// If a key occurs more than once, its last value counts.
const Text *attributes_find(const FunctionAttributes *attributes, const char *key) {
    Text wanted = text_from(key);
    for (uint32_t i = attributes->string_count; i-- > 0;)
        if (text_equal(attributes->strings[i].key, wanted))
            return &attributes->strings[i].value;
    return NULL;
}

uint32_t attributes_number(const FunctionAttributes *attributes, const char *key, uint32_t absent) {
    const Text *digits = attributes_find(attributes, key);
    if (!digits)
        return absent;
    uint64_t number = 0;
    for (uint32_t i = 0; i < digits->length; i++) {
        if (digits->bytes[i] < '0' || digits->bytes[i] > '9')
            return absent;
        number = MIN(number * 10 + (unsigned)(digits->bytes[i] - '0'), UINT32_MAX);
    }
    return (uint32_t)number;
}

const char *parameter_attributes_fault(const ParameterAttributes *attributes, const Type *type) {
    const unsigned extensions = PARAMETER_ZERO_EXTEND | PARAMETER_SIGN_EXTEND;
    const unsigned addresses = PARAMETER_BY_VALUE | PARAMETER_STRUCT_RETURN | PARAMETER_SWIFT_ERROR;
    unsigned flags = attributes->flags;
    if ((flags & extensions) == extensions)
        return "'zeroext' and 'signext' exclude each other";
    if ((flags & extensions) && type_scalar(type)->kind != TYPE_INTEGER)
        return "'zeroext' and 'signext' apply only to integers";
    if (count_ones(flags & addresses) > 1)
        return "'byval', 'sret' and 'swifterror' exclude each other";
    if ((flags & addresses) && type->kind != TYPE_POINTER)
        return "'byval', 'sret' and 'swifterror' apply only to pointers";
    if ((flags & PARAMETER_BY_VALUE) && !(attributes->type && attributes->type->is_sized))
        return "'byval' needs a type that has a size, as in byval(i32)";
    if ((flags & PARAMETER_BY_VALUE) && attributes->type->size > INT32_MAX)
        return "passing 2 GiB or more 'byval' is not supported";
    return NULL;
}
