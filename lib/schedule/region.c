// Finding which instructions of a region must stay in their order.
//
// Any order that keeps these dependences computes the same. In SSA form a value has one definition,
// so an instruction needs only to follow those of its operands. What else it can touch is the
// flags, memory, and registers that are reserved:
//
//  - All that set or read the flags stay in order among themselves.
//  - A store stays in order with any other access, unless the two are known to touch different
//    bytes.
//  - Whatever changes a particular register, or has some further effect, is in no region.
//
// Two more kinds of dependence are only for the sake of good code. They keep a value's other uses
// before the instruction that is to take over its register, since otherwise it would need a copy.
#include "schedule/region.h"

#include "machine/inline_asm.h"
#include "target/asm_syntax.h"

// Inline assembly that is only a comment, with no operand, can be meant only to keep accesses in
// their order. So it counts as a store to anywhere, which arithmetic may pass.
static bool is_only_comment(const MachineFunction *machine, const MachineInstruction *instruction) {
    const AsmStatement *statement = asm_statement_of(instruction);
    return !statement->size && !statement->operands.count && !units_any(statement->clobbers) &&
           !(instruction->flags & MACHINE_LEAVES_BLOCK) &&
           asm_says_nothing(statement->source->text, machine->target->platform->assembly->comment);
}

bool can_be_scheduled(const MachineFunction *machine, const MachineInstruction *instruction) {
    if (UNLIKELY(instruction->opcode == MACHINE_INLINE_ASM))
        return is_only_comment(machine, instruction);
    if ((instruction->properties & (PROPERTY_EFFECTS | PROPERTY_TERMINATOR | PROPERTY_CALLS)) ||
        (instruction->flags & (MACHINE_VOLATILE | MACHINE_LEAVES_BLOCK | MACHINE_HAS_STACK_MAP)) ||
        instruction->operand_count > MOST_TASK_OPERANDS)
        return false;
    for_each_operand (operand, instruction) {
        bool is_physical = operand->kind == OPERAND_REGISTER && (operand->role & ROLE_DEFINES);
        if (is_physical || (operand->role & ROLE_FIXED) || operand->kind == OPERAND_CLOBBERS)
            return false;
    }
    return true;
}

static Mention *mention_of(Region *region, VReg reg) {
    Mention *mention = &region->mentions[reg];
    if (mention->region != region->number)
        *mention = (Mention){.region = region->number, .replaces = mention->replaces};
    return mention;
}

static void depend_on_operands(Region *region, unsigned index) {
    Task *task = &region->tasks[index];
    for_each_operand (operand, &region->instructions[index]) {
        if (operand->kind != OPERAND_VIRTUAL)
            continue;
        Mention *mention = mention_of(region, operand->index);
        if (operand->role & ROLE_DEFINES) {
            mention->definer = task_bit(index);
            if (mention->replaces != NO_VREG)
                task->before |= mention_of(region, mention->replaces)->users;
        } else {
            task->producers |= mention->definer;
            task->before |= operand->role & ROLE_TIED ? mention->users : 0;
            mention->users |= task_bit(index);
        }
    }
}

static void depend_on_accesses(Region *region, unsigned index, TaskSet earlier) {
    Task *task = &region->tasks[index];
    task->is_plain_access =
        region->timing->describe_access &&
        region->timing->describe_access(&region->instructions[index], &task->access);
    for_each_task (other, earlier) {
        const Task *access = &region->tasks[other];
        if (!task->is_plain_access || !access->is_plain_access ||
            accesses_may_overlap(&task->access, &access->access))
            task->before |= task_bit((unsigned)other);
    }
}

void find_dependences(Region *region, MachineInstruction *instructions, unsigned count) {
    region->number++;
    region->instructions = instructions;
    region->count = count;
    TaskSet loads = 0, stores = 0, flag_setter = 0, flag_user = 0;
    for (unsigned index = 0; index < count; index++) {
        const MachineInstruction *instruction = &instructions[index];
        unsigned properties = instruction->opcode == MACHINE_INLINE_ASM
                                  ? instruction->properties | PROPERTY_STORES
                                  : instruction->properties;
        Task *task = &region->tasks[index];
        TaskSet self = task_bit(index);
        task->before = task->after = task->producers = 0;
        task->takes_slot = instruction->opcode >= FIRST_TARGET_OPCODE;
        task->cost = task->takes_slot
                         ? region->core->costs[region->timing->works[instruction->opcode]]
                         : (Cost){0};
        depend_on_operands(region, index);
        if (properties & (PROPERTY_LOADS | PROPERTY_STORES)) {
            depend_on_accesses(region, index,
                               properties & PROPERTY_STORES ? loads | stores : stores);
            *(properties & PROPERTY_STORES ? &stores : &loads) |= self;
        }
        if (properties & (PROPERTY_SETS_FLAGS | PROPERTY_READS_FLAGS)) {
            task->producers |= properties & PROPERTY_READS_FLAGS ? flag_setter : 0;
            task->before |= flag_user;
            flag_setter = properties & PROPERTY_SETS_FLAGS ? self : flag_setter;
            flag_user = self;
        }
        task->before = (task->before | task->producers) & ~self;
        for_each_task (earlier, task->before)
            region->tasks[earlier].after |= self;
    }
}
