// Making machine functions and their instructions, and simple questions about them.
#include "machine/machine.h"

#include "machine/debug_values.h"
#include "machine/sleds.h"
#include "object/gnu_syntax.h"
#include "target/subtarget.h"

// How many of the latest pool constants are searched for an equal one. The linker merges the rest.
enum { POOL_WINDOW = 64 };

// A tracer must see each function's exit, so a function that it may trace makes no tail calls.
static unsigned choose_optimizations(const MachineFunction *machine) {
    unsigned chosen = optimizations_for(machine->compilation->options, machine->global);
    return chosen && machine_may_be_traced(machine) ? chosen & ~OPTIMIZE_TAIL_CALLS : chosen;
}

MachineFunction *machine_create(const Compilation *compilation, const Global *global,
                                Arena *arena) {
    MachineFunction *machine = arena_new(arena, MachineFunction, 1);
    *machine = (MachineFunction){.arena = arena,
                                 .compilation = compilation,
                                 .target = compilation->target,
                                 .isa = compilation->target->isa,
                                 .abi = compilation->target->abi,
                                 .tables = compilation->target->isa->tables,
                                 .global = global,
                                 .features = global->subtarget->features,
                                 .frame = {.variadic_slot = NO_SLOT, .guard_slot = NO_SLOT},
                                 .origin = WHOLE_FUNCTION};
    machine->optimizations = choose_optimizations(machine);
    machine->form = (machine->features & machine->tables->form_feature) != 0;
    for (SlotId slot = 0; slot < FIRST_PLACED_SLOT; slot++)
        frame_add_slot(machine, 0, machine->abi->layout.stack_alignment);
    return machine;
}

// ---- Instructions ----

// Fills in `made`: chooses the opcode's form, copies the listed operands with the roles that the
// table gives them, and makes a virtual register for each missing definition. It leaves room for
// `extra_count` more operands.
static ALWAYS_INLINE void make_instruction(MachineFunction *machine, MachineInstruction *made,
                                           MachineOpcode opcode, const MachineOperand *operands,
                                           uint32_t extra_count) {
    if (UNLIKELY(machine->form))
        opcode += MIN(machine->form, machine->tables->instructions[opcode].form_count);
    const InstructionInfo *info = &machine->tables->instructions[opcode];
    const OperandInfo *wanted = info->operands;
    size_t listed = info->operand_count;
    uint32_t count = (uint32_t)listed + extra_count;
    MachineOperand *copy = arena_new(machine->arena, MachineOperand, count);
    *made = (MachineInstruction){copy, count,        machine->origin, opcode, info->properties,
                                 0,    NO_ANNOTATION};
    for (MachineOperand *next = copy; next != copy + listed; next++, wanted++) {
        OperandInfo listing = *wanted;
        *next = *operands++;
        next->role = listing.role;
        next->constraint = listing.constraint;
    }
    for (size_t i = 0; i < info->definition_count; i++) {
        if (copy[i].kind == OPERAND_NONE) {
            copy[i].kind = OPERAND_VIRTUAL;
            copy[i].index = machine_new_register(machine, info->operands[i].class_id).index;
        }
    }
}

MachineInstruction *machine_emit_with(MachineFunction *machine, MachineOpcode opcode,
                                      const MachineOperand *operands, const MachineOperand *extras,
                                      uint32_t extra_count) {
    MachineInstruction *instruction = array_add(machine->arena, &machine->emitted);
    make_instruction(machine, instruction, opcode, operands, extra_count);
    if (extra_count)
        memcpy(instruction->operands + instruction->operand_count - extra_count, extras,
               extra_count * sizeof *extras);
    return instruction;
}

MachineInstruction *machine_emit_copy_of(MachineFunction *machine,
                                         const MachineInstruction *original) {
    machine_keep(machine, original);
    MachineInstruction *copy = &array_last(&machine->emitted);
    copy->operands =
        arena_copy(machine->arena, MachineOperand, copy->operands, copy->operand_count);
    return copy;
}

void machine_replace_with(MachineFunction *machine, MachineInstruction *instruction,
                          MachineOpcode opcode, const MachineOperand *operands) {
    MachineInstruction replacement;
    make_instruction(machine, &replacement, opcode, operands, 0);
    replacement.origin = instruction->origin;
    replacement.flags = instruction->flags;
    replacement.annotation = instruction->annotation;
    *instruction = replacement;
}

void machine_take_emitted(MachineFunction *machine, MachineBlock *block) {
    uint32_t count = machine->emitted.count;
    if (count > block->instruction_count)
        block->instructions = arena_new(machine->arena, MachineInstruction, count);
    if (count)
        memcpy(block->instructions, machine->emitted.items, count * sizeof *block->instructions);
    block->instruction_count = count;
    machine->emitted.count = 0;
}

void machine_absorb(MachineFunction *machine, const MachineInstruction *kept,
                    MachineInstruction *removed) {
    if (UNLIKELY(kept->annotation && removed->annotation) && machine->is_allocated)
        track_absorption(machine, kept, removed);
    machine_delete(removed);
}

void machine_drop_deleted(MachineBlock *block) {
    MachineInstruction *next = block->instructions, *end = next + block->instruction_count;
    while (next != end && next->opcode != MACHINE_DELETED)
        next++;
    for (const MachineInstruction *instruction = next; instruction != end; instruction++)
        if (instruction->opcode != MACHINE_DELETED)
            *next++ = *instruction;
    block->instruction_count = (uint32_t)(next - block->instructions);
}

UnitSet machine_units_read(const MachineFunction *machine, const MachineInstruction *instruction) {
    UnitSet units = {{0}};
    for_each_operand (operand, instruction)
        if (operand->kind == OPERAND_REGISTER && !(operand->role & ROLE_DEFINES))
            units = units_union(units, machine_units(machine, (Register)operand->index));
    return units;
}

UnitSet machine_units_written(const MachineFunction *machine,
                              const MachineInstruction *instruction) {
    const UnitSet *clobbers = machine_info(machine, instruction)->clobbers;
    UnitSet units = clobbers ? *clobbers : (UnitSet){{0}};
    for_each_operand (operand, instruction) {
        if (operand->kind == OPERAND_REGISTER && (operand->role & ROLE_DEFINES))
            units = units_union(units, machine_units(machine, (Register)operand->index));
        else if (operand->kind == OPERAND_CLOBBERS)
            units = units_union(units, *operand->clobbers);
    }
    return units;
}

bool machine_flags_live_after(const MachineBlock *block, const MachineInstruction *instruction) {
    const MachineInstruction *end = block->instructions + block->instruction_count;
    while (++instruction != end)
        if (instruction->properties & (PROPERTY_READS_FLAGS | PROPERTY_SETS_FLAGS | PROPERTY_CALLS))
            return instruction->properties & PROPERTY_READS_FLAGS;
    return false;
}

// ---- Blocks ----

BlockId machine_add_block(MachineFunction *machine, uint32_t edge_count) {
    array_push(machine->arena, &machine->blocks,
               (MachineBlock){.edges = arena_zeroed(machine->arena, MachineEdge, edge_count),
                              .edge_count = edge_count});
    return machine->blocks.count - 1;
}

MachineBlock *machine_split_edge(MachineFunction *machine, BlockId from, uint32_t index) {
    BlockId id = machine_add_block(machine, 1);
    MachineBlock *blocks = machine->blocks.items;
    MachineEdge *edge = &blocks[from].edges[index];
    machine_emit_bare(machine, MACHINE_JUMP);
    machine_take_emitted(machine, &blocks[id]);
    blocks[id].edges[0] = (MachineEdge){edge->target, 1, EDGE_ORDINARY, edge->arguments};
    blocks[id].frequency = blocks[from].frequency * edge->probability;
    blocks[id].rank = blocks[from].rank;
    if (edge->kind == EDGE_UNWIND) {
        blocks[id].landing_pad = blocks[edge->target].landing_pad;
        if (machine->sjlj_table) // the invoke names where it lands, and no other lands there
            SWAP(blocks[id].address_label, blocks[edge->target].address_label);
    }
    edge->target = id;
    return &blocks[id];
}

FlowGraph machine_find_dominators(const MachineFunction *machine) {
    uint32_t count = machine->blocks.count;
    uint32_t *first_edge = arena_new(machine->arena, uint32_t, count + 1);
    first_edge[0] = 0;
    for (BlockId id = 0; id < count; id++)
        first_edge[id + 1] = first_edge[id] + machine->blocks.items[id].edge_count;
    BlockId *next = arena_new(machine->arena, BlockId, first_edge[count]);
    FlowGraph flow = {.block_count = count, .first_edge = first_edge, .edge_targets = next};
    array_for_each (block, &machine->blocks)
        for_each_edge (edge, block)
            *next++ = edge->target;
    flow_find_dominators(&flow, machine->arena);
    return flow;
}

// ---- Symbols ----

Symbol *machine_new_label(MachineFunction *machine) {
    Label label = machine_label(machine, TAG_LOCAL, machine->label_count++);
    Symbol symbol = {.name = spell_label(machine->arena, label),
                     .alignment = 1,
                     .is_local = true,
                     .is_definition = true};
    return arena_copy(machine->arena, Symbol, &symbol, 1);
}

const Symbol *machine_pool_constant(MachineFunction *machine, const void *bytes, uint32_t size) {
    for (uint32_t i = machine->pool.count; i-- > 0 && machine->pool.count - i <= POOL_WINDOW;) {
        const PoolConstant *known = machine->pool.items[i];
        if (known->symbol.size == size && memcmp(known->bytes, bytes, size) == 0)
            return &known->symbol;
    }
    PoolConstant *constant = arena_new(machine->arena, PoolConstant, 1);
    *constant =
        (PoolConstant){*machine_new_label(machine), arena_duplicate(machine->arena, bytes, size)};
    constant->symbol.size = size;
    constant->symbol.alignment = (uint32_t)MIN(round_up_to_power_of_two(size), 64);
    array_push(machine->arena, &machine->pool, constant);
    return &constant->symbol;
}

const Symbol *machine_external_symbol(MachineFunction *machine, const char *name) {
    Symbol symbol = {.name = text_from(name), .alignment = 1, .is_function = true};
    return arena_copy(machine->arena, Symbol, &symbol, 1);
}

MachineOperand machine_address_pointer(MachineFunction *machine, const Symbol *symbol) {
    array_push(machine->arena, &machine->pointed_globals, symbol->pointer->global);
    return operand_symbol(&symbol->pointer->symbol, 0);
}

Location machine_location(const MachineFunction *machine, Origin origin) {
    return origin_is_instruction(origin)
               ? machine->function->instructions.items[origin.value].location
               : machine->global->location;
}

void machine_unsupported(const MachineFunction *machine, const char *what) {
    machine_fail_at(machine, machine->origin, "%s is not supported", what);
}

const Global *machine_personality(const MachineFunction *machine) {
    const Constant *personality = machine->global->personality;
    while (personality->kind == CONSTANT_EXPRESSION)
        personality = personality->elements[0];
    if (personality->kind != CONSTANT_GLOBAL)
        fail_at(machine->arena->failure, machine->global->location,
                "a personality that is not a function is not supported");
    return personality->global;
}
