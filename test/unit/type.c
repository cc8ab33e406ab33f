// Spelling types.
#include "ir/type.h"

#include "fixture.h"

TestSuite(type, .fini = free_arena);

static const Type byte = {.kind = TYPE_INTEGER, .bits = 8};

static const Type *pair_of(const Type *member) {
    const Type *members[] = {member, member};
    Type pair = {
        .kind = TYPE_STRUCT, .count = 2, .members = arena_copy(&arena, const Type *, members, 2)};
    return arena_copy(&arena, Type, &pair, 1);
}

Test(type, a_short_one_is_spelt_whole) {
    cr_assert_str_eq(type_spelling(pair_of(pair_of(&byte)), &arena), "{ { i8, i8 }, { i8, i8 } }");
}

Test(type, one_that_doubles_or_is_very_deep_is_cut_short) {
    for (unsigned depth = 100; depth <= 1000000; depth *= 100) {
        const Type *type = &byte;
        for (unsigned i = 0; i < depth; i++)
            type = pair_of(type);
        const char *spelling = type_spelling(type, &arena);
        cr_assert_lt(strlen(spelling), 10000);
        cr_assert_str_eq(spelling + strlen(spelling) - strlen(", ... }"), ", ... }");
    }
}
