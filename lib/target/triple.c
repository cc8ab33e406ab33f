// Choosing a target from triples and architecture names.
#include <sys/utsname.h>

#include "target/targets.h"

static bool has_architecture(const Target *target, Text name) {
    for (const char *const *spelling = target->isa->architectures; *spelling; spelling++)
        if (text_is(name, *spelling))
            return true;
    return text_is(name, target->name);
}

// The first, if several share the instruction set.
static const Target *target_of_architecture(Text name) {
    for (const Target *const *target = built_targets; *target; target++)
        if (has_architecture(*target, name))
            return *target;
    return NULL;
}

bool is_for_another_target(Text triple, const Target *target) {
    return triple.length && !has_architecture(target, text_take_until(&triple, '-'));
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

// Whether a word after the architecture can describe the platform.
static bool suits_platform(Text word, const Platform *platform) {
    return !word.length || text_starts_with(word, platform->system->word) ||
           text_index_in(word, platform->system->environments, ',') >= 0 ||
           text_index_in(word, platform->environments, ',') >= 0;
}

// The first word is free, as the name of a vendor, if more follow it. The exception is the
// system whose triples often leave the vendor out and end in a word that ours have too.
static void require_platform(Text triple, const Target *target, Location location,
                             Failure *failure) {
    Text rest = triple;
    text_take_until(&rest, '-');
    for (bool is_first = true; rest.length; is_first = false) {
        Text word = text_take_until(&rest, '-');
        bool is_vendor = is_first && rest.length && !text_is(word, "windows");
        if (!is_vendor && !suits_platform(word, target->platform))
            fail_at(failure, location,
                    "the triple '%.*s' is not supported: '%.*s' is not %s with one of its "
                    "usual ABIs; -target overrides the module's triple",
                    TEXT_ARGUMENTS(triple), TEXT_ARGUMENTS(word), target->platform->system->name);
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
    require_platform(triple, target, location, arena->failure);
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
