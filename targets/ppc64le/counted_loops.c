// Counted loops, also called hardware loops. `bdnz` decrements the count register and branches
// unless that gives zero, so it does the work of a compare and a branch, and of an addition too if
// the loop's variable only counts.
//
// A loop qualifies if its one back edge is taken until an induction variable equals a
// loop-invariant bound. The trip count is then known on entry. Other ways out of the loop do no
// harm, since nothing reads the count afterwards.
//
// The count register is not allocated. It holds its value because only an innermost loop is
// changed, and only if none of its instructions can write that register.
#include "machine/uses.h"
#include "ppc64le/hooks.h"

enum { GREATEST_STEP = 32 };

typedef struct CountedLoop {
    BlockId header;
    MachineBlock *before, *latch;
    MachineEdge *entry, *back;
    MachineInstruction *compare, *advance;
    uint32_t position;    // of the variable, among the header's parameters
    MachineOperand bound; // a register or a number
} CountedLoop;

// ---- Finding a loop's parts ----

static bool defines(const MachineInstruction *instruction, const MachineOperand *value) {
    for_each_operand (operand, instruction)
        if ((operand->role & ROLE_DEFINES) && operands_share_place(operand, value))
            return true;
    return false;
}

// NULL unless an instruction of the block defines the value.
static MachineInstruction *definition_in(const MachineBlock *block, const MachineOperand *value) {
    for_each_instruction (instruction, block)
        if (defines(instruction, value))
            return instruction;
    return NULL;
}

// The value's index among the block's parameters, or else their count.
static uint32_t position_in(const MachineBlock *block, const MachineOperand *value) {
    uint32_t position = value->kind == OPERAND_VIRTUAL ? 0 : block->parameter_count;
    while (position < block->parameter_count && block->parameters[position] != value->index)
        position++;
    return position;
}

// The block's edge to the target, if the block ends in a plain jump or branch; otherwise NULL.
static MachineEdge *edge_to(const MachineBlock *block, BlockId target) {
    bool branches = block_terminator(block)->opcode == I_BC;
    if (block->edge_count != (branches ? 2 : 1) ||
        (!branches && block_terminator(block)->opcode != MACHINE_JUMP))
        return NULL;
    return &block->edges[block->edges[0].target == target ? 0 : 1];
}

// Whether the block already sets the count, for another loop that it branches to.
static bool sets_count(const MachineBlock *block) {
    return block->instruction_count > 1 && block_terminator(block)[-1].opcode == I_MTCTR;
}

// Finds the one edge into the loop, and its one back edge. The count is set in the block before the
// loop, so that must not be part of a loop beside this one, which may have a count of its own. Nor
// can it set the counts of two loops.
static bool find_edges(MachineFunction *machine, CountedLoop *loop) {
    const FlowGraph *flow = &machine->flow;
    BlockId header = loop->header, before = flow->blocks[header].dominator;
    const BlockId *sources = flow->predecessors + flow->first_predecessor[header];
    if (flow->first_predecessor[header + 1] - flow->first_predecessor[header] != 2 ||
        flow->blocks[before].loop != flow->blocks[header].outer_loop)
        return false;
    loop->before = &machine->blocks.items[before];
    loop->latch = &machine->blocks.items[sources[sources[0] == before ? 1 : 0]];
    loop->entry = edge_to(loop->before, header);
    loop->back = edge_to(loop->latch, header);
    if (!loop->entry || !loop->back || loop->latch->edge_count != 2 || sets_count(loop->before))
        return false;
    const MachineEdge *exit = &loop->latch->edges[loop->back == loop->latch->edges ? 1 : 0];
    return !flow_loop_contains(flow, header, exit->target);
}

static bool compares_words(MachineOpcode opcode) {
    return opcode == I_TESTW || opcode == I_CMPWI || opcode == I_CMPLWI || opcode == I_CMPW ||
           opcode == I_CMPLW;
}

static bool compares_doublewords(MachineOpcode opcode) {
    return opcode == I_CMPDI || opcode == I_CMPLDI || opcode == I_CMPD || opcode == I_CMPLD;
}

// Whether the compare's operand `side` is the next value of a variable whose step suits the count
// register. A word may wrap round within a loop's life, so its step must be 1 or -1.
static bool find_variable(const MachineFunction *machine, CountedLoop *loop, unsigned side) {
    const MachineInstruction *compare = loop->compare;
    const MachineBlock *header = &machine->blocks.items[loop->header];
    if (side >= compare->operand_count || compare->operands[side].kind != OPERAND_VIRTUAL)
        return false;
    loop->advance = definition_in(loop->latch, &compare->operands[side]);
    if (!loop->advance || loop->advance->opcode != I_ADDI ||
        loop->advance->operands[2].kind != OPERAND_IMMEDIATE)
        return false;
    int64_t step = loop->advance->operands[2].value, size = step < 0 ? -step : step;
    loop->position = position_in(header, &loop->advance->operands[1]);
    loop->bound =
        compare->opcode == I_TESTW ? operand_immediate(0) : compare->operands[side == 1 ? 2 : 1];
    return is_power_of_two((uint64_t)size) &&
           size <= (compares_words(compare->opcode) ? 1 : GREATEST_STEP) &&
           loop->position < header->parameter_count &&
           loop->back->arguments[loop->position] == compare->operands[side].index &&
           (loop->bound.kind == OPERAND_VIRTUAL ||
            (loop->bound.kind == OPERAND_IMMEDIATE && fits_signed(loop->bound.value, 16)));
}

// Whether the back edge is taken for as long as the next value of a variable differs from another.
static bool find_test(const MachineFunction *machine, CountedLoop *loop) {
    const MachineInstruction *branch = block_terminator(loop->latch);
    int64_t repeats_if = CONDITION_EQUAL | (loop->back == loop->latch->edges ? CONDITION_NOT : 0);
    loop->compare = definition_in(loop->latch, &branch->operands[0]);
    return branch->operands[1].value == repeats_if && loop->compare &&
           (compares_words(loop->compare->opcode) || compares_doublewords(loop->compare->opcode)) &&
           (find_variable(machine, loop, 1) || find_variable(machine, loop, 2));
}

// Besides the instructions with the tag, calls, inline assembly and patched code may all write the
// count register.
static bool may_write_count(const MachineInstruction *instruction) {
    return (instruction->properties & PROPERTY_CALLS) ||
           ppc64le_may_write_count(instruction->opcode) ||
           (instruction->opcode > MACHINE_UNDEFINED && instruction->opcode < FIRST_TARGET_OPCODE &&
            instruction->opcode != MACHINE_JUMP);
}

// Whether the loop has no other inside it, and changes neither the count register nor the bound.
static bool has_plain_body(const MachineFunction *machine, const CountedLoop *loop) {
    const FlowGraph *flow = &machine->flow;
    const FlowBlock *header = &flow->blocks[loop->header];
    for (uint32_t at = header->position; at < header->loop_end; at++) {
        const MachineBlock *block = &machine->blocks.items[flow->order[at]];
        if (flow->blocks[flow->order[at]].loop != loop->header ||
            position_in(block, &loop->bound) < block->parameter_count)
            return false;
        for_each_instruction (instruction, block)
            if (may_write_count(instruction) || defines(instruction, &loop->bound))
                return false;
    }
    return true;
}

// ---- Changing it ----

// If the block defines the value with `li`, that constant; otherwise the value itself.
static MachineOperand number_or_register(const MachineBlock *block, MachineOperand value) {
    const MachineInstruction *definition = definition_in(block, &value);
    return definition && definition->opcode == I_LI
               ? operand_immediate(definition->operands[1].value)
               : value;
}

static MachineOperand in_register(MachineFunction *machine, MachineOperand value) {
    return value.kind == OPERAND_IMMEDIATE ? machine_emit_value(machine, I_LI, value) : value;
}

static MachineOperand emit_difference(MachineFunction *machine, MachineOperand a,
                                      MachineOperand b) {
    a = in_register(machine, a);
    if (b.kind == OPERAND_IMMEDIATE && fits_signed(-b.value, 16))
        return b.value ? machine_emit_value(machine, I_ADDI, a, operand_immediate(-b.value)) : a;
    b = in_register(machine, b);
    return machine_emit_value(machine, I_SUB, a, b);
}

// Emits the trip count: the distance to the bound, divided by the step. A variable that starts at
// its bound wraps all the way round. For a word that is 2^32 iterations; for a doubleword the count
// is zero, which wraps too.
//
// A doubleword may also step over its bound, and then the loop never ends by this test. The
// division is a rotation, which turns the remainder into a count of at least 2^59: years of
// running.
static MachineOperand emit_count(MachineFunction *machine, const CountedLoop *loop) {
    int64_t step = loop->advance->operands[2].value;
    unsigned shift = trailing_zeros((uint64_t)step);
    MachineOperand high = loop->bound,
                   low = number_or_register(
                       loop->before, operand_virtual(loop->entry->arguments[loop->position]));
    if (step < 0)
        SWAP(high, low);
    if (high.kind == OPERAND_IMMEDIATE && low.kind == OPERAND_IMMEDIATE) {
        int64_t distance = high.value - low.value;
        if (distance > 0 && distance % step == 0 && fits_signed(distance >> shift, 16))
            return in_register(machine, operand_immediate(distance >> shift));
    }
    MachineOperand count = emit_difference(machine, high, low);
    if (compares_words(loop->compare->opcode)) {
        count = machine_emit_value(machine, I_ADDI, count, operand_immediate(-1));
        count = machine_emit_value(machine, I_RLDICL, count, operand_immediate(0),
                                   operand_immediate(32));
        return machine_emit_value(machine, I_ADDI, count, operand_immediate(1));
    }
    return shift ? machine_emit_value(machine, I_RLDICL, count, operand_immediate(64 - shift),
                                      operand_immediate(0))
                 : count;
}

static void set_count(MachineFunction *machine, const CountedLoop *loop) {
    MachineBlock *before = loop->before;
    for (uint32_t i = 0; i + 1 < before->instruction_count; i++)
        machine_keep(machine, &before->instructions[i]);
    machine->origin = block_terminator(before)->origin;
    MachineOperand count = emit_count(machine, loop);
    machine_emit(machine, I_MTCTR, count);
    machine_keep(machine, block_terminator(before));
    machine_take_emitted(machine, before);
}

// The header's last parameter takes the variable's place.
static void remove_variable(MachineFunction *machine, const CountedLoop *loop) {
    MachineBlock *header = &machine->blocks.items[loop->header];
    uint32_t last = --header->parameter_count;
    header->parameters[loop->position] = header->parameters[last];
    loop->entry->arguments[loop->position] = loop->entry->arguments[last];
    loop->back->arguments[loop->position] = loop->back->arguments[last];
    machine_delete(loop->advance);
}

// Replaces the compare and the branch with `bdnz`. The variable is removed too, if it is read only
// to be advanced, and its next value only by the compare and the back edge.
static void convert(MachineFunction *machine, const CountedLoop *loop, const uint32_t *uses) {
    set_count(machine, loop);
    if (uses[loop->advance->operands[1].index] == 1 && uses[loop->advance->operands[0].index] == 2)
        remove_variable(machine, loop);
    machine_delete(loop->compare);
    machine_replace(machine, block_terminator(loop->latch),
                    loop->back == loop->latch->edges ? I_BDNZ : I_BDZ, operand_edge(0));
}

// Uses are counted only once. A conversion adds uses only of its loop's start and bound, and each
// of those already had a use that keeps `convert` from removing it.
void ppc64le_count_loops(MachineFunction *machine) {
    const uint32_t *uses = NULL;
    for (BlockId id = 0; id < machine->flow.block_count; id++) {
        CountedLoop loop = {.header = id};
        if (machine->flow.blocks[id].loop != id || !find_edges(machine, &loop) ||
            !find_test(machine, &loop) || !has_plain_body(machine, &loop))
            continue;
        uses = uses ? uses : machine_count_uses(machine);
        if (uses[loop.compare->operands[0].index] == 1)
            convert(machine, &loop, uses);
    }
}
