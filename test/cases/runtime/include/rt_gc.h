/* rt_gc.h - a copying collector that moves every object at every safepoint and
   poisons the space it leaves, so that a single stale pointer shows.

   Managed code calls
     ptr addrspace(1) @gc_new(i32 refs, i32 value)   collects, then allocates
     void @gc_poll()                                 collects
     void @emit(i64), void @emit_object(ptr addrspace(1))   print; never collect
   An object is made of 8-byte cells on all targets: the header at 0, an i64
   value at 8, and `refs` references at 16, 24, ... */
#ifndef RT_GC_H
#define RT_GC_H
#include "rt_entry.h"

typedef struct gc_object gc_object;
typedef union {
    gc_object *to;
    u64 cell;
} gc_ref;
struct gc_object {
    uint32_t tag, nrefs;
    union {
        i64 value;
        gc_object *moved_to;
    };
    gc_ref ref[];
};
enum { GC_LIVE = 0x600dce11, GC_MOVED = 0x30f0ed00, GC_POISON = 0xdb };

/* Two spaces would bring an object back to its old address after two moves;
   going round several, from a shifting start, keeps stale pointers invalid. */
enum { GC_SPACES = 13, GC_SPACE_SIZE = 1 << 16 };
static u64 gc_heap[GC_SPACES][GC_SPACE_SIZE / 8];
static char *gc_start = (char *)gc_heap, *gc_next = (char *)gc_heap, *gc_from_start, *gc_from_end;
static int gc_collections, gc_survivors, gc_deepest;

RT_FN size_t gc_size(const gc_object *o) {
    return 16 + 8 * o->nrefs;
}

/* Allocates without collecting. */
RT_FN gc_object *gc_make(int nrefs, i64 value) {
    gc_object *o = (gc_object *)gc_next;
    gc_next += 16 + 8 * nrefs;
    RT_CHECK(gc_next - gc_start < GC_SPACE_SIZE - 1024, "out of memory");
    memset(o, 0, gc_next - (char *)o);
    o->tag = GC_LIVE;
    o->nrefs = nrefs;
    o->value = value;
    return o;
}

RT_FN i64 gc_value(const void *p) {
    const gc_object *o = (const gc_object *)p;
    RT_CHECK(o && o->tag == GC_LIVE, "a reference does not lead to a live object");
    return o->value;
}

/* Null and objects outside the heap stay where they are. */
RT_FN gc_object *gc_forward(gc_object *o) {
    if ((uintptr_t)o - (uintptr_t)gc_heap >= sizeof gc_heap)
        return o;
    RT_CHECK((char *)o >= gc_from_start && (char *)o < gc_from_end &&
                 (o->tag == GC_LIVE || o->tag == GC_MOVED),
             "stale or interior base pointer in collection %d", gc_collections);
    if (o->tag == GC_LIVE) {
        o->moved_to = (gc_object *)memcpy(gc_make(o->nrefs, 0), o, gc_size(o));
        o->tag = GC_MOVED;
        gc_survivors++;
    }
    return o->moved_to;
}

/* One slot can be named many times, so all roots are read before any is written. */
static struct {
    void *slot;
    uintptr_t base, value;
} gc_roots[8192];
static int gc_nroots;

RT_FN void gc_add_root(void *slot, uintptr_t base) {
    RT_CHECK(gc_nroots < 8192, "too many roots");
    gc_roots[gc_nroots].slot = slot;
    gc_roots[gc_nroots].base = base;
    gc_roots[gc_nroots++].value = rt_word(slot);
}

RT_FN void gc_scan_frame(const rt_frame *f) {
    const rt_loc *l = rt_gc_locs(f->record), *end = f->record->loc + f->record->nloc;
    while (l < end) {
        if (l->kind == RT_DIRECT) { /* an alloca that holds a reference */
            void *slot = rt_address(f, l++);
            gc_add_root(slot, rt_word(slot));
            continue;
        }
        RT_CHECK(l + 1 < end, "record %llu ends in half a pair", f->record->id);
        const rt_loc *base = l++, *derived = l++;
        if (rt_is_constant(base) || rt_is_constant(derived))
            continue;
        RT_CHECK(base->size == derived->size && base->size && base->size % sizeof(void *) == 0,
                 "record %llu has a pair of sizes %d and %d", f->record->id, base->size,
                 derived->size);
        /* Only the derived pointer is updated: a base that is used again has a pair of its own. */
        for (int lane = 0; lane < base->size; lane += sizeof(void *)) /* several for a vector */
            gc_add_root((char *)rt_address(f, derived) + lane,
                        rt_word((char *)rt_address(f, base) + lane));
    }
}

/* Copies what the roots added so far can reach, and updates the roots. */
RT_FN void gc_evacuate(void) {
    gc_collections++;
    gc_survivors = 0;
    gc_from_start = gc_start;
    gc_from_end = gc_next;
    gc_start = gc_next = (char *)(gc_heap[gc_collections % GC_SPACES] + gc_collections % 127);
    for (int i = 0; i < gc_nroots; i++) {
        uintptr_t base = gc_roots[i].base;
        uintptr_t moved = (uintptr_t)gc_forward((gc_object *)base) + (gc_roots[i].value - base);
        memcpy(gc_roots[i].slot, &moved, sizeof moved);
    }
    gc_nroots = 0;
    for (char *scan = gc_start; scan < gc_next; scan += gc_size((gc_object *)scan)) {
        gc_object *o = (gc_object *)scan;
        for (uint32_t i = 0; i < o->nrefs; i++)
            o->ref[i].to = gc_forward(o->ref[i].to);
    }
    memset(gc_from_start, GC_POISON, gc_from_end - gc_from_start);
}

RT_FN void gc_collect(const rt_frame *top) {
    int depth = 0;
    RT_EACH_FRAME(f, top) gc_scan_frame(&f), depth++;
    if (depth > gc_deepest)
        gc_deepest = depth;
    gc_evacuate();
}

RT_FN void gc_report(void) {
    printf("%d collections, at most %d frames\n", gc_collections, gc_deepest);
}

RT_DEF void emit(i64 value) {
    printf(" %lld", value);
}
RT_DEF void emit_object(void *o) {
    o ? printf(" <%lld>", gc_value(o)) : printf(" <null>");
}

/* Runs managed code on a line of its own, after a label. */
#define GC_RUN(call) (printf("%s:", #call), call, printf("\n"))

RT_ENTRY(gc_poll) {
    gc_collect(top);
    return 0;
}

RT_ENTRY(gc_new) {
    gc_collect(top);
    return (uintptr_t)gc_make((int32_t)arg[0], (int32_t)arg[1]);
}
#endif
