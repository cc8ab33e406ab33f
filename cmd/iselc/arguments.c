// Reading the command line. The command's own options are about files; the rest are the library's.
#include "arguments.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "messages.h"
#include "response_files.h"
#include "support/spelling.h"

enum {
    OWN_OUTPUT,
    OWN_FILE_TYPE,
    OWN_ASSEMBLER,
    OWN_ASSEMBLER_FLAG,
    OWN_HELP,
    OWN_VERSION,
    OWN_H,
    OWN_FIRST_LEVEL
};

static const iselc_option_info own_options[] = {
    [OWN_OUTPUT] = {"o", "FILE", "the output, or -; the default is beside the input"},
    [OWN_FILE_TYPE] = {"filetype", "asm|obj|null", "write assembly, an object file, or nothing"},
    [OWN_ASSEMBLER] = {"assembler", "PROGRAM", "the GNU assembler for -filetype=obj, or builtin"},
    [OWN_ASSEMBLER_FLAG] = {"Xassembler", "FLAG", "give the assembler this argument too"},
    [OWN_HELP] = {"help", NULL, "print this help"},
    [OWN_VERSION] = {"version", NULL, "print the version"},
    [OWN_H] = {"h", NULL, NULL},
    [OWN_FIRST_LEVEL] = {"O0", NULL, NULL},
    {"O1", NULL, NULL},
    {"O2", NULL, NULL},
    {"O3", NULL, NULL},
};

enum {
    OWN_COUNT = sizeof own_options / sizeof *own_options,
    HELP_COLUMN = 28,
    GETOPT_POSITIONAL = 1,
};

static const iselc_option_info *option_at(size_t index) {
    return index < OWN_COUNT ? &own_options[index] : iselc_option_at(index - OWN_COUNT);
}

// ---- Help ----

static _Noreturn void finish_with_targets(void) {
    iselc_target_info target;
    puts("\nTargets:");
    for (size_t i = 0; iselc_target_at(i, &target); i++)
        printf("  %-16s %s\n", target.name, target.triple);
    if (fflush(stdout) != 0)
        give_up("cannot write '<stdout>': %m");
    exit(EXIT_SUCCESS);
}

static _Noreturn void print_help(void) {
    puts("Usage: iselc [options] [input.ll or input.bc]\n"
         "Compiles LLVM IR to GNU assembly. With no input, or -, it reads standard input.\n"
         "An option takes one dash or two. @FILE stands for the arguments in FILE.\n\n"
         "Options:");
    const iselc_option_info *option;
    for (size_t i = 0; (option = option_at(i)); i++) {
        if (!option->help)
            continue;
        int width = printf("  -%s%s%s", option->name, option->argument ? "=" : "",
                           option->argument ? option->argument : "");
        if (width >= HELP_COLUMN)
            printf("\n%*s%s\n", HELP_COLUMN, "", option->help);
        else
            printf("%*s%s\n", HELP_COLUMN - width, "", option->help);
    }
    finish_with_targets();
}

// Compiler drivers look for "LLVM version" to choose the dialect that they write.
static _Noreturn void print_version(void) {
    printf("iselc %s\nIt reads the IR of LLVM version " ISELC_LLVM_VERSION "\n", iselc_version());
    finish_with_targets();
}

// ---- Unknown options ----

static const char *without_dashes(const char *word) {
    return word + (word[1] == '-' ? 2 : 1);
}

static _Noreturn void refuse_unknown(const char *word) {
    const char *typed = without_dashes(word), *value = typed + strcspn(typed, "=");
    if (typed[0] == 'O')
        give_up("unknown option '%s'; the levels are -O0 to -O3", word);
    Guess guess = guess_start((Text){typed, (uint32_t)(value - typed)});
    for (size_t i = 0; option_at(i); i++)
        guess_consider(&guess, text_from(option_at(i)->name));
    if (guess.nearest.length)
        give_up("unknown option '%s'; did you mean '-%.*s%s'?", word, TEXT_ARGUMENTS(guess.nearest),
                value);
    give_up("unknown option '%s'; -help lists the options", word);
}

// ---- Options ----

static void set_library_option(Arguments *arguments, const char *name, const char *value) {
    const char *error = iselc_options_set(arguments->options, name, value);
    if (error)
        give_up("%s", error);
    arguments->writes_page |= strcmp(name, "explain") == 0;
    if (value && strcmp(value, "help") == 0)
        arguments->lists_features |= strcmp(name, "mcpu") == 0 || strcmp(name, "mattr") == 0;
}

static FileType parse_file_type(const char *word) {
    static const char *const names[] = {"asm", "obj", "null"};
    for (FileType type = FILE_ASSEMBLY; type <= FILE_NONE; type++)
        if (strcmp(word, names[type]) == 0)
            return type;
    give_up("-filetype takes asm|obj|null, not '%s'", word);
}

static void choose_assembler(Assembler *assembler, const char *name) {
    assembler->is_built_in = strcmp(name, "builtin") == 0;
    assembler->program = assembler->is_built_in ? NULL : name;
}

// The built-in assembler takes no flags. It may ignore only those that concern the reading of
// assembly, since it reads none.
static void check_assembler_flags(const Assembler *assembler) {
    for (size_t i = 0; assembler->is_built_in && i < assembler->flag_count; i++) {
        Text flag = text_from(assembler->flags[i]);
        if (!text_starts_with(flag, "-I") &&
            text_index_in(flag, "--fatal-warnings --no-warn", ' ') < 0)
            give_up("-Xassembler=%s needs GNU as, so it cannot go with -assembler=builtin",
                    flag.bytes);
    }
}

static void set_option(Arguments *arguments, size_t index, const char *value) {
    const iselc_option_info *option = option_at(index);
    if (index >= OWN_COUNT)
        set_library_option(arguments, option->name, value);
    else if (value && !option->argument)
        give_up("-%s takes no value", option->name);
    else if (index >= OWN_FIRST_LEVEL)
        set_library_option(arguments, "O", option->name + 1);
    else if (!value && index == OWN_VERSION)
        print_version();
    else if (!value)
        print_help();
    else if (index == OWN_OUTPUT)
        arguments->output = value;
    else if (index == OWN_FILE_TYPE)
        arguments->file_type = parse_file_type(value);
    else if (index == OWN_ASSEMBLER)
        choose_assembler(&arguments->assembler, value);
    else
        arguments->assembler.flags[arguments->assembler.flag_count++] = value;
}

static void set_input(Arguments *arguments, const char *path) {
    if (arguments->input)
        give_up("there can be only one input, but both '%s' and '%s' were given", arguments->input,
                path);
    arguments->input = path;
}

static struct option *getopt_table(void) {
    size_t count = 0;
    while (option_at(count))
        count++;
    struct option *table = allocated(calloc(count + 1, sizeof *table));
    for (size_t i = 0; i < count; i++)
        table[i] = (struct option){.name = option_at(i)->name,
                                   option_at(i)->argument ? required_argument : optional_argument};
    return table;
}

static void parse_words(Arguments *arguments, Words words) {
    struct option *table = getopt_table();
    while (optind < words.count) {
        const char *word = words.items[optind];
        int index = 0, result = getopt_long_only(words.count, words.items, "-:", table, &index);
        if (result == -1)
            break;
        if (result == GETOPT_POSITIONAL)
            set_input(arguments, optarg);
        else if (result == ':')
            give_up("%s needs a value", word);
        // An abbreviation is refused too: it might be the whole name of another of llc's options.
        else if (result || strcspn(without_dashes(word), "=") != strlen(table[index].name))
            refuse_unknown(word);
        else
            set_option(arguments, (size_t)index, optarg);
    }
    while (optind < words.count)
        set_input(arguments, words.items[optind++]);
    free(table);
}

// ---- Defaults ----

// A parallel make keeps every core busy already, so more threads would gain nothing.
static bool is_under_parallel_make(void) {
    const char *flags = getenv("MAKEFLAGS");
    return flags && (strstr(flags, "--jobserver") || strstr(flags, " -j"));
}

static const char *default_output(const Arguments *arguments) {
    const char *input = arguments->input, *dot = strrchr(input, '.');
    if (strcmp(input, "-") == 0)
        return "-";
    bool drops_suffix = dot && (strcmp(dot, ".ll") == 0 || strcmp(dot, ".bc") == 0);
    size_t length = drops_suffix ? (size_t)(dot - input) : strlen(input);
    const char *suffix = arguments->file_type == FILE_OBJECT ? ".o" : ".s";
    char *path = allocated(malloc(length + sizeof ".html"));
    stpcpy(mempcpy(path, input, length), arguments->writes_page ? ".html" : suffix);
    return path;
}

Arguments parse_arguments(int count, char **words) {
    Arguments arguments = {.options = allocated(iselc_options_create())};
    if (is_under_parallel_make())
        set_library_option(&arguments, "threads", "1");
    arguments.words = expand_response_files(count, words);
    arguments.assembler.flags = allocated(calloc((size_t)arguments.words.count, sizeof(char *)));
    parse_words(&arguments, arguments.words);
    if (arguments.writes_page && arguments.file_type == FILE_OBJECT)
        give_up("-explain writes a page, so it cannot go with -filetype=obj");
    check_assembler_flags(&arguments.assembler);
    if (!arguments.input)
        arguments.input = arguments.lists_features ? "/dev/null" : "-";
    if (!arguments.output)
        arguments.output = default_output(&arguments);
    if (arguments.lists_features)
        arguments.file_type = FILE_NONE;
    return arguments;
}
