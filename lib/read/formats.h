// What reader.c needs from each of the two formats. These functions match those of reader.h.
#ifndef ISELC_READ_FORMATS_H
#define ISELC_READ_FORMATS_H

#include "ir/debug_info.h"
#include "ir/type_table.h"
#include "read/access_tags.h"
#include "read/reader.h"

typedef struct TextModule TextModule;
typedef struct BitcodeModule BitcodeModule;

struct ModuleReader {
    Module *module;
    const TypeTable *types;
    // One of these.
    const TextModule *text;
    const BitcodeModule *bitcode;
};

typedef enum TargetFact { TARGET_TRIPLE, TARGET_DATA_LAYOUT } TargetFact;

Text parse_target_line(Text input, TargetFact fact, Location *location, Arena *arena);
ModuleReader parse_module(Text input, const DataLayout *layout, Arena *arena);
Function *parse_function(const TextModule *module, const Global *global, TypeTable *types,
                         AccessTagTable *access_tags, Arena *arena);

Text decode_target(Text input, TargetFact fact, Location *location, Arena *arena);
ModuleReader decode_module(Text input, const DataLayout *layout, Arena *arena);
Function *decode_function(const BitcodeModule *module, const Global *global, TypeTable *types,
                          AccessTagTable *access_tags, Arena *arena);
// The source position of the instruction at `location`. It decodes no instruction, so it works even
// for one that could not be read.
SourcePosition decode_position_at(const BitcodeModule *module, const Global *global,
                                  Location location, Arena *arena);

#endif
