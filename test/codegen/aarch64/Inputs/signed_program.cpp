// A program for clang's ABI of signed pointers. No loader here knows it, so the program signs its
// own data as it starts, by the relocations that the linker has left.
#include <elf.h>
#include <stdint.h>

extern "C" {
extern Elf64_Dyn _DYNAMIC[] __attribute__((visibility("hidden")));
extern char __ehdr_start[] __attribute__((visibility("hidden")));
}

struct Shape {
    virtual int sides() const {
        return 0;
    }
};
struct Square : Shape {
    int sides() const override {
        return 4;
    }
};

static int add_one(int x) {
    return x + 1;
}
int (*volatile table[])(int) = {add_one};
int missing(int) __attribute__((weak));

__attribute__((noinline)) static int count(const Shape &shape) {
    return table[0](shape.sides());
}

__attribute__((noinline)) static int interpret(const volatile char *code) {
    static void *const steps[] = {&&stop, &&one, &&ten, &&hundred, &&thousand};
    int sum = 0;
    goto *steps[*code++];
one:
    sum += 1;
    goto *steps[*code++];
ten:
    sum += 10;
    goto *steps[*code++];
hundred:
    sum += 100;
    goto *steps[*code++];
thousand:
    sum += 1000;
    goto *steps[*code++];
stop:
    return sum;
}

__attribute__((noinline)) static bool works() {
    const volatile char code[] = {4, 1, 3, 2, 1, 0};
    int (*volatile absent)(int) = missing;
    return count(Square()) == 5 && interpret(code) == 1112 && !absent;
}

static void *sign(void *pointer, unsigned key, uint64_t discriminator) {
    return key == 0   ? __builtin_ptrauth_sign_unauthenticated(pointer, 0, discriminator)
           : key == 1 ? __builtin_ptrauth_sign_unauthenticated(pointer, 1, discriminator)
           : key == 2 ? __builtin_ptrauth_sign_unauthenticated(pointer, 2, discriminator)
                      : __builtin_ptrauth_sign_unauthenticated(pointer, 3, discriminator);
}

static void relocate(const Elf64_Rela *relocation) {
    enum { AUTH_RELATIVE = 0x411 };
    uint64_t *place = (uint64_t *)(__ehdr_start + relocation->r_offset);
    uint64_t value = (uint64_t)__ehdr_start + relocation->r_addend, number = *place >> 32 & 0xffff;
    uint64_t discriminator = *place >> 63 ? (uint64_t)place | number << 48 : number;
    if (ELF64_R_TYPE(relocation->r_info) == AUTH_RELATIVE)
        *place = (uint64_t)sign((void *)value, *place >> 60 & 3, discriminator);
    else
        *place = ELF64_R_TYPE(relocation->r_info) == R_AARCH64_RELATIVE ? value : 0;
}

extern "C" int relocate_and_run() {
    uint64_t start = 0, size = 0;
    for (const Elf64_Dyn *entry = _DYNAMIC; entry->d_tag; entry++) {
        start = entry->d_tag == DT_RELA ? entry->d_un.d_val : start;
        size = entry->d_tag == DT_RELASZ ? entry->d_un.d_val : size;
    }
    for (uint64_t at = 0; at < size; at += sizeof(Elf64_Rela))
        relocate((const Elf64_Rela *)(__ehdr_start + start + at));
    return !works();
}
