// The JIT's public functions, and the life of a module.
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "jit/module.h"
#include "pipeline/compile.h"

// Runs what was given to __cxa_atexit with this handle.
void __cxa_finalize(void *handle); // NOLINT(bugprone-reserved-identifier)

iselc_jit *iselc_jit_create(iselc_jit_resolver *resolve, void *context, unsigned tools) {
    if (tools & ~(unsigned)(ISELC_JIT_GDB | ISELC_JIT_PERF)) {
        errno = EINVAL;
        return NULL;
    }
    iselc_jit *jit = malloc(sizeof *jit);
    if (!jit)
        return NULL;
    *jit = (iselc_jit){resolve,
                       context,
                       .tells_debugger = tools & ISELC_JIT_GDB,
                       .perf_map = -1,
                       .lock = PTHREAD_MUTEX_INITIALIZER,
                       .some_module_is_ready = PTHREAD_COND_INITIALIZER};
    if (tools & ISELC_JIT_PERF)
        jit->perf_map = open_perf_map();
    if ((tools & ISELC_JIT_PERF) && jit->perf_map < 0) {
        free(jit);
        return NULL;
    }
    return jit;
}

void iselc_jit_destroy(iselc_jit *jit) {
    if (!jit)
        return;
    while (jit->newest)
        iselc_jit_remove(jit->newest);
    if (jit->perf_map >= 0)
        close(jit->perf_map);
    pthread_cond_destroy(&jit->some_module_is_ready);
    pthread_mutex_destroy(&jit->lock);
    free(jit);
}

void *iselc_jit_lookup(iselc_jit *jit, const char *name) {
    pthread_mutex_lock(&jit->lock);
    const Export *export = find_export(jit, text_from(name));
    void *address = export ? export->address : NULL;
    pthread_mutex_unlock(&jit->lock);
    return address;
}

// ---- Adding ----

// The C library gives each constructor the arguments of main, and some use them.
typedef void ConstructorFunction(int argc, char **argv, char **environment);

// How many modules this thread is in the midst of constructing.
static _Thread_local unsigned construction_depth;

// Another thread may still be constructing a module that this one is linked against. No cycle of
// threads can wait here: a provider was linked earlier, and a thread never waits in a constructor.
static void wait_for_providers(const iselc_jit_module *module) {
    iselc_jit *jit = module->jit;
    for (Dependence *each = module->dependences; each && !construction_depth; each = each->next)
        while (!each->provider->is_ready)
            pthread_cond_wait(&jit->some_module_is_ready, &jit->lock);
}

static void construct(iselc_jit_module *module) {
    Extent list = module->image.parts[IMAGE_CONSTRUCTORS];
    static char *no_arguments[] = {NULL};
    module->is_constructed = true;
    construction_depth++;
    for (ConstructorFunction **each = (ConstructorFunction **)list.start; (char *)each < list.end;
         each++)
        if (*each)
            (*each)(0, no_arguments, environ);
    construction_depth--;
}

// Compiles and links the module, and runs its constructors once those of its providers have run. A
// module that fails to link is listed too, so that iselc_jit_remove can undo what was done.
iselc_jit_module *iselc_jit_add(iselc_jit *jit, const iselc_options *options,
                                const iselc_job *job) {
    iselc_jit_module *module = malloc(sizeof *module);
    if (!module) {
        client_report(job, ISELC_ERROR, NO_LOCATION, "out of memory");
        return NULL;
    }
    *module = (iselc_jit_module){jit, .holders = 1};
    bool is_linked = compile_and_load(options, job, link_module, module);

    // It counts as newer than those that the resolver added for it.
    pthread_mutex_lock(&jit->lock);
    module->older = jit->newest;
    if (module->older)
        module->older->newer = module;
    jit->newest = module;
    wait_for_providers(module);
    pthread_mutex_unlock(&jit->lock);
    if (is_linked)
        construct(module);

    pthread_mutex_lock(&jit->lock);
    module->is_ready = true;
    pthread_cond_broadcast(&jit->some_module_is_ready);
    pthread_mutex_unlock(&jit->lock);
    if (is_linked)
        return module;
    iselc_jit_remove(module);
    return NULL;
}

// ---- Removing ----

static void destruct(iselc_jit_module *module) {
    Extent list = module->image.parts[IMAGE_DESTRUCTORS];
    __cxa_finalize(module);
    for (void (**each)(void) = (void (**)(void))list.end; (char *)each > list.start;)
        if (*--each)
            (*each)();
}

// Drops one reference to the module, and frees it if that was the last. Returns the worklist `rest`
// with a freed module's dependences added, since a chain of modules may be too long for recursion.
static Dependence *release(iselc_jit_module *module, Dependence *rest) {
    pthread_mutex_lock(&module->jit->lock);
    bool is_held = --module->holders;
    pthread_mutex_unlock(&module->jit->lock);
    if (is_held)
        return rest;
    if (module->is_constructed)
        destruct(module);
    retract_announcements(&module->announcements);
    free_image(&module->image);
    for (Dependence *dependence; (dependence = module->dependences); rest = dependence) {
        module->dependences = dependence->next;
        dependence->next = rest;
    }
    free((void *)module->exports);
    free(module);
    return rest;
}

void iselc_jit_remove(iselc_jit_module *module) {
    if (!module)
        return;
    iselc_jit *jit = module->jit;
    pthread_mutex_lock(&jit->lock);
    withdraw_exports(module);
    *(module->newer ? &module->newer->older : &jit->newest) = module->older;
    if (module->older)
        module->older->newer = module->newer;
    pthread_mutex_unlock(&jit->lock);

    for (Dependence *left = release(module, NULL); left;) {
        Dependence first = *left;
        free(left);
        left = release(first.provider, first.next);
    }
}

// ---- Stack maps ----

bool iselc_jit_read_tables(const iselc_jit_module *module, iselc_record *records, size_t room,
                           size_t *count) {
    Extent directory = module->image.parts[IMAGE_DIRECTORY];
    const iselc_directory_entry *first = (const iselc_directory_entry *)directory.start;
    size_t whole_entries = (size_t)(directory.end - directory.start) / sizeof *first;
    return iselc_read_directory(first, first + whole_entries, records, room, count);
}

bool iselc_jit_patch(iselc_jit_module *module, const iselc_record *record, size_t offset,
                     const void *bytes, size_t size) {
    Extent code = module->image.parts[IMAGE_CODE];
    uintptr_t start = record->address - (record->kind == ISELC_STATEPOINT ? record->patch_size : 0);
    if (start < (uintptr_t)code.start || start > (uintptr_t)code.end ||
        record->patch_size > (uintptr_t)code.end - start || offset > record->patch_size ||
        size > record->patch_size - offset) {
        errno = EINVAL;
        return false;
    }
    pthread_mutex_lock(&module->jit->lock);
    bool succeeded = !size || patch_image(pointer_to(start + offset), bytes, size);
    pthread_mutex_unlock(&module->jit->lock);
    return succeeded;
}
