// Choosing a target from triples and architecture names.
#include <sys/utsname.h>

#include "target/targets.h"

static const Target *target_of_architecture(Text name) {
    for (const Target *const *target = built_targets; *target; target++) {
        if (text_is(name, (*target)->name))
            return *target;
        for (const char *const *spelling = (*target)->isa->architectures; *spelling; spelling++)
            if (text_is(name, *spelling))
                return *target;
    }
    return NULL;
}

bool is_for_another_target(Text triple, const Target *target) {
    return triple.length && target_of_architecture(text_take_until(&triple, '-')) != target;
}

static const Target *require_architecture(Text name, Location location, Arena *arena) {
    const Target *found = target_of_architecture(name);
    if (found)
        return found;
    Buffer names = {.arena = arena};
    for (const Target *const *target = built_targets; *target; target++)
        buffer_format(&names, "%s%s", names.length ? ", " : "", (*target)->name);
    fail_at(arena->failure, location,
            "the architecture '%.*s' is not supported; give -target one of %.*s",
            TEXT_ARGUMENTS(name), TEXT_ARGUMENTS(buffer_contents(&names)));
}

// Whether a word after the architecture can describe Linux with an ABI that the target has.
static bool suits_linux(Text word, const Target *target) {
    return !word.length || text_starts_with(word, "linux") ||
           text_index_in(word, target->platform->environments, ',') >= 0 ||
           text_index_in(word, "unknown,none,pc,elf,gnu,musl,eabihf,gnueabihf,musleabihf", ',') >=
               0;
}

// The first word is free, as the name of a vendor, if more follow it.
static void require_linux(Text triple, const Target *target, Location location, Failure *failure) {
    Text rest = triple;
    text_take_until(&rest, '-');
    for (bool is_first = true; rest.length; is_first = false) {
        Text word = text_take_until(&rest, '-');
        bool is_vendor = is_first && rest.length && !text_is(word, "windows");
        if (!is_vendor && !suits_linux(word, target))
            fail_at(failure, location,
                    "the triple '%.*s' is not supported: '%.*s' is not Linux with one of its "
                    "usual ABIs; -target overrides the module's triple",
                    TEXT_ARGUMENTS(triple), TEXT_ARGUMENTS(word));
    }
}

const Target *choose_target(const Options *options, Text module_triple, Location location,
                            Arena *arena) {
    Text triple = options->triple ? text_from(options->triple) : module_triple;
    if (options->triple)
        location = NO_LOCATION;
    Text rest = triple;
    Text architecture = text_take_until(&rest, '-');
    const Target *target = target_of_architecture(triple); // some names hold a dash
    if (target)
        triple = TEXT("");

    struct utsname host;
    if (options->architecture)
        target = require_architecture(text_from(options->architecture), NO_LOCATION, arena);
    else if ((!architecture.length || text_is(architecture, "unknown")) && uname(&host) == 0)
        target = require_architecture(text_from(host.machine), NO_LOCATION, arena);
    else if (!target)
        target = require_architecture(architecture, location, arena);
    require_linux(triple, target, location, arena->failure);
    return target;
}

// The name of an architecture alone stands for the target's usual triple.
Text features_of_triple(const Target *target, const Options *options, Text module_triple,
                        Arena *arena) {
    if (!target->platform->triple_features)
        return TEXT("");
    Text triple = options->triple ? text_from(options->triple) : module_triple;
    if (!triple.length || target_of_architecture(triple) || is_for_another_target(triple, target))
        triple = text_from(target->platform->triple);
    return target->platform->triple_features(triple, options, arena);
}
