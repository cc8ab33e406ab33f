// Branch relaxation. Each test assembles the relaxed code, as far as giving it addresses, and
// checks that every branch reaches its target and still leads where it did.
#include "layout/layout.h"

#include "toy_target.h"

enum { MOST_BLOCKS = 12, ROUNDS = 2000 };
enum { REACH = TOY_REACH / TOY_SIZE }; // in instructions

static MachineFunction *machine;

static void start(void) {
    machine = toy_function();
}

TestSuite(relax, .init = start, .fini = free_arena);

// Adds a block of no-ops. Unless `target` is NO_BLOCK, a branch to that block follows them, which
// is taken if the flag is 1.
static MachineBlock *add_block(unsigned nop_count, BlockId target) {
    BlockId id = machine_add_block(machine, target != NO_BLOCK);
    MachineBlock *block = &machine->blocks.items[id];
    while (nop_count--)
        machine_emit_bare(machine, TOY_NOP);
    if (target != NO_BLOCK) {
        block->edges[0].target = target;
        machine_emit(machine, TOY_BRANCH, operand_immediate(1), operand_edge(0));
    }
    machine_take_emitted(machine, block);
    array_push(&arena, &machine->layout, id);
    return block;
}

// Checks the branch at the end of a block, given the addresses of the block's end and of its
// target. Returns whether it was lengthened.
static bool check_branch(const MachineBlock *block, int64_t end, int64_t target) {
    const MachineInstruction *last = block_terminator(block);
    if (last->opcode == TOY_BRANCH) {
        int64_t distance = target - (end - TOY_SIZE);
        cr_assert(distance >= -TOY_REACH && distance <= TOY_REACH, "a branch spans %d bytes",
                  (int)distance);
        cr_assert(last->operands[0].value == 1 && last->operands[1].kind == OPERAND_EDGE);
        return false;
    }
    const MachineInstruction *skip = last - 2, *jump = last - 1;
    cr_assert(skip->opcode == TOY_BRANCH && jump->opcode == TOY_JUMP &&
              last->opcode == MACHINE_LABEL);
    cr_assert_eq(skip->operands[0].value, 0, "the branch is not inverted");
    cr_assert_eq(skip->operands[1].symbol, last->operands[0].symbol);
    cr_assert(jump->operands[0].kind == OPERAND_EDGE && jump->operands[0].index == 0);
    return true;
}

// Returns a bit for each block whose branch was lengthened.
static unsigned relax_and_check(void) {
    relax_branches(machine);
    int64_t starts[MOST_BLOCKS], ends[MOST_BLOCKS];
    uint64_t address = 0;
    for (BlockId id = 0; id < machine->blocks.count; id++) {
        const MachineBlock *block = &machine->blocks.items[id];
        address = align_up(address, UINT64_C(1) << block->alignment_log2);
        starts[id] = (int64_t)address;
        for_each_instruction (instruction, block)
            address += machine_info(machine, instruction)->size;
        ends[id] = (int64_t)address;
    }
    unsigned lengthened = 0;
    for (BlockId id = 0; id < machine->blocks.count; id++) {
        const MachineBlock *block = &machine->blocks.items[id];
        if (block->edge_count && check_branch(block, ends[id], starts[block->edges[0].target]))
            lengthened |= 1U << id;
    }
    return lengthened;
}

// Whether a branch is lengthened whose target is this many instructions after or before it.
static bool is_lengthened(int distance) {
    start();
    if (distance > 0) {
        add_block(0, 2);
        add_block((unsigned)distance - 1, NO_BLOCK);
    } else {
        add_block((unsigned)-distance, 0);
    }
    add_block(2 * REACH, NO_BLOCK); // so that the function as a whole is too long to be passed over
    return relax_and_check();
}

// A branch at the very edge of its reach may be lengthened or not, since the pass counts the bytes
// of the branch itself, and of the jump that it might gain.
Test(relax, only_branches_near_the_edge_of_their_reach_are_in_doubt) {
    for (int distance = -2 * REACH; distance <= 2 * REACH; distance++) {
        bool lengthened = is_lengthened(distance);
        if (distance < -REACH || distance > REACH)
            cr_assert(lengthened, "distance %d", distance);
        else if (distance >= 2 - REACH && distance < REACH)
            cr_assert_not(lengthened, "distance %d", distance);
    }
}

// The first branch would be one instruction inside its reach, if the two that it spans stayed
// short.
Test(relax, lengthening_some_branches_pushes_another_out_of_reach) {
    add_block(0, 3);
    add_block(0, 4);
    add_block(REACH - 4, 5);
    add_block(2 * REACH, NO_BLOCK);
    add_block(1, NO_BLOCK);
    add_block(1, NO_BLOCK);
    cr_assert_eq(relax_and_check(), 1 | 2 | 4);
}

Test(relax, padding_for_alignment_counts) {
    add_block(1, 2);
    add_block(REACH - 3, NO_BLOCK);
    add_block(1, NO_BLOCK)->alignment_log2 = 7;
    cr_assert_eq(relax_and_check(), 1);
}

Test(relax, every_branch_reaches_in_any_function) {
    unsigned changed = 0;
    for (unsigned round = 0; round < ROUNDS; round++) {
        arena_reset(&arena);
        start();
        for (BlockId id = 0; id < MOST_BLOCKS; id++) {
            unsigned nop_count = random_below(4);
            MachineBlock *block = add_block(nop_count, random_below(MOST_BLOCKS));
            block->alignment_log2 = random_below(8) ? 0 : 4;
        }
        changed += relax_and_check() != 0;
    }
    cr_assert_gt(changed, ROUNDS / 2);
}
