// The state of reading one function's body, and its values and blocks by name.
#ifndef ISELC_READ_TEXT_BODY_H
#define ISELC_READ_TEXT_BODY_H

#include "ir/builder.h"
#include "read/text/parser.h"

// A name that was used before its definition, and where in the function its meaning belongs.
typedef enum ReferenceKind {
    REFERENCE_VALUE,
    REFERENCE_SUCCESSOR,
    REFERENCE_INCOMING,
    REFERENCE_DEBUG, // a value that a debug record names, which is no use of it
} ReferenceKind;

typedef struct ForwardReference {
    Name name;
    Location location;
    ReferenceKind kind;
    uint32_t position; // in the operands, successors, incoming blocks or debug operands
    const Type *type;  // of a value
} ForwardReference;

typedef struct Body {
    Parser parser;
    FunctionBuilder builder;
    NameTable locals;     // see meaning_of_value and meaning_of_block in body.c
    uint32_t next_number; // for the next value or block that has no name
    ARRAY(ForwardReference) forward_references;
    IndexArray outdated_calls; // those that may be in an older form
} Body;

// body.c

// These two append an operand to the instruction that is being read.
void parse_operand(Body *body, const Type *type);
// Returns the type.
const Type *parse_typed_operand(Body *body);
// `label %name`.
void parse_successor(Body *body);
// The `%name` in a phi.
void parse_incoming_block(Body *body);
// Reads a `%name` that is to become entry `position` of the function's debug operands.
void parse_debug_use(Body *body, const Type *type, uint32_t position);

// debug.c

// The cursor is on the '#'.
void parse_debug_record(Body *body);
// From the opening bracket of a record, or of the call that stands for one.
void parse_record_arguments(Body *body, DebugRecordKind kind, bool is_call);

// instructions.c

// From the opcode to the last attachment.
Instruction *parse_instruction(Body *body, Location location);

// calls.c

// Reads what follows the opcode of a call, invoke or callbr. If the call stands for a debug record,
// the record is added and the instruction's `call` stays NULL.
void parse_call(Body *body, Instruction *instruction, TailKind tail);

#endif
