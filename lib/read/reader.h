// Reading a module of text or bitcode. The top level is read once; each function's body is read
// when it is compiled, by any worker. Errors are reported through the arena's Failure.
#ifndef ISELC_READ_READER_H
#define ISELC_READ_READER_H

#include "ir/function.h"

typedef struct TypeTable TypeTable;

// The input is followed by at least this many zero bytes, so the lexer can read ahead unchecked.
enum { INPUT_PADDING = 64 };

// The frozen result of reading the top level.
typedef struct ModuleReader ModuleReader;

// One worker's state for reading bodies. Types that only bodies mention are interned here.
typedef struct BodyReader BodyReader;

// False for bitcode, in which a Location is only an offset.
bool input_has_lines(Text input);

// The module's "target triple" and where it stands, or empty text. It chooses the target, so it is
// needed before the module is read.
Text read_triple(Text input, Location *location, Arena *arena);
// The same for its "target datalayout".
Text read_data_layout(Text input, Location *location, Arena *arena);

ModuleReader *read_module(Text input, const DataLayout *layout, Arena *arena);
Module *module_reader_module(ModuleReader *reader);

// A measure of the work that a definition takes.
uint64_t body_size_as_text(const ModuleReader *reader, const Global *global);

// The function in whose body the place lies, or NULL. It searches the whole module.
const Global *function_at(const ModuleReader *reader, Location location);

// The source file, line and column of the instruction at a place in a body of bitcode, as in
// "main.c:3:7". Empty if debug information does not give them, and for text.
Text read_source_place(const ModuleReader *reader, const Global *function, Location location,
                       Arena *arena);

// `lasting` lives as long as the worker.
BodyReader *body_reader_create(const ModuleReader *module, Arena *lasting);

// The table in which the reader makes types, for a pass that makes more.
TypeTable *body_reader_types(BodyReader *reader);

// Makes loads and stores get their `access_tag` from now on. Tags live in the reader's lasting
// arena, and can be compared only with others from the same reader.
void body_reader_keep_access_tags(BodyReader *reader);

// Reads and links a definition's body, ready for function_verify. It lives until `arena` is reset.
Function *read_function(BodyReader *reader, const Global *global, Arena *arena);

#endif
