// A JIT and its modules. A module is compiled as if for an object file. In place of writing the
// file, link.c copies the object to an image and does there what a linker and a loader would.
//
// The lock is held neither while a module is compiled nor while any code of the client's runs.
#ifndef ISELC_JIT_MODULE_H
#define ISELC_JIT_MODULE_H

#include <pthread.h>

#include "ir/module.h"
#include "iselc/jit.h"
#include "jit/announce.h"

// A name that the client and later modules can use.
typedef struct Export {
    Text name;
    void *address;
    uint64_t size;
    iselc_jit_module *module; // that the address lies in; any other definer depends on that one
    bool is_replaceable;
    size_t definers; // the modules that list it among their exports
} Export;

// One module keeps alive another that it is linked against.
typedef struct Dependence {
    iselc_jit_module *provider;
    struct Dependence *next;
} Dependence;

struct iselc_jit_module {
    iselc_jit *jit;
    Image image;
    Announcements announcements;
    bool is_constructed;
    Dependence *dependences;

    // Under the lock:
    Export **exports;
    uint32_t export_count;
    bool is_ready;                   // its constructors have returned, or will never run
    size_t holders;                  // the client, until it removes the module, and each Dependence
    iselc_jit_module *older, *newer; // among those that the client holds
};

struct iselc_jit {
    iselc_jit_resolver *resolve;
    void *context;
    bool tells_debugger;
    int perf_map; // or -1

    pthread_mutex_t lock;
    pthread_cond_t some_module_is_ready;
    void *exports; // a tree, as tsearch(3) makes them
    iselc_jit_module *newest;
};

// ---- refusals.c ----

// Fails on what only the system's linker and loader can provide.
void require_loadable(ElfObject *object, const Module *source);

// ---- link.c ----

// An ObjectLoader, for an iselc_jit_module. If it fails, the module has no exports.
void link_module(void *module, ElfObject *object, const Module *source);

// The caller of these two holds the lock. The first gives NULL if there is none.
Export *find_export(const iselc_jit *jit, Text name);
void withdraw_exports(iselc_jit_module *module);

#endif
