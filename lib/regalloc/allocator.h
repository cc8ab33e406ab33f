// What the register allocator's files share.
//
// The blocks are laid end to end in the flow's order. Each has a step for its entry, where its
// parameters are defined, and then a step for each instruction. A step has two points: its uses are
// read at the first and its results written at the second. Before each instruction is a gap, which
// holds one parallel move.
//
// Constraints become moves. An operand that is fixed, tied or copied is read in the gap, from
// wherever its value is. A fixed result leaves its register in the next gap. So a live range never
// needs a particular register, and the work goes in four stages:
//
//   liveness.c   finds the points at which each value is live;
//   coalesce.c   joins values that moves connect into webs, each with one stack slot;
//   assign.c     gives each web a register, evicting cheaper ones; split.c cuts one that does not
//                fit into smaller bundles. At any point that no bundle covers, a web is in its
//                slot;
//   resolve.c    makes a move wherever a value changes its place, and moves.c puts those in order.
#ifndef ISELC_REGALLOC_ALLOCATOR_H
#define ISELC_REGALLOC_ALLOCATOR_H

#include "machine/machine.h"
#include "regalloc/range.h"

// Costs are counts of instructions run for each call of the function. This is added for merely
// being there, so that cold code is kept small too.
#define SIZE_COST 0.2F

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

// A virtual register.
typedef struct Value {
    Range range;
    Web *web;
    const MachineInstruction
        *remake;            // its definition, if that can be repeated in place of a reload
    Point definition;       // for a fixed result, the point before its range
    Register fixed;         // the register that it is defined in
    bool is_carried;        // round a loop: it is a header's parameter, or tied to one
    bool is_stored_at_once; // so its slot holds it wherever it is live
    float store_cost;       // of storing it wherever it goes from a register to its slot
} Value;

typedef enum UseKind {
    USE_ANYWHERE, // a slot will do, at the price of a memory access
    USE_REGISTER,
    USE_REGISTER_EARLY, // at both points of its step
} UseKind;

typedef struct Use {
    Point point;
    float frequency;
    VReg partner;  // the other side of a move, or NO_VREG
    Register hint; // likewise
    uint8_t kind;  // UseKind
    bool defines;
} Use;

// Some of a web's points, which are all to be in one register.
typedef struct Bundle Bundle;
struct Bundle {
    Range range;
    ARRAY(Use) uses; // in order
    Web *web;
    Bundle *next;         // of the same web
    float weight;         // a bundle may evict only lighter ones
    Register reg;         // or NO_REGISTER, so far
    uint8_t split_count;  // of its ancestors
    bool is_compacted;    // it or an ancestor has been cut down to the surroundings of its uses
    bool declines_saving; // a register is free for it, but would cost too much to save
    uint32_t assignment_count;
};

typedef ARRAY(Bundle *) Bundles;

typedef struct PlacedChunk {
    uint64_t mask;
    uint32_t word;
    Register reg;
} PlacedChunk;

struct Web {
    Bundle whole; // the first of its bundles
    Web *merged_into;
    uint32_t value_count;
    ClassId class_id;
    Register latest;     // the register that a bundle of it last took
    bool is_remade;      // all of its values can be
    bool is_confined;    // an operand needs it in its slot, so it starts out split
    SlotId slot;         // NO_SLOT until one is needed
    PlacedChunk *places; // of a web that is not whole: the chunks of its bundles, in order
    uint32_t place_count;
    // The latest search of those. Both are 0 at first, which is what a search for word 0 finds.
    uint32_t searched_word, found_place;
};

typedef struct Assignments Assignments;
typedef struct Splitter Splitter;

typedef struct Allocator {
    MachineFunction *machine;
    Arena *arena;
    const TargetTables *tables;
    const FlowGraph *flow;

    Step *entry_steps;    // of each block
    Step *exit_steps;     // likewise: that of its terminator
    BlockId *step_blocks; // of each step
    bool *is_constrained; // each step: only a copy, or a tied or fixed operand, may need a move
    uint32_t step_count, word_count;
    uint32_t recorded_count; // of the operands of stack maps
    Value *values;
    IndexArray defined; // the values that exist, in order
    ARRAY(Web) webs;    // never move

    // Dense sets of points, indexed by word and then by unit.
    uint64_t *reserved; // for operands in fixed registers, and clobbers
    uint64_t *occupied; // those, and assigned bundles
    uint64_t *wanted;   // by bundles with a hint
    UnitSet unusable;   // reserved for the whole function
    UnitSet preserved;  // by the function's convention
    UnitSet written;    // so far
    uint64_t *calls;    // a dense set: where each call clobbers

    Bundles waiting;  // for a register
    Bundles deferred; // to be split
    Assignments *assignments;
    Splitter *splitter; // made when it is first needed
} Allocator;

// False if, on average, hundreds of values are live at once. The later stages would not be linear.
bool find_live_ranges(Allocator *allocator);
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

static inline float frequency_at(const Allocator *allocator, Point point) {
    return block_of(allocator, allocator->step_blocks[point / 2])->frequency;
}

static inline bool has_one_predecessor(const Allocator *allocator, BlockId id) {
    return allocator->flow->first_predecessor[id + 1] - allocator->flow->first_predecessor[id] == 1;
}

// ---- Operands ----

static inline bool is_read_in_gap(const MachineInstruction *instruction,
                                  const MachineOperand *use) {
    return (use->role & (ROLE_FIXED | ROLE_TIED)) || instruction->opcode == MACHINE_COPY;
}

// Whether a result's place is taken from the first point of its step.
static inline bool is_written_early(const MachineInstruction *instruction,
                                    const MachineOperand *result) {
    return (result->role & (ROLE_EARLY | ROLE_TIED)) || instruction->opcode == MACHINE_COPY;
}

// Where an ordinary use is read. One that lives through its step is read at the second point.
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

// If an ordinary use repeats a tied one, it is read from the result's register: gives that result.
const MachineOperand *result_holding(const Allocator *allocator,
                                     const MachineInstruction *instruction,
                                     const MachineOperand *use);
// Whether an edge makes its argument afresh, so that the argument need not be live there.
bool edge_remakes(const Allocator *allocator, const MachineBlock *block, const MachineEdge *edge,
                  VReg argument);

// ---- Registers ----

static inline const RegisterClass *class_of_web(const Allocator *allocator, const Web *web) {
    return &allocator->tables->classes[web->class_id];
}

// The points of a word at which one of the sets holds any of the register's units.
static inline uint64_t register_points(const Allocator *allocator, const uint64_t *sets,
                                       uint32_t word, Register reg) {
    const RegisterInfo *info = &allocator->tables->registers[reg];
    const uint64_t *row = sets + (size_t)word * allocator->tables->unit_count;
    uint64_t points = row[info->units[0]];
    for (unsigned i = 1; i < info->unit_count; i++)
        points |= row[info->units[i]];
    return points;
}

// Whether using the register would oblige the function to save one more.
static inline bool needs_saving(const Allocator *allocator, Register reg) {
    return units_overlap(machine_units(allocator->machine, reg),
                         units_without(allocator->preserved, allocator->written));
}

// ---- Between assign.c and split.c ----

// Weighs a new bundle and adds it to its web.
void adopt_bundle(Bundle *bundle);
// Replaces a bundle that has no register by smaller ones, which wait or are deferred.
void split_bundle(Allocator *allocator, Bundle *bundle);

#endif
