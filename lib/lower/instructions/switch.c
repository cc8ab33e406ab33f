// Switches. The cases are sorted and gathered into clusters: ranges with one destination, sets
// tested as bits of a word, and jump tables. A tree of compares, balanced by weight, then finds the
// cluster.
#include <stdlib.h>

#include "lower/instructions/switch.h"
#include "lower/values/edges.h"
#include "lower/values/values.h"
#include "machine/hardening.h"

enum {
    SMALLEST_TABLE = 4,  // in ranges
    SPARSEST_TABLE = 10, // entries for each case
    SPARSEST_TABLE_FOR_SIZE = 3,
    TABLE_LOOKAHEAD = 64, // ranges tried past the last that kept a table dense
    MOST_BIT_TESTS = 3,
    LONGEST_CHAIN = 3, // of clusters tested one after another
    DEEPEST_WEIGHTED_TREE = 32,
};

typedef struct Range {
    int64_t low, high;
    uint32_t destination; // indexes Switch.destinations
    float weight;
} Range;

typedef enum ClusterKind { CLUSTER_RANGE, CLUSTER_BITS, CLUSTER_TABLE } ClusterKind;

typedef struct Cluster {
    ClusterKind kind;
    const Range *first, *last;
    float weight;
} Cluster;

typedef struct Switch {
    Builder *builder;
    Dag *dag;
    NodeId value;
    Destination *destinations; // 0 is the default; each block is there once
    uint32_t *table_edges;     // for each destination, its edge in the table being built
    float default_weight;
    float sign; // of weights on edges: negative if they are guesses
    bool default_is_unreachable;
    bool is_confined; // it must reach one of its destinations, whatever its value
} Switch;

// What the compares so far have shown of the value.
typedef struct Bounds {
    int64_t low, high;
} Bounds;

static uint64_t span(const Range *first, const Range *last) {
    return (uint64_t)last->high - (uint64_t)first->low;
}

// ---- Clusters ----

static bool allows_tables(const MachineFunction *machine) {
    return !(machine->global->attributes->flags & FUNCTION_NO_JUMP_TABLES) &&
           !machine_hardening(machine)->avoids_jump_tables &&
           !(machine->features & machine->tables->traits[TRAIT_SLOW_INDIRECT_JUMPS]);
}

// The last range of the longest dense run that starts at `first`.
static const Range *find_table(const Switch *choice, const Range *first, const Range *end) {
    uint64_t sparsest =
        machine_optimizes_for_size(choice->dag->machine) ? SPARSEST_TABLE_FOR_SIZE : SPARSEST_TABLE;
    const Range *best = first;
    uint64_t cases = 0;
    for (const Range *last = first; last < end && last - best <= TABLE_LOOKAHEAD; last++) {
        cases += span(last, last) + 1;
        if (span(first, last) < cases * sparsest)
            best = last;
    }
    return best;
}

// The last range of the longest run that bit tests can tell apart, if they beat compares.
static const Range *find_bits(const Switch *choice, const Range *first, const Range *end) {
    static const unsigned compares_to_beat[] = {0, 3, 5, 6};
    uint32_t seen[MOST_BIT_TESTS];
    unsigned destinations = 0;
    unsigned compares = 0;
    const Range *best = first;
    for (const Range *last = first;
         last < end && span(first, last) < vt_width(choice->dag->pointer_type); last++) {
        unsigned at = 0;
        while (at < destinations && seen[at] != last->destination)
            at++;
        if (at == MOST_BIT_TESTS)
            break;
        seen[at] = last->destination;
        destinations = MAX(destinations, at + 1);
        compares += last->low == last->high ? 1 : 2;
        if (compares >= compares_to_beat[destinations])
            best = last;
    }
    return best;
}

// Takes from the sorted ranges, again and again, the longest cluster that starts at the first.
// Returns how many clusters it made.
static uint32_t find_clusters(const Switch *choice, const Range *ranges, uint32_t range_count,
                              Cluster *clusters) {
    uint32_t count = 0;
    for (const Range *first = ranges, *end = ranges + range_count; first < end;) {
        const Range *table = !choice->is_confined && allows_tables(choice->dag->machine)
                                 ? find_table(choice, first, end)
                                 : first;
        const Range *bits = find_bits(choice, first, end);
        Cluster cluster = {bits > first ? CLUSTER_BITS : CLUSTER_RANGE, first, bits, 0};
        if (table > bits && table - first + 1 >= SMALLEST_TABLE)
            cluster = (Cluster){CLUSTER_TABLE, first, table, 0};
        for (; first <= cluster.last; first++)
            cluster.weight += first->weight;
        clusters[count++] = cluster;
    }
    return count;
}

// ---- Tests ----

static void branch(const Switch *choice, NodeId condition, Destination if_true,
                   Destination if_false, float true_weight, float false_weight) {
    build_branch(choice->builder, condition, if_true, if_false,
                 (Odds){choice->sign * true_weight, choice->sign * false_weight});
}

static Destination new_destination(const Switch *choice) {
    return (Destination){dag_new_block(choice->dag), 0, 0};
}

static NodeId rebased(const Switch *choice, int64_t base) {
    return dag_binary_constant(choice->dag, OP_ADD, choice->value, (int64_t) - (uint64_t)base);
}

static NodeId is_within(const Switch *choice, int64_t low, int64_t high) {
    if (low == high)
        return dag_compare_constant(choice->dag, INT_EQ, choice->value, low);
    return dag_compare_constant(choice->dag, INT_ULE, rebased(choice, low),
                                (int64_t)((uint64_t)high - (uint64_t)low));
}

// Ends the block with a jump through a table that starts at the value `base`. Each destination gets
// one edge, and an entry is the number of an edge. A gap between cases leads to the default.
static void jump_through_table(const Switch *choice, const Cluster *cluster, int64_t base,
                               NodeId index) {
    Dag *dag = choice->dag;
    JumpTable *table = arena_new(dag->arena, JumpTable, 1);
    *table = (JumpTable){.symbol = *machine_new_label(dag->machine),
                         .entry_count = (uint32_t)(cluster->last->high - base + 1)};
    table->entries = arena_new(dag->arena, uint32_t, table->entry_count);
    Node jump = {.opcode = OP_JUMP_TABLE, .operands = {index}};
    jump.table = table;
    dag_add(dag, jump);

    uint32_t first_edge = dag->graph.edges.count;
    const Range *range = cluster->first;
    for (uint32_t entry = 0; entry < table->entry_count; entry++) {
        range += base + entry > range->high;
        bool is_case = base + entry >= range->low || choice->default_is_unreachable;
        uint32_t destination = is_case ? range->destination : 0;
        uint32_t *edge = &choice->table_edges[destination];
        if (*edge == UINT32_MAX || *edge < first_edge) {
            *edge = dag->graph.edges.count;
            build_edge(choice->builder, choice->destinations[destination], EDGE_ORDINARY,
                       is_case ? 0 : choice->sign * choice->default_weight / 2);
        }
        if (base + entry == range->low)
            dag->graph.edges.items[*edge].probability += choice->sign * range->weight;
        table->entries[entry] = *edge - first_edge;
    }
}

// For each destination in turn, tests bit `index` of a mask that has a bit for each of its cases.
static void test_bits(const Switch *choice, const Cluster *cluster, int64_t base, NodeId index) {
    Dag *dag = choice->dag;
    uint64_t tested = 0;
    float left = cluster->weight;
    for (const Range *leader = cluster->first; leader <= cluster->last; leader++) {
        if (tested >> (leader->low - base) & 1)
            continue;
        uint64_t mask = 0;
        float weight = 0;
        bool is_last = true;
        for (const Range *range = leader; range <= cluster->last; range++) {
            if (range->destination == leader->destination) {
                mask |= low_mask((unsigned)span(range, range) + 1) << (range->low - base);
                weight += range->weight;
            } else {
                is_last &= tested >> (range->low - base) & 1;
            }
        }
        tested |= mask;
        left = MAX(left - weight, 0);
        NodeId bits =
            dag_binary(dag, OP_LSHR, dag_constant(dag, dag->pointer_type, (int64_t)mask), index);
        NodeId is_set =
            dag_compare_constant(dag, INT_NE, dag_binary_constant(dag, OP_AND, bits, 1), 0);
        Destination next = is_last ? choice->destinations[0] : new_destination(choice);
        branch(choice, is_set, choice->destinations[leader->destination], next, weight,
               left + choice->default_weight / 2);
        if (!is_last)
            dag_begin_block(dag, next.block);
    }
}

// Ends the block with the tests for one cluster. If `is_certain`, the value is known to lie within
// it, so there is no range check.
static void test_cluster(const Switch *choice, const Cluster *cluster, bool is_certain,
                         Destination otherwise, float other_weight) {
    Dag *dag = choice->dag;
    int64_t low = cluster->first->low;
    int64_t high = cluster->last->high;
    if (cluster->kind == CLUSTER_RANGE) {
        Destination to = choice->destinations[cluster->first->destination];
        if (is_certain)
            build_jump(choice->builder, to);
        else
            branch(choice, is_within(choice, low, high), to, otherwise, cluster->weight,
                   other_weight);
        return;
    }
    // Starting from zero saves a subtraction, but sends what lies below to the default.
    bool fits_from_zero =
        cluster->kind == CLUSTER_BITS ? high < vt_width(dag->pointer_type) : low <= 2;
    if (low > 0 && fits_from_zero && otherwise.block == choice->destinations[0].block)
        low = 0;
    NodeId index = rebased(choice, low);
    if (!is_certain) {
        Destination within = new_destination(choice);
        branch(choice, is_within(choice, low, high), within, otherwise, cluster->weight,
               other_weight);
        dag_begin_block(dag, within.block);
    }
    index = dag_resize(dag, OP_ZEXT, dag->pointer_type, index);
    if (cluster->kind == CLUSTER_TABLE)
        jump_through_table(choice, cluster, low, index);
    else
        test_bits(choice, cluster, low, index);
}

static float total_weight(const Cluster *clusters, uint32_t count) {
    float total = 0;
    for (uint32_t i = 0; i < count; i++)
        total += clusters[i].weight;
    return total;
}

// Where indirect jumps are guarded, a table keeps its range check even if the default is
// unreachable. Without it, whoever could corrupt the value could steer the jump.
static bool keeps_range_check(const Switch *choice, const Cluster *cluster) {
    return cluster->kind == CLUSTER_TABLE &&
           machine_hardening(choice->dag->machine)->marks_branch_targets;
}

// Tests the clusters one by one, the likeliest first.
static void test_chain(const Switch *choice, Cluster *clusters, uint32_t count, Bounds bounds,
                       float default_weight) {
    uint64_t covered = 0;
    for (uint32_t i = 0; i < count; i++)
        covered += span(clusters[i].first, clusters[i].last) + 1;
    bool is_complete = covered - 1 == (uint64_t)bounds.high - (uint64_t)bounds.low;
    for (; count > 1; clusters++, count--) {
        for (uint32_t i = 1; i < count; i++)
            if (clusters[i].weight > clusters[0].weight)
                SWAP(clusters[0], clusters[i]);
        Destination next = new_destination(choice);
        test_cluster(choice, clusters, false, next,
                     total_weight(clusters + 1, count - 1) + default_weight);
        dag_begin_block(choice->dag, next.block);
    }
    bool is_certain =
        is_complete || (choice->default_is_unreachable && !keeps_range_check(choice, clusters));
    // A certain cluster is never rebased to zero, so it needs no real `otherwise`.
    test_cluster(choice, clusters, is_certain,
                 is_complete ? (Destination){NO_BLOCK, 0, 0} : choice->destinations[0],
                 default_weight);
}

// A binary search for the cluster. The pivot halves the weight, so that likely cases are found
// early. Below DEEPEST_WEIGHTED_TREE it halves the count, which bounds the depth.
static void test_tree(const Switch *choice, Cluster *clusters, uint32_t count, Bounds bounds,
                      float default_weight, unsigned depth) {
    if (count <= LONGEST_CHAIN) {
        test_chain(choice, clusters, count, bounds, default_weight);
        return;
    }
    float total = total_weight(clusters, count);
    uint32_t lower = depth < DEEPEST_WEIGHTED_TREE ? 1 : count / 2;
    float below = total_weight(clusters, lower);
    while (depth < DEEPEST_WEIGHTED_TREE && lower < count - 1 &&
           2 * below + clusters[lower].weight < total)
        below += clusters[lower++].weight;

    int64_t pivot = clusters[lower].first->low;
    Destination left = new_destination(choice);
    Destination right = new_destination(choice);
    default_weight /= 2;
    branch(choice, dag_compare_constant(choice->dag, INT_SLT, choice->value, pivot), left, right,
           below + default_weight, MAX(total - below, 0) + default_weight);
    dag_begin_block(choice->dag, left.block);
    test_tree(choice, clusters, lower, (Bounds){bounds.low, pivot - 1}, default_weight, depth + 1);
    dag_begin_block(choice->dag, right.block);
    test_tree(choice, clusters + lower, count - lower, (Bounds){pivot, bounds.high}, default_weight,
              depth + 1);
}

// A case that the profile shows to be dominant is tested before all the others.
static void peel_dominant_case(const Switch *choice, Range *ranges, uint32_t count) {
    unsigned percent = choice->dag->machine->compilation->options->peel_percent;
    float total = choice->default_weight;
    Range *best = ranges;
    for (Range *range = ranges; range < ranges + count; range++) {
        total += range->weight;
        best = range->weight > best->weight ? range : best;
    }
    if (count <= LONGEST_CHAIN || best->weight * 100 < total * (float)percent)
        return;
    Destination rest = new_destination(choice);
    test_cluster(choice, &(Cluster){CLUSTER_RANGE, best, best, best->weight}, false, rest,
                 MAX(total - best->weight, 0.5F));
    dag_begin_block(choice->dag, rest.block);
    best->weight = 0.5F;
}

// ---- Ranges and destinations ----

static int compare_ranges(const void *a, const void *b) {
    int64_t left = ((const Range *)a)->low;
    int64_t right = ((const Range *)b)->low;
    return (left > right) - (left < right);
}

static uint32_t sort_and_merge(Range *ranges, uint32_t count) {
    qsort(ranges, count, sizeof *ranges, compare_ranges);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        Range *last = kept ? &ranges[kept - 1] : NULL;
        if (last && last->destination == ranges[i].destination && last->high == ranges[i].low - 1) {
            last->high = ranges[i].high;
            last->weight += ranges[i].weight;
        } else {
            ranges[kept++] = ranges[i];
        }
    }
    return kept;
}

// For each successor, the first successor that is the same block. Only those get a destination.
static uint32_t *find_destinations(Switch *choice) {
    Builder *builder = choice->builder;
    const Block *block = builder->block;
    const Successor *successors = builder->function->successors.items + block->first_successor;
    if (!builder->first_successors)
        builder->first_successors =
            arena_indices(choice->dag->arena, builder->function->blocks.count);
    uint32_t *firsts = arena_new(choice->dag->arena, uint32_t, block->successor_count);
    for (uint32_t i = 0; i < block->successor_count; i++) {
        uint32_t *first = &builder->first_successors[successors[i].block];
        if (*first >= i || successors[*first].block != successors[i].block) {
            *first = i;
            choice->destinations[i] = build_destination(builder, i);
        }
        firsts[i] = *first;
    }
    return firsts;
}

static float weight_of(const Builder *builder, uint32_t successor) {
    return builder->block->weights ? (float)builder->block->weights[successor] + 0.5F : 1;
}

// ---- Values of more than 64 bits ----

// Such cases form no clusters.
typedef struct WideCase {
    const Constant *label;
    uint32_t destination;
} WideCase;

// In unsigned order.
static int compare_wide_cases(const void *a, const void *b) {
    const Constant *left = ((const WideCase *)a)->label, *right = ((const WideCase *)b)->label;
    for (uint64_t i = divide_rounding_up(left->type->bits, 64); i-- > 0;)
        if (left->words[i] != right->words[i])
            return left->words[i] < right->words[i] ? -1 : 1;
    return 0;
}

static NodeId compare_with_case(const Switch *choice, IntPredicate predicate,
                                const WideCase *wide) {
    return dag_compare(choice->dag, predicate, choice->value,
                       build_constant(choice->builder, wide->label));
}

// A binary search of the sorted cases, which ends in a short chain of tests for equality.
static void test_wide_tree(const Switch *choice, const WideCase *cases, uint32_t count) {
    if (count > LONGEST_CHAIN) {
        uint32_t lower = count / 2;
        Destination left = new_destination(choice);
        Destination right = new_destination(choice);
        branch(choice, compare_with_case(choice, INT_ULT, &cases[lower]), left, right, (float)lower,
               (float)(count - lower));
        dag_begin_block(choice->dag, left.block);
        test_wide_tree(choice, cases, lower);
        dag_begin_block(choice->dag, right.block);
        test_wide_tree(choice, cases + lower, count - lower);
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        Destination next = new_destination(choice);
        branch(choice, compare_with_case(choice, INT_EQ, &cases[i]),
               choice->destinations[cases[i].destination], next, 1, (float)(count - i));
        dag_begin_block(choice->dag, next.block);
    }
    build_jump(choice->builder, choice->destinations[0]);
}

static void test_wide_cases(const Switch *choice, const Instruction *instruction,
                            const uint32_t *firsts) {
    const Builder *builder = choice->builder;
    uint32_t count = instruction->operand_count - 1;
    WideCase *cases = arena_new(choice->dag->arena, WideCase, count);
    for (uint32_t i = 1; i <= count; i++)
        cases[i - 1] = (WideCase){
            value_constant(builder->function, operand_id(builder, instruction, i)), firsts[i]};
    qsort(cases, count, sizeof *cases, compare_wide_cases);
    test_wide_tree(choice, cases, count);
}

// ---- The whole switch ----

void build_numbered_jump(Builder *builder, NodeId value, const uint32_t *numbers) {
    Dag *dag = builder->dag;
    uint32_t count = builder->block->successor_count;
    Switch choice = {.builder = builder,
                     .dag = dag,
                     .value = value,
                     .destinations = arena_new(dag->arena, Destination, count),
                     .table_edges = arena_indices(dag->arena, count),
                     .sign = -1,
                     .default_is_unreachable = true,
                     .is_confined = machine_hardening(dag->machine)->confines_jumps};
    const uint32_t *firsts = find_destinations(&choice);
    Range *ranges = arena_new(dag->arena, Range, count);
    uint32_t distinct = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (firsts[i] != i)
            continue;
        uint32_t number = numbers[choice.destinations[i].block];
        ranges[distinct++] = (Range){number, number, i, 1};
    }
    Cluster *clusters = arena_new(dag->arena, Cluster, distinct);
    count = find_clusters(&choice, ranges, sort_and_merge(ranges, distinct), clusters);
    test_tree(&choice, clusters, count, (Bounds){0, INT32_MAX}, 0, 0);
}

// Turns the cases into sorted ranges, and those into clusters, and then builds the search.
void build_switch(Builder *builder, const Instruction *instruction) {
    Dag *dag = builder->dag;
    const Function *function = builder->function;
    uint32_t successor_count = instruction->operand_count;
    Switch choice = {.builder = builder,
                     .dag = dag,
                     .value = build_operand(builder, instruction, 0),
                     .destinations = arena_new(dag->arena, Destination, successor_count),
                     .table_edges = arena_indices(dag->arena, successor_count),
                     .default_weight = weight_of(builder, 0),
                     .sign = builder->block->weights ? 1 : -1};
    const uint32_t *firsts = find_destinations(&choice);
    unsigned width = vt_width(dag_type(dag, choice.value));
    if (width > 64 || successor_count == 1) {
        test_wide_cases(&choice, instruction, firsts);
        return;
    }
    const Block *fallback = &function->blocks.items[choice.destinations[0].block];
    choice.default_is_unreachable =
        function->instructions.items[fallback->first_instruction].opcode == IR_UNREACHABLE;

    // A narrow value is zero-extended, so signed order serves for every width.
    ValueType type = width <= 32 ? VT_I32 : VT_I64;
    choice.value = dag_resize(dag, OP_ZEXT, type, choice.value);
    bool is_narrow = width < vt_width(type);
    Bounds bounds = {is_narrow ? 0 : sign_extend(UINT64_C(1) << (width - 1), width),
                     (int64_t)low_mask(is_narrow ? width : width - 1)};

    Range *ranges = arena_new(dag->arena, Range, successor_count);
    for (uint32_t i = 1; i < successor_count; i++) {
        const Constant *label = value_constant(function, operand_id(builder, instruction, i));
        int64_t value = sign_extend(label->bits, vt_width(type));
        ranges[i - 1] = (Range){value, value, firsts[i], weight_of(builder, i)};
    }
    uint32_t count = sort_and_merge(ranges, successor_count - 1);
    if (builder->block->weights)
        peel_dominant_case(&choice, ranges, count);
    Cluster *clusters = arena_new(dag->arena, Cluster, count);
    count = find_clusters(&choice, ranges, count, clusters);
    test_tree(&choice, clusters, count, bounds, choice.default_weight, 0);
}
