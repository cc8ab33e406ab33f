// Writes docs/requests.md from the table of requests, for the targets that were built.
#include <stdio.h>

#include "target/requests.h"
#include "target/targets.h"

static const char *const headings[REQUEST_KIND_COUNT] = {
    [REQUEST_PARAMETER] = "Attributes of parameters",
    [REQUEST_KEYWORD] = "Attributes of functions and calls",
    [REQUEST_STRING] = "String attributes",
    [REQUEST_CALLEE] = "String attributes of a callee",
    [REQUEST_ATTACHMENT] = "Metadata on globals and instructions",
    [REQUEST_LIST] = "Named metadata",
    [REQUEST_FLAG] = "Module flags",
    [REQUEST_BUNDLE] = "Operand bundles",
    [REQUEST_COLLECTOR] = "Collectors",
};

static const char introduction[] =
    "# Requests\n\n"
    "Each name that LLVM 14 to 22 acts on is honoured, harmless or refused. A harmless one\n"
    "is passed over, since the code is right without it. A refused one is an error.\n\n"
    "A keyword, module flag or collector that is not listed gets one warning, and an operand\n"
    "bundle is refused. A string attribute or metadata that is not listed is taken for a front\n"
    "end's own. A name that ends in `*` stands for all that start so. `iselc -mattr=help` has\n"
    "the same table for a target's features.\n";

// The names of the row that the target's platform refuses.
static void print_refusals(const Request *request, const Target *target) {
    unsigned count = 0;
    for (Text rest = text_from(request->names); rest.length;) {
        Text name = text_take_until(&rest, ',');
        if (platform_refuses(target, name) && count++ == 0)
            printf("; refused on %s:", target->name);
        if (platform_refuses(target, name))
            printf(" `%.*s`", TEXT_ARGUMENTS(name));
    }
}

static void print_row(const Request *request) {
    static const char *const meanings[] = {
        [HONOURED] = "honoured", [HARMLESS] = "harmless", [REFUSED] = "refused"};
    fputs("|", stdout);
    for (Text rest = text_from(request->names); rest.length;) {
        Text name = text_take_until(&rest, ',');
        printf(" `%.*s`", TEXT_ARGUMENTS(name));
    }
    printf(" | %s", meanings[request->meaning]);
    for (const Target *const *target = built_targets; *target; target++)
        print_refusals(request, *target);
    printf(" | %s |\n", request->remark);
}

// Each name has a row of its own, which says where it is honoured.
static void print_rows_by_target(const Request *request) {
    for (Text rest = text_from(request->names); rest.length;) {
        Text name = text_take_until(&rest, ',');
        unsigned count = 0;
        printf("| `%.*s` | ", TEXT_ARGUMENTS(name));
        for (const Target *const *target = built_targets; *target; target++)
            if (target_honours(*target, name))
                printf("%s %s", count++ ? "," : "honoured on", (*target)->name);
        printf("%s | %s |\n", count ? "; otherwise refused" : "refused",
               count ? request->remark : "no target has it");
    }
}

int main(void) {
    fputs(introduction, stdout);
    for (RequestKind kind = 0; kind < REQUEST_KIND_COUNT; kind++) {
        printf("\n## %s\n\n| Names | Meaning | Remark |\n|---|---|---|\n", headings[kind]);
        for (const Request *request = requests; request->names; request++) {
            if (request->kind == kind && request->meaning == HONOURED_BY_SOME)
                print_rows_by_target(request);
            else if (request->kind == kind)
                print_row(request);
        }
    }
    return fclose(stdout) != 0;
}
