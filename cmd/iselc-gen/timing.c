// The statements for the list scheduler: work, core and accesses.
#include <ctype.h>
#include <fnmatch.h>

#include "scan.h"

void read_work(Generator *generator) {
    Work work = {.name = scan_name(generator)};
    if (find_name(&generator->works, work.name) != NOT_FOUND)
        reject(generator, "the work '%s' is already defined", work.name);
    const char *pipe = accept_keyword(generator, "on") ? scan_name(generator) : work.name;
    if (find_name(&generator->pipes, pipe) == NOT_FOUND)
        array_push(generator->arena, &generator->pipes, pipe);
    work.pipe = find_name(&generator->pipes, pipe);
    if (generator->works.count == MAX_WORKS || work.pipe >= MAX_PIPES)
        reject(generator, "there can be only %d kinds of work and %d pipes", MAX_WORKS, MAX_PIPES);
    do
        array_push(generator->arena, &work.patterns, scan_word(generator));
    while (peek(generator));
    array_push(generator->arena, &generator->works, work);
}

// What follows "name=": a latency, and perhaps how long the pipe is busy.
static void read_cost(Generator *generator, Core *core, const char *name, const char *value) {
    uint32_t work = find_name(&generator->works, name);
    if (work == NOT_FOUND)
        reject(generator, "unknown work '%s'", name);
    Words numbers = split_at_commas(generator, value);
    core->costs[work] = (Cost){
        (uint8_t)bounded_number(generator, numbers.items[0], 1, UINT8_MAX),
        (uint8_t)(numbers.count > 1 ? bounded_number(generator, numbers.items[1], 1, UINT8_MAX)
                                    : 0),
        (uint8_t)generator->works.items[work].pipe};
}

// A core after the first has that one's figures, but for those that it gives.
void read_core(Generator *generator) {
    Core core = generator->cores.count ? generator->cores.items[0] : (Core){0};
    Buffer cpus = {.arena = generator->arena};
    while (peek(generator)) {
        const char *word = scan_word(generator), *equals = strchr(word, '=');
        if (!equals && find_name(&generator->cpus, word) == NOT_FOUND)
            reject(generator, "unknown CPU '%s'", word);
        if (!equals)
            buffer_format(&cpus, "%s%s", cpus.length ? " " : "", word);
        else if (text_starts_with(text_from(word), "width="))
            core.width = (uint8_t)bounded_number(generator, equals + 1, 1, UINT8_MAX);
        else
            read_cost(generator, &core, substring(generator, word, equals), equals + 1);
    }
    core.cpus = buffer_terminated(&cpus);
    for (uint32_t work = 0; work < generator->works.count; work++)
        if (!core.width || !core.costs[work].latency)
            reject(generator, "the first core must give its width and the cost of each work");
    array_push(generator->arena, &generator->cores, core);
}

void read_accesses(Generator *generator) {
    generator->access_describer = scan_name(generator);
    expect_end(generator);
}

// ---- Writing ----

static bool has_operand_in(Generator *generator, const InstructionEntry *instruction,
                           const char *class_name) {
    ClassId class_id = class_named(generator, class_name);
    array_for_each (operand, &instruction->operands)
        if (operand->info.class_id == class_id)
            return true;
    return false;
}

static bool matches(Generator *generator, const InstructionEntry *instruction,
                    const char *pattern) {
    if (*pattern == ':')
        return has_operand_in(generator, instruction, pattern + 1);
    if (same(pattern, "loads") || same(pattern, "stores"))
        return instruction->properties & (*pattern == 'l' ? PROPERTY_LOADS : PROPERTY_STORES);
    const char *text = instruction->source;
    const char *mnemonic = substring(generator, text, text + strcspn(text, " {"));
    return fnmatch(pattern, isupper((unsigned char)*pattern) ? instruction->name : mnemonic, 0) ==
           0;
}

// The instruction's kind of work: the first that has a matching pattern, or else the last kind.
// Patterns that are joined by '&' must all match.
static uint32_t work_of(Generator *generator, const InstructionEntry *instruction) {
    for (uint32_t work = 0; work < generator->works.count; work++) {
        array_for_each (pattern, &generator->works.items[work].patterns) {
            bool matches_all = true;
            for (Text rest = text_from(*pattern); rest.length && matches_all;) {
                Text part = text_take_until(&rest, '&');
                matches_all = matches(generator, instruction,
                                      substring(generator, part.bytes, part.bytes + part.length));
            }
            if (matches_all)
                return work;
        }
    }
    return generator->works.count - 1;
}

void write_timing(Generator *generator, Buffer *out) {
    if (!generator->cores.count)
        return;
    buffer_string(out, "static const Core all_cores[] = {\n");
    array_for_each (core, &generator->cores) {
        buffer_format(out, "    {\"%s\", %u, {", core->cpus, core->width);
        for (const Cost *cost = core->costs; cost != core->costs + generator->works.count; cost++)
            buffer_format(out, "{%u, %u, %u}, ", cost->latency, cost->busy, cost->pipe);
        buffer_string(out, "}},\n");
    }
    buffer_string(out, "};\n\nstatic const uint8_t all_works[] = {[FIRST_TARGET_OPCODE - 1] = 0,");
    array_for_each (instruction, &generator->instructions)
        buffer_format(out, " %u,", work_of(generator, instruction));
    buffer_format(out, "};\n\nconst Timing %s_timing = {all_works, all_cores, %u, %s};\n\n",
                  generator->target, generator->cores.count,
                  generator->access_describer ? generator->access_describer : "NULL");
}
