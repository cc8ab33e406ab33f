// Applying an object's relocations to its image, as a linker would.
#include "jit/image.h"

enum { SMALL_PAGE = 4096 };

const FixupKind *kind_of_relocation(const ElfObject *object, const Elf64_Rela *relocation) {
    const ElfMachine *machine = object->machine;
    for (const FixupKind *kind = machine->fixups; kind != machine->fixups + machine->fixup_count;
         kind++)
        if (kind->relocation == ELF64_R_TYPE(relocation->r_info))
            return kind->meaning <= MEANS_GOT_PAGE_DISTANCE ? kind : NULL;
    return NULL;
}

static bool goes_by_got(FixupMeaning meaning) {
    return meaning >= MEANS_GOT_ADDRESS;
}

// Where a callee lies is not known yet, so any that may be in another module gets a link.
void number_links(Loader *loader) {
    const ElfObject *object = loader->object;
    loader->links = arena_indices(object->arena, object->symbols.count);
    array_for_each (section, &object->sections) {
        if (!section_is_loaded(section))
            continue;
        array_for_each (relocation, &section->relocations) {
            FixupMeaning meaning = kind_of_relocation(object, relocation)->meaning;
            uint32_t index = (uint32_t)ELF64_R_SYM(relocation->r_info);
            const ElfSymbol *symbol = &object->symbols.items[index];
            bool is_own = symbol->state == SYMBOL_PLACED && symbol->binding == STB_LOCAL;
            if (loader->links[index] == NO_INDEX &&
                (goes_by_got(meaning) || (!is_own && meaning == MEANS_CALL)))
                loader->links[index] = loader->link_count++;
        }
    }
}

static Link *link_at(const Loader *loader, uint32_t number) {
    return (Link *)loader->image->parts[IMAGE_LINKS].start + number;
}

// False if the place cannot hold the value.
static bool refer_to(const FixupKind *kind, uint64_t place, uint64_t target) {
    switch (kind->meaning) {
    case MEANS_NOTHING: return true;
    case MEANS_ADDRESS:
    case MEANS_GOT_ADDRESS: return apply_fixup(kind, pointer_to(place), (int64_t)target);
    case MEANS_PAGE_DISTANCE:
    case MEANS_GOT_PAGE_DISTANCE:
        target -= target % SMALL_PAGE;
        return apply_fixup(kind, pointer_to(place),
                           (int64_t)(target - (place - place % SMALL_PAGE)));
    default: return apply_fixup(kind, pointer_to(place), (int64_t)(target - place));
    }
}

// A call goes straight to its callee if that is near enough.
static void relocate(const Loader *loader, const ElfSection *section,
                     const Elf64_Rela *relocation) {
    ElfObject *object = loader->object;
    const FixupKind *kind = kind_of_relocation(object, relocation);
    uint32_t symbol = (uint32_t)ELF64_R_SYM(relocation->r_info), link = loader->links[symbol];
    uint64_t place = section->address + relocation->r_offset;
    uint64_t target = goes_by_got(kind->meaning) ? (uintptr_t)&link_at(loader, link)->address
                                                 : loader->addresses[symbol];
    uint64_t addend = (uint64_t)relocation->r_addend;
    if (refer_to(kind, place, target + addend) ||
        (link != NO_INDEX && kind->meaning == MEANS_CALL &&
         refer_to(kind, place, (uintptr_t)&link_at(loader, link)->jump + addend)))
        return;
    const ElfSymbol *named = &object->symbols.items[symbol];
    object->culprit = named->type == STT_SECTION ? section_of(object, named)->name
                                                 : elf_symbol_name(object, named);
    fail_at(object->arena->failure, NO_LOCATION,
            "'%.*s' lies too far away for the field in %.*s that refers to it",
            TEXT_ARGUMENTS(object->culprit), TEXT_ARGUMENTS(section->name));
}

void relocate_image(const Loader *loader) {
    const ElfObject *object = loader->object;
    for (uint32_t i = 0; i < object->symbols.count; i++)
        if (loader->links[i] != NO_INDEX)
            *link_at(loader, loader->links[i]) =
                (Link){object->machine->far_jump, loader->addresses[i]};
    array_for_each (section, &object->sections)
        if (section_is_loaded(section))
            array_for_each (relocation, &section->relocations)
                relocate(loader, section, relocation);
}
