// What the readers keep for the IR optimiser: attributes and access tags, from text and bitcode.
#include <stdio.h>
#include <stdlib.h>

#include "fixture.h"
#include "ir/tbaa.h"
#include "read/reader.h"
#include "support/buffer.h"

TestSuite(read, .fini = free_arena);

// Each source is read as text, and as bitcode that has not been verified.
static const char *const assemblers[] = {NULL, "llvm-as-22 -disable-verify"};

typedef struct Reading {
    const Module *module;
    BodyReader *bodies;
} Reading;

static Text assemble(const char *source, const char *assembler) {
    Buffer command = {.arena = &arena}, bitcode = {.arena = &arena};
    buffer_format(&command, "printf %%s \"$SOURCE\" | %s", assembler);
    buffer_char(&command, '\0');
    cr_assert_eq(setenv("SOURCE", source, true), 0);
    // NOLINTNEXTLINE(bugprone-command-processor): the command is made of constants
    FILE *pipe = popen(buffer_contents(&command).bytes, "r");
    cr_assert_not_null(pipe);
    for (int byte; (byte = getc(pipe)) != EOF;)
        buffer_char(&bitcode, (char)byte);
    cr_assert_eq(pclose(pipe), 0);
    return buffer_contents(&bitcode);
}

// With no assembler, this reads the text itself.
static Reading read_source(const char *source, const char *assembler) {
    static const DataLayout layout = {"e", 64, 16, 16, 16, 16, 1, 8, 0, 0};
    Text input = assembler ? assemble(source, assembler) : text_from(source);
    char *padded = arena_zeroed(&arena, char, input.length + INPUT_PADDING);
    memcpy(padded, input.bytes, input.length);
    ModuleReader *reader = read_module((Text){padded, input.length}, &layout, &arena);
    return (Reading){module_reader_module(reader), body_reader_create(reader, &arena)};
}

static const Instruction *read_body(Reading reading, uint32_t global) {
    return read_function(reading.bodies, reading.module->globals.items[global], &arena)
        ->instructions.items;
}

static const char *finish(Buffer *source) {
    buffer_char(source, '\0');
    return buffer_contents(source).bytes;
}

// ---- Attributes ----

enum { NO_MEMORY = HINT_READS_NO_MEMORY | HINT_ONLY_ARGUMENT_MEMORY };

static const struct {
    const char *words;
    uint32_t flags, hints;
} function_cases[] = {
    {"alwaysinline", 0, HINT_ALWAYS_INLINE},
    {"noinline nounwind", FUNCTION_NO_UNWIND, HINT_NEVER_INLINE},
    {"inlinehint", 0, HINT_INLINE},
    {"willreturn", 0, HINT_WILL_RETURN},
    {"speculatable", 0, HINT_SPECULATABLE},
    {"convergent", 0, HINT_CONVERGENT},
    {"mustprogress", 0, HINT_MUST_PROGRESS},
    {"null_pointer_is_valid", 0, HINT_NULL_IS_VALID},
    {"noduplicate", FUNCTION_STAYS_APART, HINT_NO_DUPLICATE},
    {"nomerge", FUNCTION_STAYS_APART, 0},
    {"sanitize_address", 0, HINT_SANITIZED},
    {"sanitize_hwaddress", 0, HINT_SANITIZED},
    {"sanitize_memory", 0, HINT_SANITIZED},
    {"sanitize_thread", 0, HINT_SANITIZED},
    {"readnone", FUNCTION_WRITES_NO_MEMORY, NO_MEMORY},
    {"readonly", FUNCTION_WRITES_NO_MEMORY, 0},
    {"writeonly", 0, HINT_READS_NO_MEMORY},
    {"argmemonly", 0, HINT_ONLY_ARGUMENT_MEMORY},
    {"inaccessiblemem_or_argmemonly", 0, 0},
    {"memory(none)", FUNCTION_WRITES_NO_MEMORY, NO_MEMORY},
    {"memory(read)", FUNCTION_WRITES_NO_MEMORY, 0},
    {"memory(write)", 0, HINT_READS_NO_MEMORY},
    {"memory(argmem: read)", FUNCTION_WRITES_NO_MEMORY, HINT_ONLY_ARGUMENT_MEMORY},
    {"memory(argmem: write)", 0, NO_MEMORY},
    {"memory(none, argmem: readwrite)", 0, HINT_ONLY_ARGUMENT_MEMORY},
    {"memory(read, argmem: none)", FUNCTION_WRITES_NO_MEMORY, 0},
    {"memory(read, argmem: readwrite)", 0, 0},
    {"memory(argmem: read, inaccessiblemem: write)", 0, 0},
    {"memory(errnomem: write)", 0, HINT_READS_NO_MEMORY},
};

// Function i has case i in a group, and calls itself with the same words in place.
static void check_function_cases(const char *assembler) {
    const size_t count = COUNT_OF(function_cases);
    Buffer source = {.arena = &arena};
    for (size_t i = 0; i < count; i++)
        buffer_format(&source,
                      "define void @f%zu() #%zu { call void @f%zu() %s ret void }\n"
                      "attributes #%zu = { %s }\n",
                      i, i, i, function_cases[i].words, i, function_cases[i].words);
    Reading reading = read_source(finish(&source), assembler);
    for (uint32_t i = 0; i < count; i++) {
        const FunctionAttributes *both[] = {reading.module->globals.items[i]->attributes,
                                            read_body(reading, i)->call->attributes};
        for (size_t k = 0; k < COUNT_OF(both); k++) {
            cr_expect_eq(both[k]->flags, function_cases[i].flags, "%s", function_cases[i].words);
            cr_expect_eq(both[k]->hints, function_cases[i].hints, "%s", function_cases[i].words);
        }
    }
}

Test(read, functions_and_calls_have_hints) {
    for (size_t i = 0; i < COUNT_OF(assemblers); i++)
        check_function_cases(assemblers[i]);
}

Test(read, pointers_have_promises_and_calls_may_be_notail) {
    for (size_t i = 0; i < COUNT_OF(assemblers); i++) {
        Reading reading = read_source(
            "define noalias ptr @f(ptr noalias %a, ptr nocapture %b, ptr captures(none) %c,\n"
            "    ptr captures(address) %d, ptr captures(none, ret: address, provenance) %e) {\n"
            "  notail call void %a(ptr captures(none) noalias %b)\n"
            "  call void %a()\n"
            "  ret ptr null\n"
            "}\n",
            assemblers[i]);
        const Global *global = reading.module->globals.items[0];
        const uint16_t expected[] = {PARAMETER_NO_ALIAS, PARAMETER_NO_CAPTURE, PARAMETER_NO_CAPTURE,
                                     0, 0};
        cr_expect_eq(global->result_attributes.flags, PARAMETER_NO_ALIAS);
        for (size_t k = 0; k < COUNT_OF(expected); k++)
            cr_expect_eq(global->parameter_attributes[k].flags, expected[k]);
        const Instruction *calls = read_body(reading, 0) + COUNT_OF(expected);
        cr_expect_eq(calls[0].call->argument_attributes[0].flags,
                     PARAMETER_NO_ALIAS | PARAMETER_NO_CAPTURE);
        cr_expect(calls[0].call->forbids_tail_call && calls[0].call->tail == TAIL_NEVER);
        cr_expect_not(calls[1].call->forbids_tail_call);
    }
}

// ---- Access tags ----

static const char types[] = "!0 = !{!\"C\"}\n"
                            "!1 = !{!\"char\", !0, i64 0}\n"
                            "!2 = !{!\"int\", !1, i64 0}\n"
                            "!3 = !{!\"float\", !1, i64 0}\n"
                            "!4 = !{!\"Inner\", !2, i64 0, !3, i64 4, !2, i64 8}\n"
                            "!5 = !{!\"Outer\", !2, i64 0, !4, i64 4}\n"
                            "!6 = !{!\"int\", !1, i64 0}\n" // the same node as !2
                            "!7 = !{!\"Fortran\"}\n"
                            "!8 = !{!\"real\", !7}\n"
                            "!9 = !{!\"cycle\", !10, i64 0}\n"
                            "!10 = !{!\"cycle's parent\", !9, i64 0}\n"
                            "!11 = !{!0, i64 4, !\"sized\"}\n"
                            "!12 = distinct !{!\"C\"}\n"
                            "!13 = !{!\"long\", !12, i64 0}\n"
                            "!14 = !{!\"Unsorted\", !2, i64 4, !3, i64 0}\n";

enum { FIRST_TAG_NODE = 1000, MOST_TAGS = 16 };

// Reads the tags that have these elements. Each is in a function of its own, so that in bitcode
// they all have the same number.
static void read_tags(const char *nodes, const char *const *elements, uint32_t count,
                      const char *assembler, const AccessTag **tags) {
    Buffer source = {.arena = &arena};
    for (uint32_t i = 0; i < count; i++)
        buffer_format(&source, "define void @f%u(ptr %%p) { %s, ptr %%p, !tbaa !%u ret void }\n", i,
                      i % 2 ? "load i32" : "store i32 0", FIRST_TAG_NODE + i);
    for (uint32_t i = 0; i < count; i++)
        buffer_format(&source, "!%u = !{%s}\n", FIRST_TAG_NODE + i, elements[i]);
    buffer_string(&source, nodes);
    Reading reading = read_source(finish(&source), assembler);
    cr_expect_null(read_body(reading, 0)[1].access_tag, "tags are read only on request");
    body_reader_keep_access_tags(reading.bodies);
    for (uint32_t i = 0; i < count; i++)
        tags[i] = read_body(reading, i)[1].access_tag;
}

Test(read, tags_alias_along_struct_paths) {
    static const char *const elements[] = {"!1, !1, i64 0", "!2, !2, i64 0",  "!3, !3, i64 0",
                                           "!4, !2, i64 0", "!4, !3, i64 4",  "!4, !2, i64 8",
                                           "!5, !2, i64 0", "!5, !2, i64 12", "!8, !8, i64 0"};
    static const char *const aliases[] = {
        "xxxxxxxxx", // char
        "xx.x.xxxx", // int
        "x.x.x...x", // float
        "xx.x....x", // Inner's first int
        "x.x.x...x", // Inner's float
        "xx...x.xx", // Inner's second int
        "xx....x.x", // Outer's int
        "xx...x.xx", // Outer's Inner's second int
        "xxxxxxxxx", // a type with another root
    };
    for (size_t i = 0; i < COUNT_OF(assemblers); i++) {
        const AccessTag *tags[MOST_TAGS];
        read_tags(types, elements, COUNT_OF(elements), assemblers[i], tags);
        for (size_t a = 0; a < COUNT_OF(elements); a++) {
            cr_expect(tags[a] && access_tags_may_alias(tags[a], NULL));
            for (size_t b = 0; b < COUNT_OF(elements); b++)
                cr_expect_eq(access_tags_may_alias(tags[a], tags[b]), aliases[a][b] == 'x',
                             "%s and %s", elements[a], elements[b]);
        }
        cr_expect_eq(access_tags_merge(tags[7], tags[5]), tags[5]);
        cr_expect_eq(access_tags_merge(tags[7], tags[3]), tags[1]);
        cr_expect_eq(access_tags_merge(tags[7], tags[4]), tags[0]);
        cr_expect_null(access_tags_merge(tags[7], tags[8]));
        cr_expect_null(access_tags_merge(NULL, tags[0]));
    }
}

Test(read, equal_tags_are_one_object) {
    static const char *const elements[] = {"!2, !2, i64 0", "!6, !6, i64 0", "!2, !6, i32 0",
                                           "!2, !2, i64 0, i64 1", "!\"int\", !1"};
    for (size_t i = 0; i < COUNT_OF(assemblers); i++) {
        const AccessTag *tags[MOST_TAGS];
        read_tags(types, elements, COUNT_OF(elements), assemblers[i], tags);
        for (size_t k = 0; k < COUNT_OF(elements); k++)
            cr_expect(tags[k] && tags[k] == tags[0], "%s", elements[k]);
    }
}

Test(read, odd_nodes_give_no_tag) {
    static const char *const elements[] = {
        "!9, !9, i64 0", "!11, !11, i64 0, i64 4", "!13, !13, i64 0", "!14, !3, i64 0",
        "!4, !3, i64 0", "!4, !2, i64 2",          "!4, !2, i64 -4",  "!5, !4, i64 4",
        "!0, !0, i64 0", "!2, null, i64 0",        "!2, !2, !2",      "!2, i64 0, i64 0"};
    for (size_t i = 0; i < COUNT_OF(assemblers); i++) {
        const AccessTag *tags[MOST_TAGS];
        read_tags(types, elements, COUNT_OF(elements), assemblers[i], tags);
        for (size_t k = 0; k < COUNT_OF(elements); k++)
            cr_expect_null(tags[k], "%s", elements[k]);
    }
}

// LLVM's assembler would rewrite or refuse these.
Test(read, nodes_that_only_text_can_have_give_no_tag) {
    static const char *const elements[] = {"", "!2", "!2, !2", "!99, !99, i64 0",
                                           "!\"constant\", !1, i64 1"};
    const AccessTag *tags[MOST_TAGS];
    read_tags(types, elements, COUNT_OF(elements), NULL, tags);
    for (size_t k = 0; k < COUNT_OF(elements); k++)
        cr_expect_null(tags[k], "%s", elements[k]);
}

Test(read, a_very_deep_type_gives_no_tag) {
    static const char *const elements[] = {"!40, !40, i64 0", "!80, !80, i64 0",
                                           "!900, !900, i64 0"};
    Buffer nodes = {.arena = &arena};
    buffer_string(&nodes, "!0 = !{!\"root\"}\n");
    for (unsigned i = 1; i < FIRST_TAG_NODE; i++)
        buffer_format(&nodes, "!%u = !{!\"type\", !%u, i64 0}\n", i, i - 1);
    const char *chain = finish(&nodes);
    for (size_t i = 0; i < COUNT_OF(assemblers); i++) {
        const AccessTag *tags[MOST_TAGS];
        read_tags(chain, elements, COUNT_OF(elements), assemblers[i], tags);
        cr_expect(tags[0] && !tags[1] && !tags[2]);
    }
}
