// The splitter. A test draws a bundle, with a letter for each step and a space between blocks, and
// compares the pieces with another drawing.
//
//     d  the value is defined        -  it is live
//     u  it is used in a register    #  it is live, and every register is taken
//
// In the second drawing, the pieces are lettered from `a` in the order in which they start, and a
// dot is a step at which the value is left in its slot. A capital letter is a piece that serves one
// instruction and cannot be evicted.
#include <math.h>

#include "regalloc/allocator.h"

#include "toy_target.h"

enum { MOST_BLOCKS = 8, MOST_STEPS = 128, WORD_COUNT = 2 * MOST_STEPS / 64 + 1, ROUNDS = 2000 };

static MachineFunction *machine;
static Allocator allocator;
static Web web;

static void start(void) {
    machine = toy_function();
    web = (Web){.whole.web = &web, .class_id = GENERAL, .slot = NO_SLOT};
    allocator =
        (Allocator){.machine = machine,
                    .arena = &arena,
                    .tables = machine->tables,
                    .flow = &machine->flow,
                    .entry_steps = arena_new(&arena, Step, MOST_BLOCKS),
                    .exit_steps = arena_new(&arena, Step, MOST_BLOCKS),
                    .step_blocks = arena_new(&arena, BlockId, MOST_STEPS),
                    .word_count = WORD_COUNT,
                    .unit_count = TOY_UNIT_COUNT,
                    .occupied = arena_zeroed(&arena, uint64_t, (size_t)WORD_COUNT * TOY_UNIT_COUNT),
                    .calls = arena_zeroed(&arena, uint64_t, WORD_COUNT)};
}

TestSuite(split, .init = start, .fini = free_arena);

// ---- The flow graph ----

static void add_return(void) {
    machine_add_block(machine, 0);
}

static void add_jump(BlockId target) {
    BlockId id = machine_add_block(machine, 1);
    machine->blocks.items[id].edges[0] = (MachineEdge){.target = target, .probability = 1};
}

static void add_branch(BlockId taken, float probability, BlockId other) {
    BlockId id = machine_add_block(machine, 2);
    MachineEdge *edges = machine->blocks.items[id].edges;
    edges[0] = (MachineEdge){.target = taken, .probability = probability};
    edges[1] = (MachineEdge){.target = other, .probability = 1 - probability};
}

// The graph of the example in regalloc/split.c: a loop of blocks 1 to 3, which may skip block 2.
static void add_loop(float chance_of_block_2) {
    add_jump(1);
    add_branch(2, chance_of_block_2, 3);
    add_jump(3);
    add_branch(4, 0.02F, 1);
    add_return();
}

static void find_frequencies(void) {
    float probabilities[2 * MOST_BLOCKS], *next = probabilities;
    array_for_each (block, &machine->blocks)
        for_each_edge (edge, block)
            *next++ = edge->probability;
    machine->flow = machine_find_dominators(machine);
    flow_find_loops(&machine->flow, &arena);
    flow_find_frequencies(&machine->flow, probabilities, &arena);
    for (BlockId id = 0; id < machine->blocks.count; id++)
        machine->blocks.items[id].frequency = machine->flow.blocks[id].frequency;
}

// ---- Drawings ----

static void add_step(BlockId id, char letter) {
    Step step = allocator.exit_steps[id] = allocator.step_count++;
    allocator.step_blocks[step] = id;
    Point first = letter == 'd' ? result_point(step) : use_point(step);
    uint64_t points = point_bit(first) | point_bit(result_point(step));
    range_append(&arena, &web.whole.range, first / 64, points);
    if (letter == 'd' || letter == 'u')
        array_push(&arena, &web.whole.uses,
                   (Use){first, frequency_at(&allocator, first), NO_VREG, NO_REGISTER, USE_REGISTER,
                         letter == 'd'});
    for (unsigned unit = 0; letter == '#' && unit < TOY_UNIT_COUNT; unit++)
        allocator.occupied[first / 64 * TOY_UNIT_COUNT + unit] |= points;
}

static void read_drawing(const char *drawing) {
    find_frequencies();
    BlockId id = 0;
    for (allocator.entry_steps[0] = 0; *drawing; drawing++) {
        if (*drawing == ' ')
            allocator.entry_steps[++id] = allocator.step_count;
        else
            add_step(id, *drawing);
    }
    cr_assert_eq(id + 1, machine->blocks.count);
}

// The piece that waits for a register at the point, or NULL. There must not be two.
static const Bundle *piece_at(Point point) {
    const Bundle *found = NULL;
    array_for_each (piece, &allocator.waiting) {
        if (range_contains(&(*piece)->range, point)) {
            cr_assert_null(found, "two pieces have point %u", point);
            found = *piece;
        }
    }
    return found;
}

static char letter_of(const Bundle *piece) {
    int earlier = 0;
    array_for_each (other, &allocator.waiting)
        earlier += range_first(&(*other)->range) < range_first(&piece->range);
    return (char)((piece->weight == INFINITY ? 'A' : 'a') + earlier);
}

static void check_split(const char *drawing, const char *expected) {
    read_drawing(drawing);
    split_bundle(&allocator, &web.whole);
    char actual[MOST_STEPS + MOST_BLOCKS] = {0}, *next = actual;
    for (Step step = 0; step < allocator.step_count; step++) {
        if (step && step == allocator.entry_steps[allocator.step_blocks[step]])
            *next++ = ' ';
        const Bundle *piece = piece_at(use_point(step));
        piece = piece ? piece : piece_at(result_point(step));
        *next++ = (char)(piece ? letter_of(piece) : '.');
    }
    cr_assert_str_eq(actual, expected);
}

// ---- Tests ----

Test(split, a_conflict_parts_the_uses_in_a_block) {
    add_return();
    check_split("duuu--#--uuuu", "aaaa.....bbbb");
}

Test(split, a_loop_gives_up_the_register_only_on_its_rare_path) {
    add_loop(0.01F);
    check_split("d- -u- -#- --- -u", "aa aaa ... aaa aa");
}

// No register saves much, so the loop becomes a piece that is heavy enough to evict another.
Test(split, a_frequent_conflict_leads_to_compaction) {
    add_loop(0.99F);
    check_split("d- -u- -#- --- -u", "A. bbb bbb bbb .C");
}

// Block 3 would nearly always have to reload the value, so it is reloaded at its use instead.
Test(split, after_compaction_a_frequent_conflict_keeps_the_value_in_memory) {
    add_loop(0.99F);
    web.whole.is_compacted = true;
    check_split("d- -u- -#- --- -u", "A. .B. ... ... .C");
}

Test(split, a_conflict_outside_a_loop_leaves_the_loop_whole) {
    add_loop(0.5F);
    check_split("d#- -u- --- --- -#u", "... aaa aaa aaa ...");
    cr_assert_eq(allocator.deferred.count, 1); // the rest, for which another register may be free
    cr_assert_eq(allocator.deferred.items[0]->uses.count, 2);
}

Test(split, a_landing_pad_receives_the_value_in_memory) {
    static const LandingPad pad;
    add_branch(1, 0.5F, 2);
    add_return();
    add_return();
    machine->blocks.items[2].landing_pad = &pad;
    check_split("duu- -uu -uu", "aaaa aaa .bb");
}

// Against any register, all the uses would be alone. Compaction ignores who has the registers.
Test(split, compaction_keeps_nearby_uses_together) {
    add_return();
    check_split("d#u##############################u#u", "aaa..............................bbb");
}

Test(split, a_bundle_that_has_been_split_too_often_is_spilled) {
    add_return();
    web.whole.split_count = UINT8_MAX - 1;
    check_split("du-#-uu", "AB...CD");
}

// ---- What holds of any split ----

static void add_random_function(char *drawing) {
    BlockId count = 2 + random_below(MOST_BLOCKS - 1);
    *drawing++ = 'd';
    for (BlockId id = 0; id < count; id++) {
        for (uint32_t left = 1 + random_below(12); left; left--)
            *drawing++ = "--------uu#"[random_below(11)];
        *drawing++ = id + 1 < count ? ' ' : '\0';
        float probability = (float)(1 + random_below(9)) / 10;
        if (id + 1 < count)
            add_branch(id + 1, probability, 1 + random_below(count - 1));
        else
            add_return();
    }
}

static bool has_conflict(const Bundle *piece) {
    array_for_each (chunk, &piece->range)
        if (register_points(&allocator, allocator.occupied, chunk->word, R0) & chunk->mask)
            return true;
    return false;
}

// Splits again whatever is deferred or still does not fit, as assign.c would.
static void split_until_all_fit(void) {
    Bundles fitting = {0};
    split_bundle(&allocator, &web.whole);
    for (unsigned splits = 0; allocator.waiting.count || allocator.deferred.count; splits++) {
        cr_assert_lt(splits, 10 * MOST_STEPS, "splitting does not end");
        if (allocator.waiting.count == 0) {
            split_bundle(&allocator, array_pop(&allocator.deferred));
            continue;
        }
        Bundle *piece = array_pop(&allocator.waiting);
        if (has_conflict(piece))
            split_bundle(&allocator, piece);
        else
            array_push(&arena, &fitting, piece);
    }
    allocator.waiting = fitting;
}

Test(split, in_the_end_every_use_is_in_one_piece_that_fits) {
    for (unsigned round = 0; round < ROUNDS; round++) {
        char drawing[MOST_STEPS + MOST_BLOCKS];
        arena_reset(&arena);
        start();
        add_random_function(drawing);
        read_drawing(drawing);
        split_until_all_fit();
        for (Point point = 0; point < use_point(allocator.step_count); point++)
            cr_assert(!piece_at(point) || range_contains(&web.whole.range, point), "%s", drawing);
        array_for_each (use, &web.whole.uses)
            cr_assert_not_null(piece_at(use->point), "%s: point %u", drawing, use->point);
    }
}
