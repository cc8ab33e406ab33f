#include "rt_gc.h"

/* Roots with metadata come first. */
struct frame_map {
    int32_t nroots, nmeta;
    const char *meta[];
};
struct stack_entry {
    stack_entry *next;
    const frame_map *map;
    void *roots[];
};
extern "C" stack_entry *llvm_gc_root_chain;
extern "C" gc_object *tree(int height, int leaf);

extern "C" gc_object *allocate(int value) {
    int depth = 0;
    for (stack_entry *e = llvm_gc_root_chain; e; e = e->next, depth++) {
        RT_CHECK(e->map->nroots == 2 && e->map->nmeta == 1 && !strcmp(e->map->meta[0], "left"),
                 "wrong frame map");
        RT_CHECK(e->roots[0] || !e->roots[1],
                 "the roots are in the wrong order or do not start as null");
        for (int i = 0; i < e->map->nroots; i++)
            gc_add_root(&e->roots[i], (uintptr_t)e->roots[i]);
    }
    if (depth > gc_deepest)
        gc_deepest = depth;
    gc_evacuate();
    if (value == -1)
        throw depth;
    return gc_make(2, value);
}

static i64 sum(const gc_object *o) {
    return o ? gc_value(o) + sum(o->ref[0].to) + sum(o->ref[1].to) : 0;
}

int main(void) {
    printf("sum %lld\n", sum(tree(6, 5)));
    printf("chain empty: %s\n", rt_yes(!llvm_gc_root_chain));
    try {
        tree(3, -1);
    } catch (int depth) {
        printf("thrown from depth %d, chain empty: %s\n", depth, rt_yes(!llvm_gc_root_chain));
    }
    gc_report();
    return 0;
}
