// Most of what a user asks of the back end, clang writes into the IR. The rest it hands to LLVM's
// code generator and assembler directly, and that is lost when it stops at the IR. So each such
// flag of clang 14 to 22 is here, as its driver spells it to cc1, to be passed on or refused.
#include "flags.h"

#include <fnmatch.h>

#define REFUSED NULL
#define NOTHING ""

typedef struct Translation {
    const char *flag;  // a final * stands for any text
    const char *value; // the next word, likewise; NULL if the flag takes none
    const char *iselc; // the flag for iselc, to which that text is added; or NOTHING, or REFUSED
} Translation;

// The first that matches counts.
// clang-format off
static const Translation translations[] = {
    {"-triple", "*", "-mtriple="},
    {"-target-cpu", "*", "-mcpu="},
    {"-target-abi", "*", "-target-abi="},
    {"-mfloat-abi", "soft", NOTHING}, // the triple and the functions' attributes say that too
    {"-mfloat-abi", "*", "-float-abi="},
    {"-mrelocation-model", "*", "-relocation-model="},
    {"-mcmodel=*", NULL, "-code-model="},
    {"-exception-model=seh", NULL, "-exception-model=wineh"},
    {"-exception-model=*", NULL, "-exception-model="},
    {"-O0", NULL, "-O0"},
    {"-O1", NULL, "-O1"},
    {"-Og", NULL, "-O1"},
    {"-O2", NULL, "-O2"},
    {"-Os", NULL, "-O2"},
    {"-Oz", NULL, "-O2"},
    {"-O3", NULL, "-O3"},
    {"-Ofast", NULL, "-O3"},
    {"-O", NULL, "-O1"},
    {"-ffp-contract=fast", NULL, "-fp-contract=fast"}, // the others show in the IR
    {"-femulated-tls", NULL, "-emulated-tls"},
    {"-fno-emulated-tls", NULL, "-emulated-tls=false"},
    {"-ffunction-sections", NULL, "-function-sections"},
    {"-fdata-sections", NULL, "-data-sections"},
    {"-fstack-size-section", NULL, "-stack-size-section"},
    {"-falign-loops=*", NULL, "-align-loops="},
    {"-mlimit-float-precision", "*", "-limit-float-precision="},
    {"-debugger-tuning=*", NULL, "-debugger-tune="},
    {"-fverbose-asm", NULL, "-asm-verbose"},
    {"-mregnames", NULL, "-ppc-asm-full-reg-names"},

    // For the assembler. Inline assembly may include files.
    {"-I", "*", "-Xassembler=-I"},
    {"-isystem", "*", "-Xassembler=-I"},
    {"-mnoexecstack", NULL, "-Xassembler=--noexecstack"},
    {"-massembler-fatal-warnings", NULL, "-Xassembler=--fatal-warnings"},
    {"-massembler-no-warn", NULL, "-Xassembler=--no-warn"},
    {"--compress-debug-sections=*", NULL, "-Xassembler=--compress-debug-sections="},
    {"-mrelax-relocations=no", NULL, "-Xassembler=-mrelax-relocations=no"},
    {"-msave-temp-labels", NULL, "-Xassembler=--keep-locals"},
    {"-msse2avx", NULL, "-Xassembler=-msse2avx"},
    {"--gsframe", NULL, "-Xassembler=--gsframe"},
    {"-mllvm", "-arm-implicit-it=*", "-Xassembler=-mimplicit-it="},

    // These ask for what iselc does anyway, or their values are names that could pass for flags.
    {"-fbasic-block-sections=none", NULL, NOTHING},
    {"-meabi", "gnu", NOTHING},
    {"-mllvm", "-enable-machine-outliner=never", NOTHING},
    {"-mllvm", "-*-global-merge=false", NOTHING},
    {"-mllvm", "-treat-scalable-fixed-error-as-warning", NOTHING},
    {"-main-file-name", "*", NOTHING},
    {"-dependency-file", "*", NOTHING},
    {"-MT", "*", NOTHING},

    // LLVM's own options, for passes that run before the IR is written. Any other goes to iselc,
    // which refuses what it does not know.
    {"-mllvm", "-[amtd]san-*", NOTHING},
    {"-mllvm", "-hwasan-*", NOTHING},
    {"-mllvm", "-dfsan-*", NOTHING},
    {"-mllvm", "-sanitizer-coverage-*", NOTHING},
    {"-mllvm", "-enable-name-compression*", NOTHING},
    {"-mllvm", "-runtime-counter-relocation*", NOTHING},
    {"-mllvm", "-pgo-*", NOTHING},
    {"-mllvm", "-inline*-threshold*", NOTHING},
    {"-mllvm", "-unroll-*", NOTHING},
    {"-mllvm", "-force-vector-*", NOTHING},
    {"-mllvm", "-*", "-"},
    {"-mllvm", "*", REFUSED},

    {"--crel", NULL, REFUSED},
    {"--output-asm-variant=*", NULL, REFUSED},
    {"-fbasic-block-address-map", NULL, REFUSED},
    {"-fbasic-block-sections=*", NULL, REFUSED},
    {"-fexperimental-call-graph-section", NULL, REFUSED},
    {"-fforce-dwarf-frame", NULL, REFUSED},
    {"-fjmc", NULL, REFUSED},
    {"-fms-hotpatch", NULL, REFUSED},
    {"-fno-unique-section-names", NULL, REFUSED},
    {"-fno-use-init-array", NULL, REFUSED},
    {"-fno-xray-function-index", NULL, REFUSED},
    {"-fno-zero-initialized-in-bss", NULL, REFUSED},
    {"-fpartition-static-data-sections", NULL, REFUSED},
    {"-fseparate-named-sections", NULL, REFUSED},
    {"-fsplit-machine-functions", NULL, REFUSED},
    {"-gdwarf64", NULL, REFUSED},
    {"-gstrict-dwarf", NULL, REFUSED},
    {"-meabi", "*", REFUSED},
    {"-mmapsyms=implicit", NULL, REFUSED},
    {"-mtls-size=*", NULL, REFUSED},
    {"-split-dwarf-file", "*", REFUSED},
    {"-stack-usage-file", "*", REFUSED},
    {"-working-directory*", NULL, REFUSED},
};
// clang-format on

static bool matches(const char *pattern, const char *word) {
    return fnmatch(pattern, word, 0) == 0;
}

static const Translation *find_translation(const char *flag, const char *next) {
    for (const Translation *row = translations; row != translations + COUNT_OF(translations); row++)
        if (matches(row->flag, flag) && (!row->value || (next && matches(row->value, next))))
            return row;
    return NULL;
}

// Takes the flag at `words`, with its value if it has one. Returns how many words that is.
static uint32_t divide_flag(Division *division, const char *const *words) {
    const Translation *row = find_translation(words[0], words[1]);
    uint32_t count = row && row->value ? 2 : 1;
    bool is_passed_on = row && row->iselc && row->iselc[0];
    if (is_passed_on) {
        const char *pattern = row->value ? row->value : row->flag;
        words_add(&division->back_end,
                  joined(row->iselc, words[count - 1] + strcspn(pattern, "*")));
    } else if (row && !row->iselc) {
        division->refused = row->value ? joined(joined(words[0], " "), words[1]) : words[0];
    }
    // clang would object to an option that only iselc has.
    if (!is_passed_on || strcmp(words[0], "-mllvm") != 0)
        for (uint32_t i = 0; i < count; i++)
            words_add(&division->front_end, words[i]);
    return count;
}

// Translates the flags one by one, and then adds what clang says only by leaving a flag out.
Division divide_flags(const Words *flags, unsigned clang_version) {
    Division division = {0};
    words_add(&division.back_end, "-O0"); // clang's default, which a later level overrides
    const char *triple = words_after(flags, "-triple");
    for (uint32_t i = 0; i < flags->count;) {
        // COFF has no .init_array, and the flag changes nothing in the IR.
        if (matches("*-windows-*", triple) && matches("-fno-use-init-array", flags->items[i]))
            i++;
        else
            i += divide_flag(&division, &flags->items[i]);
    }
    // AArch64 always reaches thread-local variables through descriptors, and no other target does.
    // Android asks for them by default, but does not need them.
    bool is_android = matches("*-android*", triple);
    if (words_have(flags, "-enable-tlsdesc") && !matches("aarch64-*", triple) && !is_android)
        division.refused = "-enable-tlsdesc";
    // A newer clang says when thread-local storage is emulated, and not when it is not.
    if (clang_version > 16 && is_android && !words_have(flags, "-femulated-tls"))
        words_add(&division.back_end, "-emulated-tls=false");
    // An older clang says when relocations may be relaxed, and not when they may not.
    if (clang_version < 16 && matches("x86_64-*", triple) &&
        !words_have(flags, "--mrelax-relocations"))
        words_add(&division.back_end, "-Xassembler=-mrelax-relocations=no");
    return division;
}
