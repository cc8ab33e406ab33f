// Common subexpression elimination (CSE) and loop-invariant code motion (LICM), in one walk.
//
// The blocks are visited with each after its dominators, so when an instruction is reached it is
// available where its operands are defined. A pure instruction moves out of the loops that define
// none of them. It is then looked up in a hash table of the instructions so far, and if an equal
// one dominates the place where it ends up, that one's results serve for both. So a constant that
// two loops need is hoisted from each, and computed once.
//
// A hoisted value is live throughout its loop, so a loop has only so many *seats* for such values.
// Once they are taken, another would only be spilled, and is better computed where it is used.
//
// The table remembers the latest of each set of equal instructions, and nothing else displaces one.
// So the hash affects only the time taken. The code cannot depend on how a target numbers its
// opcodes, or on where a symbol lies in memory.
#include "machine/debug_values.h"
#include "machine/funclets.h"
#include "schedule/motion.h"

// An instruction stays in a loop if it runs in a smaller share of the iterations than this.
static const float LEAST_SHARE = 1.0F / 8;
enum { MOST_LOOPS_LEFT = 4 };
// A loop has seats for values in three quarters of a class's registers, and its own values need the
// rest. A value that can be rematerialised takes only one seat: the allocator undoes its hoisting
// at no cost, and knows better which values deserve the registers.
enum { SEATS_FOR_A_REGISTER = 3, SEATS_OF_A_VALUE = 4 };

// An instruction whose results a later, equal one may use.
typedef struct Available {
    struct Available *next; // in its bucket
    const MachineOperand *operands;
    uint32_t hash;
    MachineOpcode opcode;
    BlockId block;
    uint32_t calls_before; // in the whole walk
} Available;

typedef struct Hoister {
    CodeMotion *motion;
    VReg *replacements;   // for each register, an equal one or NO_VREG
    BlockId *definitions; // for each register; the entry stands for any block that is in no loop
    Available **buckets;  // a hash table, with chaining
    uint32_t bucket_mask;
    uint32_t call_count;
    uint32_t *seats_taken; // for each loop, by its header, and each class; NULL until one is taken
    bool *is_seated;       // for each register: it was hoisted, and no hoisted user has its seat
} Hoister;

static void replace(const Hoister *hoister, VReg *reg) {
    if (hoister->replacements[*reg] != NO_VREG)
        *reg = hoister->replacements[*reg];
}

static uint32_t hash_instruction(const MachineInstruction *instruction) {
    uint64_t hash = instruction->opcode;
    for_each_operand (operand, instruction)
        if (!(operand->role & ROLE_DEFINES))
            hash = hash_word(hash, (uint64_t)operand->value + ((uint64_t)operand->index << 20));
    return (uint32_t)(hash_word(hash, 0) >> 32);
}

static bool same_inputs(const MachineInstruction *instruction, const MachineOperand *others) {
    for_each_operand (operand, instruction) {
        if (!(operand->role & ROLE_DEFINES) && !operands_equal(operand, others))
            return false;
        others++;
    }
    return true;
}

// The entry of the instruction that is equal to this one, or NULL if the bucket has none.
static Available *find_equal(Available *bucket, const MachineInstruction *instruction,
                             uint32_t hash) {
    for (Available *entry = bucket; entry; entry = entry->next)
        if (entry->hash == hash && entry->opcode == instruction->opcode &&
            same_inputs(instruction, entry->operands))
            return entry;
    return NULL;
}

// Deletes the instruction, and has its users read the results in `others` instead. False, with no
// change, if the two differ in a register class.
static bool share_results(Hoister *hoister, MachineInstruction *instruction,
                          const MachineOperand *others) {
    const ClassId *classes = hoister->motion->machine->classes.items;
    uint32_t count = 0;
    for (; count < instruction->operand_count && (instruction->operands[count].role & ROLE_DEFINES);
         count++)
        if (classes[instruction->operands[count].index] != classes[others[count].index])
            return false;
    while (count--) {
        VReg removed = instruction->operands[count].index;
        hoister->replacements[removed] = others[count].index;
        if (UNLIKELY(hoister->motion->machine->debug_tracker))
            track_replacement(hoister->motion->machine, removed, others[count].index);
    }
    machine_delete(instruction);
    return true;
}

static bool is_invariant(const Hoister *hoister, const MachineInstruction *instruction,
                         BlockId loop) {
    for_each_operand (operand, instruction)
        if (operand->kind == OPERAND_VIRTUAL && !(operand->role & ROLE_DEFINES) &&
            flow_loop_contains(hoister->motion->flow, loop, hoister->definitions[operand->index]))
            return false;
    return true;
}

// Whether the instruction can go just before the block's terminator.
static bool can_receive(const MachineBlock *block, const MachineInstruction *instruction) {
    return (block->edge_count < 2 || block->edges[1].kind == EDGE_ORDINARY) &&
           !block_is_dispatch(block) &&
           !((instruction->properties & PROPERTY_SETS_FLAGS) &&
             (block_terminator(block)->properties & PROPERTY_READS_FLAGS));
}

static bool is_better_place(const Hoister *hoister, const MachineInstruction *instruction,
                            BlockId block, BlockId best) {
    const FlowBlock *blocks = hoister->motion->flow->blocks;
    return blocks[block].frequency < blocks[best].frequency &&
           can_receive(&hoister->motion->machine->blocks.items[block], instruction);
}

// LICM: the least frequent block, of those that lead into the loops in which the instruction is
// invariant.
static BlockId choose_block(const Hoister *hoister, const MachineInstruction *instruction,
                            BlockId here) {
    const FlowBlock *blocks = hoister->motion->flow->blocks;
    BlockId best = here;
    for (int left = 0; left < MOST_LOOPS_LEFT && blocks[here].loop != NO_BLOCK; left++) {
        BlockId loop = blocks[here].loop;
        if (blocks[here].frequency < blocks[loop].frequency * LEAST_SHARE ||
            !is_invariant(hoister, instruction, loop))
            break;
        here = blocks[loop].dominator;
        if (is_better_place(hoister, instruction, here, best))
            best = here;
    }
    return best;
}

// Whether the instruction reads a hoisted value whose seat it can have. That value is usually a
// step towards this one, as in an address made in two halves, and so is no longer live in the loop.
static bool inherit_seat(Hoister *hoister, const MachineInstruction *instruction) {
    for_each_operand (operand, instruction) {
        if (operand->kind == OPERAND_VIRTUAL && !(operand->role & ROLE_DEFINES) &&
            hoister->is_seated[operand->index]) {
            hoister->is_seated[operand->index] = false;
            return true;
        }
    }
    return false;
}

// Takes a seat in each loop on the way from `here` to `goal`, which choose_block gave, until one
// has none left. Returns how far the instruction can then go.
static BlockId take_seats(Hoister *hoister, const MachineInstruction *instruction, BlockId here,
                          BlockId goal) {
    const MachineFunction *machine = hoister->motion->machine;
    const FlowBlock *blocks = hoister->motion->flow->blocks;
    size_t class_count = machine->tables->class_count;
    if (!hoister->seats_taken) {
        hoister->seats_taken =
            arena_zeroed(machine->arena, uint32_t, machine->blocks.count * class_count);
        hoister->is_seated = arena_zeroed(machine->arena, bool, machine->classes.count);
    }
    ClassId class_id = machine->classes.items[instruction->operands[0].index];
    uint32_t seats = machine->tables->classes[class_id].register_count * SEATS_FOR_A_REGISTER;
    if (inherit_seat(hoister, instruction))
        return goal;
    BlockId best = here;
    while (here != goal) {
        uint32_t *taken = &hoister->seats_taken[blocks[here].loop * class_count + class_id];
        if (*taken >= seats)
            break;
        *taken += instruction->properties & PROPERTY_REMATERIALIZABLE ? 1 : SEATS_OF_A_VALUE;
        here = blocks[blocks[here].loop].dominator;
        if (is_better_place(hoister, instruction, here, best))
            best = here;
    }
    return best;
}

// A cheap instruction is not worth a register that lasts beyond a block or a call.
static bool can_share(const Hoister *hoister, const Available *available,
                      const MachineInstruction *instruction, BlockId block, bool is_hoisted) {
    const CodeMotion *motion = hoister->motion;
    if (available->block == block)
        return is_hoisted || !(instruction->properties & PROPERTY_CHEAP) ||
               available->calls_before == hoister->call_count;
    const MachineBlock *above = &motion->machine->blocks.items[available->block];
    if (above->edge_count > 1 && above->edges[1].kind != EDGE_ORDINARY)
        return false;
    return flow_dominates(motion->flow, available->block, block) &&
           (is_hoisted || !(instruction->properties & PROPERTY_CHEAP));
}

// Chooses the block of a pure instruction, and then either deletes it in favour of an equal one or
// enters it in the table. Returns the block that defines its results.
static BlockId place_instruction(Hoister *hoister, MachineInstruction *instruction, BlockId here,
                                 bool can_move) {
    BlockId to = can_move ? choose_block(hoister, instruction, here) : here;
    uint32_t hash = hash_instruction(instruction);
    Available **bucket = &hoister->buckets[hash & hoister->bucket_mask];
    Available *available = find_equal(*bucket, instruction, hash);
    if (to != here && !(available && can_share(hoister, available, instruction, to, true))) {
        to = take_seats(hoister, instruction, here, to);
        hoister->is_seated[instruction->operands[0].index] = to != here;
    }
    if (!available) {
        available = arena_new(hoister->motion->machine->arena, Available, 1);
        *available = (Available){.next = *bucket, .hash = hash, .opcode = instruction->opcode};
        *bucket = available;
    } else if (can_move && can_share(hoister, available, instruction, to, to != here) &&
               share_results(hoister, instruction, available->operands)) {
        return to;
    }
    available->operands = instruction->operands;
    available->block = to;
    available->calls_before = hoister->call_count;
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
        follows_stack_pointer(hoister->motion->machine, instruction))
        return false;
    // The allocator will rematerialise such a value right where it is wanted.
    return !((instruction->properties & PROPERTY_REMATERIALIZABLE) &&
             hoister->motion->is_copied[instruction->operands[0].index]);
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

// Takes each instruction of the block through CSE and LICM, once its operands have been renamed to
// the registers that survive.
//
// A compare is also dropped if the last instruction to set the flags was the same one. Only an
// instruction that stays in the block is remembered as that setter, so the flags are really there.
static void hoist_block(Hoister *hoister, BlockId id) {
    MachineBlock *blocks = hoister->motion->machine->blocks.items, *block = &blocks[id];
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
        if (hoister->motion->flow->blocks[id].loop != NO_BLOCK)
            note_definitions(hoister, instruction, to);
        if (to != id && instruction->opcode != MACHINE_DELETED)
            move_instruction(hoister->motion, instruction, to);
        else if (instruction->properties & (PROPERTY_SETS_FLAGS | PROPERTY_CALLS))
            setter = instruction;
        hoister->call_count += !!(instruction->properties & PROPERTY_CALLS);
    }
    for_each_edge (edge, block)
        for (uint32_t i = 0; i < blocks[edge->target].parameter_count; i++)
            replace(hoister, &edge->arguments[i]);
}

// Puts the instructions that were hoisted to the block before its terminator, in the order in which
// they were met.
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

void run_cse_and_licm(CodeMotion *motion) {
    MachineFunction *machine = motion->machine;
    uint32_t table_size = (uint32_t)round_up_to_power_of_two(machine->classes.count / 2 + 16);
    Hoister hoister = {.motion = motion,
                       .replacements = arena_indices(machine->arena, machine->classes.count),
                       .definitions = arena_zeroed(machine->arena, BlockId, machine->classes.count),
                       .buckets = arena_zeroed(machine->arena, Available *, table_size),
                       .bucket_mask = table_size - 1};
    for (uint32_t position = 0; position < motion->flow->order_count; position++)
        hoist_block(&hoister, motion->flow->order[position]);
    for (BlockId id = 0; id < machine->blocks.count; id++)
        if (motion->arrivals[id])
            append_arrivals(machine, &machine->blocks.items[id], motion->arrivals[id]);
}
