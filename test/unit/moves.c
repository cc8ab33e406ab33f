// Parallel moves. Each test runs the emitted moves on a model of the registers and slots, and
// compares the outcome with reading every source at once.
#include "regalloc/moves.h"

#include "toy_target.h"

// The slots A to D hold one word each, and E and F hold two. The mover may add more.
enum { A = FIRST_SLOT_PLACE, B, C, D, E, F, FIRST_SPARE_PLACE };
enum { MOST_SLOTS = 32, ROUNDS = 5000, CONSTANT = 777 };
enum { BEFORE = 1, AFTER = 2 }; // the points on either side of the moves

// The units, then two words for each slot.
typedef struct State {
    uint32_t words[TOY_UNIT_COUNT + 2 * MOST_SLOTS];
} State;

static Allocator allocator;
static Mover mover;

// Value n is of class n. Each is a constant, in case a test has it rematerialised.
static void start(void) {
    MachineFunction *machine = toy_function();
    allocator = (Allocator){.machine = machine,
                            .arena = &arena,
                            .tables = machine->tables,
                            .unit_count = TOY_UNIT_COUNT,
                            .values = arena_zeroed(&arena, Value, TOY_CLASS_COUNT),
                            .occupied = arena_zeroed(&arena, uint64_t, TOY_UNIT_COUNT)};
    mover = (Mover){.allocator = &allocator, .after = AFTER};
    MachineBlock definition = {0};
    machine_emit(machine, TOY_CONSTANT, operand_none(), operand_immediate(CONSTANT));
    machine_take_emitted(machine, &definition);
    for (unsigned class_id = 0; class_id < TOY_CLASS_COUNT; class_id++)
        allocator.values[machine_new_register(machine, (ClassId)class_id).index].rematerializer =
            definition.instructions;
    for (Place place = A; place <= F; place++)
        new_spill_slot(machine, place < E ? GENERAL : DOUBLE);
}

TestSuite(moves, .init = start, .fini = free_arena);

static uint32_t size_of(Place place) {
    return is_slot(place) ? (uint32_t)allocator.machine->frame.slots.items[place - A].size
                          : toy_registers[place].unit_count * 4U;
}

static uint32_t *words_at(State *state, Place place) {
    cr_assert_lt(place, A + MOST_SLOTS);
    return &state->words[is_slot(place) ? TOY_UNIT_COUNT + 2 * (place - A)
                                        : toy_registers[place].units[0]];
}

static void occupy(Place place, uint64_t points) {
    if (!is_slot(place))
        for_each_unit (unit, toy_registers[place].unit_set)
            allocator.occupied[unit] |= points;
}

// Gives the register a value that has nothing to do with the moves, and must survive them.
static void keep_live(Register reg) {
    occupy(reg, point_bit(BEFORE) | point_bit(AFTER));
}

static void add(ClassId class_id, Place to, Place from) {
    array_push(&arena, &mover.moves, move_of(class_id, to, from));
    occupy(from, point_bit(BEFORE));
    occupy(to, point_bit(AFTER));
}

static Place place_named(const MachineOperand *operand) {
    return operand->index + (operand->kind == OPERAND_SLOT ? FIRST_SLOT_PLACE : 0);
}

static void execute(State *state, const MachineInstruction *instruction) {
    Place to = place_named(&instruction->operands[0]);
    if (instruction->opcode == TOY_CONSTANT) {
        cr_assert_not(is_slot(to), "a constant is made in a slot");
        *words_at(state, to) = CONSTANT;
        return;
    }
    Place from = place_named(&instruction->operands[1]);
    uint32_t size = (uint32_t)instruction->operands[2].value;
    cr_assert_not(is_slot(to) && is_slot(from), "a move goes from memory to memory");
    cr_assert(size_of(to) >= size && size_of(from) >= size, "a move is larger than its place");
    memmove(words_at(state, to), words_at(state, from), size);
}

// Emits the moves and checks them: each destination gets what its source had, and nothing else that
// matters changes. Returns how many instructions that took.
static uint32_t emit_and_check(void) {
    State actual;
    for (uint32_t i = 0; i < COUNT_OF(actual.words); i++)
        actual.words[i] = i;
    State expected = actual;
    array_for_each (move, &mover.moves) {
        if (move->from == NOWHERE)
            *words_at(&expected, move->to) = CONSTANT;
        else
            memcpy(words_at(&expected, move->to), words_at(&actual, move->from), size_of(move->to));
    }
    emit_moves(&mover);
    array_for_each (instruction, &allocator.machine->emitted)
        execute(&actual, instruction);
    for (unsigned unit = 0; unit < TOY_UNIT_COUNT; unit++)
        if ((allocator.occupied[unit] & point_bit(AFTER)) ||
            units_contain(allocator.preserved, unit))
            cr_assert_eq(actual.words[unit], expected.words[unit], "unit %u is wrong", unit);
    for (Place place = A; place <= F; place++)
        cr_assert_arr_eq(words_at(&actual, place), words_at(&expected, place), size_of(place),
                         "slot %u is wrong", place - A);
    return allocator.machine->emitted.count;
}

static uint32_t spare_slot_count(void) {
    return allocator.machine->frame.slots.count - (FIRST_SPARE_PLACE - A);
}

Test(moves, a_chain_needs_no_temporary) {
    add(GENERAL, R1, R0);
    add(GENERAL, R2, R1);
    add(GENERAL, R3, R2);
    cr_assert_eq(emit_and_check(), 3);
}

Test(moves, a_cycle_goes_through_a_free_register) {
    add(GENERAL, R0, R1);
    add(GENERAL, R1, R2);
    add(GENERAL, R2, R0);
    cr_assert_eq(emit_and_check(), 4);
    cr_assert_eq(spare_slot_count(), 0);
}

Test(moves, with_no_free_register_two_cycles_share_one_slot) {
    add(GENERAL, R0, R1);
    add(GENERAL, R1, R0);
    add(GENERAL, R2, R3);
    add(GENERAL, R3, R2);
    cr_assert_eq(emit_and_check(), 6);
    cr_assert_eq(spare_slot_count(), 1);
}

Test(moves, an_unsaved_callee_saved_register_is_not_free) {
    allocator.preserved = units_union(toy_registers[R2].unit_set, toy_registers[R3].unit_set);
    add(GENERAL, R0, R1);
    add(GENERAL, R1, R0);
    cr_assert_eq(emit_and_check(), 3);
    cr_assert_eq(spare_slot_count(), 1);
}

Test(moves, a_move_between_slots_goes_through_a_register) {
    add(GENERAL, A, B);
    cr_assert_eq(emit_and_check(), 2);
}

Test(moves, slots_swap_with_every_register_in_use) {
    for (unsigned reg = R0; reg <= R3; reg++)
        keep_live(reg);
    add(GENERAL, A, B);
    add(GENERAL, B, A);
    emit_and_check();
    cr_assert_eq(spare_slot_count(), 2); // for the cycle, and for the borrowed register
}

Test(moves, a_double_trades_places_with_two_singles) {
    add(DOUBLE, D0, D1);
    add(SINGLE, S2, S1);
    add(SINGLE, S3, S0);
    cr_assert_leq(emit_and_check(), 5); // at worst, both singles go through temporaries
}

Test(moves, borrowing_a_single_saves_the_double_around_it) {
    keep_live(D0);
    keep_live(D1);
    add(SINGLE, A, B);
    cr_assert_eq(emit_and_check(), 4);
    cr_assert(operand_is_register(&allocator.machine->emitted.items[0].operands[1], D0));
}

Test(moves, a_constant_is_made_after_its_register_is_read) {
    add(GENERAL, R0, NOWHERE);
    add(GENERAL, R1, R0);
    cr_assert_eq(emit_and_check(), 2);
}

// The constant must be made in a single, and the borrowed one must not be part of the destination.
Test(moves, a_borrowed_register_is_not_the_destination) {
    keep_live(D1);
    add(SINGLE, D0, NOWHERE);
    cr_assert_eq(emit_and_check(), 4);
}

static Place random_source(ClassId class_id) {
    const RegisterClass *class = &toy_classes[class_id];
    if (random_below(3))
        return class->order[random_below(class->register_count)];
    return class_id == DOUBLE ? E + random_below(2)
           : random_below(5)  ? A + random_below(4)
                              : NOWHERE;
}

// Makes the place the destination of a move, or gives it a value to keep, or leaves it free.
static void use_at_random(ClassId class_id, Place place) {
    Place from = random_source(class_id);
    if (from != place && random_below(4))
        add(class_id, place, from);
    else if (!is_slot(place) && random_below(2))
        keep_live((Register)place);
}

Test(moves, any_set_of_moves_has_its_parallel_meaning) {
    for (unsigned round = 0; round < ROUNDS; round++) {
        arena_reset(&arena);
        start();
        for (Place place = R0; place <= R3; place++)
            use_at_random(GENERAL, place);
        for (unsigned pair = 0; pair < 2; pair++) {
            if (random_below(2)) {
                use_at_random(DOUBLE, D0 + pair);
            } else {
                use_at_random(SINGLE, S0 + 2 * pair);
                use_at_random(SINGLE, S1 + 2 * pair);
            }
        }
        for (Place place = A; place <= F; place++)
            use_at_random(place >= E ? DOUBLE : random_below(2) ? SINGLE : GENERAL, place);
        emit_and_check();
    }
}
