// The body of one function, in flat arrays. Later stages trust it: the verifier has passed it.
#ifndef ISELC_IR_FUNCTION_H
#define ISELC_IR_FUNCTION_H

#include <assert.h>

#include "ir/explanation.h"
#include "ir/flow.h"
#include "ir/module.h"
#include "ir/predicate.h"

// An index into Function.instructions or, with CONSTANT_VALUE set, into Function.constants.
typedef uint32_t ValueId;
#define CONSTANT_VALUE 0x80000000U

// Operands are in the order of the text unless a comment says otherwise. Blocks are never operands.
typedef enum IrOpcode {
    IR_PARAMETER, // the first instructions, one for each parameter; they belong to no block

    IR_ADD,
    IR_SUB,
    IR_MUL,
    IR_UDIV,
    IR_SDIV,
    IR_UREM,
    IR_SREM,
    IR_SHL,
    IR_LSHR,
    IR_ASHR,
    IR_AND,
    IR_OR,
    IR_XOR,
    IR_FADD,
    IR_FSUB,
    IR_FMUL,
    IR_FDIV,
    IR_FREM,
    IR_FNEG,
    IR_FREEZE,

    IR_TRUNC,
    IR_ZEXT,
    IR_SEXT,
    IR_FPTRUNC,
    IR_FPEXT,
    IR_FPTOUI,
    IR_FPTOSI,
    IR_UITOFP,
    IR_SITOFP,
    IR_PTRTOINT, // also ptrtoaddr
    IR_INTTOPTR,
    IR_BITCAST,
    IR_ADDRSPACECAST,

    IR_ICMP, // `variant` is an IntPredicate
    IR_FCMP, // `variant` is a FloatPredicate
    IR_SELECT,
    IR_PHI, // operand k comes from the block's k-th predecessor
    IR_EXTRACTELEMENT,
    IR_INSERTELEMENT,
    IR_SHUFFLEVECTOR, // two operands and `mask`
    IR_EXTRACTVALUE,  // the aggregate, and `path`
    IR_INSERTVALUE,   // the aggregate, the member, and `path`
    IR_BITEXTRACT,
    IR_BITINSERT,

    IR_ALLOCA,        // of `element_type`; the operand is the count, 1 if none was written
    IR_GETELEMENTPTR, // into `element_type`
    IR_LOAD,
    IR_STORE,
    IR_FENCE,
    IR_CMPXCHG,
    IR_ATOMICRMW, // `variant` is an AtomicOperation
    IR_VA_ARG,
    IR_LANDINGPAD, // the clauses: one of array type is a filter, any other a catch
    IR_CATCHPAD,   // its catchswitch, then the arguments for the personality
    IR_CLEANUPPAD, // the pad that it lies within, or `none`; then likewise
    IR_CALL,       // the callee, the arguments, then the operands of bundles; see `call`

    // Terminators. The block holds their successors.
    IR_RET,
    IR_BR,     // with a condition, the successors are for true and for false
    IR_SWITCH, // the value, then the cases: operand k > 0 leads to successor k; 0 is the default
    IR_INDIRECTBR,
    IR_INVOKE, // as a call; the successors are the normal one and the landing pad
    IR_CALLBR, // as a call; the successors are the fall-through and the labels
    IR_RESUME,
    // The pad that it lies within, or `none`. The successors are the handlers and then, if
    // `variant` is 1, where it unwinds to.
    IR_CATCHSWITCH,
    IR_CATCHRET,   // its catchpad
    IR_CLEANUPRET, // its cleanuppad; without a successor, it unwinds to the caller
    IR_UNREACHABLE,
} IrOpcode;

typedef enum InstructionFlag {
    INSTRUCTION_NO_UNSIGNED_WRAP = 1 << 0,
    INSTRUCTION_NO_SIGNED_WRAP = 1 << 1,
    INSTRUCTION_EXACT = 1 << 2,
    INSTRUCTION_DISJOINT = 1 << 3,
    INSTRUCTION_NON_NEGATIVE = 1 << 4,
    INSTRUCTION_VOLATILE = 1 << 5,
    INSTRUCTION_WEAK = 1 << 6,          // cmpxchg
    INSTRUCTION_SINGLE_THREAD = 1 << 7, // syncscope("singlethread")
    INSTRUCTION_CLEANUP = 1 << 8,       // landingpad
    INSTRUCTION_INVARIANT = 1 << 9,     // !invariant.load
    INSTRUCTION_NONTEMPORAL = 1 << 10,
    INSTRUCTION_UNPREDICTABLE = 1 << 11,
    INSTRUCTION_NO_NANS = 1 << 12,
    INSTRUCTION_NO_SIGNED_ZEROS = 1 << 13,
    INSTRUCTION_REASSOCIATE = 1 << 14,
    INSTRUCTION_CONTRACT = 1 << 15,
} InstructionFlag;

typedef enum TailKind { TAIL_NEVER, TAIL_ALLOWED, TAIL_REQUIRED } TailKind;

typedef struct OperandBundle {
    Text tag;
    uint32_t first_operand, operand_count; // among the call's operands
} OperandBundle;

typedef struct CallSite {
    const Type *function_type;
    const FunctionAttributes *attributes; // the call's own, never NULL
    ParameterAttributes result_attributes;
    const ParameterAttributes *argument_attributes; // one for each argument
    const OperandBundle *bundles;
    uint32_t argument_count, bundle_count;
    uint32_t source_cookie; // the front end's own number for its place, from !srcloc; or 0
    Convention convention;
    TailKind tail;
    bool forbids_tail_call; // notail
} CallSite;

// The member that extractvalue or insertvalue names, as a run of the aggregate's leaves.
typedef struct MemberPath {
    uint64_t offset;     // in bytes
    uint32_t first_leaf; // saturates, like Type.leaf_count
    uint32_t index_count;
    uint32_t indices[];
} MemberPath;

typedef struct AccessTag AccessTag;

typedef struct Instruction {
    const Type *type; // of the result
    union {
        const Type *element_type;
        const AccessTag *access_tag; // of a load or store, from !tbaa; or NULL
        const CallSite *call;
        const MemberPath *path;
        const int32_t *mask; // a lane of the two operands for each lane of the result, or -1
    };
    uint32_t first_operand, operand_count;
    Location location;       // for diagnostics only: several instructions may share one
    uint32_t debug_location; // in FunctionDebug.positions, or UINT32_MAX
    uint16_t flags;          // InstructionFlag
    uint8_t opcode;          // IrOpcode
    uint8_t variant;
    uint8_t alignment_log2; // of a memory access or alloca; the type's, if none was written
    uint8_t ordering;       // AtomicOrdering; for cmpxchg, one that covers success and failure
    uint8_t use_count;      // saturates at 255
} Instruction;
static_assert(sizeof(Instruction) <= 40, "instructions are hot");

// For a reader, which meets the attachment after it has made the call.
static inline void set_source_cookie(Instruction *instruction, int64_t cookie) {
    if (instruction->opcode == IR_CALL || instruction->opcode == IR_INVOKE ||
        instruction->opcode == IR_CALLBR)
        ((CallSite *)instruction->call)->source_cookie = (uint32_t)cookie;
}

typedef struct Successor {
    BlockId block;
    uint32_t predecessor_index; // which operand of that block's phis this edge supplies
} Successor;

typedef struct Block {
    uint32_t first_instruction, end_instruction;
    uint32_t first_successor, successor_count;     // in Function.successors; may repeat a block
    uint32_t first_predecessor, predecessor_count; // in Function.predecessors; each block once
    const uint32_t *weights;                       // from !prof, one for each successor, or NULL
    Text name;                                     // without the '%'; empty for a numbered block
    uint32_t number;                               // of a numbered block
    bool is_address_taken;                         // by a blockaddress anywhere in the module
} Block;

typedef struct FunctionDebug FunctionDebug;

typedef struct Function {
    const Global *global;
    GlobalMetadata metadata; // which bitcode keeps in the body, and so not in `global`
    ARRAY(Instruction) instructions;
    ARRAY(ValueId) operands;
    ARRAY(const Constant *) constants;
    ARRAY(Block) blocks; // in the order of the text; block 0 is the entry
    ARRAY(Successor) successors;
    ARRAY(BlockId) predecessors;
    FlowGraph flow;       // with the order and the dominators found
    FunctionDebug *debug; // NULL unless the module has debug information
    bool has_funclets;    // a catchswitch or a cleanuppad: see machine/funclets.h
} Function;

static inline bool value_is_constant(ValueId value) {
    return value & CONSTANT_VALUE;
}

// NULL if the value is not a constant.
static inline const Constant *value_constant(const Function *function, ValueId value) {
    return value_is_constant(value) ? function->constants.items[value & ~CONSTANT_VALUE] : NULL;
}

static inline const Type *value_type(const Function *function, ValueId value) {
    return value_is_constant(value) ? value_constant(function, value)->type
                                    : function->instructions.items[value].type;
}

static inline const ValueId *instruction_operands(const Function *function,
                                                  const Instruction *instruction) {
    return function->operands.items + instruction->first_operand;
}

static inline Origin instruction_origin(const Function *function, const Instruction *instruction) {
    return (Origin){(ValueId)(instruction - function->instructions.items)};
}

static inline const Instruction *block_first_non_phi(const Function *function, BlockId id) {
    const Instruction *first =
        &function->instructions.items[function->blocks.items[id].first_instruction];
    while (first->opcode == IR_PHI)
        first++;
    return first;
}

// Whether a block that starts with this is entered only by unwinding.
static inline bool ir_opcode_is_pad(IrOpcode opcode) {
    return (opcode >= IR_LANDINGPAD && opcode <= IR_CLEANUPPAD) || opcode == IR_CATCHSWITCH;
}

static inline bool ir_opcode_is_cast(IrOpcode opcode) {
    return opcode >= IR_TRUNC && opcode <= IR_ADDRSPACECAST;
}

static inline bool ir_opcode_is_call(IrOpcode opcode) {
    return opcode == IR_CALL || opcode == IR_INVOKE || opcode == IR_CALLBR;
}

static inline bool ir_opcode_is_terminator(IrOpcode opcode) {
    return opcode >= IR_RET;
}

const char *ir_opcode_name(IrOpcode opcode);
const char *atomic_operation_name(AtomicOperation operation);
// With its '%', for a message.
const char *block_spelling(const Block *block, Arena *arena);

// Fails at the first thing that the LangRef forbids.
void function_verify(const Function *function, Arena *arena);
void function_print(Buffer *out, const Function *function, Explanation *explanation);

#endif
