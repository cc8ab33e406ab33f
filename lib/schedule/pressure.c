// Finding live intervals, and the pressure at the start of each block.
#include "schedule/pressure.h"

#include "target/subtarget.h"

enum {
    SPARE_REGISTERS = 2, // for a frame pointer, and for moves that form a cycle
    MOST_LOOPS_LEFT = 8, // a value that is used deeper than this within its definition never ends
};

static void find_shares(Intervals *intervals) {
    const MachineFunction *machine = intervals->machine;
    const TargetTables *tables = machine->tables;
    UnitSet kept = subtarget_kept_units(machine->global->subtarget);
    UnitSet unsaved = *machine->abi->call_clobbers(CONVENTION_C);
    unsigned bank_count = 0;
    intervals->shares = arena_new(machine->arena, ClassShare, tables->class_count);
    for (unsigned id = 0; id < tables->class_count; id++) {
        const RegisterClass *class = &tables->classes[id];
        int count = 0, unsaved_count = 0;
        bool is_used = !class->is_scalable || machine->has_scalable_vectors;
        for (unsigned i = 0; is_used && i < class->register_count; i++) {
            UnitSet units = machine_units(machine, class->order[i]);
            count += !units_overlap(units, kept);
            unsaved_count += !units_any(units_without(units, units_without(unsaved, kept)));
        }
        unsigned first = 0;
        while (first < id && !units_overlap(tables->classes[first].units, class->units))
            first++;
        int share = WHOLE_BANK / MAX(count, 1);
        unsigned bank = first < id ? intervals->shares[first].bank : MIN(bank_count, MAX_BANKS - 1);
        intervals->shares[id] = (ClassShare){(uint8_t)bank, (uint16_t)share};
        if (bank == bank_count) {
            intervals->limit.banks[bank] = share * (count - SPARE_REGISTERS);
            intervals->limit_without_saving.banks[bank] = share * (unsaved_count - 1);
            bank_count++;
        }
    }
}

typedef struct Walk {
    Intervals *intervals;
    const FlowGraph *flow;
    uint32_t *homes; // for each value, the position of the block that defines it
    uint32_t *lasts; // and of the block in which it ends
} Walk;

static void define(const Walk *walk, VReg reg, uint32_t position) {
    walk->homes[reg] = walk->lasts[reg] = position;
}

// A value from outside a loop is wanted again in the next iteration.
static inline void use(const Walk *walk, VReg reg, uint32_t position, uint32_t number) {
    const FlowGraph *flow = walk->flow;
    if (walk->homes[reg] != position) {
        BlockId loop = flow->blocks[flow->order[position]].loop;
        for (unsigned depth = 0; loop != NO_BLOCK && flow->blocks[loop].position > walk->homes[reg];
             depth++) {
            bool is_too_deep = depth == MOST_LOOPS_LEFT;
            position = (is_too_deep ? flow->order_count : flow->blocks[loop].loop_end) - 1;
            number = walk->intervals->block_starts[position + 1] - 1;
            loop = is_too_deep ? NO_BLOCK : flow->blocks[loop].outer_loop;
        }
    }
    if (number > walk->intervals->ends[reg]) {
        walk->intervals->ends[reg] = number;
        walk->lasts[reg] = position;
    }
}

static void walk_block(const Walk *walk, uint32_t position) {
    const MachineFunction *machine = walk->intervals->machine;
    const MachineBlock *block = &machine->blocks.items[walk->flow->order[position]];
    uint32_t number = walk->intervals->block_starts[position];
    for (uint32_t i = 0; i < block->parameter_count; i++)
        define(walk, block->parameters[i], position);
    for_each_instruction (instruction, block) {
        for_each_operand (operand, instruction) {
            if (operand->kind == OPERAND_VIRTUAL && (operand->role & ROLE_DEFINES))
                define(walk, operand->index, position);
            else if (operand->kind == OPERAND_VIRTUAL)
                use(walk, operand->index, position, number);
        }
        number++;
    }
    for_each_edge (edge, block)
        for (uint32_t i = 0; i < machine->blocks.items[edge->target].parameter_count; i++)
            use(walk, edge->arguments[i], position, number - 1);
}

// A value is live at the start of each block after its own, up to the one in which it ends. So is a
// parameter at the start of its own. The changes from block to block are noted first, and then
// summed.
static void add_up_pressures(const Walk *walk) {
    Intervals *intervals = walk->intervals;
    const MachineFunction *machine = intervals->machine;
    Pressure *at = intervals->at_starts;
    for (VReg reg = 0; reg < machine->classes.count; reg++) {
        if (walk->homes[reg] == walk->lasts[reg])
            continue;
        ClassShare class = share_of(intervals, reg);
        at[walk->homes[reg] + 1].banks[class.bank] += class.share;
        at[walk->lasts[reg] + 1].banks[class.bank] -= class.share;
    }
    Pressure through = {{0}};
    for (uint32_t position = 0; position < walk->flow->order_count; position++) {
        for (unsigned bank = 0; bank < MAX_BANKS; bank++)
            through.banks[bank] += at[position].banks[bank];
        at[position] = through;
        const MachineBlock *block = &machine->blocks.items[walk->flow->order[position]];
        for (uint32_t i = 0; i < block->parameter_count; i++) {
            ClassShare class = share_of(intervals, block->parameters[i]);
            at[position].banks[class.bank] +=
                intervals->ends[block->parameters[i]] ? class.share : 0;
        }
    }
}

Intervals find_intervals(const MachineFunction *machine) {
    Arena *arena = machine->arena;
    const FlowGraph *flow = &machine->flow;
    uint32_t value_count = machine->classes.count;
    Intervals intervals = {machine, .ends = arena_zeroed(arena, uint32_t, value_count),
                           .block_starts = arena_new(arena, uint32_t, flow->order_count + 1),
                           .at_starts = arena_zeroed(arena, Pressure, flow->order_count + 1)};
    Walk walk = {&intervals, flow, arena_zeroed(arena, uint32_t, value_count),
                 arena_zeroed(arena, uint32_t, value_count)};
    find_shares(&intervals);
    intervals.block_starts[0] = 1;
    for (uint32_t position = 0; position < flow->order_count; position++)
        intervals.block_starts[position + 1] =
            intervals.block_starts[position] +
            machine->blocks.items[flow->order[position]].instruction_count;
    for (uint32_t position = 0; position < flow->order_count; position++)
        walk_block(&walk, position);
    add_up_pressures(&walk);
    return intervals;
}

static bool is_first_mention(const MachineInstruction *instruction, const MachineOperand *operand) {
    const MachineOperand *earlier = instruction->operands;
    while (!operands_share_place(earlier, operand))
        earlier++;
    return earlier == operand;
}

void advance_pressure(const Intervals *intervals, Pressure *pressure,
                      const MachineInstruction *instruction, uint32_t number) {
    // To look for repeats among the many operands of a call would take too long. They are left
    // live.
    enum { MOST_OPERANDS = 32 };
    for_each_operand (operand, instruction) {
        if (operand->kind != OPERAND_VIRTUAL)
            continue;
        ClassShare class = share_of(intervals, operand->index);
        if (operand->role & ROLE_DEFINES)
            pressure->banks[class.bank] += intervals->ends[operand->index] ? class.share : 0;
        else if (intervals->ends[operand->index] == number &&
                 instruction->operand_count <= MOST_OPERANDS &&
                 is_first_mention(instruction, operand))
            pressure->banks[class.bank] -= class.share;
    }
}
