// How the types of an operation's result and operands are related. The generator checks rules
// against this, and the verifier checks nodes.
#ifndef ISELC_TARGET_SIGNATURE_H
#define ISELC_TARGET_SIGNATURE_H

#include "target/opcode.h"

typedef enum TypeRole {
    TYPE_ROLE_NOTHING = '-', // there is no result
    TYPE_ROLE_RESULT = 'T',  // the result's type
    TYPE_ROLE_OPERAND = 'U', // the first operand's type
    TYPE_ROLE_BOOLEAN = 'b', // a condition
    TYPE_ROLE_POINTER = 'p',
    TYPE_ROLE_ANY = '?',
} TypeRole;

// A TypeRole for the result, then one for each operand. The operands of a list have none.
static inline const char *opcode_signature(Opcode opcode) {
    switch (opcode) {
    case OP_RESULT:
    case OP_SPLAT: return "T?";
    case OP_SELECT: return "TbTT";
    case OP_MASK_PART:
    case OP_EXTRACT_LANE: return "TU?";
    case OP_INSERT_LANE: return "TT??";
    case OP_SHUFFLE: return "TUU";
    case OP_MASK_SELECT:
    case OP_BLEND: return "T?TT";
    case OP_SHL_ALL:
    case OP_LSHR_ALL:
    case OP_ASHR_ALL: return "TT?";
    case OP_SERIES: return "TUU";
    case OP_LANES_BELOW: return "Tpp";
    case OP_LAST_ACTIVE: return "T?T";
    case OP_REDUCE_IN_ORDER: return "TT?";
    case OP_SPLICE: return "TTTp";
    case OP_EXTRACT_VECTOR: return "TU?";
    case OP_INSERT_VECTOR: return "TT??";
    case OP_LOAD_ACTIVE:
    case OP_GATHER: return "Tp??";
    case OP_STORE_ACTIVE:
    case OP_SCATTER: return "-p???";
    case OP_LOAD:
    case OP_LOAD_U8:
    case OP_LOAD_U16:
    case OP_ATOMIC_LOAD:
    case OP_ATOMIC_RMW:
    case OP_CMPXCHG: return "TpTT";
    case OP_STORE:
    case OP_STORE8:
    case OP_STORE16:
    case OP_ATOMIC_STORE:
    case OP_PREFETCH:
    case OP_SET_STACK_POINTER:
    case OP_JUMP_TABLE:
    case OP_INDIRECT_JUMP: return "-p?";
    case OP_RETURN_TO_HANDLER: return "-pppp";
    case OP_BRANCH: return "-b";
    case OP_FENCE:
    case OP_COMPILER_FENCE:
    case OP_TRAP:
    case OP_DEBUG_TRAP: return "-";
    default: break;
    }
    if (opcode_is(opcode, OPCODE_TERMINATOR))
        return "-";
    if (opcode_is(opcode, OPCODE_CONDITION))
        return "bUUUU";
    return opcode_is(opcode, OPCODE_CONVERTS) ? "TUU" : "TTTTT";
}

static inline TypeRole opcode_result_role(Opcode opcode) {
    return (TypeRole)opcode_signature(opcode)[0];
}

static inline TypeRole opcode_operand_role(Opcode opcode, unsigned index) {
    return opcode_is(opcode, OPCODE_LIST) ? TYPE_ROLE_ANY
                                          : (TypeRole)opcode_signature(opcode)[index + 1];
}

#endif
