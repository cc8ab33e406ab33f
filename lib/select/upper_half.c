// A search backwards from each extension, through instructions and the parameters of blocks.
#include "select/upper_half.h"

enum { MAX_VISITS = 32 }; // of registers, for one extension

// One of the values that edges pass to a parameter.
typedef struct Argument {
    VReg reg;
    const struct Argument *next;
} Argument;

// Where a virtual register's value comes from. Both are NULL if it comes from outside.
typedef struct Producer {
    MachineInstruction *instruction;
    const Argument *arguments;
    unsigned promised; // UpperHalf, if so
} Producer;

struct UpperSearch {
    const Selector *selector;
    Producer *producers;
    UpperHalf wanted;                 // zeros or signs
    VReg open_parameters[MAX_VISITS]; // those that the search is in the middle of
    unsigned open_count, visits;
};

MachineOperand select_extension(Selector *selector, MachineOperand extended, UpperHalf half) {
    array_push(selector->machine->arena, &selector->extensions, (Extension){extended.index, half});
    return extended;
}

void note_promised_extension(Selector *selector, NodeId node) {
    const Node *value = node_at(selector, node);
    unsigned width = value->variant & ~EXTENDED_BY_SIGN;
    if (value->type != VT_I64 || width > 32)
        return;
    UpperHalf half = value->variant & EXTENDED_BY_SIGN ? UPPER_SIGNS
                     : width == 32                     ? UPPER_ZEROS
                                                       : UPPER_BOTH;
    array_push(selector->machine->arena, &selector->promises,
               (Extension){selector->values[node], half});
}

static unsigned of_register(UpperSearch *search, VReg reg);

// By induction: a parameter that is met again is taken to have the half that is wanted. It must not
// be taken to have more, and what follows from that holds only if every argument bears it out.
static unsigned of_parameter(UpperSearch *search, VReg parameter) {
    for (unsigned i = 0; i < search->open_count; i++)
        if (search->open_parameters[i] == parameter)
            return search->wanted;
    search->open_parameters[search->open_count++] = parameter;
    unsigned known = UPPER_BOTH;
    for (const Argument *argument = search->producers[parameter].arguments;
         (known & search->wanted) && argument; argument = argument->next)
        known &= of_register(search, argument->reg);
    search->open_count--;
    return known & search->wanted ? known : UPPER_UNKNOWN;
}

static unsigned of_register(UpperSearch *search, VReg reg) {
    if (search->visits == MAX_VISITS)
        return UPPER_UNKNOWN;
    search->visits++;
    reg = select_resolve(search->selector, reg);
    Producer producer = search->producers[reg];
    if (producer.instruction)
        return search->selector->machine->isa->code->upper_half(search, producer.instruction);
    return producer.arguments ? of_parameter(search, reg) : producer.promised;
}

unsigned upper_half_of(UpperSearch *search, const MachineOperand *operand) {
    return operand->kind == OPERAND_VIRTUAL ? of_register(search, operand->index) : UPPER_UNKNOWN;
}

static void find_producers(const MachineFunction *machine, const MachineBlock *block,
                           Producer *producers) {
    for_each_instruction (instruction, block) {
        unsigned count = machine_info(machine, instruction)->definition_count;
        for (const MachineOperand *result = instruction->operands; count-- > 0; result++)
            if (result->kind == OPERAND_VIRTUAL)
                producers[result->index].instruction = instruction;
    }
    for_each_edge (edge, block) {
        const MachineBlock *target = &machine->blocks.items[edge->target];
        Argument *arguments = arena_new(machine->arena, Argument, target->parameter_count);
        for (uint32_t i = 0; i < target->parameter_count; i++) {
            Producer *parameter = &producers[target->parameters[i]];
            arguments[i] = (Argument){edge->arguments[i], parameter->arguments};
            parameter->arguments = &arguments[i];
        }
    }
}

void drop_needless_extensions(Selector *selector) {
    MachineFunction *machine = selector->machine;
    UpperSearch search = {.selector = selector,
                          .producers =
                              arena_zeroed(machine->arena, Producer, machine->classes.count)};
    array_for_each (block, &machine->blocks)
        find_producers(machine, block, search.producers);
    array_for_each (promise, &selector->promises)
        search.producers[select_resolve(selector, promise->result)].promised = promise->half;
    bool has_dropped = false;
    array_for_each (extension, &selector->extensions) {
        MachineInstruction *instruction = search.producers[extension->result].instruction;
        search.wanted = extension->half;
        search.visits = 0;
        if (upper_half_of(&search, &instruction->operands[1]) & extension->half) {
            selector->definitions.items[extension->result] = instruction->operands[1].index;
            machine_delete(instruction);
            has_dropped = true;
        }
    }
    if (has_dropped)
        array_for_each (block, &machine->blocks)
            machine_drop_deleted(block);
}
