// An inline cache remembers, within the code, the class that a call site saw last and the method
// that it found. Each patchpoint gets a copy of the code below, which is given a class and the
// site's id and leaves the method as its result. A miss patches only the words at its end.
#include <inttypes.h>

#include "formula.h"

typedef void Method(const Value *value, Value *result);

typedef struct CacheWords {
    const Class *class;
    Method *method;
    Method *(*miss)(const Class *class, uint64_t site);
} CacheWords;

enum { CODE_BYTES = CACHE_BYTES - sizeof(CacheWords) };

extern const char cache_code[CODE_BYTES];

__asm__(".pushsection .rodata\n"
        ".balign 8\n"
        "cache_code:\n"
#ifdef __x86_64__
        "    mov .Lmethod(%rip), %rax\n"
        "    cmp .Lclass(%rip), %rdi\n"
        "    je .Lend\n"
        "    call *.Lmiss(%rip)\n"
        "    jmp .Lend\n"
#else
        "    mov x9, x0\n"
        "    ldr x0, .Lmethod\n"
        "    ldr x16, .Lclass\n"
        "    cmp x9, x16\n"
        "    b.eq .Lend\n"
        "    mov x0, x9\n"
        "    ldr x16, .Lmiss\n"
        "    blr x16\n"
        "    b .Lend\n"
#endif
        ".org cache_code + 40\n"
        ".Lclass: .quad 0\n"
        ".Lmethod: .quad 0\n"
        ".Lmiss: .quad 0\n"
        ".Lend:\n"
        ".popsection\n");

static void patch(const iselc_record *record, size_t offset, const void *bytes, size_t size) {
    if (!iselc_jit_patch(module, record, offset, bytes, size))
        fail("the code cannot be patched");
}

// iselc may have duplicated a site, so several records can have its id.
static Method *miss(const Class *class, uint64_t site) {
    printf("the cache at %" PRIu64 " now holds %s\n", site, class->name);
    CacheWords words = {class, class->halve, miss};
    for (const iselc_record *record = records.records; record != records.records + records.count;
         record++)
        if (record->kind == ISELC_PATCHPOINT && record->id == site)
            patch(record, CODE_BYTES, &words, sizeof words);
    return class->halve;
}

void install_caches(void) {
    CacheWords empty = {.miss = miss};
    for (const iselc_record *record = records.records; record != records.records + records.count;
         record++) {
        if (record->kind == ISELC_PATCHPOINT) {
            patch(record, 0, cache_code, CODE_BYTES);
            patch(record, CODE_BYTES, &empty, sizeof empty);
        }
    }
}
