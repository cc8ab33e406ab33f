// Places constant islands, also known as literal pools, in one forward pass. An island always comes
// after the loads that use it.
//
// Literals wait in a list, with a deadline: the last offset at which their island can start and
// still be within the reach of each load. If there is a *gap* before the deadline, a point that
// control never falls through, the island goes in the last such gap and costs nothing. Otherwise it
// goes at the deadline, with a jump over it. GCC places its ARM "minipools" in much the same way.
//
// Sizes are upper bounds, so a load can only turn out nearer to its literal than was reckoned. That
// is why nothing has to be iterated.
#include "layout/islands.h"

#include "machine/inline_asm.h"

enum { VALUE = 1, LABEL = 2 }; // the operands of a load

typedef struct Literal {
    LiteralUse use;
    MachineOperand value, label;
} Literal;

typedef struct Placer {
    MachineFunction *machine;
    const IslandRules *rules;
    int64_t offset; // in the function, of what is emitted next
    ARRAY(Literal) waiting;
    int64_t waiting_size;
    int64_t deadline; // the last offset at which their island may start
} Placer;

static int64_t opcode_size(const Placer *placer, MachineOpcode opcode) {
    return placer->machine->tables->instructions[opcode].size;
}

static bool never_falls_through(const MachineInstruction *instruction) {
    return (instruction->properties & (PROPERTY_TERMINATOR | PROPERTY_BRANCH)) ==
           PROPERTY_TERMINATOR;
}

static int64_t greatest_padding(const MachineBlock *block) {
    return (int64_t)low_mask(block->alignment_log2);
}

static void emit_island(Placer *placer) {
    array_for_each (literal, &placer->waiting)
        machine_emit(placer->machine, literal->use.data, literal->value, literal->label);
    placer->offset += placer->waiting_size;
    placer->waiting.count = 0;
    placer->waiting_size = 0;
    placer->deadline = INT64_MAX;
}

// Emits the island after a block's terminator. The island is marked as a terminator too, since the
// printer looks at a block's last instruction to see whether control falls through.
static void emit_island_in_gap(Placer *placer) {
    emit_island(placer);
    array_last(&placer->machine->emitted).properties |= PROPERTY_TERMINATOR;
}

// Emits the island now, with a jump over it, if it would miss its deadline after `size` more bytes.
static void make_room(Placer *placer, int64_t size) {
    int64_t skip_size = opcode_size(placer, placer->rules->skip);
    if (placer->waiting.count == 0 || placer->offset + size + skip_size <= placer->deadline)
        return;
    MachineOperand end = operand_symbol(machine_new_label(placer->machine), 0);
    machine_emit(placer->machine, placer->rules->skip, end);
    placer->offset += skip_size;
    emit_island(placer);
    machine_emit(placer->machine, MACHINE_LABEL, end);
}

// Returns the label of the literal for a load of `size` bytes that is about to be emitted. Shares a
// waiting literal if it can, and otherwise adds one.
static MachineOperand request_literal(Placer *placer, LiteralUse use, MachineOperand value,
                                      int64_t size) {
    if (use.is_shareable)
        array_for_each (literal, &placer->waiting)
            if (literal->use.data == use.data && literal->use.reach == use.reach &&
                operands_equal(&literal->value, &value))
                return literal->label;
    // The new literal would lie after those that wait. If that puts it out of reach, make_room
    // emits them first, and the deadline is then worked out afresh.
    placer->deadline = MIN(placer->deadline, placer->offset + use.reach - placer->waiting_size);
    make_room(placer, size);
    placer->deadline = MIN(placer->deadline, placer->offset + use.reach - placer->waiting_size);
    Literal literal = {use, value, operand_symbol(machine_new_label(placer->machine), 0)};
    array_push(placer->machine->arena, &placer->waiting, literal);
    placer->waiting_size += opcode_size(placer, use.data);
    return literal.label;
}

static int64_t size_between(const MachineFunction *machine, const MachineInstruction *first,
                            const MachineInstruction *end) {
    int64_t size = 0;
    for (; first != end; first++)
        size += greatest_size(machine, first);
    return size;
}

// Copies the block's instructions, with labels for their literals and islands where they are due.
// An instruction that never falls through may be followed by data of its own, such as a jump table,
// so no island may come after it within the block.
static void emit_block(Placer *placer, const MachineBlock *block) {
    MachineFunction *machine = placer->machine;
    const MachineInstruction *end = block->instructions + block->instruction_count;
    bool is_tied = false;
    for_each_instruction (instruction, block) {
        int64_t size = greatest_size(machine, instruction);
        if (!is_tied) {
            is_tied = never_falls_through(instruction);
            make_room(placer, is_tied ? size_between(machine, instruction, end) : size);
        }
        LiteralUse use = placer->rules->use(instruction);
        if (use.data) {
            // Copies of an instruction may share their operands.
            instruction->operands = arena_copy(machine->arena, MachineOperand,
                                               instruction->operands, instruction->operand_count);
            instruction->operands[LABEL] =
                request_literal(placer, use, instruction->operands[VALUE], size);
        }
        machine_keep(machine, instruction);
        placer->offset += size;
    }
}

static MachineBlock *block_at(const MachineFunction *machine, uint32_t position) {
    return &machine->blocks.items[machine->layout.items[position]];
}

static bool is_followed_by_gap(const MachineFunction *machine, uint32_t position) {
    const MachineBlock *block = block_at(machine, position);
    return position + 1 == machine->layout.count ||
           (block->instruction_count &&
            never_falls_through(&block->instructions[block->instruction_count - 1]));
}

// The most bytes that there can be from the start of a block to the next gap.
static int64_t distance_to_gap(const MachineFunction *machine, uint32_t position) {
    for (int64_t distance = 0;; position++) {
        const MachineBlock *block = block_at(machine, position);
        distance +=
            greatest_padding(block) + size_between(machine, block->instructions,
                                                   block->instructions + block->instruction_count);
        if (is_followed_by_gap(machine, position))
            return distance;
    }
}

static bool loads_literals(const MachineBlock *block, const IslandRules *rules) {
    for_each_instruction (instruction, block)
        if (rules->use(instruction).data)
            return true;
    return false;
}

void place_islands(MachineFunction *machine, const IslandRules *rules) {
    Placer placer = {.machine = machine, .rules = rules, .deadline = INT64_MAX};
    for (uint32_t position = 0; position < machine->layout.count; position++) {
        MachineBlock *block = block_at(machine, position);
        if (placer.waiting.count == 0 && !loads_literals(block, rules))
            continue; // offsets matter only while a literal waits
        placer.offset += greatest_padding(block);
        emit_block(&placer, block);
        if (!is_followed_by_gap(machine, position))
            make_room(&placer, greatest_padding(block_at(machine, position + 1)));
        else if (placer.waiting.count && (position + 1 == machine->layout.count ||
                                          placer.offset + distance_to_gap(machine, position + 1) +
                                                  opcode_size(&placer, rules->skip) >
                                              placer.deadline))
            emit_island_in_gap(&placer);
        machine_take_emitted(machine, block);
    }
}
