// Resolution: rewrites each operand with its value's register or slot, and inserts a move wherever
// a value changes its place, within a block or along an edge. This also takes the code out of SSA
// form, since the arguments of an edge become moves to the places of the parameters.
//
// A value in SSA form never changes, so one store just after its definition keeps its slot valid
// for good. The alternative is to store it each time that it leaves a register, which is cheaper if
// that happens only on cold paths. To choose between the two, all moves are listed before any is
// emitted.
#include <math.h>

#include "machine/debug_values.h"
#include "machine/funclets.h"
#include "regalloc/places.h"
#include "regalloc/stack_maps.h"

typedef struct Resolver {
    Allocator *allocator;
    Mover mover;
    ARRAY(Move) moves;          // linked lists; index 0 is unused, so that 0 can end a list
    uint32_t first_early_store; // the moves from here on are stores just after definitions
    uint32_t *gap_moves;        // for each step, the head of the list for the gap before it
    uint32_t *edge_moves;       // the same for each edge, numbered as in the flow graph
    uint32_t *entering;         // for each entry of flow->predecessors, which of its edges it means
    Point *side_exits;          // for each block, the point where edges after the first leave
    uint64_t *entries;          // a dense set: the first point of each block
} Resolver;

// The point at which the block's edge number `index` leaves it.
static Point edge_point(const Resolver *resolver, BlockId id, uint32_t index) {
    return index ? resolver->side_exits[id] : exit_point(resolver->allocator, id);
}

// Fills in `entering`, `entries` and `side_exits`. The flow graph's predecessors are rewritten in
// the same order as `entering`, so that the two arrays correspond.
static void index_edges(Resolver *resolver) {
    const Allocator *allocator = resolver->allocator;
    const FlowGraph *flow = allocator->flow;
    uint32_t *next =
        arena_copy(allocator->arena, uint32_t, flow->first_predecessor, flow->block_count);
    for (uint32_t position = 0; position < flow->order_count; position++) {
        BlockId id = flow->order[position];
        const MachineBlock *block = block_of(allocator, id);
        for (uint32_t i = 0; i < block->edge_count; i++) {
            uint32_t at = next[block->edges[i].target]++;
            flow->predecessors[at] = id;
            resolver->entering[at] = i;
        }
        points_add(resolver->entries, entry_point(allocator, id), entry_point(allocator, id));
        resolver->side_exits[id] = exit_point(allocator, id);
        for (uint32_t i = 0; block->edge_count > 1 && block->edges[1].kind != EDGE_ORDINARY &&
                             i < block->instruction_count;
             i++)
            if (block->instructions[i].flags & MACHINE_LEAVES_BLOCK)
                resolver->side_exits[id] = result_point(allocator->entry_steps[id] + i + 1);
    }
}

// ---- Listing the moves ----

// Whether the move puts its source in the source's own slot.
static bool is_store(const Allocator *allocator, const Move *move) {
    return is_slot(move->to) && move->from != NOWHERE && !is_slot(move->from) &&
           move->source != NO_VREG &&
           move->to == FIRST_SLOT_PLACE + allocator->values[move->source].web->slot &&
           allocator->values[move->source].web == allocator->values[move->result].web;
}

// A move from a place to itself emits nothing. It is listed only for the checker, which must learn
// that the place now goes by the name of the move's result.
static inline bool is_needed(const Resolver *resolver, Move move) {
    return move.to != NOWHERE && (move.to != move.from || resolver->mover.record);
}

// Adds a move to a list. If it is a store, its cost is added to the value's for choose_stores.
static void add_move(Resolver *resolver, uint32_t *list, Move move, float frequency) {
    if (is_store(resolver->allocator, &move))
        resolver->allocator->values[move.source].store_cost += frequency + SIZE_COST;
    move.next = *list;
    *list = resolver->moves.count;
    array_push(resolver->allocator->arena, &resolver->moves, move);
}

static inline void add_gap_move(Resolver *resolver, Step step, Move move) {
    if (is_needed(resolver, move))
        add_move(resolver, &resolver->gap_moves[step], move,
                 frequency_at(resolver->allocator, use_point(step)));
}

static inline void add_edge_move(Resolver *resolver, BlockId id, uint32_t index, Move move) {
    if (!is_needed(resolver, move))
        return;
    const MachineBlock *block = block_of(resolver->allocator, id);
    // Nothing can be done on the way to a funclet's pad, so choose_stores must do it earlier.
    if (UNLIKELY(block_pad(block_of(resolver->allocator, block->edges[index].target))) &&
        is_store(resolver->allocator, &move))
        resolver->allocator->values[move.source].store_cost = INFINITY;
    add_move(resolver, &resolver->edge_moves[resolver->allocator->flow->first_edge[id] + index],
             move, block->frequency * block->edges[index].probability);
}

// For a value that is live into a block, lists a move on each edge that brings it in another place.
static void list_entry_moves(Resolver *resolver, VReg reg, Point entry) {
    const Allocator *allocator = resolver->allocator;
    const FlowGraph *flow = allocator->flow;
    const Value *value = &allocator->values[reg];
    BlockId id = allocator->step_blocks[entry / 2];
    Place to = place_of(value, entry);
    for (uint32_t at = flow->first_predecessor[id]; at < flow->first_predecessor[id + 1]; at++) {
        Point exit = edge_point(resolver, flow->predecessors[at], resolver->entering[at]);
        add_edge_move(resolver, flow->predecessors[at], resolver->entering[at],
                      move_of(reg, to, place_of(value, exit)));
    }
}

// Lists the moves of a value whose web was split, by visiting the points at which a bundle or a
// block starts or ends. If the place changes between the two points of one step, the value is going
// to its slot, and the store goes in the gap before that step.
static void list_changes(Resolver *resolver, VReg reg) {
    const Value *value = &resolver->allocator->values[reg];
    Point start = range_first(&value->range);
    array_for_each (chunk, &value->range) {
        uint64_t entries = resolver->entries[chunk->word];
        for (uint64_t left = (place_changes(value->web, chunk->word) | entries) & chunk->mask; left;
             left &= left - 1) {
            Point point = chunk->word * 64 + trailing_zeros(left);
            if (point == start)
                continue;
            if (entries & point_bit(point))
                list_entry_moves(resolver, reg, point);
            else if (point % 2 == 0 || place_of(value, point) != place_of(value, point - 1))
                add_gap_move(
                    resolver, point / 2,
                    move_of(reg, place_of(value, point), place_of(value, gap_point(point / 2))));
        }
    }
}

// A fixed result normally leaves its register in the next gap. A side exit skips that gap, so if
// the value is live there, the edge needs the same move.
static void list_side_exit_moves(Resolver *resolver, VReg reg) {
    const Allocator *allocator = resolver->allocator;
    const Value *value = &allocator->values[reg];
    BlockId id = allocator->step_blocks[value->definition / 2];
    for (uint32_t i = 1;
         resolver->side_exits[id] == value->definition && i < block_of(allocator, id)->edge_count;
         i++)
        if (range_contains(&value->range,
                           entry_point(allocator, block_of(allocator, id)->edges[i].target)))
            add_edge_move(resolver, id, i, move_of(reg, value->web->whole.reg, value->fixed));
}

// Lists the moves that a value needs because it is defined in a fixed register or was split.
static void list_value_moves(Resolver *resolver, VReg reg) {
    const Value *value = &resolver->allocator->values[reg];
    if (value->range.count == 0)
        return;
    if (value->fixed)
        add_gap_move(resolver, value->definition / 2 + 1,
                     move_of(reg, place_of(value, value->definition + 1), value->fixed));
    if (!is_whole(value->web))
        list_changes(resolver, reg);
    else if (value->fixed)
        list_side_exit_moves(resolver, reg);
}

// Lists the move that fetches a use in the gap: to its fixed register, or to the place of the
// result that it is tied or copied to.
static void list_operand_move(Resolver *resolver, const MachineInstruction *instruction,
                              const MachineOperand *use, Step step) {
    const Value *values = resolver->allocator->values;
    Move move = {
        .to = use->constraint, .from = use->index, .result = use->index, .source = NO_VREG};
    if (use->kind == OPERAND_VIRTUAL) {
        move.source = use->index;
        move.from = values[use->index].rematerializer
                        ? NOWHERE
                        : place_of(&values[use->index], gap_point(step));
    }
    if (!(use->role & ROLE_FIXED)) {
        move.result = result_of_move(instruction, use)->index;
        move.to = place_of(&values[move.result], use_point(step));
    } else if (use->kind != OPERAND_VIRTUAL) {
        return;
    }
    add_gap_move(resolver, step, move);
}

// Lists the moves that a block's constrained operands and its edges' arguments need.
static void list_block_moves(Resolver *resolver, BlockId id) {
    const Allocator *allocator = resolver->allocator;
    const MachineBlock *block = block_of(allocator, id);
    Step step = allocator->entry_steps[id];
    for_each_instruction (instruction, block) {
        if (!allocator->is_constrained[++step])
            continue;
        for_each_operand (operand, instruction)
            if (!(operand->role & ROLE_DEFINES) && is_read_in_gap(instruction, operand))
                list_operand_move(resolver, instruction, operand, step);
    }
    for (uint32_t index = 0; index < block->edge_count; index++) {
        const MachineEdge *edge = &block->edges[index];
        const MachineBlock *target = block_of(allocator, edge->target);
        for (uint32_t i = 0; i < target->parameter_count; i++) {
            VReg argument = edge->arguments[i], parameter = target->parameters[i];
            Place from =
                edge_rematerializes(allocator, block, edge, argument)
                    ? NOWHERE
                    : place_of(&allocator->values[argument], edge_point(resolver, id, index));
            Place to =
                place_of(&allocator->values[parameter], entry_point(allocator, edge->target));
            add_edge_move(resolver, id, index, (Move){to, from, parameter, argument, true, 0});
        }
    }
}

// Lists the store of a pre-spilled value on every way out of its definition: in the next gap, and
// on each edge that leaves before that gap and leads to where the value could be used.
static void store_prespilled_value(Resolver *resolver, VReg reg) {
    const Allocator *allocator = resolver->allocator;
    Value *value = &allocator->values[reg];
    if (value->rematerializer)
        return;
    value->is_stored_at_definition = true;
    Point defined = step_end(value->definition);
    Move store = move_of(reg, FIRST_SLOT_PLACE + value->web->slot, place_of(value, defined));
    if (is_slot(store.from))
        return;
    BlockId id = allocator->step_blocks[defined / 2];
    if (defined != exit_point(allocator, id))
        add_gap_move(resolver, defined / 2 + 1, store);
    if (defined != exit_point(allocator, id) && defined != resolver->side_exits[id])
        return;
    const MachineBlock *block = block_of(allocator, id);
    for (uint32_t i = 0; i < block->edge_count; i++)
        if (edge_point(resolver, id, i) == defined && block->edges[i].target != id &&
            !block_pad(block_of(allocator, block->edges[i].target)) &&
            flow_dominates(allocator->flow, id, block->edges[i].target))
            add_edge_move(resolver, id, i, store);
}

// Stores the value once, just after its definition, if that costs no more than the stores that are
// listed for it. emit_list then leaves those out. The factor of 1.001 lets a tie go to the single
// store despite rounding.
static void choose_stores(Resolver *resolver, VReg reg) {
    const Allocator *allocator = resolver->allocator;
    Value *value = &allocator->values[reg];
    if (value->store_cost == 0 || value->rematerializer || value->is_prespilled ||
        value->range.count == 0)
        return;
    Point defined = step_end(value->definition);
    Place place = place_of(value, defined);
    if (!is_slot(place)) {
        // A side exit would skip the store. With funclets, it leads where the value is not live.
        if (frequency_at(allocator, defined) + SIZE_COST > value->store_cost * 1.001F ||
            (resolver->side_exits[allocator->step_blocks[defined / 2]] == defined &&
             !isinf(value->store_cost)) ||
            !range_contains(&value->range, defined + 1))
            return;
        Move store = move_of(reg, FIRST_SLOT_PLACE + value->web->slot, place);
        store.next = resolver->gap_moves[defined / 2 + 1];
        resolver->gap_moves[defined / 2 + 1] = resolver->moves.count;
        array_push(allocator->arena, &resolver->moves, store);
    }
    value->is_stored_at_definition = true;
}

// ---- Emitting the moves ----

// Emits the list that starts at `first` as one parallel move, just before the point
// `after`. A move that turns out to need no code is still recorded for the checker, with all such
// reads before all such writes.
static void emit_list(Resolver *resolver, uint32_t first, Point after) {
    const Allocator *allocator = resolver->allocator;
    Mover *mover = &resolver->mover;
    Move *moves = resolver->moves.items;
    for (uint32_t at = first; at; at = moves[at].next) {
        Move *move = &moves[at];
        if (at < resolver->first_early_store && is_store(allocator, move) &&
            allocator->values[move->source].is_stored_at_definition)
            move->from = move->to;
        if (move->from != move->to)
            array_push(allocator->arena, &mover->moves, *move);
    }
    mover->after = after;
    emit_moves(mover);
    for (uint32_t at = first; mover->record && at; at = moves[at].next) {
        if (moves[at].from == moves[at].to) {
            record_action(mover, ACTION_READ, moves[at].from, moves[at].source);
        }
    }
    for (uint32_t at = first; mover->record && at; at = moves[at].next)
        if (moves[at].from == moves[at].to)
            record_write(mover, &moves[at]);
}

// Emits the moves of an edge, unless they have been emitted already.
static void emit_edge(Resolver *resolver, BlockId id, uint32_t index) {
    const Allocator *allocator = resolver->allocator;
    uint32_t number = allocator->flow->first_edge[id] + index;
    if (resolver->edge_moves[number] == 0)
        return;
    Record *record = resolver->mover.record;
    uint32_t first = record ? record->actions.count : 0;
    emit_list(resolver, resolver->edge_moves[number],
              entry_point(allocator, allocator->flow->edge_targets[number]));
    assert(!block_pad(block_of(allocator, allocator->flow->edge_targets[number])) ||
           allocator->machine->emitted.count == 0);
    resolver->edge_moves[number] = 0;
    if (record)
        record->edges[number] = (Span){first, record->actions.count};
}

// ---- Instructions ----

// The place of an operand that is neither fixed nor read in the gap. A result that is
// rematerialised wherever it is needed has the place NOWHERE.
static inline Place place_of_simple_operand(const Allocator *allocator,
                                            const MachineOperand *operand, Step step) {
    const Value *value = &allocator->values[operand->index];
    if (operand->role & ROLE_DEFINES)
        return value->range.count ? place_of(value, result_point(step)) : NOWHERE;
    return place_of(value, read_point(operand, step));
}

// The place in which the instruction itself finds or leaves any operand, after the gap's moves.
static Place place_of_operand(const Allocator *allocator, const MachineInstruction *instruction,
                              const MachineOperand *operand, Step step) {
    if (operand->role & ROLE_FIXED)
        return operand->constraint;
    if (operand->role & ROLE_DEFINES)
        return place_of_simple_operand(allocator, operand, step);
    const MachineOperand *result = is_read_in_gap(instruction, operand)
                                       ? result_of_move(instruction, operand)
                                       : result_holding(allocator, instruction, operand);
    return place_of(&allocator->values[(result ? result : operand)->index],
                    read_point(operand, step));
}

// Tells the checker what the instruction reads, clobbers and defines, in that order. The values in
// a stack map are checked both before and after the definitions, since they must survive both.
static void record_instruction(Resolver *resolver, const MachineInstruction *instruction,
                               Step step) {
    const Allocator *allocator = resolver->allocator;
    Mover *mover = &resolver->mover;
    for_each_operand (operand, instruction) {
        if (operand->kind != OPERAND_VIRTUAL || (operand->role & ROLE_DEFINES))
            continue;
        const MachineOperand *name = operand->role & ROLE_FIXED ? operand
                                     : is_read_in_gap(instruction, operand)
                                         ? result_of_move(instruction, operand)
                                         : result_holding(allocator, instruction, operand);
        Place place = place_of_operand(allocator, instruction, operand, step);
        if (place != NOWHERE || !can_fold_constant(allocator, instruction, operand))
            record_action(mover, ACTION_READ, place, (name ? name : operand)->index);
    }
    for_each_unit (unit, machine_units_written(allocator->machine, instruction))
        record_action(mover, ACTION_CLOBBER, unit, NO_VREG);
    if (instruction->flags & MACHINE_HAS_STACK_MAP)
        record_survivors(mover, instruction, step);
    for_each_operand (operand, instruction)
        if (operand->kind == OPERAND_VIRTUAL && (operand->role & ROLE_DEFINES))
            record_action(mover, ACTION_DEFINE,
                          place_of_operand(allocator, instruction, operand, step), operand->index);
    if (instruction->flags & MACHINE_HAS_STACK_MAP)
        record_survivors(mover, instruction, step);
    if (instruction->flags & MACHINE_LEAVES_BLOCK)
        record_action(mover, ACTION_LEAVE, NOWHERE, NO_VREG);
}

// Turns the instruction into its memory form, which reads the foldable operand straight from its
// slot. A constant has no slot, and is read from where its `rematerializer` would load it.
static void fold_operand(MachineFunction *machine, MachineInstruction *instruction,
                         const MachineInstruction *rematerializer) {
    const CodeHooks *code = machine->isa->code;
    const InstructionInfo *info = machine_info(machine, instruction);
    unsigned folded = info->foldable_operand;
    MachineOperand *operands =
        arena_new(machine->arena, MachineOperand,
                  machine->tables->instructions[info->memory_form].operand_count);
    memcpy(operands, instruction->operands, folded * sizeof *operands);
    unsigned added = rematerializer
                         ? code->address_constant(rematerializer, operands + folded)
                         : code->address_slot(instruction->operands[folded], operands + folded);
    memcpy(operands + folded + added, instruction->operands + folded + 1,
           (info->operand_count - folded - 1) * sizeof *operands);
    machine_replace_with(machine, instruction, info->memory_form, operands);
}

// Emits the instruction with places for its operands. A copy and the like emit nothing, since the
// moves in the gap have done their work. Nor does a constant that is only ever rematerialised.
static void emit_instruction(Resolver *resolver, const MachineInstruction *original, Step step) {
    Allocator *allocator = resolver->allocator;
    MachineFunction *machine = allocator->machine;
    if (original->opcode == MACHINE_COPY || original->opcode == MACHINE_UNDEFINED ||
        original->opcode == MACHINE_INCOMING)
        return;
    if ((original->properties & PROPERTY_REMATERIALIZABLE) &&
        place_of_operand(allocator, original, original->operands, step) == NOWHERE)
        return;
    // The operands are rewritten in place, unless the originals are needed again: to follow a tie
    // from one to another, or to rematerialise the result.
    bool is_simple = !allocator->is_constrained[step];
    MachineInstruction *instruction = array_add(machine->arena, &machine->emitted);
    *instruction = *original;
    if (!is_simple || (original->properties & PROPERTY_REMATERIALIZABLE))
        instruction->operands =
            arena_copy(machine->arena, MachineOperand, original->operands, original->operand_count);
    const InstructionInfo *info = machine_info(machine, original);
    bool folds = false;
    const MachineInstruction *folded_constant = NULL;
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        MachineOperand *operand = &instruction->operands[i];
        if (operand->kind != OPERAND_VIRTUAL && !(operand->role & ROLE_TIED))
            continue;
        Place place = is_simple
                          ? place_of_simple_operand(allocator, operand, step)
                          : place_of_operand(allocator, original, &original->operands[i], step);
        if (UNLIKELY(place == NOWHERE))
            folded_constant = allocator->values[operand->index].rematerializer;
        operand->kind = is_slot(place) ? OPERAND_SLOT : OPERAND_REGISTER;
        operand->index = is_slot(place) ? place - FIRST_SLOT_PLACE : place;
        if (is_slot(place))
            folds |= info->memory_form && i == info->foldable_operand;
        else if (operand->role & ROLE_DEFINES)
            allocator->written =
                units_union(allocator->written, machine_units(machine, (Register)place));
    }
    if (folds || folded_constant)
        fold_operand(machine, instruction, folded_constant);
}

// Returns the block's new instructions, with the moves of its gaps. The moves of an edge go here
// too if they can: at the start of a block with one predecessor, or before a jump. split_edges
// deals with the edges that remain.
static MachineBlock rewrite_block(Resolver *resolver, BlockId id) {
    Allocator *allocator = resolver->allocator;
    MachineFunction *machine = allocator->machine;
    const FlowGraph *flow = allocator->flow;
    const MachineBlock *block = block_of(allocator, id);
    Record *record = resolver->mover.record;
    if (has_one_predecessor(allocator, id))
        emit_edge(resolver, flow->predecessors[flow->first_predecessor[id]],
                  resolver->entering[flow->first_predecessor[id]]);
    if (UNLIKELY(machine->debug_tracker))
        machine->debug_tracker->edge_move_counts[id] = machine->emitted.count;
    Step step = allocator->entry_steps[id];
    Span span = {record ? record->actions.count : 0, 0};
    for_each_instruction (instruction, block) {
        step++;
        machine->origin = instruction->origin;
        if (resolver->gap_moves[step])
            emit_list(resolver, resolver->gap_moves[step], use_point(step));
        if (record) {
            record_instruction(resolver, instruction, step);
            record->blocks[id] = (Span){span.first, record->actions.count};
        }
        if (instruction->opcode == MACHINE_JUMP)
            emit_edge(resolver, id, 0);
        emit_instruction(resolver, instruction, step);
    }
    MachineBlock rewritten = {0};
    machine_take_emitted(machine, &rewritten);
    return rewritten;
}

// Splits each of the block's edges that still has moves, a critical edge, and puts them in the new
// block.
static void split_edges(Resolver *resolver, BlockId id) {
    MachineFunction *machine = resolver->allocator->machine;
    for (uint32_t index = 0; index < machine->blocks.items[id].edge_count; index++) {
        emit_edge(resolver, id, index);
        if (machine->emitted.count == 0)
            continue;
        assert(machine->blocks.items[id].edges[index].kind != EDGE_COMPUTED);
        machine_split_edge(machine, id, index);
    }
}

// The blocks keep their old instructions until all are rewritten, since rematerialisation copies
// from those.
static void rewrite_blocks(Resolver *resolver) {
    Allocator *allocator = resolver->allocator;
    const FlowGraph *flow = allocator->flow;
    MachineBlock *rewritten = arena_zeroed(allocator->arena, MachineBlock, flow->block_count);
    for (uint32_t position = 0; position < flow->order_count; position++)
        rewritten[flow->order[position]] = rewrite_block(resolver, flow->order[position]);
    for (uint32_t position = 0; position < flow->order_count; position++)
        split_edges(resolver, flow->order[position]);
    if (resolver->mover.record)
        check_allocation(allocator->machine, resolver->mover.record);
    for (BlockId id = 0; id < flow->block_count; id++) {
        MachineBlock *block = block_of(allocator, id);
        block->instructions = rewritten[id].instructions;
        block->instruction_count = rewritten[id].instruction_count;
        block->parameter_count = 0;
    }
}

// For debug information: where the value is at the start of each block.
static void track_live_ins(const Resolver *resolver, VReg reg) {
    const Allocator *allocator = resolver->allocator;
    const Value *value = &allocator->values[reg];
    if (!allocator->machine->debug_tracker->values_of[reg] || value->rematerializer)
        return;
    array_for_each (chunk, &value->range) {
        for (uint64_t left = resolver->entries[chunk->word] & chunk->mask; left; left &= left - 1) {
            Point point = chunk->word * 64 + trailing_zeros(left);
            track_live_in(allocator->machine, allocator->step_blocks[point / 2],
                          place_of(value, point), reg, point / 2 == value->definition / 2);
        }
    }
}

// Gives out the slots, lists all the moves, chooses where to store each value, and rewrites the
// code.
void resolve_places(Allocator *allocator) {
    Arena *arena = allocator->arena;
    const FlowGraph *flow = allocator->flow;
    uint32_t edge_count = flow->first_edge[flow->block_count];
    Resolver resolver = {
        .allocator = allocator,
        .mover = {.allocator = allocator, .record = start_record(allocator->machine)},
        .gap_moves = arena_zeroed(arena, uint32_t, allocator->step_count),
        .edge_moves = arena_zeroed(arena, uint32_t, edge_count),
        .entering = arena_new(arena, uint32_t, edge_count),
        .side_exits = arena_new(arena, Point, flow->block_count),
        .entries = arena_zeroed(arena, uint64_t, allocator->word_count)};
    array_reserve(arena, &resolver.moves, allocator->step_count / 2 + 1);
    resolver.moves.count = 1;
    settle_places(allocator);
    index_edges(&resolver);
    array_for_each (reg, &allocator->defined)
        list_value_moves(&resolver, *reg);
    for (uint32_t position = 0; position < flow->order_count; position++)
        list_block_moves(&resolver, flow->order[position]);
    resolver.first_early_store = resolver.moves.count;
    array_for_each (reg, &allocator->defined)
        choose_stores(&resolver, *reg);
    array_for_each (reg, &allocator->prespilled)
        store_prespilled_value(&resolver, *reg);
    for (uint32_t i = 0; allocator->machine->debug_tracker && i < allocator->defined.count; i++)
        track_live_ins(&resolver, allocator->defined.items[i]);
    rewrite_blocks(&resolver);
}
