// Sharing and hoisting. Definitions are seen first, so when an instruction is reached it is known
// where its operands are. It moves out of the loops that define none of them, and disappears if an
// equal instruction dominates the place where it ends up.
#include "machine/trail.h"
#include "schedule/motion.h"

// An instruction stays in a loop if it runs in a smaller share of the iterations than this.
static const float LEAST_SHARE = 1.0F / 8;
enum { MOST_LOOPS_LEFT = 4 };

typedef struct Known {
    const MachineOperand *operands;
    uint32_t hash;
    MachineOpcode opcode;
    BlockId block;
    uint32_t calls_before; // in the whole walk
} Known;

typedef struct Hoister {
    Scheduler *scheduler;
    VReg *replacements;   // for each register, an equal one or NO_VREG
    BlockId *definitions; // for each register; the entry stands for any block that is in no loop
    Known *known;         // a hash table; a later instruction takes the place of an earlier one
    uint32_t known_mask;
    uint32_t call_count;
} Hoister;

static void replace(const Hoister *hoister, VReg *reg) {
    if (hoister->replacements[*reg] != NO_VREG)
        *reg = hoister->replacements[*reg];
}

static uint32_t hash_instruction(const MachineInstruction *instruction) {
    uint64_t hash = instruction->opcode;
    for_each_operand (operand, instruction) {
        // A symbol's address must not decide which instructions meet in the table.
        uint64_t value = operand->kind == OPERAND_SYMBOL ? text_hash(operand->symbol->name)
                                                         : (uint64_t)operand->value;
        if (!(operand->role & ROLE_DEFINES))
            hash = hash_word(hash, value + ((uint64_t)operand->index << 20));
    }
    return (uint32_t)(hash_word(hash, 0) >> 32);
}

static bool same_inputs(const MachineInstruction *instruction, const MachineOperand *others) {
    for_each_operand (operand, instruction) {
        if (!(operand->role & ROLE_DEFINES) && memcmp(operand, others, sizeof *operand) != 0)
            return false;
        others++;
    }
    return true;
}

// False if a user needs a class that the other register is not in.
static bool share_results(Hoister *hoister, MachineInstruction *instruction,
                          const MachineOperand *others) {
    const ClassId *classes = hoister->scheduler->machine->classes.items;
    uint32_t count = 0;
    for (; count < instruction->operand_count && (instruction->operands[count].role & ROLE_DEFINES);
         count++)
        if (classes[instruction->operands[count].index] != classes[others[count].index])
            return false;
    while (count--) {
        VReg removed = instruction->operands[count].index;
        hoister->replacements[removed] = others[count].index;
        if (UNLIKELY(hoister->scheduler->machine->trail))
            trail_replaced(hoister->scheduler->machine, removed, others[count].index);
    }
    machine_delete(instruction);
    return true;
}

static bool is_invariant(const Hoister *hoister, const MachineInstruction *instruction,
                         BlockId loop) {
    for_each_operand (operand, instruction)
        if (operand->kind == OPERAND_VIRTUAL && !(operand->role & ROLE_DEFINES) &&
            flow_loop_contains(hoister->scheduler->flow, loop,
                               hoister->definitions[operand->index]))
            return false;
    return true;
}

// Whether the instruction can go just before the block's terminator.
static bool can_receive(const MachineBlock *block, const MachineInstruction *instruction) {
    return (block->edge_count < 2 || block->edges[1].kind == EDGE_ORDINARY) &&
           !((instruction->properties & PROPERTY_SETS_FLAGS) &&
             (block_terminator(block)->properties & PROPERTY_READS_FLAGS));
}

static BlockId choose_block(const Hoister *hoister, const MachineInstruction *instruction,
                            BlockId here) {
    const FlowBlock *blocks = hoister->scheduler->flow->blocks;
    BlockId best = here;
    for (int left = 0; left < MOST_LOOPS_LEFT && blocks[here].loop != NO_BLOCK; left++) {
        BlockId loop = blocks[here].loop;
        if (blocks[here].frequency < blocks[loop].frequency * LEAST_SHARE ||
            !is_invariant(hoister, instruction, loop))
            break;
        here = blocks[loop].dominator;
        if (blocks[here].frequency < blocks[best].frequency &&
            can_receive(&hoister->scheduler->machine->blocks.items[here], instruction))
            best = here;
    }
    return best;
}

// A cheap instruction is not worth a register that lasts beyond a block or a call.
static bool can_share(const Hoister *hoister, const Known *known,
                      const MachineInstruction *instruction, BlockId block, bool is_hoisted) {
    const Scheduler *scheduler = hoister->scheduler;
    if (known->block == block)
        return is_hoisted || !(instruction->properties & PROPERTY_CHEAP) ||
               known->calls_before == hoister->call_count;
    const MachineBlock *above = &scheduler->machine->blocks.items[known->block];
    if (above->edge_count > 1 && above->edges[1].kind != EDGE_ORDINARY)
        return false;
    return flow_dominates(scheduler->flow, known->block, block) &&
           (is_hoisted || !(instruction->properties & PROPERTY_CHEAP));
}

// Returns the block that defines its results.
static BlockId place_instruction(Hoister *hoister, MachineInstruction *instruction, BlockId here,
                                 bool can_move) {
    BlockId to = can_move ? choose_block(hoister, instruction, here) : here;
    uint32_t hash = hash_instruction(instruction);
    Known *known = &hoister->known[hash & hoister->known_mask];
    if (can_move && known->hash == hash && known->opcode == instruction->opcode &&
        same_inputs(instruction, known->operands) &&
        can_share(hoister, known, instruction, to, to != here) &&
        share_results(hoister, instruction, known->operands))
        return to;
    *known = (Known){instruction->operands, hash, instruction->opcode, to, hoister->call_count};
    return to;
}

// The outgoing arguments lie at the stack pointer, so their address changes whenever that moves.
static bool follows_stack_pointer(const MachineFunction *machine,
                                  const MachineInstruction *instruction) {
    if (LIKELY(!machine->frame.has_dynamic_size))
        return false;
    for_each_operand (operand, instruction)
        if (operand->kind == OPERAND_SLOT && operand->index < SLOT_INCOMING)
            return true;
    return false;
}

static bool is_pure(const Hoister *hoister, const MachineInstruction *instruction) {
    if (instruction->opcode < FIRST_TARGET_OPCODE || has_side_effects(instruction) ||
        (instruction->properties & (PROPERTY_LOADS | PROPERTY_READS_FLAGS)) ||
        instruction->operand_count == 0 || instruction->operands[0].kind != OPERAND_VIRTUAL ||
        !(instruction->operands[0].role & ROLE_DEFINES) ||
        follows_stack_pointer(hoister->scheduler->machine, instruction))
        return false;
    // The allocator will make such a value right where it is wanted.
    return !((instruction->properties & PROPERTY_REMATERIALIZABLE) &&
             hoister->scheduler->is_copied[instruction->operands[0].index]);
}

// Whether the flags are already as this instruction would set them.
static bool repeats(const MachineInstruction *setter, const MachineInstruction *instruction) {
    return setter && setter->opcode == instruction->opcode && !has_side_effects(instruction) &&
           !(instruction->properties & (PROPERTY_LOADS | PROPERTY_READS_FLAGS)) &&
           same_inputs(instruction, setter->operands);
}

static void note_definitions(Hoister *hoister, const MachineInstruction *instruction,
                             BlockId block) {
    for_each_operand (operand, instruction)
        if (operand->kind == OPERAND_VIRTUAL && (operand->role & ROLE_DEFINES))
            hoister->definitions[operand->index] = block;
}

// An instruction whose flags have come to be read in a later one's place has moved nowhere, since
// only those that stay are remembered as setters.
static void hoist_block(Hoister *hoister, BlockId id) {
    MachineBlock *blocks = hoister->scheduler->machine->blocks.items, *block = &blocks[id];
    for (uint32_t i = 0; i < block->parameter_count; i++)
        hoister->definitions[block->parameters[i]] = id;
    const MachineInstruction *setter = NULL;
    for_each_instruction (instruction, block) {
        for_each_operand (operand, instruction)
            if (operand->kind == OPERAND_VIRTUAL)
                replace(hoister, &operand->index);
        bool sets_flags = instruction->properties & PROPERTY_SETS_FLAGS;
        if (sets_flags && repeats(setter, instruction) &&
            share_results(hoister, instruction, setter->operands))
            continue;
        BlockId to = id;
        if (is_pure(hoister, instruction))
            to = place_instruction(hoister, instruction, id,
                                   !sets_flags || !machine_flags_live_after(block, instruction));
        if (hoister->scheduler->flow->blocks[id].loop != NO_BLOCK)
            note_definitions(hoister, instruction, to);
        if (to != id && instruction->opcode != MACHINE_DELETED)
            move_instruction(hoister->scheduler, instruction, to);
        else if (instruction->properties & (PROPERTY_SETS_FLAGS | PROPERTY_CALLS))
            setter = instruction;
        hoister->call_count += !!(instruction->properties & PROPERTY_CALLS);
    }
    for_each_edge (edge, block)
        for (uint32_t i = 0; i < blocks[edge->target].parameter_count; i++)
            replace(hoister, &edge->arguments[i]);
}

static void append_arrivals(MachineFunction *machine, MachineBlock *block, const Moved *arrivals) {
    for (uint32_t i = 0; i + 1 < block->instruction_count; i++)
        machine_keep(machine, &block->instructions[i]);
    uint32_t first = machine->emitted.count;
    for (; arrivals; arrivals = arrivals->next)
        machine_keep(machine, &arrivals->instruction);
    for (uint32_t last = machine->emitted.count - 1; first < last; first++, last--)
        SWAP(machine->emitted.items[first], machine->emitted.items[last]);
    machine_keep(machine, block_terminator(block));
    machine_take_emitted(machine, block);
}

void hoist_instructions(Scheduler *scheduler) {
    MachineFunction *machine = scheduler->machine;
    uint32_t table_size =
        (uint32_t)round_up_to_power_of_two(MIN(machine->classes.count / 2 + 16, 4096));
    Hoister hoister = {.scheduler = scheduler,
                       .replacements = arena_indices(machine->arena, machine->classes.count),
                       .definitions = arena_zeroed(machine->arena, BlockId, machine->classes.count),
                       .known = arena_zeroed(machine->arena, Known, table_size),
                       .known_mask = table_size - 1};
    for (uint32_t position = 0; position < scheduler->flow->order_count; position++)
        hoist_block(&hoister, scheduler->flow->order[position]);
    for (BlockId id = 0; id < machine->blocks.count; id++)
        if (scheduler->arrivals[id])
            append_arrivals(machine, &machine->blocks.items[id], scheduler->arrivals[id]);
}
