// What iselc-gen makes of a target's tables. docs/tables.md describes their source form.
#ifndef ISELC_TARGET_TABLES_H
#define ISELC_TARGET_TABLES_H

#include "target/opcode.h"
#include "target/value_type.h"

// The features that bear on the code. The target's other features have no bit.
typedef uint64_t FeatureSet;

// ---- Registers ----

typedef uint8_t Register; // physical; numbered from 1
typedef uint8_t ClassId;
enum { NO_REGISTER = 0, NO_CLASS = 0xff };
enum { MAX_UNITS = 128, MAX_UNITS_IN_REGISTER = 4, MAX_VIEWS = 8 };

// A register is a set of units, and two registers overlap when they share one.
typedef struct UnitSet {
    uint64_t words[MAX_UNITS / 64];
} UnitSet;

static inline UnitSet units_union(UnitSet a, UnitSet b) {
    return (UnitSet){{a.words[0] | b.words[0], a.words[1] | b.words[1]}};
}

static inline UnitSet units_common(UnitSet a, UnitSet b) {
    return (UnitSet){{a.words[0] & b.words[0], a.words[1] & b.words[1]}};
}

static inline UnitSet units_without(UnitSet a, UnitSet b) {
    return (UnitSet){{a.words[0] & ~b.words[0], a.words[1] & ~b.words[1]}};
}

static inline bool units_overlap(UnitSet a, UnitSet b) {
    return (a.words[0] & b.words[0]) | (a.words[1] & b.words[1]);
}

static inline bool units_any(UnitSet set) {
    return set.words[0] | set.words[1];
}

static inline bool units_contain(UnitSet set, unsigned unit) {
    return set.words[unit / 64] >> (unit % 64) & 1;
}

// Removes the lowest unit and returns it, or MAX_UNITS if there is none.
static inline unsigned units_take_first(UnitSet *set) {
    uint64_t low = set->words[0], high = set->words[1];
    *set = (UnitSet){{low & (low - 1), low ? high : high & (high - 1)}};
    return low ? trailing_zeros(low) : 64 + trailing_zeros(high);
}

#define for_each_unit(unit, set)                                                \
    for (UnitSet unit##_left = (set), *unit##_once = &unit##_left; unit##_once; \
         unit##_once = NULL)                                                    \
        for (unsigned unit; (unit = units_take_first(&unit##_left)) < MAX_UNITS;)

// Short enough to be copied as one word.
typedef struct RegisterName {
    char bytes[7];
    uint8_t length;
} RegisterName;

typedef struct RegisterInfo {
    UnitSet unit_set;
    uint8_t units[MAX_UNITS_IN_REGISTER];
    uint8_t unit_count;
    uint16_t dwarf_number;
    const char *name;              // in the tables and in dumps
    RegisterName views[MAX_VIEWS]; // in assembly; view 0 is the default
} RegisterInfo;

typedef struct RegisterClass {
    const char *name;
    UnitSet units;
    const Register *order; // of allocation; a class with none lives in stack slots
    uint8_t register_count;
    uint8_t spill_size;             // in bytes; a slot is aligned to it, if the stack is
    uint32_t subclasses;            // a bit for each class whose registers are all in this one
    Register containing[MAX_UNITS]; // the member that has each unit, or NO_REGISTER
    FeatureSet needs;               // without these, a function has no value of the class
    bool is_scalable;               // its spill size is for each unit of vscale
} RegisterClass;

// ---- Instructions ----

typedef uint16_t MachineOpcode;

// The instructions that every target has. A target's own are numbered after them.
enum {
    MACHINE_DELETED,   // a hole, which passes drop
    MACHINE_COPY,      // d, a
    MACHINE_UNDEFINED, // d: any value
    MACHINE_INCOMING,  // first in its block: defines the registers that hold values on entry
    MACHINE_JUMP,      // to edge 0, until layout puts the target's jump or nothing in its place
    MACHINE_UNREACHABLE,
    MACHINE_BARRIER,    // no code, but no memory access moves across it
    MACHINE_INLINE_ASM, // a detail, then the operands that it describes
    MACHINE_UNWIND,     // a change to the frame: see machine/frame.h
    MACHINE_LABEL,      // defines a symbol here
    MACHINE_STACK_MAP,  // a shadow or patchable region: see machine/stack_map.h
    FIRST_TARGET_OPCODE
};

typedef enum InstructionProperty {
    PROPERTY_LOADS = 1 << 0,
    PROPERTY_STORES = 1 << 1,
    PROPERTY_EFFECTS = 1 << 2, // any other reason not to move, share or remove it
    PROPERTY_SETS_FLAGS = 1 << 3,
    PROPERTY_READS_FLAGS = 1 << 4,
    PROPERTY_TERMINATOR = 1 << 5,
    PROPERTY_BRANCH = 1 << 6,  // a terminator that takes edge 0 or falls through to edge 1
    PROPERTY_RETURNS = 1 << 7, // a terminator before which the epilogue goes
    PROPERTY_CALLS = 1 << 8,
    PROPERTY_REMATERIALIZABLE = 1 << 9, // one result, no register read, flags left alone
    PROPERTY_CHEAP = 1 << 10,           // that, and no dearer than a copy
    PROPERTY_COMMUTATIVE = 1 << 11,     // its first two register uses may trade places
} InstructionProperty;

// How an instruction treats a register operand.
typedef enum OperandRole {
    ROLE_USE = 0,
    ROLE_DEFINES = 1 << 0,
    ROLE_EARLY = 1 << 1, // a definition that is written before all uses are read
    ROLE_TIED = 1 << 2, // a definition and a use in one register: `constraint` is the other's index
    ROLE_FIXED = 1 << 3,        // must be in the register `constraint`
    ROLE_ANYWHERE = 1 << 4,     // a stack slot will do as well as a register
    ROLE_STACK = 1 << 5,        // must be in a stack slot
    ROLE_LIVE_THROUGH = 1 << 6, // a use whose place must survive the instruction
    ROLE_RECORDED = 1 << 7,     // in a stack map. If it is a tied use, its definition comes next
} OperandRole;

typedef struct OperandInfo {
    uint8_t role, constraint;
    ClassId class_id; // NO_CLASS if the operand is not a register
} OperandInfo;

// What follows the literal bytes of a piece of text.
typedef enum Sequel {
    SEQUEL_NOTHING, // the text ends
    SEQUEL_OPERAND, // `how` is a view, used if the operand is a register
    SEQUEL_PRINTER, // `how` indexes TargetTables.printers
    SEQUEL_MORE_BYTES,
} Sequel;

// An instruction's text is a run of these. Each is short enough to be copied in one move.
typedef struct TextPiece {
    char bytes[12] __attribute__((nonstring));
    uint8_t length;
    uint8_t sequel; // Sequel
    uint8_t operand, how;
} TextPiece;

typedef struct MachineFunction MachineFunction;
typedef struct MachineInstruction MachineInstruction;
typedef struct MachineOperand MachineOperand;
typedef struct Printer Printer;

// Takes the steps of a pseudo-instruction that has these operands: see emit/expand.h.
typedef void Expander(Printer *printer, MachineOperand *operands);

typedef struct InstructionInfo {
    const char *name;
    union {
        const TextPiece *text; // one line, with its tab and its newline; NULL if it is common
        Expander *expand;      // if it is a pseudo-instruction
    };
    uint16_t properties;
    uint8_t operand_count;     // a call or return has more, which describe themselves
    uint8_t definition_count;  // they come first
    uint8_t size;              // in bytes, at most
    uint8_t foldable_operand;  // see memory_form
    MachineOpcode memory_form; // the same with that operand in memory, or 0
    uint8_t form_count;        // of the instructions after it that are its newer forms
    bool is_pseudo;
    bool has_several_steps : 1; // as the table lists them: a C function counts as one
    bool lacks_mnemonic : 1;    // its text is empty or a directive, so it may give no instruction
    bool is_plain;  // it names no register, and defines at most its first operand, not early
    uint32_t reach; // how many bytes away its edge operand may lead, or 0 for any
    const OperandInfo *operands;
    const UnitSet *clobbers; // or NULL
} InstructionInfo;

// ---- Features ----

enum { MAX_FEATURES = 512, FEATURE_NAME_SIZE = 40 };

// What a feature's name asks of iselc.
typedef enum FeatureMeaning {
    MEANING_USED,       // it permits instructions that are selected, and has a bit
    MEANING_UNUSED,     // it permits others
    MEANING_TUNING,     // it bears only on speed
    MEANING_HONOURED,   // it demands or forbids something, and has a bit
    MEANING_RESERVING,  // the program keeps a register for itself
    MEANING_PRESERVING, // calls preserve one more register
    MEANING_REQUIRED,   // removing it is refused
    MEANING_REFUSED,
} FeatureMeaning;

// What code in lib/ asks about a function's features. The tables say which features have each.
typedef enum Trait {
    TRAIT_STRICT_ALIGNMENT,    // a misaligned access faults
    TRAIT_LONG_CALLS,          // every call goes through a register
    TRAIT_SLOW_INDIRECT_JUMPS, // so that a switch should use no jump table
    TRAIT_SCALABLE_VECTORS,    // `vscale` is the processor's to choose
    TRAIT_COMPRESSED,          // the assembler may give an instruction half its usual size
    // Instructions that change results are for code that was written for them. A function gets the
    // first of these features if its own attribute has the second: a CPU or a flag will not do.
    TRAIT_INEXACT,
    TRAIT_ASKS_FOR_INEXACT,
    TRAIT_COUNT
} Trait;

// A run of TargetTables.feature_lists.
typedef struct FeatureList {
    uint16_t start, count;
} FeatureList;

// A feature or a CPU. It holds no pointer, so that a thousand of them cost nothing at start-up.
typedef struct FeatureInfo {
    char name[FEATURE_NAME_SIZE];
    FeatureSet bit;         // or 0
    uint8_t meaning;        // FeatureMeaning; a CPU is used or refused
    Register reg;           // that it reserves or preserves
    uint8_t reason;         // in TargetTables.reasons: of a refusal, or of a CPU's warning
    FeatureList implied;    // directly or not
    FeatureList dependents; // the features that imply it
    FeatureList others;     // those that lift its refusal; or else those that it excludes
} FeatureInfo;

enum { DIRECTIVE_SIZE = 64 };

// A line for the assembler, in a function that has all the features.
typedef struct FeatureDirective {
    char line[DIRECTIVE_SIZE];
    FeatureList needs;
    bool has_alternative; // the next is tried only if this one does not apply
} FeatureDirective;

// Registers that a function has only with all the features.
typedef struct OptionalRegisters {
    UnitSet units;
    FeatureSet needs;
} OptionalRegisters;

typedef struct LegalType {
    ValueType type;
    ClassId class_id;
    FeatureSet needs;
} LegalType;

// ---- Intrinsics ----

typedef uint32_t NodeId;
typedef struct IntrinsicCall IntrinsicCall;

// Returns the result, or its first member.
typedef NodeId IntrinsicLowering(const IntrinsicCall *call);

typedef struct IntrinsicValue {
    ValueType type; // VT_VOID for a constant integer in the range
    int16_t least, greatest;
    bool is_power_of_two;
} IntrinsicValue;

// One of the target's own intrinsics, on one choice of types.
typedef struct TargetIntrinsic {
    const char *name; // without "llvm." and the types
    FeatureSet needs;
    const IntrinsicValue *values; // the results, then the arguments
    IntrinsicLowering *lowering;
    int variant;
    uint8_t result_count, argument_count;
    uint16_t unused_feature; // 0, or 1 + the index of one more that it needs, which has no bit
} TargetIntrinsic;

// ---- The whole ----

typedef struct Selector Selector;

// Prints the operand, or the group of operands that starts there.
typedef void OperandPrinter(Printer *printer, const MachineOperand *operand);

// A second way to write the same instructions, which an option selects: Intel's syntax, or names
// for registers that usually have only numbers.
typedef struct AlternateSyntax {
    const RegisterInfo *registers; // as in TargetTables, but for their views
    const TextPiece *pieces;       // the texts of all instructions, one after another
    const uint32_t *first_pieces;  // for each opcode, where its text starts, or 0 if it has none
    // Optional. False if the instruction has operands that only the usual syntax can express.
    bool (*accepts)(const MachineFunction *machine, const MachineInstruction *instruction);
    bool is_intel;
} AlternateSyntax;

typedef struct TargetTables {
    const RegisterInfo *registers;
    const RegisterClass *classes;
    const InstructionInfo *instructions; // the common ones too
    OperandPrinter *const *printers;
    const AlternateSyntax *alternate_syntax;     // or NULL
    const FeatureInfo *features, *cpus;          // by name
    const uint16_t *feature_lists;               // indices in `features`
    const char *const *reasons;                  // the first is NULL
    const FeatureDirective *directives;          // ends with an empty line
    const OptionalRegisters *optional_registers; // ends with one that needs nothing
    const LegalType *types;
    const TargetIntrinsic *intrinsics; // by name; a spare one follows, whose name is NULL
    FeatureSet traits[TRAIT_COUNT];    // the features that have each
    FeatureSet form_feature;           // with which instructions take their first newer form
    uint32_t least_reach;              // of any instruction, or UINT32_MAX
    const char *view_letters; // a letter for each view, starting with a space for the default
    // Each is the length of its array, so the first counts NO_REGISTER too.
    uint16_t register_count, unit_count, class_count, instruction_count;
    uint16_t feature_count, cpu_count, type_count, intrinsic_count;

    // Whether some rule takes any such node. `operand` is the type of its first operand.
    bool (*supports)(Opcode opcode, ValueType type, ValueType operand, FeatureSet features);
    // Applies the best rule for the node, and returns its file and line. NULL if there is none.
    const char *(*select)(Selector *selector, NodeId node);
} TargetTables;

#endif
