// Finding an intrinsic by its name, and matching a function type against its signature.
#include "ir/intrinsic.h"

// The strings are arrays and not pointers, so that the table needs no relocations at start-up.
typedef struct IntrinsicEntry {
    uint8_t length;
    char name[47];
    char signature[16];
} IntrinsicEntry;

static const IntrinsicEntry entries[INTRINSIC_COUNT] = {
#define INTRINSIC(enumerator, name, signature, lowering) \
    [INTRINSIC_##enumerator] = {sizeof(name) - 1, name, signature},
#include "ir/intrinsics.def"
#undef INTRINSIC
};

// The prefixes that older versions of LLVM give some intrinsics, and the current prefix for each.
static const struct {
    char old[40], current[32];
} renamings[] = {
    {"experimental.vector.reduce.v2.", "vector.reduce."},
    {"experimental.vector.", "vector."},
    {"experimental.stepvector", "stepvector"},
    {"flt.rounds", "get.rounding"},
    {"invariant.group.barrier", "launder.invariant.group"},
    {"dbg.addr", "dbg.declare"},
};

const char *intrinsic_name(Intrinsic intrinsic) {
    return entries[intrinsic].name;
}

static Text text_after(Text text, size_t length) {
    return (Text){text.bytes + length, text.length - (uint32_t)length};
}

// Whether what follows a known name is a type suffix, such as ".v4i32", or nothing. If it is not,
// the whole is a longer name that the table lacks.
static bool is_type_suffix(Text suffix) {
    static const char words[][8] = {".nxv", ".bf16", ".ppcf", ".s_", ".sl_", ".isVoid", ".void"};
    if (suffix.length >= 3 && suffix.bytes[0] == '.' && strchr("abfipv", suffix.bytes[1]) &&
        suffix.bytes[2] >= '0' && suffix.bytes[2] <= '9')
        return true;
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (text_starts_with(suffix, words[i]))
            return true;
    // Some front ends spell a type in a suffix as the IR does, such as ".double", which LLVM
    // accepts.
    text_take_until(&suffix, '.');
    return !suffix.length || text_index_in(text_take_until(&suffix, '.'),
                                           "half bfloat float double fp128 x86_fp80 ptr", ' ') >= 0;
}

// The entry that is named by `start` followed by `rest` without its suffixes.
static Intrinsic find_entry(Text start, Text rest) {
    for (Intrinsic intrinsic = INTRINSIC_UNKNOWN + 1; intrinsic < INTRINSIC_COUNT; intrinsic++) {
        const IntrinsicEntry *entry = &entries[intrinsic];
        uint32_t length = entry->length - start.length;
        if (length > rest.length || (length < rest.length && rest.bytes[length] != '.'))
            continue;
        if (memcmp(entry->name + start.length, rest.bytes, length) == 0 &&
            memcmp(entry->name, start.bytes, start.length) == 0 &&
            is_type_suffix(text_after(rest, length)))
            return intrinsic;
    }
    return INTRINSIC_UNKNOWN;
}

Intrinsic intrinsic_find(Text name) {
    if (!text_starts_with(name, "llvm."))
        return INTRINSIC_NONE;
    name = text_after(name, strlen("llvm."));
    Intrinsic intrinsic = find_entry(TEXT(""), name);
    for (size_t i = 0; i < COUNT_OF(renamings) && intrinsic == INTRINSIC_UNKNOWN; i++)
        if (text_starts_with(name, renamings[i].old))
            intrinsic = find_entry(text_from(renamings[i].current),
                                   text_after(name, strlen(renamings[i].old)));
    return intrinsic;
}

// Signatures. The language is described at the top of intrinsics.def.

enum { MOST_LETTERS = sizeof entries[0].signature };

// The letters of a signature, each with the type that stands in its place.
typedef struct Pairing {
    char letters[MOST_LETTERS];
    const Type *types[MOST_LETTERS];
    unsigned count;
} Pairing;

static void pair(Pairing *pairing, char letter, const Type *type) {
    pairing->letters[pairing->count] = letter;
    pairing->types[pairing->count++] = type;
}

// Pairs each letter of a signature with the result, field or parameter of the function type that it
// describes. Returns false if their numbers differ.
static bool pair_signature(Pairing *pairing, const char *letter, const Type *function) {
    const Type *result = function->element;
    if (*letter == '{') {
        uint64_t field_count = strcspn(++letter, "}");
        if (result->kind != TYPE_STRUCT || result->count != field_count)
            return false;
        for (uint64_t i = 0; i < field_count; i++)
            pair(pairing, *letter++, result->members[i]);
    } else {
        pair(pairing, *letter, result);
    }
    uint64_t parameter = 0;
    for (letter += 2; *letter && *letter != '*'; letter++) {
        if (*letter == '#')
            continue;
        if (parameter == function->count)
            return false;
        pair(pairing, *letter, function->members[parameter++]);
    }
    return *letter == '*' || (parameter == function->count && !function->is_variadic);
}

// A capital letter stands for the *subject*: the overloaded type that other letters refer to.
static bool is_subject(char letter) {
    return letter >= 'A' && letter <= 'Z';
}

static bool fits_subject(char letter, const Type *type) {
    const Type *scalar = type_scalar(type);
    bool is_vector = type->kind == TYPE_VECTOR;
    switch (letter) {
    case 'N': return type->kind == TYPE_INTEGER;
    case 'I': return scalar->kind == TYPE_INTEGER;
    case 'J': return is_vector && scalar->kind == TYPE_INTEGER;
    case 'P': return scalar->kind == TYPE_POINTER;
    case 'A': return is_vector && scalar->kind == TYPE_POINTER;
    case 'F': return type_is_floating(scalar);
    case 'G': return is_vector && type_is_floating(scalar);
    case 'M': return is_vector && type_is_integer(scalar, 1);
    case 'V': return is_vector;
    default: return type->is_sized;
    }
}

static bool follows_subject(char letter, const Type *type, const Type *subject) {
    const Type *scalar = type_scalar(type);
    bool has_same_element = type->kind == TYPE_VECTOR && scalar == type_scalar(subject);
    switch (letter) {
    case 'k': return type_same_shape(type, subject) && type_is_integer(scalar, 1);
    case 'i': return type_same_shape(type, subject) && scalar->kind == TYPE_INTEGER;
    case 'a': return type_same_shape(type, subject) && scalar->kind == TYPE_POINTER;
    case 'f': return type_same_shape(type, subject) && type_is_floating(scalar);
    case 'e': return type == type_scalar(subject);
    case 'u': return has_same_element;
    default:
        if (is_subject(letter))
            return type == subject && fits_subject(letter, type);
        return has_same_element && type->is_scalable == subject->is_scalable &&
               type->count == subject->count * (uint64_t)(letter - '0');
    }
}

static bool fits_letter(char letter, const Type *type, const Type *subject) {
    switch (letter) {
    case 'v': return type->kind == TYPE_VOID;
    case 'b': return type_is_integer(type, 1);
    case 'c': return type_is_integer(type, 8);
    case 'h': return type_is_integer(type, 16);
    case 'w': return type_is_integer(type, 32);
    case 'q': return type_is_integer(type, 64);
    case 'n': return type->kind == TYPE_INTEGER;
    case 'd': return type->kind == TYPE_DOUBLE;
    case 'p': return type->kind == TYPE_POINTER;
    case 'm': return type->kind == TYPE_METADATA;
    case 't': return type->kind == TYPE_TOKEN;
    case 'j': return fits_subject('J', type);
    case 'g': return fits_subject('G', type);
    case '?': return true;
    default: return subject && follows_subject(letter, type, subject);
    }
}

bool intrinsic_has_type(Intrinsic intrinsic, const Type *function_type) {
    Pairing pairing;
    pairing.count = 0;
    if (!pair_signature(&pairing, entries[intrinsic].signature, function_type))
        return false;
    const Type *subject = NULL;
    for (unsigned i = 0; i < pairing.count && !subject; i++)
        if (is_subject(pairing.letters[i]))
            subject = pairing.types[i];
    for (unsigned i = 0; i < pairing.count; i++)
        if (!fits_letter(pairing.letters[i], pairing.types[i], subject))
            return false;
    return true;
}

uint32_t intrinsic_literal_arguments(Intrinsic intrinsic) {
    uint32_t literals = 0;
    unsigned argument = 0;
    for (const char *letter = entries[intrinsic].signature; *letter; letter++) {
        if (*letter == '#')
            literals |= 1U << argument;
        else
            argument = *letter == ':' ? 0 : argument + 1;
    }
    return literals;
}
