// iselc-gen compiles a target's tables, whose language docs/tables.md describes, to C. This is what
// it knows of the target as it goes, and its steps in order.
#ifndef ISELC_GEN_GENERATOR_H
#define ISELC_GEN_GENERATOR_H

#include "support/array.h"
#include "support/buffer.h"
#include "target/timing.h"

typedef ARRAY(const char *) Words;

// One logical line, without its comments and with its loops' names replaced.
typedef struct Statement {
    const char *text, *file;
    unsigned line, indentation;
} Statement;

// ---- Registers, features and types. Whatever is found by name begins with its name. ----

typedef struct RegisterEntry {
    const char *name;
    const char *views[MAX_VIEWS];  // as the table has them; NULL for the default
    unsigned number, dwarf_number; // the first is for encodings
    UnitSet units;
} RegisterEntry;

typedef struct ClassEntry {
    const char *name;
    unsigned spill_size;
    IndexArray order;
    UnitSet units;
    FeatureSet needs;
    bool is_scalable;
} ClassEntry;

typedef struct SetEntry {
    const char *name;
    UnitSet units;
} SetEntry;

// A feature or a CPU. Lists hold indices in Generator.features.
typedef struct FeatureEntry {
    const char *name;
    const char *reason; // or NULL
    FeatureMeaning meaning;
    FeatureSet bit;
    unsigned reg;
    IndexArray implied; // as written, without what those imply
    IndexArray others;  // as in FeatureInfo
} FeatureEntry;

typedef ARRAY(FeatureEntry) FeatureEntries;

typedef struct DirectiveEntry {
    const char *line;
    IndexArray needs;
    bool has_alternative;
} DirectiveEntry;

typedef struct TypeEntry {
    const char *name;
    LegalType legal;
} TypeEntry;

// A bit for each of Generator.types.
typedef uint64_t TypeSet;
#define ANY_TYPE UINT64_MAX

// ---- Instructions ----

typedef struct Operand {
    const char *name;  // "m.base" for a member of the group operand m
    const char *group; // "m" for the first of those members, otherwise NULL
    unsigned width;    // how many operands begin here: the size of the group, or 1
    OperandInfo info;
    bool is_edge;
} Operand;

typedef ARRAY(Operand) Operands;

typedef struct Group {
    const char *name;
    Operands members;
} Group;

// A tag is true or false of each instruction. A relation leads from one instruction to another.
typedef struct Tag {
    const char *name;
    bool is_relation;
} Tag;

typedef struct Tagging {
    const char *name;  // of the Tag
    const char *other; // the instruction that a relation leads to, or NULL
} Tagging;

enum { SIZE_NOT_GIVEN = UINT8_MAX + 1 };

typedef struct InstructionEntry {
    const char *name;
    Statement statement;
    Operands operands;
    unsigned definition_count;
    const char *source; // its text, as the table has it
    // Whole lines, in which a reference is three bytes: a Sequel, `operand` and `how`.
    Text text, alternate_text;
    const char *encoding; // as the fields of a C initialiser, or NULL
    bool has_several_steps;
    const char *steps;     // of a pseudo-instruction, as written; otherwise NULL
    const char *expansion; // C statements that take those steps
    unsigned properties, size, reach;
    unsigned usual_size; // by the last `size` before it
    UnitSet clobbers;
    unsigned foldable_operand;
    const char *memory_form; // or NULL
    unsigned form_count;     // of the entries that follow it
    unsigned form;           // which form of an earlier entry it is, counting from 1; or 0
    bool is_anonymous;       // only an intrinsic or a step leads to it
    ARRAY(Tagging) taggings;
} InstructionEntry;

typedef struct Form {
    const char *name; // goes before an instruction's
    ClassId from, to; // a class that it replaces, or NO_CLASS
} Form;

typedef struct IntrinsicEntry {
    const char *name;
    unsigned number; // in the order of the source
    FeatureSet needs;
    unsigned unused_feature; // as in TargetIntrinsic
    ARRAY(IntrinsicValue) values;
    unsigned result_count;
    const char *lowering, *variant; // in C
} IntrinsicEntry;

// ---- Encodings ----

typedef enum Notation { NO_ENCODINGS, FIELD_NOTATION, OPCODE_NOTATION } Notation;

// Fields that several encodings share.
typedef struct Format {
    const char *name;
    Words parameters;
    const char *fields;
} Format;

// ---- Timing ----

typedef struct Work {
    const char *name;
    Words patterns;
    unsigned pipe;
} Work;

// ---- The alternate syntax ----

typedef enum SyntaxKind { NO_ALTERNATE_SYNTAX, NAMED_REGISTER_SYNTAX, INTEL_SYNTAX } SyntaxKind;

// What a mnemonic or an operand printer of AT&T's syntax becomes in Intel's.
typedef struct Counterpart {
    const char *name, *intel_name;
    const char *size; // of a mnemonic's operand in memory, such as "dword"; or NULL
} Counterpart;

typedef ARRAY(Counterpart) Counterparts;

typedef struct SyntaxEntry {
    SyntaxKind kind;
    const char *accepts; // AlternateSyntax.accepts, or NULL
    // The rest is for Intel's syntax.
    Words suffixed_mnemonics, prefixes;
    Counterparts mnemonics, printers;
    const char *immediate_printer;
} SyntaxEntry;

// ---- Rules ----

// In place of an opcode: the pattern matches any node.
#define ANY_OPCODE OPCODE_COUNT

typedef struct Pattern {
    Opcode opcode;
    TypeSet types;       // as written, then narrowed by what its neighbours imply
    const char *name;    // of the node, or NULL
    const char *variant; // or NULL
    bool may_be_shared;
    ARRAY(struct Pattern *) operands;
    // What a `const` says of its value.
    const char *value_name, *predicate;
    bool has_literal;
    int64_t literal;
} Pattern;

// A name that a pattern gives to a node or to a constant's value.
typedef struct Binding {
    const char *name;
    const Pattern *pattern;
    bool is_number;
} Binding;

typedef struct Rule {
    Statement statement;
    unsigned number; // in the order of the source
    const char *set; // "" for the rules that select a node
    Pattern *pattern;
    ARRAY(Binding) bindings;
    FeatureSet needs, forbids;
    const char *condition; // in C, or NULL
    const char *action;    // C statements that emit the result
    unsigned weight;       // the heaviest rule that matches wins
} Rule;

// One thing that must be true for a rule to apply.
typedef struct Test {
    const char *code; // a C condition
    // For a test of a node's opcode or type: which field of which node, and the types that pass.
    const char *opcode_of, *type_of;
    TypeSet types;
} Test;

typedef ARRAY(Test) Tests;

// A rule with one order chosen for the operands of each commutative operation.
typedef struct Alternative {
    const Rule *rule;
    Tests tests;           // cheapest first; the root's opcode and type are not among them
    const char *arguments; // for the C functions of the rule's condition and action
} Alternative;

typedef ARRAY(const Alternative *) Alternatives;

// ---- The whole ----

typedef struct Generator {
    Arena *arena;
    const char *target;
    ARRAY(Statement) statements;
    Statement statement; // being read, and blamed for any error
    const char *cursor;  // in its text

    char view_letters[MAX_VIEWS + 1]; // a space stands for the default
    ARRAY(RegisterEntry) registers;   // from NO_REGISTER on
    unsigned unit_count;
    ARRAY(ClassEntry) classes;
    ARRAY(SetEntry) sets;
    FeatureEntries features, cpus; // in the order of their names
    unsigned feature_bit_count;
    FeatureSet traits[TRAIT_COUNT];
    ARRAY(DirectiveEntry) directives;
    ARRAY(OptionalRegisters) optional_registers;
    ARRAY(TypeEntry) types;

    unsigned usual_size; // set by the last `size`
    ARRAY(Group) groups;
    ARRAY(Tag) tags;
    ARRAY(InstructionEntry) instructions;
    Words printers;
    SyntaxEntry syntax;
    Notation notation;
    ARRAY(Format) formats;
    Words field_functions;      // their bodies, in C
    unsigned subregister_views; // a bit for each view by which a step names part of a register
    ARRAY(Form) forms;
    FeatureSet form_feature;
    ARRAY(IntrinsicEntry) intrinsics;
    Words lowerings;

    ARRAY(Work) works;
    Words pipes;
    ARRAY(Core) cores;
    const char *access_describer; // or NULL

    Words rule_sets;
    ARRAY(Rule *) rules;
    Alternatives alternatives; // the best first
} Generator;

// source.c: appends the statements of a file.
void read_source(Generator *generator, const char *file, const char *contents);

// Each read function takes the statement at the cursor, after its keyword if it has one.

// registers.c
void read_views(Generator *generator);
void read_register(Generator *generator);
void read_class(Generator *generator);
void read_set(Generator *generator);
unsigned register_named(Generator *generator, const char *name);
// The register's name in a view, in the usual syntax or the alternate one.
const char *register_spelling(Generator *generator, const RegisterEntry *entry, unsigned view,
                              bool is_alternate);
ClassId class_named(Generator *generator, const char *name);
// Of a register, range, class or set, or of the difference of two.
UnitSet units_named(Generator *generator, const char *name);
bool class_has_register(const ClassEntry *class_entry, unsigned reg);
bool class_includes(const ClassEntry *outer, const ClassEntry *inner);

// features.c
void declare_features(Generator *generator);
void read_features(Generator *generator);
void read_cpus(Generator *generator);
void read_declaration(Generator *generator);
void read_trait(Generator *generator);
void write_features(Generator *generator, Buffer *out);
// The feature's bit. Fails if it has none.
FeatureSet feature_named(Generator *generator, const char *name);

// types.c
void read_type(Generator *generator);
void read_available(Generator *generator);
TypeSet type_named(Generator *generator, const char *name);
// The inverse of vt_print.
ValueType value_type_from(Generator *generator, const char *name);

// instructions.c
void read_size(Generator *generator);
void read_group(Generator *generator);
void read_instruction(Generator *generator);
// Appends it, with the translations of its text and its encoding, which may be NULL. This moves the
// cursor.
void add_instruction(Generator *generator, InstructionEntry instruction, const char *text,
                     const char *encoding);
// Gives the instruction this size, unless the table gave it one.
void settle_size(Generator *generator, InstructionEntry *instruction, unsigned size);
// The index of an operand or of a group's first member, or NOT_FOUND.
uint32_t find_operand(const Operands *operands, const char *name);
// The same, but fails if there is none.
unsigned operand_named(Generator *generator, const Operands *operands, const char *name);
// Fails if the instruction names another that does not exist.
void check_instruction(Generator *generator);
uint32_t instruction_named(Generator *generator, const char *name);
// Whether it is a property or a setting.
bool is_instruction_keyword(const char *name);
// Whether "name=" starts something other than a definition.
bool is_instruction_setting(const char *name);

// expansions.c
// Reads the steps of a pseudo-instruction, after those of all that come before it.
void read_expansion(Generator *generator, uint32_t index);
void write_expansions(const Generator *generator, Buffer *out);

// text.c
void read_syntax(Generator *generator);
// Sets the instruction's text in each syntax.
void set_text(Generator *generator, InstructionEntry *instruction, const char *source);
// The first of the characters in the text that is not inside a reference, or else its end.
const char *find_outside_braces(const char *text, const char *characters);

// encodings.c
void read_notation(Generator *generator);
// What lies between square brackets, if they come next; otherwise NULL.
const char *accept_encoding(Generator *generator);
// Fails if the instruction has a text and the target a notation, but `source` is NULL.
void set_encoding(Generator *generator, InstructionEntry *instruction, const char *source);
unsigned register_number(Generator *generator, const char *name);
void write_encodings(Generator *generator, Buffer *out);

// field_notation.c and opcode_notation.c
void read_format(Generator *generator);
void translate_fields(Generator *generator, InstructionEntry *instruction, const char *source);
void write_field_functions(const Generator *generator, Buffer *out);
void translate_opcode(Generator *generator, InstructionEntry *instruction, const char *source);

// intel_syntax.c
void read_intel(Generator *generator);
// The instruction's source text in Intel's syntax.
const char *intel_source(Generator *generator, const InstructionEntry *instruction);

// predication.c
void read_predication(Generator *generator);

// tags.c
void read_tag(Generator *generator);
void read_relation(Generator *generator);
void read_relate(Generator *generator);
// If `name` is a tag or a relation, reads the rest of it and gives it to the instruction.
bool accept_tag(Generator *generator, InstructionEntry *instruction, const char *name);
void check_relations(Generator *generator, const InstructionEntry *instruction);
void check_numbered(Generator *generator);
void write_tag_functions(const Generator *generator, Buffer *out);
void write_tag_tables(const Generator *generator, Buffer *out);

// forms.c
void read_form(Generator *generator);
// The length of a list of forms, which must be the first ones that were declared, in order.
unsigned count_forms(Generator *generator, const char *list);
// Without the parts in angle brackets if `form` is NULL, and otherwise with them. NULL stays NULL.
const char *text_of_form(Generator *generator, const char *text, const Form *form);
// The entry for a form of the instruction, without its text. `text` comes from text_of_form.
InstructionEntry instruction_in_form(Generator *generator, const InstructionEntry *plain,
                                     const Form *form, const char *text);

// intrinsics.c
void read_intrinsic(Generator *generator);
void write_intrinsics(Generator *generator, Buffer *out);

// timing.c
void read_work(Generator *generator);
void read_core(Generator *generator);
void read_accesses(Generator *generator);
void write_timing(Generator *generator, Buffer *out);

// patterns.c
Opcode opcode_named(Generator *generator, const char *name);
void declare_rule_set(Generator *generator);
void read_rule(Generator *generator);

// results.c: reads what follows the arrow, and returns C statements that do it.
const char *read_result(Generator *generator, const Rule *rule);

// alternatives.c
void list_alternatives(Generator *generator);
// Fails if the rule can never win.
void check_rule_can_win(Generator *generator, const Rule *rule);
// A C condition: that the ValueType `subject` is one of the types.
const char *type_condition(Generator *generator, const char *subject, TypeSet types);
// A C condition: that the FeatureSet `subject` suits the rule.
const char *feature_condition(Generator *generator, const char *subject, const Rule *rule);

// write_tables.c and write_matcher.c
void write_header(Generator *generator, Buffer *out);
void write_tables(Generator *generator, Buffer *out);
void write_matcher(Generator *generator, Buffer *out);

#endif
