// The statements that say what a processor can do: feature, cpu and type.
#include <stdlib.h>

#include "scan.h"

enum { MAX_FEATURES = 64, MAX_TYPES = 63 };

FeatureSet feature_named(Generator *generator, const char *name) {
    uint32_t index = find_name(&generator->features, name);
    if (index == NOT_FOUND)
        reject(generator, "unknown feature '%s'", name);
    return (FeatureSet)1 << index;
}

void declare_feature(Generator *generator) {
    const char *name = scan_word(generator);
    if (find_name(&generator->features, name) != NOT_FOUND)
        reject(generator, "the feature '%s' is already defined", name);
    if (generator->features.count == MAX_FEATURES)
        reject(generator, "there can be only %d features", MAX_FEATURES);
    array_push(generator->arena, &generator->features,
               (FeatureInfo){name, (FeatureSet)1 << generator->features.count});
}

// Reads features and CPUs to the end of the statement, and returns all that they imply.
static FeatureSet read_implied(Generator *generator) {
    FeatureSet implied = 0;
    while (peek(generator)) {
        const char *name = scan_word(generator);
        uint32_t cpu = find_name(&generator->cpus, name);
        if (cpu != NOT_FOUND && find_name(&generator->features, name) == NOT_FOUND)
            implied |= generator->cpus.items[cpu].implied;
        else
            implied |=
                generator->features.items[floor_log2(feature_named(generator, name))].implied;
    }
    return implied;
}

void read_feature(Generator *generator) {
    FeatureSet feature = feature_named(generator, scan_word(generator));
    if (!accept_keyword(generator, "implies"))
        expect_end(generator);
    FeatureSet implied = read_implied(generator);
    array_for_each (other, &generator->features)
        if (other->implied & feature)
            other->implied |= implied;
}

void read_cpu(Generator *generator) {
    const char *name = scan_word(generator);
    if (find_name(&generator->cpus, name) != NOT_FOUND)
        reject(generator, "the CPU '%s' is already defined", name);
    array_push(generator->arena, &generator->cpus, (FeatureInfo){name, read_implied(generator)});
}

ValueType value_type_from(Generator *generator, const char *name) {
    static const char *const prefixes[] = {[KIND_INTEGER] = "i",
                                           [KIND_FLOAT] = "f",
                                           [KIND_BFLOAT] = "bf",
                                           [KIND_DOUBLE_DOUBLE] = "dd"};
    char *element = format(generator, "%s", name);
    unsigned long lanes = *element == 'v' ? strtoul(element + 1, &element, 10) : 0;
    for (unsigned kind = KIND_INTEGER; kind < COUNT_OF(prefixes); kind++)
        if (text_starts_with(text_from(element), prefixes[kind]))
            return VALUE_TYPE(
                kind, bounded_number(generator, element + strlen(prefixes[kind]), 1, UINT16_MAX),
                lanes);
    reject(generator, "'%s' is not a type", name);
}

void read_type(Generator *generator) {
    TypeEntry entry = {.name = scan_name(generator)};
    if (generator->types.count == MAX_TYPES)
        reject(generator, "there can be only %d legal types", MAX_TYPES);
    entry.legal.type = value_type_from(generator, entry.name);
    entry.legal.class_id = class_named(generator, scan_name(generator));
    while (accept(generator, "+"))
        entry.legal.needs |= feature_named(generator, scan_word(generator));
    expect_end(generator);
    array_push(generator->arena, &generator->types, entry);
}

TypeSet type_named(Generator *generator, const char *name) {
    uint32_t index = find_name(&generator->types, name);
    if (index == NOT_FOUND)
        reject(generator, "'%s' is not a legal type", name);
    return (TypeSet)1 << index;
}
