// The table of the DAG's operations.
#include "target/opcode.h"

// The short names that opcodes.def uses.
enum {
    CORE = OPCODE_CORE,
    SCALAR_CORE = OPCODE_SCALAR_CORE,
    BUILT_IN = OPCODE_BUILT_IN,
    FLOATING = OPCODE_FLOATING,
    COMMUTATIVE = OPCODE_COMMUTATIVE,
    CONVERTS = OPCODE_CONVERTS,
    CONDITION = OPCODE_CONDITION,
    PAIR = OPCODE_PAIR,
    TRAPS = OPCODE_TRAPS,
    READS = OPCODE_READS,
    EFFECT = OPCODE_EFFECT,
    TERMINATOR = OPCODE_TERMINATOR | OPCODE_EFFECT,
    LIST = OPCODE_LIST,
    DETAIL = OPCODE_DETAIL,
};

const OpcodeInfo opcode_info[OPCODE_COUNT] = {
#define OPCODE(NAME, name, operand_count, properties) {operand_count, properties},
#include "target/opcodes.def"
#undef OPCODE
};

const char *const opcode_names[OPCODE_COUNT] = {
#define OPCODE(NAME, name, operand_count, properties) #name,
#include "target/opcodes.def"
#undef OPCODE
};
