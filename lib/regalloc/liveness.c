// Live ranges, and the points at which registers are reserved.
//
// The code is in SSA form, so a value is live on just the paths that lead back from its uses to its
// definition. Most values never leave their block, and are live in one span.
#include "regalloc/allocator.h"

// A constant is made on a critical edge only if the edge is taken less often than this.
static const float RARE_EDGE = 0.3F;

// The effort that ranges may take: a unit for each block that one passes, and more for each chunk.
enum { CHUNK_EFFORT = 8, EFFORT_FOR_EACH_STEP = 48, SPARE_EFFORT = 50000 };
// The local allocator would give a slot to each relocated value, so that is a last resort.
enum { SPARE_EFFORT_WITH_STACK_MAPS = 10000000 };

// A use outside the block that defines the value.
typedef struct FarUse {
    Point point;
    uint32_t next;
} FarUse;

typedef struct Reach {
    Point last; // in its own block; 0 if it has no use there
    uint32_t far_uses;
} Reach;

typedef struct Liveness {
    Allocator *allocator;
    Reach *reaches; // of each value
    IndexArray defined;
    ARRAY(FarUse) far_uses; // the first is unused

    // Clobbers are gathered for a word at a time, since most calls have the same.
    const UnitSet *clobbers;
    uint32_t clobber_word;
    uint64_t clobber_mask;

    // For the value whose paths are being followed.
    uint64_t *points;
    uint32_t first_word, last_word;
    VReg *live_in, *live_out; // for each block, the latest value that was
    BlockId *work;
    uint64_t effort; // so far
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

bool edge_remakes(const Allocator *allocator, const MachineBlock *block, const MachineEdge *edge,
                  VReg argument) {
    const MachineInstruction *remake = allocator->values[argument].remake;
    return remake && (block->edge_count != 2 || block->edges[1].kind != EDGE_ORDINARY ||
                      edge->probability < RARE_EDGE || remake->opcode == MACHINE_UNDEFINED ||
                      has_one_predecessor(allocator, edge->target));
}

// ---- Reservations ----

static void reserve_units(Allocator *allocator, UnitSet units, uint32_t word, uint64_t mask) {
    uint64_t *row = allocator->reserved + (size_t)word * allocator->tables->unit_count;
    for_each_unit (unit, units)
        row[unit] |= mask;
}

static void reserve_register(Allocator *allocator, Register reg, Point first, Point last) {
    for (uint32_t word = first / 64; word <= last / 64; word++)
        reserve_units(allocator, machine_units(allocator->machine, reg), word,
                      span_mask(word, first, last));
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
    liveness->reaches[reg] = (Reach){0};
    Value *value = &liveness->allocator->values[reg];
    *value = (Value){.definition = point};
    return value;
}

static inline void use(Liveness *liveness, VReg reg, Point point, Point block_start) {
    Reach *reach = &liveness->reaches[reg];
    if (liveness->allocator->values[reg].definition >= block_start) {
        reach->last = MAX(reach->last, point);
        return;
    }
    array_push(liveness->allocator->arena, &liveness->far_uses, (FarUse){point, reach->far_uses});
    reach->far_uses = liveness->far_uses.count - 1;
}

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
        value->remake = instruction;
    else
        liveness->reaches[result->index].last = result_point(step);
}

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
    if (!allocator->values[operand->index].remake)
        use(liveness, operand->index, gap_point(step), block_start);
}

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
    if ((instruction->properties & (PROPERTY_CALLS | PROPERTY_RETURNS)) == PROPERTY_CALLS)
        points_add(allocator->calls, result_point(step), result_point(step));
}

// What a side exit needs stays live to the end of the block, which is soon after.
static void scan_block(Liveness *liveness, BlockId id) {
    Allocator *allocator = liveness->allocator;
    const MachineBlock *block = block_of(allocator, id);
    Step step = allocator->entry_steps[id];
    Point start = use_point(step);
    for (uint32_t i = 0; i < block->parameter_count; i++) {
        define(liveness, block->parameters[i], start)->is_carried =
            allocator->flow->blocks[id].loop == id;
        liveness->reaches[block->parameters[i]].last = start + 1;
    }
    for_each_instruction (instruction, block)
        scan_instruction(liveness, instruction, ++step, start);
    for_each_edge (edge, block)
        for (uint32_t i = 0; i < block_of(allocator, edge->target)->parameter_count; i++)
            if (!edge_remakes(allocator, block, edge, edge->arguments[i]))
                use(liveness, edge->arguments[i], result_point(step), start);
}

// ---- Ranges ----

static void add_span(Liveness *liveness, Point first, Point last) {
    points_add(liveness->points, first, last);
    liveness->effort++;
    liveness->last_word = MAX(liveness->last_word, last / 64);
}

static void follow_paths(Liveness *liveness, VReg reg, Point start, BlockId from) {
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
            add_span(liveness, before == home ? start : entry_point(allocator, before),
                     exit_point(allocator, before));
            if (before != home && liveness->live_in[before] != reg) {
                liveness->live_in[before] = reg;
                liveness->work[count++] = before;
            }
        }
    }
}

static Range take_points(Liveness *liveness) {
    uint32_t count = 0;
    for (uint32_t word = liveness->first_word; word <= liveness->last_word; word++)
        count += liveness->points[word] != 0;
    Range range = {arena_new(liveness->allocator->arena, Chunk, count), 0, 0};
    for (uint32_t word = liveness->first_word; word <= liveness->last_word; word++) {
        if (liveness->points[word])
            range.items[range.count++] = (Chunk){liveness->points[word], word};
        liveness->points[word] = 0;
    }
    return range;
}

static Range find_range(Liveness *liveness, VReg reg) {
    Allocator *allocator = liveness->allocator;
    Reach reach = liveness->reaches[reg];
    Point start = allocator->values[reg].definition + (allocator->values[reg].fixed != NO_REGISTER);
    if (!reach.far_uses)
        return reach.last >= start ? range_of_span(allocator->arena, start, reach.last)
                                   : (Range){0};
    liveness->first_word = liveness->last_word = start / 64;
    for (uint32_t at = reach.far_uses; at; at = liveness->far_uses.items[at].next) {
        Point point = liveness->far_uses.items[at].point;
        BlockId block = allocator->step_blocks[point / 2];
        if (liveness->live_out[block] == reg || (liveness->points[point / 64] & point_bit(point)))
            continue;
        add_span(liveness, entry_point(allocator, block), point);
        if (liveness->live_in[block] != reg)
            follow_paths(liveness, reg, start, block);
    }
    return take_points(liveness);
}

bool find_live_ranges(Allocator *allocator) {
    Arena *arena = allocator->arena;
    const FlowGraph *flow = allocator->flow;
    uint32_t value_count = allocator->machine->classes.count;
    allocator->values = arena_new(arena, Value, value_count);
    allocator->reserved = arena_zeroed(
        arena, uint64_t, (size_t)allocator->word_count * allocator->tables->unit_count);
    allocator->is_constrained = arena_new(arena, bool, allocator->step_count);
    allocator->calls = arena_zeroed(arena, uint64_t, allocator->word_count);
    Liveness liveness = {.allocator = allocator,
                         .reaches = arena_new(arena, Reach, value_count),
                         .defined = {arena_new(arena, VReg, value_count), 0, value_count},
                         .points = arena_zeroed(arena, uint64_t, allocator->word_count),
                         .live_in = arena_indices(arena, flow->block_count),
                         .live_out = arena_indices(arena, flow->block_count),
                         .work = arena_new(arena, BlockId, flow->block_count)};
    array_push(arena, &liveness.far_uses, (FarUse){0});
    for (uint32_t position = 0; position < flow->order_count; position++)
        scan_block(&liveness, flow->order[position]);
    flush_clobbers(&liveness);
    for (uint32_t word = 0; word < allocator->word_count; word++)
        reserve_units(allocator, allocator->unusable, word, UINT64_MAX);
    uint64_t limit =
        ((uint64_t)allocator->step_count + allocator->recorded_count) * EFFORT_FOR_EACH_STEP +
        (allocator->recorded_count ? SPARE_EFFORT_WITH_STACK_MAPS : SPARE_EFFORT);
    array_for_each (reg, &liveness.defined) {
        allocator->values[*reg].range = find_range(&liveness, *reg);
        liveness.effort += (uint64_t)allocator->values[*reg].range.count * CHUNK_EFFORT;
        if (liveness.effort > limit)
            return false;
    }
    allocator->defined = liveness.defined;
    return true;
}
