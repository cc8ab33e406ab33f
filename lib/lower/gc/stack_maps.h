// Building the calls that have a stack map. machine/stack_map.h says what becomes of them.
#ifndef ISELC_LOWER_GC_STACK_MAPS_H
#define ISELC_LOWER_GC_STACK_MAPS_H

#include "lower/gc/map_site.h"
#include "lower/values/builder.h"
#include "machine/stack_map.h"

// The type tells a reference from an integer with the same bits, which a collector must not change.
typedef struct KnownValue {
    const Type *type; // NULL in an empty entry
    uint32_t source;  // a node, or the ValueId of a constant
    uint32_t index;   // among the map's values
} KnownValue;

// A stack map while its values are gathered.
typedef struct Recorder {
    Builder *builder;
    MapSite site;
    IndexArray arguments; // the nodes of the call's
    NodeId callee;
    IndexArray operands; // the node of each of the map's values, of a legal type
    NodeId *outputs;     // after the call: what each has become, or NO_NODE

    KnownValue *known; // a hash table
    uint32_t known_mask;
} Recorder;

Recorder recorder_begin(Builder *builder, const Instruction *instruction);
// Returns the index of the value in the map. A scalar or a vector is recorded only the first time.
uint32_t record_value_once(Recorder *recorder, ValueId value, MapValue how);
void record_location(Recorder *recorder, uint32_t index);
// Builds the call. `results` gets a node for each leaf of its result, and needs room for one more.
void recorder_finish(Recorder *recorder, NodeId *results);

// The value of this type that an output holds.
NodeId value_from_carrier(Dag *dag, ValueType type, NodeId output);

// For gc.statepoint, deoptimize, or an ordinary call with a "deopt" bundle.
void build_statepoint(Builder *builder, const Instruction *instruction, NodeId *results);

// -insert-statepoints leaves a guaranteed tail call plain. Where that is made as an ordinary call
// after all, this gives it a record with no values, so that a walk of the stack can pass its frame.
void record_remaining_frame(Builder *builder, const Instruction *instruction,
                            CallDescription *call);

#endif
