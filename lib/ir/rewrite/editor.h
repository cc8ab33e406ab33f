// Rewriting a function's IR.
//
// A Function is flat arrays, which are quick to read but cannot take an insertion. So a pass opens
// the function in an Editor, which threads its instructions on a list for each block. Any number of
// passes may then change it, and edit_finish copies what is left into a new Function.
//
// There are no lists of users. Replacing a value leaves a forwarding address, which an operand
// follows when it is next read. So operands must be read with edit_operand or edit_operands.
//
// Debug records hang on the instruction that they precede, and move to the next one when that is
// erased. A pass that does not look for them never sees them, so they cannot change what it does.
#ifndef ISELC_IR_REWRITE_EDITOR_H
#define ISELC_IR_REWRITE_EDITOR_H

#include "ir/constants/fold.h"
#include "ir/debug_info.h"

#define NO_RECORD UINT32_MAX

// What the editor keeps beside each instruction.
typedef struct Link {
    ValueId previous, next; // in its block, or NO_VALUE
    BlockId block;          // NO_BLOCK once it is erased. Parameters count as being in block 0
    ValueId replacement;    // NO_VALUE until it is replaced
    uint32_t capacity;      // of a phi: how many operands it has room for
    uint32_t last_record;   // of a ring in Editor.next_records, or NO_RECORD
    DebugId assignment;     // see AssigningStore
} Link;

typedef struct Predecessor {
    BlockId block;
    uint32_t edge_count; // from that block: a switch may have several, which share a phi's operand
    uint32_t first_edge; // none of them comes before this one among that block's successors
} Predecessor;

// As Block, but growable. Operand k of each phi comes from predecessor k.
typedef struct EditBlock {
    ValueId first, last; // NO_VALUE if it is empty, as one that has been removed is
    ARRAY(Successor) successors;
    ARRAY(Predecessor) predecessors;
    const uint32_t *weights;
    Text name;
    uint32_t number;
    bool is_address_taken;
} EditBlock;

typedef struct Editor {
    Function *function; // holds the instructions, operands and constants. Its blocks are stale
    TypeTable *types;
    Arena *arena;   // for the editing
    Arena *lasting; // for the finished function, and for whatever an instruction points to
    ARRAY(Link) links;
    ARRAY(EditBlock) blocks;
    IndexArray next_records;
    uint32_t next_block_number;

    // A hash table of constants, so that equal scalars and addresses are one ValueId.
    ValueId *constant_slots;
    uint32_t constant_mask;

    // Found by edit_find_flow. Changing an edge or adding a block clears the two flags.
    FlowGraph flow;
    BlockId *preorder; // of the dominator tree. A block also follows all its forward predecessors
    bool has_flow, has_loops;

    ValueId *finished_values; // what the latest edit_finish made of each value, or NO_VALUE
} Editor;

// The function must have been verified. It is not fit for any other use afterwards.
Editor *edit_open(Function *function, TypeTable *types, Arena *arena, Arena *lasting);
// The function as it now is, without the blocks that cannot be reached. Editing may go on.
Function *edit_finish(Editor *editor);

// Reports an internal error if the function as it now is would not be valid input.
void edit_verify(Editor *editor);

// ---- Reading. Adding an instruction or a block may move all the others. ----

static inline Instruction *edit_at(const Editor *editor, ValueId id) {
    return &editor->function->instructions.items[id];
}

static inline Link *edit_link(const Editor *editor, ValueId id) {
    return &editor->links.items[id];
}

static inline EditBlock *edit_block(const Editor *editor, BlockId id) {
    return &editor->blocks.items[id];
}

static inline const Type *edit_type(const Editor *editor, ValueId value) {
    return value_type(editor->function, value);
}

// False for a constant.
static inline bool edit_is(const Editor *editor, ValueId value, IrOpcode opcode) {
    return !value_is_constant(value) && edit_at(editor, value)->opcode == opcode;
}

ValueId edit_follow_replacements(const Editor *editor, ValueId value);

// What now stands for the value.
static inline ValueId edit_resolve(const Editor *editor, ValueId value) {
    bool is_replaced =
        !value_is_constant(value) && edit_link(editor, value)->replacement != NO_VALUE;
    return UNLIKELY(is_replaced) ? edit_follow_replacements(editor, value) : value;
}

static inline ValueId edit_operand(const Editor *editor, ValueId id, uint32_t index) {
    ValueId *operand =
        &editor->function->operands.items[edit_at(editor, id)->first_operand + index];
    return *operand = edit_resolve(editor, *operand);
}

static inline ValueId *edit_operands(const Editor *editor, ValueId id) {
    const Instruction *instruction = edit_at(editor, id);
    ValueId *operands = editor->function->operands.items + instruction->first_operand;
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        operands[i] = edit_resolve(editor, operands[i]);
    return operands;
}

static inline void edit_set_operand(Editor *editor, ValueId id, uint32_t index, ValueId value) {
    editor->function->operands.items[edit_at(editor, id)->first_operand + index] = value;
}

static inline BlockId edit_successor(const Editor *editor, BlockId block, uint32_t edge) {
    return edit_block(editor, block)->successors.items[edge].block;
}

// The block's only predecessor, or NO_BLOCK.
static inline BlockId edit_lone_predecessor(const Editor *editor, BlockId block) {
    const EditBlock *at = edit_block(editor, block);
    return at->predecessors.count == 1 ? at->predecessors.items[0].block : NO_BLOCK;
}

static inline ValueId edit_first_non_phi(const Editor *editor, BlockId block) {
    ValueId id = edit_block(editor, block)->first;
    while (edit_at(editor, id)->opcode == IR_PHI)
        id = edit_link(editor, id)->next;
    return id;
}

// The body may erase or move `id`, and insert before it, but must leave the next one in place.
#define for_each_in_block(editor, id, block)                       \
    for (ValueId id = edit_block(editor, block)->first, id##_next; \
         id != NO_VALUE && (id##_next = edit_link(editor, id)->next, true); id = id##_next)

#define for_each_phi(editor, id, block)                             \
    for (ValueId id = edit_block(editor, block)->first, id##_next;  \
         id != NO_VALUE && edit_at(editor, id)->opcode == IR_PHI && \
         (id##_next = edit_link(editor, id)->next, true);           \
         id = id##_next)

// ---- Constants ----

static inline Folder edit_folder(const Editor *editor) {
    return (Folder){editor->types, editor->lasting, editor->function->global->location};
}

// The constant must last as long as the finished function.
ValueId edit_constant(Editor *editor, const Constant *constant);
// A scalar. `bits` is truncated or zero-extended to the type.
ValueId edit_scalar(Editor *editor, const Type *type, uint64_t bits);
ValueId edit_zero(Editor *editor, const Type *type);
ValueId edit_undefined(Editor *editor, const Type *type);

static inline const Type *edit_integer_type(const Editor *editor, uint64_t bits) {
    return type_integer(editor->types, bits, editor->function->global->location);
}

// ---- Instructions ----

// Makes an instruction that is in no block yet. The operands may be NULL, to be set later, and must
// not lie in the function's own array.
ValueId edit_create(Editor *editor, Instruction instruction, const ValueId *operands);
void edit_insert_before(Editor *editor, ValueId id, ValueId before);
void edit_append(Editor *editor, ValueId id, BlockId block);

// Creates an instruction that does part of the work of `before`: it goes just before that, with its
// place in the input and in the source.
ValueId edit_emit_with(Editor *editor, ValueId before, Instruction instruction,
                       const ValueId *operands);
#define edit_emit(editor, before, opcode_, type_, ...)                                        \
    edit_emit_with(editor, before,                                                            \
                   (Instruction){.type = (type_),                                             \
                                 .operand_count = COUNT_OF(((const ValueId[]){__VA_ARGS__})), \
                                 .opcode = (opcode_)},                                        \
                   (const ValueId[]){__VA_ARGS__})

// A phi at the start of the block. Its operands are NO_VALUE, for the caller to set.
ValueId edit_add_phi(Editor *editor, BlockId block, const Type *type);

// None of these three takes a terminator.
void edit_erase(Editor *editor, ValueId id);
// Erases the instruction. Its users get the value instead.
void edit_replace(Editor *editor, ValueId id, ValueId value);
// Its debug records stay behind. In another block it has no line, since it would seem to run early.
void edit_move_before(Editor *editor, ValueId id, ValueId before);

// ---- Blocks and edges: edges.c ----

// It is empty.
BlockId edit_add_block(Editor *editor);

// These two give the index of `from` among the predecessors of `to`. If it is new there, each phi
// has NO_VALUE as that operand, for the caller to set.
uint32_t edit_add_edge(Editor *editor, BlockId from, BlockId to);
uint32_t edit_redirect_edge(Editor *editor, BlockId from, uint32_t edge, BlockId to);
// Gives each phi of the block the same operand for one predecessor as it has for another.
void edit_copy_incoming(Editor *editor, BlockId block, uint32_t to_index, uint32_t from_index);

// Ends an unfinished block with a jump that has the line of `like`. Returns as edit_add_edge does.
uint32_t edit_append_jump(Editor *editor, BlockId from, BlockId to, ValueId like);
// Turns the block's terminator, whose value must have no users, into a jump along one of its edges.
void edit_keep_edge(Editor *editor, BlockId block, uint32_t edge);
// Puts `unreachable` in the place of the instruction and of all that follows it in its block.
void edit_end_at(Editor *editor, ValueId id);

// Moves the instruction and what follows it to a new block, which the old one then jumps to.
BlockId edit_split_block(Editor *editor, ValueId id);
// Puts a new block on the edge, which must be that of a br, a switch or an invoke's return.
BlockId edit_split_edge(Editor *editor, BlockId from, uint32_t edge);
// Appends to a block that ends in a jump its successor, which has no other predecessor.
void edit_merge_successor(Editor *editor, BlockId block);
// For a block that is never reached, or no longer. Its values must be used only in such blocks.
void edit_remove_block(Editor *editor, BlockId block);

// Removes the blocks that cannot be reached, and finds the order and the dominators of the others.
const FlowGraph *edit_find_flow(Editor *editor);
// The same, and the loops.
const FlowGraph *edit_find_loops(Editor *editor);

// ---- Debug records: records.c ----

// Adds a record after those that precede the instruction. It gets a copy of the operands, which
// must not lie in the function's own array. An assignment's address comes after the others.
void edit_add_record(Editor *editor, ValueId before, DebugRecord record, const ValueId *operands);
// The same, but it goes before them, and so right after the previous instruction.
void edit_prepend_record(Editor *editor, ValueId before, DebugRecord record,
                         const ValueId *operands);
// Moves the records that precede `from` to the front of those that precede `to`.
void edit_move_records(Editor *editor, ValueId from, ValueId to);
// Says again, at the start of each successor that only this block leads to, what its records say.
// That changes nothing until the block is duplicated. Then those records get the phis that join the
// copies' values, where the variables would otherwise be unknown.
void edit_repeat_records(Editor *editor, BlockId block);
// For a block that some paths will no longer run through: from the start of `heir`, the variables
// that it assigned have no known value, until a record there gives them one.
void edit_forget_records(Editor *editor, BlockId block, BlockId heir);

// After values have been erased as dead: makes the records that name one compute it from what is
// left. See salvage.c.
void edit_salvage_records(Editor *editor);

static inline uint32_t record_operand_count(const DebugRecord *record) {
    return record->operand_count + (record->kind == DBG_ASSIGN);
}

// The value of one of a record's operands; NO_VALUE if that is gone.
ValueId *edit_record_operand(const Editor *editor, const DebugRecord *record, uint32_t index);

// `record` is each index into FunctionDebug.records in turn.
#define for_each_record(editor, record, id)                                                   \
    for (uint32_t record##_last = edit_link(editor, id)->last_record, record = record##_last, \
                  record##_more = record != NO_RECORD;                                        \
         record##_more && (record = (editor)->next_records.items[record], true);              \
         record##_more = record != record##_last)

#endif
