// Each option's name, its help, and how its value is read.
#include "pipeline/options.h"

#include <stdlib.h>

#include "pipeline/passes.h"

typedef enum OptionKind {
    OPTION_FLAG,          // a bool
    OPTION_CHOICE,        // a flag with a default of its own: a Choice
    OPTION_NUMBER,        // an unsigned
    OPTION_ALIGNMENT,     // a number that is a power of two
    OPTION_LEVEL,         // a flag that also takes a number: an unsigned
    OPTION_WORD,          // one of those in its argument: an enumeration in the same order
    OPTION_OPTIMIZATIONS, // a list of their names: an unsigned with a bit for each
    OPTION_STRING,        // the last one wins
    OPTION_LIST,          // each adds to those before
    OPTION_PASS,          // a string that names a pass
    OPTION_PASS_LIST,     // a list that names passes
    OPTION_PASS_FLAG,     // a flag that adds its own pass to a list
} OptionKind;

typedef struct Option {
    iselc_option_info info;
    OptionKind kind;
    size_t field;            // its offset in Options
    const char *unsupported; // words that llc also takes
    const char *pass;
} Option;

#define FIELD(name) .field = offsetof(Options, name)
// For an option of which every accepted value asks for what iselc does anyway, or allows it.
#define NO_FIELD .field = SIZE_MAX

enum { LARGEST_NUMBER = 1 << 20, LARGEST_CODE_ALIGNMENT = 128, DEFAULT_PEEL_PERCENT = 66 };

// clang-format off
static const Option options_table[] = {
    {{"target", "NAME", "the target: one of those listed below, an alias, or a triple"},
     OPTION_STRING, FIELD(triple)},
    {{"mtriple", "TRIPLE", "the same; the default is the module's triple, or this machine"},
     OPTION_STRING, FIELD(triple)},
    {{"march", "NAME", "replace the architecture in the triple"},
     OPTION_STRING, FIELD(architecture)},
    {{"mcpu", "NAME", "the CPU of functions that name none; native, or help for a list"},
     OPTION_STRING, FIELD(cpu)},
    {{"mattr", "+A,-B", "add and remove features; help for a list"},
     OPTION_LIST, FIELD(features)},
    {{"O", "0|1|2|3", "the level of optimisation, also written -O0 to -O3; the default is 2"},
     OPTION_WORD, FIELD(level)},
    {{"optimize-ir", NULL, "inline and optimise the IR first, in place of opt -O2"},
     OPTION_FLAG, FIELD(optimizes_ir)},
    {{"relocation-model", "pic|static|dynamic-no-pic", "the default, pic, links everywhere"},
     OPTION_WORD, FIELD(relocation_model), "ropi|rwpi|ropi-rwpi"},
    {{"code-model", "NAME", "small, kernel, or medium or large for over 2 GiB of data"},
     OPTION_STRING, FIELD(code_model)},
    {{"exception-model", "default|sjlj|dwarf|arm|wineh", "sjlj unwinds by longjmp, not by tables"},
     OPTION_WORD, FIELD(exception_model), "wasm"},
    {{"x86-asm-syntax", "att|intel", "the syntax of x86-64's instructions"},
     OPTION_WORD, FIELD(assembly_syntax)},
    {{"ppc-asm-full-reg-names", NULL, "write PowerPC's registers as %r3, not as bare numbers"},
     OPTION_FLAG, FIELD(names_registers)},
    {{"asm-verbose", NULL, "comment on blocks, loops, spills and reloads"},
     OPTION_FLAG, FIELD(annotates_assembly)},
    {{"line-markers", "NAME", "make an assembler place errors in inline assembly in the input NAME"},
     OPTION_STRING, FIELD(input_name)},
    {{"frame-pointer", FRAME_POINTER_NAMES, "keep a frame pointer in at least these functions"},
     OPTION_WORD, FIELD(frame_pointer)},
    {{"emulated-tls", NULL, "reach thread-local variables through __emutls_get_address"},
     OPTION_CHOICE, FIELD(emulated_tls)},
    {{"trap-unreachable", NULL, "make each unreachable instruction a trap"},
     OPTION_FLAG, FIELD(traps_unreachable)},
    {{"no-trap-after-noreturn", NULL, "except after a call that does not return"},
     OPTION_FLAG, FIELD(spares_after_no_return)},
    {{"fp-contract", "on|fast|off", "off never fuses a multiplication with an addition"},
     OPTION_WORD, FIELD(contraction)},
    {{"tailcallopt", NULL, "guarantee tail calls between fastcc functions, as tailcc does"},
     OPTION_FLAG, FIELD(guarantees_tail_calls)},
    {{"align-loops", "N", "align hot loops to N bytes, in place of what suits the target"},
     OPTION_ALIGNMENT, FIELD(loop_alignment)},
    {{"function-sections", NULL, "put each function in a section of its own"},
     OPTION_FLAG, FIELD(function_sections)},
    {{"data-sections", NULL, "put each variable in a section of its own"},
     OPTION_FLAG, FIELD(data_sections)},
    {{"stack-size-section", NULL, "record the size of each frame in the section .stack_sizes"},
     OPTION_FLAG, FIELD(stack_size_section)},
    {{"dwarf-version", "N", "write DWARF 4 or 5, in place of what the module asks for"},
     OPTION_NUMBER, FIELD(dwarf_version)},
    {{"fast-isel", NULL, "skip the DAG's passes; the default at -O0 and for optnone"},
     OPTION_CHOICE, FIELD(fast_isel)},
    {{"fast-isel-abort", NULL, "report why a function cannot skip them, as an error"},
     OPTION_LEVEL, FIELD(fast_isel_abort)},
    {{"regalloc", "default|fast|greedy", "the local register allocator, or the optimising one"},
     OPTION_WORD, FIELD(allocator), "basic|pbqp"},
    {{"limit-float-precision", "N", "inline exp, log and pow of a float, good to N bits, up to 18"},
     OPTION_NUMBER, FIELD(float_precision)},
    {{"switch-peel-threshold", "N", "test a switch's case first if it has N% of the profile"},
     OPTION_NUMBER, FIELD(peel_percent)},
    {{"threads", "N", "compile with N threads; the default, 0, goes by the size of the input"},
     OPTION_NUMBER, FIELD(threads)},

    {{"insert-statepoints", NULL, "make statepoints of the calls that may collect"},
     OPTION_FLAG, FIELD(inserts_statepoints)},
    {{"gc-poll", "FUNCTION", "with -insert-statepoints, call this on each back-edge of a loop"},
     OPTION_STRING, FIELD(poll_function)},
    {{"gc-poll-flag", "VARIABLE", "call it only while this integer is not zero"},
     OPTION_STRING, FIELD(poll_flag)},
    {{"max-registers-for-gc-values", "N", "let a statepoint keep up to N references in registers"},
     OPTION_NUMBER, FIELD(reference_registers)},
    {{"use-registers-for-gc-values-in-landing-pad", NULL, "also when it is an invoke"},
     OPTION_FLAG, FIELD(references_in_landing_pads)},
    {{"use-registers-for-deopt-values", NULL, "let a statepoint keep deopt state in registers"},
     OPTION_FLAG, FIELD(deopt_values_in_registers)},
    {{"stack-map-frames", NULL, "describe the frames of stack map records in .iselc_frames"},
     OPTION_FLAG, FIELD(frame_section)},
    {{"verify-gc-relocations", NULL, "report a reference that is used after it may have moved"},
     OPTION_FLAG, FIELD(check_relocations)},

    {{"verify-machineinstrs", NULL, "check the result of every pass"},
     OPTION_FLAG, FIELD(verify)},
    {{"disable-optimization", "NAME,...", "leave out these optimisations, or all"},
     OPTION_OPTIMIZATIONS, FIELD(disabled)},
    {{"opt-bisect-limit", "N", "leave them out, or else all, only after the first N globals"},
     OPTION_NUMBER, FIELD(bisect_limit)},
    {{"stress-regalloc", "N", "allocate only N registers of each class"},
     OPTION_NUMBER, FIELD(register_limit)},
    {{"stress-junk", NULL, "overwrite undefined values, dead registers and free stack with junk"},
     OPTION_FLAG, FIELD(fills_junk)},
    {{"print-before", "PASS,...", "print each function before these passes"},
     OPTION_PASS_LIST, FIELD(print_before)},
    {{"print-after", "PASS,...", "print each function after these passes"},
     OPTION_PASS_LIST, FIELD(print_after)},
    {{"print-after-all", NULL, "print each function after every pass"},
     OPTION_FLAG, FIELD(print_after_all)},
    {{"filter-print-funcs", "NAME,...", "print only these functions"},
     OPTION_LIST, FIELD(print_only)},
    {{"view-dag-combine1-dags", NULL, "save each DAG as it was built, as a Graphviz file"},
     OPTION_PASS_FLAG, FIELD(draw_before), .pass = "combine"},
    {{"view-dag-combine2-dags", NULL, "the same, before its loops are improved"},
     OPTION_PASS_FLAG, FIELD(draw_before), .pass = "induction"},
    {{"view-legalize-dags", NULL, "the same, before it is legalised"},
     OPTION_PASS_FLAG, FIELD(draw_before), .pass = "legalize"},
    {{"view-isel-dags", NULL, "the same, before instructions are selected"},
     OPTION_PASS_FLAG, FIELD(draw_before), .pass = "select"},
    {{"view-sched-dags", NULL, "the same, of the instructions before code motion"},
     OPTION_PASS_FLAG, FIELD(draw_before), .pass = "schedule"},
    {{"explain", "FUNCTION", "write a web page that follows a function through every pass"},
     OPTION_STRING, FIELD(explained)},
    {{"stop-after", "PASS", "write each function as this pass leaves it, in place of assembly"},
     OPTION_PASS, FIELD(stop_after)},
    {{"time-passes", NULL, "print the time that each pass took"},
     OPTION_FLAG, FIELD(time_passes)},
    {{"stats", NULL, "print counts of what was compiled"},
     OPTION_FLAG, FIELD(print_statistics)},

    {{"target-abi", "NAME", NULL}, OPTION_STRING, FIELD(abi_name)},
    {{"optimize-regalloc", NULL, NULL}, OPTION_CHOICE, FIELD(allocator)},
    {{"debugger-tune", "gdb|lldb", NULL}, OPTION_WORD, NO_FIELD, "dbx|sce"},
    {{"no-integrated-as", NULL, NULL}, OPTION_FLAG, NO_FIELD},
    {{"addrsig", NULL, NULL}, OPTION_FLAG, NO_FIELD},
    {{"mc-relax-all", NULL, NULL}, OPTION_FLAG, NO_FIELD},
    {{"float-abi", "default|hard", NULL}, OPTION_WORD, FIELD(has_hard_float_abi), "soft"},
    {{"emit-call-site-info", NULL, NULL}, OPTION_FLAG, NO_FIELD},
    {{"debug-entry-values", NULL, NULL}, OPTION_FLAG, NO_FIELD},
    {{"enable-tbaa", NULL, NULL}, OPTION_CHOICE, FIELD(uses_tbaa)},
    {{"opaque-pointers", NULL, NULL}, OPTION_FLAG, NO_FIELD},
    {{"fixup-allow-gcptr-in-csr", NULL, NULL}, OPTION_CHOICE, FIELD(allows_reference_registers)},
};
// clang-format on

static_assert(sizeof(RelocationModel) == sizeof(unsigned) && sizeof(Choice) == sizeof(unsigned) &&
                  sizeof(FramePointerUse) == sizeof(unsigned) &&
                  sizeof(ExceptionModel) == sizeof(unsigned) &&
                  sizeof(Contraction) == sizeof(unsigned) &&
                  sizeof(AssemblySyntax) == sizeof(unsigned),
              "an enumeration is set as an unsigned");

const iselc_option_info *iselc_option_at(size_t index) {
    return index < COUNT_OF(options_table) ? &options_table[index].info : NULL;
}

iselc_options *iselc_options_create(void) {
    iselc_options *options = calloc(1, sizeof *options);
    if (options) {
        options->values.level = 2;
        options->values.bisect_limit = NO_BISECT_LIMIT;
        options->values.peel_percent = DEFAULT_PEEL_PERCENT;
        options->arena.failure = &options->failure;
    }
    return options;
}

void iselc_options_destroy(iselc_options *options) {
    if (options)
        arena_free(&options->arena);
    free(options);
}

static bool read_flag(const Option *option, const char *value, Failure *failure) {
    int index = text_index_in(text_from(value), "0|1|false|true|False|True", '|');
    if (index < 0)
        fail_at(failure, NO_LOCATION, "-%s takes true or false, not '%s'", option->info.name,
                value);
    return index % 2;
}

static unsigned read_number(const Option *option, const char *value, Failure *failure) {
    char *end;
    unsigned long number = strtoul(value, &end, 10);
    if (value[0] < '0' || value[0] > '9' || *end || number > LARGEST_NUMBER)
        fail_at(failure, NO_LOCATION, "-%s takes a number from 0 to %d, not '%s'",
                option->info.name, LARGEST_NUMBER, value);
    return (unsigned)number;
}

static unsigned read_alignment(const Option *option, const char *value, Failure *failure) {
    unsigned bytes = read_number(option, value, failure);
    if ((bytes & (bytes - 1)) || bytes > LARGEST_CODE_ALIGNMENT)
        fail_at(failure, NO_LOCATION, "-%s takes a power of two up to %d, not '%s'",
                option->info.name, LARGEST_CODE_ALIGNMENT, value);
    return bytes;
}

static unsigned read_word(const Option *option, const char *value, Failure *failure) {
    const iselc_option_info *info = &option->info;
    int index = text_index_in(text_from(value), info->argument, '|');
    if (text_index_in(text_from(value), option->unsupported, '|') >= 0)
        fail_at(failure, NO_LOCATION, "-%s=%s is not supported", info->name, value);
    if (index < 0)
        fail_at(failure, NO_LOCATION, "-%s takes %s, not '%s'", info->name, info->argument, value);
    return (unsigned)index;
}

static unsigned read_optimizations(const char *value, Failure *failure) {
    unsigned set = 0;
    for (Text rest = text_from(value); rest.length;) {
        Text name = text_take_until(&rest, ',');
        int index = text_index_in(name, OPTIMIZATION_NAMES, '|');
        if (index < 0 && !text_is(name, "all"))
            fail_at(failure, NO_LOCATION, "no optimisation is named '%.*s'; they are all|%s",
                    TEXT_ARGUMENTS(name), OPTIMIZATION_NAMES);
        set |= index < 0 ? OPTIMIZE_ALL : 1U << index;
    }
    return set;
}

static void require_pass(Text name, Arena *arena) {
    Buffer names = {.arena = arena};
    for (unsigned pass = 0; pass < PASS_COUNT; pass++) {
        if (text_is(name, pass_name(pass)))
            return;
        buffer_format(&names, "%s%s", pass ? ", " : "", pass_name(pass));
    }
    fail_at(arena->failure, NO_LOCATION, "no pass is named '%.*s'; the passes are %.*s",
            TEXT_ARGUMENTS(name), TEXT_ARGUMENTS(buffer_contents(&names)));
}

// `earlier` is the value so far.
static const char *read_string(const Option *option, const char *value, const char *earlier,
                               Arena *arena) {
    if (option->kind == OPTION_PASS)
        require_pass(text_from(value), arena);
    for (Text rest = text_from(value); option->kind == OPTION_PASS_LIST && rest.length;)
        require_pass(text_take_until(&rest, ','), arena);
    bool extends = earlier && option->kind != OPTION_STRING && option->kind != OPTION_PASS;
    Buffer string = {.arena = arena};
    buffer_format(&string, "%s%s%s", extends ? earlier : "", extends ? "," : "", value);
    return string.length ? string.bytes : NULL;
}

// Parses the value as the option's kind asks, and stores it in the option's field. The value of an
// option that has no field is still checked.
static void set_option(iselc_options *options, const Option *option, const char *value) {
    Failure *failure = &options->failure;
    unsigned ignored;
    void *field =
        option->field == SIZE_MAX ? (char *)&ignored : (char *)&options->values + option->field;
    switch (option->kind) {
    case OPTION_FLAG: *(bool *)field = read_flag(option, value, failure); break;
    case OPTION_CHOICE:
        *(Choice *)field = read_flag(option, value, failure) ? CHOICE_YES : CHOICE_NO;
        break;
    case OPTION_NUMBER: *(unsigned *)field = read_number(option, value, failure); break;
    case OPTION_ALIGNMENT: *(unsigned *)field = read_alignment(option, value, failure); break;
    case OPTION_LEVEL:
        *(unsigned *)field = value[0] >= '0' && value[0] <= '9'
                                 ? read_number(option, value, failure)
                                 : read_flag(option, value, failure);
        break;
    case OPTION_WORD: *(unsigned *)field = read_word(option, value, failure); break;
    case OPTION_OPTIMIZATIONS: *(unsigned *)field |= read_optimizations(value, failure); break;
    case OPTION_PASS_FLAG:
        if (!read_flag(option, value, failure))
            break;
        value = option->pass;
        __attribute__((fallthrough));
    default: {
        const char **string = (const char **)((char *)&options->values + option->field);
        *string = read_string(option, value, *string, &options->arena);
    }
    }
}

static void set_by_name(iselc_options *options, const char *name, const char *value) {
    for (size_t i = 0; i < COUNT_OF(options_table); i++) {
        const Option *option = &options_table[i];
        if (strcmp(option->info.name, name) != 0)
            continue;
        if (option->info.argument && !value)
            fail_at(&options->failure, NO_LOCATION, "-%s needs a value", name);
        set_option(options, option, value ? value : "true");
        return;
    }
    fail_at(&options->failure, NO_LOCATION, "unknown option '-%s'", name);
}

const char *iselc_options_set(iselc_options *options, const char *name, const char *value) {
    if (setjmp(options->failure.handler))
        return options->failure.message;
    set_by_name(options, name, value);
    return NULL;
}
