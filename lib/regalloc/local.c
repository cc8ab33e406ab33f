// The local register allocator, for code that is not optimised. It is built for speed of
// compilation: one pass over the code, and no liveness analysis.
//
// The method is a linear scan run backwards through each block, as in LuaJIT and in LLVM's fast
// allocator. Going backwards, the first mention of a value is its last use, and its definition is
// where it stops being live, so liveness comes for free:
//
//   - At a use, a value that has no register is given one.
//   - At its definition, the register is freed.
//   - If its register is needed for something else in between, the value is *displaced*: a reload
//     from its slot goes after the current instruction, and the value has no register before that.
//   - At the top of the block, every value that still has a register is displaced, so values pass
//     from block to block in their slots.
//
// A value gets its slot when it is first displaced. Blocks are allocated last first, so the scan
// reaches a definition after all of its uses. It then adds a store only if the value has a slot.
//
// Each parameter of a block has a *phi slot*. Every predecessor stores its argument there before it
// leaves, and the block loads it on entry. The phi slot is not the parameter's own spill slot, so a
// store for the next iteration cannot overwrite a value that is still needed. No edge needs code of
// its own, except to carry an output of asm goto.
//
// An example, on AArch64, from -print-after=fast-select and -print-after=regalloc:
//
//   b0:                                            b0:
//       v3:gpr@x1, v5:gpr@x0 = INCOMING                STRX %x1, s4+0, none, 0          (6)
//       v6:gpr = ADD64 v5, v3                          %x0 = ADD64 %x0, %x1             (5)
//                                                      STRX %x0, s5+0, none, 0          (5)
//       BL g+0, v6@x0, clobbers(...)                   BL g+0, %x0, clobbers(...)       (4)
//                                                      %x8 = LDRX s5+0, none, 0         (4)
//                                                      %x1 = LDRX s4+0, none, 0         (4)
//       v4:gpr = MUL64 v6, v3                          %x8 = MUL64 %x8, %x1             (3)
//       JUMP                                           STRX %x8, s3+0, none, 0          (2)
//       -> b1(v4)                                      JUMP
//   b1(v0:gpr):                                    b1:
//       RET v0@x0                                      %x0 = LDRX s3+0, none, 0         (1)
//                                                      RET %x0
//
//   1. RET needs v0 in x0. At the top of b1, the parameter v0 is loaded from its phi slot, s3.
//   2. The edge must store v4 in s3. That is a use of v4, which gets the free register x8.
//   3. MUL64 defines v4, which frees x8 for the use of v6. v3 gets x1, in which it will arrive.
//   4. The call clobbers x8 and x1, so v6 and v3 are displaced, to the new slots s5 and s4. The
//      call's own use of v6 then puts that value in x0.
//   5. ADD64 defines v6, which has a slot by now, so a store follows it. v5 and v3 get x0 and x1.
//   6. INCOMING defines v3, which has a slot too. v5 never needed one.
//
// This file has the scan itself, with the fast path for ordinary instructions. local.h has the
// state, local_registers.c chooses and takes away registers, local_constraints.c handles
// instructions that name registers, and local_insertions.c emits the moves.
#include "regalloc/local.h"
#include "machine/debug_values.h"
#include "regalloc/regalloc.h"

// ---- Instructions ----

// Frees the result's register. Usually that is all, since the value has a register and no slot.
static inline Place place_plain_result(LocalAllocator *local, const MachineOperand *result) {
    const LocalValue *known = &local->values[result->index];
    Place place = known->reg;
    if (place && !known->slot) {
        release(local, result->index);
    } else {
        place = local_place_result(local, result, (UnitSet){{0}});
        local->blocked = local->unusable;
    }
    return place;
}

// The fast path. It does what local_allocate_constrained would, for the many instructions that have
// at most one result and no fixed register or clobber.
static ALWAYS_INLINE void allocate_plain(LocalAllocator *local, MachineInstruction *instruction) {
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
        local_place_use_in(local, tied->index, place, result, &local->before);
        set_place(tied, place);
    }
}

// Whether the instruction can take the fast path.
static inline bool is_plain(const LocalAllocator *local, const MachineInstruction *instruction) {
    const InstructionInfo *info = &local->tables->instructions[instruction->opcode];
    const MachineOperand *first = instruction->operands;
    return info->is_plain && instruction->operand_count == info->operand_count &&
           (!(first->role & ROLE_TIED) ||
            (first->kind == OPERAND_VIRTUAL && first[first->constraint].kind == OPERAND_VIRTUAL));
}

// Allocates one instruction, and lists the moves around it. The list is built backwards, so the
// moves after the instruction are added first.
static ALWAYS_INLINE void allocate_instruction(LocalAllocator *local, const MachineBlock *block,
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
        local_allocate_constrained(local, instruction);
    if (local->after.count) {
        if (UNLIKELY(instruction->flags & MACHINE_LEAVES_BLOCK))
            local_repeat_at_labels(local, block);
        local_append_insertions(local, &local->after);
    }
    if (UNLIKELY(named))
        local_record_instruction(local, instruction, named);
    local->position = index;
    if (local->before.count)
        local_append_insertions(local, &local->before);
    if (UNLIKELY(local->references.count))
        local_pass_references(local);
}

// ---- Blocks ----

// The placeholder value whose spill slot is the parameter's phi slot.
static VReg phi_slot_of(LocalAllocator *local, VReg parameter) {
    if (!local->values[parameter].phi_slot)
        local->values[parameter].phi_slot =
            machine_new_register(local->machine, class_of(local, parameter)).index;
    return local->values[parameter].phi_slot;
}

// Stores the arguments of an edge in the phi slots of its target.
static void fill_phi_slots(LocalAllocator *local, const MachineEdge *edge) {
    const MachineBlock *target = &local->machine->blocks.items[edge->target];
    for (uint32_t i = 0; i < target->parameter_count; i++) {
        VReg phi_slot = phi_slot_of(local, target->parameters[i]);
        local->blocked = local->unusable;
        Place from = place_use(local, edge->arguments[i]);
        add_move(local, &local->insertions, slot_of(local, phi_slot), from, phi_slot,
                 edge->arguments[i]);
    }
}

// Defines each parameter of the block by a load from its phi slot.
static void read_phi_slots(LocalAllocator *local, const MachineBlock *block) {
    for (uint32_t i = 0; i < block->parameter_count; i++) {
        MachineOperand parameter = operand_virtual(block->parameters[i]);
        VReg phi_slot = phi_slot_of(local, parameter.index);
        local->blocked = local->unusable;
        Place place = local_place_result(local, &parameter, (UnitSet){{0}});
        local_append_insertions(local, &local->after);
        add_action(local, ACTION_DEFINE, place, parameter.index);
        add_move(local, &local->insertions, place, slot_of(local, phi_slot), parameter.index,
                 phi_slot);
        if (UNLIKELY(local->machine->debug_tracker))
            track_live_in(local->machine, (BlockId)(block - local->machine->blocks.items),
                          slot_of(local, phi_slot), parameter.index, true);
    }
}

// Looks ahead for the values that arrive in fixed registers: arguments, and the results of calls.
// If their uses choose those same registers, no move is needed.
static void note_arrivals(LocalAllocator *local, const MachineBlock *block) {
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

// Scans one block from its last instruction to its first. An edge's phi slots are filled just
// before the terminator, or before the call if it is the edge to a landing pad. An INCOMING
// instruction is allocated last of all, so that the values which arrive in registers have left them
// before the block's reloads overwrite anything.
static void allocate_block(LocalAllocator *local, BlockId id) {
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
                fill_phi_slots(local, edge);
    }
    read_phi_slots(local, block);
    UnitSet arriving = {{0}};
    for (uint32_t i = 0; has_incoming && i < block->instructions[0].operand_count; i++)
        arriving = units_union(
            arriving, units_of(local, local->values[block->instructions[0].operands[i].index].reg));
    local_displace(local, units_without(local->held, arriving));
    if (has_incoming)
        allocate_instruction(local, block, 0);

    uint32_t first = local->record ? local->record->actions.count : 0;
    if (local->insertions.count || local->drops_instructions)
        local_emit_block(local, block);
    if (local->record)
        local->record->blocks[id] = (Span){first, local->record->actions.count};
}

// If both edges of a branch lead to one block, they would store different arguments in the same phi
// slots. So the second edge gets a block of its own.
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
    LocalAllocator local = {.machine = machine,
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
