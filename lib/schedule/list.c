// The list scheduler, after Gibbons and Muchnick. A core that runs its instructions in order stalls
// at one whose operand is not ready, however much other work there is behind it. With loads of
// three cycles, the sequence on the left takes eight cycles, and the one on the right five:
//
//     a = load p                a = load p
//     b = a + 1    waits 2      c = load q
//     c = load q                b = a + 1    waits 1
//     d = c + 1    waits 2      d = c + 1
//
// Each block is cut into regions (region.h). The scheduler steps through the cycles of a model of
// the core, and each time takes the instruction that can start soonest. Among equals, it takes the
// one with the longest chain of latencies behind it: the critical path.
//
// The price is registers, since `a` and `c` are now live together, and a spill costs more than a
// stall. So the scheduler keeps this invariant: if the instructions that are left were put in their
// old order, the pressure would nowhere pass a limit. An instruction overtakes others only if that
// still holds afterwards. The first one left overtakes nothing, so there is always one to take. The
// limit is what the registers hold, or else what was needed at that place anyway. The pressure is
// an estimate and the allocator is not optimal, so a spill is made unlikely, not impossible.
#include "schedule/list.h"

#include "schedule/region.h"

// A block that runs less often than this, for each call of its function, is not worth the time.
static const float LEAST_FREQUENCY = 1.0F / 16;
// One that runs less often than this is not worth a register that the prologue would have to save.
static const float FREQUENCY_FOR_SAVING = 2;
enum { SHORTEST_REGION = 3 };

// ---- The model of the core ----

typedef struct Clock {
    unsigned cycle, started;        // how many instructions have started in this cycle
    unsigned finish;                // of all so far
    unsigned pipes[MAX_PIPES];      // when each can start another
    unsigned ready[LONGEST_REGION]; // when each task's operands are, as far as is known yet
} Clock;

static void reset_clock(Clock *clock, const Region *region) {
    memset(clock, 0, offsetof(Clock, ready) + region->count * sizeof *clock->ready);
}

static unsigned earliest_start(const Clock *clock, const Region *region, unsigned index) {
    Cost cost = region->tasks[index].cost;
    unsigned start = MAX(clock->cycle, clock->ready[index]);
    return cost.busy ? MAX(start, clock->pipes[cost.pipe]) : start;
}

static void start_task(Clock *clock, const Region *region, unsigned index) {
    const Task *task = &region->tasks[index];
    unsigned start = earliest_start(clock, region, index), done = start + task->cost.latency;
    for_each_task (later, task->after)
        if (region->tasks[later].producers & task_bit(index))
            clock->ready[later] = MAX(clock->ready[later], done);
    clock->finish = MAX(clock->finish, done);
    if (!task->takes_slot)
        return;
    if (task->cost.busy)
        clock->pipes[task->cost.pipe] = start + task->cost.busy;
    clock->started = start == clock->cycle ? clock->started + 1 : 1;
    clock->cycle = start + (clock->started == region->core->width);
    clock->started %= region->core->width;
}

// ---- Pressure ----

typedef struct Scheduler {
    Region region;
    Intervals intervals;
    uint32_t last_number;            // of the region's last instruction, as the intervals count
    Pressure limits[LONGEST_REGION]; // after each task
    // After each task that is left, if those were to follow in their old order.
    Pressure pressures[LONGEST_REGION];
    unsigned heights[LONGEST_REGION]; // the cycles from its start to the end of its longest chain
    TaskSet left;
} Scheduler;

// The operand's value, if the task is the last of those left to use it, and nothing later does.
static const Mention *value_ended_by(const Scheduler *scheduler, unsigned index,
                                     const MachineOperand *operand) {
    if (operand->kind != OPERAND_VIRTUAL || (operand->role & ROLE_DEFINES) ||
        scheduler->intervals.ends[operand->index] > scheduler->last_number)
        return NULL;
    for (const MachineOperand *earlier = scheduler->region.instructions[index].operands;
         earlier != operand; earlier++)
        if (operands_share_place(earlier, operand))
            return NULL;
    const Mention *mention = &scheduler->region.mentions[operand->index];
    return (mention->users & scheduler->left) >> index == 1 ? mention : NULL;
}

// Adds to the pressure after each task of the set.
static void add_pressure(Scheduler *scheduler, TaskSet tasks, ClassShare class, int sign) {
    for_each_task (index, tasks)
        scheduler->pressures[index].banks[class.bank] += sign * class.share;
}

// Changes the pressures as if the task were moved before all that are left; or, with a sign of -1,
// takes that back. Its results are then live across those that it overtakes. A value that it ended
// now ends at the last of those to use it, or before them all.
static void overtake(Scheduler *scheduler, unsigned index, int sign) {
    TaskSet overtaken = scheduler->left & (task_bit(index) - 1);
    for_each_operand (operand, &scheduler->region.instructions[index]) {
        const Mention *ended = value_ended_by(scheduler, index, operand);
        if (ended) {
            TaskSet users = ended->users & overtaken;
            add_pressure(scheduler, users ? overtaken & -task_bit(floor_log2(users)) : overtaken,
                         share_of(&scheduler->intervals, operand->index), -sign);
        } else if (operand->kind == OPERAND_VIRTUAL && (operand->role & ROLE_DEFINES)) {
            add_pressure(scheduler, overtaken, share_of(&scheduler->intervals, operand->index),
                         sign);
        }
    }
}

static bool is_within(const Pressure *pressure, const Pressure *limit) {
    bool is_over = false;
    for (unsigned bank = 0; bank < MAX_BANKS; bank++)
        is_over |= pressure->banks[bank] > limit->banks[bank];
    return !is_over;
}

// False, with no change, if that would pass the limit.
static bool try_to_overtake(Scheduler *scheduler, unsigned index) {
    TaskSet overtaken = scheduler->left & (task_bit(index) - 1);
    if (!overtaken)
        return true;
    overtake(scheduler, index, 1);
    for_each_task (other, overtaken) {
        if (!is_within(&scheduler->pressures[other], &scheduler->limits[other])) {
            overtake(scheduler, index, -1);
            return false;
        }
    }
    return true;
}

// ---- One region ----

static void find_heights(Scheduler *scheduler) {
    const Region *region = &scheduler->region;
    for (unsigned index = region->count; index-- > 0;) {
        const Task *task = &region->tasks[index];
        unsigned height = task->cost.latency;
        for_each_task (later, task->after) {
            bool waits = region->tasks[later].producers & task_bit(index);
            height = MAX(height, scheduler->heights[later] + (waits ? task->cost.latency : 0));
        }
        scheduler->heights[index] = height;
    }
}

// The best of the candidates; the earliest in the old order, if there are several.
static unsigned best_task(const Scheduler *scheduler, const Clock *clock, TaskSet candidates) {
    unsigned best = 0;
    int64_t best_rank = INT64_MAX;
    for_each_task (index, candidates) {
        int64_t rank = ((int64_t)earliest_start(clock, &scheduler->region, (unsigned)index) << 32) -
                       scheduler->heights[index];
        if (rank < best_rank) {
            best = (unsigned)index;
            best_rank = rank;
        }
    }
    return best;
}

// Gives the tasks in their new order, and returns the cycles that it takes.
static unsigned choose_order(Scheduler *scheduler, uint8_t *order) {
    const Region *region = &scheduler->region;
    Clock clock;
    reset_clock(&clock, region);
    TaskSet available = 0;
    for (unsigned index = 0; index < region->count; index++)
        available |= region->tasks[index].before ? 0 : task_bit(index);
    for (scheduler->left = low_mask(region->count); scheduler->left;) {
        unsigned index;
        for (TaskSet candidates = available;; candidates -= task_bit(index)) {
            index = best_task(scheduler, &clock, candidates);
            if (try_to_overtake(scheduler, index))
                break;
        }
        *order++ = (uint8_t)index;
        start_task(&clock, region, index);
        scheduler->left -= task_bit(index);
        available -= task_bit(index);
        for_each_task (later, region->tasks[index].after)
            available |=
                region->tasks[later].before & scheduler->left ? 0 : task_bit((unsigned)later);
    }
    return clock.cycle + clock.finish;
}

// Returns the cycles of the old order, or 0 if nothing in it waits.
static unsigned time_old_order(const Region *region) {
    Clock clock;
    reset_clock(&clock, region);
    bool waits = false;
    for (unsigned index = 0; index < region->count; index++) {
        waits |= earliest_start(&clock, region, index) > clock.cycle;
        start_task(&clock, region, index);
    }
    return waits ? clock.cycle + clock.finish : 0;
}

// A register that the region needs at one place is saved already, so it may be used anywhere. But
// where more values are live than there are registers, that is no licence for other places.
static void find_limits(Scheduler *scheduler, const Pressure *wanted) {
    unsigned count = scheduler->region.count;
    for (unsigned bank = 0; bank < MAX_BANKS; bank++) {
        int32_t limit = wanted->banks[bank];
        for (unsigned index = 0; index < count; index++)
            limit = MAX(limit, scheduler->pressures[index].banks[bank]);
        limit = MIN(limit, scheduler->intervals.limit.banks[bank]);
        for (unsigned index = 0; index < count; index++)
            scheduler->limits[index].banks[bank] =
                MAX(limit, scheduler->pressures[index].banks[bank]);
    }
}

// The new order is kept only if the model finds it quicker.
static void schedule_region(Scheduler *scheduler, MachineInstruction *instructions, unsigned count,
                            const Pressure *limit) {
    find_dependences(&scheduler->region, instructions, count);
    unsigned old_time = time_old_order(&scheduler->region);
    if (!old_time)
        return;
    find_limits(scheduler, limit);
    find_heights(scheduler);
    uint8_t order[LONGEST_REGION];
    if (choose_order(scheduler, order) >= old_time)
        return;
    MachineInstruction old[LONGEST_REGION];
    memcpy(old, instructions, count * sizeof *old);
    for (unsigned i = 0; i < count; i++)
        instructions[i] = old[order[i]];
}

// ---- Blocks ----

// Each value that an edge passes to a parameter would like to have that one's register.
static void note_replaced_parameters(Scheduler *scheduler, const MachineBlock *block) {
    const MachineFunction *machine = scheduler->region.machine;
    for_each_edge (edge, block) {
        const MachineBlock *target = &machine->blocks.items[edge->target];
        for (uint32_t i = 0; target->rank <= block->rank && i < target->parameter_count; i++)
            scheduler->region.mentions[edge->arguments[i]].replaces = target->parameters[i];
    }
}

static void schedule_block(Scheduler *scheduler, MachineBlock *block) {
    const Intervals *intervals = &scheduler->intervals;
    Pressure pressure = intervals->at_starts[block->rank];
    uint32_t number = intervals->block_starts[block->rank];
    unsigned count = 0;
    note_replaced_parameters(scheduler, block);
    for_each_instruction (instruction, block) { // the terminator ends the last region
        bool is_task = can_be_scheduled(intervals->machine, instruction);
        if ((!is_task && count >= SHORTEST_REGION) || count == LONGEST_REGION) {
            scheduler->last_number = number - 1;
            schedule_region(scheduler, instruction - count, count,
                            block->frequency < FREQUENCY_FOR_SAVING
                                ? &intervals->limit_without_saving
                                : &intervals->limit);
            count = 0;
        }
        advance_pressure(intervals, &pressure, instruction, number++);
        scheduler->pressures[count] = pressure;
        count = is_task ? count + 1 : 0;
    }
}

// That of "tune-cpu", or else of the function's CPU.
static const Core *choose_core(const MachineFunction *machine) {
    const Timing *timing = machine->isa->timing;
    const FunctionAttributes *attributes = machine->global->attributes;
    const Text *tuned = attributes_find(attributes, "tune-cpu");
    const char *option = machine->compilation->options->cpu;
    Text cpu = tuned                              ? *tuned
               : attributes->cpu.bytes || !option ? attributes->cpu
                                                  : text_from(option);
    for (const Core *core = timing->cores; cpu.length && core != timing->cores + timing->core_count;
         core++)
        if (text_index_in(cpu, core->cpus, ' ') >= 0)
            return core;
    return timing->cores;
}

static bool is_worth_scheduling(const MachineBlock *block) {
    return block->frequency >= LEAST_FREQUENCY && block->instruction_count > SHORTEST_REGION;
}

static Scheduler *start_scheduler(const MachineFunction *machine) {
    Scheduler *scheduler = arena_new(machine->arena, Scheduler, 1);
    Region *region = &scheduler->region;
    scheduler->intervals = find_intervals(machine);
    region->machine = machine;
    region->timing = machine->isa->timing;
    region->core = choose_core(machine);
    region->number = 0;
    region->mentions = arena_new(machine->arena, Mention, machine->classes.count);
    for (VReg reg = 0; reg < machine->classes.count; reg++)
        region->mentions[reg] = (Mention){.replaces = NO_VREG};
    return scheduler;
}

void schedule_blocks(MachineFunction *machine) {
    if (!machine->isa->timing || !machine_applies(machine, OPTIMIZE_SCHEDULING))
        return;
    Scheduler *scheduler = NULL;
    for (uint32_t position = 0; position < machine->flow.order_count; position++) {
        MachineBlock *block = &machine->blocks.items[machine->flow.order[position]];
        if (!is_worth_scheduling(block))
            continue;
        if (!scheduler)
            scheduler = start_scheduler(machine);
        schedule_block(scheduler, block);
    }
}
