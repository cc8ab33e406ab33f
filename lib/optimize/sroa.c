// Scalar replacement of aggregates (SROA), and the promotion of allocas to values (mem2reg).
//
// An alloca can be promoted if its address is only loaded from, stored to, copied and filled, each
// at a constant offset. Then nothing else can see its bytes, and they may as well be in values:
//
//  1. Copies, fills and accesses of aggregates are split into accesses of scalars.
//  2. The alloca is cut into slices wherever an access begins or ends. Each slice is a variable.
//  3. A store assigns the slices that it covers, and a load puts them together. ir/rewrite/ssa.h
//     finds the assignment that reaches each load.
//
// For example, `struct { int a, b; } s = {x, y}; return s;` returns its two fields as one i64:
//
//     store i32 %x, ptr %s                      %low  = zext i32 %x to i64
//     store i32 %y, ptr %s.b          becomes   %wide = zext i32 %y to i64
//     %r = load i64, ptr %s                     %high = shl i64 %wide, 32
//                                               %r    = or i64 %low, %high
#include "optimize/sroa.h"

#include "support/limits.h"
#include "support/sort.h"

enum {
    LARGEST_LOCAL = 4096,  // in bytes
    MOST_JOINED_LANES = 4, // a vector that is cut into more slices is quicker in memory
    MOST_ROUNDS = 4,       // an alloca may become promotable once that which held its address is
    PHI_OPERANDS_FOR_EACH_VALUE = 16, // that one round may add, beyond a least number
    LEAST_PHI_OPERANDS = 50000,
};

#define NO_ACCESS UINT32_MAX

// ---- Finding the accesses ----

static void add_access(Promoter *promoter, ValueId id, AccessKind kind, LocalAddress at,
                       uint64_t size, const Type *type) {
    Local *local = &promoter->locals.items[at.local];
    LocalAccess access = {id, kind, at, (uint32_t)size, type, local->last_access};
    if (size > local->size - at.offset ||
        (kind == ACCESS_COMPOUND && !can_split_compound(promoter, &access))) {
        local->is_promotable = false;
        return;
    }
    local->last_access = promoter->accesses.count;
    array_push(promoter->editor->arena, &promoter->accesses, access);
}

// Returns false if the use keeps the local in memory.
static bool note_use(Promoter *promoter, ValueId id, uint32_t operand, LocalAddress at) {
    const Editor *editor = promoter->editor;
    const Instruction *user = edit_at(editor, id);
    Local *local = &promoter->locals.items[at.local];
    int64_t offset;
    uint64_t length;
    if (user->opcode == IR_LOAD || user->opcode == IR_STORE) {
        bool is_store = user->opcode == IR_STORE;
        const Type *type = is_store ? edit_type(editor, edit_operand(editor, id, 0)) : user->type;
        local->is_stored |= operand != is_store;
        if (operand != is_store || !is_plain_access(user) || type->has_scalable_size)
            return false;
        AccessKind kind = type_is_aggregate(type) ? ACCESS_COMPOUND
                          : is_store              ? ACCESS_STORE
                                                  : ACCESS_LOAD;
        add_access(promoter, id, kind, at, stored_size(type), type);
    } else if (adds_constant_offset(editor, id, &offset)) {
        if (offset < -(int64_t)at.offset || offset > local->size - at.offset)
            return false;
        promoter->addresses[id] = (LocalAddress){at.local, (uint32_t)(at.offset + offset)};
        array_push(editor->arena, &promoter->pointers, id);
    } else if (marks_lifetime(intrinsic_of(editor, id))) {
        add_access(promoter, id, ACCESS_LIFETIME, at, 0, NULL);
    } else if (is_block_operation(editor, id) &&
               is_number(editor, edit_operand(editor, id, BLOCK_LENGTH), &length)) {
        add_access(promoter, id, ACCESS_COMPOUND, at, length, NULL);
    } else {
        return false;
    }
    return true;
}

static void note_uses(Promoter *promoter, ValueId id) {
    const Editor *editor = promoter->editor;
    const ValueId *operands = edit_operands(editor, id);
    for (uint32_t i = 0; i < edit_at(editor, id)->operand_count; i++) {
        LocalAddress at = address_in_local(promoter, operands[i]);
        if (at.local != NO_LOCAL && !note_use(promoter, id, i, at))
            promoter->locals.items[at.local].is_promotable = false;
    }
}

// Definitions come before their uses in this order, except those by phis, which are seen last.
static void find_accesses(Promoter *promoter) {
    Editor *editor = promoter->editor;
    const FlowGraph *flow = edit_find_flow(editor);
    *promoter = (Promoter){editor, promoter->debug_info, .value_count = editor->links.count};
    for_each_in_block (editor, id, 0) {
        uint64_t size = static_alloca_size(editor, id);
        if (size && size <= LARGEST_LOCAL)
            array_push(editor->arena, &promoter->locals,
                       (Local){id, (uint32_t)size, true, .last_access = NO_ACCESS,
                               .last_declaration = UINT32_MAX});
    }
    if (promoter->locals.count == 0)
        return;
    promoter->addresses =
        (LocalAddress *)arena_indices(editor->arena, 2 * (size_t)promoter->value_count);
    for (uint32_t i = 0; i < promoter->locals.count; i++)
        promoter->addresses[promoter->locals.items[i].alloca] = (LocalAddress){i, 0};
    for (uint32_t position = 0; position < flow->order_count; position++)
        for (ValueId id = edit_first_non_phi(editor, flow->order[position]); id != NO_VALUE;
             id = edit_link(editor, id)->next)
            note_uses(promoter, id);
    for (uint32_t position = 0; position < flow->order_count; position++)
        for_each_phi (editor, phi, flow->order[position])
            note_uses(promoter, phi);
}

static bool is_promoted(const Promoter *promoter, const LocalAccess *access) {
    return promoter->locals.items[access->at.local].is_promotable;
}

// A copy between two locals is listed twice, and is gone by the second time.
static bool split_compounds(Promoter *promoter) {
    bool has_split = false;
    array_for_each (access, &promoter->accesses) {
        if (access->kind == ACCESS_COMPOUND && is_promoted(promoter, access) &&
            edit_link(promoter->editor, access->instruction)->block != NO_BLOCK) {
            split_compound(promoter, access);
            has_split = true;
        }
    }
    return has_split;
}

// ---- Slicing ----

#define for_each_access(promoter, access, local)                                              \
    for (const LocalAccess *access = previous_access(promoter, (local)->last_access); access; \
         access = previous_access(promoter, access->previous))

// The latest load or store at or before an index in a local's list.
static const LocalAccess *previous_access(const Promoter *promoter, uint32_t index) {
    while (index != NO_ACCESS && promoter->accesses.items[index].kind == ACCESS_LIFETIME)
        index = promoter->accesses.items[index].previous;
    return index == NO_ACCESS ? NULL : &promoter->accesses.items[index];
}

// The slices that the access covers.
static Span slices_of(const Promoter *promoter, const LocalAccess *access) {
    Span all = promoter->locals.items[access->at.local].slices;
    uint32_t first = all.first, end = all.end;
    while (end - first > 1) {
        uint32_t middle = first + (end - first) / 2;
        *(promoter->slices.items[middle].offset <= access->at.offset ? &first : &end) = middle;
    }
    while (end < all.end && promoter->slices.items[end].offset < access->at.offset + access->size)
        end++;
    return (Span){first, end};
}

static void add_slice(Promoter *promoter, const Local *local, uint32_t start, uint32_t end) {
    array_push(promoter->editor->arena, &promoter->slices,
               (Slice){start, end - start, .assigned_in = NO_BLOCK,
                       .local = (uint32_t)(local - promoter->locals.items)});
}

// Most locals are scalars, all of whose accesses are alike, so repeated cuts are left out early.
static void cut_into_slices(Promoter *promoter, Local *local) {
    Arena *arena = promoter->editor->arena;
    ARRAY(SortItem) cuts = {0};
    const LocalAccess *last = NULL;
    for_each_access (promoter, access, local) {
        if (!last || last->at.offset != access->at.offset || last->size != access->size) {
            array_push(arena, &cuts, sort_item(access->at.offset, 0));
            array_push(arena, &cuts, sort_item(access->at.offset + access->size, 0));
        }
        last = access;
    }
    sort_items(cuts.items, cuts.count, arena);
    local->slices.first = promoter->slices.count;
    for (uint32_t i = 1; i < cuts.count; i++)
        if (sort_key(cuts.items[i - 1]) != sort_key(cuts.items[i]))
            add_slice(promoter, local, sort_key(cuts.items[i - 1]), sort_key(cuts.items[i]));
    local->slices.end = promoter->slices.count;
}

static bool are_equal_lanes(const Promoter *promoter, Span slices) {
    uint32_t size = promoter->slices.items[slices.first].size;
    for (uint32_t i = slices.first; i < slices.end; i++)
        if (promoter->slices.items[i].size != size)
            return false;
    return slices.end - slices.first <= MOST_JOINED_LANES && is_power_of_two(size);
}

// Whether the access can be made of its slices. A value that is more than its bytes, such as an i1
// or a collector's reference, must be all of one slice, and always of one type.
static bool fits_slices(const Promoter *promoter, const LocalAccess *access) {
    Span slices = slices_of(promoter, access);
    for (uint32_t i = slices.first; i < slices.end; i++) {
        const Type *type = promoter->slices.items[i].type;
        if (type != access->type && !(is_plain_bytes(type) && is_plain_bytes(access->type)))
            return false;
    }
    return access->type->kind != TYPE_VECTOR || slices.end - slices.first == 1 ||
           are_equal_lanes(promoter, slices);
}

// A slice has the type of an access that is just that slice, and otherwise is an integer. Any other
// type is preferred to an integer, which is what a copy of unknown bytes uses.
static bool choose_types(Promoter *promoter, const Local *local) {
    for_each_access (promoter, access, local) {
        Slice *slice = &promoter->slices.items[slices_of(promoter, access).first];
        if (slice->size == access->size && (!slice->type || slice->type->kind == TYPE_INTEGER))
            slice->type = access->type;
    }
    for (Slice *slice = promoter->slices.items + local->slices.first;
         slice != promoter->slices.items + local->slices.end; slice++)
        slice->type = slice->type ? slice->type
                                  : edit_integer_type(promoter->editor, 8 * (uint64_t)slice->size);
    for_each_access (promoter, access, local)
        if (!fits_slices(promoter, access))
            return false;
    return true;
}

// ---- The cost in phis ----

static BlockId block_of(const Promoter *promoter, const LocalAccess *access) {
    return edit_link(promoter->editor, access->instruction)->block;
}

// If the first access assigns the whole local and dominates the others, its block is the home.
// Gives whether the accesses are in several blocks.
static bool find_home(const Promoter *promoter, Local *local) {
    const LocalAccess *accesses = promoter->accesses.items, *first = NULL;
    for (uint32_t at = local->last_access; at != NO_ACCESS; at = accesses[at].previous)
        first = &accesses[at];
    if (!first)
        return false;
    BlockId home = block_of(promoter, first);
    bool is_spread = false, is_home = first->kind == ACCESS_LIFETIME
                                          ? first->at.offset == 0
                                          : first->kind == ACCESS_STORE &&
                                                local->slices.end - local->slices.first == 1;
    for (uint32_t at = local->last_access; at != NO_ACCESS; at = accesses[at].previous) {
        is_spread |= block_of(promoter, &accesses[at]) != home;
        is_home &= flow_dominates(&promoter->editor->flow, home, block_of(promoter, &accesses[at]));
    }
    local->home = is_home ? home : 0;
    return is_spread;
}

// At most, as if each store assigned every slice.
static uint64_t count_phi_operands(const Promoter *promoter, SsaBuilder *trial,
                                   const Local *local) {
    const LocalAccess *accesses = promoter->accesses.items;
    SsaVariable variable = ssa_add_variable(trial, NULL);
    ssa_confine(trial, variable, local->home);
    for (uint32_t at = local->last_access; at != NO_ACCESS; at = accesses[at].previous)
        if (accesses[at].kind != ACCESS_LOAD)
            ssa_assign(trial, variable, block_of(promoter, &accesses[at]), local->alloca);
    return ssa_count_operands(trial, variable) * (local->slices.end - local->slices.first);
}

// N locals that are assigned on N paths could need N * N operands of phis. So once a budget is
// spent, the locals that several blocks access stay in memory. In most functions, even a phi of
// every slice in every block would be within it.
static void keep_to_budget(Promoter *promoter) {
    const FlowGraph *flow = &promoter->editor->flow;
    uint64_t budget =
                 LEAST_PHI_OPERANDS + PHI_OPERANDS_FOR_EACH_VALUE * (uint64_t)promoter->value_count,
             spent = 0;
    if ((uint64_t)promoter->slices.count * flow->first_edge[flow->block_count] <= budget)
        return;
    SsaBuilder *trial = ssa_start(promoter->editor);
    array_for_each (local, &promoter->locals) {
        if (!local->is_promotable || !find_home(promoter, local))
            continue;
        spent += spent <= budget ? count_phi_operands(promoter, trial, local) : 0;
        local->is_promotable = spent <= budget;
    }
    if (spent > budget)
        note_limit(LIMIT_PROMOTION);
}

// ---- Promoting ----

// The value of a load, from those of its slices. A vector is built lane by lane, and anything else
// as an integer.
static ValueId join_slices(Promoter *promoter, const LocalAccess *load, Span slices,
                           const ValueId *values) {
    Editor *editor = promoter->editor;
    ValueId at = load->instruction, joined = values[0];
    uint32_t count = slices.end - slices.first;
    bool is_vector = load->type->kind == TYPE_VECTOR;
    const Type *whole = edit_integer_type(editor, 8 * (uint64_t)load->size);
    for (uint32_t i = 0; count > 1 && i < count; i++) {
        const Slice *slice = &promoter->slices.items[slices.first + i];
        const Type *part = is_vector && count == load->type->count
                               ? load->type->element
                               : edit_integer_type(editor, 8 * (uint64_t)slice->size);
        ValueId value = emit_reinterpretation(editor, at, values[i], part);
        if (is_vector) {
            whole =
                type_intern(editor->types, &(Type){TYPE_VECTOR, .count = count, .element = part},
                            edit_at(editor, at)->location);
            joined = edit_emit(editor, at, IR_INSERTELEMENT, whole,
                               i ? joined : edit_undefined(editor, whole), value,
                               edit_scalar(editor, edit_integer_type(editor, 32), i));
            continue;
        }
        value = edit_emit(editor, at, IR_ZEXT, whole, value);
        if (i)
            value = edit_emit(
                editor, at, IR_SHL, whole, value,
                edit_scalar(editor, whole, 8 * (uint64_t)(slice->offset - load->at.offset)));
        joined = i ? edit_emit(editor, at, IR_OR, whole, joined, value) : value;
    }
    return emit_reinterpretation(editor, at, joined, load->type);
}

// The slices that a store or a lifetime marker assigns. After a marker, a local holds nothing.
static Span slices_assigned_by(const Promoter *promoter, const LocalAccess *access) {
    if (access->kind == ACCESS_LIFETIME)
        return access->at.offset ? (Span){0} : promoter->locals.items[access->at.local].slices;
    return access->kind == ACCESS_STORE ? slices_of(promoter, access) : (Span){0};
}

// Gives the value of each assignment to a slice, in the order of the accesses.
static IndexArray assign_slices(Promoter *promoter, SsaBuilder *ssa) {
    Editor *editor = promoter->editor;
    IndexArray assigned = {0};
    array_for_each (access, &promoter->accesses) {
        Span slices =
            is_promoted(promoter, access) ? slices_assigned_by(promoter, access) : (Span){0};
        for (uint32_t i = slices.first; i < slices.end; i++) {
            const Slice *slice = &promoter->slices.items[i];
            ValueId id = access->instruction, value;
            if (access->kind == ACCESS_STORE) {
                value = emit_extraction(editor, id, edit_operand(editor, id, 0),
                                        slice->offset - access->at.offset, slice->type);
                record_assignment(promoter, slice, value, id);
            } else {
                value = edit_undefined(editor, slice->type);
            }
            ssa_assign(ssa, i, edit_link(editor, id)->block, value);
            array_push(editor->arena, &assigned, value);
        }
    }
    return assigned;
}

// Goes through the accesses again, now that every assignment is known, and removes each.
static void replace_accesses(Promoter *promoter, SsaBuilder *ssa, const ValueId *assigned) {
    Editor *editor = promoter->editor;
    array_for_each (access, &promoter->accesses) {
        if (!is_promoted(promoter, access))
            continue;
        BlockId block = edit_link(editor, access->instruction)->block;
        bool is_load = access->kind == ACCESS_LOAD;
        Span slices = is_load ? slices_of(promoter, access) : slices_assigned_by(promoter, access);
        ValueId values[16] = {0}; // only plain bytes are in several slices
        for (uint32_t i = slices.first; i < slices.end; i++) {
            Slice *slice = &promoter->slices.items[i];
            if (!is_load || slice->assigned_in != block)
                slice->value = is_load ? ssa_value_at_start(ssa, i, block) : *assigned++;
            slice->assigned_in = block;
            if (is_load)
                values[i - slices.first] = slice->value;
        }
        if (is_load)
            edit_replace(editor, access->instruction,
                         join_slices(promoter, access, slices, values));
        else
            edit_erase(editor, access->instruction);
    }
}

static void promote(Promoter *promoter) {
    Editor *editor = promoter->editor;
    SsaBuilder *ssa = ssa_start(editor);
    array_for_each (slice, &promoter->slices)
        ssa_confine(ssa, ssa_add_variable(ssa, slice->type),
                    promoter->locals.items[slice->local].home);
    find_declarations(promoter);
    replace_accesses(promoter, ssa, assign_slices(promoter, ssa).items);
    SsaPhis phis = ssa_finish(ssa);
    array_for_each (phi, &phis)
        record_assignment(promoter, &promoter->slices.items[phi->variable], phi->value, phi->value);
    for (BlockId block = 0; promoter->declarations.count && block < editor->blocks.count; block++)
        for_each_phi (editor, phi, block)
            edit_move_records(editor, phi, edit_link(editor, phi)->next);
    array_for_each (pointer, &promoter->pointers)
        if (promoter->locals.items[promoter->addresses[*pointer].local].is_promotable)
            edit_erase(editor, *pointer);
    array_for_each (local, &promoter->locals)
        if (local->is_promotable)
            edit_erase(editor, local->alloca);
}

bool promote_allocas(Optimizer *optimizer) {
    Promoter promoter = {optimizer->editor, .debug_info = optimizer->compilation->module->debug};
    bool has_changed = false, may_gain_more = true;
    for (unsigned round = 0; round < MOST_ROUNDS && may_gain_more; round++) {
        find_accesses(&promoter);
        if (split_compounds(&promoter)) {
            has_changed = true;
            find_accesses(&promoter);
        }
        bool has_any = false, waits = false;
        array_for_each (access, &promoter.accesses)
            promoter.locals.items[access->at.local].is_promotable &=
                access->kind != ACCESS_COMPOUND;
        array_for_each (local, &promoter.locals) {
            if (local->is_promotable) {
                cut_into_slices(&promoter, local);
                local->is_promotable = choose_types(&promoter, local);
            }
        }
        keep_to_budget(&promoter);
        array_for_each (local, &promoter.locals) {
            has_any |= local->is_promotable;
            waits |= local->is_stored;
        }
        if (has_any)
            promote(&promoter);
        has_changed |= has_any;
        may_gain_more = has_any && waits;
    }
    return has_changed;
}
