// A linker's chores: demangling by recursive descent, and tables that call back through pointers.
// rounds: 100
// cflags: -I{gcc}/include -DHAVE_STDLIB_H -DHAVE_STRING_H -DHAVE_LIMITS_H
// cflags: -DHAVE_STDINT_H
// with: {gcc}/libiberty/cp-demangle.c {gcc}/libiberty/hashtab.c {gcc}/libiberty/splay-tree.c
// with: {gcc}/libiberty/fibheap.c {gcc}/libiberty/safe-ctype.c
#include <stdint.h>

#include <libiberty/demangle.h>
#include <libiberty/fibheap.h>
#include <libiberty/hashtab.h>
#include <libiberty/splay-tree.h>

#include "bench.h"

enum { SYMBOL_COUNT = 900 };

void *xmalloc(size_t size) {
    return malloc(size);
}

void *xcalloc(size_t count, size_t size) {
    return calloc(count, size);
}

void *xrealloc(void *block, size_t size) {
    return realloc(block, size);
}

static char *random_symbol(void) {
    static const char *const scopes[] = {"St6vectorIiSaIiEE", "5table", "4treeIPKcLb1EE",
                                         "St3mapIldSt4lessIlESaISt4pairIKldEEE"};
    static const char *const parameters[] = {"v", "iPKc", "RKS_", "PFvidE", "RA16_hmb", "OS_Dn"};
    char mangled[200];
    unsigned scope = bench_random() % 4, number = bench_random() % 400;
    snprintf(mangled, sizeof mangled, "_ZN%s7item%03uE%s", scopes[scope], number,
             parameters[bench_random() % 6]);
    char *name = cplus_demangle_v3(mangled, DMGL_PARAMS | DMGL_ANSI | DMGL_TYPES);
    if (!name)
        exit(1);
    return name;
}

static int same_name(const void *a, const void *b) {
    return strcmp(a, b) == 0;
}

static void link_symbols(void) {
    htab_t names = htab_create_alloc(16, htab_hash_string, same_name, free, calloc, free);
    splay_tree addresses = splay_tree_new(splay_tree_compare_ints, NULL, NULL);
    fibheap_t sizes = fibheap_new();
    for (int i = 0; i < SYMBOL_COUNT; i++) {
        char *name = random_symbol();
        void **slot = htab_find_slot(names, name, INSERT);
        if (*slot) {
            free(name);
            continue;
        }
        *slot = name;
        splay_tree_insert(addresses, bench_random() % 1000000, (splay_tree_value)i);
        fibheap_insert(sizes, bench_random() % 100000, name);
    }
    while (!fibheap_empty(sizes)) {
        const char *name = fibheap_extract_min(sizes);
        splay_tree_node near = splay_tree_successor(addresses, bench_random() % 1000000);
        bench_mix(iterative_hash(name, strlen(name), near ? (hashval_t)near->value : 0));
    }
    fibheap_delete(sizes);
    splay_tree_delete(addresses);
    htab_delete(names);
}

BENCH_MAIN(link_symbols)
