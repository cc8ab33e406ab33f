// Which condition code tests each predicate.
#include "arm_common/condition.h"

Condition condition_for(Opcode comparison, unsigned predicate) {
    static const uint8_t for_integers[] = {
        [INT_EQ] = CONDITION_EQ,  [INT_NE] = CONDITION_NE,  [INT_ULT] = CONDITION_LO,
        [INT_UGE] = CONDITION_HS, [INT_UGT] = CONDITION_HI, [INT_ULE] = CONDITION_LS,
        [INT_SLT] = CONDITION_LT, [INT_SGE] = CONDITION_GE, [INT_SGT] = CONDITION_GT,
        [INT_SLE] = CONDITION_LE,
    };
    static const uint8_t for_floats[] = {
        [FLOAT_OEQ] = CONDITION_EQ, [FLOAT_OGT] = CONDITION_GT, [FLOAT_OGE] = CONDITION_GE,
        [FLOAT_OLT] = CONDITION_MI, [FLOAT_OLE] = CONDITION_LS, [FLOAT_ORD] = CONDITION_VC,
        [FLOAT_UNO] = CONDITION_VS, [FLOAT_UGT] = CONDITION_HI, [FLOAT_UGE] = CONDITION_PL,
        [FLOAT_ULT] = CONDITION_LT, [FLOAT_ULE] = CONDITION_LE, [FLOAT_UNE] = CONDITION_NE,
    };
    return comparison == OP_FCMP ? for_floats[predicate] : for_integers[predicate];
}

void invert_branch_condition(MachineInstruction *branch) {
    branch->operands[0].value ^= 1;
}
