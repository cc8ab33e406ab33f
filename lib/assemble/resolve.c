// The end of an object: subsections get their places and aliases their values, and each fixup is
// either filled in or left to the linker as a relocation. Each choice is the one that GNU as makes.
#include "assemble/elf_object.h"

static void place_subsections(ElfObject *object) {
    array_for_each (section, &object->sections) {
        for (uint32_t index = section->first_subsection; index != NO_INDEX;) {
            Subsection *subsection = &object->subsections.items[index];
            subsection->start = align_up(section->size, UINT64_C(1) << subsection->alignment_log2);
            section->size = subsection->start + subsection->bytes.length;
            section->alignment_log2 = MAX(section->alignment_log2, subsection->alignment_log2);
            index = subsection->next;
        }
    }
}

// ---- Aliases ----

static bool has_value(const ElfSymbol *symbol) {
    return symbol->state == SYMBOL_PLACED || symbol->state == SYMBOL_ABSOLUTE;
}

// Gives an alias the value of its target, which is no longer an alias itself. It inherits a type or
// a size that it was not given. An alias of a symbol with no value here becomes a reference to it.
static void settle_alias(ElfSymbol *alias, const ElfSymbol *target) {
    if (target->state == SYMBOL_REFERENCE) {
        alias->state = SYMBOL_REFERENCE;
        alias->home = target->home;
        alias->value += target->value;
    } else if (alias->state == SYMBOL_ALIAS && has_value(target)) {
        alias->state = target->state;
        alias->home = target->home;
        alias->value += target->value;
        alias->type = alias->type ? alias->type : target->type;
        alias->size = alias->size ? alias->size : target->size;
    } else {
        alias->state = SYMBOL_REFERENCE;
    }
}

// Resolves each chain of aliases from its far end, following each link once and without recursion.
// A reference never leads to another reference, so one step is enough to look through it.
static void settle_aliases(ElfObject *object) {
    ElfSymbol *symbols = object->symbols.items;
    IndexArray chain = {0};
    for (uint32_t first = 0; first < object->symbols.count; first++) {
        for (uint32_t link = first; symbols[link].state == SYMBOL_ALIAS;) {
            assert(chain.count < object->symbols.count); // the reader refuses a cycle
            array_push(object->arena, &chain, link);
            link = symbols[link].home;
            if (symbols[link].state == SYMBOL_REFERENCE) {
                symbols[array_last(&chain)].value += symbols[link].value;
                link = symbols[array_last(&chain)].home = symbols[link].home;
            }
        }
        while (chain.count) {
            ElfSymbol *alias = &symbols[array_pop(&chain)];
            settle_alias(alias, &symbols[alias->home]);
        }
    }
}

// ---- Fixups ----

// A fixup, as it is worked out.
typedef struct Problem {
    ElfObject *object;
    const Fixup *fixup;
    ElfSection *section;
    uint64_t place; // in the section
    uint32_t target;
    int64_t addend;
    const FixupKind *kind;
} Problem;

// The error names the last symbol before the fixup, as the one whose contents are at fault.
static _Noreturn void refuse(const Problem *problem, const char *reason) {
    ElfObject *object = problem->object;
    uint64_t nearest = 0;
    array_for_each (symbol, &object->symbols) {
        if (symbol->state == SYMBOL_PLACED && symbol->home == problem->fixup->subsection &&
            symbol->name != NO_INDEX && symbol->value >= nearest &&
            symbol->value <= problem->fixup->offset) {
            nearest = symbol->value;
            object->culprit = elf_symbol_name(object, symbol);
        }
    }
    fail_at(object->arena->failure, NO_LOCATION, "'%.*s' cannot refer to '%.*s' in this way: %s",
            TEXT_ARGUMENTS(object->culprit),
            TEXT_ARGUMENTS(elf_symbol_name(object, &object->symbols.items[problem->target])),
            reason);
}

// Follows references to the symbol that is really meant, and adds their offsets to `offset`.
static uint32_t look_through(const ElfObject *object, uint32_t index, int64_t *offset) {
    for (const ElfSymbol *symbol;
         (symbol = &object->symbols.items[index])->state == SYMBOL_REFERENCE; index = symbol->home)
        *offset = (int64_t)((uint64_t)*offset + symbol->value);
    return index;
}

static bool try_to_fill_in(const Problem *problem, uint64_t value) {
    const Subsection *subsection = &problem->object->subsections.items[problem->fixup->subsection];
    return apply_fixup(problem->kind, subsection->bytes.bytes + problem->fixup->offset,
                       (int64_t)(value + (uint64_t)problem->addend));
}

static void fill_in(const Problem *problem, uint64_t value) {
    if (!try_to_fill_in(problem, value))
        refuse(problem, "the value does not fit");
}

static uint32_t symbol_for_section(ElfObject *object, ElfSection *section) {
    if (section->symbol == NO_INDEX)
        section->symbol = add_symbol(object, (ElfSymbol){.home = section->first_subsection,
                                                         .name = NO_INDEX,
                                                         .state = SYMBOL_PLACED,
                                                         .type = STT_SECTION});
    return section->symbol;
}

// Whether the relocation may name the symbol's section and an offset, which keeps a local symbol
// out of the symbol table. In a section that the linker merges, the offset chooses the entry, so it
// cannot also carry an addend.
static bool can_name_section(const Problem *problem, const ElfSymbol *target) {
    FixupMeaning meaning = problem->kind->meaning;
    return target->state == SYMBOL_PLACED && target->binding == STB_LOCAL &&
           target->type != STT_GNU_IFUNC &&
           (meaning < MEANS_GOT_ADDRESS || meaning == MEANS_SIGNED_ADDRESS) &&
           !(section_of(problem->object, target)->key.flags & SHF_TLS) &&
           !(problem->addend && (section_of(problem->object, target)->key.flags & SHF_MERGE));
}

static void relocate(Problem *problem) {
    ElfObject *object = problem->object;
    ElfSymbol *target = &object->symbols.items[problem->target];
    if (!problem->kind->relocation && problem->kind->meaning != MEANS_NOTHING)
        refuse(problem, "no relocation has this form and size");
    if (target->state == SYMBOL_UNDEFINED && target->name == NO_INDEX)
        fail_internally(object->arena->failure, NO_LOCATION, "a label is not defined");
    if (problem->kind->meaning == MEANS_THREAD_LOCAL)
        target->type = STT_TLS;
    if (can_name_section(problem, target)) {
        problem->addend = (int64_t)((uint64_t)problem->addend + offset_of(object, target));
        problem->target = symbol_for_section(object, section_of(object, target));
    }
    object->symbols.items[problem->target].is_needed = true;
    array_push(object->arena, &problem->section->relocations,
               (Elf64_Rela){problem->place,
                            ELF64_R_INFO(problem->target, problem->kind->relocation),
                            problem->addend});
}

// The distance between two symbols is known if they are in one section. Otherwise the subtracted
// one must be a number, or lie in the fixup's own section, so that a PC-relative relocation can
// measure from the fixup instead.
static void resolve_difference(Problem *problem) {
    const ElfObject *object = problem->object;
    const Fixup *fixup = problem->fixup;
    const ElfSection *home = problem->section;
    uint64_t origin = problem->place;
    if (fixup->subtracted != SYMBOL_HERE) {
        int64_t offset = 0;
        const ElfSymbol *from =
            &object->symbols.items[look_through(object, fixup->subtracted, &offset)];
        if (from->state == SYMBOL_ABSOLUTE) {
            problem->addend = (int64_t)((uint64_t)problem->addend - from->value - (uint64_t)offset);
            relocate(problem);
            return;
        }
        home = from->state == SYMBOL_PLACED ? section_of(object, from) : NULL;
        origin = home ? offset_of(object, from) + (uint64_t)offset : 0;
    }
    const ElfSymbol *to = &object->symbols.items[problem->target];
    if (to->state == SYMBOL_PLACED && to->type != STT_GNU_IFUNC && section_of(object, to) == home) {
        fill_in(problem,
                (uint64_t)((int64_t)(offset_of(object, to) - origin) / MAX(fixup->unit, 1)));
        return;
    }
    if (home != problem->section)
        refuse(problem, "what is subtracted lies in the section of neither");
    problem->addend = (int64_t)((uint64_t)problem->addend + problem->place - origin);
    problem->kind += FIXUP_DISTANCE - FIXUP_ADDRESS;
    relocate(problem);
}

// Fills in a distance to a local symbol of the same section, and makes a relocation of anything
// else. A call that does not reach is left to the linker too, which adds a stub.
static void resolve_fixup(ElfObject *object, const Fixup *fixup) {
    const Subsection *subsection = &object->subsections.items[fixup->subsection];
    Problem problem = {object,
                       fixup,
                       &object->sections.items[subsection->section],
                       subsection->start + fixup->offset,
                       .addend = fixup->addend,
                       .kind = &object->machine->fixups[fixup->kind]};
    problem.target = look_through(object, fixup->added, &problem.addend);
    const ElfSymbol *target = &object->symbols.items[problem.target];
    FixupMeaning meaning = problem.kind->meaning;
    bool is_near = (meaning == MEANS_DISTANCE || meaning == MEANS_CALL) &&
                   target->state == SYMBOL_PLACED && target->binding == STB_LOCAL &&
                   target->type != STT_GNU_IFUNC && section_of(object, target) == problem.section;
    if (fixup->subtracted != NO_INDEX)
        resolve_difference(&problem);
    else if (!is_near || !try_to_fill_in(&problem, offset_of(object, target) - problem.place))
        relocate(&problem);
}

void resolve_object(ElfObject *object) {
    place_subsections(object);
    settle_aliases(object);
    array_for_each (fixup, &object->fixups)
        resolve_fixup(object, fixup);
}
