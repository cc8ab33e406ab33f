// Giving each of a module's symbols an address, and making its names known.
//
// The modules of a JIT share one set of names, as the objects of one program do. The first
// definition of a name stays, since code may be using it already. A later one gives way to it if it
// is weak, and is otherwise an error. If both are weak, the name lasts until both modules have been
// removed, so that all the modules which define it at one time have the same copy.
#include <search.h>
#include <stdlib.h>

#include "jit/module.h"
#include "target/symbols.h"

typedef struct Linker {
    iselc_jit *jit;
    iselc_jit_module *module;
    const Module *source;
    Loader loader;
    uint32_t wanted; // the symbol that is being imported
} Linker;

static void *allocate(const Linker *linker, size_t size) {
    void *memory = malloc(size);
    if (!memory)
        fail_at(linker->loader.object->arena->failure, NO_LOCATION, "out of memory");
    return memory;
}

// Runs the step with the JIT's lock held. If the step fails, the module's exports are withdrawn and
// the lock is released before the failure is passed on.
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

Export *find_export(const iselc_jit *jit, Text name) {
    Export **found = (Export **)tfind(&(Export){.name = name}, &jit->exports, compare_exports);
    return found ? *found : NULL;
}

static void list_export(iselc_jit_module *module, Export *export) {
    module->exports[module->export_count++] = export;
    export->definers++;
}

static void add_export(const Linker *linker, const Global *global, uint64_t address) {
    Text name = global_object_name(global);
    Export *export = allocate(linker, sizeof *export + name.length);
    name.bytes = memcpy(export + 1, name.bytes, name.length);
    *export = (Export){name, pointer_to(address), global->symbol.size, linker->module,
                       .is_replaceable = global->symbol.is_replaceable};
    list_export(linker->module, export);
    if (!tsearch(export, &linker->jit->exports, compare_exports))
        fail_at(linker->loader.object->arena->failure, NO_LOCATION, "out of memory");
}

void withdraw_exports(iselc_jit_module *module) {
    while (module->export_count) {
        Export *export = module->exports[--module->export_count];
        if (--export->definers)
            continue;
        tdelete(export, &module->jit->exports, compare_exports);
        free(export);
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

// Looks for the wanted symbol among the exports. __dso_handle is each module's own: C++ gives it to
// __cxa_atexit, to say which module a destructor belongs to.
static void import_from_modules(Linker *linker) {
    const ElfObject *object = linker->loader.object;
    Text name = elf_symbol_name(object, &object->symbols.items[linker->wanted]);
    const Export *export = find_export(linker->jit, name);
    if (text_is(name, "__dso_handle"))
        linker->loader.addresses[linker->wanted] = (uintptr_t)linker->module;
    else if (export)
        bind_to_export(linker, linker->wanted, export);
}

// Leaves the symbol's address as it is if the resolver has none.
static void import_from_client(const Linker *linker, uint32_t symbol) {
    const ElfObject *object = linker->loader.object;
    const iselc_jit *jit = linker->jit;
    Text name = elf_symbol_name(object, &object->symbols.items[symbol]);
    char *string =
        memcpy(arena_zeroed(object->arena, char, name.length + 1), name.bytes, name.length);
    void *address = jit->resolve ? jit->resolve(jit->context, string) : NULL;
    if (address)
        linker->loader.addresses[symbol] = (uintptr_t)address;
}

// The resolver may add a module that defines this symbol, or one that is yet to be imported. So the
// modules are searched for each symbol in its turn, and again after the resolver has been asked.
static void import_symbol(Linker *linker, uint32_t index) {
    ElfObject *object = linker->loader.object;
    const ElfSymbol *symbol = &object->symbols.items[index];
    linker->wanted = index;
    with_lock(linker, import_from_modules);
    if (linker->loader.addresses[index])
        return;
    import_from_client(linker, index);
    with_lock(linker, import_from_modules);
    if (linker->loader.addresses[index] || symbol->binding == STB_WEAK)
        return;
    object->culprit = elf_symbol_name(object, symbol);
    fail_at(object->arena->failure, NO_LOCATION,
            "'%.*s' is defined neither by a module nor by the resolver",
            TEXT_ARGUMENTS(object->culprit));
}

// Gives an address to each symbol that the module needs and does not define. A module defines the
// head of the shadow stack only as a default, so the resolver is asked for that too.
static void import_symbols(Linker *linker) {
    ElfObject *object = linker->loader.object;
    for (uint32_t i = 0; i < object->symbols.count; i++)
        if (object->symbols.items[i].state == SYMBOL_UNDEFINED &&
            object->symbols.items[i].is_needed)
            import_symbol(linker, i);
    const Global *chain = linker->source->root_chain;
    if (chain && chain->symbol.is_replaceable)
        import_from_client(linker, find_symbol(object, global_object_name(chain)));
}

// ---- What it defines ----

// Binds a weak or common definition to the earlier one of its name. A linker would make a common
// variable as large as its largest definition, but here the earlier one is already in use.
static void give_way(const Linker *linker, const Global *global, uint32_t symbol, Export *earlier) {
    Failure *failure = linker->loader.object->arena->failure;
    if (!global->symbol.is_replaceable)
        fail_at(failure, global->location, "'%.*s' is already defined by another module",
                TEXT_ARGUMENTS(earlier->name));
    if (global->linkage == LINKAGE_COMMON &&
        (earlier->size < global->symbol.size ||
         (uintptr_t)earlier->address % global->symbol.alignment))
        fail_at(failure, global->location,
                "'%.*s' is already defined by another module, with less size or alignment",
                TEXT_ARGUMENTS(earlier->name));
    bind_to_export(linker, symbol, earlier);
    if (earlier->is_replaceable)
        list_export(linker->module, earlier);
}

// Only globals of the IR are shared. Each module keeps its own copy of what iselc has added, such
// as a thunk, since its code expects that to be near.
static void define_globals(const Linker *linker) {
    ElfObject *object = linker->loader.object;
    linker->module->exports =
        (Export **)allocate(linker, MAX(linker->source->globals.count, 1) * sizeof(Export *));
    array_for_each (each, &linker->source->globals) {
        const Global *global = *each;
        if (!global_is_emitted(global) || global_has_local_linkage(global))
            continue;
        Text name = global_object_name(global);
        uint32_t symbol = find_symbol(object, name);
        if (symbol == NO_INDEX || object->symbols.items[symbol].state == SYMBOL_UNDEFINED ||
            object->symbols.items[symbol].state == SYMBOL_REFERENCE)
            continue;
        Export *earlier = find_export(linker->jit, name);
        if (earlier)
            give_way(linker, global, symbol, earlier);
        else
            add_export(linker, global, linker->loader.addresses[symbol]);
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
    Linker linker = {own->jit, own, source, .loader = {.object = object, .image = &own->image}};
    require_loadable(object, source);
    number_links(&linker.loader);
    lay_out_image(&linker.loader);
    import_symbols(&linker);
    with_lock(&linker, define_and_finish);
}
