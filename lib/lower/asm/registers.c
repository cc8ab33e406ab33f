// Sharing out the registers among the operands of one piece of inline assembly.
//
// The allocator chooses from whole classes. What it cannot express is settled here: a pair of
// registers, one of a few, a special place, a place in a stack of registers. If the rest would
// need more registers than the clobbers leave, addresses are folded into address modes, and then
// operands that may be in memory go there.
#include "lower/asm/registers.h"
#include "lower/helpers/segments.h"
#include "machine/hardening.h"
#include "target/subtarget.h"

enum {
    LONGEST_SUM = 8,   // of constants in an address
    LONGEST_GAP = 256, // in nodes, between two loads of one variable
    OFFSET_BITS = 25,  // more could take a symbol or a slot out of reach
};

static bool is_tied_input(const AsmOperand *operand) {
    return operand->direction == ASM_INPUT && operand->tied_to != NOT_TIED;
}

static Text spelling_of(const AsmPlan *plan, const AsmOperand *operand) {
    return plan->values.items[operand - plan->statement->operands.items].spelling;
}

static void copy_to_tied_input(const AsmStatement *statement, const AsmOperand *operand) {
    if (operand->direction == ASM_OUTPUT && operand->tied_to != NOT_TIED) {
        AsmOperand *input = &statement->operands.items[operand->tied_to];
        input->constraint = operand->constraint;
        input->part_count = operand->part_count;
    }
}

// ---- Particular registers ----

// What is spoken for as the assembly starts, and as it ends.
typedef struct Taken {
    UnitSet units[2];  // by AsmDirection
    uint32_t specials; // a bit for each number
} Taken;

static UnitSet unavailable_units(const MachineFunction *machine, const AsmStatement *statement) {
    UnitSet frame_pointer = machine_units(machine, machine->abi->frame->frame_pointer);
    return units_union(units_union(statement->clobbers, frame_pointer),
                       subtarget_kept_units(machine->global->subtarget));
}

static bool is_live_at(const AsmOperand *operand, AsmDirection end) {
    return operand->direction == end || operand->is_early || operand->tied_to != NOT_TIED;
}

static void take_place(const MachineFunction *machine, Taken *taken, const AsmOperand *operand) {
    const AsmConstraint *constraint = &operand->constraint;
    for (AsmDirection end = ASM_INPUT; end <= ASM_OUTPUT; end++)
        if (is_live_at(operand, end))
            taken->units[end] = units_union(taken->units[end], asm_fixed_units(machine, operand));
    if (constraint->kind == ASM_SPECIAL && constraint->choice_count &&
        constraint->number != ANY_NUMBER)
        taken->specials |= 1U << constraint->number;
}

static bool is_free(const MachineFunction *machine, const Taken *taken, const AsmOperand *operand) {
    const AsmConstraint *constraint = &operand->constraint;
    if (constraint->kind == ASM_SPECIAL ? taken->specials >> constraint->number & 1
                                        : !asm_class_has_run(machine, constraint->class_id,
                                                             constraint->reg, operand->part_count))
        return false;
    for (AsmDirection end = ASM_INPUT; end <= ASM_OUTPUT; end++)
        if (is_live_at(operand, end) &&
            units_overlap(taken->units[end], asm_fixed_units(machine, operand)))
            return false;
    return true;
}

const AsmOperand *asm_register_holder(const AsmStatement *statement, const AsmOperand *operand) {
    const AsmOperand *other = statement->operands.items;
    while (other != operand &&
           (other->direction != operand->direction || operand->constraint.kind != ASM_REGISTER ||
            other->constraint.kind != ASM_REGISTER ||
            other->constraint.reg != operand->constraint.reg))
        other++;
    return other;
}

// Whether the two inputs are one node, or loads from one address with no effect between them.
// Unoptimised code loads a variable anew for each operand.
static bool are_same_variable(const Dag *dag, const AsmValue *a, const AsmValue *b) {
    if (a->is_indirect != b->is_indirect || a->type != b->type)
        return false;
    if (a->argument == b->argument)
        return true;
    const Node *first = dag_at(dag, a->argument), *second = dag_at(dag, b->argument);
    if (first->opcode != OP_LOAD || second->opcode != OP_LOAD ||
        first->operands[0] != second->operands[0])
        return false;
    NodeId node = MIN(a->argument, b->argument), last = MAX(a->argument, b->argument);
    if (node < dag->graph.blocks.items[dag->block].first_node || last - node > LONGEST_GAP)
        return false;
    while (node <= last &&
           (!node_has_effect(dag_at(dag, node)) || dag_is(dag, node, OP_READ_REGISTER)))
        node++;
    return node > last;
}

// Two inputs may share a register if they are one variable, and two outputs if they are different
// bytes of it.
static bool can_share(const Dag *dag, const AsmPlan *plan, const AsmOperand *holder,
                      const AsmOperand *operand) {
    const AsmOperand *operands = plan->statement->operands.items;
    bool is_same_byte = holder->constraint.shift == operand->constraint.shift;
    if (holder == operand || holder->part_count + operand->part_count != 2)
        return false;
    if (operand->direction == ASM_OUTPUT)
        return !is_same_byte && holder->is_early >= operand->is_early;
    return is_same_byte && are_same_variable(dag, &plan->values.items[holder - operands],
                                             &plan->values.items[operand - operands]);
}

static void check_fixed_registers(const Dag *dag, const AsmPlan *plan) {
    UnitSet taken[] = {[ASM_INPUT] = {{0}}, [ASM_OUTPUT] = {{0}}, [ASM_LABEL] = {{0}}};
    array_for_each (operand, &plan->statement->operands) {
        UnitSet units = asm_fixed_units(dag->machine, operand);
        if (units_overlap(taken[operand->direction], units)) {
            if (!can_share(dag, plan, asm_register_holder(plan->statement, operand), operand))
                refuse_constraint(dag, spelling_of(plan, operand),
                                  "names a register that another operand is in");
            operand->literal = operand_register(operand->constraint.reg);
        }
        taken[operand->direction] = units_union(taken[operand->direction], units);
    }
}

// Special places are tried from the last, since programs and conventions favour the first.
static bool choose_among(const MachineFunction *machine, const Taken *taken, AsmOperand *operand) {
    const AsmConstraint *choices = &operand->constraint;
    AsmOperand fixed = *operand;
    for (unsigned i = 0; i < choices->choice_count; i++) {
        if (choices->kind == ASM_SPECIAL)
            fixed.constraint.number = (int)(choices->choice_count - 1 - i);
        else
            asm_in_register(&fixed.constraint, choices->reg + i * choices->choice_step);
        if (is_free(machine, taken, &fixed)) {
            *operand = fixed;
            return true;
        }
    }
    return false;
}

// An instruction that takes a pair of registers often needs an even one and the next. So an operand
// with several parts gets such a run if one is free.
static void choose_run(const MachineFunction *machine, const Taken *taken, AsmOperand *operand) {
    unsigned first = 1, end = machine->tables->register_count;
    while (first < end && !asm_class_has_run(machine, operand->constraint.class_id, first, 1))
        first++;
    AsmOperand run = *operand;
    asm_among(&run.constraint, (Register)first, (uint8_t)((end - first) / 2), 2);
    if (choose_among(machine, taken, &run))
        *operand = run;
}

static bool has_choices(const AsmConstraint *constraint) {
    return constraint->kind == ASM_CLASS
               ? constraint->choice_count
               : constraint->kind == ASM_SPECIAL && constraint->number == ANY_NUMBER;
}

// Gives a register to each operand that may have only one of a few, and a run of registers to each
// that has several parts. Operands take them in order, avoiding those that are clobbered or named.
static void choose_particular_places(const Dag *dag, const AsmPlan *plan) {
    const MachineFunction *machine = dag->machine;
    const FrameHooks *hooks = machine->abi->frame;
    const AsmStatement *statement = plan->statement;
    UnitSet unavailable = unavailable_units(machine, statement);
    if (hooks->reserved_registers)
        unavailable = units_union(unavailable, hooks->reserved_registers(machine));
    Taken taken = {{unavailable, unavailable}, plan->special_clobbers};
    array_for_each (operand, &statement->operands)
        take_place(machine, &taken, operand);
    array_for_each (operand, &statement->operands) {
        if (is_tied_input(operand))
            continue;
        if (has_choices(&operand->constraint)) {
            if (!choose_among(machine, &taken, operand))
                refuse_constraint(dag, spelling_of(plan, operand), "has no register left");
        } else if (operand->constraint.kind == ASM_CLASS && operand->part_count > 1) {
            choose_run(machine, &taken, operand);
        }
        take_place(machine, &taken, operand);
        copy_to_tied_input(statement, operand);
    }
}

// ---- A stack of registers ----

// Gives the places that the operands of one direction name, a bit for each.
static uint32_t find_stacked(const Dag *dag, const AsmPlan *plan, AsmDirection direction) {
    uint32_t places = 0;
    array_for_each (operand, &plan->statement->operands) {
        int number = operand->constraint.number;
        if (operand->constraint.kind != ASM_STACKED || operand->direction != direction)
            continue;
        if (number == ANY_NUMBER && direction == ASM_OUTPUT)
            refuse_constraint(dag, spelling_of(plan, operand), "must name a place in the stack");
        if (number != ANY_NUMBER && (places >> number & 1))
            refuse_constraint(dag, spelling_of(plan, operand),
                              "names a register that another operand is in");
        places |= number == ANY_NUMBER ? 0 : 1U << number;
    }
    return places;
}

// The assembly pops each input whose place is an output or a clobber, and then pushes its outputs.
// So all of those must be at the top. Inputs that may be anywhere go underneath.
static void choose_stacked_places(const Dag *dag, AsmPlan *plan) {
    uint32_t inputs = find_stacked(dag, plan, ASM_INPUT);
    uint32_t outputs = find_stacked(dag, plan, ASM_OUTPUT);
    uint32_t popped = inputs & (outputs | plan->stacked_clobbers);
    if ((inputs & (inputs + 1)) || (outputs & (outputs + 1)) || (popped & (popped + 1)))
        dag_unsupported(dag, "inline assembly that leaves a gap in the stack of registers");
    unsigned depth = count_ones(inputs);
    array_for_each (operand, &plan->statement->operands) {
        AsmConstraint *constraint = &operand->constraint;
        if (constraint->kind != ASM_STACKED)
            continue;
        if (constraint->number == ANY_NUMBER)
            constraint->number = (int)depth++;
        if (MAX(depth, depth - count_ones(popped) + count_ones(outputs)) > constraint->choice_count)
            refuse_constraint(dag, spelling_of(plan, operand), "has no register left");
        operand->literal = operand_immediate(constraint->number);
    }
    plan->stacked_inputs = depth;
    plan->stacked_outputs = count_ones(outputs);
    plan->stacked_leftovers = depth - count_ones(popped);
}

// ---- Addresses ----

// Moves the constant terms of an address into its offset, so that the fields of one object share
// a register.
static void fold_address(const Dag *dag, AsmOperand *operand, AsmValue *value) {
    operand->is_folded = true;
    for (int step = 0; value->base && step < LONGEST_SUM; step++) {
        const Node *sum = dag_at(dag, value->base);
        if (!node_adds(sum) || !dag_is(dag, sum->operands[1], OP_CONST))
            return;
        int64_t term = dag_at(dag, sum->operands[1])->value;
        if (!fits_signed(term, OFFSET_BITS) || !fits_signed(operand->offset + term, OFFSET_BITS) ||
            !asm_offset_fits(dag->machine, &operand->constraint, operand->offset + term))
            return;
        operand->offset += (int32_t)term;
        value->base = sum->operands[0];
    }
}

// A temporary that is more aligned than a slot can be has a computed address.
static bool is_in_frame(const Dag *dag, const AsmValue *value) {
    return value->base == NO_NODE ? asm_temporary_alignment(dag, value) <=
                                        machine_hardening(dag->machine)->slot_alignment
                                  : dag_is(dag, value->base, OP_SLOT);
}

// Assembly that pushes would not find a slot by the stack pointer.
static AsmOffsets offsets_of(const Dag *dag, const AsmPlan *plan, uint32_t index) {
    AsmOffsets offsets = plan->statement->operands.items[index].constraint.offsets;
    return plan->moves_stack && is_in_frame(dag, &plan->values.items[index])
               ? MIN(offsets, OFFSETS_IF_SHORT_OF_REGISTERS)
               : offsets;
}

static void fold_addresses(const Dag *dag, const AsmPlan *plan, AsmOffsets least) {
    for (uint32_t i = 0; i < plan->values.count; i++) {
        AsmOperand *operand = &plan->statement->operands.items[i];
        if (operand->constraint.kind == ASM_MEMORY && offsets_of(dag, plan, i) >= least &&
            !is_tied_input(operand))
            fold_address(dag, operand, &plan->values.items[i]);
    }
}

// If assembly that moves the stack pointer names a slot even so, the function needs a frame pointer
// to name it by.
static void keep_slots_in_reach(const Dag *dag, const AsmPlan *plan) {
    Frame *frame = &dag->machine->frame;
    for (uint32_t i = 0; plan->moves_stack && i < plan->values.count; i++)
        if (plan->statement->operands.items[i].is_folded &&
            is_in_frame(dag, &plan->values.items[i]))
            frame->has_dynamic_size = frame->keeps_frame_pointer = true;
}

static void place_in_memory(const Dag *dag, AsmOperand *operand, AsmValue *value) {
    operand->part_count = 1;
    value->base = value->is_indirect || operand->is_address
                      ? dag_without_segment(dag, value->argument)
                      : NO_NODE;
}

static bool address_needs_register(const Dag *dag, const AsmPlan *plan, uint32_t index) {
    const AsmOperand *operand = &plan->statement->operands.items[index];
    NodeId base = plan->values.items[index].base;
    if (is_in_frame(dag, &plan->values.items[index]))
        return !operand->is_folded;
    if (base == NO_NODE)
        return true;
    if (operand->constraint.takes_symbol && dag_is(dag, base, OP_SYMBOL))
        return false;
    for (uint32_t earlier = 0; earlier < index; earlier++)
        if (plan->values.items[earlier].base == base)
            return false;
    return true;
}

// ---- Running short ----

// How many registers of the operand's class the allocator must find for it.
static uint32_t registers_wanted(const Dag *dag, const AsmPlan *plan, uint32_t index) {
    const AsmOperand *operand = &plan->statement->operands.items[index];
    switch (operand->constraint.kind) {
    case ASM_CLASS: return is_tied_input(operand) ? 0 : operand->part_count;
    case ASM_MEMORY: return !is_tied_input(operand) && address_needs_register(dag, plan, index);
    case ASM_SPECIAL: return 1;
    case ASM_REGISTER: // for its carrier
        return operand->constraint.reg == dag->abi->frame->frame_pointer ||
               machine_is_reserved(dag->machine, operand->constraint.reg);
    default: return 0;
    }
}

// An estimate that errs towards yes. An input and an output can share a register.
static bool is_short_of(const Dag *dag, const AsmPlan *plan, ClassId class_id) {
    const MachineFunction *machine = dag->machine;
    const AsmStatement *statement = plan->statement;
    const RegisterClass *classes = machine->tables->classes;
    UnitSet taken = units_union(
        units_union(unavailable_units(machine, statement), frame_unusable_units(machine)),
        asm_named_units(machine, statement));
    uint32_t available = 0, wanted[2] = {0};
    for (unsigned i = 0; i < classes[class_id].register_count; i++)
        available += !units_overlap(taken, machine_units(machine, classes[class_id].order[i]));
    for (uint32_t i = 0; i < statement->operands.count; i++) {
        const AsmOperand *operand = &statement->operands.items[i];
        if (!units_overlap(classes[operand->constraint.class_id].units, classes[class_id].units))
            continue;
        uint32_t count = registers_wanted(dag, plan, i);
        bool is_memory = operand->constraint.kind == ASM_MEMORY;
        wanted[ASM_INPUT] += is_memory || is_live_at(operand, ASM_INPUT) ? count : 0;
        wanted[ASM_OUTPUT] += !is_memory && is_live_at(operand, ASM_OUTPUT) ? count : 0;
    }
    return MAX(wanted[ASM_INPUT], wanted[ASM_OUTPUT]) > available;
}

// If the operands may need more registers than there are, folds more addresses, and then moves
// operands to memory where their constraints allow, the last ones first.
static void relieve_pressure(const Dag *dag, const AsmPlan *plan) {
    const AsmStatement *statement = plan->statement;
    bool may_fold = false;
    array_for_each (operand, &statement->operands)
        may_fold |= operand->constraint.offsets != OFFSETS_NEVER && !operand->is_folded;
    if (may_fold && is_short_of(dag, plan, dag_class_for(dag, dag->pointer_type)))
        fold_addresses(dag, plan, OFFSETS_IF_SHORT_OF_REGISTERS);
    for (uint32_t i = statement->operands.count; i-- > 0;) {
        AsmOperand *operand = &statement->operands.items[i];
        AsmValue *value = &plan->values.items[i];
        if (value->in_memory.kind != ASM_MEMORY || operand->constraint.kind != ASM_CLASS ||
            !is_short_of(dag, plan, operand->constraint.class_id))
            continue;
        operand->constraint = value->in_memory;
        place_in_memory(dag, operand, value);
        if (operand->constraint.offsets != OFFSETS_NEVER)
            fold_address(dag, operand, value);
        copy_to_tied_input(statement, operand);
    }
}

void choose_asm_registers(Dag *dag, AsmPlan *plan) {
    for (uint32_t i = 0; i < plan->values.count; i++) {
        AsmOperand *operand = &plan->statement->operands.items[i];
        if (operand->constraint.kind == ASM_MEMORY && !is_tied_input(operand))
            place_in_memory(dag, operand, &plan->values.items[i]);
    }
    check_fixed_registers(dag, plan);
    fold_addresses(dag, plan, OFFSETS_ALWAYS);
    relieve_pressure(dag, plan);
    keep_slots_in_reach(dag, plan);
    choose_particular_places(dag, plan);
    choose_stacked_places(dag, plan);
}
