// Giving each of a module's symbols an address, and making its names known.
//
// The modules of a JIT share one set of names, as the objects of one program do. The first
// definition of a name stays, since code may be using it already. A later one gives way to it if it
// is weak, and is otherwise an error.
#include <search.h>
#include <stdlib.h>

#include "jit/module.h"
#include "target/symbols.h"

typedef struct Linker {
    iselc_jit *jit;
    iselc_jit_module *module;
    const Module *source;
    Loader loader;
} Linker;

static void *allocate(const Linker *linker, size_t size) {
    void *memory = malloc(size);
    if (!memory)
        fail_at(linker->loader.object->arena->failure, NO_LOCATION, "out of memory");
    return memory;
}

// A failure within the step is passed on once the lock is free again.
static void with_lock(Linker *linker, void (*step)(Linker *)) {
    Arena *arena = linker->loader.object->arena;
    Failure inner, *outer = arena->failure;
    arena->failure = &inner;
    pthread_mutex_lock(&linker->jit->lock);
    if (setjmp(inner.handler)) {
        withdraw_exports(linker->module);
        pthread_mutex_unlock(&linker->jit->lock);
        arena->failure = outer;
        fail_at(outer, inner.location, "%s", inner.message);
    }
    step(linker);
    pthread_mutex_unlock(&linker->jit->lock);
    arena->failure = outer;
}

// ---- The set of names ----

static int compare_exports(const void *left, const void *right) {
    Text a = ((const Export *)left)->name, b = ((const Export *)right)->name;
    if (a.length != b.length)
        return a.length < b.length ? -1 : 1;
    return memcmp(a.bytes, b.bytes, a.length);
}

const Export *find_export(const iselc_jit *jit, Text name) {
    Export **found = (Export **)tfind(&(Export){.name = name}, &jit->exports, compare_exports);
    return found ? *found : NULL;
}

static void add_export(const Linker *linker, Text name, uint64_t address) {
    iselc_jit_module *module = linker->module;
    Export *export = allocate(linker, sizeof *export + name.length);
    name.bytes = memcpy(export + 1, name.bytes, name.length);
    *export = (Export){name, pointer_to(address), module, module->exports};
    module->exports = export;
    if (!tsearch(export, &linker->jit->exports, compare_exports))
        fail_at(linker->loader.object->arena->failure, NO_LOCATION, "out of memory");
}

void withdraw_exports(iselc_jit_module *module) {
    for (Export *export; (export = module->exports); free(export)) {
        module->exports = export->next;
        tdelete(export, &module->jit->exports, compare_exports);
    }
}

static void bind_to_export(const Linker *linker, uint32_t symbol, const Export *export) {
    iselc_jit_module *module = linker->module;
    linker->loader.addresses[symbol] = (uintptr_t) export->address;
    if (module->dependences && module->dependences->provider == export->module)
        return;
    Dependence *dependence = allocate(linker, sizeof *dependence);
    *dependence = (Dependence){export->module, module->dependences};
    module->dependences = dependence;
    export->module->holders++;
}

// ---- What the module declares ----

static bool is_unbound(const Linker *linker, uint32_t index) {
    const ElfSymbol *symbol = &linker->loader.object->symbols.items[index];
    return symbol->state == SYMBOL_UNDEFINED && symbol->is_needed &&
           !linker->loader.addresses[index];
}

// C++ gives __dso_handle to __cxa_atexit, to say which module a destructor belongs to.
static void import_from_modules(Linker *linker) {
    const ElfObject *object = linker->loader.object;
    for (uint32_t i = 0; i < object->symbols.count; i++) {
        if (!is_unbound(linker, i))
            continue;
        Text name = elf_symbol_name(object, &object->symbols.items[i]);
        const Export *export = find_export(linker->jit, name);
        if (text_is(name, "__dso_handle"))
            linker->loader.addresses[i] = (uintptr_t)linker->module;
        else if (export)
            bind_to_export(linker, i, export);
    }
}

static void import_from_client(const Linker *linker) {
    ElfObject *object = linker->loader.object;
    const iselc_jit *jit = linker->jit;
    for (uint32_t i = 0; i < object->symbols.count; i++) {
        if (!is_unbound(linker, i))
            continue;
        const ElfSymbol *symbol = &object->symbols.items[i];
        Text name = elf_symbol_name(object, symbol);
        char *string =
            memcpy(arena_zeroed(object->arena, char, name.length + 1), name.bytes, name.length);
        void *address = jit->resolve ? jit->resolve(jit->context, string) : NULL;
        linker->loader.addresses[i] = (uintptr_t)address;
        if (!address && symbol->binding != STB_WEAK) {
            object->culprit = name;
            fail_at(object->arena->failure, NO_LOCATION,
                    "'%s' is defined neither by a module nor by the resolver", string);
        }
    }
}

// ---- What it defines ----

// Only globals of the IR are shared. Each module keeps its own copy of what iselc has added, such
// as a thunk, since its code expects that to be near.
static void define_globals(const Linker *linker) {
    ElfObject *object = linker->loader.object;
    array_for_each (each, &linker->source->globals) {
        const Global *global = *each;
        if (!global_is_emitted(global) || global_has_local_linkage(global))
            continue;
        Text name = global_object_name(global);
        uint32_t symbol = find_symbol(object, name);
        if (symbol == NO_INDEX || object->symbols.items[symbol].state == SYMBOL_UNDEFINED ||
            object->symbols.items[symbol].state == SYMBOL_REFERENCE)
            continue;
        const Export *earlier = find_export(linker->jit, name);
        if (!earlier)
            add_export(linker, name, linker->loader.addresses[symbol]);
        else if (global->symbol.is_replaceable)
            bind_to_export(linker, symbol, earlier);
        else
            fail_at(object->arena->failure, global->location,
                    "'%.*s' is already defined by another module", TEXT_ARGUMENTS(name));
    }
}

// If another module has the comdat, that one has constructed it and will destroy it.
static void clear_repeated_constructors(const Linker *linker) {
    const ElfObject *object = linker->loader.object;
    array_for_each (section, &object->sections) {
        SectionKey key = section->key;
        if ((key.type != SHT_INIT_ARRAY && key.type != SHT_FINI_ARRAY) || key.group == NO_INDEX)
            continue;
        const Group *group = &object->groups.items[key.group];
        const Export *export = find_export(
            linker->jit, elf_symbol_name(object, &object->symbols.items[group->signature]));
        if (group->deduplicates && export && export->module != linker->module)
            memset(pointer_to(section->address), 0, section->size);
    }
}

// This is one step, so that no other thread finds a name before the code behind it can run.
static void define_and_finish(Linker *linker) {
    ElfObject *object = linker->loader.object;
    iselc_jit_module *module = linker->module;
    define_globals(linker);
    relocate_image(&linker->loader);
    clear_repeated_constructors(linker);
    seal_image(&module->image, object->arena->failure);
    announce_to_unwinder(&module->announcements, object);
    if (linker->jit->perf_map >= 0)
        announce_to_perf(linker->jit->perf_map, &linker->loader);
    if (linker->jit->tells_debugger)
        announce_to_debugger(&module->announcements, object);
}

void link_module(void *module, ElfObject *object, const Module *source) {
    iselc_jit_module *own = module;
    Linker linker = {own->jit, own, source, {.object = object, .image = &own->image}};
    require_loadable(object, source);
    number_links(&linker.loader);
    lay_out_image(&linker.loader);
    with_lock(&linker, import_from_modules);
    import_from_client(&linker);
    with_lock(&linker, define_and_finish);
}
