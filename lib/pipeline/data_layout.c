// Comparing a module's "target datalayout" with the target's. Only what decides the size or the
// place of something in memory counts; preferred alignments, native widths and mangling do not.
#include "pipeline/data_layout.h"

#include "read/reader.h"
#include "target/targets.h"

// What a layout says of one kind of type, with what the LangRef has it say by default. In bits.
typedef struct Rule {
    const char *key, *subject;
    uint32_t alignment;
} Rule;

enum { RULE_I64, RULE_I128 };

// An alignment of 0 is that of the next narrower integer.
static const Rule default_rules[] = {
    [RULE_I64] = {"i64", "i64", 32},
    [RULE_I128] = {"i128", "i128", 0},
    {"i1", "i1", 8},
    {"i8", "i8", 8},
    {"i16", "i16", 16},
    {"i32", "i32", 32},
    {"f16", "half", 16},
    {"f32", "float", 32},
    {"f64", "double", 64},
    {"f80", "x86_fp80", 128},
    {"f128", "fp128", 128},
    {"v64", "a 64-bit vector", 64},
    {"v128", "a 128-bit vector", 128},
    {"v256", "a 256-bit vector", 256},
    {"v512", "a 512-bit vector", 512},
    {"a", "a struct", 8},
    {"p", "a pointer", 64},
};

typedef struct Rules {
    uint32_t alignments[COUNT_OF(default_rules)];
    uint32_t pointer_bits, index_bits;
    bool is_big_endian;
} Rules;

// Of the fields that colons part. 0 if there is none left.
static uint32_t take_number(Text *fields) {
    Text digits = text_take_until(fields, ':');
    uint32_t number = 0;
    for (uint32_t i = 0; i < digits.length; i++)
        number = number * 10 + (uint32_t)(digits.bytes[i] - '0');
    return number;
}

static void apply_item(Rules *rules, Text item) {
    Text key = text_take_until(&item, ':');
    if (text_is(key, "p0") || text_is(key, "a0"))
        key.length--;
    rules->is_big_endian |= text_is(key, "E");
    if (text_is(key, "p"))
        rules->pointer_bits = take_number(&item);
    uint32_t alignment = take_number(&item);
    for (size_t i = 0; i < COUNT_OF(default_rules); i++)
        if (text_is(key, default_rules[i].key))
            rules->alignments[i] = MAX(alignment, 8);
    take_number(&item); // the preferred alignment
    if (text_is(key, "p"))
        rules->index_bits = item.length ? take_number(&item) : rules->pointer_bits;
}

static Rules parse_rules(Text layout) {
    Rules rules = {.pointer_bits = 64, .index_bits = 64};
    for (size_t i = 0; i < COUNT_OF(default_rules); i++)
        rules.alignments[i] = default_rules[i].alignment;
    while (layout.length)
        apply_item(&rules, text_take_until(&layout, '-'));
    if (!rules.alignments[RULE_I128])
        rules.alignments[RULE_I128] = rules.alignments[RULE_I64];
    return rules;
}

// The end of a sentence about the first difference, or an empty text. An i128 may be aligned as an
// i64 is, which is how LLVM had it on some targets until version 18 or 20.
static Text find_difference(const Rules *rules, const Rules *own, Arena *arena) {
    if (rules->is_big_endian)
        return TEXT("the byte order");
    if (rules->pointer_bits != own->pointer_bits || rules->index_bits != own->index_bits)
        return TEXT("the size of a pointer");
    Buffer words = {.arena = arena};
    for (size_t i = 0; i < COUNT_OF(default_rules) && !words.length; i++)
        if (rules->alignments[i] != own->alignments[i] &&
            (i != RULE_I128 || rules->alignments[i] != own->alignments[RULE_I64]))
            buffer_format(&words, "the alignment of %s", default_rules[i].subject);
    return buffer_contents(&words);
}

// Whether an option has chosen a target that the module does not say it is for. Its layout is then
// overridden along with its triple.
static bool is_retargeted(const Compilation *compilation, Text triple) {
    return (compilation->options->triple || compilation->options->architecture) &&
           (is_for_another_target(triple, compilation->target) ||
            !triple_names_system(triple, compilation->target->platform->system));
}

const DataLayout *choose_data_layout(const Compilation *compilation, Text triple, Text input,
                                     const iselc_job *job, Arena *arena) {
    const Target *target = compilation->target;
    Location location = NO_LOCATION;
    Text text = read_data_layout(input, &location, arena);
    if (!text.length || text_is(text, target->abi->layout.text))
        return &target->abi->layout;
    Rules rules = parse_rules(text), own = parse_rules(text_from(target->abi->layout.text));
    Text difference = find_difference(&rules, &own, arena);
    if (difference.length && !is_retargeted(compilation, triple))
        fail_at(arena->failure, location,
                "this data layout is not supported: it differs in %.*s from that of %s, \"%s\"",
                TEXT_ARGUMENTS(difference), target->name, target->abi->layout.text);
    if (difference.length) {
        client_warn(job, location,
                    "the module's data layout contradicts that of %s, \"%s\", which is used: they "
                    "differ in %.*s",
                    target->name, target->abi->layout.text, TEXT_ARGUMENTS(difference));
        return &target->abi->layout;
    }
    // The text is asked which address spaces have narrower pointers, and either may say so.
    Buffer both = {.arena = arena};
    buffer_format(&both, "%s-%.*s", target->abi->layout.text, TEXT_ARGUMENTS(text));
    DataLayout *layout = arena_copy(arena, DataLayout, &target->abi->layout, 1);
    layout->text = buffer_terminated(&both);
    if (!is_for_another_target(triple, target))
        layout->largest_integer_alignment = (uint8_t)(rules.alignments[RULE_I128] / 8);
    return layout;
}
