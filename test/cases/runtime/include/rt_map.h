/* rt_map.h - finds and parses the running program's .llvm_stackmaps section
   (format version 3). Like the other rt_*.h files it is C and C++, and is
   meant for a single translation unit of a -no-pie executable. */
#ifndef RT_MAP_H
#define RT_MAP_H
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <link.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef __cplusplus
#define RT_C extern "C"
#define RT_DEF extern "C"
#else
#define RT_C extern
#define RT_DEF
#endif
#define RT_FN static __attribute__((unused))
typedef long long i64;
typedef unsigned long long u64;

/* A broken promise of the compiler ends the run, with the reason on stdout. */
RT_FN __attribute__((noreturn, format(printf, 1, 2))) void rt_fail(const char *format, ...) {
    va_list ap;
    va_start(ap, format);
    printf("FAIL: ");
    vprintf(format, ap);
    printf("\n");
    va_end(ap);
    exit(1);
}
#define RT_CHECK(condition, ...) ((condition) ? (void)0 : rt_fail(__VA_ARGS__))
RT_FN const char *rt_yes(int condition) {
    return condition ? "yes" : "NO";
}

enum { RT_REGISTER = 1, RT_DIRECT, RT_INDIRECT, RT_CONSTANT, RT_CONSTANT_INDEX };
typedef struct {
    uint8_t kind, zero1;
    uint16_t size, reg, zero2;
    int32_t offset;
} rt_loc;
typedef struct {
    uint16_t reg;
    uint8_t zero, size;
} rt_live_out;
typedef struct {
    u64 id;
    uintptr_t function, pc; /* pc = function address + instruction offset */
    u64 frame_size;         /* RT_DYNAMIC_FRAME if not known statically */
    int nloc, nlive;
    const rt_loc *loc;
    const rt_live_out *live;
} rt_record;
#define RT_DYNAMIC_FRAME (~0ull)

static rt_record *rt_records;
static int rt_nrecords;
static const u64 *rt_constants;
static uint32_t rt_nconstants;

RT_FN u64 rt_load(const void *p, int size) { /* all four targets are little-endian */
    u64 v = 0;
    memcpy(&v, p, size);
    return v;
}

RT_FN void rt_read_at(FILE *file, long offset, void *to, size_t size) {
    RT_CHECK(!fseek(file, offset, SEEK_SET) && fread(to, size, 1, file) == 1,
             "cannot read own ELF file");
}

/* The table has no global symbol, so its address comes from the section headers. */
RT_FN const uint8_t *rt_find_section(size_t *size) {
    static const char wanted[] = ".llvm_stackmaps";
    FILE *file = fopen("/proc/self/exe", "rb");
    RT_CHECK(file, "cannot open own ELF file");
    ElfW(Ehdr) elf;
    ElfW(Shdr) names, section;
    rt_read_at(file, 0, &elf, sizeof elf);
    rt_read_at(file, elf.e_shoff + elf.e_shstrndx * sizeof names, &names, sizeof names);
    for (int i = 0; i < elf.e_shnum; i++) {
        char name[sizeof wanted];
        rt_read_at(file, elf.e_shoff + i * sizeof section, &section, sizeof section);
        rt_read_at(file, names.sh_offset + section.sh_name, name, sizeof name);
        if (memcmp(name, wanted, sizeof wanted) != 0)
            continue;
        fclose(file);
        RT_CHECK(section.sh_flags & SHF_ALLOC, "the stack map section is not loaded");
        *size = section.sh_size;
        return (const uint8_t *)section.sh_addr;
    }
    rt_fail("no stack map section");
}

/* Call this first. Padding is counted from the start of the section, which
   need not be aligned itself, so the table is parsed from an aligned copy. */
RT_FN void rt_init(void) {
    size_t size;
    const uint8_t *section = rt_find_section(&size);
    const uint8_t *map = (const uint8_t *)memcpy(malloc(size), section, size);
    setvbuf(stdout, NULL, _IOLBF, 0);
    RT_CHECK(size >= 16 && rt_load(map, 4) == 3, "stack map header is not version 3");
    uint32_t nfunctions = rt_load(map + 4, 4), nrecords = rt_load(map + 12, 4);
    rt_nconstants = rt_load(map + 8, 4);
    const u64 *function = (const u64 *)(map + 16); /* address, frame size, record count */
    rt_constants = function + 3 * nfunctions;
    rt_records = (rt_record *)calloc(nrecords + 1, sizeof(rt_record));
    size_t at = (const uint8_t *)(rt_constants + rt_nconstants) - map;
    for (uint32_t i = 0; i < nfunctions; i++, function += 3)
        for (u64 k = 0; k < function[2]; k++) {
            RT_CHECK((uint32_t)rt_nrecords < nrecords && at + 24 <= size, "record counts disagree");
            RT_CHECK(function[0] == (uintptr_t)function[0],
                     "function address is not zero-extended");
            rt_record *r = &rt_records[rt_nrecords++];
            r->id = rt_load(map + at, 8);
            r->function = function[0];
            r->frame_size = function[1];
            r->pc = r->function + rt_load(map + at + 8, 4);
            r->nloc = rt_load(map + at + 14, 2);
            r->loc = (const rt_loc *)(map + at + 16);
            at = (at + 16 + 12 * r->nloc + 7) & ~(size_t)7;
            RT_CHECK(at + 4 <= size, "record %llu runs past the section", r->id);
            r->nlive = rt_load(map + at + 2, 2);
            r->live = (const rt_live_out *)(map + at + 4);
            at = (at + 4 + 4 * r->nlive + 7) & ~(size_t)7;
            for (const rt_loc *l = r->loc; l < r->loc + r->nloc; l++) {
                RT_CHECK(l->kind >= RT_REGISTER && l->kind <= RT_CONSTANT_INDEX && !l->zero1 &&
                             !l->zero2,
                         "malformed location in record %llu", r->id);
                RT_CHECK(l->kind != RT_CONSTANT_INDEX || (uint32_t)l->offset < rt_nconstants,
                         "constant index out of range in record %llu", r->id);
            }
        }
    RT_CHECK((uint32_t)rt_nrecords == nrecords && at == size,
             "section size and record counts disagree");
}

RT_FN const rt_record *rt_record_at(uintptr_t pc) {
    for (int i = 0; i < rt_nrecords; i++)
        if (rt_records[i].pc == pc)
            return &rt_records[i];
    return NULL;
}

/* A compiler may duplicate code, so one id can have several records. */
#define RT_EACH_RECORD(r, wanted)                                            \
    for (const rt_record *r = rt_records; r < rt_records + rt_nrecords; r++) \
        if (r->id == (u64)(wanted))

RT_FN const rt_record *rt_record_of(u64 id) {
    RT_EACH_RECORD(r, id) return r;
    rt_fail("no record with id %llu", id);
}

RT_FN int rt_is_constant(const rt_loc *l) {
    return l->kind >= RT_CONSTANT;
}

/* A statepoint record: calling convention, flags, number of deopt values; the
   deopt values; (base, derived) pairs; one Direct location per gc alloca. */
enum { RT_FIRST_DEOPT = 3 };
RT_FN int rt_statepoint_field(const rt_record *r, int i) {
    RT_CHECK(r->nloc >= 3 && r->loc[i].kind == RT_CONSTANT, "record %llu is not a statepoint",
             r->id);
    return r->loc[i].offset;
}
RT_FN int rt_convention(const rt_record *r) {
    return rt_statepoint_field(r, 0);
}
RT_FN int rt_flags(const rt_record *r) {
    return rt_statepoint_field(r, 1);
}
RT_FN int rt_ndeopt(const rt_record *r) {
    return rt_statepoint_field(r, 2);
}
RT_FN const rt_loc *rt_deopt(const rt_record *r) {
    return r->loc + RT_FIRST_DEOPT;
}
RT_FN const rt_loc *rt_gc_locs(const rt_record *r) {
    return rt_deopt(r) + rt_ndeopt(r);
}
#endif
