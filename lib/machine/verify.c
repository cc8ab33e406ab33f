// Checks what machine.h and the target's tables promise of a machine function, between passes.
#include "machine/machine.h"
#include "target/subtarget.h"

// Where a virtual register is defined. A parameter has the index 0, and instruction n has n + 1.
typedef struct Position {
    BlockId block;
    uint32_t index;
} Position;

typedef struct Verifier {
    const MachineFunction *machine;
    FlowGraph flow; // of the blocks as they are now
    Position *definitions;
    uint32_t *side_exits;                  // of each block, as an index
    Position at;                           // being checked
    const MachineInstruction *instruction; // being checked, or NULL
} Verifier;

static void require(const Verifier *verifier, bool condition, const char *complaint) {
    if (condition)
        return;
    const MachineFunction *machine = verifier->machine;
    Buffer text = {.arena = machine->arena};
    buffer_format(&text, "in b%u: %s", verifier->at.block, complaint);
    if (verifier->instruction) {
        buffer_char(&text, ':');
        machine_print_instruction(&text, machine, verifier->instruction);
    }
    fail_internally(machine->arena->failure,
                    verifier->instruction ? machine_location(machine, verifier->instruction->origin)
                                          : machine->global->location,
                    "%.*s", TEXT_ARGUMENTS(buffer_contents(&text)));
}

static void visit(Verifier *verifier, const MachineBlock *block,
                  const MachineInstruction *instruction) {
    verifier->instruction = instruction;
    verifier->at = (Position){(BlockId)(block - verifier->machine->blocks.items),
                              instruction ? (uint32_t)(instruction - block->instructions) + 1 : 0};
}

// ---- Operands ----

// A tie must join a definition and a use, and after allocation they must be in the same place.
static void check_tie(const Verifier *verifier, const MachineOperand *operand) {
    const MachineInstruction *instruction = verifier->instruction;
    uint32_t index = operand->constraint;
    if (operand->role & ROLE_RECORDED)
        index =
            (uint32_t)(operand - instruction->operands + (operand->role & ROLE_DEFINES ? -1 : 1));
    require(verifier, index < instruction->operand_count, "a tie leads nowhere");
    const MachineOperand *other = &instruction->operands[index];
    require(verifier, (other->role ^ operand->role) & ROLE_DEFINES,
            "a tie does not join a definition and a use");
    if ((operand->kind == OPERAND_REGISTER && other->kind == OPERAND_REGISTER) ||
        (verifier->machine->is_allocated && (operand->role & ROLE_RECORDED)))
        require(verifier, operands_share_place(operand, other), "tied operands differ");
}

// A reload may pass through a scratch register and may need the frame pointer, so no value can wait
// in either while the other operands are fetched. A class with no registers has rules of its own.
static void check_fixed_register(const Verifier *verifier, const MachineOperand *operand) {
    const MachineFunction *machine = verifier->machine;
    if (machine->tables->classes[machine->classes.items[operand->index]].register_count == 0)
        return;
    require(verifier,
            !machine_is_reserved(machine, operand->constraint) &&
                !(operand->constraint == machine->abi->frame->frame_pointer &&
                  frame_reserves_frame_pointer(machine)),
            "a value is fixed in a reserved register");
}

// Checks what must hold of an operand in any instruction: that what it names exists and is allowed.
static void check_operand(const Verifier *verifier, const MachineBlock *block,
                          const MachineOperand *operand) {
    const MachineFunction *machine = verifier->machine;
    switch (operand->kind) {
    case OPERAND_VIRTUAL:
        require(verifier, !machine->is_allocated, "a virtual register is left after allocation");
        require(verifier,
                operand->index < machine->classes.count &&
                    machine->classes.items[operand->index] < machine->tables->class_count,
                "a virtual register has no class");
        if (operand->role & ROLE_FIXED)
            check_fixed_register(verifier, operand);
        break;
    case OPERAND_REGISTER:
        require(verifier,
                operand->index != NO_REGISTER && operand->index < machine->tables->register_count,
                "there is no such register");
        require(verifier, !(operand->role & ROLE_FIXED) || operand->index == operand->constraint,
                "a fixed operand is in another register");
        require(verifier, !(operand->role & ROLE_STACK), "a stack operand is in a register");
        require(verifier,
                !units_overlap(machine_units(machine, (Register)operand->index),
                               machine->global->subtarget->absent),
                "the function's features rule out a register that it uses");
        break;
    case OPERAND_SLOT:
        require(verifier, operand->index < machine->frame.slots.count, "there is no such slot");
        break;
    case OPERAND_EDGE:
        require(verifier, operand->index < block->edge_count, "there is no such edge");
        break;
    default: break;
    }
    if (operand->role & ROLE_TIED)
        check_tie(verifier, operand);
}

// Checks an operand's kind, role and class against what the instruction's table says of it.
static void check_against_table(const Verifier *verifier, const MachineOperand *operand,
                                const OperandInfo *info) {
    const MachineFunction *machine = verifier->machine;
    const TargetTables *tables = machine->tables;
    bool is_fixed = operand->role & ROLE_FIXED;
    if (info->class_id == NO_CLASS) {
        require(verifier, operand->kind != OPERAND_VIRTUAL,
                "a virtual register is where nothing is allocated");
    } else if (operand->kind == OPERAND_VIRTUAL) {
        // A tied use may be left out, and its result is then not tied.
        bool is_untied = (info->role & ROLE_TIED) &&
                         verifier->instruction->operands[info->constraint].kind == OPERAND_NONE;
        require(verifier, !(info->role & ~operand->role & ~(is_untied ? ROLE_TIED : 0)),
                "an operand lacks the role that the table gives it");
        ClassId class_id = machine->classes.items[operand->index];
        require(verifier, is_fixed || tables->classes[info->class_id].subclasses >> class_id & 1,
                "a virtual register is of the wrong class");
    } else if (operand->kind == OPERAND_REGISTER) {
        Register reg = (Register)operand->index;
        require(verifier, !((operand->role ^ info->role) & ROLE_DEFINES),
                "a definition and a use are confused");
        require(verifier,
                is_fixed || machine_class_has(machine, info->class_id, reg) ||
                    machine_is_reserved(machine, reg),
                "a register is of the wrong class");
    } else if (tables->classes[info->class_id].register_count) {
        require(verifier, operand->kind == OPERAND_SLOT || operand->kind == OPERAND_NONE,
                "an operand should be a register");
    }
}

static void check_instruction(const Verifier *verifier, const MachineBlock *block) {
    const MachineInstruction *instruction = verifier->instruction;
    const InstructionInfo *info = machine_info(verifier->machine, instruction);
    require(verifier, instruction->operand_count >= info->operand_count, "operands are missing");
    for_each_operand (operand, instruction)
        check_operand(verifier, block, operand);
    if (instruction->opcode >= FIRST_TARGET_OPCODE)
        for (unsigned i = 0; i < info->operand_count; i++)
            check_against_table(verifier, &instruction->operands[i], &info->operands[i]);
}

// ---- Blocks ----

// Checks the rules that hold until layout: a block has one terminator, its edges suit that
// terminator, and the flags are set in the block, and after any call, before they are read.
static void check_sequence(Verifier *verifier, const MachineBlock *block) {
    require(verifier, block->instruction_count > 0, "a block is empty");
    bool has_flags = false;
    for_each_instruction (instruction, block) {
        visit(verifier, block, instruction);
        unsigned properties = instruction->properties;
        bool is_last = verifier->at.index == block->instruction_count;
        require(verifier, !!(properties & PROPERTY_TERMINATOR) == is_last,
                "a block must have one terminator, at its end");
        require(verifier,
                !(instruction->flags & MACHINE_LEAVES_BLOCK) || !(properties & PROPERTY_CALLS) ||
                    block->edge_count > 1,
                "an invoke has no edge to its landing pad");
        require(verifier,
                instruction->opcode != MACHINE_INCOMING || verifier->at.block == 0 ||
                    block->landing_pad,
                "registers arrive in a block that is neither the entry nor a landing pad");
        require(verifier, has_flags || !(properties & PROPERTY_READS_FLAGS),
                "the flags are read but were not set");
        if (properties & (PROPERTY_SETS_FLAGS | PROPERTY_CALLS))
            has_flags = properties & PROPERTY_SETS_FLAGS;
    }
    const MachineInstruction *last = verifier->instruction;
    require(verifier, !(last->properties & PROPERTY_BRANCH) || block->edge_count == 2,
            "a branch needs two edges");
    require(verifier, last->opcode != MACHINE_JUMP || block->edge_count > 0, "a jump has no edge");
    require(verifier,
            !(last->properties & PROPERTY_RETURNS) || block->edge_count == 0 || block->funclet,
            "a return has an edge");
}

// Once the frame is lowered: only the prologue saves registers, and every call has the frame.
static void check_frame_use(const Verifier *verifier, const MachineBlock *block) {
    const MachineInstruction *instruction = verifier->instruction;
    bool is_prologue = verifier->at.block == verifier->machine->frame.prologue_block;
    if (instruction->opcode == MACHINE_UNWIND && instruction->operands[0].value == UNWIND_SAVED)
        require(verifier, is_prologue || block->funclet,
                "a register is saved outside the prologue");
    if (is_non_tail_call(instruction))
        require(verifier, is_prologue || block->has_frame || verifier->machine->layout.count,
                "a call is made without the frame");
}

static void check_block(Verifier *verifier, const MachineBlock *block) {
    for_each_instruction (instruction, block) {
        visit(verifier, block, NULL);
        require(verifier, instruction->opcode < verifier->machine->tables->instruction_count,
                "there is no such opcode");
        visit(verifier, block, instruction);
        check_instruction(verifier, block);
        if (verifier->machine->frame.prologue)
            check_frame_use(verifier, block);
    }
    visit(verifier, block, NULL);
    if (verifier->machine->layout.count == 0)
        check_sequence(verifier, block);
}

static void find_dominators(Verifier *verifier) {
    const MachineFunction *machine = verifier->machine;
    array_for_each (block, &machine->blocks) {
        visit(verifier, block, NULL);
        for_each_edge (edge, block)
            require(verifier, edge->target != 0 && edge->target < machine->blocks.count,
                    "an edge leads to the entry or to no block");
    }
    verifier->flow = machine_find_dominators(machine);
}

// ---- SSA form ----

static void note_definition(Verifier *verifier, VReg reg) {
    require(verifier, reg < verifier->machine->classes.count, "there is no such virtual register");
    require(verifier, verifier->definitions[reg].block == NO_BLOCK,
            "a virtual register is defined twice");
    verifier->definitions[reg] = verifier->at;
}

// The index at which the block's edges after the first leave it: just after an invoke or an asm
// goto, or else at its end.
static uint32_t side_exit_of(const MachineBlock *block) {
    for (uint32_t i = block->instruction_count; i-- > 0;)
        if (block->instructions[i].flags & MACHINE_LEAVES_BLOCK)
            return i + 2;
    return block->instruction_count + 1;
}

static void note_definitions(Verifier *verifier, const MachineBlock *block) {
    visit(verifier, block, NULL);
    verifier->side_exits[verifier->at.block] = side_exit_of(block);
    for (uint32_t i = 0; i < block->parameter_count; i++)
        note_definition(verifier, block->parameters[i]);
    for_each_instruction (instruction, block) {
        visit(verifier, block, instruction);
        for_each_operand (operand, instruction)
            if (operand->kind == OPERAND_VIRTUAL && (operand->role & ROLE_DEFINES))
                note_definition(verifier, operand->index);
    }
}

// Whether every path to the block `to` takes the first edge of the block `from`.
static bool first_edge_dominates(const Verifier *verifier, BlockId from, BlockId to) {
    const FlowGraph *flow = &verifier->flow;
    BlockId next = verifier->machine->blocks.items[from].edges[0].target;
    for (uint32_t i = flow->first_predecessor[next]; i < flow->first_predecessor[next + 1]; i++)
        if (flow->predecessors[i] != from && !flow_dominates(flow, next, flow->predecessors[i]))
            return false;
    return flow_dominates(flow, next, to);
}

// Whether the register is defined on every path to this index in the block being checked. A
// definition that comes after a side exit reaches only the paths through the block's first edge.
static bool is_available(const Verifier *verifier, VReg reg, uint32_t index) {
    if (reg >= verifier->machine->classes.count)
        return false;
    Position definition = verifier->definitions[reg];
    if (definition.block == verifier->at.block)
        return definition.index < index;
    if (definition.block == NO_BLOCK)
        return false;
    return definition.index < verifier->side_exits[definition.block]
               ? flow_dominates(&verifier->flow, definition.block, verifier->at.block)
               : first_edge_dominates(verifier, definition.block, verifier->at.block);
}

// Checks that each use in the block, and each argument of its edges, is dominated by its
// definition.
static void check_uses(Verifier *verifier, const MachineBlock *block) {
    uint32_t end = block->instruction_count + 1;
    uint32_t side_exit = verifier->side_exits[block - verifier->machine->blocks.items];
    for_each_instruction (instruction, block) {
        visit(verifier, block, instruction);
        for_each_operand (operand, instruction)
            if (operand->kind == OPERAND_VIRTUAL && !(operand->role & ROLE_DEFINES))
                require(verifier, is_available(verifier, operand->index, verifier->at.index),
                        "a use is not dominated by its definition");
    }
    for_each_edge (edge, block) {
        const MachineBlock *target = &verifier->machine->blocks.items[edge->target];
        for (uint32_t i = 0; i < target->parameter_count; i++)
            require(
                verifier,
                is_available(verifier, edge->arguments[i], edge == block->edges ? end : side_exit),
                "an edge's argument is not dominated by its definition");
    }
}

// Checks each reachable block, and then, if the function is not yet allocated, that it is in SSA
// form.
void machine_verify(const MachineFunction *machine) {
    Verifier verifier = {.machine = machine};
    const MachineBlock *blocks = machine->blocks.items;
    if (machine->layout.count) {
        array_for_each (id, &machine->layout)
            check_block(&verifier, &blocks[*id]);
        return;
    }
    find_dominators(&verifier);
    const FlowGraph *flow = &verifier.flow;
    for (uint32_t i = 0; i < flow->order_count; i++)
        check_block(&verifier, &blocks[flow->order[i]]);
    if (machine->is_allocated)
        return;
    verifier.side_exits = arena_new(machine->arena, uint32_t, machine->blocks.count);
    verifier.definitions = arena_new(machine->arena, Position, machine->classes.count);
    for (VReg reg = 0; reg < machine->classes.count; reg++)
        verifier.definitions[reg].block = NO_BLOCK;
    for (uint32_t i = 0; i < flow->order_count; i++)
        note_definitions(&verifier, &blocks[flow->order[i]]);
    for (uint32_t i = 0; i < flow->order_count; i++)
        check_uses(&verifier, &blocks[flow->order[i]]);
}
