// The statements that describe registers: views, register, class and set.
#include "scan.h"

enum { MAX_REGISTERS = 256, MAX_CLASSES = 32 };

unsigned register_named(Generator *generator, const char *name) {
    uint32_t reg = find_name(&generator->registers, name);
    if (reg == NOT_FOUND || reg == NO_REGISTER)
        reject(generator, "unknown register '%s'", name);
    return reg;
}

ClassId class_named(Generator *generator, const char *name) {
    uint32_t class_id = find_name(&generator->classes, name);
    if (class_id == NOT_FOUND)
        reject(generator, "unknown class '%s'", name);
    return (ClassId)class_id;
}

bool class_has_register(const ClassEntry *class_entry, unsigned reg) {
    array_for_each (member, &class_entry->order)
        if (*member == reg)
            return true;
    return false;
}

bool class_includes(const ClassEntry *outer, const ClassEntry *inner) {
    array_for_each (member, &inner->order)
        if (!class_has_register(outer, *member))
            return false;
    return inner->order.count > 0 || outer->order.count == 0;
}

// Of a register, a range or a class.
static IndexArray registers_named(Generator *generator, const char *name) {
    uint32_t class_id = find_name(&generator->classes, name);
    if (class_id != NOT_FOUND && find_name(&generator->registers, name) == NOT_FOUND)
        return generator->classes.items[class_id].order;
    Words names = {0};
    append_range(generator, &names, name);
    IndexArray registers = {0};
    array_for_each (each, &names)
        array_push(generator->arena, &registers, register_named(generator, *each));
    return registers;
}

UnitSet units_named(Generator *generator, const char *name) {
    const char *minus = strrchr(name, '-');
    if (minus)
        return units_without(units_named(generator, substring(generator, name, minus)),
                             units_named(generator, minus + 1));
    uint32_t set = find_name(&generator->sets, name);
    if (set != NOT_FOUND)
        return generator->sets.items[set].units;
    UnitSet units = {0};
    IndexArray registers = registers_named(generator, name);
    array_for_each (reg, &registers)
        units = units_union(units, generator->registers.items[*reg].units);
    return units;
}

void read_views(Generator *generator) {
    while (peek(generator)) {
        const char *letter = scan_name(generator);
        size_t count = strlen(generator->view_letters);
        if (letter[1] || strchr(generator->view_letters, *letter))
            reject(generator, "a view is one letter of its own, unlike '%s'", letter);
        if (count == MAX_VIEWS)
            reject(generator, "there can be only %d views besides the default", MAX_VIEWS - 1);
        generator->view_letters[count] = *letter;
    }
}

static UnitSet new_unit(Generator *generator) {
    if (generator->unit_count == MAX_UNITS)
        reject(generator, "there can be only %d register units", MAX_UNITS);
    UnitSet units = {0};
    words_deposit(units.words, generator->unit_count++, 1, 1);
    return units;
}

static UnitSet units_listed(Generator *generator, const char *list) {
    UnitSet units = {0};
    Words parts = split_at_commas(generator, list);
    array_for_each (part, &parts)
        units = units_union(units,
                            same(*part, "+") ? new_unit(generator) : units_named(generator, *part));
    if (count_ones(units.words[0]) + count_ones(units.words[1]) > MAX_UNITS_IN_REGISTER)
        reject(generator, "a register can have only %d units", MAX_UNITS_IN_REGISTER);
    return units;
}

const char *register_spelling(Generator *generator, const RegisterEntry *entry, unsigned view,
                              bool is_alternate) {
    const char *spellings = entry->views[view] ? entry->views[view] : entry->views[0];
    const char *bar = strchr(spellings, '|');
    if (bar)
        return is_alternate ? bar + 1 : substring(generator, spellings, bar);
    bool drops_mark = is_alternate && generator->syntax.kind == INTEL_SYNTAX && *spellings == '%';
    return drops_mark ? spellings + 1 : spellings;
}

static void check_spellings(Generator *generator, const RegisterEntry *entry, bool is_alternate) {
    for (unsigned view = 0; view < MAX_VIEWS; view++) {
        const char *spelling = register_spelling(generator, entry, view, is_alternate);
        if (strlen(spelling) > sizeof((RegisterName){0}.bytes))
            reject(generator, "the spelling '%s' is too long", spelling);
    }
}

// Reads a register's name and its settings: its spelling in each view, its numbers in encodings and
// in DWARF, and its units.
void read_register(Generator *generator) {
    RegisterEntry entry = {.name = scan_name(generator), .dwarf_number = UINT16_MAX};
    if (find_name(&generator->registers, entry.name) != NOT_FOUND)
        reject(generator, "the register '%s' is already defined", entry.name);
    if (generator->registers.count == MAX_REGISTERS)
        reject(generator, "there can be only %d registers", MAX_REGISTERS - 1);
    entry.views[0] = entry.name;
    const char *units = "+";
    while (peek(generator)) {
        const char *key = scan_name(generator);
        expect(generator, "=");
        const char *value = scan_word(generator);
        const char *view = key[1] ? NULL : strchr(generator->view_letters, *key);
        if (view)
            entry.views[view - generator->view_letters] = value;
        else if (same(key, "text"))
            entry.views[0] = value;
        else if (same(key, "number"))
            entry.number = bounded_number(generator, value, 0, UINT8_MAX);
        else if (same(key, "dwarf"))
            entry.dwarf_number = bounded_number(generator, value, 0, UINT16_MAX);
        else if (same(key, "units"))
            units = value;
        else
            reject(generator, "'%s' is not number, dwarf, text, units or a view", key);
    }
    check_spellings(generator, &entry, false);
    check_spellings(generator, &entry, true);
    entry.units = units_listed(generator, units);
    array_push(generator->arena, &generator->registers, entry);
}

void read_class(Generator *generator) {
    ClassEntry entry = {.name = scan_name(generator)};
    if (find_name(&generator->classes, entry.name) != NOT_FOUND)
        reject(generator, "the class '%s' is already defined", entry.name);
    if (generator->classes.count == MAX_CLASSES)
        reject(generator, "there can be only %d classes", MAX_CLASSES);
    expect(generator, "spill=");
    entry.spill_size = bounded_number(generator, scan_word(generator), 1, UINT8_MAX);
    entry.is_scalable = accept_keyword(generator, "scalable");
    while (peek(generator)) {
        if (accept(generator, "+")) {
            entry.needs |= feature_named(generator, scan_word(generator));
            continue;
        }
        IndexArray registers = registers_named(generator, scan_word(generator));
        array_for_each (reg, &registers) {
            const RegisterEntry *member = &generator->registers.items[*reg];
            if (units_overlap(entry.units, member->units))
                reject(generator, "'%s' overlaps another register of the class", member->name);
            entry.units = units_union(entry.units, member->units);
            array_push(generator->arena, &entry.order, *reg);
        }
    }
    array_push(generator->arena, &generator->classes, entry);
}

void read_set(Generator *generator) {
    SetEntry entry = {.name = scan_name(generator)};
    if (find_name(&generator->sets, entry.name) != NOT_FOUND)
        reject(generator, "the set '%s' is already defined", entry.name);
    while (peek(generator))
        entry.units = units_union(entry.units, units_named(generator, scan_word(generator)));
    array_push(generator->arena, &generator->sets, entry);
}
