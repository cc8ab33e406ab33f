// The global register allocator: its data, and an overview of the method.
//
// It is a priority-based allocator with eviction and live range splitting. The idea of serving live
// ranges in order of priority, and splitting those that do not fit, is from Chow and Hennessy, "The
// Priority-Based Coloring Approach to Register Allocation" (1990). LLVM's greedy allocator and
// regalloc2 are of the same family.
//
// Positions. The blocks are laid end to end in the flow graph's order. Each block has one *step*
// for its entry, where its parameters are defined, and then one step for each instruction. A step
// has two *points*: the instruction reads its uses at the first, and writes its results at the
// second. Before each instruction is a *gap*, where the allocator may put one parallel move.
//
// Constraints become moves. An operand that must be in a fixed register, that is tied to a result,
// or that is the source of a copy, is moved there in the gap, from wherever its value happens to
// be. A result in a fixed register is moved out of it in the next gap. So no live range ever needs
// a particular register, and the work falls into four stages:
//
//   liveness.c   finds each value's live range: the points at which it is live.
//   coalesce.c   joins values that moves connect into *webs*. A web has at most one stack slot.
//   assign.c     gives each web a register, evicting cheaper ones if it must. split.c cuts a web
//                that does not fit into *bundles*, each of which can have a register of its own.
//                At any point that none of its bundles covers, a web is in its slot.
//   resolve.c    rewrites the operands, and adds a move wherever a value changes its place.
//                moves.c puts the moves of one gap or edge in a safe order.
//
// In a huge function the first stage has a budget. prespill.c deals with the values that exceed it.
//
// A value that one instruction can compute from nothing, such as a constant, is never stored. It is
// rematerialised: that instruction is repeated where a reload would have gone.
#ifndef ISELC_REGALLOC_ALLOCATOR_H
#define ISELC_REGALLOC_ALLOCATOR_H

#include "machine/machine.h"
#include "support/range.h"

// A cost is the expected number of instructions executed in one call of the function. Each added
// instruction also costs this much however rarely it runs, which keeps cold code small.
#define SIZE_COST 0.2F
// When a value is kept in a register only near its uses, this many points apart is still near.
enum { LONGEST_IDLE_SPAN = 48 };

typedef uint32_t Step;
typedef struct Web Web;

static inline Point use_point(Step step) {
    return 2 * step;
}

static inline Point result_point(Step step) {
    return 2 * step + 1;
}

// Where the moves in the gap before the step find their sources.
static inline Point gap_point(Step step) {
    return 2 * step - 1;
}

// The first and the second point of the step that a point belongs to.
static inline Point step_start(Point point) {
    return point & ~1U;
}

static inline Point step_end(Point point) {
    return point | 1;
}

// What the allocator knows of one virtual register.
typedef struct Value {
    Range range;
    Web *web;
    // The instruction that defines it, if that can be repeated in place of a reload; else NULL.
    const MachineInstruction *rematerializer;
    Point definition;             // its range starts here, or one point later if `fixed` is set
    Register fixed;               // the register that it must be defined in, or NO_REGISTER
    bool is_loop_carried;         // it is a parameter of a loop's header, or is tied to one
    bool is_stored_at_definition; // its slot is then valid wherever it is live
    bool is_prespilled;           // its range is not all of its life: see prespill.c
    float store_cost;             // of storing it each time that it leaves a register
} Value;

typedef enum UseKind {
    USE_ANYWHERE, // a slot will do, at the price of a memory access
    USE_REGISTER,
    USE_REGISTER_EARLY, // a register, at both points of its step
} UseKind;

// One mention of a value by an instruction or an edge: a read, or else a definition.
typedef struct Use {
    Point point;
    float frequency;
    VReg partner;  // if this is one side of a move, the value on the other; else NO_VREG
    Register hint; // if the other side is a fixed register, that one; else NO_REGISTER
    uint8_t kind;  // UseKind
    bool defines;
} Use;

// A part of a web's live range that is to be in one register throughout.
typedef struct Bundle Bundle;
struct Bundle {
    Range range;
    ARRAY(Use) uses; // sorted by point
    Web *web;
    Bundle *next;            // links the bundles of one web
    float weight;            // its spill weight: a bundle may evict only lighter ones
    Register reg;            // NO_REGISTER until it is assigned one
    uint8_t split_count;     // how many rounds of splitting it took to make this bundle
    bool is_compacted;       // compaction (see split.c) was tried on it or on an ancestor
    bool declines_saving;    // a callee-saved register is free, but is not worth saving for it
    uint32_t eviction_count; // how often it has been evicted
};

typedef ARRAY(Bundle *) Bundles;

// A chunk of a bundle's range, with the bundle's register.
typedef struct PlacedChunk {
    uint64_t mask;
    uint32_t word;
    Register reg;
} PlacedChunk;

// Values that coalescing has joined. No two of them are live at the same point.
struct Web {
    Bundle whole;     // covers all of the web; the pieces of a split follow it through `next`
    Web *merged_into; // the union-find parent, or NULL
    uint32_t value_count;
    ClassId class_id;
    Register latest;          // the register most recently assigned to any of its bundles
    bool is_rematerializable; // it is a single value, which has a rematerializer
    bool is_confined;         // an operand needs it in its slot, so it starts out split
    bool is_prespilled;       // it is a single value, which is pre-spilled
    SlotId slot;              // NO_SLOT until one is needed
    PlacedChunk *places;      // if it was split: the chunks of all its bundles, sorted by word
    uint32_t place_count;
    // A cache of the latest search of `places`. Zeros are a valid start, since a search for word 0
    // always finds index 0.
    uint32_t searched_word, found_place;
};

typedef struct Assignments Assignments;
typedef struct Splitter Splitter;

typedef struct Allocator {
    MachineFunction *machine;
    Arena *arena;
    const TargetTables *tables;
    const FlowGraph *flow;

    Step *entry_steps;      // of each block
    Step *exit_steps;       // of each block: the step of its terminator
    BlockId *step_blocks;   // of each step
    bool *is_constrained;   // for each step: it is a copy, or has a tied or fixed operand
    bool *keeps_edge_empty; // for each edge with arguments: it rematerialises none of them
    uint32_t step_count;
    uint32_t word_count;   // the length of a dense set of points, in 64-bit words
    Value *values;         // indexed by VReg
    IndexArray defined;    // the virtual registers that have a definition, in the order of those
    IndexArray prespilled; // those of them that are pre-spilled
    ARRAY(Web) webs;       // allocated once, so pointers to them stay valid

    uint32_t unit_count; // as the subtarget has it
    UnitSet units;       // all of those
    // Each of these three has a dense set of points for every register unit. The index is word *
    // unit_count + unit, so that trying one register after another stays within a cache line or
    // two.
    uint64_t *reserved; // where a fixed operand, a clobber or an unevictable bundle needs the unit
    uint64_t *occupied; // where it is reserved, or is held by a bundle
    uint64_t *wanted;   // where some web has a hint for it, so that others had best avoid it
    UnitSet unusable;   // reserved for the whole function
    UnitSet preserved;  // callee-saved, by the function's own convention
    UnitSet written;    // by the code as allocated so far
    uint64_t *calls;    // a dense set: the second point of each call

    Bundles waiting;  // a stack of the bundles that are about to look for a register
    Bundles deferred; // those that found none, and are to be split in the next round
    Assignments *assignments;
    Splitter *splitter; // made when it is first needed
} Allocator;

// The four stages.
void find_live_ranges(Allocator *allocator);
void coalesce_values(Allocator *allocator);
void assign_registers(Allocator *allocator);
void resolve_places(Allocator *allocator);

// ---- Steps ----

static inline MachineBlock *block_of(const Allocator *allocator, BlockId id) {
    return &allocator->machine->blocks.items[id];
}

static inline Point entry_point(const Allocator *allocator, BlockId id) {
    return use_point(allocator->entry_steps[id]);
}

static inline Point exit_point(const Allocator *allocator, BlockId id) {
    return result_point(allocator->exit_steps[id]);
}

static inline Point loop_last_point(const Allocator *allocator, BlockId header) {
    const FlowGraph *flow = allocator->flow;
    return exit_point(allocator, flow->order[flow->blocks[header].loop_end - 1]);
}

static inline float frequency_at(const Allocator *allocator, Point point) {
    return block_of(allocator, allocator->step_blocks[point / 2])->frequency;
}

static inline bool has_one_predecessor(const Allocator *allocator, BlockId id) {
    return allocator->flow->first_predecessor[id + 1] - allocator->flow->first_predecessor[id] == 1;
}

// ---- Operands ----

// Whether a move in the gap fetches the use, so that the instruction does not read it where it
// lies.
static inline bool is_read_in_gap(const MachineInstruction *instruction,
                                  const MachineOperand *use) {
    return (use->role & (ROLE_FIXED | ROLE_TIED)) || instruction->opcode == MACHINE_COPY;
}

// Whether a result needs its place from the first point of its step, and not only from the second.
static inline bool is_written_early(const MachineInstruction *instruction,
                                    const MachineOperand *result) {
    return (result->role & (ROLE_EARLY | ROLE_TIED)) || instruction->opcode == MACHINE_COPY;
}

// The point at which a use is read, unless it is read in the gap. A use that must survive its
// instruction counts as read at the second point.
static inline Point read_point(const MachineOperand *use, Step step) {
    return use_point(step) + !!(use->role & ROLE_LIVE_THROUGH);
}

// The result that a tied or copied use is moved to.
static inline const MachineOperand *result_of_move(const MachineInstruction *instruction,
                                                   const MachineOperand *use) {
    if (UNLIKELY(use->role & ROLE_RECORDED))
        return use + 1;
    return &instruction->operands[use->role & ROLE_TIED ? use->constraint : 0];
}

// In `v3 = ADD v1, v1` with the first use tied, v1 is moved to the register of v3, and the second
// use can be read from there too. Given such a second use, this returns the result; otherwise NULL.
const MachineOperand *result_holding(const Allocator *allocator,
                                     const MachineInstruction *instruction,
                                     const MachineOperand *use);
// Whether the use is of a constant that lies in memory, and the instruction could read it there.
bool can_fold_constant(const Allocator *allocator, const MachineInstruction *instruction,
                       const MachineOperand *use);
// Whether the edge rematerialises its argument, which then need not be live on the edge.
bool edge_rematerializes(const Allocator *allocator, const MachineBlock *block,
                         const MachineEdge *edge, VReg argument);

// ---- Registers ----

static inline const RegisterClass *class_of_web(const Allocator *allocator, const Web *web) {
    return &allocator->tables->classes[web->class_id];
}

// The points of one word at which any unit of the register is marked in `sets`, which is
// `reserved`, `occupied` or `wanted`.
static inline uint64_t register_points(const Allocator *allocator, const uint64_t *sets,
                                       uint32_t word, Register reg) {
    const RegisterInfo *info = &allocator->tables->registers[reg];
    const uint64_t *row = sets + (size_t)word * allocator->unit_count;
    uint64_t points = row[info->units[0]];
    for (unsigned i = 1; i < info->unit_count; i++)
        points |= row[info->units[i]];
    return points;
}

// Whether the register is callee-saved and so far unused, so that using it costs a save and a
// restore.
static inline bool needs_saving(const Allocator *allocator, Register reg) {
    return units_overlap(machine_units(allocator->machine, reg),
                         units_without(allocator->preserved, allocator->written));
}

// ---- Among assign.c, split.c and prespill.c ----

// Weighs a new bundle and adds it to its web.
void adopt_bundle(Bundle *bundle);
// Replaces a bundle that has no register by smaller ones, and adds those to `waiting` or
// `deferred`.
void split_bundle(Allocator *allocator, Bundle *bundle);
// Leaves the bundle in its slot. Each use that must be in a register gets a bundle of its own, just
// long enough for that instruction and too heavy to be evicted.
void spill_bundle(Allocator *allocator, const Bundle *bundle);
// Makes the bundles of the pre-spilled values, and adds them to `waiting`.
void split_prespilled_values(Allocator *allocator);

#endif
