// Dead code elimination and sinking, in one backward walk. Users are seen first, so when an
// instruction is reached it is known which block dominates them all. If it has no users it is
// deleted, and if that block runs less often the instruction moves to its start.
#include "schedule/motion.h"

enum { LONGEST_CLIMB = 8 }; // up the dominator tree
// An instruction sinks only to a block whose frequency is below this share of its own block's. One
// with several inputs must gain more, since sinking it keeps them all alive for longer.
static const float GREATEST_SHARE = 0.8F, GREATEST_SHARE_FOR_ONE_INPUT = 0.999F;

typedef struct Sinker {
    CodeMotion *motion;
    BlockId *users; // for each register, a block that dominates its uses so far, or NO_BLOCK
} Sinker;

// Moves the register's entry in `users` up to a block that also dominates this use.
static void note_use(Sinker *sinker, VReg reg, BlockId block) {
    const FlowGraph *flow = sinker->motion->flow;
    BlockId known = sinker->users[reg];
    if (known != NO_BLOCK && known != block)
        for (int step = 0; !flow_dominates(flow, block, known); step++)
            block = step < LONGEST_CLIMB ? flow->blocks[block].dominator : 0;
    sinker->users[reg] = block;
}

static void note_uses(Sinker *sinker, const MachineInstruction *instruction, BlockId block) {
    for_each_operand (operand, instruction) {
        if (operand->kind != OPERAND_VIRTUAL || (operand->role & ROLE_DEFINES))
            continue;
        note_use(sinker, operand->index, block);
        if ((operand->role & (ROLE_FIXED | ROLE_TIED)) || instruction->opcode == MACHINE_COPY)
            sinker->motion->is_copied[operand->index] = true;
    }
}

// The block that dominates the uses of the instruction's one live result; NO_BLOCK if none is live.
static BlockId users_of(const Sinker *sinker, const MachineInstruction *instruction, BlockId here) {
    BlockId users = NO_BLOCK;
    for_each_operand (operand, instruction) {
        if (!(operand->role & ROLE_DEFINES))
            break;
        if (operand->kind != OPERAND_VIRTUAL ||
            (users != NO_BLOCK && sinker->users[operand->index] != NO_BLOCK))
            return here;
        users = MIN(users, sinker->users[operand->index]);
    }
    return users;
}

static bool is_only_predecessor(const FlowGraph *flow, BlockId from, BlockId to) {
    return flow->first_predecessor[to + 1] - flow->first_predecessor[to] == 1 &&
           flow->blocks[to].dominator == from;
}

static unsigned count_inputs(const MachineInstruction *instruction) {
    unsigned count = 0;
    for_each_operand (operand, instruction)
        count += operand->kind == OPERAND_VIRTUAL && !(operand->role & ROLE_DEFINES);
    return count;
}

// The rarest block on the way down to the users that is in the same loop or outside it. A load goes
// no further than a successor, so that it passes no store.
static BlockId choose_block(const CodeMotion *motion, const MachineInstruction *instruction,
                            BlockId here, BlockId users) {
    const FlowGraph *flow = motion->flow;
    BlockId best = here;
    float least = flow->blocks[here].frequency *
                  (count_inputs(instruction) > 1 ? GREATEST_SHARE : GREATEST_SHARE_FOR_ONE_INPUT);
    if (!machine_applies(motion->machine, OPTIMIZE_SINKING) || !flow_dominates(flow, here, users))
        return here;
    for (int step = 0; users != here && step < LONGEST_CLIMB; step++) {
        const FlowBlock *block = &flow->blocks[users];
        if (block->frequency < least && !motion->machine->blocks.items[users].landing_pad &&
            (block->loop == NO_BLOCK || flow_loop_contains(flow, block->loop, here)) &&
            (!(instruction->properties & PROPERTY_LOADS) ||
             is_only_predecessor(flow, here, users))) {
            best = users;
            least = block->frequency;
        }
        users = block->dominator;
    }
    return best;
}

// Goes through the block from its end. An instruction with no side effect is deleted if it is dead,
// and may otherwise sink, unless that would part it from the flags that it sets or reads, or take a
// load past a store.
static void sink_block(Sinker *sinker, BlockId id) {
    CodeMotion *motion = sinker->motion;
    const MachineBlock *blocks = motion->machine->blocks.items, *block = &blocks[id];
    for_each_edge (edge, block) {
        for (uint32_t i = 0; i < blocks[edge->target].parameter_count; i++) {
            note_use(sinker, edge->arguments[i], id);
            motion->is_copied[edge->arguments[i]] = true;
        }
    }
    bool flags_are_live = false, memory_changes = false;
    for (uint32_t i = block->instruction_count; i-- > 0;) {
        MachineInstruction *instruction = &block->instructions[i];
        unsigned properties = instruction->properties;
        BlockId to = id;
        if (has_side_effects(instruction)) {
            memory_changes |= !(properties & PROPERTY_TERMINATOR);
        } else if (!(flags_are_live && (properties & PROPERTY_SETS_FLAGS))) {
            BlockId users = users_of(sinker, instruction, id);
            if (users == NO_BLOCK) {
                machine_delete(instruction);
                continue;
            }
            if (users != id && !(properties & PROPERTY_READS_FLAGS) &&
                !(memory_changes && (properties & PROPERTY_LOADS)))
                to = choose_block(motion, instruction, id, users);
        }
        note_uses(sinker, instruction, to);
        if (to != id)
            move_instruction(motion, instruction, to);
        else if (properties & (PROPERTY_SETS_FLAGS | PROPERTY_READS_FLAGS))
            flags_are_live = properties & PROPERTY_READS_FLAGS;
    }
}

void sink_instructions(CodeMotion *motion) {
    MachineFunction *machine = motion->machine;
    Sinker sinker = {.motion = motion,
                     .users = arena_indices(machine->arena, machine->classes.count)};
    for (uint32_t position = motion->flow->order_count; position-- > 0;)
        sink_block(&sinker, motion->flow->order[position]);
    for (BlockId id = 0; id < machine->blocks.count; id++) {
        if (!motion->arrivals[id])
            continue;
        for (; motion->arrivals[id]; motion->arrivals[id] = motion->arrivals[id]->next)
            machine_keep(machine, &motion->arrivals[id]->instruction);
        for_each_instruction (instruction, &machine->blocks.items[id])
            machine_keep(machine, instruction);
        machine_take_emitted(machine, &machine->blocks.items[id]);
    }
}
