// Liveness analysis: finds each value's live range, and the points at which fixed operands and
// clobbers reserve registers.
//
// The code is in SSA form, so there is no need for a data-flow analysis that iterates. A value is
// live on exactly the paths that lead back from its uses to its one definition, and those are
// followed for one value at a time. This is the "path exploration" of Brandner and others,
// "Computing Liveness Sets for SSA-Form Programs" (2011). Most values never leave their block, and
// their range is simply the span from the definition to the last use.
//
// The ranges can have a quadratic size in all, so there is a budget. Once half of it is spent, the
// remaining values are taken in order of how densely they are used. Once all of it is spent, only
// short ranges are found, and the other values are left to prespill.c.
#include "machine/funclets.h"
#include "regalloc/allocator.h"
#include "support/limits.h"
#include "support/sort.h"

// Rematerialising on a critical edge needs a new block and a jump, which cost this many
// instructions.
static const float JUMP_COST = 2.3F;

// The budget grows with the steps and the values of the function. A range costs 1 for each block
// and each word that it spans, and CHUNK_EFFORT for each of its chunks.
enum { CHUNK_EFFORT = 8, EFFORT_FOR_EACH_ITEM = 32, SPARE_EFFORT = 1000000 };
// A range of at most this many points is found whatever has been spent.
enum { SHORT_RANGE = 512 };
// -stress-regalloc pre-spills one in this many of the values that outlive the next instruction.
enum { STRESS_INTERVAL = 4 };

// A use outside the block that defines the value.
typedef struct FarUse {
    Point point;
    uint32_t next; // the value's next far use; 0 ends the list
} FarUse;

// Where one value is used.
typedef struct ValueUses {
    Point last;        // its last use in the block that defines it; 0 if it has none there
    uint32_t far_uses; // the head of its list in Liveness.far_uses
} ValueUses;

typedef struct Liveness {
    Allocator *allocator;
    ValueUses *value_uses; // of each value
    IndexArray defined;
    ARRAY(FarUse) far_uses; // index 0 is unused, so that 0 can end a list

    // Clobbers that are not yet in Allocator.reserved. Most calls clobber the same dozens of units,
    // so their points are gathered in a mask and written once for each word.
    const UnitSet *clobbers;
    uint32_t clobber_word;
    uint64_t clobber_mask;

    // For the value whose paths are being followed.
    uint64_t *points;
    uint32_t first_word, last_word;
    VReg *live_in, *live_out; // for each block, the latest value found live at its entry, and exit
    BlockId *work;
    Point horizon; // the search is abandoned if the value is live beyond this

    uint64_t effort; // spent so far
} Liveness;

const MachineOperand *result_holding(const Allocator *allocator,
                                     const MachineInstruction *instruction,
                                     const MachineOperand *use) {
    const MachineOperand *result = instruction->operands;
    if ((result->role & (ROLE_TIED | ROLE_EARLY | ROLE_DEFINES)) != (ROLE_TIED | ROLE_DEFINES))
        return NULL;
    const MachineOperand *tied = &instruction->operands[result->constraint];
    const ClassId *classes = allocator->machine->classes.items;
    return tied->kind == OPERAND_VIRTUAL && tied->index == use->index &&
                   classes[result->index] == classes[use->index]
               ? result
               : NULL;
}

static uint32_t edge_number(const Allocator *allocator, const MachineBlock *block,
                            const MachineEdge *edge) {
    BlockId id = (BlockId)(block - allocator->machine->blocks.items);
    return allocator->flow->first_edge[id] + (uint32_t)(edge - block->edges);
}

bool edge_rematerializes(const Allocator *allocator, const MachineBlock *block,
                         const MachineEdge *edge, VReg argument) {
    const MachineInstruction *rematerializer = allocator->values[argument].rematerializer;
    return rematerializer && (rematerializer->opcode == MACHINE_UNDEFINED ||
                              !allocator->keeps_edge_empty[edge_number(allocator, block, edge)]);
}

// Whether the constants that a critical edge passes are best made before the branch. There they
// cost an instruction each whichever way it goes, but the edge needs no block of its own.
static bool should_keep_empty(const Allocator *allocator, const MachineBlock *block,
                              const MachineEdge *edge) {
    if (block->edge_count != 2 || block->edges[1].kind != EDGE_ORDINARY ||
        has_one_predecessor(allocator, edge->target))
        return false;
    float constants = 0;
    for (uint32_t i = 0; i < block_of(allocator, edge->target)->parameter_count; i++) {
        const MachineInstruction *maker = allocator->values[edge->arguments[i]].rematerializer;
        constants += maker && maker->opcode != MACHINE_UNDEFINED ? 1 : 0;
    }
    return constants <= edge->probability * (constants + JUMP_COST);
}

// ---- Reservations ----

static void reserve_units(Allocator *allocator, UnitSet units, uint32_t word, uint64_t mask) {
    uint64_t *row = allocator->reserved + (size_t)word * allocator->unit_count;
    for_each_unit (unit, units_common(units, allocator->units))
        row[unit] |= mask;
}

static void reserve_register(Allocator *allocator, Register reg, Point first, Point last) {
    for (uint32_t word = first / 64; word <= last / 64; word++)
        reserve_units(allocator, machine_units(allocator->machine, reg), word,
                      span_mask(word, first, last));
}

static void reserve_every_register(Allocator *allocator, Point point) {
    for (unsigned class_id = 0; class_id < allocator->tables->class_count; class_id++)
        reserve_units(allocator, allocator->tables->classes[class_id].units, point / 64,
                      point_bit(point));
}

static void flush_clobbers(Liveness *liveness) {
    Allocator *allocator = liveness->allocator;
    if (liveness->clobber_mask) {
        reserve_units(allocator, *liveness->clobbers, liveness->clobber_word,
                      liveness->clobber_mask);
        allocator->written = units_union(allocator->written, *liveness->clobbers);
    }
    liveness->clobber_mask = 0;
}

// Notes that the units are overwritten at the point. flush_clobbers makes the note take effect.
static void clobber(Liveness *liveness, const UnitSet *units, Point point) {
    if (units != liveness->clobbers || point / 64 != liveness->clobber_word)
        flush_clobbers(liveness);
    liveness->clobbers = units;
    liveness->clobber_word = point / 64;
    liveness->clobber_mask |= point_bit(point);
}

// ---- Uses and definitions ----

static Value *define(Liveness *liveness, VReg reg, Point point) {
    liveness->defined.items[liveness->defined.count++] = reg;
    liveness->value_uses[reg] = (ValueUses){0};
    Value *value = &liveness->allocator->values[reg];
    *value = (Value){.definition = point};
    return value;
}

// Notes that the value is read at the point, in the block that starts at `block_start`.
static inline void use(Liveness *liveness, VReg reg, Point point, Point block_start) {
    ValueUses *uses = &liveness->value_uses[reg];
    if (liveness->allocator->values[reg].definition >= block_start) {
        uses->last = MAX(uses->last, point);
        return;
    }
    array_push(liveness->allocator->arena, &liveness->far_uses, (FarUse){point, uses->far_uses});
    uses->far_uses = liveness->far_uses.count - 1;
}

// Notes a definition. A result that nothing reads still needs a register for a moment, unless it is
// rematerialisable: then the instruction can be dropped.
static void scan_result(Liveness *liveness, const MachineInstruction *instruction,
                        const MachineOperand *result, Step step) {
    Point first = is_written_early(instruction, result) ? use_point(step) : result_point(step);
    if (result->role & ROLE_FIXED) {
        if (instruction->opcode == MACHINE_INCOMING)
            first = use_point(step - 1);
        reserve_register(liveness->allocator, result->constraint, first, result_point(step));
        define(liveness, result->index, result_point(step))->fixed = result->constraint;
        return;
    }
    Value *value = define(liveness, result->index, first);
    const MachineFunction *machine = liveness->allocator->machine;
    if (((instruction->properties & PROPERTY_REMATERIALIZABLE) ||
         instruction->opcode == MACHINE_UNDEFINED) &&
        machine->tables->classes[machine->classes.items[result->index]].register_count)
        value->rematerializer = instruction;
    else
        liveness->value_uses[result->index].last = result_point(step);
}

// Notes a use, at the point where the value is really read: in the gap if a move fetches it, and
// nowhere if that move can rematerialise it.
static void scan_use(Liveness *liveness, const MachineInstruction *instruction,
                     const MachineOperand *operand, Step step, Point block_start) {
    Allocator *allocator = liveness->allocator;
    if (!is_read_in_gap(instruction, operand)) {
        if (!result_holding(allocator, instruction, operand))
            use(liveness, operand->index, read_point(operand, step), block_start);
        return;
    }
    if (operand->role & ROLE_FIXED)
        reserve_register(allocator, operand->constraint, use_point(step), use_point(step));
    if (!allocator->values[operand->index].rematerializer)
        use(liveness, operand->index, gap_point(step), block_start);
}

// Notes an instruction's uses, definitions and clobbers.
static void scan_instruction(Liveness *liveness, const MachineInstruction *instruction, Step step,
                             Point block_start) {
    Allocator *allocator = liveness->allocator;
    unsigned roles = 0;
    for_each_operand (operand, instruction) {
        roles |= operand->role;
        if (operand->kind == OPERAND_VIRTUAL) {
            if (operand->role & ROLE_DEFINES)
                scan_result(liveness, instruction, operand, step);
            else
                scan_use(liveness, instruction, operand, step, block_start);
        } else if (operand->kind == OPERAND_CLOBBERS) {
            clobber(liveness, operand->clobbers, result_point(step));
            if (operand->role & ROLE_EARLY)
                clobber(liveness, operand->clobbers, use_point(step));
        }
    }
    allocator->is_constrained[step] =
        (roles & (ROLE_FIXED | ROLE_TIED)) || instruction->opcode == MACHINE_COPY;
    const UnitSet *clobbers = machine_info(allocator->machine, instruction)->clobbers;
    if (clobbers)
        clobber(liveness, clobbers, result_point(step));
    if (is_non_tail_call(instruction))
        points_add(allocator->calls, result_point(step), result_point(step));
}

// Notes the uses and definitions in a block. The arguments of every edge count as used at the
// block's end. For a side exit that is a little late, but the end is never far after it.
static void scan_block(Liveness *liveness, BlockId id) {
    Allocator *allocator = liveness->allocator;
    const MachineBlock *block = block_of(allocator, id);
    Step step = allocator->entry_steps[id];
    Point start = use_point(step);
    if (UNLIKELY(block_pad(block)))
        reserve_every_register(allocator, start);
    for (uint32_t i = 0; i < block->parameter_count; i++) {
        define(liveness, block->parameters[i], start)->is_loop_carried =
            allocator->flow->blocks[id].loop == id;
        liveness->value_uses[block->parameters[i]].last = start + 1;
    }
    for_each_instruction (instruction, block)
        scan_instruction(liveness, instruction, ++step, start);
    for_each_edge (edge, block) {
        uint32_t count = block_of(allocator, edge->target)->parameter_count;
        if (count)
            allocator->keeps_edge_empty[edge_number(allocator, block, edge)] =
                should_keep_empty(allocator, block, edge);
        for (uint32_t i = 0; i < count; i++)
            if (!edge_rematerializes(allocator, block, edge, edge->arguments[i]))
                use(liveness, edge->arguments[i], result_point(step), start);
    }
}

// ---- Ranges ----

// Marks the points as live. False, with no change, if they reach beyond the horizon.
static bool add_span(Liveness *liveness, Point first, Point last) {
    if (UNLIKELY(last > liveness->horizon))
        return false;
    points_add(liveness->points, first, last);
    liveness->effort++;
    liveness->last_word = MAX(liveness->last_word, last / 64);
    return true;
}

// The value, whose range starts at `start`, is live on entry to the block `from`. Walks back
// through the predecessors as far as the definition, and marks the value live in each. False if
// that leads beyond the horizon.
static bool follow_paths(Liveness *liveness, VReg reg, Point start, BlockId from) {
    const Allocator *allocator = liveness->allocator;
    const FlowGraph *flow = allocator->flow;
    BlockId home = allocator->step_blocks[start / 2];
    uint32_t count = 0;
    liveness->live_in[from] = reg;
    for (liveness->work[count++] = from; count;) {
        BlockId id = liveness->work[--count];
        for (uint32_t i = flow->first_predecessor[id]; i < flow->first_predecessor[id + 1]; i++) {
            BlockId before = flow->predecessors[i];
            if (liveness->live_out[before] == reg)
                continue;
            liveness->live_out[before] = reg;
            if (!add_span(liveness, before == home ? start : entry_point(allocator, before),
                          exit_point(allocator, before)))
                return false;
            if (before != home && liveness->live_in[before] != reg) {
                liveness->live_in[before] = reg;
                liveness->work[count++] = before;
            }
        }
    }
    return true;
}

// Turns the dense set of the current value's points into a Range, and clears the set for the next.
static Range take_points(Liveness *liveness) {
    uint32_t count = 0;
    liveness->effort += liveness->last_word - liveness->first_word;
    for (uint32_t word = liveness->first_word; word <= liveness->last_word; word++)
        count += liveness->points[word] != 0;
    Range range = {arena_new(liveness->allocator->arena, RangeChunk, count), 0, 0};
    for (uint32_t word = liveness->first_word; word <= liveness->last_word; word++) {
        if (liveness->points[word])
            range.items[range.count++] = (RangeChunk){liveness->points[word], word};
        liveness->points[word] = 0;
    }
    return range;
}

// Marks the points from which a use in another block can be reached. False if one of them is beyond
// the horizon.
static bool follow_far_uses(Liveness *liveness, VReg reg, Point start) {
    const Allocator *allocator = liveness->allocator;
    for (uint32_t at = liveness->value_uses[reg].far_uses; at;
         at = liveness->far_uses.items[at].next) {
        Point point = liveness->far_uses.items[at].point;
        BlockId block = allocator->step_blocks[point / 2];
        if (liveness->live_out[block] == reg || (liveness->points[point / 64] & point_bit(point)))
            continue;
        if (!add_span(liveness, entry_point(allocator, block), point) ||
            (liveness->live_in[block] != reg && !follow_paths(liveness, reg, start, block)))
            return false;
    }
    return true;
}

static Point range_start(const Value *value) {
    return value->definition + (value->fixed != NO_REGISTER);
}

// Leaves the value to prespill.c, with a range that covers only its definition.
static NEVER_INLINE void prespill(Allocator *allocator, VReg reg) {
    Value *value = &allocator->values[reg];
    Point start = range_start(value);
    value->is_prespilled = true;
    value->range = range_of_span(allocator->arena, start, MAX(start, step_end(value->definition)));
    array_push(allocator->arena, &allocator->prespilled, reg);
}

// Computes the live range of one value from its definition and its uses, or pre-spills the value if
// it is live beyond the horizon.
static ALWAYS_INLINE void find_range(Liveness *liveness, VReg reg) {
    Allocator *allocator = liveness->allocator;
    Value *value = &allocator->values[reg];
    ValueUses uses = liveness->value_uses[reg];
    Point start = range_start(value);
    if (uses.far_uses) {
        liveness->first_word = liveness->last_word = start / 64;
        bool is_whole = follow_far_uses(liveness, reg, start);
        value->range = take_points(liveness);
        if (!is_whole)
            prespill(allocator, reg);
    } else if (UNLIKELY(uses.last > liveness->horizon)) {
        prespill(allocator, reg);
    } else if (uses.last >= start) {
        value->range = range_of_span(allocator->arena, start, uses.last);
    }
    liveness->effort += (uint64_t)value->range.count * CHUNK_EFFORT;
}

// ---- The budget ----

// An estimate of how often the value is used for each point of its range. Its uses in its own block
// count as one.
static float estimate_density(const Liveness *liveness, VReg reg) {
    const Allocator *allocator = liveness->allocator;
    ValueUses uses = liveness->value_uses[reg];
    Point first = allocator->values[reg].definition, last = MAX(first, uses.last);
    float frequency = frequency_at(allocator, first);
    for (uint32_t at = uses.far_uses; at; at = liveness->far_uses.items[at].next) {
        frequency += frequency_at(allocator, liveness->far_uses.items[at].point);
        last = MAX(last, liveness->far_uses.items[at].point);
    }
    return frequency / (float)(last - first + 1);
}

// Finds the ranges of the values from number `first` of `defined` on, the densest first, so that
// those which the budget does not reach are the longest and least used.
static NEVER_INLINE void find_ranges_by_density(Liveness *liveness, uint32_t first,
                                                uint64_t budget) {
    Allocator *allocator = liveness->allocator;
    uint32_t count = liveness->defined.count - first;
    SortItem *order = arena_new(allocator->arena, SortItem, count);
    for (uint32_t i = 0; i < count; i++) {
        VReg reg = liveness->defined.items[first + i];
        order[i] = sort_item(descending_float_key(estimate_density(liveness, reg)), reg);
    }
    sort_items(order, count, allocator->arena);
    bool is_stressed = allocator->machine->compilation->options->register_limit;
    for (uint32_t i = 0; i < count; i++) {
        VReg reg = sort_value(order[i]);
        Point start = range_start(&allocator->values[reg]);
        liveness->horizon = liveness->effort > budget ? start + SHORT_RANGE : UINT32_MAX;
        if (is_stressed && reg % STRESS_INTERVAL == 0)
            liveness->horizon = start + 2;
        find_range(liveness, reg);
    }
    if (allocator->prespilled.count)
        note_limit(LIMIT_LIVE_RANGES);
}

static void find_ranges(Liveness *liveness) {
    const Allocator *allocator = liveness->allocator;
    uint32_t count = liveness->defined.count, done = 0;
    uint64_t budget =
        ((uint64_t)allocator->step_count + count) * EFFORT_FOR_EACH_ITEM + SPARE_EFFORT;
    uint64_t unsorted = allocator->machine->compilation->options->register_limit ? 0 : budget / 2;
    while (done < count && liveness->effort < unsorted)
        find_range(liveness, liveness->defined.items[done++]);
    if (done < count)
        find_ranges_by_density(liveness, done, budget);
}

// One scan of the code gathers the definitions, uses and reservations. Then each value's range is
// found in turn.
void find_live_ranges(Allocator *allocator) {
    Arena *arena = allocator->arena;
    const FlowGraph *flow = allocator->flow;
    uint32_t value_count = allocator->machine->classes.count;
    allocator->values = arena_new(arena, Value, value_count);
    allocator->reserved =
        arena_zeroed(arena, uint64_t, (size_t)allocator->word_count * allocator->unit_count);
    allocator->is_constrained = arena_new(arena, bool, allocator->step_count);
    allocator->keeps_edge_empty = arena_new(arena, bool, flow->first_edge[flow->block_count]);
    allocator->calls = arena_zeroed(arena, uint64_t, allocator->word_count);
    Liveness liveness = {.allocator = allocator,
                         .value_uses = arena_new(arena, ValueUses, value_count),
                         .defined = {arena_new(arena, VReg, value_count), 0, value_count},
                         .points = arena_zeroed(arena, uint64_t, allocator->word_count),
                         .live_in = arena_indices(arena, flow->block_count),
                         .live_out = arena_indices(arena, flow->block_count),
                         .work = arena_new(arena, BlockId, flow->block_count),
                         .horizon = UINT32_MAX};
    array_push(arena, &liveness.far_uses, (FarUse){0});
    for (uint32_t position = 0; position < flow->order_count; position++)
        scan_block(&liveness, flow->order[position]);
    flush_clobbers(&liveness);
    for (uint32_t word = 0; word < allocator->word_count; word++)
        reserve_units(allocator, allocator->unusable, word, UINT64_MAX);
    find_ranges(&liveness);
    allocator->defined = liveness.defined;
}
