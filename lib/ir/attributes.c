// Questions about attributes.
#include "ir/attributes.h"

// The last of several with one key counts.
const Text *attributes_find(const FunctionAttributes *attributes, const char *key) {
    Text wanted = text_from(key);
    for (uint32_t i = attributes->string_count; i-- > 0;)
        if (text_equal(attributes->strings[i].key, wanted))
            return &attributes->strings[i].value;
    return NULL;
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
