// The statements about features and CPUs, and the tables that they become.
#include <inttypes.h>
#include <stdlib.h>

#include "scan.h"

static const char *const keywords[] = {
    [MEANING_USED] = "feature",        [MEANING_UNUSED] = "unused",
    [MEANING_TUNING] = "tuning",       [MEANING_HONOURED] = "honoured",
    [MEANING_RESERVING] = "reserving", [MEANING_PRESERVING] = "preserving",
    [MEANING_REQUIRED] = "required",   [MEANING_REFUSED] = "refused",
};

static bool takes_bit(FeatureMeaning meaning) {
    return meaning == MEANING_USED || meaning == MEANING_HONOURED;
}

static bool names_register(FeatureMeaning meaning) {
    return meaning == MEANING_RESERVING || meaning == MEANING_PRESERVING;
}

static uint32_t feature_index(Generator *generator, const char *name) {
    uint32_t index = find_name(&generator->features, name);
    if (index == NOT_FOUND)
        reject(generator, "unknown feature '%s'", name);
    return index;
}

FeatureSet feature_named(Generator *generator, const char *name) {
    FeatureSet bit = generator->features.items[feature_index(generator, name)].bit;
    if (!bit)
        reject(generator, "'%s' is declared neither as 'feature' nor as 'honoured'", name);
    return bit;
}

// ---- Reading ----

// Reads words up to the keyword of a clause, or the end.
static Words scan_list(Generator *generator) {
    Words words = {0};
    while (peek(generator)) {
        const char *start = generator->cursor, *word = scan_word(generator);
        if (text_index_in(text_from(word), "implies excludes unless refused warns", ' ') >= 0) {
            generator->cursor = start;
            break;
        }
        if (strlen(word) >= FEATURE_NAME_SIZE)
            reject(generator, "the name '%s' is too long", word);
        array_push(generator->arena, &words, word);
    }
    if (!words.count)
        reject_expecting(generator, "a name");
    return words;
}

static Words scan_clause(Generator *generator, const char *keyword) {
    return accept_keyword(generator, keyword) ? scan_list(generator) : (Words){0};
}

// Reads a statement about features from its start, as far as the end of their names. `common`
// receives what it has said of them so far.
static Words scan_subjects(Generator *generator, FeatureEntry *common) {
    begin_statement(generator, generator->statement);
    while (!accept_keyword(generator, keywords[common->meaning]))
        common->meaning++;
    if (common->meaning == MEANING_REQUIRED || common->meaning == MEANING_REFUSED) {
        if (peek(generator) != '"')
            reject_expecting(generator, "a reason in quotes");
        common->reason = scan_word(generator);
    }
    if (!names_register(common->meaning))
        return scan_list(generator);
    Words one = {0};
    array_push(generator->arena, &one, scan_word(generator));
    return one;
}

// Keeps the array in the order of its names, for binary search.
static void insert_entry(Generator *generator, FeatureEntries *entries, FeatureEntry entry) {
    if (find_name(entries, entry.name) != NOT_FOUND)
        reject(generator, "'%s' is already defined", entry.name);
    FeatureEntry *place = array_add(generator->arena, entries);
    for (; place != entries->items && strcmp(place[-1].name, entry.name) > 0; place--)
        place[0] = place[-1];
    *place = entry;
}

void declare_features(Generator *generator) {
    FeatureEntry entry = {0};
    Words names = scan_subjects(generator, &entry);
    array_for_each (name, &names) {
        if (generator->features.count == MAX_FEATURES)
            reject(generator, "there can be only %d features", MAX_FEATURES);
        if (takes_bit(entry.meaning) && generator->feature_bit_count == 64)
            reject(generator, "only 64 features can be used or honoured");
        entry.name = *name;
        entry.bit = takes_bit(entry.meaning) ? (FeatureSet)1 << generator->feature_bit_count++ : 0;
        insert_entry(generator, &generator->features, entry);
    }
}

static IndexArray feature_indices(Generator *generator, Words names) {
    IndexArray indices = {0};
    array_for_each (name, &names)
        array_push(generator->arena, &indices, feature_index(generator, *name));
    return indices;
}

void read_features(Generator *generator) {
    FeatureEntry common = {0};
    Words names = scan_subjects(generator, &common);
    if (names_register(common.meaning))
        common.reg = register_named(generator, scan_word(generator));
    common.implied = feature_indices(generator, scan_clause(generator, "implies"));
    const char *clause = common.meaning == MEANING_REFUSED ? "unless" : "excludes";
    common.others = feature_indices(generator, scan_clause(generator, clause));
    expect_end(generator);
    array_for_each (name, &names) {
        FeatureEntry *entry = &generator->features.items[feature_index(generator, *name)];
        entry->reg = common.reg;
        entry->implied = common.implied;
        entry->others = common.others;
    }
}

void read_cpus(Generator *generator) {
    Words names = scan_list(generator), implied = scan_clause(generator, "implies");
    FeatureEntry entry = {.meaning = MEANING_USED};
    array_for_each (name, &implied) {
        uint32_t cpu = find_name(&generator->cpus, *name);
        if (cpu == NOT_FOUND || find_name(&generator->features, *name) != NOT_FOUND)
            array_push(generator->arena, &entry.implied, feature_index(generator, *name));
        else
            array_for_each (feature, &generator->cpus.items[cpu].implied)
                array_push(generator->arena, &entry.implied, *feature);
    }
    if (accept_keyword(generator, "refused"))
        entry.meaning = MEANING_REFUSED;
    if (entry.meaning == MEANING_REFUSED || accept_keyword(generator, "warns"))
        entry.reason = scan_word(generator);
    expect_end(generator);
    array_for_each (name, &names) {
        entry.name = *name;
        insert_entry(generator, &generator->cpus, entry);
    }
}

void read_declaration(Generator *generator) {
    bool is_choice = accept_keyword(generator, "first");
    if (!is_choice && !accept_keyword(generator, "each"))
        reject_expecting(generator, "'first' or 'each'");
    const char *directive = scan_word(generator);
    while (peek(generator)) {
        Text argument = text_from(scan_word(generator));
        Text needs = text_take_until(&argument, '=');
        DirectiveEntry entry = {.line = format(generator, "\t%s %.*s\n", directive,
                                               TEXT_ARGUMENTS(argument.length ? argument : needs)),
                                .has_alternative = is_choice && peek(generator)};
        if (strlen(entry.line) >= DIRECTIVE_SIZE)
            reject(generator, "the directive for '%.*s' is too long", TEXT_ARGUMENTS(needs));
        while (needs.length) {
            Text name = text_take_until(&needs, '+');
            array_push(generator->arena, &entry.needs,
                       feature_index(generator, format(generator, "%.*s", TEXT_ARGUMENTS(name))));
        }
        array_push(generator->arena, &generator->directives, entry);
    }
}

void read_trait(Generator *generator) {
    static const char *const names[TRAIT_COUNT] = {
        [TRAIT_STRICT_ALIGNMENT] = "strict_alignment",
        [TRAIT_LONG_CALLS] = "long_calls",
        [TRAIT_SLOW_INDIRECT_JUMPS] = "slow_indirect_jumps",
        [TRAIT_SCALABLE_VECTORS] = "scalable_vectors",
        [TRAIT_COMPRESSED] = "compressed",
        [TRAIT_INEXACT] = "inexact",
        [TRAIT_ASKS_FOR_INEXACT] = "asks_for_inexact",
    };
    const char *name = scan_name(generator);
    Trait trait = 0;
    while (trait < TRAIT_COUNT && !same(name, names[trait]))
        trait++;
    if (trait == TRAIT_COUNT)
        reject(generator, "unknown trait '%s'", name);
    Words features = scan_list(generator);
    array_for_each (feature, &features)
        generator->traits[trait] |= feature_named(generator, *feature);
}

// ---- Writing ----

// What the entries of the tables refer to by offset, so that the tables need no relocations.
typedef struct Pools {
    Generator *generator;
    IndexArray lists;
    Words reasons;
} Pools;

// Marks the features, and all that they imply.
static void mark_implied(const Generator *generator, IndexArray features, bool *marks) {
    array_for_each (feature, &features) {
        if (marks[*feature])
            continue;
        marks[*feature] = true;
        mark_implied(generator, generator->features.items[*feature].implied, marks);
    }
}

static IndexArray all_implied(Generator *generator, IndexArray features) {
    bool marks[MAX_FEATURES] = {0};
    mark_implied(generator, features, marks);
    IndexArray all = {0};
    for (uint32_t i = 0; i < generator->features.count; i++)
        if (marks[i])
            array_push(generator->arena, &all, i);
    return all;
}

// Returns a FeatureList, in C.
static const char *pool_list(Pools *pools, IndexArray list) {
    uint32_t start = pools->lists.count;
    array_for_each (feature, &list)
        array_push(pools->generator->arena, &pools->lists, *feature);
    if (pools->lists.count > UINT16_MAX)
        reject(pools->generator, "the features and CPUs imply too much");
    return format(pools->generator, "{%u, %u}", start, list.count);
}

static uint32_t pool_reason(Pools *pools, const char *reason) {
    if (!reason)
        return 0;
    if (find_name(&pools->reasons, reason) == NOT_FOUND)
        array_push(pools->generator->arena, &pools->reasons, reason);
    return find_name(&pools->reasons, reason) + 1;
}

// `dependents` has a list for each entry, or is NULL.
static void write_entries(Pools *pools, Buffer *out, const char *name, FeatureEntries entries,
                          const IndexArray *dependents) {
    buffer_format(out, "static const FeatureInfo %s[] = {\n", name);
    for (uint32_t i = 0; i < entries.count; i++) {
        const FeatureEntry *entry = &entries.items[i];
        buffer_format(out, "    {\"%s\", 0x%" PRIx64 "U, %u, %u, %u, ", entry->name, entry->bit,
                      entry->meaning, entry->reg, pool_reason(pools, entry->reason));
        buffer_format(out, "%s, ", pool_list(pools, all_implied(pools->generator, entry->implied)));
        buffer_format(out, "%s, ", pool_list(pools, dependents ? dependents[i] : (IndexArray){0}));
        buffer_format(out, "%s},\n", pool_list(pools, entry->others));
    }
    buffer_string(out, "    {.name = \"\"},\n};\n\n");
}

static const IndexArray *find_dependents(Generator *generator) {
    IndexArray *dependents = arena_zeroed(generator->arena, IndexArray, MAX_FEATURES);
    for (uint32_t i = 0; i < generator->features.count; i++) {
        IndexArray implied = all_implied(generator, generator->features.items[i].implied);
        array_for_each (feature, &implied)
            array_push(generator->arena, &dependents[*feature], i);
    }
    return dependents;
}

void write_features(Generator *generator, Buffer *out) {
    Pools pools = {.generator = generator};
    write_entries(&pools, out, "all_features", generator->features, find_dependents(generator));
    write_entries(&pools, out, "all_cpus", generator->cpus, NULL);
    buffer_string(out, "static const FeatureDirective all_directives[] = {\n");
    array_for_each (entry, &generator->directives)
        buffer_format(out, "    {%s, %s, %u},\n", quoted(generator, text_from(entry->line)),
                      pool_list(&pools, entry->needs), entry->has_alternative);
    buffer_string(out, "    {.line = \"\"},\n};\n\nstatic const uint16_t all_feature_lists[] = {");
    for (uint32_t i = 0; i < pools.lists.count; i++)
        buffer_format(out, "%s%u,", i % 20 ? " " : "\n    ", pools.lists.items[i]);
    buffer_string(out, " 0};\n\nstatic const char *const all_reasons[] = {\n    NULL,\n");
    array_for_each (reason, &pools.reasons)
        buffer_format(out, "    %s,\n", quoted(generator, text_from(*reason)));
    buffer_string(out, "};\n\n");
}
