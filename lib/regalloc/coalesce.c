// Coalescing: joins the values on the two sides of a move into one web, so that they get the same
// register and the move disappears. The moves are copies, tied operands and the arguments of edges.
//
// This is aggressive coalescing, as in Chaitin and others, "Register Allocation via Coloring"
// (1981): two webs are joined whenever their live ranges do not overlap, without asking whether the
// result will still find a register. The splitter can cut it apart again if it does not. The most
// frequent moves are tried first, and the webs form a union-find structure.
//
// Afterwards this lists the uses of each web. A move that could not be coalesced leaves a hint on
// both of its sides, so that they may yet get the same register.
#include "machine/hardening.h"
#include "regalloc/allocator.h"
#include "support/sort.h"

// A move that coalescing could remove.
typedef struct Candidate {
    VReg from, to;
    float frequency;
} Candidate;

typedef struct WebUse {
    Web *web;
    Use use;
} WebUse;

typedef struct Coalescer {
    Allocator *allocator;
    ARRAY(Candidate) candidates;
    ARRAY(WebUse) uses;
} Coalescer;

// ---- Ties ----

static bool dies_at(const Value *value, Step step) {
    return !range_contains(&value->range, result_point(step));
}

// Whether the use after the tied one had better be tied instead. An operand that dies at the
// instruction is better, since no copy of it is needed. If both die, a loop-carried one is better,
// since the result is likely to replace it in the next iteration.
static bool prefers_other_operand(const Allocator *allocator, const MachineOperand *tied,
                                  Step step) {
    const MachineOperand *other = tied + 1;
    const ClassId *classes = allocator->machine->classes.items;
    if (other->kind != OPERAND_VIRTUAL || other->role != ROLE_USE || other->index == tied->index ||
        classes[other->index] != classes[tied->index])
        return false;
    const Value *first = &allocator->values[tied->index],
                *second = &allocator->values[other->index];
    return !first->rematerializer && !second->rematerializer && !first->is_prespilled &&
           !second->is_prespilled && dies_at(second, step) &&
           (!dies_at(first, step) || second->is_loop_carried > first->is_loop_carried);
}

// Swaps the operands of a two-address instruction, if that saves a copy. They must commute, or be
// the two sides of a choice whose condition can be inverted.
static void choose_tied_operand(Allocator *allocator, MachineInstruction *instruction,
                                MachineOperand *tied, Step step) {
    bool (*invert_choice)(MachineInstruction *) = allocator->machine->isa->code->invert_choice;
    bool commutes =
        (instruction->properties & PROPERTY_COMMUTATIVE) && instruction->operand_count == 3;
    bool may_choose = (instruction->properties & PROPERTY_READS_FLAGS) && invert_choice &&
                      tied + 1 != instruction->operands + instruction->operand_count;
    if (!(commutes || may_choose) || !prefers_other_operand(allocator, tied, step) ||
        !(commutes || invert_choice(instruction)))
        return;
    Value *first = &allocator->values[tied[0].index], *second = &allocator->values[tied[1].index];
    SWAP(tied[0].index, tied[1].index);
    // The tied operand is read in the gap, and the other one point later.
    range_remove(&second->range, use_point(step));
    if (range_contains(&first->range, use_point(step)))
        return; // it lives on, and copying its range at each such use would be quadratic
    RangeChunk added = {point_bit(use_point(step)), use_point(step) / 64};
    range_unite(allocator->arena, &first->range, &(Range){&added, 1, 0});
    first->range.capacity = 0; // its web is going to share these chunks
}

static void add_candidate(Coalescer *coalescer, VReg from, VReg to, float frequency) {
    array_push(coalescer->allocator->arena, &coalescer->candidates,
               (Candidate){from, to, frequency});
}

// Lists the moves that a copy or a tied operand implies.
static void find_tie(Coalescer *coalescer, MachineInstruction *instruction, Step step,
                     float frequency) {
    Allocator *allocator = coalescer->allocator;
    for_each_operand (operand, instruction) {
        if (operand->kind != OPERAND_VIRTUAL || (operand->role & (ROLE_DEFINES | ROLE_FIXED)) ||
            !is_read_in_gap(instruction, operand))
            continue;
        choose_tied_operand(allocator, instruction, operand, step);
        VReg result = result_of_move(instruction, operand)->index;
        allocator->values[result].is_loop_carried =
            allocator->values[operand->index].is_loop_carried;
        if (!allocator->values[operand->index].rematerializer)
            add_candidate(coalescer, operand->index, result, frequency);
    }
}

// Lists the moves of a block's instructions and of its edges.
static void find_candidates(Coalescer *coalescer, BlockId id) {
    const Allocator *allocator = coalescer->allocator;
    const MachineBlock *block = block_of(allocator, id);
    Step step = allocator->entry_steps[id];
    for_each_instruction (instruction, block)
        if (allocator->is_constrained[++step] && !(instruction->flags & MACHINE_SPLITS))
            find_tie(coalescer, instruction, step, block->frequency);
    for_each_edge (edge, block) {
        const MachineBlock *target = block_of(allocator, edge->target);
        // A move on a critical edge also costs a jump.
        float frequency =
            block->frequency * edge->probability * (block->edge_count > 1 ? 2.0F : 1.0F);
        for (uint32_t i = 0; i < target->parameter_count; i++)
            if (!edge_rematerializes(allocator, block, edge, edge->arguments[i]))
                add_candidate(coalescer, edge->arguments[i], target->parameters[i], frequency);
    }
}

// ---- Webs ----

static Web *find_web(Value *value) {
    while (value->web->merged_into)
        value->web = value->web->merged_into;
    return value->web;
}

// Starts each value in a web of its own.
static void make_webs(Allocator *allocator) {
    Web *web = allocator->webs.items =
        arena_zeroed(allocator->arena, Web, allocator->defined.count);
    allocator->webs.count = allocator->defined.count;
    array_for_each (reg, &allocator->defined) {
        Value *value = &allocator->values[*reg];
        value->web = web->whole.web = web;
        web->whole.range = value->range;
        web->class_id = allocator->machine->classes.items[*reg];
        web->latest = value->fixed;
        web->is_rematerializable = value->rematerializer;
        web->is_prespilled = value->is_prespilled;
        web->value_count = 1;
        web->slot = NO_SLOT;
        web++;
    }
}

// Joins the webs on the two sides of a move, unless they may interfere or differ in class.
static void merge(Allocator *allocator, const Candidate *candidate) {
    Web *large = find_web(&allocator->values[candidate->from]);
    Web *small = find_web(&allocator->values[candidate->to]);
    if (large == small || large->class_id != small->class_id || large->is_prespilled ||
        small->is_prespilled)
        return;
    if (large->value_count < small->value_count)
        SWAP(large, small);
    if (ranges_overlap(&large->whole.range, &small->whole.range))
        return;
    range_unite(allocator->arena, &large->whole.range, &small->whole.range);
    large->value_count += small->value_count;
    large->is_rematerializable = false;
    small->merged_into = large;
    small->whole.range.count = 0;
}

// Tries each move, the most frequent first. Only the upper half of a frequency's key is compared,
// which is precise enough and halves the passes of the radix sort.
static void merge_candidates(Coalescer *coalescer) {
    Allocator *allocator = coalescer->allocator;
    uint32_t count = coalescer->candidates.count;
    SortItem *order = arena_new(allocator->arena, SortItem, count);
    for (uint32_t i = 0; i < count; i++)
        order[i] =
            sort_item(descending_float_key(coalescer->candidates.items[i].frequency) >> 16, i);
    sort_items(order, count, allocator->arena);
    for (uint32_t i = 0; i < count; i++)
        merge(allocator, &coalescer->candidates.items[sort_value(order[i])]);
}

// ---- Uses ----

// Lists a use for the value's web. The web's `uses.capacity` counts them for distribute_uses.
static ALWAYS_INLINE void add_use(Coalescer *coalescer, VReg reg, Use use) {
    const Value *value = &coalescer->allocator->values[reg];
    // A value that goes straight from one fixed register to a move is in no range.
    if (value->fixed && use.point == value->definition)
        return;
    value->web->whole.uses.capacity++;
    *array_add(coalescer->allocator->arena, &coalescer->uses) = (WebUse){value->web, use};
}

// Describes one side of a move, with a hint that leads to `other`, the value on the other side.
static Use use_by_move(const Allocator *allocator, Point point, float frequency, VReg other) {
    const Value *partner = &allocator->values[other];
    bool is_fixed = partner->fixed && partner->range.count == 0;
    return (Use){point,
                 frequency,
                 partner->rematerializer ? NO_VREG : other,
                 is_fixed ? partner->fixed : NO_REGISTER,
                 USE_ANYWHERE,
                 false};
}

// Lists both sides of a move as uses, unless coalescing has removed it. `read` is 0 if the source
// is rematerialised, and so is not read at all.
static void add_move(Coalescer *coalescer, VReg from, Point read, VReg to, Point written,
                     float frequency) {
    const Allocator *allocator = coalescer->allocator;
    const Value *source = &allocator->values[from];
    bool is_joined = source->web == allocator->values[to].web;
    bool comes_from_fixed = source->fixed && read == source->definition;
    if (is_joined && !comes_from_fixed)
        return;
    if (read)
        add_use(coalescer, from, use_by_move(allocator, read, frequency, to));
    Use result = use_by_move(allocator, written, frequency, from);
    result.defines = true;
    if (comes_from_fixed)
        result.hint = source->fixed;
    add_use(coalescer, to, result);
}

// The source gets no hint, which would draw it into the register that the copy is to keep it from.
static void add_split(Coalescer *coalescer, VReg from, VReg to, Step step, float frequency) {
    Use result = use_by_move(coalescer->allocator, use_point(step), frequency, from);
    result.defines = true;
    add_use(coalescer, from,
            (Use){gap_point(step), frequency, NO_VREG, NO_REGISTER, USE_ANYWHERE, false});
    add_use(coalescer, to, result);
}

// Lists a definition. That of a copy is listed with its move instead.
static void list_result(Coalescer *coalescer, const MachineInstruction *instruction,
                        const MachineOperand *result, float frequency) {
    const Value *value = &coalescer->allocator->values[result->index];
    if (value->range.count == 0 || instruction->opcode == MACHINE_COPY)
        return;
    Use use = {range_first(&value->range), frequency, NO_VREG, value->fixed, USE_ANYWHERE, true};
    if (!value->fixed && !value->rematerializer && !(result->role & (ROLE_ANYWHERE | ROLE_STACK)))
        use.kind = is_written_early(instruction, result) ? USE_REGISTER_EARLY : USE_REGISTER;
    add_use(coalescer, result->index, use);
}

// Whether the value's slot would be aligned well enough to be an instruction's memory operand. It
// may not be in a function that does not trust the alignment of its stack, and the instruction
// could fault.
static bool has_aligned_slot(const MachineFunction *machine, VReg reg) {
    unsigned size = machine->tables->classes[machine->classes.items[reg]].spill_size;
    return MIN(size, machine->abi->layout.stack_alignment) <=
           machine_hardening(machine)->slot_alignment;
}

static bool is_foldable(const MachineFunction *machine, const MachineInstruction *instruction,
                        const MachineOperand *use) {
    const InstructionInfo *info = machine_info(machine, instruction);
    return info->memory_form && use == &instruction->operands[info->foldable_operand];
}

bool can_fold_constant(const Allocator *allocator, const MachineInstruction *instruction,
                       const MachineOperand *use) {
    const MachineInstruction *rematerializer = allocator->values[use->index].rematerializer;
    const CodeHooks *code = allocator->machine->isa->code;
    return rematerializer && code->folds_constant &&
           is_foldable(allocator->machine, instruction, use) &&
           code->folds_constant(instruction, rematerializer);
}

// Lists an operand that is read, and says whether it needs a register or could be read from memory.
static void list_operand(Coalescer *coalescer, const MachineInstruction *instruction,
                         const MachineOperand *operand, Step step, float frequency) {
    const Allocator *allocator = coalescer->allocator;
    bool is_rematerializable = allocator->values[operand->index].rematerializer;
    if (operand->role & ROLE_FIXED) {
        if (!is_rematerializable)
            add_use(coalescer, operand->index,
                    (Use){gap_point(step), frequency, NO_VREG, operand->constraint, USE_ANYWHERE,
                          false});
    } else if (UNLIKELY(instruction->flags & MACHINE_SPLITS)) {
        add_split(coalescer, operand->index, instruction->operands[0].index, step, frequency);
    } else if (is_read_in_gap(instruction, operand)) {
        add_move(coalescer, operand->index, is_rematerializable ? 0 : gap_point(step),
                 result_of_move(instruction, operand)->index, use_point(step), frequency);
    } else if (!result_holding(allocator, instruction, operand)) {
        const MachineFunction *machine = allocator->machine;
        bool takes_memory = is_rematerializable ? can_fold_constant(allocator, instruction, operand)
                                                : (operand->role & ROLE_ANYWHERE) ||
                                                      (is_foldable(machine, instruction, operand) &&
                                                       has_aligned_slot(machine, operand->index));
        add_use(coalescer, operand->index,
                (Use){use_point(step), frequency, NO_VREG, NO_REGISTER,
                      takes_memory ? USE_ANYWHERE : USE_REGISTER, false});
    }
}

// Lists the uses and definitions of a block's instructions and edges.
static void list_uses(Coalescer *coalescer, BlockId id) {
    const Allocator *allocator = coalescer->allocator;
    const MachineBlock *block = block_of(allocator, id);
    Step step = allocator->entry_steps[id];
    for_each_instruction (instruction, block) {
        step++;
        for_each_operand (operand, instruction) {
            if (operand->kind != OPERAND_VIRTUAL)
                continue;
            if (operand->role & ROLE_DEFINES)
                list_result(coalescer, instruction, operand, block->frequency);
            else
                list_operand(coalescer, instruction, operand, step, block->frequency);
        }
    }
    for_each_edge (edge, block) {
        const MachineBlock *target = block_of(allocator, edge->target);
        for (uint32_t i = 0; i < target->parameter_count; i++)
            add_move(coalescer, edge->arguments[i],
                     edge_rematerializes(allocator, block, edge, edge->arguments[i])
                         ? 0
                         : result_point(step),
                     target->parameters[i], entry_point(allocator, edge->target),
                     block->frequency * edge->probability);
    }
}

static void sort_uses(Arena *arena, Bundle *bundle) {
    uint32_t count = bundle->uses.count;
    SortItem *order = arena_new(arena, SortItem, count);
    for (uint32_t i = 0; i < count; i++)
        order[i] = sort_item(bundle->uses.items[i].point, i);
    sort_items(order, count, arena);
    const Use *listed = arena_copy(arena, Use, bundle->uses.items, count);
    for (uint32_t i = 0; i < count; i++)
        bundle->uses.items[i] = listed[sort_value(order[i])];
}

// Gives each web its own uses, sorted by point, as a slice of one array. Only moves are listed out
// of order, so most webs need no sorting.
static void distribute_uses(Coalescer *coalescer) {
    Allocator *allocator = coalescer->allocator;
    Use *next = arena_new(allocator->arena, Use, coalescer->uses.count);
    array_for_each (web, &allocator->webs) {
        web->whole.uses.items = next;
        next += web->whole.uses.capacity;
    }
    bool *is_disordered = arena_zeroed(allocator->arena, bool, allocator->webs.count);
    array_for_each (entry, &coalescer->uses) {
        Bundle *whole = &entry->web->whole;
        if (whole->uses.count && UNLIKELY(entry->use.point < array_last(&whole->uses).point))
            is_disordered[entry->web - allocator->webs.items] = true;
        whole->uses.items[whole->uses.count++] = entry->use;
    }
    for (uint32_t i = 0; i < allocator->webs.count; i++)
        if (is_disordered[i])
            sort_uses(allocator->arena, &allocator->webs.items[i].whole);
}

void coalesce_values(Allocator *allocator) {
    const FlowGraph *flow = allocator->flow;
    const MachineFunction *machine = allocator->machine;
    Coalescer coalescer = {.allocator = allocator};
    for (uint32_t position = 0; position < flow->order_count; position++)
        find_candidates(&coalescer, flow->order[position]);
    make_webs(allocator);
    // When setjmp returns again, each slot must still hold the value that it held the first time.
    // So in such a function no two values may share a web, and with it a slot.
    if (!machine->frame.returns_twice &&
        (machine_applies(machine, OPTIMIZE_COALESCING) || !machine_optimizes(machine)))
        merge_candidates(&coalescer);
    array_for_each (reg, &allocator->defined)
        find_web(&allocator->values[*reg]);
    array_reserve(allocator->arena, &coalescer.uses, 5 * allocator->step_count / 2);
    for (uint32_t position = 0; position < flow->order_count; position++)
        list_uses(&coalescer, flow->order[position]);
    distribute_uses(&coalescer);
}
