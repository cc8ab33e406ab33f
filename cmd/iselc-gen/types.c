// The statements that say what a processor's registers can hold: type and available.
#include <stdlib.h>

#include "scan.h"

enum { MAX_TYPES = 63 };

ValueType value_type_from(Generator *generator, const char *name) {
    static const char *const prefixes[] = {
        [KIND_INTEGER] = "i", [KIND_FLOAT] = "f", [KIND_OTHER_FLOAT] = "bf"};
    if (text_starts_with(text_from(name), "nxv"))
        return value_type_from(generator, name + strlen("nx")) | VT_SCALABLE;
    if (same(name, "dd128"))
        return VT_DOUBLE_DOUBLE;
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

void read_available(Generator *generator) {
    OptionalRegisters entry = {0};
    while (peek(generator)) {
        if (accept(generator, "+"))
            entry.needs |= feature_named(generator, scan_word(generator));
        else
            entry.units = units_union(entry.units, units_named(generator, scan_word(generator)));
    }
    if (!entry.needs)
        reject_expecting(generator, "a feature");
    array_push(generator->arena, &generator->optional_registers, entry);
}
