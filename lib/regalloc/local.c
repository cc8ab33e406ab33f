// The allocator for code that is not optimised. It needs no live ranges: it goes backwards through
// each block, gives a value a register at the first use that it meets, and frees that at the
// definition. A value that loses its register on the way, or that comes from another block, is
// reloaded from a slot, which its definition then knows to fill.
//
// A parameter has an inbox: a slot that each predecessor fills before it leaves, and that the block
// reads on entry. So no edge needs code of its own, except to carry an output of asm goto.
#include "machine/trail.h"
#include "regalloc/explain.h"
#include "regalloc/record.h"
#include "regalloc/regalloc.h"

typedef struct LocalValue {
    Place slot; // NOWHERE unless it is reloaded
    VReg inbox; // of a parameter, once there is one
    Register reg;
    Register arrives_in; // if it is an argument or the result of a call
} LocalValue;

// What goes between instructions: a move of `source` that is then called `result`, or else an
// action.
typedef struct Item {
    uint32_t position; // how many of the block's instructions come before it
    Place to, from;
    VReg result, source;
    ActionKind action;
} Item;

typedef ARRAY(Item) Items;

typedef struct Local {
    MachineFunction *machine;
    const TargetTables *tables;
    Record *record; // or NULL
    LocalValue *values;
    UnitSet unusable, preserved, written;

    // After the instruction being allocated, and then before it.
    UnitSet held;
    VReg holders[MAX_UNITS];
    uint32_t eviction_count;

    UnitSet arriving;  // where the block's arguments are on entry
    UnitSet blocked;   // for the rest of this instruction's operands
    uint32_t position; // for new items
    Items items;       // of the block, last first
    Items after;       // the moves that follow this instruction, which come before its reloads
    Items before;      // and those that precede it
    Items references;  // that it relocates: each is to be put in its result's slot before those
    IndexArray places; // of its operands
    bool drops_instructions; // the block has some that leave no code
} Local;

static UnitSet units_of(const Local *local, Register reg) {
    return local->tables->registers[reg].unit_set;
}

static ClassId class_of(const Local *local, VReg value) {
    return local->machine->classes.items[value];
}

static Place slot_of(Local *local, VReg value) {
    Place *slot = &local->values[value].slot;
    if (*slot == NOWHERE) {
        *slot = new_spill_slot(local->machine, class_of(local, value));
        if (UNLIKELY(local->machine->explanation))
            explain_local_spill(local->machine, value, *slot - FIRST_SLOT_PLACE);
    }
    return *slot;
}

static inline void add_move(Local *local, Items *items, Place to, Place from, VReg result,
                            VReg source) {
    if (to != from || local->record)
        array_push(local->machine->arena, items,
                   (Item){local->position, to, from, result, source, ACTION_WRITE});
}

static void add_action(Local *local, ActionKind action, Place place, VReg value) {
    if (UNLIKELY(local->record))
        array_push(local->machine->arena, &local->items,
                   (Item){local->position, place, NOWHERE, value, NO_VREG, action});
}

// ---- Registers ----

static inline void hold(Local *local, VReg value, Register reg) {
    const RegisterInfo *info = &local->tables->registers[reg];
    local->values[value].reg = reg;
    local->held = units_union(local->held, info->unit_set);
    local->holders[info->units[0]] = value;
    for (unsigned i = 1; i < info->unit_count; i++)
        local->holders[info->units[i]] = value;
}

static void release(Local *local, VReg value) {
    local->held = units_without(local->held, units_of(local, local->values[value].reg));
    local->values[value].reg = NO_REGISTER;
}

// Those who hold the units get them back, from their slots, just after the current instruction.
static void displace(Local *local, UnitSet units) {
    while (units_overlap(units, local->held)) {
        UnitSet taken = units_common(units, local->held);
        VReg value = local->holders[units_take_first(&taken)];
        add_move(local, &local->items, local->values[value].reg, slot_of(local, value), value,
                 value);
        release(local, value);
    }
}

static Register choose_register(Local *local, VReg value) {
    const RegisterClass *class = &local->tables->classes[class_of(local, value)];
    const Register *end = class->order + class->register_count;
    UnitSet taken = units_union(local->blocked, local->held);
    Register wanted = local->values[value].arrives_in;
    if (wanted && !units_overlap(units_of(local, wanted), taken))
        return wanted;
    for (const Register *reg = class->order; reg != end; reg++) {
        if (units_overlap(units_of(local, *reg), taken))
            continue;
        if (units_overlap(units_of(local, *reg), local->preserved))
            break;
        if (!units_overlap(units_of(local, *reg), local->arriving))
            return *reg;
    }
    for (const Register *reg = class->order; reg != end; reg++)
        if (!units_overlap(units_of(local, *reg), taken))
            return *reg;
    // The registers take turns to be taken away.
    for (unsigned tried = 0; tried < class->register_count; tried++) {
        const Register *reg = &class->order[local->eviction_count++ % class->register_count];
        if (!units_overlap(units_of(local, *reg), local->blocked)) {
            displace(local, units_of(local, *reg));
            return *reg;
        }
    }
    machine_unsupported(local->machine, "an instruction that needs more registers than there are");
}

static void block_register(Local *local, Register reg) {
    local->blocked = units_union(local->blocked, units_of(local, reg));
    local->written = units_union(local->written, units_of(local, reg));
}

static bool lives_in_slot(const Local *local, VReg value) {
    return local->tables->classes[class_of(local, value)].register_count == 0;
}

// ---- Results ----

// `forbidden` is what the result must not be in, unless it is fixed there.
static Place place_result(Local *local, const MachineOperand *result, UnitSet forbidden) {
    VReg value = result->index;
    LocalValue *known = &local->values[value];
    bool is_fixed = result->role & ROLE_FIXED;
    if (lives_in_slot(local, value) && !is_fixed)
        return slot_of(local, value);
    if (known->reg && !(is_fixed && known->reg == result->constraint) &&
        units_overlap(units_of(local, known->reg), forbidden))
        displace(local, units_of(local, known->reg));
    Register reg = is_fixed ? result->constraint : known->reg;
    if (!reg) {
        UnitSet blocked = local->blocked;
        local->blocked = units_union(blocked, forbidden);
        reg = choose_register(local, value);
        local->blocked = blocked;
    }
    block_register(local, reg);
    if (known->reg) {
        add_move(local, &local->after, known->reg, reg, value, value);
        block_register(local, known->reg);
        release(local, value);
    }
    if (known->slot || lives_in_slot(local, value))
        add_move(local, &local->after, slot_of(local, value), reg, value, value);
    return reg;
}

// ---- Uses ----

// Brings the value to a place that the instruction has already been given, under a new name.
static void place_use_in(Local *local, VReg value, Place place, VReg name, Items *before) {
    LocalValue *known = &local->values[value];
    bool can_stay = !is_slot(place) &&
                    machine_class_has(local->machine, class_of(local, value), (Register)place);
    if (!known->reg && can_stay) {
        hold(local, value, (Register)place);
    } else if (!known->reg && !lives_in_slot(local, value)) {
        hold(local, value, choose_register(local, value));
    }
    block_register(local, known->reg);
    add_move(local, before, place, known->reg ? known->reg : slot_of(local, value), name, value);
}

static inline Place place_use(Local *local, VReg value) {
    if (!local->values[value].reg) {
        if (lives_in_slot(local, value))
            return slot_of(local, value);
        hold(local, value, choose_register(local, value));
    }
    block_register(local, local->values[value].reg);
    return local->values[value].reg;
}

// ---- Instructions ----

// The units that an instruction names.
typedef struct Demands {
    UnitSet read, written, written_early;
} Demands;

static Demands find_demands(const Local *local, const MachineInstruction *instruction) {
    const UnitSet *clobbers = machine_info(local->machine, instruction)->clobbers;
    Demands demands = {.written = clobbers ? *clobbers : (UnitSet){{0}}};
    for_each_operand (operand, instruction) {
        bool is_clobber = operand->kind == OPERAND_CLOBBERS;
        if (!is_clobber && !(operand->role & ROLE_FIXED))
            continue;
        UnitSet units = is_clobber ? *operand->clobbers : units_of(local, operand->constraint);
        UnitSet *set =
            is_clobber || (operand->role & ROLE_DEFINES) ? &demands.written : &demands.read;
        *set = units_union(*set, units);
        if (operand->role & ROLE_EARLY)
            demands.written_early = units_union(demands.written_early, units);
    }
    return demands;
}

static void set_place(MachineOperand *operand, Place place) {
    operand->kind = is_slot(place) ? OPERAND_SLOT : OPERAND_REGISTER;
    operand->index = is_slot(place) ? place - FIRST_SLOT_PLACE : place;
}

static bool is_moved(const MachineInstruction *instruction, const MachineOperand *operand) {
    return (operand->role & ROLE_TIED) || instruction->opcode == MACHINE_COPY;
}

// Returns the units that are taken from the start of the instruction.
static UnitSet place_results(Local *local, const MachineInstruction *instruction,
                             const Demands *demands, Place *places) {
    UnitSet early = demands->written_early, fixed_results = {{0}};
    for_each_operand (operand, instruction)
        if ((operand->role & (ROLE_DEFINES | ROLE_FIXED)) == (ROLE_DEFINES | ROLE_FIXED))
            fixed_results = units_union(fixed_results, units_of(local, operand->constraint));
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        const MachineOperand *operand = &instruction->operands[i];
        if (operand->kind != OPERAND_VIRTUAL || !(operand->role & ROLE_DEFINES))
            continue;
        bool is_early = (operand->role & ROLE_EARLY) || is_moved(instruction, operand);
        UnitSet forbidden = operand->role & ROLE_FIXED ? fixed_results
                            : is_early ? units_union(demands->written, demands->read)
                                       : demands->written;
        places[i] = place_result(local, operand, forbidden);
        if (is_early && !is_slot(places[i]))
            early = units_union(early, units_of(local, (Register)places[i]));
    }
    return early;
}

// A value may stay in the register of a fixed use if nothing else is wanted there.
static void clear_fixed_uses(Local *local, const MachineInstruction *instruction) {
    for_each_operand (operand, instruction)
        if ((operand->role & (ROLE_DEFINES | ROLE_FIXED)) == ROLE_FIXED &&
            (operand->kind != OPERAND_VIRTUAL ||
             local->values[operand->index].reg != operand->constraint))
            displace(local, units_of(local, operand->constraint));
}

static void place_uses(Local *local, const MachineInstruction *instruction, Place *places,
                       Items *before) {
    const MachineOperand *operands = instruction->operands;
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (operands[i].kind == OPERAND_VIRTUAL &&
            !(operands[i].role & (ROLE_DEFINES | ROLE_FIXED | ROLE_TIED)) &&
            local->values[operands[i].index].reg)
            block_register(local, local->values[operands[i].index].reg);
    // An ordinary use goes first, lest it find its value in the place of an early result.
    for (int is_constrained = 0; is_constrained < 2; is_constrained++) {
        for (uint32_t i = 0; i < instruction->operand_count; i++) {
            const MachineOperand *use = &operands[i];
            bool is_tied = is_moved(instruction, use);
            if ((use->role & ROLE_DEFINES) ||
                (is_tied || (use->role & ROLE_FIXED)) != is_constrained)
                continue;
            uint32_t result = use->role & ROLE_TIED ? use->constraint : 0;
            if (is_tied && use->kind == OPERAND_REGISTER)
                add_move(local, before, places[i] = places[result], use->index,
                         operands[result].index, NO_VREG);
            else if (use->kind != OPERAND_VIRTUAL)
                continue;
            else if (is_tied)
                place_use_in(local, use->index, places[i] = places[result], operands[result].index,
                             before);
            else if (is_constrained)
                place_use_in(local, use->index, places[i] = use->constraint, use->index, before);
            else
                places[i] = place_use(local, use->index);
        }
    }
}

// A stack map finds whatever it can in slots. Those operands then need no more attention.
static void place_recorded(Local *local, MachineInstruction *instruction, Place *places) {
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        MachineOperand *operand = &instruction->operands[i];
        if (operand->kind != OPERAND_VIRTUAL || !(operand->role & ROLE_ANYWHERE))
            continue;
        bool is_relocated = (operand->role & (ROLE_TIED | ROLE_DEFINES)) == ROLE_TIED;
        VReg name = operand[is_relocated].index;
        places[i] = slot_of(local, name);
        if (is_relocated)
            add_move(local, &local->references, places[i], NOWHERE, name, operand->index);
        else if ((operand->role & ROLE_DEFINES) && local->values[name].reg)
            displace(local, units_of(local, local->values[name].reg));
        set_place(operand, places[i]);
    }
}

// One at a time, since there may be more of them than there are registers.
static NEVER_INLINE void pass_references(Local *local) {
    array_for_each (item, &local->references) {
        local->blocked = local->unusable;
        Place from = place_use(local, item->source);
        add_move(local, &local->items, item->to, from, item->result, item->source);
    }
    local->references.count = 0;
}

static NEVER_INLINE void append_items(Local *local, Items *items) {
    array_for_each (item, items) {
        item->position = local->position;
        array_push(local->machine->arena, &local->items, *item);
    }
    items->count = 0;
}

static Place place_of(const MachineOperand *operand) {
    return operand->kind == OPERAND_SLOT ? operand->index + FIRST_SLOT_PLACE : operand->index;
}

// Last first, like all items. `named` is the instruction's operands as they were before allocation.
static void record_instruction(Local *local, const MachineInstruction *instruction,
                               MachineOperand *named) {
    const MachineOperand *placed = instruction->operands;
    MachineInstruction original = *instruction;
    original.operands = named;
    if (instruction->flags & MACHINE_LEAVES_BLOCK)
        add_action(local, ACTION_LEAVE, NOWHERE, NO_VREG);
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (named[i].kind == OPERAND_VIRTUAL && (named[i].role & ROLE_DEFINES))
            add_action(local, ACTION_DEFINE, place_of(&placed[i]), named[i].index);
    for_each_unit (unit, machine_units_written(local->machine, &original))
        add_action(local, ACTION_CLOBBER, unit, NO_VREG);
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        uint32_t name = !is_moved(instruction, &named[i]) ? i
                        : named[i].role & ROLE_RECORDED   ? i + 1
                        : named[i].role & ROLE_TIED       ? named[i].constraint
                                                          : 0;
        if (named[i].kind == OPERAND_VIRTUAL && !(named[i].role & ROLE_DEFINES))
            add_action(local, ACTION_READ, place_of(&placed[i]), named[name].index);
    }
}

static NEVER_INLINE void allocate_constrained(Local *local, MachineInstruction *instruction) {
    array_reserve(local->machine->arena, &local->places, instruction->operand_count);
    Place *places = local->places.items;
    if (UNLIKELY(instruction->flags & MACHINE_HAS_STACK_MAP))
        place_recorded(local, instruction, places);
    Demands demands = find_demands(local, instruction);
    UnitSet early = place_results(local, instruction, &demands, places);
    local->written = units_union(local->written, units_union(demands.written, demands.read));
    local->drops_instructions |= instruction->opcode <= MACHINE_INCOMING;
    displace(local, demands.written);
    if (units_overlap(demands.read, local->held))
        clear_fixed_uses(local, instruction);
    local->blocked = units_union(local->unusable, units_union(early, demands.read));
    place_uses(local, instruction, places, &local->before);
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (instruction->operands[i].kind == OPERAND_VIRTUAL ||
            (instruction->operands[i].role & ROLE_TIED))
            set_place(&instruction->operands[i], places[i]);
}

static inline Place place_plain_result(Local *local, const MachineOperand *result) {
    const LocalValue *known = &local->values[result->index];
    Place place = known->reg;
    if (place && !known->slot) {
        release(local, result->index);
    } else {
        place = place_result(local, result, (UnitSet){{0}});
        local->blocked = local->unusable;
    }
    return place;
}

// The same, more quickly, for the many instructions that name no register.
static ALWAYS_INLINE void allocate_plain(Local *local, MachineInstruction *instruction) {
    MachineOperand *first = instruction->operands, *tied = NULL;
    MachineOperand *use = first, *end = first + instruction->operand_count;
    VReg result = first->index;
    Place place = NOWHERE;
    if ((first->role & ROLE_DEFINES) && first->kind == OPERAND_VIRTUAL) {
        place = place_plain_result(local, use++);
        set_place(first, place);
        tied = first->role & ROLE_TIED ? first + first->constraint : NULL;
        if (tied && !is_slot(place))
            block_register(local, (Register)place);
    }
    for (; use != end; use++)
        if (use->kind == OPERAND_VIRTUAL && use != tied)
            set_place(use, place_use(local, use->index));
    if (tied) {
        place_use_in(local, tied->index, place, result, &local->before);
        set_place(tied, place);
    }
}

static inline bool is_plain(const Local *local, const MachineInstruction *instruction) {
    const InstructionInfo *info = &local->tables->instructions[instruction->opcode];
    const MachineOperand *first = instruction->operands;
    return info->is_plain && instruction->operand_count == info->operand_count &&
           (!(first->role & ROLE_TIED) ||
            (first->kind == OPERAND_VIRTUAL && first[first->constraint].kind == OPERAND_VIRTUAL));
}

static void emit_item(Local *local, const Item *item) {
    MachineFunction *machine = local->machine;
    if (item->from != NOWHERE && item->from != item->to)
        emit_move_between(machine,
                          class_of(local, item->source == NO_VREG ? item->result : item->source),
                          item->to, item->from);
    if (local->record && item->source != NO_VREG)
        array_push(machine->arena, &local->record->actions,
                   (Action){ACTION_READ, item->from, item->source});
    if (local->record)
        array_push(machine->arena, &local->record->actions,
                   (Action){item->action, item->to, item->result});
}

// A jump from asm goto passes over the moves that follow it, so each label's block, which nothing
// else enters, starts with them too.
static NEVER_INLINE void repeat_at_labels(Local *local, const MachineBlock *block) {
    MachineFunction *machine = local->machine;
    Record *record = local->record;
    for (uint32_t i = 1; i < block->edge_count && block->edges[i].kind == EDGE_COMPUTED; i++) {
        uint32_t first = record ? record->actions.count : 0;
        for (uint32_t item = local->after.count; item-- > 0;)
            emit_item(local, &local->after.items[item]);
        if (record)
            record->edges[machine->flow.first_edge[block - machine->blocks.items] + i] =
                (Span){first, record->actions.count};
        MachineBlock *label = &machine->blocks.items[block->edges[i].target];
        for_each_instruction (instruction, label)
            machine_keep(machine, instruction);
        machine_take_emitted(machine, label);
    }
}

static ALWAYS_INLINE void allocate_instruction(Local *local, const MachineBlock *block,
                                               uint32_t index) {
    MachineFunction *machine = local->machine;
    MachineInstruction *instruction = &block->instructions[index];
    MachineOperand *named = UNLIKELY(local->record)
                                ? arena_copy(machine->arena, MachineOperand, instruction->operands,
                                             instruction->operand_count)
                                : NULL;
    machine->origin = instruction->origin;
    local->blocked = local->unusable;
    if (instruction->operand_count && is_plain(local, instruction))
        allocate_plain(local, instruction);
    else if (instruction->opcode != MACHINE_JUMP)
        allocate_constrained(local, instruction);
    if (local->after.count) {
        if (UNLIKELY(instruction->flags & MACHINE_LEAVES_BLOCK))
            repeat_at_labels(local, block);
        append_items(local, &local->after);
    }
    if (UNLIKELY(named))
        record_instruction(local, instruction, named);
    local->position = index;
    if (local->before.count)
        append_items(local, &local->before);
    if (UNLIKELY(local->references.count))
        pass_references(local);
}

// ---- Blocks ----

static VReg inbox_of(Local *local, VReg parameter) {
    if (!local->values[parameter].inbox)
        local->values[parameter].inbox =
            machine_new_register(local->machine, class_of(local, parameter)).index;
    return local->values[parameter].inbox;
}

static void fill_inboxes(Local *local, const MachineEdge *edge) {
    const MachineBlock *target = &local->machine->blocks.items[edge->target];
    for (uint32_t i = 0; i < target->parameter_count; i++) {
        VReg inbox = inbox_of(local, target->parameters[i]);
        local->blocked = local->unusable;
        Place from = place_use(local, edge->arguments[i]);
        add_move(local, &local->items, slot_of(local, inbox), from, inbox, edge->arguments[i]);
    }
}

static void read_inboxes(Local *local, const MachineBlock *block) {
    for (uint32_t i = 0; i < block->parameter_count; i++) {
        MachineOperand parameter = operand_virtual(block->parameters[i]);
        VReg inbox = inbox_of(local, parameter.index);
        local->blocked = local->unusable;
        Place place = place_result(local, &parameter, (UnitSet){{0}});
        append_items(local, &local->after);
        add_action(local, ACTION_DEFINE, place, parameter.index);
        add_move(local, &local->items, place, slot_of(local, inbox), parameter.index, inbox);
        if (UNLIKELY(local->machine->trail))
            trail_entry(local->machine, (BlockId)(block - local->machine->blocks.items),
                        slot_of(local, inbox), parameter.index, true);
    }
}

static void note_arrivals(Local *local, const MachineBlock *block) {
    local->arriving = (UnitSet){{0}};
    for_each_instruction (instruction, block) {
        if (instruction->opcode != MACHINE_INCOMING && !(instruction->properties & PROPERTY_CALLS))
            continue;
        for_each_operand (operand, instruction) {
            if (operand->kind != OPERAND_VIRTUAL || operand->role != (ROLE_DEFINES | ROLE_FIXED) ||
                !machine_class_has(local->machine, class_of(local, operand->index),
                                   operand->constraint))
                continue;
            local->values[operand->index].arrives_in = operand->constraint;
            if (instruction->opcode == MACHINE_INCOMING)
                local->arriving =
                    units_union(local->arriving, units_of(local, operand->constraint));
        }
    }
}

// Puts the items between the block's instructions.
static void emit_block(Local *local, MachineBlock *block) {
    for (uint32_t i = 0; i <= block->instruction_count; i++) {
        while (local->items.count && array_last(&local->items).position == i)
            emit_item(local, &array_pop(&local->items));
        if (i < block->instruction_count && block->instructions[i].opcode > MACHINE_INCOMING)
            machine_keep(local->machine, &block->instructions[i]);
    }
    machine_take_emitted(local->machine, block);
}

// What arrives in registers must be taken from them before anything else is loaded.
static void allocate_block(Local *local, BlockId id) {
    MachineBlock *block = &local->machine->blocks.items[id];
    note_arrivals(local, block);
    local->position = block->instruction_count;
    local->drops_instructions = false;
    bool has_incoming = block->instructions[0].opcode == MACHINE_INCOMING;
    for (uint32_t i = block->instruction_count; i-- > has_incoming;) {
        const MachineInstruction *instruction = &block->instructions[i];
        allocate_instruction(local, block, i);
        if (!(instruction->properties & PROPERTY_TERMINATOR) &&
            !(instruction->flags & MACHINE_LEAVES_BLOCK))
            continue;
        for_each_edge (edge, block)
            if ((edge->kind == EDGE_UNWIND) != (i + 1 == block->instruction_count))
                fill_inboxes(local, edge);
    }
    read_inboxes(local, block);
    UnitSet arriving = {{0}};
    for (uint32_t i = 0; has_incoming && i < block->instructions[0].operand_count; i++)
        arriving = units_union(
            arriving, units_of(local, local->values[block->instructions[0].operands[i].index].reg));
    displace(local, units_without(local->held, arriving));
    if (has_incoming)
        allocate_instruction(local, block, 0);

    uint32_t first = local->record ? local->record->actions.count : 0;
    if (local->items.count || local->drops_instructions)
        emit_block(local, block);
    if (local->record)
        local->record->blocks[id] = (Span){first, local->record->actions.count};
}

// Two edges into one block cannot fill the same inboxes, so one gets a block of its own.
static void separate_edges(MachineFunction *machine) {
    uint32_t count = machine->blocks.count;
    for (BlockId id = 0; id < count; id++) {
        const MachineBlock *block = &machine->blocks.items[id];
        if (block->edge_count == 2 && block->edges[0].target == block->edges[1].target &&
            machine->blocks.items[block->edges[0].target].parameter_count)
            machine_split_edge(machine, id, 1);
    }
}

void allocate_locally(MachineFunction *machine) {
    Arena *arena = machine->arena;
    separate_edges(machine);
    if (machine->compilation->options->verify)
        machine->flow = machine_find_dominators(machine);
    uint32_t value_count = machine->classes.count;
    array_for_each (block, &machine->blocks)
        value_count += block->parameter_count;
    Local local = {.machine = machine,
                   .tables = machine->tables,
                   .record = start_record(machine),
                   .values = arena_zeroed(arena, LocalValue, value_count),
                   .unusable = frame_unusable_units(machine),
                   .preserved = frame_preserved_units(machine)};
    for (BlockId id = machine->blocks.count; id-- > 0;)
        allocate_block(&local, id);
    array_for_each (block, &machine->blocks)
        block->parameter_count = 0;
    if (local.record)
        check_allocation(machine, local.record);
    finish_allocation(machine, local.written);
}
