// What an object may ask for, but a JIT cannot give.
#include "jit/module.h"
#include "target/symbols.h"

static _Noreturn void refuse(const ElfObject *object, Location location, const char *what) {
    fail_at(object->arena->failure, location, "%s is not supported in the JIT", what);
}

// The first symbol in the section stands for it in the diagnostic.
static _Noreturn void refuse_section(ElfObject *object, const ElfSection *section,
                                     const char *what) {
    array_for_each (symbol, &object->symbols)
        if (!object->culprit.length && symbol->state == SYMBOL_PLACED &&
            section_of(object, symbol) == section)
            object->culprit = elf_symbol_name(object, symbol);
    refuse(object, NO_LOCATION, what);
}

// Where llvm.init.trampoline is declared, or NO_LOCATION if it is used without a declaration.
static Location location_of_trampoline(const Module *source) {
    array_for_each (global, &source->globals)
        if (text_is((*global)->name, "llvm.init.trampoline"))
            return (*global)->location;
    return NO_LOCATION;
}

// A linker defines __start_NAME and __stop_NAME around all the sections of that name. They are
// usually declared weak, so they would be null here, as if there were no such section.
static void check_bounds(ElfObject *object, const ElfSection *section) {
    static const char *const prefixes[] = {"__start_", "__stop_"};
    for (size_t i = 0; i < COUNT_OF(prefixes) && !text_starts_with(section->name, "."); i++) {
        Buffer name = {.arena = object->arena};
        buffer_string(&name, prefixes[i]);
        buffer_text(&name, section->name);
        uint32_t index = find_symbol(object, buffer_contents(&name));
        const ElfSymbol *bound = index == NO_INDEX ? NULL : &object->symbols.items[index];
        if (bound && bound->state == SYMBOL_UNDEFINED && bound->is_needed) {
            object->culprit = elf_symbol_name(object, bound);
            refuse(object, NO_LOCATION, "a symbol for the bounds of a section");
        }
    }
}

static void check_section(ElfObject *object, const ElfSection *section, const Module *source) {
    uint32_t flags = section->key.flags;
    if (text_is(section->name, ".note.GNU-stack") && (flags & SHF_EXECINSTR))
        refuse(object, location_of_trampoline(source),
               "a trampoline, which needs an executable stack,");
    if (!section_is_loaded(section))
        return;
    if ((flags & SHF_EXECINSTR) && (flags & SHF_WRITE))
        refuse_section(object, section, "a section that is both writable and executable");
    if (section->key.type == SHT_PREINIT_ARRAY || text_starts_with(section->name, ".ctors") ||
        text_starts_with(section->name, ".dtors"))
        refuse_section(object, section, "this section's way of listing constructors");
    check_bounds(object, section);
    array_for_each (relocation, &section->relocations) {
        if (kind_of_relocation(object, relocation))
            continue;
        const ElfSymbol *symbol = &object->symbols.items[ELF64_R_SYM(relocation->r_info)];
        object->culprit = elf_symbol_name(object, symbol);
        refuse(object, NO_LOCATION,
               symbol->type == STT_TLS ? "a thread-local variable"
                                       : "this way of referring to a symbol");
    }
}

void require_loadable(ElfObject *object, const Module *source) {
    array_for_each (each, &source->globals) {
        const Global *global = *each;
        if (global_is_emitted(global) && global->tls != TLS_NONE)
            refuse(object, global->location, "a thread-local variable");
        if (global->kind == GLOBAL_IFUNC)
            refuse(object, global->location, "an ifunc");
    }
    array_for_each (section, &object->sections)
        check_section(object, section, source);
}
