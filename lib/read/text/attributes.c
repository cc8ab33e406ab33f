// Calling conventions, alignments, and the attributes of parameters and functions.
#include "read/text/parser.h"

// `cc 10` or `cc10`, whose number must be that of a convention with a name.
static Convention parse_numbered_convention(Lexer *lexer) {
    Location location = lexer_location(lexer);
    advance(lexer, lexer->at + strlen("cc"));
    uint64_t number = expect_number(lexer);
    if (!convention_is_supported(number))
        lexer_fail_at(lexer, location, "this calling convention is not supported");
    return (Convention)number;
}

Convention parse_convention(Lexer *lexer) {
    const char *at = lexer->at;
    if (UNLIKELY(at[0] == 'c' && at[1] == 'c' && (is_digit(at[2]) || !byte_is(at[2], BYTE_NAME))))
        return parse_numbered_convention(lexer);
    int32_t convention = accept_keyword(lexer, KEYWORDS_CONVENTION);
    if (convention == WORD_FOREIGN_CONVENTION) {
        lexer->at = at;
        lexer_fail(lexer, "the calling convention '%.*s' is not supported",
                   TEXT_ARGUMENTS(peek_any_word(lexer)));
    }
    return convention == NO_KEYWORD ? CONVENTION_C : (Convention)convention;
}

// Written `align 8`, `align(8)` or, in a group, `align=8`.
static ALWAYS_INLINE uint64_t parse_alignment(Lexer *lexer) {
    bool is_bracketed =
        UNLIKELY(!is_digit(peek(lexer))) && !accept(lexer, '=') && accept(lexer, '(');
    Location location = lexer_location(lexer);
    uint64_t alignment = expect_number(lexer);
    if (UNLIKELY(!is_power_of_two(alignment)))
        lexer_fail_at(lexer, location, "an alignment must be a power of two");
    if (is_bracketed)
        expect(lexer, ')');
    return alignment;
}

uint32_t parse_claimed_alignment(Lexer *lexer) {
    uint64_t alignment = parse_alignment(lexer);
    return (uint32_t)MIN(alignment, LARGEST_ALIGNMENT);
}

static uint32_t parse_alignment_up_to(Lexer *lexer, uint32_t limit) {
    Location location = lexer_location(lexer);
    uint64_t alignment = parse_alignment(lexer);
    if (alignment > limit)
        lexer_fail_at(lexer, location, "alignments above %u are not supported here", limit);
    return (uint32_t)alignment;
}

uint32_t parse_storage_alignment(Lexer *lexer) {
    return parse_alignment_up_to(lexer, LARGEST_ALIGNMENT);
}

static _Noreturn void fail_windows_argument(const Lexer *lexer, Location location) {
    lexer_fail_at(lexer, location,
                  "'inalloca' and 'preallocated' belong to 32-bit Windows, which is not supported");
}

// What follows `captures`. Only `(none)` is a promise that iselc has a flag for.
static uint16_t parse_captures(Lexer *lexer) {
    static const char none[] = "(none)";
    if (memcmp(lexer->at, none, strlen(none)) == 0) {
        advance(lexer, lexer->at + strlen(none));
        return PARAMETER_NO_CAPTURE;
    }
    if (peek(lexer) == '(')
        skip_brackets(lexer);
    return 0;
}

// Reads attributes for as long as there are any. A string attribute, and a keyword whose value is
// 0, have no bearing on code and are skipped.
void add_parameter_attributes(Parser *parser, ParameterAttributes *attributes) {
    Lexer *lexer = &parser->lexer;
    for (;;) {
        Location location = lexer_location(lexer);
        int32_t word = accept_keyword(lexer, KEYWORDS_PARAMETER);
        if (word == NO_KEYWORD) {
            if (LIKELY(peek(lexer) != '"'))
                return;
            expect_string(lexer);
            if (accept(lexer, '='))
                expect_string(lexer);
        } else if (word == 0) {
            if (peek(lexer) == '(')
                skip_brackets(lexer);
        } else if (word == WORD_CAPTURES) {
            attributes->flags |= parse_captures(lexer);
        } else if (word == WORD_ALIGN) {
            attributes->alignment = parse_claimed_alignment(lexer);
        } else if (word == WORD_ALIGN_STACK) {
            attributes->stack_alignment =
                (uint16_t)parse_alignment_up_to(lexer, LARGEST_STACK_ALIGNMENT);
        } else if (word == WORD_WINDOWS_ARGUMENT) {
            fail_windows_argument(lexer, location);
        } else {
            attributes->flags |= word == WORD_ELEMENT_TYPE ? 0 : (uint16_t)word;
            if (accept(lexer, '(')) {
                attributes->type = parse_type(parser);
                expect(lexer, ')');
            }
        }
    }
}

// ---- Function attributes ----

typedef struct AttributeList {
    AttributeSet set;
    ARRAY(StringAttribute) strings;
} AttributeList;

static void parse_string_attribute(Lexer *lexer, AttributeList *list) {
    StringAttribute string = {expect_string(lexer), TEXT("")};
    if (accept(lexer, '='))
        string.value = expect_string(lexer);
    if (!attributes_absorb_string(&list->set.attributes, string))
        array_push(lexer->arena, &list->strings, string);
}

static unsigned parse_memory_effect(Lexer *lexer) {
    if (accept_word(lexer, "readwrite"))
        return EFFECT_READS | EFFECT_WRITES;
    if (accept_word(lexer, "read"))
        return EFFECT_READS;
    if (accept_word(lexer, "write"))
        return EFFECT_WRITES;
    if (!accept_word(lexer, "none"))
        fail_expected(lexer, "none, read, write or readwrite");
    return 0;
}

// What follows `memory`, as in `(read, argmem: readwrite)`. An effect with no label is on all the
// memory that is not named, which always includes some that is not the arguments'.
static void parse_memory_effects(Lexer *lexer, FunctionAttributes *attributes) {
    unsigned on_arguments = 0, on_others = 0;
    expect(lexer, '(');
    do {
        Name place = {0};
        accept_label(lexer, &place);
        if (text_is((Text){place.bytes, place.length}, "argmem"))
            on_arguments |= parse_memory_effect(lexer);
        else
            on_others |= parse_memory_effect(lexer);
    } while (accept(lexer, ','));
    expect(lexer, ')');
    attributes_absorb_effects(attributes, on_arguments, on_others);
}

static uint32_t parse_least_vscale(Lexer *lexer) {
    expect(lexer, '(');
    uint32_t least = parse_alignment_up_to(lexer, MAX_VECTOR_LANES);
    if (accept(lexer, ','))
        expect_number(lexer);
    expect(lexer, ')');
    return least;
}

// Keeps the keyword that starts at `location` among the string attributes, with an empty value.
static void keep_by_name(const Lexer *lexer, Location location, AttributeList *list) {
    const char *start = lexer->start + location;
    Text word = {start, (uint32_t)(skip_name(start) - start)};
    array_push(lexer->arena, &list->strings, (StringAttribute){word, TEXT("")});
}

// Returns false if no attribute is at the cursor.
static bool parse_function_attribute(Lexer *lexer, AttributeList *list) {
    FunctionAttributes *attributes = &list->set.attributes;
    Location location = lexer_location(lexer);
    if (peek(lexer) == '"') {
        parse_string_attribute(lexer, list);
        return true;
    }
    int32_t word = accept_keyword(lexer, KEYWORDS_FUNCTION);
    switch (word) {
    case NO_KEYWORD: return false;
    case WORD_ALIGN: list->set.alignment = parse_storage_alignment(lexer); break;
    case WORD_ALIGN_STACK:
        attributes->stack_alignment = parse_alignment_up_to(lexer, LARGEST_STACK_ALIGNMENT);
        break;
    case WORD_WINDOWS_ARGUMENT: fail_windows_argument(lexer, location);
    case WORD_MEMORY: parse_memory_effects(lexer, attributes); break;
    case WORD_READ_NONE: attributes_absorb_effects(attributes, 0, 0); break;
    case WORD_NO_DUPLICATE:
        attributes->flags |= FUNCTION_STAYS_APART;
        attributes->hints |= HINT_NO_DUPLICATE;
        break;
    case WORD_KEPT_BY_NAME: keep_by_name(lexer, location, list); break;
    case WORD_VSCALE_RANGE: attributes->least_vscale = parse_least_vscale(lexer); break;
    default:
        if (word & WORD_HINT)
            attributes->hints |= (uint32_t)(word & ~WORD_HINT);
        else
            attributes->flags |= (uint32_t)word;
        if (peek(lexer) == '(')
            skip_brackets(lexer);
    }
    return true;
}

static void merge_group(AttributeList *list, const AttributeSet *group, Arena *arena) {
    FunctionAttributes *into = &list->set.attributes;
    const FunctionAttributes *from = &group->attributes;
    list->set.alignment = MAX(list->set.alignment, group->alignment);
    into->flags |= from->flags;
    into->hints |= from->hints;
    into->frame_pointer = MAX(into->frame_pointer, from->frame_pointer);
    into->stack_alignment = MAX(into->stack_alignment, from->stack_alignment);
    into->least_vscale = MAX(into->least_vscale, from->least_vscale);
    into->cpu = from->cpu.bytes ? from->cpu : into->cpu;
    into->features = from->features.length ? from->features : into->features;
    if (!list->strings.count) { // share the group's array; with no spare capacity, a push copies it
        list->strings.items = (StringAttribute *)from->strings;
        list->strings.count = list->strings.capacity = from->string_count;
        return;
    }
    for (uint32_t i = 0; i < from->string_count; i++)
        array_push(arena, &list->strings, from->strings[i]);
}

static AttributeSet finish_list(AttributeList *list) {
    list->set.attributes.strings = list->strings.items;
    list->set.attributes.string_count = list->strings.count;
    return list->set;
}

static const AttributeSet no_attributes = {0};

static bool starts_group(const Lexer *lexer) {
    return peek(lexer) == '#' && is_digit(lexer->at[1]);
}

static AttributeSet *use_group(TextModule *reader, Name name) {
    Arena *arena = reader->lexer.arena;
    uint32_t *meaning = name_table_entry(&reader->group_names, name);
    if (!*meaning) {
        array_push(arena, &reader->groups, arena_zeroed(arena, AttributeSet, 1));
        *meaning = reader->groups.count;
    }
    return reader->groups.items[*meaning - 1];
}

static const AttributeSet *take_group(Parser *parser) {
    Name name = take_name(&parser->lexer);
    if (parser->top_level)
        return use_group(parser->top_level, name);
    uint32_t meaning = name_table_find(&parser->module->group_names, name);
    return meaning ? parser->module->groups.items[meaning - 1] : &no_attributes;
}

// The usual case, one group and nothing else, returns the group itself. Anything more is merged
// into a new set.
const AttributeSet *parse_function_attributes(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    const AttributeSet *first = starts_group(lexer) ? take_group(parser) : &no_attributes;
    if (!keyword_may_start(lexer->keywords, KEYWORDS_FUNCTION, lexer->at) && peek(lexer) != '"' &&
        !starts_group(lexer))
        return first;
    const char *start = lexer->at;
    AttributeList list = {.set.is_merged = true};
    merge_group(&list, first, lexer->arena);
    do {
        while (starts_group(lexer))
            merge_group(&list, take_group(parser), lexer->arena);
    } while (parse_function_attribute(lexer, &list));
    AttributeSet set = finish_list(&list);
    return lexer->at == start ? first : arena_copy(lexer->arena, AttributeSet, &set, 1);
}

// Within a group, a word that is unknown can be nothing but an attribute of a newer LLVM.
static void skip_unknown_attribute(Lexer *lexer, Module *module) {
    Text word = peek_any_word(lexer);
    if (!word.length)
        fail_expected(lexer, "an attribute or '}'");
    note_unknown_attribute(module, word, lexer_location(lexer), lexer->arena);
    advance(lexer, word.bytes + word.length);
    if (peek(lexer) == '(')
        skip_brackets(lexer);
    else if (accept(lexer, '='))
        expect_number(lexer);
}

void parse_attribute_group(Parser *parser) {
    Lexer *lexer = &parser->lexer;
    AttributeList list = {0};
    NameUse use = expect_name(lexer, '#', "the group's number, such as #0");
    AttributeSet *group = use_group(parser->top_level, use.name);
    merge_group(&list, group, lexer->arena);
    expect(lexer, '=');
    expect(lexer, '{');
    while (!accept(lexer, '}'))
        if (!parse_function_attribute(lexer, &list))
            skip_unknown_attribute(lexer, &parser->top_level->module);
    *group = finish_list(&list);
}
