// The generator's command line, its files, and the order of its steps.
#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "scan.h"

// Statements are read in stages, so that one may name what a later one defines.
typedef enum Stage {
    STAGE_NAMES,
    STAGE_REGISTERS,
    STAGE_OPERANDS,
    STAGE_INSTRUCTIONS,
    STAGE_RULES,
    STAGE_COUNT
} Stage;

typedef void Reader(Generator *generator);

typedef struct StatementKind {
    const char *keyword;
    Reader *readers[STAGE_COUNT];
} StatementKind;

// Moves the cursor past the statement's keyword.
static const StatementKind *read_kind(Generator *generator) {
    static const StatementKind keywords[] = {
        {"views", {[STAGE_NAMES] = read_views}},
        {"syntax", {[STAGE_NAMES] = read_syntax}},
        {"encodings", {[STAGE_NAMES] = read_notation}},
        {"format", {[STAGE_OPERANDS] = read_format}},
        {"intel", {[STAGE_OPERANDS] = read_intel}},
        {"feature", {[STAGE_NAMES] = declare_features, [STAGE_OPERANDS] = read_features}},
        {"unused", {[STAGE_NAMES] = declare_features, [STAGE_OPERANDS] = read_features}},
        {"tuning", {[STAGE_NAMES] = declare_features, [STAGE_OPERANDS] = read_features}},
        {"honoured", {[STAGE_NAMES] = declare_features, [STAGE_OPERANDS] = read_features}},
        {"reserving", {[STAGE_NAMES] = declare_features, [STAGE_OPERANDS] = read_features}},
        {"preserving", {[STAGE_NAMES] = declare_features, [STAGE_OPERANDS] = read_features}},
        {"required", {[STAGE_NAMES] = declare_features, [STAGE_OPERANDS] = read_features}},
        {"refused", {[STAGE_NAMES] = declare_features, [STAGE_OPERANDS] = read_features}},
        {"cpu", {[STAGE_OPERANDS] = read_cpus}},
        {"declare", {[STAGE_OPERANDS] = read_declaration}},
        {"trait", {[STAGE_OPERANDS] = read_trait}},
        {"available", {[STAGE_OPERANDS] = read_available}},
        {"register", {[STAGE_REGISTERS] = read_register}},
        {"class", {[STAGE_REGISTERS] = read_class}},
        {"set", {[STAGE_REGISTERS] = read_set}},
        {"type", {[STAGE_OPERANDS] = read_type}},
        {"group", {[STAGE_OPERANDS] = read_group}},
        {"form", {[STAGE_OPERANDS] = read_form}},
        {"tag", {[STAGE_OPERANDS] = read_tag}},
        {"relation", {[STAGE_OPERANDS] = read_relation}},
        {"relate", {[STAGE_RULES] = read_relate}},
        {"predication", {[STAGE_RULES] = read_predication}},
        {"numbered", {[STAGE_RULES] = check_numbered}},
        {"intrinsic", {[STAGE_INSTRUCTIONS] = read_intrinsic}},
        {"work", {[STAGE_OPERANDS] = read_work}},
        {"accesses", {[STAGE_OPERANDS] = read_accesses}},
        {"core", {[STAGE_RULES] = read_core}},
        {"size", {[STAGE_INSTRUCTIONS] = read_size}},
    };
    static const StatementKind instruction = {
        NULL, {[STAGE_INSTRUCTIONS] = read_instruction, [STAGE_RULES] = check_instruction}};
    static const StatementKind rule = {
        NULL, {[STAGE_NAMES] = declare_rule_set, [STAGE_RULES] = read_rule}};
    for (unsigned i = 0; i < COUNT_OF(keywords); i++)
        if (accept_keyword(generator, keywords[i].keyword))
            return &keywords[i];
    return isupper((unsigned char)peek(generator)) ? &instruction : &rule;
}

// ---- Errors. A stage reports all of its own, and is then the last. ----

typedef struct Run {
    Generator generator;
    Failure failure;
    const char *blamed_file; // the lines of a loop come round again, but are blamed only once
    unsigned blamed_line;
    bool has_failed;
} Run;

static void report_failure(Run *run) {
    Statement statement = run->generator.statement;
    run->has_failed = true;
    if (!statement.file) {
        fprintf(stderr, "iselc-gen: error: %s\n", run->failure.message);
    } else if (statement.file != run->blamed_file || statement.line > run->blamed_line) {
        fprintf(stderr, "%s:%u: error: %s\n", statement.file, statement.line, run->failure.message);
        run->blamed_file = statement.file;
        run->blamed_line = statement.line;
    }
}

typedef void Step(Generator *generator, const void *subject);

static void attempt(Run *run, Step *step, const void *subject) {
    if (setjmp(run->failure.handler))
        report_failure(run);
    else
        step(&run->generator, subject);
}

// ---- Steps ----

static void load_file(Generator *generator, const void *subject) {
    const char *path = subject;
    generator->statement = (Statement){0};
    FILE *file = fopen(path, "rb");
    if (!file)
        reject(generator, "cannot read %s: %s", path, strerror(errno));
    Buffer contents = {.arena = generator->arena};
    while (!feof(file) && !ferror(file))
        contents.length += fread(buffer_reserve(&contents, BUFSIZ), 1, BUFSIZ, file);
    bool has_failed = ferror(file);
    if (fclose(file) != 0 || has_failed)
        reject(generator, "cannot read %s: %s", path, strerror(errno));
    if (strlen(buffer_terminated(&contents)) != contents.length)
        reject(generator, "%s is not UTF-8 text: it holds a zero byte", path);
    read_source(generator, path, contents.bytes);
}

static void read_statement(Generator *generator, const void *stage) {
    Reader *reader = read_kind(generator)->readers[*(const Stage *)stage];
    if (reader)
        reader(generator);
}

static void expand_instruction(Generator *generator, const void *index) {
    read_expansion(generator, *(const uint32_t *)index);
}

static void order_rules(Generator *generator, const void *unused) {
    (void)unused;
    list_alternatives(generator);
}

static void check_rule(Generator *generator, const void *subject) {
    const Rule *rule = subject;
    generator->statement = rule->statement;
    check_rule_can_win(generator, rule);
}

static void save_file(Generator *generator, const char *folder, const char *name,
                      void (*writer)(Generator *, Buffer *)) {
    Buffer out = {.arena = generator->arena};
    buffer_string(&out, "// Made by iselc-gen from the target's tables. Edit those, not this.\n");
    writer(generator, &out);
    const char *path = format(generator, "%s/%s", folder, name);
    FILE *file = fopen(path, "wb");
    if (!file)
        reject(generator, "cannot write %s: %s", path, strerror(errno));
    bool is_whole = fwrite(out.bytes, 1, out.length, file) == out.length;
    if (fclose(file) != 0 || !is_whole) {
        const char *reason = strerror(errno);
        remove(path);
        reject(generator, "cannot write %s: %s", path, reason);
    }
}

static void save_files(Generator *generator, const void *folder) {
    generator->statement = (Statement){0};
    save_file(generator, folder, "tables.h", write_header);
    save_file(generator, folder, "tables.c", write_tables);
    save_file(generator, folder, "matcher.c", write_matcher);
}

static void start(Generator *generator, const void *target) {
    generator->target = target;
    generator->view_letters[0] = ' ';
    array_push(generator->arena, &generator->registers,
               (RegisterEntry){.name = "none", .views = {""}, .dwarf_number = UINT16_MAX});
}

// Reads every statement once for each stage, so that a statement may use what an earlier stage
// defines, wherever that is written. A step that fails does not stop the others of its stage, so
// one run reports several errors. The files are written only if there was none.
int main(int argc, char **argv) {
    if (argc < 4) {
        fputs("usage: iselc-gen NAME OUTPUT_FOLDER FILE.table...\n", stderr);
        return EXIT_FAILURE;
    }
    Run run = {0};
    Arena arena = {.failure = &run.failure};
    Generator *generator = &run.generator;
    generator->arena = &arena;

    attempt(&run, start, argv[1]);
    for (int i = 3; i < argc; i++)
        attempt(&run, load_file, argv[i]);
    for (Stage stage = 0; stage < STAGE_COUNT && !run.has_failed; stage++) {
        array_for_each (statement, &generator->statements) {
            begin_statement(generator, *statement);
            attempt(&run, read_statement, &stage);
        }
    }
    uint32_t instruction_count = run.has_failed ? 0 : generator->instructions.count;
    for (uint32_t i = 0; i < instruction_count; i++)
        if (generator->instructions.items[i].steps)
            attempt(&run, expand_instruction, &i);
    if (!run.has_failed)
        attempt(&run, order_rules, NULL);
    if (!run.has_failed)
        array_for_each (rule, &generator->rules)
            attempt(&run, check_rule, *rule);
    if (!run.has_failed)
        attempt(&run, save_files, argv[2]);
    arena_free(&arena);
    return run.has_failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
